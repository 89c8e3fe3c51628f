//! Picks the editor for one file, or one member of a zip archive.

use std::fs::File;

use sudokud_read::{CellValue, Format, UnparsedFile};

use super::database::write_database;
use super::sheets::{SheetEdits, plan_edits, write_workbook};
use super::text::edit_text;
use crate::export::error::ExportError;
use crate::export::ledger::Ledger;
use crate::export::source::{ByteSource, PartWork};
use crate::spell::counted;

const STYLES_NOT_KEPT: &str = "The workbook keeps every sheet and value. Styles, charts, links and comments are not kept, and a formula leaves its result.";

/// Returns whether anything was changed. If not, `out` is empty or has the same bytes as the input.
/// `new_format` is for a workbook that is to be saved as another kind.
pub fn edit_part(
    source: ByteSource,
    work: PartWork,
    new_format: Option<Format>,
    out: &File,
    ledger: &mut Ledger,
) -> Result<bool, ExportError> {
    let (part, options) = (work.part, work.options());
    let format = part.format.ok_or(ExportError::NotWhole)?;
    let new_format = new_format.filter(|new| *new != format);
    let has_repair =
        || work.records().flatten().any(|record| record.kept().is_some_and(|puzzle| puzzle.has_repair()));
    let is_editable = !matches!(
        new_format.unwrap_or(format),
        Format::Html | Format::Docx | Format::Xls | Format::Photo | Format::Pdf
    );
    let may_change = !part.left_out.is_empty()
        || part.has_unread_part
        || part.states_count
        || new_format.is_some()
        || !options.added.is_empty()
        || options.fixes && (is_editable || has_repair());
    ledger.start(part);
    if !may_change {
        work.note_all(ledger)?;
        return Ok(false);
    } else if !is_editable {
        return Err(ExportError::NotEditable(format));
    }
    let sheets = match work.open(source)? {
        UnparsedFile::Text(input, encoding) => return edit_text(input, encoding, work, out, ledger),
        UnparsedFile::Sheets(sheets) if !part.has_unread_part => sheets,
        _ => return Err(ExportError::NotWhole),
    };
    let edits = plan_edits(&sheets, work, ledger)?;
    if edits.iter().all(SheetEdits::is_empty) && new_format.is_none() {
        return Ok(false);
    } else if format == Format::Sqlite {
        drop(sheets);
        write_database(source, &edits, work, out)?;
    } else {
        write_workbook(&sheets, &edits, new_format.unwrap_or(format), work, out)?;
        ledger.counts.remarks.insert(STYLES_NOT_KEPT.into());
        let unsaved = sheets
            .iter()
            .flat_map(|sheet| &sheet.cells)
            .filter(|cell| cell.value == CellValue::Unsaved)
            .count();
        if unsaved > 0 {
            let formulas = counted(unsaved as u64, "formula");
            ledger.counts.remarks.insert(format!(
                "{} has {formulas} with no saved result. Those cells are now empty.",
                part.file
            ));
        }
    }
    Ok(true)
}
