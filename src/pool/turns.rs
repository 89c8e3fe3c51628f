//! Decides which job gets the next free worker. It has no threads and reads no clock.
//!
//! The workers' time is shared equally among the folders at each level of the inbox. Within a folder it is
//! shared among three stages, by how much their jobs have used. So new work gets its first slice at once,
//! and nothing can be crowded out. The last stage pays more for its time, which puts it behind the others.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Most single puzzles and short lists are done within this time.
pub const FIRST_SLICE: Duration = Duration::from_millis(10);
/// Most photos and everyday collections are done within this time.
pub const SHORT_JOB: Duration = Duration::from_secs(1);
/// What the time of a long job costs its folder, against that of other jobs.
const LONG_JOB_PRICE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JobId(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Stage {
    FirstSlice,
    Short,
    Long,
}

impl Stage {
    fn after(used: Duration) -> Self {
        match used {
            _ if used < FIRST_SLICE => Self::FirstSlice,
            _ if used < SHORT_JOB => Self::Short,
            _ => Self::Long,
        }
    }
}

/// Jobs that get one share together: all below a folder, or one stage of those right in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum GroupKey {
    Folder(PathBuf),
    Stage(PathBuf, Stage),
}

impl GroupKey {
    /// Groups with the same parent share its time.
    fn parent(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => folder.parent(),
            Self::Stage(folder, _) => Some(folder),
        }
    }
}

#[derive(Debug)]
struct JobGroup {
    jobs: usize,
    charged: Duration,
    /// A stage serves its newest and its oldest job by turns.
    serves_oldest: bool,
}

#[derive(Debug)]
struct TurnTaker {
    folder: PathBuf,
    arrived: Instant,
    used: Duration,
    /// Outermost first. The last is its stage.
    groups: Vec<GroupKey>,
}

/// A `Waiter` stands for one thread of a job.
#[derive(Debug)]
pub struct Turns<Waiter> {
    jobs: HashMap<JobId, TurnTaker>,
    groups: HashMap<GroupKey, JobGroup>,
    waiting: Vec<Waiting<Waiter>>,
    next_id: u64,
}

#[derive(Debug)]
struct Waiting<Waiter> {
    job: JobId,
    waiter: Waiter,
}

impl<Waiter> Turns<Waiter> {
    pub fn new() -> Self {
        Self { jobs: HashMap::new(), groups: HashMap::new(), waiting: Vec::new(), next_id: 0 }
    }

    /// `folder` is relative to the inbox. `used` is the time of the job's earlier attempts.
    pub fn add_job(&mut self, folder: &Path, arrived: Instant, used: Duration) -> JobId {
        let folders = folder.ancestors().filter(|folder| folder.parent().is_some());
        let mut groups: Vec<_> = folders.map(|folder| GroupKey::Folder(folder.into())).collect();
        groups.reverse();
        groups.push(GroupKey::Stage(folder.into(), Stage::after(used)));
        groups.iter().for_each(|key| self.join(key));
        self.next_id += 1;
        self.jobs.insert(JobId(self.next_id), TurnTaker { folder: folder.into(), arrived, used, groups });
        JobId(self.next_id)
    }

    pub fn remove_job(&mut self, job: JobId) {
        self.jobs.remove(&job).into_iter().flat_map(|job| job.groups).for_each(|key| self.leave(&key));
    }

    /// A new group starts level with the least served of its fellows. It is next, but has saved nothing up.
    fn join(&mut self, key: &GroupKey) {
        if let Some(group) = self.groups.get_mut(key) {
            return group.jobs += 1;
        }
        let fellows = self.groups.iter().filter(|(other, _)| other.parent() == key.parent());
        let charged = fellows.map(|(_, group)| group.charged).min().unwrap_or_default();
        self.groups.insert(key.clone(), JobGroup { jobs: 1, charged, serves_oldest: false });
    }

    fn leave(&mut self, key: &GroupKey) {
        match self.groups.get_mut(key) {
            Some(JobGroup { jobs: jobs @ 2.., .. }) => *jobs -= 1,
            _ => drop(self.groups.remove(key)),
        }
    }

    pub fn used_by(&self, job: JobId) -> Duration {
        self.jobs.get(&job).map_or(Duration::ZERO, |job| job.used)
    }

