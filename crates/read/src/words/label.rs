//! The name of a key, column, element, sheet or title, and the role that it gives to what it names.

use std::hash::{DefaultHasher, Hasher};

use smol_str::SmolStr;

use super::vocabulary::{Meaning, WordList, meaning_of, words};

const MAX_NAME_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Other,
    Unrelated,
    Id,
    Grid,
    Puzzle,
    Solution,
    Map,
    Editable,
    Mask,
    Progress,
    PencilMarks,
    /// Its value is a list of rules, of which only plain Sudoku passes.
    Rules,
    /// Its value may name a rule.
    Kind,
    /// Its name is that of an extra rule.
    Rule,
    /// Its name is that of an extra rule, if it holds a list.
    WeakRule,
    Jigsaw,
    BoxHeight,
    BoxWidth,
    BoxSize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub name: SmolStr,
    pub role: Role,
    /// The name says its role and nothing more, as `solution` does and `solution 3` does not.
    pub is_exact: bool,
    /// The name tells one puzzle from another, as a title does and an XML element's name does not.
    pub is_id: bool,
    /// A setting names this field.
    pub is_chosen: bool,
}

/// A set of meanings.
#[derive(Clone, Copy, Default)]
struct Meanings(u32);

impl Meanings {
    fn of(name: &str) -> Self {
        let mut found = Self::default();
        for word in words(name) {
            match meaning_of(word) {
                Meaning::Unknown => compound(word).unwrap_or([Meaning::Unknown; 2]).map(|it| found.add(it)),
                meaning => [found.add(meaning); 2],
            };
        }
        found
    }

    fn add(&mut self, meaning: Meaning) {
        self.0 |= 1 << meaning as u32;
    }

    fn has(self, meaning: Meaning) -> bool {
        self.0 >> meaning as u32 & 1 == 1
    }

    fn without(self, meanings: &[Meaning]) -> Self {
        Self(meanings.iter().fold(self.0, |left, &meaning| left & !(1 << meaning as u32)))
    }
}

/// The halves of a name such as `boxheight`.
fn compound(word: &str) -> Option<[Meaning; 2]> {
    (2..word.len().saturating_sub(1)).filter(|_| (7..20).contains(&word.len())).find_map(|middle| {
        let halves = <[&str; 2]>::from(word.split_at_checked(middle)?).map(meaning_of);
        (!halves.contains(&Meaning::Unknown) && !halves.contains(&Meaning::Plain)).then_some(halves)
    })
}

impl Label {
    pub fn new(name: &str) -> Self {
        use Meaning as Word;
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        let found = Meanings::of(name);
        let has = |meaning| found.has(meaning);
        let only = |meanings: &[Meaning]| {
            found.without(meanings).without(&[Word::Puzzle, Word::Grid, Word::Filler]).0 == 0
        };
        let is_box = has(Word::Box) || has(Word::Map) || has(Word::Shape);
        let role = match () {
            () if has(Word::Unrelated) => Role::Unrelated,
            () if has(Word::Amount) || has(Word::Grade) => Role::Other,
            () if has(Word::Instructions) && only(&[Word::Instructions]) => Role::Rules,
            () if has(Word::Rules)
                && only(&[Word::Rules, Word::WeakRule, Word::Plain, Word::Kind, Word::Id]) =>
            {
                Role::Rules
            }
            () if has(Word::Rules)
                && words(name).count() == 2
                && words(name).last().map(meaning_of) == Some(Word::Rules)
                && has(Word::Unknown) =>
            {
                Role::Rules
            }
            () if has(Word::Kind) => Role::Kind,
            () if has(Word::Rule)
                || has(Word::WeakRule) && has(Word::Map) && only(&[Word::WeakRule, Word::Map])
                || is_sudoku_x(name) =>
            {
                Role::Rule
            }
            () if has(Word::Id) && only(&[Word::Id]) || is_number_sign(name) => Role::Id,
            () if is_box && has(Word::Row) => Role::BoxHeight,
            () if is_box && has(Word::Column) => Role::BoxWidth,
            () if is_box && has(Word::Size) || has(Word::Box) && has(Word::Shape) => Role::BoxSize,
            () if has(Word::And) => Role::Other,
            () if has(Word::Solution) || has(Word::Solved) => Role::Solution,
            () if has(Word::Jigsaw) => Role::Jigsaw,
            () if is_box => Role::Map,
            () if has(Word::PencilMarks) => Role::PencilMarks,
            () if has(Word::Editable) => Role::Editable,
            () if has(Word::Puzzle) => Role::Puzzle,
            () if has(Word::Mask) => Role::Mask,
            () if has(Word::Progress) => Role::Progress,
            () if has(Word::Grid) => Role::Grid,
            () if has(Word::WeakRule) && only(&[Word::WeakRule]) => Role::WeakRule,
            () => Role::Other,
        };
        let says_more =
            [Word::Unknown, Word::Number, Word::Plain, Word::Solved, Word::Instructions, Word::Category]
                .map(has);
        let is_exact = role != Role::Other && !says_more.contains(&true);
        let is_id = !name.is_empty() && (!is_exact || role == Role::Progress || role == Role::Rule);
        Self { name: name.into(), role, is_exact, is_id, is_chosen: false }
    }

