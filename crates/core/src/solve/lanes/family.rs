//! Which puzzles can share the lanes.

use crate::grid::{ExtraRule, Layout};
use crate::solve::houses::house_rules;

/// Puzzles of one family can be searched side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LaneFamily<'a> {
    /// The usual boxes, and no extra house.
    Boxes,
    /// Any regions, and the houses of these rules.
    Regions(&'a [ExtraRule]),
}

impl<'a> LaneFamily<'a> {
    /// `None` if the lanes cannot search it.
    #[inline]
    pub fn of(layout: &'a Layout) -> Option<Self> {
        match house_rules(layout).filter(|_| layout.regions().len() == 81)? {
            [] if layout.is_standard() => Some(Self::Boxes),
            rules => Some(Self::Regions(rules)),
        }
    }

    /// One lane takes as long as all of them, so fewer puzzles than this are decided sooner one at a time.
    pub fn fewest_puzzles(self) -> usize {
        match self {
            Self::Boxes => 2,
            Self::Regions(_) => 96,
        }
    }
}
