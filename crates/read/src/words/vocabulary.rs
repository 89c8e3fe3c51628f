//! The table of known words, and the splitting of a text into words.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Unknown,
    Number,
    /// It names the givens.
    Puzzle,
    /// It names a grid that may or may not be the puzzle.
    Grid,
    Solution,
    /// As a whole name it may also be a status, as in `id,solved,puzzle`.
    Solved,
    Map,
    Box,
    Jigsaw,
    Latin,
    /// It flags the cells that are no givens.
    Editable,
    Mask,
    Progress,
    PencilMarks,
    Id,
    /// A key whose job is to declare rules.
    Rules,
    /// A key whose value may be the rules in words.
    Instructions,
    /// A key whose value may be a rule, or anything else.
    Kind,
    /// A key whose value may speak of a rule, even by a letter.
    Category,
    /// A key of a cell that says what is drawn in it.
    Drawing,
    /// The name of an extra rule.
    Rule,
    /// The name of an extra rule that is also an everyday word.
    WeakRule,
    /// It is used to describe plain Sudoku.
    Plain,
    Not,
    /// What it names is never a grid or a rule, whatever words its value has.
    Unrelated,
    Amount,
    Grade,
    Row,
    Column,
    Size,
    /// It joins two things, as in "Puzzles and solutions".
    And,
    /// It adds nothing to a name.
    Filler,
}

/// A plural in `s` means what its singular does, unless it is listed itself.
const VOCABULARY: &[(Meaning, &str)] = &[
    (
        Meaning::Puzzle,
        "puzzle quiz quizzes question problem given clue initial original start starting unsolved mission \
         fixed locked readonly prefilled preset immutable",
    ),
    (
        Meaning::Grid,
        "grid board sudoku data input game cell value val digit matrix puzzles problems questions",
    ),
    (
        Meaning::Solution,
        "solution sol soln answer loesung loesungen lösung lösungen solucion solución soluciones soluzione \
         soluzioni solução oplossing oplossingen",
    ),
    (Meaning::Solved, "solved target label ans filled output completion completed correct expected"),
    (Meaning::Map, "region boxmap map layout area group shape zone"),
    (Meaning::Box, "box boxes block subgrid"),
    (Meaning::Jigsaw, "jigsaw irregular squiggly nonomino"),
    (Meaning::Latin, "latin latinsquare"),
    (Meaning::Editable, "editable mutable hidden entered"),
    (Meaning::Mask, "mask"),
    (
        Meaning::Progress,
        "saved state current progress user player history move step hint undo removable conflict error selected",
    ),
    (Meaning::PencilMarks, "pencil pencilmark mark candidate note color colour"),
    (Meaning::Id, "id uuid hash key name title number num nr index"),
    (Meaning::Rules, "variant variante variation rule ruleset constraint restriction modifier"),
    (Meaning::Instructions, "instruction"),
    (Meaning::Kind, "type kind"),
    (Meaning::Category, "mode category"),
    (Meaning::Drawing, "bg background shade circle marker"),
    (
        Meaning::Rule,
        "killer cage killercage littlekillersum diagonal antidiagonal anti antiking antiknight antiqueen knight \
         consecutive nonconsecutive orthadj magicsquare thermo thermometer slowthermometer arrow doublearrow \
         kropki sandwich sandwichsum windoku hyper hypersudoku whisper renban palindrome greaterthan lessthan \
         inequality inequalities samurai gattai oddeven evenodd parity disjoint disjointgroup extraregion \
         sudokux xsudoku diagonalsudoku killersudoku kenken calcudoku futoshiki asterisk centerdot centredot \
         girandola argyle toroidal skyscraper xv xsum betweenline regionsumline entropicline modularline \
         zipperline nabner lockout quadruple sukaku roxdoku mathdoku nrc diagonale shaded",
    ),
    (
        Meaning::WeakRule,
        "odd even king queen dot line overlay underlay clone ratio difference window sum greater magic extra",
    ),
    (
        Meaning::Plain,
        "classic classical standard normal regular plain basic vanilla traditional default original usual \
         ordinary none null false unique uniqueness distinct different alldifferent apply applies only each every \
         all must should can may be are so that such in into from to through by it its their they once exactly \
         contain appear occur repeat repeated repeating repetition duplicate fill place put use using enter \
         complete empty blank square house unit nine one three no same twice more than other additional \
         very easy medium hard expert simple beginner intermediate advanced difficult extreme evil mini \
         description text http https ipuz org",
    ),
    (Meaning::Not, "not without never"),
    (
        Meaning::Unrelated,
        "symmetry symmetries symmetric symmetrical author setter creator publisher copyright technique \
         strategy strategies hardest icon message url file",
    ),
    (Meaning::Amount, "count total time seconds date length level rating"),
    (Meaning::Grade, "difficulty grade"),
    (Meaning::Row, "row height"),
    (Meaning::Column, "col column width"),
    (Meaning::Size, "size dim dimension order"),
    (Meaning::And, "and with or"),
    (Meaning::Filler, "the a an is has of for per string str"),
];

/// The first 16 bytes of a word in lower case, as a number that is quick to compare.
fn packed(word: &str) -> u128 {
    word.bytes().take(16).fold(0, |packed, byte| packed << 8 | u128::from(byte.to_ascii_lowercase()))
}

static SORTED: LazyLock<Vec<(u128, Meaning)>> = LazyLock::new(|| {
    let entries = |&(meaning, words): &(Meaning, &'static str)| {
        words.split_whitespace().map(move |word| (packed(word), meaning))
    };
    let mut sorted: Vec<_> = VOCABULARY.iter().flat_map(entries).collect();
    // Where a word is listed twice, the first meaning counts.
    sorted.sort_by_key(|entry| entry.0);
    sorted.dedup_by_key(|entry| entry.0);
    sorted
});

pub fn meaning_of(word: &str) -> Meaning {
    let find = |word: &str| {
        SORTED.binary_search_by_key(&packed(word), |entry| entry.0).ok().map(|index| SORTED[index].1)
    };
    match word.as_bytes() {
        [b'0'..=b'9', ..] => Meaning::Number,
        [_] => Meaning::Filler,
        _ => find(word).or_else(|| find(word.strip_suffix(['s', 'S'])?)).unwrap_or(Meaning::Unknown),
    }
}

/// The runs of letters and the runs of digits in a text. `antiKnight` is two words.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    // A word processor's quotes and dashes part words as the plain ones do.
    text.split(|symbol: char| !symbol.is_alphanumeric() && !symbol.is_ascii()).flat_map(runs)
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let joins = move |&before: &u8, &byte: &u8| match before {
        b'0'..=b'9' => byte.is_ascii_digit(),
        b'a'..=b'z' => is_letter(byte) && !byte.is_ascii_uppercase(),
        _ => is_letter(before) && is_letter(byte),
    };
    let mut start = 0;
    text.as_bytes().chunk_by(joins).filter_map(move |run| {
        start += run.len();
        (is_letter(run[0]) || run[0].is_ascii_digit()).then(|| &text[start - run.len()..start])
    })
}
