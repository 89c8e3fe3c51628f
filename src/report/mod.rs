//! Outcomes as text, JSON, CSV, HTML and JUnit XML.

pub mod csv;
mod escape;
pub mod explain;
pub mod html;
pub mod json;
pub mod junit;
mod sinks;
mod staged;
pub mod text;
mod trace;
mod write_behind;

pub use escape::{markup, printable};
pub use sinks::Sinks;
pub use staged::Staged;
pub use write_behind::WriteBehind;

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 puzzle`, `2 puzzles`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}
