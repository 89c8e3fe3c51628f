//! Takes the events of a syntax reader.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sudokud_core::grid::ExtraRule;
use sudokud_faults::{GridFault, PuzzleFault, Quote};

use super::flow::{Flow, Settled, Walk};
use super::item::{Arrival, Content, Item, Use};
use super::section::{Section, SectionKind};
use crate::batch::Batch;
use crate::grid::alphabet::Symbols;
use crate::grid::{Damage, Mark, RawGrid, Remains, is_rounded, wrong_length};
use crate::note::{Note, Warning};
use crate::pattern::{MatchedRun, Position};
use crate::place::{Snippet, TextPlace};
use crate::record::MaybeDeclared;
use crate::remainder::Remainder;
use crate::setup::{Cages, FileSetup, Purpose};
use crate::words::{self, Declaration, Label, Role, WordList};

const MAX_ID_BYTES: usize = 200;
const STEPS_PER_QUESTION: u32 = 16;
const CACHED_LABELS: usize = 64;

#[derive(Debug)]
pub struct Assembler {
    pub(super) flow: Flow,
    /// How many grids, sound or damaged, have been found.
    pub found: u64,
    /// What to report if the file has nothing better.
    pub nearest_miss: Option<Note>,
    /// A document has few keys, and repeats them often.
    labels: Vec<Label>,
    /// Small steps of work since the supervisor was last asked.
    steps: u32,
}

impl Assembler {
    /// For lines that are seen once. Only the last puzzle waits for what follows it.
    pub fn for_stream(setup: Arc<FileSetup>) -> Self {
        Self::new(setup, Walk::Only, SectionKind::Text)
    }

    /// For a file that is held whole, and can be walked twice.
    pub fn for_document(setup: Arc<FileSetup>, root: SectionKind) -> Self {
        Self::new(setup, Walk::First, root)
    }

    fn new(setup: Arc<FileSetup>, walk: Walk, root: SectionKind) -> Self {
        let mut flow = Flow::new(setup, walk);
        flow.open(root, Label::default());
        Self { flow, found: 0, nearest_miss: None, labels: Vec::new(), steps: 0 }
    }

    pub fn setup(&self) -> &Arc<FileSetup> {
        &self.flow.setup
    }

    /// A syntax reader calls this at each small step, and stops if it returns false.
    pub fn may_go_on(&mut self) -> bool {
        self.steps += 1;
        let may_go_on = self.steps < STEPS_PER_QUESTION || self.flow.setup.options.supervision.may_go_on();
        if may_go_on {
            self.steps %= STEPS_PER_QUESTION;
        }
        may_go_on
    }

    pub fn batch(&mut self) -> &mut Batch {
        &mut self.flow.batch
    }

    /// The label of a key, a column or an element.
    #[inline]
    pub fn label(&mut self, name: &str) -> Label {
        let hash =
            name.bytes().take(12).fold(name.len(), |hash, byte| hash.wrapping_mul(7) ^ usize::from(byte));
        self.labels.resize_with(CACHED_LABELS, Label::default);
        let cached = &mut self.labels[hash % CACHED_LABELS];
        if cached.name != name {
            let options = &self.flow.setup.options;
            let is =
                |field: &Option<String>| field.as_ref().is_some_and(|field| field.eq_ignore_ascii_case(name));
            let chosen = |role, is_found: &AtomicBool| {
                is_found.store(true, Ordering::Relaxed);
                Label { name: name.into(), is_chosen: true, ..Label::implied(role) }
            };
            *cached = match () {
                () if is(&options.puzzle_field) => chosen(Role::Puzzle, &options.found_fields.puzzle),
                () if is(&options.solution_field) => chosen(Role::Solution, &options.found_fields.solution),
                () => Label::new(name),
            };
        }
        cached.clone()
    }

    pub(super) fn section(&mut self) -> &mut Section {
        let last = self.flow.sections.len() - 1;
        &mut self.flow.sections[last]
    }

    pub fn open(&mut self, kind: SectionKind, label: Label) {
        self.flow.open(kind, label);
    }

    /// A sheet's name is a heading for all that is on it.
    pub fn open_sheet(&mut self, name: Option<&str>) {
        self.open(SectionKind::Text, Label::default());
        let Some(name) = name else { return };
        self.section().text.iter_mut().for_each(|text| text.standing.has_puzzles = true);
        self.title(Snippet::unquoted(name, TextPlace::start_of(1)));
        if let Some(text) = &mut self.section().text {
            text.standing.declared.get().sheet = name.into();
            text.forget_title();
        }
    }

