//! Works out the edits of a workbook or a database, and writes a workbook again with them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io;

use sudokud_read::{CellValue, Format, InputRange, Sheet, SheetCell};

use crate::export::convert::WorkbookWriter;
use crate::export::error::{go_on, hold};
use crate::export::fields::{
    CellPlace, Field, FieldRoom, NewValue, amend, cells_in, sheet_record, stray_grids,
};
use crate::export::ledger::{Applied, Ledger};
use crate::export::record::{KeptPuzzle, LoggedRecord};
use crate::export::source::PartWork;

/// About the memory that a record and its edits take.
const BYTES_PER_RECORD: usize = 700;

#[derive(Default)]
pub struct SheetEdits {
    pub removed_rows: BTreeSet<u64>,
    /// `None` empties a cell.
    pub cells: BTreeMap<CellPlace, Option<NewValue>>,
}

impl SheetEdits {
    pub fn is_empty(&self) -> bool {
        self.removed_rows.is_empty() && self.cells.is_empty()
    }
}

/// A range on one of the sheets.
struct SheetRange<'a> {
    sheet: usize,
    range: &'a InputRange,
}

struct SheetEditor<'a> {
    work: PartWork<'a>,
    sheets: &'a [Sheet],
    /// For each sheet.
    edits: Vec<SheetEdits>,
    first_free_columns: Vec<u32>,
}

/// The edits of each sheet.
pub fn plan_edits(sheets: &[Sheet], work: PartWork, ledger: &mut Ledger) -> io::Result<Vec<SheetEdits>> {
    let records: Vec<_> = work.records().collect::<io::Result<_>>()?;
    hold(&work.read.supervision, records.len() * BYTES_PER_RECORD)?;
    let free_column = |sheet: &Sheet| sheet.cells.iter().map(|cell| cell.column + 1).max().unwrap_or(0);
    let (edits, first_free_columns) =
        sheets.iter().map(|sheet| (SheetEdits::default(), free_column(sheet))).unzip();
    let mut editor = SheetEditor { work, sheets, edits, first_free_columns };
    let (mut kept_in_rows, mut cut) = (HashMap::<_, Vec<&KeptPuzzle>>::new(), Vec::new());
    for (index, record) in records.iter().enumerate() {
        go_on(&work.read.supervision)?;
        let is_beside = |other: Option<&LoggedRecord>| {
            other.is_some_and(|it| (&it.sheet, it.line) == (&record.sheet, record.line))
        };
        let is_shared = is_beside(records.get(index.wrapping_sub(1))) || is_beside(records.get(index + 1));
        let ranges = editor.ranges_of(record);
        let applied = editor.amend(record, &ranges, is_shared);
        ledger.note(work.part, record, &applied)?;
        match record.kept().filter(|_| applied.dropped.is_none()) {
            Some(puzzle) => ranges
                .iter()
                .flat_map(|it| it.range.lines().map(|line| (it.sheet, line)))
                .for_each(|row| kept_in_rows.entry(row).or_default().push(puzzle)),
            None => cut.extend(ranges),
        }
    }
    for SheetRange { sheet, range } in cut {
        let kept = range.lines().find_map(|line| kept_in_rows.get(&(sheet, line)));
        let record = sheet_record(&sheets[sheet], range, work.part);
        let emptied = match (range, kept) {
            (InputRange::Cells { .. }, _) => record.places,
            (_, Some(kept)) => {
                stray_grids(&record.fields, kept).into_iter().map(|at| record.places[at]).collect()
            }
            (_, None) => {
                editor.edits[sheet].removed_rows.extend(range.lines());
                continue;
            }
        };
        editor.edits[sheet].cells.extend(emptied.into_iter().map(|place| (place, None)));
    }
    Ok(editor.edits)
}

impl<'a> SheetEditor<'a> {
    fn index_of(&self, name: &str) -> Option<usize> {
        self.sheets.iter().position(|sheet| sheet.name.as_deref() == Some(name))
    }

