//! Says why some lines make no grid.

use sudokud_core::grid::MAX_SIZE;
use sudokud_faults::GridFault;

use super::readings::is_header;
use super::rows::{BlockLine, Reading, is_filled};
use super::style::RowStyle;
use crate::formats::text::line_kind::{LineKind, is_wall};
use crate::grid::{Damage, Mark, Remains};
use crate::note::Note;
use std::collections::BTreeSet;

pub struct Diagnosis {
    /// How many lines it takes up.
    pub len: usize,
    pub damage: Damage,
    pub rows: usize,
    /// The number of cells in most of its rows.
    pub width: usize,
    /// Most of its symbols could be cells.
    pub has_cells: bool,
    /// How many digits its first row has, each in a field of its own.
    pub first_digits: usize,
}

const STYLES: [RowStyle; 7] = [
    RowStyle::Delimited('\t'),
    RowStyle::Delimited(';'),
    RowStyle::Delimited(','),
    RowStyle::Barred { doubles: true },
    RowStyle::Spaced,
    RowStyle::Grouped,
    RowStyle::Compact,
];

fn width_in(style: RowStyle, line: &BlockLine) -> Option<usize> {
    let mut cells = Vec::new();
    style.split(line.row, 0, &mut cells)?;
    match style {
        RowStyle::Barred { .. } if line.row.trim().starts_with(is_wall) => cells.len().checked_sub(2),
        // `23` alone is two cells, and not one number.
        RowStyle::Spaced if cells.len() == 1 && line.row.trim().len() > 1 => None,
        _ => Some(cells.len()).filter(|&len| len > 1 || !style.has_fields()),
    }
}

/// Explains the lines that start `lines`.
pub fn diagnose(lines: &[BlockLine], last: Option<Reading>) -> Diagnosis {
    if let Some(drawn) = drawn_regions(lines) {
        return drawn;
    }
    let is_part = |line: &BlockLine| matches!(line.kind, LineKind::Content | LineKind::Bare);
    let is_void = |line: &BlockLine| line.row.bytes().all(|byte| b",;".contains(&byte));
    // One empty row of a spreadsheet may be a grid's, but two are a space.
    let ends = |at: usize| !is_part(&lines[at]) || lines[at..].iter().take(2).all(is_void);
    let paragraph_end = |from: usize| (from..lines.len()).find(|&at| ends(at)).unwrap_or(lines.len());
    let mut len = paragraph_end(1);
    let sample: Vec<_> = lines[..len].iter().filter(|line| line.kind == LineKind::Content).take(30).collect();
    let has_dividers = sample.iter().any(|line| {
        line.row.contains([',', ';', '\t', '|'])
            || line.row.len() > 6 && line.row.split(' ').all(|it| it.len() < 2)
    });
    let usual_width = |style: RowStyle| {
        let widths: Vec<_> = sample.iter().filter_map(|line| width_in(style, line)).collect();
        let votes = |width: usize| widths.iter().filter(|&&other| other == width).count();
        let is_expected = |width: usize| last.is_some_and(|it| it.size == width) || width == sample.len();
        widths.iter().map(|&width| (votes(width), is_expected(width), width)).max().unwrap_or_default()
    };
    let styles = STYLES.into_iter().filter(|&style| style != RowStyle::Compact || !has_dividers);
    let rank = |&style: &RowStyle| {
        (
            usual_width(style).0 * 2 > sample.len() && usual_width(style).2 > 3,
            usual_width(style).0,
            usual_width(style).1,
        )
    };
    let style = styles.rev().max_by_key(rank).unwrap_or(RowStyle::Compact);
    let width = usual_width(style).2;
    let is_row = |line: &&BlockLine| {
        line.kind == LineKind::Content
            || line.kind == LineKind::Bare && !line.row.contains('+') && width_in(style, line) == Some(width)
    };
    // Take in later bands, but not the next grid.
    while lines.get(len).is_some_and(|line| line.kind == LineKind::Gap)
        && lines.get(len + 1).is_some_and(is_part)
        && len < 80
    {
        let end = paragraph_end(len + 2);
        let (before, after) =
            (lines[..len].iter().filter(is_row).count(), lines[len..end].iter().filter(is_row).count());
        if before + after > width.min(MAX_SIZE) + usize::from(after > 1) || before == 1 && after >= 4 {
            break;
        }
        len = end;
    }
    let rows: Vec<&BlockLine> = lines[..len].iter().filter(is_row).collect();
    let symbols = || {
        rows.iter()
            .take(30)
            .flat_map(|line| line.row.chars())
            .filter(|it| it.is_alphanumeric() || "._-".contains(*it))
    };
    let note = |line: &BlockLine, fault: GridFault| Note { column: None, ..line.whole.note(fault) };
    let uneven =
        (1..).zip(&rows).filter(|(_, line)| width > 0 && width_in(style, line) != Some(width)).take(20);

    let mut notes: Vec<_> = uneven
        .map(|(row, line)| note(line, GridFault::UnevenRow { row, cells: width_in(style, line), width }))
        .collect();
    let (count, first) = (rows.len(), rows.first().copied().unwrap_or(&lines[0]));
    let mut remains = if count >= 3 { Remains::of_symbols(symbols()) } else { Remains::Puzzle };
    if is_candidate_grid(&rows) {
        (notes, remains) = (vec![note(first, GridFault::Candidates)], Remains::Candidates);
    } else if width > MAX_SIZE && count.abs_diff(width) <= 2 {
        notes = vec![Note::at_line(first.whole.place.line, GridFault::TooLarge { rows: count, width })];
    } else if width > 0 && count != width && (notes.len() * 2 < count || notes.is_empty()) {
        notes.push(note(first, GridFault::NotSquare { rows: count, width }));
    } else if notes.is_empty() {
        notes.push(note(first, GridFault::UnclearCells));
    }
    // Empty fields are blanks too.
    let has_empty_fields = style.has_fields() && symbols().count() * 10 < count.min(30) * width * 9;
    remains = if has_empty_fields && remains != Remains::Candidates { Remains::Puzzle } else { remains };
    let fitting = symbols().filter(|&symbol| Mark::of_char(symbol).fits(width.max(9))).count();
    let mut fields = Vec::new();
    style.split(first.row, 0, &mut fields);
    let is_notes = fields.iter().filter(|field| field.mark == Mark::NOTE).count()
        > fields.iter().filter(|it| is_filled(it)).count() + 1;
    let first_digits = fields.iter().filter(|field| field.mark.0.is_ascii_digit()).count();
    let has_cells = !is_notes && (remains == Remains::Map || fitting * 3 > symbols().count() * 2);
    Diagnosis { len, damage: Damage { notes, remains }, rows: count, width, has_cells, first_digits }
}

