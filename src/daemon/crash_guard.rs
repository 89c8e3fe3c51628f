//! Finds a job that kills the process, so that it cannot do so for ever.
//!
//! Each running job has a slot in a small file. A job that is still there at the next start was running
//! when the process died, and is run again alone. After [`MAX_DEATHS`] deaths alone, it is skipped.
//!
//! The page cache outlives a process, so the file needs no sync. It is only a safeguard, so a failed
//! write is ignored.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::hash::ContentHash;
use crate::store::own_files;
use crate::sync::lock;

pub const MAX_DEATHS: u32 = 3;
const RUNNING_FILE: &str = "running";
const DEATHS_FILE: &str = "suspects.json";
/// A slot is a line of this length, with the job's hash and then one of the two words below.
const SLOT_BYTES: usize = 48;
const ALONE: &str = "alone";
const NOT_ALONE: &str = "shared";

pub struct CrashGuard {
    outbox: PathBuf,
    running: Option<File>,
    /// For each job that was running at a death: how often the process died while it ran alone.
    deaths: Mutex<BTreeMap<ContentHash, u32>>,
    taken_slots: Mutex<Vec<bool>>,
}

impl CrashGuard {
    pub fn load(outbox: &Path) -> Self {
        let mut deaths: BTreeMap<ContentHash, u32> =
            own_files::read_json(outbox, DEATHS_FILE).unwrap_or_default();
        let running =
            own_files::folder(outbox).and_then(|folder| folder.open_or_create(RUNNING_FILE.as_ref())).ok();
        let mut slots = String::new();
        if let Some(file) = &running {
            let _ = file.take(1 << 20).read_to_string(&mut slots);
        }
        let mut jobs = 0;
        for (hash, word) in slots.lines().filter_map(|slot| slot.trim_matches([' ', '\0']).split_once(' ')) {
            let Ok(hash) = ContentHash::try_from(hash.to_owned()) else { continue };
            let count = deaths.entry(hash).or_default();
            *count = count.saturating_add(u32::from(word == ALONE));
            jobs += 1;
        }
        if jobs > 0 {
            tracing::warn!(jobs, "the last run died with jobs running; each will rerun alone");
            let _ = own_files::write_json(outbox, DEATHS_FILE, &deaths);
        }
        if let Some(file) = &running {
            let _ = file.set_len(0);
        }
        Self { outbox: outbox.into(), running, deaths: Mutex::new(deaths), taken_slots: Mutex::default() }
    }

    /// `None` unless the job was running when the process died.
    pub fn deaths(&self, job: ContentHash) -> Option<u32> {
        lock(&self.deaths).get(&job).copied()
    }

    /// Forgets the deaths of a job that has now got its reports.
    pub fn clear(&self, job: ContentHash) {
        let mut deaths = lock(&self.deaths);
        if deaths.remove(&job).is_some() {
            let _ = own_files::write_json(&self.outbox, DEATHS_FILE, &*deaths);
        }
    }

    /// Records the job as running, until the result is dropped.
    pub fn record_running(&self, job: ContentHash, is_alone: bool) -> RunningRecord<'_> {
        let mut taken = lock(&self.taken_slots);
        let slot = taken.iter().position(|is_taken| !is_taken).unwrap_or(taken.len());
        if slot == taken.len() {
            taken.push(false);
        }
        taken[slot] = true;
        drop(taken);
        self.write_slot(slot, &format!("{job} {}", if is_alone { ALONE } else { NOT_ALONE }));
        RunningRecord { guard: self, slot }
    }

    fn write_slot(&self, slot: usize, text: &str) {
        if let Some(file) = &self.running {
            let line = format!("{text:<0$}\n", SLOT_BYTES - 1);
            let _ = file.write_all_at(line.as_bytes(), (slot * SLOT_BYTES) as u64);
        }
    }
}

pub struct RunningRecord<'a> {
    guard: &'a CrashGuard,
    slot: usize,
}

impl Drop for RunningRecord<'_> {
    fn drop(&mut self) {
        self.guard.write_slot(self.slot, "");
        lock(&self.guard.taken_slots)[self.slot] = false;
    }
}