    fn ranges_of<'r>(&self, record: &'r LoggedRecord) -> Vec<SheetRange<'r>> {
        let on_sheet = |range: &'r InputRange| match range {
            InputRange::OnSheet(name, range) => Some(SheetRange { sheet: self.index_of(name)?, range }),
            range => Some(SheetRange { sheet: self.index_of(&record.sheet)?, range }),
        };
        record.ranges.iter().filter_map(on_sheet).collect()
    }

    fn amend(&mut self, record: &LoggedRecord, ranges: &[SheetRange], is_shared: bool) -> Applied {
        let (work, options) = (self.work, self.work.options());
        let Some(own) = ranges.first().filter(|_| record.kept().is_some() && options.may_change_records())
        else {
            return Applied::default();
        };
        let (mut fields, mut places, mut own_room) = (Vec::<Field>::new(), Vec::new(), None);
        for SheetRange { sheet, range } in ranges {
            let found = sheet_record(&self.sheets[*sheet], range, work.part);
            own_room.get_or_insert(if is_shared { FieldRoom::Shared } else { found.room });
            fields.extend(found.fields);
            places.extend(found.places.into_iter().map(|place| (*sheet, place)));
        }
        let mut amendment = amend(&fields, own_room.unwrap_or(FieldRoom::None), record, work.part, options);
        let mut texts = BTreeMap::new();
        amendment.cells.sort_by_key(|edit| std::cmp::Reverse(edit.span.start));
        for edit in &amendment.cells {
            let text: &mut String = texts.entry(edit.field).or_insert_with(|| fields[edit.field].raw.into());
            text.replace_range(edit.span.clone(), &edit.text);
        }
        let is_digit = |text: &str| text.len() <= 2 && text.parse::<u8>().is_ok();
        let edited = texts.into_iter().map(|(field, text)| {
            (field, if is_digit(&text) { NewValue::Number(text) } else { NewValue::Text(text) })
        });
        for (field, value) in edited.chain(amendment.filled.into_iter().map(|it| (it.field, it.value))) {
            self.edits[places[field].0].cells.insert(places[field].1, Some(value));
        }
        let (sheet, line) = (&self.sheets[own.sheet], own.range.lines().start);
        let header = work.part.header_above(&record.sheet, line).map(|header| header.line);
        let names = header.map_or(&[][..], |line| cells_in(sheet, line..line + 1));
        let new_columns =
            options.added.iter().filter(|field| !names.iter().any(|name| field.is_named(name.text.trim())));
        for (column, name) in (self.first_free_columns[own.sheet]..).zip(new_columns) {
            let Some(new) = amendment.new.iter().find(|new| new.name == *name) else { continue };
            let cells = &mut self.edits[own.sheet].cells;
            cells.insert(CellPlace { line, column }, Some(new.value.clone()));
            cells.extend(
                header.map(|line| (CellPlace { line, column }, Some(NewValue::Text(name.name().into())))),
            );
        }
        amendment.applied
    }
}

pub fn write_workbook(
    sheets: &[Sheet],
    edits: &[SheetEdits],
    format: Format,
    work: PartWork,
    out: &File,
) -> io::Result<()> {
    let mut writer = WorkbookWriter::new(format, out, &work.options().spool)?;
    for (sheet, edits) in sheets.iter().zip(edits) {
        writer.start_sheet(sheet.name.as_deref().unwrap_or_default(), sheet.is_hidden)?;
        let new_cell = |(&CellPlace { line, column }, value): (&CellPlace, &Option<NewValue>)| {
            let (NewValue::Text(text) | NewValue::Number(text) | NewValue::Raw(text)) = value.as_ref()?;
            let number = text.parse().ok().filter(|_| matches!(value, Some(NewValue::Number(_))));
            Some(SheetCell {
                line,
                column,
                text: text.into(),
                value: number.map_or(CellValue::Text, CellValue::Number),
            })
        };
        let new: Vec<_> = edits.cells.iter().filter_map(new_cell).collect();
        let old = sheet
            .cells
            .iter()
            .filter(|it| !edits.cells.contains_key(&CellPlace { line: it.line, column: it.column }));
        let mut cells: Vec<_> =
            old.chain(&new).filter(|cell| !edits.removed_rows.contains(&cell.line)).collect();
        cells.sort_by_key(|cell| (cell.line, cell.column));
        let removed: Vec<_> = edits.removed_rows.iter().collect();
        for cell in cells {
            go_on(&work.read.supervision)?;
            let line = cell.line - removed.partition_point(|&&line| line < cell.line) as u64;
            writer.add(&SheetCell { line, ..cell.clone() })?;
        }
    }
    writer.finish()
}
