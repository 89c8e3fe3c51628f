//! The tests are here and not beside the code, because unit tests would compile the crate a second time.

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
