//! Lists the ways in which some lines might be a grid.

use sudokud_core::grid::MAX_SIZE;

use super::rows::{BlockLine, Reading, Surroundings, counts_up, is_stray};
use super::style::RowStyle;
use crate::formats::text::line_kind::{DELIMITERS, LineKind, is_wall};
use crate::grid::Mark;

/// Whether a line numbers or letters the columns.
pub fn is_header(line: BlockLine) -> bool {
    let labels = line.row.split(|symbol: char| !symbol.is_alphanumeric()).filter(|label| !label.is_empty());
    counts_up(
        labels.map(|label| {
            Mark::of(label.trim_start_matches(|it: char| it.is_alphabetic() && label.len() > 1))
        }),
    )
}

/// Whether a line in front of a grid is no part of it.
pub fn may_precede(line: BlockLine, reading: Reading) -> bool {
    match reading.style {
        _ if is_header(line) && line.row.len() >= 2 * reading.size - 1 => true,
        // A title may have its number in the next field. With more numbers, it is a row with a mistyped cell.
        RowStyle::Delimited(delimiter) if line.row.contains(delimiter) => {
            let numbers = line.row.split(delimiter).filter(|field| Mark::of(field.trim()).number().is_some());
            line.row.contains(char::is_lowercase) && numbers.count() <= 1
        }
        RowStyle::Barred { .. } | RowStyle::Walled => !line.row.contains(is_wall),
        RowStyle::Stripped | RowStyle::Pitched => !line.row.contains(' ') && is_stray(line, reading.size),
        _ => is_stray(line, reading.size),
    }
}

/// The readings that are worth trying, starting with the likeliest.
pub fn readings(lines: &[BlockLine], around: Surroundings) -> Vec<Reading> {
    let paragraph = || lines.iter().take(26).take_while(|line| line.kind != LineKind::Title);
    let sample = || {
        paragraph().enumerate().filter(|(at, line)| *at == 0 || line.kind == LineKind::Content).map(|it| it.1)
    };
    let has = |is_wanted: &dyn Fn(char) -> bool| sample().take(3).any(|line| line.row.contains(is_wanted));
    let width = |style: RowStyle, line: &BlockLine| {
        let mut cells = Vec::new();
        style.split(line.row, 9, &mut cells).map(|()| cells.len())
    };
    let mut readings = Vec::new();
    let mut add = |style, size: usize, across| {
        let is_allowed = size >= 4
            || around.widest_line.is_some_and(|widest| widest <= lines[0].row.len() + usize::from(size > 1));
        let reading = Reading { style, size, across, is_labelled: false };
        if (1..=MAX_SIZE).contains(&size) && is_allowed && !readings.contains(&reading) {
            readings.push(reading);
        }
    };
    for style in
        [RowStyle::Spaced, RowStyle::Grouped, RowStyle::Compact].into_iter().filter(|_| !around.is_sheet)
    {
        for width in sample().take(2).filter_map(|line| width(style, line)) {
            add(style, if width == 18 { 0 } else { width }, 1);
            [9, 16, 6, 4]
                .into_iter()
                .filter(|size| width % size == 0 && style != RowStyle::Compact)
                .for_each(|size| add(style, size, width / size));
            add(style, width, 1);
        }
    }
    let delimited = DELIMITERS
        .into_iter()
        .filter(|&it| if around.is_sheet { it == '\t' } else { has(&|symbol| symbol == it) });
    let barred =
        [false, true].map(|doubles| RowStyle::Barred { doubles }).into_iter().filter(|_| has(&is_wall));
    for style in delimited.map(RowStyle::Delimited).chain(barred) {
        let widest = sample().take(9).filter_map(|line| width(style, line)).max().unwrap_or(0);
        let margins = if around.is_sheet {
            &[][..]
        } else if style.may_be_padded() {
            // With a margin, a part of a 4x4 grid would pass for a smaller one.
            if widest > 4 { &[0, 1][..] } else { &[0] }
        } else {
            &[2, 0]
        };
        // Ten columns with no digit over 9 are a 9x9 grid with a margin.
        let is_large = sample().any(|line| {
            line.row
                .split(|it: char| !it.is_alphanumeric())
                .any(|it| Mark::of(it).value().is_some_and(|it| (10..=35).contains(&it)))
        });
        let exact = margins.iter().map(|margin| widest.saturating_sub(*margin));
        exact
            .filter(|&size| size <= 9 || is_large || [16, 25].contains(&size))
            .for_each(|size| add(style, size, 1));
        let others: &[usize] =
            if around.is_sheet { &[4, 6, 9, 5, 7, 8, 10, 12, 16, 25] } else { &[4, 6, 9, 12, 16, 25] };
        others.iter().for_each(|&size| add(style, size, 1));
    }
    if has(&is_wall) && !around.is_sheet {
        [9, 4, 6, 8, 10, 12, 16, 25].into_iter().for_each(|size| add(RowStyle::Walled, size, 1));
    }
    let has_spaces = !around.is_sheet && sample().any(|line| line.row.contains(' '));
    for style in [RowStyle::Stripped, RowStyle::Pitched].into_iter().filter(|_| has_spaces) {
        let widest = sample().filter_map(|line| width(style, line)).max().unwrap_or(0);
        (widest..widest + 3).for_each(|size| add(style, size, 1));
    }
    let labelled = readings.iter().filter(|it| it.across == 1).filter_map(|&reading| match reading.style {
        RowStyle::Spaced if reading.size > 6 => {
            Some(Reading { size: reading.size - 1, is_labelled: true, ..reading })
        }
        style => {
            (style.has_fields() && reading.size >= 6).then_some(Reading { is_labelled: true, ..reading })
        }
    });
    readings.iter().copied().chain(labelled).collect()
}
