//! The short cut for a list whose lines are all damaged. Their faults are worded only if someone asks for them.

use sudokud_core::grid::size_for;

use super::matcher::{MatchedRun, Position};
use crate::batch::Batch;

/// A note quotes no more of a line than this.
const LONGEST_LINE: usize = 100;
/// A shorter run of digits may be an id, or a row of a large grid.
const SHORTEST_DIGITS: usize = 36;
/// With more letters, it may be in another alphabet.
const MOST_STRAY_LETTERS: usize = 3;

/// Whether a line of a list of 9x9 puzzles is surely one malformed puzzle, whatever stands around it.
/// `is_forced` says that the user has called every line a puzzle.
fn is_damaged(line: &[u8], is_forced: bool) -> bool {
    let count = |is_wanted: fn(u8) -> bool| {
        line.iter().fold(0u8, |sum, &byte| sum.wrapping_add(is_wanted(byte).into())) as usize
    };
    let (len, digits, dots) = (line.len(), count(|byte| byte.is_ascii_digit()), count(|byte| byte == b'.'));
    let letters = count(|byte| byte.is_ascii_lowercase());
    // With few blanks, it may be a map or a solution.
    let has_blanks = || (dots + count(|byte| byte == b'0')) * 3 >= len;
    let is_no_square = || size_for(len).is_none() && (len % 2 == 1 || size_for(len / 2).is_none());
    len == digits + dots + letters
        && match len {
            2..=3 => is_forced && letters > 0 && digits > 0,
            // An `x` may be a blank.
            81 => {
                (1..=MOST_STRAY_LETTERS).contains(&letters)
                    && !line.contains(&b'x')
                    && digits > 0
                    && has_blanks()
            }
            SHORTEST_DIGITS..=LONGEST_LINE => letters == 0 && digits > 0 && has_blanks() && is_no_square(),
            _ => false,
        }
}

/// Reads up to `most` such lines into `batch`.
pub fn read_damaged_lines(
    text: &[u8],
    mut at: Position,
    is_forced: bool,
    most: usize,
    mut batch: Option<&mut Batch>,
) -> MatchedRun {
    let mut run = MatchedRun { count: 0, last: at };
    while let Some(len) = memchr::memchr(b'\n', &text[at.offset..]).filter(|_| run.count < most) {
        let line = &text[at.offset..][..len];
        let bytes = line.strip_suffix(b"\r").unwrap_or(line);
        if !is_damaged(bytes, is_forced) {
            break;
        }
        batch.iter_mut().for_each(|batch| batch.push_damaged_line(at.line, bytes));
        run = MatchedRun { count: run.count + 1, last: at };
        at = Position { offset: at.offset + len + 1, line: at.line + 1 };
    }
    run
}
