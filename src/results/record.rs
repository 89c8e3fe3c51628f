//! Cuts a results file into lines, and those into fields.
//!
//! A nightly run reads a row for each puzzle, and the `csv` crate takes longer over one than the puzzle takes to solve.
//! Most fields are empty, and those cost nothing here. Only a column that a user has added may have a line end in it.

use std::io::{self, Read};
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

/// A merge has a buffer for each shard.
const BUFFER: usize = 64 << 10;
/// So many bytes are looked at together. The buffer has as many to spare at its end.
const BLOCK: usize = 64;

pub struct ResultsRecords<R> {
    source: R,
    buffer: Vec<u8>,
    /// The whole lines in the buffer that have not been cut yet.
    lines: Range<usize>,
    /// How much of the buffer has been read into, and whether that ends inside quotes.
    filled: usize,
    is_in_quotes: bool,
    /// The number of the line that was cut last.
    pub line: u64,
    line_ends: u64,
}

impl<R: Read> ResultsRecords<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            buffer: vec![0; BUFFER + BLOCK],
            lines: 0..0,
            filled: 0,
            is_in_quotes: false,
            line: 0,
            line_ends: 0,
        }
    }

    /// Moves on to the next line that is not empty. False at the end of the file.
    #[inline(always)]
    pub fn find_line(&mut self) -> io::Result<bool> {
        while !self.lines.is_empty() || self.read_lines()? {
            match self.buffer[self.lines.start] {
                b'\n' => self.line_ends += 1,
                b'\r' => {}
                _ => {
                    self.line = self.line_ends + 1;
                    return Ok(true);
                }
            }
            self.lines.start += 1;
        }
        Ok(false)
    }

    fn read_lines(&mut self) -> io::Result<bool> {
        self.buffer.copy_within(self.lines.end..self.filled, 0);
        (self.filled, self.lines) = (self.filled - self.lines.end, 0..0);
        while self.lines.is_empty() {
            self.buffer.resize(self.buffer.len().max(2 * self.filled + BLOCK), 0);
            let (before, end) = (self.filled, self.buffer.len() - BLOCK);
            self.filled += self.source.read(&mut self.buffer[before..end])?;
            if self.filled == 0 {
                return Ok(false);
            } else if self.filled == before {
                // The last line has no end.
                self.buffer[before] = b'\n';
                (self.filled, self.lines.end) = (before + 1, before + 1);
                break;
            }
            let new = &self.buffer[before..self.filled];
            self.is_in_quotes ^= memchr::memchr_iter(b'"', new).count() % 2 == 1;
            let mut is_in_quotes = self.is_in_quotes;
            let last_end = memchr::memrchr2_iter(b'\n', b'"', new).find(|&at| {
                is_in_quotes ^= new[at] == b'"';
                new[at] == b'\n' && !is_in_quotes
            });
            self.lines.end = last_end.map_or(0, |at| before + at + 1);
        }
        Ok(true)
    }

    /// Cuts the line that was found, and returns its number of fields, or `None` if a quote is never closed. `take` is
    /// shown the index of each field that is not empty, and its place in [`Self::bytes`].
    #[inline(always)]
    pub fn cut<S: Simd>(&mut self, simd: S, mut take: impl FnMut(usize, Range<usize>)) -> Option<usize> {
        let (mut at, mut fields, mut field_start) = (self.lines.start, 0, self.lines.start);
        // All ones if the blocks so far have left a quote open.
        let mut open = 0u64;
        while at < self.lines.end {
            let bytes = u8x64::from_slice(simd, &self.buffer[at..at + BLOCK]);
            // Each bit takes in all those below it, so that it tells whether an odd number of quotes has come.
            let quotes = bytes.simd_eq(b'"').to_bitmask();
            let quoted = [1, 2, 4, 8, 16, 32].into_iter().fold(quotes, |bits, by| bits ^ bits << by) ^ open;
            open = (quoted >> 63).wrapping_neg();
            let feeds = bytes.simd_eq(b'\n').to_bitmask();
            let line_ends = (feeds | bytes.simd_eq(b'\r').to_bitmask()) & !quoted;
            let in_line = line_ends ^ line_ends.wrapping_sub(1);
            self.line_ends += u64::from((feeds & quoted & in_line).count_ones());
            let ends = (bytes.simd_eq(b',').to_bitmask() & !quoted | line_ends) & in_line;
            let start_after =
                |ends: u64| if ends == 0 { field_start } else { at + BLOCK - ends.leading_zeros() as usize };
            let mut filled_ends = ends & !(ends << 1 | u64::from(field_start == at));
            while filled_ends != 0 {
                let earlier = ends & !filled_ends & (filled_ends - 1);
                let end = at + filled_ends.trailing_zeros() as usize;
                take(fields + earlier.count_ones() as usize, start_after(earlier)..end);
                filled_ends &= filled_ends - 1;
            }
            (fields, field_start) = (fields + ends.count_ones() as usize, start_after(ends));
            if line_ends != 0 {
                // What lies past the lines is left from earlier ones.
                (field_start <= self.lines.end).then_some(())?;
                self.lines.start = field_start - 1;
                return Some(fields);
            }
            at += BLOCK;
        }
        None
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer
    }
}

