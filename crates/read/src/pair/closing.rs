//! The end of a section. Its puzzles move on, or else what it declares holds for the section around it.

use sudokud_faults::{GridFault, MapFault, PuzzleFault, Quote};

use super::item::{GridRole, Item, Nesting};
use super::pairer::Pairer;
use super::section::Section;
use crate::grid::Damage;
use crate::place::{Snippet, TextPlace};
use crate::record::{MaybeDeclared, RecordKind};
use crate::words::{self, Declaration, Label, Role, WordList};

impl Pairer {
    /// Ends the innermost section, which started at `start`.
    pub(super) fn close(&mut self, start: TextPlace) {
        let section = self.section();
        let is_rule = matches!(section.label.role, Role::Rules | Role::Rule | Role::WeakRule);
        if let Some(blanks) = section
            .grid_of_cages
            .take_if(|_| section.puzzles == 0 && section.non_grids.is_empty() && !is_rule)
        {
            self.grid(Label::implied(Role::Puzzle), Ok(blanks));
        }
        self.end_puzzle();
        self.give_bad_answer();
        let Some(mut section) = self.stack.sections.pop() else { return };
        if let Some(mut text) = section.text.take() {
            text.end_title();
            text.pending.copy_to(&mut section.facts.declared);
            // A sheet with nothing but a map gives it to the other sheets.
            match text.unused_map {
                Some(map) if section.puzzles == 0 && !self.stack.sections.is_empty() => {
                    section.facts.maps.push(Some(map), 0)
                }
                map => section.items.extend(map.map(Item::into_orphan)),
            }
        }
        let is_element = self.stack.sections.last().is_some_and(|outer| outer.kind != RecordKind::Fields);
        let is_named = |non_grid: &Item| non_grid.label.role == Role::Puzzle;
        if section.puzzles == 0
            && (is_element || !section.facts.answers.is_empty())
            && let Some(non_grid) = section.non_grids.extract_if(.., |non_grid| is_named(non_grid)).next()
        {
            // A record was to hold a puzzle, and its solution must not stand in for that.
            (section.puzzles, self.found) = (1, self.found + 1);
            section.items.push(non_grid);
        }
        if section.puzzles == 0 && !self.stack.sections.is_empty() {
            return self.merge_into_outer(section, start);
        }
        if let Some(Err(damage)) = section.non_grids.pop().map(|non_grid| non_grid.content) {
            self.nearest_miss = self.nearest_miss.take().or(damage.notes.into_iter().next());
        }
        // `{"killer": [...]}` has puzzles under a heading.
        if let Some(mention) = words::mentioned_in(&section.label.name).filter(|_| !section.has_known_facts) {
            section.facts.declared.add(mention, Snippet::unquoted("", start));
        }
        section.facts.declared.state_grade(self.grade_in(&section.label.name));
        self.stack.emit_section(section, &self.range);
    }

    fn give_bad_answer(&mut self) {
        let Some(section) = self.stack.sections.last_mut() else { return };
        let is_only_answer = section.puzzles == 1 && !section.facts.answers.has_grid();
        if let Some(answer) = section.bad_answer.take().filter(|_| is_only_answer)
            && let Some(puzzle) = section.last_puzzle()
        {
            puzzle.solution.get_or_insert(answer);
        }
    }

