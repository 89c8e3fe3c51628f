//! A finished job in short, as the index, the status and the log need it.

use std::time::Duration;

use tracing::{info, warn};

use super::receipts::Receipt;
use crate::outcome::{Counts, ProblemKind, Severity, Status};
use crate::report::json::Report;
use crate::spell::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// It passed with no warning.
    Clean,
    Warned,
    Failed,
    /// A file could not be read. The job is tried again at every scan interval.
    Unreadable,
    /// The file is a map that a puzzle uses, and has no report of its own.
    MapInUse,
}

impl Grade {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Unreadable)
    }
}

#[derive(Clone, Debug)]
pub struct JobSummary {
    pub grade: Grade,
    pub counts: Counts,
    /// The first error, or else the first warning.
    pub first_problem: Option<String>,
    pub took: Duration,
    pub receipt: Option<Receipt>,
}

impl JobSummary {
    pub fn new(report: &Report, took: Duration) -> Self {
        let grade = match report.status {
            _ if report.is_clean() => Grade::Clean,
            Status::Ok => Grade::Warned,
            Status::Error
                if report.problems.iter().any(|problem| problem.kind == ProblemKind::Unreadable) =>
            {
                Grade::Unreadable
            }
            Status::Error => Grade::Failed,
        };
        let worst = report.problems.iter().min_by_key(|problem| problem.severity == Severity::Warning);
        let first_problem = worst.map(|problem| problem.message.to_string());
        Self { grade, counts: report.counts, first_problem, took, receipt: None }
    }

    /// That of a job whose report was not read.
    pub fn from_receipt(receipt: Receipt) -> Self {
        let (counts, receipt) = (Counts::default(), Some(receipt));
        Self { grade: Grade::Clean, counts, first_problem: None, took: Duration::ZERO, receipt }
    }

    /// Logs the one line that each job gets. Its fields can be searched in the journal.
    pub fn log(&self, input: &str) {
        let Counts { puzzles, unique, .. } = self.counts;
        let problem = self.first_problem.as_deref();
        let millis = (self.took.as_secs_f64() * 1e6).round() / 1e3;
        // The journal shows only the message by default, so the name is in that too.
        let name = printable(input);
        if self.grade.is_failure() {
            warn!(input, status = "error", puzzles, unique, millis, problem, "failed {name}");
        } else {
            info!(input, status = "ok", puzzles, unique, millis, problem, "solved {name}");
        }
    }
}
