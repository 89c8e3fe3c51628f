//! Keeps a job that kills the process from doing so again and again.
//!
//! Each running job has a slot in a small file. A job that is still there at the next start was running
//! when the process died. That proves nothing, since the kill may have come from outside. So no job is ever
//! given up. One that has seen many deaths only waits, twice as long after each, while the others run.
//!
//! The page cache outlives a process, so the file needs no sync. It is only a safeguard, so a failed
//! write is ignored.

use std::collections::BTreeMap;

use std::io::Read;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::hash::ContentHash;
use crate::store::own_files::{self, InPlaceFile};
use crate::sync::lock;

/// A job does not wait until it has seen more deaths than this.
const FREE_DEATHS: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);
const RUNNING_FILE: &str = "running";
const DEATHS_FILE: &str = "suspects.json";
/// A slot is a line of this length, which starts with the job's hash.
const SLOT_BYTES: usize = 48;

pub struct CrashGuard {
    outbox: PathBuf,
    loaded: Instant,
    running: Option<InPlaceFile>,
    /// For each unfinished job, how often the process has died while it ran.
    deaths: Mutex<BTreeMap<ContentHash, u32>>,
    taken_slots: Mutex<Vec<bool>>,
}

/// A job that has seen many deaths.
#[derive(Clone, Copy, Debug)]
pub struct Suspicion {
    pub deaths: u32,
    pub waits_until: Instant,
}

impl CrashGuard {
    pub fn load(outbox: &Path, now: Instant) -> Self {
        let mut deaths: BTreeMap<ContentHash, u32> =
            own_files::read_json(outbox, DEATHS_FILE).unwrap_or_default();
        let running = InPlaceFile::open(outbox, RUNNING_FILE).ok();
        let mut slots = String::new();
        if let Some(file) = &running {
            let _ = file.file().take(1 << 20).read_to_string(&mut slots);
        }
        let words = slots.split([' ', '\0', '\n']);
        let jobs: Vec<_> = words.filter_map(|word| ContentHash::try_from(word.to_owned()).ok()).collect();
        for &job in &jobs {
            let count = deaths.entry(job).or_default();
            *count = count.saturating_add(1);
        }
        if !jobs.is_empty() {
            tracing::warn!(jobs = jobs.len(), "the last run died with jobs running; they will run again");
            let _ = own_files::write_json(outbox, DEATHS_FILE, &deaths);
        }
        if let Some(file) = &running {
            let _ = file.clear();
        }
        Self {
            outbox: outbox.into(),
            loaded: now,
            running,
            deaths: Mutex::new(deaths),
            taken_slots: Mutex::default(),
        }
    }

    pub fn suspicion(&self, job: ContentHash) -> Option<Suspicion> {
        let deaths = *lock(&self.deaths).get(&job)?;
        let doublings = deaths.checked_sub(FREE_DEATHS + 1)?.min(20);
        // Jobs that died together must not all start together again, or the innocent would die too.
        let wait = Duration::from_millis((500 + job.below(500)) << doublings).min(LONGEST_WAIT);
        Some(Suspicion { deaths, waits_until: self.loaded + wait })
    }

    /// Forgets the deaths of a job that has now got its reports.
    pub fn clear(&self, job: ContentHash) {
        let mut deaths = lock(&self.deaths);
        if deaths.remove(&job).is_some() {
            let _ = own_files::write_json(&self.outbox, DEATHS_FILE, &*deaths);
        }
    }

    /// Records the job as running, until the result is dropped.
    pub fn record_running(&self, job: ContentHash) -> RunningRecord<'_> {
        let mut taken = lock(&self.taken_slots);
        let slot = taken.iter().position(|is_taken| !is_taken).unwrap_or(taken.len());
        if slot == taken.len() {
            taken.push(false);
        }
        taken[slot] = true;
        drop(taken);
        self.write_slot(slot, &job.to_string());
        RunningRecord { guard: self, slot }
    }

    /// Says that the jobs which still run are being stopped on purpose.
    pub fn forget_running(&self) {
        self.running.iter().for_each(|file| _ = file.clear());
    }

    fn write_slot(&self, slot: usize, text: &str) {
        if let Some(file) = &self.running {
            let line = format!("{text:<0$}\n", SLOT_BYTES - 1);
            let _ = file.file().write_all_at(line.as_bytes(), (slot * SLOT_BYTES) as u64);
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
