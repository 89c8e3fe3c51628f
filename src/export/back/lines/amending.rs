//! Writes repairs, added fields and a corrected count into lines that stay.

use std::ops::Range;

use sudokud_read::{Format, TableHeader, split_fields};

use super::edits::WindowEdits;
use crate::export::back::splice::{Splice, cell_splices};
use crate::export::back::tree::amend_in_tree;
use crate::export::convert::spreadsheet_text;
use crate::export::fields::{
    Field, FieldRoom, LONGEST_SHARED_RECORD, NewField, NewValue, TextRecord, Tree, TreeFormat, amend,
    line_fields, span_of,
};
use crate::export::ledger::Applied;
use crate::export::options::AddedField;
use crate::export::record::LoggedRecord;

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

impl WindowEdits<'_> {
    pub fn amend(&mut self, record: &LoggedRecord, is_shared: bool) -> Applied {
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

    pub fn add_columns(&mut self, header: &TableHeader) {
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

    pub fn correct_count(&mut self) {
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
}
