//! The rules of the classic grid, for the lanes.

mod cells;
mod guess;
mod propagate;
mod rules;
mod state;

pub use self::propagate::BOX_VISITS;
pub use self::rules::BoxRules;
