//! The fast path for the lines that large collections are made of: 81 cells, and perhaps a solution,
//! a map or a short remark. It takes a line only if the general path would surely read it the same way.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u8x32};
use sudokud_core::grid::{self, Layout, PuzzleRef};

use super::plan::Plan;
use crate::batch::Batch;

/// Reads plain lines from the start of `range`. Returns the offset and the
/// number of the first line that it left.
pub fn parse_run(batch: &mut Batch, range: Range<usize>, number: u64, plan: &Plan) -> (usize, u64) {
    dispatch!(Level::new(), simd => run(simd, batch, range, number, plan))
}

#[inline(always)]
fn run<S: Simd>(
    simd: S,
    batch: &mut Batch,
    range: Range<usize>,
    mut number: u64,
    plan: &Plan,
) -> (usize, u64) {
    let mut start = range.start;
    let (mut givens, mut solution) = ([0; 81], [0; 81]);
    let layout = Layout::standard(9);
    loop {
        let line = &batch.text()[start..range.end];
        let Some(has_blanks) = cells(simd, line, &mut givens) else { break };
        let rest = &line[81..];
        let separated = rest.first().is_some_and(|&byte| plan.separates(byte));
        let mut map = None;
        let (len, stated) =
            if let Some(end) = line_end(rest).filter(|_| !plan.has_solutions && plan.table.is_none()) {
                (81 + end, None)
            } else if separated
                && cells(simd, &rest[1..], &mut solution).is_some()
                && let Some(end) = line_end(&rest[82..])
                && grid::is_solution(PuzzleRef { givens: &givens, layout }, &solution)
            {
                (163 + end, Some(&solution))
            } else if separated
                && has_blanks
                && plan.table.is_none()
                && let Some(len) = remark(&rest[1..])
                && let Some(end) = line_end(&rest[1 + len..])
            {
                (82 + len + end, None)
            } else if separated
                && has_blanks
                && plan.table.is_none()
                && let Some(end) = rest.get(82..).and_then(line_end)
                && let Some(layout) = whole_regions(&rest[1..82])
            {
                map = Some(layout);
                (163 + end, None)
            } else {
                break;
            };
        batch.push_classic(number, start, &givens, stated, map);
        if !has_blanks {
            batch.join_solution();
        }
        start += len;
        number += 1;
    }
    (start, number)
}

/// Decodes 81 digits and dots, and says whether any is a blank.
#[inline(always)]
fn cells<S: Simd>(simd: S, text: &[u8], digits: &mut [u8; 81]) -> Option<bool> {
    let text = text.get(..81)?;
    let (mut lowest, mut highest) = (u8x32::splat(simd, 9), u8x32::splat(simd, 0));
    for start in [0, 32, 49] {
        let bytes = u8x32::from_slice(simd, &text[start..start + 32]);
        let values = bytes.simd_eq(b'.').select(u8x32::splat(simd, 0), bytes - b'0');
        (lowest, highest) = (lowest.min(values), highest.max(values));
        values.store_slice(&mut digits[start..start + 32]);
    }
    if highest.simd_gt(9).any_true() { None } else { Some(lowest.simd_eq(0).any_true()) }
}

#[inline(always)]
fn line_end(text: &[u8]) -> Option<usize> {
    match text {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    }
}

/// The length of a rating or a count: numbers too short to be any kind of grid.
#[inline(always)]
fn remark(text: &[u8]) -> Option<usize> {
    text.iter()
        .take(16)
        .position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b' ' | b'\t' | b',' | b';' | b':'))
}

/// A map of capital letters that calls for no error and no warning.
fn whole_regions(labels: &[u8]) -> Option<Layout> {
    let layout = labels
        .iter()
        .all(u8::is_ascii_uppercase)
        .then(|| Layout::from_keys(labels, |key| char::from(key).into()))??;
    layout.split_regions().is_empty().then_some(layout)
}
