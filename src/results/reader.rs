//! Reads the rows of a results file back.
//!
//! A row that does not make sense is an error that names its line. It is never skipped.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use sudokud_core::grid::{self, ExtraRule, Layout, PuzzleRef};
use sudokud_core::{Difficulty, Rating, Technique};
use sudokud_core::{Mend, Repairs};

use super::error::ResultsError;
use super::record::ResultsRecord;
use crate::outcome::{ClaimFault, Facts, NO_FACTS, Part, Row, Verdict};

macro_rules! columns {
    ($($name:ident)*) => {
        /// The index of each column in a file. One that an older release did not write is past the last.
        struct Columns {
            $($name: usize,)*
        }

        impl Columns {
            fn of(header: &[String]) -> Self {
                let index = |name: &str| header.iter().take_while(|column| *column != name).count();
                Self { $($name: index(stringify!($name)),)* }
            }
        }
    };
}

columns! {
    file line id verdict puzzle solution regions duplicate_of message minimal rating technique removable wrong_solution
    text member sheet solutions mended rules page in_catalogue item band removable_rules stated_solution stated_grade
    kinds details
}

/// A merge has a buffer for each shard.
const BUFFER: usize = 64 << 10;
/// Every release has written these.
const NEEDED_COLUMNS: [&str; 9] =
    ["file", "line", "id", "verdict", "puzzle", "solution", "regions", "duplicate_of", "message"];

/// A row that owns its parts.
#[derive(Clone)]
pub struct StoredRow {
    pub file: String,
    pub line: u64,
    pub id: String,
    pub verdict: Verdict,
    /// Empty if it is malformed.
    givens: Vec<u8>,
    /// `None` for standard boxes and no extra rules.
    layout: Option<Layout>,
    /// Empty if it has none.
    solution: Vec<u8>,
    wrong_solution: bool,
    states_solution: Option<bool>,
    grade: String,
    wrong_grade: bool,
    facts: Option<Facts>,
    item: Option<u64>,
    pub is_duplicate: bool,
    pub is_in_catalogue: bool,
    pub message: String,
    text: String,
    member: String,
    sheet: String,
    page: Option<u32>,
    pub details: String,
}

/// Takes off what `field::csv_field` put on.
#[inline(always)]
fn set_text(text: &mut String, field: &str) {
    text.clear();
    if !field.is_empty() {
        push_unquoted(text, &field[usize::from(field.as_bytes()[0] == b'\'')..]);
    }
}

fn push_unquoted(text: &mut String, field: &str) {
    if field.bytes().fold(false, |any, byte| any | (byte == b'"')) {
        text.push_str(&field.replace("\"\"", "\""))
    } else {
        text.push_str(field)
    }
}

#[inline(always)]
fn set_cells(cells: &mut Vec<u8>, field: &str) -> Option<()> {
    cells.clear();
    (field.is_empty() || grid::read_line(field, cells)).then_some(())
}

/// The outer `None` says that the field is damaged.
#[inline(always)]
fn optional<T: FromStr>(field: &str) -> Option<Option<T>> {
    if field.is_empty() { Some(None) } else { field.parse().ok().map(Some) }
}

fn layout_of(regions: &str, rules: &str, cells: usize) -> Option<Layout> {
    let size = grid::size_for(cells)?;
    let layout = match regions {
        "" => Layout::standard(size).clone(),
        "none" => Layout::latin(size),
        regions => Layout::from_letters(regions.as_bytes()).filter(|layout| layout.size() == size)?,
    };
    if rules.is_empty() { Some(layout) } else { layout.with_rule_text(rules) }
}

fn facts_of(record: &ResultsRecord, columns: &Columns, givens: &[u8]) -> Option<Facts> {
    let size = givens.len().isqrt();
    let cell = |name: &str| {
        let (row, column) = name.strip_prefix('r')?.split_once('c')?;
        let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < size);
        Some(index(row)? * size + index(column)?)
    };
    let removable = match record.get(columns.minimal) {
        "" => None,
        _ => Some(record.get(columns.removable).split_whitespace().map(cell).collect::<Option<_>>()?),
    };
    let rating = optional(record.get(columns.rating))?
        .zip(Technique::from_name(record.get(columns.technique)))
        .map(|(value, technique)| Rating { difficulty: Difficulty::from_value(value), technique });
    let (mut band, mut mended) = (String::new(), Vec::new());
    set_text(&mut band, record.get(columns.band));
    set_cells(&mut mended, record.get(columns.mended))?;
    let is_mended = !mended.is_empty() && mended.len() == givens.len();
    Some(Facts {
        rating,
        band: (!band.is_empty()).then(|| band.into()),
        removable,
        removable_rules: ExtraRule::parse_all(record.get(columns.removable_rules)).ok()?,
        has_unread_clues: false,
        solutions: optional(record.get(columns.solutions))?,
        repairs: is_mended
            .then(|| Repairs { mends: vec![Mend::between(givens, mended)], ..Repairs::default() }),
    })
}

