//! Solves 9x9 puzzles in bulk, with hundreds of depth-first searches side by side.
//!
//! A lane is one bit position of the CPU's vectors, and runs one search. Each round has two halves:
//!
//! 1. The `board` applies the rules in all lanes at once, with vector instructions.
//! 2. The `scheduler` visits the lanes that need a decision. A lane then guesses, backs up, offers a
//!    solution, or takes the next puzzle. No lane waits for another.
//!
//! What a lane's bits mean is up to the `rules`: `boxes` has those of the classic grid, and `regions` those of
//! jigsaws and extra houses.
//!
//! The kernel is written once, and compiled once for each instruction set. All of its hot code must
//! be `#[inline(always)]`, because only code that is inlined into `with_kernel!` gets to use that set.

#![expect(clippy::needless_range_loop, reason = "one index walks several arrays")]

mod arithmetic;
mod board;
mod boxes;
mod digit_bits;
mod family;
mod regions;
mod rounds;
mod rules;
mod scheduler;
mod set;
mod stacks;
mod transpose;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86;

pub use self::boxes::BOX_VISITS;
pub use self::family::LaneFamily;
pub use self::rounds::solve_family;
pub use self::rules::LaneStatus;
