//! Makes the row of one puzzle from the fields of its record.
//!
//! A record that has the bank's own shape keeps its fields as they are. Any other gets the plain columns first.

use std::borrow::Cow;
use std::collections::HashMap;

use sudokud_core::grid::to_line;
use sudokud_read::{Label, Role};

use crate::export::fields::{Field, NewValue, ValueKind, fields_holding, is_grid_like, value_to_add};
use crate::export::ledger::{Applied, Ledger};
use crate::export::options::AddedField;
use crate::export::record::{KeptPuzzle, LoggedRecord, StatedSolution, WrongGrade};
use crate::export::source::PartWork;

/// A name that a record has more often than this is that of cells or of moves, and of no column.
const MOST_REPEATS: usize = 8;
/// Every format of a bank takes so many.
pub const MOST_FIELDS: usize = 1000;
pub const BESIDE_SEVERAL: &str = "the text around several puzzles on one line";
pub const PAST_THE_COLUMNS: &str = "the fields past the first 1,000";

/// A kept record, as it was found in its file.
pub struct FoundRecord<'a> {
    pub record: &'a LoggedRecord,
    pub puzzle: &'a KeptPuzzle,
    pub fields: Vec<Field<'a>>,
    pub shape: RecordShape<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordShape<'a> {
    /// A row of a CSV file, under its header.
    TableRow,
    JsonObject,
    /// A line of a plain list, with its line end if it has one.
    Line(&'a str),
    /// It has other puzzles too.
    Shared,
    Other,
}

/// Finding a name's role takes longer than all else that is done with a field.
#[derive(Default)]
pub struct Roles(HashMap<String, Role>);

impl Roles {
    fn of(&mut self, name: &str) -> Role {
        if let Some(&role) = self.0.get(name) {
            return role;
        } else if self.0.len() > 1000 {
            self.0.clear();
        }
        *self.0.entry(name.into()).or_insert(Label::new(name).role)
    }
}

/// Which fields are carried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrying {
    All,
    /// Only those that no reader could take for a grid or a rule.
    Harmless,
    Nothing,
}

pub struct RowMaker<'a> {
    pub carrying: Carrying,
    pub work: PartWork<'a>,
    pub roles: &'a mut Roles,
    pub ledger: &'a mut Ledger,
}

/// A field with no name is called by its position.
fn name_at<'a>(field: &Field<'a>, position: usize) -> Cow<'a, str> {
    if field.name.is_empty() { format!("column {}", position + 1).into() } else { field.name.clone() }
}

fn text_field<'a>(name: &'a str, text: impl Into<Cow<'a, str>>) -> Field<'a> {
    let text = text.into();
    let kind = if text.is_empty() { ValueKind::Absent } else { ValueKind::Text };
    Field::new(name, text, kind)
}

/// `id,puzzle,solution,regions,clues,rating,band,rules`.
fn plain_fields<'a>(record: &'a LoggedRecord, puzzle: &'a KeptPuzzle) -> Vec<Field<'a>> {
    let clues = puzzle.givens.iter().filter(|&&digit| digit != 0).count();
    let rating =
        puzzle.grade.as_ref().map(|it| Field::new("rating", format!("{:.1}", it.rating), ValueKind::Number));
    vec![
        // In YAML, the key of a grid is read as its id.
        text_field(
            "id",
            if ["puzzle", "grid"].contains(&record.id.trim_start_matches("- ")) { "" } else { &record.id },
        ),
        Field::new("puzzle", to_line(&puzzle.givens), ValueKind::Text),
        Field::new("solution", to_line(&puzzle.solution), ValueKind::Text),
        text_field("regions", &puzzle.regions),
        Field::new("clues", clues.to_string(), ValueKind::Number),
        rating.unwrap_or(text_field("rating", "")),
        text_field("band", puzzle.band().unwrap_or("")),
        text_field("rules", &puzzle.rules),
    ]
}

