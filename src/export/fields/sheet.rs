//! The fields of a record on a sheet, or in a table of a database.

use std::ops::Range;

use sudokud_read::{CellValue, InputRange, Sheet, SheetCell};

use super::amend::FieldRoom;
use super::field::{Field, ValueKind};
use crate::export::sorted::SortedPart;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellPlace {
    pub line: u64,
    pub column: u32,
}

pub struct SheetRecord<'a> {
    pub fields: Vec<Field<'a>>,
    /// One for each field.
    pub places: Vec<CellPlace>,
    pub room: FieldRoom,
}

pub fn cells_in(sheet: &Sheet, lines: Range<u64>) -> &[SheetCell] {
    let start_of = |line: u64| sheet.cells.partition_point(|cell| cell.line < line);
    &sheet.cells[start_of(lines.start)..start_of(lines.end)]
}

pub fn sheet_record<'a>(sheet: &'a Sheet, range: &InputRange, part: &SortedPart) -> SheetRecord<'a> {
    let (mut places, mut names, mut room) = (Vec::new(), &[][..], FieldRoom::None);
    match range {
        InputRange::Cells { rows, columns } => places.extend(
            rows.clone().flat_map(|line| columns.clone().map(move |column| CellPlace { line, column })),
        ),
        InputRange::Lines(lines) => {
            let header = part.header_above(sheet.name.as_deref().unwrap_or_default(), lines.start);
            if lines.end - lines.start == 1 {
                names = header.map_or(names, |header| cells_in(sheet, header.line..header.line + 1));
                room = if header.is_some() { FieldRoom::Column } else { FieldRoom::Line };
            }
            places.extend(names.iter().map(|name| CellPlace { line: lines.start, column: name.column }));
            places.extend(
                cells_in(sheet, lines.clone())
                    .iter()
                    .map(|it| CellPlace { line: it.line, column: it.column }),
            );
            places.sort();
            places.dedup();
        }
        InputRange::Bytes(_) | InputRange::OnSheet(..) => {}
    }
    let in_column = |row: &'a [SheetCell], column: u32| {
        row.binary_search_by_key(&column, |it| it.column).ok().map(|at| &row[at])
    };
    let field = |&CellPlace { line, column }: &CellPlace| {
        let name = in_column(names, column).map_or("", |name| name.text.trim());
        let Some(cell) = in_column(cells_in(sheet, line..line + 1), column) else {
            return Field { kind: ValueKind::Null, ..Field::bare(name, "") };
        };
        let (text, kind) = match &cell.value {
            CellValue::Number(number) | CellValue::Hidden(number) | CellValue::Days(number)
                if number.is_finite() =>
            {
                (number.to_string().into(), ValueKind::Number)
            }
            CellValue::Flag(flag) => (flag.to_string().into(), ValueKind::Flag),
            CellValue::DateTime(time) => {
                (time.trim_end_matches(".000").trim_end_matches("T00:00:00").into(), ValueKind::Text)
            }
            CellValue::Unsaved => ("".into(), ValueKind::Null),
            CellValue::Bytes => (cell.text.as_str().into(), ValueKind::Bytes),
            _ => (cell.text.as_str().into(), ValueKind::Text),
        };
        Field { text, kind, ..Field::bare(name, &cell.text) }
    };
    SheetRecord { fields: places.iter().map(field).collect(), places, room }
}
