//! Moves items out through the open sections to the batch.
//!
//! A section may say something about its puzzles at its very end, so they wait in it. In a large document
//! they cannot all wait. The first pass then only collects the facts of the large sections, and a second
//! pass lets the puzzles go at once. So the size of a document changes nothing about how it is read.

use std::collections::HashMap;
use std::sync::Arc;

use sudokud_faults::{Bytes, PuzzleFault};

use super::item::{GridRole, Item, Nesting};
use super::running::InForce;
use super::section::{Section, SectionFacts, add_answer};
use super::unnamed::GridRun;
use super::{fields, output, samurais};
use crate::batch::Batch;
use crate::record::{InputRange, MaybeDeclared, RecordKind};
use crate::remainder::Remainder;
use crate::setup::{FileSetup, Purpose};
use crate::words::{Label, PairingKey, Role};

/// A section with more puzzles than this is a list, whatever its syntax. They do not wait in it.
const MAX_WAITING: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// The text is streamed, and only the last puzzle waits.
    Only,
    First,
    Second,
}

/// All that a stream carries from one line to the next, apart from the puzzle that waits.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    in_force: InForce,
    alternates: bool,
}

#[derive(Debug)]
pub struct SectionStack {
    pub setup: Arc<FileSetup>,
    pub batch: Batch,
    pub pass: Pass,
    /// The first is the file itself.
    pub sections: Vec<Section>,
    /// The facts of the large sections, by their numbers.
    pub known: HashMap<u64, SectionFacts>,
    /// How many sections have been opened in this pass.
    pub opened: u64,
    pub run: GridRun,
    pub remainder: Remainder,
}

impl SectionStack {
    pub fn new(setup: Arc<FileSetup>, pass: Pass) -> Self {
        Self {
            setup,
            batch: Batch::default(),
            pass,
            sections: Vec::new(),
            known: HashMap::new(),
            opened: 0,
            run: GridRun::None,
            remainder: Remainder::default(),
        }
    }

    pub fn start_second_pass(&mut self) {
        (self.pass, self.opened, self.run) = (Pass::Second, 0, GridRun::None);
        self.remainder = Remainder::default();
    }

    pub fn open(&mut self, kind: RecordKind, label: Label) {
        let reaches_children = matches!(
            label.role,
            Role::Solution | Role::Map | Role::Progress | Role::PencilMarks | Role::Rules
        );
        let outer = || self.sections.last().map(|outer| outer.inherited.clone()).unwrap_or_default();
        let inherited = if reaches_children { label.clone() } else { outer() };
        let is_accounted_for = label.names_other_data()
            || self.sections.last().is_some_and(|it| it.is_accounted_for && it.puzzles == 0);
        let mut section = Section { is_accounted_for, ..Section::new(kind, label, inherited, self.opened) };
        if let Some(facts) = (self.pass == Pass::Second).then(|| self.known.remove(&self.opened)).flatten() {
            (section.facts, section.has_known_facts) = (facts, true);
        }
        self.opened += 1;
        self.sections.push(section);
    }

    /// Adds an item to the innermost section.
    pub fn add(&mut self, item: Box<Item>) {
        self.add_at(self.sections.len(), item);
    }

    /// `depth` counts the sections that are around the item. With none, it is done.
    fn add_at(&mut self, depth: usize, mut item: Box<Item>) {
        let Some(index) = depth.checked_sub(1) else {
            // The second pass will give these puzzles again.
            if self.pass != Pass::First || self.known.is_empty() && self.sections.is_empty() {
                output::write(*item, &self.setup, &mut self.batch);
            }
            return;
        };
        match &mut self.sections[index].text {
            Some(text) if matches!(item.role, GridRole::Orphan | GridRole::Remainder) => {
                text.give_sheet(&mut item)
            }
            Some(text) => text.name(&mut item),
            None => {}
        }
        if item.nesting != Nesting::Listed
            && let Some(last) = self.sections[..depth].iter_mut().rev().find_map(Section::last_puzzle)
            && item.is_saved_state_of(last)
        {
            last.has_candidates |= item.content.is_err();
            last.attached.push(item.extent);
            return;
        }
        if item.role == GridRole::Puzzle
            && self.sections[index].last_puzzle().is_some_and(|last| item.is_scattered_map_of(last))
        {
            item.role = GridRole::Map;
        }
        let is_stream = self.pass == Pass::Only && index == 0;
        self.announce_companion(index, &item);
        let section = &mut self.sections[index];
        if item.role == GridRole::Puzzle
            && section.solves_last_puzzle(&mut item)
            && let Some(last) = section.last_puzzle()
        {
            return last.set_solution(item);
        }
        match item.role {
            GridRole::Puzzle => self.add_puzzle(index, item),
            GridRole::Solution if is_stream => self.add_streamed_answer(item),
            GridRole::Map if let Some(text) = &mut section.text => {
                let last = section.items.last_mut().filter(|last| last.role == GridRole::Puzzle);
                let unused = text.take_map(item, last.map(|last| &mut **last));
                section.items.extend(unused.map(Item::into_orphan));
            }
            GridRole::Solution | GridRole::Map if section.has_known_facts => {}
            GridRole::Solution => section.facts.answers.push(Some(item), section.puzzles),
            GridRole::Map => section.facts.maps.push(Some(item), section.puzzles),
            GridRole::Remainder if section.kind == RecordKind::Fields && index > 0 => {
                section.remainders.push(item)
            }
            GridRole::Orphan | GridRole::Remainder => section.items.push(item),
        }
        if is_stream || self.sections[index].puzzles > MAX_WAITING {
            self.emit(index, 1);
        }
    }

