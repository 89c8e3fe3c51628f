//! The file that is exported to, in one of three formats.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use sudokud_core::grid::{self, LayoutKind, PuzzleRef};
use sudokud_read::Format;

use super::records::Record;
use super::table::{JoinedTable, TableRow};
use crate::outcome::{Band, Row};
use crate::results::csv_field;
use crate::store::OutputFile;

const HEADER: &[u8] = b"id,puzzle,solution,regions,clues,rating,band,rules\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BankFormat {
    Lines,
    Csv,
    JsonLines,
}

impl BankFormat {
    /// `None` if the extension promises some other format. A name with none promises nothing.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str()? {
            "csv" => Some(Self::Csv),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "txt" | "" => Some(Self::Lines),
            _ => None,
        }
    }

    /// The reader calls some tables lines, such as those with tabs.
    pub fn may_copy_from(self, input: Format) -> bool {
        matches!(
            (self, input),
            (Self::Lines, Format::Lines)
                | (Self::Csv, Format::Csv | Format::Lines)
                | (Self::JsonLines, Format::JsonLines)
        )
    }
}

/// A puzzle as it is written where its record cannot be copied.
#[derive(Serialize)]
pub struct PlainPuzzle {
    #[serde(skip_serializing_if = "String::is_empty")]
    id: String,
    puzzle: String,
    solution: String,
    /// It is empty for standard boxes.
    #[serde(skip_serializing_if = "String::is_empty")]
    regions: String,
    clues: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    rating: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    band: Option<Band>,
    #[serde(skip_serializing_if = "String::is_empty")]
    rules: String,
}

impl PlainPuzzle {
    pub fn new(row: &Row, puzzle: PuzzleRef) -> Self {
        let (layout, size) = (puzzle.layout, puzzle.size());
        let regions = match layout.kind() {
            _ if layout.is_standard() => String::new(),
            // Regions that are the rows add no rule.
            LayoutKind::Latin => {
                (0..size * size).map(|cell| char::from(b'A' + (cell / size) as u8)).collect()
            }
            _ => layout.to_letters(),
        };
        Self {
            id: String::from_utf8_lossy(row.id).into(),
            puzzle: grid::to_line(puzzle.givens),
            solution: grid::to_line(row.solution.unwrap_or_default()),
            regions,
            clues: puzzle.clues(),
            rating: row.facts.rating.map(|rating| rating.difficulty.value()),
            band: row.facts.rating.map(Band::of),
            rules: layout.rule_text(),
        }
    }

    fn to_row(&self) -> Vec<u8> {
        let Self { id, puzzle, solution, regions, clues, rating, band, rules } = self;
        let (rating, band) =
            (rating.map(|it| format!("{it:.1}")).unwrap_or_default(), band.map_or("", Band::name));
        let mut row = Vec::new();
        csv_field(&mut row, id.as_bytes());
        row.extend(format!(",{puzzle},{solution},{regions},{clues},{rating},{band},{rules}\n").bytes());
        row
    }
}

pub struct Bank {
    pub format: BankFormat,
    out: BufWriter<OutputFile>,
    /// What may have to be taken back waits here, since standard output cannot give it back.
    held: Option<BufWriter<File>>,
    /// Where rows wait.
    folder: PathBuf,
    /// Only for CSV.
    table: Option<JoinedTable>,
    own_header: Arc<[u8]>,
    /// The extra rules that a comment has declared for the lines that follow.
    declared: String,
}

impl Bank {
    /// A table's rows wait in `folder`.
    pub fn new(format: BankFormat, out: OutputFile, folder: &Path) -> io::Result<Self> {
        let own_header: Arc<[u8]> = HEADER.into();
        let table =
            (format == BankFormat::Csv).then(|| JoinedTable::new(own_header.clone(), folder)).transpose()?;
        Ok(Self {
            format,
            out: BufWriter::new(out),
            held: None,
            folder: folder.into(),
            table,
            own_header,
            declared: String::new(),
        })
    }

    /// Makes it possible to take back all that is written from now on. Nothing must have been written yet.
    pub fn hold(&mut self) -> io::Result<()> {
        self.held = Some(BufWriter::new(tempfile::tempfile_in(&self.folder)?));
        Ok(())
    }

    pub fn take_back(&mut self) -> io::Result<()> {
        (self.held, self.declared) = (None, String::new());
        if let Some(table) = &mut self.table {
            *table = JoinedTable::new(self.own_header.clone(), &self.folder)?;
        }
        Ok(())
    }

    fn lines(&mut self) -> &mut dyn Write {
        match &mut self.held {
            Some(held) => held,
            None => &mut self.out,
        }
    }

    /// `puzzles` are all those of the record.
    pub fn copy(&mut self, record: &Record, puzzles: &[PlainPuzzle]) -> io::Result<()> {
        let Some(table) = &mut self.table else {
            self.declare("")?;
            return self.lines().write_all(&record.text);
        };
        table.add(TableRow {
            header: &record.header,
            text: &record.text,
            puzzles: &puzzles.iter().map(|plain| plain.puzzle.as_str()).collect::<Vec<_>>(),
            plain_rows: &|| puzzles.iter().flat_map(PlainPuzzle::to_row).collect(),
        })
    }

    pub fn write(&mut self, plain: &PlainPuzzle) -> io::Result<()> {
        match &mut self.table {
            Some(table) => table.add(TableRow {
                header: &self.own_header,
                text: &plain.to_row(),
                puzzles: &[&plain.puzzle],
                plain_rows: &|| plain.to_row(),
            }),
            None if self.format == BankFormat::JsonLines => {
                writeln!(self.lines(), "{}", serde_json::to_string(plain)?)
            }
            None => {
                self.declare(&plain.rules)?;
                writeln!(self.lines(), "{}", format!("{} {}", plain.puzzle, plain.regions).trim_end())
            }
        }
    }

    fn declare(&mut self, rules: &str) -> io::Result<()> {
        if self.declared == rules {
            return Ok(());
        }
        self.declared = rules.into();
        writeln!(self.lines(), "# Variant: {}", if rules.is_empty() { "classic" } else { rules })
    }

    /// Returns the file, which is not in its place yet, and how many copied puzzles had to be written in the plain form after all.
    pub fn finish(mut self) -> io::Result<(OutputFile, u64)> {
        if let Some(held) = self.held {
            let mut held = held.into_inner()?;
            held.rewind()?;
            io::copy(&mut held, &mut self.out)?;
        }
        let rewritten = self.table.map_or(Ok(0), |table| table.write_to(&mut self.out))?;
        Ok((self.out.into_inner().map_err(io::IntoInnerError::into_error)?, rewritten))
    }
}
