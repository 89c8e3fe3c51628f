//! How names, numbers and times are spelled in reports, logs and messages.
//!
//! Any text that came from a user must pass through [`printable`] before it is shown.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::Write;

/// Text that stays on one line and cannot control a terminal. Unsafe characters become escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Control characters, those that reorder or break a line, and those that XML forbids.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// A path as text. Bytes that are not UTF-8 are spelled `\xNN`.
pub fn path_text(path: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in path.as_ref().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Spells 1234567 as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A number and its noun, such as `1 puzzle` or `2 puzzles`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A time in UTC, to the second.
pub fn utc_time(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn spells_out_bytes_that_are_not_utf8() {
        assert_eq!(path_text(OsStr::from_bytes(b"caf\xe9 \xc3\xa9")), "caf\\xE9 é");
    }
}
