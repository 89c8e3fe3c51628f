//! Writes puzzles one by one in the format of the bank.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use sudokud_core::grid::{PuzzleRef, to_line};

use super::carry::{Carrying, FoundRecord, RecordShape, Roles, RowMaker};
use super::table::TableWriter;
use super::workbook::xml_text;
use crate::export::fields::{Field, ValueKind};
use crate::export::ledger::{Applied, Ledger};
use crate::export::options::AddedField;
use crate::export::record::StatedSolution;
use crate::export::route::BankFormat;
use crate::export::sorted::SortedPart;
use crate::export::source::PartWork;
use crate::export::spool::Spool;
use crate::report::html::book::{self, PrintedPuzzle};
use crate::spell::printable;

const YAML_WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

pub struct BankWriter<'a> {
    pub format: BankFormat,
    out: BufWriter<&'a File>,
    /// For the formats that have columns.
    table: Option<TableWriter<'a>>,
    /// All inputs are tables with the same header.
    has_one_header: bool,
    /// Those of a book, which follow all its puzzles.
    answers: Spool,
    /// The extra rules that a comment has declared for the lines that follow.
    declared: String,
    roles: Roles,
    carrying: Carrying,
    count: u64,
}

fn write_value(field: &Field, out: &mut impl Write) -> io::Result<()> {
    match field.kind {
        ValueKind::Null => out.write_all(b"null"),
        ValueKind::Number | ValueKind::Flag => out.write_all(field.text.as_bytes()),
        // A line end in valid JSON is never inside a string.
        ValueKind::Json => {
            field.text.split(['\n', '\r']).try_for_each(|line| out.write_all(line.trim().as_bytes()))
        }
        _ => Ok(serde_json::to_writer(out, &field.text)?),
    }
}

fn write_object<'a>(fields: impl Iterator<Item = &'a Field<'a>>, out: &mut impl Write) -> io::Result<()> {
    for (at, field) in fields.enumerate() {
        out.write_all(if at == 0 { b"{" } else { b"," })?;
        serde_json::to_writer(&mut *out, &field.name)?;
        out.write_all(b":")?;
        write_value(field, out)?;
    }
    out.write_all(b"}")
}

fn element_name(name: &str) -> String {
    let name: String =
        name.chars().map(|it| if it.is_alphanumeric() || "-.".contains(it) { it } else { '_' }).collect();
    if name.starts_with(char::is_alphabetic) { name } else { format!("_{name}") }
}

impl<'a> BankWriter<'a> {
    pub fn new(
        format: BankFormat,
        carrying: Carrying,
        parts: &[&SortedPart],
        work: PartWork<'a>,
        file: &'a File,
    ) -> io::Result<Self> {
        let mut headers = parts.iter().filter(|part| part.kept > 0).map(|part| match &part.headers[..] {
            [first, others @ ..]
                if others.iter().all(|it| it.names == first.names) && first.sheet.is_empty() =>
            {
                Some((&first.names, first.delimiter))
            }
            _ => None,
        });
        let shared_header =
            headers.next().flatten().filter(|&first| headers.all(|other| other == Some(first)));
        let delimiter = match (format, shared_header) {
            (BankFormat::Tsv, _) => b'\t',
            (_, Some((_, ';'))) => b';',
            _ => b',',
        };
        let has_columns = matches!(
            format,
            BankFormat::Csv | BankFormat::Tsv | BankFormat::Xlsx | BankFormat::Ods | BankFormat::Sqlite
        );
        let mut out = BufWriter::with_capacity(256 << 10, file);
        out.write_all(
            match format {
                BankFormat::Json => "[".into(),
                BankFormat::Xml => "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<sudokus>\n".into(),
                BankFormat::Book => book::start(),
                _ => String::new(),
            }
            .as_bytes(),
        )?;
        Ok(Self {
            format,
            out,
            table: has_columns.then(|| TableWriter::new(format, delimiter, work)),
            has_one_header: shared_header.is_some(),
            answers: Spool::new(&work.options().spool),
            declared: String::new(),
            roles: Roles::default(),
            carrying,
            count: 0,
        })
    }

