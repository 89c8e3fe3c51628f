//! The one test of the remainder: the text of a file that no record covers.
//!
//! It knows no format. It asks whether a stretch has enough digits that look like cells, close enough together, to
//! be the clues of a puzzle. So a spelling that no reader knows costs a refusal, and never a false pass.

use std::borrow::Cow;
use std::collections::BTreeSet;

use sudokud_faults::{FileFault, GridFault, Quote};

use crate::grid::is_rounded;
use crate::note::Note;
use crate::place::{Snippet, TextPlace};
use crate::words::{WordList, words};

/// A 9x9 puzzle has 17 clues or more. One may be missed, where it happens to count up.
const LEAST_CLUES: u32 = 16;
/// Clues use nearly all the digits. Stars and grades use a few.
const LEAST_DIFFERENT_DIGITS: u32 = 6;
/// Each clue lets its stretch go on for so many other words, up to the second number.
const WORDS_PER_CLUE: u32 = 6;
const MOST_WORDS: u32 = 24;
/// A line with fewer clues than this may be a row of a table of ratings.
const LEAST_CLUES_BESIDE_AMOUNTS: usize = 3;
/// The lengths of short and whole hashes, and of the last part of a UUID.
const HASH_LENGTHS: [usize; 7] = [7, 8, 10, 12, 32, 40, 64];

/// What a piece of text between separators is.
#[derive(Debug, PartialEq)]
enum Token {
    /// The values of its digits.
    Clues(Vec<u32>),
    Word,
    /// A date, a hash, a rating or a long number.
    OtherData,
}

/// Takes the remainder piece by piece, in the order of the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Remainder {
    stretch: Option<ClueRun>,
    /// A heading has called what follows the steps of a solution.
    is_in_steps: bool,
    /// A heading has called what follows ratings, counts or times.
    is_among_amounts: bool,
}

#[derive(Clone, Copy, Debug)]
struct ClueRun {
    start: TextPlace,
    clues: u32,
    /// A bit for each digit.
    digits: u16,
    /// The last two digits.
    last: [u32; 2],
    words_left: u32,
    is_reported: bool,
}

impl Remainder {
    /// Takes a line or a value. Returns a note if that makes its stretch one that could hold a puzzle.
    pub fn add(&mut self, key: &str, piece: Snippet) -> Option<Note> {
        let text = piece.text;
        if text.trim().is_empty() {
            (self.is_in_steps, self.is_among_amounts) = (false, false);
            return None;
        }
        // A spreadsheet has left nothing else of a line of 81 digits.
        let is_lost = |word: &&str| {
            is_rounded(word) && word.rsplit('+').next().is_some_and(|it| it.starts_with(['7', '8']))
        };
        if let Some(number) = text.split(is_separator).find(is_lost) {
            return Some(piece.note(GridFault::Rounded(Quote::of(number))));
        }
        let tokens: Vec<_> = tokens(key).chain(tokens(&without_escapes(text))).collect();
        let clues = tokens
            .iter()
            .map(|token| if let Token::Clues(digits) = token { digits.len() } else { 0 })
            .sum::<usize>();
        let has = |list: WordList| {
            words(text).any(|word| !word.starts_with(|it: char| it.is_ascii_digit()) && list.has(word))
        };
        let speaks_of_steps = has(WordList::Step);
        if clues == 0 && (key.is_empty() || text.ends_with(':') || words(text).count() > 1) {
            self.is_in_steps |= speaks_of_steps && (text.ends_with(':') || words(text).count() <= 3);
            self.is_among_amounts |= has(WordList::Amount);
        }
        let is_amount =
            clues < LEAST_CLUES_BESIDE_AMOUNTS && (self.is_among_amounts || has(WordList::Amount));
        // No one step has as many digits as a puzzle.
        let is_step = (speaks_of_steps || self.is_in_steps) && clues < LEAST_CLUES as usize;
        if is_step || is_amount {
            self.pass_words(words(text).count() as u32);
            return None;
        }
        let mut note = None;
        for token in tokens {
            match token {
                Token::Word => self.pass_words(1),
                Token::OtherData => self.pass_words(WORDS_PER_CLUE),
                Token::Clues(digits) => {
                    let stretch = self.stretch.get_or_insert(ClueRun::at(piece.place));
                    digits.into_iter().for_each(|digit| stretch.add(digit));
                    if stretch.could_hold_puzzle() && !std::mem::replace(&mut stretch.is_reported, true) {
                        // Its first line may be gone by now, but a baseline needs some of its text.
                        let is_here = stretch.start.line == piece.place.line;
                        let quoted = if is_here && !piece.line.is_empty() { piece.line } else { text };
                        note =
                            Some(Note::at_line(stretch.start.line, FileFault::UnreadClues).quoting(quoted));
                    }
                }
            }
        }
        note
    }

