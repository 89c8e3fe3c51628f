//! Finds the names of rules in a title, a remark or the rules in words. No sentence is understood.

use std::collections::HashMap;
use std::sync::LazyLock;

use sudokud_core::grid::{ExtraRule, RuleCells, RuleKind, RuleKinds};

use super::rule_names::rules_named;
use super::stock::is_denial;
use super::vocabulary::{Meaning, WordList, meaning_of, words};

/// The spellings of a name, and the rules that it may mean. It is taken for the first unless one is applied.
struct RuleName(&'static str, &'static [RuleKind]);

/// A hyphen stands between words that may also be written as one.
const NAMES: &[RuleName] = {
    use RuleKind::*;
    &[
        RuleName("sudoku-x x-sudoku is-x variant-x diagonalsudoku diagonale", &[Diagonal]),
        RuleName("diagonal", &[Diagonal, RisingDiagonal, FallingDiagonal, LittleKiller]),
        RuleName("windoku hyper hypersudoku nrc", &[Windoku]),
        RuleName("disjoint disjointgroup colour-sudoku color-sudoku", &[Disjoint, DisjointRegions]),
        RuleName("center-dot centre-dot", &[CenterDot]),
        RuleName("asterisk", &[Asterisk]),
        RuleName("anti-knight knight", &[AntiKnight]),
        RuleName("anti-king king-move kings-move king-s-move", &[AntiKing]),
        RuleName(
            "non-consecutive no-consecutive not-consecutive anti-consecutive",
            &[NonConsecutive, Nabner],
        ),
        RuleName("samurai gattai", &[Samurai]),
        RuleName("consecutive", &[Difference, NonConsecutive, Renban, Nabner]),
        RuleName("killer cage killercage killersudoku", &[Killer, LittleKiller]),
        RuleName("little-killer littlekillersum", &[LittleKiller]),
        RuleName("thermo thermometer slowthermometer", &[Thermometer, SlowThermometer]),
        RuleName("arrow doublearrow", &[Arrow, DoubleArrow, LittleKiller]),
        RuleName("kropki", &[Difference, Ratio]),
        RuleName("sandwich sandwichsum", &[Sandwich]),
        RuleName("greaterthan lessthan inequality inequalities futoshiki", &[GreaterThan, Minimum, Maximum]),
        RuleName("odd-even even-odd parity", &[Odd, Even]),
        RuleName("extra-region", &[ExtraRegion, Windoku, CenterDot, Asterisk]),
        RuleName("shaded", &[ExtraRegion, Windoku, CenterDot, Asterisk, Diagonal, Odd, Even, Clone]),
        RuleName("whisper", &[Whispers]),
        RuleName("betweenline", &[Between]),
        RuleName("regionsumline", &[RegionSum]),
        RuleName("entropicline", &[Entropic]),
        RuleName("modularline", &[Modular]),
        RuleName("zipperline", &[Zipper]),
        RuleName("sukaku", &[Candidates]),
        RuleName("anti-diagonal anti-queen magic-square", &[]),
    ]
};
const MAX_WORDS: usize = 3;

/// Each spelling, with the position of its name.
static SPELLINGS: LazyLock<HashMap<String, usize>> = LazyLock::new(|| {
    let spellings = NAMES.iter().enumerate().flat_map(|(at, name)| name.0.split(' ').map(move |it| (it, at)));
    spellings.flat_map(|(spelling, at)| [(spelling.into(), at), (spelling.replace('-', ""), at)]).collect()
});

/// The rules that some text names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MentionedRules {
    /// A bit for each of [`NAMES`].
    names: u32,
    /// Those that are called by their own names.
    kinds: RuleKinds,
    pub has_jigsaw: bool,
    /// Some rule that can never be applied, or that has no name.
    pub has_unknown: bool,
}

/// What is left of some mentioned rules once the applied ones are taken away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UnappliedRules {
    /// A solution can be tested against these.
    pub whole_grid: RuleKinds,
    /// There are rules that need cells, or are not known.
    pub has_others: bool,
}

