//! A file that is held whole. It is read a piece at a time, and a second time if the assembler asks for that.

use std::sync::Arc;

use crate::assemble::{Assembler, SectionKind};
use crate::batch::Batch;
use crate::ending::Ending;
use crate::file::Sheet;
use crate::format::Format;
use crate::note::Note;
use crate::pattern::{Backoff, Pattern, Position, end_of_record, learn, read_run};
use crate::place::{Snippet, TextPlace};
use crate::samurai::SamuraiReader;
use crate::setup::FileSetup;
use crate::text::{LineReader, Plan};
use crate::tree::{JsonReader, TreeSyntax, XmlReader};
use crate::words::{Declaration, Label};
use smol_str::SmolStr;
use std::collections::HashMap;
use sudokud_faults::Marking;

pub enum DocumentBody {
    Json(TreeReader<JsonReader>),
    Xml(TreeReader<XmlReader>),
    Sheets(SheetsReader),
    Samurai(SamuraiReader),
}

pub struct Document {
    body: DocumentBody,
    out: Assembler,
    ending: Ending,
    entries_by_sheet: HashMap<SmolStr, u64>,
}

impl Document {
    pub fn new(mut body: DocumentBody, ending: Ending, setup: Arc<FileSetup>) -> Self {
        body.start();
        Self {
            body,
            out: Assembler::for_document(setup, SectionKind::Record),
            ending,
            entries_by_sheet: HashMap::new(),
        }
    }

    /// Reads about `bytes` more into `batch`. Returns false at the end.
    pub fn advance(&mut self, bytes: usize, batch: &mut Batch) -> bool {
        let (out, entries_before) = (&mut self.out, self.ending.entries);
        std::mem::swap(batch, out.batch());
        let step = match &mut self.body {
            DocumentBody::Json(reader) => reader.advance(bytes, out),
            DocumentBody::Xml(reader) => reader.advance(bytes, out),
            DocumentBody::Samurai(reader) => Ok(reader.advance(bytes, out)),
            DocumentBody::Sheets(reader) => Ok::<_, Note>(reader.advance(bytes, out)),
        };
        let has_walked = step != Ok(true);
        let is_done = has_walked && out.finish();
        if is_done {
            std::mem::take(&mut self.ending).write(step.err(), out);
        } else if has_walked {
            self.body.start();
        }
        std::mem::swap(batch, out.batch());
        batch.entries_before = entries_before;
        batch.number_by_sheets(&mut self.entries_by_sheet);
        self.ending.entries += batch.len() as u64;
        !is_done
    }
}

impl DocumentBody {
    fn start(&mut self) {
        match self {
            Self::Json(reader) => reader.start(),
            Self::Xml(reader) => reader.start(),
            Self::Samurai(reader) => reader.start(),
            Self::Sheets(reader) => (reader.sheet, reader.line) = (0, 0),
        }
    }
}

/// Reads JSON or XML, and takes the short cut through long lists.
#[derive(Default)]
pub struct TreeReader<Parser> {
    text: String,
    parser: Parser,
    /// Where the last records in a row have ended, oldest first.
    ends: Vec<usize>,
    /// A pattern, and the number of sections in each of its records.
    learned: Option<(Pattern, u64)>,
    backoff: Backoff,
}

impl<Parser: TreeSyntax> TreeReader<Parser> {
    pub fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    fn start(&mut self) {
        self.parser.start(1);
        (self.ends, self.learned, self.backoff) = Default::default();
    }

    fn advance(&mut self, bytes: usize, out: &mut Assembler) -> Result<bool, Note> {
        let pause = *self.parser.parts().1 + bytes;
        while let Some(left) = pause.checked_sub(*self.parser.parts().1).filter(|_| out.may_go_on()) {
            let opened = out.opened_sections();
            if !self.parser.advance(&self.text, left, out)? {
                return Ok(false);
            }
            let (tree, &mut end) = self.parser.parts();
            if tree.is_between_records() {
                self.ends.drain(..self.ends.len().saturating_sub(2));
                self.ends.push(end);
                self.take_short_cut(out.opened_sections() - opened, pause, out);
            }
        }
        Ok(true)
    }

