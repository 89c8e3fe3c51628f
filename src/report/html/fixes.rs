//! Keeps the type of each fix beside its words, so that a stored page can be shown to another audience.

use maud::{Markup, html};
use sudokud_faults::{Audience, Message, Sentence};

use super::parts::user_text;

pub fn message(message: &Message) -> Markup {
    html! {
        @for (position, sentence) in message.sentences.iter().enumerate() {
            @if position > 0 { " " }
            @match sentence {
                Sentence::Text(text) => (user_text(text)),
                Sentence::Fix(fix) => span data-fix=(serde_json::to_string(fix).unwrap_or_default()) {
                    (user_text(&fix.words(Audience::Shell)))
                },
            }
        }
    }
}

/// Words each fix of a page anew. Users' text is escaped in it, so that cannot pass for a fix.
#[cfg(feature = "web")]
pub fn for_audience(page: &str, audience: Audience) -> String {
    const START: &str = "<span data-fix=\"";
    let worded = |element: &str| {
        let (stored, rest) = (element.split_once('"')?.0, element.split_once("</span>")?.1);
        let fix: sudokud_faults::Fix =
            serde_json::from_str(&quick_xml::escape::unescape(stored).ok()?).ok()?;
        Some(user_text(&fix.words(audience)).into_string() + rest)
    };
    let mut parts = page.split(START);
    let start = parts.next().unwrap_or("").to_owned();
    parts.fold(start, |page, element| page + &worded(element).unwrap_or_else(|| [START, element].concat()))
}
