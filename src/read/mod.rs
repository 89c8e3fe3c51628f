//! Bytes to puzzles with their positions.
//!
//! One decoding step ([`decode`]) and one detection step ([`detect`]) lead to a
//! few general readers: [`lines`] of fields, [`blocks`] of rows, and trees of
//! values ([`json`], [`xml`]). Each turns what it finds into [`record::Record`]s,
//! which a [`Batch`] checks and stores.

mod alphabet;
mod batch;
mod blocks;
mod decode;
mod detect;
mod field;
mod json;
mod limits;
mod lines;
mod map;
mod names;
mod note;
mod record;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod xlsx;
mod xml;

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;

pub use alphabet::Alphabet;
pub use batch::{Batch, Body, Entry, Stored};
pub use detect::Format;
pub use limits::{ByteSize, Limits};
pub use note::{Excerpt, Note, Warning, WarningKind};

use self::batch::Purpose;
use self::decode::Content;
use self::source::{Source, Stop};
use crate::grid::Layout;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `None` decides from the content.
    pub format: Option<Format>,
    pub limits: Limits,
}

/// Reads a file a chunk at a time.
pub struct Reader {
    /// A workbook has one part a sheet; any other file has just one.
    parts: VecDeque<Part>,
    format: Option<Format>,
    purpose: Purpose,
    declared_count: Option<u64>,
    warnings: Vec<Warning>,
    /// Every file yields one chunk at least, if only an empty one.
    started: bool,
}

enum Part {
    Lines { source: Source, plan: Arc<lines::Plan> },
    JsonLines { source: Source, depth: usize },
    Records(Box<dyn Records>),
    Image(Vec<u8>),
    Stopped(Stop),
}

/// A reader whose every step depends on the one before.
trait Records: Send {
    /// Adds a few entries to the batch. False at the end of the input.
    fn advance(&mut self, batch: &mut Batch) -> Result<bool, Stop>;
}

/// A piece of a file. Cutting is serial but cheap; parsing is left to a worker.
pub struct Chunk {
    batch: Batch,
    unparsed: Unparsed,
}

enum Unparsed {
    Nothing,
    Lines { first_line: u64, plan: Arc<lines::Plan> },
    JsonLines { first_line: u64, depth: usize },
}

impl From<Batch> for Chunk {
    fn from(batch: Batch) -> Self {
        Self { batch, unparsed: Unparsed::Nothing }
    }
}

impl Chunk {
    pub fn parse(mut self) -> Batch {
        match self.unparsed {
            Unparsed::Nothing => {}
            Unparsed::Lines { first_line, plan } => lines::parse(&mut self.batch, first_line, &plan),
            Unparsed::JsonLines { first_line, depth } => {
                json::parse_lines(&mut self.batch, first_line, depth)
            }
        }
        self.batch
    }
}

impl Reader {
    pub fn open(input: impl Read + Send + 'static, options: &Options) -> Self {
        Self::open_for(Purpose::Puzzles, Box::new(input), options)
    }

    fn open_for(purpose: Purpose, input: Box<dyn Read + Send>, options: &Options) -> Self {
        let mut reader = Self {
            parts: VecDeque::new(),
            format: None,
            purpose,
            declared_count: None,
            warnings: Vec::new(),
            started: false,
        };
        if let Err(stop) = reader.add_parts(input, options) {
            reader.parts.push_back(Part::Stopped(stop));
        }
        reader
    }

    fn add_parts(&mut self, input: Box<dyn Read + Send>, options: &Options) -> Result<(), Stop> {
        match decode::decode(input, &options.limits)? {
            Content::Image(bytes) => {
                self.format = Some(Format::Photo);
                self.parts.push_back(Part::Image(bytes));
                Ok(())
            }
            Content::Text(_) if matches!(options.format, Some(Format::Xlsx | Format::Photo)) => {
                Err(Stop::bad("This is text, not a workbook or a picture. Leave out the format setting."))
            }
            Content::Text(source) => self.add_text(source, options.format, &options.limits),
            Content::Zip(bytes) => {
                self.format = Some(Format::Xlsx);
                let forced = options.format.filter(|&format| format != Format::Xlsx);
                let mut sheets = xlsx::sheets(&bytes, &options.limits)?;
                // Beside a sheet of puzzles, one of notes is no fault.
                if sheets.iter().any(|sheet| detect::may_hold_puzzles(sheet)) {
                    sheets.retain(|sheet| detect::may_hold_puzzles(sheet));
                }
                sheets.into_iter().try_for_each(|sheet| {
                    self.add_text(
                        Source::new(Box::new(io::Cursor::new(sheet)), options.limits),
                        forced,
                        &options.limits,
                    )
                })
            }
        }
    }