    fn pass_words(&mut self, count: u32) {
        self.stretch =
            self.stretch.and_then(|it| Some(ClueRun { words_left: it.words_left.checked_sub(count)?, ..it }));
    }
}

/// The test, for a text that is remainder as a whole.
pub fn could_hold_clues(text: &str) -> bool {
    let mut remainder = Remainder::default();
    text.lines().any(|line| remainder.add("", Snippet::whole_line(line, 1)).is_some())
}

impl ClueRun {
    fn at(start: TextPlace) -> Self {
        Self { start, clues: 0, digits: 0, last: [0; 2], words_left: 0, is_reported: false }
    }

    fn add(&mut self, digit: u32) {
        // Numbered lists, labels and keypads count up.
        if self.last[0] == 0 || self.last != [digit.wrapping_sub(2), digit.wrapping_sub(1)] {
            self.clues = self.clues.saturating_add(1);
            self.digits |= 1 << digit;
            self.words_left = (self.words_left + WORDS_PER_CLUE).min(MOST_WORDS);
        }
        self.last = [self.last[1], digit];
    }

    fn could_hold_puzzle(self) -> bool {
        self.clues >= LEAST_CLUES && self.digits.count_ones() >= LEAST_DIFFERENT_DIGITS
    }
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || ",;:|!\"'`()[]{}<>=&\\".contains(symbol)
}

/// Code and links spell their separators with letters and digits, which must not join the cells.
fn without_escapes(text: &str) -> Cow<'_, str> {
    if !text.contains(['\\', '%']) {
        return text.into();
    }
    let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    ["\\n", "\\r", "\\t"].iter().fold(text.into_owned(), |text, escape| text.replace(escape, " ")).into()
}

fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut previous = "";
    text.split(is_separator).filter(|token| !token.is_empty()).flat_map(move |token| {
        let before = std::mem::replace(&mut previous, token);
        match cells_in(token, before.len() == token.len()).or_else(|| cells_in_other_script(token)) {
            // A word that comes again and again stands for a blank.
            _ if token == before && !token.contains(char::is_numeric) && !WordList::DigitName.has(token) => {
                Vec::new()
            }
            _ if is_other_data(token) => vec![Token::OtherData],
            Some(digits) => vec![Token::Clues(digits)],
            None => token
                .split('/')
                .flat_map(|part| match cells_in(part, token.contains('/')) {
                    Some(digits) => vec![Token::Clues(digits)],
                    None => {
                        part.split(|symbol: char| !symbol.is_alphanumeric()).filter_map(word_token).collect()
                    }
                })
                .collect(),
        }
    })
}

/// From 1 to 9. Digits of other scripts, and circled ones, only need to differ from each other.
fn digit_of(symbol: char) -> Option<u32> {
    symbol
        .to_digit(10)
        .or_else(|| symbol.is_numeric().then(|| symbol as u32 % 15 + 1))
        .filter(|&digit| digit > 0)
}

