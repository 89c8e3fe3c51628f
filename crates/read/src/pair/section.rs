//! One open object, list, row, sheet or text, with the puzzles that wait there for what it says of them.

use smol_str::{SmolStr, format_smolstr};
use sudokud_faults::ReadingDoubt;

use super::companions::Companions;
use super::item::{GridRole, Item, Nesting};
use super::running::RunningText;
use crate::grid::RawGrid;
use crate::note::WarningKind;
use crate::record::{InputRange, MaybeDeclared, RecordKind, SharedMap};
use crate::words::{Label, Role};

/// What a section says about its puzzles. It is complete only at the section's end.
#[derive(Debug, Default)]
pub struct SectionFacts {
    pub id: SmolStr,
    /// Under a name such as `puzzle_id`. An answer or a map pairs by this, and not by an id of its own.
    pub puzzle_id: SmolStr,
    pub declared: MaybeDeclared,
    pub answers: Companions,
    pub maps: Companions,
    /// The number of puzzles.
    pub total: u64,
}

#[derive(Debug, Default)]
pub struct Section {
    pub kind: RecordKind,
    pub label: Label,
    /// The role that its own label, or that of a section around it, gives to all that is in it.
    pub inherited: Label,
    /// Its place among the sections of the document, which is the same in both passes.
    pub number: u64,
    #[expect(clippy::vec_box, reason = "an item keeps one box from section to section")]
    pub items: Vec<Box<Item>>,
    /// How many puzzles it has had, and how many of them have left it.
    pub puzzles: u64,
    pub emitted: u64,
    pub facts: SectionFacts,
    /// The first pass has supplied the facts.
    pub has_known_facts: bool,
    /// Set for [`RecordKind::Text`].
    pub text: Option<Box<RunningText>>,
    /// The last puzzle but one was followed by its solution.
    pub alternates: bool,
    /// A map that came first, and holds for the puzzles after it.
    pub leading_map: Option<SharedMap>,
    /// Values that are no grids, under names such as `puzzle`. Each is a fault only if a puzzle was meant.
    #[expect(clippy::vec_box, reason = "an item keeps one box from section to section")]
    pub non_grids: Vec<Box<Item>>,
    /// A value that is no grid, under a name such as `solution`. Beside a puzzle, it is a wrong solution.
    pub bad_answer: Option<Box<Item>>,
    pub contents: Contents,
    /// The empty grid that its cages lie in.
    pub grid_of_cages: Option<RawGrid>,
    /// The stretches in it that could hold a puzzle, if it is a record.
    #[expect(clippy::vec_box, reason = "an item keeps one box from section to section")]
    pub remainders: Vec<Box<Item>>,
    /// Its name, or that of a section around it, says that it holds no clues.
    pub is_accounted_for: bool,
}

/// What a section holds besides grids. That matters only if it has no puzzle.
#[derive(Debug, Default)]
pub struct Contents {
    pub is_on: bool,
    pub has_numbers: bool,
    pub names_cells: bool,
    /// What it declares if it is a list of rules, and not a list of puzzles by variant.
    pub as_rules: MaybeDeclared,
}

impl Section {
    pub fn new(kind: RecordKind, label: Label, inherited: Label, number: u64) -> Self {
        let text = (kind == RecordKind::Text).then(Box::default);
        Self { kind, label, inherited, number, text, ..Self::default() }
    }

    pub fn last_puzzle(&mut self) -> Option<&mut Item> {
        self.items.last_mut().map(|item| &mut **item).filter(|item| item.role == GridRole::Puzzle)
    }

    /// The stretches that could hold a puzzle. The other fields of a record that has its puzzle are none.
    pub fn take_remainders(&mut self, is_in_list: bool) -> impl Iterator<Item = Box<Item>> + use<> {
        let mut remainders = std::mem::take(&mut self.remainders);
        let mut puzzles = self.items.iter().filter(|item| item.role == GridRole::Puzzle);
        if let Some(puzzle) = puzzles.next().filter(|it| self.facts.total == 1 && it.nesting == Nesting::Own)
        {
            // In `{"monday": ..., "tuesday": ...}`, and among elements of one name, each field is a record.
            let has_named_fields = is_in_list || !puzzle.label.is_id;
            remainders.retain(|it| {
                !has_named_fields || !it.label.name.is_empty() && it.label.name == puzzle.label.name
            });
        }
        let name = self.label.clone();
        remainders.into_iter().map(move |item| Box::new(Item { label: name.clone(), ..*item }))
    }

    /// Is called before the last puzzle stops being the last.
    pub fn note_alternation(&mut self) {
        self.alternates = self.last_puzzle().map(|last| last.has_solution_below()).unwrap_or(self.alternates);
    }

