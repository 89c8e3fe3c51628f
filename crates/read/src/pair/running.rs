//! Running text, where order matters: a title names the next grid, and a declaration or a map holds from
//! its line on.
//!
//! A rule that a line only names holds until another is named, or plain Sudoku is. But if it is in the title of
//! one grid, and the next grid has a title too, it is about that one grid.

use super::item::{GridRole, Item, Nesting};
use crate::place::Snippet;
use crate::record::{InputRange, MaybeDeclared};
use crate::words::{self, Declaration, GradeKind, Label, PairingKey, Role, StatedGrade};

/// What holds for all the grids that follow.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InForce {
    pub declared: MaybeDeclared,
    /// A heading has called the grids that follow solutions.
    in_answers: bool,
    pub has_puzzles: bool,
    /// What the last title that named a rule has named, and how many puzzles have had that, up to 2.
    titled: MaybeDeclared,
    titled_puzzles: u8,
}

impl InForce {
    /// Whether it is the same for every puzzle that follows.
    pub fn is_steady(&self) -> bool {
        !self.in_answers && !self.titled.has_mentions()
    }
}

#[derive(Debug, Default)]
pub struct RunningText {
    pub in_force: InForce,
    /// What has been declared since the last puzzle. It may yet prove to be about that one.
    pub pending: MaybeDeclared,
    title: Option<Label>,
    title_line: u64,
    /// What the last line of text names, as long as that may be the title of the next grid.
    in_title: MaybeDeclared,
    /// A map that came first, until a puzzle uses it.
    pub unused_map: Option<Box<Item>>,
}

impl RunningText {
    /// Whether nothing waits for the next grid.
    pub fn is_idle(&self) -> bool {
        self.pending.0.is_none()
            && self.in_title.0.is_none()
            && self.title.is_none()
            && self.unused_map.is_none()
    }

    /// Whether it is a sheet, and neither its name nor a title says what the next grid is.
    pub fn is_unnamed_sheet(&self) -> bool {
        let is_titled =
            self.title.as_ref().is_some_and(|it| matches!(it.role, Role::Puzzle | Role::Solution));
        let is_sheet = self.in_force.declared.0.as_ref().is_some_and(|it| !it.sheet.is_empty());
        is_sheet && !is_titled && !self.in_force.in_answers
    }

    pub fn declare(&mut self, declared: MaybeDeclared, ends_earlier: bool) {
        if ends_earlier {
            self.forget_mentions();
            self.in_force.declared.forget_rules();
            self.in_force.declared.0.iter_mut().for_each(|in_force| in_force.is_jigsaw = false);
        }
        self.pending.extend(declared);
    }

    fn forget_mentions(&mut self) {
        self.in_force.declared.forget_mentions();
        (self.in_force.titled, self.in_force.titled_puzzles) = Default::default();
    }

    /// Makes a heading of the last title, since it is followed by something other than its grid.
    pub fn end_title(&mut self) {
        std::mem::take(&mut self.in_title).copy_to(&mut self.pending);
    }

    /// `mention` is the rule that it names.
    pub fn set_title(&mut self, title: Label, mention: Option<Declaration>, source: Snippet) {
        self.end_title();
        if let Some((_, id)) = source.text.split_once(": ").filter(|(key, _)| key.eq_ignore_ascii_case("id"))
        {
            self.pending.get().id = id.trim_matches([' ', '"', '\'']).into();
        }
        if mention.is_none() && words::names_classic(source.text) {
            self.forget_mentions();
        } else if self.in_force.titled_puzzles == 1 {
            (self.in_force.titled, self.in_force.titled_puzzles) = Default::default();
        }
        mention.into_iter().for_each(|mention| self.in_title.add(mention, source));
        let may_open_answers =
            title.is_exact || self.in_force.has_puzzles && PairingKey::of(&title.name).is_none();
        self.in_force.in_answers |= title.role == Role::Solution && may_open_answers;
        // In `Solution 3` and then `Level: easy`, the first line is the title.
        let names_grid =
            |title: &Label| title.role == Role::Solution || title.role == Role::Puzzle && title.is_id;
        if title.role != Role::Other || !self.title.as_ref().is_some_and(names_grid) {
            (self.title, self.title_line) = (Some(title), source.place.line);
        }
    }

