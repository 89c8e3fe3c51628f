//! The table of known words, and the splitting of a text into words. A word is matched whole, in any letter case.

use std::collections::BTreeMap;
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
    /// That of the boxes, or else a map.
    Shape,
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
    (Meaning::Map, "region boxmap map layout area group zone"),
    (Meaning::Shape, "shape"),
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
    (Meaning::Id, "id uuid hash key name title number num nr index ref sku"),
    (Meaning::Rules, "variant variante variation rule ruleset constraint restriction modifier"),
    (Meaning::Instructions, "instruction"),
    (Meaning::Kind, "type kind"),
    (Meaning::Category, "mode category"),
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

/// The lists that a word may be on, whatever its [`Meaning`]. Here a plural is a word of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordList {
    /// Values that turn a flag off, and on.
    Off,
    On,
    /// Under the name of a solution, these only say that there is one.
    HasSolution,
    /// A cell that is empty.
    NoValue,
    /// The keys of a cell's digit, of its row, of its column, and of both of those.
    ValueKey,
    RowKey,
    ColumnKey,
    PositionKey,
    /// The key of a cage's sum.
    SumKey,
    /// What the row under a table may start with.
    Total,
    /// A key of a cell that says what is drawn in it.
    Drawing,
    /// What a line between puzzles may start with.
    Heading,
    /// What a map's key is called, when it is surely no other layout.
    Regions,
    /// The key of the rules in words, inside a rule.
    Description,
    /// The key that turns a rule on, inside that rule.
    Enabled,
    /// The words of a log of solving steps.
    Step,
    /// What a number may measure.
    Amount,
    /// What a number beside a printed grid may count, besides those amounts.
    Counted,
    /// The name of a field that has a grade, a usual grade, what may stand before that, and a value that is none.
    GradeKey,
    Grade,
    GradeDegree,
    NoGrade,
    /// From one to nine.
    DigitName,
    /// Publishers call their hardest classic puzzles so.
    HardGrade,
    /// What may stand before a name in a credit, and before a Roman number.
    Credit,
    Volume,
    Symmetry,
    Classic,
    /// What adds nothing to a stock sentence for plain Sudoku.
    StockFiller,
    /// The parts of a clause like "this is not a killer": before the denial, the denial, and beside what it denies.
    BeforeDenial,
    Denial,
    AfterDenial,
    /// To deny one of these is to state a rule.
    Undeniable,
}

const LISTS: &[(WordList, &str)] = &[
    (WordList::Off, "0 0.0 false no n none null nil off nan n/a - [] {}"),
    (WordList::On, "true yes y x on 1 1.0"),
    (WordList::HasSolution, "true yes y na unique"),
    (WordList::NoValue, "null none nan na nil .. -- __"),
    (WordList::ValueKey, "value val v digit number num n content cell"),
    (WordList::RowKey, "row r y rowindex row_index"),
    (WordList::ColumnKey, "col column c x colindex col_index columnindex column_index"),
    (WordList::PositionKey, "position pos coord coords coordinates location cell at"),
    (WordList::SumKey, "sum total value target"),
    (WordList::Total, "total totals subtotal sum average"),
    (WordList::Drawing, "bg background color colour shade shaded shape circle marker"),
    (
        WordList::Heading,
        "grid grids puzzle puzzles sudoku sudokus game games board boards level levels problem problems solution \
         solutions answer answers easy medium hard expert total totals chapter end eof",
    ),
    (WordList::Regions, "region regions zone zones boxmap"),
    (WordList::Description, "description text"),
    (WordList::Enabled, "enabled active"),
    (
        WordList::Step,
        "step steps move moves hint hints log trace single singles naked hidden pair pairs triple triples pointing \
         wing chain eliminate eliminates eliminated eliminations candidate candidates possibility possibilities \
         guess guesses technique techniques round",
    ),
    (
        WordList::Amount,
        "count counts total totals time times seconds minutes date dates rating ratings difficulty grade grades \
         score scores stars votes rank page pages version histogram stats statistics",
    ),
    (WordList::Counted, "clues givens min mins"),
    (
        WordList::GradeKey,
        "difficulty grade level band stars rating schwierigkeit niveau dificultad difficulté",
    ),
    (
        WordList::Grade,
        "trivial beginner novice gentle mild simple easy basic light medium moderate normal average intermediate \
         tricky challenging advanced hard difficult tough severe expert master fiendish diabolical devilish evil \
         extreme insane leicht mittel schwer facile moyen difficile fácil medio difícil",
    ),
    (WordList::GradeDegree, "very super extra ultra really sehr très muy"),
    (WordList::NoGrade, "null nil none nan na n/a - ? tbd unknown unrated ungraded"),
    (WordList::DigitName, "one two three four five six seven eight nine"),
    (WordList::HardGrade, "killer samurai"),
    (WordList::Credit, "by copyright"),
    (WordList::Volume, "volume vol book part issue chapter"),
    (WordList::Symmetry, "symmetry symmetries symmetric symmetrical symmetrically"),
    (WordList::Classic, "classic classics"),
    (
        WordList::StockFiller,
        "the a an each every all of and or must should so that such in into within to from through with exactly \
         sudoku grid cell cells empty digit digits number numbers fill place put enter use using complete contain \
         contains appear appears is are any do jigsaw irregular",
    ),
    (WordList::BeforeDenial, "this it is has a classic standard normal plain sudoku puzzle with"),
    (WordList::Denial, "no not without"),
    (WordList::AfterDenial, "a an any other additional in this one here"),
    (WordList::Undeniable, "consecutive digit digits cell cells"),
];

