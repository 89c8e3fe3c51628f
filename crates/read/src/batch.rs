//! The entries of one chunk of a file.
//!
//! Every puzzle in a batch has been checked: it is square, and its digits fit its size. Entries share a
//! few buffers, so that a plain puzzle costs no allocation.

use std::ops::Range;

use sudokud_core::grid::{Alphabet, Layout};

use crate::note::{Note, Warning, WarningKind};
use crate::record::{Claim, Mark, Parsed, RawGrid, Record};
use crate::{alphabet, map};

/// A full grid this close after a puzzle may be its solution.
pub const SOLUTION_REACH: u64 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReadPurpose {
    #[default]
    Puzzles,
    /// Every grid is a box map.
    Map,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.start as usize..self.end as usize]
    }

    #[inline]
    fn push<T>(onto: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = onto.len();
        onto.extend(items);
        (start..onto.len()).into()
    }
}

impl From<Range<usize>> for Span {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

#[derive(Clone, Copy, Debug)]
struct Packed {
    line: u64,
    id: Span,
    /// Empty unless the entry is a puzzle.
    givens: Span,
    typed: Span,
    stated: Span,
    /// An index into `extras`; most puzzles have none.
    extra: Option<u32>,
    size: u8,
    alphabet: Alphabet,
}

#[derive(Debug, Default)]
struct Extra {
    layout: Option<Layout>,
    /// The bytes of an image file.
    picture: Option<Vec<u8>>,
    faults: Vec<Note>,
    warnings: Vec<Warning>,
}

#[derive(Debug, Default)]
pub struct Batch {
    purpose: ReadPurpose,
    /// The chunk's own text, then any that readers add.
    text: Vec<u8>,
    cells: Vec<u8>,
    entries: Vec<Packed>,
    extras: Vec<Extra>,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub line: u64,
    /// UTF-8.
    pub id: &'a [u8],
    pub body: EntryBody<'a>,
    pub warnings: &'a [Warning],
}

#[derive(Clone, Copy, Debug)]
pub enum EntryBody<'a> {
    Puzzle(ReadPuzzle<'a>),
    Malformed(&'a [Note]),
    /// An image file, which this crate does not look into. It is the only entry of its file.
    Picture(&'a [u8]),
}

#[derive(Clone, Copy, Debug)]
pub struct ReadPuzzle<'a> {
    pub size: usize,
    pub givens: &'a [u8],
    /// The file's own map or boxes.
    pub layout: Option<&'a Layout>,
    /// The solution that the file states; 0 where it has no digit.
    pub stated: Option<&'a [u8]>,
    pub alphabet: Alphabet,
    /// One ASCII character a cell, as the user typed it.
    typed: &'a [u8],
}

impl ReadPuzzle<'_> {
    /// A cell as the user typed it.
    pub fn typed(&self, cell: usize) -> String {
        match self.givens[cell] {
            digit @ 1.. if self.alphabet == Alphabet::Numbers => digit.to_string(),
            _ => char::from(self.typed[cell]).to_string(),
        }
    }
}

impl Batch {
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline(always)]
    pub fn entry(&self, index: usize) -> Entry<'_> {
        let packed = &self.entries[index];
        let extra = packed.extra.map(|index| &self.extras[index as usize]);
        let body = match extra {
            Some(extra) if packed.size == 0 => {
                extra.picture.as_deref().map_or(EntryBody::Malformed(&extra.faults), EntryBody::Picture)
            }
            _ => EntryBody::Puzzle(ReadPuzzle {
                size: packed.size.into(),
                givens: packed.givens.of(&self.cells),
                layout: extra.and_then(|extra| extra.layout.as_ref()),
                stated: Some(packed.stated.of(&self.cells)).filter(|cells| !cells.is_empty()),
                alphabet: packed.alphabet,
                typed: packed.typed.of(&self.text),
            }),
        };
        Entry {
            line: packed.line,
            id: packed.id.of(&self.text),
            body,
            warnings: extra.map_or(&[], |extra| &extra.warnings),
        }
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        (0..self.len()).map(|index| self.entry(index))
    }

    /// Keeps every `step`th entry, starting with the one at `first`.
    pub fn keep_every(&mut self, first: usize, step: usize) {
        self.entries = self.entries.iter().skip(first).step_by(step).copied().collect();
    }

    pub(super) fn reset(&mut self, purpose: ReadPurpose) {
        self.purpose = purpose;
        self.text.clear();
        self.cells.clear();
        self.entries.clear();
        self.extras.clear();
    }

    pub(super) fn purpose(&self) -> ReadPurpose {
        self.purpose
    }

    #[inline]
    pub(super) fn text(&self) -> &[u8] {
        &self.text
    }

    pub(super) fn text_mut(&mut self) -> &mut Vec<u8> {
        &mut self.text
    }

    /// Adds a 9x9 puzzle that starts at `at` in the chunk's text.
    #[inline(always)]
    pub(super) fn push_classic(
        &mut self,
        line: u64,
        at: usize,
        givens: &[u8; 81],
        stated: Option<&[u8; 81]>,
        layout: Option<Layout>,
    ) {
        let mut store = |cells: &[u8; 81]| {
            self.cells.extend_from_slice(cells);
            Span::from(self.cells.len() - 81..self.cells.len())
        };
        let (givens, stated) = (store(givens), stated.map(store).unwrap_or_default());
        let typed = (at..at + 81).into();
        let extra =
            layout.and_then(|layout| self.push_extra(Extra { layout: Some(layout), ..Extra::default() }));
        self.entries.push(Packed {
            line,
            id: Span::default(),
            givens,
            typed,
            stated,
            extra,
            size: 9,
            alphabet: Alphabet::PLAIN,
        });
    }

    /// Makes the last entry the stated solution of the one before, if it is a
    /// lone full grid that completes it.
    #[inline]
    pub(super) fn join_solution(&mut self) {
        let [.., puzzle, last] = &mut self.entries[..] else { return };
        let (givens, grid) = (puzzle.givens.of(&self.cells), last.givens.of(&self.cells));
        let lone = |entry: &Packed| entry.stated.start == entry.stated.end;
        let near = last.size == puzzle.size && last.size > 0 && last.line - puzzle.line <= SOLUTION_REACH;
        let completes = || {
            givens.contains(&0)
                && givens.iter().zip(grid).all(|(&given, &digit)| given == 0 || given == digit)
        };
        if near && lone(puzzle) && lone(last) && last.extra.is_none() && !grid.contains(&0) && completes() {
            puzzle.stated = last.givens;
            self.entries.pop();
        }
    }

    pub(super) fn push(&mut self, found: Parsed) {
        match found {
            Parsed::Malformed { id, notes } => self.push_malformed(&id, notes),
            Parsed::Record(mut record) => {
                if let Err(notes) = self.push_record(&mut record) {
                    self.push_faults(record.line, &record.id, notes);
                }
            }
        }
    }

    pub(super) fn push_malformed(&mut self, id: &str, notes: Vec<Note>) {
        self.push_faults(notes.first().map_or(1, |note| note.line), id, notes);
    }

    pub(super) fn push_picture(&mut self, bytes: Vec<u8>) {
        self.push_without_grid(1, "", Extra { picture: Some(bytes), ..Extra::default() });
    }

    /// Replaces the entries with one 9x9 puzzle, for a picture that has been read.
    pub fn replace_with_puzzle(&mut self, givens: &[u8]) {
        self.reset(self.purpose);
        self.text.extend(givens.iter().map(|&digit| if digit == 0 { b'-' } else { b'0' + digit }));
        self.push_classic(1, 0, &std::array::from_fn(|cell| givens[cell]), None, None);
    }

    /// Replaces the entries with one malformed entry, for a file that gives no puzzle.
    pub fn replace_with_fault(&mut self, message: impl Into<String>) {
        self.reset(self.purpose);
        self.push_malformed("", vec![Note::at_line(1, message)]);
    }

    fn push_faults(&mut self, line: u64, id: &str, faults: Vec<Note>) {
        self.push_without_grid(line, id, Extra { faults, ..Extra::default() });
    }

    fn push_without_grid(&mut self, line: u64, id: &str, extra: Extra) {
        let none = Span::default();
        let extra = self.push_extra(extra);
        let id = Span::push(&mut self.text, id.bytes());
        self.entries.push(Packed {
            line,
            id,
            givens: none,
            typed: none,
            stated: none,
            extra,
            size: 0,
            alphabet: Alphabet::PLAIN,
        });
    }

    fn push_extra(&mut self, extra: Extra) -> Option<u32> {
        (extra.layout.is_some()
            || extra.picture.is_some()
            || !extra.faults.is_empty()
            || !extra.warnings.is_empty())
        .then(|| {
            self.extras.push(extra);
            self.extras.len() as u32 - 1
        })
    }

    fn push_record(&mut self, record: &mut Record) -> Result<(), Vec<Note>> {
        let mut warnings = std::mem::take(&mut record.warnings);
        let size = record.givens.size;
        let claimed = match &record.solution {
            Some(Claim::Grid(grid)) if grid.size == size => Some(grid),
            _ => None,
        };
        let (decoded, layout) = match self.purpose {
            ReadPurpose::Map => {
                let layout = map::layout(record.map.as_ref().unwrap_or(&record.givens), &mut warnings)?;
                (alphabet::Decoded { alphabet: Alphabet::PLAIN, digits: Vec::new() }, Some(layout))
            }
            ReadPurpose::Puzzles => {
                let decoded = alphabet::decode(&record.givens, claimed)
                    .map_err(|notes| or_lone_map(&record.givens, notes));
                match (decoded, own_layout(record, &mut warnings)) {
                    (Ok(decoded), Ok(layout)) => (decoded, layout),
                    (puzzle, map) => {
                        return Err([puzzle.err(), map.err()].into_iter().flatten().flatten().collect());
                    }
                }
            }
        };
        let alphabet = decoded.alphabet;
        if self.purpose == ReadPurpose::Puzzles
            && !matches!(alphabet, Alphabet::FromZero { .. })
            && record.givens.may_count_from_zero()
        {
            let message = format!(
                "0 was read as a blank, but this puzzle may count from 0: it has other blanks, and no {size}. If it does, write {size} for each 0."
            );
            warnings.push(WarningKind::AmbiguousFormat.at(Note::at_line(record.line, message)));
        }
        let digit =
            |mark| alphabet::value(alphabet, mark).filter(|&value| value as usize <= size).unwrap_or(0) as u8;
        let stated = match claimed {
            Some(grid) => Span::push(&mut self.cells, grid.marks().map(digit)),
            None if record.solution.is_some() => Span::push(&mut self.cells, vec![0; size * size]),
            None => Span::default(),
        };
        let typed = |mark: &Mark| mark.char().filter(char::is_ascii).map_or(b'-', |c| c as u8);
        let packed = Packed {
            line: record.line,
            id: Span::push(&mut self.text, record.id.bytes()),
            givens: Span::push(&mut self.cells, decoded.digits),
            typed: Span::push(&mut self.text, record.givens.marks().map(typed)),
            stated,
            extra: self.push_extra(Extra { layout, warnings, ..Extra::default() }),
            size: size as u8,
            alphabet,
        };
        self.entries.push(packed);
        Ok(())
    }
}

