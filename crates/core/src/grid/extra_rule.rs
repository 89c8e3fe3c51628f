//! An extra rule as data: a kind, some cells, and perhaps some numbers. It also has a form as text.
//!
//! The text is `NAME=NUMBER.NUMBER:CELLS`, as in `killer=12:r1c1r1c2`, with a space between two rules. Results
//! files store it, so it must stay readable.

use std::fmt::{self, Write};
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use smallvec::SmallVec;

use super::mix::mix;
use super::rule_kind::{RuleCells, RuleKind, RuleKinds};

/// A cell by its row and its column, both from 0. A rule can be read before the size of its grid is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellAt {
    /// From the top.
    pub row: u8,
    /// From the left.
    pub column: u8,
}

impl CellAt {
    #[doc(hidden)]
    #[inline]
    pub fn of(cell: usize, size: usize) -> Self {
        Self { row: (cell / size) as u8, column: (cell % size) as u8 }
    }

    /// `None` if it is outside every grid.
    pub fn new(row: usize, column: usize) -> Option<Self> {
        (row < 100 && column < 100).then_some(Self { row: row as u8, column: column as u8 })
    }

    /// Its position in reading order, in a grid with so many columns.
    #[inline]
    pub fn index(self, size: usize) -> usize {
        usize::from(self.row) * size + usize::from(self.column)
    }

    /// The cell that starts a text such as `R1C2`, and the rest of that text.
    #[doc(hidden)]
    pub fn parse_start(text: &str) -> Option<(Self, &str)> {
        fn number(text: &str, letter: [char; 2]) -> Option<(usize, &str)> {
            let text = text.strip_prefix(letter)?;
            let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
            Some((digits.parse::<usize>().ok()?.checked_sub(1)?, rest))
        }
        let (row, rest) = number(text, ['r', 'R'])?;
        let (column, rest) = number(rest, ['c', 'C'])?;
        Some((Self::new(row, column)?, rest))
    }
}

impl fmt::Display for CellAt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", u16::from(self.row) + 1, u16::from(self.column) + 1)
    }
}

/// A rule besides those for rows, columns and regions: a kind, with the cells and numbers that it takes.
///
/// As text it is `NAME=NUMBER.NUMBER:CELLS`, less what the kind does not take.
///
/// ```
/// # use sudokud_core::{CellAt, ExtraRule, RuleKind};
/// let cells = [0, 1].map(|column| CellAt { row: 0, column });
/// let cage = ExtraRule::new(RuleKind::Killer, cells, [12]);
/// assert_eq!(cage.to_string(), "killer=12:r1c1r1c2");
/// assert_eq!(ExtraRule::list("diagonal killer=12:r1c1r1c2")?, [ExtraRule::whole_grid(RuleKind::Diagonal), cage]);
/// # Ok::<(), sudokud_core::PuzzleError>(())
/// ```
///
/// An arrow lists its bulb first, and its number says how many cells that has. A clue outside the grid lists
/// the cells that it sees, the nearest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExtraRule {
    /// What it asks for.
    pub kind: RuleKind,
    /// A killer has some thirty rules, so short lists are held with no allocation.
    #[doc(hidden)]
    pub cells: SmallVec<[CellAt; 8]>,
    #[doc(hidden)]
    pub numbers: SmallVec<[u16; 8]>,
}

impl ExtraRule {
    /// A rule that takes no cells and no numbers.
    pub fn whole_grid(kind: RuleKind) -> Self {
        Self::new(kind, [], None)
    }

    /// Whether the cells and numbers suit the kind is checked when a puzzle gets the rule.
    #[inline]
    pub fn new(
        kind: RuleKind,
        cells: impl IntoIterator<Item = CellAt>,
        numbers: impl IntoIterator<Item = u16>,
    ) -> Self {
        Self { kind, cells: cells.into_iter().collect(), numbers: numbers.into_iter().collect() }
    }

    /// A rule with one cell, and with the first `len` of the numbers. Unlike [`Self::new`], it has no loop whose end a CPU
    /// would have to guess.
    #[doc(hidden)]
    #[inline(always)]
    pub fn at_cell(kind: RuleKind, cell: CellAt, numbers: [u16; 8], len: usize) -> Self {
        Self {
            kind,
            cells: SmallVec::from_buf_and_len([cell; 8], 1),
            numbers: SmallVec::from_buf_and_len(numbers, len),
        }
    }

    /// The cells that it lists.
    pub fn cells(&self) -> &[CellAt] {
        &self.cells
    }

    /// Its numbers, such as the sum of a cage.
    pub fn numbers(&self) -> &[u16] {
        &self.numbers
    }

    /// Its first number, or 0.
    #[doc(hidden)]
    #[inline]
    pub fn number(&self) -> u32 {
        self.numbers.first().map_or(0, |&number| number.into())
    }

    /// Reads a list of rules. Any mark that is no letter or digit may part two names, numbers or cells.
    /// The error is the first word that is none of those.
    #[doc(hidden)]
    pub fn parse_all(text: &str) -> Result<Vec<Self>, &str> {
        Self::parse_with(text, RuleKind::from_name)
    }

