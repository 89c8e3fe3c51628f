//! A square of cells whose symbols are not yet checked, and what can be told from its looks.

use smol_str::SmolStr;
use sudokud_core::grid::{BoxShape, SAMURAI_SIZE, is_samurai_hole, size_for};
use sudokud_faults::Fault;

use super::mark::Mark;
use crate::note::{Note, Warning};
use crate::place::{Snippet, TextPlace};

/// A cell on its way into a grid.
#[derive(Clone, Copy, Debug)]
pub struct WrittenCell<'a> {
    pub mark: Mark,
    pub text: &'a str,
}

/// A cell for each character.
pub fn cells_of(text: &str) -> impl Iterator<Item = WrittenCell<'_>> {
    let cell = |(at, symbol): (usize, char)| WrittenCell {
        mark: Mark::of_char(symbol),
        text: &text[at..at + symbol.len_utf8()],
    };
    text.char_indices().map(cell)
}

#[derive(Clone, Debug)]
pub struct RawGrid {
    pub size: usize,
    pub marks: Vec<Mark>,
    pub place: TextPlace,
    pub blanks: usize,
    /// Most grids need none of this, and are cheap to make and to move without it.
    details: Option<Box<GridDetails>>,
}

#[derive(Clone, Debug, Default)]
struct GridDetails {
    /// The cells that are neither a digit of this size nor a common blank, in order.
    odd_cells: Vec<OddCell>,
    /// The lines that they stand on, by number.
    lines: Vec<(u64, String)>,
    boxes: Option<BoxShape>,
    warnings: Vec<Warning>,
}

#[derive(Clone, Debug)]
struct OddCell {
    index: usize,
    place: TextPlace,
    text: SmolStr,
}

/// Counts in a way that the compiler turns into vector instructions.
#[inline]
fn count<T: Copy>(items: &[T], is_wanted: impl Fn(T) -> bool) -> usize {
    let in_part = |part: &[T]| part.iter().fold(0u8, |sum, &item| sum.wrapping_add(is_wanted(item).into()));
    items.chunks(240).map(|part| usize::from(in_part(part))).sum()
}

/// How many neighbours are alike. Many of a map's labels are, and none of a puzzle's digits may be.
#[inline]
fn joins<T: Copy + PartialEq>(cells: &[T], size: usize, is_blank: impl Fn(T) -> bool) -> usize {
    let with_step = |step: usize| {
        let pairs = cells.iter().zip(&cells[step..]);
        pairs.fold(0u16, |sum, (&one, &other)| sum.wrapping_add(((one == other) & !is_blank(one)).into()))
    };
    usize::from(with_step(1) + with_step(size))
}

#[inline]
pub fn has_patches<T: Copy + PartialEq>(cells: &[T], size: usize, is_blank: impl Fn(T) -> bool) -> bool {
    size >= 4 && joins(cells, size, is_blank) * 2 >= cells.len()
}

/// A 21x21 grid with no more digits than this in the holes is a samurai, with a slip.
const MAX_STRAY_DIGITS: usize = 3;

/// Whether a 21x21 grid has only digits up to 9, and next to none in the holes.
pub fn has_samurai_holes(marks: &[Mark]) -> bool {
    let is_stray =
        |(cell, mark): (usize, &Mark)| usize::from(is_samurai_hole(cell) & (mark.0.wrapping_sub(b'1') < 9));
    marks.len() == SAMURAI_SIZE * SAMURAI_SIZE
        && count(marks, |mark| mark.is_blank() | mark.0.is_ascii_digit()) == marks.len()
        && marks.iter().enumerate().map(is_stray).sum::<usize>() <= MAX_STRAY_DIGITS
}