    /// A long list of solutions or maps is held until its puzzles come, and takes more memory than its text.
    fn announce_companion(&self, index: usize, item: &Item) {
        const GROUP: usize = 1024;
        let SectionFacts { answers, maps, .. } = &self.sections[index].facts;
        if item.role != GridRole::Puzzle
            && (answers.len() + maps.len()) % GROUP == GROUP - 1
            && self.pass == Pass::First
        {
            let bytes = size_of::<Item>() + item.grid().map_or(0, |grid| grid.marks.len()) + 200;
            self.setup.options.supervision.hold_more(GROUP * bytes);
        }
    }

    fn add_puzzle(&mut self, index: usize, mut puzzle: Box<Item>) {
        let section = &mut self.sections[index];
        // Beside a grid under the same name, a value that is no grid was meant as one.
        if !section.non_grids.is_empty() && puzzle.nesting != Nesting::Listed {
            let meant: Vec<_> =
                section.non_grids.extract_if(.., |it| it.label.name == puzzle.label.name).collect();
            section.puzzles += meant.len() as u64;
            section.items.extend(meant);
        }
        if let Some(text) = &mut section.text {
            text.take_puzzle(&mut puzzle);
        }
        section.note_alternation();
        section.puzzles += 1;
        section.items.push(puzzle);
    }

    pub fn add_non_grid(&mut self, non_grid: Box<Item>) {
        let Some(section) = self.sections.last_mut() else { return };
        if section.last_puzzle().is_some_and(|last| last.label.name == non_grid.label.name) {
            self.add(non_grid);
        } else if (section.non_grids.len() as u64) < MAX_WAITING {
            section.non_grids.push(non_grid);
        }
    }

    /// In a stream, only the puzzle just before a solution can still take it.
    fn add_streamed_answer(&mut self, mut answer: Box<Item>) {
        let section = &mut self.sections[0];
        let is_only_one_open = section.alternates || section.puzzles == 1;
        let is_for = |last: &&mut Item| {
            let keys = PairingKey::of(&last.id).zip(PairingKey::of(&answer.id));
            let has_other_key = keys.is_some_and(|(one, other)| one.contradicts(other));
            last.solution.is_none() && (answer.extends(last) || is_only_one_open && !has_other_key)
        };
        if let Some(last) = section.last_puzzle().filter(is_for) {
            return last.set_solution(answer);
        } else if section.puzzles == 0 {
            return section.items.push(answer.into_orphan());
        }
        answer.role = GridRole::Orphan;
        answer.refuse(PuzzleFault::DistantSolution(Bytes(self.setup.options.limits.lookahead.0)));
        section.items.push(answer);
    }

    /// Passes all but the last `kept` items of a section on to the one around it.
    pub fn emit(&mut self, index: usize, kept: usize) {
        while self.sections[index].items.len() > kept {
            let section = &mut self.sections[index];
            let mut item = section.items.remove(0);
            // Until the first pass ends, the facts are not complete, and must not be used up.
            if self.pass == Pass::First || item.role != GridRole::Puzzle {
                item.nesting = Nesting::Listed;
            } else {
                section.complete(&mut item);
            }
            item.extent.is_final = true;
            self.add_at(index, item);
        }
    }