/// The grade may be inside a field that is carried as JSON.
fn correct_grade<'a>(field: &mut Field<'a>, wrong: &WrongGrade, band: &'a str) {
    fn correct_inside(object: &mut serde_json::Value, wrong: &WrongGrade, band: &str) -> bool {
        object.as_object_mut().into_iter().flatten().any(|(name, value)| {
            let is_it = wrong.is_in(name, &value.as_str().map_or_else(|| value.to_string(), String::from));
            if is_it {
                *value = band.into();
            }
            is_it || correct_inside(value, wrong, band)
        })
    }
    if wrong.is_in(field.own_name(), &field.text) {
        (field.text, field.kind) = (band.into(), ValueKind::Text);
    } else if field.kind == ValueKind::Json
        && let Ok(mut object) = serde_json::from_str(&field.text)
        && correct_inside(&mut object, wrong, band)
    {
        field.text = object.to_string().into();
    }
}

impl RowMaker<'_> {
    /// `keeps_names` says that the puzzle's own column need not be called `puzzle`.
    pub fn row<'a>(
        &mut self,
        found: FoundRecord<'a>,
        own_shape: Option<RecordShape>,
        keeps_names: bool,
        applied: &mut Applied,
    ) -> Vec<Field<'a>> {
        let FoundRecord { record, puzzle, mut fields, shape } = found;
        if let Some((wrong, band)) = puzzle.wrong_grade.as_ref().zip(puzzle.band()) {
            fields.iter_mut().for_each(|field| correct_grade(field, wrong, band));
        }
        let givens = fields_holding(&fields, puzzle.givens_in_file(), puzzle.alphabet());
        let stated =
            puzzle.solution_in_file().map_or(0..0, |grid| fields_holding(&fields, grid, puzzle.alphabet()));
        let is_plain = puzzle.regions.is_empty() && puzzle.rules.is_empty() && !puzzle.has_repaired_grid();
        // A grid that starts with a dash would run as a formula.
        let is_own = Some(shape) == own_shape
            && self.carrying == Carrying::All
            && is_plain
            && givens.len() == 1
            && stated.len() == usize::from(puzzle.stated != StatedSolution::None)
            && !fields[givens.start].text.starts_with(['-', '+']);
        if fields.len() > MOST_FIELDS.max(givens.end).max(stated.end) {
            self.ledger.note_not_carried(PAST_THE_COLUMNS);
            fields.truncate(MOST_FIELDS.max(givens.end).max(stated.end));
        }
        let (mut row, mut has_stray_words) = (Vec::new(), false);
        if is_own {
            if !keeps_names {
                fields[givens.start].name = "puzzle".into();
                fields[stated].iter_mut().for_each(|field| field.name = "solution".into());
            }
            for (at, field) in fields.into_iter().enumerate() {
                self.push(&mut row, field, at);
            }
        } else {
            row = plain_fields(record, puzzle);
            let mut repeats = HashMap::<Cow<str>, usize>::new();
            fields
                .iter()
                .filter(|_| fields.len() > MOST_REPEATS)
                .for_each(|it| *repeats.entry(it.name.clone()).or_default() += 1);
            for (at, field) in
                fields.into_iter().enumerate().filter(|(at, _)| !givens.contains(at) && !stated.contains(at))
            {
                let is_repeated = !field.name.is_empty()
                    && repeats.get(&field.name).is_some_and(|&count| count > MOST_REPEATS);
                if is_repeated || field.name.is_empty() && givens.is_empty() {
                    if !givens.is_empty()
                        && repeats.insert(field.name.clone(), usize::MAX) != Some(usize::MAX)
                    {
                        self.ledger.note_not_carried(&field.name);
                    }
                } else if !self.is_in_plain_columns(&field, record, puzzle, shape) {
                    // There is no telling which puzzle of a line such a word is about.
                    match field.name.is_empty() && shape == RecordShape::Shared {
                        true => has_stray_words = true,
                        false => self.carry(&mut row, field, at),
                    }
                }
            }
        }
        if has_stray_words {
            self.ledger.note_not_carried(BESIDE_SEVERAL);
        }
        self.add_fields(&mut row, record, puzzle, applied);
        applied.gains_solution |= !is_own;
        row
    }

    /// Whether a field is a grid, a map or a rule that the plain columns say too, or is of another puzzle.
    fn is_in_plain_columns(
        &mut self,
        field: &Field,
        record: &LoggedRecord,
        puzzle: &KeptPuzzle,
        shape: RecordShape,
    ) -> bool {
        let has_cells = || {
            field.text.bytes().filter(u8::is_ascii_digit).count() >= 16 && field.kind == ValueKind::Json
                || is_grid_like(&field.text)
        };
        let is_rule = |name| matches!(self.roles.of(name), Role::Rules | Role::Rule | Role::WeakRule);
        if !puzzle.rules.is_empty() && field.name.split('.').any(is_rule) {
            return true;
        }
        match self.roles.of(field.own_name()) {
            _ if field.name.is_empty() => {
                field.is_empty()
                    || record.id.contains(&*field.text)
                    || has_cells()
                    || Label::new(&field.text).is(Role::Solution)
            }
            Role::Solution => {
                matches!(puzzle.stated, StatedSolution::Wrong(_)) || field.is_empty() || has_cells()
            }
            Role::Map | Role::Jigsaw if !puzzle.regions.is_empty() => field.text.len() >= 16,
            Role::Puzzle | Role::Grid | Role::Map | Role::Editable | Role::Mask => has_cells(),
            _ => shape == RecordShape::Shared && has_cells(),
        }
    }

    fn carry<'a>(&mut self, row: &mut Vec<Field<'a>>, field: Field<'a>, position: usize) {
        let is_harmless = |roles: &mut Roles| {
            field
                .name
                .split('.')
                .chain([&*field.text])
                .all(|name| matches!(roles.of(name), Role::Other | Role::Id | Role::Unrelated))
                && field.kind != ValueKind::Json
                && !is_grid_like(&field.text)
        };
        match row.iter().take(8).position(|plain| plain.name.eq_ignore_ascii_case(&field.name)) {
            _ if self.carrying != Carrying::All
                && !field.is_empty()
                && field.text != row[0].text
                && (self.carrying == Carrying::Nothing || !is_harmless(self.roles)) =>
            {
                self.ledger.note_not_carried(&name_at(&field, position))
            }
            None => self.push(row, field, position),
            Some(_) if field.is_empty() => {}
            // The user's value takes the place of ours, except in a column that says which puzzle it is.
            Some(at)
                if ["id", "clues", "rating", "band"].contains(&&*row[at].name) && row[at].is_made_up() =>
            {
                row[at] = Field { name: row[at].name.clone(), ..field }
            }
            Some(at) if row[at].is_made_up() => self.ledger.note_not_carried(&field.name),
            Some(_) => self.push(row, field, position),
        }
    }

    /// Adds a field, under a name that the row does not have yet.
    fn push<'a>(&mut self, row: &mut Vec<Field<'a>>, mut field: Field<'a>, position: usize) {
        if field.kind == ValueKind::Bytes {
            return self.ledger.note_not_carried(&field.name);
        } else if field.name.is_empty() && field.is_empty() {
            return;
        }
        let name = name_at(&field, position);
        let is_free = |name: &Cow<str>| row.iter().all(|other| !other.name.eq_ignore_ascii_case(name));
        let numbered =
            || (2..).map(|number| Cow::from(format!("{name} {number}"))).find(is_free).unwrap_or_default();
        field.name = if is_free(&name) { name } else { numbered() };
        row.push(field);
    }

    fn add_fields(
        &self,
        row: &mut Vec<Field>,
        record: &LoggedRecord,
        puzzle: &KeptPuzzle,
        applied: &mut Applied,
    ) {
        let (options, part) = (self.work.options(), self.work.part);
        let misses_solution =
            options.fixes && part.states_solutions && !options.added.contains(&AddedField::Solution);
        for name in
            misses_solution.then_some(AddedField::Solution).into_iter().chain(options.added.iter().copied())
        {
            if name == AddedField::Solution && puzzle.stated != StatedSolution::None {
                continue;
            }
            let new = match value_to_add(name, part, record) {
                Some(NewValue::Number(text)) => Field::new(name.name(), text, ValueKind::Number),
                Some(NewValue::Text(text) | NewValue::Raw(text)) => {
                    Field::new(name.name(), text, ValueKind::Text)
                }
                None => {
                    applied.not_added.push(name);
                    continue;
                }
            };
            match row.iter_mut().find(|field| name.is_named(&field.name)) {
                Some(own) if own.is_empty() || name == AddedField::Solution => {
                    *own = Field { name: own.name.clone(), ..new }
                }
                Some(own) if !own.is_made_up() => continue,
                Some(_) => {}
                None => row.push(new),
            }
            applied.added.push(name);
        }
    }
}
