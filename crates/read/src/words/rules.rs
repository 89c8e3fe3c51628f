//! Finds the rules that a property declares, or that a remark mentions.
//!
//! Under a key whose job is to declare rules, only what is known passes. Prose is never
//! a reason to refuse a puzzle: it asks for a proof at most.

use sudokud_core::grid::BoxShape;
use sudokud_faults::Marking;

use super::label::{Label, Role, is_sudoku_x};
use super::mentions::{MentionedRules, first_name};
use super::rule_names::rules_named;
use super::stock::is_plain_sudoku;
use super::vocabulary::{Meaning, WordList, has_word, meaning_of, words};

/// A value of more words than this is prose, and not a list of names.
const MAX_NAME_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declaration<'a> {
    /// Plain Sudoku. In running text, it ends an earlier declaration.
    Plain,
    /// Rules that [`rules_named`] understands.
    Known(&'a str),
    /// A rule that cannot be applied.
    Rule(&'a str),
    /// The rules in words.
    Prose(&'a str),
    /// Something that may stand for a rule.
    Drawing(&'a Marking),
    /// What splits the filled cells into classes.
    CellClasses(&'a Marking),
    Mention(&'a str),
    Jigsaw,
    MentionOfJigsaw,
    NoBoxes,
    Boxes(BoxShape),
    BoxHeight(usize),
    BoxWidth(usize),
    /// The cells are listed box by box.
    BoxOrder,
}

impl Declaration<'_> {
    /// Whether it takes the place of what running text has declared before.
    pub fn ends_earlier(self) -> bool {
        matches!(self, Self::Plain | Self::Jigsaw)
    }

    /// Under a key such as `special_rule`, which may be about something else, a rule is only mentioned.
    pub fn under(self, key: &Label) -> Self {
        match self {
            Self::Known(name) | Self::Rule(name) if !key.is_exact => Self::Mention(name),
            other => other,
        }
    }

    /// A key that holds more than a flag may say that its rule holds only in part, or in some other way.
    pub fn unless_qualified(self, value: &str) -> Self {
        match self {
            Self::Known(name) if !WordList::On.has(value) => Self::Rule(name),
            other => other,
        }
    }
}

/// Whether a value turns a flag on.
pub fn is_on(value: &str) -> bool {
    !value.is_empty() && !WordList::Off.has(value)
}

/// Whether a text is too short, or too much like a number or a hash, to have a known word.
#[inline]
fn is_wordless(text: &str) -> bool {
    !text.bytes().any(|byte| (b'g'..=b'z').contains(&(byte | 0x20)))
}

/// Whether a short text beside a puzzle surely changes nothing about how the puzzle is read.
#[inline]
pub fn is_inert(text: &str) -> bool {
    use Meaning::{Amount, Filler, Grade, Id, Number, Plain, Puzzle, Unknown};
    let is_harmless = |word: &str| match meaning_of(word) {
        // A long word may be two known ones.
        Unknown => word.len() < 7,
        Filler => !word.eq_ignore_ascii_case("x"),
        meaning => matches!(meaning, Number | Plain | Puzzle | Id | Amount | Grade),
    };
    is_wordless(text) || words(text).all(is_harmless)
}

/// The rule that prose, a title or an id speaks of.
pub fn mentioned_in(text: &str) -> Option<Declaration<'_>> {
    if is_wordless(text) {
        return None;
    } else if ends_as_variant_x(text) {
        return Some(Declaration::Mention("Sudoku X"));
    }
    let is_jigsaw = || MentionedRules::of(text).has_jigsaw.then_some(Declaration::MentionOfJigsaw);
    first_name(text).map(Declaration::Mention).or_else(is_jigsaw)
}

fn ends_as_variant_x(text: &str) -> bool {
    let Some((before, _)) = text.rsplit_once(':').filter(|(_, value)| value.trim().eq_ignore_ascii_case("x"))
    else {
        return false;
    };
    words(before).last().map(meaning_of) == Some(Meaning::Rules)
}

fn known_or_not(name: &str) -> Declaration<'_> {
    if rules_named(name).is_some() { Declaration::Known(name) } else { Declaration::Rule(name) }
}

/// What a value declares under a key such as `variant` or `rules`.
fn named_rules(value: &str) -> Declaration<'_> {
    if rules_named(value).is_some() {
        return Declaration::Known(value);
    }
    let has = |wanted| words(value).any(|word| meaning_of(word) == wanted);
    // What is denied may be a rule too, as in "no equal neighbours".
    let is_denial = has(Meaning::Not) || has_word(value, "no");
    let is_prose = is_denial || value.split_whitespace().count() > MAX_NAME_WORDS && !value.contains('=');
    let has_rule = [Meaning::Unknown, Meaning::Rule, Meaning::WeakRule].into_iter().any(has)
        || value.eq_ignore_ascii_case("x")
        || is_sudoku_x(value);
    match () {
        () if is_prose && !is_plain_sudoku(value) => Declaration::Prose(value),
        () if is_prose => mentioned_in(value).unwrap_or(Declaration::Plain),
        () if has_rule => Declaration::Rule(value),
        () if has(Meaning::Jigsaw) => Declaration::Jigsaw,
        () if has(Meaning::Latin) => Declaration::NoBoxes,
        () => Declaration::Plain,
    }
}

/// What a value declares under a key such as `type`, where a word that is not known is no rule.
fn named_kind<'a>(label: &Label, value: &'a str) -> Option<Declaration<'a>> {
    let is_prose = value.split_whitespace().count() > MAX_NAME_WORDS;
    let has = |wanted| words(value).any(|word| meaning_of(word) == wanted);
    let is_odd_even = || words(value).filter(|word| meaning_of(word) == Meaning::WeakRule).count() > 1;
    match mentioned_in(value) {
        mention if is_prose => mention,
        Some(Declaration::Mention(_)) => Some(known_or_not(value)),
        Some(_) => Some(Declaration::Jigsaw),
        None if value.eq_ignore_ascii_case("x") || is_odd_even() => Some(known_or_not(value)),
        None if has(Meaning::Latin) => Some(Declaration::NoBoxes),
        None if has(Meaning::Box) && has_word(&label.name, "data") => Some(Declaration::BoxOrder),
        None => {
            (named_rules(value) == Declaration::Plain && has(Meaning::Plain)).then_some(Declaration::Plain)
        }
    }
}

