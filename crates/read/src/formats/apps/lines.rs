//! Tries each format that fits on one line, and has the shortest of them.

use sudokud_core::grid::{CellAt, ExtraRule, RuleKind};
use sudokud_faults::{AppFault, Marking, Quote};

use super::puzzle::{AppNote, AppPuzzle};
use super::{killer, links, opensudoku, solo, sudokuwiki};
use crate::grid::Mark;
use crate::place::Snippet;

/// A mark for each digit of each cell of a 9x9 grid.
const PENCIL_MARKS: usize = 729;
/// Those of a grid in which every cell may have every digit.
static ALL_MARKS: [u8; PENCIL_MARKS] = {
    let (mut marks, mut at) = ([0; _], 0);
    while at < PENCIL_MARKS {
        marks[at] = b'1' + (at % 9) as u8;
        at += 1;
    }
    marks
};
/// By a bit for each digit: the first eight of those digits. To pick them out one by one would take branches.
static DIGITS_OF_SET: [[u16; 8]; 512] = {
    let (mut digits, mut at) = ([[0; 8]; 512], 0);
    while at < 512 * 9 {
        let (set, bit) = (at / 9, at % 9);
        let lower = (set & ((1usize << bit) - 1)).count_ones() as usize;
        if set >> bit & 1 == 1 && lower < 8 {
            digits[set][lower] = bit as u16 + 1;
        }
        at += 1;
    }
    digits
};
/// Andoku has these regions at the sizes that have no boxes.
const ANDOKU_JIGSAWS: [&str; 2] =
    ["AAABBAAEBBCEEEBCCEDDCCDDD", "AAAABBBAAABBBBCCCDEEECDDDDDECCCDEEEFFFFGGGFFFGGGG"];

/// `None` unless a line or a value is in an app's format.
#[inline]
pub fn parse(text: Snippet) -> Option<AppPuzzle> {
    let is_mark =
        |byte: u8| matches!(byte, b':' | b'|' | b'+' | b'<' | b'>' | b'^' | b'#' | b'/' | b'`' | b'=');
    let has_mark = text.text.len() > 4 && text.text.bytes().fold(false, |any, byte| any | is_mark(byte));
    // Only pencil marks can do without a mark.
    let may_be_any = has_mark || text.text.starts_with(links::BARE_START);
    let parsers =
        [andoku, solo::parse, hodoku, links::parse, sudokuwiki::parse, opensudoku::parse, killer::parse];
    let puzzle = may_be_any.then(|| parsers.iter().find_map(|parse| parse(text))).flatten();
    let mut puzzle =
        puzzle.or_else(|| (text.text.len() > PENCIL_MARKS - 30).then(|| pencil_marks(text))?)?;
    let around = puzzle.span.iter().flat_map(|span| [&text.text[..span.start], &text.text[span.end..]]);
    for rest in around.filter(|rest| rest.len() > 60).collect::<Vec<_>>() {
        read_rest(text.part(rest), &mut puzzle);
    }
    Some(puzzle)
}

/// A grid on the same line is the puzzle's solution, or the givens of a killer that has none of its own.
fn read_rest(rest: Snippet, puzzle: &mut AppPuzzle) {
    let is_cells =
        |word: &&str| word.len() > 60 && word.bytes().all(|it| it.is_ascii_digit() || b".-_".contains(&it));
    let mut is_clear =
        killer::parse(rest).or_else(|| solo::parse(rest)).or_else(|| links::parse(rest)).is_none();
    for word in rest.text.split([' ', '\t', ',', ';', '|', ':', '"']).filter(is_cells) {
        let marks: Vec<_> = word.bytes().map(Mark).collect();
        let digit = |mark: &Mark| mark.number().unwrap_or(0);
        let Ok(own) = &puzzle.givens else { return };
        if !marks.iter().any(|mark| mark.is_blank()) && puzzle.solution.is_none() {
            puzzle.solution = Some(marks);
        } else if puzzle.has_no_givens() && own.len() == marks.len() {
            puzzle.givens = Ok(marks);
        } else {
            is_clear &= [Some(own), puzzle.solution.as_ref()]
                .iter()
                .flatten()
                .any(|it| it.iter().map(digit).eq(marks.iter().map(digit)));
        }
        puzzle.id = puzzle.id.replace(word, "").trim_matches([' ', '\t', ',', ';']).into();
    }
    if !is_clear {
        puzzle.givens = Err(AppFault::SeveralInLine);
    }
}

/// HoDoKu's library lines are `:TYPE:CANDIDATES:GIVENS:...`. A `+` marks a digit that the player has placed.
fn hodoku(text: Snippet) -> Option<AppPuzzle> {
    let is_cells = |field: &&str| {
        let is_marked = |rest: &str| rest.starts_with(|symbol| ('1'..='9').contains(&symbol));
        field.len() - field.matches('+').count() == 81
            && field.bytes().all(|byte| byte.is_ascii_digit() || b".+".contains(&byte))
            && field.split('+').skip(1).all(is_marked)
    };
    let line = text.text.trim();
    let cells = match line.strip_prefix(':') {
        Some(fields) => fields.split(':').nth(2).filter(is_cells)?,
        None => Some(line).filter(|line| line.len() > 81).filter(is_cells)?,
    };
    let previous = std::iter::once(b'.').chain(cells.bytes());
    let mark = |(before, byte): (u8, u8)| Mark(if before == b'+' { b'.' } else { byte });
    Some(AppPuzzle::of(Ok(previous.zip(cells.bytes()).filter(|pair| pair.1 != b'+').map(mark).collect())))
}

