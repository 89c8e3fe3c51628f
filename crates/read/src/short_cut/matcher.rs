//! Reads the records that match a pattern.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u8x32};
use sudokud_core::grid::Layout;

use super::steps::{MAX_ID, MAX_WORD, Pattern, Spread, Step, is_word_byte};
use crate::batch::{Batch, ClassicPuzzle, PackedRange};
use crate::grid::has_patches;
use crate::record::InputRange;
use crate::words;

/// A 9x9 grid with this many blanks is surely no map and no solution.
const PLENTY_OF_BLANKS: u32 = 19;

/// The start of a record.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub offset: usize,
    pub line: u64,
}

/// Some records in a row that match.
pub struct MatchedRun {
    pub count: usize,
    pub last: Position,
}

/// Where the record at `offset` ends, if it matches.
pub fn end_of_record(pattern: &Pattern, text: &[u8], offset: usize) -> Option<usize> {
    dispatch!(Level::new(), simd => Matcher::new(pattern, text).read_record(simd, offset))
}

/// Reads records into `batch`, until one does not match or starts after the offset `limit`.
pub fn read_run(
    pattern: &Pattern,
    text: &[u8],
    start: Position,
    limit: usize,
    batch: Option<&mut Batch>,
) -> MatchedRun {
    dispatch!(Level::new(), simd => Matcher::new(pattern, text).read_run(simd, start, limit, batch))
}

struct Matcher<'a> {
    pattern: &'a Pattern,
    text: &'a [u8],
    /// What the last record holds.
    givens: [u8; 81],
    blank: u8,
    stated: Option<[u8; 81]>,
    id: Range<usize>,
    layout: Option<Arc<Layout>>,
    /// The text of `layout`. Many files repeat one map.
    labels: &'a [u8],
    /// Some words that are known to change nothing, such as levels of difficulty.
    inert: [&'a [u8]; 32],
}

/// Decodes 81 digits and blanks, and counts the blanks. `None` if there is any other byte.
#[inline(always)]
fn decode<S: Simd>(simd: S, text: &[u8; 81], blank: u8, digits: &mut [u8; 81]) -> Option<u32> {
    let (zero, mut highest, mut blanks) = (u8x32::splat(simd, 0), u8x32::splat(simd, 0), 0);
    // The last two vectors overlap.
    for (start, overlap) in [(0, 0), (32, 0), (49, 15)] {
        let bytes = u8x32::from_slice(simd, &text[start..start + 32]);
        let is_blank = bytes.simd_eq(blank);
        highest = highest.max(is_blank.select(zero, bytes - b'1'));
        blanks += (is_blank.to_bitmask() >> overlap).count_ones();
        is_blank.select(zero, bytes - b'0').store_slice(&mut digits[start..start + 32]);
    }
    (!highest.simd_gt(8).any_true()).then_some(blanks)
}

/// The 81 cells at the start of `text`, and how many bytes they take.
#[inline(always)]
fn gather<'a>(
    text: &'a [u8],
    spread: Option<&Spread>,
    buffer: &'a mut [u8; 81],
) -> Option<(&'a [u8; 81], usize)> {
    let Some(spread) = spread else { return Some((text.first_chunk()?, 81)) };
    let text = text.get(..spread.text.len())?;
    let bytes = text.iter().zip(&spread.text).zip(&spread.fixed);
    (bytes.fold(0, |changed, ((byte, own), fixed)| changed | (byte ^ own) & fixed) == 0).then_some(())?;
    buffer.iter_mut().zip(spread.offsets).for_each(|(cell, offset)| *cell = text[usize::from(offset)]);
    Some((buffer, text.len()))
}

#[inline(always)]
fn line_end_len(text: &[u8]) -> Option<usize> {
    match text {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    }
}

/// A map that calls for no error and no warning.
fn whole_regions(labels: &[u8]) -> Option<Layout> {
    labels.iter().all(u8::is_ascii_uppercase).then_some(())?;
    Layout::from_keys(labels, |key| char::from(key).into()).filter(|layout| layout.split_regions().is_empty())
}

impl<'a> Matcher<'a> {
    #[inline(always)]
    fn new(pattern: &'a Pattern, text: &'a [u8]) -> Self {
        Self {
            pattern,
            text,
            givens: [0; 81],
            blank: b'.',
            stated: None,
            id: 0..0,
            layout: None,
            labels: &[],
            inert: Default::default(),
        }
    }

    #[inline(always)]
    fn read_run<S: Simd>(
        &mut self,
        simd: S,
        mut at: Position,
        limit: usize,
        mut batch: Option<&mut Batch>,
    ) -> MatchedRun {
        let mut run = MatchedRun { count: 0, last: at };
        let is_bare =
            matches!(self.pattern.steps[..], [Step::Givens(None), Step::LineEnd]) && !self.pattern.is_full;
        while at.offset <= limit
            && let Some(end) = self.read_record(simd, at.offset)
        {
            if let Some(batch) = &mut batch {
                batch.push_classic(ClassicPuzzle {
                    line: at.line + self.pattern.lines_before_cells,
                    range: self.range_of(at, end),
                    id: &self.text[self.id.clone()],
                    givens: &self.givens,
                    blank: self.blank,
                    stated: self.stated.as_ref(),
                    lines_to_solution: self.pattern.lines_to_solution,
                    layout: self.layout.clone(),
                });
            }
            run = MatchedRun { count: run.count + 1, last: at };
            at = Position { offset: end, line: at.line + self.pattern.lines };
            if let Some(batch) = batch.as_mut().filter(|_| is_bare) {
                at = self.read_bare_lines(simd, at, batch, &mut run);
            }
        }
        run
    }

