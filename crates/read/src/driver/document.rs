//! A file that is held whole. It is read a piece at a time, and a second time if the pairing asks for that.

use std::collections::HashMap;
use std::sync::Arc;

use smol_str::SmolStr;
use sudokud_faults::Marking;

use super::parser::Parser;
use crate::batch::Batch;
use crate::file::Sheet;
use crate::formats::{LineSyntax, Plan, TreeSyntax};
use crate::note::Note;
use crate::pair::Pass;
use crate::place::{Snippet, TextPlace};
use crate::record::{InputRange, RecordKind, RecordPart, Records};
use crate::setup::FileSetup;
use crate::short_cut::{Backoff, Pattern, Position, end_of_record, learn, read_run};
use crate::words::{Declaration, Label, mentioned_in};

pub trait DocumentBody: Send {
    /// Goes back to the start.
    fn start(&mut self);
    /// Reads about `bytes` more. Returns false at the end.
    fn advance(&mut self, bytes: usize, parser: &mut Parser) -> Result<bool, Note>;
    /// Puts right the places of entries that only the body knows.
    fn place(&mut self, _: &mut Batch) {}
}

pub struct Document {
    body: Box<dyn DocumentBody>,
    parser: Parser,
    /// That of a plain text.
    pub plan: Option<Box<Plan>>,
    /// Why that was not read to its end.
    pub stop: Option<Note>,
}

impl Document {
    pub fn new(mut body: impl DocumentBody + 'static, setup: &Arc<FileSetup>) -> Box<Self> {
        body.start();
        let parser = Parser::new(setup, Pass::First, RecordKind::Fields);
        Box::new(Self { body: Box::new(body), parser, plan: None, stop: None })
    }

    /// Reads about `bytes` more into `batch`. Returns false at the end.
    pub fn advance(&mut self, bytes: usize, batch: &mut Batch) -> bool {
        std::mem::swap(batch, self.parser.batch());
        let step = self.body.advance(bytes, &mut self.parser);
        let is_at_end = step != Ok(true);
        let is_done = is_at_end && self.parser.pairer.finish();
        if is_done {
            self.parser.end_file(self.plan.as_deref(), step.err().or(self.stop.take()));
        } else if is_at_end {
            self.body.start();
        }
        *batch = self.parser.take_batch();
        self.body.place(batch);
        !is_done
    }
}

/// Reads JSON or XML, and takes the short cut through long lists.
#[derive(Default)]
pub struct TreeReader<Syntax> {
    text: String,
    syntax: Syntax,
    /// Where the last records in a row have ended, oldest first.
    ends: Vec<usize>,
    /// A pattern, and the number of sections in each of its records.
    learned: Option<(Pattern, u64)>,
    backoff: Backoff,
}

impl<Syntax: TreeSyntax + Send> DocumentBody for TreeReader<Syntax> {
    fn start(&mut self) {
        self.syntax.start(1);
        (self.ends, self.learned, self.backoff) = Default::default();
    }

    fn advance(&mut self, bytes: usize, parser: &mut Parser) -> Result<bool, Note> {
        let pause = *self.syntax.parts().1 + bytes;
        while let Some(left) = pause.checked_sub(*self.syntax.parts().1).filter(|_| parser.may_go_on()) {
            let opened = parser.pairer.opened_sections();
            if !parser.read(|out| self.syntax.advance(&self.text, left, out))? {
                return Ok(false);
            }
            let (tree, &mut end) = self.syntax.parts();
            if tree.is_between_records() {
                self.ends.drain(..self.ends.len().saturating_sub(2));
                self.ends.push(end);
                self.take_short_cut(parser.pairer.opened_sections() - opened, pause, parser);
            }
        }
        Ok(true)
    }
}

