//! The names that people give to extra rules, as in `Variant: Anti-Knight, Sudoku X`.

use std::collections::HashMap;
use std::sync::LazyLock;

use sudokud_core::grid::{ExtraRule, RuleCells, RuleKind};

use super::vocabulary::{Meaning, meaning_of, words};

/// Besides each kind's own name. The words of a name are joined, in lower case.
const OTHER_NAMES: &[(RuleKind, &str)] = &[
    (RuleKind::Diagonal, "x diagonals diagonale sudokux xsudoku diagonalsudoku isx"),
    (RuleKind::Windoku, "hyper hypersudoku window windows nrc"),
    (RuleKind::Disjoint, "disjointgroups disjointgroup disjointsets offset"),
    (RuleKind::CenterDot, "centredot"),
    (RuleKind::AntiKnight, "knight knightmove knightsmove antiknightmove antiknightsmove"),
    (RuleKind::AntiKing, "king kingmove kingsmove antikingmove antikingsmove notouch"),
    (RuleKind::NonConsecutive, "noconsecutive anticonsecutive"),
    (RuleKind::Samurai, "gattai5"),
    (RuleKind::Killer, "cage cages killercage killercages killersudoku"),
    (RuleKind::Thermometer, "thermo"),
    (RuleKind::Whispers, "whisper"),
];
/// The longest name has this many words.
const MAX_WORDS: usize = 4;

#[derive(Debug, Default)]
pub struct NamedRules {
    /// A rule with no cells, though its kind has some, is only named.
    pub rules: Vec<ExtraRule>,
    pub is_jigsaw: bool,
}

/// `None` unless the text is a list of rules, some of them with their cells.
fn spelled_out(text: &str) -> Option<Vec<ExtraRule>> {
    let rules = ExtraRule::parse_with(text, |name| kind_called(&name.to_lowercase())).ok();
    rules.filter(|rules| rules.iter().any(|rule| !rule.cells.is_empty()))
}

pub fn spells_out_rules(text: &str) -> bool {
    text.contains([':', '=']) && spelled_out(text).is_some()
}

/// `None` unless all of the text is understood, and it names some rule.
pub fn rules_named(text: &str) -> Option<NamedRules> {
    if let Some(rules) = text.contains([':', '=']).then(|| spelled_out(text)).flatten() {
        return Some(NamedRules { rules, is_jigsaw: false });
    }
    // Most texts end here, with no word copied. A number is known only in a size, or in `gattai 5`.
    if words(text).any(|word| meaning_of(word) == Meaning::Number) && !text.contains(['x', 'X', 'g', 'G']) {
        return None;
    }
    let all: Vec<_> = words(text).take(100).map(str::to_lowercase).collect();
    let (mut rest, mut named) = (&all[..], NamedRules::default());
    while let [word, after @ ..] = rest {
        let name_of = |len: usize| Some((kind_called(&rest.get(..len)?.concat())?, len));
        if let Some((kind, len)) = (1..=MAX_WORDS).rev().find_map(name_of) {
            named.rules.push(ExtraRule::whole_grid(kind));
            rest = &rest[len..];
            continue;
        }
        // In `9x9` the letter is no rule.
        let is_size = meaning_of(word) == Meaning::Number && after.first().is_some_and(|it| it == "x");
        match meaning_of(word) {
            _ if is_size && after.len() >= 2 => rest = &rest[2..],
            Meaning::Jigsaw => named.is_jigsaw = true,
            Meaning::Plain if !["no", "none", "false", "only", "one"].contains(&word.as_str()) => {}
            Meaning::Grid | Meaning::Puzzle | Meaning::Rules | Meaning::Filler => {}
            Meaning::And if word != "or" => {}
            _ => return None,
        }
        rest = &rest[1..];
    }
    (!named.rules.is_empty() && all.len() < 100).then_some(named)
}

fn kind_called(name: &str) -> Option<RuleKind> {
    static KINDS: LazyLock<HashMap<String, RuleKind>> = LazyLock::new(|| {
        let own = RuleKind::ALL.iter().map(|&kind| (kind.name().to_lowercase(), kind));
        let others = OTHER_NAMES
            .iter()
            .flat_map(|&(kind, names)| names.split(' ').map(move |name| (name.into(), kind)));
        own.chain(others).collect()
    });
    KINDS.get(name).copied()
}

/// The rules of a setting, which can only be those that need no cells.
pub fn whole_grid_rules(text: &str) -> Option<Vec<ExtraRule>> {
    let named = rules_named(text).filter(|named| !named.is_jigsaw)?;
    named.rules.iter().all(|rule| rule.kind.cells() == RuleCells::None).then_some(named.rules)
}
