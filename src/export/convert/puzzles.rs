//! Finds the kept records of each file again, with their fields, and hands them to the bank.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;

use sudokud_read::{Format, InputRange, NodeKind, Outline, Sheet, UnparsedFile};

use super::bank::BankWriter;
use super::carry::{BESIDE_SEVERAL, Carrying, FoundRecord, RecordShape};
use crate::export::fields::{
    Field, FieldRoom, LONGEST_SHARED_RECORD, Spans, TextSpan, Tree, TreeFormat, ValueKind, fields_holding,
    line_fields, sheet_record,
};
use crate::export::filter::LeftOut;
use crate::export::ledger::{Applied, Ledger};
use crate::export::record::{KeptPuzzle, LoggedRecord};
use crate::export::route::BankFormat;
use crate::export::sorted::SortedPart;
use crate::export::source::{ByteSource, LineWindow, PartWork, TreeDocument, each_window, with_document};

/// A value around the records is repeated in each of their rows, so a longer one is not carried.
const MOST_SHARED_BYTES: usize = 2000;
/// Nor are more of them than this.
const MOST_SHARED_FIELDS: usize = 100;

/// In a table or a tree, a smaller grid is not told from other values.
pub const LEAST_SIZE: usize = 4;

pub struct Converter<'a> {
    bank: BankWriter<'a>,
    ledger: Ledger,
}

/// Writes one member of a zip archive as CSV.
pub fn convert_member(source: ByteSource, work: PartWork, out: &File) -> io::Result<Ledger> {
    let mut converter = Converter::new(BankFormat::Csv, Carrying::All, &[work.part], work, out)?;
    converter.add_part(source, work)?;
    converter.finish()
}

impl<'a> Converter<'a> {
    /// `parts` are all that will be added, and `work` is that of any of them.
    pub fn new(
        format: BankFormat,
        carrying: Carrying,
        parts: &[&SortedPart],
        work: PartWork<'a>,
        out: &'a File,
    ) -> io::Result<Self> {
        Ok(Self {
            bank: BankWriter::new(format, carrying, parts, work, out)?,
            ledger: Ledger::new(work.options()),
        })
    }

    pub fn finish(mut self) -> io::Result<Ledger> {
        self.bank.finish()?;
        // Remarks that make a puzzle doubtful may now stand nearer to it, or further from it.
        self.ledger.expected.in_doubt = u64::MAX;
        Ok(self.ledger)
    }

    pub fn add_part(&mut self, source: ByteSource, work: PartWork) -> io::Result<()> {
        let held = work.read.supervision.held();
        self.ledger.start(work.part);
        let needs_fields = work.part.kept > 0 && self.bank.format != BankFormat::Book;
        match (if needs_fields { work.open(source)? } else { UnparsedFile::Other }, work.tree_format()) {
            (UnparsedFile::Text(input, _), Some(format)) => {
                if with_document(input, format, work, |document| self.add_document(document, work))?.is_none()
                {
                    self.ledger.counts.remarks.insert(format!(
                        "{} is broken, so only its grids and ids were carried.",
                        work.part.file
                    ));
                    self.add_bare(work)?;
                }
            }
            (UnparsedFile::Text(input, _), None) => {
                each_window(input, work, |window| self.add_window(window, work))?
            }
            (UnparsedFile::Sheets(sheets), _) => self.add_sheets(&sheets, work)?,
            (UnparsedFile::Other, _) => self.add_bare(work)?,
        }
        work.read.supervision.set_held(held);
        Ok(())
    }

    /// `find` gives the fields and the shape of a record that is kept.
    fn add<'r>(
        &mut self,
        record: &'r LoggedRecord,
        work: PartWork,
        find: impl FnOnce(&mut FoundRecord<'r>, &mut Ledger),
    ) -> io::Result<()> {
        let mut applied = Applied::default();
        if record.kept().is_some_and(|puzzle| puzzle.size() < LEAST_SIZE)
            && self.bank.format != BankFormat::Book
        {
            applied.dropped = Some(LeftOut::TooSmall);
        } else if let Some(puzzle) = record.kept() {
            let mut found = FoundRecord { record, puzzle, fields: Vec::new(), shape: RecordShape::Other };
            find(&mut found, &mut self.ledger);
            self.bank.add(found, work, &mut self.ledger, &mut applied)?;
        }
        self.ledger.note(work.part, record, &applied)
    }

