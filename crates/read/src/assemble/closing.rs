//! The end of a section. Its puzzles move on, or else what it declares holds for the section around it.

use sudokud_faults::{GridFault, MapFault, PuzzleFault, Quote};

use super::assembler::Assembler;
use super::item::{Arrival, Item};
use super::section::{Section, SectionKind};
use crate::grid::Damage;
use crate::place::{Snippet, TextPlace};
use crate::record::MaybeDeclared;
use crate::words::{self, Declaration, Label, Role, WordList};

impl Assembler {
    /// Ends the innermost section, which started at `start`.
    pub fn close(&mut self, start: TextPlace) {
        let section = self.section();
        let is_rule = matches!(section.label.role, Role::Rules | Role::Rule | Role::WeakRule);
        if let Some(blanks) =
            section.grid_of_cages.take_if(|_| section.arrived == 0 && section.doubts.is_empty() && !is_rule)
        {
            self.grid(Label::implied(Role::Puzzle), Ok(blanks));
        }
        self.end_puzzle();
        self.give_bad_answer();
        let Some(mut section) = self.flow.sections.pop() else { return };
        if let Some(mut text) = section.text.take() {
            text.end_title();
            text.fresh.pass_to(&mut section.facts.declared);
            // A sheet with nothing but a map gives it to the other sheets.
            match text.unused_map {
                Some(map) if section.arrived == 0 && !self.flow.sections.is_empty() => {
                    section.facts.maps.push(Some(map), 0)
                }
                map => section.items.extend(map.map(Item::into_orphan)),
            }
        }
        let is_element = self.flow.sections.last().is_some_and(|outer| outer.kind != SectionKind::Record);
        let is_named = |doubt: &Item| doubt.label.role == Role::Puzzle;
        if section.arrived == 0
            && (is_element || !section.facts.answers.is_empty())
            && let Some(doubt) = section.doubts.extract_if(.., |doubt| is_named(doubt)).next()
        {
            // A record was to hold a puzzle, and its solution must not stand in for that.
            (section.arrived, self.found) = (1, self.found + 1);
            section.items.push(doubt);
        }
        if section.arrived == 0 && !self.flow.sections.is_empty() {
            return self.hand_over(section, start);
        }
        if let Some(Err(damage)) = section.doubts.pop().map(|doubt| doubt.content) {
            self.nearest_miss = self.nearest_miss.take().or(damage.notes.into_iter().next());
        }
        // `{"killer": [...]}` has puzzles under a heading.
        if let Some(mention) = words::mentioned_in(&section.label.name).filter(|_| !section.has_known_facts) {
            section.facts.declared.add(mention, Snippet::unquoted("", start));
        }
        self.flow.release(section);
    }

    fn give_bad_answer(&mut self) {
        let Some(section) = self.flow.sections.last_mut() else { return };
        let is_only_answer = section.arrived == 1 && !section.facts.answers.has_grid();
        if let Some(answer) = section.bad_answer.take().filter(|_| is_only_answer)
            && let Some(puzzle) = section.last_puzzle()
        {
            puzzle.solution.get_or_insert(answer);
        }
    }

    /// Gives all that a section with no puzzle holds to the section around it.
    fn hand_over(&mut self, mut section: Section, start: TextPlace) {
        // A list of numbers that is too short for a grid.
        if section.label.role == Role::Solution
            && section.contents.has_numbers
            && !section.facts.answers.has_grid()
            && section.kind == SectionKind::List
        {
            self.note_bad_answer(&section.label, start.note(PuzzleFault::SolutionIsNoGrid));
        }
        let mut has_grids = !section.facts.answers.is_empty() || !section.facts.maps.is_empty();
        let is_lone =
            section.facts.answers.len() + section.facts.maps.len() == 1 && section.kind != SectionKind::List;
        std::mem::take(&mut section.items).into_iter().for_each(|orphan| self.flow.add(orphan));
        section.take_remainders(false).for_each(|item| self.flow.add(item));
        for companion in section.facts.answers.drain().chain(section.facts.maps.drain()) {
            let Some(mut item) = companion else {
                let outer = self.section();
                if section.kind == SectionKind::List && !outer.has_known_facts {
                    outer.facts.answers.push(None, outer.arrived);
                }
                continue;
            };
            item.arrival = if is_lone { Arrival::Nested } else { Arrival::Listed };
            if is_lone && !section.facts.id.is_empty() {
                item.id = section.facts.id.clone();
            } else if is_lone && item.id.is_empty() && section.label.is_id {
                item.id = section.label.name.clone();
            }
            self.flow.add(item);
        }
        if let Some(mut doubt) = section.doubts.pop() {
            doubt.id = section.facts.id.clone();
            section.lend_label(&mut doubt);
            self.flow.add_doubt(doubt);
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
            Role::Puzzle if label.is_exact && !names_cells && section.kind != SectionKind::Text => {
                let note = start.note(GridFault::MissingUnder(Quote::up_to(200, name)));
                self.flow.add_doubt(Item::new(label.clone(), Err(Damage::of_puzzle(note))));
            }
            _ if !contents.is_on => {}
            _ if section.grid_of_cages.is_some() && label.role == Role::Rule => {}
            Role::Rule | Role::WeakRule => declared.get().unknown_rule = Some(Quote::of(name)),
            Role::Rules => contents.as_rules.pass_to(&mut declared),
            Role::Map if is_regions && contents.has_numbers => {
                self.grid(
                    Label::implied(Role::Map),
                    Err(Damage::of_puzzle(start.note(MapFault::UnknownForm))),
                );
            }
            Role::Puzzle | Role::Grid if contents.names_cells && !is_cells => {
                self.flow.add_doubt(Item::new(
                    label.clone(),
                    Err(Damage::of_puzzle(start.note(GridFault::ListedByCoordinates))),
                ));
            }
            Role::Other if is_under_rules && !name.is_empty() => {
                let mut named = MaybeDeclared::default();
                let declared = words::under_rules_key(label, "a list");
                declared.into_iter().for_each(|it| named.add(it.under(&section.inherited), source));
                contents.as_rules.pass_to(&mut named);
                contents.as_rules = named;
            }
            // Only a rule would list cells under a key that is not known.
            Role::Other if names_cells && !name.is_empty() => {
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
        contents.as_rules.pass_to(&mut outer.contents.as_rules);
        match &mut outer.text {
            Some(text) => declared.pass_to(&mut text.fresh),
            None if outer.has_known_facts => {}
            None => declared.pass_to(&mut outer.facts.declared),
        }
    }
}
