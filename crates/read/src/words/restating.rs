//! Tells prose that only restates the applied rules from prose that may add one.
//!
//! Nothing here understands a sentence. It passes only if each of its words is one that plain Sudoku, or one of
//! the applied rules, is described with. So a doubt gives a warning, and never a silent pass.

use sudokud_core::grid::{CellAt, RuleKind, RuleKinds};

use super::rule_names::{NamedRules, rules_named};
use super::vocabulary::{Meaning, meaning_of, words};

/// These say nothing by themselves.
const COMMON: &str = "about across again allow also although among an and another any anywhere are as at be because been both \
    but by can cannot case corresponding do does either else enjoy fun following for form found give given go good have here \
    how however identical if include indicate instance it just least luck make many mark matter mean more most necessarily \
    need neither never non nor not note numbered occupy of off on one or order other otherwise out outlined over part permit \
    please possible print respectively satisfy set show simply so some somewhere still strictly such tell that then there \
    them themselves these they this those thus time too two up way we when whenever where wherever whether which while will with within \
    without would write written you your bold thick thin heavy heavily small large big irregular shape region area number \
    three four five six seven eight nine appear contain complete use exact exactly etc group several particular create define integer length \
    valid pattern possibly always every all only either bordered filled present symbol together value top bottom left right \
    corner therefore hence regardless though entire whole shown";
/// A sentence about no extra rule must have one of these, or it says something new in plain words.
const ABOUT_PLAIN_SUDOKU: &str =
    "normal standard classic regular usual sudoku apply once repeat fill place necessarily luck enjoy fun";
const LINES: &str = "line along adjacent successive sequential contiguous neighbour neighbor neighbouring neighboring \
    connect connected end segment next pair stripe grey gray green blue pink purple magenta orange peach red teal yellow \
    lavender gold coloured colored light dark violet brown cyan turquoise lime";
const OUTSIDE: &str = "clue outside direction edge nearest first side point";
const SUMS: &str = "sum add total equal";

