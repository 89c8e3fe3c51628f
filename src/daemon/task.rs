//! One job on a worker: decides whether it is due, runs it, and stages its reports.
//!
//! The job's files are checked against their stamps after they have been hashed, and again after they
//! have been solved. So a report is never staged for a file that changed while it was being read.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::Xxh3;

use super::crash_guard::{CrashGuard, MAX_DEATHS};
use super::index::{FileRole, InboxPath, StampedFile};
use super::summary::{Grade, JobSummary};
use crate::config::Settings;
use crate::hash::ContentHash;
use crate::input::{Input, InputFile, InputSource};
use crate::outcome::{Outcome, ProblemKind};
use crate::pipeline::{self, Progress, RunError, WorkerPermit};
use crate::report::html;
use crate::report::json::Report;
use crate::report::text::{self, Palette};
use crate::results::{ResultsWriter, Sinks};
use crate::store::{Folder, ReportKind, StagedReports, StagedResults, outbox};

/// Raise this when a release corrects results, so that old reports are redone.
const REVISION: u32 = 2;

pub struct Task {
    pub input: StampedFile,
    pub maps: Vec<StampedFile>,
    pub settings: Arc<Settings>,
    pub crash_guard: Arc<CrashGuard>,
    pub progress: Arc<Progress>,
    /// A failure is not published before this time, because more of the file, or its map, may be coming.
    pub grace_ends: Instant,
    /// Whether a report with a timeout should be redone.
    pub may_retry: bool,
    /// No other job is running.
    pub is_alone: bool,
}

pub enum TaskEnd {
    /// The outbox already has the right reports.
    Current(JobSummary),
    Staged(StagedReports, JobSummary),
    /// A file has changed, or the job was stopped.
    Outdated,
    /// It failed, and its grace period lasts until this time.
    TooEarly(Instant),
    /// It was running when the process died.
    MustRunAlone,
    CannotWrite(io::Error),
}

struct OpenedFile {
    stamped: StampedFile,
    file: io::Result<File>,
}

/// An outcome, and the results file that was written on the way to it.
struct Solved {
    outcome: Outcome,
    results: Option<ResultsWriter<StagedResults>>,
}

impl Task {
    pub fn run(self, permit: &WorkerPermit) -> TaskEnd {
        self.try_run(permit).unwrap_or_else(TaskEnd::CannotWrite)
    }

    fn try_run(&self, permit: &WorkerPermit) -> io::Result<TaskEnd> {
        let key = &self.input.key;
        let Ok(inbox) = Folder::open(&self.settings.inbox, key.folder()) else {
            return Ok(TaskEnd::Outdated);
        };
        let files = || [&self.input].into_iter().chain(&self.maps);
        let is_outdated = || {
            self.progress.is_cancelled()
                || files().any(|file| inbox.stamp(&file.key.name) != Some(file.stamp))
        };
        let mut opened: Vec<_> = files()
            .map(|file| OpenedFile { stamped: file.clone(), file: inbox.read(&file.key.name) })
            .collect();
        let hash = self.hash(&mut opened, permit);
        if is_outdated() {
            return Ok(TaskEnd::Outdated);
        } else if let Some(summary) = self.current_report(hash, &opened) {
            return Ok(TaskEnd::Current(summary));
        }

        let Solved { outcome, results } = match self.crash_guard.deaths(hash) {
            Some(MAX_DEATHS..) => self.crashed(&format!(
                "The daemon died {MAX_DEATHS} times while it ran this job alone, so the job is skipped."
            )),
            Some(_) if !self.is_alone => return Ok(TaskEnd::MustRunAlone),
            _ => match self.solve(opened, hash, permit) {
                Ok(solved) => solved,
                Err(RunError::Crashed(cause)) => self.crashed(&format!("The job crashed ({cause}).")),
                Err(RunError::Cancelled) => return Ok(TaskEnd::Outdated),
                Err(RunError::Sink(error)) => return Err(error),
            },
        };
        // A jigsaw whose map has not come yet often has several solutions.
        let may_be_incomplete = !outcome.passed || outcome.counts.multiple > 0 && self.maps.is_empty();
        if is_outdated() {
            return Ok(TaskEnd::Outdated);
        } else if may_be_incomplete && Instant::now() < self.grace_ends {
            return Ok(TaskEnd::TooEarly(self.grace_ends));
        }

        let mut report = Report::new(&outcome);
        report.source_hash = Some(hash);
        let staged = self.stage(&outcome, &report, results, permit)?;
        self.crash_guard.clear(hash);
        Ok(TaskEnd::Staged(staged, JobSummary::new(&report, outcome.elapsed)))
    }

