//! Finds the whole grids within one line or one value, by what they look like.

use sudokud_core::grid::size_for;
use sudokud_faults::GridFault;

use super::line_kind::{DELIMITERS, LONG_DASH, is_wall, split_fields, unquote};
use crate::grid::{Content, Damage, Mark, RawGrid, WrittenCell, cells_of, is_rounded};
use crate::place::{Locator, Snippet};

/// What the text around a line says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expected {
    pub size: usize,
    /// Shorter text is never a grid. Among grids of several lines, 25 characters are a row.
    pub least_cells: usize,
    /// A line of separate cells starts with a number that is no cell.
    pub has_index: bool,
}

impl Expected {
    pub const ANY: Self = Self { size: 9, least_cells: 16, has_index: false };
    pub const AMONG_ROWS: Self = Self { least_cells: 36, ..Self::ANY };

    /// Among rows, a long run of separate cells is the rows of several grids side by side.
    fn least_separate_cells(self) -> usize {
        if self.least_cells > 25 { 60 } else { self.least_cells }
    }
}

pub struct Piece<'a> {
    pub text: &'a str,
    pub content: Content,
}

pub fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace()
        || matches!(
            symbol,
            ',' | ';' | ':' | '|' | '"' | '\'' | '`' | '=' | '[' | ']' | '(' | ')' | '{' | '}'
        )
}

/// Whether text that is no grid was surely meant as one of this size.
pub fn is_damaged(text: &str, size: usize) -> bool {
    let (len, cells) = (text.chars().count(), size * size);
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let blanks = text.chars().filter(|&symbol| symbol != '0' && Mark::of_char(symbol).is_blank()).count();
    // Shorter numbers are ids, times and fractions.
    let least = if blanks > 2 { 20 } else { 30 }.min(cells * 3 / 4).max(3);
    is_rounded(text)
        || len >= least
            && (digits > 0 || text.contains('.') && len * 2 > cells)
            && (digits + blanks) * 100 >= len * if size > 9 { 50 } else { 90 }
}

/// The grids and damaged grids in a text, in order.
pub fn find<'a>(line: Snippet<'a>, expected: Expected) -> Vec<Piece<'a>> {
    let mut finder = Finder { line, expected, locator: Locator::new(line.place), pieces: Vec::new() };
    if line.text.len() >= expected.least_cells.min(7)
        && !finder.take_spaced_blanks()
        && !finder.take_fields()
        && !finder.take_uneven_rows()
    {
        finder.take_tokens();
    }
    finder.pieces
}

struct Finder<'a> {
    line: Snippet<'a>,
    expected: Expected,
    locator: Locator,
    pieces: Vec<Piece<'a>>,
}

/// Appends one cell for each character. A long dash is so many blanks.
pub fn push_chars<'a>(text: &'a str, hyphens: usize, cells: &mut Vec<WrittenCell<'a>>) {
    cells.reserve(text.len());
    for cell in cells_of(text) {
        match cell.mark == Mark::WORD && cell.text.starts_with(LONG_DASH) {
            true => cells.extend((0..hyphens).map(|_| WrittenCell { mark: Mark(b'-'), ..cell })),
            false => cells.push(cell),
        }
    }
}

impl<'a> Finder<'a> {
    fn locate(&mut self, part: &'a str) -> Snippet<'a> {
        let place = self.locator.move_to(self.line.text, self.line.offset_of(part));
        Snippet { text: part, place, line: self.line.line }
    }

    /// The text from the first cell to the last.
    fn span(&self, cells: &[WrittenCell]) -> &'a str {
        let last = cells[cells.len() - 1].text;
        self.line
            .text
            .get(self.line.offset_of(cells[0].text)..self.line.offset_of(last) + last.len())
            .unwrap_or("")
    }

    fn take_grid(&mut self, cells: &[WrittenCell]) -> bool {
        if size_for(cells.len()).is_none() || cells.len() < self.expected.least_cells {
            return false;
        }
        let text = self.span(cells);
        let start = self.locate(text);
        let Some(grid) = RawGrid::new(cells, |index| start.part(cells[index].text)) else { return false };
        let least_percent = if grid.size == self.expected.size {
            70
        } else if grid.size >= 9 {
            90
        } else {
            100
        };
        // Sixteen letters alone may be a word. Beside sixteen cells they are a map.
        let has_puzzle = self.line.text.len() > 2 * cells.len() || self.expected.size == grid.size;
        let is_grid =
            grid.is_plausible(least_percent) || has_puzzle && (grid.is_map_like() || grid.has_even_labels());
        self.pieces.extend(is_grid.then_some(Piece { text, content: Ok(grid) }));
        is_grid
    }

