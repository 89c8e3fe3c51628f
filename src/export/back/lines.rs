//! Edits a text whose records are lines: a list, a table, JSON Lines, or grids with one row a line.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use sudokud_read::{Format, InputRange, TableHeader, split_fields};

use super::splice::{Splice, cell_splices};
use super::sql::mend_statements;
use super::tree::{amend_in_tree, cut_shared_in_tree, cut_stray_words};
use crate::export::convert::spreadsheet_text;
use crate::export::fields::{
    Field, FieldRoom, LONGEST_SHARED_RECORD, NewField, NewValue, Spans, TextRecord, TextSpan, Tree,
    TreeFormat, amend, line_fields, span_of, stray_grids,
};
use crate::export::ledger::{Applied, Ledger};
use crate::export::options::AddedField;
use crate::export::record::{KeptPuzzle, LoggedRecord};
use crate::export::source::{LineWindow, PartWork};

pub struct LinesEditor<'a> {
    work: PartWork<'a>,
    /// Those that are still to come, last first.
    unused: Vec<&'a InputRange>,
    /// It is SQL, and what is left of it would not run.
    pub breaks_statement: bool,
}

/// The edits of one window.
struct WindowEdits<'a> {
    work: PartWork<'a>,
    window: &'a LineWindow<'a>,
    text: &'a str,
    splices: Vec<Splice>,
    /// The line of the last row of a table that was amended.
    last_row: Option<u64>,
    is_sql: bool,
}

/// The records that have some lines in common.
#[derive(Default)]
struct SharedLines<'a> {
    kept: Vec<&'a KeptPuzzle>,
    /// Each in turn, with its range if it is left out.
    all: Vec<Option<&'a InputRange>>,
}

impl<'a> LinesEditor<'a> {
    pub fn new(work: PartWork<'a>) -> Self {
        let mut unused: Vec<_> = work.part.unused.iter().collect();
        unused.sort_by_key(|range| std::cmp::Reverse(range.lines().start));
        Self { work, unused, breaks_statement: false }
    }

    pub fn edit(&mut self, window: &LineWindow, ledger: &mut Ledger) -> io::Result<Vec<Splice>> {
        let (text, work) = (window.text(), self.work);
        let mut edits = WindowEdits {
            work,
            window,
            text: &text,
            splices: Vec::new(),
            last_row: None,
            is_sql: work.part.extension().is_sql(),
        };
        let (mut kept, mut cut, mut shared) = (Vec::new(), Vec::new(), BTreeMap::<_, SharedLines>::new());
        for (index, record) in window.records.iter().enumerate() {
            let is_shared = window.shares_lines(index);
            let applied = edits.amend(record, is_shared);
            ledger.note(work.part, record, &applied)?;
            let puzzle = record.kept().filter(|_| applied.dropped.is_none());
            if puzzle.is_some() { &mut kept } else { &mut cut }
                .extend(record.ranges.iter().map(|range| window.span(range)));
            for range in record.ranges.iter().filter(|_| is_shared) {
                let lines = shared.entry(range.lines().end).or_default();
                lines.kept.extend(puzzle);
                lines.all.push(puzzle.is_none().then_some(range));
            }
        }
        while let Some(range) = self.unused.pop_if(|range| range.lines().start < window.lines.end) {
            cut.push(window.span(range));
            self.unused.extend((range.lines().end > window.lines.end && !window.is_last).then_some(range));
            if range.lines().end > window.lines.end {
                break;
            }
        }
        let kept: Spans = kept.into_iter().collect();
        cut.retain(|span| !kept.overlap(span));
        edits.cut_lines(&cut.into_iter().collect());
        shared
            .values()
            .filter(|it| !it.kept.is_empty() && it.kept.len() < it.all.len())
            .for_each(|it| edits.cut_shared(it));
        let headers = &work.part.headers;
        let first = headers.partition_point(|header| header.line < window.lines.start);
        headers[first..]
            .iter()
            .take_while(|it| it.line < window.lines.end)
            .for_each(|it| edits.add_columns(it));
        if work.part.states_count && window.lines.start == 1 {
            edits.correct_count();
        }
        if edits.is_sql {
            self.breaks_statement |= mend_statements(&text, &mut edits.splices).is_none();
        }
        Ok(edits.splices)
    }
}

