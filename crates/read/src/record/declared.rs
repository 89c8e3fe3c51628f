//! What a section says about the puzzles in it: their rules, their boxes, their map and their grade.

use std::sync::Arc;

use smol_str::SmolStr;
use sudokud_core::grid::{BoxShape, ExtraRule};
use sudokud_faults::Quote;

use super::mention::{Mention, Mentions};
use super::range::InputRange;
use crate::grid::map::BoxMap;
use crate::note::{Note, Warning};
use crate::place::Snippet;
use crate::words::{self, Declaration, StatedGrade};

/// A map that may apply to many puzzles, or what is wrong with it.
#[derive(Clone, Debug)]
pub struct SharedMap {
    pub line: u64,
    pub range: InputRange,
    pub map: Arc<Result<BoxMap, Vec<Note>>>,
}

impl PartialEq for SharedMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.map, &other.map)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declared {
    pub rules: Vec<ExtraRule>,
    /// Those that its shape or its picture shows.
    pub seen_rules: Vec<ExtraRule>,
    pub unknown_rule: Option<Quote>,
    pub is_jigsaw: bool,
    /// The lines that have declared those.
    pub rule_lines: Vec<u64>,
    pub is_in_box_order: bool,
    pub map: Option<SharedMap>,
    pub box_height: Option<usize>,
    pub box_width: Option<usize>,
    pub has_no_boxes: bool,
    pub sheet: SmolStr,
    pub grade: Option<StatedGrade>,
    /// From a line such as `id: 7`. It is about one puzzle, and `copy_to` leaves it out.
    pub id: SmolStr,
    /// These reach only the first puzzle, so that each is listed once.
    pub warnings: Vec<Warning>,
    pub mentions: Mentions,
}

impl Declared {
    /// Moves rules here. A killer has many, and the first need no copy.
    pub fn take_rules(&mut self, rules: &mut Vec<ExtraRule>) {
        if self.rules.is_empty() { std::mem::swap(&mut self.rules, rules) } else { self.rules.append(rules) }
    }

    /// On some CPUs, the C library takes 100 ns to compare two empty lists. So what is most often there is tried first.
    fn is_empty(&self) -> bool {
        self.box_height.is_none() && *self == Self::default()
    }

    /// Where the map, the rules and the mentions stand.
    pub fn ranges(&self) -> Vec<InputRange> {
        let lines = self.rule_lines.iter().copied().chain(self.mentions.iter().map(|mention| mention.line()));
        let map = self.map.iter().map(|map| map.range.clone());
        lines.map(|line| InputRange::Lines(line..line + 1)).chain(map).collect()
    }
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

impl MaybeDeclared {
    pub fn of(declaration: Declaration, source: Snippet) -> Self {
        let mut declared = Self::default();
        declared.add(declaration, source);
        declared
    }

    pub fn of_grade(grade: StatedGrade) -> Self {
        Self(Some(Box::new(Declared { grade: Some(grade), ..Declared::default() })))
    }

    /// Of two grades of one kind, the first stays.
    pub fn state_grade(&mut self, grade: Option<StatedGrade>) {
        if let Some(grade) = grade.filter(|it| self.grade().is_none_or(|own| it.kind < own.kind)) {
            self.get().grade = Some(grade);
        }
    }

    pub fn grade(&self) -> Option<&StatedGrade> {
        self.0.as_ref()?.grade.as_ref()
    }

    pub fn get(&mut self) -> &mut Declared {
        self.0.get_or_insert_default()
    }

    pub fn warn(&mut self, warning: Warning) {
        let warnings = &mut self.get().warnings;
        warnings.extend((warnings.len() < MAX_WARNINGS).then_some(warning));
    }

    pub fn has_mentions(&self) -> bool {
        self.0.as_ref().is_some_and(|declared| !declared.mentions.is_empty())
    }

    pub fn forget_mentions(&mut self) {
        self.0.iter_mut().for_each(|declared| declared.mentions.forget_rules());
    }

    pub fn has_rules(&self) -> bool {
        self.0.as_ref().is_some_and(|declared| declared.unknown_rule.is_some() || !declared.rules.is_empty())
    }

    pub fn forget_rules(&mut self) {
        if let Some(declared) = &mut self.0 {
            (declared.unknown_rule, declared.rules, declared.rule_lines) = Default::default();
        }
    }

    pub fn has_map(&self) -> bool {
        self.0.as_ref().is_some_and(|declared| declared.map.is_some())
    }

    /// For boxes that are drawn, which any that are stated override.
    pub fn assume_boxes(&mut self, BoxShape { height, width }: BoxShape) {
        let declared = self.get();
        if declared.box_height.or(declared.box_width).is_none() {
            (declared.box_height, declared.box_width) = (Some(height), Some(width));
        }
    }

    pub fn add(&mut self, declaration: Declaration, source: Snippet) {
        if matches!(declaration, Declaration::Rule(_) | Declaration::Known(_) | Declaration::Jigsaw) {
            self.get().rule_lines.push(source.place.line);
        }
        match declaration {
            Declaration::Plain => {}
            Declaration::Rule(name) => drop(self.get().unknown_rule.get_or_insert_with(|| Quote::of(name))),
            Declaration::Known(names) => {
                let named = words::rules_named(names).unwrap_or_default();
                self.get().rules.extend(named.rules);
                self.get().is_jigsaw |= named.is_jigsaw;
            }
            Declaration::Mention(_)
            | Declaration::MentionOfJigsaw
            | Declaration::Prose(_)
            | Declaration::Drawing(_)
            | Declaration::CellClasses(_) => {
                Mention::of(declaration, source).into_iter().for_each(|it| self.get().mentions.add(it.into()))
            }
            Declaration::Jigsaw => self.get().is_jigsaw = true,
            Declaration::NoBoxes => self.get().has_no_boxes = true,
            Declaration::Boxes(BoxShape { height, width }) => {
                (self.get().box_height, self.get().box_width) = (Some(height), Some(width));
            }
            Declaration::BoxHeight(height) => self.get().box_height = Some(height),
            Declaration::BoxWidth(width) => self.get().box_width = Some(width),
            Declaration::BoxOrder => self.get().is_in_box_order = true,
        }
    }

    /// Adds what is declared later.
    pub fn extend(&mut self, mut later: Self) {
        if self.0.is_none() {
            return *self = later;
        }
        later.copy_to(self);
    }

    /// Fills in what `other` does not say itself.
    #[inline]
    pub fn copy_to(&mut self, other: &mut Self) {
        let Some(own) = self.0.as_deref_mut().filter(|own| !own.is_empty()) else { return };
        own.warnings.drain(..).for_each(|warning| other.warn(warning));
        other.state_grade(own.grade.clone());
        let other = other.get();
        other.mentions.add_all(&own.mentions);
        other.rules.extend_from_slice(&own.rules);
        other.rule_lines.extend_from_slice(&own.rule_lines);
        other.unknown_rule = other.unknown_rule.take().or(own.unknown_rule.clone());
        other.map = other.map.take().or(own.map.clone());
        other.box_height = other.box_height.or(own.box_height);
        other.box_width = other.box_width.or(own.box_width);

        other.is_jigsaw |= own.is_jigsaw;
        other.is_in_box_order |= own.is_in_box_order;
        other.has_no_boxes |= own.has_no_boxes;
        if other.sheet.is_empty() {
            other.sheet = own.sheet.clone();
        }
    }
}