    /// In such a line, the givens may number 16 or 25 by chance, so this reading comes first.
    fn take_spaced_blanks(&mut self) -> bool {
        let text = self.line.text;
        let is_size = size_for(text.len()).is_some_and(|size| size >= 6 || size == self.expected.size);
        is_size
            && text.contains(' ')
            && !text.trim().is_empty()
            && text.bytes().all(|byte| matches!(byte, b' ' | b'1'..=b'9' | b'A'..=b'P' | b'-' | b'_'))
            && text.bytes().skip(1).step_by(2).any(|byte| byte != b' ')
            && self.take_grid(&cells_of(text).collect::<Vec<_>>())
    }

    /// Cells between commas, semicolons or tabs, where an empty field is a blank.
    fn take_fields(&mut self) -> bool {
        let text = self.line.text;
        let least = self.expected.least_separate_cells();
        let is_common = |delimiter: &char| text.matches(*delimiter).nth(least.saturating_sub(2)).is_some();
        let Some(delimiter) = DELIMITERS.into_iter().find(is_common) else { return false };
        let cell = |field| WrittenCell { mark: Mark::of(unquote(field).trim()), text: unquote(field) };
        let fields: Vec<_> =
            split_fields(text, delimiter).skip(self.expected.has_index.into()).map(cell).collect();
        // Where blanks are spelled out, an empty field is a cell that went missing.
        let is_spelled = fields.iter().any(|cell| cell.mark != Mark::EMPTY && cell.mark.is_blank());
        let is_long = |cell: &WrittenCell| cell.text.len() >= 30;
        if is_spelled || fields.iter().all(|cell| cell.mark == Mark::EMPTY) || fields.iter().any(is_long) {
            return false;
        }
        let mut runs = fields.split(|cell| cell.mark == Mark::WORD).filter(|run| run.len() >= least);
        runs.next().is_some_and(|run| {
            self.take_grids(run)
                || run[run.len() - 1].mark == Mark::EMPTY && self.take_grids(&run[..run.len() - 1])
        })
    }

    /// A line of rows, of which one has a cell too many or too few.
    fn take_uneven_rows(&mut self) -> bool {
        let (size, text) = (self.expected.size, self.line.text.trim());
        let rows = || text.split([' ', '/', '|']).filter(|row| !row.is_empty());
        let mut uneven = (1..).zip(rows()).filter(|(_, row)| row.len() != size);
        let (Some((number, row)), None) = (uneven.next(), uneven.next()) else { return false };
        let is_slip = rows().count() == size
            && row.len().abs_diff(size) <= 2
            && is_damaged(&rows().collect::<String>(), size);
        if is_slip {
            let note = self.locate(row).note(GridFault::UnevenRow {
                row: number,
                cells: Some(row.len()),
                width: size,
            });
            self.pieces.push(Piece { text, content: Err(Damage::of_puzzle(note)) });
        }
        is_slip
    }

    /// One grid, or a puzzle and its solution with nothing between them.
    fn take_grids(&mut self, cells: &[WrittenCell]) -> bool {
        let (first, second) = cells.split_at(cells.len() / 2);
        let is_pair = first.len() == second.len() && first.len() >= 36;
        self.take_grid(cells)
            || is_pair && self.take_grid(first) && {
                self.take_grid(second) || self.take_damaged(self.span(second))
            }
    }

    fn take_damaged(&mut self, text: &'a str) -> bool {
        let size = self
            .pieces
            .iter()
            .rev()
            .find_map(|it| it.content.as_ref().ok())
            .map_or(self.expected.size, |it| it.size);
        let damage = Damage::of_text(self.locate(text), size);
        self.pieces.push(Piece { text, content: Err(damage) });
        true
    }

