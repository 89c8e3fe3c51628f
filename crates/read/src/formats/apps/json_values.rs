//! What the JSON of f-puzzles and that of SudokuPad have in common. Both spell a number as a number or as text.

use std::borrow::Cow;

use serde_json::Value;
use sudokud_core::grid::size_for;

use crate::grid::Mark;
use crate::words;

/// Empty for a list, an object and `null`.
pub fn text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.trim().into(),
        Value::Number(_) | Value::Bool(_) => value.to_string().into(),
        _ => "".into(),
    }
}

pub fn number(value: &Value) -> Option<u16> {
    text(value).parse().ok()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn is_on(value: &Value) -> bool {
    !items(value).is_empty()
        || value.as_object().is_some_and(|it| !it.is_empty())
        || words::is_on(&text(value))
}

pub fn is_one_of(key: &str, keys: &str) -> bool {
    keys.split_whitespace().any(|known| known == key)
}

/// The cells of a square of rows, or of a flat list.
pub fn square(grid: &Value) -> Option<Vec<&Value>> {
    let rows = items(grid);
    let is_nested = rows.iter().all(|row| items(row).len() == rows.len());
    let cells: Vec<_> = if is_nested { rows.iter().flat_map(items).collect() } else { rows.iter().collect() };
    size_for(cells.len()).filter(|_| cells.iter().all(|cell| !cell.is_array())).map(|_| cells)
}

pub fn mark(value: &Value) -> Mark {
    Some(Mark::of(&text(value))).filter(|&mark| mark != Mark::EMPTY).unwrap_or(Mark(b'.'))
}

/// A stated solution, as a list of cells or as one text.
pub fn solution(value: &Value) -> Option<Vec<Mark>> {
    let spelled = || match text(value) {
        list if list.contains(',') => list.split(',').map(|cell| Mark::of(cell.trim())).collect(),
        cells => cells.chars().map(Mark::of_char).collect(),
    };
    let solution: Option<Vec<_>> = is_on(value)
        .then(|| square(value).map_or_else(spelled, |cells| cells.into_iter().map(mark).collect()));
    // A setter may hide some of its digits.
    solution.filter(|cells| !cells.contains(&Mark(b'?')))
}

/// Both formats may keep a title or the rules in a cage, as `name: text`.
pub fn hidden_field(cage: &Value) -> Option<(String, String)> {
    let value = text(&cage["value"]);
    let (name, content) =
        value.split_once(':').filter(|(name, _)| name.len() > 2 && name.chars().all(char::is_alphabetic))?;
    Some((name.to_lowercase(), content.trim().into()))
}
