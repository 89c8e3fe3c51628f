//! The signs of a variant that can be seen and named, but not read.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariantMark {
    Cages,
    Lines,
    Shapes,
    OnEdges,
    Outside,
    SmallPrint,
    Shading,
}

impl fmt::Display for VariantMark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cages => "the cages of a killer",
            Self::Lines => "lines through its cells, such as thermometers or arrows",
            Self::Shapes => "circles or squares in its cells",
            Self::OnEdges => "dots or signs between its cells",
            Self::Outside => "numbers outside its border",
            Self::SmallPrint => "small numbers in its cells, such as the sums of a killer",
            Self::Shading => "shaded cells",
        })
    }
}