    pub fn add(
        &mut self,
        found: FoundRecord,
        work: PartWork,
        ledger: &mut Ledger,
        applied: &mut Applied,
    ) -> io::Result<()> {
        self.count += 1;
        let (own_shape, keeps_names) = match self.format {
            BankFormat::Book => return self.add_to_book(&found),
            BankFormat::Lines => return self.add_line(found, work, ledger, applied),
            BankFormat::Csv | BankFormat::Tsv => (Some(RecordShape::TableRow), self.has_one_header),
            BankFormat::Json | BankFormat::JsonLines => (Some(RecordShape::JsonObject), true),
            _ => (None, false),
        };
        let row = RowMaker { work, carrying: self.carrying, roles: &mut self.roles, ledger }.row(
            found,
            own_shape,
            keeps_names,
            applied,
        );
        if let Some(table) = &mut self.table {
            return table.add(&row, ledger);
        }
        let fields = row.iter().filter(|field| field.kind != ValueKind::Absent);
        match self.format {
            BankFormat::Json => {
                self.out.write_all(if self.count > 1 { b",\n" } else { b"\n" })?;
                write_object(fields, &mut self.out)
            }
            BankFormat::Yaml => fields.enumerate().try_for_each(|(at, field)| {
                // Some short words, such as `no` and `null`, would not be read as text.
                let is_word = field.name.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_')
                    && !YAML_WORDS.iter().any(|it| it.eq_ignore_ascii_case(&field.name));
                let key = if is_word { field.name.to_string() } else { serde_json::to_string(&field.name)? };
                write!(self.out, "{} {key}: ", if at == 0 { '-' } else { ' ' })?;
                write_value(field, &mut self.out).and_then(|()| self.out.write_all(b"\n"))
            }),
            BankFormat::Xml => {
                let element = |field: &Field| {
                    let text = xml_text(&field.text);
                    format!("    <{0}>{1}</{0}>\n", element_name(&field.name), text)
                };
                write!(
                    self.out,
                    "  <sudoku>\n{}  </sudoku>\n",
                    fields.filter(|it| !it.is_empty()).map(element).collect::<String>()
                )
            }
            _ => write_object(fields, &mut self.out).and_then(|()| self.out.write_all(b"\n")),
        }
    }

    /// A line of a plain list is copied. Any other puzzle is its grid, its map, and what is to be added.
    fn add_line(
        &mut self,
        found: FoundRecord,
        work: PartWork,
        ledger: &mut Ledger,
        applied: &mut Applied,
    ) -> io::Result<()> {
        let (puzzle, added) = (found.puzzle, &work.options().added);
        if self.declared != puzzle.rules {
            self.declared = puzzle.rules.clone();
            writeln!(
                self.out,
                "# Variant: {}",
                if puzzle.rules.is_empty() { "classic" } else { &puzzle.rules }
            )?;
        }
        if let RecordShape::Line(line) = found.shape
            && (puzzle.regions.is_empty() || line.contains(&puzzle.regions))
            && puzzle.rules.is_empty()
            && !puzzle.has_repair()
            && added.is_empty()
            && self.carrying == Carrying::All
        {
            return write!(self.out, "{line}{}", if line.ends_with('\n') { "" } else { "\n" });
        }
        // A line of nothing but dots may be taken for a ruling.
        let is_blank = puzzle.givens.iter().all(|&digit| digit == 0);
        let mut words =
            vec![if is_blank { "0".repeat(puzzle.givens.len()) } else { to_line(&puzzle.givens) }];
        let is_written = |name: &str| added.iter().any(|field| field.name() == name);
        let row = RowMaker { work, carrying: self.carrying, roles: &mut self.roles, ledger }
            .row(found, None, false, applied);
        for field in row.iter().filter(|field| !field.is_empty() && !is_written(&field.name)) {
            let is_lost = match &*field.name {
                "solution" => puzzle.stated != StatedSolution::None,
                "puzzle" | "regions" | "rules" | "clues" | "rating" | "band" => !field.is_made_up(),
                _ => true,
            };
            if is_lost {
                ledger.note_not_carried(&field.name);
            }
        }
        applied.loses_solution = !is_written("solution");
        applied.added.retain(|field| added.contains(field));
        for (name, field) in
            added.iter().filter_map(|&name| Some((name, row.iter().find(|it| it.name == name.name())?)))
        {
            words.push(format!(
                "{}{}",
                if name == AddedField::Source { "# " } else { "" },
                printable(&field.text)
            ));
        }
        words.insert(1 + usize::from(is_written("solution")), puzzle.regions.clone());
        words.retain(|word| !word.is_empty());
        writeln!(self.out, "{}", words.join(" "))
    }

    fn add_to_book(&mut self, FoundRecord { puzzle, .. }: &FoundRecord) -> io::Result<()> {
        let layout = puzzle.layout().ok_or(io::ErrorKind::InvalidData)?;
        let entry = PrintedPuzzle {
            number: self.count,
            puzzle: PuzzleRef { givens: &puzzle.givens, layout: &layout },
            solution: &puzzle.solution,
            alphabet: puzzle.alphabet(),
            band: Some(&*puzzle.stated_grade)
                .filter(|it| !it.is_empty() && puzzle.wrong_grade.is_none())
                .or(puzzle.band()),
        };
        self.answers.push(&entry.answer())?;
        self.out.write_all(entry.question().as_bytes())
    }

    pub fn finish(&mut self) -> io::Result<()> {
        match self.format {
            BankFormat::Json => self.out.write_all(b"\n]\n")?,
            BankFormat::Xml => self.out.write_all(b"</sudokus>\n")?,
            BankFormat::Book => {
                self.out.write_all(book::BEFORE_ANSWERS.as_bytes())?;
                let mut answers = self.answers.values(0..self.answers.position());
                answers.try_for_each(|answer: io::Result<String>| self.out.write_all(answer?.as_bytes()))?;
                self.out.write_all(book::END.as_bytes())?;
            }
            _ => {}
        }
        self.out.flush()?;
        self.table.as_ref().map_or(Ok(()), |table| table.write_to(self.out.get_ref()))
    }
}
