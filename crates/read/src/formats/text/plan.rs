//! What the first lines of a text show about all of it. It only chooses between readings of a line that
//! could be read in two ways; a line of any other kind is still read for what it is.

use sudokud_core::grid::size_for;
use sudokud_faults::ReadingDoubt;

use super::inline::{self, Expected};
use super::line_kind::{DELIMITERS, LineKind, clean, unquote};
use crate::format::Format;
use crate::formats::apps;
use crate::grid::RawGrid;
use crate::note::{Note, Warning, WarningKind};
use crate::place::Snippet;
use crate::words::{Meaning, meaning_of};

/// How many lines are looked at, apart from comments and empty ones.
const SAMPLE_LINES: usize = 64;
/// A line with so many dots and zeros has a 9x9 puzzle. So many bytes of it are looked at, to each side of a word.
const LEAST_BLANKS: usize = 30;
const LINE_REACH: usize = 400;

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
pub struct Plan {
    pub(super) kind: TextKind,
    pub format: Format,
    /// The number of puzzles that the first line states.
    pub declared_count: Option<u64>,
    pub warning: Option<Warning>,
}

/// What one line of the sample holds.
struct Sampled {
    kind: LineKind,
    len: usize,
    grids: Vec<RawGrid>,
    /// It has a damaged grid, or is in an app's format.
    has_other_puzzle: bool,
    is_delimited: bool,
}

impl Plan {
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>, forced: Option<Format>, is_sheet: bool) -> Self {
        let is_counted = |line: &str| {
            !line.bytes().all(|byte| b",;\t\r ".contains(&byte)) && LineKind::of(line) != LineKind::Comment
        };
        let lines: Vec<_> = lines.filter(|line| is_counted(line)).take(SAMPLE_LINES).map(clean).collect();
        let is_forced = matches!(forced, Some(Format::Lines | Format::Csv));
        let tiny = lines.first().and_then(|line| size_for(line.len())).filter(|&size| is_forced && size < 4);
        let least_cells = tiny.map_or(16, |size| size * size);
        let expected = Expected { size: tiny.unwrap_or(9), least_cells, has_index: has_index(&lines) };
        let sample: Vec<_> = lines.iter().map(|line| Sampled::new(line, expected)).collect();

        let sizes = || sample.iter().filter_map(|line| line.grids.iter().map(|grid| grid.size).max());
        let votes = |size: usize| sizes().filter(|&other| other == size).count();
        let size = sizes().max_by_key(|&size| (votes(size), size == 9, size)).unwrap_or(expected.size);
        let puzzles = sample.iter().filter(|line| line.has_puzzle()).count();
        let rows = sample
            .iter()
            .filter(|line| !line.has_puzzle() && line.kind == LineKind::Content && line.len >= 4)
            .count();
        // The rows of a 16x16 or 25x25 grid are as long as small puzzles, but most have larger digits.
        let is_list = if size <= 5 {
            puzzles > 0 && puzzles >= 2 * rows
        } else {
            puzzles > 0 && (rows < 4 || puzzles > rows)
        };
        let is_list = forced.map_or(is_list, |_| is_forced);
        let words = sample
            .iter()
            .filter(|line| !line.has_puzzle() && matches!(line.kind, LineKind::Title | LineKind::SmallWords));
        let with_solution =
            sample.iter().filter(|line| line.grids.len() > 1 && line.grids.iter().any(RawGrid::is_full));
        let kind = TextKind {
            expected: if is_list { Expected { size, ..expected } } else { Expected::AMONG_ROWS },
            is_list,
            is_embedded: is_list
                && words.count() > puzzles
                && sample.first().is_some_and(|line| !line.has_puzzle()),
            has_solutions: is_list && with_solution.count() * 2 > puzzles,
            is_forced: is_forced && puzzles == 0,
            is_sheet,
        };
        let is_delimited = sample.iter().find(|line| line.has_puzzle()).is_some_and(|line| line.is_delimited);
        let could_be_one_grid =
            forced.is_none() && is_list && size <= 5 && puzzles == size * size && puzzles == sample.len();
        let doubt = ReadingDoubt::MayBeOneGrid { lines: puzzles, size };
        Self {
            kind,
            format: if !is_list {
                Format::Grid
            } else if is_delimited {
                Format::Csv
            } else {
                Format::Lines
            },
            declared_count: lines
                .first()
                .filter(|line| is_list && line.len() < 12 && tiny.is_none())
                .and_then(|line| line.trim_matches([' ', '\t', ',', ';', '"']).parse().ok()),
            warning: could_be_one_grid.then(|| WarningKind::AmbiguousFormat.at(Note::at_line(1, doubt))),
        }
    }

    /// For the text of a web page.
    pub fn embedded(mut self) -> Self {
        self.kind.is_embedded = true;
        self
    }
}

