//! What a section says about the puzzles in it: their rules, their boxes and their map.

use std::sync::Arc;

use smol_str::SmolStr;
use sudokud_core::grid::{BoxShape, ExtraRule, RuleKinds};

use crate::grid::map::BoxMap;
use crate::note::{Note, Warning, WarningKind, brief};
use crate::place::Snippet;
use crate::words::{self, Declaration};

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
    pub rules: Vec<ExtraRule>,
    /// The name of an extra rule that cannot be applied.
    pub rule: Option<SmolStr>,
    pub is_jigsaw: bool,
    pub is_in_box_order: bool,
    pub map: Option<SharedMap>,
    pub box_height: Option<usize>,
    pub box_width: Option<usize>,
    pub has_no_boxes: bool,
    pub sheet: SmolStr,
    /// These and the next two fields reach only the first puzzle, so that each is listed once.
    pub warnings: Vec<Warning>,
    pub mentions: Vec<Mention>,
    /// It counts only if the puzzle has no map.
    pub mention_of_jigsaw: Option<Warning>,
}

/// Text that speaks of rules. It gives a warning unless they prove to be the ones that are applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    /// The first rule that a remark names. `None` if the text is a statement of the rules.
    name: Option<SmolStr>,
    text: SmolStr,
    /// Its message is still to be written.
    place: Note,
}

impl Mention {
    pub fn warning(self, applied: RuleKinds) -> Option<Warning> {
        let what = match &self.name {
            Some(name) if words::names_only(applied, name, &self.text) => return None,
            Some(name) if applied.is_empty() => {
                format!(
                    "This speaks of a Sudoku variant ({}), but only rows, columns and regions were applied.",
                    brief(name)
                )
            }
            Some(name) => format!("This speaks of a Sudoku variant ({}) that was not applied.", brief(name)),
            None => {
                let sentence = words::new_rule_in(&self.text, applied)?;
                let start = &sentence[..sentence.floor_char_boundary(100)];
                let more = if start.len() < sentence.len() { "..." } else { "" };
                format!("The rules in words may say more than was applied: \"{start}{more}\"")
            }
        };
        Some(possible_variant(self.place, &what))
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
pub const MAX_WARNINGS: usize = 3;

const MAX_MENTIONS: usize = 16;

fn possible_variant(place: Note, what: &str) -> Warning {
    WarningKind::PossibleVariant
        .at(Note { message: format!("{what} The verdicts do not hold under other rules."), ..place })
}

impl MaybeDeclared {
    pub fn get(&mut self) -> &mut Declared {
        self.0.get_or_insert_default()
    }

    pub fn warn(&mut self, warning: Warning) {
        let warnings = &mut self.get().warnings;
        warnings.extend((warnings.len() < MAX_WARNINGS).then_some(warning));
    }

    fn mention(&mut self, mention: Mention) {
        let mentions = &mut self.get().mentions;
        // The same words may reach a section by two ways.
        mentions.extend((mentions.len() < MAX_MENTIONS && !mentions.contains(&mention)).then_some(mention));
    }

    pub fn has_rules(&self) -> bool {
        self.0.as_ref().is_some_and(|declared| declared.rule.is_some() || !declared.rules.is_empty())
    }

    pub fn forget_rules(&mut self) {
        self.0.iter_mut().for_each(|declared| (declared.rule, declared.rules) = (None, Vec::new()));
    }

    pub fn has_map(&self) -> bool {
        self.0.as_ref().is_some_and(|declared| declared.map.is_some())
    }

    pub fn add(&mut self, declaration: Declaration, source: Snippet) {
        match declaration {
            Declaration::Plain => {}
            Declaration::Rule(name) => drop(self.get().rule.get_or_insert_with(|| brief(name).into())),
            Declaration::Known(names) => {
                let named = words::rules_named(names).unwrap_or_default();
                self.get().rules.extend(named.rules);
                self.get().is_jigsaw |= named.is_jigsaw;
            }
            Declaration::Mention(name) => self.mention(Mention {
                name: Some(name.into()),
                text: source.text.into(),
                place: source.note(""),
            }),
            Declaration::Prose(text) => {
                self.mention(Mention { name: None, text: text.into(), place: source.note("") })
            }
            Declaration::Drawing(what) => self.warn(possible_variant(
                source.note(""),
                &format!("{what} may stand for a rule that was not applied."),
            )),
            Declaration::Jigsaw => self.get().is_jigsaw = true,
            Declaration::MentionOfJigsaw => {
                let warning = possible_variant(
                    source.note(""),
                    "This speaks of a jigsaw, but the puzzle has no box map.",
                );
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
        own.mentions.drain(..).for_each(|mention| other.mention(mention));
        let other = other.get();
        other.rules.extend_from_slice(&own.rules);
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
