//! One cell as it was written, in a byte.

use crate::words::WordList;

/// An ASCII character stands for itself. Whether `A` is 1, 10 or a region is decided later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub u8);

/// The numbers from 10 to 99 are stored above the ASCII characters.
const NUMBERS: u8 = 128;

impl Mark {
    /// An empty field, or a word for one, such as `null`.
    pub const EMPTY: Self = Self(0);
    const MINUS_ONE: Self = Self(1);
    /// A blank such as `·`.
    const RAISED_DOT: Self = Self(2);
    /// Text that is no cell.
    pub const WORD: Self = Self(3);
    /// A field of a spreadsheet that is no cell: a title, a note or a sum.
    pub const NOTE: Self = Self(4);
    pub const ZERO: Self = Self(b'0');
    pub const ONE: Self = Self(b'1');

    #[inline]
    pub fn of_char(symbol: char) -> Self {
        match symbol {
            ' '..='~' => Self(symbol as u8),
            '·' | '•' | '□' => Self::RAISED_DOT,
            _ => Self::WORD,
        }
    }

    pub fn of_number(number: u32) -> Self {
        match number {
            0..=9 => Self(b'0' + number as u8),
            10..=99 => Self(NUMBERS + number as u8),
            _ => Self::WORD,
        }
    }

    /// A field that is set apart from its neighbours.
    #[inline]
    pub fn of(field: &str) -> Self {
        let mut chars = field.chars();
        match (chars.next(), chars.next()) {
            (None, _) => Self::EMPTY,
            (Some(symbol), None) => Self::of_char(symbol),
            _ => Self::of_several_chars(field),
        }
    }

    fn of_several_chars(field: &str) -> Self {
        // Data frames write 5 as 5.0 or 5.000e+00, and a missing value as NaN.
        let plain = field.strip_suffix("e+00").unwrap_or(field);
        let is_zeros = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte == b'0');
        let whole = plain.split_once(['.', ',']).filter(|(_, rest)| is_zeros(rest)).map_or(plain, |it| it.0);

        match whole.parse::<u32>() {
            // `000` is three cells, and not one.
            Ok(number) if whole.len() <= 2 && !whole.starts_with('+') => match number {
                0 => Self::EMPTY,
                _ => Self::of_number(number),
            },
            _ if whole == "-1" => Self::MINUS_ONE,
            _ if WordList::NoValue.has(field) => Self::EMPTY,
            _ if field.eq_ignore_ascii_case("true") => Self::ONE,
            _ if field.eq_ignore_ascii_case("false") => Self::ZERO,
            _ => Self::WORD,
        }
    }

    /// Like [`Mark::of`], but `None` if the field is too long to be even a mistyped cell.
    #[inline]
    pub fn of_short(field: &str) -> Option<Self> {
        Some(Self::of(field)).filter(|&mark| mark != Self::WORD || field.chars().nth(2).is_none())
    }

    /// The value of a digit or of a number of two digits.
    pub fn number(self) -> Option<u32> {
        match self.0 {
            b'0'..=b'9' => Some(u32::from(self.0 - b'0')),
            NUMBERS.. => Some(u32::from(self.0 - NUMBERS)),
            _ => None,
        }
    }

    pub fn is_long_number(self) -> bool {
        self.0 >= NUMBERS
    }

    /// The place of a letter in the alphabet, from 1.
    pub fn letter(self) -> Option<u32> {
        self.0.is_ascii_alphabetic().then(|| u32::from(self.0.to_ascii_uppercase() - b'A') + 1)
    }

    /// Its value where letters follow the digits, so that `A` is 10.
    pub fn value(self) -> Option<u32> {
        self.number().or(self.letter().map(|letter| letter + 9))
    }

    /// These blanks may be mixed in one grid.
    #[inline]
    pub fn is_common_blank(self) -> bool {
        // Without branches, a loop over a grid can use vector instructions.
        let Self(byte) = self;
        (byte == 0) | (byte == b'-') | (byte == b'_') | (byte == b' ') | (byte == b'.') | (byte == b'0')
    }

    #[inline]
    pub fn is_blank(self) -> bool {
        let rare = [Self::MINUS_ONE.0, Self::RAISED_DOT.0, b'*', b'x', b'X', b'+', b'?'];
        rare.into_iter().fold(self.is_common_blank(), |any, blank| any | (self.0 == blank))
    }

    /// Whether it could be a cell of a puzzle of this size.
    pub fn fits(self, size: usize) -> bool {
        let top = if size > 9 && !self.is_long_number() { size + 9 } else { size };
        self.is_blank() || self.value().is_some_and(|value| value as usize <= top)
    }

    /// A label of a region, as messages show it.
    pub fn spell_label(self) -> String {
        self.number().map_or_else(|| char::from(self.0).to_string(), |number| number.to_string())
    }
}