fn own_layout(record: &Record, warnings: &mut Vec<Warning>) -> Result<Option<Layout>, Vec<Note>> {
    let size = record.givens.size;
    match &record.map {
        Some(map) if map.size != size => {
            let message = format!(
                "The box map is {0}x{0}, but the puzzle is {size}x{size}. Give them the same size.",
                map.size
            );
            Err(vec![Note::at_line(map.line(), message)])
        }
        Some(map) => map::layout(map, warnings).map(Some),
        None => Ok(record.boxes.filter(|shape| shape.area() == size).map(Layout::boxes)),
    }
}

/// One note that names a box map does more good than twenty about its letters.
fn or_lone_map(grid: &RawGrid, notes: Vec<Note>) -> Vec<Note> {
    if !grid.is_map_like() {
        return notes;
    }
    let message = "This looks like a box map, not a puzzle: its letters are not allowed as givens. Name the file after its puzzle, as in NAME.boxmap.txt.";
    vec![grid.note(&grid.cells[0], message.into())]
}

pub(super) fn mixed_size_warning(record: &Record, usual: usize) -> Warning {
    let size = record.givens.size;
    let message = format!(
        "This was read as a {size}x{size} puzzle, among {usual}x{usual} ones. If it is one of those, restore its missing cells."
    );
    WarningKind::MixedSizes.at(Note::at_line(record.line, message))
}