impl Sampled {
    fn new(line: &str, expected: Expected) -> Self {
        let (snippet, kind) = (Snippet::whole_line(line, 1), LineKind::of(line));
        // A ruling, or a blank row of a large grid, looks like an empty small puzzle.
        let pieces = if kind == LineKind::Bare && line.len() != 81 {
            Vec::new()
        } else {
            inline::find(snippet, expected)
        };
        let has_other_puzzle =
            pieces.iter().any(|piece| piece.content.is_err() && !(17..36).contains(&piece.text.len()))
                || apps::parse(snippet).is_some();
        let is_delimited = line.contains([',', ';']) || line.contains('\t') && pieces.len() > 1;
        let grids = pieces
            .into_iter()
            .filter_map(|piece| piece.content.ok())
            .filter(|grid| grid.size > 5 || !grid.is_empty())
            .collect();
        Self { kind, len: line.len(), grids, has_other_puzzle, is_delimited }
    }

    fn has_puzzle(&self) -> bool {
        self.has_other_puzzle || !self.grids.is_empty()
    }
}

/// Whether a line has a sound grid, or is in an app's format.
pub fn has_whole_grid(line: &str) -> bool {
    let line = Snippet::whole_line(line, 1);
    inline::find(line, Expected::ANY).iter().any(|piece| piece.content.is_ok()) || apps::parse(line).is_some()
}

/// Whether lines of separate cells have one field too many, and it counts up.
fn has_index(lines: &[std::borrow::Cow<str>]) -> bool {
    let first_of = |line: &str| {
        let delimiter = DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter));
        let fields: Vec<_> =
            delimiter.map_or_else(|| line.split_whitespace().collect(), |it| line.split(it).collect());
        [37, 82, 163, 257, 513].contains(&fields.len()).then(|| unquote(fields[0]).parse::<u64>().ok())?
    };
    let firsts: Vec<u64> = lines.iter().filter_map(|line| first_of(line)).collect();
    firsts.len() >= 2
        && (firsts.is_sorted_by(|a, b| a.checked_add(1) == Some(*b))
            || firsts.iter().any(|&first| first > 25))
}

/// Whether a text may have a section of answers. Its first line does not count, since that may be a header.
pub fn has_answers(text: &str) -> bool {
    let bytes = text.as_bytes();
    let first_line = text.lines().next().filter(|line| line.contains(DELIMITERS)).map_or(0, str::len);
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let is_in_line = |byte: &&u8| !b"\r\n".contains(byte);
    let mut end = first_line;
    // Every word for a solution has an S, and no line of digits does.
    while let Some(at) = memchr::memchr2(b's', b'S', &bytes[end..]).map(|at| end + at) {
        let start = bytes[..at].iter().rposition(|byte| !is_letter(byte)).map_or(0, |before| before + 1);
        end = bytes[at..].iter().position(|byte| !is_letter(byte)).map_or(bytes.len(), |len| at + len);
        // On the line of a puzzle, the word is a remark, or names the solution beside it.
        let before = || bytes[..start].iter().rev().take(LINE_REACH).take_while(is_in_line);
        let line = || before().chain(bytes[end..].iter().take(LINE_REACH).take_while(is_in_line));
        let has_blanks = || line().filter(|byte| b".0".contains(byte)).count() >= LEAST_BLANKS;
        if matches!(meaning_of(&text[start..end]), Meaning::Solution | Meaning::Solved) && !has_blanks() {
            return true;
        }
    }
    false
}
