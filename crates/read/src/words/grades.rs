//! The grade that a file states for a puzzle: in a field, in a title, or in the words beside a printed grid.

use smol_str::SmolStr;

use super::vocabulary::{Meaning, WordList, meaning_of, words};

/// A longer value is a remark.
const MAX_GRADE_BYTES: usize = 40;
/// A longer line is prose.
const MAX_CAPTION_BYTES: usize = 120;
const STARS: [char; 5] = ['★', '⭐', '✦', '●', '*'];
/// The stars that a grade lacks, and the mark that makes one an emoji.
const EMPTY_STARS: [char; 4] = ['☆', '○', '\u{fe0f}', ' '];

/// Where a puzzle has several, the first of these kinds is its grade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GradeKind {
    Word,
    /// In a field called `band`, which `export` may have added beside the file's own grade.
    Band,
    /// It names a list, a sheet or a chapter, and holds for all the puzzles there.
    Heading,
    Number,
    /// A number that is a rating or a step in a game, as much as a grade.
    Score,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatedGrade {
    pub text: SmolStr,
    pub kind: GradeKind,
    /// The name of its field. It is empty if it has none.
    pub field: SmolStr,
}

impl StatedGrade {
    /// For one that stands where it can be no heading.
    pub fn of_one_puzzle(self) -> Self {
        Self { kind: if self.kind == GradeKind::Heading { GradeKind::Word } else { self.kind }, ..self }
    }
}

/// What a line says of the grid that it stands beside.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caption {
    /// The word that has its number, such as `12` or `W3-07`.
    pub number: Option<SmolStr>,
    /// A word such as `Puzzle` or `No.` stands before that, so it is no day and no page.
    pub is_number_named: bool,
    pub grade: Option<StatedGrade>,
}

/// Whether two grades are the same but for letter case, spacing, and the way that stars or numbers are written.
pub fn is_same_grade(one: &str, other: &str) -> bool {
    one == other || grade_key(one) == grade_key(other)
}

/// It is equal for the same grades.
pub fn grade_key(grade: &str) -> String {
    match (star_count(grade), grade.parse::<f64>()) {
        (Some(stars), _) => stars.to_string(),
        (_, Ok(number)) => number.to_string(),
        _ => grade.trim_end_matches('.').to_lowercase().replace([' ', '_', '-'], ""),
    }
}

/// Of `★★☆`, `**` or `2 stars`.
fn star_count(text: &str) -> Option<usize> {
    if let Some((count, word)) = text.split_once([' ', '-'])
        && ["star", "stars"].iter().any(|it| word.eq_ignore_ascii_case(it))
    {
        return count.parse().ok();
    }
    let count = text.matches(STARS).count();
    (count > 0 && text.chars().all(|it| STARS.contains(&it) || EMPTY_STARS.contains(&it))).then_some(count)
}

/// Such as `easy` or `very hard`.
pub fn is_usual_grade(text: &str) -> bool {
    let mut words = words(text).skip_while(|word| WordList::GradeDegree.has(word));
    words.next().is_some_and(|word| WordList::Grade.has(word)) && words.next().is_none()
}

/// Those of a field's name, less the ones that add nothing to `difficulty`.
fn telling_words(name: &str) -> impl Iterator<Item = &str> {
    words(name).filter(|word| {
        !matches!(meaning_of(word), Meaning::Puzzle | Meaning::Grid | Meaning::Filler) && !is_title_key(word)
    })
}

fn is_grade_key(name: &str) -> bool {
    telling_words(name).next().is_some() && telling_words(name).all(|word| WordList::GradeKey.has(word))
}

/// Its value is read as a title is.
pub fn is_title_key(name: &str) -> bool {
    ["title", "name", "label"].iter().any(|key| name.eq_ignore_ascii_case(key))
}

/// How grades are told from other text.
#[derive(Clone, Debug, Default)]
pub struct GradeReader {
    /// The user has named the field, so no other counts.
    pub field: Option<String>,
    /// The grades that the user is known to have, besides the usual ones.
    pub known: Vec<String>,
    /// Grades will be compared with bands, which a score cannot be.
    pub skips_scores: bool,
}

