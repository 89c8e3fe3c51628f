//! One job on a worker: decides whether it is due, runs it, and stages its reports.
//!
//! The job's files are checked against their stamps after they have been hashed, and again after they
//! have been solved. So a report is never staged for a file that changed while it was being read.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sudokud_faults::Message;

use super::catalogues::LoadedCatalogue;
use super::clean::{CleanFile, CleanPlan, good_puzzles};
use super::clock::SchedulerClock;
use super::crash_guard::{CrashGuard, Suspicion};
use super::current::{Chances, JobSource, published_report, summary_if_current};
use super::hooks::PendingHook;
use super::index::{FileRole, InboxPath, StampedFile};
use super::receipts::{ReceiptDraft, would_notice_change};
use super::source_hash::{OpenedFile, SourceHasher};
use super::summary::{Grade, JobSummary};
use super::writers::Writers;
use crate::config::Settings;
use crate::export::ExportError;
use crate::hash::ContentHash;
use crate::input::{Input, InputFile, InputSource, LIVE_JOURNAL};
use crate::outcome::{Outcome, ProblemKind, messages};
use crate::pipeline::{self, ExpectedError, PipelineOptions, RunError, SinkPair};
use crate::pool::PoolJob;
use crate::report::html;
use crate::report::json::{CleanReport, Report};
use crate::report::text::{self, Palette};
use crate::results::{ResultsWriter, Sinks};
use crate::spell::path_text;
use crate::store::{Folder, ReportKind, StagedCopy, StagedReports, StagedResults};

/// A list of the open files may be this much older than a job, if it is newer than the job's files.
const OPEN_FILES_AGE: Duration = Duration::from_millis(200);

pub struct Task {
    pub input: StampedFile,
    pub maps: Vec<StampedFile>,
    pub settings: Arc<Settings>,
    pub crash_guard: Arc<CrashGuard>,
    pub clock: SchedulerClock,
    pub writers: Arc<Writers>,
    pub catalogue: Option<Arc<LoadedCatalogue>>,
    pub arrived: Instant,
    /// When any of its files was last seen to change.
    pub changed: Instant,
    /// An event has told of its arrival, so one would tell of a write too.
    pub was_renamed: bool,
    /// A failure is not published before this time, because more of the file, or its map, may be coming.
    pub grace_ends: Instant,
    /// Whether a report of a job that ran out of time or memory should be redone.
    pub may_retry: bool,
    /// Whether it may be put off, if the process has often died while it ran.
    pub may_wait: bool,
}

/// What there is to do once a job's reports are in place.
pub struct NewReport {
    pub summary: JobSummary,
    pub hook: Option<PendingHook>,
    pub receipt: Option<ReceiptDraft>,
}

impl NewReport {
    /// Is called if the reports will not be published after all.
    pub fn abandon(self) {
        self.hook.into_iter().for_each(PendingHook::forget);
    }
}

pub enum TaskEnd {
    /// The outbox already has the right reports.
    Current(Box<JobSummary>),
    Staged(StagedReports, Box<NewReport>),
    /// A file has changed.
    Outdated,
    /// A program has this file of the job open for writing.
    BeingWritten(Arc<InboxPath>),
    /// It was told to stop, there is no memory for it now, or its catalogue has changed.
    Stopped,
    /// It failed, and its grace period lasts until this time.
    TooEarly(Instant),
    Suspected(Suspicion),
    CannotWrite(io::Error),
}

/// An outcome, and the results file that was written on the way to it.
struct Solved {
    outcome: Outcome,
    results: Option<ResultsWriter<StagedResults>>,
    /// How many its clean copy has, if one can be made.
    good_puzzles: Option<u64>,
    copy: Option<StagedCopy>,
}

impl Task {
    pub fn run(self, job: &PoolJob) -> TaskEnd {
        self.try_run(job).unwrap_or_else(TaskEnd::CannotWrite)
    }

