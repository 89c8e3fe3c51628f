//! Reads text that is no table. A line with a whole grid is passed on at once. All other lines are held
//! until it is known what follows them, and then read as the rows of grids, as remarks or as faults.

use std::ops::Range;

use sudokud_core::grid::BoxShape;

use super::blocks::{BlockLine, Cutter, Surroundings, diagnose};
use super::inline::{self, Expected, Piece, is_separator};
use super::line::{LineKind, comment, row_part};
use super::remarks::{is_prose, name_and_value, read_remark};
use crate::apps;
use crate::assemble::{Assembler, Content, SectionKind};
use crate::grid::{Damage, RawGrid};
use crate::note::{Note, WarningKind};
use crate::place::{Locator, Snippet, TextPlace};
use crate::words::{Label, Role};

/// No row is this long.
const MAX_ROW_BYTES: usize = 4096;
/// More empty lines than this in a row cannot be part of any grid, so they are not kept.
const MAX_GAP_LINES: usize = 26;
/// The most lines that a grid takes, with rulings and gaps.
const MAX_GRID_LINES: usize = 60;

/// What the start of a text says about all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextKind {
    pub expected: Expected,
    /// It has one puzzle a line.
    pub is_list: bool,
    /// Its puzzles stand among other text, so a line between them is no fault.
    pub is_embedded: bool,
    /// Most lines state a solution, so a lone full grid has lost its puzzle.
    pub has_solutions: bool,
    /// The user has said that every line is a puzzle.
    pub is_forced: bool,
    pub is_sheet: bool,
}

impl TextKind {
    pub const EMBEDDED: Self = Self {
        expected: Expected::AMONG_ROWS,
        is_list: false,
        is_embedded: true,
        has_solutions: false,
        is_forced: false,
        is_sheet: false,
    };
}

#[derive(Clone, Debug)]
struct HeldLine {
    text: Range<usize>,
    place: TextPlace,
    is_quotable: bool,
    kind: LineKind,
}

/// What follows the lines that are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// A line of a plain list.
    ListedPuzzle,
    OtherPuzzle,
    /// It is not known yet.
    More,
    End,
}

#[derive(Clone, Debug)]
pub struct Prose {
    pub kind: TextKind,
    text: String,
    held: Vec<HeldLine>,
    /// How many of the last lines are empty.
    empty_lines: usize,
    cutter: Cutter,
    /// What came before the lines that are held. `None` at the start.
    pub previous: Option<Next>,
}

/// The id or the name in front of a grid.
pub fn name_before(text: &str) -> &str {
    text.trim_matches(is_separator)
}

impl Prose {
    pub fn new(kind: TextKind) -> Self {
        Self {
            kind,
            text: String::new(),
            held: Vec::new(),
            empty_lines: 0,
            cutter: Cutter::default(),
            previous: None,
        }
    }

    pub fn held_bytes(&self) -> usize {
        self.text.len() + self.held.len()
    }

