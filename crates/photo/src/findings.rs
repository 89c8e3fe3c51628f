//! Weighs all that was seen of a grid: whether its reading may be used, and with which warnings.

use crate::decide::{Decision, SolutionCount};
use crate::error::PhotoError;
use crate::reading::Remark;
use crate::regions::{DrawnRegions, WallsSeen};
use crate::variant_mark::VariantMark;

pub struct Findings {
    pub decision: Decision,
    pub regions: DrawnRegions,
    /// The most telling sign of a variant that was not read.
    pub mark: Option<VariantMark>,
    pub is_at_edge: bool,
    pub has_black_cells: bool,
    /// The user has given cages, so it needs no givens.
    pub has_cages: bool,
}

impl Findings {
    pub fn fault(&self) -> Option<PhotoError> {
        let Self { decision, regions, .. } = self;
        let size = regions.layout.size();
        let is_empty = !self.has_cages && decision.givens.iter().all(|&digit| digit == 0);
        let (is_solved, has_walls) =
            (decision.solutions == SolutionCount::One, regions.seen == WallsSeen::Clearly);
        let no_sudoku = PhotoError::NoSudoku { rows: size, columns: size };
        Some(match self.mark {
            _ if self.has_black_cells && !is_solved && (is_empty || !has_walls) => no_sudoku,
            // Lines of text can pass for a grid, but then little else makes sense.
            _ if !has_walls && 4 * decision.doubts.len() > size * size => PhotoError::FaintLines,
            // What is in view of a 9x9 grid may well be square.
            _ if size < 9 && self.is_at_edge && !has_walls && !is_solved => PhotoError::CutOff,
            Some(VariantMark::Cages) if !is_solved => PhotoError::Variant(VariantMark::Cages),
            _ if size != 9 && regions.seen == WallsSeen::NotAtAll && (is_empty || decision.is_unclear) => {
                no_sudoku
            }
            Some(mark) if is_empty => PhotoError::Variant(mark),
            None if is_empty && !decision.is_unclear => PhotoError::NoDigits,
            // Apps shade cells and show candidates, so those alone do not make a variant.
            Some(
                mark @ (VariantMark::Lines
                | VariantMark::OnEdges
                | VariantMark::Shapes
                | VariantMark::Outside),
            ) if decision.solutions == SolutionCount::Several => PhotoError::Variant(mark),
            _ if regions.seen == WallsSeen::Unevenly && !(is_solved && regions.layout.is_standard()) => {
                PhotoError::UnclearWalls(size)
            }
            _ if decision.is_unclear => PhotoError::Unclear,
            _ => return None,
        })
    }

    pub fn remarks(&self) -> Vec<Remark> {
        let Self { decision, regions, .. } = self;
        let is_solved = decision.solutions == SolutionCount::One;
        let mut remarks = Vec::new();
        remarks.extend((!decision.doubts.is_empty()).then(|| Remark::Doubts(decision.doubts.clone())));
        // Givens that have one solution with the usual boxes were hardly made for other regions.
        let are_boxes_proven = is_solved && regions.layout.is_standard() && regions.layout.size() >= 9;
        if !are_boxes_proven {
            remarks
                .extend((!regions.doubts.is_empty()).then(|| Remark::DoubtfulWalls(regions.doubts.clone())));
            remarks.extend((regions.seen == WallsSeen::NotAtAll).then_some(Remark::NoWalls));
        }
        let matters = |mark: &VariantMark| match mark {
            _ if matches!(self.fault(), Some(PhotoError::Variant(_))) => false,
            VariantMark::Cages | VariantMark::Lines | VariantMark::OnEdges | VariantMark::Shapes => true,
            VariantMark::Shading => !is_solved,
            _ => decision.solutions == SolutionCount::Several,
        };
        remarks.extend(self.mark.filter(matters).map(Remark::Marks));
        remarks
    }
}
