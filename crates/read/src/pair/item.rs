//! A grid on its way from where it was found to the output, and what its label and its looks make of it.

use std::sync::Arc;

use smol_str::SmolStr;
use sudokud_faults::{Fault, PuzzleFault, Quote, ReadingDoubt};

use crate::batch::Ranges;
use crate::grid::{Content, Damage, RawGrid, Remains, map};
use crate::note::{Note, Warning, WarningKind};
use crate::record::{InputRange, MaybeDeclared, SharedMap};
use crate::words::{Label, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridRole {
    Puzzle,
    Solution,
    Map,
    /// A solution or a map that has no puzzle. It is only reported.
    Orphan,
    /// A stretch of the remainder that could hold a puzzle. It is reported, unless its record has its puzzle.
    Remainder,
}

/// How an item came into its section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// It is a field of the section itself.
    Own,
    /// It is the one puzzle of a record in the section.
    Nested,
    /// It is one of several in a list in the section.
    Listed,
}

/// Where an item is in the input.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    pub range: InputRange,
    /// Empty unless it is in a workbook or a database.
    pub sheet: SmolStr,
    /// How many grids come before it.
    pub number: u64,
    /// It is one of several, so it cannot grow to the record around it.
    pub is_final: bool,
}

#[derive(Debug)]
pub struct Item {
    pub label: Label,
    pub role: GridRole,
    pub nesting: Nesting,
    pub id: SmolStr,
    pub content: Content,
    pub solution: Option<Box<Item>>,
    /// A grid of candidates has followed it.
    pub has_candidates: bool,
    pub declared: MaybeDeclared,
    pub extent: Extent,
    /// Those of the other grids that are only about it, besides its solution.
    pub attached: Vec<Extent>,
}

impl Item {
    pub fn new(label: Label, content: Content, extent: Extent) -> Box<Self> {
        let id = if label.is_id { label.name.clone() } else { SmolStr::default() };
        let mut item = Box::new(Self {
            label,
            role: GridRole::Puzzle,
            nesting: Nesting::Own,
            id,
            content,
            solution: None,
            has_candidates: false,
            declared: MaybeDeclared::default(),
            extent,
            attached: Vec::new(),
        });
        item.choose_role();
        item
    }

    /// A label that only hints at a role counts if the grid looks the part.
    pub fn choose_role(&mut self) {
        let Label { role, is_exact, .. } = self.label;
        let is_map_like = || self.grid().map_or(self.has_remains(Remains::Map), RawGrid::is_map_like);
        self.role = match role {
            Role::Solution if is_exact || self.is_nearly_full() => GridRole::Solution,
            Role::Map if is_exact && !self.grid().is_some_and(RawGrid::is_puzzle_like) => GridRole::Map,
            Role::Puzzle if is_exact => GridRole::Puzzle,
            _ if is_map_like() => GridRole::Map,
            _ => GridRole::Puzzle,
        };
    }

    pub fn grid(&self) -> Option<&RawGrid> {
        self.content.as_ref().ok()
    }

    pub fn has_remains(&self, remains: Remains) -> bool {
        self.content.as_ref().is_err_and(|damage| damage.remains == remains)
    }

    pub fn is_full(&self) -> bool {
        self.grid().is_some_and(RawGrid::is_full)
    }

    /// Whether it could be a solution, though perhaps a damaged one.
    pub fn is_nearly_full(&self) -> bool {
        match &self.content {
            Ok(grid) => grid.is_nearly_full(),
            Err(damage) => matches!(damage.remains, Remains::FullGrid | Remains::Rounded),
        }
    }

    pub fn extends(&self, puzzle: &Self) -> bool {
        self.grid().zip(puzzle.grid()).is_some_and(|(grid, puzzle)| grid.extends(puzzle))
    }

    /// Whether this is a map with regions so scattered that only its puzzle tells it from a solution: letters do not
    /// solve a puzzle of digits. On a line of its own, it must not be a sound grid either.
    pub fn is_scattered_map_of(&self, puzzle: &Self) -> bool {
        let Some((grid, givens)) = self.grid().zip(puzzle.grid()) else { return false };
        let is_named = self.label.role == Role::Puzzle && self.label.is_exact;
        !is_named
            && grid.is_all_letters()
            && grid.size == givens.size
            && givens.is_plain()
            && grid.has_even_labels()
            && (self.line() == puzzle.line() || grid.repeats_in_a_row())
    }

