//! The solvers agree with the reference solver, and the public items do what their docs say.

mod api;
mod canonical;
mod generate;
mod grid;
mod mend;
mod minimal;
mod rating;
mod solve;
#[cfg(feature = "serde")]
mod stored;
mod symmetry;
mod variants;
