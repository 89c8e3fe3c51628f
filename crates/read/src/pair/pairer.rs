//! Takes the parts of records one by one.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use smol_str::SmolStr;
use sudokud_core::ExtraRule;
use sudokud_faults::{FileFault, GridFault, PuzzleFault, Quote};

use super::item::{Extent, GridRole, Item, Nesting};
use super::section::Section;
use super::stack::{Checkpoint, Pass, SectionStack};
use crate::batch::Batch;
use crate::grid::alphabet::Symbols;
use crate::grid::{Content, Damage, Mark, RawGrid, Remains, is_rounded, wrong_length};
use crate::note::Note;
use crate::place::{Snippet, TextPlace};
use crate::record::{InputRange, MaybeDeclared, RecordKind, RecordPart};
use crate::remainder::Remainder;
use crate::setup::{Cages, FileSetup, Purpose};
use crate::short_cut::{MatchedRun, Position};
use crate::words::{self, Declaration, GradeKind, Label, Meaning, Role, StatedGrade, WordList};

const MAX_ID_BYTES: usize = 200;

#[derive(Debug)]
pub struct Pairer {
    pub(super) stack: SectionStack,
    /// How many grids, sound or damaged, have been found. The second number is that at the last line that needed one.
    pub(super) found: u64,
    found_at_last_line: u64,
    /// What to report if the file has nothing better.
    pub nearest_miss: Option<Note>,
    /// That of the part that is being taken.
    pub(super) range: InputRange,
    /// The name of the sheet that is open, if one is.
    sheet: SmolStr,
}

impl Pairer {
    pub fn new(setup: Arc<FileSetup>, pass: Pass, root: RecordKind) -> Self {
        let mut stack = SectionStack::new(setup, pass);
        stack.open(root, Label::default());
        Self {
            stack,
            found: 0,
            found_at_last_line: 0,
            nearest_miss: None,
            range: InputRange::default(),
            sheet: SmolStr::default(),
        }
    }

    #[inline]
    pub fn take(&mut self, part: RecordPart, range: InputRange, texts: &str) {
        self.range = range;
        match part {
            RecordPart::Open(kind, label) => self.stack.open(kind, label),
            RecordPart::OpenSheet(name) => self.open_sheet(name),
            RecordPart::OpenCellList(label) => {
                self.stack.open(RecordKind::List, label);
                let contents = &mut self.section().contents;
                (contents.is_on, contents.has_numbers, contents.names_cells) = (true, true, true);
            }
            RecordPart::Close(start) => self.close(start),
            RecordPart::Abandon { is_in_object } => self.abandon(is_in_object),
            RecordPart::Header(mut header) => {
                header.sheet = self.sheet.clone();
                self.batch().headers.push(*header);
            }
            RecordPart::Grid(label, content) => self.grid(label, content),
            RecordPart::Property(label, value) => self.property(&label, value.in_texts(texts)),
            RecordPart::Title(text) => self.title(text.in_texts(texts)),
            RecordPart::Declared { declared, ends_earlier } => self.add_declared(declared, ends_earlier),
            RecordPart::Rules(rules) => self.add_rules(rules),
            RecordPart::Cages(cages, place) => self.add_cages(cages, place),
            RecordPart::EndOfPuzzle => self.end_puzzle(),
            RecordPart::Remainder(key, text) => self.remainder(&key, text.in_texts(texts)),
            RecordPart::Unread(note) => self.report_remainder(&Label::default(), note),
            RecordPart::NearMiss(note) => drop(self.nearest_miss.get_or_insert(note)),
            RecordPart::RequirePuzzle(line) => {
                if self.found == self.found_at_last_line {
                    let note = Note { column: None, ..line.in_texts(texts).note(FileFault::NoPuzzleInLine) };
                    self.grid(Label::default(), Err(Damage::of_puzzle(note)));
                }
                self.found_at_last_line = self.found;
            }
        }
    }

    pub fn batch(&mut self) -> &mut Batch {
        &mut self.stack.batch
    }

    fn item(&self, label: Label, content: Content) -> Box<Item> {
        Item::new(
            label,
            content,
            Extent {
                range: self.range.clone(),
                sheet: self.sheet.clone(),
                number: self.found,
                is_final: false,
            },
        )
    }

    pub(super) fn add_non_grid(&mut self, label: &Label, note: Note) {
        self.stack.add_non_grid(self.item(label.clone(), Err(Damage::of_puzzle(note))));
    }

    pub(super) fn section(&mut self) -> &mut Section {
        let last = self.stack.sections.len() - 1;
        &mut self.stack.sections[last]
    }

