//! The plain test of each extra rule, on the cells that are filled.
//!
//! On a full grid it is exact, and every solution passes it. On givens it finds what can be seen with no search.

use super::extra_rule::ExtraRule;
use super::layout::{Layout, SAMURAI_TOP_DIGITS};
use super::puzzle_ref::PuzzleRef;
use super::rule_kind::RuleKind;
use super::rule_parts::{RulePart, each_part, region_visits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreachKind {
    /// A digit is repeated where the rule forbids that.
    Repeat,
    /// The filled cells break it in some other way.
    Givens,
    /// No digits at all could obey it.
    Impossible,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach<'a> {
    pub rule: &'a ExtraRule,
    pub kind: BreachKind,
    pub cells: Vec<usize>,
}

pub fn breaches(puzzle: PuzzleRef<'_>) -> Vec<Breach<'_>> {
    breaches_of(puzzle, puzzle.layout.extra_rules().iter())
}

/// Whether a full grid obeys every extra rule. A killer or a grid of pencil marks has dozens, so those have short tests.
pub fn is_obeyed_by(layout: &Layout, grid: &[u8]) -> bool {
    let (size, rules) = (layout.size(), layout.extra_rules());
    let is_plainly_obeyed = |rule: &ExtraRule| match (rule.kind, &rule.numbers[..]) {
        (RuleKind::Killer, &[sum]) => {
            // The bits of different digits add up to their union.
            let (mut total, mut bits, mut union) = (0, 0, 0);
            for digit in rule.cells.iter().map(|cell| grid[cell.index(size)]) {
                (total, bits, union) = (total + u32::from(digit), bits + (1u64 << digit), union | 1 << digit);
            }
            (total == u32::from(sum)) & (bits == union)
        }
        (RuleKind::Candidates, digits) => digits.contains(&grid[rule.cells[0].index(size)].into()),
        _ => false,
    };
    breaches_of(PuzzleRef { givens: grid, layout }, rules.iter().filter(|rule| !is_plainly_obeyed(rule)))
        .is_empty()
}

fn breaches_of<'a>(puzzle: PuzzleRef<'a>, rules: impl Iterator<Item = &'a ExtraRule>) -> Vec<Breach<'a>> {
    let (layout, mut found) = (puzzle.layout, Vec::new());
    let digit = |cell: usize| u32::from(puzzle.givens[cell]);
    for rule in rules {
        let mut report = |kind, cells: &[usize]| found.push(Breach { rule, kind, cells: cells.to_vec() });
        if rule.kind == RuleKind::Samurai {
            let is_stray = |&cell: &usize| digit(cell) > SAMURAI_TOP_DIGITS[cell].into();
            (0..puzzle.givens.len()).filter(is_stray).for_each(|cell| report(BreachKind::Givens, &[cell]));
        }
        each_part(layout, rule, &mut |part| match part {
            RulePart::Distinct(cells) if cells.len() > layout.digits() => {
                report(BreachKind::Impossible, cells)
            }
            RulePart::Distinct(cells) => {
                let (mut seen, mut repeated) = (0u32, 0);
                for &cell in cells {
                    repeated |= seen & 1 << digit(cell);
                    seen |= 1 << digit(cell);
                }
                if repeated > 1 {
                    let is_repeated = |&cell: &usize| digit(cell) > 0 && repeated >> digit(cell) & 1 == 1;
                    report(
                        BreachKind::Repeat,
                        &cells.iter().copied().filter(is_repeated).collect::<Vec<_>>(),
                    );
                }
            }
            RulePart::Pair(a, b, relation)
                if digit(a) > 0 && digit(b) > 0 && !relation.holds(digit(a), digit(b)) =>
            {
                report(BreachKind::Givens, &[a, b])
            }
            RulePart::Digits(cell, 0) => report(BreachKind::Impossible, &[cell]),
            RulePart::Digits(cell, allowed) if digit(cell) > 0 && allowed >> digit(cell) & 1 == 0 => {
                report(BreachKind::Givens, &[cell])
            }
            RulePart::Whole(cells) if !may_hold(puzzle, rule, cells) => {
                let blank = PuzzleRef { givens: &vec![0; puzzle.givens.len()], layout };
                report(
                    if may_hold(blank, rule, cells) { BreachKind::Givens } else { BreachKind::Impossible },
                    cells,
                )
            }
            RulePart::Pair(..) | RulePart::Digits(..) | RulePart::Whole(_) => {}
        });
    }
    found
}

/// The least and the greatest value of a sum that may have blanks.
#[derive(Clone, Copy)]
struct SumRange {
    least: u32,
    most: u32,
}

impl SumRange {
    fn exactly(sum: u32) -> Self {
        Self { least: sum, most: sum }
    }

    fn may_be_equal(sums: impl IntoIterator<Item = Self>) -> bool {
        let narrow =
            |all: Self, it: Self| Self { least: all.least.max(it.least), most: all.most.min(it.most) };
        sums.into_iter().reduce(narrow).is_none_or(|common| common.least <= common.most)
    }
}

fn may_hold(puzzle: PuzzleRef, rule: &ExtraRule, cells: &[usize]) -> bool {
    match rule.kind {
        RuleKind::Killer => cage_may_add_up(puzzle, cells, rule.number()),
        _ => line_may_hold(puzzle, rule, cells),
    }
}

fn line_may_hold(puzzle: PuzzleRef, rule: &ExtraRule, cells: &[usize]) -> bool {
    let (top, number, len) = (puzzle.layout.digits() as u32, rule.number(), cells.len());
    let digit = |cell: usize| u32::from(puzzle.givens[cell]);
    let filled = |cells| filled_digits(puzzle, cells);
    let sum_of = |cells: &[usize]| {
        let (sum, blanks) = (cells.iter().map(|&cell| digit(cell)).sum::<u32>(), count_blanks(puzzle, cells));
        SumRange { least: sum + blanks, most: sum + blanks * top }
    };
    let may_add_up = |cells: &[usize]| SumRange::may_be_equal([sum_of(cells), SumRange::exactly(number)]);
    let (first, last, inner) =
        (digit(cells[0]), digit(cells[len - 1]), cells.get(1..len - 1).unwrap_or_default());
    let (low, high) = (first.min(last), first.max(last));
    match rule.kind {
        RuleKind::LittleKiller => may_add_up(cells),
        RuleKind::Renban => {
            filled(cells).max().zip(filled(cells).min()).is_none_or(|(most, least)| most - least < len as u32)
        }
        RuleKind::Quadruple => {
            let missing = |alike: &[u16]| {
                alike.len().saturating_sub(filled(cells).filter(|&it| it == alike[0].into()).count())
            };
            rule.numbers.chunk_by(u16::eq).map(missing).sum::<usize>() <= count_blanks(puzzle, cells) as usize
        }
        RuleKind::Arrow => {
            let (bulb, line) = cells.split_at(number as usize);
            let append = |all: SumRange, it: SumRange| SumRange {
                least: all.least * 10 + it.least,
                most: all.most * 10 + it.most,
            };
            SumRange::may_be_equal([
                bulb.chunks(1).map(sum_of).fold(SumRange::exactly(0), append),
                sum_of(line),
            ])
        }
        RuleKind::DoubleArrow => SumRange::may_be_equal([sum_of(&[cells[0], cells[len - 1]]), sum_of(inner)]),
        RuleKind::RegionSum => SumRange::may_be_equal(region_visits(puzzle.layout, cells).map(sum_of)),
        RuleKind::Zipper => {
            let pairs = (0..len / 2).map(|at| sum_of(&[cells[at], cells[len - 1 - at]]));
            SumRange::may_be_equal(pairs.chain((len % 2 == 1).then(|| sum_of(&[cells[len / 2]]))))
        }
        RuleKind::Between => low == 0 || filled(inner).all(|it| low < it && it < high),
        RuleKind::Lockout => {
            low == 0 || high - low >= number && filled(inner).all(|it| it < low || high < it)
        }
        RuleKind::XSum => first == 0 || may_add_up(&cells[..len.min(first as usize)]),
        RuleKind::Sandwich => match [1, top].map(|crust| cells.iter().position(|&cell| digit(cell) == crust))
        {
            [Some(one), Some(other)] => {
                may_add_up(cells.get(one.min(other) + 1..one.max(other)).unwrap_or_default())
            }
            _ => number <= (2..top).sum(),
        },
        RuleKind::Skyscraper => {
            let is_visible = |&at: &usize| cells[..at].iter().all(|&before| digit(before) < digit(cells[at]));
            let is_full = count_blanks(puzzle, cells) == 0;
            if is_full {
                (0..len).filter(is_visible).count() == number as usize
            } else {
                (1..=top).contains(&number)
            }
        }
        kind => unreachable!("{} has only simple parts", kind.name()),
    }
}

fn filled_digits<'a>(puzzle: PuzzleRef<'a>, cells: &'a [usize]) -> impl Iterator<Item = u32> + 'a {
    cells.iter().map(move |&cell| u32::from(puzzle.givens[cell])).filter(|&digit| digit > 0)
}

fn count_blanks(puzzle: PuzzleRef, cells: &[usize]) -> u32 {
    cells.iter().filter(|&&cell| puzzle.givens[cell] == 0).count() as u32
}

/// The blanks need different digits, which the cage does not have yet.
fn cage_may_add_up(puzzle: PuzzleRef, cells: &[usize], sum: u32) -> bool {
    let (mut used, mut filled_sum, mut blanks) = (0u32, 0, 0);
    for digit in cells.iter().map(|&cell| u32::from(puzzle.givens[cell])) {
        (used, filled_sum, blanks) =
            (used | 1 << digit, filled_sum + digit, blanks + usize::from(digit == 0));
    }
    let Some(rest) = sum.checked_sub(filled_sum) else { return false };
    if blanks == 0 {
        return rest == 0;
    }
    let free = || (1..=puzzle.layout.digits() as u32).filter(|digit| used >> digit & 1 == 0);
    let is_in_reach = (free().take(blanks).sum()..=free().rev().take(blanks).sum()).contains(&rest);
    is_in_reach && (blanks > 1 || used >> rest & 1 == 0)
}
