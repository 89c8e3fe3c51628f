//! The entries of one chunk of a file.
//!
//! Every puzzle in a batch has been checked: it is square, and its digits fit its size. Entries share a
//! few buffers, so that a plain puzzle costs no allocation.

use std::ops::Range;
use std::sync::Arc;

use smol_str::SmolStr;
use sudokud_core::grid::{Alphabet, Layout};

use crate::entry::{Entry, EntryBody, ReadPuzzle};
use crate::format::Format;
use crate::grid::alphabet::Symbols;
use crate::grid::{Mark, RawGrid};
use crate::malformed::Faults;
use crate::note::{Note, Warning};
use crate::picture::{PictureBody, PictureEntries, PictureEntry, PictureOrigin, PicturePuzzle};
use crate::record::{InputRange, MaybeDeclared, TableHeader};
use crate::words::StatedGrade;

/// A range of a batch's `cells`.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    fn of(self, bytes: &[u8]) -> &[u8] {
        // With no panic in here, the compiler drops the spans that a caller does not look at.
        bytes.get(self.start as usize..self.end as usize).unwrap_or_default()
    }

    /// The span of what `append` adds to `bytes`.
    #[inline]
    fn added(bytes: &mut Vec<u8>, append: impl FnOnce(&mut Vec<u8>)) -> Self {
        let start = bytes.len();
        append(bytes);
        (start..bytes.len()).into()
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
    /// It counts only if the extra has no ranges.
    range: PackedRange,
    id: Span,
    /// Empty if the cells were typed as their digits, with `blank` for a blank.
    typed: Span,
    blank: u8,
    /// Empty unless the entry is a puzzle.
    givens: Span,
    stated: Span,
    /// An index into `extras`; most puzzles have none.
    extra: Option<u32>,
    size: u8,
    alphabet: Alphabet,
    /// From `line` to the first line of the stated solution.
    lines_to_solution: i32,
}

/// Lines or bytes. It is empty for an entry that stands for a whole file or page.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed)]
pub(crate) struct PackedRange {
    pub start: u64,
    pub len: u32,
    pub is_bytes: bool,
}

/// All that belongs to one entry.
#[derive(Default)]
pub(crate) struct Ranges {
    pub first: InputRange,
    pub others: Vec<InputRange>,
}

impl Packed {
    #[inline(always)]
    fn of_line(line: u64) -> Self {
        Self { range: PackedRange { start: line, len: 1, is_bytes: false }, ..Self::at(line) }
    }

    /// An entry with no grid.
    #[inline(always)]
    fn at(line: u64) -> Self {
        let (range, id, typed, givens, stated) = Default::default();
        Self {
            line,
            range,
            id,
            typed,
            blank: b'.',
            givens,
            stated,
            extra: None,
            size: 0,
            alphabet: Alphabet::PLAIN,
            lines_to_solution: 0,
        }
    }
}

/// What few entries have.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extra {
    /// It is used up when the batch is resolved.
    pub declared: MaybeDeclared,
    /// `None` for the standard boxes. Until the batch is resolved, it is one that needed no declaration.
    pub layout: Option<Arc<Layout>>,
    /// The puzzle declares rules, so the `rules` setting does not reach it.
    pub overrides_setting: bool,
    /// Set for what comes from a picture or a PDF.
    pub origin: Option<Box<PictureOrigin>>,
    /// With any, the entry is malformed.
    pub faults: Vec<Note>,
    pub warnings: Vec<Warning>,
    pub sheet: SmolStr,
    pub grade: Option<StatedGrade>,
    /// Those that cannot be packed.
    pub ranges: Vec<InputRange>,
    /// Those of the map and the declarations that it may share with other entries.
    pub declarations: Vec<InputRange>,
    /// Its number on its sheet.
    pub item: Option<u64>,
    /// Several entries have it.
    pub is_shared: bool,
}

impl Extra {
    #[inline]
    fn is_empty(&self) -> bool {
        let Self { declared, layout, origin, faults, warnings, sheet, grade, ranges, declarations, .. } =
            self;
        declared.0.is_none()
            && layout.is_none()
            && origin.is_none()
            && faults.is_empty()
            && warnings.is_empty()
            && sheet.is_empty()
            && grade.is_none()
            && ranges.is_empty()
            && declarations.is_empty()
    }
}

