//! How many jobs each folder has in the pool, so that the places there are shared like the workers' time.

use std::collections::HashMap;
use std::path::Path;

/// The jobs that get one share together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Share<'a> {
    AllBelow(&'a Path),
    RightIn(&'a Path),
}

/// Outermost first.
fn shares_of(folder: &Path) -> Vec<Share<'_>> {
    let mut shares = vec![Share::RightIn(folder)];
    shares.extend(folder.ancestors().filter(|folder| folder.parent().is_some()).map(Share::AllBelow));
    shares.reverse();
    shares
}

pub struct Crowds<'a>(HashMap<Share<'a>, usize>);

impl<'a> Crowds<'a> {
    /// Takes the folder of each job.
    pub fn count(folders: impl Iterator<Item = &'a Path>) -> Self {
        let mut jobs = HashMap::new();
        folders.flat_map(shares_of).for_each(|share| *jobs.entry(share).or_default() += 1);
        Self(jobs)
    }

    fn jobs_in(&self, share: Share) -> usize {
        self.0.get(&share).copied().unwrap_or(0)
    }

    /// The jobs of each share that a folder is in, outermost first.
    pub fn around(&self, folder: &Path) -> Vec<usize> {
        shares_of(folder).into_iter().map(|share| self.jobs_in(share)).collect()
    }

    /// Whether, where their paths part, `one` would still have as many jobs as `other` if it gave that a place.
    pub fn is_fuller(&self, one: &Path, other: &Path) -> bool {
        let parting = shares_of(one).into_iter().zip(shares_of(other)).find(|(one, other)| one != other);
        parting.is_some_and(|(one, other)| self.jobs_in(one) > self.jobs_in(other) + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_counts_as_one_however_many_folders_it_has() {
        let crowds = Crowds::count(["t/a/1", "t/a/2", "t/a/3", "t/c", "t/c", ""].map(Path::new).into_iter());
        let is_fuller = |one: &str, other: &str| crowds.is_fuller(one.as_ref(), other.as_ref());
        assert!(is_fuller("t/a/1", "t/b") && is_fuller("t/c", "") && is_fuller("t/c", "t"));
        assert!(!is_fuller("t/a/1", "t/c") && !is_fuller("t/a/1", "t/a/4") && !is_fuller("t/c", "t/c"));
        assert!(crowds.around("t/b".as_ref()) < crowds.around("t/a/4".as_ref()));
    }
}
