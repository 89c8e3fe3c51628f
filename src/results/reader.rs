//! Reads the rows of a results file back.
//!
//! A row that does not make sense is an error that names its line. It is never skipped.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use fearless_simd::{Level, Simd, dispatch};
use sudokud_core::grid::{self, ExtraRule, Layout, PuzzleRef};
use sudokud_core::{Difficulty, Rating, Technique};
use sudokud_core::{Mend, Repairs};

use super::columns::{Column, ColumnSet, FieldPlaces, RowFields};
use super::error::ResultsError;
use super::record::ResultsRecords;
use crate::outcome::{ClaimFault, Facts, NO_FACTS, Part, Row, Verdict};
use crate::page_cache::ReadOnce;

/// Every release has written these.
const NEEDED: ColumnSet = {
    use Column::*;
    ColumnSet::of(&[File, Line, Id, Verdict, Puzzle, Solution, Regions, DuplicateOf, Message])
};
/// Most rows have nothing in any other.
const USUAL: ColumnSet = {
    use Column::*;
    ColumnSet::of(&[File, Line, Id, Verdict, Puzzle, Solution, Item, StatedSolution, Other])
};
const FACTS: ColumnSet = {
    use Column::*;
    ColumnSet::of(&[Minimal, Rating, Band, RemovableRules, Solutions, Mended])
};

/// A row that owns its parts.
#[derive(Clone)]
pub struct StoredRow {
    pub file: String,
    pub line: u64,
    pub id: String,
    pub verdict: Verdict,
    /// Empty if it is malformed.
    givens: Vec<u8>,
    /// That of its size. Any will do if it has no givens.
    standard: &'static Layout,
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

/// Takes off what `field::csv_field` put on. Here and below, `None` says that a field is damaged.
#[inline(always)]
fn set_text(text: &mut String, field: &[u8]) -> Option<()> {
    let field = field.strip_prefix(b"'").unwrap_or(field);
    if field.is_empty() {
        text.clear();
    } else if field.iter().fold(false, |any, &byte| any | (byte == b'"')) {
        *text = str::from_utf8(field).ok()?.replace("\"\"", "\"");
    } else if field != text.as_bytes() {
        // A file's name is mostly that of the row before, and then needs no test for UTF-8.
        str::from_utf8(field).ok()?.clone_into(text);
    }
    Some(())
}

#[inline(always)]
fn set_cells(cells: &mut Vec<u8>, field: &[u8]) -> Option<()> {
    (grid::read_line(field, cells) || field.is_empty()).then_some(())
}

/// It spares the test for UTF-8, which would take longer than all the rest.
#[inline(always)]
fn number(field: &[u8]) -> Option<Option<u64>> {
    let append =
        |all: u64, &byte: &u8| all.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into());
    Some(Some(field.iter().try_fold(0, append)?).filter(|_| !field.is_empty()))
}

/// A spreadsheet saves it in capitals.
#[inline(always)]
fn flag(field: &[u8]) -> Option<Option<bool>> {
    match field {
        [] => Some(None),
        _ if field.eq_ignore_ascii_case(b"false") => Some(Some(false)),
        _ => field.eq_ignore_ascii_case(b"true").then_some(Some(true)),
    }
}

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

fn facts_of(fields: &RowFields, givens: &[u8]) -> Option<Facts> {
    let size = givens.len().isqrt();
    let cell = |name: &str| {
        let (row, column) = name.strip_prefix('r')?.split_once('c')?;
        let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < size);
        Some(index(row)? * size + index(column)?)
    };
    let removable = match fields.text(Column::Minimal)? {
        "" => None,
        _ => Some(fields.text(Column::Removable)?.split_whitespace().map(cell).collect::<Option<_>>()?),
    };
    let rating = optional(fields.text(Column::Rating)?)?
        .zip(Technique::from_name(fields.text(Column::Technique)?))
        .map(|(value, technique)| Rating { difficulty: Difficulty::from_value(value), technique });
    let (mut band, mut mended) = (String::new(), Vec::new());
    set_text(&mut band, fields.get(Column::Band))?;
    set_cells(&mut mended, fields.get(Column::Mended))?;
    let is_mended = !mended.is_empty() && mended.len() == givens.len();
    Some(Facts {
        rating,
        band: (!band.is_empty()).then(|| band.into()),
        removable,
        removable_rules: ExtraRule::parse_all(fields.text(Column::RemovableRules)?).ok()?,
        has_unread_clues: false,
        solutions: optional(fields.text(Column::Solutions)?)?,
        repairs: is_mended
            .then(|| Repairs { mends: vec![Mend::between(givens, mended)], ..Repairs::default() }),
    })
}

impl StoredRow {
    fn empty() -> Self {
        Self {
            file: String::new(),
            line: 0,
            id: String::new(),
            verdict: Verdict::Malformed,
            givens: Vec::new(),
            standard: Layout::standard(9),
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
        }
    }