/// A value as a field between such delimiters.
fn spelled(value: &NewValue, delimiter: char) -> String {
    match value {
        NewValue::Raw(text) | NewValue::Number(text) => text.clone(),
        NewValue::Text(text) => {
            let text = spreadsheet_text(text).replace(['\n', '\r'], " ");
            if text.contains([delimiter, '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
        }
    }
}

impl<'a> WindowEdits<'a> {
    fn header_above(&self, range: &InputRange) -> Option<&'a TableHeader> {
        self.work.part.header_above("", range.lines().start)
    }

    fn amend(&mut self, record: &LoggedRecord, is_shared: bool) -> Applied {
        let (work, text, window) = (self.work, self.text, self.window);
        let Some(own) =
            record.ranges.first().filter(|_| record.kept().is_some() && work.options().may_change_records())
        else {
            return Applied::default();
        };
        if is_shared
            && window.span(own).len() > LONGEST_SHARED_RECORD
            && record.kept().is_some_and(|it| !it.has_repair())
        {
            return amend(&[], FieldRoom::Shared, record, work.part, work.options()).applied;
        } else if work.part.format == Some(Format::JsonLines) {
            let spans: Vec<_> = record.ranges.iter().map(|range| window.span(range)).collect();
            let tree = Tree::new(
                text,
                spans[0].start..spans[spans.len() - 1].end.max(spans[0].end),
                TreeFormat::Json,
                Default::default(),
            );
            return tree
                .map(|tree| amend_in_tree(&tree, record, &spans, is_shared, work, &mut self.splices))
                .unwrap_or_default();
        }
        let header = |lines: &Range<u64>| work.part.header_above("", lines.start);
        let pieces = window.pieces_of(record, text, header(&own.lines()).is_some());
        let (own, text_of) = (&pieces[0], |lines: &Range<u64>| &text[window.span_of_lines(lines)]);
        let TextRecord { mut fields, room, delimiter } = line_fields(text_of(own), header(own));
        let room = if self.is_sql { FieldRoom::None } else { room };
        let own_len = fields.len();
        fields.extend(pieces[1..].iter().flat_map(|it| line_fields(text_of(it), header(it)).fields));
        // More words at the end of a line would break code, a link or markup.
        let is_code = |field: &Field| {
            field.name.is_empty() && field.raw.contains(['(', ')', '[', ']', '<', '`', '&', '?'])
        };
        let own_room = match room {
            _ if is_shared => FieldRoom::Shared,
            FieldRoom::Line if fields.iter().any(is_code) => FieldRoom::None,
            room => room,
        };
        let amendment = amend(&fields, own_room, record, work.part, work.options());
        self.splices.extend(cell_splices(&amendment, &fields, text));
        let end_of = |field: usize| span_of(fields[field].raw, text).end;
        let mut tail = String::new();
        let width = split_fields(text_of(own).trim_end_matches(['\r', '\n']), delimiter).count();
        let names = header(own).filter(|_| room == FieldRoom::Column).map_or(0, |header| header.names.len());
        // A short row gets its missing fields only if something must stand in one, or after them.
        let is_in_tail = |field: usize| (width..names).contains(&field);
        let new_columns =
            header(own).filter(|_| names > 0).map_or(Vec::new(), |header| self.new_columns(header));
        if !new_columns.is_empty() || amendment.filled.iter().any(|it| is_in_tail(it.field)) {
            for field in width..names {
                let value = amendment
                    .filled
                    .iter()
                    .find(|it| it.field == field)
                    .map(|it| spelled(&it.value, delimiter));
                tail.extend([delimiter.to_string(), value.unwrap_or_default()]);
            }
        }
        for filled in amendment.filled.iter().filter(|it| !is_in_tail(it.field)) {
            self.splices.push(Splice {
                span: span_of(fields[filled.field].raw, text),
                text: spelled(&filled.value, delimiter),
            });
        }
        let with_delimiter = |new: Option<&NewField>| {
            format!("{delimiter}{}", new.map(|it| spelled(&it.value, delimiter)).unwrap_or_default())
        };
        if room == FieldRoom::Column {
            tail.extend(
                new_columns
                    .iter()
                    .map(|&name| with_delimiter(amendment.new.iter().find(|it| it.name == name))),
            );
            // A row with several puzzles is filled up once.
            let is_new_row = self.last_row.replace(own.start) != Some(own.start);
            self.splices
                .extend((!tail.is_empty() && is_new_row).then(|| Splice::insert(end_of(names - 1), tail)));
            return amendment.applied;
        }
        let last = (0..own_len).rfind(|&field| fields[field].name.is_empty());
        for new in &amendment.new {
            // Text in front of a grid is taken for its name, so a solution follows its puzzle at once.
            let after = if new.name == AddedField::Solution { amendment.puzzle_field } else { last };
            self.splices.extend(after.map(|field| Splice::insert(end_of(field), with_delimiter(Some(new)))));
        }
        amendment.applied
    }

    fn new_columns(&self, header: &TableHeader) -> Vec<AddedField> {
        self.work
            .options()
            .added
            .iter()
            .copied()
            .filter(|field| !header.names.iter().any(|name| field.is_named(name)))
            .collect()
    }

    fn add_columns(&mut self, header: &TableHeader) {
        let line = self.text[self.window.span_of_lines(&(header.line..header.line + 1))]
            .trim_end_matches(['\r', '\n']);
        let last = split_fields(line, header.delimiter)
            .take(header.names.len())
            .last()
            .filter(|_| !line.starts_with('|') && !self.is_sql);
        let quote = if last.is_some_and(|name| name.starts_with('"')) { "\"" } else { "" };
        let names = self
            .new_columns(header)
            .into_iter()
            .map(|it| format!("{}{quote}{}{quote}", header.delimiter, it.name()));
        let names: String = names.collect();
        self.splices.extend(
            last.filter(|_| !names.is_empty())
                .map(|last| Splice::insert(span_of(last, self.text).end, names)),
        );
    }

    fn correct_count(&mut self) {
        let mut lines =
            self.text.split(['\n', '\r']).map(|line| line.trim_matches([' ', '\t', ',', ';', '"']));
        let count = self.work.part.kept.to_string();
        if let Some(stated) = lines
            .find(|line| line.len() < 12 && line.parse::<u64>().is_ok())
            .filter(|it| it.parse() != Ok(self.work.part.kept))
        {
            self.splices.push(Splice { span: span_of(stated, self.text), text: count });
        }
    }

    fn cut_lines(&mut self, spans: &Spans) {
        let text = self.text;
        let blank_len = |piece: &str| if piece.trim().is_empty() { piece.len() } else { 0 };
        let gap_after = |at: usize| {
            text[at..].split_inclusive('\n').map(blank_len).take_while(|&len| len > 0).sum::<usize>()
        };
        let gap_before = |at: usize| {
            text[..at].split_inclusive('\n').rev().map(blank_len).take_while(|&len| len > 0).sum::<usize>()
        };
        let mut cuts: Vec<TextSpan> = Vec::new();
        for span in spans.all().iter().map(|span| with_closing_ruling(text, span)) {
            // Records of several lines may be parted by empty lines, and one such gap goes with each.
            let is_block =
                text[span.clone()].trim_end().contains('\n') || self.work.part.format == Some(Format::Grid);
            let start = cuts.pop_if(|last| last.end == span.start).map_or(span.start, |last| last.start);
            let end = span.end
                + if is_block && (start == 0 || gap_before(start) > 0) { gap_after(span.end) } else { 0 };
            let ends_text = is_block && self.window.is_last && span.end == text.len();
            cuts.push(if ends_text { start - gap_before(start) } else { start }..end);
        }
        self.splices.extend(cuts.into_iter().map(Splice::cut));
    }

    fn cut_shared(&mut self, SharedLines { kept, all }: &SharedLines) {
        let Some(range) = all.iter().flatten().next() else { return };
        let (span, text) = (self.window.span(range), self.text);
        if self.work.part.format == Some(Format::JsonLines) {
            let tree = Tree::new(text, span.clone(), TreeFormat::Json, Default::default());
            return tree.iter().for_each(|tree| cut_shared_in_tree(tree, &span, kept, &mut self.splices));
        }
        let record = line_fields(&text[span.clone()], self.header_above(range));
        let strays = match record.room {
            FieldRoom::Line if record.delimiter == ' ' => {
                return cut_stray_words(text, &span, kept, &mut self.splices);
            }
            FieldRoom::Line | FieldRoom::Column => {
                stray_grids(&record.fields, kept).into_iter().map(|at| record.fields[at].raw).collect()
            }
            _ => side_by_side(&text[span], all),
        };
        self.splices.extend(strays.into_iter().map(|part: &str| Splice::cut(span_of(part, text))));
    }
}

/// The ruling or the fence below a grid may not be in its range, although the one above it is.
fn with_closing_ruling(text: &str, span: &TextSpan) -> TextSpan {
    let (mut own, mut after) = (text[span.clone()].lines(), text[span.end..].split_inclusive('\n'));
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    if own.clone().filter(is_fence).count() % 2 == 1 {
        return span.start..span.end + after.next().filter(is_fence).map_or(0, str::len);
    }
    let top = own.next().filter(|top| {
        !top.contains(char::is_alphanumeric) && own.next_back().is_some_and(|last| last != *top)
    });
    let below = after.next().filter(|line| Some(line.trim_end()) == top.map(str::trim_end));
    span.start
        ..span.end
            + below.filter(|_| after.next().is_none_or(|line| line.trim().is_empty())).map_or(0, str::len)
}

/// The parts of some lines that hold the grids which are left out, among others beside them.
fn side_by_side<'a>(lines: &'a str, grids: &[Option<&InputRange>]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    for line in lines.lines() {
        let delimiter = ['\t', ',', ';'].into_iter().find(|&it| line.contains(it));
        // With no delimiter, the widest gaps part the grids.
        let mut gaps: Vec<_> = line
            .trim()
            .split(|it| it != ' ')
            .filter(|gap| gap.len() > 1)
            .map(|gap| span_of(gap, line))
            .collect();
        gaps.sort_by_key(|gap| std::cmp::Reverse(gap.len()));
        gaps.truncate(grids.len() - 1);
        gaps.sort_by_key(|gap| gap.start);
        for (at, range) in grids.iter().enumerate() {
            match (range, delimiter) {
                (Some(InputRange::Cells { columns, .. }), Some(delimiter)) => parts.extend(
                    split_fields(line, delimiter).take(columns.end as usize).skip(columns.start as usize),
                ),
                (Some(_), None) if gaps.len() + 1 == grids.len() => {
                    let has_kept_before = grids[..at].iter().any(Option::is_none);
                    let (before, after) = (at.checked_sub(1).map(|at| &gaps[at]), gaps.get(at));
                    parts.push(match has_kept_before {
                        true => {
                            &line
                                [before.map_or(0, |gap| gap.start)..after.map_or(line.len(), |gap| gap.start)]
                        }
                        false => {
                            &line[before.map_or(0, |gap| gap.end)..after.map_or(line.len(), |gap| gap.end)]
                        }
                    });
                }
                _ => {}
            }
        }
    }
    parts
}
