//! An object's grids, sorted into puzzles, solutions and maps by key and content.

use sudokud_core::grid::BoxShape;

use super::tree::{MAX_PENDING, Value};
use crate::field::{self, Spot};
use crate::names::{self, FieldRole};
use crate::note::Note;
use crate::record::{Cell, Claim, Mark, Parsed, RawGrid};

#[derive(Default)]
pub struct Object {
    /// Grids that are this object's own, with their keys.
    grids: Vec<(String, Value)>,
    found: Vec<Parsed>,
    solutions: Vec<Parsed>,
    id: String,
    box_sides: [Option<usize>; 2],
    no_boxes: bool,
    /// The value, if this is a cell with facts about it, such as `{"value": 5}`.
    cell: Option<Value>,
    pub extra_rule: Option<String>,
    /// A key that should hold the puzzle, and holds no grid.
    empty_puzzle_key: Option<String>,
    has_unread_regions: bool,
    len: usize,
}

impl Object {
    pub fn push(&mut self, key: &str, value: Value) {
        self.len += 1;
        let role = names::role(key);
        let value = if role == FieldRole::Id && matches!(value, Value::Scalar { .. }) {
            value
        } else {
            value.settle()
        };
        let is_number = matches!(&value, Value::Scalar { text, quoted: false, .. } if text != "null");
        if !matches!(value, Value::Grid(_) | Value::Puzzles(_) | Value::Broken(_)) && !is_number
            || key == "mask"
        {
            if ["puzzle", "givens", "quiz", "mask"].contains(&key)
                || role == FieldRole::Puzzle
                    && matches!(value, Value::Other(true))
                    && self.empty_puzzle_key.is_none()
            {
                self.empty_puzzle_key = Some(key.into());
            }
            self.has_unread_regions |= key.to_lowercase().contains("regions")
                && matches!(value, Value::Other(true) | Value::Cells(_) | Value::Words(_));
        }
        match (role, value) {
            (FieldRole::Map, Value::Puzzles(_)) => self.has_unread_regions = true,
            (FieldRole::Map, Value::Grid(grid)) => {
                self.grids.push((key.into(), Value::Grid(labels_from_lists(&grid).unwrap_or(grid))))
            }
            (FieldRole::Ignored, _) => {}
            (FieldRole::Id, Value::Scalar { text, .. }) if self.id.is_empty() => self.id = text,
            (FieldRole::Rules, Value::Scalar { text, .. } | Value::Words(text))
                if names::names_extra_rule(&text) =>
            {
                self.extra_rule = Some(text)
            }
            (FieldRole::ExtraRule, Value::Scalar { text, .. }) if !names::is_on(&text) => {}
            (FieldRole::ExtraRule, Value::Other(false)) => {}
            (FieldRole::ExtraRule, _) => self.extra_rule = Some(key.into()),
            (FieldRole::Map, Value::Scalar { text, .. }) if key == "boxes" && text == "false" => {
                self.no_boxes = true
            }
            (FieldRole::Solution, Value::Puzzles(found)) => self.solutions = found,
            (_, Value::Puzzles(found)) => {
                let lone = found.len() == 1 && !is_generic(key);
                self.found.extend(found.into_iter().map(|found| found.named(if lone { key } else { "" })));
            }
            (_, value @ (Value::Grid(_) | Value::Broken(_))) => {
                self.grids.push((key.into(), value));
                if self.grids.len() > MAX_PENDING {
                    self.list_grids();
                }
            }
            (_, Value::Scalar { text, spot, quoted }) => {
                match key.to_lowercase().replace(['_', '-'], "").as_str() {
                    "boxheight" => self.box_sides[0] = text.parse().ok(),
                    "boxwidth" => self.box_sides[1] = text.parse().ok(),
                    "value" | "digit" | "cell" if text.len() <= 4 => {
                        self.cell = Some(Value::Scalar { text, spot, quoted })
                    }
                    "puzzle" | "givens" | "quiz" if quoted && text.len() >= 16 && !text.contains(' ') => {
                        self.grids.push((key.into(), Value::Broken(spot.note(field::complaint(&text, 9)))))
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// Like [`Object::push`], for a name that may repeat and so is no id.
    pub fn push_element(&mut self, name: &str, value: Value) {
        if self.grids.iter().any(|(key, _)| key == name) || matches!(value, Value::Puzzles(_)) {
            let grids = self.grids.extract_if(.., |(key, _)| key == name);
            self.found.extend(grids.flat_map(|(_, grid)| grid.into_found()));
        }
        let before = self.found.len();
        self.push(name, value);
        self.found[before..].iter_mut().for_each(|found| {
            if found.id_mut() == name {
                found.id_mut().clear();
            }
        });
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Gives up waiting for solutions and maps.
    pub fn list_puzzles(&mut self) {
        self.grids.retain(|(key, _)| !matches!(names::role(key), FieldRole::Solution | FieldRole::Map));
        self.list_grids();
    }

    /// Takes the grids as a map from id to puzzle.
    fn list_grids(&mut self) {
        for (key, value) in self.grids.drain(..) {
            self.found.extend(
                value
                    .into_found()
                    .into_iter()
                    .map(|found| found.named(if is_generic(&key) { "" } else { &key })),
            );
        }
    }

    pub fn found_mut(&mut self) -> &mut Vec<Parsed> {
        &mut self.found
    }

    /// Takes out the grid that has this role: by its key, or else by its content.
    fn take(&mut self, role: FieldRole) -> Option<Value> {
        let fits = |(_, value): &(String, Value)| {
            let Value::Grid(grid) = value else { return false };
            let is_of = |(_, other): &(String, Value)| matches!(other, Value::Grid(other) if !other.is_full() && grid.extends(other));
            self.grids.len() <= 3
                && if role == FieldRole::Map {
                    grid.is_map_like()
                } else {
                    grid.is_full() && self.grids.iter().any(is_of)
                }
        };
        let index = self
            .grids
            .iter()
            .position(|(key, _)| names::role(key) == role)
            .or_else(|| self.grids.iter().position(fits));
        index
            .filter(|_| self.grids.len() > 1 || !self.found.is_empty())
            .map(|index| self.grids.remove(index).1)
    }

    /// Beside a named puzzle, drops masks, lists of statistics, and a player's progress.
    fn drop_companions(&mut self) {
        let named =
            self.grids.iter().filter(|(key, _)| is_generic(key) && names::role(key) == FieldRole::Puzzle);
        let grids =
            named.filter_map(|(_, value)| if let Value::Grid(grid) = value { Some(grid) } else { None });
        let Some(puzzle) =
            grids.max_by_key(|grid| grid.marks().filter(|mark| mark.is_blank()).count()).cloned()
        else {
            return;
        };
        self.grids.retain(|(key, value)| match value {
            Value::Grid(grid)
                if !matches!(names::role(key), FieldRole::Solution | FieldRole::Map)
                    && !grid.marks().eq(puzzle.marks()) =>
            {
                !(grid.is_mask()
                    || grid.size < 6 && puzzle.size > grid.size
                    || !grid.is_full() && grid.extends(&puzzle))
            }
            _ => true,
        });
    }

    pub fn finish(mut self, spot: Spot) -> Value {
        self.drop_companions();
        let (mut map, solution) = (self.take(FieldRole::Map), self.take(FieldRole::Solution));
        if self.has_unread_regions {
            map = Some(Value::Broken(spot.note(
                "The regions are in a form that cannot be read. Give them as a grid with one label a cell.",
            )));
        }
        // A solution must not stand in for the puzzle that is missing.
        let has_solution = !self.grids.is_empty() || !self.solutions.is_empty();
        let is_missing = self.found.is_empty()
            && self.grids.iter().all(|(key, _)| names::role(key) == FieldRole::Solution);
        if let Some(key) = self.empty_puzzle_key.as_ref().filter(|key| {
            is_missing && (has_solution || ["puzzle", "givens", "quiz"].contains(&key.as_str()))
        }) {
            let note = spot.note(format!(
                "There is no puzzle under {key:?}. Give the givens as a grid, in a string or an array."
            ));
            return Value::Puzzles(vec![Parsed::from(note).named(&self.id)]);
        }
        let own = self.grids.len() == 1;
        self.list_grids();
        let lone = self.found.len() == 1;
        let stated = if self.solutions.len() == self.found.len() {
            std::mem::take(&mut self.solutions)
        } else {
            Vec::new()
        };
        let mut stated = stated.into_iter();
        for found in &mut self.found {
            if lone && !self.id.is_empty() && (own || found.id_mut().is_empty()) {
                *found.id_mut() = self.id.chars().take(crate::record::MAX_ID_CHARS).collect();
            }
            let listed = stated.next();
            let Parsed::Record(record) = found else { continue };
            match (&solution, listed) {
                (Some(Value::Grid(grid)), _) if lone && !grid.marks().all(Mark::is_blank) => {
                    record.solution = Some(Claim::Grid(grid.clone()))
                }
                (_, Some(Parsed::Record(listed))) => record.solution = Some(Claim::Grid(listed.givens)),
                (Some(Value::Broken(_)), _) | (_, Some(Parsed::Malformed { .. })) => {
                    record.solution = Some(Claim::Damaged)
                }
                _ => {}
            }
            match (self.box_sides, self.no_boxes) {
                ([Some(height @ ..=25), Some(width @ ..=25)], _) => {
                    record.boxes = Some(BoxShape { height, width })
                }
                (_, true) => record.boxes = Some(BoxShape { height: 1, width: record.givens.size }),
                _ => {}
            }
            match &map {
                Some(Value::Grid(map)) => record.map = Some(map.clone()),
                Some(Value::Broken(note)) => {
                    *found = Parsed::from(Note {
                        message: note.message.replace("puzzle", "box map"),
                        ..note.clone()
                    })
                    .named(&record.id)
                }
                _ => {}
            }
        }
        if self.found.is_empty() {
            self.found = self.solutions;
        }
        match (&self.extra_rule, self.found.is_empty()) {
            (_, true) => self.cell.unwrap_or(Value::Other(self.len > 0)),
            (Some(rule), false) => {
                Value::Puzzles(self.found.into_iter().map(|found| found.under_extra_rule(rule)).collect())
            }
            (None, false) => Value::Puzzles(self.found),
        }
    }
}

/// Whether a key says only "puzzle", and so tells no puzzle from another.
fn is_generic(key: &str) -> bool {
    names::role(key) != FieldRole::Unknown && !key.contains(|c: char| c.is_ascii_digit())
}

/// A map that lists each region's cells by number, as one with a label for each cell.
fn labels_from_lists(lists: &RawGrid) -> Option<RawGrid> {
    let mut cells = vec![None; lists.cells.len()];
    for (index, cell) in lists.cells.iter().enumerate() {
        let label = Mark::Char(char::from(b'A' + (index / lists.size) as u8));
        *cells.get_mut(cell.mark.to_string().parse::<usize>().ok()?)? =
            Some(Cell { mark: label, ..cell.clone() });
    }
    RawGrid::new(cells.into_iter().collect::<Option<_>>()?)
}
