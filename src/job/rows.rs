//! Results on their way from the workers, through the tally, to the sink.

use std::borrow::Cow;
use std::io;

use super::{Counts, Problem, Single, Verdict};
use crate::audit::{Census, Facts, Key, Register, Ticket};
use crate::grid::{LayoutKind, Puzzle};

/// One puzzle's result.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub line: u64,
    /// UTF-8.
    pub id: &'a [u8],
    pub verdict: Verdict,
    /// `None` if it is malformed.
    pub puzzle: Option<Puzzle<'a>>,
    pub solution: Option<&'a [u8]>,
    pub wrong_solution: bool,
    pub facts: &'a Facts,
    /// The offending text of a malformed puzzle.
    pub text: &'a str,
}

/// A row that repeats an earlier one, and where that one stands.
#[derive(Clone, Copy, Debug)]
pub struct Repeat<'a> {
    pub index: usize,
    pub file: &'a str,
    pub line: u64,
}

/// Some of a piece's rows as text. It lacks only their [`Repeat`]s, which take all earlier rows to know.
#[derive(Debug, Default)]
pub struct Draft {
    /// The index of its first row.
    pub start: usize,
    pub text: Vec<u8>,
    /// For each row, where in the text its repeat belongs.
    pub gaps: Vec<usize>,
}

impl Draft {
    /// The index of the first row that it leaves out.
    pub fn end(&self) -> usize {
        self.start + self.gaps.len()
    }
}

/// Sees every row of a run, in input order.
pub trait Sink: Send + 'static {
    /// Whether workers should call [`Sink::draft`], to keep that out of the serial part.
    fn wants_drafts(&self) -> bool;
    fn draft(file: &str, rows: &impl Rows, draft: &mut Draft);
    fn start_file(&mut self);
    /// A problem of the current file as a whole.
    fn file_problem(&mut self, problem: &Problem);
    fn add_rows<'a>(
        &mut self,
        file: &str,
        rows: &impl Rows,
        draft: Option<&Draft>,
        repeats: impl Iterator<Item = Repeat<'a>> + Clone,
    ) -> io::Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// One problem for each kind of fault, as suits a collection.
    Brief,
    /// One for each clash and each bad cell.
    Full,
}

/// What a worker works out ahead, to keep the serial part short.
#[derive(Debug, Default)]
pub struct Digest {
    pub counts: Counts,
    pub lines: Vec<u64>,
    pub keys: Vec<Option<Key>>,
    pub tickets: Vec<Option<Ticket>>,
    /// The rows that have problems, in order.
    pub notable: Vec<usize>,
    pub warned: bool,
    pub boxes: Vec<LayoutKind>,
    pub census: Census,
}

impl Digest {
    pub fn clear(&mut self) {
        (self.counts, self.warned) = (Counts::default(), false);
        self.lines.clear();
        self.keys.clear();
        self.tickets.clear();
        self.notable.clear();
        self.boxes.clear();
        self.census = Census::default();
    }

    /// Each row's index, and whether it is notable.
    #[inline]
    pub fn indexes(&self) -> impl Iterator<Item = (usize, bool)> {
        let mut notable = self.notable.iter().peekable();
        (0..self.lines.len()).map(move |index| (index, notable.next_if_eq(&&index).is_some()))
    }

    /// Gets the keys their tickets; see [`Register::enter`].
    pub fn register(&mut self, register: &Register, forecast: f64) {
        register.enter(&self.keys, forecast, &mut self.tickets);
    }

    pub fn note_layout(&mut self, kind: LayoutKind) {
        if !self.boxes.contains(&kind) {
            self.boxes.push(kind);
        }
    }
}

/// Consecutive rows of one file.
pub trait Rows {
    fn digest(&self) -> &Digest;
    fn row(&self, index: usize) -> Row<'_>;
    fn problems(&self, index: usize, detail: Detail) -> Vec<Problem>;
    /// A notable row's problems in one line.
    fn message(&self, index: usize) -> Cow<'_, str>;
    fn single(&self, index: usize) -> Single;
}