/// The first row of a sheet that has only digits, if such rows have three or more and do not line up as a list does.
pub fn loose_givens<'a, 'text>(lines: &'a [BlockLine<'text>]) -> Option<&'a BlockLine<'text>> {
    let is_given_or_empty = |field: &str| matches!(field.as_bytes(), [] | [b'0'..=b'9']);
    let rows = || {
        let content = lines.iter().filter(|line| line.kind == LineKind::Content && !is_header(**line));
        content.filter(|line| line.row.split('\t').all(is_given_or_empty))
    };
    let filled = |line: &BlockLine| line.row.split('\t').map(|field| !field.is_empty()).collect::<Vec<_>>();
    let first = rows().next()?;
    let givens: usize = rows().map(|line| line.row.matches(char::is_numeric).count()).sum();
    (givens >= 3 && rows().any(|line| filled(line) != filled(first))).then_some(first)
}

/// A framed grid whose walls stand at other places from row to row.
fn drawn_regions(lines: &[BlockLine]) -> Option<Diagnosis> {
    let is_row =
        |line: &BlockLine| line.row.trim().starts_with(is_wall) && line.row.trim().ends_with(is_wall);
    let is_part = |line: &&BlockLine| is_row(line) || matches!(line.kind, LineKind::Bare | LineKind::Gap);
    let block = &lines[..lines.iter().take(2 * MAX_SIZE).take_while(is_part).count()];
    let rows: Vec<_> = block.iter().filter(|line| is_row(line)).collect();
    let walls = |line: &&BlockLine| line.row.chars().map(is_wall).collect::<Vec<_>>();
    let walls: BTreeSet<_> = rows.iter().map(walls).collect();
    let width = walls.first()?.len();
    (walls.len() >= 3 && walls.iter().all(|row| row.len() == width)).then(|| {
        let damage = Damage::of_puzzle(Note { column: None, ..rows[0].whole.note(GridFault::DrawnWalls) });
        let size = rows.len().max(4);
        Diagnosis { len: block.len(), damage, rows: size, width: size, has_cells: true, first_digits: 0 }
    })
}

fn is_candidate_grid(rows: &[&BlockLine]) -> bool {
    let long_cells = |line: &&BlockLine| {
        let cells: Vec<_> =
            line.row.split(|symbol: char| !symbol.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let is_rising = |cell: &str| {
            cell.bytes().all(|byte| (b'1'..=b'9').contains(&byte))
                && cell.as_bytes().is_sorted_by(|a, b| a < b)
        };
        let is_sound = cells.len() == 9 && cells.iter().all(|cell| is_rising(cell.trim_start_matches('u')));
        is_sound.then(|| cells.iter().filter(|cell| cell.len() > 1).count())
    };
    rows.len() == 9 && rows.iter().map(long_cells).sum::<Option<usize>>().is_some_and(|count| count > 0)
}