impl RawGrid {
    /// `None` unless the cells make a square. `locate` is called in order, and only for a few of them.
    pub fn new<'a>(cells: &[WrittenCell], mut locate: impl FnMut(usize) -> Snippet<'a>) -> Option<Self> {
        let size = size_for(cells.len())?;
        let marks: Vec<Mark> = cells.iter().map(|cell| cell.mark).collect();
        let blanks = count(&marks, Mark::is_blank);
        let mut grid = Self { size, marks, place: locate(0).place, blanks, details: None };
        let top = b'0' + size.min(9) as u8;
        for (index, cell) in cells.iter().enumerate() {
            if !cell.mark.is_common_blank() && !(b'1'..=top).contains(&cell.mark.0) {
                let (Snippet { place, line, .. }, details) = (locate(index), grid.details_mut());
                let text = cell.text[..cell.text.floor_char_boundary(100)].into();
                details.odd_cells.push(OddCell { index, place, text });
                if !line.is_empty() && details.lines.last().is_none_or(|last| last.0 != place.line) {
                    details.lines.push((place.line, line.into()));
                }
            }
        }
        Some(grid)
    }

    /// A 9x9 grid, if `text` is 81 digits and dots. This is by far the most common spelling.
    #[inline]
    pub fn classic(text: &[u8], place: TextPlace) -> Option<Self> {
        let text: &[u8; 81] = text.try_into().ok()?;
        (count(text, |byte| byte.is_ascii_digit() | (byte == b'.')) == 81).then(|| Self {
            size: 9,
            marks: text.iter().map(|&byte| Mark(byte)).collect(),
            place,
            blanks: count(text, |byte| byte <= b'0'),
            details: None,
        })
    }

    /// A grid that an app's format has encoded, so that its cells have no places of their own.
    pub fn of_marks(marks: &[Mark], source: Snippet) -> Option<Self> {
        let size = size_for(marks.len())?;
        let top = b'0' + size.min(9) as u8;
        if count(marks, |mark| mark.is_common_blank() | (mark.0 > b'0') & (mark.0 <= top)) == marks.len() {
            let blanks = count(marks, Mark::is_common_blank);
            return Some(Self { size, marks: marks.to_vec(), place: source.place, blanks, details: None });
        }
        let texts: Vec<_> = marks.iter().map(|mark| mark.spell_label()).collect();
        let cells: Vec<_> =
            marks.iter().zip(&texts).map(|(&mark, text)| WrittenCell { mark, text }).collect();
        Self::new(&cells, |_| source)
    }

    fn details_mut(&mut self) -> &mut GridDetails {
        self.details.get_or_insert_default()
    }

    pub fn set_boxes(&mut self, boxes: BoxShape) {
        self.details_mut().boxes = Some(boxes);
    }

    /// The boxes that are drawn in it, or stated with it.
    pub fn boxes(&self) -> Option<BoxShape> {
        self.details.as_ref()?.boxes
    }

    pub fn warn(&mut self, warning: Warning) {
        self.details_mut().warnings.push(warning);
    }

    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.details.as_mut().map(|details| std::mem::take(&mut details.warnings)).unwrap_or_default()
    }

    /// Whether it has nothing but digits of its size and common blanks.
    pub fn is_plain(&self) -> bool {
        self.details.as_ref().is_none_or(|details| details.odd_cells.is_empty())
    }

    /// Whether it is plain, and no `0` in it could be a digit.
    pub fn is_plainly_decimal(&self) -> bool {
        self.is_plain() && (self.size <= 9 || self.count(|mark| mark == Mark::ZERO) == 0)
    }

    /// A note about one cell. `fault` gets the cell's text.
    pub fn note(&self, index: usize, fault: impl FnOnce(&str) -> Fault) -> Note {
        let odd = self.details.iter().flat_map(|it| &it.odd_cells).find(|cell| cell.index == index);
        let Some(odd) = odd else {
            let mark = self.marks[index];
            return self.place.note(fault(&if mark == Mark::EMPTY { "".into() } else { mark.spell_label() }));
        };
        let line = self.details.iter().flat_map(|it| &it.lines).find(|line| line.0 == odd.place.line);
        Snippet { text: "", place: odd.place, line: line.map_or("", |line| &line.1) }.note(fault(&odd.text))
    }

    pub fn count(&self, is_wanted: impl Fn(Mark) -> bool) -> usize {
        count(&self.marks, is_wanted)
    }

    /// Whether no cell is blank. In a large grid, `0` or `x` may be a digit.
    pub fn is_full(&self) -> bool {
        let once_a_row =
            |symbol: u8| self.marks.chunks(self.size).all(|row| count(row, |mark| mark == Mark(symbol)) == 1);
        self.blanks == 0
            || self.size > 9 && self.blanks == self.size * b"0xX".iter().filter(|&&it| once_a_row(it)).count()
    }

    /// Whether it could be a solution, though perhaps with a few gaps.
    pub fn is_nearly_full(&self) -> bool {
        self.blanks < self.size || self.is_full()
    }

    pub fn is_empty(&self) -> bool {
        self.blanks == self.marks.len()
    }

    /// Whether it keeps most of a puzzle's givens. By chance, a grid keeps one in nine.
    pub fn solves_roughly(&self, puzzle: &Self) -> bool {
        let allowed = if puzzle.size >= 9 { (puzzle.marks.len() - puzzle.blanks) / 3 } else { 0 };
        self.changed_givens(puzzle).is_some_and(|changed| changed <= allowed)
    }

    /// How many of a puzzle's givens this grid changes or lacks. `None` if their sizes differ.
    fn changed_givens(&self, puzzle: &Self) -> Option<usize> {
        let pairs = || puzzle.marks.iter().zip(&self.marks);
        (self.size == puzzle.size).then(|| match puzzle.is_plain() {
            true => {
                pairs().map(|(given, mark)| usize::from((given != mark) & !given.is_common_blank())).sum()
            }
            false => pairs().filter(|(given, mark)| given != mark && !given.is_blank()).count(),
        })
    }

    pub fn extends(&self, puzzle: &Self) -> bool {
        self.changed_givens(puzzle) == Some(0)
    }

    /// Whether it only flags cells, with 0 and 1.
    pub fn is_mask(&self) -> bool {
        let ones = self.count(|mark| mark == Mark::ONE);
        ones > 0 && ones + self.blanks == self.marks.len()
    }

    /// Whether it has blanks and many different symbols, as a puzzle does, and maps and colours do not.
    pub fn is_puzzle_like(&self) -> bool {
        let values = self.marks.iter().filter(|mark| !mark.is_blank()).filter_map(|mark| mark.value());
        let used = values.fold(0u128, |used, value| used | 1 << value);
        self.blanks > self.size && used.count_ones() as usize * 2 > self.size && !self.is_map_like()
    }

    /// Whether it is full of letters, at a size where digits need none.
    pub fn is_all_letters(&self) -> bool {
        (3..=9).contains(&self.size) && self.marks.iter().all(|mark| mark.letter().is_some())
    }

    pub fn repeats_in_a_row(&self) -> bool {
        self.marks.chunks(self.size).any(|row| (1..row.len()).any(|at| row[..at].contains(&row[at])))
    }

    pub fn is_map_like(&self) -> bool {
        let size = self.size;
        // A full grid of letters is a map even if its regions are scattered, unless it could be a solution.
        let all_letters = || self.is_all_letters() && joins(&self.marks, size, Mark::is_blank) >= size;
        let is_label =
            |mark: &Mark| ![Mark::WORD, Mark::NOTE].contains(mark) && (size > 9 || !mark.is_long_number());
        self.blanks <= 2 * size
            && (has_patches(&self.marks, size, Mark::is_common_blank) || all_letters())
            && self.count(|mark| mark == self.marks[0]) <= 3 * size
            && self.marks.iter().all(is_label)
    }

    /// Whether each of its symbols fills as many cells as a row has, as in a map and in a solution.
    pub fn has_even_labels(&self) -> bool {
        self.marks.iter().all(|&label| self.count(|mark| mark == label) == self.size)
    }

    /// Whether this is more likely a grid than some other text or list that has a square length.
    pub fn is_plausible(&self, least_percent: usize) -> bool {
        let is_letter = |mark: Mark| mark.letter().is_some_and(|letter| letter as usize <= self.size + 1);
        self.is_plain()
            || self.count(|mark| mark.fits(self.size)) * 100 >= least_percent * self.marks.len()
            || self.size >= 6 && self.marks.iter().all(|&mark| mark.is_blank() || is_letter(mark))
            || self.size >= 6 && self.is_map_like()
    }

    /// Spells every blank as a dot, for a grid whose holes have a mark of their own.
    pub fn unify_blanks(&mut self) {
        self.marks.iter_mut().for_each(|mark| *mark = if mark.is_blank() { Mark(b'.') } else { *mark });
    }

    /// Keeps the cells for which `is_given` holds, and blanks the others.
    pub fn keep_cells(&mut self, is_given: impl Fn(usize) -> bool) {
        let blank = self.marks.iter().copied().find(|mark| mark.is_blank()).unwrap_or(Mark(b'.'));
        (0..self.marks.len()).filter(|&cell| !is_given(cell)).for_each(|cell| self.marks[cell] = blank);
        self.blanks = self.count(Mark::is_blank);
    }
}
