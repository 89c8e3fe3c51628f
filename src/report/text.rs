//! Reports for people.

use super::{counted, grouped, printable, trace};
use crate::audit::{Facts, Symmetry};
use crate::grid::Unit;
use crate::job::{Counts, FileOutcome, MAX_PROBLEMS, Outcome, Picture, Problem, Severity, Single, Verdict};
use crate::read::Alphabet;
use crate::results::News;

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub colour: bool,
    /// Show a single puzzle's solving steps.
    pub debug: bool,
}

impl Style {
    fn paint(self, code: u8, text: &str) -> String {
        if self.colour { format!("\x1b[1;{code}m{text}\x1b[0m") } else { text.into() }
    }

    fn good(self, text: &str) -> String {
        self.paint(32, text)
    }

    fn by_severity(self, severity: Severity, text: &str) -> String {
        self.paint(if severity == Severity::Error { 31 } else { 33 }, text)
    }
}

/// The report of one job, whether it holds one puzzle or many.
pub fn job(outcome: &Outcome, style: Style) -> String {
    if outcome.is_collection() {
        return collection(outcome, None, style);
    }
    let mut out = String::new();
    if let Some(single) = &outcome.single {
        if let Some(puzzle) = single.puzzle().filter(|_| style.debug && single.verdict != Verdict::Invalid) {
            out += &trace::render(puzzle, single.alphabet);
        }
        out += &solution(single, outcome, style);
    }
    out += &problems_in_full(outcome, style);
    if let Some(photo) = outcome.single.as_ref().and_then(|single| single.photo.as_ref()) {
        // Not indented, so that it can be saved as it is.
        let rows = rows(photo.reading.iter().map(|&digit| Alphabet::PLAIN.spell(digit)).collect(), 9);
        out += &format!("The picture was read as:\n\n{}\n\n", rows.join("\n"));
    }
    if !outcome.passed && outcome.problems.iter().all(|problem| problem.severity == Severity::Warning) {
        out += &format!(
            "{} Warnings fail in strict mode. Please fix and rerun.\n\n",
            style.by_severity(Severity::Error, "ERROR:")
        );
    }
    out + &outcome.files.iter().map(source).collect::<String>()
}

/// The answer to "is this board valid?", and the reasons.
pub fn validation(outcome: &Outcome, style: Style) -> String {
    let reasons =
        if outcome.is_collection() { problem_list(outcome, style) } else { problems_in_full(outcome, style) };
    let all_clear = if outcome.passed {
        "No filled cells clash. That does not prove that a solution exists.\n\n"
    } else {
        ""
    };
    format!(
        "{}\n{all_clear}{reasons}{}",
        outcome.passed,
        outcome.files.iter().map(source).collect::<String>()
    )
}

/// The problems a line each, then the counts.
pub fn collection(outcome: &Outcome, news: Option<&News>, style: Style) -> String {
    let mut out = problem_list(outcome, style);
    match &outcome.files[..] {
        [file] => out += &source(file),
        files => {
            for file in files.iter().filter(|file| !file.passed || files.len() <= 50).take(MAX_PROBLEMS) {
                let mark = if file.passed {
                    style.good("ok    ")
                } else {
                    style.by_severity(Severity::Error, "FAILED")
                };
                let facts = if file.unprocessed { "not read".into() } else { summary(file.counts) };
                out += &format!("{mark} {}: {facts}{}\n", printable(&file.input), how_read(file));
            }
        }
    }
    out += &audit(outcome);
    out += &news.map(changes).unwrap_or_default();
    let verdict =
        if outcome.passed { style.good("SUCCESS!") } else { style.by_severity(Severity::Error, "FAILED:") };
    let gap = if out.is_empty() { "" } else { "\n" };
    let unread = outcome.files.iter().filter(|file| file.unprocessed).count() as u64;
    let unread = if unread > 0 { format!(", {} not read", counted(unread, "file")) } else { String::new() };
    let (files, seconds) = (counted(outcome.files.len() as u64, "file"), outcome.elapsed.as_secs_f64());
    format!(
        "{out}{gap}{verdict} {}{unread}. Checked {files} in {seconds:.3} seconds.\n",
        summary(outcome.counts)
    )
}

