//! Makes the edits in a copy of an SQLite database. No trigger and no foreign key is run, so no other table changes.

use std::fs::File;
use std::io::{self, Read, Write};

use rusqlite::params_from_iter;
use rusqlite::types::Value;
use sudokud_read::{Database, DatabaseTable, gunzip, quoted_name};

use super::sheets::SheetEdits;
use crate::export::error::hold;
use crate::export::fields::{CellPlace, NewValue};
use crate::export::source::{ByteSource, PartWork};

/// `edits` has one for each table, as the reader lists them.
pub fn write_database(
    source: ByteSource,
    edits: &[SheetEdits],
    work: PartWork,
    mut out: &File,
) -> io::Result<()> {
    let mut bytes = Vec::new();
    gunzip(source()?).bytes.take(work.read.limits.document.0).read_to_end(&mut bytes)?;
    hold(&work.read.supervision, 3 * bytes.len())?;
    let edited = Database::open(bytes, false, work.read).and_then(|database| {
        // What is deleted must not be left in the file's free pages.
        database
            .connection
            .execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA secure_delete = ON; BEGIN")?;
        for (table, edits) in database.tables()?.into_iter().zip(edits).filter(|(_, edits)| !edits.is_empty())
        {
            edit_table(&database, table, edits)?;
        }
        database.connection.execute_batch("COMMIT")?;
        database.into_bytes()
    });
    out.write_all(&edited.map_err(io::Error::other)?)
}

fn edit_table(database: &Database, mut table: DatabaseTable, edits: &SheetEdits) -> rusqlite::Result<()> {
    let has_cell = |line: u64| {
        edits
            .cells
            .range(CellPlace { line, column: 0 }..=CellPlace { line, column: u32::MAX })
            .next()
            .is_some()
    };
    let keys = database.keys(&table, |line| edits.removed_rows.contains(&line) || has_cell(line))?;
    let (name, connection) = (quoted_name(&table.name), &database.connection);
    let this_row = table.key.iter().map(|column| format!("{column} = ?")).collect::<Vec<_>>().join(" AND ");
    // These go first, since a mended puzzle may be the same as one of them in a column that must be unique.
    let mut delete = connection.prepare(&format!("DELETE FROM {name} WHERE {this_row}"))?;
    for key in edits.removed_rows.iter().filter_map(|line| keys.get(line)) {
        delete.execute(params_from_iter(key))?;
    }
    for (&CellPlace { line, column }, value) in &edits.cells {
        let value = match value.clone() {
            Some(NewValue::Text(text) | NewValue::Raw(text)) => Value::Text(text),
            Some(NewValue::Number(text)) => {
                text.parse().map(Value::Integer).or(text.parse().map(Value::Real)).unwrap_or(Value::Null)
            }
            None => Value::Null,
        };
        match (keys.get(&line), value) {
            (Some(key), value) => {
                let column = quoted_name(&table.columns[column as usize]);
                let update = format!("UPDATE OR ABORT {name} SET {column} = ? WHERE {this_row}");
                connection.execute(&update, params_from_iter([&value].into_iter().chain(key)))?;
            }
            // The names are in line 0.
            (None, Value::Text(new)) if line == 0 => {
                let kind = if new == "rating" { "REAL" } else { "TEXT" };
                connection
                    .execute(&format!("ALTER TABLE {name} ADD COLUMN {} {kind}", quoted_name(&new)), [])?;
                table.columns.resize(table.columns.len().max(column as usize + 1), new);
            }
            (None, _) => {}
        }
    }
    Ok(())
}