    #[inline(always)]
    fn range_of(&self, start: Position, end: usize) -> PackedRange {
        match &self.pattern.range {
            InputRange::Bytes(bytes) => {
                let start = start.offset as u64 + bytes.start;
                PackedRange { start, len: (end as u64 - start) as u32, is_bytes: true }
            }
            lines => {
                let lines = lines.lines();
                PackedRange {
                    start: start.line + lines.start,
                    len: (lines.end - lines.start) as u32,
                    is_bytes: false,
                }
            }
        }
    }

    /// The commonest pattern has a loop of its own. Any line that it leaves is then tried step by step.
    #[inline(always)]
    fn read_bare_lines<S: Simd>(
        &self,
        simd: S,
        mut at: Position,
        batch: &mut Batch,
        run: &mut MatchedRun,
    ) -> Position {
        while let Some((cells, rest)) = self.text[at.offset..].split_first_chunk()
            && let Some(end) = line_end_len(rest)
            && batch.push_bare(
                at.line,
                self.blank,
                #[inline(always)]
                |givens| decode(simd, cells, self.blank, givens) >= Some(PLENTY_OF_BLANKS),
            )
        {
            *run = MatchedRun { count: run.count + 1, last: at };
            at = Position { offset: at.offset + cells.len() + end, line: at.line + 1 };
        }
        at
    }

    #[inline(always)]
    fn read_record<S: Simd>(&mut self, simd: S, mut at: usize) -> Option<usize> {
        let (text, mut buffer) = (self.text, [0; 81]);
        for step in &self.pattern.steps {
            let rest = text.get(at..)?;
            at += match step {
                Step::Givens(spread) => {
                    let (cells, len) = gather(rest, spread.as_deref(), &mut buffer)?;
                    self.read_givens(simd, cells).map(|()| len)?
                }
                Step::LineEnd => line_end_len(rest)?,
                Step::Literal(literal) => match literal[..] {
                    [byte] => (rest.first() == Some(&byte)).then_some(1)?,
                    _ => rest.starts_with(literal).then_some(literal.len())?,
                },
                &Step::Number { is_whole } => {
                    rest.first()?.is_ascii_digit().then_some(())?;
                    rest.iter()
                        .take(MAX_WORD)
                        .position(|&byte| !(byte.is_ascii_digit() || byte == b'.' && !is_whole))?
                }
                &Step::Word { may_have_spaces, is_id } => self.read_word(rest, may_have_spaces, is_id)?,
                Step::IdStart => {
                    self.id.start = at;
                    0
                }
                Step::IdEnd => {
                    self.id.end = at;
                    0
                }
                Step::Solution(spread) => {
                    let (cells, len) = gather(rest, spread.as_deref(), &mut buffer)?;
                    (decode(simd, cells, b'.', self.stated.get_or_insert([0; 81]))? == 0).then_some(len)?
                }
                Step::Map => {
                    let labels = rest.get(..81)?;
                    if labels != self.labels {
                        (self.layout, self.labels) = (Some(whole_regions(labels)?.into()), labels);
                    }
                    81
                }
            };
        }
        // Any other full grid may be a map, or a puzzle of its own.
        let changes = |stated: &[u8; 81]| {
            self.givens
                .iter()
                .zip(stated)
                .fold(false, |any, (&given, &digit)| any | ((given != 0) & (given != digit)))
        };
        self.stated
            .as_ref()
            .is_none_or(|stated| !changes(stated) && !has_patches(stated, 9, |_| false))
            .then_some(at)
    }

    #[inline(always)]
    fn read_givens<S: Simd>(&mut self, simd: S, cells: &[u8; 81]) -> Option<()> {
        let mut blanks = decode(simd, cells, self.blank, &mut self.givens);
        if blanks.is_none() {
            self.blank = if self.blank == b'.' { b'0' } else { b'.' };
            blanks = decode(simd, cells, self.blank, &mut self.givens);
        }
        let is_puzzle = match blanks? {
            PLENTY_OF_BLANKS.. if !self.pattern.is_full => true,
            // With few blanks, it may be a map or a solution.
            blanks => {
                (blanks == 0) == self.pattern.is_full && !has_patches(&self.givens, 9, |digit| digit == 0)
            }
        };
        is_puzzle.then_some(())
    }

    #[inline(always)]
    fn read_word(&mut self, text: &'a [u8], may_have_spaces: bool, is_id: bool) -> Option<usize> {
        let len = text
            .iter()
            .take(MAX_ID)
            .position(|&byte| !(is_word_byte(byte) || may_have_spaces && byte == b' '))?;
        let word = &text[..len];
        let (&first, &last) = word.first().zip(word.last())?;
        let slot = (len + usize::from(first)) % self.inert.len();
        // Numbers and hashes are no known words.
        let is_hex = word.iter().fold(true, |all, byte| all & matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        if is_hex && (len < MAX_WORD || is_id) && (len > 1 || first <= b'9') || self.inert[slot] == word {
            return Some(len);
        }
        let letters = word.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
        // A longer text with few letters may be a damaged grid.
        let is_no_grid =
            len < MAX_WORD || is_id || len <= 40 && letters * 4 >= len && ![16, 25].contains(&len);
        let is_plain = first.is_ascii_alphanumeric() && last != b' ' && len > 1 && is_no_grid;
        let word_text =
            str::from_utf8(word).ok().filter(|text| is_plain && !crate::grid::is_rounded(text))?;
        words::is_inert(word_text).then_some(())?;
        self.inert[slot] = if len < MAX_WORD && !word.contains(&b' ') { word } else { self.inert[slot] };
        Some(len)
    }
}
