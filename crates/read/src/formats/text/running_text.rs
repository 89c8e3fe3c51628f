//! Reads text that is no table. A line with a whole grid is written at once. All other lines are held
//! until it is known what follows them, and then read as the rows of grids, as remarks or as faults.

use std::ops::Range;

use super::blocks::{Cutter, block_lines};
use super::held::{HeldLines, MAX_GAP_LINES, Next};
use super::inline::{self, Piece};
use super::line_kind::{LineKind, comment};
use super::line_record::{grid_in_comment, name_before, warn_of_other_size, write_pieces};
use super::plan::TextKind;
use super::remarks::name_and_value;
use crate::formats::apps;
use crate::grid::{Damage, RawGrid};
use crate::limits::as_len;
use crate::note::Note;
use crate::place::{Snippet, TextPlace};
use crate::record::{RecordPart, Records};
use crate::words::{Label, Role, spells_out_rules};

const FLUSH_LINES: usize = 512;
/// This many rows make whole grids of any common size.
const WHOLE_GRID_ROWS: usize = 3600;

#[derive(Clone, Debug)]
struct HeldLine {
    text: Range<usize>,
    place: TextPlace,
    is_quotable: bool,
    kind: LineKind,
    /// It is `id:` in YAML, or one of the ids below that.
    is_among_ids: bool,
}

#[derive(Clone, Debug)]
pub struct TextReader {
    pub kind: TextKind,
    text: String,
    held: Vec<HeldLine>,
    /// How many of the last lines are empty.
    empty_lines: usize,
    /// How many rows have come since the last title or empty line.
    rows_in_run: usize,
    /// When this many lines are held, the first of them are read.
    next_flush: usize,
    is_in_damaged_run: bool,
    cutter: Cutter,
    /// What came before the lines that are held. `None` at the start.
    pub previous: Option<Next>,
}

impl TextReader {
    pub fn new(kind: TextKind) -> Self {
        Self {
            kind,
            text: String::new(),
            held: Vec::new(),
            empty_lines: 0,
            rows_in_run: 0,
            next_flush: FLUSH_LINES,
            is_in_damaged_run: false,
            cutter: Cutter::default(),
            previous: None,
        }
    }

    pub fn held_bytes(&self) -> usize {
        self.text.len() + self.held.len() * size_of::<HeldLine>()
    }

    pub fn has_row_last(&self) -> bool {
        self.held.last().is_some_and(|line| line.kind == LineKind::Content)
    }

