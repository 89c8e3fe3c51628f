//! Puzzles that are the same but for a disguise: the one that stands for all, and one at random.

use std::sync::Arc;

use super::puzzle::Puzzle;
use crate::canonical::{self, VariantForm};
use crate::grid::{self, BoxShape, ExtraRule, Layout, LayoutKind, PuzzleRef, RuleKind, RuleSet};
use crate::random::{self, Rng};

impl Puzzle {
    /// The one puzzle that stands for all those equivalent to this one.
    ///
    /// Puzzles are equivalent if relabelling the digits and a symmetry of the grid turn one into the
    /// other. For classic 9x9 puzzles, the symmetries are transposing, and reordering bands, stacks
    /// and the lines within them. For all others they are the turns and flips of the square. Digits keep their
    /// labels if a rule looks at their values.
    ///
    /// A later release may choose another puzzle to stand for them, so compare only forms that the
    /// same release made.
    ///
    /// ```
    /// # use sudokud_core::Puzzle;
    /// let puzzle: Puzzle = "12.. .... .... ...3".parse()?;
    /// let mirrored_and_relabelled: Puzzle = "..41 .... .... 2...".parse()?;
    /// assert_eq!(puzzle.canonical(), mirrored_and_relabelled.canonical());
    /// # Ok::<(), sudokud_core::PuzzleError>(())
    /// ```
    #[must_use]
    pub fn canonical(&self) -> Self {
        let puzzle = self.borrowed();
        let VariantForm { cells, rules } = match puzzle.layout.rules() {
            None if puzzle.layout.is_classic() => {
                return PuzzleRef { givens: canonical::classic(puzzle.givens).as_flattened(), ..puzzle }
                    .into();
            }
            None => VariantForm { cells: canonical::general(puzzle), rules: Vec::new() },
            Some(rules) => canonical::of_variant(puzzle, rules),
        };
        let (givens, regions) = cells.split_at(puzzle.givens.len());
        self.moved(givens, regions, rules)
    }

    /// A random one of the equivalent puzzles. It has as many solutions, and the same rating. A seed always gives
    /// the same one.
    ///
    /// ```
    /// # use sudokud_core::Puzzle;
    /// let puzzle: Puzzle = "1..4 .4.2 .1.. 4..1".parse()?;
    /// assert_eq!(puzzle.shuffled(7).canonical(), puzzle.canonical());
    /// # Ok::<(), sudokud_core::PuzzleError>(())
    /// ```
    #[must_use]
    pub fn shuffled(&self, seed: u64) -> Self {
        let (PuzzleRef { givens, layout }, size, rng) = (self.borrowed(), self.size(), &mut Rng::new(seed));
        let may_relabel = layout.rule_kinds().iter().all(RuleKind::ignores_values);
        let givens = random::relabel(givens, if may_relabel { layout.digits() } else { 0 }, rng);
        if layout.is_classic() {
            let givens = &random::shuffle_lines(&givens, BoxShape { height: 3, width: 3 }, rng);
            return PuzzleRef { givens, layout }.into();
        }
        // The first four ways keep the shape of a box.
        let has_boxes = layout.is_standard() || matches!(layout.kind(), LayoutKind::Boxes(_));
        let is_oblong = has_boxes && layout.nominal_boxes().is_some_and(|it| it.height != it.width);
        let way = rng.below(canonical::ways_to_turn(layout).min(if is_oblong { 4 } else { 8 }));
        let regions =
            if layout.regions().is_empty() { Vec::new() } else { grid::turn(layout.regions(), size, way) };
        let rules = self.rules().iter().map(|rule| canonical::turned_rule(rule, size, way)).collect();
        self.moved(&grid::turn(&givens, size, way), &regions, rules)
    }

    /// The parts are this puzzle's, all turned in one way.
    fn moved(&self, givens: &[u8], regions: &[u8], rules: Vec<ExtraRule>) -> Self {
        let own = self.borrowed().layout;
        let map = Layout::from_letters(regions).filter(|map| map.regions() != own.regions());
        let plain = map.unwrap_or_else(|| own.plain());
        let layout =
            &plain.with_rules(Arc::new(RuleSet::new(rules))).expect("a turned rule fits the turned grid");
        PuzzleRef { givens, layout }.into()
    }
}
