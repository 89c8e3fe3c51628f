//! The account of the memory that all jobs hold together.
//!
//! A job announces each large buffer before it fills it. It never waits for another job's memory, since that
//! one might wait for it in turn. If there is none to spare, it stops, and is started again when there is.

/// What the program takes with no job.
const PROGRAM_BYTES: u64 = 24 << 20;

#[derive(Debug)]
pub struct MemoryAccount {
    limit: u64,
    held: u64,
}

impl MemoryAccount {
    /// `None` means no limit.
    pub fn new(limit: Option<u64>) -> Self {
        let mut account = Self { limit: 0, held: 0 };
        account.set_limit(limit);
        account
    }

    pub fn set_limit(&mut self, limit: Option<u64>) {
        self.limit = limit.unwrap_or(u64::MAX).saturating_sub(PROGRAM_BYTES);
    }

    /// The most that one job can ever hold.
    pub fn largest_job(&self) -> u64 {
        self.limit - self.limit / 8
    }

    /// Lets a job go from holding `before` to `after`, if that leaves room for smaller jobs. So however
    /// many large jobs there are, a small one still gets in.
    pub fn change(&mut self, before: u64, after: u64) -> bool {
        let held = (self.held - before).saturating_add(after);
        let to_leave = after.saturating_mul(4).min(self.limit / 8);
        let fits = after <= before || held.saturating_add(to_leave) <= self.limit;
        if fits {
            self.held = held;
        }
        fits
    }

    /// Takes memory that a job could do without, if there is plenty.
    pub fn take_spare(&mut self, bytes: u64) -> bool {
        self.held + bytes <= self.limit / 2 && self.change(0, bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;

    #[test]
    fn large_jobs_leave_room_for_smaller_ones_and_all_stay_within_the_limit() {
        let mut account = MemoryAccount::new(Some(1024 * MIB));
        for size in [200 * MIB, 20 * MIB, 2 * MIB] {
            let admitted = std::iter::repeat(()).take_while(|()| account.change(0, size)).count();
            assert!(admitted > 0, "{size}");
        }
        assert!(account.held + PROGRAM_BYTES <= 1024 * MIB && !account.take_spare(MIB));
    }

    #[test]
    fn the_largest_job_fits_alone_and_can_always_shrink() {
        let mut account = MemoryAccount::new(Some(256 * MIB));
        let largest = account.largest_job();
        assert!(!account.change(0, largest + 1) && account.change(0, largest));
        account.set_limit(Some(64 * MIB));
        assert!(account.change(largest, largest / 2) && !account.change(0, 1));
    }
}
