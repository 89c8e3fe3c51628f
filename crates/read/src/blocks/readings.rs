//! Chooses how a block of lines is to be read, or says why it cannot be.

use sudokud_core::grid::MAX_SIZE;

use super::line::{Line, LineKind};
use super::shape::{self, BlockMatch, RowFormat};
use super::style::RowStyle;
use crate::alphabet;
use crate::batch::ReadPurpose;
use crate::note::Note;
use crate::record::Mark;
use crate::text;

const STYLES: [RowStyle; 10] = [
    RowStyle::Compact,
    RowStyle::Delimited('\t'),
    RowStyle::Delimited(';'),
    RowStyle::Delimited(','),
    RowStyle::Delimited('|'),
    RowStyle::Spaced,
    RowStyle::Grouped,
    RowStyle::Walled,
    RowStyle::Stripped,
    RowStyle::Pitched,
];

/// The row formats that are worth trying, starting with the likeliest.
fn candidates(lines: &[Line]) -> Vec<RowFormat> {
    let section = lines.iter().take_while(|line| line.kind != LineKind::Title);
    let sample: Vec<_> =
        section.filter(|line| !line.text.is_empty() && line.kind != LineKind::Comment).take(30).collect();
    let mut readings = Vec::new();
    for style in STYLES {
        let rows: Vec<_> = sample.iter().filter_map(|line| style.cells(line.body())).collect();
        let mut sizes: Vec<usize> = rows.iter().map(Vec::len).collect();
        let mut indents = vec![0];
        let (shortest, longest) =
            (sizes.iter().min().map_or(1, |&len| len), sizes.iter().max().map_or(0, |&len| len));
        let common = [4, 6, 9, 12, 16, 25];
        match style {
            RowStyle::Walled if sample.iter().any(|line| line.text.contains(text::is_wall)) => {
                sizes.extend([4, 6, 8, 9, 10, 12, 16, 25])
            }
            RowStyle::Stripped | RowStyle::Pitched if longest > 0 => sizes.extend(
                [longest + 1, longest + 2]
                    .into_iter()
                    .chain(common)
                    .filter(|&size| size + 2 >= shortest && size <= sample.len() * 2),
            ),
            RowStyle::Delimited(delimiter) if longest > 0 => {
                let filled = sample
                    .iter()
                    .filter(|line| line.kind == LineKind::Content && line.text.contains(delimiter));
                let margin = filled
                    .map(|line| {
                        line.text.split(delimiter).take_while(|field| field.trim().is_empty()).count()
                    })
                    .min()
                    .unwrap_or(0);
                let framed = delimiter == '|'
                    && margin > 0
                    && sample.iter().all(|line| {
                        line.kind != LineKind::Content
                            || line.text.trim_end().ends_with('|')
                            || !line.text.contains('|')
                    });
                // A frame takes one field at each end. Otherwise the grid ends in the last column.
                indents = if framed { vec![1, 0] } else { vec![0, margin, margin.saturating_sub(1)] };
                sizes.extend(
                    [longest - 1, longest.saturating_sub(2), longest.saturating_sub(margin)]
                        .into_iter()
                        .chain(common.into_iter().filter(|&size| size < longest + 3)),
                );
            }
            _ if sample.iter().any(|line| line.text.contains(text::LONG_DASH)) => sizes.extend(common),
            _ => {}
        }
        sizes.sort_unstable();
        sizes.dedup();
        indents.dedup();
        for &indent in &indents {
            let reading = |size, labelled| RowFormat { style, size, indent, labelled };
            let plain = sizes.iter().filter(|size| (1..=MAX_SIZE).contains(size));
            readings.extend(plain.map(|&size| reading(size, false)));
            if matches!(style, RowStyle::Delimited(_) | RowStyle::Spaced) {
                readings.extend(
                    [9, 12, 16, 25]
                        .into_iter()
                        .filter(|size| sizes.contains(&(size + 1)))
                        .map(|size| reading(size, true)),
                );
            }
        }
    }
    // Eleven lines of `530 070 000` and rulings are a 9x9 grid, not an 11x11 one with no digit over 9.
    let has_letters = sample.iter().any(|line| line.text.contains(char::is_alphabetic));
    let unlikely =
        |reading: &RowFormat| reading.style == RowStyle::Compact && reading.size > 9 && !has_letters;
    readings.sort_by_key(|reading| {
        (
            unlikely(reading),
            reading.style.is_lenient(),
            std::cmp::Reverse(reading.size + 2 * usize::from(reading.labelled)),
        )
    });
    readings
}

