//! Makes a pattern from a record and from what the general path made of it.

use std::ops::Range;

use sudokud_core::grid::LayoutKind;

use super::matcher::{Position, read_run};
use super::steps::{MAX_ID, MAX_WORD, Pattern, Spread, Step, is_word_byte};
use crate::batch::Batch;
use crate::entry::{Entry, EntryBody};
use crate::record::InputRange;
use crate::resolve::resolve;
use crate::setup::FileSetup;
use crate::words::{GradeReader, Label, Role, is_inert};

/// With more holes than this, the numbers in them could make a grid.
const MAX_HOLES: usize = 15;
const MAX_RECORD_BYTES: usize = 4096;

/// Spaces out the attempts to learn from a file that has no pattern.
#[derive(Default)]
pub struct Backoff {
    wait: u32,
    failures: u32,
}

impl Backoff {
    pub fn is_due(&mut self) -> bool {
        self.wait = self.wait.saturating_sub(1);
        self.wait == 0
    }

    /// Counts an attempt as a failure, until [`Self::reset`] says that it has paid off.
    pub fn count_attempt(&mut self) {
        self.failures = (self.failures + 1).min(100);
        self.wait = self.failures * self.failures;
    }

    /// A few odd records among regular ones are no reason to learn again.
    pub fn reset(&mut self) {
        *self = Self { wait: 16, failures: 0 };
    }
}

/// `text` is two records, of which the first has `len` bytes, and `read` is what the general path made of them.
/// In a table, `column_at` gives the label of the column that follows the start of a row.
pub fn learn(
    text: &str,
    len: usize,
    read: &mut Batch,
    setup: &FileSetup,
    column_at: Option<&dyn Fn(&str) -> Label>,
) -> Option<Pattern> {
    // A pattern has no step for a rule, so it would lose them.
    (read.len() == 2 && !read.declares_rules() && len <= MAX_RECORD_BYTES && text.is_ascii()).then_some(())?;
    resolve(read, setup);
    // Nor has it a step for a grade.
    read.grade(0).is_none().then_some(())?;
    let range = match read.ranges(0)[..] {
        [InputRange::Lines(ref lines)] => InputRange::Lines(lines.start - 1..lines.end - 1),
        [InputRange::Bytes(ref bytes)] if bytes.end == len as u64 => InputRange::Bytes(bytes.clone()),
        _ => return None,
    };
    let pattern = pattern_of(&text[..len], read.entry(0), range, column_at, setup.options.grades.as_deref())?;

    let mut own = Batch::default();
    read_run(&pattern, text.as_bytes(), Position { offset: 0, line: 1 }, usize::MAX, Some(&mut own));
    resolve(&mut own, setup);
    let is_same = |(one, other): (Entry, Entry)| match (one.body, other.body) {
        (EntryBody::Puzzle(a), EntryBody::Puzzle(b)) => {
            (one.line, one.id, a.givens, a.stated, one.warnings)
                == (other.line, other.id, b.givens, b.stated, other.warnings)
                && a.layout.regions() == b.layout.regions()
                && a.layout.has_same_rules(b.layout)
        }
        _ => false,
    };
    (own.len() == 2 && own.entries().zip(read.entries()).all(is_same)).then_some(pattern)
}

