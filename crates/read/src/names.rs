//! What the names of keys, columns and titles mean: which hold a puzzle, a solution, a map or a rule.

use crate::note::{Note, brief};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldRole {
    Puzzle,
    Solution,
    Map,
    /// A player's progress or pencil marks.
    Ignored,
    Id,
    /// Its value names the rules in force.
    Rules,
    /// Its name is that of an extra rule.
    ExtraRule,
    Unknown,
}

fn squash(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).take(200).map(|c| c.to_ascii_lowercase()).collect()
}

const EXTRA_RULES: &[&str] = &[
    "killer",
    "cage",
    "diagonal",
    "antiking",
    "antiknight",
    "nonconsecutive",
    "orthadj",
    "magicsquare",
    "thermo",
    "arrow",
    "kropki",
    "sandwich",
    "windoku",
    "hyper",
    "whisper",
    "renban",
    "palindrome",
    "greaterthan",
    "lessthan",
    "inequalit",
    "samurai",
    "oddeven",
    "evenodd",
    "disjoint",
    "extraregion",
    "sudokux",
    "xsudoku",
    "kenken",
    "calcudoku",
    "futoshiki",
    "asterisk",
    "centerdot",
];

pub fn role(name: &str) -> FieldRole {
    let name = squash(name);
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let is = |names: &[&str]| names.contains(&name.as_str());
    if is(&["id", "name", "title", "puzzleid", "puzzlename", "uuid", "hash", "key", "no", "number", "index"])
    {
        FieldRole::Id
    } else if is(&[
        "variant",
        "variants",
        "type",
        "kind",
        "rule",
        "rules",
        "constraints",
        "gametype",
        "puzzletype",
    ]) {
        FieldRole::Rules
    } else if has(EXTRA_RULES) && !has(&["symmetr", "narrow"]) {
        FieldRole::ExtraRule
    } else if has(&["unsolved", "initial", "start", "original"]) {
        FieldRole::Puzzle
    } else if has(&["solution", "solved", "answer", "loesung", "lsung"])
        || is(&["target", "output", "sol", "label"])
    {
        FieldRole::Solution
    } else if has(&["region", "boxmap", "jigsaw"])
        || is(&["map", "boxes", "layout", "areas", "groups", "shapes"])
    {
        FieldRole::Map
    } else if has(&["pencil", "candidate"])
        || is(&["saved", "state", "current", "notes", "progress", "mask", "editable"])
    {
        FieldRole::Ignored
    } else if has(&[
        "puzzle", "quiz", "given", "question", "sudoku", "board", "grid", "problem", "clue", "mission",
    ]) || is(&["data", "input", "game", "cells", "value"])
    {
        FieldRole::Puzzle
    } else {
        FieldRole::Unknown
    }
}

/// Whether the value of a [`FieldRole::Rules`] key names an extra rule.
pub fn names_extra_rule(value: &str) -> bool {
    let value = squash(value);
    value == "x" || EXTRA_RULES.iter().any(|rule| value.contains(rule)) && !value.contains("symmetr")
}

/// Whether the value of a [`FieldRole::ExtraRule`] key turns the rule on.
pub fn is_on(value: &str) -> bool {
    !["", "0", "00", "false", "no", "none", "null", "off", "nan"].contains(&squash(value).as_str())
}

/// The rule that a remark such as `Variant: killer` declares.
pub fn declared_rule(remark: &str) -> Option<&str> {
    let (name, value) = remark.split_once([':', '='])?;
    (role(name) == FieldRole::Rules && names_extra_rule(value)).then(|| value.trim())
}

/// Whether a title or comment speaks of a variant, without quite declaring one.
pub fn mentions_variant(remark: &str) -> bool {
    let remark = remark.to_ascii_lowercase();
    let words: Vec<_> =
        remark.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let variant =
        |word: &str| ["x", "killer", "diagonal", "hyper", "thermo", "knight", "samurai"].contains(&word);
    let pair = |pair: &[&str]| variant(pair[0]) && pair[1].starts_with("sudoku") || pair == ["sudoku", "x"];
    words.windows(2).any(pair) || words.iter().any(|word| ["windoku", "sudokux"].contains(word))
}

pub fn extra_rule_note(line: u64, rule: &str) -> Note {
    let rule = brief(rule);
    Note::at_line(
        line,
        format!(
            "The puzzle declares an extra rule ({rule}), and only rows, columns and regions are supported. Remove the declaration to solve it as a plain Sudoku."
        ),
    )
}