    fn open_sheet(&mut self, name: SmolStr) {
        self.sheet = name.clone();
        self.stack.open(RecordKind::Text, Label::default());
        self.section().text.iter_mut().for_each(|text| text.in_force.has_puzzles = true);
        self.title(Snippet::unquoted(&name, TextPlace::start_of(1)));
        if let Some(text) = &mut self.section().text {
            text.in_force.declared.get().sheet = name;
            text.forget_title();
        }
    }

    pub(super) fn grid(&mut self, label: Label, content: Content) {
        let inherited = &self.section().inherited;
        let label = match (label.role, inherited.role) {
            (_, Role::Other | Role::Rules) | (Role::Solution | Role::Map, _) => label,
            // Among solutions, `"puzzle"` may be the solved one.
            (Role::Puzzle, Role::Solution) => Label { role: Role::Solution, is_exact: false, ..label },
            (Role::Puzzle, _) => label,
            (_, role) => {
                Label { role, is_exact: inherited.is_exact, is_chosen: inherited.is_chosen, ..label }
            }
        };
        let mut item = self.item(label, content);
        self.found += 1;
        // A mark or two among other text may pass for a tiny grid.
        if item.grid().is_none_or(|grid| grid.size >= 4) {
            self.stack.remainder = Remainder::default();
        }
        if matches!(item.label.role, Role::Rule | Role::WeakRule | Role::Jigsaw | Role::Kind)
            || item.label.is_id
        {
            let name = item.label.name.clone();
            let source = Snippet::unquoted(&name, TextPlace::start_of(item.line()));
            let is_puzzle = |grid: &RawGrid| {
                Symbols::guess(grid, None).accepts(grid) && !grid.is_map_like() && !grid.is_mask()
            };
            let is_rule = matches!(item.label.role, Role::Rule | Role::WeakRule) && item.label.is_exact;
            if is_rule && !item.grid().is_some_and(is_puzzle) {
                // It is the rule's own data, such as a grid of cages.
                self.nearest_miss.get_or_insert_with(|| item.note(PuzzleFault::LoneRule(Quote::of(&name))));
                return self.declare(Some(Declaration::Rule(&name)), source);
            }
            words::mentioned_in(&name).into_iter().for_each(|mention| item.declared.add(mention, source));
        }
        if !item.label.is_exact {
            item.declared.state_grade(self.grade_in(&item.label.name).map(StatedGrade::of_one_puzzle));
        }
        if self.stack.pass != Pass::Only {
            let starts_list = self.starts_list();
            self.stack.run.follow(&mut item, starts_list);
        }
        self.stack.add(item);
    }

    /// `None` too if grades are not read.
    pub(super) fn grade_in(&self, title: &str) -> Option<StatedGrade> {
        self.stack.setup.options.grades.as_ref().filter(|_| !title.is_empty())?.in_title(title)
    }

    fn take_grade(&mut self, label: &Label, value: &str) {
        let (options, section) = (&self.stack.setup.options, self.stack.sections.last());
        let Some((grades, section)) = options.grades.as_ref().zip(section) else { return };
        // In `"level": {"name": "easy"}`, the name of the field is that of its section.
        let is_inner =
            label.name.is_empty() || WordList::ValueKey.has(&label.name) || words::is_title_key(&label.name);
        let outer = Some(&section.label).filter(|_| is_inner && section.kind == RecordKind::Fields);
        if grades.is_chosen(&label.name) {
            options.found_fields.grade.store(true, Ordering::Relaxed);
        }
        let in_title = || {
            let grade = words::is_title_key(&label.name).then(|| grades.in_title(value))??;
            Some(StatedGrade { kind: GradeKind::Heading, ..grade })
        };
        let grade = [Some(label), outer]
            .into_iter()
            .flatten()
            .find_map(|it| grades.in_field(&it.name, value))
            .or_else(in_title);
        if let Some(grade) = grade {
            self.add_declared(MaybeDeclared::of_grade(grade), false);
        }
    }

    /// Whether the next grid is the first of a list or a sheet, and nothing calls that one of answers.
    fn starts_list(&self) -> bool {
        let list = self.stack.sections.iter().rev().take(2).find(|it| it.kind != RecordKind::Fields);
        list.is_some_and(|it| it.puzzles == 0 && it.text.as_ref().is_none_or(|text| text.is_unnamed_sheet()))
    }