    /// Whether this is what an app saves beside `puzzle`: a player's progress, pencil marks or colours.
    pub fn is_saved_state_of(&self, puzzle: &Self) -> bool {
        let is_colouring = |grid: &RawGrid| !grid.is_puzzle_like() && !grid.is_nearly_full();
        match self.label.role {
            _ if self.has_remains(Remains::Candidates) => puzzle.content.is_ok() && !puzzle.has_candidates,
            Role::Progress => {
                self.extends(puzzle) || self.grid().is_some_and(|it| it.is_mask() || it.is_empty())
            }
            Role::PencilMarks => {
                self.extends(puzzle) || self.grid().map_or(self.label.is_exact, is_colouring)
            }
            _ => false,
        }
    }

    /// Its own range comes first. Grids on lines that follow each other share one, with the lines between them.
    pub fn take_ranges(&mut self) -> Ranges {
        let Extent { mut range, number: mut last, sheet, .. } = std::mem::take(&mut self.extent);
        let solution = self.solution.iter().flat_map(|it| [&it.extent].into_iter().chain(&it.attached));
        let mut others: Vec<_> = self
            .attached
            .iter()
            .chain(solution)
            .filter(|it| it.sheet != sheet || !range.contains(&it.range))
            .collect();
        others.sort_by_key(|other| other.number);
        others.retain(|other| {
            let is_joined =
                other.number == last + 1 && other.sheet == sheet && range.join_lines(&other.range);
            last += u64::from(is_joined);
            !is_joined
        });
        let placed = |other: &Extent| match other.sheet == sheet {
            true => other.range.clone(),
            false => InputRange::OnSheet(other.sheet.to_string(), other.range.clone().into()),
        };
        Ranges { first: range, others: others.into_iter().map(placed).collect() }
    }

    pub fn has_solution_below(&self) -> bool {
        self.solution.as_ref().is_some_and(|solution| solution.line() > self.line())
    }

    pub fn line(&self) -> u64 {
        self.content.as_ref().map_or_else(|damage| damage.notes[0].line, |grid| grid.place.line)
    }

    /// A note at its start.
    pub fn note(&self, fault: impl Into<Fault>) -> Note {
        match &self.content {
            Ok(grid) => grid.place.note(fault),
            Err(damage) => Note { fault: fault.into(), ..damage.notes[0].clone() },
        }
    }

    /// The warning that it was left out.
    pub fn ignored(&self) -> Warning {
        let name = Some(&self.label.name).filter(|name| !name.is_empty()).map(|name| Quote::of(name));
        let is_rounded = self.has_remains(Remains::Rounded);
        WarningKind::IgnoredField.at(self.note(if is_rounded {
            ReadingDoubt::RoundedSolution
        } else {
            ReadingDoubt::SpareGrid(name)
        }))
    }

    /// Takes a stated solution. An empty one states nothing.
    pub fn set_solution(&mut self, solution: Box<Self>) {
        if solution.has_remains(Remains::Rounded) {
            self.declared.warn(solution.ignored());
        } else if !solution.grid().is_some_and(RawGrid::is_empty) {
            self.solution = Some(solution);
        }
    }

    pub fn to_map(&self) -> SharedMap {
        let of_map = |note: &Note| Note { fault: note.fault.clone().of_map(), ..note.clone() };
        let map = match &self.content {
            Ok(grid) => map::read(grid),
            Err(damage) => Err(damage.notes.iter().map(of_map).collect()),
        };
        SharedMap { line: self.line(), range: self.extent.range.clone(), map: Arc::new(map) }
    }

    /// Makes it malformed.
    pub fn refuse(&mut self, fault: impl Into<Fault>) {
        self.content = Err(Damage::of_puzzle(self.note(fault)));
    }

    /// Turns a solution or a map that no puzzle took into what is reported.
    pub fn into_orphan(mut self: Box<Self>) -> Box<Self> {
        if self.role == GridRole::Solution {
            self.refuse(PuzzleFault::LoneSolution);
        }
        // A map stays as it is, since it is sound in a map file.
        self.role = GridRole::Orphan;
        self
    }
}
