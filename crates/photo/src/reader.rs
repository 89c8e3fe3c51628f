//! Reads one picture: finds its grids, and for each turns it upright, classifies its cells, and decides.

use std::sync::Arc;

use sudokud_core::grid::{ExtraRule, Layout, RuleKind, RuleSet};
use sudokud_core::solve::{Budget, Timer};

use crate::cells::{self, CROPS, Crop};
use crate::classes::{Probabilities, QUESTIONS, Style};
use crate::decide::{Decision, SolutionCount, decide};
use crate::error::{PhotoError, check_time};
use crate::findings::Findings;
use crate::gray::{Gray, Point, quantile};
use crate::locate::{FoundGrid, GridShape, locate};
use crate::marks::GridLook;
use crate::mesh::Mesh;
use crate::net::Net;
use crate::picture::{Colour, Picture};
use crate::reading::{GridReading, PictureGrid, Remark, VariantMark};
use crate::regions::{self, DrawnRegions, WallsSeen};
use crate::symbols::{self, DigitOdds};
use crate::{decode, handwriting, walls};

/// What the user has given besides the picture.
#[derive(Clone, Copy, Default)]
pub struct Known<'a> {
    /// It takes the place of the drawn regions.
    pub map: Option<&'a Layout>,
    /// They hold besides any that are drawn.
    pub rules: &'a [ExtraRule],
    pub has_cages: bool,
}

struct GridReader<'a> {
    picture: &'a Picture,
    net: &'a Net,
    known: Known<'a>,
    budget: Budget<'a>,
}

/// The grids of a picture, in reading order. `timer` is for finding them and for reading the first; each
/// other grid has the time of a puzzle of its own.
pub fn read(
    picture: &Picture,
    net: &Net,
    known: Known,
    budget: Budget,
    timer: &Timer,
) -> Result<Vec<PictureGrid>, PhotoError> {
    let reader = GridReader { picture, net, known, budget };
    let (mut grids, mut rightwards) = (Vec::new(), Point::default());
    for (index, found) in locate(&picture.gray, timer)?.iter().enumerate() {
        let own_timer = budget.start().ok_or(PhotoError::OutOfTime)?;
        let timer = if index == 0 { timer } else { &own_timer };
        let grid = match &found.shape {
            GridShape::Square(mesh) => {
                let mesh = reader.upright(mesh, timer)?;
                rightwards = rightwards + (mesh.corner(0, mesh.size) - mesh.corner(0, 0));
                reader.read(found, &mesh, timer)?
            }
            GridShape::Other(fault) => PictureGrid::failed(fault.clone()),
        };
        grids.push((found.centre(), PictureGrid { side: found.outline.pitch(), ..grid }));
    }
    Ok(in_reading_order(grids, rightwards, &picture.gray))
}

/// Row by row, as the page is when its digits are upright. Each grid comes with its centre.
fn in_reading_order(
    mut grids: Vec<(Point, PictureGrid)>,
    rightwards: Point,
    image: &Gray,
) -> Vec<PictureGrid> {
    const SPOTS: [[&str; 3]; 3] = [
        ["top left", "top", "top right"],
        ["left", "middle", "right"],
        ["bottom left", "bottom", "bottom right"],
    ];
    let right =
        if rightwards.len() > 1.0 { rightwards * (1.0 / rightwards.len()) } else { Point::new(1.0, 0.0) };
    let turned = |point: Point| Point::new(point.dot(right), right.cross(point));
    let full = Point::new(image.width as f32, image.height as f32);
    for (centre, grid) in &mut grids {
        *centre = turned(*centre - full * 0.5);
        let third = |at: f32, len: f32| ((1.5 + 3.0 * at / len.abs().max(1.0)) as usize).min(2);
        grid.spot = SPOTS[third(centre.y, turned(full).y)][third(centre.x, turned(full).x)];
    }
    let top = |(centre, grid): &(Point, PictureGrid)| centre.y - grid.side / 2.0;
    grids.sort_by(|a, b| top(a).total_cmp(&top(b)));
    let mut rest = &mut grids[..];
    while let Some(&(first, _)) = rest.first() {
        // A grid is in the row if it starts above the middle of the row's highest grid.
        let (row, below) = rest.split_at_mut(rest.partition_point(|grid| top(grid) <= first.y).max(1));
        row.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        rest = below;
    }
    grids.into_iter().map(|(_, grid)| grid).collect()
}