impl UnappliedRules {
    pub const UNKNOWN: Self = Self { whole_grid: RuleKinds::NONE, has_others: true };

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl MentionedRules {
    pub const UNKNOWN: Self = Self { names: 0, kinds: RuleKinds::NONE, has_jigsaw: false, has_unknown: true };

    pub fn of(text: &str) -> Self {
        let mut found = Self::default();
        each_name(text, |_, named| found = found.and(named));
        found
    }

    pub fn and(mut self, other: Self) -> Self {
        self.names |= other.names;
        self.kinds |= other.kinds;
        self.has_jigsaw |= other.has_jigsaw;
        self.has_unknown |= other.has_unknown;
        self
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn beyond(self, applied: RuleKinds, has_map: bool) -> UnappliedRules {
        let named =
            NAMES.iter().enumerate().filter(|(at, _)| self.names >> at & 1 == 1).map(|(_, name)| name.1);
        let unapplied = named
            .filter(|kinds| !kinds.iter().any(|&kind| applied.has(kind)))
            .map(|kinds| kinds.first().copied());
        let mut left = UnappliedRules {
            has_others: self.has_unknown || self.has_jigsaw && !has_map,
            ..Default::default()
        };
        for kind in unapplied.chain(self.kinds.iter().filter(|&kind| !applied.has(kind)).map(Some)) {
            match kind.filter(|kind| kind.cells() == RuleCells::None) {
                Some(kind) => left.whole_grid |= [kind].into_iter().collect(),
                None => left.has_others = true,
            }
        }
        left
    }
}

/// The first name of a rule in a text. A jigsaw does not count.
pub fn first_name(text: &str) -> Option<&str> {
    let mut first = None;
    each_name(text, |name, named| first = first.or((!named.has_jigsaw).then_some(name)));
    first
}

/// Whether a name may have this word in it.
fn is_telling(word: &str) -> bool {
    matches!(meaning_of(word), Meaning::Rule | Meaning::WeakRule | Meaning::Jigsaw | Meaning::PencilMarks)
        || ["x", "magic"].iter().any(|it| word.eq_ignore_ascii_case(it))
}

/// How many words at the start are somebody's name in a credit, or the number of a volume.
fn names_no_rule(words: &[&str]) -> usize {
    match words {
        [first, "XV", ..] if WordList::Volume.has(first) => 2,
        [first, rest @ ..] if WordList::Credit.has(first) => 1 + proper_name_at_start(rest),
        _ => 0,
    }
}

/// The length of a name such as Kim Knight. One word is none, and nor is Knight Moves.
fn proper_name_at_start(words: &[&str]) -> usize {
    let is_capitalised =
        |word: &&&str| word.starts_with(|first: char| first.is_uppercase() || first.is_ascii_digit());
    let name = &words[..words.iter().take_while(is_capitalised).count()];
    let is_unknown = |word: &&str| meaning_of(word) == Meaning::Unknown;
    if name.len() <= 4 && name.iter().any(is_unknown) { name.len() } else { 0 }
}

fn each_name<'a>(text: &'a str, mut take: impl FnMut(&'a str, MentionedRules)) {
    let mut has_found = false;
    if words(text).any(is_telling) {
        let speaks_of_symmetry = WordList::Symmetry.has_word_of(text);
        for clause in text.split(['.', ',', ';', ':', '(', ')', '©']).filter(|clause| !is_denial(clause)) {
            let all: Vec<&str> = words(clause).collect();
            let before = &text[..clause.as_ptr() as usize - text.as_ptr() as usize];
            let is_credit = ["©", "(c)", "(C)"].iter().any(|sign| before.ends_with(sign));
            let mut at = if is_credit { proper_name_at_start(&all) } else { 0 };
            while at < all.len() {
                if let skipped @ 1.. = names_no_rule(&all[at..]) {
                    at += skipped;
                    continue;
                }
                let (len, named) = name_at_start(&all[at..]);
                // Clues may have diagonal symmetry.
                let is_symmetry =
                    || speaks_of_symmetry && all[at + len - 1].to_lowercase().ends_with("diagonal");
                if !named.is_empty() && !is_symmetry() {
                    let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
                    let last = all[at + len - 1];
                    take(&text[offset(all[at])..offset(last) + last.len()], named);
                    has_found = true;
                }
                at += len;
            }
        }
    }
    // A minimum Sudoku is one with few clues.
    let is_extreme = |rule: &ExtraRule| matches!(rule.kind, RuleKind::Minimum | RuleKind::Maximum);
    // Everyday words are a name if they are all of a title, as in `Greater Than`.
    if !has_found
        && text.len() < 24
        && text.contains([' ', '/'])
        && let Some(named) = rules_named(text).filter(|named| !named.rules.iter().any(is_extreme))
    {
        take(
            text,
            MentionedRules {
                kinds: named.rules.iter().map(|rule| rule.kind).collect(),
                ..Default::default()
            },
        );
    }
}

/// How many words the name has, and what it names. That is nothing if the first word starts no name.
fn name_at_start(words: &[&str]) -> (usize, MentionedRules) {
    let mut named = MentionedRules::default();
    for len in (1..=MAX_WORDS.min(words.len())).rev() {
        let spelling = words[..len].join("-").to_lowercase();
        if let Some(at) = SPELLINGS.get(&spelling).or_else(|| SPELLINGS.get(spelling.strip_suffix('s')?)) {
            return (len, MentionedRules { names: 1 << at, ..named });
        }
    }
    let word = words[0];
    match meaning_of(word) {
        Meaning::Jigsaw => named.has_jigsaw = true,
        Meaning::Rule if !word.eq_ignore_ascii_case("anti") => {
            let kind =
                RuleKind::from_name(word).or_else(|| RuleKind::from_name(word.strip_suffix(['s', 'S'])?));
            (named.kinds, named.has_unknown) = (kind.into_iter().collect(), kind.is_none());
        }
        _ => {}
    }
    (1, named)
}
