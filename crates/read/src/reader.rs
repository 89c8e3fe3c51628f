//! Opens a file, picks the reader for its content, and hands it out in chunks.
//!
//! Chunks come in the order of the file, and every file gives at least one entry. Bad content never ends
//! in an error here: it becomes a malformed entry, so that it is reported.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use crate::assemble::{Purpose, SharedMap, Target};
use crate::batch::{Batch, EntryBody};
use crate::cage_file::read_cages_within;
use crate::detect::Syntax;
use crate::document::{Document, DocumentBody, SheetsReader, TreeReader};
use crate::ending::Ending;
use crate::file::{
    self, Archive, CompanionKind, FileContent, Member, NumberedLine, PackedCompanion, ReadAt, ReadStop,
    Sheet, Source, Usage,
};
use crate::format::Format;
use crate::grid::map::BoxMap;
use crate::limits::Limits;
use crate::note::Note;
use crate::options::ReadOptions;
use crate::picture::PictureFile;
use crate::samurai::SamuraiReader;
use crate::stream::{Stream, StreamChunk};
use crate::supervision::Supervision;

/// Reads a file a chunk at a time.
pub struct Reader {
    target: Arc<Target>,
    format: Option<Format>,
    /// The file itself, or the member of `archive` that is being read.
    part: Option<FilePart>,
    member: Option<Arc<str>>,
    archive: Option<Box<Archive>>,
}

enum FilePart {
    Stream(Stream),
    Document(Box<Document>),
    Picture(Box<PictureFile>),
    Stopped(ReadStop),
}

/// A piece of a file. Cutting it off is cheap, so that workers can do the parsing side by side.
pub struct Chunk {
    batch: Batch,
    unparsed: Option<StreamChunk>,
}

impl From<Batch> for Chunk {
    fn from(batch: Batch) -> Self {
        Self { batch, unparsed: None }
    }
}

impl Chunk {
    /// This may wait until all earlier chunks of the file have been parsed or dropped.
    pub fn parse(self) -> Batch {
        match self.unparsed {
            Some(lines) => lines.parse(self.batch),
            None => self.batch,
        }
    }
}

impl Reader {
    pub fn open(input: impl Read + Send + 'static, options: &ReadOptions) -> Self {
        Self::open_file(input, None, options)
    }

    /// `same_file` has the bytes of `input`. With it, the chunks of a large file are read when they are parsed.
    pub fn open_file(
        input: impl Read + Send + 'static,
        same_file: Option<Arc<dyn ReadAt>>,
        options: &ReadOptions,
    ) -> Self {
        let target = Target { options: options.clone(), ..Target::default() };
        Self::open_for(target, Box::new(input), same_file, &Usage::new(&options.supervision))
    }

    /// A reader that gives one malformed entry, for a file that is not to be read.
    pub fn refused(message: &str) -> Self {
        let part = Some(FilePart::Stopped(ReadStop::bad(message)));
        Self { target: Arc::default(), format: None, part, member: None, archive: None }
    }

    fn open_for(
        target: Target,
        input: Box<dyn Read + Send>,
        same_file: Option<Arc<dyn ReadAt>>,
        usage: &Usage,
    ) -> Self {
        let mut reader =
            Self { target: Arc::new(target), format: None, part: None, member: None, archive: None };
        reader.part = reader
            .open_part(input, same_file, reader.target.clone(), usage)
            .unwrap_or_else(|stop| Some(FilePart::Stopped(stop)));
        reader
    }

