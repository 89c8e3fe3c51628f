//! One pass over the lines that hold no whole grid. They are the rows of grids, remarks, or faults.

use std::ops::Range;

use sudokud_core::grid::BoxShape;
use sudokud_faults::GridFault;

use super::blocks::{BlockLine, CutGrid, Cutter, Surroundings, diagnose, loose_givens};
use super::inline;
use super::line_kind::{DELIMITERS, LineKind};
use super::plan::TextKind;
use super::remarks::{is_prose, name_and_value, read_remark, write_remainder};
use crate::grid::{Damage, RawGrid};
use crate::note::Note;
use crate::place::Snippet;
use crate::record::{InputRange, RecordPart, Records};
use crate::setup::Purpose;
use crate::words::{Label, Role};

/// More empty lines than this in a row cannot be part of any grid.
pub const MAX_GAP_LINES: usize = 26;
/// The most lines that a grid takes, with rulings and gaps.
const MAX_GRID_LINES: usize = 60;
/// A field that is longer than this is no cell, and no row of a grid.
const LONGEST_CELL: usize = 80;

/// What follows the lines that are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// A line of a plain list.
    ListedPuzzle,
    OtherPuzzle,
    /// It is not known yet.
    More,
    End,
}

pub struct HeldLines<'a, 'text> {
    pub lines: &'a [BlockLine<'text>],
    /// The first line that is not yet read.
    pub at: usize,
    /// The first line that is neither covered by a grid nor written as remainder.
    pub uncovered: usize,
    /// The first line that has not been searched for givens that are in no grid.
    pub checked_for_givens: usize,
    pub kind: TextKind,
    pub previous: Option<Next>,
    pub next: Next,
    /// The lines that were read last ended in a run of rows that makes no whole grids. Nothing tells where a grid
    /// starts in the rest of that run.
    pub is_in_damaged_run: &'a mut bool,
    pub cutter: &'a mut Cutter,
    pub out: &'a mut Records,
}

impl HeldLines<'_, '_> {
    /// Returns how many lines it has read.
    pub fn read(mut self) -> usize {
        let end = self.read_grids();
        self.cover(end..end);
        end
    }

    /// Notes that a grid, sound or damaged, takes up these lines. Those before them are remainder.
    fn cover(&mut self, lines: Range<usize>) {
        self.write_loose_givens(lines.start);
        for line in self.lines.get(self.uncovered..lines.start).unwrap_or_default() {
            if self.out.may_go_on() {
                write_remainder(line.whole, self.out);
            }
        }
        self.uncovered = self.uncovered.max(lines.end);
        if !lines.is_empty() {
            self.out.at(InputRange::Lines(self.numbers(lines)));
        }
    }

    /// Reports the rows before `end` that were left out of a sheet's grids. A small grid has too few givens for the
    /// test of the remainder.
    fn write_loose_givens(&mut self, end: usize) {
        let from = self.uncovered.max(self.checked_for_givens);
        let left = self.lines.get(from..end).filter(|_| self.kind.is_sheet && !self.kind.is_list);
        if let Some(first) = left.and_then(loose_givens) {
            self.out.at_line(first.whole);
            self.out.damage(Note::at_line(first.whole.place.line, GridFault::LooseGivens));
        }
        self.checked_for_givens = from.max(end);
    }

    /// The numbers of some lines, with the rulings that frame them.
    fn numbers(&self, lines: Range<usize>) -> Range<u64> {
        let is_ruling = |line: &&BlockLine| {
            line.kind == LineKind::Bare && line.row.contains(['-', '=', '\u{2500}', '\u{2550}'])
        };
        let below = self.lines.get(lines.end).filter(is_ruling);
        // A ruling that grids share goes with the one after it.
        let is_shared = self.lines.get(lines.end + 1).is_some_and(|next| next.kind == LineKind::Content);
        let first = self.lines[..lines.start].last().filter(is_ruling).unwrap_or(&self.lines[lines.start]);
        let last = below.filter(|_| !is_shared).unwrap_or(&self.lines[lines.end - 1]);
        first.whole.place.line..last.whole.place.line + 1
    }