    /// Whether a grid that nothing calls a solution is that of the puzzle just before it.
    pub fn solves_last_puzzle(&mut self, grid: &mut Item) -> bool {
        let (alternates, is_text) = (self.alternates, self.kind == RecordKind::Text);
        let is_named = grid.label.role == Role::Puzzle && !(is_text && grid.nesting == Nesting::Own);
        let is_open = |item: &Item| item.solution.is_none() && item.nesting != Nesting::Listed;
        if !grid.is_nearly_full() || is_named || !is_open(grid) || grid.declared.has_map() {
            return false;
        }
        let Some(last) = self.last_puzzle().filter(|last| is_open(last) && !last.is_full()) else {
            return false;
        };
        let (Ok(puzzle), Ok(full)) = (&last.content, &grid.content) else {
            return alternates && (grid.is_full() || !last.is_nearly_full());
        };
        if !full.is_full() || full.size != puzzle.size {
            return false;
        }
        let is_titled_puzzle = grid.label.role == Role::Puzzle;
        let is_solution =
            full.extends(puzzle) || !is_titled_puzzle && (full.solves_roughly(puzzle) || alternates);
        if !is_solution
            && !is_titled_puzzle
            && last.label.role != Role::Puzzle
            && grid.label.role == Role::Other
        {
            let warning = WarningKind::AmbiguousFormat.at(grid.note(ReadingDoubt::MayBeSolution));
            grid.declared.warn(warning);
        }
        is_solution
    }

    /// The one puzzle of a record takes up all of that. So does that of a row such as `[id, puzzle, solution]`.
    pub fn widen(&self, puzzle: &mut Item, range: &InputRange, is_in_list: bool) {
        let is_record = self.kind == RecordKind::Fields || is_in_list && self.kind == RecordKind::List;
        puzzle.extent.is_final |= !is_record || self.facts.total > 1;
        if !puzzle.extent.is_final && range.contains(&puzzle.extent.range) {
            puzzle.extent.range = range.clone();
        }
    }

    /// Gives a puzzle its id, solution, map and rules, as it leaves the section.
    pub fn complete(&mut self, puzzle: &mut Item) {
        let (number, SectionFacts { id, declared, answers, maps, total, .. }) =
            (self.emitted, &mut self.facts);
        self.emitted += 1;
        let is_lone = *total == 1;
        // In a list, a second solution is that of a puzzle that is missing.
        let is_served = self.kind == RecordKind::List
            && puzzle.solution.as_ref().is_some_and(|it| it.role == GridRole::Solution);
        let answer = match is_lone {
            _ if is_served => None,
            true => answers.take_best(),
            false => answers.take(number, &puzzle.id),
        };
        if let Some(answer) = answer {
            add_answer(puzzle, answer);
        }
        if !maps.is_empty() {
            let is_shared = maps.lead() || self.kind == RecordKind::Fields && maps.is_one_after(*total);
            let own = if is_lone || is_shared && maps.len() == 1 {
                maps.take_best()
            } else {
                maps.take(number, &puzzle.id)
            };
            own.iter().filter(|_| !is_shared).for_each(|map| puzzle.attached.push(map.extent.clone()));
            let map = own.map(|map| map.to_map()).or(self.leading_map.take());
            self.leading_map = map.clone().filter(|_| is_shared);
            let declared = puzzle.declared.get();
            declared.map = declared.map.take().or(map);
        }
        // A killer has many rules, and they need no copy if no other puzzle wants them.
        if let Some(own) = declared.0.as_mut().filter(|own| is_lone && !own.rules.is_empty()) {
            puzzle.declared.get().take_rules(&mut own.rules);
        }
        declared.copy_to(&mut puzzle.declared);
        if is_lone && !id.is_empty() && (puzzle.nesting == Nesting::Own || puzzle.id.is_empty()) {
            puzzle.id = id.clone();
        } else if !is_lone && !id.is_empty() && puzzle.nesting == Nesting::Own && puzzle.label.is_id {
            puzzle.id = format_smolstr!("{id} {}", puzzle.id);
        }
        puzzle.nesting = if is_lone { Nesting::Nested } else { Nesting::Listed };
        if is_lone {
            self.lend_label(puzzle);
        }
    }

    /// In `"puzzle": {"grid": ...}`, the one grid of a section is a field of the section around it.
    pub fn lend_label(&self, item: &mut Item) {
        if self.kind == RecordKind::List || self.label.name.is_empty() {
            return;
        }
        if item.id.is_empty() && self.label.is_id {
            item.id = self.label.name.clone();
        }
        if self.label.role == Role::Puzzle || matches!(item.label.role, Role::Other | Role::Grid) {
            item.label = self.label.clone();
        }
        item.nesting = Nesting::Own;
    }
}

/// A grid that is called the solution wins over one that was only taken for it.
pub fn add_answer(puzzle: &mut Item, answer: Box<Item>) {
    let Some(earlier) = puzzle.solution.take() else { return puzzle.set_solution(answer) };
    let (kept, other) =
        if earlier.role == GridRole::Solution { (earlier, answer) } else { (answer, earlier) };
    if !kept.extends(&other) && !kept.label.is_chosen {
        puzzle.declared.warn(other.ignored());
    }
    puzzle.set_solution(kept);
}
