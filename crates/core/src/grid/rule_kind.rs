//! The kinds of extra rule, with their names and what each is made of.

/// What a rule of some kind lists besides its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleCells {
    /// It holds for the whole grid.
    None,
    One,
    /// Two cells, in either order.
    Two,
    /// Their order means nothing.
    Set,
    /// Their order matters.
    Line,
}

macro_rules! rule_kinds {
    ($($kind:ident $name:literal $cells:ident $numbers:expr, $meaning:literal;)*) => {
        /// What an [`ExtraRule`](crate::ExtraRule) asks for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum RuleKind {
            $(#[doc = $meaning] $kind,)*
        }

        static NAMES: &[&str] = &[$($name,)*];

        impl RuleKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            /// Its name in a rule's text, such as `antiknight`.
            // Reports and stored results have these names, so they must not change.
            pub fn name(self) -> &'static str {
                NAMES[self as usize]
            }

            /// What the rule asks for, as the end of a sentence.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$kind => $meaning,)* }
            }

            #[doc(hidden)]
            #[inline]
            pub fn cells(self) -> RuleCells {
                match self { $(Self::$kind => RuleCells::$cells,)* }
            }

            /// How many numbers a rule of this kind has.
            #[inline(always)]
            pub fn numbers(self) -> std::ops::RangeInclusive<usize> {
                match self { $(Self::$kind => $numbers,)* }
            }
        }
    };
}

rule_kinds! {
    Samurai "samurai" None 0..=0, "each of five overlapping grids is a Sudoku";
    Diagonal "diagonal" None 0..=0, "no digit repeats on either long diagonal";
    RisingDiagonal "risingdiagonal" None 0..=0, "no digit repeats on the diagonal from the bottom left";
    FallingDiagonal "fallingdiagonal" None 0..=0, "no digit repeats on the diagonal from the top left";
    Windoku "windoku" None 0..=0, "no digit repeats in a window";
    Disjoint "disjoint" None 0..=0, "no digit has the same place in two boxes";
    DisjointRegions "disjointregions" None 0..=0, "no digit has the same place, in reading order, in two regions";
    CenterDot "centerdot" None 0..=0, "no digit repeats among the centres of the boxes";
    Asterisk "asterisk" None 0..=0, "no digit repeats in the asterisk";
    AntiKnight "antiknight" None 0..=0, "cells a knight's move apart differ";
    AntiKing "antiking" None 0..=0, "cells that touch at a corner differ";
    NonConsecutive "nonconsecutive" None 0..=0, "neighbours with no dot between them are not consecutive";
    NegativeRatio "negativeratio" None 0..=0, "neighbours with no dot between them are not in the ratio of a black dot";
    NegativeXv "negativexv" None 0..=0, "neighbours with no X or V between them add up to neither 5 nor 10";
    ExtraRegion "extraregion" Set 0..=0, "no digit repeats in the region";
    Killer "killer" Set 0..=1, "the digits of a cage differ, and add up to its sum";
    Odd "odd" One 0..=0, "the digit is odd";
    Even "even" One 0..=0, "the digit is even";
    Candidates "candidates" One 0..=25, "the digit is one of the cell's given candidates";
    GreaterThan "greaterthan" Line 0..=0, "each digit is greater than the next";
    Difference "difference" Two 1..=1, "the two digits differ by the dot's number";
    Ratio "ratio" Two 1..=1, "one digit is the other times the dot's number";
    Xv "xv" Two 1..=1, "the two digits add up to 10 for an X, or 5 for a V";
    Minimum "minimum" One 0..=0, "the digit is less than its unmarked neighbours";
    Maximum "maximum" One 0..=0, "the digit is greater than its unmarked neighbours";
    Quadruple "quadruple" Set 1..=4, "the listed digits are among these cells";
    Clone "clone" Line 0..=0, "the second half of the cells repeats the first";
    Thermometer "thermometer" Line 0..=0, "the digits rise from the bulb";
    SlowThermometer "slowthermometer" Line 0..=0, "the digits never fall from the bulb";
    Arrow "arrow" Line 1..=1, "the digits on the arrow add up to the number in its bulb";
    DoubleArrow "doublearrow" Line 0..=0, "the digits on the line add up to the sum of its two ends";
    LittleKiller "littlekiller" Line 1..=1, "the digits add up to the clue";
    Sandwich "sandwich" Line 1..=1, "the digits between the lowest and the highest add up to the clue";
    XSum "xsum" Line 1..=1, "the first X digits add up to the clue, where X is the first digit";
    Skyscraper "skyscraper" Line 1..=1, "the clue counts the digits that are higher than all before them";
    Palindrome "palindrome" Line 0..=0, "the line reads the same both ways";
    Between "between" Line 0..=0, "the digits on the line lie strictly between its two ends";
    Lockout "lockout" Line 1..=1, "the ends are far enough apart, and the other digits lie outside their range";
    Renban "renban" Line 0..=0, "the digits are consecutive, in any order";
    Nabner "nabner" Line 0..=0, "no two digits on the line are equal or consecutive";
    Whispers "whispers" Line 1..=1, "neighbours on the line differ by at least its number";
    RegionSum "regionsum" Line 0..=0, "the line has the same sum in each region that it passes";
    Entropic "entropic" Line 0..=0, "any three cells in a row have a low, a middle and a high digit";
    Modular "modular" Line 0..=0, "any three cells in a row leave three different remainders when divided by 3";
    Zipper "zipper" Line 0..=0, "cells equally far from the middle have one sum, which a middle cell holds";
    RowIndexer "rowindexer" One 0..=0, "the digit names the row in which this column has this row's number";
    ColumnIndexer "columnindexer" One 0..=0, "the digit names the column in which this row has this column's number";
    BoxIndexer "boxindexer" One 0..=0, "the digit names the place in which this region has this place's number";
}

impl RuleKind {
    /// The kind with this [`name`](Self::name), in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|at| Self::ALL[at])
    }

    /// Whether a setter places such rules as they place givens. The other rules are a part of the grid.
    pub fn is_clue(self) -> bool {
        self.cells() != RuleCells::None && self != Self::ExtraRegion
    }

    /// Whether it only asks which digits are equal, so that a relabelled solution obeys it too.
    #[doc(hidden)]
    pub fn ignores_values(self) -> bool {
        self <= Self::AntiKing || matches!(self, Self::ExtraRegion | Self::Clone | Self::Palindrome)
    }
}

/// A set of kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleKinds(u64);

impl RuleKinds {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn has(self, kind: RuleKind) -> bool {
        self.0 >> kind as u32 & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn without(self, kinds: &[RuleKind]) -> Self {
        Self(self.0 & !kinds.iter().copied().collect::<Self>().0)
    }

    pub fn iter(self) -> impl Iterator<Item = RuleKind> {
        RuleKind::ALL.iter().copied().filter(move |&kind| self.has(kind))
    }

    pub fn names(self) -> Vec<&'static str> {
        self.iter().map(RuleKind::name).collect()
    }
}

impl FromIterator<RuleKind> for RuleKinds {
    #[inline]
    fn from_iter<Kinds: IntoIterator<Item = RuleKind>>(kinds: Kinds) -> Self {
        Self(kinds.into_iter().fold(0, |set, kind| set | 1 << kind as u32))
    }
}

impl std::ops::BitOrAssign for RuleKinds {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
