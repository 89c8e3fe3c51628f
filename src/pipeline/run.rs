//! Runs the pipeline on the pool.
//!
//! Each worker loops: it takes a chunk from the feed, checks it, and hands it in. Chunks finish in
//! any order, and wait in a queue until all earlier ones have been tallied. There is no thread for the
//! tally. Whichever worker finds it free runs it.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::FileExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use sudokud_read::{Batch, Chunk, FileError};

use super::check::{CheckedChunk, Checker, ChunkBuffers, steps};
use super::clock::ChunkClock;
use super::duplicates::{DuplicateMode, DuplicateTable};
use super::expected::LISTED_PUZZLE_BYTES;
use super::feed::{ChunkCost, Feed, NumberedChunk};
use super::file::FileEnd;
use super::options::PipelineOptions;
use super::sink::{Draft, Sink};
use super::tally::Tally;
use crate::input::Input;
use crate::outcome::{FileOutcome, Outcome, Part, Problem, ProblemKind, messages};
use crate::pool::{JobMemory, PoolJob};
use crate::sync::lock;

/// About the memory that the buffers of one thread take, once its chunks have grown to their full size.
const THREAD_BYTES: u64 = 16 << 20;
/// The memory that it takes to remember a puzzle, so that its duplicates are found.
const BYTES_PER_PUZZLE: u64 = 20;
/// And the memory of its place in the table, which is made for the puzzles that are still expected too.
const BYTES_PER_SLOT: f64 = 10.0;

/// Why a run has no outcome.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("the job was stopped")]
    Cancelled,
    #[error("{}", messages::out_of_memory(*.0))]
    OutOfMemory(u64),
    #[error("the job crashed: {0}")]
    Crashed(String),
    #[error("cannot write the results")]
    Sink(#[from] io::Error),
}

/// A chunk on its way to the tally.
struct FinishedChunk {
    checked: CheckedChunk,
    draft: Option<Draft>,
    starts_file: bool,
    end: Option<FileEnd>,
    /// The reading was stopped before this chunk was complete, so it has no rows.
    is_cut_short: bool,
    /// The time that it took to read and check.
    took: Duration,
}

struct TallyQueue<S> {
    /// Finished chunks that wait for earlier ones, by number.
    waiting: BTreeMap<u64, FinishedChunk>,
    /// How many chunks have been tallied, which is also the number of the next one.
    tallied: u64,
    /// How many workers have drafts to write that the tally has kept room for.
    writers: usize,
    /// `None` while a worker is running it.
    tally: Option<Box<Tally<S>>>,
    spare_buffers: Vec<ChunkBuffers>,
    spare_drafts: Vec<Draft>,
    /// Once this is set, every worker stops.
    error: Option<RunError>,
    tally_time: Duration,
}

struct Run<S> {
    checker: Arc<Checker>,
    job: PoolJob,
    feed: Mutex<Feed>,
    duplicates: DuplicateTable,
    queue: Mutex<TallyQueue<S>>,
    queue_changed: Condvar,
    /// How many threads have been started for this run.
    threads: AtomicUsize,
    total_bytes: u64,
    has_one_file: bool,
    /// The memory of the ids that are kept for later messages, and of the puzzles that are to be compared.
    name_bytes: AtomicU64,
    wants_drafts: bool,
    /// For the first thread's buffers, and for `duplicates`.
    memory: Mutex<JobMemory>,
}

/// Takes `inputs` through the pipeline, on this thread and as many helpers as the pool can spare.
pub fn run<S: Sink>(
    job: &PoolJob,
    inputs: Vec<Input>,
    options: PipelineOptions,
    sink: S,
) -> Result<(Outcome, S), RunError> {
    let started = Instant::now();
    let run = Arc::new(Run::new(inputs, options, job, sink));
    run.work_and_catch_panics();
    let Feed { issued, read_time, .. } = *run.lock_feed();
    run.wait_while(|queue| queue.tallied < issued || queue.tally.is_none() || queue.writers > 0);

    let mut queue = lock(&run.queue);
    // A helper may still be waiting for its first worker. Leaving an error in the queue makes it stop.
    let error = queue.error.replace(RunError::Cancelled);
    let Some(tally) = queue.tally.take().filter(|_| error.is_none() && !job.progress().is_cancelled()) else {
        return Err(job.refused_memory().map(RunError::OutOfMemory).or(error).unwrap_or(RunError::Cancelled));
    };
    tracing::debug!(
        reading = read_time.as_secs_f64(),
        tallying = queue.tally_time.as_secs_f64(),
        total = started.elapsed().as_secs_f64(),
        "seconds in the serial steps"
    );
    drop(queue);
    let (mut outcome, sink) = tally.finish(&|| job.yield_if_due());
    outcome.elapsed = started.elapsed();
    steps::add(&mut outcome, &run.checker.options);
    Ok((outcome, sink))
}

