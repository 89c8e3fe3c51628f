//! The jobs that are ready and have not had their first slice, in the order in which they will get it.
//!
//! The folders at each level take turns, and one that had nothing waiting goes first. Within a folder, the
//! newest and the oldest file take turns. So a file never waits for a pile that was there before it, and the
//! pile is still worked off.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::path::{Iter, Path};

pub struct FolderQueue<Job> {
    own: VecDeque<Job>,
    serves_oldest: bool,
    subfolders: HashMap<OsString, Self>,
    /// Those with something waiting. `None` stands for the folder's own files.
    turns: VecDeque<Option<OsString>>,
}

impl<Job> Default for FolderQueue<Job> {
    fn default() -> Self {
        Self {
            own: VecDeque::new(),
            serves_oldest: false,
            subfolders: HashMap::new(),
            turns: VecDeque::new(),
        }
    }
}

impl<Job> FolderQueue<Job> {
    pub fn is_empty(&self) -> bool {
        self.turns.is_empty()
    }

    pub fn push(&mut self, folder: &Path, job: Job) {
        self.push_below(folder.iter(), job);
    }

    fn push_below(&mut self, mut folder: Iter, job: Job) {
        let Some(name) = folder.next() else {
            if self.own.is_empty() {
                self.turns.push_front(None);
            }
            return self.own.push_back(job);
        };
        let subfolder = self.subfolders.entry(name.into()).or_default();
        if subfolder.is_empty() {
            self.turns.push_front(Some(name.into()));
        }
        subfolder.push_below(folder, job);
    }

    pub fn pop(&mut self) -> Option<Job> {
        let turn = self.turns.pop_front()?;
        let (job, has_more) = match &turn {
            None => {
                let job = if self.serves_oldest { self.own.pop_front() } else { self.own.pop_back() };
                self.serves_oldest = !self.serves_oldest;
                (job, !self.own.is_empty())
            }
            Some(name) => {
                let subfolder = self.subfolders.get_mut(name)?;
                (subfolder.pop(), !subfolder.is_empty())
            }
        };
        match turn {
            _ if has_more => self.turns.push_back(turn),
            Some(name) => drop(self.subfolders.remove(&name)),
            // A burst may have left a large buffer.
            None => self.own = VecDeque::new(),
        }
        job
    }

    /// Some of the jobs that are soon to come.
    pub fn some(&self) -> Box<dyn Iterator<Item = &Job> + '_> {
        Box::new(self.turns.iter().flat_map(|turn| match turn {
            None => Box::new(self.own.iter()),
            Some(name) => self.subfolders[name].some(),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_is_among_the_next_few_wherever_the_pile_is() {
        for folder in ["", "tree", "tree/7", "other"] {
            let mut queue = FolderQueue::default();
            (1..=20_000).for_each(|job| queue.push(format!("tree/{}", job % 200).as_ref(), job));
            (1..=500).for_each(|job| queue.push("".as_ref(), job));
            (0..333).for_each(|_| _ = queue.pop());
            queue.push(folder.as_ref(), 0);
            let waited = std::iter::from_fn(|| queue.pop()).position(|job| job == 0).unwrap();
            // Inside the tree, its folder has one turn in 200.
            assert!(waited < if folder == "tree/7" { 800 } else { 4 }, "{folder}: {waited}");
        }
    }

    #[test]
    fn every_job_comes_out_once_and_the_oldest_is_not_passed_over() {
        let mut queue = FolderQueue::default();
        (0..6).for_each(|job| queue.push("a".as_ref(), job));
        (6..8).for_each(|job| queue.push("b".as_ref(), job));
        assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>(), [7, 5, 6, 0, 4, 1, 3, 2]);
        assert!(queue.is_empty() && queue.subfolders.is_empty());
    }
}