    /// A label that an app's format implies.
    pub fn implied(role: Role) -> Self {
        Self { role, is_exact: true, ..Self::default() }
    }

    /// Whether the digits under it are known to be no clues.
    pub fn names_other_data(&self) -> bool {
        let is_data = |word| WordList::Step.has(word) || WordList::Amount.has(word);
        match self.role {
            Role::Other | Role::Solution | Role::Unrelated => {
                words(&self.name).any(is_data) && !self.has(Meaning::Number) && !self.has(Meaning::Puzzle)
            }
            Role::Progress | Role::Rule | Role::Rules => self.is_exact,
            _ => false,
        }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// `clues` and `givens` may hold a number, and no grid.
    pub fn counts_clues(&self, value: &str) -> bool {
        self.is_plural() && value.len() < 10 && value.parse::<u32>().is_ok()
    }

    pub fn is_plural(&self) -> bool {
        let ends_in = |end: &str| {
            self.name
                .get(self.name.len().saturating_sub(end.len())..)
                .is_some_and(|it| it.eq_ignore_ascii_case(end))
        };
        ends_in("s") || ends_in("en") && self.role == Role::Solution
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        words(&self.name).any(|word| meaning_of(word) == meaning)
    }

    pub fn is(&self, role: Role) -> bool {
        self.role == role && self.is_exact
    }
}

/// Such as `No.`, `#` or `Puzzle #`.
fn is_number_sign(name: &str) -> bool {
    let (start, sign) = name.rsplit_once([' ', '_']).unwrap_or(("", name));
    ["no", "no.", "#"].iter().any(|it| sign.eq_ignore_ascii_case(it))
        && words(start).all(|word| matches!(meaning_of(word), Meaning::Puzzle | Meaning::Grid))
}

/// Whether a text has "Sudoku X" or "X-Sudoku", or is the flag `is_x`.
pub fn is_sudoku_x(text: &str) -> bool {
    let is = |word: &str, wanted: &str| word.eq_ignore_ascii_case(wanted);
    is(text, "is_x")
        || is(text, "isx")
        || text.contains(['x', 'X'])
            && words(text)
                .zip(words(text).skip(1))
                .any(|(one, next)| is(one, "x") && is(next, "sudoku") || is(one, "sudoku") && is(next, "x"))
}

/// What is left of an id without the words for its role, so that `Puzzle 03` and `Answer 3` have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PairingKey {
    hash: u64,
    first_number: Option<u64>,
}

impl PairingKey {
    /// `None` if nothing is left.
    pub fn of(id: &str) -> Option<Self> {
        use Meaning::{Filler, Grid, Id, Map, Puzzle, Shape, Solution, Solved};
        let mut kept = words(id)
            .filter(|word| {
                !matches!(meaning_of(word), Puzzle | Grid | Solution | Solved | Map | Shape | Id | Filler)
            })
            .peekable();
        kept.peek()?;
        let (mut hasher, mut first_number) = (DefaultHasher::new(), None);
        for word in kept {
            first_number = first_number.or(word.parse().ok());
            word.trim_start_matches('0').bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
            hasher.write_u8(b' ');
        }
        Some(Self { hash: hasher.finish(), first_number })
    }

    /// The key of its first number alone.
    pub fn shortened(self) -> Option<Self> {
        Self::of(&self.first_number?.to_string())
    }

    /// Whether the two surely belong to different puzzles.
    pub fn contradicts(self, other: Self) -> bool {
        match (self.first_number, other.first_number) {
            (Some(one), Some(other)) => one != other,
            (None, None) => self.hash != other.hash,
            _ => false,
        }
    }
}
