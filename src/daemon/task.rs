//! One job on a worker: decide whether it is due, run it, and stage its reports.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::Xxh3;

use super::folder::{Folder, Stamp};
use super::index::{Grade, Key, Role};
use super::outbox::{Kind, Published, Staged};
use super::suspects::{MAX_DEATHS, Suspects};
use crate::config::Settings;
use crate::job::{self, Abort, Bytes, Counts, Input, MapInput, Outcome, ProblemKind, Progress, Turn};
use crate::report::json::{self, Status};
use crate::report::{Sinks, WriteBehind, csv, html, text};

/// Raise this when a release corrects results, so that old reports are redone.
const REVISION: u32 = 1;

/// A file as the index last saw it.
#[derive(Clone, Debug)]
pub struct Seen {
    pub key: Arc<Key>,
    pub stamp: Stamp,
}

pub struct Task {
    pub input: Seen,
    pub maps: Vec<Seen>,
    pub settings: Arc<Settings>,
    pub suspects: Arc<Suspects>,
    pub progress: Arc<Progress>,
    /// Bad news is not published before this.
    pub grace_ends: Instant,
    pub may_retry: bool,
    /// No other job is running.
    pub is_alone: bool,
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub grade: Grade,
    pub counts: Counts,
    pub first_problem: Option<String>,
    pub took: Duration,
}

pub enum Ending {
    /// The outbox already has the right reports.
    Current(Summary),
    Staged(Staged, Summary),
    /// A file is no longer as it was seen, or the job was stopped.
    Outdated,
    /// It is bad news, and the rest of the file or its map may be on the way.
    TooEarly(Instant),
    MustRunAlone,
    CannotWrite(io::Error),
}

struct Opened {
    seen: Seen,
    file: io::Result<File>,
}

impl Task {
    pub fn run(self, turn: &Turn) -> Ending {
        self.try_run(turn).unwrap_or_else(Ending::CannotWrite)
    }

    fn try_run(&self, turn: &Turn) -> io::Result<Ending> {
        let key = &self.input.key;
        let Ok(inbox) = Folder::open(&self.settings.inbox, key.folder()) else { return Ok(Ending::Outdated) };
        let files = || [&self.input].into_iter().chain(&self.maps);
        let is_unchanged = || {
            !self.progress.cancelled.load(Relaxed)
                && files().all(|seen| inbox.stamp(&seen.key.name) == Some(seen.stamp))
        };
        let mut opened: Vec<_> =
            files().map(|seen| Opened { seen: seen.clone(), file: inbox.read(&seen.key.name) }).collect();
        let hash = self.hash(&mut opened, turn);
        if !is_unchanged() {
            return Ok(Ending::Outdated);
        }
        let published = Folder::open(&self.settings.outbox, key.folder())
            .ok()
            .and_then(|folder| Published::read(&folder, &key.name));
        if let Some(report) = published
            .filter(|report| report.source_hash == hash && !(self.may_retry && report.counts.timeout > 0))
        {
            let unreadable =
                report.problems.iter().any(|problem| problem.kind == ProblemKind::Unreadable.name());
            // A read that failed halfway may work now, though the same bytes were hashed.
            if !unreadable || opened.iter().any(|opened| opened.file.is_err()) {
                let grade = grade(report.status == Status::Ok, unreadable, report.problems.is_empty());
                let first_problem = report.problems.into_iter().next().map(|problem| problem.message);
                return Ok(Ending::Current(Summary {
                    grade,
                    counts: report.counts,
                    first_problem,
                    took: Duration::ZERO,
                }));
            }
        }

        let deaths = self.suspects.deaths(&hash);
        if deaths.is_some_and(|deaths| deaths < MAX_DEATHS) && !self.is_alone {
            return Ok(Ending::MustRunAlone);
        }
        let staged = Staged {
            root: self.settings.outbox.clone(),
            folder: key.folder().into(),
            input: key.name.clone(),
            files: Vec::new(),
        };
        let crashed = |cause: String| {
            let message =
                format!("{cause} Please report it with this file. To try again, delete its report.json.");
            Outcome::unprocessed(&key.display(), ProblemKind::Crashed, message)
        };
        let (outcome, results) = match deaths {
            Some(MAX_DEATHS..) => (
                crashed(format!(
                    "The daemon died {MAX_DEATHS} times while it ran this job alone, so the job is skipped."
                )),
                None,
            ),
            _ => match self.solve(opened, &hash, staged.another(), turn) {
                Ok((outcome, sinks)) => (outcome, sinks.results),
                Err(Abort::Crashed(cause)) => (crashed(format!("The job crashed ({cause}).")), None),
                Err(Abort::Cancelled) => return Ok(Ending::Outdated),
                Err(Abort::Sink(error)) => return Err(error),
            },
        };
        let is_bad_news = !outcome.passed || outcome.counts.multiple > 0 && self.maps.is_empty();
        if !is_unchanged() {
            return Ok(Ending::Outdated);
        } else if is_bad_news && Instant::now() < self.grace_ends {
            return Ok(Ending::TooEarly(self.grace_ends));
        }
        let staged = match results.filter(|_| outcome.is_collection()) {
            Some(results) => results.finish()?.finish(turn)?,
            None => staged,
        };
        let staged = self.stage(&outcome, &hash, staged)?;
        self.suspects.acquit(&hash);
        let unreadable = outcome.problems.iter().any(|problem| problem.kind == ProblemKind::Unreadable);
        let summary = Summary {
            grade: grade(outcome.passed, unreadable, outcome.problems.is_empty()),
            counts: outcome.counts,
            first_problem: outcome.problems.first().map(|problem| problem.message.clone()),
            took: outcome.elapsed,
        };
        Ok(Ending::Staged(staged, summary))
    }

