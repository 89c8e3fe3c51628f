//! The techniques and the rating scale.
//!
//! Names and ratings are stored in results files, so they must not change.

use std::fmt;

use crate::grid::Layout;

/// Declares each technique once, with its name in reports and its rating in tenths.
macro_rules! techniques {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $tenths:literal;)*) => {
        /// A way in which people solve Sudoku. Techniques compare from the easiest to the hardest.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Technique {
            $($(#[$doc])* $variant,)*
        }

        impl Technique {
            /// Every technique, from the easiest to the hardest.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in reports, such as `hidden_pair`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The rating of its simplest case. Longer chains are rated higher.
            pub fn difficulty(self) -> Difficulty {
                match self {
                    $(Self::$variant => Difficulty { tenths: $tenths },)*
                }
            }
        }
    };
}

techniques! {
    /// The grid is already full.
    None = "none", 0;
    /// A digit has one place left in a box.
    HiddenSingleInBox = "hidden_single_in_box", 10;
    /// A killer's cage has one blank left.
    CageSingle = "cage_single", 11;
    /// A candidate is in none of the sets that can make a cage's sum.
    CageSets = "cage_sets", 12;
    /// The sum of a house, less its cages, leaves that of a few of its cells.
    LeftoverSum = "leftover_sum", 13;
    /// A digit has one place left in a row, a column or an extra house.
    HiddenSingleInLine = "hidden_single_in_line", 14;
    /// Pointing leaves a digit one place in another box.
    SingleByPointing = "single_by_pointing", 18;
    /// A hidden pair leaves a digit one place in the same unit.
    SingleByHiddenPair = "single_by_hidden_pair", 21;
    /// A cell has one candidate left.
    NakedSingle = "naked_single", 24;
    /// A hidden triple leaves a digit one place in the same unit.
    SingleByHiddenTriple = "single_by_hidden_triple", 27;
    /// A digit's places in a box all lie in one line.
    Pointing = "pointing", 30;
    /// A digit's places in a line all lie in one box.
    Claiming = "claiming", 33;
    /// Under an extra rule, a cell sees all of a digit's places in a house.
    SeesAllPlaces = "sees_all_places", 34;
    /// A cage must hold a certain digit.
    CageNeedsDigit = "cage_needs_digit", 35;
    /// Two cells of a unit have only two digits between them.
    NakedPair = "naked_pair", 36;
    /// The digits of a cage's sets can be shared out among its cells in only a few ways.
    CageArrangement = "cage_arrangement", 37;
    /// In two lines, a digit fits only the same two crossing lines.
    XWing = "x_wing", 39;
    /// Two digits have only two places in a unit between them.
    HiddenPair = "hidden_pair", 41;
    /// A naked subset of three.
    NakedTriple = "naked_triple", 43;
    /// A leftover sum of several houses, or of the cells that stick out of one.
    WideLeftoverSum = "wide_leftover_sum", 44;
    /// An X-wing of three lines.
    Swordfish = "swordfish", 45;
    /// A hidden subset of three.
    HiddenTriple = "hidden_triple", 47;
    /// A cell with two candidates forces the same digit into one of two others.
    XyWing = "xy_wing", 50;
    /// An XY-wing whose middle cell may hold that digit too.
    XyzWing = "xyz_wing", 52;
    /// Four cells must not be left free to swap two digits.
    UniqueRectangle = "unique_rectangle", 55;
    /// A naked subset of four.
    NakedQuad = "naked_quad", 57;
    /// An X-wing of four lines.
    Jellyfish = "jellyfish", 58;
    /// A hidden subset of four.
    HiddenQuad = "hidden_quad", 59;
    /// The blanks must not all be left with two candidates.
    BivalueGrave = "bivalue_grave", 61;
    /// A chain about one digit leads to a contradiction.
    XChain = "x_chain", 64;
    /// A chain about any digits leads to a contradiction.
    AlternatingChain = "alternating_chain", 72;
    /// Several chains together leave a cell no digit, or a digit no place.
    ForcingChain = "forcing_chain", 84;
    /// None of the techniques above is enough.
    BeyondChains = "beyond_chains", 100;
}

impl Technique {
    /// Whether it may be used under extra rules, or where there are none.
    pub(super) fn applies(self, has_extra_rules: bool) -> bool {
        match self {
            Self::CageSingle
            | Self::CageSets
            | Self::CageArrangement
            | Self::LeftoverSum
            | Self::SeesAllPlaces
            | Self::CageNeedsDigit
            | Self::WideLeftoverSum => has_extra_rules,
            // An extra rule may forbid the second solution that these rest on.
            Self::UniqueRectangle | Self::BivalueGrave => !has_extra_rules,
            _ => true,
        }
    }

    /// False if no puzzle with blanks and this layout has such a rating.
    pub(crate) fn can_give(difficulty: Difficulty, layout: &Layout) -> bool {
        let has_extra_rules = layout.rules().is_some();
        // Singles solve every 4x4 puzzle with the usual boxes.
        let is_tiny = layout.size() <= 4 && layout.is_standard() && !has_extra_rules;
        let gives = |technique: &Self| match technique {
            Self::None => false,
            _ if is_tiny && *technique > Self::NakedSingle || !technique.applies(has_extra_rules) => false,
            // The length of a chain adds to its rating.
            Self::XChain | Self::AlternatingChain | Self::ForcingChain => {
                difficulty >= technique.difficulty()
            }
            _ => difficulty == technique.difficulty(),
        };
        Self::ALL.iter().any(gives)
    }

    /// The technique with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|technique| technique.name() == name)
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A number from 0 to 10, with one decimal. The scale is this project's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Difficulty {
    tenths: u8,
}

impl Difficulty {
    /// The difficulty as a plain number, such as 4.1.
    pub fn value(self) -> f64 {
        f64::from(self.tenths) / 10.0
    }

    /// The difficulty that is nearest to `value`.
    pub fn from_value(value: f64) -> Self {
        Self { tenths: (value.clamp(0.0, 10.0) * 10.0).round() as u8 }
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}", self.tenths / 10, self.tenths % 10))
    }
}

/// How hard a puzzle is for a person who always uses the easiest technique that makes progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rating {
    /// The difficulty of the hardest step.
    pub difficulty: Difficulty,
    /// The technique of that step.
    pub technique: Technique,
}

impl Rating {
    pub(super) fn of(technique: Technique, extra_tenths: u8) -> Self {
        Self { difficulty: Difficulty { tenths: technique.difficulty().tenths + extra_tenths }, technique }
    }
}
