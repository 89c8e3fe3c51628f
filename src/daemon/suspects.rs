//! Finds a job that kills the process, so that it cannot do so for ever.
//!
//! Each running job has a slot in a small file. The jobs found there at start
//! are suspects, and rerun alone. The page cache outlives a process, so the
//! file needs no sync; and it is only a safeguard, so a failed write is ignored.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use super::folder::Folder;
use super::outbox::{self, OWN_FOLDER};

pub const MAX_DEATHS: u32 = 3;
const RUNNING: &str = "running";
const SUSPECTS: &str = "suspects.json";
const SLOT: usize = 48;

pub struct Suspects {
    root: PathBuf,
    running: Option<File>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By source hash: how often the process died while that job ran alone.
    deaths: BTreeMap<String, u32>,
    taken: Vec<bool>,
}

impl Suspects {
    pub fn load(root: &Path) -> Self {
        let folder = Folder::open(root, OWN_FOLDER.as_ref()).ok();
        let mut deaths: BTreeMap<String, u32> = folder
            .as_ref()
            .and_then(|folder| outbox::read_json(folder, SUSPECTS.as_ref()))
            .unwrap_or_default();
        let running = folder.and_then(|folder| folder.own(RUNNING.as_ref()).ok());
        let mut slots = String::new();
        running.iter().for_each(|file| drop(file.take(1 << 20).read_to_string(&mut slots)));
        let died: Vec<_> =
            slots.lines().filter_map(|slot| slot.trim_matches([' ', '\0']).split_once(' ')).collect();
        for (hash, company) in &died {
            let count = deaths.entry((*hash).into()).or_default();
            *count = count.saturating_add(u32::from(*company == "alone"));
        }
        let suspects =
            Self { root: root.into(), running, state: Mutex::new(State { deaths, taken: Vec::new() }) };
        if !died.is_empty() {
            tracing::warn!(jobs = died.len(), "the last run died with jobs running; each will rerun alone");
            suspects.save(&suspects.state());
        }
        suspects.running.iter().for_each(|file| drop(file.set_len(0)));
        suspects
    }

    fn state(&self) -> MutexGuard<'_, State> {
        crate::sync::lock(&self.state)
    }

    fn save(&self, state: &State) {
        let _ = outbox::write_own(&self.root, SUSPECTS, &crate::report::json::pretty(&state.deaths));
    }

    /// `None` if the job is no suspect.
    pub fn deaths(&self, hash: &str) -> Option<u32> {
        self.state().deaths.get(hash).copied()
    }

    pub fn acquit(&self, hash: &str) {
        let mut state = self.state();
        if state.deaths.remove(hash).is_some() {
            self.save(&state);
        }
    }

    /// Records the job as running until the guard drops.
    pub fn enter(&self, hash: &str, alone: bool) -> Running<'_> {
        let mut state = self.state();
        let slot = state.taken.iter().position(|taken| !taken).unwrap_or(state.taken.len());
        let len = state.taken.len().max(slot + 1);
        state.taken.resize(len, false);
        state.taken[slot] = true;
        drop(state);
        self.write(slot, &format!("{hash} {}", if alone { "alone" } else { "shared" }));
        Running { suspects: self, slot }
    }

    fn write(&self, slot: usize, text: &str) {
        let line = format!("{text:<0$}\n", SLOT - 1);
        self.running.iter().for_each(|file| drop(file.write_all_at(line.as_bytes(), (slot * SLOT) as u64)));
    }
}

pub struct Running<'a> {
    suspects: &'a Suspects,
    slot: usize,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.suspects.write(self.slot, "");
        self.suspects.state().taken[self.slot] = false;
    }
}