fn audit(outcome: &Outcome) -> String {
    let census = &outcome.census;
    let Some(clues) = census.clue_range().filter(|_| census.is_audited()) else { return String::new() };
    let mut out = format!("\nClues: {} to {}\n", clues.start(), clues.end());
    out += &census.minimal.map(|minimal| format!("Minimal: {}\n", grouped(minimal))).unwrap_or_default();
    out += if census.techniques.is_empty() { "" } else { "Hardest technique needed:\n" };
    for (technique, &count) in &census.techniques {
        out += &format!(
            "  {:>4} {:<24} {:>9}\n",
            technique.difficulty().to_string(),
            technique.name(),
            grouped(count)
        );
    }
    out
}

fn changes(news: &News) -> String {
    let mut out = format!("\nSince the baseline: {}.\n", news.summary());
    out.extend(news.vanished_files.iter().map(|file| format!("  vanished: {}\n", printable(file))));
    for (title, changes, most) in news
        .sections()
        .map(|(title, changes)| (title, changes, if title == "newly broken" { MAX_PROBLEMS } else { 10 }))
    {
        out.extend(changes.listed.iter().take(most).map(|change| {
            format!("  {title}: {}:{} ({})\n", printable(&change.file), change.line, change.verdict.name())
        }));
        out.extend(
            changes
                .count
                .checked_sub(most as u64)
                .filter(|&more| more > 0)
                .map(|more| format!("  {title}: {} more\n", grouped(more))),
        );
    }
    out
}

/// What the audit found in a single puzzle, a fact a line.
pub fn facts(single: &Single) -> Vec<String> {
    let Some(puzzle) = single.puzzle().filter(|_| single.facts != Facts::default()) else {
        return Vec::new();
    };
    let mut lines =
        vec![format!("Clues: {}", puzzle.clues()), format!("Symmetry: {}", Symmetry::of(puzzle).name())];
    lines.extend(
        single
            .facts
            .rating
            .map(|rating| format!("Rating: {} ({})", rating.difficulty, rating.technique.name())),
    );
    lines.extend(single.facts.removable.as_ref().map(|cells| {
        let names: Vec<_> = cells.iter().map(|&cell| crate::grid::cell_name(cell, puzzle.size())).collect();
        if cells.is_empty() {
            "Minimal: yes".into()
        } else {
            format!("Minimal: no; any one of these can go: {}", names.join(" "))
        }
    }));
    lines
}

/// `3 puzzles: 2 unique, 1 invalid`.
pub fn summary(counts: Counts) -> String {
    let verdicts = Verdict::ALL.map(|verdict| (counts.of(verdict), verdict.name()));
    let all = verdicts
        .into_iter()
        .chain([(counts.duplicate, "duplicate"), (counts.wrong_solution, "wrong_solution")]);
    let parts: Vec<_> = all
        .filter(|&(count, _)| count > 0)
        .map(|(count, name)| format!("{} {name}", grouped(count)))
        .collect();
    format!(
        "{}{}{}",
        counted(counts.puzzles, "puzzle"),
        if parts.is_empty() { "" } else { ": " },
        parts.join(", ")
    )
}

fn boxes(file: &FileOutcome) -> Option<String> {
    let words = |name: &String| match (name.as_str(), &file.box_map) {
        ("map", Some(map)) => format!("box map {}", printable(map)),
        ("map", None) => "box map from the same file".into(),
        ("none", _) => "no boxes (rows and columns only)".into(),
        (shape, _) => format!("{shape} boxes"),
    };
    (!file.boxes.is_empty()).then(|| file.boxes.iter().map(words).collect::<Vec<_>>().join(", "))
}

pub fn how_read(file: &FileOutcome) -> String {
    let facts: Vec<_> =
        file.format.map(|format| format!("format {format}")).into_iter().chain(boxes(file)).collect();
    if facts.is_empty() { String::new() } else { format!(" ({})", facts.join("; ")) }
}

fn source(file: &FileOutcome) -> String {
    format!("Input: {}{}\n", printable(&file.input), how_read(file))
}

/// Each row's cells, joined as the alphabet needs.
fn rows(cells: Vec<String>, size: usize) -> Vec<String> {
    let wide = cells.iter().any(|cell| cell.len() > 1);
    let row = |cells: &[String]| match wide {
        true => cells.iter().map(|cell| format!("{cell:>2}")).collect::<Vec<_>>().join(" "),
        false => cells.concat(),
    };
    cells.chunks(size).map(row).collect()
}

