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

use crate::assemble::{Assembler, Settled};
use crate::batch::{Batch, LinesOrigin};
use crate::ending::Ending;
use crate::file::{ReadStop, Source, UnreadLines};
use crate::format::Format;
use crate::grid::Damage;
use crate::note::Note;
use crate::pattern::{Backoff, Pattern, Position, end_of_record, learn, read_damaged_lines, read_run};
use crate::place::Snippet;
use crate::setup::FileSetup;
use crate::text::{LineReader, Plan, SettledLines, comment, read_comment};
use crate::tree::{JsonReader, TreeSyntax};
use crate::words::Label;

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
    /// `None` for JSON Lines.
    plan: Option<Plan>,
    /// The state after the latest chunk that was finished.
    latest: Mutex<Option<SettledState>>,
}

#[derive(Clone, PartialEq)]
struct SettledState {
    assembler: Settled,
    lines: Option<SettledLines>,
}

struct StreamState {
    out: Assembler,
    /// `None` for JSON Lines.
    lines: Option<LineReader>,
    json: JsonReader,
    ending: Ending,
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
    pub fn new(source: Source, plan: Option<Plan>, setup: Arc<FileSetup>) -> Self {
        let shared = Arc::new(SharedStream { setup, plan, latest: Mutex::default() });
        let (start, relay) = channel();
        start.send(StreamState::new(&shared)).ok();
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
        let format = self.shared.plan.as_ref().map_or(Format::JsonLines, |plan| plan.format);
        batch.origin = Some(LinesOrigin { format, first_line });

        let ready = self.before.try_recv().ok();
        let guess = if ready.is_none() { self.guess(&mut batch, first_line) } else { None };
        let Some(mut before) = ready.or_else(|| self.receive(&self.before)) else { return stopped(batch) };
        let mut state = match guess.filter(|(start, _)| before.settled().as_ref() == Some(start)) {
            Some((_, mut guessed)) => {
                let own = batch.len();
                *before.out.batch() = batch;
                before.out.pass_waiting_puzzles();
                before.out.batch().move_back(0..own);
                std::mem::swap(before.out.batch(), guessed.out.batch());
                guessed.ending = before.ending;
                guessed
            }
            None => {
                batch.clear();
                *before.out.batch() = batch;
                before.read(Position { offset: 0, line: first_line });
                before
            }
        };
        state.out.batch().entries_before = state.ending.entries;
        if let Err(error) = read {
            state.out.batch().push_stop(Note::at_line(first_line, FileFault::LinesLost(error.to_string())));
        }
        if self.is_last {
            state.finish();
            let stop = self.stop.map(|stop| Note { line: first_line + lines, ..stop });
            std::mem::take(&mut state.ending).write(stop, &mut state.out);
            return std::mem::take(state.out.batch());
        }
        let batch = std::mem::take(state.out.batch());
        state.ending.entries += batch.len() as u64;
        if let Ok(mut latest) = self.shared.latest.lock() {
            *latest = state.settled();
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
    fn guess(&self, batch: &mut Batch, first_line: u64) -> Option<(SettledState, Box<StreamState>)> {
        let start = self.shared.latest.lock().ok()?.clone()?;
        let mut state = StreamState::new(&self.shared);
        state.out.resume(start.assembler.clone());
        state.lines.iter_mut().zip(start.lines.clone()).for_each(|(lines, settled)| lines.resume(settled));
        let second = state
            .read_lines(&batch.text[..line_end(&batch.text, 0)], Position { offset: 0, line: first_line });
        // Any other first line might belong to the last puzzle of the chunk before.
        state.out.has_independent_puzzle().then_some(())?;
        std::mem::swap(batch, state.out.batch());
        state.read(second);
        std::mem::swap(batch, state.out.batch());
        Some((start, state))
    }
}

impl StreamState {
    fn new(shared: &SharedStream) -> Box<Self> {
        let (out, plan) = (Assembler::for_stream(shared.setup.clone()), shared.plan.as_ref());
        Box::new(Self::with(out, plan.map(LineReader::new), plan.map(Ending::of).unwrap_or_default()))
    }

    fn with(out: Assembler, lines: Option<LineReader>, ending: Ending) -> Self {
        Self { out, lines, json: JsonReader::default(), ending }
    }

    fn settled(&mut self) -> Option<SettledState> {
        let lines = self.lines.as_ref().map_or(Some(None), |lines| lines.settled().map(Some))?;
        Some(SettledState { assembler: self.out.settled()?, lines })
    }

    /// Reads the batch's text from `at` on.
    fn read(&mut self, mut at: Position) {
        let text = std::mem::take(&mut self.out.batch().text);
        let (mut learned, mut backoff) = (None, Backoff::default());
        while at.offset < text.len() && self.out.may_go_on() {
            let is_current =
                |it: &&Learned| it.lines.iter().zip(&self.lines).all(|(then, now)| then.has_same_table(now));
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
        self.out.batch().text = text;
    }

    /// The general path.
    fn read_lines(&mut self, text: &[u8], mut at: Position) -> Position {
        while at.offset < text.len() {
            let end = line_end(text, at.offset);
            let line = UTF_8.decode_without_bom_handling(&text[at.offset..end]).0;
            match &mut self.lines {
                Some(lines) => lines.read_line(&line, at.line, &mut self.out),
                None => read_json_line(
                    Snippet::whole_line(line.trim_end_matches(['\r', '\n', '\x1a']), at.line),
                    &mut self.json,
                    &mut self.out,
                ),
            }
            at = Position { offset: end, line: at.line + 1 };
        }
        at
    }

    fn take_short_cut(&mut self, pattern: &Pattern, text: &[u8], at: &mut Position) -> bool {
        let has_two = end_of_record(pattern, text, at.offset)
            .and_then(|end| end_of_record(pattern, text, end))
            .is_some();
        let may_run = has_two && self.lines.iter_mut().all(|lines| lines.end_record(&mut self.out));
        let read = |batch: Option<&mut Batch>| read_run(pattern, text, *at, usize::MAX, batch);
        let last = may_run.then(|| self.out.take_short_cut(0, pattern.has_map(), read)).flatten();
        last.map(|last| *at = last).is_some()
    }

    /// Reads the line at `at` on the general path. If that is damaged, the short cut takes those like it.
    fn read_line_or_damage(&mut self, text: &[u8], at: Position) -> Position {
        let next = self.read_lines(&text[..line_end(text, at.offset)], at);
        let Some(is_forced) =
            self.lines.as_ref().and_then(LineReader::classic_list).map(|kind| kind.is_forced)
        else {
            return next;
        };
        let is_run =
            read_damaged_lines(text, at, is_forced, LEAST_DAMAGED_RUN, None).count == LEAST_DAMAGED_RUN;
        let may_run = is_run && self.lines.iter_mut().all(|lines| lines.end_record(&mut self.out));
        let read = |batch: Option<&mut Batch>| read_damaged_lines(text, next, is_forced, usize::MAX, batch);
        may_run.then(|| self.out.take_short_cut(0, true, read)).flatten().unwrap_or(next)
    }

    /// Tries to learn a pattern from the two records that start `text`, by reading them apart from the file.
    fn learn(&self, text: &[u8], backoff: &mut Backoff, learned: &mut Option<Learned>) -> bool {
        let first_line = UTF_8.decode_without_bom_handling(&text[..line_end(text, 0).min(200)]).0;
        let mut counts = self.lines.as_ref().map_or(1..2, |lines| lines.record_lines(&first_line));
        if counts.is_empty() || !backoff.is_due() {
            return false;
        }
        backoff.count_attempt();
        let ends: Vec<_> =
            memchr::memchr_iter(b'\n', text).take(2 * counts.end).map(|newline| newline + 1).collect();
        let columns = self.lines.as_ref().and_then(LineReader::columns);
        let lines = || self.lines.as_ref().map(LineReader::emptied);
        let pattern = counts.find_map(|count| {
            let (len, sample) = (*ends.get(count - 1)?, &text[..*ends.get(2 * count - 1)?]);
            // Records that are alike are about as long as each other.
            (len.abs_diff(sample.len() - len) * 4 < len && len >= 81).then_some(())?;
            let mut apart =
                Self::with(Assembler::for_stream(self.out.setup().clone()), lines(), Ending::default());
            apart.read_lines(sample, Position { offset: 0, line: 1 });
            apart.finish();
            learn(
                str::from_utf8(sample).ok()?,
                len,
                apart.out.batch(),
                self.out.setup(),
                columns.as_ref().map(|it| it as _),
            )
        });
        pattern.map(|pattern| *learned = Some(Learned { pattern, lines: lines() })).is_some()
    }

    fn finish(&mut self) {
        self.lines.iter_mut().for_each(|lines| lines.finish(&mut self.out));
        self.out.finish();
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

fn read_json_line(line: Snippet, json: &mut JsonReader, out: &mut Assembler) {
    if comment(line.text).is_some() || line.text.trim().is_empty() {
        return read_comment(line, out);
    }
    let found = out.found;
    json.start(line.place.line);
    let fault = json.advance(line.text, usize::MAX, out).err().or_else(|| {
        (out.found == found).then(|| Note { column: None, ..line.note(FileFault::NoPuzzleInLine) })
    });
    fault.into_iter().for_each(|note| out.grid(Label::default(), Err(Damage::of_puzzle(note))));
}