fn pattern_of(
    record: &str,
    entry: Entry,
    range: InputRange,
    column_at: Option<&dyn Fn(&str) -> Label>,
    grades: Option<&GradeReader>,
) -> Option<Pattern> {
    let EntryBody::Puzzle(puzzle) = entry.body else { return None };
    let tokens = tokens(record, column_at.is_some());
    let mut parts: Vec<(Range<usize>, Step)> = Vec::new();
    let (givens, spread) = find_grid(record, &tokens, puzzle.givens)?;
    let lines_before_cells = record[..givens.start].matches('\n').count() as u64;
    parts.push((givens, Step::Givens(spread)));
    let mut lines_to_solution = 0;
    if let Some(stated) = puzzle.stated {
        let (range, spread) = find_grid(record, &tokens, stated).filter(|it| it.0 != parts[0].0)?;
        lines_to_solution = record[..range.start].matches('\n').count() as i32 - lines_before_cells as i32;
        parts.push((range, Step::Solution(spread)));
    }
    let grids = parts.len();
    let (mut key, mut is_under_rules, mut id_start) = (Label::default(), false, None);
    for token in tokens {
        let (word, after) =
            (&record[token.clone()], record[token.end..].trim_start_matches(['"', '\'', ' ']));
        if parts[..grids].iter().any(|(grid, _)| grid.contains(&token.start)) {
            continue;
        }
        let is_key = word.starts_with(char::is_alphabetic)
            && (after.starts_with([':', '=']) || record[..token.start].ends_with(['<', '/']));
        if is_key && column_at.is_none() {
            key = Label::new(word);
            is_under_rules |= matches!(key.role, Role::Rules | Role::Rule | Role::WeakRule);
            continue;
        }
        let Label { role, name, .. } =
            column_at.map_or_else(|| key.clone(), |column_at| column_at(&record[..token.start]));
        if role == Role::Id && word.as_bytes() == entry.id {
            id_start.get_or_insert(token.start);
        }
        // Under any other role, the value matters, so it must stay as it is.
        let may_vary = matches!(role, Role::Other | Role::Id | Role::Unrelated | Role::Kind | Role::Puzzle);
        let step = match word.len() {
            81 if puzzle.layout.kind() == LayoutKind::Map
                && word.bytes().all(|it| it.is_ascii_uppercase()) =>
            {
                Step::Map
            }
            _ if !may_vary
                || is_under_rules && role != Role::Id
                // In Andoku's lines, a letter there is a rule.
                || word.len() == 1 && record[..token.start].ends_with('|')
                || !word.starts_with(char::is_alphanumeric) =>
            {
                continue;
            }
            ..MAX_WORD
                if role != Role::Id
                    && word.parse::<f64>().is_ok()
                    && !word.contains(char::is_alphabetic)
                    && token.start > 0 =>
            {
                // A decimal number with no name may be a grade.
                Step::Number { is_whole: grades.is_some() && !word.contains('.') }
            }
            ..MAX_ID if is_inert(word) && role != Role::Puzzle => Step::Word {
                may_have_spaces: may_have_spaces(record, token.start, column_at.is_some()),
                is_id: role == Role::Id,
            },
            _ => continue,
        };
        // This record has no grade, but the next may have one here.
        let may_be_grade = |grades: &GradeReader| match step {
            Step::Word { .. } if name.is_empty() => true,
            Step::Word { .. } | Step::Number { .. } => grades.may_be_under(&name),
            _ => false,
        };
        (!grades.is_some_and(may_be_grade)).then_some(())?;
        parts.push((token, step));
    }
    (parts.len() <= MAX_HOLES).then_some(())?;
    if !entry.id.is_empty() {
        let start = id_start.or_else(|| record.find(str::from_utf8(entry.id).ok()?))?;
        parts.extend([
            (start..start, Step::IdStart),
            (start + entry.id.len()..start + entry.id.len(), Step::IdEnd),
        ]);
    }
    parts.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut steps, mut at) = (Vec::new(), 0);
    for (range, step) in parts {
        steps.extend(literals(record.get(at..range.start)?).chain([step]));
        at = range.end;
    }
    steps.extend(literals(&record[at..]));
    Some(Pattern {
        lines_to_solution,
        steps,
        lines: record.matches('\n').count() as u64,
        lines_before_cells,
        range,
        is_full: !puzzle.givens.contains(&0),
    })
}

fn literals(text: &str) -> impl Iterator<Item = Step> {
    text.split_inclusive('\n').flat_map(|line| {
        let body = line.strip_suffix('\n').map_or(line, |body| body.strip_suffix('\r').unwrap_or(body));
        let literal = (!body.is_empty()).then(|| Step::Literal(body.into()));
        literal.into_iter().chain(line.ends_with('\n').then_some(Step::LineEnd))
    })
}

fn may_have_spaces(record: &str, start: usize, is_table: bool) -> bool {
    (is_table || record[..start].ends_with(['"', '>'])) && record[start..].starts_with(char::is_alphabetic)
}

fn tokens(record: &str, is_table: bool) -> Vec<Range<usize>> {
    let (mut tokens, mut at) = (Vec::<Range<usize>>::new(), 0);
    for run in record.as_bytes().chunk_by(|one, next| is_word_byte(*one) == is_word_byte(*next)) {
        match tokens.last_mut() {
            _ if !is_word_byte(run[0]) => {}
            Some(last)
                if &record[last.end..at] == " "
                    && may_have_spaces(record, last.start, is_table)
                    && run.len() < MAX_WORD =>
            {
                last.end = at + run.len()
            }
            _ => tokens.push(at..at + run.len()),
        }
        at += run.len();
    }
    tokens
}

/// Where the tokens spell a grid.
fn find_grid(
    record: &str,
    tokens: &[Range<usize>],
    digits: &[u8],
) -> Option<(Range<usize>, Option<Box<Spread>>)> {
    let bytes = record.as_bytes();
    let is_ruling = |token: &&Range<usize>| bytes[(*token).clone()].iter().all(|&byte| byte == b'-');
    let offsets = (0..tokens.len()).find_map(|first| {
        let offsets = tokens[first..].iter().filter(|token| !is_ruling(token)).flat_map(Range::clone);
        let spells =
            |&(at, &digit): &(usize, &u8)| bytes[at] == b'0' + digit || digit == 0 && bytes[at] == b'.';
        let offsets: [usize; 81] =
            offsets.zip(digits).take_while(spells).map(|it| it.0).collect::<Vec<_>>().try_into().ok()?;
        tokens.iter().any(|token| token.end == offsets[80] + 1).then_some(offsets)
    })?;
    let range = offsets[0]..offsets[80] + 1;
    let fixed = range.clone().map(|at| if offsets.contains(&at) { 0 } else { u8::MAX }).collect();
    let spread = Spread {
        text: bytes[range.clone()].into(),
        fixed,
        offsets: offsets.map(|at| (at - range.start) as u16),
    };
    Some((range, (spread.text.len() > 81).then(|| Box::new(spread))))
}
