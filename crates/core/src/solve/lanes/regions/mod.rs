//! The rules of jigsaws and extra houses, for the lanes.

mod guess;
mod maps;
mod propagate;
mod rules;
mod state;

pub use self::rules::RegionRules;
