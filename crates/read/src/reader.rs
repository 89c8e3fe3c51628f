//! Opens a file, picks the reader for its format, and hands it out in chunks.
//!
//! Chunks come in the order of the file, and every file gives at least one. Bad content never ends
//! in an error here: it becomes a malformed entry, so that it is reported.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;

use crate::batch::{Batch, ReadPurpose};
use crate::decode::{self, FileContent};
use crate::detect::{self, Format};
use crate::limits::Limits;
use crate::note::{Note, Warning, WarningKind};
use crate::serial::SerialReader;
use crate::source::{self, ReadStop, Source};
use crate::{blocks, json, lines, xlsx, xml};

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// `None` means that the content decides.
    pub format: Option<Format>,
    pub limits: Limits,
}

/// Reads a file a chunk at a time.
pub struct Reader {
    /// A workbook has one part a sheet; any other file has just one.
    parts: VecDeque<Part>,
    format: Option<Format>,
    purpose: ReadPurpose,
    declared_count: Option<u64>,
    warnings: Vec<Warning>,
    /// Every file yields one chunk at least, if only an empty one.
    started: bool,
}

enum Part {
    Lines { source: Source, plan: Arc<lines::Plan> },
    JsonLines { source: Source, depth: usize },
    Serial(Box<dyn SerialReader>),
    Image(Vec<u8>),
    Stopped(ReadStop),
}

/// A piece of a file. Cutting it off is cheap, so that workers can do the parsing side by side.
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
    pub fn open(input: impl Read + Send + 'static, options: &ReadOptions) -> Self {
        Self::open_for(ReadPurpose::Puzzles, Box::new(input), options)
    }

    pub(crate) fn open_for(purpose: ReadPurpose, input: Box<dyn Read + Send>, options: &ReadOptions) -> Self {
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

    fn add_parts(&mut self, input: Box<dyn Read + Send>, options: &ReadOptions) -> Result<(), ReadStop> {
        match decode::decode(input, &options.limits)? {
            FileContent::Image(bytes) => {
                self.format = Some(Format::Photo);
                self.parts.push_back(Part::Image(bytes));
                Ok(())
            }
            FileContent::Text(_) if matches!(options.format, Some(Format::Xlsx | Format::Photo)) => {
                Err(ReadStop::bad("This is text, not a workbook or a picture. Leave out the format setting."))
            }
            FileContent::Text(source) => self.add_text(source, options.format, &options.limits),
            FileContent::Zip(bytes) => {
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

    fn add_text(
        &mut self,
        mut source: Source,
        forced: Option<Format>,
        limits: &Limits,
    ) -> Result<(), ReadStop> {
        let found = detect::detect(source.head(), forced, self.purpose);
        self.format.get_or_insert(found.format);
        self.declared_count = found.declared_count;
        self.warnings.extend(found.warnings);
        self.parts.push_back(match (found.format, found.plan) {
            (_, Some(plan)) => Part::Lines { source, plan: Arc::new(plan) },
            (Format::JsonLines, _) => Part::JsonLines { source, depth: limits.depth },
            (Format::Json, _) => {
                Part::Serial(Box::new(json::JsonDocument::new(source.whole()?, 1, limits.depth)))
            }
            (Format::Xml, _) => Part::Serial(Box::new(xml::XmlDocument::new(source.whole()?, limits.depth))),
            _ => Part::Serial(Box::new(blocks::Blocks::new(source, self.purpose))),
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
            Err(ReadStop::Io(error)) => return Err(error),
            Err(ReadStop::Bad(note)) => {
                batch.push_malformed("", vec![note]);
                self.declared_count = None;
                Unparsed::Nothing
            }
        };
        Ok(Chunk { batch, unparsed })
    }

    /// Puts the part back if it has more to give.
    fn read_part(&mut self, mut part: Part, bytes: usize, batch: &mut Batch) -> Result<Unparsed, ReadStop> {
        let (unparsed, more) = match part {
            Part::Stopped(stop) => return Err(stop),
            Part::Image(bytes) => {
                batch.push_picture(bytes);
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
            Part::Serial(ref mut records) => {
                // These readers run serially, so they return often, even from a long text with no puzzle.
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
