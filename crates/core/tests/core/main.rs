//! Every test that reaches a solver.
//!
//! They are here and not beside the code, because unit tests are built with their own copy of the crate.
//! A unit test that solved a puzzle would compile the vector kernels a second time.

mod api;
mod generate;
mod mend;
mod minimal;
mod rating;
mod solve;
#[cfg(feature = "serde")]
mod stored;
mod variants;