impl<S: Sink> Run<S> {
    fn new(inputs: Vec<Input>, options: PipelineOptions, job: &PoolJob, sink: S) -> Self {
        Self {
            wants_drafts: sink.wants_drafts(),
            total_bytes: inputs.iter().map(|input| input.len).sum(),
            has_one_file: inputs.len() == 1,
            name_bytes: AtomicU64::new(0),
            feed: Mutex::new(Feed::new(inputs, job.clone(), options.shard)),
            job: job.clone(),
            memory: Mutex::new(job.memory()),
            duplicates: DuplicateTable::default(),
            queue: Mutex::new(TallyQueue {
                waiting: BTreeMap::new(),
                tallied: 0,
                writers: 0,
                tally: Some(Box::new(Tally::new(&options, sink))),
                spare_buffers: Vec::new(),
                spare_drafts: Vec::new(),
                error: None,
                tally_time: Duration::ZERO,
            }),
            queue_changed: Condvar::new(),
            threads: AtomicUsize::new(1),
            checker: Arc::new(Checker { options }),
        }
    }

    fn work_and_catch_panics(self: &Arc<Self>) {
        let worked = catch_unwind(AssertUnwindSafe(|| self.work())).unwrap_or_else(|panic| {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(RunError::Crashed(message.unwrap_or("no reason given").into()))
        });
        if let Err(error) = worked {
            lock(&self.queue).error.get_or_insert(error);
            self.queue_changed.notify_all();
        }
    }