/// Andoku's lines are `GIVENS|REGIONS|LETTER`. With no letter, they are ordinary lines.
fn andoku(text: Snippet) -> Option<AppPuzzle> {
    let (start, letter) = text.text.trim().rsplit_once('|')?;
    let (givens, regions) = start.split_once('|')?;
    let window = |corner: u8| {
        let cells = (0..9).map(|at| CellAt { row: corner + at / 3, column: corner + at % 3 });
        ExtraRule::new(RuleKind::ExtraRegion, cells, None)
    };
    let fixed_regions = ANDOKU_JIGSAWS.into_iter().find(|map| map.len() == givens.len());
    let mut notes = Vec::new();
    let rules = match letter.to_ascii_uppercase().as_str() {
        "X" => vec![ExtraRule::whole_grid(RuleKind::Diagonal)],
        "H" => vec![ExtraRule::whole_grid(RuleKind::Windoku)],
        "P" => vec![window(1), window(5), ExtraRule::whole_grid(RuleKind::RisingDiagonal)],
        "C" => vec![ExtraRule::whole_grid(RuleKind::Disjoint)],
        "" if fixed_regions.is_some() && regions.is_empty() => Vec::new(),
        _ if regions.is_empty() && letter.len() == 1 && !letter.starts_with(char::is_numeric) => {
            notes.push(AppNote::Drawing(Marking::Letter(Quote::of(letter))));
            Vec::new()
        }
        _ => return None,
    };
    // `PUZZLE|SOLUTION|H` is a hard puzzle, and no windoku.
    let keeps = |(given, digit): (u8, u8)| given == digit || b".0".contains(&given);
    let is_solution = !regions.is_empty() && givens.bytes().zip(regions.bytes()).all(keeps);
    let marks = |text: &str| text.bytes().map(Mark).collect();
    (givens.len() >= 25 && start.is_ascii() && !givens.contains(' ') && !is_solution).then(|| AppPuzzle {
        rules,
        notes,
        map: Some(regions).filter(|own| !own.is_empty()).or(fixed_regions).map(marks),
        ..AppPuzzle::of(Ok(marks(givens)))
    })
}

/// Each cell has nine places, and the place of each of its candidates holds that digit.
fn pencil_marks(text: Snippet) -> Option<AppPuzzle> {
    let fits = |(mark, digit): (u8, &u8)| (mark == b'.') | (mark == b'0') | (mark == *digit);
    let fitting =
        |word: &str| usize::from(word.bytes().zip(&ALL_MARKS).map(|it| u16::from(fits(it))).sum::<u16>());
    // After a lost mark, the digits are out of place, but still in runs.
    let is_marks = |word: &str| fitting(word) > 650 || word.matches("345").count() > 20;
    let mut words = text.text.split([' ', '\t', ',', ';', '"']);
    let is_whole = |word: &str| {
        word.len() == PENCIL_MARKS && word.bytes().zip(&ALL_MARKS).fold(true, |all, it| all & fits(it))
    };
    let whole_line = Some(text.text).filter(|text| is_whole(text));
    let word =
        whole_line.or_else(|| words.find(|word| word.len().abs_diff(PENCIL_MARKS) < 30 && is_marks(word)))?;
    if whole_line.is_none() && !is_whole(word) {
        let at = word.bytes().zip(&ALL_MARKS).take_while(|&it| fits(it)).count();
        let fault = AppFault::PencilMarks(CellAt::of((at / 9).min(80), 9));
        return Some(AppPuzzle::refused(fault).named_before(word, text));
    }
    let (mut givens, mut rules) = (vec![Mark(b'.'); 81], Vec::with_capacity(81));
    // The cells that lack a mark are listed first, with no branch.
    let (mut narrowed, mut count) = ([(0, 0); 81], 0);
    for (cell, places) in (0u8..).zip(word.as_bytes().as_chunks::<9>().0) {
        let set = marked_digits(places);
        narrowed[count] = (cell, set);
        count += usize::from(set != 0x1ff);
    }
    for &(cell, set) in &narrowed[..count] {
        let (cell, numbers) = (usize::from(cell), DIGITS_OF_SET[usize::from(set)]);
        match set.count_ones() as usize {
            1 => givens[cell] = Mark::of_number(numbers[0].into()),
            len => rules.push(ExtraRule::at_cell(RuleKind::Candidates, CellAt::of(cell, 9), numbers, len)),
        }
    }
    Some(AppPuzzle { rules, ..AppPuzzle::of(Ok(givens)) }.named_before(word, text))
}

/// A bit for each place of a cell that has a digit, and not `.` or `0`.
fn marked_digits(&[ref first @ .., ninth]: &[u8; 9]) -> u16 {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    // The sum sets the top bit of each byte that is past `0`. The product brings those bits into one byte.
    let is_digit = (u64::from_le_bytes(*first) + EACH_BYTE * u64::from(0x7f - b'0')) >> 7 & EACH_BYTE;
    (is_digit.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u16 | u16::from(ninth > b'0') << 8
}
