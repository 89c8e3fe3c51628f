//! Keeps users' text from acting on whatever shows it.

use std::borrow::Cow;

/// Control characters, and those that reorder or break a line.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Text that stays on one line and cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Text for HTML and XML, in an element or in an attribute.
pub fn markup(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.into_iter().fold(printable(text).into(), |text: String, (c, entity)| text.replace(c, entity))
}

/// Appends a CSV field that no spreadsheet will run.
#[inline]
pub fn csv_field(out: &mut Vec<u8>, text: &[u8]) {
    if !text.is_empty() {
        filled_field(out, text);
    }
}

fn filled_field(out: &mut Vec<u8>, text: &[u8]) {
    // Ids and messages are nearly always like this. The folds have no branch, so they vectorise.
    let is_tame = |byte: &u8| (b' '..=b'~').contains(byte) & (*byte != b'"');
    if !text[0].is_ascii_alphanumeric() || !text.iter().fold(true, |all, byte| all & is_tame(byte)) {
        return any_field(out, text);
    }
    let quote = text.iter().fold(false, |any, &byte| any | (byte == b',') | (byte == b';')).then_some(b'"');
    out.extend(quote);
    out.extend_from_slice(text);
    out.extend(quote);
}

fn any_field(out: &mut Vec<u8>, text: &[u8]) {
    let text = String::from_utf8_lossy(text);
    let text = printable(&text);
    let quoted = text.contains([',', '"', ';']);
    out.extend(quoted.then_some(b'"'));
    out.extend(
        (text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\'')).then_some(b'\''),
    );
    if quoted {
        out.extend_from_slice(text.replace('"', "\"\"").as_bytes());
        out.push(b'"');
    } else {
        out.extend_from_slice(text.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_and_escapes_stay_text() {
        let field = |text: &str| {
            let mut out = Vec::new();
            csv_field(&mut out, text.as_bytes());
            String::from_utf8(out).unwrap()
        };
        assert_eq!(field("=SUM(A1,\"x\")"), "\"'=SUM(A1,\"\"x\"\")\"");
        assert_eq!(field("'quoted"), "''quoted");
        assert_eq!(field("-1"), "'-1");
        assert_eq!(field("a\n\x1b[2J"), "a\\n\\u{1b}[2J");
    }

    #[test]
    fn the_short_cut_writes_what_the_general_path_would() {
        let mut rng = crate::sample::Rng::new(1);
        let bytes = b"aZ09aZ09 ,;\"'=+-@~\t\n\x7f\xc3\xa9";
        for _ in 0..20_000 {
            let text: Vec<_> = (0..rng.below(6)).map(|_| bytes[rng.below(bytes.len())]).collect();
            let (mut short, mut general) = (Vec::new(), Vec::new());
            csv_field(&mut short, &text);
            any_field(&mut general, &text);
            assert_eq!(short, general);
        }
    }
}
