//! One value: a field of a table, a string in JSON, or the text of an XML element.

use sudokud_core::grid::size_for;

use super::held::Next;
use super::inline::{self, Expected};
use super::line_kind::{clean, plain};
use super::line_record::write_pieces;
use super::plan::TextKind;
use super::remarks::name_and_value;
use super::running_text::TextReader;
use crate::formats::apps;
use crate::grid::RawGrid;
use crate::place::{Snippet, TextPlace};
use crate::record::{RecordKind, RecordPart, Records};
use crate::words::{Label, MentionedRules, Role, spells_out_rules};

/// Writes the grids that a value holds, or else the value as a property.
/// `has_lines` says that its line ends are the file's own, and not escapes.
#[inline]
pub fn read_value(label: Label, value: Snippet, has_lines: bool, size: usize, out: &mut Records) {
    if let Some(grid) = RawGrid::classic(value.text.as_bytes(), value.place) {
        return out.grid(label, Ok(grid));
    }
    let is_short = value.text.len() < 16 && !value.text.contains(['+', '\n']);
    // A list of a rule's cells may look like a grid.
    let is_rules = || match label.role {
        Role::Rules => !value.text.contains(".."),
        _ => spells_out_rules(value.text),
    };
    if !is_short && !is_rules() && read_grids(&label, value, has_lines, size, out) {
        return;
    }
    if !is_rules() {
        value.text.split('\n').for_each(|text| out.remainder(&label, Snippet { text, ..value }));
    }
    if value.text.starts_with('{') && value.text.contains(':') {
        read_pairs(label, value, out);
    } else {
        out.property(&label, value.part(value.text.trim()));
    }
}

/// A value may be an object in its turn, as in `"metadata": "{'variant': 'X'}"`.
fn read_pairs(label: Label, value: Snippet, out: &mut Records) {
    out.open(RecordKind::Fields, label);
    for part in value.text.split(',') {
        let (name, text) = name_and_value(part).unwrap_or(("", part));
        match out.label(name) {
            label if matches!(label.role, Role::Puzzle | Role::Grid) || name.is_empty() => {
                out.remark(value.part(text))
            }
            label => out.property(&label, value.part(text)),
        }
    }
    out.close(value.place);
}

fn read_grids(label: &Label, value: Snippet, has_lines: bool, size: usize, out: &mut Records) -> bool {
    let text = plain(value.text);
    let value = Snippet { text: &text, ..value };
    if !text.contains(|symbol: char| symbol.is_ascii_digit() || ".-_".contains(symbol))
        && text.contains(' ')
        && text.contains(char::is_lowercase)
    {
        return false;
    } else if !text.contains('\n') || text.starts_with("version: ") {
        if let Some(puzzle) = apps::parse(value) {
            // Under `cages`, a killer's text belongs to the givens beside it.
            match label.role == Role::Rule
                && MentionedRules::of(&label.name) == MentionedRules::of("cage")
                && puzzle.has_no_givens()
            {
                true => out.push(RecordPart::Rules(puzzle.rules)),
                false => puzzle.write(label, value, out),
            }
            return true;
        }
        // An id of 16 digits is no 4x4 grid.
        let is_id = matches!(label.role, Role::Id | Role::Unrelated);
        // The letters of a small map look like a word, unless its size is expected.
        let size =
            size_for(text.trim().len()).filter(|_| label.role == Role::Map && label.is_exact).unwrap_or(size);
        let expected = Expected { size, least_cells: if is_id { 81 } else { 16 }, has_index: false };
        let mut pieces = inline::find(value, expected);
        pieces.retain(|piece| piece.content.is_ok() || !is_id);
        match &pieces[..] {
            [] => return false,
            [piece] if piece.text.len() + 4 >= text.trim().len() => {
                out.grid(label.clone(), pieces.remove(0).content)
            }
            _ => write_pieces(label.clone(), value, pieces, out),
        }
        return true;
    }
    let place = |index: u64| {
        if has_lines && index > 0 { TextPlace::start_of(value.place.line + index) } else { value.place }
    };
    read_rows(
        label,
        (0..).zip(text.split('\n')).map(|(index, line)| Snippet::unquoted(line, place(index))),
        out,
    )
}

/// Reads the lines of one value as a text of their own, and says whether it has a grid.
pub fn read_rows<'a>(label: &Label, lines: impl Iterator<Item = Snippet<'a>>, out: &mut Records) -> bool {
    out.try_record(RecordKind::Text, label.clone(), |out| {
        let (mut prose, mut start) = (TextReader::new(TextKind::EMBEDDED), None);
        for line in lines {
            start.get_or_insert(line.place);
            prose.read_line(Snippet { text: &clean(line.text), ..line }, out);
        }
        // Two numbers in two lines are a 2x2 grid only where a grid is expected.
        let is_expected = matches!(label.role, Role::Puzzle | Role::Grid | Role::Solution | Role::Map)
            || label.name.is_empty();
        prose.previous = prose.previous.or((!is_expected).then_some(Next::OtherPuzzle));
        prose.flush(Next::End, out);
        start.unwrap_or(TextPlace::start_of(1))
    })
}