/// The first reading that gives a grid of good symbols, or else the first that gives a grid.
pub fn best_match(
    lines: &[Line],
    last: Option<RowFormat>,
    purpose: ReadPurpose,
    checked_to: &mut u64,
) -> Option<BlockMatch> {
    let is_sound = |found: &BlockMatch| match purpose {
        ReadPurpose::Puzzles => alphabet::decode(&found.grid, None).is_ok() || found.grid.is_map_like(),
        ReadPurpose::Map => {
            found.grid.marks().all(|mark| mark.to_string().starts_with(char::is_alphanumeric))
        }
    };
    if let Some(found) = last.and_then(|reading| shape::find(lines, reading, checked_to)).filter(is_sound) {
        return Some(found);
    }
    let mut flawed = None;
    for reading in candidates(lines) {
        let mut checked = 0;
        // Tiny grids are too easily seen in headers and in the pieces of a damaged larger grid.
        let stands_alone = |found: &BlockMatch| {
            reading.size >= 4
                || last.map_or_else(|| is_whole_section(lines, found), |last| last.size == reading.size)
        };
        match shape::find(lines, reading, &mut checked).filter(stands_alone) {
            Some(found) if is_sound(&found) => {
                *checked_to = checked;
                return Some(found);
            }
            // In a lenient or compact reading, walls and commas would only be bad symbols.
            Some(found)
                if flawed.is_none()
                    || flawed.as_ref().is_some_and(|first| bad_cells(first) > bad_cells(&found)) =>
            {
                flawed = Some(found)
            }
            _ => {}
        }
    }
    flawed
        .filter(|found| found.reading.size <= 3 || bad_cells(found) * 2 < 100 || purpose == ReadPurpose::Map)
}

/// The percentage of cells that are neither a letter, a number nor a blank.
fn bad_cells(found: &BlockMatch) -> usize {
    let good = |mark: &&Mark| mark.is_blank() || mark.to_string().chars().all(char::is_alphanumeric);
    100 - found.grid.marks().filter(good).count() * 100 / found.grid.cells.len()
}

fn is_whole_section(lines: &[Line], found: &BlockMatch) -> bool {
    let mut later = lines[found.end..].iter().filter(|line| line.kind == LineKind::Content).take(30);
    let width = lines[found.start].text.chars().count();
    later.all(|line| found.reading.size > 1 && line.text.chars().count() <= width)
}

pub struct MalformedBlock {
    /// How many lines it takes up.
    pub len: usize,
    pub rows: usize,
    pub is_candidates: bool,
    pub notes: Vec<Note>,
}