    fn read_grids(&mut self) -> usize {
        let lines = self.lines;
        let is_whole = self.previous.is_none() && self.next == Next::End;
        let content =
            || lines.iter().filter(|line| line.kind == LineKind::Content).map(|line| line.row.len());
        let widest_line = is_whole.then(|| content().max().unwrap_or(0));
        let limit =
            if self.next == Next::More { lines.len().saturating_sub(MAX_GRID_LINES) } else { lines.len() };
        // Where the user has called every line a puzzle, no lines make a grid together.
        let limit_of_grids = if self.kind.is_forced { 0 } else { limit };
        while let Some(first) =
            (self.at..limit_of_grids).find(|&at| self.may_start_grid(at, widest_line == Some(0)))
        {
            *self.is_in_damaged_run &= lines[..first].iter().all(|line| line.kind == LineKind::Bare);
            if !self.out.may_go_on() {
                return lines.len();
            } else if *self.is_in_damaged_run {
                if self.write_damage(first, limit) {
                    continue;
                }
                return self.at;
            } else if let Some(grid) = classic_grid(lines, self.at, first) {
                self.write_remarks(first, true);
                self.cover(first..first + 9);
                self.out.grid(Label::default(), Ok(grid));
                self.at = first + 9;
                continue;
            }
            let from = first.saturating_sub(MAX_GAP_LINES).max(self.at);
            let around = Surroundings {
                is_sheet: self.kind.is_sheet,
                is_edge: from == 0,
                has_more: self.next == Next::More,
                widest_line: widest_line.filter(|_| content().nth(1).is_none() || lines[first].row.len() > 1),
            };
            match self.cutter.cut(&lines[from..], first - from, around) {
                // More rows may touch the last of these.
                Some(cut) if cut.is_open || from + cut.end > limit => return self.at,
                Some(cut) => self.write_grids(cut.grids, cut.across, from, from + cut.start..from + cut.end),
                None if self.write_damage(first, limit) => {}
                None => return self.at,
            }
        }
        // The last lines may be the title and the blank rows of a grid that is still to come.
        let end = if self.next == Next::More {
            limit.saturating_sub(MAX_GAP_LINES).max(self.at)
        } else {
            lines.len()
        };
        self.write_remarks(end, false);
        end
    }

    fn may_start_grid(&self, at: usize, has_only_blanks: bool) -> bool {
        let line = self.lines[at];
        let is_blank_row =
            |other: &BlockLine| other.kind == LineKind::Bare && other.row.len() == line.row.len();
        match line.kind {
            LineKind::Content => true,
            // An empty grid has no content. Empty rows of a spreadsheet are not one.
            LineKind::Bare if line.row.contains(['-', '_']) => {
                has_only_blanks || self.lines[at..].iter().take(4).filter(|it| is_blank_row(it)).count() == 4
            }
            LineKind::Gap => has_only_blanks && at == 0 && line.row.len() == self.lines.len(),
            _ => false,
        }
    }

    fn is_between_listed(&self) -> bool {
        let is_between = self.previous == Some(Next::ListedPuzzle) && self.next == Next::ListedPuzzle;
        self.kind.is_list && (self.kind.is_forced || is_between && !self.kind.is_embedded)
    }

    fn write_remarks(&mut self, end: usize, has_grid_after: bool) {
        // Remarks that touch the grid before them, and are set apart from the next, belong to that one.
        let mut is_trailer = self.at > 0 || self.previous.is_some();
        // In YAML, the rules may stand on the lines below their key.
        let mut rules_key: Option<(Label, usize)> = None;
        for index in self.at..end {
            let BlockLine { whole, kind, .. } = self.lines[index];
            if kind == LineKind::Title {
                // The title belongs to the next grid, so it must come after them.
                self.write_loose_givens(index);
            }
            let (text, indent) = (whole.text.trim_start(), whole.text.len() - whole.text.trim_start().len());
            let starts_item =
                text.starts_with("- ") && text.contains(':') || text.starts_with("[[") || text == "---";
            rules_key =
                rules_key.filter(|(_, outer)| indent > *outer || indent == *outer && text.starts_with("- "));
            if is_trailer && (kind == LineKind::Gap || starts_item && rules_key.is_none()) {
                self.out.push(RecordPart::EndOfPuzzle);
            }
            is_trailer &= !matches!(kind, LineKind::Gap | LineKind::Comment) && !starts_item;

            match (kind, &rules_key) {
                (LineKind::Gap | LineKind::Bare, _) => {}
                (_, Some((label, _))) => {
                    let (name, value) = name_and_value(text).unwrap_or(("", text.trim_start_matches("- ")));
                    let is_named = matches!(Label::new(name).role, Role::Kind | Role::Id) || name.is_empty();
                    if value.is_empty() || crate::words::is_on(value) {
                        self.out.property(label, whole.part(if is_named { value } else { name }));
                    }
                }
                _ if kind != LineKind::Comment
                    && self.is_between_listed()
                    && !has_grid_after
                    && !is_prose(text) =>
                {
                    self.write_stray(index)
                }
                _ => {
                    let key = text.strip_suffix(':').map(Label::new).filter(|key| key.role == Role::Rules);
                    rules_key = key.map(|key| (key, indent));
                    read_remark(whole, self.out);
                }
            }
        }
        self.at = end;
    }

