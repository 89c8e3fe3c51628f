//! Looks for the signs of a variant. Diagonals, windows and centre dots become rules; the rest can only be named.

use sudokud_core::grid::{Layout, RuleKind};

use crate::classes::{Decoration, Probabilities};
use crate::gray::{Gray, quantile};
use crate::mesh::{Edge, Mesh};
use crate::picture::Colour;
use crate::variant_mark::VariantMark;

/// The rules that are drawn as a fixed set of cells. The first that fits is taken.
const DRAWN_RULES: [RuleKind; 5] = [
    RuleKind::Diagonal,
    RuleKind::FallingDiagonal,
    RuleKind::RisingDiagonal,
    RuleKind::Windoku,
    RuleKind::CenterDot,
];

fn is_part_of(kind: RuleKind, size: usize, cell: usize) -> bool {
    let (row, column) = (cell / size, cell % size);
    match kind {
        RuleKind::Diagonal => row == column || row + column == size - 1,
        RuleKind::FallingDiagonal => row == column,
        RuleKind::RisingDiagonal => row + column == size - 1,
        RuleKind::Windoku => size == 9 && row % 4 != 0 && column % 4 != 0,
        _ => size == 9 && row % 3 == 1 && column % 3 == 1,
    }
}

/// What is known of a grid's cells and edges.
pub struct GridLook<'a> {
    pub image: &'a Gray,
    pub mesh: &'a Mesh,
    pub cells: &'a [Probabilities],
    /// In the order of [`Edge::all`].
    pub colour_changes: &'a [f32],
}

impl GridLook<'_> {
    /// The rule that the grid's shading or lines stand for.
    pub fn drawn_rule(&self) -> Option<RuleKind> {
        DRAWN_RULES.into_iter().find(|&kind| self.is_shaded_as(kind) || self.is_lined_as(kind))
    }

    /// Whether the colour changes around the rule's cells, and hardly anywhere else.
    fn is_shaded_as(&self, kind: RuleKind) -> bool {
        let (size, mut around, mut elsewhere) = (self.mesh.size, Vec::new(), Vec::new());
        for (edge, &change) in Edge::all(size).into_iter().zip(self.colour_changes) {
            let is_around = is_part_of(kind, size, edge.before) != is_part_of(kind, size, edge.after);
            if is_around { &mut around } else { &mut elsewhere }.push(change);
        }
        !around.is_empty() && quantile(&mut around, 0.15) > 0.015 + 1.5 * quantile(&mut elsewhere, 0.8)
    }

    fn is_lined_as(&self, kind: RuleKind) -> bool {
        let (own, others): (Vec<usize>, Vec<usize>) =
            self.mesh.cells().partition(|&cell| is_part_of(kind, self.mesh.size, cell));
        let lined = |cells: &[usize]| {
            let chance = |cell: usize| {
                [Decoration::Diagonal, Decoration::Line].map(|it| self.cells[cell].decoration(it))
            };
            cells.iter().filter(|&&cell| chance(cell).iter().sum::<f32>() > 0.5).count()
        };
        !matches!(kind, RuleKind::Windoku | RuleKind::CenterDot)
            && 10 * lined(&own) > 7 * own.len()
            && lined(&others) <= 1
    }

    /// The marks that stand for no rule that was read, the most telling first.
    pub fn marks(&self, layout: &Layout, rule: Option<RuleKind>) -> Vec<VariantMark> {
        let size = self.mesh.size;
        let count = |decorations: &[Decoration]| {
            let has_it = |cell: usize| {
                decorations.iter().map(|&it| self.cells[cell].decoration(it)).sum::<f32>() > 0.8
            };
            self.mesh
                .cells()
                .filter(|&cell| has_it(cell) && !rule.is_some_and(|kind| is_part_of(kind, size, cell)))
                .count()
        };
        let signs = [
            (VariantMark::Cages, count(&[Decoration::Cage]) >= 4),
            (VariantMark::Lines, count(&[Decoration::Line, Decoration::Diagonal]) >= 3),
            (
                VariantMark::OnEdges,
                Edge::all(size).into_iter().filter(|&edge| self.has_sign_on(edge)).count() >= 3,
            ),
            (VariantMark::Shapes, count(&[Decoration::Shape]) >= 3),
            (VariantMark::Shading, rule.is_none() && self.has_shading(layout)),
            (VariantMark::SmallPrint, count(&[Decoration::SmallPrint]) >= size),
        ];
        signs.into_iter().filter_map(|(mark, is_there)| is_there.then_some(mark)).collect()
    }

    /// Apps put circles around digits, but only a variant has them in empty cells.
    pub fn has_shapes_in_blanks(&self) -> bool {
        self.cells
            .iter()
            .filter(|cell| cell.decoration(Decoration::Shape) > 0.8 && cell.filled() < 0.5)
            .count()
            >= 3
    }

    /// Whether the colour changes inside regions.
    fn has_shading(&self, layout: &Layout) -> bool {
        let clear = 0.04 + 5.0 * quantile(&mut self.colour_changes.to_vec(), 0.3);
        let edges = Edge::all(self.mesh.size).into_iter().zip(self.colour_changes);
        edges.filter(|&(edge, &change)| change > clear && !edge.is_wall_of(layout)).count() >= self.mesh.size
    }

    /// Whether the middle of an edge differs from its ends on both sides of the line. Digits and candidates
    /// may come near the line too, so one of the two cells must have neither.
    fn has_sign_on(&self, edge: Edge) -> bool {
        let is_bare = |cell: usize| {
            self.cells[cell].filled() < 0.5 && self.cells[cell].decoration(Decoration::SmallPrint) < 0.5
        };
        let at = |along: f32, across: f32| self.image.at(self.mesh.on_edge(edge, along, across));
        let stands_out = |across: f32| {
            let ends = [at(0.2, across), at(0.8, across)];
            let from_ends = |along: f32| {
                let own = at(along, across);
                (own - ends[0].max(ends[1])).max(ends[0].min(ends[1]) - own)
            };
            [0.42, 0.46, 0.5, 0.54, 0.58].map(from_ends).into_iter().fold(0.0, f32::max)
                / (ends[0].max(ends[1]) + 60.0)
        };
        let is_clear =
            |side: f32| [0.04, 0.065, 0.09].into_iter().any(|across| stands_out(side * across) > 0.2);
        (is_bare(edge.before) || is_bare(edge.after)) && is_clear(1.0) && is_clear(-1.0)
    }
}

/// Whether many empty cells are black, as in a crossword.
pub fn has_black_cells(colours: &[Colour], cells: &[Probabilities]) -> bool {
    let paper = quantile(&mut colours.iter().map(|colour| colour.shade()).collect::<Vec<_>>(), 0.6);
    let is_black =
        |(colour, cell): &(&Colour, &Probabilities)| colour.shade() < 0.35 * paper && cell.filled() < 0.5;
    paper > 90.0 && 12 * colours.iter().zip(cells).filter(is_black).count() > cells.len()
}