#[derive(Debug, Default)]
pub struct Batch {
    /// The lines that the chunk was read from.
    pub(crate) text: Vec<u8>,
    cells: Vec<u8>,
    entries: Vec<Packed>,
    extras: Vec<Extra>,
    /// The member of a zip archive that all the entries come from.
    pub member: Option<Arc<str>>,
    /// That of the file, or of the member. `None` if it was refused before that was known.
    pub format: Option<Format>,
    /// The headers that were passed. An entry is under the last one before it, which may be in an earlier batch.
    pub headers: Vec<TableHeader>,
    /// The file's first line states how many puzzles it has. It is set in its last batch.
    pub states_count: bool,
    /// Warnings about the file or the member as a whole.
    pub file_warnings: Vec<Warning>,
    /// Why this machine could not read a PDF. The batch then has no entries.
    pub failure: Option<String>,
    /// One of its malformed entries stands for a part of the file that was not read.
    pub has_unread_part: bool,
    /// How many entries of the file, or of the member, come before its first.
    pub(crate) entries_before: u64,
    /// How many have been taken out after each of its entries.
    entries_between: u64,
    /// How many of its entries the short cut has read.
    pub short_cut_hits: usize,
}

/// A 9x9 puzzle that is typed as digits, with one symbol for all its blanks.
pub(crate) struct ClassicPuzzle<'a> {
    pub line: u64,
    pub range: PackedRange,
    pub id: &'a [u8],
    pub blank: u8,
    pub givens: &'a [u8; 81],
    pub stated: Option<&'a [u8; 81]>,
    pub lines_to_solution: i32,
    pub layout: Option<Arc<Layout>>,
}

