//! Solves puzzles that have extra rules. `wide` takes 9x9 killers and pencil marks, and the rest go one at a time.
//!
//! `lower` turns a layout and its rules into a `network` of a few kinds of constraint, and `implied` adds the
//! sums that follow from the cages. The `search` then guesses, and after each guess the constraints remove
//! candidates from the `position` until none can remove more.
//!
//! A set of digits is a mask with bit `d` for the digit `d`. A constraint may miss a fault, since the rule check
//! has the last word on each solution. It must never remove a candidate that some solution has.

mod choice;
mod digit_sets;
mod houses;
mod implied;
mod lines;
mod lower;
mod network;
mod position;
mod search;
mod sums;
mod wide;

pub use self::search::solve_variants;
