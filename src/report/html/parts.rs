//! Small pieces that the sections of the page share.

use maud::{Markup, PreEscaped, Render, html};

use crate::outcome::Severity;
use crate::spell::printable;

/// The most bytes that a list of problems or of files may take.
pub const LIST_BYTES: usize = 400_000;

pub const HANDWRITING: &str = "Handwriting not checked";

/// The colour of a part of the page. It renders as the name of a CSS class.
#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Warning,
    Error,
    Plain,
}

impl Render for Tone {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(match self {
            Self::Good => "good",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::Plain => "plain",
        });
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        if severity == Severity::Error { Self::Error } else { Self::Warning }
    }
}

pub fn badge(text: &str) -> Markup {
    html! { span.badge { (text) } }
}

/// A user's text, cut short if it is long.
pub fn user_text(text: &str) -> Markup {
    let end = text.floor_char_boundary(600);
    html! { (printable(&text[..end])) @if end < text.len() { "…" } }
}

/// The first items of a list, as many as fit in a number of bytes.
pub struct LimitedList {
    pub markup: Markup,
    pub len: usize,
}

impl LimitedList {
    pub fn new(bytes: usize, items: impl Iterator<Item = Markup>) -> Self {
        let (mut markup, mut len) = (String::new(), 0);
        for PreEscaped(item) in items {
            if markup.len() + item.len() > bytes {
                break;
            }
            markup += &item;
            len += 1;
        }
        Self { markup: PreEscaped(markup), len }
    }
}