    fn property(&mut self, label: &Label, value: Snippet) {
        let (text, is_on) = (value.text, words::is_on(value.text));
        self.take_grade(label, text);
        let section = self.section();
        if label.name.is_empty() && section.label.role == Role::Kind {
            let label = section.label.clone();
            return self.property(&label, value);
        }
        let (inherited, is_text) = (section.inherited.role, section.kind == RecordKind::Text);
        section.contents.is_on |= is_on;
        section.contents.has_numbers |= text.starts_with(|symbol: char| symbol.is_ascii_digit());

        if label.role == Role::Id && (label.has(Meaning::Puzzle) || label.has(Meaning::Grid)) {
            section.facts.puzzle_id = text[..text.floor_char_boundary(MAX_ID_BYTES)].into();
        }
        match label.role {
            _ if is_text => {}
            Role::Id if section.facts.id.is_empty() => {
                section.facts.id = text[..text.floor_char_boundary(MAX_ID_BYTES)].into();
            }
            // In `{"puzzle": 7, "solution": ...}` among solutions, 7 is the puzzle's number.
            Role::Puzzle if inherited == Role::Solution => {
                section.facts.id = Quote::of(text).to_string().into()
            }
            Role::Puzzle if label.counts_clues(text) => {}
            Role::Puzzle | Role::Grid if label.is_exact && inherited != Role::Solution => {
                let size = self.stack.setup.options.size.unwrap_or(9);
                let is_in_tree = value.line.is_empty() && text.len() < 16 && !is_rounded(text);
                let note = value.note(if is_in_tree {
                    GridFault::MissingUnder(Quote::up_to(200, &label.name))
                } else {
                    wrong_length(text, size)
                });
                self.add_non_grid(label, note);
            }
            Role::Solution if is_on && inherited != Role::Solution && !is_flag_or_count(text) => {
                self.note_bad_answer(label, value.note(PuzzleFault::SolutionIsNoGrid))
            }
            // A list of solutions keeps an empty place for a puzzle that has none.
            _ if inherited == Role::Solution && section.kind == RecordKind::List => {
                section.facts.answers.push(None, section.puzzles);
            }
            _ => {}
        }
        match inherited {
            Role::Rules if label.role != Role::Rules => {
                let declared =
                    words::under_rules_key(label, text).map(|it| it.under(&self.section().inherited));
                declared.into_iter().for_each(|it| self.section().contents.as_rules.add(it, value));
                self.declare(words::declared_by(label, text), value);
            }
            _ => self.declare(words::declared_by(label, text), value),
        }
    }

    pub(super) fn note_bad_answer(&mut self, label: &Label, note: Note) {
        // `solutions` may say how many there are.
        if label.is_exact && (label.is_chosen || !label.is_plural()) {
            let damage = Damage { notes: vec![note], remains: Remains::FullGrid };
            self.section().bad_answer = Some(self.item(label.clone(), Err(damage)));
        }
    }

    fn remainder(&mut self, key: &Label, text: Snippet) {
        if self.section().is_accounted_for
            || key.names_other_data()
            || self.stack.setup.purpose == Purpose::Map
        {
            return;
        }
        if let Some(note) = self.stack.remainder.add(&key.name, text) {
            // A reader that has come near it knows the cause better.
            let note = self
                .nearest_miss
                .take_if(|miss| miss.line >= note.line && note.fault == FileFault::UnreadClues.into())
                .unwrap_or(note);
            self.report_remainder(key, note);
        }
    }

    fn report_remainder(&mut self, key: &Label, note: Note) {
        self.range.join_lines(&InputRange::Lines(note.line..note.line + 1));
        let mut item = self.item(key.clone(), Err(Damage::of_puzzle(note)));
        item.role = GridRole::Remainder;
        self.stack.add(item);
    }

    fn title(&mut self, text: Snippet) {
        let label = Label::new(text.text);
        let mention = words::mentioned_in(text.text);
        let grade = self.grade_in(text.text);
        let Some(running) = &mut self.section().text else { return self.declare(mention, text) };
        // The mention comes with the title's line, and not again with the grid.
        let role = if matches!(label.role, Role::Rule | Role::WeakRule) { Role::Other } else { label.role };
        running.set_grade(grade, text.text);
        running.set_title(Label { role, ..label }, mention, text);
    }

    fn declare(&mut self, declaration: Option<Declaration>, source: Snippet) {
        declaration.inspect(|&it| self.add_declared(MaybeDeclared::of(it, source), it.ends_earlier()));
    }

    fn add_declared(&mut self, declared: MaybeDeclared, ends_earlier: bool) {
        let section = self.section();
        match &mut section.text {
            Some(text) => text.declare(declared, ends_earlier),
            None if section.has_known_facts => {}
            None => section.facts.declared.extend(declared),
        }
    }

    fn add_rules(&mut self, mut rules: Vec<ExtraRule>) {
        if !rules.is_empty() && !self.section().has_known_facts {
            self.section().facts.declared.get().take_rules(&mut rules);
        }
    }