    /// The general path has just read a record with so many sections. It also takes the last of a run.
    fn take_short_cut(&mut self, sections: u64, pause: usize, out: &mut Assembler) {
        let (text, [first, second, end]) = (&self.text, self.ends[..].try_into().unwrap_or([0; 3]));
        if first == end || !out.allows_short_cut() {
            return;
        }
        let matches = |pattern: &Pattern| end_of_record(pattern, text.as_bytes(), second) == Some(end);
        if !self.learned.as_ref().is_some_and(|(pattern, _)| matches(pattern)) && self.backoff.is_due() {
            self.backoff.count_attempt();
            let (mut parser, mut apart) =
                (Parser::default(), Assembler::for_document(out.setup().clone(), SectionKind::List));
            parser.start(1);
            if end - first < 1 << 13
                && parser.advance(&text[first..end], usize::MAX, &mut apart).is_ok()
                && apart.finish()
            {
                self.learned = learn(&text[first..end], second - first, apart.batch(), out.setup(), None)
                    .map(|pattern| (pattern, sections));
            }
        }
        let Some((pattern, sections)) = self.learned.as_ref().filter(|(pattern, _)| matches(pattern)) else {
            return;
        };
        if end < pause && end_of_record(pattern, text.as_bytes(), end).is_some() {
            let (tree, at) = self.parser.parts();
            let start = Position { offset: end, line: tree.move_to(text, end).line };
            let read = |batch: Option<&mut Batch>| read_run(pattern, text.as_bytes(), start, pause, batch);
            if let Some(last) = out.take_short_cut(*sections, pattern.has_map(), read) {
                *at = last.offset;
                self.ends = vec![*at];
                self.backoff.reset();
            }
        }
    }
}

/// Reads the sheets of a workbook, a web page, or a text.
pub struct SheetsReader {
    sheets: Vec<Sheet>,
    plans: Vec<Plan>,
    sheet: usize,
    line: usize,
    lines: Option<LineReader>,
}

impl SheetsReader {
    pub fn new(sheets: Vec<Sheet>, format: Format, forced: Option<Format>) -> Self {
        let plan = |sheet: &Sheet| {
            let lines = sheet.lines.iter().map(|line| line.text.as_str());
            let plan = Plan::new(lines, forced, sheet.name.is_some());
            if format == Format::Html { plan.embedded() } else { plan }
        };
        Self { plans: sheets.iter().map(plan).collect(), sheets, sheet: 0, line: 0, lines: None }
    }

    fn advance(&mut self, bytes: usize, out: &mut Assembler) -> bool {
        let mut left = bytes;
        while let Some(sheet) = self.sheets.get(self.sheet) {
            let lines = self.lines.get_or_insert_with(|| {
                out.open_sheet(sheet.name.as_deref());
                if let Some(note) = &sheet.unread {
                    out.report_remainder(&Label::default(), note.clone());
                }
                if let Some(class) = &sheet.rule_class {
                    out.declare(
                        crate::words::mentioned_in(&class.text),
                        Snippet::unquoted(&class.text, TextPlace::start_of(class.number)),
                    );
                }
                if let Some(line) = sheet.mixed_table {
                    let classes = Declaration::CellClasses(&Marking::TableMarkup);
                    out.declare(Some(classes), Snippet::unquoted("", TextPlace::start_of(line)));
                }
                LineReader::new(&self.plans[self.sheet])
            });
            for (count, line) in (1..).zip(&sheet.lines[self.line..]) {
                lines.read_line(&line.text, line.number, out);
                left = left.saturating_sub(line.text.len() + 1);
                if (left == 0 || !out.may_go_on()) && self.line + count < sheet.lines.len() {
                    self.line += count;
                    return true;
                }
            }
            lines.finish(out);
            out.close(TextPlace::start_of(1));
            (self.sheet, self.line, self.lines) = (self.sheet + 1, 0, None);
        }
        false
    }
}
