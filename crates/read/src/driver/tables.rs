//! Tells the tables of a database that hold puzzles from those that hold its other data.

use sudokud_faults::{FileFault, Quote, ReadingDoubt};

use crate::file::{ReadStop, Sheet, Usage};
use crate::formats::has_whole_grid;
use crate::note::{Note, WarningKind};
use crate::options::ReadOptions;
use crate::remainder::could_hold_clues;
use crate::words::{Label, Role, WordList, has_word};

#[derive(Clone, Copy, PartialEq, Eq)]
enum TableContent {
    Puzzles,
    /// Grids, under names that speak of a player's progress.
    Progress,
    /// What could be puzzles, in a form that is not read.
    Unread,
    Other,
}

/// Empties the tables that are not to be read as puzzles, and says so where one might hold some.
pub fn set_others_aside(tables: &mut [Sheet], options: &ReadOptions, usage: &Usage) -> Result<(), ReadStop> {
    let contents: Vec<_> = tables.iter().map(|table| content_of(table, options, usage)).collect();
    usage.hold(0)?;
    for (table, &content) in tables.iter_mut().zip(&contents) {
        let name = Quote::of(table.name.as_deref().unwrap_or_default());
        match content {
            TableContent::Puzzles => continue,
            TableContent::Progress if !contents.contains(&TableContent::Puzzles) => continue,
            TableContent::Progress => {
                table.warning =
                    Some(WarningKind::IgnoredField.at(Note::at_line(1, ReadingDoubt::ProgressTable(name))))
            }
            TableContent::Unread => return Err(ReadStop::bad(FileFault::UnreadTable(name))),
            TableContent::Other => {}
        }
        table.lines.clear();
    }
    Ok(())
}

fn content_of(table: &Sheet, options: &ReadOptions, usage: &Usage) -> TableContent {
    let Some((header, rows)) = table.lines.split_first() else { return TableContent::Other };
    let name = Label::new(table.name.as_deref().unwrap_or_default());
    let columns: Vec<_> = header.text.split('\t').map(Label::new).collect();
    let rows = || rows.iter().map(|row| row.text.as_str()).take_while(|_| usage.supervision.may_go_on());
    let has_value = |is_it: &dyn Fn(&Label, &str) -> bool| {
        rows().any(|row| columns.iter().zip(row.split('\t')).any(|(column, value)| is_it(column, value)))
    };
    // A short value under `puzzle` is the number of one in another table.
    let is_puzzle = |column: &Label, value: &str| {
        let is_chosen = options.puzzle_field.as_ref().is_some_and(|field| column.is_called(field));
        is_chosen
            || column.is(Role::Puzzle)
                && value.len() >= 16
                && (has_whole_grid(value) || could_hold_clues(value))
    };
    let has_column = |list: WordList| columns.iter().any(|column| list.has(&column.name));
    let is_progress = |label: &Label| {
        matches!(label.role, Role::Progress | Role::PencilMarks) && !has_word(&label.name, "puzzles")
    };
    let is_of_players = is_progress(&name) || name.names_other_data();
    if has_value(&is_puzzle) && !is_of_players {
        TableContent::Puzzles
    } else if rows().any(has_whole_grid) {
        let has_only_progress = has_value(&|column, value| is_progress(column) && has_whole_grid(value))
            && !has_value(&|column, value| !is_progress(column) && has_whole_grid(value));
        if is_of_players || has_only_progress { TableContent::Progress } else { TableContent::Puzzles }
    } else if is_of_players {
        TableContent::Other
    } else if has_column(WordList::RowKey)
        && has_column(WordList::ColumnKey)
        && has_column(WordList::ValueKey)
        || has_value(&|column, value| !column.names_other_data() && could_hold_clues(value))
    {
        TableContent::Unread
    } else {
        TableContent::Other
    }
}
