//! Runs the pipeline on the pool, and keeps its results in input order.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use super::clock::Shift;
use super::feed::{Feed, FileEnd, Piece};
use super::judge::{Buffers, Judge, Judged};
use super::tally::Tally;
use super::{Draft, FileOutcome, Input, Options, Outcome, Problem, ProblemKind, Progress, Sink, Turn};
use crate::audit::Register;
use crate::read::Batch;
use crate::solve::{Budget, Unpaced};
use crate::sync::lock;

/// Why a run has no outcome.
#[derive(Debug, thiserror::Error)]
pub enum Abort {
    #[error("the job was stopped")]
    Cancelled,
    #[error("the job crashed: {0}")]
    Crashed(String),
    #[error("cannot write the results")]
    Sink(#[from] io::Error),
}

struct Done {
    judged: Judged,
    draft: Option<Draft>,
    starts_file: bool,
    end: Option<FileEnd>,
}

/// Finished pieces that wait for earlier ones.
struct Queue<S> {
    waiting: BTreeMap<u64, Done>,
    tallied: u64,
    /// Absent while a worker is feeding it.
    tally: Option<Box<Tally<S>>>,
    spare: Vec<Buffers>,
    spare_drafts: Vec<Draft>,
    abort: Option<Abort>,
    tally_time: Duration,
}

struct Run<S> {
    judge: Arc<Judge>,
    progress: Arc<Progress>,
    feed: Mutex<Feed>,
    register: Register,
    queue: Mutex<Queue<S>>,
    changed: Condvar,
    hands: AtomicUsize,
    total_bytes: u64,
    wants_drafts: bool,
}

/// Takes `inputs` through the pipeline, with as many helpers as the pool can spare.
pub fn run<S: Sink>(
    turn: &Turn,
    inputs: Vec<Input>,
    options: Options,
    progress: Arc<Progress>,
    sink: S,
) -> Result<(Outcome, S), Abort> {
    let started = Instant::now();
    let wants_drafts = sink.wants_drafts();
    let tally = Some(Box::new(Tally::new(options.goal, options.strict, sink)));
    let run = Arc::new(Run {
        total_bytes: inputs.iter().map(|input| input.len).sum(),
        feed: Mutex::new(Feed::new(inputs, progress.clone(), options.shard)),
        judge: Arc::new(Judge::new(options)),
        progress,
        register: Register::default(),
        queue: Mutex::new(Queue {
            waiting: BTreeMap::new(),
            tallied: 0,
            tally,
            spare: Vec::new(),
            spare_drafts: Vec::new(),
            abort: None,
            tally_time: Duration::ZERO,
        }),
        changed: Condvar::new(),
        hands: AtomicUsize::new(1),
        wants_drafts,
    });
    run.work_safely(turn);
    let Feed { issued, read_time: reading, .. } = *lock(&run.feed);
    run.wait_while(turn, |queue| queue.tallied < issued || queue.tally.is_none());
    let mut queue = lock(&run.queue);
    // What is left in place of the cause sends the last helpers home.
    match (queue.abort.replace(Abort::Cancelled), queue.tally.take()) {
        (None, Some(tally)) if !run.progress.cancelled.load(Relaxed) => {
            let [reading, tallying] = [reading, queue.tally_time].map(|took| took.as_secs_f64());
            tracing::debug!(
                reading,
                tallying,
                total = started.elapsed().as_secs_f64(),
                "seconds in the serial steps"
            );
            let (outcome, sink) = tally.finish();
            Ok((Outcome { elapsed: started.elapsed(), ..outcome }, sink))
        }
        (abort, _) => Err(abort.unwrap_or(Abort::Cancelled)),
    }
}

impl<S: Sink> Run<S> {
    fn work_safely(self: &Arc<Self>, turn: &Turn) {
        let worked = catch_unwind(AssertUnwindSafe(|| self.work(turn))).unwrap_or_else(|panic| {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Abort::Crashed(message.unwrap_or("no reason given").into()))
        });
        if let Err(abort) = worked {
            lock(&self.queue).abort.get_or_insert(abort);
            self.changed.notify_all();
        }
    }

    fn wait_while(&self, turn: &Turn, blocked: impl Fn(&Queue<S>) -> bool) {
        let blocked = |queue: &mut Queue<S>| queue.abort.is_none() && blocked(queue);
        if blocked(&mut lock(&self.queue)) {
            turn.step_aside(|| drop(self.changed.wait_while(lock(&self.queue), blocked)));
        }
    }