/// The words for a kind of rule. A sentence with one of those before the bar is about it.
fn vocabulary(kind: RuleKind) -> [&'static str; 3] {
    use RuleKind as Kind;
    let (own, shared) = match kind {
        Kind::Samurai => ("samurai gattai overlap overlapping | share corner centre center", ["", ""]),
        Kind::Diagonal | Kind::RisingDiagonal | Kind::FallingDiagonal => (
            "diagonal diagonale x sudokux xsudoku diagonalsudoku | main long along positive negative blue line",
            ["", ""],
        ),
        Kind::Windoku | Kind::ExtraRegion | Kind::CenterDot | Kind::Asterisk => (
            "windoku nrc hyper hypersudoku window extra extraregion asterisk centerdot centredot grey gray shaded | coloured colored",
            ["", ""],
        ),
        Kind::Disjoint | Kind::DisjointRegions => ("disjoint disjointgroup position | relative", ["", ""]),
        Kind::AntiKnight => ("knight antiknight | anti chess move apart away separate single", ["", ""]),
        Kind::AntiKing => {
            ("king antiking touch | anti chess move apart away separate single diagonally corner", ["", ""])
        }
        Kind::NonConsecutive => (
            "consecutive nonconsecutive | adjacent orthogonally horizontally vertically neighbouring neighboring share edge",
            ["", ""],
        ),
        Kind::Difference => (
            "dot kropki | white consecutive differ difference circle separate between join connect adjacent condition",
            ["", ""],
        ),
        Kind::Ratio => (
            "dot kropki ratio | black double half twice circle separate between join connect adjacent condition",
            ["", ""],
        ),
        Kind::NegativeRatio | Kind::NegativeXv => ("negative | anti", ["", ""]),
        Kind::Xv => ("xv x v | separate between join connect adjacent symbol vs xs xes", [SUMS, ""]),
        Kind::Killer => (
            "cage killer killercage killersudoku | corner top upper left dashed dotted clue inside",
            [SUMS, ""],
        ),
        Kind::Odd => ("odd oddeven evenodd parity | circle grey gray shaded", ["", ""]),
        Kind::Even => ("even oddeven evenodd parity | grey gray shaded", ["", ""]),
        Kind::Candidates => ("candidate pencilmark pencil sukaku | ", ["", ""]),
        Kind::GreaterThan | Kind::Minimum | Kind::Maximum => (
            "greater greaterthan less lessthan inequality higher lower smaller larger minimum maximum fortress | sign point \
             adjacent orthogonally horizontally vertically neighbour neighbor shaded unshaded grey gray min max high low border arrow",
            ["", ""],
        ),
        Kind::Quadruple => (
            "quadruple quad circle | white surround around immediately touch inside meet intersection",
            ["", ""],
        ),
        Kind::Clone => ("clone | grey gray exact relative position", ["", ""]),
        Kind::Thermometer | Kind::SlowThermometer => (
            "thermometer thermo slowthermometer | bulb tip increase increasingly ascend rise round begin toward away",
            [LINES, if kind == Kind::SlowThermometer { "slow stay decrease" } else { "" }],
        ),
        Kind::Arrow => ("arrow | circle circled bulb attach pill body", [SUMS, "along connect"]),
        Kind::DoubleArrow => ("arrow doublearrow | double circle between", [SUMS, LINES]),
        Kind::LittleKiller => ("littlekillersum little killer diagonal | arrow along", [SUMS, OUTSIDE]),
        Kind::Sandwich => ("sandwich sandwichsum outside | between located themselves", [SUMS, OUTSIDE]),
        Kind::XSum => ("xsum x outside | count", [SUMS, OUTSIDE]),
        Kind::Skyscraper => (
            "skyscraper building | height represent visible seen see look view taller smaller shorter tall view hide behind before along",
            [OUTSIDE, ""],
        ),
        Kind::Palindrome => ("palindrome palindromic read | forward backward direction", [LINES, ""]),
        Kind::Between => ("between betweenline | circle attach lie", [LINES, ""]),
        Kind::Lockout => (
            "lockout diamond | endpoint differ difference between equal outside range lie fall define directly",
            [LINES, ""],
        ),
        Kind::Renban => ("renban consecutive | integer", [LINES, ""]),
        Kind::Nabner => ("nabner consecutive | regardless position", [LINES, ""]),
        Kind::Whispers => ("whisper differ difference | german dutch greater absolute thinner", [LINES, ""]),
        Kind::RegionSum => {
            ("regionsumline sumline sum | pass enter multiple border divide visit", [LINES, SUMS])
        }
        Kind::Entropic => ("entropic entropicline entropy low | middle medium high rank", [LINES, ""]),
        Kind::Modular => ("modular modularline modulo remainder | residue divide", [LINES, ""]),
        Kind::Zipper => {
            ("zipper zipperline center centre | distance middle central equidistant", [LINES, SUMS])
        }
        Kind::RowIndexer | Kind::ColumnIndexer | Kind::BoxIndexer => {
            ("indexer indexing index | position", ["", ""])
        }
    };
    [own, shared[0], shared[1]]
}

/// Whether a list has the word, perhaps without its ending.
fn lists(list: &str, word: &str) -> bool {
    let ending = |known: &str| {
        let stem = known.strip_suffix('e').filter(|_| known.len() > 3).unwrap_or(known);
        word.get(..stem.len()).filter(|start| start.eq_ignore_ascii_case(stem)).map(|_| &word[stem.len()..])
    };
    let is_form = |known: &str| match known.len() {
        1 => word.eq_ignore_ascii_case(known),
        _ => ending(known).is_some_and(|it| {
            ["", "e", "s", "es", "ed", "ted", "ing", "ning", "ly", "ely"]
                .iter()
                .any(|end| it.eq_ignore_ascii_case(end))
        }),
    };
    list.split_whitespace().any(is_form)
}

fn is_about(applied: RuleKinds, word: &str) -> bool {
    applied.iter().any(|kind| lists(vocabulary(kind)[0].split('|').next().unwrap_or(""), word))
}

fn describes(applied: RuleKinds, word: &str) -> bool {
    applied.iter().flat_map(vocabulary).any(|list| lists(list, word))
}