impl GradeReader {
    fn is_known(&self, text: &str) -> bool {
        self.known.iter().any(|known| is_same_grade(known, text))
    }

    pub fn is_chosen(&self, name: &str) -> bool {
        self.field.as_ref().is_some_and(|field| field.eq_ignore_ascii_case(name))
    }

    pub fn in_field(&self, name: &str, value: &str) -> Option<StatedGrade> {
        let value = value.trim();
        let kind = match self.field {
            Some(_) => self.is_chosen(name).then_some(GradeKind::Word)?,
            None => self.kind_under(name, value)?,
        };
        (!value.is_empty() && value.len() <= MAX_GRADE_BYTES && !WordList::NoGrade.has(value))
            .then_some(())?;
        Some(StatedGrade { text: value.into(), kind, field: name.into() })
    }

    /// Whether any value under this name could give a grade.
    pub fn may_be_under(&self, name: &str) -> bool {
        self.is_chosen(name) || is_grade_key(name) || is_title_key(name)
    }

    fn kind_under(&self, name: &str, value: &str) -> Option<GradeKind> {
        is_grade_key(name).then_some(())?;
        let is = |wanted: &str| telling_words(name).all(|word| word.eq_ignore_ascii_case(wanted));
        let kind = match value.parse::<f64>() {
            _ if is("band") => GradeKind::Band,
            Err(_) => GradeKind::Word,
            Ok(_) if self.is_known(value) && !is("rating") => GradeKind::Number,
            Ok(_) if is("level") || is("rating") || value.contains('.') => GradeKind::Score,
            Ok(_) => GradeKind::Number,
        };
        (kind != GradeKind::Score || !self.skips_scores).then_some(kind)
    }

    /// For the text after a grid on its line, where a lone decimal number is a rating.
    pub fn in_remark(&self, text: &str) -> Option<StatedGrade> {
        let rating = text.trim_matches([' ', '\t', ',', ';', '#', '|']);
        let as_rating = || {
            self.in_field("rating", rating).filter(|it| it.kind == GradeKind::Score && rating.contains('.'))
        };
        self.in_title(text).or_else(|| Some(StatedGrade { field: SmolStr::default(), ..as_rating()? }))
    }

    pub fn in_title(&self, text: &str) -> Option<StatedGrade> {
        text.contains(|symbol: char| symbol.is_alphabetic() || STARS.contains(&symbol)).then_some(())?;
        let named = text.split_once([':', '=']).and_then(|(name, value)| {
            self.in_field(name.trim(), value.trim_matches([' ', '"', '\''])).filter(|_| self.field.is_some())
        });
        named.or_else(|| self.caption(text).grade.filter(|_| self.field.is_none()))
    }

    /// Of a line such as `No. 12 (hard)`, `Level: easy` or `Puzzle 3  ★★`.
    pub fn caption(&self, line: &str) -> Caption {
        let mut caption = Caption::default();
        let line = if line.len() > MAX_CAPTION_BYTES {
            String::new()
        } else {
            without_thousands(line).replace(" - ", "|")
        };
        let parts: Vec<_> =
            line.split(|it| ",;|()[]–—·•\t\"".contains(it)).filter(|it| !it.trim().is_empty()).collect();
        for part in &parts {
            let Caption { number, is_number_named, grade } = self.part_of_caption(part);
            if caption.number.is_none() || is_number_named && !caption.is_number_named {
                (caption.number, caption.is_number_named) = (number, is_number_named);
            }
            caption.grade = caption.grade.or(grade);
        }
        if let Some(grade) = caption.grade.as_mut().filter(|it| it.field.is_empty() && parts.len() == 1) {
            grade.kind = if caption.number.is_none() { GradeKind::Heading } else { grade.kind };
        }
        caption
    }

