//! What the commands that are run by hand share: the terminal, and a pool of their own.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::job::naming::display;
use crate::job::{self, Input, Outcome, Pool, Progress, Sink};
use crate::report::grouped;

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A reader that has left wants no more, and no complaint either.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the report"),
    }
}

pub fn complain(text: &str) {
    let _ = writeln!(io::stderr(), "sudokud: {text}");
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.chain().find_map(|cause| match cause.downcast_ref() {
        Some(job::Abort::Sink(error)) => Some(error),
        _ => cause.downcast_ref::<io::Error>(),
    });
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

pub fn require(path: &Path) -> Result<()> {
    if path != Path::new("-")
        && path.metadata().is_err_and(|error| error.kind() != io::ErrorKind::PermissionDenied)
    {
        anyhow::bail!("{}: no such file or folder; check the path", display(path));
    }
    Ok(())
}

pub fn runtime(workers: usize) -> Result<tokio::runtime::Runtime> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    // Jobs that wait for a turn hold a thread each; the pool bounds those that run.
    builder
        .enable_all()
        .max_blocking_threads(512 + 8 * workers)
        .build()
        .context("cannot start the worker pool")
}

/// Runs the pipeline, with a progress bar on a terminal if it takes a while.
pub fn run<S: Sink>(
    inputs: Vec<Input>,
    options: job::Options,
    workers: usize,
    sink: S,
) -> Result<(Outcome, S)> {
    let runtime = runtime(workers)?;
    let progress = Arc::new(Progress::default());
    let total: u64 = inputs.iter().map(|input| input.len).sum();
    let shared = progress.clone();
    let mut job = Pool::new(workers, runtime.handle().clone())
        .spawn(move |turn| job::run(turn, inputs, options, shared, sink));
    // With no file to measure, a person may be typing the input.
    let shows_bar = io::stderr().is_terminal() && (total > 0 || !io::stdin().is_terminal());
    let mut bar = None;
    let finished = runtime.block_on(async {
        loop {
            tokio::select! {
                finished = &mut job => break finished,
                () = tokio::time::sleep(Duration::from_millis(100)), if shows_bar => {
                    let bar = bar.get_or_insert_with(|| progress_bar(total));
                    bar.set_position(progress.bytes.load(Relaxed));
                    bar.set_message(grouped(progress.puzzles.load(Relaxed)));
                }
            }
        }
    });
    bar.inspect(ProgressBar::finish_and_clear);
    // A helper may be blocked on standard input.
    runtime.shutdown_background();
    Ok(finished??)
}

fn progress_bar(total: u64) -> ProgressBar {
    let template = if total > 0 {
        "{wide_bar} {percent:>3}%  {msg} puzzles, {eta} left"
    } else {
        "{spinner} {msg} puzzles"
    };
    ProgressBar::new(total)
        .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}
