//! The cages that a file beside a puzzle gives it.

use sudokud_core::grid::ExtraRule;

#[derive(Clone, Debug)]
pub struct Cages {
    pub size: usize,
    pub rules: Vec<ExtraRule>,
}

impl Cages {
    /// The error says that the sizes differ.
    pub fn for_size(&self, size: usize) -> Result<&[ExtraRule], String> {
        let own = self.size;
        (own == size)
            .then_some(&self.rules[..])
            .ok_or_else(|| format!("The cages are for a {own}x{own} grid, but the puzzle is {size}x{size}. Give them the same size."))
    }
}