/// A puzzle as it is written.
pub(crate) struct SoundPuzzle<'a> {
    pub symbols: Symbols,
    pub givens: &'a RawGrid,
    /// The inner `None` is a solution that is not even a grid of the puzzle's size.
    pub stated: Option<Option<&'a RawGrid>>,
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
        self.unpack(&self.entries[index])
    }

    #[inline(always)]
    fn unpack(&self, packed: &Packed) -> Entry<'_> {
        let extra = packed.extra.map(|index| &self.extras[index as usize]);
        let body = match extra {
            Some(extra) if !extra.faults.is_empty() => EntryBody::Malformed(Faults::Listed {
                notes: &extra.faults,
                cells: packed.typed.of(&self.cells),
            }),
            Some(_) if packed.size == 0 => EntryBody::OutOfTime,
            None if packed.size == 0 => EntryBody::Malformed(Faults::OfLine {
                text: packed.typed.of(&self.cells),
                number: packed.line,
            }),
            _ => EntryBody::Puzzle(ReadPuzzle {
                size: packed.size.into(),
                givens: packed.givens.of(&self.cells),
                layout: extra
                    .and_then(|extra| extra.layout.as_deref())
                    .unwrap_or_else(|| Layout::standard(packed.size.into())),
                overrides_setting: extra.is_some_and(|extra| extra.overrides_setting),
                stated: Some(packed.stated.of(&self.cells)).filter(|cells| !cells.is_empty()),
                alphabet: packed.alphabet,
                typed: packed.typed.of(&self.cells),
                blank: packed.blank,
            }),
        };
        Entry {
            line: packed.line,
            id: packed.id.of(&self.cells),
            body,
            warnings: extra.map_or(&[], |extra| &extra.warnings),
        }
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries.iter().map(
            #[inline(always)]
            |packed| self.unpack(packed),
        )
    }

    #[inline]
    pub fn lines(&self) -> impl Iterator<Item = u64> {
        self.entries.iter().map(|entry| entry.line)
    }

    /// UTF-8.
    #[inline(always)]
    pub fn id(&self, index: usize) -> &[u8] {
        self.entries[index].id.of(&self.cells)
    }

    /// Whether an entry is a puzzle with no warning, that states no solution but the one that `solution` gives.
    #[inline(always)]
    pub fn is_plain<'a>(&self, index: usize, solution: impl FnOnce() -> Option<&'a [u8]>) -> bool {
        let Packed { extra, stated, .. } = &self.entries[index];
        let is_sound = |extra: &Extra| extra.warnings.is_empty() && extra.faults.is_empty();
        extra.is_none_or(|at| is_sound(&self.extras[at as usize]))
            && (stated.start == stated.end || solution() == Some(stated.of(&self.cells)))
    }

    /// The sheet of a workbook that an entry is on. Empty for any other file.
    #[inline]
    pub fn sheet(&self, index: usize) -> &str {
        self.entries[index].extra.map_or("", |index| &self.extras[index as usize].sheet)
    }

    #[inline(always)]
    pub fn grade(&self, index: usize) -> Option<&StatedGrade> {
        self.extras[self.entries[index].extra? as usize].grade.as_ref()
    }

    /// For each entry, whether it states a solution. `None` for what is no puzzle, and for a picture, whose answers
    /// have their own warnings.
    #[inline]
    pub fn stated_solutions(&self) -> impl Iterator<Item = Option<bool>> {
        let is_text = self.extras.first().is_none_or(|extra| extra.origin.is_none());
        self.entries.iter().map(move |entry| {
            let has_faults = entry.extra.is_some_and(|at| !self.extras[at as usize].faults.is_empty());
            (is_text && entry.size > 0 && !has_faults).then_some(entry.stated.start != entry.stated.end)
        })
    }

    /// An entry's number in its file, member or sheet, from 1.
    #[inline(always)]
    pub fn item(&self, index: usize) -> u64 {
        let on_sheet = self.entries[index].extra.and_then(|at| self.extras[at as usize].item);
        on_sheet.unwrap_or(self.entries_before + index as u64 * (self.entries_between + 1) + 1)
    }

    /// The parts of the input that hold an entry: its record, and then a solution or a map that stands apart.
    /// Puzzles on one line or in one value share that. A picture has none, and neither has a fault of a whole file.
    /// Cutting out a puzzle's ranges must leave just the other puzzles, since `export` does that.
    pub fn ranges(&self, index: usize) -> Vec<InputRange> {
        let Packed { range: PackedRange { start, len, is_bytes }, extra, .. } = self.entries[index];
        match extra.map(|at| &self.extras[at as usize].ranges) {
            Some(ranges) if !ranges.is_empty() => ranges.clone(),
            _ if len == 0 => Vec::new(),
            _ if is_bytes => vec![InputRange::Bytes(start..start + u64::from(len))],
            _ => vec![InputRange::Lines(start..start + u64::from(len))],
        }
    }

    /// The parts of the input that give an entry its map or its rules, and may give them to others too.
    #[inline]
    pub fn declarations(&self, index: usize) -> &[InputRange] {
        self.entries[index].extra.map_or(&[], |at| &self.extras[at as usize].declarations)
    }

    /// Where an entry's stated solution starts. With none, that is the entry's own line.
    pub fn solution_line(&self, index: usize) -> u64 {
        let Packed { line, lines_to_solution, .. } = self.entries[index];
        line.saturating_add_signed(lines_to_solution.into())
    }

    /// Sets that line for the last entry.
    pub(crate) fn place_solution(&mut self, line: u64) {
        if let Some(last) = self.entries.last_mut() {
            last.lines_to_solution = (line as i64).wrapping_sub(last.line as i64).try_into().unwrap_or(0);
        }
    }

    /// Those of the general path are in the order of their entries.
    pub(crate) fn extras_in_order(&mut self) -> impl Iterator<Item = &mut Extra> {
        self.extras.iter_mut()
    }

    /// Where in a picture or a PDF an entry was seen.
    #[inline]
    pub fn picture_origin(&self, index: usize) -> Option<&PictureOrigin> {
        self.extras[self.entries[index].extra? as usize].origin.as_deref()
    }

    pub fn has_parts(&self) -> bool {
        let has_part = |extra: &Extra| {
            !extra.sheet.is_empty() || extra.origin.as_ref().is_some_and(|it| it.page.is_some())
        };
        self.member.is_some() || self.extras.iter().any(has_part)
    }

    pub fn has_anything_unread(&self) -> bool {
        self.extras.iter().flat_map(|extra| &extra.warnings).any(|warning| warning.unread.is_some())
    }

    /// Gives `resolve` the size, the line and the extra of each entry. With `reaches_all`, that includes the puzzles
    /// that have no extra yet. Puzzles in a row that have the same one are resolved once.
    pub(crate) fn resolve(&mut self, reaches_all: bool, mut resolve: impl FnMut(usize, u64, &mut Extra)) {
        struct Resolved {
            size: u8,
            before: Option<u32>,
            after: Option<u32>,
        }
        let mut last: Option<Resolved> = None;
        for index in 0..if reaches_all || !self.extras.is_empty() { self.len() } else { 0 } {
            let Packed { size, line, extra: before, .. } = self.entries[index];
            let mut extra = match (before.map(|at| &mut self.extras[at as usize]), &last) {
                (Some(own), _) if !own.is_shared => {
                    resolve(size.into(), line, own);
                    continue;
                }
                (None, _) if size == 0 || !reaches_all => continue,
                (_, Some(last)) if (last.size, last.before) == (size, before) => {
                    self.entries[index].extra = last.after;
                    continue;
                }
                (shared, _) => shared.cloned().unwrap_or_default(),
            };
            resolve(size.into(), line, &mut extra);
            let names_line = !extra.faults.is_empty() || extra.warnings.iter().any(|it| it.note.line == line);
            self.entries[index].extra = self.push_extra(extra);
            last = (!names_line).then_some(Resolved { size, before, after: self.entries[index].extra });
        }
    }

    pub(crate) fn declares_rules(&self) -> bool {
        self.extras.iter().any(|extra| extra.declared.has_rules())
    }

    /// Keeps every `step`th entry, starting with the one at `first`.
    pub fn keep_every(&mut self, first: usize, step: usize) {
        self.entries = self.entries.iter().skip(first).step_by(step).copied().collect();
        (self.entries_before, self.entries_between) = (self.entries_before + first as u64, step as u64 - 1);
    }

    /// The line of each is its number.
    pub(crate) fn push_pictures(&mut self, found: PictureEntries) {
        (self.file_warnings, self.has_unread_part, self.failure) =
            (found.warnings, found.has_unread_part, found.failure);
        for (line, PictureEntry { body, warnings, origin }) in (1..).zip(found.entries) {
            let grade = origin.caption.grade.clone();
            let mut extra = Extra { warnings, grade, origin: Some(Box::new(origin)), ..Extra::default() };
            let mut packed = Packed::at(line);
            match body {
                PictureBody::Puzzle(puzzle) => {
                    let PicturePuzzle { givens, alphabet, layout, rules, answer } = *puzzle;
                    (extra.layout, extra.declared.get().seen_rules) = (layout.map(Arc::new), rules);
                    let typed: Vec<u8> =
                        givens.iter().map(|&digit| alphabet.spell(digit).as_bytes()[0]).collect();
                    (packed.size, packed.alphabet) = (givens.len().isqrt() as u8, alphabet);
                    [packed.typed, packed.givens, packed.stated] =
                        [typed, givens, answer.unwrap_or_default()].map(|cells| self.store(&cells));
                }
                PictureBody::Malformed(message) => extra.faults.push(Note::at_line(line, message)),
                PictureBody::OutOfTime => {}
            }
            packed.extra = self.push_extra(extra);
            self.entries.push(packed);
        }
    }

    #[inline(always)]
    fn store(&mut self, bytes: &[u8]) -> Span {
        Span::added(&mut self.cells, |all| all.extend_from_slice(bytes))
    }

    /// Removes the entries, and keeps the text.
    pub(crate) fn clear(&mut self) {
        self.cells.clear();
        self.entries.clear();
        self.extras.clear();
        (self.failure, self.has_unread_part, self.states_count) = (None, false, false);
        self.file_warnings.clear();
        self.headers.clear();
        (self.entries_before, self.entries_between, self.short_cut_hits) = (0, 0, 0);
    }

    /// Moves some entries behind those that follow them.
    pub(crate) fn move_back(&mut self, entries: Range<usize>) {
        self.entries[entries.start..].rotate_left(entries.len());
    }

    #[inline(always)]
    pub(crate) fn push_classic(&mut self, puzzle: ClassicPuzzle) {
        let givens = self.store(puzzle.givens);
        let stated = puzzle.stated.map(|cells| self.store(cells)).unwrap_or_default();
        let id = if puzzle.id.is_empty() { Span::default() } else { self.store(puzzle.id) };
        let extra =
            puzzle.layout.and_then(|it| self.push_extra(Extra { layout: Some(it), ..Extra::default() }));
        self.entries.push(Packed {
            id,
            range: puzzle.range,
            blank: puzzle.blank,
            givens,
            stated,
            extra,
            size: 9,
            lines_to_solution: puzzle.lines_to_solution,
            ..Packed::at(puzzle.line)
        });
    }

    /// Adds a puzzle with nothing but its givens, if `decode` gives them. They are decoded in place.
    #[inline(always)]
    pub(crate) fn push_bare(
        &mut self,
        line: u64,
        blank: u8,
        decode: impl FnOnce(&mut [u8; 81]) -> bool,
    ) -> bool {
        let givens = Span::added(&mut self.cells, |all| all.extend_from_slice(&[0; 81]));
        if !self.cells.last_chunk_mut().is_some_and(decode) {
            self.cells.truncate(givens.start as usize);
            return false;
        }
        self.entries.push(Packed { blank, givens, size: 9, ..Packed::of_line(line) });
        true
    }

    #[inline]
    pub(crate) fn push_damaged_line(&mut self, line: u64, text: &[u8]) {
        let typed = self.store(text);
        self.entries.push(Packed { typed, ..Packed::of_line(line) });
    }

    /// Ends a run of the short cut, whose last record is left to the general path. The others share `declared`.
    pub(crate) fn end_short_cut(&mut self, count: usize, declared: MaybeDeclared) {
        self.entries.pop();
        self.short_cut_hits += count - 1;
        if let Some(shared) = self.push_extra(Extra { is_shared: true, declared, ..Extra::default() }) {
            self.entries.iter_mut().rev().take(count - 1).for_each(|entry| entry.extra = Some(shared));
        }
    }

    /// Says why the rest of the file, or of its member, was not read.
    pub(crate) fn push_stop(&mut self, note: Note) {
        self.has_unread_part = true;
        self.push_fault(note);
    }

    pub(crate) fn push_fault(&mut self, note: Note) {
        self.push(note.line, Ranges::default(), "", None, Extra { faults: vec![note], ..Extra::default() });
    }

    /// With no puzzle, `extra` must have faults.
    pub(crate) fn push(
        &mut self,
        line: u64,
        ranges: Ranges,
        id: &str,
        puzzle: Option<SoundPuzzle>,
        mut extra: Extra,
    ) {
        let mut range = PackedRange::default();
        match &ranges.first {
            InputRange::Bytes(own) | InputRange::Lines(own)
                if ranges.others.is_empty()
                    && let Ok(len) = (own.end - own.start).try_into() =>
            {
                range = PackedRange {
                    start: own.start,
                    len,
                    is_bytes: matches!(ranges.first, InputRange::Bytes(_)),
                }
            }
            _ => extra.ranges = [ranges.first].into_iter().chain(ranges.others).collect(),
        }
        let mut packed = Packed {
            range,
            id: self.store(id.as_bytes()),
            extra: self.push_extra(extra),
            ..Packed::at(line)
        };
        if let Some(SoundPuzzle { symbols, givens, stated }) = puzzle {
            let typed = |mark: &Mark| if (b' '..=b'~').contains(&mark.0) { mark.0 } else { b'-' };
            (packed.size, packed.alphabet) = (givens.size as u8, symbols.alphabet);
            packed.typed = Span::added(&mut self.cells, |cells| cells.extend(givens.marks.iter().map(typed)));
            packed.givens = Span::added(&mut self.cells, |cells| symbols.decode(givens, cells));
            packed.stated = Span::added(&mut self.cells, |cells| match stated {
                Some(Some(solution)) => symbols.decode(solution, cells),
                Some(None) => cells.extend(givens.marks.iter().map(|_| 0)),
                None => {}
            });
        }
        self.entries.push(packed);
    }

    #[inline]
    fn push_extra(&mut self, extra: Extra) -> Option<u32> {
        if extra.is_empty() {
            return None;
        }
        self.extras.push(extra);
        Some(self.extras.len() as u32 - 1)
    }
}
