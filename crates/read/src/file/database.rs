//! An SQLite database. Only a copy in memory is opened, and none of its views, triggers or virtual tables is run.
//!
//! Each table becomes a sheet, with its names in line 0.

use std::collections::BTreeMap;
use std::ops::Range;

use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, MAIN_DB, Row};
use sudokud_faults::FileFault;

use super::sheet::{CellValue, NumberedLine, Sheet, SheetBuilder, SheetCell, on_one_line, spell_number};
use super::source::{ReadStop, Usage};
use crate::options::ReadOptions;
use crate::words::{Label, Role};

/// These bytes of the header are 2 in a database that writes a log, and 1 in one that has a plain journal.
const JOURNAL_MODE: Range<usize> = 18..20;
const STEPS_PER_QUESTION: i32 = 1000;

pub struct Database {
    pub connection: Connection,
    journal_mode: Vec<u8>,
}

pub struct DatabaseTable {
    pub name: String,
    /// Those that are stored, since the others would have to be run.
    pub columns: Vec<String>,
    /// The quoted names of the columns that tell its rows apart.
    pub key: Vec<String>,
    /// Otherwise its rows are numbered from 1, in the order of their keys.
    is_numbered_by_rowid: bool,
}

pub fn quoted_name(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

impl Database {
    pub fn open(mut bytes: Vec<u8>, is_read_only: bool, options: &ReadOptions) -> rusqlite::Result<Self> {
        // A copy in memory can have no log.
        let journal_mode = bytes.get(JOURNAL_MODE).unwrap_or_default().to_vec();
        bytes.get_mut(JOURNAL_MODE).unwrap_or_default().fill(1);
        let mut connection = Connection::open_in_memory()?;
        for (feature, is_on) in [
            (DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true),
            (DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false),
            (DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false),
            (DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false),
            (DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, false),
        ] {
            connection.set_db_config(feature, is_on)?;
        }
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, bytes.len().clamp(1 << 20, 1 << 30) as i32)?;
        let supervision = options.supervision.clone();
        connection.progress_handler(STEPS_PER_QUESTION, Some(move || !supervision.may_go_on()))?;
        connection.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), is_read_only)?;
        connection.execute_batch("PRAGMA cell_size_check = ON; PRAGMA temp_store = MEMORY")?;
        Ok(Self { connection, journal_mode })
    }

    pub fn into_bytes(mut self) -> rusqlite::Result<Vec<u8>> {
        let mut bytes = self.connection.serialize(MAIN_DB)?.to_vec();
        bytes.splice(JOURNAL_MODE, self.journal_mode);
        Ok(bytes)
    }

    /// In the order in which they were made, without SQLite's own, and without virtual ones and their storage.
    pub fn tables(&self) -> rusqlite::Result<Vec<DatabaseTable>> {
        let query = "SELECT name FROM sqlite_schema AS own
            WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite!_%' ESCAPE '!' AND NOT EXISTS (
                SELECT 1 FROM sqlite_schema WHERE type = 'table' AND rootpage = 0
                AND substr(own.name, 1, length(name) + 1) = name || '_'
                AND substr(own.name, length(name) + 2) IN ('content', 'data', 'idx', 'docsize', 'segments', 'segdir'))
            ORDER BY rowid";
        self.texts(query, [])?.into_iter().map(|name| self.table(name)).collect()
    }

    fn texts(&self, query: &str, values: impl rusqlite::Params) -> rusqlite::Result<Vec<String>> {
        self.connection.prepare(query)?.query_map(values, |row| row.get(0))?.collect()
    }

    fn table(&self, name: String) -> rusqlite::Result<DatabaseTable> {
        let columns = self.texts("SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 2", [&name])?;
        let is_free = |alias: &&str| !columns.iter().any(|column| column.eq_ignore_ascii_case(alias));
        let rowid = ["_rowid_", "rowid", "oid"].into_iter().find(is_free).unwrap_or("NULL");
        let least = format!("SELECT min({rowid}) FROM {}", quoted_name(&name));
        let (key, is_numbered_by_rowid) =
            match self.connection.query_row(&least, [], |row| row.get::<_, Option<i64>>(0)) {
                Ok(least) => (vec![rowid.into()], least > Some(0)),
                Err(_) => {
                    let key = self
                        .texts("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", [&name])?;
                    (key.iter().map(|column| quoted_name(column)).collect(), false)
                }
            };
        Ok(DatabaseTable { name, columns, key, is_numbered_by_rowid })
    }

    /// Gives `take` the number of each row, and its key with these columns after it.
    fn each_row<Error: From<rusqlite::Error>>(
        &self,
        table: &DatabaseTable,
        columns: &[String],
        mut take: impl FnMut(u64, &Row) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (name, key) = (quoted_name(&table.name), table.key.join(", "));
        let columns: String = columns.iter().map(|column| format!(", {}", quoted_name(column))).collect();
        let mut query =
            self.connection.prepare(&format!("SELECT {key}{columns} FROM {name} ORDER BY {key}"))?;
        let (mut rows, mut count) = (query.query([])?, 0);
        while let Some(row) = rows.next()? {
            count += 1;
            take(if table.is_numbered_by_rowid { row.get::<_, i64>(0)? as u64 } else { count }, row)?;
        }
        Ok(())
    }

    /// The keys of the wanted rows, by their numbers.
    pub fn keys(
        &self,
        table: &DatabaseTable,
        is_wanted: impl Fn(u64) -> bool,
    ) -> rusqlite::Result<BTreeMap<u64, Vec<Value>>> {
        let mut keys = BTreeMap::new();
        self.each_row(table, &[], |number, row| -> rusqlite::Result<()> {
            if is_wanted(number) {
                keys.insert(number, (0..table.key.len()).map(|at| row.get(at)).collect::<Result<_, _>>()?);
            }
            Ok(())
        })?;
        Ok(keys)
    }
}