    /// `None` for an archive, whose members are the parts.
    fn open_part(
        &mut self,
        input: Box<dyn Read + Send>,
        same_file: Option<Arc<dyn ReadAt>>,
        target: Arc<Target>,
        usage: &Usage,
    ) -> Result<Option<FilePart>, ReadStop> {
        let forced = target.options.format.filter(|format| format.is_text());
        let content = file::open(input, same_file, &target.options, usage, |head, is_whole| {
            Syntax::of(head, is_whole, &target)
        })?;
        let (format, part) = match content {
            FileContent::Text(..) if target.options.format != forced && self.member.is_none() => {
                return Err(ReadStop::bad(
                    "This is text, not a workbook, a picture or a PDF. Leave out the format setting.",
                ));
            }
            FileContent::Text(source, syntax) => {
                self.format.get_or_insert(syntax.format());
                (syntax.format(), Some(open_text(*source, syntax, target, usage)?))
            }
            FileContent::Workbook(format, sheets) => {
                let body = DocumentBody::Sheets(SheetsReader::new(sheets, format, forced));
                (format, Some(FilePart::Document(Box::new(Document::new(body, Ending::default(), target)))))
            }
            FileContent::Picture(bytes) => (Format::Photo, Some(open_picture(bytes, false, &target)?)),
            FileContent::Pdf(bytes) => (Format::Pdf, Some(open_picture(bytes, true, &target)?)),
            FileContent::Archive(_) if self.member.is_some() || target.purpose == Purpose::Map => {
                return Err(ReadStop::bad(
                    "This is a zip archive where a file was expected. Unpack it, and use the files inside.",
                ));
            }
            FileContent::Archive(archive) if archive.is_done() => {
                return Err(ReadStop::bad(
                    "This zip archive has no files, or only ones that are ignored. Add the puzzles to it.",
                ));
            }
            FileContent::Archive(archive) => {
                self.archive = Some(archive);
                (Format::Zip, None)
            }
        };
        self.format.get_or_insert(format);
        Ok(part)
    }

    fn open_member(&mut self) -> Result<Option<FilePart>, ReadStop> {
        let Some(archive) = &mut self.archive else { return Ok(None) };
        let Some(Member { name, bytes, companions }) = archive.next_member() else { return Ok(None) };
        self.member = Some(name.into());
        let (bytes, mut target) = (bytes?, Target::clone(&self.target));
        target.options.file_len = bytes.len() as u64;
        for PackedCompanion { kind, name, bytes } in companions {
            // The problems are listed under the puzzle's member, so they must name its companion.
            let placed =
                |note: Note| Note::at_line(1, format!("In {name}, line {}: {}", note.line, note.message));
            let (usage, limits) = (archive.usage_for(&bytes), target.options.limits);
            let bytes = Box::new(Cursor::new(bytes));
            if kind == CompanionKind::Cages {
                target.cages = Some(
                    read_cages_within(bytes, limits, &usage)?.map_err(|note| ReadStop::Bad(placed(note)))?,
                );
            } else {
                let map = read_map_within(bytes, limits, &usage)?
                    .map_err(|notes| notes.into_iter().map(placed).collect());
                target.map = Some(SharedMap { line: 1, map: Arc::new(map) });
            }
        }
        let usage = archive.usage_for(&bytes);
        self.open_part(Box::new(Cursor::new(bytes)), None, Arc::new(target), &usage)
    }

    /// `None` if the file was refused before its format was known.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// Whether [`Self::next_chunk`] has nothing more.
    pub fn is_done(&self) -> bool {
        self.part.is_none() && self.archive.as_ref().is_none_or(|archive| archive.is_done())
    }

    /// Reads about `bytes` of input into `batch`, whose buffers it reuses.
    /// Bad content becomes a malformed entry; only the system's errors are `Err`.
    pub fn next_chunk(&mut self, bytes: usize, mut batch: Batch) -> io::Result<Chunk> {
        batch.clear();
        let part = self
            .part
            .take()
            .or_else(|| self.open_member().unwrap_or_else(|stop| Some(FilePart::Stopped(stop))));
        (batch.member, batch.origin) = (self.member.clone(), None);
        let mut unparsed = None;
        match part {
            Some(FilePart::Stream(mut stream)) => {
                unparsed = Some(stream.next_chunk(bytes, &mut batch)?);
                self.part = (!stream.is_done()).then_some(FilePart::Stream(stream));
            }
            Some(FilePart::Document(mut document)) => {
                self.part = document.advance(bytes, &mut batch).then_some(FilePart::Document(document));
            }
            Some(FilePart::Picture(picture)) => batch.push_picture(picture),
            Some(FilePart::Stopped(stop)) => batch.push_stop(stop.into_note()?),
            None => {}
        }
        Ok(Chunk { batch, unparsed })
    }
}

fn open_picture(bytes: Vec<u8>, is_pdf: bool, target: &Target) -> Result<FilePart, ReadStop> {
    let map = match target.map.as_ref().map(|shared| &*shared.map) {
        Some(Err(notes)) => return Err(ReadStop::Bad(notes[0].clone())),
        Some(Ok(map)) => Some(map.layout.clone()),
        None => None,
    };
    Ok(FilePart::Picture(Box::new(PictureFile { bytes, is_pdf, map, cages: target.cages.clone() })))
}

