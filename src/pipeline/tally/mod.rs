//! Adds up the rows in input order, and decides what passes.

mod problem_list;
mod totals;
mod unread;

pub use self::totals::Tally;
