//! A text of any length, cut into chunks that workers parse side by side.
//!
//! How a line is read may depend on the lines before it, so a [`StreamState`] is relayed from each chunk to the
//! next. A worker that would have to wait for it guesses it instead: in a collection, the state between
//! two puzzles hardly ever changes. When the true state arrives, the worker keeps its entries if the guess
//! was right, and else reads its chunk again. So the result never depends on where the chunks were cut.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use encoding_rs::UTF_8;
use sudokud_faults::FileFault;

use super::parser::Parser;
use crate::batch::Batch;
use crate::file::{ReadStop, Source, UnreadLines};
use crate::formats::{LineCheckpoint, LineReader, LineSyntax, Plan};
use crate::note::Note;
use crate::pair::{Checkpoint, Pass};
use crate::record::RecordKind;
use crate::setup::FileSetup;
use crate::short_cut::{Backoff, Pattern, Position, end_of_record, learn, read_damaged_lines, read_run};

/// In less text than this, learning a pattern costs more than it saves.
const MIN_SHORT_CUT_BYTES: usize = 1024;
/// Fewer damaged lines in a row are left to the general path. So many short ones are no grid together.
const LEAST_DAMAGED_RUN: usize = 30;

pub struct Stream {
    source: Source,
    shared: Arc<SharedStream>,
    /// Where the next chunk will get its state from.
    relay: Receiver<Box<StreamState>>,
    /// And the number of its first line, which is known much sooner.
    line_relay: Receiver<u64>,
}

struct SharedStream {
    setup: Arc<FileSetup>,
    plan: Option<Box<Plan>>,
    /// The state after the latest chunk that was finished.
    latest: Mutex<Option<StreamCheckpoint>>,
}

#[derive(Clone, PartialEq)]
struct StreamCheckpoint {
    pairer: Checkpoint,
    lines: Option<LineCheckpoint>,
}

struct StreamState {
    parser: Parser,
    syntax: LineSyntax,
}

pub struct StreamChunk {
    shared: Arc<SharedStream>,
    /// `None` if the batch already has the text.
    unread: Option<UnreadLines>,
    first_line: Receiver<u64>,
    next_line: Sender<u64>,
    before: Receiver<Box<StreamState>>,
    after: Sender<Box<StreamState>>,
    is_last: bool,
    stop: Option<Note>,
}

impl Stream {
    pub fn new(source: Source, syntax: LineSyntax, plan: Option<Box<Plan>>, setup: Arc<FileSetup>) -> Self {
        let (start, relay) = channel();
        start.send(StreamState::new(&setup, syntax)).ok();
        let shared = Arc::new(SharedStream { setup, plan, latest: Mutex::default() });
        let (first_line, line_relay) = channel();
        first_line.send(1).ok();
        Self { source, shared, relay, line_relay }
    }

    pub fn is_done(&self) -> bool {
        self.source.is_done()
    }

    /// Cuts off about `bytes` of lines. They go into the batch's text, now or when they are parsed.
    pub fn next_chunk(&mut self, bytes: usize, batch: &mut Batch) -> io::Result<StreamChunk> {
        let unread = self.source.skip_lines(bytes);
        if unread.is_none() {
            self.source.next_lines(bytes, &mut batch.text);
        }
        let (next_line, line_relay) = channel();
        let stop =
            self.is_done().then(|| self.source.take_stop()).flatten().map(ReadStop::into_note).transpose()?;
        let (after, next) = channel();
        let before = std::mem::replace(&mut self.relay, next);
        Ok(StreamChunk {
            shared: self.shared.clone(),
            unread,
            first_line: std::mem::replace(&mut self.line_relay, line_relay),
            next_line,
            before,
            after,
            is_last: self.is_done(),
            stop,
        })
    }
}