impl GridReader<'_> {
    fn classify(&self, mesh: &Mesh, cell: usize, crops: &[Crop]) -> Probabilities {
        cells::classify(&self.picture.gray, mesh, cell, self.net, crops)
    }

    /// Of the four turns of the grid, the one in which the most symbols look like upright print. The rules cannot
    /// help, since a turned grid is just as valid.
    fn upright(&self, mesh: &Mesh, timer: &Timer) -> Result<Mesh, PhotoError> {
        const ENOUGH: usize = 20;
        let (mut filled, mut printed) = (Vec::new(), 0);
        for cell in mesh.cells() {
            let look = self.classify(mesh, cell, &CROPS[..1]);
            filled.extend((look.filled() > 0.5).then_some((cell, look)));
            printed += usize::from(look.filled() - look.style(Style::Handwriting) > 0.9);
            if printed == ENOUGH {
                break;
            }
        }
        filled.sort_by(|a, b| a.1.style(Style::Handwriting).total_cmp(&b.1.style(Style::Handwriting)));
        let (mut cells, looks): (Vec<usize>, Vec<Probabilities>) = filled.into_iter().take(ENOUGH).unzip();
        let print = |looks: &[Probabilities]| looks.iter().map(|look| look.style(Style::Print)).sum::<f32>();
        let (mut mesh, mut best) = (mesh.clone(), (print(&looks), mesh.clone()));
        // A turn must be clearly better, so that a grid with no digits stays as it came.
        const BETTER: f32 = 0.3;
        for _ in 1..4 {
            if best.0 + BETTER > cells.len() as f32 {
                break;
            }
            check_time(timer)?;
            cells.iter_mut().for_each(|cell| *cell = mesh.turned_cell(*cell));
            mesh = mesh.turned();
            let looks: Vec<_> = cells.iter().map(|&cell| self.classify(&mesh, cell, &CROPS[..1])).collect();
            if print(&looks) > best.0 + BETTER {
                best = (print(&looks), mesh.clone());
            }
        }
        Ok(best.1)
    }

    /// A cell is looked at in all the crops only if the first two leave any doubt.
    fn classify_all(&self, mesh: &Mesh, timer: &Timer) -> Result<Vec<Probabilities>, PhotoError> {
        let classify = |cell: usize| {
            check_time(timer)?;
            let first = self.classify(mesh, cell, &CROPS[..2]);
            let is_sure = QUESTIONS[0].clone().any(|symbol| first.symbol(symbol) > 0.99)
                && first.style(Style::Handwriting) < 0.01;
            Ok(if is_sure {
                first
            } else {
                Probabilities::mean(&[first, self.classify(mesh, cell, &CROPS[2..])])
            })
        };
        mesh.cells().map(classify).collect()
    }

    fn read(&self, found: &FoundGrid, mesh: &Mesh, timer: &Timer) -> Result<PictureGrid, PhotoError> {
        let (image, size) = (&self.picture.gray, mesh.size);
        let cells = self.classify_all(mesh, timer)?;
        let handwritten = handwriting::chances(self.picture, mesh, &cells);
        let alphabet = symbols::alphabet(&cells, size);
        let mut odds = symbols::odds(&cells, &handwritten, alphabet, size);
        symbols::discount_faint(&mut odds, |cell| cells::contrast(image, mesh, cell));

        let colours = self.picture.cell_colours(mesh);
        let colour_changes = walls::colour_changes(&colours);
        let map = self.known.map.filter(|map| map.size() == size);
        let mut drawn = match map {
            Some(map) => {
                vec![DrawnRegions { layout: map.clone(), seen: WallsSeen::Clearly, doubts: Vec::new() }]
            }
            None => regions::read(size, &walls::thickness(image, mesh, &colours), &colour_changes),
        };
        check_time(timer)?;
        let look = GridLook { image, mesh, cells: &cells, colour_changes: &colour_changes };
        let drawn_rule = look.drawn_rule();
        let mut decisions: Vec<_> =
            drawn.iter().map(|regions| self.decide(&odds, &regions.layout, drawn_rule)).collect();
        let taken =
            decisions.iter().position(|(decision, _)| decision.solutions != SolutionCount::None).unwrap_or(0);
        let (regions, (decision, rule)) = (drawn.swap_remove(taken), decisions.swap_remove(taken));
        check_time(timer)?;

        let mut marks = look.marks(&regions.layout, drawn_rule);
        if decision.solutions == SolutionCount::Several && self.has_clues_outside(mesh) {
            marks.insert(marks.partition_point(|&mark| mark == VariantMark::Cages), VariantMark::Outside);
        }
        if self.known.has_cages {
            // Cages are drawn in many ways, and their outlines look like other marks.
            marks.retain(|mark| matches!(mark, VariantMark::Lines | VariantMark::Outside));
        }
        let findings = Findings {
            decision,
            regions,
            mark: marks.first().copied(),
            is_at_edge: found.is_at_edge,
            has_black_cells: has_black_cells(&colours, &cells),
            has_cages: self.known.has_cages,
        };
        let (fault, mut remarks) = (findings.fault(), findings.remarks());
        let left_out: Vec<usize> = mesh
            .cells()
            .filter(|&cell| handwritten[cell] > 0.5 && findings.decision.givens[cell] == 0)
            .collect();
        remarks.extend((!left_out.is_empty()).then_some(Remark::Handwriting(left_out)));
        remarks.extend(match rule {
            Some(kind) => {
                (findings.decision.solutions != SolutionCount::One).then_some(Remark::RuleApplied(kind))
            }
            None => drawn_rule.map(Remark::RuleLeftOut),
        });
        let reading = GridReading {
            givens: findings.decision.givens,
            alphabet,
            layout: map.is_none().then_some(findings.regions.layout),
            rules: rule.map(ExtraRule::whole_grid).into_iter().collect(),
            remarks,
            jpeg: decode::to_jpeg(&mesh.straighten(image, (396 / size).max(32))),
        };
        Ok(PictureGrid { side: 0.0, spot: "", reading: Some(reading), fault })
    }

    /// Also returns the drawn rule, unless the puzzle works only without it. Its marks are then an ornament.
    fn decide(
        &self,
        odds: &[DigitOdds],
        layout: &Layout,
        drawn_rule: Option<RuleKind>,
    ) -> (Decision, Option<RuleKind>) {
        let with = |rule: Option<RuleKind>| {
            let rules: Vec<_> =
                self.known.rules.iter().cloned().chain(rule.map(ExtraRule::whole_grid)).collect();
            let ruled =
                (!rules.is_empty()).then(|| layout.with_rules(Arc::new(RuleSet::new(rules))).ok()).flatten();
            decide(odds, ruled.as_ref().unwrap_or(layout), self.budget)
        };
        let decision = with(drawn_rule);
        let plain = (drawn_rule.is_some() && decision.solutions == SolutionCount::None).then(|| with(None));
        plain
            .filter(|plain| plain.solutions == SolutionCount::One)
            .map_or((decision, drawn_rule), |plain| (plain, None))
    }

    /// Whether numbers stand in line with the rows or the columns, as the clues of a sandwich do.
    fn has_clues_outside(&self, mesh: &Mesh) -> bool {
        let size = mesh.size;
        let sides = std::iter::successors(Some(mesh.clone()), |mesh| Some(mesh.turned())).take(4);
        let has_clue = |side: &Mesh, column: usize| {
            let look = self.classify(side, column, &[Crop { shift: [0.0, -1.0], ..CROPS[0] }]);
            self.picture.gray.contains(side.cell(column).at(0.5, -0.8), 0.0) && look.filled() > 0.95
        };
        // A title is on one side only.
        sides.filter(|side| 3 * (0..size).filter(|&column| has_clue(side, column)).count() >= size).count()
            >= 2
    }
}

/// Whether many empty cells are black, as in a crossword.
fn has_black_cells(colours: &[Colour], cells: &[Probabilities]) -> bool {
    let paper = quantile(&mut colours.iter().map(|colour| colour.shade()).collect::<Vec<_>>(), 0.6);
    let is_black =
        |(colour, cell): &(&Colour, &Probabilities)| colour.shade() < 0.35 * paper && cell.filled() < 0.5;
    paper > 90.0 && 12 * colours.iter().zip(cells).filter(is_black).count() > cells.len()
}