/// A field less the quotes around it. A quote inside it is still doubled.
#[inline(always)]
pub fn unquoted(field: &[u8]) -> &[u8] {
    if let [b'"', inner @ .., b'"'] = field { inner } else { field }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// Each line's number, and its fields.
    fn cut_all(bytes: &[u8]) -> Vec<(u64, Vec<String>)> {
        let (mut records, mut lines) = (ResultsRecords::new(bytes), Vec::new());
        while records.find_line().unwrap() {
            let mut filled = Vec::new();
            let count =
                dispatch!(Level::new(), simd => records.cut(simd, |index, at| filled.push((index, at))));
            let mut fields = vec![String::new(); count.unwrap()];
            for (index, place) in filled {
                assert!(!place.is_empty());
                fields[index] =
                    str::from_utf8(unquoted(&records.bytes()[place])).unwrap().replace("\"\"", "\"");
            }
            lines.push((records.line, fields));
        }
        lines
    }

    #[test]
    fn it_reads_back_what_the_csv_crate_writes() {
        let mut rng = sudokud_samples::Rng::new(1);
        let pieces = ["", "a", ",", "\"", "é", " ", "\n", "\r\n", "0123456789012345678901234567890"];
        for (style, end) in [
            (csv::QuoteStyle::Necessary, csv::Terminator::Any(b'\n')),
            (csv::QuoteStyle::Always, csv::Terminator::CRLF),
        ] {
            let mut field = || (0..rng.below(5)).map(|_| pieces[rng.below(pieces.len())]).collect::<String>();
            let mut rows: Vec<Vec<String>> = (0..2000).map(|_| (0..9).map(|_| field()).collect()).collect();
            rows[1000][3] = "a,".repeat(2 * BUFFER);
            let mut writer =
                csv::WriterBuilder::new().quote_style(style).terminator(end).from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let mut next_line = 1;
            let numbered = |row: Vec<String>| {
                let lines = 1 + row.concat().matches('\n').count() as u64;
                next_line += lines;
                (next_line - lines, row)
            };
            assert!(cut_all(&writer.into_inner().unwrap()) == Vec::from_iter(rows.into_iter().map(numbered)));
        }
    }

    #[test]
    fn a_quote_that_is_never_closed_ends_no_line() {
        for rest in [0, 1, 60, BUFFER, 3 * BUFFER] {
            let text = format!("{}a,\"{}", "\"b\"\n".repeat(20), "c\n".repeat(rest));
            let mut records = ResultsRecords::new(text.as_bytes());
            while records.find_line().unwrap()
                && dispatch!(Level::new(), simd => records.cut(simd, |_, _| {})).is_some()
            {}
            assert_eq!((records.line, records.lines.is_empty()), (21, false), "{rest}");
        }
    }

    #[test]
    fn empty_lines_are_counted_and_the_last_needs_no_end() {
        for len in [1, BUFFER - 8, BUFFER - 7, BUFFER - 6, BUFFER] {
            let last = "b".repeat(len);
            let expected = [(2, vec!["a".into(), String::new()]), (4, vec![last.clone()])];
            assert!(cut_all(format!("\na,\r\n\r\n{last}").as_bytes()) == expected, "{len}");
        }
    }
}