impl StreamChunk {
    /// It waits until the chunk before it has been parsed.
    pub fn parse(mut self, mut batch: Batch) -> Batch {
        let read = self.unread.take().map_or(Ok(()), |lines| lines.read(&mut batch.text));
        let lines = memchr::memchr_iter(b'\n', &batch.text).count() as u64;
        let Some(first_line) = self.receive(&self.first_line) else { return stopped(batch) };
        self.next_line.send(first_line + lines).ok();

        let ready = self.before.try_recv().ok();
        let guess = if ready.is_none() { self.guess(&mut batch, first_line) } else { None };
        let Some(mut before) = ready.or_else(|| self.receive(&self.before)) else { return stopped(batch) };
        let mut state = match guess.filter(|(start, _)| before.checkpoint().as_ref() == Some(start)) {
            Some((_, mut guessed)) => {
                let own = batch.len();
                *before.parser.batch() = batch;
                before.parser.pairer.emit_waiting_puzzles();
                before.parser.batch().move_back(0..own);
                std::mem::swap(before.parser.batch(), guessed.parser.batch());
                guessed.parser.entries = before.parser.entries;
                guessed
            }
            None => {
                batch.clear();
                *before.parser.batch() = batch;
                before.read(Position { offset: 0, line: first_line });
                before
            }
        };
        if let Err(error) = read {
            state
                .parser
                .batch()
                .push_stop(Note::at_line(first_line, FileFault::LinesLost(error.to_string())));
        }
        if self.is_last {
            state.finish();
            let stop = self.stop.map(|stop| Note { line: first_line + lines, ..stop });
            state.parser.end_file(self.shared.plan.as_deref(), stop);
            return state.parser.take_batch();
        }
        let batch = state.parser.take_batch();
        if let Ok(mut latest) = self.shared.latest.lock() {
            *latest = state.checkpoint();
        }
        // If the next chunk is gone, the run has been stopped.
        self.after.send(state).ok();
        batch
    }

    /// `None` if the chunk before has been dropped.
    fn receive<T>(&self, relay: &Receiver<T>) -> Option<T> {
        let mut sent = relay.try_recv().ok();
        if sent.is_none() {
            self.shared.setup.options.supervision.idle(|| sent = relay.recv().ok());
        }
        sent
    }

    /// Reads the chunk from the latest state that is known. Returns that state, and the one that it led to.
    fn guess(&self, batch: &mut Batch, first_line: u64) -> Option<(StreamCheckpoint, Box<StreamState>)> {
        let start = self.shared.latest.lock().ok()?.clone()?;
        let syntax = match self.shared.plan.as_ref().zip(start.lines.clone()) {
            Some((plan, checkpoint)) => LineSyntax::Text(LineReader::resumed(plan, checkpoint).into()),
            None => LineSyntax::JsonLines(Box::default()),
        };
        let mut state = StreamState::new(&self.shared.setup, syntax);
        state.parser.pairer.resume(start.pairer.clone());
        let second = state
            .read_lines(&batch.text[..line_end(&batch.text, 0)], Position { offset: 0, line: first_line });
        // Any other first line might belong to the last puzzle of the chunk before.
        state.parser.pairer.has_independent_puzzle().then_some(())?;
        std::mem::swap(batch, state.parser.batch());
        state.read(second);
        std::mem::swap(batch, state.parser.batch());
        Some((start, state))
    }
}

impl StreamState {
    fn new(setup: &Arc<FileSetup>, syntax: LineSyntax) -> Box<Self> {
        Box::new(Self { parser: Parser::new(setup, Pass::Only, RecordKind::Text), syntax })
    }

    fn checkpoint(&mut self) -> Option<StreamCheckpoint> {
        let lines = match &self.syntax {
            LineSyntax::Text(reader) => Some(reader.checkpoint()?),
            LineSyntax::JsonLines(_) => None,
            LineSyntax::Samurai(_) => return None,
        };
        Some(StreamCheckpoint { pairer: self.parser.pairer.checkpoint()?, lines })
    }

    fn lines(&self) -> Option<&LineReader> {
        if let LineSyntax::Text(reader) = &self.syntax { Some(reader) } else { None }
    }

    /// Reads the lines that are held, because another record like the last one follows. False if it cannot.
    fn end_record(&mut self) -> bool {
        let LineSyntax::Text(reader) = &mut self.syntax else { return true };
        self.parser.read(|out| reader.end_record(out))
    }

    /// Reads the batch's text from `at` on.
    fn read(&mut self, mut at: Position) {
        let text = std::mem::take(&mut self.parser.batch().text);
        let (mut learned, mut backoff) = (None, Backoff::default());
        while at.offset < text.len() && self.parser.may_go_on() {
            let is_current =
                |it: &&Learned| it.lines.iter().zip(self.lines()).all(|(then, now)| then.has_same_table(now));
            let matched = learned
                .as_ref()
                .filter(is_current)
                .and_then(|it| Some((&it.pattern, end_of_record(&it.pattern, &text, at.offset)?)));
            if let Some((pattern, end)) = matched {
                // The general path takes the first and the last record of a run, which have other neighbours.
                at = self.read_lines(&text[..end], at);
                if self.take_short_cut(pattern, &text, &mut at) {
                    backoff.reset();
                }
            } else if text.len() - at.offset < MIN_SHORT_CUT_BYTES
                || !self.learn(&text[at.offset..], &mut backoff, &mut learned)
            {
                at = self.read_line_or_damage(&text, at);
            }
        }
        self.parser.batch().text = text;
    }