    fn add_text(&mut self, mut source: Source, forced: Option<Format>, limits: &Limits) -> Result<(), Stop> {
        let found = detect::detect(source.head(), forced, self.purpose);
        self.format.get_or_insert(found.format);
        self.declared_count = found.declared_count;
        self.warnings.extend(found.warnings);
        self.parts.push_back(match (found.format, found.plan) {
            (_, Some(plan)) => Part::Lines { source, plan: Arc::new(plan) },
            (Format::JsonLines, _) => Part::JsonLines { source, depth: limits.depth },
            (Format::Json, _) => {
                Part::Records(Box::new(json::Document::new(source.whole()?, 1, limits.depth)))
            }
            (Format::Xml, _) => Part::Records(Box::new(xml::Document::new(source.whole()?, limits.depth))),
            _ => Part::Records(Box::new(blocks::Blocks::new(source, self.purpose))),
        });
        Ok(())
    }

    /// `None` if the file was refused before its format was known.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    pub fn notes(&mut self) -> FileNotes {
        FileNotes { declared_count: self.declared_count, warnings: std::mem::take(&mut self.warnings) }
    }

    /// Whether [`Self::next_chunk`] is known to have nothing more.
    pub fn is_done(&self) -> bool {
        self.started && self.parts.is_empty()
    }

    /// Reads about `bytes` of input into `batch`, whose buffers it reuses.
    /// Bad content becomes a malformed entry; only the system's errors are `Err`.
    pub fn next_chunk(&mut self, bytes: usize, mut batch: Batch) -> io::Result<Chunk> {
        batch.reset(self.purpose);
        self.started = true;
        let step = match self.parts.pop_front() {
            Some(part) => self.read_part(part, bytes, &mut batch),
            None => Ok(Unparsed::Nothing),
        };
        let unparsed = match step {
            Ok(unparsed) => unparsed,
            Err(Stop::Io(error)) => return Err(error),
            Err(Stop::Bad(note)) => {
                batch.push_malformed("", vec![note]);
                self.declared_count = None;
                Unparsed::Nothing
            }
        };
        Ok(Chunk { batch, unparsed })
    }

    /// Puts the part back if it has more to give.
    fn read_part(&mut self, mut part: Part, bytes: usize, batch: &mut Batch) -> Result<Unparsed, Stop> {
        let (unparsed, more) = match part {
            Part::Stopped(stop) => return Err(stop),
            Part::Image(bytes) => {
                batch.push_image(bytes);
                return Ok(Unparsed::Nothing);
            }
            Part::Lines { ref mut source, ref plan } => {
                let first_line = source.next_lines(bytes, batch.text_mut(), |text| plan.safe_cut(text))?;
                (Unparsed::Lines { first_line, plan: plan.clone() }, !source.is_done())
            }
            Part::JsonLines { ref mut source, depth } => {
                let first_line = source.next_lines(bytes, batch.text_mut(), <[u8]>::len)?;
                (Unparsed::JsonLines { first_line, depth }, !source.is_done())
            }
            Part::Records(ref mut records) => {
                // These readers run serially, so they return often, even from a desert of text.
                let mut steps = 0..(bytes / 128).clamp(16, 1024);
                let mut more = true;
                while more && steps.next().is_some() && batch.len() < source::MAX_CHUNK_LINES {
                    more = records.advance(batch)?;
                }
                (Unparsed::Nothing, more)
            }
        };
        if more {
            self.parts.push_front(part);
        }
        Ok(unparsed)
    }
}

/// What is known about a file apart from its puzzles.
#[derive(Debug, Default)]
pub struct FileNotes {
    declared_count: Option<u64>,
    warnings: Vec<Warning>,
}

impl FileNotes {
    /// The file's own warnings, now that its puzzles are counted.
    pub fn into_warnings(mut self, puzzles: u64) -> Vec<Warning> {
        if let Some(declared) = self.declared_count.filter(|&declared| declared != puzzles) {
            let message = format!(
                "The file says it has {declared} puzzles, but it has {puzzles}. It may be cut short: copy it again, or correct the count."
            );
            self.warnings.push(WarningKind::CountMismatch.at(Note::at_line(1, message)));
        }
        self.warnings
    }
}

/// A box map from a file of its own.
#[derive(Debug)]
pub struct BoxMap {
    pub layout: Layout,
    pub warnings: Vec<Warning>,
}

/// Reads a box map in any of the spellings that a puzzle may have.
pub fn read_map(input: impl Read + Send + 'static, limits: Limits) -> io::Result<Result<BoxMap, Vec<Note>>> {
    let mut reader = Reader::open_for(Purpose::Map, Box::new(input), &Options { format: None, limits });
    let mut found: Option<BoxMap> = None;
    while !reader.is_done() {
        let batch = reader.next_chunk(1 << 14, Batch::default())?.parse();
        for entry in batch.entries() {
            let layout = match entry.body {
                Body::Malformed(faults) => return Ok(Err(faults.to_vec())),
                Body::Puzzle(stored) => stored.layout,
            };
            if found.is_some() {
                let message = "A second box map starts here. Keep one map in a file, or put each map after its puzzle in the puzzle file.";
                return Ok(Err(vec![Note::at_line(entry.line, message)]));
            }
            found = layout.map(|layout| BoxMap { layout: layout.clone(), warnings: entry.warnings.to_vec() });
        }
    }
    let empty = "The box map is empty, or holds no grid. Give it one row of letters a line, or remove it.";
    Ok(found.ok_or_else(|| vec![Note::at_line(1, empty)]))
}
