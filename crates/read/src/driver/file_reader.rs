//! Picks the reader for the content of one file, and hands that out in chunks.

use std::io::{self, Read};
use std::sync::Arc;

use sudokud_faults::FileFault;

use super::document::{Document, SheetsReader, TreeReader};
use super::stream::{Stream, StreamChunk};
use super::tables;
use crate::batch::Batch;
use crate::file::{self, Archive, FileContent, NumberedLine, ReadAt, ReadStop, Sheet, Source, Usage};
use crate::format::Format;
use crate::formats::{JsonReader, LineReader, LineSyntax, Plan, Syntax, XmlReader};
use crate::note::{Note, Warning};
use crate::picture::PictureFile;
use crate::resolve::resolve;
use crate::setup::FileSetup;

pub struct FileReader {
    setup: Arc<FileSetup>,
    /// `None` if the file was refused before its format was known.
    pub format: Option<Format>,
    /// `None` once all of it has been handed out.
    rest: Option<FileRest>,
    is_at_start: bool,
    /// What is in the file and is not read. It goes with the first chunk.
    warnings: Vec<Warning>,
}

enum FileRest {
    Stream(Box<Stream>),
    Document(Box<Document>),
    Picture { bytes: Vec<u8>, is_pdf: bool },
    Archive(Box<Archive>),
    Stopped(ReadStop),
}

/// A piece of a file. Cutting it off is cheap, so that workers can do the parsing side by side.
pub struct Chunk {
    batch: Batch,
    unparsed: Option<Unparsed>,
    /// `None` if the batch has been resolved.
    setup: Option<Arc<FileSetup>>,
    starts_file: bool,
    format: Option<Format>,
}

enum Unparsed {
    Lines(Box<StreamChunk>),
    Picture { bytes: Vec<u8>, is_pdf: bool },
}

impl From<Batch> for Chunk {
    fn from(batch: Batch) -> Self {
        Self { batch, unparsed: None, setup: None, starts_file: false, format: None }
    }
}

impl Chunk {
    /// This may wait until all earlier chunks of the file have been parsed or dropped.
    pub fn parse(self) -> Batch {
        let Self { mut batch, unparsed, setup: Some(setup), starts_file, format } = self else {
            return self.batch;
        };
        let map = setup.companions.map.iter().flatten().next();
        match (unparsed, &setup.options.pictures) {
            (Some(Unparsed::Lines(lines)), _) => batch = lines.parse(batch),
            (Some(Unparsed::Picture { bytes, is_pdf }), Some(reader)) => {
                let (map, has_cages) = (map.map(|map| map.layout.clone()), setup.companions.cages.is_some());
                batch.push_pictures(reader.read(PictureFile { bytes, is_pdf, map, has_cages }));
            }
            (Some(Unparsed::Picture { is_pdf, .. }), None) => {
                batch.push_stop(Note::at_line(1, FileFault::NoPictureReader { is_pdf }))
            }
            (None, _) => {}
        }
        batch.file_warnings.extend(map.iter().filter(|_| starts_file).flat_map(|map| &map.warnings).cloned());
        resolve(&mut batch, &setup);
        batch.format = format;
        batch
    }
}

impl FileReader {
    pub fn open(
        input: Box<dyn Read + Send>,
        same_file: Option<Arc<dyn ReadAt>>,
        setup: Arc<FileSetup>,
        usage: &Usage,
    ) -> Self {
        let mut reader = Self { setup, format: None, rest: None, is_at_start: true, warnings: Vec::new() };
        reader.rest = Some(reader.open_content(input, same_file, usage).unwrap_or_else(FileRest::Stopped));
        reader
    }

    pub fn stopped(stop: ReadStop) -> Self {
        let rest = Some(FileRest::Stopped(stop));
        Self { setup: Arc::default(), format: None, rest, is_at_start: true, warnings: Vec::new() }
    }

    fn open_content(
        &mut self,
        input: Box<dyn Read + Send>,
        same_file: Option<Arc<dyn ReadAt>>,
        usage: &Usage,
    ) -> Result<FileRest, ReadStop> {
        let (setup, forced) = (self.setup.clone(), self.setup.options.format);
        let detect = |head: &str, is_whole| Syntax::of(head, is_whole, &setup);
        match file::open(input, same_file, &setup.options, usage, detect)? {
            FileContent::Text(..) if forced.is_some_and(|it| !it.is_text()) => {
                Err(ReadStop::bad(FileFault::OnlyText))
            }
            FileContent::Text(source, syntax) => {
                self.format = Some(syntax.format());
                open_text(*source, syntax, setup, usage)
            }
            FileContent::Sheets(format, mut sheets) => {
                self.format = Some(format);
                if format == Format::Sqlite {
                    tables::set_others_aside(&mut sheets, &setup.options, usage)?;
                }
                self.warnings.extend(sheets.iter_mut().filter_map(|sheet| sheet.warning.take()));
                Ok(open_sheets(sheets, format, &setup))
            }
            FileContent::Picture { bytes, is_pdf } => {
                self.format = Some(if is_pdf { Format::Pdf } else { Format::Photo });
                Ok(FileRest::Picture { bytes, is_pdf })
            }
            FileContent::Archive(archive) => Ok(FileRest::Archive(archive)),
        }
    }

