//! What the parser of an app's format gives, and how that reaches the pairing.

use std::ops::Range;

use sudokud_core::ExtraRule;
use sudokud_faults::{AppFault, Fault, Marking};

use crate::grid::{Damage, Mark, RawGrid, wrong_length};
use crate::place::Snippet;
use crate::record::{RecordKind, RecordPart, Records};
use crate::words::{Declaration, Label, Role};

/// What a format says besides its grids and its rules.
#[derive(Debug)]
pub enum AppNote {
    Boxes(Declaration<'static>),
    /// The name of a rule that is not known.
    UnknownRule(String),
    /// A key that may be a rule.
    UnknownKey(String),
    /// The rules in words.
    Prose(String),
    Remark(String),
    /// Something that may stand for a rule.
    Drawing(Marking),
}

#[derive(Debug)]
pub struct AppPuzzle {
    pub id: String,
    /// The cells, or why there are none.
    pub givens: Result<Vec<Mark>, AppFault>,
    pub solution: Option<Vec<Mark>>,
    pub map: Option<Vec<Mark>>,
    pub rules: Vec<ExtraRule>,
    pub notes: Vec<AppNote>,
    /// Where it is in its line, if it may be only a part of that.
    pub span: Option<Range<usize>>,
}

impl AppPuzzle {
    pub fn of(givens: Result<Vec<Mark>, AppFault>) -> Self {
        Self {
            id: String::new(),
            givens,
            solution: None,
            map: None,
            rules: Vec::new(),
            notes: Vec::new(),
            span: None,
        }
    }

    pub fn has_no_givens(&self) -> bool {
        self.givens.as_ref().is_ok_and(|givens| givens.iter().all(|mark| mark.is_blank()))
    }

    pub fn refused(fault: AppFault) -> Self {
        Self::of(Err(fault))
    }

    /// Takes the text in front of `word` as its name, if there is any.
    pub fn named_before(mut self, word: &str, text: Snippet) -> Self {
        let start = text.offset_of(word);
        self.span = Some(start..start + word.len());
        let name = text.text[..start].trim_matches(|it: char| it.is_whitespace() || ",;:\"".contains(it));
        if !name.is_empty() {
            self.id = name.into();
        }
        self
    }

    pub fn write(self, label: &Label, source: Snippet, out: &mut Records) {
        let saying = |text| Snippet { text, ..source };
        out.open(RecordKind::Fields, label.clone());
        if !self.id.is_empty() {
            out.property(&Label::implied(Role::Id), saying(&self.id));
        }
        for note in &self.notes {
            match note {
                AppNote::Boxes(boxes) => out.declare(Some(*boxes), source),
                AppNote::UnknownRule(name) => out.declare(Some(Declaration::Rule(name)), source),
                AppNote::UnknownKey(name) => out.declare(Some(Declaration::Mention(name)), saying("")),
                AppNote::Prose(text) => out.declare(Some(Declaration::Prose(text)), source),
                AppNote::Remark(text) => out.remark(saying(text)),
                AppNote::Drawing(what) => out.declare(Some(Declaration::Drawing(what)), source),
            }
        }
        out.push(RecordPart::Rules(self.rules));
        let damage = |fault: Fault| Damage::of_puzzle(source.note(fault));
        let grid = |marks: Vec<Mark>| {
            RawGrid::of_marks(&marks, source)
                .ok_or_else(|| damage(wrong_length(&".".repeat(marks.len()), 9).into()))
        };
        out.grid(
            Label::implied(Role::Puzzle),
            self.givens.map_err(|fault| damage(fault.into())).and_then(grid),
        );
        for (role, marks) in [(Role::Solution, self.solution), (Role::Map, self.map)] {
            marks.into_iter().for_each(|marks| out.grid(Label::implied(role), grid(marks)));
        }
        out.close(source.place);
    }
}
