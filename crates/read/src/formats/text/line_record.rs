//! Writes the grids of one line as a record, with the names and the remarks around them.

use sudokud_faults::ReadingDoubt;

use super::inline::{Piece, is_separator};
use super::remarks::name_and_value;
use crate::grid::RawGrid;
use crate::note::{Note, Warning, WarningKind};
use crate::place::{Locator, Snippet};
use crate::record::{RecordKind, Records};
use crate::words::{Label, Role};

/// The id or the name in front of a grid.
pub fn name_before(text: &str) -> &str {
    text.trim_matches(is_separator)
}

pub fn grid_in_comment(line: Snippet, grid: &RawGrid) -> Warning {
    WarningKind::IgnoredField.at(Snippet { place: grid.place, ..line }.note(ReadingDoubt::GridInComment))
}

pub fn warn_of_other_size(grid: &mut RawGrid, usual: usize) {
    let size = grid.size;
    if size != usual {
        grid.warn(
            WarningKind::MixedSizes
                .at(Note::at_line(grid.place.line, ReadingDoubt::OtherSize { size, usual })),
        );
    }
}

/// Writes the grids of one line as a record. The text in front of each is its name.
pub fn write_pieces(label: Label, line: Snippet, pieces: Vec<Piece>, out: &mut Records) {
    let is_value = !label.name.is_empty();
    out.open(RecordKind::Fields, label);
    let (mut end, mut locator) = (0, Locator::new(line.place));
    let mut is_comment = false;
    for Piece { text, content } in pieces {
        let before = line.text.get(end..line.offset_of(text)).unwrap_or("");
        is_comment |= end > 0 && (before.contains("# ") || before.contains(" // "));
        let between = Snippet { text: before, place: locator.move_to(line.text, end), ..line };
        end = line.offset_of(text) + text.len();
        match content {
            Ok(grid) if is_comment && grid.size >= 6 && !grid.is_full() => {
                out.warn(grid_in_comment(line, &grid))
            }
            Err(_) if is_comment => {}
            content => {
                read_properties(between, false, out);
                let name = name_before(before);
                let label = Label { is_id: !is_value && !name.is_empty(), ..out.label(name) };
                out.grid(label, content);
            }
        }
    }
    read_properties(
        Snippet { text: &line.text[end..], place: locator.move_to(line.text, end), ..line },
        true,
        out,
    );
    out.close(line.place);
}

/// The text beside a grid may declare or mention a rule.
fn read_properties(text: Snippet, is_remark: bool, out: &mut Records) {
    let pairs = text.text.split([',', ';', '&', '#', '\t']).filter(|part| part.contains([':', '=']));
    let mut has_declared = false;
    for (name, value) in pairs.filter_map(name_and_value) {
        let label = Label::new(name.rsplit(' ').next().unwrap_or(name));
        if matches!(label.role, Role::Rules | Role::Kind | Role::Rule | Role::Unrelated) && !value.is_empty()
        {
            out.property(&label, Snippet { text: value, ..text });
            has_declared = true;
        }
    }
    if is_remark {
        out.grade_in(text.text);
    }
    if is_remark && !has_declared {
        out.remark(text);
    }
}