    fn add_cages(&mut self, cages: Cages, place: TextPlace) {
        let blanks = RawGrid::of_marks(&vec![Mark(b'.'); cages.size.pow(2)], Snippet::unquoted("", place));
        let is_alone = self.section().kind != RecordKind::Fields;
        if is_alone {
            self.stack.open(RecordKind::Fields, Label::default());
        }
        self.section().grid_of_cages = blanks;
        self.add_rules(cages.rules);
        if is_alone {
            self.close(place);
        }
    }

    pub(super) fn end_puzzle(&mut self) {
        let Section { text: Some(text), items, .. } = self.section() else { return };
        if let Some(last) = items.last_mut().filter(|last| last.role == GridRole::Puzzle) {
            text.end_title();
            text.give_id(last);
            // A grade before its grid may be what is left of a puzzle that was taken out.
            if text.pending.grade().is_some_and(|grade| grade.kind != GradeKind::Heading) {
                last.declared.0.iter_mut().for_each(|own| own.grade = None);
            }
            std::mem::take(&mut text.pending).copy_to(&mut last.declared);
        }
    }

    /// Ends the sections that a syntax error has left open. The error is reported in place of the lone puzzle
    /// of an object that was cut, since that may have lost its map.
    fn abandon(&mut self, is_in_object: bool) {
        let section = self.section();
        if is_in_object && section.puzzles == 1 && section.items[0].nesting == Nesting::Own {
            *section = Section::default();
        }
        while self.stack.sections.len() > 1 {
            self.section().non_grids.clear();
            self.close(TextPlace::start_of(1));
        }
    }

    /// Ends the file. Returns false if the document must now be read again.
    pub fn finish(&mut self) -> bool {
        let root = self.section().kind;
        self.range = InputRange::default();
        self.close(TextPlace::start_of(1));
        let is_done = self.stack.pass != Pass::First || self.stack.known.is_empty();
        if !is_done {
            self.stack.start_second_pass();
            self.stack.open(root, Label::default());
        }
        is_done
    }

    pub fn checkpoint(&mut self) -> Option<Checkpoint> {
        self.stack.checkpoint().filter(|_| self.stack.pass == Pass::Only)
    }

    /// Takes up a stream at a checkpoint, without the puzzle that waited there.
    pub fn resume(&mut self, checkpoint: Checkpoint) {
        self.stack.resume(checkpoint);
    }

    /// Lets the puzzles that wait go, because another puzzle follows them.
    pub fn emit_waiting_puzzles(&mut self) {
        self.stack.emit_all();
    }

    /// Lets the short cut put a run of records into the batch, all but the last. `None` if it may not.
    ///
    /// Each has so many `sections`. With `has_own_layout` it has a map, and must not be given another.
    pub fn take_short_cut(
        &mut self,
        sections: u64,
        has_own_layout: bool,
        read: impl FnOnce(Option<&mut Batch>) -> MatchedRun,
    ) -> Option<Position> {
        self.stack.shared_by_records()?;
        self.stack.emit_all();
        let shared =
            self.stack.shared_by_records().filter(|it| !has_own_layout || *it == MaybeDeclared::default())?;
        // Puzzles are only counted in a pass that will be made again.
        let is_counting = self.stack.pass == Pass::First;
        let run = read((!is_counting).then_some(&mut self.stack.batch));
        if !is_counting {
            self.stack.batch.end_short_cut(run.count, shared);
        }
        let count = run.count as u64 - 1;
        self.stack.opened += count * sections;
        self.found += count;
        self.found_at_last_line = self.found;
        for section in &mut self.stack.sections {
            (section.puzzles, section.emitted) = (section.puzzles + count, section.emitted + count);
        }
        Some(run.last)
    }

    pub fn allows_short_cut(&self) -> bool {
        self.stack.shared_by_records().is_some()
    }

    pub fn opened_sections(&self) -> u64 {
        self.stack.opened
    }

    /// Whether a stream's only line so far gave a puzzle that can have nothing to do with the line before.
    pub fn has_independent_puzzle(&mut self) -> bool {
        let is_alone = self.stack.batch.is_empty() && self.stack.sections.len() == 1;
        let is_puzzle = |item: &mut Item| {
            let is_state = matches!(item.label.role, Role::Progress | Role::PencilMarks);
            item.content.is_ok() && !is_state && (!item.is_nearly_full() || item.solution.is_some())
        };
        is_alone && self.section().last_puzzle().is_some_and(is_puzzle)
    }
}

/// Under the name of a solution, these only say whether a puzzle has one, or how many.
fn is_flag_or_count(value: &str) -> bool {
    WordList::HasSolution.has(value) || value.len() < 5 && value.parse::<f64>().is_ok()
}