/// A decimal number, a date or a UUID.
fn is_other_data(token: &str) -> bool {
    let token = token.trim_end_matches('.');
    let parts = || token.split(['-', '/', '.', 'T']);
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_year = |part: &str| part.starts_with("19") || part.starts_with("20");
    match parts().map(str::len).collect::<Vec<_>>()[..] {
        [8, 4, 4, 4, 12] => true,
        _ if !parts().all(is_number) => false,
        [_, _] => token.contains('.'),
        [4, 1 | 2, 1 | 2] | [4, 2, 2, 2] | [8 | 12 | 14] => is_year(token),
        [1 | 2, 1 | 2, 2 | 4] => true,
        _ => false,
    }
}

/// The digits of a row or of a group of cells. All its other symbols are one and the same blank.
fn cells_in(token: &str, is_in_groups: bool) -> Option<Vec<u32>> {
    let token = if token.contains('0') { token.trim_end_matches('.') } else { token };
    let value = |symbol: char| {
        digit_of(symbol).or_else(|| ('A'..='I').contains(&symbol).then(|| symbol as u32 - 'A' as u32 + 1))
    };
    let mut blanks = token.chars().filter(|&symbol| value(symbol).is_none());
    let blank = blanks.next()?;
    let (len, digits) = (token.chars().count(), token.chars().filter_map(value).collect::<Vec<_>>());
    let has_letters = token.contains(|symbol: char| ('A'..='I').contains(&symbol));
    let is_cells = match len {
        _ if has_letters && (len < 9 || blank.is_alphanumeric()) => false,
        3 => is_in_groups && (blank != '0' || token.starts_with('0')),
        // Ids are padded with zeros in front, and round numbers end in them.
        9.. if blank == '0' => {
            (token.trim_matches('0').contains('0') || token.starts_with('0') && token.ends_with('0'))
                && !token.starts_with("00000")
        }
        _ => len >= 6 && blank != '0',
    };
    (is_cells && blanks.all(|other| other == blank) && digits.len() * 3 <= len * 2).then_some(digits)
}

/// A whole grid in any script has about ten symbols, and its blank is by far the most common.
fn cells_in_other_script(token: &str) -> Option<Vec<u32>> {
    let symbols: Vec<char> =
        Some(token).filter(|it| !it.is_ascii() && (120..400).contains(&it.len()))?.chars().collect();
    let count = |symbol: &char| symbols.iter().filter(|&it| it == symbol).count();
    let mut known: Vec<char> = symbols.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
    known.sort_by_key(|symbol| std::cmp::Reverse(count(symbol)));
    let digit =
        |symbol: &char| known.iter().position(|it| it == symbol).filter(|&at| at > 0).map(|at| at as u32);
    (known.len() <= 11 && count(&known[0]) * 3 > symbols.len())
        .then(|| symbols.iter().filter_map(digit).collect())
}

/// A run of letters and digits: `5`, `five`, `r1c2` or `5a3b7` may hold clues.
fn word_token(word: &str) -> Option<Token> {
    let digits: Vec<_> = word.chars().filter_map(digit_of).collect();
    let runs = || word.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    let is_hash = HASH_LENGTHS.contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_both_cases = word.contains(char::is_lowercase) && word.contains(char::is_uppercase);
    let is_size = matches!(word.as_bytes(), [_, b'x' | b'X', _]);
    Some(match word.chars().count() {
        0 => return None,
        // A lone letter or zero is a blank, or names a row.
        1 if digits.is_empty() => return None,
        _ if digits.is_empty() => {
            WordList::DigitName.position(word).map_or(Token::Word, |at| Token::Clues(vec![at as u32 + 1]))
        }
        1 => Token::Clues(digits),
        ..4 if runs().count() == 1 || is_size => Token::Word,
        // It may be a row after all, so it must not end its stretch.
        9 if word.matches('0').count() > 4 => Token::Word,
        _ if runs().count() == 1 || is_hash || has_both_cases || word.contains('0') => Token::OtherData,
        _ if runs().all(|run| run.len() <= if run[0].is_ascii_digit() { 3 } else { 2 }) => {
            Token::Clues(digits)
        }
        _ => Token::Word,
    })
}