/// All that the table says of one word.
#[derive(Clone, Copy, Default)]
struct KnownWord {
    meaning: Option<Meaning>,
    /// A bit for each [`WordList`].
    lists: u64,
}

/// A word in lower case, as a number that is quick to compare. `None` if it is longer than any known one.
fn packed(word: &str) -> Option<u128> {
    let pack =
        |word: &str| word.bytes().fold(0, |packed, byte| packed << 8 | u128::from(byte.to_ascii_lowercase()));
    (word.len() <= 16).then(|| if word.is_ascii() { pack(word) } else { pack(&word.to_lowercase()) })
}

/// The table has so many buckets, each with the words whose hash is its number.
const BUCKETS: usize = 1 << 10;

fn bucket_of(word: Option<u128>) -> usize {
    let folded = word.map_or(0, |word| word as u64 ^ (word >> 64) as u64);
    (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % BUCKETS
}

static TABLE: LazyLock<Vec<BTreeMap<Option<u128>, KnownWord>>> = LazyLock::new(|| {
    let mut table = vec![BTreeMap::<_, KnownWord>::new(); BUCKETS];
    for &(meaning, words) in VOCABULARY {
        // Where a word is listed twice, the first meaning counts.
        words.split_whitespace().for_each(|word| {
            _ = table[bucket_of(packed(word))].entry(packed(word)).or_default().meaning.get_or_insert(meaning)
        });
    }
    for &(list, words) in LISTS {
        words.split_whitespace().for_each(|word| {
            table[bucket_of(packed(word))].entry(packed(word)).or_default().lists |= 1 << list as u32
        });
    }
    table
});

fn look_up(word: &str) -> KnownWord {
    let word = packed(word);
    TABLE[bucket_of(word)].get(&word).copied().unwrap_or_default()
}

impl WordList {
    pub fn has(self, word: &str) -> bool {
        look_up(word).lists >> self as u32 & 1 == 1
    }

    /// Whether any word of a text is on it.
    pub fn has_word_of(self, text: &str) -> bool {
        words(text).any(|word| self.has(word))
    }

    pub fn position(self, word: &str) -> Option<usize> {
        let (_, listed) = LISTS.iter().find(|(list, _)| *list == self).filter(|_| self.has(word))?;
        listed.split_whitespace().position(|it| it.eq_ignore_ascii_case(word))
    }
}

pub fn meaning_of(word: &str) -> Meaning {
    match word.as_bytes() {
        [b'0'..=b'9', ..] => Meaning::Number,
        [_] => Meaning::Filler,
        _ => look_up(word)
            .meaning
            .or_else(|| look_up(word.strip_suffix(['s', 'S'])?).meaning)
            .unwrap_or(Meaning::Unknown),
    }
}

/// Whether a text has this word, whole and in any letter case.
pub fn has_word(text: &str, word: &str) -> bool {
    words(text).any(|it| it.eq_ignore_ascii_case(word))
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
