//! The symbols that a puzzle was written in.
//!
//! Solvers see only digits. The alphabet is kept so that messages can spell them as the user did.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    /// 1-9, then A for 10.
    Digits { lowercase: bool },
    /// The symbols start at 0, as in hexadecimal.
    FromZero { lowercase: bool },
    /// Letters only, with A for 1.
    Letters { lowercase: bool },
    /// Decimal numbers, with separators between them.
    Numbers,
}

impl Alphabet {
    pub const PLAIN: Self = Self::Digits { lowercase: false };

    /// An alphabet that spells the highest digit of a grid in this way. It then spells the others alike too.
    pub fn with_last_symbol(symbol: &str, size: usize) -> Option<Self> {
        let cased = |lowercase| {
            [Self::Digits { lowercase }, Self::FromZero { lowercase }, Self::Letters { lowercase }]
        };
        let mut all = cased(false).into_iter().chain(cased(true)).chain([Self::Numbers]);
        all.find(|alphabet| alphabet.spell(size as u8) == symbol)
    }

    /// A digit as the user would write it.
    pub fn spell(self, digit: u8) -> String {
        let (value, lowercase) = match self {
            _ if digit == 0 => return "-".into(),
            Self::Numbers => return digit.to_string(),
            Self::Digits { lowercase } => (digit, lowercase),
            Self::FromZero { lowercase } => (digit - 1, lowercase),
            Self::Letters { lowercase } => (digit + 9, lowercase),
        };
        let symbol = char::from_digit(value.into(), 36).unwrap_or('?');
        String::from(if lowercase { symbol } else { symbol.to_ascii_uppercase() })
    }

    /// The symbols in use, such as `1-9 and A-G`.
    pub fn describe(self, size: usize) -> String {
        let range = |from: usize, to: usize| match from == to {
            true => self.spell(from as u8),
            false => format!("{}-{}", self.spell(from as u8), self.spell(to as u8)),
        };
        match self {
            Self::Digits { .. } if size > 9 => format!("1-9 and {}", range(10, size)),
            Self::FromZero { .. } if size > 10 => format!("0-9 and {}", range(11, size)),
            _ => range(1, size),
        }
    }
}