    /// Gives all that a section with no puzzle holds to the section around it.
    fn merge_into_outer(&mut self, mut section: Section, start: TextPlace) {
        // A list of numbers that is too short for a grid.
        if section.label.role == Role::Solution
            && section.contents.has_numbers
            && !section.facts.answers.has_grid()
            && section.kind == RecordKind::List
        {
            self.note_bad_answer(&section.label, start.note(PuzzleFault::SolutionIsNoGrid));
        }
        let mut has_grids = !section.facts.answers.is_empty() || !section.facts.maps.is_empty();
        let is_lone =
            section.facts.answers.len() + section.facts.maps.len() == 1 && section.kind != RecordKind::List;
        for mut item in std::mem::take(&mut section.items).into_iter().chain(section.take_remainders(false)) {
            if item.role == GridRole::Remainder && self.range.contains(&item.extent.range) {
                item.extent.range = self.range.clone();
            }
            self.stack.add(item);
        }
        for companion in section.facts.answers.drain().chain(section.facts.maps.drain()) {
            let Some(mut item) = companion else {
                let outer = self.section();
                if section.kind == RecordKind::List && !outer.has_known_facts {
                    outer.facts.answers.push(None, outer.puzzles);
                }
                continue;
            };
            if is_lone && self.range.contains(&item.extent.range) {
                item.extent.range = self.range.clone();
            }
            item.nesting = if is_lone { Nesting::Nested } else { Nesting::Listed };
            if is_lone && !section.facts.puzzle_id.is_empty() {
                item.id = section.facts.puzzle_id.clone();
            } else if is_lone && !section.facts.id.is_empty() {
                item.id = section.facts.id.clone();
            } else if is_lone && item.id.is_empty() && section.label.is_id {
                item.id = section.label.name.clone();
            }
            self.stack.add(item);
        }
        if let Some(mut non_grid) = section.non_grids.pop() {
            non_grid.id = section.facts.id.clone();
            section.lend_label(&mut non_grid);
            self.stack.add_non_grid(non_grid);
            has_grids |= section.label.role == Role::Puzzle;
        }
        if !matches!(section.label.role, Role::Progress | Role::PencilMarks | Role::Unrelated) {
            self.take_declarations(section, has_grids, start);
        }
    }

    fn take_declarations(&mut self, mut section: Section, has_grids: bool, start: TextPlace) {
        let (label, contents) = (&section.label, &mut section.contents);
        let (name, source) = (label.name.as_str(), Snippet::unquoted("", start));
        let is_regions = WordList::Regions.has(name) || WordList::Regions.has_word_of(name);
        let mut declared = std::mem::take(&mut section.facts.declared);
        let is_under_rules = section.inherited.role == Role::Rules;
        let is_cells = name.eq_ignore_ascii_case("cells") && contents.has_numbers;
        let names_cells = contents.names_cells || is_cells;
        match label.role {
            _ if has_grids => {}
            Role::Puzzle if label.is_exact && !names_cells && section.kind != RecordKind::Text => {
                let note = start.note(GridFault::MissingUnder(Quote::up_to(200, name)));
                self.add_non_grid(label, note);
            }
            _ if !contents.is_on => {}
            _ if section.grid_of_cages.is_some() && label.role == Role::Rule => {}
            Role::Rule | Role::WeakRule => declared.get().unknown_rule = Some(Quote::of(name)),
            Role::Rules => contents.as_rules.copy_to(&mut declared),
            Role::Map if is_regions && contents.has_numbers => {
                self.grid(
                    Label::implied(Role::Map),
                    Err(Damage::of_puzzle(start.note(MapFault::UnknownForm))),
                );
            }
            Role::Puzzle | Role::Grid if contents.names_cells && !is_cells => {
                self.add_non_grid(label, start.note(GridFault::ListedByCoordinates));
            }
            Role::Other if is_under_rules && !name.is_empty() => {
                let mut named = MaybeDeclared::default();
                let declared = words::under_rules_key(label, "a list");
                declared.into_iter().for_each(|it| named.add(it.under(&section.inherited), source));
                contents.as_rules.copy_to(&mut named);
                contents.as_rules = named;
            }
            // Only a rule would list cells under a key that is not known.
            Role::Other | Role::Map if names_cells && !name.is_empty() => {
                declared.add(Declaration::Mention(name), source)
            }
            Role::Kind | Role::Jigsaw => {
                declared.add(words::mentioned_in(name).unwrap_or(Declaration::Plain), source)
            }
            _ => {}
        }
        let outer = self.section();
        outer.grid_of_cages = outer.grid_of_cages.take().or(section.grid_of_cages);
        outer.contents.is_on |= contents.is_on;
        outer.contents.has_numbers |= contents.has_numbers;
        outer.contents.names_cells |= names_cells && (name.is_empty() || label.role == Role::Grid);
        contents.as_rules.copy_to(&mut outer.contents.as_rules);
        match &mut outer.text {
            Some(text) => declared.copy_to(&mut text.pending),
            None if outer.has_known_facts => {}
            None => declared.copy_to(&mut outer.facts.declared),
        }
    }
}
