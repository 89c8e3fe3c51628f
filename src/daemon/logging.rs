//! Logs go to the journal under systemd, and to standard error otherwise.

use std::io;

use tracing::{Level, info, warn};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::prelude::*;

use super::index::Grade;
use super::task::Summary;
use crate::report::printable;

pub fn init(level: Level, colour: bool) {
    let journal = is_journal().then(|| tracing_journald::layer().ok()).flatten();
    let journal = journal.map(|layer| {
        // tracing-journald would raise INFO to NOTICE, and DEBUG to INFO.
        let priorities = tracing_journald::PriorityMappings {
            info: tracing_journald::Priority::Informational,
            debug: tracing_journald::Priority::Debug,
            ..tracing_journald::PriorityMappings::new()
        };
        layer.with_field_prefix(None).with_priority_mappings(priorities)
    });
    let stderr = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_ansi(colour)
        .with_target(false)
        .log_internal_errors(false);
    let stderr = journal.is_none().then_some(stderr);
    let _ = tracing_subscriber::registry()
        .with(LevelFilter::from_level(level))
        .with(journal)
        .with(stderr)
        .try_init();
}

/// A child of a service inherits the variable, but perhaps not the stream.
fn is_journal() -> bool {
    let stream = rustix::fs::fstat(io::stderr()).map(|stat| format!("{}:{}", stat.st_dev, stat.st_ino));
    stream.is_ok_and(|stream| std::env::var("JOURNAL_STREAM").is_ok_and(|named| named == stream))
}

/// The one line for a finished job.
pub(super) fn job(input: &str, summary: &Summary) {
    let Summary { counts, took, .. } = summary;
    let problem = summary.first_problem.as_deref();
    let millis = (took.as_secs_f64() * 1e6).round() / 1e3;
    // The journal shows only the message by default, so the name is in it too.
    let name = printable(input);
    macro_rules! line {
        ($level:ident, $status:literal, $verb:literal) => {
            $level!(
                input,
                status = $status,
                puzzles = counts.puzzles,
                unique = counts.unique,
                millis,
                problem,
                "{} {name}",
                $verb
            )
        };
    }
    match summary.grade {
        Grade::Failed | Grade::Unreadable => line!(warn, "error", "failed"),
        _ => line!(info, "ok", "solved"),
    }
}
