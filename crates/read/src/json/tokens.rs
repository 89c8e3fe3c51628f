//! Tokens of JSON, and of the arrays that people paste from code and web pages.
//! A strict parser would refuse those, and would not say where each value is.

use std::borrow::Cow;

use crate::field::Spot;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Open(char),
    Close(char),
    Comma,
    /// `:` or `=`.
    Assign,
    Text(Cow<'a, str>),
    /// A number, `null`, or a name.
    Bare(&'a str),
    Unclosed,
}

#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    offset: usize,
    spot: Spot,
}

const DOUBLE_QUOTES: [char; 4] = ['"', '\u{201c}', '\u{201d}', '\u{201e}'];
const SINGLE_QUOTES: [char; 3] = ['\'', '\u{2018}', '\u{2019}'];

impl Cursor {
    pub fn new(line: u64) -> Self {
        Self { offset: 0, spot: Spot { line, column: 1 } }
    }

    pub fn spot(&self) -> Spot {
        self.spot
    }

    fn take<'a>(&mut self, text: &'a str, len: usize) -> &'a str {
        let taken = &text[self.offset..self.offset + len];
        for c in taken.chars() {
            self.spot = if c == '\n' {
                Spot { line: self.spot.line + 1, column: 1 }
            } else {
                Spot { column: self.spot.column.saturating_add(1), ..self.spot }
            };
        }
        self.offset += len;
        taken
    }

    fn skip_space(&mut self, text: &str) {
        loop {
            let rest = &text[self.offset..];
            let space = rest.len()
                - rest
                    .trim_start_matches(|c: char| c.is_whitespace() || "();\u{feff}\u{200b}\x1a".contains(c))
                    .len();
            let len = match space {
                0 if ["//", "#", "```"].iter().any(|mark| rest.starts_with(mark)) => {
                    rest.find('\n').unwrap_or(rest.len())
                }
                0 if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
                0 => return,
                space => space,
            };
            self.take(text, len);
        }
    }

    pub fn is_before_assign(&mut self, text: &str) -> bool {
        self.skip_space(text);
        text[self.offset..].starts_with([':', '='])
    }

    /// Whether a comma and another row come next, or the closing bracket of them all.
    pub fn is_before_row(mut self, text: &str) -> bool {
        match self.next(text) {
            Some((_, Token::Comma)) => matches!(self.next(text), Some((_, Token::Open('[')))),
            token => matches!(token, Some((_, Token::Close(']')))),
        }
    }

    pub fn next<'a>(&mut self, text: &'a str) -> Option<(Spot, Token<'a>)> {
        self.skip_space(text);
        let spot = self.spot;
        let rest = &text[self.offset..];
        let first = rest.chars().next()?;
        let quotes =
            [&DOUBLE_QUOTES[..], &SINGLE_QUOTES[..]].into_iter().find(|quotes| quotes.contains(&first));
        let token = match (first, quotes) {
            ('[' | '{', _) => Token::Open(first),
            (']' | '}', _) => Token::Close(first),
            (',', _) => Token::Comma,
            (':' | '=', _) => Token::Assign,
            (_, Some(quotes)) => {
                self.take(text, first.len_utf8());
                // A plain quote is closed by a plain one only: curly ones inside are text.
                return Some((
                    self.spot,
                    self.string(text, if first.is_ascii() { &quotes[..1] } else { quotes }),
                ));
            }
            _ => {
                let len = rest
                    .find(|c: char| c.is_whitespace() || "[]{}(),;:=\"".contains(c))
                    .unwrap_or(rest.len());
                return Some((spot, Token::Bare(self.take(text, len))));
            }
        };
        self.take(text, 1);
        Some((spot, token))
    }

    fn string<'a>(&mut self, text: &'a str, closers: &[char]) -> Token<'a> {
        let mut escaped = false;
        let closer = text[self.offset..].char_indices().find(|&(_, c)| {
            let ends = c == '\n' || !escaped && closers.contains(&c);
            escaped = !escaped && c == '\\';
            ends
        });
        let Some((len, closer)) = closer.filter(|&(_, c)| c != '\n') else { return Token::Unclosed };
        let body = self.take(text, len);
        self.take(text, closer.len_utf8());
        let unescaped =
            body.contains('\\').then(|| serde_json::from_str(&format!("\"{body}\"")).ok()).flatten();
        Token::Text(unescaped.map_or(Cow::Borrowed(body), Cow::Owned))
    }
}
