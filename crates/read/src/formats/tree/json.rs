//! JSON, and the arrays that people paste from code and web pages.
//!
//! A strict parser would refuse those, and would not say where each value is.

use std::ops::Range;

use sudokud_faults::FileFault;

use super::builder::{TreeBuilder, TreeSyntax};
use super::nodes::NodeKind;
use crate::formats::text::read_comment;
use crate::note::Note;
use crate::place::{Snippet, TextPlace};
use crate::record::{InputRange, Records};

const CURLY_QUOTES: [&[char]; 2] =
    [&['\u{201c}', '\u{201d}', '\u{201e}', '"'], &['\u{2018}', '\u{2019}', '\'']];

#[derive(Clone, Default)]
pub struct JsonReader {
    tree: TreeBuilder,
    at: usize,
    /// The key of the next value.
    key: Range<usize>,
}

impl TreeSyntax for JsonReader {
    fn start(&mut self, line: u64) {
        self.tree.start(TextPlace::start_of(line));
        (self.at, self.key) = (0, 0..0);
    }

    fn advance(&mut self, text: &str, bytes: usize, out: &mut Records) -> Result<bool, Note> {
        self.read_tokens(text, self.at.saturating_add(bytes), out)
            .inspect_err(|_| self.tree.abandon(text, out))
    }

    fn parts(&mut self) -> (&mut TreeBuilder, &mut usize) {
        (&mut self.tree, &mut self.at)
    }
}

impl JsonReader {
    fn read_tokens(&mut self, text: &str, pause: usize, out: &mut Records) -> Result<bool, Note> {
        while let Some(&byte) = text.as_bytes().get(self.at) {
            let start = self.at;
            self.at += 1;
            if self.key.is_empty() {
                self.tree.whole.start = start;
            }
            match byte {
                b' ' | b'\n' | b'\r' | b'\t' | b',' | b':' | b'=' | b';' | b'(' | b')' | 0x1a => {}
                b'[' | b'{' => {
                    let kind = if byte == b'[' { NodeKind::List } else { NodeKind::Object };
                    self.tree.open(kind, std::mem::take(&mut self.key), start, text, out)?;
                }
                b']' | b'}' => self.close(text, byte, out)?,
                b'"' | b'\'' => {
                    self.string(text, |rest| memchr::memchr3(byte, b'\\', b'\n', rest.as_bytes()), out)?
                }
                _ => self.other(text, start, out)?,
            }
            let has_ended_record =
                self.tree.is_between_records() && self.key.is_empty() && matches!(byte, b']' | b'}' | b'"');
            if has_ended_record && pause < usize::MAX || self.at > pause && self.key.is_empty() {
                return Ok(true);
            }
        }
        if let [_, .., open] = &self.tree.open[..] {
            let bracket = if open.kind == NodeKind::List { '[' } else { '{' };
            return Err(self.tree.note(text, open.offset, FileFault::OpenBracket(bracket)));
        }
        self.tree.whole.end = self.at;
        self.tree.close(text, out);
        Ok(false)
    }

    fn close(&mut self, text: &str, bracket: u8, out: &mut Records) -> Result<(), Note> {
        let depth = self.tree.open.len() - 1;
        // Arrays that are copied from some web pages close each row twice.
        let is_before_row = || {
            let rest = text[self.at..].trim_start();
            rest.starts_with(']')
                || rest.strip_prefix(',').is_some_and(|rest| rest.trim_start().starts_with('['))
        };
        if bracket == b']' && (depth == 0 || depth == 1 && is_before_row() && self.tree.has_just_closed_row())
        {
            return Ok(());
        } else if depth == 0 || (self.tree.open[depth].kind == NodeKind::List) != (bracket == b']') {
            return Err(self.tree.note(text, self.at - 1, FileFault::StrayBracket(bracket.into())));
        }
        (self.key, self.tree.whole.end) = (0..0, self.at);
        self.tree.close(text, out);
        Ok(())
    }

