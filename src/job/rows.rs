//! Results on their way from the workers, through the tally, to the sink.

use std::borrow::Cow;
use std::io;

use super::{Counts, Problem, Single, Verdict};
use crate::audit::{Census, Facts, Key};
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

/// Where a duplicate first stood.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    pub file: &'a str,
    pub line: u64,
}

/// Sees every row of a run, in input order.
pub trait Sink: Send + 'static {
    /// Whether it wants rows at all.
    fn is_active(&self) -> bool;
    fn start_file(&mut self, name: &str);
    /// A problem of the current file as a whole.
    fn file_problem(&mut self, problem: &Problem);
    /// Comes before [`Sink::row`], for a sink that wants more of a row than that gives.
    fn look_at(&mut self, rows: &dyn Rows, index: usize, is_notable: bool);
    fn row(&mut self, row: &Row, duplicate_of: Option<Origin>, message: &str) -> io::Result<()>;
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
        self.notable.clear();
        self.boxes.clear();
        self.census = Census::default();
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
