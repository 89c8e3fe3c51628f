//! The JSON of f-puzzles. A key that is not known may be a rule, so it is reported.

use serde_json::Value;
use sudokud_core::grid::{BoxShape, CellAt, ExtraRule, Layout, RuleCells, RuleKind};
use sudokud_faults::{AppFault, Marking, Quote};

use super::json_values::{self, is_on, is_one_of, items, mark, number, square, text};
use super::puzzle::{AppNote, AppPuzzle};
use crate::grid::Mark;
use crate::words::Declaration;

const CELL_KEYS: &str = "value given region c cArray highlight highlightArray parity  centerPencilMarks cornerPencilMarks givenPencilMarks candidates";
const OTHER_KEYS: &str = "size grid solution author disabledlogic truecandidatesoptions highlightConflicts successMessage id \
    fogofwar foglight triggereffect metadata msgcorrect msgincorrect";
const DRAWINGS: &str = "line circle rectangle text cage";
/// A drawing with one of these only shows a rule that has a key of its own.
const COPY_TAGS: [&str; 3] = ["fromConstraint", "isNewConstraint", "isLLConstraint"];
const CLUE_KEYS: &str = "cell cells lines value values direction cloneCells outlineC baseC fontC width";

/// The keys whose names are not those of their kinds.
const KEYS: [(&str, RuleKind); 13] = [
    ("diagonal+", RuleKind::RisingDiagonal),
    ("diagonal-", RuleKind::FallingDiagonal),
    ("disjointgroups", RuleKind::DisjointRegions),
    ("killercage", RuleKind::Killer),
    ("littlekillersum", RuleKind::LittleKiller),
    ("sandwichsum", RuleKind::Sandwich),
    ("betweenline", RuleKind::Between),
    ("regionsumline", RuleKind::RegionSum),
    ("entropicline", RuleKind::Entropic),
    ("modularline", RuleKind::Modular),
    ("zipperline", RuleKind::Zipper),
    ("nabnerline", RuleKind::Nabner),
    ("lockoutline", RuleKind::Lockout),
];
const KEYS_BY_NAME: &str = "antiknight antiking nonconsecutive extraregion odd even difference ratio xv minimum maximum \
    quadruple clone thermometer slowthermometer arrow doublearrow xsum skyscraper palindrome lockout renban nabner whispers \
    rowindexer columnindexer boxindexer";

pub fn is_cell_key(key: &str) -> bool {
    is_one_of(key, CELL_KEYS)
}

/// Whether only f-puzzles would have this key. Other formats have flags such as `antiknight` too.
pub fn is_own_key(key: &str) -> bool {
    KEYS.iter().any(|known| known.0 == key) || is_one_of(key, "ruleset disabledlogic highlightConflicts")
}

/// `None` unless it has a square grid.
pub fn read(document: &Value) -> Option<AppPuzzle> {
    let cells = square(&document["grid"])?;
    let size = cells.len().isqrt();
    let given = |cell: &&Value| if is_on(&cell["given"]) { mark(&cell["value"]) } else { Mark(b'.') };
    let mut puzzle = AppPuzzle::of(Ok(cells.iter().map(given).collect()));
    puzzle.solution =
        [document, &document["metadata"]].iter().find_map(|it| json_values::solution(&it["solution"]));
    read_regions(&cells, &mut puzzle);
    for (index, cell) in cells.iter().enumerate() {
        let numbers: Vec<_> =
            items(&cell["givenPencilMarks"]).iter().map(|it| number(it).unwrap_or(0)).collect();
        let cell = [CellAt::of(index, size)];
        puzzle
            .rules
            .extend((!numbers.is_empty()).then(|| ExtraRule::new(RuleKind::Candidates, cell, numbers)));
    }
    let mut cell_fields = cells.iter().filter_map(|cell| cell.as_object()).flatten();
    if let Some((key, _)) = cell_fields.find(|(key, value)| !is_cell_key(key) && is_on(value)) {
        puzzle.notes.push(AppNote::Drawing(Marking::CellKey(Quote::of(key))));
    }
    let fields = || {
        [document, &document["metadata"]]
            .into_iter()
            .filter_map(Value::as_object)
            .flatten()
            .filter(|(_, value)| is_on(value))
    };
    for (key, value) in fields().filter(|(key, _)| !is_one_of(key, OTHER_KEYS) && !is_one_of(key, DRAWINGS)) {
        read_field(key, value, size, &mut puzzle);
    }
    let has_drawn_rule = puzzle.rules.iter().any(|rule| rule.kind.cells() != RuleCells::None);
    for (key, drawings) in fields().filter(|(key, _)| is_one_of(key, DRAWINGS)) {
        let is_copy = |drawing: &&Value| has_drawn_rule && COPY_TAGS.iter().any(|tag| is_on(&drawing[tag]));
        let mut own: Vec<_> = items(drawings).iter().filter(|drawing| !is_copy(drawing)).collect();
        own.retain(|drawing| !read_hidden_field(drawing, &mut puzzle));
        puzzle.notes.extend(own.first().map(|_| AppNote::Drawing(Marking::Drawing(Quote::of(key)))));
    }
    let may_be_shaded =
        |rule: &ExtraRule| matches!(rule.kind, RuleKind::ExtraRegion | RuleKind::Clone | RuleKind::Disjoint);
    let is_shaded = |cell: &&Value| is_on(&cell["c"]) && !text(&cell["c"]).eq_ignore_ascii_case("#ffffff");
    if cells.iter().any(is_shaded) && !puzzle.rules.iter().any(may_be_shaded) {
        puzzle.notes.push(AppNote::Drawing(Marking::CellColour));
    }
    Some(puzzle)
}

