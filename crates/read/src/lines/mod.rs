//! One puzzle a line, among other fields: plain collections, CSV and TSV.

mod fields;
mod plain;
mod plan;
mod table;

pub use fields::{LineScan, scan};
pub use plan::Plan;

use crate::batch::Batch;
use crate::text;

/// Reads the lines that are the batch's text.
pub fn parse(batch: &mut Batch, first_line: u64, plan: &Plan) {
    let end = batch.text().len();
    let (mut start, mut number) = (0, first_line);
    while start < end {
        if plan.is_plain() && number >= plan.first_line {
            (start, number) = plain::parse_run(batch, start..end, number, plan);
            if start == end {
                break;
            }
        }
        let line = &batch.text()[start..end];
        let len = memchr::memchr(b'\n', line).map_or(line.len(), |newline| newline + 1);
        if let Some(found) = plan.read(&text::clean(&line[..len]), number) {
            batch.push(found);
            if plan.table.is_none() {
                batch.join_solution();
            }
        }
        start += len;
        number += 1;
    }
}