fn grid(cells: Vec<String>, size: usize) -> String {
    rows(cells, size).into_iter().map(|row| format!("  {row}\n")).collect::<String>() + "\n"
}

fn solution(single: &Single, outcome: &Outcome, style: Style) -> String {
    let (Some(solution), Some(puzzle)) = (&single.solution, single.puzzle()) else { return String::new() };
    let spell =
        |cells: &[u8]| grid(cells.iter().map(|&digit| single.alphabet.spell(digit)).collect(), puzzle.size());
    let headline = match outcome.passed {
        true => format!(
            "{} Solution found in: {:.6} seconds.",
            style.good("SUCCESS!"),
            outcome.elapsed.as_secs_f64()
        ),
        false => "A solution:".into(),
    };
    let mut out = format!("{headline}\n\n{}", spell(solution));
    if let Some(second) = &single.second_solution {
        let differences: Vec<_> = second
            .iter()
            .zip(solution)
            .map(|(&other, &first)| if other == first { 0 } else { other })
            .collect();
        out += &format!("A second solution differs in these cells:\n\n{}", spell(&differences));
    } else if outcome.problems.is_empty() {
        out += "The solution is unique.\n";
    }
    out.extend(facts(single).into_iter().map(|line| line + "\n"));
    if puzzle.size() > 9 {
        out += &format!("Symbols: {}\n", single.alphabet.describe(puzzle.size()));
    }
    out
}

/// A box's shape and its digits, side by side.
fn box_picture(picture: &Picture, alphabet: Alphabet) -> Option<String> {
    let Some(Unit::Region(region)) = picture.unit else { return None };
    let layout = &picture.layout;
    let draw = |inside: &dyn Fn(usize) -> String| {
        let cells = layout.regions().iter().enumerate();
        rows(
            cells
                .map(|(cell, &own)| if usize::from(own) == region { inside(cell) } else { "-".into() })
                .collect(),
            layout.size(),
        )
    };
    let (shape, digits) =
        (draw(&|_| layout.label(region)), draw(&|cell| alphabet.spell(picture.givens[cell])));
    let lines: String =
        shape.iter().zip(digits).map(|(shape, digits)| format!("  {shape}  {digits}\n")).collect();
    Some(format!("Error details:\n\n{lines}\n"))
}

fn excerpt(problem: &Problem) -> String {
    let Some(excerpt) = &problem.excerpt else { return String::new() };
    let caret = excerpt.caret.map(|before| format!("   | {}^\n", " ".repeat(before)));
    format!("   | {}\n{}", printable(&excerpt.text), caret.unwrap_or_default())
}

fn problems_in_full(outcome: &Outcome, style: Style) -> String {
    let alphabet = outcome.single.as_ref().map_or(Alphabet::PLAIN, |single| single.alphabet);
    let one = |problem: &Problem| {
        let picture =
            problem.picture.as_ref().and_then(|picture| box_picture(picture, alphabet)).unwrap_or_default();
        let label = style.by_severity(
            problem.severity,
            if problem.severity == Severity::Error { "ERROR:" } else { "WARNING:" },
        );
        // Scripts match the lines that end in "rerun." whole, so advice after that gets a line of its own.
        let message =
            printable(&problem.message).replace("Please fix and rerun. ", "Please fix and rerun.\n  ");
        format!(
            "{picture}{label} {message}\n  --> {} [{}]\n{}\n",
            printable(&problem.place()),
            problem.kind.name(),
            excerpt(problem)
        )
    };
    outcome.problems.iter().map(one).collect()
}

fn problem_list(outcome: &Outcome, style: Style) -> String {
    let one = |problem: &Problem| {
        let id = if problem.id.is_empty() { String::new() } else { format!("[{}] ", printable(&problem.id)) };
        let kind = style.by_severity(problem.severity, problem.kind.name());
        format!(
            "{}: {kind}: {id}{}\n{}",
            printable(&problem.place()),
            printable(&problem.message),
            excerpt(problem)
        )
    };
    let mut out: String = outcome.problems.iter().map(one).collect();
    if outcome.problems_cut {
        out += &format!(
            "Only the first {} problems are listed. The counts and the results CSV are complete.\n",
            grouped(MAX_PROBLEMS as u64)
        );
    }
    if out.is_empty() { out } else { out + "\n" }
}
