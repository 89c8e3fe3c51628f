//! The wording of the problems that the pipeline finds. Those of the readers are in `sudokud_faults`.
//!
//! Each message says what is wrong and what to do about it. Scripts match some of them, so change one only with
//! good reason.

use std::io;

use sudokud_core::Difficulty;
use sudokud_core::grid::{
    self, Alphabet, BoxShape, Breach, BreachKind, Clash, Layout, LayoutKind, PuzzleRef, RuleKind, list_cells,
};
use sudokud_faults::{Fix, Message};
use sudokud_read::ReadPuzzle;

use super::bands::Bands;
use super::row::{Likeness, Original};
use crate::spell::counted;

pub const MULTIPLE: &str = "The puzzle has more than one solution.";
pub const UNSOLVABLE: &str = "No givens clash, but the puzzle has no solution.";
pub const TIMEOUT: &str = "The time ran out before the puzzle was decided.";
pub const AUDIT_TIMEOUT: &str = "The puzzle has one solution, but the time ran out during its audit.";
pub const COUNT_TIMEOUT: &str = "The time ran out while the solutions were counted.";
pub const PICTURE_TIMEOUT: &str = "The time ran out while the picture was read.";

pub const NO_BLANKS: &str = "This is a complete grid, with no blank to fill. If it is a solution, give it in one text with its puzzle.";
pub const CATALOGUE_TIMEOUT: &str = "The time ran out before the puzzle was compared with the catalogue.";
pub const NOT_RATED: &str = "Samurais, and puzzles with dots, lines or other rules about values, have no rating. So any grades that they state were not checked.";

pub fn out_of_time(what: &str) -> Message {
    Message::from(what).and(Fix::AllowMoreTime)
}

/// A likely reason why a puzzle fails.
#[derive(Clone, Copy, Debug)]
pub enum LikelyCause {
    /// It has one solution if its boxes have this shape.
    BoxesTurned(BoxShape),
    /// It can be solved with rows and columns only.
    NoBoxesMeant,
    /// Several boxes have a clash, and no row or column has.
    MapIsMissing,
    MapCannotBeFilled,
    /// Its cages cover the grid, and their sums are off by this much.
    CageTotal(i32),
}

/// A problem's message, with the advice that follows from its likely cause.
pub fn with_cause(message: Message, cause: LikelyCause) -> Message {
    match cause {
        LikelyCause::BoxesTurned(shape) => message.and(Fix::TurnBoxes(shape.to_string())),
        LikelyCause::NoBoxesMeant => message.and(Fix::TryNoBoxes),
        LikelyCause::MapIsMissing => {
            message.and(Message::from("Only boxes have a clash, so it may be a jigsaw.")).and(Fix::AddMap)
        }
        LikelyCause::CageTotal(excess) => {
            let (amount, side) = (excess.abs(), if excess > 0 { "more" } else { "less" });
            format!(
                "{UNSOLVABLE} The cages cover the grid, but their sums are {amount} {side} than all its digits together. Check the sums against their source."
            ).into()
        }
        // The usual advice, to check the givens, would mislead here.
        LikelyCause::MapCannotBeFilled => format!(
            "{UNSOLVABLE} The box map cannot be filled at all, even with no givens: redraw its regions."
        )
        .into(),
    }
}

pub fn unsolvable(layout: &Layout) -> String {
    let what = if layout.rules().is_some() { "the givens and the extra rules" } else { "the givens" };
    format!("{UNSOLVABLE} Check {what} against their source.")
}

pub fn multiple(differing: &[usize], puzzle: PuzzleRef) -> Message {
    let (layout, size) = (puzzle.layout, puzzle.size());
    // A jigsaw that lacks its map clashes with the usual boxes, unless it has very few givens.
    let may_lack_map = layout.rules().is_none()
        && match layout.kind() {
            LayoutKind::Map => false,
            LayoutKind::Latin => true,
            LayoutKind::Boxes(_) => puzzle.clues() < 2 * size,
        };
    let fix = if may_lack_map {
        Fix::AddGivenOrMap.into()
    } else {
        Message::from("Add a given in one of those cells.")
    };
    Message::from(format!("{MULTIPLE} Two of them differ in {}.", list_cells(differing, size))).and(fix)
}

/// Quotes each clashing unit as the user typed it.
pub fn clashes(clashes: &[Clash], breaches: &[Breach], puzzle: &ReadPuzzle, layout: &Layout) -> Message {
    let sentence = |clash: &Clash| {
        let cells: Vec<_> = layout.cells_of(clash.unit).into_iter().map(|cell| puzzle.typed(cell)).collect();
        let cells = cells.join(if puzzle.alphabet == Alphabet::Numbers { " " } else { "" });
        let mut name = layout.unit_name(clash.unit);
        name[..1].make_ascii_uppercase();
        format!("{name} ({cells}) contains duplicate values.")
    };
    let broken = breaches.iter().take(MAX_BREACHES).map(|it| breach(it, layout));
    Message::from(clashes.iter().map(sentence).chain(broken).collect::<Vec<_>>().join(" "))
        .and(Fix::FixAndRerun)
}