    fn part_of_caption(&self, part: &str) -> Caption {
        let mut tokens: Vec<_> =
            part.split([' ', ':', '=', '\'']).filter(|token| !token.is_empty()).collect();
        let is_grade = |text: &str| {
            star_count(text).is_some()
                || is_usual_grade(text)
                || text.parse::<f64>().is_err() && self.is_known(text)
        };
        // The longest phrase counts, so that `very hard` is not taken for `hard`.
        let mut phrases = (1..=tokens.len().min(5))
            .rev()
            .flat_map(|len| (len..=tokens.len()).map(move |end| end - len..end));
        let phrase = phrases.find(|at| is_grade(&tokens[at.clone()].join(" ")));
        let ends_numbered_title = phrase
            .as_ref()
            .is_some_and(|at| at.end == tokens.len() && at.start > 0 && is_number(tokens[at.start - 1]));
        let key = tokens.iter().position(|token| WordList::GradeKey.has(token));
        let as_word = |text: String, field: &str| StatedGrade {
            text: text.into(),
            kind: GradeKind::Word,
            field: field.into(),
        };
        let grade = match (phrase, key) {
            (Some(at), key) => {
                let field = key.filter(|key| !at.contains(key)).map_or("", |key| tokens[key]);
                Some(as_word(
                    tokens.drain(at).collect::<Vec<_>>().join(" ").trim_matches(['#', ' ']).into(),
                    field,
                ))
            }
            (None, Some(key)) if key + 2 == tokens.len() => {
                let (value, name) = (tokens.remove(key + 1), tokens.remove(key));
                let is_named = part.contains([':', '=']) || value.parse::<f64>().is_ok();
                self.kind_under(name, value)
                    .filter(|_| is_named)
                    .map(|kind| StatedGrade { kind, ..as_word(value.into(), name) })
            }
            _ => None,
        };
        let is_title_word = |token: &&str| {
            is_number(token)
                || words(token).all(|word| {
                    WordList::GradeKey.has(word)
                        || word.eq_ignore_ascii_case("no")
                        || matches!(
                            meaning_of(word),
                            Meaning::Puzzle
                                | Meaning::Grid
                                | Meaning::Id
                                | Meaning::Filler
                                | Meaning::Solution
                                | Meaning::Rule
                                | Meaning::Jigsaw
                                | Meaning::Plain
                        )
                })
        };
        let is_sure = |grade: &StatedGrade| {
            ends_numbered_title
                || tokens.iter().all(is_title_word)
                || star_count(&grade.text).is_some() && !grade.text.contains('*')
        };
        // In `A hard day`, the word is no grade.
        Caption { grade: grade.filter(is_sure), ..number_among(&tokens) }
    }
}

fn is_number(token: &str) -> bool {
    token.contains(|symbol: char| symbol.is_ascii_digit())
}

/// Makes `1007` of `1,007`, since a comma would part the caption there.
fn without_thousands(line: &str) -> String {
    let is_in_number = |at: usize| {
        line[..at].ends_with(|it: char| it.is_ascii_digit())
            && line[at + 1..].bytes().take_while(u8::is_ascii_digit).count() == 3
    };
    line.char_indices()
        .filter(|&(at, symbol)| symbol != ',' || !is_in_number(at))
        .map(|(_, symbol)| symbol)
        .collect()
}

/// A caption with no grade.
fn number_among(tokens: &[&str]) -> Caption {
    let names_number = |token: &str| {
        token == "#"
            || words(token).any(|word| {
                word.eq_ignore_ascii_case("no")
                    || matches!(
                        meaning_of(word),
                        Meaning::Puzzle | Meaning::Grid | Meaning::Id | Meaning::Solution
                    )
            })
    };
    let is_named = |&at: &usize| tokens[at].starts_with('#') || at > 0 && names_number(tokens[at - 1]);
    // `24 clues`, `page 3` and `Volume 2` count something else.
    let counts_other = |token: &&str| {
        WordList::Amount.has_word_of(token) && !WordList::GradeKey.has(token)
            || WordList::Counted.has(token)
            || WordList::Volume.has_word_of(token)
    };
    let mut numbers = (0..tokens.len()).filter(|&at| is_number(tokens[at]));
    let named = numbers
        .clone()
        .find(is_named)
        .filter(|&at| at <= 4 && !tokens[..at].iter().any(|it| WordList::Volume.has(it)));
    let found = named.or(numbers.next().filter(|_| tokens.len() <= 2 && !tokens.iter().any(counts_other)));
    let number = found.map(|at| tokens[at].trim_matches(|it: char| !it.is_alphanumeric()).into());
    Caption { number, is_number_named: named.is_some(), grade: None }
}
