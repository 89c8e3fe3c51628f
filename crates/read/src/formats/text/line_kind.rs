//! One line of text: undoing what word processors do to it, splitting it, and telling what kind it is.

use std::borrow::Cow;

use crate::grid::Mark;

/// Stands for one, two or three hyphens: only the length of its row can tell.
pub const LONG_DASH: char = '\u{2014}';

/// A line without its end, and with look-alike characters made plain.
#[inline]
pub fn clean(line: &str) -> Cow<'_, str> {
    plain(line.trim_end_matches(['\r', '\n', '\x1a']).trim_start_matches('\x0c'))
}

#[inline]
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for symbol in text.chars() {
        match symbol {
            ..'\u{a0}' => plain.push(symbol),
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => {}
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => plain.push(' '),
            '\u{2013}' => plain.push(LONG_DASH),
            '\u{2010}'..='\u{2012}' | '\u{2212}' => plain.push('-'),
            '\u{2018}' | '\u{2019}' => plain.push('\''),
            '\u{201c}'..='\u{201e}' => plain.push('"'),
            '\u{2026}' => plain.push_str("..."),
            '\u{ff01}'..='\u{ff5e}' => plain.push(char::from((symbol as u32 - 0xfee0) as u8)),
            _ => plain.push(symbol),
        }
    }
    plain.into()
}

/// The errors that a spreadsheet shows in place of a value look like `#REF!` or `#N/A`.
pub fn is_spreadsheet_error(field: &str) -> bool {
    field.starts_with('#')
        && (field.ends_with(['!', '?']) && !field.contains(char::is_lowercase) || field == "#N/A")
}

/// The text of a comment line.
#[inline]
pub fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start().trim_start_matches('"');
    let text = ["#", "%", "//", "```"].iter().find_map(|mark| line.strip_prefix(mark))?;
    // A row with `#` for blanks is data gone wrong, but `### 12 ###` is a heading.
    let is_cells = line.matches('#').count() >= 3
        && line.trim_matches(['#', ' ']).contains(['#', ' ', ','])
        && line.chars().all(|symbol| symbol.is_ascii_digit() || "# ,".contains(symbol));
    let first_field = line.split([',', ';', '\t']).next().unwrap_or(line);
    (!is_cells && !is_spreadsheet_error(first_field)).then(|| text.trim_matches(['#', ' ', '\t']))
}

pub fn is_wall(symbol: char) -> bool {
    matches!(symbol, '|' | '!' | '\u{a6}' | '\u{2500}'..='\u{257f}')
}

pub const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// Splits at each `delimiter` outside double quotes. Fields keep their quotes.
pub fn split_fields(line: &str, delimiter: char) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest?;
        let is_quoted = text.trim_start_matches(' ').starts_with('"');
        let mut is_open = false;
        let end = text.bytes().position(|byte| {
            is_open ^= is_quoted && byte == b'"';
            !is_open && char::from(byte) == delimiter
        });
        rest = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

/// A field less its padding, its quotes, and the marks that keep it text in a spreadsheet.
pub fn unquote(field: &str) -> &str {
    let field = field.trim();
    let quoted = |open: &str, close| field.strip_prefix(open)?.strip_suffix(close);
    let inner =
        quoted("\"", '"').or_else(|| quoted("=\"", '"')).or_else(|| quoted("'", '\'')).unwrap_or(field);
    inner.strip_prefix('\'').unwrap_or(inner)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// White space only.
    Gap,
    Comment,
    /// It has words, or is a date.
    Title,
    /// It has words in lower case. Among lines of its length, they are the cells of a large grid.
    SmallWords,
    /// It has no letter, digit or dot. It is a ruling, or a row of blanks.
    Bare,
    /// It may be a row of cells.
    Content,
}

/// The part of a line that may be a row, without the marks of a quotation, a list or a comment.
pub fn row_part(line: &str) -> &str {
    if !line.bytes().any(|byte| b">-=:#/".contains(&byte)) {
        return line;
    }
    let mut line = line;
    while let Some(rest) = line.strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    let is_item = |rest: &&str| {
        rest.starts_with(['[', '"', '\'']) || [4, 6, 9, 16].contains(&rest.len()) && !rest.contains(' ')
    };
    line = line.trim_start().strip_prefix("- ").filter(is_item).unwrap_or(line);
    if let Some((name, rest)) = line.split_once([':', '=']) {
        let name =
            name.trim().trim_end_matches(|symbol: char| symbol.is_ascii_digit() || " _".contains(symbol));
        let is_row_name = ["row", "r", "line"].iter().any(|word| name.eq_ignore_ascii_case(word));
        let opens_array = rest.trim_start().starts_with('[') && rest.matches([',', ' ']).count() > 3;
        line = if is_row_name || opens_array && rest.contains(char::is_numeric) { rest } else { line };
    }
    let comment = [" #", "\t#", "//"].iter().filter_map(|mark| line.find(mark)).min();
    let is_comment =
        |&start: &usize| !line[start..].trim().split('\t').next().is_some_and(is_spreadsheet_error);
    comment.filter(is_comment).map_or(line, |start| line[..start].trim_end())
}

