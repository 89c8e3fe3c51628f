//! The few stock sentences that say no more than plain Sudoku. Any other sentence may state a rule.

use super::vocabulary::{Meaning, WordList, meaning_of, words};

/// What is left of a stock sentence without its fillers, in the words of [`SYNONYMS`].
const SENTENCES: [&str; 18] = [
    "",
    "plain",
    "plain rules",
    "plain rules apply",
    "rules",
    "rules apply",
    "house",
    "house once",
    "once house",
    "house not repeat",
    "not repeat house",
    "house once not repeat",
    "plain rules apply house once",
    "not guessing needed",
    "not guessing required",
    "good luck",
    "have fun",
    "enjoy",
];

const SYNONYMS: [(&str, &str); 6] = [
    ("plain", "normal standard classic regular usual"),
    ("house", "row rows column columns box boxes block blocks region regions subgrid subgrids"),
    ("rules", "rule"),
    ("apply", "applies"),
    ("not", "no cannot without"),
    ("repeat", "repeats repeating repeated repetition duplicates"),
];

/// Whether each sentence is one for plain Sudoku, or only says that there is no other rule.
pub fn is_plain_sudoku(prose: &str) -> bool {
    let is_plain = |sentence: &str| SENTENCES.contains(&outline(sentence).as_str());
    let sentences = prose.split(['.', '!', ':', ';', '(', ')']);
    sentences
        .into_iter()
        .all(|it| is_plain(it) || it.split(',').all(|clause| is_plain(clause) || is_denial(clause)))
}

/// Whether a title says that classic puzzles follow. "Normal" and "standard" may be grades.
pub fn names_classic(title: &str) -> bool {
    WordList::Classic.has_word_of(title)
}

fn outline(sentence: &str) -> String {
    let all: Vec<&str> = words(sentence).collect();
    let (mut kept, mut rest) = (Vec::new(), &all[..]);
    let is_number = |word: &str| meaning_of(word) == Meaning::Number;
    while let [word, after @ ..] = rest {
        rest = match rest {
            // These are the size of the grid or of a box, and the range of the digits.
            [one, "x" | "X", other, after @ ..] if is_number(one) && is_number(other) => after,
            ["1", "to" | "through", last, after @ ..]
            | ["1", last, after @ ..]
            | ["3", last @ "3", after @ ..]
                if is_number(last) =>
            {
                after
            }
            ["may" | "can", "not", after @ ..] => {
                kept.push("not".into());
                after
            }
            _ if WordList::StockFiller.has(word) => after,
            _ => {
                let synonym = SYNONYMS
                    .iter()
                    .find(|(_, others)| others.split(' ').any(|it| it.eq_ignore_ascii_case(word)));
                kept.push(synonym.map_or_else(|| word.to_lowercase(), |(own, _)| (*own).into()));
                after
            }
        };
    }
    kept.dedup_by(|one, next| one == next && one == "house");
    kept.join(" ")
}

/// Whether a clause is like "no cages" or "this is not a killer sudoku". "No repeats on a diagonal" is none.
pub fn is_denial(clause: &str) -> bool {
    use Meaning::{And, Grid, Jigsaw, Puzzle, Rule, Rules, WeakRule};
    let mut rest = words(clause).skip_while(|word| WordList::BeforeDenial.has(word));
    let is_denied = |word: &str| {
        matches!(meaning_of(word), And | Grid | Jigsaw | Puzzle | Rule | Rules | WeakRule)
            && !WordList::Undeniable.has(word)
            || WordList::AfterDenial.has(word)
    };
    rest.next().is_some_and(|word| WordList::Denial.has(word)) && rest.all(is_denied)
}