    /// Ends a section that has puzzles.
    pub fn emit_section(&mut self, mut section: Section, range: &InputRange) {
        if !section.has_known_facts {
            let before = section.items.len();
            if section.puzzles <= MAX_WAITING && section.kind != RecordKind::Text {
                fields::sort_out(&mut section.items, &mut section.facts.answers);
            }
            section.facts.total =
                (section.puzzles + section.items.len() as u64).saturating_sub(before as u64);
        }
        if self.pass == Pass::First && section.puzzles > MAX_WAITING {
            self.known.insert(section.number, std::mem::take(&mut section.facts));
        }
        let is_in_list = self.sections.last().is_some_and(|outer| outer.kind == RecordKind::List);
        let remainders = section.take_remainders(is_in_list);
        self.remainder = Remainder::default();
        let mut items = std::mem::take(&mut section.items);
        for puzzle in items.iter_mut().filter(|item| item.role == GridRole::Puzzle) {
            section.complete(puzzle);
            section.widen(puzzle, range, is_in_list);
        }
        let SectionFacts { answers, maps, total, .. } = &mut section.facts;
        for left in answers.drain().chain(maps.drain()).flatten() {
            match &mut items[..] {
                [puzzle] if *total == 1 && section.kind == RecordKind::Fields => match left.role {
                    GridRole::Solution => add_answer(puzzle, left),
                    _ => puzzle.declared.warn(left.ignored()),
                },
                // The user has chosen one column of puzzles, and so set the others' solutions aside.
                _ if self.setup.options.puzzle_field.is_some() && section.kind == RecordKind::Fields => {}
                _ => items.push(left.into_orphan()),
            }
        }
        samurais::join(&mut items, &self.setup.options.rules);
        items.into_iter().chain(remainders).for_each(|item| self.add(item));
    }

    /// What the open sections would now give to a record with one 9x9 puzzle. `None` if that may differ from
    /// record to record.
    pub fn shared_by_records(&self) -> Option<MaybeDeclared> {
        let is_steady = |section: &Section| {
            let SectionFacts { answers, maps, .. } = &section.facts;
            section.inherited.role == Role::Other
                && section.non_grids.is_empty()
                && section.text.as_ref().is_none_or(|text| text.is_idle() && text.in_force.is_steady())
                && (answers.is_empty()
                    && (maps.is_empty() || maps.len() == 1 && section.leading_map.is_some())
                    || self.pass == Pass::First)
        };
        let is_list =
            self.pass == Pass::Only || self.sections.last().is_some_and(|it| it.puzzles > MAX_WAITING);
        (is_list
            && !matches!(self.run, GridRun::Answers)
            && self.setup.purpose == Purpose::Puzzles
            && self.sections.iter().all(is_steady))
        .then_some(())?;

        let mut declared = MaybeDeclared::default();
        for section in self.sections.iter().rev().filter(|_| self.pass != Pass::First) {
            section.text.iter().for_each(|text| text.in_force.declared.clone().copy_to(&mut declared));
            if let Some(map) = &section.leading_map {
                declared.get().map.get_or_insert(map.clone());
            }
            section.facts.declared.clone().copy_to(&mut declared);
        }
        // Warnings are for the next puzzle alone.
        declared
            .0
            .as_ref()
            .is_none_or(|own| own.warnings.is_empty() && own.sheet.is_empty())
            .then_some(declared)
    }

    /// Lets all the puzzles that wait go, because a puzzle follows that has nothing to do with them.
    pub fn emit_all(&mut self) {
        for index in (0..self.sections.len()).rev() {
            self.sections[index].note_alternation();
            self.emit(index, 0);
        }
    }

    /// `None` if the next line of a stream depends on more than this.
    pub fn checkpoint(&mut self) -> Option<Checkpoint> {
        let [root] = &mut self.sections[..] else { return None };
        let last = root.last_puzzle().map(|last| last.has_solution_below());
        let text = root.text.as_ref().filter(|text| text.is_idle() && text.in_force.has_puzzles)?;
        root.non_grids.is_empty().then_some(Checkpoint { in_force: text.in_force.clone(), alternates: last? })
    }

    pub fn resume(&mut self, checkpoint: Checkpoint) {
        let root = &mut self.sections[0];
        (root.alternates, root.puzzles) = (checkpoint.alternates, 2);
        root.text.iter_mut().for_each(|text| text.in_force = checkpoint.in_force.clone());
    }
}