    /// Records that a job has had a worker for so long.
    pub fn charge(&mut self, id: JobId, time: Duration) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        let stage = Stage::after(job.used);
        job.used += time;
        for key in &job.groups {
            if let Some(group) = self.groups.get_mut(key) {
                group.charged += if stage == Stage::Long { time * LONG_JOB_PRICE } else { time };
            }
        }
        if Stage::after(job.used) != stage {
            let new = GroupKey::Stage(job.folder.clone(), Stage::after(job.used));
            let old = job.groups.pop();
            job.groups.push(new.clone());
            self.join(&new);
            old.inspect(|old| self.leave(old));
        }
    }

    pub fn add_waiter(&mut self, job: JobId, waiter: Waiter) {
        self.waiting.push(Waiting { job, waiter });
    }

    pub fn has_waiters(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Takes the waiter whose turn it is.
    pub fn take_next(&mut self) -> Option<Waiter> {
        let mut candidates: Vec<usize> = (0..self.waiting.len()).collect();
        let job = |index: usize| &self.jobs[&self.waiting[index].job];
        let mut depth = 0;
        // Go down the tree, each time into the group that has been charged least.
        let (key, stage) = loop {
            let rank = |&index: &usize| {
                let TurnTaker { groups, used, arrived, .. } = job(index);
                (self.groups[&groups[depth]].charged, Stage::after(*used), Reverse(*arrived))
            };
            let key = &job(candidates.iter().copied().min_by_key(rank)?).groups[depth];
            candidates.retain(|&index| job(index).groups[depth] == *key);
            match key {
                GroupKey::Folder(_) => depth += 1,
                GroupKey::Stage(_, stage) => break (key, *stage),
            }
        };
        let group = self.groups.get_mut(key)?;
        let candidates = candidates.into_iter();
        let chosen = match stage {
            Stage::Long => candidates.min_by_key(|&index| job(index).used),
            // Equal shares would have each of many short jobs end last. This way the newest is soon done,
            // and the oldest is never passed over for good.
            _ if group.serves_oldest => candidates.min_by_key(|&index| job(index).arrived),
            _ => candidates.max_by_key(|&index| job(index).arrived),
        }?;
        group.serves_oldest = !group.serves_oldest;
        Some(self.waiting.remove(chosen).waiter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLICE: Duration = Duration::from_millis(4);

    /// One worker, and jobs that never end.
    struct Simulation {
        turns: Turns<JobId>,
        now: Instant,
    }

    impl Simulation {
        fn new() -> Self {
            Self { turns: Turns::new(), now: Instant::now() }
        }

        fn add(&mut self, folder: &str, used: Duration) -> JobId {
            self.now += Duration::from_micros(1);
            let job = self.turns.add_job(folder.as_ref(), self.now, used);
            self.turns.add_waiter(job, job);
            job
        }

        fn run_slice(&mut self) -> JobId {
            let job = self.turns.take_next().unwrap();
            self.turns.charge(job, SLICE);
            self.turns.add_waiter(job, job);
            job
        }

        /// How many of the next `slices` go to `job`.
        fn slices_of(&mut self, job: JobId, slices: usize) -> usize {
            (0..slices).filter(|_| self.run_slice() == job).count()
        }
    }

    #[test]
    fn new_work_is_next_whatever_runs_and_wherever_it_lands() {
        for folder in ["", "a", "a/b", "other"] {
            let mut simulation = Simulation::new();
            (0..14).for_each(|_| _ = simulation.add("a", Duration::ZERO));
            (0..5000).for_each(|_| _ = simulation.run_slice());
            let new = simulation.add(folder, Duration::ZERO);
            assert_eq!(simulation.run_slice(), new, "{folder}");
        }
    }

    #[test]
    fn a_busy_folder_and_all_below_it_get_one_share() {
        let mut simulation = Simulation::new();
        (0..50).for_each(|index| _ = simulation.add(&format!("teams/a/{index}"), SHORT_JOB));
        let lone = simulation.add("teams/b", SHORT_JOB);
        assert_eq!(simulation.slices_of(lone, 1000), 500);
    }

    #[test]
    fn a_long_job_goes_behind_a_short_one_but_is_not_starved() {
        let mut simulation = Simulation::new();
        let long = simulation.add("", SHORT_JOB);
        simulation.add("", FIRST_SLICE);
        assert_eq!(simulation.slices_of(long, 200), 40);
    }

    #[test]
    fn the_newest_and_the_oldest_of_many_short_jobs_get_half_each() {
        let mut simulation = Simulation::new();
        let jobs: Vec<_> = (0..30).map(|_| simulation.add("", FIRST_SLICE)).collect();
        assert_eq!([jobs[0], jobs[29]].map(|job| simulation.slices_of(job, 100)), [50, 50]);
    }

    #[test]
    fn of_long_jobs_the_one_that_has_used_least_runs() {
        let mut simulation = Simulation::new();
        simulation.add("", 10 * SHORT_JOB);
        let later = simulation.add("", SHORT_JOB);
        assert_eq!(simulation.slices_of(later, 1000), 1000);
    }

    #[test]
    fn nothing_is_kept_of_jobs_that_are_gone() {
        let mut turns = Turns::<()>::new();
        let job = turns.add_job("a/b".as_ref(), Instant::now(), Duration::ZERO);
        turns.charge(job, 2 * SHORT_JOB);
        turns.remove_job(job);
        assert!(turns.groups.is_empty() && turns.jobs.is_empty());
    }
}
