//! Spells a rule out as the simple statements that it is made of.
//!
//! Most rules say no more than that some cells differ, or that two cells stand in some relation. The rule
//! check tests those statements one by one, the solver builds on them, and the reports draw them.

use super::cells::MAX_SIZE;
use super::extra_rule::{CellAt, ExtraRule, RuleSet};
use super::layout::{BoxShape, Layout, SAMURAI_CORNERS};
use super::rule_kind::RuleKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Differ,
    Equal,
    Less,
    AtMost,
    Difference(u32),
    Ratio(u32),
    Sum(u32),
    NotDifference(u32),
    NotRatio(u32),
    NotSum(u32),
    AtLeastApart(u32),
    /// Whether the two are both low, both middle or both high, among so many digits.
    SameGroup {
        digits: u32,
        is_same: bool,
    },
    /// Whether the two leave the same remainder when divided by 3.
    SameRemainder {
        is_same: bool,
    },
    /// The first is `first` exactly if the second is `second`.
    Together {
        first: u32,
        second: u32,
    },
}

impl Relation {
    #[inline]
    pub fn holds(self, a: u32, b: u32) -> bool {
        match self {
            Self::Differ => a != b,
            Self::Equal => a == b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Difference(gap) => a.abs_diff(b) == gap,
            Self::Ratio(times) => a * times == b || b * times == a,
            Self::Sum(sum) => a + b == sum,
            Self::NotDifference(gap) => a.abs_diff(b) != gap,
            Self::NotRatio(times) => a * times != b && b * times != a,
            Self::NotSum(sum) => a + b != sum,
            Self::AtLeastApart(gap) => a.abs_diff(b) >= gap,
            Self::SameGroup { digits, is_same } => {
                // As many digits are low as are high.
                let outer = (digits + 1) / 3;
                let group = |digit: u32| u8::from(digit > outer) + u8::from(digit > digits - outer);
                (group(a) == group(b)) == is_same
            }
            Self::SameRemainder { is_same } => (a % 3 == b % 3) == is_same,
            Self::Together { first, second } => (a == first) == (b == second),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum RulePart<'a> {
    /// No digit repeats among these cells.
    Distinct(&'a [usize]),
    Pair(usize, usize, Relation),
    /// Bit `d` is set for each digit `d` that the cell may have.
    Digits(usize, u32),
    /// The rule says something of all its cells together, such as their sum. Each kind has its own test for that.
    Whole(&'a [usize]),
}

/// `rule` is one of the layout's own.
pub fn each_part(layout: &Layout, rule: &ExtraRule, take: &mut impl FnMut(RulePart)) {
    use RuleKind as Kind;
    let (size, number) = (layout.size(), rule.number());
    // Most rules are short, and then need no allocation.
    let (mut short, mut long) = ([0; MAX_SIZE], Vec::new());
    let cells = short.get_mut(..rule.cells.len()).unwrap_or_else(|| {
        long.resize(rule.cells.len(), 0);
        &mut long
    });
    cells.iter_mut().zip(&rule.cells).for_each(|(cell, at)| *cell = at.index(size));
    let (cells, len) = (&*cells, rule.cells.len());
    let mut apart = |step: usize, relation: Relation| {
        cells.iter().zip(cells.iter().skip(step)).for_each(|(&a, &b)| take(RulePart::Pair(a, b, relation)))
    };
    match rule.kind {
        Kind::Difference => apart(1, Relation::Difference(number)),
        Kind::Ratio => apart(1, Relation::Ratio(number)),
        Kind::Xv => apart(1, Relation::Sum(number)),
        Kind::Whispers => apart(1, Relation::AtLeastApart(number)),
        Kind::SlowThermometer => apart(1, Relation::AtMost),
        Kind::Clone => apart(len / 2, Relation::Equal),
        Kind::Thermometer => {
            apart(1, Relation::Less);
            take(RulePart::Distinct(cells));
        }
        Kind::Entropic => {
            let digits = layout.digits() as u32;
            (1..=3).for_each(|step| apart(step, Relation::SameGroup { digits, is_same: step == 3 }))
        }
        Kind::Modular => (1..=3).for_each(|step| apart(step, Relation::SameRemainder { is_same: step == 3 })),
        // A longer line has a repeat, and its pairs would be very many.
        Kind::Nabner if len > MAX_SIZE => take(RulePart::Distinct(cells)),
        Kind::Nabner => (1..len).for_each(|step| apart(step, Relation::AtLeastApart(2))),
        Kind::GreaterThan => {
            cells.windows(2).for_each(|it| take(RulePart::Pair(it[1], it[0], Relation::Less)))
        }
        Kind::Palindrome => {
            (0..len / 2).for_each(|at| take(RulePart::Pair(cells[at], cells[len - 1 - at], Relation::Equal)))
        }
        Kind::Odd | Kind::Even | Kind::Candidates => take(RulePart::Digits(cells[0], allowed_digits(rule))),
        Kind::ExtraRegion => take(RulePart::Distinct(cells)),
        Kind::Killer if rule.numbers.is_empty() => take(RulePart::Distinct(cells)),
        Kind::Killer | Kind::Renban => {
            [RulePart::Distinct(cells), RulePart::Whole(cells)].into_iter().for_each(take)
        }
        Kind::Quadruple
        | Kind::Arrow
        | Kind::DoubleArrow
        | Kind::LittleKiller
        | Kind::Sandwich
        | Kind::XSum
        | Kind::Skyscraper
        | Kind::Between
        | Kind::Lockout
        | Kind::RegionSum
        | Kind::Zipper => take(RulePart::Whole(cells)),
        Kind::RowIndexer | Kind::ColumnIndexer | Kind::BoxIndexer => {
            indexer(layout, rule.kind, cells[0], take)
        }
        Kind::AntiKnight
        | Kind::AntiKing
        | Kind::NonConsecutive
        | Kind::NegativeRatio
        | Kind::NegativeXv
        | Kind::Minimum
        | Kind::Maximum => layout.rules().into_iter().for_each(|rules| neighbours(layout, rules, rule, take)),
        Kind::Samurai
        | Kind::Diagonal
        | Kind::RisingDiagonal
        | Kind::FallingDiagonal
        | Kind::Windoku
        | Kind::Disjoint
        | Kind::DisjointRegions
        | Kind::CenterDot
        | Kind::Asterisk => {
            let corners = if layout.is_samurai() { &SAMURAI_CORNERS[..] } else { &[0] };
            corners.iter().for_each(|&corner| regions(layout, rule.kind, corner, take));
        }
    }
}

/// Bit `d` is set for each digit `d` that a rule about the digit of one cell allows.
#[inline]
pub fn allowed_digits(rule: &ExtraRule) -> u32 {
    match rule.kind {
        RuleKind::Odd => 0xaaaa_aaaa,
        RuleKind::Even => 0x5555_5554,
        _ => rule.numbers.iter().fold(0, |set, it| set | 1 << it),
    }
}

/// The regions that a rule adds to the grid whose top left cell is `corner`.
fn regions(layout: &Layout, kind: RuleKind, corner: usize, take: &mut impl FnMut(RulePart)) {
    let (size, digits) = (layout.size(), layout.digits());
    let BoxShape { height, width } = layout.nominal_boxes().unwrap_or(BoxShape { height: 1, width: digits });
    // The cells of a rectangle with a first cell, and with a step between its rows and between its columns.
    let mut lattice = |first: usize, [rows, columns]: [usize; 2], [down, across]: [usize; 2]| {
        let (mut cells, mut len) = ([0; MAX_SIZE], 0);
        for row in 0..rows {
            for column in 0..columns {
                cells[len] = corner + first + row * down + column * across;
                len += 1;
            }
        }
        take(RulePart::Distinct(&cells[..len]));
    };
    let (rising, falling) = ([size - 1, 0], [size + 1, 0]);
    let box_steps = [height * size, width];
    match kind {
        RuleKind::Samurai => (0..9).for_each(|at| {
            lattice(at * size, [1, 9], [0, 1]);
            lattice(at, [9, 1], [size, 0]);
            // The middle grid shares its corner boxes.
            if corner != SAMURAI_CORNERS[2] || ![0, 2, 6, 8].contains(&at) {
                lattice(at / 3 * 3 * size + at % 3 * 3, [3, 3], [size, 1]);
            }
        }),
        RuleKind::RisingDiagonal => lattice(digits - 1, [digits, 1], rising),
        RuleKind::FallingDiagonal => lattice(0, [digits, 1], falling),
        RuleKind::Diagonal => {
            lattice(0, [digits, 1], falling);
            lattice(digits - 1, [digits, 1], rising);
        }
        RuleKind::Windoku => {
            let starts = || (1..digits - 1).step_by(width + 1);
            starts().for_each(|row| {
                starts().for_each(|column| lattice(row * size + column, [width; 2], [size, 1]))
            });
        }
        RuleKind::Disjoint => {
            (0..digits).for_each(|at| lattice(at / width * size + at % width, [width, height], box_steps))
        }
        RuleKind::CenterDot => lattice(height / 2 * size + width / 2, [width, height], box_steps),
        RuleKind::Asterisk => {
            let cells = [13, 20, 24, 37, 40, 43, 56, 60, 67];
            take(RulePart::Distinct(&cells.map(|cell| corner + cell / 9 * size + cell % 9)))
        }
        _ => {
            let mut by_region: Vec<usize> = (0..size * size).collect();
            by_region.sort_by_key(|&cell| layout.regions()[cell]);
            for place in 0..size {
                take(RulePart::Distinct(
                    &by_region[place..].iter().copied().step_by(size).collect::<Vec<_>>(),
                ));
            }
        }
    }
}

fn indexer(layout: &Layout, kind: RuleKind, cell: usize, take: &mut impl FnMut(RulePart)) {
    let (size, regions) = (layout.size(), layout.regions());
    let is_in_unit = |other: &usize| match kind {
        RuleKind::RowIndexer => other % size == cell % size,
        RuleKind::ColumnIndexer => other / size == cell / size,
        _ => regions[*other] == regions[cell],
    };
    let unit = || (0..size * size).filter(is_in_unit);
    let second = unit().filter(|&other| other <= cell).count() as u32;
    (1..)
        .zip(unit())
        .for_each(|(first, other)| take(RulePart::Pair(cell, other, Relation::Together { first, second })));
}

/// The rules about cells that are a short step apart.
fn neighbours(layout: &Layout, rules: &RuleSet, rule: &ExtraRule, take: &mut impl FnMut(RulePart)) {
    let size = layout.size();
    let step = |from: CellAt, [down, across]: [i8; 2]| {
        let to = CellAt {
            row: from.row.checked_add_signed(down)?,
            column: from.column.checked_add_signed(across)?,
        };
        (usize::from(to.row.max(to.column)) < size && !layout.is_hole(to.index(size))).then_some(to)
    };
    let is_marked =
        |kind, cells: &[CellAt]| rules.of_kind(kind).binary_search_by(|it| it.cells[..].cmp(cells)).is_ok();
    if let [cell] = rule.cells[..] {
        let around = [[0, 1], [1, 0], [0, -1], [-1, 0]].into_iter().filter_map(|it| step(cell, it));
        for other in around.filter(|&other| !is_marked(rule.kind, &[other])) {
            let [low, high] = if rule.kind == RuleKind::Minimum { [cell, other] } else { [other, cell] };
            take(RulePart::Pair(low.index(size), high.index(size), Relation::Less));
        }
        return;
    }
    let (beside, dots) = (&[[0, 1], [1, 0]][..], &[RuleKind::Difference, RuleKind::Ratio][..]);
    let (steps, exempt, relations) = match rule.kind {
        RuleKind::AntiKnight => (&[[1, -2], [1, 2], [2, -1], [2, 1]][..], &[][..], vec![Relation::Differ]),
        RuleKind::AntiKing => (&[[1, -1], [1, 1]][..], &[][..], vec![Relation::Differ]),
        RuleKind::NonConsecutive => (beside, dots, vec![Relation::NotDifference(1)]),
        RuleKind::NegativeXv => {
            (beside, &[RuleKind::Xv][..], vec![Relation::NotSum(5), Relation::NotSum(10)])
        }
        _ => {
            let in_use =
                |times: &u32| rules.of_kind(RuleKind::Ratio).iter().any(|dot| dot.number() == *times);
            let ratios: Vec<_> = (2..=MAX_SIZE as u32).filter(in_use).map(Relation::NotRatio).collect();
            (beside, dots, if ratios.is_empty() { vec![Relation::NotRatio(2)] } else { ratios })
        }
    };
    let exempt: Vec<_> = exempt.iter().copied().filter(|&kind| rules.kinds().has(kind)).collect();
    let cells = (0..size as u8).flat_map(|row| (0..size as u8).map(move |column| CellAt { row, column }));
    for cell in cells.filter(|cell| !layout.is_hole(cell.index(size))) {
        for other in steps.iter().filter_map(|&it| step(cell, it)) {
            if !exempt.iter().any(|&kind| is_marked(kind, &[cell, other])) {
                relations
                    .iter()
                    .for_each(|&it| take(RulePart::Pair(cell.index(size), other.index(size), it)));
            }
        }
    }
}

/// The stretches of a line that stay in one region. A line that comes back to a region has two there.
pub fn region_visits<'a>(layout: &'a Layout, line: &'a [usize]) -> impl Iterator<Item = &'a [usize]> + Clone {
    line.chunk_by(|&one, &next| layout.regions()[one] == layout.regions()[next])
}
