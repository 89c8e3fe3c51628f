//! What a puzzle's extra rules add to its board: more houses, more cells that must differ, and cages.

use std::cell::OnceCell;

use super::areas::Area;
use super::cage::{Blanks, Cage, CellList};
use crate::grid::{self, ExtraRule, PuzzleRef, RuleKind, RuleKinds, RulePart, RuleSet, cell_name};

/// Whether the techniques know all these rules. With one left out, they would overrate a puzzle.
pub fn can_rate(rules: RuleKinds) -> bool {
    let only_parts_cells = |kind| (RuleKind::Diagonal..=RuleKind::AntiKing).contains(&kind);
    rules
        .iter()
        .all(|kind| only_parts_cells(kind) || matches!(kind, RuleKind::ExtraRegion | RuleKind::Killer))
}

/// As many cells as a row has, which hold each digit once.
pub struct ExtraHouse {
    pub name: String,
    pub cells: Vec<usize>,
}

pub struct Variant {
    pub houses: Vec<ExtraHouse>,
    /// By cell, and in order: those that an extra rule makes it differ from.
    pub peers: Vec<CellList>,
    /// Those that have a sum.
    pub cages: Vec<Cage>,
    /// By cell: its digit, from 1, or 0 while it is blank.
    pub digits: Vec<u8>,
    /// Those of one house, and those of several. Many puzzles never need the second kind.
    pub areas: [OnceCell<Vec<Area>>; 2],
}

impl Variant {
    pub fn new(puzzle: PuzzleRef, rules: &RuleSet) -> Self {
        let size = puzzle.size();
        let (mut houses, mut peers) = (Vec::new(), vec![CellList::new(); size * size]);
        let mut cages = Vec::new();
        for rule in rules.as_slice() {
            grid::each_part(puzzle.layout, rule, &mut |part| match part {
                RulePart::Distinct(cells) => {
                    for &cell in cells {
                        peers[cell].extend(cells.iter().copied().filter(|&other| other != cell));
                    }
                    if cells.len() == size {
                        let mut cells = cells.to_vec();
                        cells.sort_unstable();
                        houses.push(ExtraHouse { name: house_name(rule, cells[0], size), cells });
                    }
                }
                RulePart::Pair(one, other, _) => {
                    peers[one].push(other);
                    peers[other].push(one);
                }
                RulePart::Whole(cells) => cages.push(Cage { cells: cells.into(), sum: rule.number() as i32 }),
                RulePart::Digits(..) => {}
            });
        }
        for own in &mut peers {
            own.sort_unstable();
            own.dedup();
        }
        Self { houses, peers, cages, digits: puzzle.givens.into(), areas: Default::default() }
    }

    /// The blanks of a cage, and what they must add up to.
    pub fn rest_of(&self, cage: &Cage) -> Blanks {
        let Blanks { cells, sum } = Blanks::among(&cage.cells, &self.digits);
        Blanks { cells, sum: cage.sum - sum }
    }
}

fn house_name(rule: &ExtraRule, first_cell: usize, size: usize) -> String {
    let kind = match rule.kind {
        RuleKind::Diagonal | RuleKind::RisingDiagonal | RuleKind::FallingDiagonal => "diagonal",
        RuleKind::Windoku => "window",
        RuleKind::Disjoint | RuleKind::DisjointRegions => "disjoint group",
        RuleKind::Killer => "cage",
        _ => "extra region",
    };
    format!("the {kind} from {}", cell_name(first_cell, size))
}
