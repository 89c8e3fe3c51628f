//! Reads one picture: finds its grids, and for each turns it upright, classifies its cells, and decides.

use std::sync::Arc;

use sudokud_core::grid::{ExtraRule, Layout, RuleKind, RuleSet};
use sudokud_core::solve::{Budget, Timer};

use crate::classifier::Classifier;
use crate::decide::{Decision, SolutionCount, decide};
use crate::error::{PhotoError, check_time};
use crate::findings::Findings;
use crate::follow::{FoundGrid, GridShape};
use crate::gray::Point;
use crate::locate::locate;
use crate::marks::{GridLook, has_black_cells};
use crate::mesh::Mesh;
use crate::net::Net;
use crate::order::in_reading_order;
use crate::picture::Picture;
use crate::reading::{GridReading, GridSquare, PictureGrid, Remark};
use crate::regions::{self, DrawnRegions, WallsSeen};
use crate::symbols::{self, DigitOdds};
use crate::variant_mark::VariantMark;
use crate::{cells, decode, handwriting, ink, walls};

/// No classic 9x9 with fewer has one solution.
const FEWEST_GIVENS: usize = 17;

/// What the user has given besides the picture.
#[derive(Clone, Copy, Default)]
pub struct Known<'a> {
    /// It takes the place of the drawn regions.
    pub map: Option<&'a Layout>,
    /// They hold besides any that are drawn.
    pub rules: &'a [ExtraRule],
    pub has_cages: bool,
    /// No report will show the straightened grids, so they need not be made.
    pub skips_pictures: bool,
}

struct GridReader<'a> {
    picture: &'a Picture,
    classifier: Classifier<'a>,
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
    let reader = GridReader { picture, classifier: Classifier { image: &picture.gray, net }, known, budget };
    let (mut grids, mut rightwards) = (Vec::new(), Point::default());
    for (index, found) in locate(&picture.gray, timer)?.iter().enumerate() {
        let own_timer = budget.start().ok_or(PhotoError::OutOfTime)?;
        let timer = if index == 0 { timer } else { &own_timer };
        let grid = match &found.shape {
            GridShape::Square(mesh) | GridShape::Boxes(mesh) => {
                let mesh = reader.classifier.upright(mesh, timer)?;
                let grid = reader.read(found, &mesh, timer)?;
                // A pad of the digits 1 to 9 is three by three too.
                let givens =
                    grid.reading.iter().flat_map(|reading| &reading.givens).filter(|&&digit| digit != 0);
                if matches!(found.shape, GridShape::Boxes(_)) && givens.count() < FEWEST_GIVENS {
                    continue;
                }
                rightwards = rightwards + (mesh.corner(0, mesh.size) - mesh.corner(0, 0));
                grid
            }
            GridShape::Other(fault) => PictureGrid::failed(fault.clone()),
        };
        let (centre, side, scale) =
            (found.centre(), found.outline.pitch(), picture.gray.width.max(picture.gray.height) as f32);
        let bounds = GridSquare { x: centre.x / scale, y: centre.y / scale, side: side / scale };
        grids.push((centre, PictureGrid { side, bounds, ..grid }));
    }
    Ok(in_reading_order(grids, rightwards, &picture.gray))
}

impl GridReader<'_> {
    fn read(&self, found: &FoundGrid, mesh: &Mesh, timer: &Timer) -> Result<PictureGrid, PhotoError> {
        let (image, size) = (&self.picture.gray, mesh.size);
        let cells = self.classifier.classify_all(mesh, timer)?;
        let handwritten = handwriting::chances(self.picture, mesh, &cells);
        let alphabet = symbols::alphabet(&cells, size);
        let mut odds = symbols::odds(&cells, &handwritten, alphabet, size);
        symbols::discount_small(&mut odds, &cells, |cell| cells::height(image, mesh, cell));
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
        if decision.solutions == SolutionCount::Several && self.classifier.has_clues_outside(mesh) {
            marks.insert(marks.partition_point(|&mark| mark == VariantMark::Cages), VariantMark::Outside);
        }
        if decision.solutions != SolutionCount::Several && !look.has_shapes_in_blanks() {
            marks.retain(|&mark| mark != VariantMark::Shapes);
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
        let coloured = ink::in_other_colour(self.picture, mesh, &findings.decision.givens);
        remarks.extend((!coloured.is_empty()).then_some(Remark::OtherInk(coloured)));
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
            jpeg: if self.known.skips_pictures {
                Default::default()
            } else {
                decode::to_jpeg(&mesh.straighten(image, (396 / size).max(32))).into()
            },
        };
        let row = mesh.corner(0, size) - mesh.corner(0, 0);
        let is_tilted = row.x.abs().min(row.y.abs()) > 0.07 * row.len();
        Ok(PictureGrid {
            side: 0.0,
            bounds: GridSquare::default(),
            spot: "",
            is_tilted,
            reading: Some(reading),
            fault,
        })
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
}