impl StoredRow {
    const EMPTY: Self = Self {
        file: String::new(),
        line: 0,
        id: String::new(),
        verdict: Verdict::Malformed,
        givens: Vec::new(),
        layout: None,
        solution: Vec::new(),
        wrong_solution: false,
        states_solution: None,
        grade: String::new(),
        wrong_grade: false,
        facts: None,
        item: None,
        is_duplicate: false,
        is_in_catalogue: false,
        message: String::new(),
        text: String::new(),
        member: String::new(),
        sheet: String::new(),
        page: None,
        details: String::new(),
    };

    /// Replaces all that it held, and keeps its buffers. `None` if the fields contradict each other.
    fn set(&mut self, record: &ResultsRecord, columns: &Columns) -> Option<()> {
        set_text(&mut self.file, record.get(columns.file));
        set_text(&mut self.id, record.get(columns.id));
        set_text(&mut self.grade, record.get(columns.stated_grade));
        set_text(&mut self.message, record.get(columns.message));
        set_text(&mut self.text, record.get(columns.text));
        set_text(&mut self.member, record.get(columns.member));
        set_text(&mut self.sheet, record.get(columns.sheet));
        set_text(&mut self.details, record.get(columns.details));
        self.line = record.get(columns.line).parse().ok()?;
        self.item = optional(record.get(columns.item))?;
        self.page = optional(record.get(columns.page))?;
        self.verdict = Verdict::from_name(record.get(columns.verdict))?;
        self.wrong_solution = record.get(columns.wrong_solution) == "true";
        self.states_solution = optional(record.get(columns.stated_solution))?;
        self.wrong_grade = !self.grade.is_empty()
            && record.get(columns.kinds).split(' ').any(|kind| kind == ClaimFault::WrongGrade.name());
        self.is_duplicate = !record.get(columns.duplicate_of).is_empty();
        self.is_in_catalogue = record.get(columns.in_catalogue) == "true";
        set_cells(&mut self.givens, record.get(columns.puzzle))?;
        set_cells(&mut self.solution, record.get(columns.solution))?;
        self.layout = match (record.get(columns.regions), record.get(columns.rules)) {
            ("", "") => None,
            (regions, rules) => Some(layout_of(regions, rules, self.givens.len())?),
        };
        let Columns { minimal, rating, band, removable_rules, solutions, mended, .. } = *columns;
        let has_facts = [minimal, rating, band, removable_rules, solutions, mended]
            .iter()
            .any(|&it| !record.get(it).is_empty());
        self.facts = if has_facts { Some(facts_of(record, columns, &self.givens)?) } else { None };
        (self.givens.is_empty() == (self.verdict == Verdict::Malformed) || self.verdict == Verdict::Timeout)
            .then_some(())
    }

    pub fn part(&self) -> Part<'_> {
        Part { member: &self.member, sheet: &self.sheet, page: self.page }
    }

    #[inline(always)]
    pub fn row(&self) -> Row<'_> {
        let layout = || self.layout.as_ref().unwrap_or_else(|| Layout::standard(self.givens.len().isqrt()));
        Row {
            line: self.line,
            item: self.item,
            id: self.id.as_bytes(),
            verdict: self.verdict,
            puzzle: (!self.givens.is_empty()).then(|| PuzzleRef { givens: &self.givens, layout: layout() }),
            solution: Some(&self.solution[..]).filter(|it| !it.is_empty() && it.len() == self.givens.len()),
            wrong_solution: self.wrong_solution,
            states_solution: self.states_solution,
            grade: &self.grade,
            wrong_grade: self.wrong_grade,
            facts: self.facts.as_ref().unwrap_or(&NO_FACTS),
            text: &self.text,
        }
    }
}

pub struct ResultsReader {
    path: PathBuf,
    reader: BufReader<File>,
    header: Vec<String>,
    columns: Columns,
    record: ResultsRecord,
    row: StoredRow,
}

impl ResultsReader {
    pub fn open(path: &Path) -> Result<Self, ResultsError> {
        let file = File::open(path).map_err(|error| ResultsError::new(path, error))?;
        let (mut reader, mut record) = (BufReader::with_capacity(BUFFER, file), ResultsRecord::default());
        let fields = record.read(&mut reader).map_or(0, |_| record.fields());
        // A spreadsheet may have saved it with a byte order mark.
        let header: Vec<String> =
            (0..fields).map(|index| record.get(index).trim_matches(['\u{feff}', '"']).into()).collect();
        let columns = Columns::of(&header);
        let reader = Self { path: path.into(), reader, header, columns, record, row: StoredRow::EMPTY };
        if !NEEDED_COLUMNS.iter().all(|name| reader.has_column(name)) {
            return Err(ResultsError::new(path, "this is not a results file; name one that --results wrote"));
        }
        Ok(reader)
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.header.iter().any(|column| column == name)
    }

    pub fn next_row(&mut self) -> Result<Option<&StoredRow>, ResultsError> {
        let Self { reader, record, columns, row, .. } = self;
        match record.read(reader) {
            Ok(false) => Ok(None),
            Ok(true) if record.fields() == self.header.len() && row.set(record, columns).is_some() => {
                Ok(Some(row))
            }
            _ => Err(ResultsError::new(
                &self.path,
                format!("line {} is damaged or cut short; use the file as --results wrote it", record.line),
            )),
        }
    }
}