    /// Hashes all that shapes the reports. A file that fails to read is marked so.
    fn hash(&self, files: &mut [Opened], turn: &Turn) -> String {
        let mut hasher = Xxh3::new();
        hasher.update(format!("{REVISION} {}", self.settings.fingerprint()).as_bytes());
        for Opened { seen, file } in files {
            let mut buffer = vec![0; seen.stamp.len.clamp(64, 128 << 10) as usize];
            let mut len = 0;
            while let Ok(open) = file {
                let is_enough =
                    len > self.settings.read.limits.collection.0 || self.progress.cancelled.load(Relaxed);
                match if is_enough { Ok(0) } else { open.read(&mut buffer) } {
                    Ok(0) => match open.rewind() {
                        Ok(()) => break,
                        Err(error) => *file = Err(error),
                    },
                    Ok(read) => {
                        hasher.update(&buffer[..read]);
                        len += read as u64;
                        turn.give_way();
                    }
                    Err(error) => *file = Err(error),
                }
            }
            let error = file.as_ref().err().and_then(io::Error::raw_os_error).unwrap_or(0);
            hasher.update(format!("\0{len}\0{error}\0{}\0", seen.key.display()).as_bytes());
        }
        format!("{:032x}", hasher.digest128())
    }

    fn solve(
        &self,
        files: Vec<Opened>,
        hash: &str,
        staged: Staged,
        turn: &Turn,
    ) -> Result<(Outcome, Sinks<LazyResults>), Abort> {
        let _running = self.suspects.enter(hash, self.is_alone);
        let mut files = files.into_iter().map(|Opened { seen, file }| MapInput {
            name: seen.key.display(),
            bytes: file.map_or_else(Bytes::Unreadable, |file| Bytes::Open(Box::new(file))),
        });
        let inputs = files.next().map(|MapInput { name, bytes }| Input {
            name,
            bytes: if self.input.key.role == Role::Map {
                Bytes::LoneMap
            } else {
                with_test_fault(bytes, &self.input.key)
            },
            maps: files.collect(),
            len: self.input.stamp.len,
        });
        let sinks = Sinks {
            results: Some(csv::Results::new(LazyResults { staged, file: None })),
            ..Sinks::default()
        };
        job::run(
            turn,
            inputs.into_iter().collect(),
            self.settings.daemon_options(),
            self.progress.clone(),
            sinks,
        )
    }

    fn stage(&self, outcome: &Outcome, hash: &str, mut staged: Staged) -> io::Result<Staged> {
        let folder = Folder::make(&staged.root, &staged.folder)?;
        let mut write = |kind, text: String| staged.create(&folder, kind)?.write_all(text.as_bytes());
        let style = text::Style { debug: self.settings.debug, ..text::Style::default() };
        write(if outcome.passed { Kind::Solution } else { Kind::Error }, text::job(outcome, style))?;
        if outcome.has_page() {
            write(Kind::Page, html::page(outcome, None))?;
        }
        let mut report = json::Report::new(outcome, false);
        report.source_hash = Some(hash.into());
        write(Kind::Report, report.to_text())?;
        Ok(staged)
    }
}

/// No input is known to cause a panic, so a debug build can be told to have one.
fn with_test_fault(bytes: Bytes, key: &Key) -> Bytes {
    struct Panics;
    impl Read for Panics {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("SUDOKUD_TEST_PANIC names this file")
        }
    }
    let is_named =
        cfg!(debug_assertions) && std::env::var_os("SUDOKUD_TEST_PANIC").is_some_and(|name| name == key.name);
    if is_named { Bytes::Open(Box::new(Panics)) } else { bytes }
}

fn grade(passed: bool, unreadable: bool, spotless: bool) -> Grade {
    match (passed, unreadable, spotless) {
        (true, _, true) => Grade::Clean,
        (true, _, false) => Grade::Warned,
        (false, true, _) => Grade::Unreadable,
        (false, false, _) => Grade::Failed,
    }
}

/// A results file that is made at the first write, so that a single puzzle never has one.
struct LazyResults {
    staged: Staged,
    file: Option<WriteBehind>,
}

impl LazyResults {
    /// A large file is synced here, where it holds up no other job's reports.
    fn finish(self, turn: &Turn) -> io::Result<Staged> {
        if let Some(file) = self.file.filter(|file| file.written() > 1 << 20) {
            let mut synced = Ok(());
            turn.step_aside(|| synced = file.sync_data());
            synced?;
        }
        Ok(self.staged)
    }
}

impl Write for LazyResults {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(
                self.staged
                    .create(&Folder::make(&self.staged.root, &self.staged.folder)?, Kind::Results)?
                    .into(),
            ),
        };
        file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Removes the reports of a map that had no puzzle and now has one.
pub fn clear_reports(settings: &Settings, key: &Key) -> io::Result<()> {
    let Ok(folder) = Folder::open(&settings.outbox, key.folder()) else { return Ok(()) };
    let present = Kind::ALL
        .into_iter()
        .map(|kind| kind.name_for(&key.name))
        .filter(|name| folder.stamp(name).is_some());
    present.collect::<Vec<_>>().iter().try_for_each(|name| folder.remove(name))
}