    fn take_tokens(&mut self) {
        // Short tokens of one width may be the cells, or the groups of cells, of a grid.
        let (mut run, mut run_width): (Vec<WrittenCell>, usize) = (Vec::new(), 0);
        let tokens = self.line.text.split(|symbol| is_separator(symbol) || is_wall(symbol) && symbol != '!');
        let is_rows = |token: &str| {
            token.len() < 700
                && token.matches('/').count() >= 3
                && !token.contains("//")
                && !token.contains(char::is_lowercase)
        };
        for token in tokens.flat_map(|token| token.split(move |symbol| symbol == '/' && is_rows(token))) {
            let is_ruling =
                token.len() > 2 && token.contains('+') && token.bytes().all(|byte| b"+-".contains(&byte));
            if token.is_empty() || token == "/" || is_ruling {
                continue;
            }
            let mark = Mark::of(token);
            // Two digits are one cell, unless the run is of pairs.
            let is_cell =
                mark != Mark::WORD && (mark.letter().is_none() || run.len() > 1 || token.len() == 1);
            let is_group =
                token.len() <= 25 && cells_of(token).all(|cell| cell.mark.fits(token.len().max(9)));
            let width = if is_cell {
                1
            } else if is_group {
                token.len()
            } else {
                0
            };
            let is_small_grid = width >= self.expected.least_cells
                && (width == self.expected.size.pow(2) || self.line.text.len() < width * width);
            if width != run_width || is_small_grid {
                self.take_run(&std::mem::take(&mut run), run_width);
                run_width = width;
            }
            match width {
                1 if !is_small_grid => run.push(WrittenCell { mark, text: token }),
                2..20 if !is_small_grid && !is_damaged(token, self.expected.size) => {
                    run.extend(cells_of(token))
                }
                25 if !is_small_grid => run.extend(cells_of(token)),
                _ => self.take_token(token),
            }
        }
        self.take_run(&run, run_width);
    }

    fn take_token(&mut self, token: &'a str) {
        if token.len() < self.expected.least_cells.min(7) {
            return;
        } else if token.len() == 81
            && let Some(grid) = RawGrid::classic(token.as_bytes(), self.locate(token).place)
        {
            return self.pieces.push(Piece { text: token, content: Ok(grid) });
        }
        if token.contains("->") {
            return token.split("->").for_each(|part| self.take_token(part));
        }
        let (len, dashes) = (token.chars().count(), token.matches(LONG_DASH).count());
        for hyphens in 1..=if dashes > 0 { 3 } else { 1 } {
            let (len, mut cells) = (len + dashes * (hyphens - 1), Vec::new());
            if size_for(len).or(size_for(len / 2)).is_some() {
                push_chars(token, hyphens, &mut cells);
            }
            if self.take_grids(&cells) {
                return;
            }
        }
        // A grid may be part of a link, a tag or a remark, or be set in bold.
        let is_glue = |symbol: char| "/?&#<>\\".contains(symbol);
        let is_grid_length = |part: &str| size_for(part.len()).is_some_and(|size| size >= 4);
        let bare = token.trim_matches('*');
        let is_glued =
            token.contains(is_glue) && (token.split(is_glue).any(is_grid_length) || !is_damaged(token, 9));
        if is_glued || bare.len() < token.len() && is_grid_length(bare) {
            let parts = if is_glued { token } else { bare }.split(is_glue);
            return parts.for_each(|part| self.take_token(part));
        }
        let cells = self.pieces.last().map_or(0, |piece| piece.text.len());
        let is_short_map = token.len().abs_diff(cells) <= cells / 2
            && crate::grid::Remains::of_symbols(token.chars()) == crate::grid::Remains::Map;
        let is_row = self.expected.least_cells > 25 && token.len() < 36 && !is_rounded(token);
        if !is_row && (is_damaged(token, self.expected.size) || is_short_map) {
            self.take_damaged(token);
        }
    }

    fn take_run(&mut self, cells: &[WrittenCell], width: usize) {
        let Expected { size, has_index, .. } = self.expected;
        if cells.len() < self.expected.least_separate_cells().max(16) {
            return;
        }
        // The words "a" and "I" may stand next to the cells.
        let is_word = |cell: &WrittenCell| cell.mark.letter().is_some() && !cell.mark.is_blank();
        let (start, end) =
            (usize::from(is_word(&cells[0])), cells.len() - usize::from(is_word(&cells[cells.len() - 1])));
        let is_whole = cells.len() >= 36
            || self.span(cells).len() + 12 >= self.line.text.len()
            || cells.len() == size * size;
        let fits_groups = size_for(cells.len()).is_none_or(|size| size.is_multiple_of(width));
        let is_taken = is_whole
            && fits_groups
            && (has_index && self.take_grids(&cells[1..])
                || self.take_grids(cells)
                || self.take_grids(&cells[start..end]));
        let fitting = cells.iter().filter(|cell| cell.mark.fits(size)).count();
        if !is_taken && cells.len() * 2 > size * size && fitting * 10 >= cells.len() * 9 {
            let (text, fault) = (self.span(cells), GridFault::FieldCount { cells: cells.len(), size });
            let content = Err(Damage::of_puzzle(self.locate(text).note(fault)));
            self.pieces.push(Piece { text, content });
        }
    }
}