    /// If the file is a zip archive, that is refused unless it is taken.
    pub fn take_archive(&mut self) -> Option<Box<Archive>> {
        match self.rest.take_if(|rest| matches!(rest, FileRest::Archive(_)))? {
            FileRest::Archive(archive) => Some(archive),
            _ => None,
        }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_none()
    }

    pub fn next_chunk(&mut self, bytes: usize, mut batch: Batch) -> io::Result<Chunk> {
        batch.clear();
        let mut unparsed = None;
        match self.rest.take() {
            Some(FileRest::Stream(mut stream)) => {
                unparsed = Some(Unparsed::Lines(stream.next_chunk(bytes, &mut batch)?.into()));
                self.rest = (!stream.is_done()).then_some(FileRest::Stream(stream));
            }
            Some(FileRest::Document(mut document)) => {
                self.rest = document.advance(bytes, &mut batch).then_some(FileRest::Document(document));
            }
            Some(FileRest::Picture { bytes, is_pdf }) => unparsed = Some(Unparsed::Picture { bytes, is_pdf }),
            Some(FileRest::Archive(_)) => batch.push_stop(Note::at_line(1, FileFault::NestedArchive)),
            Some(FileRest::Stopped(stop)) => batch.push_stop(stop.into_note()?),
            None => {}
        }
        let starts_file = std::mem::take(&mut self.is_at_start);
        batch.file_warnings.append(&mut self.warnings);
        Ok(Chunk { batch, unparsed, setup: Some(self.setup.clone()), starts_file, format: self.format })
    }
}

/// XML that is copied from a web page has no-break spaces between its attributes.
fn with_plain_spaces(text: String, usage: &Usage) -> Result<String, ReadStop> {
    if text.contains('\u{a0}') {
        usage.hold(text.len()).map(|()| text.replace('\u{a0}', " "))
    } else {
        Ok(text)
    }
}

fn open_sheets(sheets: Vec<Sheet>, format: Format, setup: &Arc<FileSetup>) -> FileRest {
    let forced = setup.options.format.filter(|it| it.is_text() && *it != Format::Html);
    let syntax_of = |sheet: &Sheet| {
        let plan = Plan::new(sheet.lines.iter().map(|line| line.text.as_str()), forced, sheet.name.is_some());
        LineSyntax::Text(
            LineReader::new(&if matches!(format, Format::Html | Format::Docx) {
                plan.embedded()
            } else {
                plan
            })
            .into(),
        )
    };
    FileRest::Document(Document::new(SheetsReader::new(sheets, syntax_of), setup))
}

fn open_text(
    mut source: Source,
    syntax: Syntax,
    setup: Arc<FileSetup>,
    usage: &Usage,
) -> Result<FileRest, ReadStop> {
    let (format, len) = (syntax.format(), setup.options.file_len);
    Ok(match syntax {
        Syntax::Json => {
            FileRest::Document(Document::new(TreeReader::<JsonReader>::new(source.whole_text(len)?), &setup))
        }
        Syntax::Xml => {
            let text = with_plain_spaces(source.whole_text(len)?, usage)?;
            FileRest::Document(Document::new(TreeReader::<XmlReader>::new(text), &setup))
        }
        Syntax::Html => {
            let html = source.whole_text(len)?;
            usage.hold(2 * html.len())?;
            open_sheets(vec![file::html_lines(&html, &usage.supervision)], format, &setup)
        }
        Syntax::Lines { reader, plan, has_answers: false } => {
            FileRest::Stream(Stream::new(source, reader, plan, setup).into())
        }
        Syntax::Lines { reader, plan, .. } => {
            let (mut lines, mut text) = (Vec::new(), Vec::new());
            while !source.is_done() {
                let first = source.next_lines(1 << 20, &mut text);
                usage.hold(4 * text.len())?;
                let numbered = |(number, text): (u64, &str)| NumberedLine { number, text: text.into() };
                lines.extend((first..).zip(String::from_utf8_lossy(&text).lines()).map(numbered));
            }
            let sheets = SheetsReader::new(vec![Sheet { lines, ..Sheet::default() }], |_| reader.clone());
            let mut document = Document::new(sheets, &setup);
            (document.plan, document.stop) = (plan, source.take_stop().map(ReadStop::into_note).transpose()?);
            FileRest::Document(document)
        }
    })
}