    /// Whether a grid may have ended in the last `count` lines.
    pub fn has_recent_break(&self, count: usize) -> bool {
        self.held.iter().rev().take(count).any(|line| line.kind != LineKind::Content)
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

    pub fn read_line(&mut self, line: Snippet, out: &mut Assembler) {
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

    pub fn read_pieces(&mut self, line: Snippet, mut pieces: Vec<Piece>, out: &mut Assembler) {
        let remark = comment(line.text);
        if remark.is_none() && apps::is_app_text(line) {
            self.flush(Next::ListedPuzzle, out);
            apps::read(&Label::default(), line, out);
            return;
        }
        let Some(first) = pieces.first() else { return self.hold(line) };
        let before = &line.text[..line.offset_of(first.text)];
        // `#12` is an id, and `# 12` a comment.
        if remark.is_some()
            && (name_before(before).len() < 2
                || before.trim_start().contains("# ")
                || !before.starts_with('#'))
        {
            return self.read_comment(line, &pieces, out);
        }
        let is_listed = !before.contains(['(', '=', '[', '<', '`'])
            && !before.trim_start().starts_with(['-', '*', '>'])
            && before.split_whitespace().count() <= 3;
        let is_item = line.text.trim_start().starts_with("- ");
        self.flush(if is_listed { Next::ListedPuzzle } else { Next::OtherPuzzle }, out);
        if is_item {
            out.end_puzzle();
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
        pass_pieces(Label::default(), line, pieces, out);
    }

    /// A puzzle that is commented out is meant to be skipped. One in the middle of a comment may not be.
    fn read_comment(&mut self, line: Snippet, pieces: &[Piece], out: &mut Assembler) {
        let is_commented_out = comment(line.text).is_some_and(|text| text.starts_with(pieces[0].text));
        if let Some(grid) = pieces
            .iter()
            .find_map(|it| it.content.as_ref().ok())
            .filter(|it| !is_commented_out && it.size >= 6)
        {
            out.warn(grid_in_comment(line, grid));
            self.hold(line);
        }
    }

    fn hold(&mut self, line: Snippet) {
        let kind = LineKind::of(line.text);
        let is_empty = matches!(kind, LineKind::Gap | LineKind::Bare)
            && line.text.bytes().all(|byte| b",;\t \"".contains(&byte));
        self.empty_lines = if is_empty { self.empty_lines + 1 } else { 0 };
        if self.empty_lines <= MAX_GAP_LINES {
            let start = self.text.len();
            self.text.push_str(
                &line.text[..line.text.floor_char_boundary(if kind == LineKind::Content {
                    MAX_ROW_BYTES * 8
                } else {
                    usize::MAX
                })],
            );
            self.held.push(HeldLine {
                text: start..self.text.len(),
                place: line.place,
                is_quotable: !line.line.is_empty(),
                kind,
            });
        }
    }

    /// Reads the lines that are held. If more may follow, the last few stay.
    pub fn flush(&mut self, next: Next, out: &mut Assembler) {
        let previous = self.previous;
        if !self.held.is_empty() {
            let mut cutter = std::mem::take(&mut self.cutter);
            let block_line = |line| {
                let whole = self.snippet(line);
                BlockLine { whole, row: row_part(whole.text), kind: line.kind }
            };
            let mut lines: Vec<_> = self.held.iter().map(block_line).collect();
            for at in 0..lines.len() {
                let is_alike = |other: Option<&BlockLine>| {
                    other.is_some_and(|it| it.row.len() == lines[at].row.len() && it.kind != LineKind::Title)
                };
                let is_row =
                    lines[at].row.len() >= 10 && is_alike(lines.get(at + 1)) && is_alike(lines.get(at + 2));
                if lines[at].kind == LineKind::SmallWords
                    && (is_row
                        || at > 0
                            && lines[at - 1].kind == LineKind::Content
                            && lines[at].row.len() >= 10
                            && is_alike(lines.get(at - 1)))
                {
                    lines[at].kind = LineKind::Content;
                }
            }
            let read =
                HeldLines { lines: &lines, at: 0, kind: self.kind, previous, next, cutter: &mut cutter, out }
                    .read();
            self.cutter = cutter;
            self.previous = previous.or((read > 0).then_some(Next::OtherPuzzle));
            let kept = self.held.get(read).map_or(self.text.len(), |line| line.text.start);
            self.held.drain(..read);
            self.text.drain(..kept);
            self.held.iter_mut().for_each(|line| line.text = line.text.start - kept..line.text.end - kept);
        }
        self.previous = if next == Next::More { self.previous } else { Some(next) };
        self.empty_lines = self.empty_lines.min(self.held.len());
    }
}

fn grid_in_comment(line: Snippet, grid: &RawGrid) -> crate::note::Warning {
    let message =
        "This grid is in a comment, so it was not checked. If it is a puzzle, give it a line of its own.";
    WarningKind::IgnoredField.at(Snippet { place: grid.place, ..line }.note(message))
}

pub fn warn_of_other_size(grid: &mut RawGrid, usual: usize) {
    let size = grid.size;
    if size != usual {
        let message = format!(
            "This was read as a {size}x{size} puzzle, among {usual}x{usual} ones. If it is one of those, restore its missing cells."
        );
        grid.warn(WarningKind::MixedSizes.at(Note::at_line(grid.place.line, message)));
    }
}

/// Passes on the grids of one line as a record. The text in front of each is its name.
pub fn pass_pieces(label: Label, line: Snippet, pieces: Vec<Piece>, out: &mut Assembler) {
    let is_value = !label.name.is_empty();
    out.open(SectionKind::Record, label);
    let (mut end, mut locator) = (0, Locator::new(line.place));
    let mut is_comment = false;
    for Piece { text, content } in pieces {
        let before = line.text.get(end..line.offset_of(text)).unwrap_or("");
        is_comment |= end > 0 && (before.contains("# ") || before.contains(" // "));
        let between = Snippet { text: before, place: locator.move_to(line.text, end), ..line };
        end = line.offset_of(text) + text.len();
        match content {
            Ok(grid) if is_comment && grid.size >= 6 && !grid.is_full() => {
                out.warn(grid_in_comment(line, &grid))
            }
            Err(_) if is_comment => {}
            content => {
                read_properties(between, false, out);
                let name = name_before(before);
                out.grid(Label { is_id: !is_value && !name.is_empty(), ..Label::new(name) }, content);
            }
        }
    }
    read_properties(
        Snippet { text: &line.text[end..], place: locator.move_to(line.text, end), ..line },
        true,
        out,
    );
    out.close(line.place);
}

/// The text beside a grid may declare or mention a rule.
fn read_properties(text: Snippet, is_remark: bool, out: &mut Assembler) {
    let pairs = text.text.split([',', ';', '&', '#', '\t']).filter(|part| part.contains([':', '=']));
    let mut has_declared = false;
    for (name, value) in pairs.filter_map(name_and_value) {
        let label = Label::new(name.rsplit(' ').next().unwrap_or(name));
        if matches!(label.role, Role::Rules | Role::Kind | Role::Rule | Role::Unrelated) && !value.is_empty()
        {
            out.property(&label, Snippet { text: value, ..text });
            has_declared = true;
        }
    }
    if is_remark && !has_declared {
        out.remark(text);
    }
}

/// One pass over the lines that were held.
struct HeldLines<'a, 'text> {
    lines: &'a [BlockLine<'text>],
    /// The first line that is not yet read.
    at: usize,
    kind: TextKind,
    previous: Option<Next>,
    next: Next,
    cutter: &'a mut Cutter,
    out: &'a mut Assembler,
}

impl HeldLines<'_, '_> {
    /// Returns how many lines it has read.
    fn read(mut self) -> usize {
        let lines = self.lines;
        let is_whole = self.previous.is_none() && self.next == Next::End;
        let content =
            || lines.iter().filter(|line| line.kind == LineKind::Content).map(|line| line.row.len());
        let widest_line = is_whole.then(|| content().max().unwrap_or(0));
        let limit =
            if self.next == Next::More { lines.len().saturating_sub(MAX_GRID_LINES) } else { lines.len() };
        while let Some(first) = (self.at..limit).find(|&at| self.may_start_grid(at, widest_line == Some(0))) {
            if let Some(grid) = classic_grid(lines, self.at, first) {
                self.pass_remarks(first, true);
                self.out.grid(Label::default(), Ok(grid));
                self.at = first + 9;
                continue;
            }
            let from = first.saturating_sub(MAX_GAP_LINES).max(self.at);
            let around = Surroundings {
                is_sheet: self.kind.is_sheet,
                is_edge: from == 0,
                widest_line: widest_line.filter(|_| content().nth(1).is_none() || lines[first].row.len() > 1),
            };
            match self.cutter.cut(&lines[from..], first - from, around) {
                // More rows may touch the last of these.
                Some(cut) if from + cut.end > limit && self.next == Next::More && self.at > 0 => {
                    return self.at;
                }
                Some(cut) => self.pass_grids(cut.grids, cut.across, from + cut.start..from + cut.end),
                None if self.pass_damage(first, limit) => {}
                None => return self.at,
            }
        }
        // The last lines may be the title and the blank rows of a grid that is still to come.
        let end = if self.next == Next::More {
            limit.saturating_sub(MAX_GAP_LINES).max(self.at)
        } else {
            lines.len()
        };
        self.pass_remarks(end, false);
        end
    }

    fn may_start_grid(&self, at: usize, has_only_blanks: bool) -> bool {
        let line = self.lines[at];
        let is_blank_row =
            |other: &BlockLine| other.kind == LineKind::Bare && other.row.len() == line.row.len();
        match line.kind {
            LineKind::Content => true,
            // An empty grid has no content. Empty rows of a spreadsheet are not one.
            LineKind::Bare if line.row.contains(['-', '_']) => {
                has_only_blanks || self.lines[at..].iter().take(4).filter(|it| is_blank_row(it)).count() == 4
            }
            LineKind::Gap => has_only_blanks && at == 0 && line.row.len() == self.lines.len(),
            _ => false,
        }
    }

    fn is_between_listed(&self) -> bool {
        let is_between =
            self.previous == Some(Next::ListedPuzzle) && matches!(self.next, Next::ListedPuzzle | Next::More);
        self.kind.is_list && (self.kind.is_forced || is_between && !self.kind.is_embedded)
    }

    fn pass_remarks(&mut self, end: usize, has_grid_after: bool) {
        // Remarks that touch the grid before them, and are set apart from the next, belong to that one.
        let mut is_trailer = self.at > 0 || self.previous.is_some();
        // In YAML, the rules may stand on the lines below their key.
        let mut rules_key: Option<(Label, usize)> = None;
        for index in self.at..end {
            let BlockLine { whole, kind, .. } = self.lines[index];
            let (text, indent) = (whole.text.trim_start(), whole.text.len() - whole.text.trim_start().len());
            let starts_item =
                text.starts_with("- ") && text.contains(':') || text.starts_with("[[") || text == "---";
            rules_key =
                rules_key.filter(|(_, outer)| indent > *outer || indent == *outer && text.starts_with("- "));
            if is_trailer && (kind == LineKind::Gap || starts_item && rules_key.is_none()) {
                self.out.end_puzzle();
            }
            is_trailer &= !matches!(kind, LineKind::Gap | LineKind::Comment) && !starts_item;
            match (kind, &rules_key) {
                (LineKind::Gap | LineKind::Bare, _) => {}
                (_, Some((label, _))) => {
                    let (name, value) = name_and_value(text).unwrap_or(("", text.trim_start_matches("- ")));
                    let is_named = matches!(Label::new(name).role, Role::Kind | Role::Id) || name.is_empty();
                    if value.is_empty() || crate::words::is_on(value) {
                        self.out.property(label, whole.part(if is_named { value } else { name }));
                    }
                }
                _ if kind != LineKind::Comment
                    && self.is_between_listed()
                    && !has_grid_after
                    && !is_prose(text) =>
                {
                    self.pass_stray(whole)
                }
                _ => {
                    let key = text.strip_suffix(':').map(Label::new).filter(|key| key.role == Role::Rules);
                    rules_key = key.map(|key| (key, indent));
                    read_remark(whole, self.out);
                }
            }
        }
        self.at = end;
    }

    fn pass_stray(&mut self, line: Snippet) {
        let damage = Damage::of_text(line.part(line.text.trim()), self.kind.expected.size);
        self.out.grid(Label::default(), Err(Damage::of_puzzle(damage.notes[0].clone())));
    }

    fn pass_grids(&mut self, mut grids: Vec<Content>, across: usize, lines: Range<usize>) {
        let before = &self.lines[self.at..lines.start];
        // Two numbers in front of a grid are the height and the width of its boxes.
        let numbers =
            before.iter().rev().take_while(|line| line.kind == LineKind::Content).collect::<Vec<_>>();
        let numbers: Vec<usize> = numbers
            .iter()
            .rev()
            .flat_map(|it| it.row.split([' ', '\t', ',', 'x']))
            .filter_map(|it| it.parse().ok())
            .collect();
        if let (&[height @ 2..=25, width @ 2..=25], Some(Ok(grid))) = (&numbers[..], grids.first_mut())
            && height * width == grid.size
        {
            grid.set_boxes(BoxShape { height, width });
        }
        let title = before
            .iter()
            .rposition(|line| matches!(line.kind, LineKind::Title | LineKind::SmallWords))
            .filter(|_| across > 1);
        let split = |line: BlockLine<'_>| {
            line.row
                .split(['\t', ',', ';', '|'])
                .flat_map(|it| it.split("  "))
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let titles =
            title.map(|at| (before[at], split(before[at]))).filter(|(_, titles)| titles.len() == across);
        let last_remark = if titles.is_some() { self.at + title.unwrap_or(0) } else { lines.start };
        let is_number = |line: &&BlockLine| {
            line.kind == LineKind::Content
                && !line.row.contains(['.', '#'])
                && !line.row.contains(char::is_lowercase)
        };
        let skipped = self.lines[self.at..last_remark].iter().rev().take_while(is_number).count();
        self.pass_remarks(last_remark - skipped, true);
        for (index, grid) in grids.into_iter().enumerate() {
            if let Some((line, title)) =
                titles.as_ref().and_then(|(line, titles)| Some((line, titles.get(index)?)))
            {
                self.out.title(Snippet { text: title, ..line.whole });
            }
            self.out.grid(Label::default(), grid);
        }
        // A note beside the cells of a spreadsheet may speak of a rule.
        for line in
            self.lines[lines.clone()].iter().filter(|line| line.whole.text.contains(char::is_lowercase))
        {
            self.out.remark(line.whole);
        }
        self.at = lines.end;
    }

    /// Returns false if the damaged lines may go on past `limit`.
    fn pass_damage(&mut self, first: usize, limit: usize) -> bool {
        let found = diagnose(&self.lines[first..], self.cutter.last, self.out.noun());
        let end = first + found.len;
        if end > limit && self.next == Next::More && self.at > 0 {
            return false;
        }
        self.pass_remarks(first, false);
        let is_large = found.rows >= 4 && found.width >= 4 && found.rows * 3 >= found.width.min(27);
        let is_spare_row = self.cutter.last.is_some_and(|last| last.size == found.width && last.size >= 4);
        let is_cut_short = |line: &BlockLine| {
            line.row.trim().len() >= 8
                && line.row.contains(['.', '0', '-'])
                && inline::is_damaged(line.row.trim(), 3)
                && line.row.trim().parse::<f64>().map_or(true, |it| it > 1e12 || line.row.starts_with('0'))
        };
        let is_lenient = self.kind.is_embedded || self.kind.is_sheet || self.kind.is_list;
        let is_grid = found.has_cells && (is_large || is_spare_row || found.rows >= 2 && !is_lenient)
            || found.rows >= 2 && self.out.noun() != "puzzle";
        if is_grid && !(self.kind.is_list && (found.rows > 26 || self.is_between_listed() && !is_large)) {
            self.out.grid(Label::default(), Err(found.damage));
            self.at = end;
            return true;
        } else if found.has_cells && found.rows > 0 {
            self.out.nearest_miss.get_or_insert_with(|| found.damage.notes[0].clone());
        }
        for at in first..end {
            match self.lines[at] {
                line if line.kind == LineKind::Content && is_cut_short(&line) && !self.kind.is_embedded => {
                    self.pass_stray(line.whole)
                }
                line if line.row.trim().parse::<u64>().is_ok() && !self.is_between_listed() => {}
                _ => self.pass_remarks(at + 1, false),
            }
            self.at = at + 1;
        }
        true
    }
}

/// Nine lines of nine digits and dots, with nothing near them that could be part of a grid.
fn classic_grid(lines: &[BlockLine], from: usize, first: usize) -> Option<RawGrid> {
    let is_apart = |line: &BlockLine| {
        !matches!(line.kind, LineKind::Content | LineKind::Bare) && line.row.len() != 9
            || line.kind == LineKind::Title && !line.row.contains(['\t', ','])
    };
    let rows = lines.get(first..first + 9).filter(|rows| rows.iter().all(|line| line.row.len() == 9))?;
    (lines[from..first].last().is_none_or(is_apart) && lines.get(first + 9).is_none_or(is_apart))
        .then_some(())?;
    let mut cells = [0; 81];
    cells.chunks_mut(9).zip(rows).for_each(|(cells, line)| cells.copy_from_slice(line.row.as_bytes()));
    RawGrid::classic(&cells, rows[0].whole.part(rows[0].row).place)
}
