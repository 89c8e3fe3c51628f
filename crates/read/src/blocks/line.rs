//! One line of a file of grids, and what kind of line it is.

use crate::text;

/// No row is this long.
const MAX_ROW_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// White space only.
    Gap,
    Comment,
    Title,
    /// It has no letter, digit or dot. It is a ruling, or a row of blanks.
    Bare,
    Content,
}

pub struct Line {
    pub number: u64,
    pub text: String,
    pub kind: LineKind,
}

impl Line {
    pub fn new(number: u64, text: &str) -> Self {
        let text = &*undecorated(text);
        let body = text::without_comment(text);
        let is_ruling = |text: &str| {
            text.contains("--") && text.contains(['+', ':', '\''])
                || text.starts_with(".-") && text.len() > 12 && text.ends_with("-.") && !text.contains("..")
        };
        let kind = if text.trim().is_empty() {
            LineKind::Gap
        } else if text::comment(text).is_some() {
            LineKind::Comment
        } else if text::is_wordy(body) || is_move(text) || text.starts_with("sep=") {
            LineKind::Title
        } else if body.contains(char::is_alphanumeric) || body.contains('.') && !is_ruling(body.trim()) {
            LineKind::Content
        } else {
            LineKind::Bare
        };
        Self { number, text: text[..text.floor_char_boundary(MAX_ROW_BYTES)].into(), kind }
    }

    pub fn body(&self) -> &str {
        text::without_comment(&self.text)
    }
}

/// Blanks out a YAML list's dash, and makes walls of stars that stand among nine other cells.
fn undecorated(line: &str) -> std::borrow::Cow<'_, str> {
    let cells = || line.matches(|c: char| c.is_ascii_digit() || c == '.').count();
    if line.trim_start().starts_with("- [") {
        line.replacen('-', " ", 1).into()
    } else if matches!(line.matches('*').count(), 2 | 4) && cells() == 9 && line.contains(['.', '0']) {
        line.replace('*', "|").into()
    } else {
        line.into()
    }
}

/// Simple Sudoku saves the player's moves after the grid, as `I171` or `E450023`.
pub fn is_move(line: &str) -> bool {
    line.strip_prefix(['I', 'E'])
        .is_some_and(|rest| (3..=7).contains(&rest.len()) && rest.bytes().all(|byte| byte.is_ascii_digit()))
}
