//! The list that a format writes its records to. It only stores them: a format never learns what becomes of one.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::declared::MaybeDeclared;
use super::part::{RecordKind, RecordPart, StoredText};
use super::range::InputRange;
use crate::grid::{Content, Damage};
use crate::note::{Note, Warning};
use crate::place::{Snippet, TextPlace};
use crate::setup::FileSetup;
use crate::words::{self, Declaration, Label, Role};

const STEPS_PER_QUESTION: u32 = 16;
const CACHED_LABELS: usize = 64;

struct RangedPart {
    part: RecordPart,
    range: InputRange,
}

pub struct Records {
    pub setup: Arc<FileSetup>,
    parts: Vec<RangedPart>,
    texts: String,
    /// Where in `texts` the last line is that was quoted.
    line: Range<usize>,
    /// That of the next parts.
    range: InputRange,
    is_range_fixed: bool,
    /// Those of the records that are open.
    open_labels: Vec<Label>,
    /// A document has few keys, and repeats them often.
    labels: Vec<Label>,
    /// Small steps of work since the supervisor was last asked.
    steps: u32,
}

impl Records {
    pub fn new(setup: Arc<FileSetup>) -> Self {
        let (parts, texts, line, range, open_labels, labels) = Default::default();
        Self { setup, parts, texts, line, range, is_range_fixed: false, open_labels, labels, steps: 0 }
    }

    /// Gives `take` each part, with its range and the texts that it points into.
    #[inline]
    pub fn drain(&mut self, mut take: impl FnMut(RecordPart, InputRange, &str)) {
        for (count, RangedPart { part, range }) in (1..).zip(self.parts.drain(..)) {
            if count % (8 * STEPS_PER_QUESTION) == 0 && !self.setup.options.supervision.may_go_on() {
                break;
            }
            take(part, range, &self.texts);
        }
        self.texts.clear();
        self.line = 0..0;
    }

    /// A format calls this at each small step, and stops if it returns false.
    pub fn may_go_on(&mut self) -> bool {
        self.steps += 1;
        let may_go_on = self.steps < STEPS_PER_QUESTION || self.setup.options.supervision.may_go_on();
        if may_go_on {
            self.steps %= STEPS_PER_QUESTION;
        }
        may_go_on
    }

