//! The day on which each standing fault was first seen. Every run hands these on to the next.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;
use jiff::civil::Date;

use crate::cli::outputs;
use crate::outcome::BaselineDiff;
use crate::store::run_folders::RunFile;

/// Its file maps each day to the ids of its faults.
pub struct FaultDates {
    first_seen: HashMap<u64, Date>,
    /// The day of the earlier run. It stands for any fault that this has no date for.
    earlier_run: Date,
}

impl FaultDates {
    /// A first run has no such file.
    pub fn load(folder: &Path, earlier_run: Date) -> Self {
        let bytes = std::fs::read(RunFile::FAULT_DATES.path_in(folder)).unwrap_or_default();
        let by_day: BTreeMap<String, Vec<u64>> = serde_json::from_slice(&bytes).unwrap_or_default();
        let dated = by_day.into_iter().filter_map(|(day, ids)| Some((day.parse::<Date>().ok()?, ids)));
        Self {
            first_seen: dated.flat_map(|(day, ids)| ids.into_iter().map(move |id| (id, day))).collect(),
            earlier_run,
        }
    }

    /// Takes the faults of this run, and tells `diff` since when the oldest has stood.
    pub fn update(&mut self, diff: &mut BaselineDiff, today: Date) {
        let old = diff.faults.iter().filter(|fault| !fault.is_new);
        let mut first_seen: HashMap<_, _> = old
            .map(|fault| (fault.id, *self.first_seen.get(&fault.id).unwrap_or(&self.earlier_run)))
            .collect();
        diff.standing_since = first_seen.values().min().map(Date::to_string);
        diff.faults.iter().for_each(|fault| _ = first_seen.entry(fault.id).or_insert(today));
        self.first_seen = first_seen;
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut by_day = BTreeMap::<String, Vec<u64>>::new();
        self.first_seen.iter().for_each(|(&id, day)| by_day.entry(day.to_string()).or_default().push(id));
        let file = RunFile::FAULT_DATES;
        outputs::write(&file.path_in(folder), file.kind, &serde_json::to_string(&by_day)?)
    }
}