/// Explains the lines that start `lines` and make no grid.
pub fn diagnose(lines: &[Line], last: Option<RowFormat>, purpose: ReadPurpose) -> MalformedBlock {
    let is_edge = |line: &Line| {
        matches!(line.kind, LineKind::Gap | LineKind::Comment | LineKind::Title)
            && line.text.trim().len() + usize::from(line.text.len() < 2) > 0
    };
    let run_end =
        |from: usize| (from..lines.len()).find(|&index| is_edge(&lines[index])).unwrap_or(lines.len());
    let mut len = run_end(1);
    let strict = || {
        last.map(|reading| reading.style)
            .into_iter()
            .chain(STYLES[1..7].iter().copied())
            .filter(|style| !style.is_lenient())
    };
    let width_in = |style: RowStyle, line: &Line| match style.cells(line.body()) {
        Some(cells) if style == RowStyle::Delimited('|') && line.text.trim().starts_with('|') => {
            Some(cells.len().saturating_sub(2))
        }
        // `23` alone is two cells, not one number.
        Some(cells) if style == RowStyle::Spaced && cells.len() == 1 => None,
        cells => cells.map(|cells| cells.len()),
    };
    let content = || lines[..len].iter().filter(|line| line.kind == LineKind::Content).take(60);
    let usual_width = |style: RowStyle| {
        let widths: Vec<_> = content().filter_map(|line| width_in(style, line)).collect();
        let votes = |width: usize| widths.iter().filter(|&&other| other == width).count();
        let expected =
            |width: usize| last.is_some_and(|reading| reading.size == width) || width == content().count();
        widths.iter().map(|&width| (votes(width), expected(width), width)).max().unwrap_or_default()
    };
    let has_dividers = content().any(|line| {
        line.text.contains([',', ';', '\t', '|'])
            || line.text.len() > 6 && line.text.trim().chars().skip(1).step_by(2).all(|c| c == ' ')
    });
    let styles = strict().chain((!has_dividers).then_some(RowStyle::Compact));
    let style = styles
        .rev()
        .max_by_key(|&style| (usual_width(style).0, usual_width(style).1))
        .unwrap_or(RowStyle::Compact);
    let width = usual_width(style).2;
    let is_row = |line: &&Line| {
        line.kind == LineKind::Content
            || line.kind != LineKind::Comment
                && line.kind != LineKind::Title
                && !line.text.is_empty()
                && !line.text.contains('+')
                && width_in(style, line) == Some(width)
    };
    // Take in later bands, but not the next grid.
    while let Some(next) = (len..lines.len())
        .find(|&index| lines[index].kind != LineKind::Gap)
        .filter(|&index| !is_edge(&lines[index]))
    {
        let end = run_end(next + 1);
        if lines[..end].iter().filter(is_row).count() > width.min(MAX_SIZE) + usize::from(end - next > 1)
            || lines[..len].iter().filter(is_row).count() == 1 && end - next >= 4
        {
            break;
        }
        len = end;
    }
    let rows: Vec<&Line> = lines[..len].iter().filter(is_row).collect();
    let what = if purpose == ReadPurpose::Map { "box map" } else { "puzzle" };
    let first = rows.first().map_or(lines[0].number, |line| line.number);
    let is_candidates = purpose == ReadPurpose::Puzzles && is_candidate_grid(&rows);
    let uneven =
        (1..).zip(&rows).filter(|(_, line)| width > 0 && width_in(style, line) != Some(width)).take(20);
    let mut notes: Vec<_> = uneven.map(|(row, line)| {
        let has = width_in(style, line).map_or("cells that cannot be told apart".into(), |width| format!("{width} cell{}", if width == 1 { "" } else { "s" }));
        Note::at_line(line.number, format!("The {what} has uneven rows: row {row} has {has}, where {width} are expected. Give every row the same number of cells.")).quoting(&line.text)
    }).collect();
    let count = rows.len();
    if is_candidates {
        notes = vec![
            Note::at_line(
                first,
                "This is a grid of candidates (pencil marks), not a puzzle. Export the givens only.",
            )
            .quoting(&rows[0].text),
        ];
    } else if width > MAX_SIZE && count.abs_diff(width) <= 2 {
        notes = vec![Note::at_line(
            first,
            format!("The {what} is {count}x{width}, past the size limit of {MAX_SIZE}x{MAX_SIZE}."),
        )];
    } else if width > 0 && count != width && (notes.len() * 2 < count || notes.is_empty()) {
        let s = if count == 1 { "" } else { "s" };
        notes.push(Note::at_line(first, format!("The {what} is not square: it has {count} row{s} of {width} cells. Add or remove rows or cells until the two are equal.")).quoting(&lines[0].text));
    } else if notes.is_empty() {
        notes.push(Note::at_line(first, format!("These lines make no {what}: their cells cannot be told apart. Write one row a line, and one character a cell.")).quoting(&lines[0].text));
    }
    MalformedBlock { len, rows: count, is_candidates, notes }
}

fn is_candidate_grid(rows: &[&Line]) -> bool {
    let lists = |line: &&Line| {
        let cells: Vec<_> =
            line.text.split(|c: char| !c.is_alphanumeric()).filter(|cell| !cell.is_empty()).collect();
        let rising = |cell: &str| {
            cell.bytes().all(|byte| (b'1'..=b'9').contains(&byte))
                && cell.as_bytes().is_sorted_by(|a, b| a < b)
        };
        let sound =
            cells.len() == rows.len() && cells.iter().all(|cell| rising(cell.trim_start_matches('u')));
        sound.then(|| cells.iter().filter(|cell| cell.len() > 1).count())
    };
    rows.len() == 9 && rows.iter().map(lists).sum::<Option<usize>>().is_some_and(|lists| lists > 0)
}