    fn add_bare(&mut self, work: PartWork) -> io::Result<()> {
        work.records().try_for_each(|record| self.add(&record?, work, |_, _| {}))
    }

    fn add_window(&mut self, window: &LineWindow, work: PartWork) -> io::Result<()> {
        let (text, part) = (window.text(), work.part);
        let is_list =
            part.format == Some(Format::Lines) && !["sql", "md"].contains(&&*part.extension().plain);
        let covered: Spans = window
            .records
            .iter()
            .flat_map(|it| &it.ranges)
            .chain(&part.unused)
            .map(|it| window.span(it))
            .collect();
        let says_more = |line: u64| {
            let span = window.span_of_lines(&(line..line + 1));
            !covered.overlap(&span)
                && text[span]
                    .trim_start()
                    .split_once([':', '='])
                    .is_some_and(|(name, _)| name.starts_with(char::is_alphabetic))
                && part.header_above("", line).is_none_or(|header| header.line != line)
        };
        self.ledger.counts.loose_lines += window.lines.clone().filter(|&line| says_more(line)).count() as u64;
        for (index, record) in window.records.iter().enumerate() {
            self.add(record, work, |found, ledger| {
                if window.shares_lines(index) && window.span(&record.ranges[0]).len() > LONGEST_SHARED_RECORD
                {
                    return ledger.note_not_carried(BESIDE_SEVERAL);
                }
                let has_header =
                    part.header_above("", record.line).is_some() || part.format == Some(Format::JsonLines);
                for (at, lines) in window.pieces_of(record, &text, has_header).iter().enumerate() {
                    let (span, header) = (window.span_of_lines(lines), part.header_above("", lines.start));
                    let (fields, shape) = if part.format == Some(Format::JsonLines) {
                        let Some(tree) = Tree::new(&text, span.clone(), TreeFormat::Json, HashSet::new())
                        else {
                            continue;
                        };
                        let node = tree.node_at(&span);
                        (tree_fields(&tree, &node, found.puzzle), shape_of(&node, &tree))
                    } else {
                        let line = line_fields(&text[span.clone()], header);
                        match line.room {
                            FieldRoom::Column => (line.fields, RecordShape::TableRow),
                            FieldRoom::Line if is_list => (line.fields, RecordShape::Line(&text[span])),
                            // The lines of a block have no fields.
                            FieldRoom::None if header.is_none() => (Vec::new(), RecordShape::Other),
                            _ => (line.fields, RecordShape::Other),
                        }
                    };
                    join_fields(&mut found.fields, fields);
                    found.shape = if at == 0 { shape } else { RecordShape::Other };
                }
                found.shape = if window.shares_lines(index) { RecordShape::Shared } else { found.shape };
            })?;
        }
        Ok(())
    }

    fn add_document(&mut self, document: &TreeDocument, work: PartWork) -> io::Result<()> {
        let (tree, mut around) = (&document.tree, HashMap::new());
        let all: Spans = document.records.iter().flat_map(|it| it.spans.iter().cloned()).collect();
        for (index, placed) in document.records.iter().enumerate() {
            self.add(&placed.record, work, |found, ledger| {
                if document.shares_span(index)
                    && placed.spans.first().is_some_and(|it| it.len() > LONGEST_SHARED_RECORD)
                {
                    return ledger.note_not_carried(BESIDE_SEVERAL);
                }
                for (at, span) in placed.spans.iter().enumerate() {
                    let node = tree.node_at(span);
                    join_fields(&mut found.fields, tree_fields(tree, &node, found.puzzle));
                    found.shape = if at == 0 { shape_of(&node, tree) } else { RecordShape::Other };
                }
                found.shape = if document.shares_span(index) { RecordShape::Shared } else { found.shape };
                let Some(span) = placed.spans.first() else { return };
                let path = tree.path_to(span);
                for (depth, outer) in path
                    .iter()
                    .enumerate()
                    .rev()
                    .filter(|(_, node)| !document.record_spans.cover(&node.whole))
                {
                    let inner = path.get(depth + 1).copied();
                    let key = (depth, outer.whole.start);
                    let shared =
                        around.entry(key).or_insert_with(|| SharedFields::of(document, &all, outer, inner));
                    shared.add_to(found, tree, inner, span, ledger);
                }
            })?;
        }
        Ok(())
    }