    /// The lines that are held, last first.
    pub fn held_lines(&self) -> impl Iterator<Item = Snippet<'_>> {
        self.held.iter().rev().map(|line| self.snippet(line))
    }

    /// Forgets the last `count` lines.
    pub fn take_back(&mut self, count: usize) {
        self.held.truncate(self.held.len() - count);
    }

    fn snippet(&self, line: &HeldLine) -> Snippet<'_> {
        let text = &self.text[line.text.clone()];
        Snippet { text, place: line.place, line: if line.is_quotable { text } else { "" } }
    }

    pub fn read_line(&mut self, line: Snippet, out: &mut Records) {
        let pieces = self.find(line);
        self.read_pieces(line, pieces, out);
    }

    pub fn find<'a>(&self, line: Snippet<'a>) -> Vec<Piece<'a>> {
        let is_short = line.text.len() < self.kind.expected.least_cells && !self.kind.is_list;
        let is_ruling = || !line.text.contains(|symbol: char| symbol.is_alphanumeric() || symbol == '.');
        match is_short
            || is_ruling() && !(self.kind.is_list && line.text.len() == self.kind.expected.size.pow(2))
        {
            true => Vec::new(),
            false => inline::find(line, self.kind.expected),
        }
    }

    /// False unless the line is in an app's format.
    pub fn read_app_line(&mut self, line: Snippet, out: &mut Records) -> bool {
        let Some(puzzle) = comment(line.text).map_or_else(|| apps::parse(line), |_| None) else {
            return false;
        };
        self.flush(Next::ListedPuzzle, out);
        out.at_line(line);
        puzzle.write(&Label::default(), line, out);
        true
    }

    pub fn read_pieces(&mut self, line: Snippet, mut pieces: Vec<Piece>, out: &mut Records) {
        if self.read_app_line(line, out) {
            return;
        }
        let remark = comment(line.text);
        // A list of a rule's cells may look like a grid, or like a damaged one.
        let has_grid = || pieces.iter().any(|piece| piece.content.is_ok());
        let declares_rules = || {
            let text = remark.unwrap_or(line.text);
            let is_declaration =
                |(name, value)| Label::new(name).is(Role::Rules) && !has_grid() || spells_out_rules(value);
            spells_out_rules(text) || name_and_value(text).is_some_and(is_declaration)
        };
        let Some(first) = pieces.first().filter(|_| !declares_rules()) else { return self.hold(line, out) };
        let before = &line.text[..line.offset_of(first.text)];
        // `#12` is an id, and `# 12` a comment.
        if remark.is_some()
            && (name_before(before).len() < 2
                || before.trim_start().contains("# ")
                || !before.starts_with('#'))
        {
            return self.read_comment(line, &pieces, out);
        }
        let is_key_in_yaml = before.starts_with(' ') && before.contains(": ");
        let is_listed = !before.contains(['(', '=', '[', '<', '`'])
            && !before.trim_start().starts_with(['-', '*', '>'])
            && before.split_whitespace().count() <= 3
            && !is_key_in_yaml;
        let is_item = line.text.trim_start().starts_with("- ");
        self.flush(if is_listed { Next::ListedPuzzle } else { Next::OtherPuzzle }, out);
        if is_item {
            out.push(RecordPart::EndOfPuzzle);
        }
        let TextKind { expected, has_solutions, is_list, .. } = self.kind;
        if let [Piece { content: content @ Ok(_), .. }] = &mut pieces[..]
            && has_solutions
            && content.as_ref().is_ok_and(RawGrid::is_full)
        {
            *content = Err(Damage::of_puzzle(Note {
                column: None,
                ..Damage::of_text(line.part(&line.text[..0]), 9).notes.remove(0)
            }));
        }
        if let Some(Piece { content: Ok(grid), .. }) = pieces.first_mut().filter(|_| is_list) {
            warn_of_other_size(grid, expected.size);
        }
        out.at_line(line);
        write_pieces(Label::default(), line, pieces, out);
    }

    /// A puzzle that is commented out is meant to be skipped. One in a heading, or in the middle of a
    /// comment, may not be.
    fn read_comment(&mut self, line: Snippet, pieces: &[Piece], out: &mut Records) {
        let is_commented_out = comment(line.text).is_some_and(|text| text.starts_with(pieces[0].text))
            && !line.text.starts_with("## ");
        if !is_commented_out {
            let grid = pieces.iter().find_map(|it| it.content.as_ref().ok()).filter(|grid| grid.size >= 6);
            grid.into_iter().for_each(|grid| out.warn(grid_in_comment(line, grid)));
            self.hold(line, out);
        }
    }

    fn hold(&mut self, line: Snippet, out: &mut Records) {
        let is_among_ids = match line.text.trim().strip_suffix(':') {
            Some(key) => Label::new(key).is(Role::Id),
            None => {
                line.text.trim_start().starts_with("- ") && self.held.last().is_some_and(|it| it.is_among_ids)
            }
        };
        let kind = if is_among_ids { LineKind::Title } else { LineKind::of(line.text) };
        let is_empty = matches!(kind, LineKind::Gap | LineKind::Bare)
            && line.text.bytes().all(|byte| b",;\t \"".contains(&byte));
        self.empty_lines = if is_empty { self.empty_lines + 1 } else { 0 };
        if self.empty_lines > MAX_GAP_LINES {
            return;
        }
        self.rows_in_run = match kind {
            LineKind::Content => self.rows_in_run + 1,
            // A row of blanks has only walls or commas.
            LineKind::Bare => {
                let is_blank_row = line.text.chars().all(|symbol| " ,;\t|\u{2502}\u{2551}".contains(symbol));
                self.rows_in_run + usize::from(is_blank_row)
            }
            _ => 0,
        };
        let start = self.text.len();
        self.text.push_str(line.text);
        self.held.push(HeldLine {
            text: start..self.text.len(),
            place: line.place,
            is_quotable: !line.line.is_empty(),
            kind,
            is_among_ids,
        });
        // When lines are read must not depend on where the chunks of the file were cut.
        let (held, limit) = (self.held_bytes(), as_len(out.setup.options.limits.lookahead));
        // In a list, each of these lines may become a fault, which takes far more memory than its text.
        let is_full = held > limit || self.kind.is_list && self.held.len() >= WHOLE_GRID_ROWS;
        if is_full && self.rows_in_run.is_multiple_of(WHOLE_GRID_ROWS) || held / 2 > limit {
            self.read_held(self.previous.unwrap_or(Next::OtherPuzzle), out);
        } else if self.held.len() >= self.next_flush && !self.kind.is_list {
            self.read_held(Next::More, out);
        }
    }

    /// Reads the lines that are held, because something that is no row follows them.
    pub fn flush(&mut self, next: Next, out: &mut Records) {
        self.read_held(next, out);
        self.is_in_damaged_run = false;
    }

    /// If more may follow, the last few stay.
    fn read_held(&mut self, next: Next, out: &mut Records) {
        let mut read = 0;
        if !self.held.is_empty() {
            let (mut cutter, mut is_in_damaged_run) =
                (std::mem::take(&mut self.cutter), self.is_in_damaged_run);
            let lines = block_lines(self.held.iter().map(|line| (self.snippet(line), line.kind)));
            let (kind, previous) = (self.kind, self.previous);
            read = HeldLines {
                lines: &lines,
                at: 0,
                uncovered: 0,
                checked_for_givens: 0,
                kind,
                previous,
                next,
                is_in_damaged_run: &mut is_in_damaged_run,
                cutter: &mut cutter,
                out,
            }
            .read();
            (self.cutter, self.is_in_damaged_run) = (cutter, is_in_damaged_run);
            let kept = self.held.get(read).map_or(self.text.len(), |line| line.text.start);
            self.held.drain(..read);
            self.text.drain(..kept);
            self.held.iter_mut().for_each(|line| line.text = line.text.start - kept..line.text.end - kept);
        }
        self.previous = match next {
            Next::More => self.previous.or((read > 0).then_some(Next::OtherPuzzle)),
            next => Some(next),
        };
        self.empty_lines = self.empty_lines.min(self.held.len());
        // A long run of rows is not searched again until it has doubled.
        self.next_flush = 2 * self.held.len() + FLUSH_LINES;
    }
}