    fn work(self: &Arc<Self>, turn: &Turn) -> Result<(), Abort> {
        let workers = turn.pool().workers();
        let mut last = None;
        loop {
            turn.give_way();
            // Bounds the memory that piles up behind a slow piece.
            self.wait_while(turn, |queue| queue.waiting.len() >= workers);
            let mut queue = lock(&self.queue);
            if queue.abort.is_some() || self.progress.cancelled.load(Relaxed) {
                return Err(Abort::Cancelled);
            }
            let mut buffers = queue.spare.pop().unwrap_or_default();
            let draft = self.wants_drafts.then(|| queue.spare_drafts.pop().unwrap_or_default());
            drop(queue);

            let mut feed = lock(&self.feed);
            if let Some((bytes, took)) = last {
                feed.adapt(bytes, took);
            }
            let Some(piece) = feed.next(&self.judge.options, std::mem::take(&mut buffers.batch)) else {
                return Ok(());
            };
            if feed.has_more() && self.hands.load(Relaxed) < workers {
                let run = self.clone();
                self.hands.fetch_add(turn.pool().recruit(move |turn| run.work_safely(turn)).into(), Relaxed);
            }
            drop(feed);

            let (number, bytes) = (piece.number, piece.bytes);
            let done = self.judge_piece(turn, piece, buffers, draft);
            last = done.end.is_none().then_some((bytes, done.judged.took));
            self.hand_in(number, done)?;
        }
    }

    fn judge_piece(&self, turn: &Turn, piece: Piece, mut buffers: Buffers, mut draft: Option<Draft>) -> Done {
        let options = &self.judge.options;
        let started = Instant::now();
        buffers.batch = piece.chunk.map_or_else(Batch::default, |chunk| chunk.parse());
        let parsing = started.elapsed();
        let is_lone = piece.starts_file && piece.end.is_some() && buffers.batch.len() == 1;
        let limit = if is_lone { options.puzzle_budget } else { options.collection_budget };
        let shift = Shift::start(turn, &piece.file.clock, limit, &self.progress.cancelled);
        let mut judged = self.judge.judge(
            piece.file.clone(),
            buffers,
            Budget { clock: &shift, per_puzzle: options.puzzle_budget },
        );
        let forecast = self.total_bytes as f64 / self.progress.bytes.load(Relaxed).max(1) as f64;
        judged.buffers.digest.register(&self.register, forecast);
        draft.iter_mut().for_each(|draft| S::draft(&piece.file.name, &judged, draft));
        judged.took = parsing + shift.worked();
        Done { judged, draft, starts_file: piece.starts_file, end: piece.end }
    }

    /// Whoever finds the tally free feeds it every piece that is next in line.
    fn hand_in(&self, number: u64, done: Done) -> io::Result<()> {
        let mut queue = lock(&self.queue);
        queue.waiting.insert(number, done);
        let Some(mut tally) = queue.tally.take() else { return Ok(()) };
        loop {
            let next = queue.tallied;
            let Some(done) = queue.waiting.remove(&next) else { break };
            drop(queue);
            let (Done { judged, draft, starts_file, end }, started) = (done, Instant::now());
            self.tally_piece(&mut tally, &judged, draft.as_ref(), starts_file, end)?;
            queue = lock(&self.queue);
            queue.spare.push(judged.buffers);
            queue.spare_drafts.extend(draft);
            queue.tallied += 1;
            queue.tally_time += started.elapsed();
            self.changed.notify_all();
        }
        queue.tally = Some(tally);
        Ok(())
    }

    fn tally_piece(
        &self,
        tally: &mut Tally<S>,
        judged: &Judged,
        draft: Option<&Draft>,
        starts_file: bool,
        end: Option<FileEnd>,
    ) -> io::Result<()> {
        let file = &judged.file;
        let warning = |name: &str, warning: &crate::read::Warning| {
            Problem::from_note(name, ProblemKind::Reading(warning.kind), &warning.note)
        };
        if starts_file {
            tally.start_file(FileOutcome {
                input: file.name.clone(),
                box_map: file.map_name.clone(),
                ..FileOutcome::default()
            });
            if let (Some(Ok(map)), Some(name)) = (&file.map, &file.map_name) {
                map.warnings.iter().for_each(|each| tally.add_problem(warning(name, each)));
            }
        }
        tally.add_rows(judged, draft)?;
        self.progress.puzzles.fetch_add(judged.buffers.batch.len() as u64, Relaxed);
        let Some(end) = end else { return Ok(()) };
        tally.file().format = end.format;
        let puzzles = end.whole.as_ref().map_or(tally.file().counts.puzzles, |whole| whole.puzzles);
        tally.file().whole = end.whole.clone();
        if let Some(failure) = &end.failure {
            let message = format!(
                "The file cannot be read: {}. Check that it exists and that this user may read it.",
                failure.error
            );
            tally.add_problem(Problem::new(&failure.file, None, ProblemKind::Unreadable, message));
        } else if puzzles == 0 {
            tally.add_rows(&self.missing_puzzle(judged, &end), None)?;
        }
        end.notes.into_warnings(puzzles).iter().for_each(|each| tally.add_problem(warning(&file.name, each)));
        Ok(())
    }

    fn missing_puzzle(&self, last: &Judged, end: &FileEnd) -> Judged {
        let mut buffers = Buffers::default();
        end.add_missing_puzzle(&mut buffers.batch);
        self.judge.judge(last.file.clone(), buffers, Budget { clock: &Unpaced::default(), per_puzzle: None })
    }
}