impl<Syntax: TreeSyntax> TreeReader<Syntax> {
    pub fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// The general path has just read a record with so many sections. It also takes the last of a run.
    fn take_short_cut(&mut self, sections: u64, pause: usize, parser: &mut Parser) {
        let (text, [first, second, end]) = (&self.text, self.ends[..].try_into().unwrap_or([0; 3]));
        if first == end || !parser.pairer.allows_short_cut() {
            return;
        }
        let matches = |pattern: &Pattern| end_of_record(pattern, text.as_bytes(), second) == Some(end);
        if !self.learned.as_ref().is_some_and(|(pattern, _)| matches(pattern)) && self.backoff.is_due() {
            self.backoff.count_attempt();
            let (mut syntax, mut apart) =
                (Syntax::default(), Parser::new(parser.setup(), Pass::First, RecordKind::List));
            let sample = &text[first..end];
            syntax.start(1);
            if sample.len() < 1 << 13
                && apart.read(|out| syntax.advance(sample, usize::MAX, out)).is_ok()
                && apart.pairer.finish()
            {
                let pattern = learn(sample, second - first, apart.batch(), parser.setup(), None);
                self.learned = pattern.map(|pattern| (pattern, sections));
            }
        }
        let Some((pattern, sections)) = self.learned.as_ref().filter(|(pattern, _)| matches(pattern)) else {
            return;
        };
        if end < pause && end_of_record(pattern, text.as_bytes(), end).is_some() {
            let (tree, at) = self.syntax.parts();
            let start = Position { offset: end, line: tree.move_to(text, end).line };
            let read = |batch: Option<&mut Batch>| read_run(pattern, text.as_bytes(), start, pause, batch);
            if let Some(last) = parser.pairer.take_short_cut(*sections, pattern.has_map(), read) {
                *at = last.offset;
                self.ends = vec![*at];
                self.backoff.reset();
            }
        }
    }
}

/// Reads the sheets of a workbook, a web page, or a text.
#[derive(Default)]
pub struct SheetsReader {
    sheets: Vec<Sheet>,
    /// For each sheet, a reader at its start.
    syntaxes: Vec<LineSyntax>,
    sheet: usize,
    line: usize,
    reader: Option<LineSyntax>,
    entries_by_sheet: HashMap<SmolStr, u64>,
}

impl SheetsReader {
    pub fn new(sheets: Vec<Sheet>, syntax_of: impl Fn(&Sheet) -> LineSyntax) -> Self {
        Self { syntaxes: sheets.iter().map(syntax_of).collect(), sheets, ..Self::default() }
    }
}

impl DocumentBody for SheetsReader {
    fn start(&mut self) {
        (self.sheet, self.line) = (0, 0);
    }

    fn advance(&mut self, bytes: usize, parser: &mut Parser) -> Result<bool, Note> {
        let mut left = bytes;
        while let Some(sheet) = self.sheets.get(self.sheet) {
            let reader = self.reader.get_or_insert_with(|| {
                parser.read(|out| open_sheet(sheet, out));
                self.syntaxes[self.sheet].clone()
            });
            for (count, line) in (1..).zip(&sheet.lines[self.line..]) {
                parser.read(|out| reader.read_line(&line.text, line.number, out));
                left = left.saturating_sub(line.text.len() + 1);
                if (left == 0 || !parser.may_go_on()) && self.line + count < sheet.lines.len() {
                    self.line += count;
                    return Ok(true);
                }
            }
            parser.read(|out| reader.finish(out));
            parser.read(|out| out.close(TextPlace::start_of(1)));
            (self.sheet, self.line, self.reader) = (self.sheet + 1, 0, None);
        }
        Ok(false)
    }

    fn place(&mut self, batch: &mut Batch) {
        for extra in batch.extras_in_order().filter(|extra| !extra.sheet.is_empty()) {
            let count = self.entries_by_sheet.entry(extra.sheet.clone()).or_default();
            *count += 1;
            extra.item = Some(*count);
            for range in &mut extra.ranges {
                let (name, range) = match range {
                    InputRange::OnSheet(name, range) => (name.as_str(), &mut **range),
                    range => (extra.sheet.as_str(), range),
                };
                let sheet = self.sheets.iter().find(|it| it.name.as_deref() == Some(name));
                if let (InputRange::Cells { columns, .. }, Some(sheet)) = (range, sheet) {
                    *columns = sheet.column_of(columns.start)..sheet.column_of(columns.end - 1) + 1;
                }
            }
        }
    }
}

fn open_sheet(sheet: &Sheet, out: &mut Records) {
    match &sheet.name {
        Some(name) => out.push(RecordPart::OpenSheet(name.into())),
        None => out.open(RecordKind::Text, Label::default()),
    }
    for note in &sheet.unread {
        out.at(InputRange::Lines(note.line..note.line + 1));
        out.push(RecordPart::Unread(note.clone()));
    }
    if let Some(class) = &sheet.rule_class {
        out.declare(
            mentioned_in(&class.text),
            Snippet::unquoted(&class.text, TextPlace::start_of(class.number)),
        );
    }
    if let Some(line) = sheet.mixed_table {
        let classes = Declaration::CellClasses(&Marking::TableMarkup);
        out.declare(Some(classes), Snippet::unquoted("", TextPlace::start_of(line)));
    }
}
