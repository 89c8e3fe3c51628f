//! Finds the rules that a property declares, or that a remark mentions.
//!
//! Under a key whose job is to declare rules, only what is known passes. Prose is never
//! a reason to refuse a puzzle: it gives a warning at most.

use sudokud_core::grid::BoxShape;

use super::label::{Label, Role, is_sudoku_x};
use super::rule_names::rules_named;
use super::vocabulary::{Meaning, meaning_of, words};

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
    /// Something that may stand for a rule, as the start of a sentence.
    Drawing(&'a str),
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
            Self::Known(name)
                if !["true", "yes", "y", "x", "on", "1", "1.0"]
                    .iter()
                    .any(|it| value.eq_ignore_ascii_case(it)) =>
            {
                Self::Rule(name)
            }
            other => other,
        }
    }
}

/// Whether a value turns a flag on.
pub fn is_on(value: &str) -> bool {
    let off =
        ["", "0", "0.0", "false", "no", "n", "none", "null", "nil", "off", "nan", "n/a", "-", "[]", "{}"];
    !off.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// The words of a text with their meanings, less those that a "no" shortly before them denies.
fn affirmed(text: &str) -> impl Iterator<Item = (&str, Meaning)> {
    text.split(['.', ',', ';', ':']).flat_map(|clause| {
        let mut denied = 0;
        words(clause).map(|word| (word, meaning_of(word))).filter(move |&(word, meaning)| {
            let is_not = meaning == Meaning::Not || word.eq_ignore_ascii_case("no");
            // "No. 5 Killer" denies nothing.
            denied = if is_not { 4 } else { (denied - 1).max(0) * i32::from(meaning != Meaning::Number) };
            // "No consecutive digits" is itself the rule.
            denied == 0 || word.eq_ignore_ascii_case("consecutive")
        })
    })
}

/// Whether a text is too short, or too much like a number or a hash, to have a known word.
#[inline]
fn is_wordless(text: &str) -> bool {
    !text.bytes().any(|byte| (b'g'..=b'z').contains(&(byte | 0x20)))
}

/// Whether a short text beside a puzzle surely changes nothing about how the puzzle is read.
#[inline]
pub fn is_inert(text: &str) -> bool {
    use Meaning::{Amount, Filler, Id, Number, Plain, Puzzle, Unknown};
    let is_harmless = |word: &str| match meaning_of(word) {
        // A long word may be two known ones.
        Unknown => word.len() < 7,
        Filler => !word.eq_ignore_ascii_case("x"),
        meaning => matches!(meaning, Number | Plain | Puzzle | Id | Amount),
    };
    is_wordless(text) || words(text).all(is_harmless)
}

/// The rule that prose, a title or an id speaks of.
pub fn mentioned_in(text: &str) -> Option<Declaration<'_>> {
    if is_wordless(text) {
        return None;
    }
    let is_rule = |meaning| matches!(meaning, Meaning::Rule | Meaning::Jigsaw);
    let names_rule = words(text).any(|word| is_rule(meaning_of(word)));
    if !names_rule {
        // Some names are made of everyday words, as `Center Dot` is.
        let is_name = text.len() < 24 && text.contains([' ', '/']) && rules_named(text).is_some();
        let is_x = is_sudoku_x(text) || text.ends_with("ariant: X");
        return is_x.then_some("Sudoku X").or(is_name.then_some(text)).map(Declaration::Mention);
    }
    // Clues may have diagonal symmetry.
    let is_symmetry = text.contains("ymmetr");
    let is_meant =
        |word: &str| !(is_symmetry && word.to_ascii_lowercase().contains("diagonal") || word == "anti");
    let rule = affirmed(text).find(|&(word, meaning)| meaning == Meaning::Rule && is_meant(word));
    let is_jigsaw = || affirmed(text).any(|(_, meaning)| meaning == Meaning::Jigsaw);
    rule.map(|(word, _)| Declaration::Mention(word))
        .or_else(|| is_jigsaw().then_some(Declaration::MentionOfJigsaw))
}

fn known_or_not(name: &str) -> Declaration<'_> {
    if rules_named(name).is_some() { Declaration::Known(name) } else { Declaration::Rule(name) }
}

/// What a value declares under a key such as `variant` or `rules`.
fn named_rules(value: &str) -> Declaration<'_> {
    if rules_named(value).is_some() {
        return Declaration::Known(value);
    }
    let is_x = value.eq_ignore_ascii_case("x") || is_sudoku_x(value);
    let is_extra = |&(_, meaning): &(&str, Meaning)| {
        matches!(meaning, Meaning::Unknown | Meaning::Rule | Meaning::WeakRule)
    };
    let has = |wanted| affirmed(value).any(|(_, meaning)| meaning == wanted);
    let is_prose = value.split_whitespace().count() > MAX_NAME_WORDS;
    match affirmed(value).find(is_extra) {
        Some(_) if is_prose && !value.contains('=') => Declaration::Prose(value),
        Some(_) => Declaration::Rule(value),
        None if is_x => Declaration::Rule(value),
        None if has(Meaning::Jigsaw) && is_prose => Declaration::MentionOfJigsaw,
        None if has(Meaning::Jigsaw) => Declaration::Jigsaw,
        None if has(Meaning::Latin) => Declaration::NoBoxes,
        // What is denied may be a rule too, as in "no equal neighbours".
        None => words(value)
            .find(|word| meaning_of(word) == Meaning::Unknown)
            .map_or(Declaration::Plain, Declaration::Mention),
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
        None if has(Meaning::Box) && label.name.contains("data") => Some(Declaration::BoxOrder),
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
            if label.name == "boxes" && value == "false" || label.name == "regions" && value == "none" =>
        {
            Some(Declaration::NoBoxes)
        }
        Role::Map if label.name.eq_ignore_ascii_case("boxes") => box_shape(value),
        _ => mentioned_in(value),
    }
}

/// What a property declares inside a list or an object of rules, where any key may be a rule's name.
pub fn under_rules_key<'a>(label: &'a Label, value: &'a str) -> Option<Declaration<'a>> {
    // A data frame keeps a column as an object with a key for each row.
    let is_row = label.name.bytes().all(|byte| byte.is_ascii_digit());
    let is_value = is_row || matches!(label.role, Role::Id | Role::Kind | Role::Rules);
    let is_text = ["description", "text"].contains(&label.name.as_str());
    let is_cell = value.starts_with(|symbol: char| symbol.is_ascii_digit()) && label.name.is_empty();
    match is_on(value) {
        true if is_cell => Some(Declaration::Rule("a list of cells")),
        true if is_value || is_text => Some(named_rules(value)),
        true => Some(named_rules(&label.name).unless_qualified(value)),
        false if ["enabled", "active"].contains(&label.name.as_str()) => {
            Some(Declaration::Rule("a rule that is turned off"))
        }
        false => None,
    }
}