/// Whether a title or a remark names no rule but applied ones. `name` is the first that it has.
pub fn names_only(applied: RuleKinds, name: &str, text: &str) -> bool {
    let is_named = |word: &&str| meaning_of(word) == Meaning::Rule;
    let is_applied = |named: NamedRules| named.rules.iter().all(|rule| applied.has(rule.kind));
    (words(name).any(|word| describes(applied, word)) || rules_named(name).is_some_and(is_applied))
        && words(text).filter(is_named).all(|word| describes(applied, word))
}

fn has(sentence: &str, any_of: &str) -> bool {
    words(sentence).any(|word| lists(any_of, word))
}

/// The common ways to change a rule with none but its own words.
fn changes_a_rule(sentence: &str, applied: RuleKinds) -> bool {
    let has = |any_of| has(sentence, any_of);
    let has_one_diagonal = applied.has(RuleKind::RisingDiagonal) != applied.has(RuleKind::FallingDiagonal);
    if has_one_diagonal && has("diagonals")
        || has("cage") && has("same equal") && has("all every") && has("have")
    {
        return true;
    }
    // The `t` is what is left of "don't" and "can't".
    if has("not no cannot never without t non") {
        let is_unmarked = has("dot x v") && has("without no not") && has("cannot never t must");
        let bans_repeats =
            has("repeat") && has("arrow between zipper palindrome whisper") && !has("row cage");
        return is_unmarked && !has("may necessarily") && !has_negative_rule(applied)
            || bans_repeats
            || has("apply") && words(sentence).count() < 9 && !has("repeat region box necessarily negative");
    }
    let has_all_marks = has("all every") && has("dot x v xs vs") && has("given shown marked");
    has_all_marks && !has_negative_rule(applied) || has("cage renban") && has("may can") && has("repeat")
}

fn has_negative_rule(applied: RuleKinds) -> bool {
    [RuleKind::NonConsecutive, RuleKind::NegativeRatio, RuleKind::NegativeXv]
        .iter()
        .any(|&kind| applied.has(kind))
}

/// The first sentence that may state a rule other than the applied ones.
pub fn new_rule_in(prose: &str, applied: RuleKinds) -> Option<&str> {
    let is_aside = |sentence: &str| {
        let start: Vec<_> = words(sentence).take(4).map(str::to_lowercase).collect();
        [
            "for instance",
            "for example",
            "so for instance",
            "example",
            "e g",
            "note that this",
            "exported from",
        ]
        .iter()
        .any(|opening| start.join(" ").starts_with(opening))
    };
    let is_known = |word: &str| {
        use Meaning::{And, Box, Column, Filler, Grid, Jigsaw, Not, Number, Plain, Puzzle, Row, Rules};
        matches!(
            meaning_of(word),
            Plain | Filler | Number | Grid | Puzzle | Box | Row | Column | Rules | Not | And | Jigsaw
        ) || lists(COMMON, word)
            || lists(ABOUT_PLAIN_SUDOKU, word)
            || describes(applied, word)
    };
    let restates = |sentence: &str| {
        let names_cell =
            sentence.split(|it: char| !it.is_alphanumeric()).any(|it| CellAt::parse_start(it).is_some());
        let has_topic = || {
            words(sentence).count() < 5
                || words(sentence).any(|word| lists(ABOUT_PLAIN_SUDOKU, word) || is_about(applied, word))
                || has(sentence, "line") && describes(applied, "line")
                || has(sentence, "row") && has(sentence, "column") && has(sentence, "contain")
        };
        !names_cell && words(sentence).all(is_known) && has_topic() && !changes_a_rule(sentence, applied)
    };
    // A line may end in the middle of a sentence, and a dot within a word or a number ends none.
    let mut start = 0;
    let ends = prose.match_indices(['.', '!', '\n']).map(|(at, _)| at + 1).filter(|&end| {
        let next = prose[end..].trim_start_matches(['"', ')', '\'']);
        let is_break = prose[..end].ends_with('\n') || next.starts_with(char::is_whitespace);
        is_break && !next.trim_start().starts_with(char::is_lowercase) && !prose[..end].ends_with(".g.")
    });
    let sentences =
        ends.chain([prose.len()]).map(|end| prose[std::mem::replace(&mut start, end)..end].trim());
    sentences.filter(|sentence| !is_aside(sentence)).find(|sentence| !restates(sentence))
}
