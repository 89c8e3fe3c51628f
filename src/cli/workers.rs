//! Starts the threads of a command, and runs the pipeline on them with a progress bar.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::sync::oneshot;

use super::console;
use crate::config::Settings;
use crate::input::Input;
use crate::outcome::Outcome;
use crate::pipeline::{self, Catalogue, CatalogueError, Goal, PipelineOptions, Sink};
use crate::pool::{JobRequest, Pool, PoolJob, Progress};
use crate::spell::{grouped, path_text};

pub fn runtime(workers: usize) -> Result<tokio::runtime::Runtime> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    // A job holds a thread even while it waits for a worker, so there must be far more threads than workers.
    builder
        .enable_all()
        .max_blocking_threads(512 + 8 * workers)
        .build()
        .context("cannot start the worker pool")
}

/// The options of a command on `paths`, with its catalogue loaded.
pub fn options(settings: &Settings, goal: Goal, paths: &[PathBuf]) -> Result<PipelineOptions> {
    options_loaded_by(settings, goal, paths, |inputs, options| {
        on_pool(settings, inputs, move |job, inputs| pipeline::load_catalogue(job, inputs, &options))
    })
}

/// The same, for a caller that watches the loading in its own way.
pub fn options_loaded_by(
    settings: &Settings,
    goal: Goal,
    paths: &[PathBuf],
    load: impl FnOnce(Vec<Input>, PipelineOptions) -> Result<Result<Catalogue, CatalogueError>>,
) -> Result<PipelineOptions> {
    let options = settings.options(goal);
    if settings.against.is_empty() {
        return Ok(options);
    }
    settings
        .against
        .iter()
        .try_for_each(|path| console::require(path))
        .context("the catalogue cannot be used")?;
    // A file that is checked from within a catalogue's folder would match itself.
    let is_below = |path: &Path, tops: &[PathBuf]| {
        path.canonicalize()
            .is_ok_and(|path| tops.iter().flat_map(|top| top.canonicalize()).any(|top| path.starts_with(top)))
    };
    let inside: Vec<_> = paths.iter().filter(|path| is_below(path, &settings.against)).cloned().collect();
    let catalogue = load(settings.catalogue_inputs(|path| is_below(path, &inside)), options.clone())??;
    Ok(PipelineOptions { catalogue: Some(catalogue.into()), ..options })
}

/// Adds the puzzles of `expect`, if that is set.
pub fn with_expected(options: PipelineOptions, settings: &Settings) -> Result<PipelineOptions> {
    let Some(path) = &settings.expect else { return Ok(options) };
    if options.shard.is_some() {
        console::print_note("a shard is not compared with the expected puzzles; give --expect to merge too");
        return Ok(options);
    }
    console::require(path).context("the expected puzzles cannot be used")?;
    let name = path_text(path);
    Ok(on_pool(settings, settings.expected_inputs(), move |job, inputs| {
        pipeline::load_expected(job, name, inputs, options)
    })??)
}

pub fn run<S: Sink>(
    inputs: Vec<Input>,
    options: PipelineOptions,
    settings: &Settings,
    sink: S,
) -> Result<(Outcome, S)> {
    let found = options.read.found_fields.clone();
    let grade_field = settings.grade_field.clone().filter(|_| options.read.grades.is_some());
    let (outcome, sink) =
        on_pool(settings, inputs, move |job, inputs| pipeline::run(job, inputs, options, sink))??;
    // The name may be in what was not read, and such a run fails anyway.
    if outcome.files.iter().all(|file| !file.unprocessed) {
        let fields = [
            ("puzzle", &settings.puzzle_field, &found.puzzle),
            ("solution", &settings.solution_field, &found.solution),
            ("grade", &grade_field, &found.grade),
        ];
        for (role, field, is_found) in fields {
            if let Some(field) = field.as_ref().filter(|field| field.must_be_found && !is_found.load(Relaxed))
            {
                bail!(
                    "--{role}-field {:?} matches no column, key or attribute of any input; check its spelling",
                    field.name
                );
            }
        }
    }
    Ok((outcome, sink))
}

/// Runs one job, with a progress bar on a terminal if it takes a while.
pub fn on_pool<T: Send + 'static>(
    settings: &Settings,
    inputs: Vec<Input>,
    work: impl FnOnce(&PoolJob, Vec<Input>) -> T + Send + 'static,
) -> Result<T> {
    let total: u64 = inputs.iter().map(|input| input.len).sum();
    // If there is no file, someone may be typing the input, and a bar would get in the way.
    let shows_bar = io::stderr().is_terminal() && (total > 0 || !io::stdin().is_terminal());
    let mut bar = None;
    let finished = watched_job(settings, move |job| work(job, inputs), &mut |progress| {
        if shows_bar {
            let bar = bar.get_or_insert_with(|| progress_bar(total));
            bar.set_position(progress.done_of(total));
            bar.set_message(grouped(progress.puzzles.load(Relaxed)));
        }
    });
    bar.inspect(ProgressBar::finish_and_clear);
    finished
}

/// Runs one job on a pool of its own. Meanwhile this thread calls `watch` ten times a second.
pub fn watched_job<T: Send + 'static>(
    settings: &Settings,
    work: impl FnOnce(&PoolJob) -> T + Send + 'static,
    watch: &mut dyn FnMut(&Progress),
) -> Result<T> {
    let runtime = runtime(settings.workers)?;
    let (sender, mut result) = oneshot::channel();
    let pool = Pool::new(settings.workers, settings.max_memory.for_command(), runtime.handle().clone());
    let request =
        JobRequest { folder: "".as_ref(), arrived: Instant::now(), used: Duration::ZERO, memory: 0 };
    let job = PoolJob::new(&pool, &request).context("cannot start the worker pool")?;
    job.spawn(move |job| drop(sender.send(work(job))));
    let finished = runtime.block_on(async {
        loop {
            tokio::select! {
                finished = &mut result => break finished,
                () = tokio::time::sleep(Duration::from_millis(100)) => watch(job.progress()),
            }
        }
    });
    // A helper may be blocked on standard input, so the threads are not waited for.
    runtime.shutdown_background();
    finished.context("the job crashed")
}

/// With a `total` of 0, it has no length.
pub fn progress_bar(total: u64) -> ProgressBar {
    let template = if total > 0 {
        "{wide_bar} {percent:>3}%  {msg} puzzles, {eta} left"
    } else {
        "{spinner} {msg} puzzles"
    };
    ProgressBar::new(total)
        .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}
