//! Writes a user's text as a CSV field, so that it stays text in a spreadsheet.
//!
//! A field that could be taken for a formula gets a leading `'`. The reader takes one off again.

use crate::spell::printable;

#[inline]
pub fn csv_field(out: &mut Vec<u8>, text: &[u8]) {
    if !text.is_empty() {
        filled_field(out, text);
    }
}

fn filled_field(out: &mut Vec<u8>, text: &[u8]) {
    // Nearly all ids and messages are plain ASCII, and need no escapes. The folds have no branch, so
    // they vectorise.
    let is_plain = |byte: &u8| (b' '..=b'~').contains(byte) & (*byte != b'"');
    if !text[0].is_ascii_alphanumeric() || !text.iter().fold(true, |all, byte| all & is_plain(byte)) {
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
    fn the_fast_path_writes_what_the_general_path_would() {
        let mut rng = sudokud_samples::Rng::new(1);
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
