//! Reads the rows of a results file back.
//!
//! A row that does not make sense is an error that names its line. It is never skipped.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sudokud_core::grid::{self, ExtraRule, Layout, PuzzleRef};
use sudokud_core::{Difficulty, Rating, Technique};
use sudokud_core::{Mend, Repairs};

use super::error::ResultsError;
use crate::outcome::{ClaimFault, Facts, Part, Row, Verdict};

#[derive(Deserialize)]
struct CsvFields<'a> {
    file: &'a str,
    line: u64,
    id: &'a str,
    verdict: Verdict,
    puzzle: &'a str,
    solution: &'a str,
    regions: &'a str,
    duplicate_of: &'a str,
    message: &'a str,
    #[serde(default)]
    minimal: &'a str,
    #[serde(default)]
    rating: Option<f64>,
    #[serde(default)]
    technique: &'a str,
    #[serde(default)]
    removable: &'a str,
    #[serde(default)]
    wrong_solution: &'a str,
    #[serde(default)]
    text: &'a str,
    #[serde(default)]
    member: &'a str,
    #[serde(default)]
    sheet: &'a str,
    #[serde(default)]
    solutions: Option<u64>,
    #[serde(default)]
    mended: &'a str,
    #[serde(default)]
    rules: &'a str,
    #[serde(default)]
    page: Option<u32>,
    #[serde(default)]
    in_catalogue: &'a str,
    #[serde(default)]
    item: Option<u64>,
    #[serde(default)]
    band: &'a str,
    #[serde(default)]
    removable_rules: &'a str,
    #[serde(default)]
    stated_solution: Option<bool>,
    #[serde(default)]
    stated_grade: &'a str,
    #[serde(default)]
    kinds: &'a str,
    #[serde(default)]
    details: &'a str,
}

/// A row that owns its parts.
pub struct StoredRow {
    pub file: String,
    pub line: u64,
    pub id: String,
    pub verdict: Verdict,
    /// Empty if it is malformed.
    givens: Vec<u8>,
    /// `None` for standard boxes and no extra rules.
    layout: Option<Layout>,
    solution: Option<Vec<u8>>,
    wrong_solution: bool,
    states_solution: Option<bool>,
    grade: String,
    wrong_grade: bool,
    facts: Facts,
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

impl StoredRow {
    /// `None` if the fields contradict each other.
    fn new(fields: CsvFields) -> Option<Self> {
        let text = |field: &str| field.strip_prefix('\'').unwrap_or(field).to_owned();
        let cells =
            |field: &str| if field.is_empty() { Some(None) } else { grid::from_line(field).map(Some) };
        let givens = cells(fields.puzzle)?.unwrap_or_default();
        let size = givens.len().isqrt();
        let layout = match fields.regions {
            "" => None,
            "none" => Some(Layout::latin(size)),
            regions => Some(Layout::from_letters(regions.as_bytes()).filter(|layout| layout.size() == size)?),
        };
        let layout = match fields.rules {
            "" => layout,
            rules => Some(
                layout
                    .as_ref()
                    .unwrap_or(Layout::standard(grid::size_for(givens.len())?))
                    .with_rule_text(rules)?,
            ),
        };
        let cell = |name: &str| {
            let (row, column) = name.strip_prefix('r')?.split_once('c')?;
            let index =
                |number: &str| number.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < size);
            Some(index(row)? * size + index(column)?)
        };
        let removable = if fields.minimal.is_empty() {
            None
        } else {
            Some(fields.removable.split_whitespace().map(cell).collect::<Option<_>>()?)
        };
        let rating = fields
            .rating
            .zip(Technique::from_name(fields.technique))
            .map(|(value, technique)| Rating { difficulty: Difficulty::from_value(value), technique });
        let band = Some(text(fields.band).into()).filter(|_| !fields.band.is_empty());
        let removable_rules = ExtraRule::parse_all(fields.removable_rules).ok()?;
        let mended = cells(fields.mended)?.filter(|mended| mended.len() == givens.len());
        let repairs =
            mended.map(|it| Repairs { mends: vec![Mend::between(&givens, it)], ..Repairs::default() });
        (givens.is_empty() == (fields.verdict == Verdict::Malformed) || fields.verdict == Verdict::Timeout)
            .then_some(Self {
                file: text(fields.file),
                line: fields.line,
                item: fields.item,
                id: text(fields.id),
                verdict: fields.verdict,
                solution: cells(fields.solution)?.filter(|solution| solution.len() == givens.len()),
                givens,
                layout,
                wrong_solution: fields.wrong_solution == "true",
                states_solution: fields.stated_solution,
                grade: text(fields.stated_grade),
                wrong_grade: fields.kinds.split(' ').any(|kind| kind == ClaimFault::WrongGrade.name()),
                facts: Facts {
                    rating,
                    band,
                    removable,
                    removable_rules,
                    has_unread_clues: false,
                    solutions: fields.solutions,
                    repairs,
                },
                is_duplicate: !fields.duplicate_of.is_empty(),
                is_in_catalogue: fields.in_catalogue == "true",
                message: text(fields.message),
                text: text(fields.text),
                member: text(fields.member),
                sheet: text(fields.sheet),
                page: fields.page,
                details: fields.details.into(),
            })
    }

    pub fn part(&self) -> Part<'_> {
        Part { member: &self.member, sheet: &self.sheet, page: self.page }
    }

    pub fn row(&self) -> Row<'_> {
        let layout = || self.layout.as_ref().unwrap_or_else(|| Layout::standard(self.givens.len().isqrt()));
        Row {
            line: self.line,
            item: self.item,
            id: self.id.as_bytes(),
            verdict: self.verdict,
            puzzle: (!self.givens.is_empty()).then(|| PuzzleRef { givens: &self.givens, layout: layout() }),
            solution: self.solution.as_deref(),
            wrong_solution: self.wrong_solution,
            states_solution: self.states_solution,
            grade: &self.grade,
            wrong_grade: self.wrong_grade,
            facts: &self.facts,
            text: &self.text,
        }
    }
}

pub struct ResultsReader {
    path: PathBuf,
    reader: csv::Reader<File>,
    header: csv::StringRecord,
    record: csv::StringRecord,
}

impl ResultsReader {
    pub fn open(path: &Path) -> Result<Self, ResultsError> {
        let mut reader = csv::Reader::from_path(path).map_err(|error| ResultsError::new(path, error))?;
        let header = reader.headers().cloned().unwrap_or_default();
        if !["file", "line", "verdict", "puzzle"]
            .iter()
            .all(|name| header.iter().any(|column| column == *name))
        {
            return Err(ResultsError::new(path, "this is not a results file; name one that --results wrote"));
        }
        Ok(Self { path: path.into(), reader, header, record: csv::StringRecord::new() })
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.header.iter().any(|column| column == name)
    }

    pub fn next_row(&mut self) -> Result<Option<StoredRow>, ResultsError> {
        let line = self.reader.position().line();
        let damaged = || {
            ResultsError::new(
                &self.path,
                format!("line {line} is damaged or cut short; use the file as --results wrote it"),
            )
        };
        if !self.reader.read_record(&mut self.record).map_err(|_| damaged())? {
            return Ok(None);
        }
        self.record
            .deserialize(Some(&self.header))
            .ok()
            .and_then(StoredRow::new)
            .map(Some)
            .ok_or_else(damaged)
    }
}
