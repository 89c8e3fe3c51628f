//! What a run finds out: verdicts, problems, facts, and the difference from a baseline.
//!
//! These are plain data. The pipeline makes them and the reports show them, so nothing here may search,
//! or touch a file.

pub mod advice;
mod bands;
mod claim;
mod diff;
mod facts;
mod grade_scale;
mod layouts;
mod lone;
pub mod messages;
mod place;
mod problem;
mod row;
mod run;
pub mod unverified;
mod verdict;

pub use self::bands::{Band, Bands};
pub use self::claim::{ClaimCounts, ClaimFault};
pub use self::diff::{BaselineDiff, Change, ChangeKind, Flaw, ShrunkFile, TrackedFault};
pub use self::facts::{BandCount, Census, Facts, NO_FACTS, TechniqueCount, TechniqueName};
pub use self::grade_scale::{GradeLabel, GradeScale};
pub use self::layouts::LayoutKinds;
pub use self::lone::{DrawnPuzzle, LonePuzzle, MAX_DRAWN, MAX_DRAWN_OF_BOOK, SolutionList, Steps};
pub use self::place::{DATABASE_EXTENSIONS, Part, WholePlace};
pub use self::problem::{
    FaultLine, ListedMend, MAX_PROBLEMS, Problem, ProblemGrid, ProblemKind, ProblemPicture, Severity,
};
pub use self::row::{Likeness, Original, Row};
pub use self::run::{FileDigest, FileOutcome, Outcome};
pub use self::verdict::{Counts, Status, Verdict};