    /// Like [`Self::parse_all`], with other names for the kinds.
    #[doc(hidden)]
    pub fn parse_with(text: &str, kind_called: impl Fn(&str) -> Option<RuleKind>) -> Result<Vec<Self>, &str> {
        let mut rules: Vec<Self> = Vec::new();
        for word in text.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty()) {
            let is_name = !word.starts_with(|symbol: char| symbol.is_ascii_digit())
                && CellAt::parse_start(word).is_none();
            if let Some(kind) = is_name.then(|| kind_called(word)).flatten() {
                rules.push(Self::whole_grid(kind));
                continue;
            }
            let rule = rules.last_mut().ok_or(word)?;
            let mut rest = word;
            while let Some((cell, after)) = CellAt::parse_start(rest) {
                rule.cells.push(cell);
                rest = after;
            }
            if !rest.is_empty() {
                rule.numbers.push(word.parse().map_err(|_| word)?);
            }
        }
        Ok(rules)
    }
}

impl fmt::Display for ExtraRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.name())?;
        for (index, number) in self.numbers.iter().enumerate() {
            write!(f, "{}{number}", if index == 0 { '=' } else { '.' })?;
        }
        if !self.cells.is_empty() {
            f.write_char(':')?;
        }
        self.cells.iter().try_for_each(|cell| cell.fmt(f))
    }
}

/// The extra rules of a puzzle, in a fixed order. The same rules are equal however they were listed.
#[derive(Debug, Default)]
pub struct RuleSet {
    rules: Vec<ExtraRule>,
    kinds: RuleKinds,
    hash: u64,
}

impl RuleSet {
    pub fn new(mut rules: Vec<ExtraRule>) -> Self {
        let listed: RuleKinds = rules.iter().map(|rule| rule.kind).collect();
        let halves = [RuleKind::RisingDiagonal, RuleKind::FallingDiagonal];
        if halves.iter().any(|&half| listed.has(half)) {
            let (halves, both) =
                (halves.map(ExtraRule::whole_grid), ExtraRule::whole_grid(RuleKind::Diagonal));
            if rules.contains(&both) || halves.iter().all(|half| rules.contains(half)) {
                rules.retain(|rule| !halves.contains(rule));
                rules.push(both);
            }
        }
        // Most readers list all in order. To look first is much quicker than to start a sort.
        let mut scan = RuleScan::of(&rules);
        if !scan.is_in_order {
            for rule in &mut rules {
                if rule.kind.cells() != RuleCells::Line {
                    rule.cells.sort_unstable();
                }
                rule.numbers.sort_unstable();
            }
            rules.sort_unstable();
            rules.dedup();
            scan = RuleScan::of(&rules);
        }
        Self { kinds: scan.kinds, hash: scan.hash, rules }
    }

    #[inline]
    pub fn as_slice(&self) -> &[ExtraRule] {
        &self.rules
    }

    #[inline]
    pub fn kinds(&self) -> RuleKinds {
        self.kinds
    }

    pub fn of_kind(&self, kind: RuleKind) -> &[ExtraRule] {
        let start = self.rules.partition_point(|rule| rule.kind < kind);
        &self.rules[start..self.rules.partition_point(|rule| rule.kind <= kind)]
    }

    /// It is the same for equal sets within one process.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.hash
    }
}

/// What one pass over some rules finds. A CPU cannot predict where each short list ends, so passes are costly.
struct RuleScan {
    kinds: RuleKinds,
    hash: u64,
    /// Whether the rules, their cells and their numbers all rise. That leaves nothing to sort.
    is_in_order: bool,
}

impl RuleScan {
    fn of(rules: &[ExtraRule]) -> Self {
        // It is random, so that no rules can be built to collide.
        static SEED: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0));
        let (seed, mut last_start) = (*SEED, 0);
        let mut scan = Self { kinds: RuleKinds::NONE, hash: 0, is_in_order: true };
        let key_of = |cell: &CellAt| 1 + (u64::from(cell.row) << 8 | u64::from(cell.column));
        for ExtraRule { kind, cells, numbers } in rules {
            let start = (*kind as u64 + 1) << 32 | cells.first().map_or(0, key_of);
            let mut hash = mix(seed ^ (numbers.len() as u64) << 8 ^ *kind as u64);
            let mut add = |last: u64, value: u64| {
                (hash, scan.is_in_order) = (mix(hash ^ value), scan.is_in_order & (last <= value));
                value
            };
            numbers.iter().map(|&number| u64::from(number)).fold(0, &mut add);
            cells.iter().map(key_of).fold(0, &mut add);
            scan.is_in_order &= std::mem::replace(&mut last_start, start) < start;
            scan.kinds |= RuleKinds::from_iter([*kind]);
            // No rule is there twice, so a sum will do, and the CPU can work on several rules at once.
            scan.hash = scan.hash.wrapping_add(hash);
        }
        scan
    }
}

impl PartialEq for RuleSet {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.hash == other.hash && self.rules == other.rules
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules
            .iter()
            .enumerate()
            .try_for_each(|(index, rule)| write!(f, "{}{rule}", &" "[..index.min(1)]))
    }
}