    fn add_sheets(&mut self, sheets: &[Sheet], work: PartWork) -> io::Result<()> {
        let (part, mut used, mut next_line) = (work.part, HashSet::new(), 0);
        let sheet_called =
            |name: &str| sheets.iter().find(|sheet| sheet.name.as_deref().unwrap_or_default() == name);
        let mut with_puzzles = HashSet::new();
        work.records().try_for_each(|record| record.map(|record| _ = with_puzzles.insert(record.sheet)))?;
        let mut records = work.records().peekable();
        let mut last_place = None;
        while let Some(record) = records.next() {
            let record = record?;
            let place = (record.sheet.clone(), record.line);
            let is_next_beside =
                matches!(records.peek(), Some(Ok(next)) if (&next.sheet, next.line) == (&place.0, place.1));
            let is_shared = last_place.replace(place.clone()) == Some(place) || is_next_beside;
            let mut fields = Vec::new();
            for range in &record.ranges {
                let (name, range) = if let InputRange::OnSheet(name, range) = range {
                    (name, &**range)
                } else {
                    (&record.sheet, range)
                };
                used.insert(name.clone());
                match (sheet_called(name), record.kept()) {
                    (Some(sheet), Some(_)) if sheet.name.is_some() => {
                        let row = sheet_record(sheet, range, part);
                        join_fields(
                            &mut fields,
                            if row.room == FieldRoom::None { Vec::new() } else { row.fields },
                        );
                    }
                    (Some(page), Some(puzzle)) => {
                        fields.extend(row_of_page(page, &mut next_line, record.line, puzzle, part))
                    }
                    _ => {}
                }
            }
            let sheet =
                (with_puzzles.len() > 1).then(|| Field::new("sheet", record.sheet.as_str(), ValueKind::Text));
            join_fields(&mut fields, sheet.into_iter().collect());
            self.add(&record, work, |found, _| {
                (found.fields, found.shape) =
                    (fields, if is_shared { RecordShape::Shared } else { RecordShape::Other })
            })?;
        }
        let others =
            sheets.iter().filter(|sheet| !sheet.cells.is_empty()).filter_map(|sheet| sheet.name.as_deref());
        let others: Vec<_> = others.filter(|name| !used.contains(*name)).collect();
        if !others.is_empty() {
            let noun = if part.format == Some(Format::Sqlite) { "tables" } else { "sheets" };
            self.ledger.counts.remarks.insert(format!(
                "These {noun} of {} have no puzzle, and were not carried: {}.",
                part.file,
                others.join(", ")
            ));
        }
        Ok(())
    }
}

/// Adds the fields of an answer's record, or of a container. One that only repeats a field is left out.
fn join_fields<'a>(fields: &mut Vec<Field<'a>>, mut more: Vec<Field<'a>>) {
    if fields.is_empty() {
        return *fields = more;
    }
    more.retain(|new| {
        !fields.iter().take(MOST_SHARED_FIELDS).any(|own| own.name == new.name && own.text == new.text)
    });
    fields.append(&mut more);
}

fn shape_of(node: &Outline, tree: &Tree) -> RecordShape<'static> {
    if node.kind == NodeKind::Object && tree.format == TreeFormat::Json {
        RecordShape::JsonObject
    } else {
        RecordShape::Other
    }
}