    /// The general path.
    fn read_lines(&mut self, text: &[u8], mut at: Position) -> Position {
        while at.offset < text.len() {
            let end = line_end(text, at.offset);
            let line = UTF_8.decode_without_bom_handling(&text[at.offset..end]).0;
            self.parser.read(|out| self.syntax.read_line(&line, at.line, out));
            at = Position { offset: end, line: at.line + 1 };
        }
        at
    }

    fn take_short_cut(&mut self, pattern: &Pattern, text: &[u8], at: &mut Position) -> bool {
        let has_two = end_of_record(pattern, text, at.offset)
            .and_then(|end| end_of_record(pattern, text, end))
            .is_some();
        let may_run = has_two && self.end_record();
        let read = |batch: Option<&mut Batch>| read_run(pattern, text, *at, usize::MAX, batch);
        let last = may_run.then(|| self.parser.pairer.take_short_cut(0, pattern.has_map(), read)).flatten();
        last.map(|last| *at = last).is_some()
    }

    /// Reads the line at `at` on the general path. If that is damaged, the short cut takes those like it.
    fn read_line_or_damage(&mut self, text: &[u8], at: Position) -> Position {
        let next = self.read_lines(&text[..line_end(text, at.offset)], at);
        let Some(is_forced) = self.lines().and_then(LineReader::classic_list).map(|kind| kind.is_forced)
        else {
            return next;
        };
        let is_run =
            read_damaged_lines(text, at, is_forced, LEAST_DAMAGED_RUN, None).count == LEAST_DAMAGED_RUN;
        let may_run = is_run && self.end_record();
        let read = |batch: Option<&mut Batch>| read_damaged_lines(text, next, is_forced, usize::MAX, batch);
        may_run.then(|| self.parser.pairer.take_short_cut(0, true, read)).flatten().unwrap_or(next)
    }

    /// Tries to learn a pattern from the two records that start `text`, by reading them apart from the file.
    fn learn(&self, text: &[u8], backoff: &mut Backoff, learned: &mut Option<Learned>) -> bool {
        let first_line = UTF_8.decode_without_bom_handling(&text[..line_end(text, 0).min(200)]).0;
        let counts = match &self.syntax {
            LineSyntax::Text(reader) => reader.record_lines(&first_line),
            LineSyntax::JsonLines(_) => 1..2,
            LineSyntax::Samurai(_) => 0..0,
        };
        if counts.is_empty() || !backoff.is_due() {
            return false;
        }
        backoff.count_attempt();
        let ends: Vec<_> =
            memchr::memchr_iter(b'\n', text).take(2 * counts.end).map(|newline| newline + 1).collect();
        let columns = self.lines().and_then(LineReader::columns);
        let lines = || self.lines().map(LineReader::emptied);
        let counts = self.lines().map_or(vec![1], |reader| reader.fitting_counts(text, counts));
        let pattern = counts.into_iter().find_map(|count| {
            let (len, sample) = (*ends.get(count - 1)?, &text[..*ends.get(2 * count - 1)?]);
            // Records that are alike are about as long as each other.
            (len.abs_diff(sample.len() - len) * 4 < len && len >= 81).then_some(())?;
            let syntax = lines()
                .map_or_else(|| LineSyntax::JsonLines(Box::default()), |it| LineSyntax::Text(it.into()));
            let mut apart = Self::new(self.parser.setup(), syntax);
            apart.read_lines(sample, Position { offset: 0, line: 1 });
            apart.finish();
            learn(
                str::from_utf8(sample).ok()?,
                len,
                apart.parser.batch(),
                self.parser.setup(),
                columns.as_ref().map(|it| it as _),
            )
        });
        pattern.map(|pattern| *learned = Some(Learned { pattern, lines: lines() })).is_some()
    }

    fn finish(&mut self) {
        self.parser.read(|out| self.syntax.finish(out));
        self.parser.pairer.finish();
    }
}

/// A pattern, and the reader that it holds for.
struct Learned {
    pattern: Pattern,
    lines: Option<LineReader>,
}

fn stopped(mut batch: Batch) -> Batch {
    batch.clear();
    batch.push_fault(Note::at_line(1, FileFault::Stopped));
    batch
}

fn line_end(text: &[u8], start: usize) -> usize {
    memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |newline| start + newline + 1)
}
