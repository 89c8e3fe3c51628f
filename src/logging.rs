//! Sets up logging. Logs go to the journal under systemd, and to standard error otherwise.

use std::io;

use tracing::Level;
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::prelude::*;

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

/// Whether standard error is the journal. The variable alone does not tell: a child of a service
/// inherits it, even if its output is redirected.
fn is_journal() -> bool {
    let stream = rustix::fs::fstat(io::stderr()).map(|stat| format!("{}:{}", stat.st_dev, stat.st_ino));
    stream.is_ok_and(|stream| std::env::var("JOURNAL_STREAM").is_ok_and(|named| named == stream))
}