    /// `find` gives the next closing quote, backslash or line end.
    #[inline]
    fn string(
        &mut self,
        text: &str,
        find: impl Fn(&str) -> Option<usize>,
        out: &mut Records,
    ) -> Result<(), Note> {
        let (start, mut has_escapes) = (self.at, false);
        loop {
            let end =
                find(&text[self.at..]).map(|len| self.at + len).filter(|&end| text.as_bytes()[end] != b'\n');
            let Some(end) = end else {
                return Err(self.tree.note(text, start, FileFault::OpenString));
            };
            let is_escape = text.as_bytes()[end] == b'\\';
            self.at = text.ceil_char_boundary(end + 1 + usize::from(is_escape));
            has_escapes |= is_escape;
            if !is_escape {
                let decoded: Option<String> = has_escapes
                    .then(|| serde_json::from_str(&format!("\"{}\"", &text[start..end])).ok())
                    .flatten();
                self.scalar(text, NodeKind::Quoted, start..end, decoded.as_deref(), out);
                return Ok(());
            }
        }
    }

    #[inline]
    fn scalar(
        &mut self,
        text: &str,
        kind: NodeKind,
        range: Range<usize>,
        decoded: Option<&str>,
        out: &mut Records,
    ) {
        let rest = &text[self.at..];
        let is_key = match rest.as_bytes().first() {
            Some(b':') => true,
            Some(b',') => false,
            _ => rest.trim_start().starts_with([':', '=']),
        };
        // A grid in front of a colon is a value all the same.
        if is_key && (range.len() < 36 || !crate::formats::text::is_damaged(&text[range.clone()], 9)) {
            self.key = range;
        } else {
            self.tree.whole.end = self.at;
            self.tree.value(kind, std::mem::take(&mut self.key), range, decoded, text, out);
        }
    }

    /// A comment, a bare word, or a word processor's space or quote.
    fn other(&mut self, text: &str, start: usize, out: &mut Records) -> Result<(), Note> {
        let rest = &text[start..];
        let first = rest.chars().next().unwrap_or(' ');
        self.at = start + first.len_utf8();
        if !first.is_ascii_alphanumeric() {
            if rest.starts_with("/*") || ["//", "#", "```"].iter().any(|mark| rest.starts_with(mark)) {
                let len =
                    if rest.starts_with("/*") { rest.find("*/").map(|end| end + 2) } else { rest.find('\n') };
                self.at = start + len.unwrap_or(rest.len());
                let comment = text[start..self.at].trim_end();
                if comment.contains(char::is_alphabetic) {
                    out.at(InputRange::Bytes(start as u64..(start + comment.len()) as u64));
                    out.within_range(|out| {
                        read_comment(Snippet::unquoted(comment, self.tree.place(text, start)), out)
                    });
                }
                return Ok(());
            } else if let Some(quotes) = CURLY_QUOTES.iter().find(|quotes| quotes.contains(&first)) {
                return self.string(
                    text,
                    |rest| rest.find(|symbol| quotes.contains(&symbol) || symbol == '\n'),
                    out,
                );
            } else if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}') {
                return Ok(());
            }
        }
        let is_end = |symbol: char| {
            matches!(symbol, ',' | '[' | ']' | '{' | '}' | '(' | ')' | ';' | ':' | '=' | '"')
                || symbol.is_whitespace()
        };
        let word = &rest[..rest.find(is_end).unwrap_or(rest.len())];
        self.at = start + word.len();
        // NumPy prints 5.0 as `5.`.
        let word = word
            .strip_suffix('.')
            .filter(|whole| whole.len() <= 2 && whole.parse::<u8>().is_ok())
            .unwrap_or(word);
        // Outside all brackets, short bare words are code, such as `int` or `np.array`.
        let is_code = self.tree.open.len() == 1
            && word.len() < 16
            && !text[self.at..].trim_start().starts_with([':', '=']);
        let is_call = text[self.at..].starts_with(['(', '[']) || word.ends_with('!');
        if !(is_call && first.is_alphabetic() || is_code && self.key.is_empty()) {
            self.scalar(text, NodeKind::Bare, start..start + word.len(), None, out);
        }
        Ok(())
    }
}