/// Says whether the cage holds such a field.
pub fn read_hidden_field(cage: &Value, puzzle: &mut AppPuzzle) -> bool {
    let Some((name, content)) = json_values::hidden_field(cage) else { return false };
    match name.as_str() {
        "title" => puzzle.id = content,
        "rules" => puzzle.notes.push(AppNote::Prose(content)),
        "solution" => puzzle.solution = json_values::solution(&content.into()),
        other => return is_one_of(other, "author source msgcorrect msgincorrect"),
    }
    true
}

/// A cell with no region of its own stays in its box. `null` takes it out of all regions.
fn read_regions(cells: &[&Value], puzzle: &mut AppPuzzle) {
    let size = cells.len().isqrt();
    if cells.iter().all(|cell| cell.get("region").is_some_and(Value::is_null)) {
        puzzle.notes.push(AppNote::Boxes(Declaration::NoBoxes));
    } else if cells.iter().any(|cell| cell.get("region").is_some()) {
        let boxes = Layout::boxes(BoxShape::squarest(size).unwrap_or(BoxShape { height: 1, width: size }));
        let region = |(index, cell): (usize, &&Value)| match cell.get("region") {
            Some(region) => number(region),
            None => Some(boxes.regions().get(index).map_or((index / size) as u16, |&region| region.into())),
        };
        let label =
            |region: Option<u16>| region.filter(|&it| it < 26).map_or(Mark(b'.'), |it| Mark(b'A' + it as u8));
        puzzle.map = Some(cells.iter().enumerate().map(region).map(label).collect());
    }
}

fn read_field(key: &str, value: &Value, size: usize, puzzle: &mut AppPuzzle) {
    let renamed = KEYS.iter().find(|known| known.0 == key).map(|known| known.1);
    match renamed.or(RuleKind::from_name(key).filter(|_| is_one_of(key, KEYS_BY_NAME))) {
        // With the usual boxes, the two kinds are the same.
        Some(RuleKind::DisjointRegions) if puzzle.map.is_none() => {
            puzzle.rules.push(ExtraRule::whole_grid(RuleKind::Disjoint))
        }
        Some(kind) if kind.cells() == RuleCells::None => puzzle.rules.push(ExtraRule::whole_grid(kind)),
        Some(kind) => {
            let mut reader = ClueReader { kind, size, puzzle };
            if value
                .as_array()
                .and_then(|clues| clues.iter().try_for_each(|clue| reader.read(clue)))
                .is_none()
            {
                puzzle.givens = Err(AppFault::FpuzzlesClue(Quote::of(key)));
            }
        }
        None => match key {
            "title" => puzzle.id = text(value).into(),
            "ruleset" | "rules" if value.is_string() => puzzle.notes.push(AppNote::Prose(text(value).into())),
            "negative" if value.is_array() => items(value).iter().for_each(|name| match &*text(name) {
                "ratio" => puzzle.rules.push(ExtraRule::whole_grid(RuleKind::NegativeRatio)),
                "xv" => puzzle.rules.push(ExtraRule::whole_grid(RuleKind::NegativeXv)),
                other => puzzle.notes.push(AppNote::UnknownRule(format!("negative {other}"))),
            }),
            _ if is_one_of(key, "notes difficulty date source url") => {
                puzzle.notes.push(AppNote::Remark(text(value).into()))
            }
            _ if !["", "true"].contains(&&*text(value)) || key.contains(':') => {
                puzzle.notes.push(AppNote::UnknownKey(key.into()))
            }
            _ => puzzle.notes.push(AppNote::UnknownRule(key.into())),
        },
    }
}

struct ClueReader<'a> {
    kind: RuleKind,
    size: usize,
    puzzle: &'a mut AppPuzzle,
}

fn cell(name: &Value) -> Option<CellAt> {
    CellAt::parse_start(name.as_str()?).filter(|(_, rest)| rest.is_empty()).map(|(cell, _)| cell)
}

fn cells(names: &Value) -> Option<Vec<CellAt>> {
    names.as_array()?.iter().map(cell).collect()
}