impl From<rusqlite::Error> for ReadStop {
    fn from(error: rusqlite::Error) -> Self {
        Self::bad(FileFault::DamagedDatabase(error.to_string().chars().take(200).collect()))
    }
}

pub fn read(bytes: Vec<u8>, options: &ReadOptions, usage: &Usage) -> Result<Vec<Sheet>, ReadStop> {
    usage.hold(bytes.len())?;
    let (database, mut builder) = (Database::open(bytes, true, options)?, SheetBuilder::new(options, usage));
    for table in database.tables()? {
        let mut sheet = Sheet { name: Some(table.name.clone()), ..Sheet::default() };
        let mut add_row = |line: u64, values: &mut dyn Iterator<Item = ValueRef>| -> Result<(), ReadStop> {
            let mut text = String::new();
            for (column, value) in (0..).zip(values) {
                let cell = cell_of(line, column, value);
                text.extend((column > 0).then_some('\t').into_iter().chain(on_one_line(&cell.text)));
                builder.spend(if options.keeps_cells {
                    cell.text.len() / 2 + 16
                } else {
                    cell.text.len() / 4 + 1
                })?;
                sheet.cells.extend((options.keeps_cells && value != ValueRef::Null).then_some(cell));
            }
            builder.spend(12)?;
            sheet.lines.push(NumberedLine { number: line, text });
            Ok(())
        };

        // A column such as `puzzle` may only point at a row of another table.
        let keys = database.texts("SELECT \"from\" FROM pragma_foreign_key_list(?)", [&table.name])?;
        let is_reference =
            |name: &String| keys.contains(name) && matches!(Label::new(name).role, Role::Puzzle | Role::Grid);
        let names: Vec<_> = table
            .columns
            .iter()
            .map(|name| if is_reference(name) { format!("{name}_id") } else { name.clone() })
            .collect();
        add_row(0, &mut names.iter().map(|name| ValueRef::Text(name.as_bytes())))?;
        let columns = table.key.len()..table.key.len() + table.columns.len();
        database.each_row(&table, &table.columns, |line, row| {
            add_row(line, &mut columns.clone().map(|at| row.get_ref(at).unwrap_or(ValueRef::Null)))
        })?;
        builder.sheets.push(sheet);
    }
    Ok(builder.sheets)
}

fn cell_of(line: u64, column: u32, value: ValueRef) -> SheetCell {
    let (text, value) = match value {
        ValueRef::Null => (String::new(), CellValue::Text),
        // A larger number would be rounded.
        ValueRef::Integer(number) if number.unsigned_abs() >= 1 << 53 => {
            (number.to_string(), CellValue::Text)
        }
        ValueRef::Integer(number) => (number.to_string(), CellValue::Number(number as f64)),
        ValueRef::Real(number) => (spell_number(number), CellValue::Number(number)),
        // A grid may be stored with a byte for each cell.
        ValueRef::Blob(cells) if cells.len() == 81 && cells.iter().all(|&cell| cell <= 9) => {
            (cells.iter().map(|cell| char::from(b'0' + cell)).collect(), CellValue::Bytes)
        }
        ValueRef::Blob(bytes) => str::from_utf8(bytes)
            .map_or(("binary data".into(), CellValue::Bytes), |text| (text.into(), CellValue::Text)),
        ValueRef::Text(bytes) => (String::from_utf8_lossy(bytes).into(), CellValue::Text),
    };
    SheetCell { line, column, text: text.into(), value }
}