    fn try_run(&self, job: &PoolJob) -> io::Result<TaskEnd> {
        let key = &self.input.key;
        let Ok(inbox) = Folder::open(&self.settings.inbox, key.folder()) else {
            return Ok(TaskEnd::Outdated);
        };
        let files = || [&self.input].into_iter().chain(&self.maps);
        let is_outdated = || files().any(|file| inbox.stamp(&file.key.name) != Some(file.stamp));
        let since = self.changed.max(self.arrived.checked_sub(OPEN_FILES_AGE).unwrap_or(self.changed));
        if let Some(file) =
            files().find(|file| self.writers.hold_verdict(&self.settings.inbox, file, since, job))
        {
            return Ok(TaskEnd::BeingWritten(file.key.clone()));
        }
        let mut opened: Vec<_> = files().map(|file| OpenedFile::open(&inbox, file)).collect();
        if opened[0].has_live_journal(&inbox) {
            // The journal may stay for good, and the verdict on what the database had before must not.
            if self.published_report().is_none() {
                return Ok(TaskEnd::BeingWritten(key.clone()));
            }
            opened[0].file = Err(io::Error::other(LIVE_JOURNAL));
        }
        let (used_before, hasher) = (job.used(), SourceHasher::new(&self.settings));
        let by_stamp = (self.maps.is_empty()
            && would_notice_change(&inbox, self.input.stamp, self.was_renamed))
        .then(|| hasher.of_stamp(&self.input));
        let hash = hasher.hash(&mut opened, job);
        if is_outdated() {
            return Ok(TaskEnd::Outdated);
        } else if job.progress().is_cancelled() {
            return Ok(TaskEnd::Stopped);
        } else if let Some(summary) =
            self.current_report(JobSource { name: &key.name, hash, by_stamp }, &opened)
        {
            return Ok(TaskEnd::Current(summary.into()));
        } else if self.catalogue.as_ref().is_some_and(|catalogue| !catalogue.is_current_for(self.arrived)) {
            return Ok(TaskEnd::Stopped);
        } else if let Some(suspicion) = self.crash_guard.suspicion(hash)
            && self.may_wait
            && self.clock.now() < suspicion.waits_until
        {
            return Ok(TaskEnd::Suspected(suspicion));
        }

        let time_spent = job.used() - used_before;
        let solved = match self.catalogue.as_ref().map(|loaded| loaded.result.clone()).transpose() {
            Ok(catalogue) => match self.with_expected(
                PipelineOptions { time_spent, catalogue, ..self.settings.daemon_options() },
                job,
            ) {
                Ok(options) => self.solve(opened, hash, options, job),
                Err(ExpectedError::Run(error)) => Err(error),
                Err(error) => Ok(self.unprocessed(ProblemKind::Unreadable, error.to_string())),
            },
            Err(message) => Ok(self.unprocessed(ProblemKind::CatalogueUnreadable, message)),
        };
        let Solved { outcome, results, good_puzzles, copy } = match solved {
            Ok(solved) => solved,
            Err(RunError::Crashed(cause)) => self.unprocessed(
                ProblemKind::Crashed,
                format!("The job crashed ({cause}). Please report it with this file. To try again, delete its report.json."),
            ),
            Err(RunError::OutOfMemory(needed)) if needed > job.pool().largest_job() => {
                self.unprocessed(ProblemKind::OutOfMemory, messages::out_of_memory(needed))
            }
            Err(RunError::Cancelled | RunError::OutOfMemory(_)) => return Ok(TaskEnd::Stopped),
            Err(RunError::Sink(error)) => return Err(error),
        };
        // A jigsaw whose map has not come yet often has several solutions.
        let may_be_incomplete = !outcome.passed || outcome.counts.multiple > 0 && self.maps.is_empty();
        if is_outdated() {
            return Ok(TaskEnd::Outdated);
        } else if may_be_incomplete && self.clock.now() < self.grace_ends {
            return Ok(TaskEnd::TooEarly(self.grace_ends));
        }

        let mut report = Report::new(&outcome);
        report.source_hash = Some(hash);
        report.clean = good_puzzles
            .map(|puzzles| CleanReport { puzzles, copy: copy.as_ref().map(|it| it.stored.clone()) });
        let summary = JobSummary::new(&report, outcome.elapsed);
        // Such a file is tried again and again, and each new report would set off the hooks.
        if summary.grade == Grade::Unreadable
            && self.published_report().is_some_and(|old| old.to_text() == report.to_text())
        {
            return Ok(TaskEnd::Current(summary.into()));
        }
        let mut staged = self.stage(&outcome, &report, results, job)?;
        staged.clean = copy;
        self.crash_guard.clear(hash);
        let record_hook =
            || job.release_during(|| PendingHook::record(&self.settings.outbox, key, hash, report.status));
        let hook = self.settings.hooks_for(report.status).next().map(|_| record_hook()).transpose()?;
        let receipt = by_stamp.and_then(|input| ReceiptDraft::new(input, &report));
        Ok(TaskEnd::Staged(staged, Box::new(NewReport { summary, hook, receipt })))
    }

    fn with_expected(
        &self,
        options: PipelineOptions,
        job: &PoolJob,
    ) -> Result<PipelineOptions, ExpectedError> {
        let Some(path) = &self.settings.expect else { return Ok(options) };
        pipeline::load_expected(job, path_text(path), self.settings.expected_inputs(), options)
    }

    fn report_folder(&self) -> Option<Folder> {
        Folder::open(&self.settings.outbox, self.input.key.folder()).ok()
    }

    fn published_report(&self) -> Option<Report> {
        published_report(&self.report_folder()?, &self.input.key.name)
    }

