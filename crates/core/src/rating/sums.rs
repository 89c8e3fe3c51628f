//! Which candidates of some blanks can be a part of a given sum.

use smallvec::SmallVec;

use super::board::{Board, count};
use super::cage::Blanks;
use crate::grid::bits;

/// Nobody lists more sets than this. No sum of a 9x9 grid has over 12.
const MOST_SETS: usize = 200;

/// At a glance, people know the sets of no more blanks than this.
const MOST_AT_A_GLANCE: usize = 4;

type Masks = SmallVec<[u32; 9]>;

pub struct SumFit {
    /// By blank: the candidates that it can keep.
    pub kept: Masks,
    /// The sets of digits that can make the sum. It is empty if they were not listed.
    pub sets: SmallVec<[u32; 12]>,
}

impl SumFit {
    /// For blanks that differ from each other. It takes each set whole, and the least and the most that the other
    /// blanks can add, but does not work out which digit could go where.
    pub fn at_a_glance(board: &Board, blanks: &Blanks) -> Option<Self> {
        let masks: Masks = blanks.cells.iter().map(|&cell| board.candidates[cell]).collect();
        let (mut sets, mut in_sets) = (SmallVec::new(), masks.iter().fold(0, |all, mask| all | mask));
        if masks.len() <= MOST_AT_A_GLANCE {
            add_sets(in_sets, masks.len() as u32, blanks.sum, 0, &mut sets)?;
            sets.retain(|&mut set| masks.iter().all(|mask| mask & set != 0));
            in_sets = sets.iter().fold(0, |all, set| all | set);
        }
        let (lowest, highest) =
            (|mask: &u32| mask.trailing_zeros() as i32 + 1, |mask: &u32| 32 - mask.leading_zeros() as i32);
        let (least, most): (i32, i32) = (masks.iter().map(lowest).sum(), masks.iter().map(highest).sum());
        let kept_of = |mask: &u32| {
            let reach = blanks.sum - (most - highest(mask))..=blanks.sum - (least - lowest(mask));
            bits(mask & in_sets)
                .filter(|&digit| reach.contains(&(digit as i32 + 1)))
                .fold(0, |kept, digit| kept | 1 << digit)
        };
        Some(Self { kept: masks.iter().map(kept_of).collect(), sets })
    }

    /// For any blanks, with each way of sharing out the digits. `None` if there are too many ways to tell.
    pub fn of(board: &Board, blanks: &Blanks) -> Option<Self> {
        let cells = &blanks.cells;
        let all_differ =
            (0..cells.len()).all(|at| cells[..at].iter().all(|&other| board.sees(cells[at], other)));
        if all_differ { Self::of_differing(board, blanks, 0) } else { Self::of_repeating(board, blanks) }
    }

    /// For blanks that differ from each other, and have the `required` digits among them.
    pub fn of_differing(board: &Board, blanks: &Blanks, required: u32) -> Option<Self> {
        let masks: Masks = blanks.cells.iter().map(|&cell| board.candidates[cell]).collect();
        let mut sets = SmallVec::new();
        add_sets(masks.iter().fold(0, |all, mask| all | mask), masks.len() as u32, blanks.sum, 0, &mut sets)?;
        let mut kept: Masks = masks.iter().map(|_| 0).collect();
        sets.retain(|&mut set| {
            let shares = share_out(set, &masks).filter(|_| set & required == required);
            kept.iter_mut().zip(shares.iter().flatten()).for_each(|(kept, share)| *kept |= share);
            shares.is_some()
        });
        Some(Self { kept, sets })
    }

    /// Here a set of sums has a bit for each.
    fn of_repeating(board: &Board, blanks: &Blanks) -> Option<Self> {
        let sum = u32::try_from(blanks.sum).ok().filter(|&sum| sum < u128::BITS)?;
        let plus = |sums: u128, &cell: &usize| {
            bits(board.candidates[cell]).fold(0, |all, digit| all | sums << (digit + 1))
        };
        let kept_by = |&cell: &usize| {
            let of_others = blanks.cells.iter().filter(|&&other| other != cell).fold(1, plus);
            let fits = |&digit: &usize| of_others << (digit + 1) >> sum & 1 == 1;
            bits(board.candidates[cell]).filter(fits).fold(0, |kept, digit| kept | 1 << digit)
        };
        Some(Self { kept: blanks.cells.iter().map(kept_by).collect(), sets: SmallVec::new() })
    }

    /// Such as `1+8 or 2+7`.
    pub fn set_names(&self, board: &Board) -> String {
        let name = |&set: &u32| bits(set).map(|digit| board.digit_name(digit)).collect::<Vec<_>>().join("+");
        self.sets.iter().map(name).collect::<Vec<_>>().join(" or ")
    }
}

/// Adds each way to fill up `chosen` with `len` of the `digits` that add up to `sum`. `None` if there are too many.
fn add_sets(mut digits: u32, len: u32, sum: i32, chosen: u32, sets: &mut SmallVec<[u32; 12]>) -> Option<()> {
    if len <= 1 {
        let last = if (1..32).contains(&sum) { digits & 1 << (sum - 1) } else { 0 };
        sets.extend((last != 0 && len == 1).then_some(chosen | last));
        return (sets.len() <= MOST_SETS).then_some(());
    }
    let (others, steps) = (len as i32 - 1, (len * (len - 1) / 2) as i32);
    let most_of_others = others * (33 - digits.leading_zeros() as i32) - steps;
    while count(digits) >= len {
        let digit = digits.trailing_zeros() as i32 + 1;
        digits &= digits - 1;
        if digit * len as i32 + steps > sum {
            break;
        } else if digit + most_of_others >= sum {
            add_sets(digits, len - 1, sum - digit, chosen | 1 << (digit - 1), sets)?;
        }
    }
    Some(())
}

/// What each cell can hold of a set, once the singles in it are followed up. `None` if the set does not fit.
fn share_out(set: u32, masks: &[u32]) -> Option<Masks> {
    let mut shares: Masks = masks.iter().map(|mask| mask & set).collect();
    loop {
        let (mut once, mut twice, mut taken) = (0, 0, 0);
        for &share in &shares {
            let is_single = share & share.wrapping_sub(1) == 0;
            if share == 0 || is_single && taken & share != 0 {
                return None;
            }
            (twice, once) = (twice | once & share, once | share);
            taken |= if is_single { share } else { 0 };
        }
        if once != set {
            return None;
        }
        let mut has_changed = false;
        for share in shares.iter_mut().filter(|share| !share.is_power_of_two()) {
            let narrowed = match *share & !twice {
                0 => *share & !taken,
                only_here if only_here.is_power_of_two() => only_here,
                _ => return None,
            };
            has_changed |= std::mem::replace(share, narrowed) != narrowed;
        }
        if !has_changed {
            return Some(shares);
        }
    }
}