    fn write_stray(&mut self, index: usize) {
        self.cover(index..index + 1);
        let line = self.lines[index].whole;
        let damage = Damage::of_text(line.part(line.text.trim()), self.kind.expected.size);
        self.out.at_line(line);
        self.out.damage(damage.notes[0].clone());
    }

    /// The lines of the grids count from `from`.
    fn write_grids(&mut self, mut grids: Vec<CutGrid>, across: usize, from: usize, lines: Range<usize>) {
        let before = &self.lines[self.at..lines.start];
        // Two numbers in front of a grid are the height and the width of its boxes.
        let numbers =
            before.iter().rev().take_while(|line| line.kind == LineKind::Content).collect::<Vec<_>>();
        let numbers: Vec<usize> = numbers
            .iter()
            .rev()
            .flat_map(|it| it.row.split([' ', '\t', ',', 'x']))
            .filter_map(|it| it.parse().ok())
            .collect();
        if let (&[height @ 2..=25, width @ 2..=25], Some(Ok(grid))) =
            (&numbers[..], grids.first_mut().map(|it| &mut it.content))
            && height * width == grid.size
        {
            grid.set_boxes(BoxShape { height, width });
        }
        let title = before
            .iter()
            .rposition(|line| matches!(line.kind, LineKind::Title | LineKind::SmallWords))
            .filter(|_| across > 1);
        let split = |line: BlockLine<'_>| {
            line.row
                .split(['\t', ',', ';', '|'])
                .flat_map(|it| it.split("  "))
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let titles =
            title.map(|at| (before[at], split(before[at]))).filter(|(_, titles)| titles.len() == across);
        let last_remark = if titles.is_some() { self.at + title.unwrap_or(0) } else { lines.start };
        let is_number = |line: &&BlockLine| {
            line.kind == LineKind::Content
                && !line.row.contains(['.', '#'])
                && !line.row.contains(char::is_lowercase)
        };
        let skipped = self.lines[self.at..last_remark].iter().rev().take_while(is_number).count();
        self.write_remarks(last_remark - skipped, true);
        self.cover(lines.clone());
        for (index, grid) in grids.into_iter().enumerate() {
            if let Some((line, title)) =
                titles.as_ref().and_then(|(line, titles)| Some((line, titles.get(index)?)))
            {
                self.out.title(Snippet { text: title, ..line.whole });
            }
            let rows = self.numbers(from + grid.lines.start..from + grid.lines.end);
            self.out.at(match grid.fields.filter(|_| across > 1 || self.kind.is_sheet) {
                Some(columns) => InputRange::Cells { rows, columns },
                None => InputRange::Lines(rows),
            });
            self.out.grid(Label::default(), grid.content);
        }
        // A note beside the cells of a spreadsheet may speak of a rule.
        for line in
            self.lines[lines.clone()].iter().filter(|line| line.whole.text.contains(char::is_lowercase))
        {
            self.out.remark(line.whole);
            let notes = line.whole.text.split(DELIMITERS).filter(|field| field.len() > LONGEST_CELL);
            notes.for_each(|note| write_remainder(line.whole.part(note), self.out));
        }
        self.at = lines.end;
    }

