//! Lets a restart tell that a job is finished without reading its file or its report, which a disk is slow to fetch.
//!
//! A receipt is a hash of the settings, and of the stamps of a file and its reports at a time when those were right. Any
//! change to one of them gives another hash. So a receipt that is old, damaged or lost costs only time.

use std::ffi::OsStr;
use std::io;
use std::num::NonZeroU64;
use std::path::Path;
use std::time::Duration;

use sudokud_read::Format;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::report::json::Report;
use crate::store::{Folder, ReportKind, Stamp, own_files};

const FILE: &str = "receipts";
/// The system's clock for files moves in steps that are shorter than this.
const CLOCK_STEP: Duration = Duration::from_millis(20);
/// The reports of a lone puzzle that has passed, and those of a collection.
const LONE: &[ReportKind] = &[ReportKind::Json, ReportKind::Solution];
const COLLECTION: &[ReportKind] =
    &[ReportKind::Json, ReportKind::Solution, ReportKind::Results, ReportKind::Html];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt(NonZeroU64);

/// The hash of the settings, and of a file's name and stamp.
#[derive(Clone, Copy)]
pub struct StampHash(pub u64);

/// Whether any change to a file from now on would be noticed. A write in the same step of the clock may leave its stamp
/// as it is, and then only an event tells of it. On a share, a stamp may miss other writes too.
pub fn would_notice_change(inbox: &Folder, stamp: Stamp, has_events: bool) -> bool {
    stamp.has_fine_times() && (has_events || stamp.age() > CLOCK_STEP) && inbox.is_on_local_disk()
}

/// A receipt that lacks only the stamps of its reports.
#[derive(Clone, Copy)]
pub struct ReceiptDraft {
    input: StampHash,
    reports: &'static [ReportKind],
}

impl ReceiptDraft {
    /// `None` if a restart must read the report for its problems or its clean copy, or must look for a database's journal.
    pub fn new(input: StampHash, report: &Report) -> Option<Self> {
        let is_plain =
            report.is_clean() && report.stored_copy().is_none() && report.format.is_some_and(Format::is_text);
        let beside = ReportKind::beside(report);
        let reports = [LONE, COLLECTION].into_iter().find(|kinds| is_plain && kinds[1..] == beside)?;
        Some(Self { input, reports })
    }

    /// `folder` is the input's in the outbox.
    pub fn finish(self, folder: &Folder, input: &OsStr) -> Option<Receipt> {
        let add = |hash, kind: &ReportKind| {
            Some(xxh3_64_with_seed(&folder.stamp(&kind.name_for(input))?.to_bytes(), hash))
        };
        NonZeroU64::new(self.reports.iter().try_fold(self.input.0, add)?).map(Receipt)
    }
}

/// Those that the last daemon left, in order.
#[derive(Default)]
pub struct Receipts(Vec<u64>);

impl Receipts {
    pub fn load(outbox: &Path) -> Self {
        let bytes = own_files::read(outbox, FILE).unwrap_or_default();
        let mut hashes: Vec<_> = bytes.as_chunks().0.iter().map(|&hash| u64::from_le_bytes(hash)).collect();
        hashes.sort_unstable();
        Self(hashes)
    }

    pub fn save(outbox: &Path, receipts: impl Iterator<Item = Receipt>) -> io::Result<()> {
        own_files::write(outbox, FILE, &Vec::from_iter(receipts.flat_map(|it| it.0.get().to_le_bytes())))
    }

    /// The receipt of a job whose file and reports are just as they were. `folder` is the input's in the outbox.
    pub fn find(&self, input: StampHash, folder: &Folder, name: &OsStr) -> Option<Receipt> {
        let present = |reports| ReceiptDraft { input, reports }.finish(folder, name);
        let candidates = [LONE, COLLECTION].into_iter().filter(|_| !self.0.is_empty());
        candidates.filter_map(present).find(|receipt| self.0.binary_search(&receipt.0.get()).is_ok())
    }
}