impl ClueReader<'_> {
    fn add(&mut self, cells: Vec<CellAt>, number: Option<u16>) {
        self.puzzle.rules.push(ExtraRule::new(self.kind, cells, number));
    }

    /// A line may close into a ring, by ending on its first cell.
    fn add_line(&mut self, mut cells: Vec<CellAt>, number: Option<u16>) {
        if cells.len() > 2 && cells.first() == cells.last() {
            match self.kind {
                RuleKind::Renban | RuleKind::Nabner => _ = cells.pop(),
                // Each run of three goes on round the ring.
                RuleKind::Entropic | RuleKind::Modular => cells.push(cells[1]),
                RuleKind::RegionSum => self.start_at_a_wall(&mut cells),
                _ => {}
            }
        }
        self.add(cells, number);
    }

    /// Opens a ring where it enters a region, so that no visit is cut in two.
    fn start_at_a_wall(&self, ring: &mut Vec<CellAt>) {
        let region = |cell: &CellAt| match &self.puzzle.map {
            Some(map) => map.get(cell.index(self.size)).map(|mark| mark.0),
            None => Layout::standard(self.size).regions().get(cell.index(self.size)).copied(),
        };
        let wall = ring.windows(2).position(|pair| region(&pair[0]) != region(&pair[1]));
        ring.remove(0);
        ring.rotate_left(wall.unwrap_or(0));
    }

    /// `None` if it is damaged.
    fn read(&mut self, clue: &Value) -> Option<()> {
        use RuleKind as Kind;
        clue.as_object()?.keys().all(|key| is_one_of(key, CLUE_KEYS)).then_some(())?;
        let (kind, written) = (self.kind, text(&clue["value"]));
        if (kind, &*written) == (Kind::LittleKiller, "0") {
            return Some(());
        }
        let written = if (kind, &*written) == (Kind::Killer, "0") { "".into() } else { written };
        let value = match (kind, &*written) {
            (Kind::Xv, "X" | "x") => Some(10),
            (Kind::Xv, "V" | "v") => Some(5),
            (Kind::Difference, "") => Some(1),
            (Kind::Ratio, "") => Some(2),
            (Kind::Whispers, "") => Some(self.size.div_ceil(2) as u16),
            (Kind::Lockout, "") => Some(self.size as u16 / 2),
            _ => written.parse().ok().filter(|_| kind.numbers().contains(&1)),
        };
        // A cage with no sum is a common thing. Any other clue that cannot be read may mean something.
        if value.is_none() && (!written.is_empty() || kind.numbers() == (1..=1) && kind != Kind::Arrow) {
            self.puzzle.notes.push(AppNote::Drawing(Marking::Clue { kind, text: Quote::of(&written) }));
            if kind != Kind::Killer {
                return Some(());
            }
        }
        match kind {
            Kind::Sandwich | Kind::XSum | Kind::Skyscraper | Kind::LittleKiller => {
                self.add(self.seen_from(clue)?, value)
            }
            Kind::Quadruple => {
                let numbers: Vec<_> = items(&clue["values"]).iter().map(number).collect::<Option<_>>()?;
                let cells = cells(&clue["cells"])?;
                self.puzzle.rules.extend((!numbers.is_empty()).then(|| ExtraRule::new(kind, cells, numbers)));
            }
            Kind::Clone => {
                let (one, other) = (cells(&clue["cells"])?, cells(&clue["cloneCells"])?);
                (one.len() == other.len()).then(|| self.add([one, other].concat(), None))?
            }
            // Each line starts inside the bulb, and has a sum of its own.
            Kind::Arrow => {
                let mut bulb = cells(&clue["cells"])?;
                bulb.sort_unstable();
                for line in items(&clue["lines"]) {
                    let shaft = cells(line)?;
                    self.add([&bulb, shaft.get(1..)?].concat(), Some(bulb.len() as u16));
                }
            }
            _ if kind.cells() == RuleCells::One => {
                let marked = cell(&clue["cell"]).map(|cell| vec![cell]).or_else(|| cells(&clue["cells"]))?;
                marked.into_iter().for_each(|cell| self.add(vec![cell], None));
            }
            _ if kind.cells() == RuleCells::Line => clue["lines"]
                .as_array()?
                .iter()
                .try_for_each(|line| cells(line).map(|line| self.add_line(line, value)))?,
            _ => self.add(cells(&clue["cells"])?, value),
        }
        Some(())
    }

    /// The cells that a clue outside the grid looks along. It stands in row or column 0, or just past the last.
    fn seen_from(&self, clue: &Value) -> Option<Vec<CellAt>> {
        let name = clue["cell"].as_str()?.to_ascii_uppercase();
        let (row, column) = name.strip_prefix('R')?.split_once('C')?;
        let [row, column] = [row.parse::<u8>().ok()?, column.parse().ok()?].map(isize::from);
        let last = self.size as isize;
        let inward = |line: isize| isize::from(line == 0) - isize::from(line == last + 1);
        let [down, across] = match &*text(&clue["direction"]) {
            _ if self.kind != RuleKind::LittleKiller => [inward(row), inward(column)],
            "UL" => [-1, -1],
            "UR" => [-1, 1],
            "DL" => [1, -1],
            "DR" => [1, 1],
            _ => return cells(&clue["cells"]),
        };
        let steps = (1..=last).map(|step| [row + step * down, column + step * across]);
        let inside = steps.take_while(|at| at.iter().all(|line| (1..=last).contains(line)));
        inside.map(|[row, column]| CellAt::new(row as usize - 1, column as usize - 1)).collect()
    }
}