    /// The label of a key, a column or an element.
    #[inline]
    pub fn label(&mut self, name: &str) -> Label {
        let hash =
            name.bytes().take(12).fold(name.len(), |hash, byte| hash.wrapping_mul(7) ^ usize::from(byte));
        self.labels.resize_with(CACHED_LABELS, Label::default);
        let cached = &mut self.labels[hash % CACHED_LABELS];
        if cached.name != name {
            let options = &self.setup.options;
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

    /// Whether `label`, or that of a record around it, says that the digits under it are no clues.
    pub fn names_other_data(&self, label: &Label) -> bool {
        self.open_labels.iter().chain([label]).any(Label::names_other_data)
    }

    /// Sets the range of the parts that follow. That of a `Close` is the range of its whole record.
    #[inline]
    pub fn at(&mut self, range: InputRange) {
        if !self.is_range_fixed {
            self.range = range;
        }
    }

    #[inline]
    pub fn at_line(&mut self, line: Snippet) {
        self.at(InputRange::Lines(line.place.line..line.place.line + 1));
    }

    /// All that `write` adds has the present range. It is for a value that is read as a text of its own.
    pub fn within_range<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let was_fixed = std::mem::replace(&mut self.is_range_fixed, true);
        let result = write(self);
        self.is_range_fixed = was_fixed;
        result
    }

    #[inline]
    pub fn push(&mut self, part: RecordPart) {
        match &part {
            RecordPart::Open(_, label) | RecordPart::OpenCellList(label) => {
                self.open_labels.push(label.clone())
            }
            RecordPart::Close(_) => drop(self.open_labels.pop()),
            RecordPart::Abandon { .. } => self.open_labels.clear(),
            _ => {}
        }
        self.parts.push(RangedPart { part, range: self.range.clone() });
    }

    #[inline]
    fn store(&mut self, Snippet { text, place, line }: Snippet) -> StoredText {
        let append = |texts: &mut String, text: &str| {
            texts.push_str(text);
            texts.len() - text.len()..texts.len()
        };
        if self.texts[self.line.clone()] != *line {
            self.line = append(&mut self.texts, line);
        }
        StoredText { text: append(&mut self.texts, text), line: self.line.clone(), place }
    }

    pub fn open(&mut self, kind: RecordKind, label: Label) {
        self.push(RecordPart::Open(kind, label));
    }

    pub fn close(&mut self, start: TextPlace) {
        self.drop_other_fields();
        self.push(RecordPart::Close(start));
    }

    /// The other fields of a record that has its puzzle are no remainder. The pairing would find that out too, but
    /// only after it has tested them, which takes longer than reading the record.
    fn drop_other_fields(&mut self) -> Option<()> {
        let is_edge = |it: &RangedPart| matches!(it.part, RecordPart::Open(..) | RecordPart::Close(_));
        let first = self.parts.iter().rposition(is_edge)?;
        matches!(self.parts[first].part, RecordPart::Open(RecordKind::Fields, _)).then_some(())?;
        let mut grids = self.parts[first..].iter().filter_map(|it| match &it.part {
            RecordPart::Grid(label, _) if !label.is(Role::Solution) => Some(label),
            _ => None,
        });
        let puzzle =
            grids.next().filter(|label| !label.is_id && matches!(label.role, Role::Puzzle | Role::Grid))?;
        let name = grids.next().is_none().then(|| puzzle.name.clone())?;
        let is_other =
            |it: &mut RangedPart| matches!(&it.part, RecordPart::Remainder(key, _) if key.name != name);
        self.parts.extract_if(first.., is_other).for_each(drop);
        Some(())
    }

    /// Writes a record that starts where `write` says, and returns whether it has a grid. If it has none, the caller
    /// may read its text in another way, so that is no remainder yet.
    pub fn try_record(
        &mut self,
        kind: RecordKind,
        label: Label,
        write: impl FnOnce(&mut Self) -> TextPlace,
    ) -> bool {
        let first = self.parts.len();
        self.open(kind, label);
        let start = self.within_range(write);
        let has_grid = self.parts[first..].iter().any(|it| matches!(it.part, RecordPart::Grid(..)));
        if !has_grid {
            self.parts.extract_if(first.., |it| matches!(it.part, RecordPart::Remainder(..))).for_each(drop);
        }
        self.close(start);
        has_grid
    }

    pub fn grid(&mut self, label: Label, content: Content) {
        self.push(RecordPart::Grid(label, content));
    }

    /// A puzzle with no name that cannot be read.
    pub fn damage(&mut self, note: Note) {
        self.grid(Label::default(), Err(Damage::of_puzzle(note)));
    }

    pub fn property(&mut self, label: &Label, value: Snippet) {
        let value = self.store(value);
        self.push(RecordPart::Property(label.clone(), value));
    }

    pub fn title(&mut self, text: Snippet) {
        let text = self.store(text);
        self.push(RecordPart::Title(text));
    }

    pub fn remainder(&mut self, key: &Label, text: Snippet) {
        let text = self.store(text);
        self.push(RecordPart::Remainder(key.clone(), text));
    }

    pub fn require_puzzle(&mut self, line: Snippet) {
        let line = self.store(line);
        self.push(RecordPart::RequirePuzzle(line));
    }

    pub fn declare(&mut self, declaration: Option<Declaration>, source: Snippet) {
        if let Some(declaration) = declaration {
            let ends_earlier = declaration.ends_earlier();
            self.push(RecordPart::Declared {
                declared: MaybeDeclared::of(declaration, source),
                ends_earlier,
            });
        }
    }

    /// Prose, or any other text that names no grid.
    pub fn remark(&mut self, text: Snippet) {
        self.declare(words::mentioned_in(text.text), text);
    }

    /// The text after a grid on its line may be its grade.
    pub fn grade_in(&mut self, remark: &str) {
        if let Some(grade) = self.setup.options.grades.as_ref().and_then(|grades| grades.in_remark(remark)) {
            let declared = MaybeDeclared::of_grade(grade.of_one_puzzle());
            self.push(RecordPart::Declared { declared, ends_earlier: false });
        }
    }

    /// A warning for the next puzzle of a text, or for the first of a record.
    pub fn warn(&mut self, warning: Warning) {
        let mut declared = MaybeDeclared::default();
        declared.warn(warning);
        self.push(RecordPart::Declared { declared, ends_earlier: false });
    }
}