    /// A grid, or something that was meant as one.
    pub fn grid(&mut self, label: Label, content: Content) {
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
        let mut item = Item::new(label, content);
        self.found += 1;
        // A mark or two among other text may pass for a tiny grid.
        if item.grid().is_none_or(|grid| grid.size >= 4) {
            self.flow.remainder = Remainder::default();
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
        if self.flow.walk != Walk::Only {
            let starts_list = self.starts_list();
            self.flow.run.follow(&mut item, starts_list);
        }
        self.flow.add(item);
    }

    /// Whether the next grid is the first of a list or a sheet, and nothing calls that one of answers.
    fn starts_list(&self) -> bool {
        let list = self.flow.sections.iter().rev().take(2).find(|it| it.kind != SectionKind::Record);
        list.is_some_and(|it| it.arrived == 0 && it.text.as_ref().is_none_or(|text| text.is_unnamed_sheet()))
    }

    /// A value that is no grid.
    pub fn property(&mut self, label: &Label, value: Snippet) {
        let (text, is_on) = (value.text, words::is_on(value.text));
        let section = self.section();
        if label.name.is_empty() && section.label.role == Role::Kind {
            let label = section.label.clone();
            return self.property(&label, value);
        }
        let (inherited, is_text) = (section.inherited.role, section.kind == SectionKind::Text);
        section.contents.is_on |= is_on;
        section.contents.has_numbers |= text.starts_with(|symbol: char| symbol.is_ascii_digit());
        let is_number = || text.len() < 10 && text.parse::<u32>().is_ok();
        match label.role {
            _ if is_text => {}
            Role::Id if section.facts.id.is_empty() => {
                section.facts.id = text[..text.floor_char_boundary(MAX_ID_BYTES)].into();
            }
            // In `{"puzzle": 7, "solution": ...}` among solutions, 7 is the puzzle's number.
            Role::Puzzle if inherited == Role::Solution => {
                section.facts.id = Quote::of(text).to_string().into()
            }
            // `clues` and `givens` may be counts.
            Role::Puzzle if label.is_plural() && is_number() => {}
            Role::Puzzle | Role::Grid if label.is_exact && inherited != Role::Solution => {
                let size = self.setup().options.size.unwrap_or(9);
                let is_in_tree = value.line.is_empty() && text.len() < 16 && !is_rounded(text);
                let note = value.note(if is_in_tree {
                    GridFault::MissingUnder(Quote::up_to(200, &label.name))
                } else {
                    wrong_length(text, size)
                });
                self.flow.add_doubt(Item::new(label.clone(), Err(Damage::of_puzzle(note))));
            }
            Role::Solution if is_on && inherited != Role::Solution && !is_flag_or_count(text) => {
                self.note_bad_answer(label, value.note(PuzzleFault::SolutionIsNoGrid))
            }
            // A list of solutions keeps an empty place for a puzzle that has none.
            _ if inherited == Role::Solution && section.kind == SectionKind::List => {
                section.facts.answers.push(None, section.arrived);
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
            self.section().bad_answer = Some(Item::new(label.clone(), Err(damage)));
        }
    }

    /// Opens a list of cells by their coordinates.
    pub fn open_cell_list(&mut self, label: Label) {
        self.open(SectionKind::List, label);
        let contents = &mut self.section().contents;
        (contents.is_on, contents.has_numbers, contents.names_cells) = (true, true, true);
    }

    /// A line or a value that no record covers. All of those must come here, once each.
    pub fn remainder(&mut self, key: &Label, text: Snippet) {
        if !self.may_hold_clues(key) || self.setup().purpose == Purpose::Map {
            return;
        }
        if let Some(note) = self.flow.remainder.add(&key.name, text) {
            // A reader that has come near it knows the cause better.
            let note = self.nearest_miss.take_if(|miss| miss.line >= note.line).unwrap_or(note);
            self.report_remainder(key, note);
        }
    }

    pub fn report_remainder(&mut self, key: &Label, note: Note) {
        let mut item = Item::new(key.clone(), Err(Damage::of_puzzle(note)));
        item.used_as = Use::Remainder;
        self.flow.add(item);
    }

    /// Reads a section that starts where `read` says, and returns whether it had a grid. If it had none, the caller
    /// will read its text in another way, so that is no remainder yet.
    pub fn try_section(
        &mut self,
        kind: SectionKind,
        label: Label,
        read: impl FnOnce(&mut Self) -> TextPlace,
    ) -> bool {
        let (found, remainder) = (self.found, self.flow.remainder);
        self.open(kind, label);
        let start = read(self);
        if self.found == found {
            self.section().remainders.clear();
            self.section().items.retain(|item| item.used_as != Use::Remainder);
            self.flow.remainder = remainder;
        }
        self.close(start);
        self.found > found
    }

    /// Prose, or any other text that names no grid.
    pub fn remark(&mut self, text: Snippet) {
        self.declare(words::mentioned_in(text.text), text);
    }

    /// A line of running text that may name the grid after it.
    pub fn title(&mut self, text: Snippet) {
        let label = Label::new(text.text);
        let mention = words::mentioned_in(text.text);
        let Some(running) = &mut self.section().text else { return self.declare(mention, text) };
        // The mention comes with the title's line, and not again with the grid.
        let role = if matches!(label.role, Role::Rule | Role::WeakRule) { Role::Other } else { label.role };
        running.set_title(Label { role, ..label }, mention, text);
    }

    /// What an app's format says by its definition.
    pub fn declare(&mut self, declaration: Option<Declaration>, source: Snippet) {
        let (Some(declaration), section) = (declaration, self.section()) else { return };
        match &mut section.text {
            Some(text) => text.declare(declaration, source),
            None if section.has_known_facts => {}
            None => section.facts.declared.add(declaration, source),
        }
    }

    /// The rules of the one puzzle of the record that is open.
    pub fn add_rules(&mut self, mut rules: Vec<ExtraRule>) {
        if !rules.is_empty() {
            self.section().facts.declared.get().rules.append(&mut rules);
        }
    }

    /// The cages of the puzzle of the record that is open. If that has no grid, it is a killer with no givens.
    pub fn add_cages(&mut self, cages: Cages, place: TextPlace) {
        let blanks = RawGrid::of_marks(&vec![Mark(b'.'); cages.size.pow(2)], Snippet::unquoted("", place));
        let is_alone = self.section().kind != SectionKind::Record;
        if is_alone {
            self.open(SectionKind::Record, Label::default());
        }
        self.section().grid_of_cages = blanks;
        if !self.section().has_known_facts {
            self.add_rules(cages.rules);
        }
        if is_alone {
            self.close(place);
        }
    }

    /// Whether what has this label in the open section may be a puzzle, as far as names tell.
    pub fn may_hold_clues(&mut self, label: &Label) -> bool {
        !self.section().is_accounted_for && !label.names_other_data()
    }

    /// A warning for the next puzzle of a text, or for the first of a record.
    pub fn warn(&mut self, warning: Warning) {
        let section = self.section();
        match &mut section.text {
            Some(text) => text.fresh.warn(warning),
            None if section.has_known_facts => {}
            None => section.facts.declared.warn(warning),
        }
    }

    /// Says that what running text has declared since its last puzzle is about that puzzle.
    pub fn end_puzzle(&mut self) {
        let Section { text: Some(text), items, .. } = self.section() else { return };
        if let Some(last) = items.last_mut().filter(|last| last.used_as == Use::Puzzle) {
            text.end_title();
            std::mem::take(&mut text.fresh).pass_to(&mut last.declared);
        }
    }

    /// Ends the sections that a syntax error has left open. The error is reported in place of the lone puzzle
    /// of an object that was cut, since that may have lost its map.
    pub fn abandon(&mut self, is_in_object: bool) {
        let section = self.section();
        if is_in_object && section.arrived == 1 && section.items[0].arrival == Arrival::Own {
            *section = Section::default();
        }
        while self.flow.sections.len() > 1 {
            self.section().doubts.clear();
            self.close(TextPlace::start_of(1));
        }
    }

    /// Ends the file. Returns false if the document must now be walked again.
    pub fn finish(&mut self) -> bool {
        let root = self.section().kind;
        self.close(TextPlace::start_of(1));
        let is_done = self.flow.walk != Walk::First || self.flow.known.is_empty();
        if !is_done {
            self.flow.start_second_walk();
            self.open(root, Label::default());
        }
        is_done
    }

    pub fn settled(&mut self) -> Option<Settled> {
        self.flow.settled().filter(|_| self.flow.walk == Walk::Only)
    }

    /// Takes up a stream at a line where it was settled, without the puzzle that waited there.
    pub fn resume(&mut self, settled: Settled) {
        self.flow.resume(settled);
    }

    /// Lets the puzzles that wait go, because another puzzle follows them.
    pub fn pass_waiting_puzzles(&mut self) {
        self.flow.pass_all_on();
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
        self.flow.shared_by_records()?;
        self.flow.pass_all_on();
        let shared =
            self.flow.shared_by_records().filter(|it| !has_own_layout || *it == MaybeDeclared::default())?;
        // Puzzles are only counted in a walk that will be made again.
        let is_counting = self.flow.walk == Walk::First;
        let run = read((!is_counting).then_some(&mut self.flow.batch));
        if !is_counting {
            self.flow.batch.end_short_cut(run.count, shared);
        }
        let count = run.count as u64 - 1;
        self.flow.opened += count * sections;
        for section in &mut self.flow.sections {
            (section.arrived, section.passed_on) = (section.arrived + count, section.passed_on + count);
        }
        Some(run.last)
    }

    pub fn allows_short_cut(&self) -> bool {
        self.flow.shared_by_records().is_some()
    }

    pub fn opened_sections(&self) -> u64 {
        self.flow.opened
    }

    /// Whether a stream's only line so far gave a puzzle that can have nothing to do with the line before.
    pub fn has_independent_puzzle(&mut self) -> bool {
        let is_alone = self.flow.batch.is_empty() && self.flow.sections.len() == 1;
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