/// An object in the record stays one field, unless the puzzle is in it, or it is no valid JSON.
fn tree_fields<'a>(tree: &Tree<'a>, node: &Outline, puzzle: &KeptPuzzle) -> Vec<Field<'a>> {
    tree.fields(node, &|inner| {
        let whole = [tree.field(inner, "".into())];
        whole[0].kind != ValueKind::Json
            || !fields_holding(&whole, puzzle.givens_in_file(), puzzle.alphabet()).is_empty()
    })
}

/// The fields of a puzzle's row in a web page or a Word document. `next` is where to look for it first.
fn row_of_page<'a>(
    page: &'a Sheet,
    next: &mut usize,
    line: u64,
    puzzle: &KeptPuzzle,
    part: &'a SortedPart,
) -> Vec<Field<'a>> {
    let Some(header) = part.header_above("", line) else { return Vec::new() };
    // All of a page may be on one line of its source.
    let later = page.lines.iter().enumerate().skip(*next).skip_while(|(_, it)| it.number < line);
    for (at, candidate) in later.take_while(|(_, it)| it.number == line) {
        let row = line_fields(&candidate.text, Some(header));
        if !fields_holding(&row.fields, puzzle.givens_in_file(), puzzle.alphabet()).is_empty() {
            *next = at;
            return row.fields;
        }
    }
    Vec::new()
}

/// What a container says of all the records in it.
struct SharedFields<'a> {
    fields: Vec<Field<'a>>,
    not_carried: Vec<String>,
    /// Lists with a value for each record.
    columns: Vec<&'a Outline>,
    /// It has several lists of puzzles, each under its own key.
    has_groups: bool,
}

impl<'a> SharedFields<'a> {
    /// `inner` is a child of `outer` that has records, and `all` the spans of every record and answer.
    fn of(document: &'a TreeDocument, all: &Spans, outer: &'a Outline, inner: Option<&Outline>) -> Self {
        let (tree, records, mut fields) = (&document.tree, &document.record_spans, Vec::new());
        let mut columns = inner.map_or(Vec::new(), |list| tree.columns_beside(outer, list, records));
        columns.retain(|column| !all.overlap(&column.whole));
        let count = records.overlapping(&outer.whole).len();
        let is_shared = |child: &&Outline| {
            !all.overlap(&child.whole)
                && !tree.states_count(child, count)
                && !columns.iter().any(|it| it.whole == child.whole)
        };
        for child in outer.children.iter().filter(is_shared) {
            tree.add_field(child, "", &|_| true, &mut fields);
        }
        fields.retain(|field| !field.name.is_empty() && !field.is_empty());
        let not_carried =
            fields.extract_if(.., |field| field.text.len() > MOST_SHARED_BYTES).map(|it| it.name.into());
        let mut not_carried: Vec<String> = not_carried.collect();
        if fields.len() > MOST_SHARED_FIELDS {
            not_carried.push(format!("{} and what follows it", fields[MOST_SHARED_FIELDS].name));
            fields.truncate(MOST_SHARED_FIELDS);
        }
        let is_group = |child: &&Outline| records.overlap(&child.whole) && !records.cover(&child.whole);
        let keys: HashSet<_> = outer.children.iter().filter(is_group).map(|child| tree.key(child)).collect();
        Self { fields, not_carried, columns, has_groups: keys.len() > 1 }
    }

    fn add_to(
        &self,
        found: &mut FoundRecord<'a>,
        tree: &Tree<'a>,
        inner: Option<&Outline>,
        span: &TextSpan,
        ledger: &mut Ledger,
    ) {
        let mut fields = self.fields.clone();
        if let Some(inner) = inner {
            let row = inner.children.partition_point(|child| child.whole.end <= span.start);
            let value =
                |column: &&Outline| Some(tree.field(column.children.get(row)?, tree.key(column).into()));
            fields.extend(self.columns.iter().filter_map(value));
            fields
                .extend(self.has_groups.then(|| Field::new("collection", tree.key(inner), ValueKind::Text)));
        }
        self.not_carried.iter().for_each(|name| ledger.note_not_carried(name));
        join_fields(&mut found.fields, fields);
    }
}
