//! What is wrong with a malformed entry.

use std::borrow::Cow;

use crate::grid::alphabet::Symbols;
use crate::grid::{Damage, RawGrid, cells_of};
use crate::note::Note;
use crate::place::Snippet;

#[derive(Clone, Copy, Debug)]
pub enum Faults<'a> {
    /// There is at least one note. `cells` are those of its grid, if it has one, in ASCII.
    Listed { notes: &'a [Note], cells: &'a [u8] },
    /// A line in a list of 9x9 puzzles, in ASCII. A file may have millions, and few are ever looked into.
    OfLine { text: &'a [u8], number: u64 },
}

impl<'a> Faults<'a> {
    pub fn notes(self) -> Cow<'a, [Note]> {
        let line = match self {
            Self::Listed { notes, .. } => return notes.into(),
            Self::OfLine { number, .. } => Snippet::whole_line(self.text(), number),
        };
        let cells: Vec<_> = cells_of(line.text).collect();
        match RawGrid::new(&cells, |cell| line.part(cells[cell].text)).filter(|grid| grid.size == 9) {
            Some(grid) => Symbols::guess(&grid, None).faults(&grid).into(),
            None => Damage::of_text(line, 9).notes.into(),
        }
    }

    /// The offending text. It is empty if there is none to quote.
    #[inline]
    pub fn text(self) -> &'a str {
        match self {
            Self::Listed { notes, cells } => {
                let own = notes.first().filter(|note| note.companion.is_none());
                own.and_then(|note| note.excerpt.as_ref())
                    .map_or(str::from_utf8(cells).unwrap_or_default(), |it| &it.text)
            }
            Self::OfLine { text, .. } => str::from_utf8(text).unwrap_or_default(),
        }
    }
}