    /// These two replace all that it held, and keep its buffers. `None` if the fields contradict each other.
    #[inline(always)]
    fn set_usual(&mut self, fields: &RowFields) -> Option<()> {
        set_text(&mut self.file, fields.get(Column::File))?;
        set_text(&mut self.id, fields.get(Column::Id))?;
        self.line = number(fields.get(Column::Line))??;
        self.item = number(fields.get(Column::Item))?;
        let verdict = fields.get(Column::Verdict);
        self.verdict = Verdict::COUNTED.into_iter().find(|it| it.name().as_bytes() == verdict)?;
        self.states_solution = flag(fields.get(Column::StatedSolution))?;
        set_cells(&mut self.givens, fields.get(Column::Puzzle))?;
        set_cells(&mut self.solution, fields.get(Column::Solution))?;
        if !self.givens.is_empty() && self.givens.len() != self.standard.size().pow(2) {
            self.standard = Layout::standard(self.givens.len().isqrt());
        }
        (self.givens.is_empty() == (self.verdict == Verdict::Malformed) || self.verdict == Verdict::Timeout)
            .then_some(())
    }

    fn set_others(&mut self, fields: &RowFields) -> Option<()> {
        set_text(&mut self.grade, fields.get(Column::StatedGrade))?;
        set_text(&mut self.message, fields.get(Column::Message))?;
        set_text(&mut self.text, fields.get(Column::Text))?;
        set_text(&mut self.member, fields.get(Column::Member))?;
        set_text(&mut self.sheet, fields.get(Column::Sheet))?;
        set_text(&mut self.details, fields.get(Column::Details))?;
        self.page = optional(fields.text(Column::Page)?)?;
        self.wrong_solution = flag(fields.get(Column::WrongSolution))? == Some(true);
        self.wrong_grade = !self.grade.is_empty()
            && fields.text(Column::Kinds)?.split(' ').any(|kind| kind == ClaimFault::WrongGrade.name());
        self.is_duplicate = !fields.get(Column::DuplicateOf).is_empty();
        self.is_in_catalogue = flag(fields.get(Column::InCatalogue))? == Some(true);
        self.layout = match (fields.text(Column::Regions)?, fields.text(Column::Rules)?) {
            ("", "") => None,
            (regions, rules) => Some(layout_of(regions, rules, self.givens.len())?),
        };
        let has_facts = FACTS.iter().any(|column| !fields.get(column).is_empty());
        self.facts = if has_facts { Some(facts_of(fields, &self.givens)?) } else { None };
        Some(())
    }

    pub fn part(&self) -> Part<'_> {
        Part { member: &self.member, sheet: &self.sheet, page: self.page }
    }

    #[inline(always)]
    pub fn row(&self) -> Row<'_> {
        let layout = self.layout.as_ref().unwrap_or(self.standard);
        Row {
            line: self.line,
            item: self.item,
            id: self.id.as_bytes(),
            verdict: self.verdict,
            puzzle: (!self.givens.is_empty()).then_some(PuzzleRef { givens: &self.givens, layout }),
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

/// Cuts the line that was found. Of two columns with one name, the first counts.
fn read_header(records: &mut ResultsRecords<ReadOnce>) -> Option<Vec<Column>> {
    let mut names = Vec::new();
    let count = dispatch!(Level::new(), simd => records.cut(simd, |index, at| names.push((index, at))))?;
    let mut header = vec![Column::Other; count];
    for (index, place) in names {
        // A spreadsheet may have saved it with a byte order mark, and in quotes.
        let column =
            Column::named(String::from_utf8_lossy(&records.bytes()[place]).trim_matches(['\u{feff}', '"']));
        header[index] = if header.contains(&column) { Column::Other } else { column };
    }
    Some(header)
}

pub struct ResultsReader {
    path: PathBuf,
    records: ResultsRecords<ReadOnce>,
    /// In the order of the file.
    header: Vec<Column>,
    places: FieldPlaces,
    row: StoredRow,
}

impl ResultsReader {
    pub fn open(path: &Path) -> Result<Self, ResultsError> {
        let file = ReadOnce::open(path).map_err(|error| ResultsError::new(path, error))?;
        let mut records = ResultsRecords::new(file);
        let has_line = records.find_line().map_err(|error| ResultsError::new(path, error))?;
        let header = has_line.then(|| read_header(&mut records)).flatten().unwrap_or_default();
        if !NEEDED.iter().all(|column| header.contains(&column)) {
            let message =
                "this is not a results file, with commas between its columns; name one that --results wrote";
            return Err(ResultsError::new(path, message));
        }
        Ok(Self {
            path: path.into(),
            records,
            header,
            places: FieldPlaces::default(),
            row: StoredRow::empty(),
        })
    }

    pub fn has_column(&self, column: Column) -> bool {
        self.header.contains(&column)
    }

    pub fn next_row(&mut self) -> Result<Option<&StoredRow>, ResultsError> {
        if !self.records.find_line().map_err(|error| ResultsError::new(&self.path, error))? {
            return Ok(None);
        }
        dispatch!(Level::new(), simd => self.read_row(simd)).ok_or_else(|| {
            let line = self.records.line;
            ResultsError::new(
                &self.path,
                format!("line {line} is damaged or cut short; use the file as --results wrote it"),
            )
        })?;
        Ok(Some(&self.row))
    }

    #[inline(always)]
    fn read_row<S: Simd>(&mut self, simd: S) -> Option<()> {
        let Self { records, header, places, row, .. } = self;
        let filled_before = std::mem::take(&mut places.filled);
        let count = records.cut(
            simd,
            #[inline(always)]
            |index, place| places.set(header.get(index).copied().unwrap_or(Column::Other), place),
        );
        (count? == header.len()).then_some(())?;
        let fields = RowFields { bytes: records.bytes(), places };
        row.set_usual(&fields)?;
        if USUAL.includes(places.filled) && USUAL.includes(filled_before) {
            Some(())
        } else {
            row.set_others(&fields)
        }
    }
}
