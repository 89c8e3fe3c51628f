//! Grids, their regions, and the rules.
//!
//! Inside the project a grid is a slice of cells in reading order: 0 for a blank, and otherwise a
//! digit from 1 to the grid's size. The code here trusts that. The readers and the public
//! [`Puzzle`](crate::Puzzle) check it where a grid comes in.

mod alphabet;
mod breach;
mod cells;
mod extra_rule;
mod layout;
mod mix;
mod puzzle_ref;
mod rule_fit;
mod rule_kind;
mod rule_parts;
mod rules;

pub use self::alphabet::Alphabet;
pub use self::breach::{Breach, BreachKind, breaches};
pub use self::cells::{
    MAX_SIZE, bits, cell_name, clue_bits, differing_cells, from_line, list_cells, nibble_of, pack_nibbles,
    read_line, size_for, symbol, to_line, turn,
};
pub use self::extra_rule::{CellAt, ExtraRule, RuleSet};
pub use self::layout::{BoxShape, Layout, LayoutKind, SAMURAI_CORNERS, SAMURAI_SIZE, Unit, is_samurai_hole};
pub(crate) use self::mix::mix;
pub use self::puzzle_ref::PuzzleRef;
pub use self::rule_kind::{RuleCells, RuleKind, RuleKinds};
pub use self::rule_parts::{Relation, RulePart, allowed_digits, each_part, region_visits};
pub use self::rules::{Clash, clashes, has_each_digit_once, is_invalid, is_solution, is_solution_with};
