//! Solves 9x9 puzzles in bulk, with hundreds of depth-first searches side by side.
//!
//! A lane is one bit position of the CPU's vectors, and runs one search. Each round has two halves:
//!
//! 1. The `board` applies the rules in all lanes at once, with vector instructions.
//! 2. The `scheduler` visits the lanes that need a decision. A lane then guesses, backs up, offers a
//!    solution, or takes the next puzzle. No lane waits for another.
//!
//! The kernel is written once, and compiled once for each instruction set. All of its hot code must
//! be `#[inline(always)]`, because only code that is inlined into `dispatch!` gets to use that set.

#![expect(clippy::needless_range_loop, reason = "one index walks several arrays")]

mod board;
mod family;
mod guess;
mod propagate;
mod regions;
mod rounds;
mod scheduler;
mod set;
mod stacks;
mod state;
mod transpose;

pub use self::family::LaneFamily;
pub use self::rounds::{instruction_set, solve_family};