    /// Hashes everything that shapes the reports. A file that cannot be read gets its error instead.
    fn hash(&self, files: &mut [OpenedFile], permit: &WorkerPermit) -> ContentHash {
        let mut hasher = Xxh3::new();
        hasher.update(format!("{REVISION} {}", self.settings.report_signature()).as_bytes());
        // The patterns decide which members of a zip archive are read, and change no other report.
        if self.input.key.to_text().to_lowercase().ends_with(".zip") {
            hasher.update(self.settings.ignore.patterns().join("\n").as_bytes());
        }
        for OpenedFile { stamped, file } in files {
            let mut buffer = vec![0; stamped.stamp.len.clamp(64, 128 << 10) as usize];
            let mut len = 0;
            while let Ok(open) = file {
                let is_enough = len > self.settings.max_collection_size.0 || self.progress.is_cancelled();
                match if is_enough { Ok(0) } else { open.read(&mut buffer) } {
                    Ok(0) => match open.rewind() {
                        Ok(()) => break,
                        Err(error) => *file = Err(error),
                    },
                    Ok(read) => {
                        hasher.update(&buffer[..read]);
                        len += read as u64;
                        permit.yield_if_due();
                    }
                    Err(error) => *file = Err(error),
                }
            }
            let error = file.as_ref().err().and_then(io::Error::raw_os_error).unwrap_or(0);
            hasher.update(format!("\0{len}\0{error}\0{}\0", stamped.key.to_text()).as_bytes());
        }
        ContentHash::of(&hasher)
    }

    /// The summary of the job's published reports, unless they need to be redone.
    fn current_report(&self, hash: ContentHash, files: &[OpenedFile]) -> Option<JobSummary> {
        let key = &self.input.key;
        let report = outbox::read_complete_report(
            &Folder::open(&self.settings.outbox, key.folder()).ok()?,
            &key.name,
        )?;
        let summary = JobSummary::new(&report, Duration::ZERO);
        let retries_timeout = self.may_retry && report.counts.timeout > 0;
        // A read that failed halfway through the last run may work now, although the hash is the same.
        let is_readable_now =
            summary.grade == Grade::Unreadable && files.iter().all(|opened| opened.file.is_ok());
        (report.source_hash == Some(hash) && !retries_timeout && !is_readable_now).then_some(summary)
    }

    fn solve(
        &self,
        files: Vec<OpenedFile>,
        hash: ContentHash,
        permit: &WorkerPermit,
    ) -> Result<Solved, RunError> {
        let _running = self.crash_guard.record_running(hash, self.is_alone);
        let mut files = files.into_iter().map(|OpenedFile { stamped, file }| InputFile {
            name: stamped.key.to_text(),
            source: file.map_or_else(InputSource::Unreadable, |file| InputSource::Open(Box::new(file))),
        });
        let input = files.next().map(|file| Input {
            file: with_test_fault(file, &self.input.key),
            maps: files.collect(),
            is_lone_map: self.input.key.role == FileRole::Map,
            len: self.input.stamp.len,
        });
        let results = Some(ResultsWriter::new(StagedResults::new(self.no_reports())));
        let (options, sinks) = (self.settings.daemon_options(), Sinks { results, ..Sinks::default() });
        let (outcome, sinks) =
            pipeline::run(permit, input.into_iter().collect(), options, self.progress.clone(), sinks)?;
        Ok(Solved { outcome, results: sinks.results })
    }

    fn crashed(&self, cause: &str) -> Solved {
        let message =
            format!("{cause} Please report it with this file. To try again, delete its report.json.");
        Solved {
            outcome: Outcome::unprocessed(&self.input.key.to_text(), ProblemKind::Crashed, message),
            results: None,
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
        permit: &WorkerPermit,
    ) -> io::Result<StagedReports> {
        let kinds = ReportKind::beside(report);
        let mut staged = match results.filter(|_| kinds.contains(&ReportKind::Results)) {
            Some(results) => {
                let results = results.finish()?;
                if results.is_large() {
                    permit.release_during(|| results.sync())?;
                }
                results.into_reports()
            }
            None => self.no_reports(),
        };
        let folder = staged.make_folder()?;
        for kind in kinds.into_iter().chain([ReportKind::Json]) {
            let text = match kind {
                ReportKind::Solution | ReportKind::Error => text::job(outcome, Palette::PLAIN),
                ReportKind::Html => html::page(outcome),
                ReportKind::Json => report.to_text(),
                ReportKind::Results => continue,
            };
            staged.add(&folder, kind, &text)?;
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
    let is_named =
        cfg!(debug_assertions) && std::env::var_os("SUDOKUD_TEST_PANIC").is_some_and(|name| name == key.name);
    if is_named { InputFile { source: InputSource::Open(Box::new(Panics)), ..file } } else { file }
}
