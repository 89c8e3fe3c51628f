//! Standard output and standard error, and the check that a named path exists.

use std::io::{self, Write};
use std::path::Path;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

use crate::report::text::Palette;
use crate::spell::{path_text, printable};

/// Colour is for terminals only, and the environment can turn it off there too.
pub fn has_colour(stream: &impl RawStream) -> bool {
    stream.is_terminal() && AutoStream::choice(stream) != ColorChoice::Never
}

/// The colours for standard output.
pub fn palette() -> Palette {
    if has_colour(&io::stdout()) { Palette::COLOUR } else { Palette::PLAIN }
}

/// It is no error if the reader has closed the pipe, as `head` does.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the report"),
    }
}

/// Prints a report to standard error, where standard output carries data.
pub fn print_aside(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn print_error(error: &anyhow::Error) {
    print_note(&format!("{error:#}"));
}

/// Writes to standard error.
pub fn print_note(text: &str) {
    let lines: Vec<_> = text.lines().map(|line| printable(line).into_owned()).collect();
    let _ = writeln!(io::stderr(), "sudokud: {}", lines.join("\n"));
}

/// A path that does not exist stops the command. One that may not be read gets a report instead.
pub fn require(path: &Path) -> Result<()> {
    if !is_standard_stream(path)
        && path.metadata().is_err_and(|error| error.kind() != io::ErrorKind::PermissionDenied)
    {
        anyhow::bail!("{}: no such file or folder; check the path", path_text(path));
    }
    Ok(())
}