/// A shape such as `3x2`, or one side for square boxes.
fn box_shape(value: &str) -> Option<Declaration<'_>> {
    let sides: Vec<usize> = words(value).filter_map(|word| word.parse().ok()).collect();
    match sides[..] {
        [height @ 1..=25, width @ 1..=25] => Some(Declaration::Boxes(BoxShape { height, width })),
        _ => None,
    }
}

pub fn declared_by<'a>(label: &'a Label, value: &'a str) -> Option<Declaration<'a>> {
    let side = || value.parse().ok().filter(|side| (1..=25).contains(side));
    match label.role {
        Role::Unrelated => None,
        Role::Rules if value.is_empty() => None,
        Role::Rules => Some(named_rules(value).under(label)),
        Role::Kind => named_kind(label, value),
        Role::Rule => is_on(value).then(|| known_or_not(&label.name).unless_qualified(value)),
        Role::Jigsaw => is_on(value).then_some(Declaration::Jigsaw),
        Role::BoxHeight => side().map(Declaration::BoxHeight),
        Role::BoxWidth => side().map(Declaration::BoxWidth),
        Role::BoxSize => box_shape(value),
        // sudokud's own results file says `none` for a puzzle with no boxes.
        Role::Map
            if label.is_called("boxes") && value.eq_ignore_ascii_case("false")
                || label.is_called("regions") && value == "none" =>
        {
            Some(Declaration::NoBoxes)
        }
        Role::Map if label.is_called("boxes") => box_shape(value),
        _ if value.eq_ignore_ascii_case("x") && label.has(Meaning::Category) => {
            Some(Declaration::Mention("Sudoku X"))
        }
        _ if WordList::HardGrade.has(value) && label.has(Meaning::Grade) => None,
        _ => mentioned_in(value),
    }
}

/// What a property declares inside a list or an object of rules, where any key may be a rule's name.
pub fn under_rules_key<'a>(label: &'a Label, value: &'a str) -> Option<Declaration<'a>> {
    // A data frame keeps a column as an object with a key for each row.
    let is_row = label.name.bytes().all(|byte| byte.is_ascii_digit());
    let is_value = is_row || matches!(label.role, Role::Id | Role::Kind | Role::Rules);
    let is_text = WordList::Description.has(&label.name);
    let is_cell = value.starts_with(|symbol: char| symbol.is_ascii_digit()) && label.name.is_empty();
    match is_on(value) {
        true if is_cell => Some(Declaration::Rule("a list of cells")),
        true if is_value || is_text => Some(named_rules(value)),
        true => Some(named_rules(&label.name).unless_qualified(value)),
        false if WordList::Enabled.has(&label.name) => Some(Declaration::Rule("a rule that is turned off")),
        false => None,
    }
}
