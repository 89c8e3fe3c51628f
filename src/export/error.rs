//! Why a new file was not made.

use std::io;

use sudokud_read::{Format, Supervision};

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("a file in the format {0} is not edited")]
    NotEditable(Format),
    #[error("it would not read back as the same puzzles")]
    ReadsOtherwise,
    #[error("its SQL would not run without the bad puzzles")]
    BreaksStatement,
    #[error("it was not read to its end")]
    NotWhole,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Lets other jobs have their turn. It fails if this one has been stopped.
pub fn go_on(supervision: &Supervision) -> io::Result<()> {
    hold(supervision, 0)
}

/// Announces that so many more bytes are about to be held in memory.
pub fn hold(supervision: &Supervision, bytes: usize) -> io::Result<()> {
    let stopped = || io::Error::other("it was stopped, or needs more memory than max_memory allows");
    supervision.hold_more(bytes).then_some(()).ok_or_else(stopped)
}