    /// Returns false if the damaged lines may go on past `limit`.
    fn write_damage(&mut self, first: usize, limit: usize) -> bool {
        let found = diagnose(&self.lines[first..], self.cutter.last);
        let end = first + found.len;
        if end > limit {
            return false;
        }
        *self.is_in_damaged_run = end == self.lines.len() && !self.kind.is_list;
        self.write_remarks(first, false);
        let is_large = found.rows >= 4 && found.width >= 4 && found.rows * 3 >= found.width.min(27);
        // The rows of a sheet have no set width.
        let is_spare_row = match self.kind.is_sheet {
            true => found.first_digits >= 3 && !self.kind.is_list,
            false => self.cutter.last.is_some_and(|last| last.size == found.width && last.size >= 4),
        };
        let is_cut_short = |line: &BlockLine| {
            line.row.trim().len() >= 8
                && line.row.contains(['.', '0', '-'])
                && inline::is_damaged(line.row.trim(), 3)
                && line.row.trim().parse::<f64>().map_or(true, |it| it > 1e12 || line.row.starts_with('0'))
        };
        // Where a text of puzzles breaks off, even a few cells are the start of another.
        let is_last_line = self.next == Next::End && first + 1 == self.lines.len();
        // A sheet cannot break off between the fields of a row.
        let may_be_cut = !(self.kind.is_sheet && self.lines[first].row.contains('\t'));
        let ends_puzzles = is_last_line && may_be_cut && (self.previous.is_some() || self.uncovered > 0);
        let is_cut_short =
            |line: &BlockLine| is_cut_short(line) || ends_puzzles && is_start_of_grid(line.row);
        let is_lenient = self.kind.is_embedded || self.kind.is_sheet || self.kind.is_list;
        let is_grid = found.has_cells && (is_large || is_spare_row || found.rows >= 2 && !is_lenient)
            || found.rows >= 2 && self.out.setup.purpose == Purpose::Map;
        if is_grid && !(self.kind.is_list && (found.rows > 26 || self.is_between_listed() && !is_large)) {
            self.cover(first..end);
            self.out.grid(Label::default(), Err(found.damage));
            self.at = end;
            return true;
        } else if found.has_cells && found.rows > 0 {
            self.out.push(RecordPart::NearMiss(found.damage.notes[0].clone()));
        }
        for at in first..end {
            if !self.out.may_go_on() {
                break;
            }
            match self.lines[at] {
                line if line.kind == LineKind::Content && is_cut_short(&line) && !self.kind.is_embedded => {
                    self.write_stray(at)
                }
                line if line.row.trim().parse::<u64>().is_ok() && !self.is_between_listed() => {}
                _ => self.write_remarks(at + 1, false),
            }
            self.at = at + 1;
        }
        self.at = end;
        true
    }
}

/// Whether it has only digits and blanks, and is no number as people write one.
fn is_start_of_grid(text: &str) -> bool {
    let cells = text.trim_end_matches(DELIMITERS);
    let has_blanks = cells.matches(['.', '\t', ';', ',']).count() > 1
        || cells.starts_with(['.', '\t', ';', ','])
        || cells.starts_with('0') && cells.len() > 1 && !cells.contains('.');
    let is_cell = |field: &str| field.len() < 2 || !text.contains(DELIMITERS);
    has_blanks
        && text.bytes().all(|byte| byte.is_ascii_digit() || b". \t;,".contains(&byte))
        && text.split(DELIMITERS).all(is_cell)
}

/// Nine lines of nine digits and dots, with nothing near them that could be part of a grid.
fn classic_grid(lines: &[BlockLine], from: usize, first: usize) -> Option<RawGrid> {
    let is_apart = |line: &BlockLine| {
        !matches!(line.kind, LineKind::Content | LineKind::Bare) && line.row.len() != 9
            || line.kind == LineKind::Title && !line.row.contains(['\t', ','])
    };
    let rows = lines.get(first..first + 9).filter(|rows| rows.iter().all(|line| line.row.len() == 9))?;
    (lines[from..first].last().is_none_or(is_apart) && lines.get(first + 9).is_none_or(is_apart))
        .then_some(())?;
    let mut cells = [0; 81];
    cells.chunks_mut(9).zip(rows).for_each(|(cells, line)| cells.copy_from_slice(line.row.as_bytes()));
    RawGrid::classic(&cells, rows[0].whole.part(rows[0].row).place)
}