    /// Takes the grade of a title. A heading holds until the next one, which need not be a grade.
    pub fn set_grade(&mut self, grade: Option<StatedGrade>, title: &str) {
        if grade.is_none() && !title.contains(|symbol: char| symbol.is_ascii_digit() || symbol == ':') {
            self.in_force.declared.0.iter_mut().for_each(|declared| declared.grade = None);
        } else if grade.is_some() {
            self.pending.get().grade = grade;
        }
    }

    /// Ends a sheet's name or a heading that names no single grid.
    pub fn forget_title(&mut self) {
        self.end_title();
        self.title = None;
    }

    /// Gives an item its title, and the role that follows from it.
    pub fn name(&mut self, item: &mut Item) {
        let is_lone = item.solution.is_none() && item.nesting != Nesting::Listed;
        if let Some(title) = self.title.take() {
            // The heading of a list of lines is no id of its first line, unless it has a number.
            let is_numbered =
                || title.role != Role::Other && title.name.ends_with(|symbol: char| symbol.is_ascii_digit());
            if item.id.is_empty() && title.is_id && (item.nesting == Nesting::Own || is_numbered()) {
                item.id = title.name.clone();
                // A heading that stands apart, and has no number, is that of the whole text.
                let is_own =
                    |start: u64| start == self.title_line + 1 || title.name.contains(char::is_numeric);
                if let InputRange::Lines(lines) = &mut item.extent.range
                    && is_own(lines.start)
                {
                    lines.start = lines.start.min(self.title_line);
                }
            }
            // "Puzzles with solutions" is followed by puzzles, even if they are full.
            let is_too_early = title.role == Role::Solution && !title.is_exact && !self.in_force.has_puzzles;
            if item.label.role == Role::Other && is_lone && !is_too_early {
                item.label = title;
                item.choose_role();
            }
        }
        if self.in_force.in_answers && item.role == GridRole::Puzzle {
            self.in_force.in_answers = is_lone && item.is_nearly_full();
            item.role = if self.in_force.in_answers { GridRole::Solution } else { GridRole::Puzzle };
        }
        self.give_sheet(item);
    }

    pub fn give_sheet(&self, item: &mut Item) {
        if let Some(declared) = self.in_force.declared.0.as_ref().filter(|it| !it.sheet.is_empty()) {
            item.declared.get().sheet = declared.sheet.clone();
        }
    }

    /// Gives a puzzle the id that a line has stated, in place of the words in front of its grid.
    pub fn give_id(&mut self, puzzle: &mut Item) {
        if let Some(pending) = self.pending.0.as_mut().filter(|pending| !pending.id.is_empty()) {
            puzzle.id = std::mem::take(&mut pending.id);
        }
    }

    pub fn take_puzzle(&mut self, puzzle: &mut Item) {
        self.give_id(puzzle);
        if self.pending.0.is_some() {
            let mut pending = std::mem::take(&mut self.pending);
            let own_grade = pending.get().grade.take_if(|grade| grade.kind != GradeKind::Heading);
            puzzle.declared.state_grade(own_grade);
            // New rules take the place of the old ones.
            if pending.has_rules() {
                self.in_force.declared.forget_rules();
            }
            if pending.has_rules() || pending.has_mentions() {
                self.forget_mentions();
            }
            self.in_force.declared.copy_to(&mut pending);
            self.in_force.declared = pending;
        }
        if self.in_title.0.is_some() {
            (self.in_force.titled, self.in_force.titled_puzzles) = (std::mem::take(&mut self.in_title), 0);
        }
        if self.in_force.titled.has_mentions() {
            self.in_force.titled.copy_to(&mut puzzle.declared);
            self.in_force.titled_puzzles = 2.min(self.in_force.titled_puzzles + 1);
        }
        self.in_force.has_puzzles = true;
        if !puzzle.declared.has_map() {
            self.unused_map = None;
        }
        self.in_force.declared.copy_to(&mut puzzle.declared);
    }

    /// A map goes with the puzzle before it if that has none, and else with all that follow.
    /// Returns an earlier map that no puzzle has used.
    pub fn take_map(&mut self, map: Box<Item>, last: Option<&mut Item>) -> Option<Box<Item>> {
        if let Some(last) = last.filter(|last| !last.declared.has_map()) {
            last.declared.get().map = Some(map.to_map());
            last.attached.push(map.extent);
            return None;
        }
        self.in_force.declared.get().map = Some(map.to_map());
        self.unused_map.replace(map)
    }
}