/// A puzzle's report names no more broken rules than this.
pub const MAX_BREACHES: usize = 20;

pub fn breach(Breach { rule, kind, cells }: &Breach, layout: &Layout) -> String {
    let (name, meaning, listed) = (rule.kind.name(), rule.kind.meaning(), list_cells(cells, layout.size()));
    let has_clue = rule.numbers.len() == 1 && ![RuleKind::Arrow, RuleKind::Candidates].contains(&rule.kind);
    let clue = if has_clue { format!(" with the number {}", rule.number()) } else { String::new() };
    match kind {
        BreachKind::Impossible if rule.kind == RuleKind::Killer && has_clue => {
            let (cage, digits) = (counted(cells.len() as u64, "different digit"), layout.digits());
            format!(
                "The killer cage of {listed} has the sum {}, which cannot be made of {cage} up to {digits}.",
                rule.number()
            )
        }
        BreachKind::Impossible => format!("No digits in {listed} can obey the rule {name}{clue}: {meaning}."),
        BreachKind::Repeat => format!("A digit is repeated in {listed}, against the rule {name}: {meaning}."),
        BreachKind::Givens if layout.is_hole(cells[0]) => {
            format!("There is a given in {listed}, which is in none of the samurai's grids.")
        }
        BreachKind::Givens => format!("The givens in {listed} break the rule {name}{clue}: {meaning}."),
    }
}

/// `place` is where the solution is printed, if it is in a picture or a PDF.
pub fn wrong_solution(puzzle: PuzzleRef, stated: &[u8], place: Option<&str>) -> String {
    let changed = grid::differing_cells(puzzle.givens, stated);
    let as_stated = PuzzleRef { givens: stated, ..puzzle };
    let is_missing = |cell: usize| stated[cell] == 0 && !puzzle.layout.is_hole(cell);
    let reason = match grid::clashes(as_stated).first() {
        _ if (0..stated.len()).any(is_missing) => format!("is not a full grid of {} digits", stated.len()),
        None if changed.is_empty()
            && let Some(broken) = grid::breaches(as_stated).first() =>
        {
            format!(
                "breaks the rule {} in {}",
                broken.rule.kind.name(),
                list_cells(&broken.cells, puzzle.size())
            )
        }
        Some(clash) if changed.is_empty() => {
            format!("repeats a digit in {}", puzzle.layout.unit_name(clash.unit))
        }
        _ => format!("changes the givens in {}", list_cells(&changed, puzzle.size())),
    };
    match place {
        Some(place) => format!("Its answer, {place}, {reason}. Check that against the page, and correct it."),
        None => format!("The stated solution {reason}. Correct it, or remove it."),
    }
}

pub fn ungraded(puzzles: u64) -> String {
    format!(
        "No stated grade was checked for {}. Each needs a grade of its own, under a usual name or that of grade_field.",
        counted(puzzles, "puzzle")
    )
}

pub fn wrong_grade(stated: &str, rating: Difficulty, bands: &Bands) -> String {
    match bands.of(rating) {
        None => format!(
            "Its grade is given as \"{stated}\", but its rating of {rating} is above all the bands. Replace the puzzle, or raise the highest band."
        ),
        Some(band) if bands.named(stated).is_none() => format!(
            "Its grade is given as \"{stated}\", which is none of the bands. Its rating of {rating} makes it \"{}\". Correct the grade.",
            band.name
        ),
        Some(band) => format!(
            "Its grade is given as \"{stated}\", but its rating of {rating} makes it \"{}\". Correct the grade.",
            band.name
        ),
    }
}

pub fn duplicate(original: &Original) -> String {
    let Original { file, line, item, part, id, likeness, is_in_catalogue } = original;
    let id = if id.is_empty() {
        String::new()
    } else {
        format!(" The first one's id is {}.", String::from_utf8_lossy(id))
    };
    let likeness = match likeness {
        Likeness::Exact => "It is an exact copy.",
        Likeness::Disguised => "It is a disguised copy, with its digits or its lines in another order.",
        Likeness::BySolution => {
            "It is a disguised copy: the two solutions are equivalent, and the clues may differ."
        }
    };
    let fix = if *is_in_catalogue {
        "That one is in the catalogue, so remove this one."
    } else {
        "Remove one of the two."
    };
    let part = part.with_item(file, *item);
    format!("The puzzle is a duplicate of the one at {file}:{line}{part}. {fix} {likeness}{id}")
}

/// `line` is that of the last of the `puzzles` that were read.
pub fn unread_rest(puzzles: u64, line: u64) -> Message {
    let place =
        if puzzles == 0 { "from its start".into() } else { format!("after the puzzle at line {line}") };
    out_of_time(&format!("The time ran out, and the file was not read {place}."))
}

pub fn out_of_memory(needed: u64) -> Message {
    let needed = needed.div_ceil(1 << 20);
    let words = format!(
        "The job needs at least {needed} MiB of memory, which is more than one job may have. Split the file."
    );
    Message::from(words).and(Fix::RaiseLimit("max_memory".into()))
}

pub fn unreadable(error: &io::Error) -> String {
    format!("The file cannot be read: {error}. Check that it exists and that this user may read it.")
}
