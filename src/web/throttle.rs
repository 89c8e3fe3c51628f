//! Slows down a client that keeps offering wrong tokens.
//!
//! A right token from the same address waits as long. Otherwise a quick answer would tell a guess that is right,
//! and nobody would wait for the others.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::sync::lock;

/// So many slips cost nothing.
const FREE_TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(125);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A request that would wait longer is refused, so that guesses cannot use up the connections.
const LONGEST_WAIT: Duration = Duration::from_secs(4);
const FORGET_AFTER: Duration = Duration::from_secs(600);
/// Further addresses share one record.
const MAX_ADDRESSES: usize = 1024;

struct WrongTries {
    count: u32,
    /// No token is looked at before this time.
    next_turn: Instant,
}

#[derive(Default)]
pub struct Throttle(Mutex<HashMap<Option<IpAddr>, WrongTries>>);

impl Throttle {
    /// How long the answer must wait. `None` if the request is to be refused, whatever its token.
    pub fn wait_for(&self, address: IpAddr, is_wrong: bool, now: Instant) -> Option<Duration> {
        let mut all = lock(&self.0);
        all.retain(|_, tries| now < tries.next_turn + FORGET_AFTER);
        let key = Some(address).filter(|_| all.len() < MAX_ADDRESSES || all.contains_key(&Some(address)));
        let wait =
            all.get(&key).map_or(Duration::ZERO, |tries| tries.next_turn.saturating_duration_since(now));
        if is_wrong && wait <= LONGEST_WAIT {
            let tries = all.entry(key).or_insert(WrongTries { count: 0, next_turn: now });
            tries.count = tries.count.saturating_add(1);
            let pause = tries
                .count
                .checked_sub(FREE_TRIES + 1)
                .map(|doublings| FIRST_PAUSE * (1 << doublings.min(8)));
            tries.next_turn = now + wait + pause.unwrap_or_default().min(LONGEST_PAUSE);
            if tries.count > FREE_TRIES && tries.count.is_power_of_two() {
                tracing::warn!(%address, tries = tries.count, "wrong tokens keep coming from one address, so someone may be trying to find the token; it is slowed down");
            }
        }
        (wait <= LONGEST_WAIT).then_some(wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guesses_side_by_side_get_one_turn_a_second_and_others_none_of_the_wait() {
        let (throttle, start) = (Throttle::default(), Instant::now());
        let [guesser, other] = [[10, 0, 0, 1], [10, 0, 0, 2]].map(IpAddr::from);
        let each_millisecond = (0..60_000).map(|millis| start + Duration::from_millis(millis));
        let answered = each_millisecond.filter_map(|now| throttle.wait_for(guesser, true, now)).count();
        assert!((60..75).contains(&answered), "{answered}");
        let end = start + Duration::from_secs(60);
        assert_ne!(throttle.wait_for(guesser, false, end), Some(Duration::ZERO));
        assert_eq!(throttle.wait_for(other, false, end), Some(Duration::ZERO));
        assert_eq!(throttle.wait_for(guesser, false, end + Duration::from_secs(6)), Some(Duration::ZERO));
    }
}