    /// The summary of the job's published reports, unless they need to be redone.
    fn current_report(&self, source: JobSource, files: &[OpenedFile]) -> Option<JobSummary> {
        let chances = Chances {
            may_retry: self.may_retry,
            is_readable: files.iter().all(|opened| opened.file.is_ok()),
            has_catalogue: self.catalogue.as_ref().is_some_and(|catalogue| catalogue.result.is_ok()),
        };
        let folder = self.report_folder()?;
        summary_if_current(&folder, &published_report(&folder, source.name)?, source, chances)
    }

    fn solve(
        &self,
        files: Vec<OpenedFile>,
        hash: ContentHash,
        options: PipelineOptions,
        job: &PoolJob,
    ) -> Result<Solved, RunError> {
        let _running = self.crash_guard.record_running(hash);
        let mut files = files.into_iter().map(|OpenedFile { stamped, file }| InputFile {
            name: stamped.key.to_text(),
            source: file.map_or_else(InputSource::Unreadable, InputSource::File),
        });
        let input = Input {
            file: with_test_fault(files.next().ok_or(RunError::Cancelled)?, &self.input.key),
            maps: files.collect(),
            is_lone_map: self.input.key.role == FileRole::Map,
            len: self.input.stamp.len,
        };
        let (plan, results) = (
            CleanPlan::new(&input, &options),
            Some(ResultsWriter::new(StagedResults::new(self.no_reports()))),
        );
        let sinks = SinkPair(
            Sinks { results, ..Sinks::default() },
            plan.sorter(&self.settings, !self.settings.clean),
        );
        let (outcome, SinkPair(sinks, sorter)) = pipeline::run(job, vec![input], options, sinks)?;
        let sorted = sorter.finish();
        let mut solved = Solved {
            good_puzzles: good_puzzles(&sorted, &outcome),
            outcome,
            results: sinks.results,
            copy: None,
        };
        if self.settings.clean && solved.good_puzzles.is_some() {
            let (reports, outcome) = (self.no_reports(), &mut solved.outcome);
            match plan.write(&sorted, outcome, job, || reports.draft_copy()) {
                _ if job.progress().is_cancelled() => {
                    return Err(job.refused_memory().map_or(RunError::Cancelled, RunError::OutOfMemory));
                }
                Ok(CleanFile { output, extension, remarks }) => {
                    outcome.notes.extend(remarks.iter().map(|remark| format!("On the clean copy: {remark}")));
                    solved.copy = Some(job.release_during(|| output.stage(extension))?);
                }
                // The disk may have room later. Any other failure would only be repeated.
                Err(ExportError::Io(error)) if error.raw_os_error().is_some() => return Err(error.into()),
                Err(error) => {
                    outcome.notes.push(format!("No clean copy was written: {error}."));
                    solved.good_puzzles = None;
                }
            }
        }
        Ok(solved)
    }

    fn unprocessed(&self, kind: ProblemKind, message: impl Into<Message>) -> Solved {
        Solved {
            outcome: Outcome::unprocessed(&self.input.key.to_text(), kind, message.into()),
            results: None,
            good_puzzles: None,
            copy: None,
        }
    }

    fn no_reports(&self) -> StagedReports {
        let key = &self.input.key;
        StagedReports::new(self.settings.outbox.clone(), key.folder().into(), key.name.clone())
    }

    fn stage(
        &self,
        outcome: &Outcome,
        report: &Report,
        results: Option<ResultsWriter<StagedResults>>,
        job: &PoolJob,
    ) -> io::Result<StagedReports> {
        let kinds = ReportKind::beside(report);
        let mut staged = match results.filter(|_| kinds.contains(&ReportKind::Results)) {
            Some(results) => {
                let results = results.finish()?;
                if results.is_large() {
                    job.release_during(|| results.sync())?;
                }
                results.into_reports()
            }
            None => self.no_reports(),
        };
        for kind in kinds.into_iter().chain([ReportKind::Json]) {
            let text = match kind {
                ReportKind::Solution | ReportKind::Error => text::job(outcome, Palette::PLAIN),
                ReportKind::Html => html::page(outcome),
                ReportKind::Json => report.to_text(),
                ReportKind::Results => continue,
            };
            staged.add(kind, text)?;
        }
        Ok(staged)
    }
}

/// No input is known to cause a panic, so a debug build can be told to panic on one, for the tests.
fn with_test_fault(file: InputFile, key: &InboxPath) -> InputFile {
    struct Panics;
    impl Read for Panics {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("SUDOKUD_TEST_PANIC names this file")
        }
    }
    let is_named = sudokud_core::IS_DEBUG_BUILD
        && std::env::var_os("SUDOKUD_TEST_PANIC").is_some_and(|name| name == key.name);
    if is_named { InputFile { source: InputSource::Open(Box::new(Panics)), ..file } } else { file }
}
