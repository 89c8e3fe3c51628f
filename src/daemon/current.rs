//! Tells whether a job's published reports are still right, so that it need not run.

use std::ffi::OsStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::index::StampedFile;
use super::receipts::{ReceiptDraft, Receipts, StampHash, would_notice_change};
use super::source_hash::{OpenedFile, SourceHasher};
use super::summary::{Grade, JobSummary};
use super::writers::Writers;
use crate::config::Settings;
use crate::hash::ContentHash;
use crate::outcome::{Problem, ProblemKind};
use crate::pool::PoolJob;
use crate::report::json::Report;
use crate::store::{Folder, outbox};

/// What could now go better than it did when a report was made.
#[derive(Clone, Copy)]
pub struct Chances {
    /// A job that ran out of time or memory may run once more.
    pub may_retry: bool,
    pub is_readable: bool,
    pub has_catalogue: bool,
}

/// `folder` is the input's in the outbox.
pub fn published_report(folder: &Folder, input: &OsStr) -> Option<Report> {
    // The report of a file that has been archived is not that of a new one, however alike they are.
    outbox::read_complete_report(folder, input).filter(|report| report.archived_as.is_none())
}

/// A job's present files and settings.
#[derive(Clone, Copy)]
pub struct JobSource<'a> {
    pub name: &'a OsStr,
    pub hash: ContentHash,
    /// `None` if its stamp cannot stand for it.
    pub by_stamp: Option<StampHash>,
}

/// The summary of a report in `folder`, unless it needs to be redone.
pub fn summary_if_current(
    folder: &Folder,
    report: &Report,
    source: JobSource,
    chances: Chances,
) -> Option<JobSummary> {
    let summary = JobSummary::new(report, Duration::ZERO);
    let is_short_of =
        |problem: &Problem| matches!(problem.kind, ProblemKind::OutOfMemory | ProblemKind::AuditTimeout);
    let retries_timeout =
        chances.may_retry && (report.counts.timeout > 0 || report.problems.iter().any(is_short_of));
    // A read that failed halfway through the last run may work now, although the hash is the same.
    let is_readable_now = summary.grade == Grade::Unreadable && chances.is_readable;
    let has_catalogue_now = chances.has_catalogue
        && report.problems.iter().any(|problem| problem.kind == ProblemKind::CatalogueUnreadable);
    (report.source_hash == Some(source.hash) && !retries_timeout && !is_readable_now && !has_catalogue_now)
        .then_some(())?;
    let draft = source.by_stamp.and_then(|input| ReceiptDraft::new(input, report));
    Some(JobSummary { receipt: draft.and_then(|draft| draft.finish(folder, source.name)), ..summary })
}

/// Small files of one folder that have reports and no maps, as a restart finds them. They share a job, since to
/// start one for each would take most of the time.
pub struct Recheck {
    pub files: Vec<StampedFile>,
    pub settings: Arc<Settings>,
    pub writers: Arc<Writers>,
    pub receipts: Arc<Receipts>,
    pub found: Instant,
}

impl Recheck {
    /// One for each file: `None` if there is any doubt, so that it needs a job of its own.
    pub fn run(&self, job: &PoolJob) -> Option<Vec<Option<JobSummary>>> {
        let (settings, folder) = (&self.settings, self.files.first()?.key.folder());
        let (inbox, outbox) =
            (Folder::open(&settings.inbox, folder).ok()?, Folder::open(&settings.outbox, folder).ok()?);
        let hasher = SourceHasher::new(settings);
        let recheck = |file: &StampedFile| {
            let (name, by_stamp) = (&*file.key.name, hasher.of_stamp(file));
            if self.writers.hold_verdict(&settings.inbox, file, self.found, job) {
                return None;
            } else if let Some(receipt) = self.receipts.find(by_stamp, &outbox, name) {
                return Some(JobSummary::from_receipt(receipt));
            }
            let report = published_report(&outbox, name)?;
            let by_stamp = would_notice_change(&inbox, file.stamp, false).then_some(by_stamp);
            let mut opened = [OpenedFile::open(&inbox, file)];
            if opened[0].has_live_journal(&inbox) {
                return None;
            }
            summary_if_current(
                &outbox,
                &report,
                JobSource { name, hash: hasher.hash(&mut opened, job), by_stamp },
                Chances { may_retry: true, is_readable: true, has_catalogue: true },
            )
        };
        Some(self.files.iter().map(recheck).collect())
    }
}
