//! What a section says about the puzzles in it: their rules, their boxes and their map.

use std::sync::Arc;

use smol_str::SmolStr;
use sudokud_core::grid::BoxShape;

use crate::grid::map::BoxMap;
use crate::note::{Note, Warning, WarningKind, brief};
use crate::place::Snippet;
use crate::words::Declaration;

/// A map that may apply to many puzzles, or what is wrong with it.
#[derive(Clone, Debug)]
pub struct SharedMap {
    pub line: u64,
    pub map: Arc<Result<BoxMap, Vec<Note>>>,
}

impl PartialEq for SharedMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.map, &other.map)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declared {
    /// The name of an extra rule.
    pub rule: Option<SmolStr>,
    pub is_jigsaw: bool,
    pub is_in_box_order: bool,
    pub map: Option<SharedMap>,
    pub box_height: Option<usize>,
    pub box_width: Option<usize>,
    pub has_no_boxes: bool,
    pub sheet: SmolStr,
    /// These and the next field reach only the first puzzle, so that each is listed once.
    pub warnings: Vec<Warning>,
    /// It counts only if the puzzle has no map.
    pub mention_of_jigsaw: Option<Warning>,
}

/// Most puzzles and sections have nothing declared, and then take no memory for it.
#[derive(Clone, Debug, Default)]
pub struct MaybeDeclared(pub Option<Box<Declared>>);

impl PartialEq for MaybeDeclared {
    fn eq(&self, other: &Self) -> bool {
        let nothing = Declared::default();
        self.0.as_deref().unwrap_or(&nothing) == other.0.as_deref().unwrap_or(&nothing)
    }
}

/// More warnings than this about one puzzle add nothing.
const MAX_WARNINGS: usize = 3;

fn possible_variant(source: Snippet, what: &str) -> Warning {
    let message = format!("This speaks of {what} The verdicts do not hold under other rules.");
    WarningKind::PossibleVariant.at(source.note(message))
}

impl MaybeDeclared {
    pub fn get(&mut self) -> &mut Declared {
        self.0.get_or_insert_default()
    }

    pub fn warn(&mut self, warning: Warning) {
        let warnings = &mut self.get().warnings;
        warnings.extend((warnings.len() < MAX_WARNINGS).then_some(warning));
    }

    pub fn has_map(&self) -> bool {
        self.0.as_ref().is_some_and(|declared| declared.map.is_some())
    }

    pub fn add(&mut self, declaration: Declaration, source: Snippet) {
        match declaration {
            Declaration::Plain => {}
            Declaration::Rule(name) => drop(self.get().rule.get_or_insert_with(|| brief(name).into())),
            Declaration::Mention(name) => {
                let applied = "but only rows, columns and regions were applied.";
                self.warn(possible_variant(
                    source,
                    &format!("a Sudoku variant ({}), {applied}", brief(name)),
                ));
            }
            Declaration::Jigsaw => self.get().is_jigsaw = true,
            Declaration::MentionOfJigsaw => {
                let warning = possible_variant(source, "a jigsaw, but the puzzle has no box map.");
                self.get().mention_of_jigsaw = Some(warning);
            }
            Declaration::NoBoxes => self.get().has_no_boxes = true,
            Declaration::Boxes(BoxShape { height, width }) => {
                (self.get().box_height, self.get().box_width) = (Some(height), Some(width));
            }
            Declaration::BoxHeight(height) => self.get().box_height = Some(height),
            Declaration::BoxWidth(width) => self.get().box_width = Some(width),
            Declaration::BoxOrder => self.get().is_in_box_order = true,
        }
    }

    /// Fills in what `other` does not say itself.
    #[inline]
    pub fn pass_to(&mut self, other: &mut Self) {
        let Some(own) = self.0.as_deref_mut().filter(|own| **own != Declared::default()) else { return };
        own.warnings.drain(..).for_each(|warning| other.warn(warning));
        let other = other.get();
        other.rule = other.rule.take().or(own.rule.clone());
        other.map = other.map.take().or(own.map.clone());
        other.box_height = other.box_height.or(own.box_height);
        other.box_width = other.box_width.or(own.box_width);
        other.mention_of_jigsaw = other.mention_of_jigsaw.take().or(own.mention_of_jigsaw.take());
        other.is_jigsaw |= own.is_jigsaw;
        other.is_in_box_order |= own.is_in_box_order;
        other.has_no_boxes |= own.has_no_boxes;
        if other.sheet.is_empty() {
            other.sheet = own.sheet.clone();
        }
    }
}