/// XML that is copied from a web page has no-break spaces between its attributes.
fn with_plain_spaces(text: String, usage: &Usage) -> Result<String, ReadStop> {
    if text.contains('\u{a0}') {
        usage.hold(text.len()).map(|()| text.replace('\u{a0}', " "))
    } else {
        Ok(text)
    }
}

fn open_text(
    mut source: Source,
    syntax: Syntax,
    target: Arc<Target>,
    usage: &Usage,
) -> Result<FilePart, ReadStop> {
    let (format, forced) = (syntax.format(), target.options.format);
    let len = target.options.file_len;
    let sheets = |sheet| {
        DocumentBody::Sheets(SheetsReader::new(
            vec![sheet],
            format,
            forced.filter(|it| it.is_text() && *it != Format::Html),
        ))
    };
    let (body, ending) = match syntax {
        Syntax::Lines(plan) => return Ok(FilePart::Stream(Stream::new(source, Some(plan), target))),
        Syntax::JsonLines => return Ok(FilePart::Stream(Stream::new(source, None, target))),
        Syntax::Samurai(layout) => {
            (DocumentBody::Samurai(SamuraiReader::new(source.whole_text(len)?, layout)), Ending::default())
        }
        Syntax::Json => (DocumentBody::Json(TreeReader::new(source.whole_text(len)?)), Ending::default()),
        Syntax::Xml => (
            DocumentBody::Xml(TreeReader::new(with_plain_spaces(source.whole_text(len)?, usage)?)),
            Ending::default(),
        ),
        Syntax::Html => {
            let html = source.whole_text(len)?;
            usage.hold(2 * html.len())?;
            (sheets(file::html_lines(&html, &usage.supervision)), Ending::default())
        }
        Syntax::LinesWithAnswers(plan) => {
            let (mut lines, mut text) = (Vec::new(), Vec::new());
            while !source.is_done() {
                let first = source.next_lines(1 << 20, &mut text);
                usage.hold(4 * text.len())?;
                let numbered = |(number, text): (u64, &str)| NumberedLine { number, text: text.into() };
                lines.extend((first..).zip(String::from_utf8_lossy(&text).lines()).map(numbered));
            }
            let mut ending = Ending::of(&plan);
            ending.stop = source.take_stop().map(ReadStop::into_note).transpose()?;
            (sheets(Sheet { lines, ..Sheet::default() }), ending)
        }
    };
    Ok(FilePart::Document(Box::new(Document::new(body, ending, target))))
}

/// Reads a box map that has a file of its own, in any of the spellings that a puzzle may have.
pub fn read_map(
    input: impl Read + Send + 'static,
    limits: Limits,
    supervision: &Supervision,
) -> io::Result<Result<BoxMap, Vec<Note>>> {
    read_map_within(Box::new(input), limits, &Usage::new(supervision))
}

fn read_map_within(
    input: Box<dyn Read + Send>,
    limits: Limits,
    usage: &Usage,
) -> io::Result<Result<BoxMap, Vec<Note>>> {
    let options = ReadOptions { limits, supervision: usage.supervision.clone(), ..ReadOptions::default() };
    let mut reader =
        Reader::open_for(Target { purpose: Purpose::Map, options, ..Target::default() }, input, None, usage);
    let refusal = |line, message: &str| Ok(Err(vec![Note::at_line(line, message)]));
    let mut found: Option<BoxMap> = None;
    while !reader.is_done() && usage.supervision.may_go_on() {
        for entry in reader.next_chunk(1 << 14, Batch::default())?.parse().entries() {
            found = match entry.body {
                EntryBody::Malformed(faults) => return Ok(Err(faults.notes().into())),
                EntryBody::Picture => {
                    return refusal(
                        1,
                        "This is a picture or a PDF, and a box map must be text. Write one row of letters a line.",
                    );
                }
                EntryBody::Puzzle(_) if found.is_some() => {
                    return refusal(
                        entry.line,
                        "A second box map starts here. Keep one map in a file, or put each map after its puzzle in the puzzle file.",
                    );
                }
                EntryBody::Puzzle(map) => {
                    map.layout.map(|it| BoxMap { layout: it.clone(), warnings: entry.warnings.to_vec() })
                }
            };
        }
    }
    found.map_or_else(
        || {
            refusal(
                1,
                "The box map is empty, or holds no grid. Give it one row of letters a line, or remove it.",
            )
        },
        |map| Ok(Ok(map)),
    )
}
