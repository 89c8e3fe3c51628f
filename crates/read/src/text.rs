//! Helpers for one line of text: decoding it, undoing what word processors do to it, and splitting it.

use std::borrow::Cow;

/// UTF-8 if it can be, else Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// A line without its end, and with look-alike characters made plain.
pub fn clean(line: &[u8]) -> Cow<'_, str> {
    let end = line.iter().rposition(|byte| !b"\r\n\x1a".contains(byte)).map_or(0, |last| last + 1);
    match decode(&line[..end]) {
        text if text.is_ascii() && !text.contains('\x0c') => text,
        text => Cow::Owned(plain(&text)),
    }
}

/// Stands for one, two or three hyphens: only the row's length can tell.
pub const LONG_DASH: char = '\u{2014}';

pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\x0c' => {}
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => plain.push(' '),
            '\u{2013}' => plain.push(LONG_DASH),
            '\u{2010}'..='\u{2012}' | '\u{2212}' => plain.push('-'),
            '\u{2018}' | '\u{2019}' => plain.push('\''),
            '\u{201c}'..='\u{201e}' => plain.push('"'),
            '\u{2026}' => plain.push_str("..."),
            '\u{ff01}'..='\u{ff5e}' => plain.push(char::from((c as u32 - 0xfee0) as u8)),
            _ => plain.push(c),
        }
    }
    plain
}

/// The ways to read a text that has long dashes, plainest first.
pub fn dash_readings(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let has_dashes = text.contains(LONG_DASH);
    let hyphens = ["-", "--", "---"].into_iter().take(if has_dashes { 3 } else { 1 });
    hyphens.map(move |hyphens| if has_dashes { text.replace(LONG_DASH, hyphens).into() } else { text.into() })
}

/// The text of a comment line.
pub fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start().trim_start_matches('"');
    let marked = ["#", "%", "//", "```"].iter().find_map(|mark| line.strip_prefix(mark));
    // A spreadsheet's error value, or a row with `#` for blanks, is data gone wrong.
    let is_error = ["#REF!", "#DIV/0!", "#N/A", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"]
        .iter()
        .any(|error| line.starts_with(error));
    let is_cells = line.matches('#').count() >= 3
        && line.matches(|c: char| c.is_ascii_digit()).count() >= 2
        && line.chars().all(|c| c.is_ascii_digit() || "# ,".contains(c));
    let is_framed_number =
        line.trim_matches(['#', ' ']).bytes().all(|byte| byte.is_ascii_digit()) && line.contains(' ');
    marked.filter(|_| !is_error && (!is_cells || is_framed_number)).map(str::trim)
}

/// A line less the comment at its end.
pub fn without_comment(line: &str) -> &str {
    let start = [" #", "\t#", "//"]
        .iter()
        .filter_map(|mark| line.find(mark))
        .filter(|&at| !line[..at].ends_with(':'))
        .min();
    start.map_or(line, |start| line[..start].trim_end())
}

/// Whether the line has a capitalised word, which no row of cells does.
pub fn is_wordy(line: &str) -> bool {
    let word = |w: &[u8]| {
        w[0].is_ascii_uppercase()
            && w[1..].iter().all(|c| c.is_ascii_lowercase() && *c != b'x')
            && w != b"Non"
    };
    line.as_bytes().windows(3).any(word)
}

pub fn is_wall(c: char) -> bool {
    matches!(c, '|' | '!' | '\u{a6}' | '\u{2500}'..='\u{257f}')
}

/// The 1-based column at which `part`, a slice of `line`, starts.
pub fn column_of(line: &str, part: &str) -> u32 {
    let offset = (part.as_ptr() as usize).wrapping_sub(line.as_ptr() as usize);
    line.get(..offset).map_or(0, |before| before.chars().count()) as u32 + 1
}

/// Splits at each `delimiter` outside double quotes. Fields keep their quotes.
pub fn split_fields(line: &str, delimiter: char) -> Vec<&str> {
    let mut fields = Vec::new();
    let (mut start, mut quoted, mut blank) = (0, false, true);
    let mut opens_quoted = false;
    for (at, c) in line.char_indices() {
        if c == '"' && (blank || opens_quoted) {
            (quoted, opens_quoted, blank) = (!quoted, true, false);
        } else if c == delimiter && !quoted {
            fields.push(&line[start..at]);
            (start, blank, opens_quoted) = (at + c.len_utf8(), true, false);
        } else if c != ' ' {
            blank = false;
        }
    }
    fields.push(&line[start..]);
    fields
}

/// A field less its padding, its quotes, and the marks that keep it text in a spreadsheet.
pub fn unquote(field: &str) -> &str {
    let field = field.trim();
    let quoted = |open: &str, close| field.strip_prefix(open)?.strip_suffix(close);
    let inner =
        quoted("\"", '"').or_else(|| quoted("=\"", '"')).or_else(|| quoted("'", '\'')).unwrap_or(field);
    inner.strip_prefix('\'').unwrap_or(inner)
}

/// Whether a field is a huge number that a spreadsheet has rounded, like `4.3E+78`.
pub fn is_rounded(field: &str) -> bool {
    let Some((digits, exponent)) = field.split_once(['E', 'e']) else { return false };
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.bytes().all(|byte| b"0123456789.,".contains(&byte));
    let marked = exponent.starts_with('+') || digits.contains('.');
    is_number && marked && digits.len() < 24 && exponent.parse::<u32>().is_ok_and(|exponent| exponent >= 10)
}