impl LineKind {
    pub fn of(line: &str) -> Self {
        if !line.is_empty()
            && line.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
            && !is_date(line)
        {
            return Self::Content;
        } else if comment(line).is_some() {
            return Self::Comment;
        }
        let row = row_part(line).trim();
        if is_named_value(row) {
            return Self::Title;
        }
        let is_ruling = || {
            row.contains("--") && row.contains(['+', ':', '\''])
                || row.starts_with(".-") && row.len() > 12 && row.ends_with("-.") && !row.contains("..")
        };
        let is_capitalised = |letters: &[u8]| {
            letters[0].is_ascii_uppercase()
                && letters[1..].iter().all(|letter| letter.is_ascii_lowercase() && *letter != b'x')
                && letters != b"Non"
        };
        let has_word =
            || row.split(|symbol: char| !symbol.is_alphanumeric() && !"._".contains(symbol)).any(is_word);
        let is_cell = |field: &str| !field.trim().is_empty() && Mark::of(unquote(field)).number().is_some();
        // A row of a spreadsheet may have a note beside its cells.
        let has_cells =
            || DELIMITERS.iter().any(|&it| line.split(it).count() > 4 && line.split(it).any(is_cell));
        // A spreadsheet pads a title with empty fields.
        let unpadded = row.trim_end_matches([',', ';', '\t', '"', ' ']).trim_start_matches('"');
        let kind = match () {
            () if row.is_empty() => Self::Gap,
            () if row.as_bytes().windows(3).any(is_capitalised)
                || !row.is_ascii()
                    && row.starts_with(char::is_uppercase)
                    && row.chars().skip(1).take(3).all(char::is_lowercase)
                || unpadded.starts_with(char::is_alphanumeric) && is_other_data(unpadded)
                || is_app_line(row)
                || is_short_title(row) =>
            {
                Self::Title
            }
            () if has_word() => Self::SmallWords,
            () if row.contains(char::is_alphanumeric) || row.contains('.') && !is_ruling() => Self::Content,
            () => Self::Bare,
        };
        if matches!(kind, Self::Title | Self::SmallWords) && has_cells() { Self::Content } else { kind }
    }
}

/// Whether it has letters that no small grid has, and not the runs of a map's row.
fn is_word(word: &str) -> bool {
    let word = word.trim_end_matches(['.', '_']);
    let repeats = word.as_bytes().windows(2).filter(|pair| pair[0] == pair[1]).count();
    let is_far = |symbol: char| symbol.to_ascii_lowercase() > 'i' && !symbol.eq_ignore_ascii_case(&'x');
    word.len() >= 3 && repeats * 4 <= word.len() && word.contains(is_far) && Mark::of(word) == Mark::WORD
}

/// Such as `pages: 3, 5, 8`. In a row of a spreadsheet, no space follows a comma.
fn is_named_value(line: &str) -> bool {
    let is_name = |name: &str| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_lowercase());
    line.split_once(": ").is_some_and(|(name, value)| {
        is_name(name)
            && value.contains(char::is_alphabetic)
            && value.split(DELIMITERS).skip(1).all(|it| it.starts_with(' '))
    })
}

/// Such as `No. 12` or `P 7`.
fn is_short_title(line: &str) -> bool {
    let number = line.trim_start_matches(char::is_alphabetic).trim_start_matches(['.', ' ', '#']);
    let is_far = line.starts_with(|first: char| {
        first.is_alphabetic() && first > 'I' && !"Xx".contains(first) && first.is_uppercase()
    });
    is_far && line.len() < 12 && line.contains(' ') && number.parse::<u32>().is_ok()
}

/// Whether a line starts with a date or a hash, or with a short name such as `id` before a number.
fn is_other_data(line: &str) -> bool {
    let mut parts = line.split([' ', 'T']);
    let (first, second) = (parts.next().unwrap_or(""), parts.next().unwrap_or(""));
    let is_hash = |word: &str| {
        [32, 40, 64].contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && word.contains(char::is_alphabetic)
    };
    let is_name = first.len() == 2 && first.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_number = second.len() > 4 && second.bytes().all(|byte| byte.is_ascii_hexdigit())
        || second.len() == 3 && second.as_bytes()[1] == b'.';
    is_date(first)
        || is_hash(&first.replace('-', "")) && (first.len() == 36 || !first.contains('-'))
        || is_name && is_number && second.contains(char::is_numeric)
}

fn is_date(line: &str) -> bool {
    let parts = || line.split(['-', '/', '.']);
    let has_slashes = line.matches('/').count() == 2;
    let is_year = |part: &str| match part.len() {
        4 => part.starts_with("19") || part.starts_with("20"),
        len => len == 2 && has_slashes,
    };
    // With dots or dashes, a shorter one may be a row.
    (line.len() == 10 || line.len() < 10 && has_slashes)
        && parts().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
        && match parts().collect::<Vec<_>>()[..] {
            [first, middle, last] => {
                middle.len() <= 2
                    && [[first, last], [last, first]]
                        .iter()
                        .any(|[year, day]| is_year(year) && day.len() <= 2)
            }
            _ => false,
        }
}

/// Excel's `sep=;`, or a move that Simple Sudoku saves after the grid, such as `I171`.
pub fn is_app_line(line: &str) -> bool {
    let is_move =
        |rest: &str| (3..=7).contains(&rest.len()) && rest.bytes().all(|byte| byte.is_ascii_digit());
    line.starts_with("sep=") || line.strip_prefix(['I', 'E']).is_some_and(is_move)
}
