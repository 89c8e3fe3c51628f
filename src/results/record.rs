//! One line of a results file, cut into its fields.
//!
//! A nightly run reads a row for each puzzle, and the `csv` crate takes longer over one than the puzzle takes to solve.
//! No field of a results file has a line end in it.

use std::io::{self, BufRead};

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u8x64};

#[derive(Default)]
pub struct ResultsRecord {
    text: String,
    /// Where each field starts, and then where one more would.
    starts: Vec<usize>,
    /// How many lines have been read.
    pub line: u64,
}

impl ResultsRecord {
    /// Takes the next line that is not empty. False at the end of the file.
    pub fn read(&mut self, reader: &mut impl BufRead) -> io::Result<bool> {
        self.text.clear();
        while self.text.is_empty() {
            self.line += 1;
            if reader.read_line(&mut self.text)? == 0 {
                return Ok(false);
            }
            self.text.truncate(self.text.trim_end_matches(['\r', '\n']).len());
        }
        dispatch!(Level::new(), simd => find_starts(simd, self.text.as_bytes(), &mut self.starts));
        Ok(true)
    }

    pub fn fields(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// A field less the quotes around it. A quote inside it is still doubled. Past the last field, it is empty.
    #[inline(always)]
    pub fn get(&self, index: usize) -> &str {
        match self.starts.get(index..).and_then(<[usize]>::first_chunk) {
            Some(&[start, next]) if start + 1 < next => {
                let field = &self.text[start..next - 1];
                if let [b'"', .., b'"'] = field.as_bytes() { &field[1..field.len() - 1] } else { field }
            }
            _ => "",
        }
    }
}

#[inline(always)]
fn find_starts<S: Simd>(simd: S, line: &[u8], starts: &mut Vec<usize>) {
    let (blocks, rest) = line.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    starts.clear();
    starts.push(0);
    // All ones if the blocks so far have left a quote open.
    let mut open = 0u64;
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let bytes = u8x64::from_slice(simd, block);
        // Each bit takes in all those below it, so that it tells whether an odd number of quotes has come.
        let quotes = bytes.simd_eq(b'"').to_bitmask();
        let quoted = [1, 2, 4, 8, 16, 32].into_iter().fold(quotes, |bits, by| bits ^ bits << by) ^ open;
        open = (quoted >> 63).wrapping_neg();
        let mut commas = bytes.simd_eq(b',').to_bitmask() & !quoted;
        while commas != 0 {
            starts.push(64 * index + commas.trailing_zeros() as usize + 1);
            commas &= commas - 1;
        }
    }
    starts.push(line.len() + 1);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_back_what_the_csv_crate_writes() {
        let mut rng = sudokud_samples::Rng::new(1);
        let pieces = ["", "a", ",", "\"", "é", " ", "0123456789012345678901234567890"];
        for style in [csv::QuoteStyle::Necessary, csv::QuoteStyle::Always] {
            let mut field = || (0..rng.below(5)).map(|_| pieces[rng.below(pieces.len())]).collect::<String>();
            let rows: Vec<Vec<String>> = (0..2000).map(|_| (0..9).map(|_| field()).collect()).collect();
            let mut writer = csv::WriterBuilder::new()
                .quote_style(style)
                .terminator(csv::Terminator::CRLF)
                .from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let (bytes, mut record) = (writer.into_inner().unwrap(), ResultsRecord::default());
            let mut bytes = &bytes[..];
            for row in rows {
                assert!(record.read(&mut bytes).unwrap());
                let fields: Vec<_> =
                    (0..record.fields()).map(|at| record.get(at).replace("\"\"", "\"")).collect();
                assert_eq!(fields, row);
            }
            assert!(!record.read(&mut bytes).unwrap());
        }
    }
}