    /// Whoever is in the feed may yield there, so this thread must not keep its worker while it waits.
    fn lock_feed(&self) -> MutexGuard<'_, Feed> {
        self.feed.try_lock().ok().unwrap_or_else(|| self.job.release_during(|| lock(&self.feed)))
    }

    /// Announces what the run holds once it has more than one chunk.
    fn hold_memory(&self, expected_growth: f64) {
        let has_table = self.checker.options.duplicates != DuplicateMode::None;
        let puzzles = if has_table { self.job.progress().puzzles.load(Relaxed) } else { 0 };
        let slots = puzzles as f64 * expected_growth.clamp(1.0, 16.0);
        let bytes = THREAD_BYTES
            + self.name_bytes.load(Relaxed)
            + puzzles * BYTES_PER_PUZZLE
            + (slots * BYTES_PER_SLOT) as u64;
        let mut memory = lock(&self.memory);
        let most = memory.bytes().max(bytes);
        memory.set(most);
    }

    /// Waits with no worker while `is_blocked` holds, unless the run has failed.
    fn wait_while(&self, is_blocked: impl Fn(&TallyQueue<S>) -> bool) {
        let is_blocked = |queue: &mut TallyQueue<S>| queue.error.is_none() && is_blocked(queue);
        if is_blocked(&mut lock(&self.queue)) {
            self.job.release_during(|| drop(self.queue_changed.wait_while(lock(&self.queue), is_blocked)));
        }
    }

    fn work(self: &Arc<Self>) -> Result<(), RunError> {
        let workers = self.job.pool().workers();
        let mut last: Option<ChunkCost> = None;
        loop {
            self.job.yield_if_due();
            // Without this wait, finished chunks could fill the memory behind one slow chunk.
            self.wait_while(|queue| queue.waiting.len() >= workers);
            let mut queue = lock(&self.queue);
            if queue.error.is_some() || self.job.progress().is_cancelled() {
                return Err(RunError::Cancelled);
            }
            let mut buffers = queue.spare_buffers.pop().unwrap_or_default();
            let draft = self.wants_drafts.then(|| queue.spare_drafts.pop().unwrap_or_default());
            drop(queue);

            let mut feed = self.lock_feed();
            last.into_iter().for_each(|cost| feed.adapt(cost));
            let Some(chunk) = feed.next(&self.checker.options, std::mem::take(&mut buffers.batch)) else {
                return Ok(());
            };
            if feed.has_more() && self.threads.load(Relaxed) < workers {
                let run = self.clone();
                let has_started = self.job.spawn_helper(THREAD_BYTES, move |_| run.work_and_catch_panics());
                self.threads.fetch_add(has_started.into(), Relaxed);
            }
            drop(feed);

            let (number, bytes) = (chunk.number, chunk.bytes);
            let finished = self.check(chunk, buffers, draft);
            // The last chunk of a file may be short, so its time says nothing about its size.
            last = finished.end.is_none().then_some(ChunkCost {
                bytes,
                took: finished.took,
                rules: finished.checked.rule_count,
            });
            self.hand_in(number, finished)?;
        }
    }

    fn check(
        &self,
        chunk: NumberedChunk,
        mut buffers: ChunkBuffers,
        mut draft: Option<Draft>,
    ) -> FinishedChunk {
        let NumberedChunk { file, chunk, starts_file, end, took, number, bytes } = chunk;
        let on_the_clock = file.clock.start_work();
        let options = &self.checker.options;
        let started = Instant::now();
        buffers.batch = chunk.map_or_else(Batch::default, Chunk::parse);
        let read_time = took + started.elapsed();
        let is_cut_short = file.clock.has_stopped_reading();
        if is_cut_short {
            buffers.batch = Batch::default();
        }

        let is_lone = starts_file && end.is_some() && buffers.batch.len() == 1;
        // The pages of a PDF take their time even if only one has a puzzle.
        let is_in_book =
            is_lone && buffers.batch.picture_origin(0).is_some_and(|origin| origin.page.is_some());
        let file_budget =
            if is_lone && !is_in_book { options.puzzle_budget } else { options.collection_budget };
        let has_other_shards =
            end.as_ref().and_then(|end| end.digest).is_some_and(|digest| digest.puzzles > 1);
        let is_only_puzzle = is_lone && self.has_one_file && !has_other_shards;
        let clock = ChunkClock::start(&file.clock, file_budget);
        let mut checked = self.checker.check(file.clone(), buffers, &clock, is_only_puzzle);
        let summary = &checked.buffers.summary;
        let names = if options.duplicates == DuplicateMode::None { 0 } else { summary.names.bytes() };
        let listed =
            if options.expected.is_some() { summary.lines.len() as u64 * LISTED_PUZZLE_BYTES } else { 0 };
        self.name_bytes.fetch_add(names + listed, Relaxed);
        let expected_growth = self.total_bytes as f64 / self.job.progress().bytes.load(Relaxed).max(1) as f64;
        if number > 0 {
            self.hold_memory(expected_growth);
        }
        checked.buffers.summary.assign_ids(&self.duplicates, expected_growth);
        if let Some(draft) = &mut draft {
            S::draft(&file.name, &checked, draft);
        }
        self.job.progress().checked_bytes.fetch_add(bytes as u64, Relaxed);
        let took = read_time + clock.worked() + checked.mend_time;
        drop(on_the_clock);
        FinishedChunk { checked, draft, starts_file, end, is_cut_short, took }
    }

    /// Queues a chunk. If the tally is free, also tallies every chunk that is next in order.
    fn hand_in(&self, number: u64, finished: FinishedChunk) -> io::Result<()> {
        let mut queue = lock(&self.queue);
        queue.waiting.insert(number, finished);
        let Some(mut tally) = queue.tally.take() else { return Ok(()) };
        let mut unwritten = Vec::new();
        loop {
            let next = queue.tallied;
            let Some(mut finished) = queue.waiting.remove(&next) else { break };
            drop(queue);
            let started = Instant::now();
            self.tally_chunk(&mut tally, &mut finished)?;
            queue = lock(&self.queue);
            queue.spare_buffers.push(finished.checked.buffers);
            match tally.take_space() {
                Some(space) => unwritten.extend(finished.draft.map(|draft| (draft, space))),
                None => queue.spare_drafts.extend(finished.draft),
            }
            queue.tallied += 1;
            queue.tally_time += started.elapsed();
            self.queue_changed.notify_all();
        }
        queue.tally = Some(tally);
        queue.writers += 1;
        drop(queue);
        unwritten.iter().try_for_each(|(draft, space)| space.file.write_all_at(&draft.text, space.offset))?;
        let mut queue = lock(&self.queue);
        queue.spare_drafts.extend(unwritten.into_iter().map(|(draft, _)| draft));
        queue.writers -= 1;
        self.queue_changed.notify_all();
        Ok(())
    }

    fn tally_chunk(&self, tally: &mut Tally<S>, finished: &mut FinishedChunk) -> io::Result<()> {
        let file = &finished.checked.file;
        let _on_the_clock = file.clock.start_work();
        if finished.starts_file {
            let (input, box_map) = (file.name.clone(), file.box_map.clone());
            tally.start_file(FileOutcome { input, box_map, ..FileOutcome::default() });
        }
        if finished.is_cut_short {
            tally.cut_file_short();
        } else if !tally.is_file_cut_short() {
            tally.add_rows(&finished.checked, finished.draft.as_ref())?;
            let batch = &finished.checked.buffers.batch;
            self.job.progress().puzzles.fetch_add(batch.len() as u64, Relaxed);
            tally.file().has_unread_part |= batch.has_unread_part;
            let member = batch.member.as_deref().unwrap_or("");
            if let Some(failure) = &batch.failure {
                let problem = Problem::new(&file.name, None, ProblemKind::Unreadable, failure.as_str());
                tally.add_problem_at_end(problem.in_part(Part { member, ..Part::default() }));
            }
            for warning in &batch.file_warnings {
                let part = Part { member, sheet: "", page: warning.page };
                tally.add_problem_at_end(file.problem(
                    ProblemKind::Reading(warning.kind),
                    &warning.note,
                    1,
                    part,
                ));
            }
        }
        finished.end.take().map_or(Ok(()), |end| self.tally_end(tally, end))
    }

    fn tally_end(&self, tally: &mut Tally<S>, end: FileEnd) -> io::Result<()> {
        tally.file().format = end.format;
        tally.file().digest = end.digest;
        // An error may only be how a library ended when it was told to stop.
        if let Some(FileError { file, error }) = end.error.as_ref().filter(|_| !tally.is_file_cut_short()) {
            tally.add_problem(Problem::new(file, None, ProblemKind::Unreadable, messages::unreadable(error)));
        }
        tally.end_file(&|| self.job.yield_if_due())
    }
}
