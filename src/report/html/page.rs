//! The page as a whole: its headline, and the sections that suit the outcome.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::charts::charts;
use super::figures;
use super::grades::grades;
use super::parts::{HANDWRITING, LIST_BYTES, LimitedList, Tone, badge, user_text};
use super::problems::ProblemSection;
use crate::outcome::{
    BaselineDiff, Change, ChangeKind, ClaimFault, FileOutcome, Flaw, Outcome, ProblemKind, Verdict,
};
use crate::report::phrases;
use crate::report::titles::{IN_CATALOGUE, has_handwriting, kind_words, title, verdict_words};
use crate::spell::{counted, grouped, utc_time};

pub const STYLE: &str = include_str!("report.css");

/// The most bytes that the changes of one kind may take.
const CHANGE_BYTES: usize = 40_000;

/// The report is the content of the page's `main` element. The web page shows that part.
pub fn page(outcome: &Outcome) -> String {
    let problems = ProblemSection::new(outcome);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                link rel="icon" href="data:,";
                title { "Sudoku report: " (subject(outcome)) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                main.report {
                    (headline(outcome))
                    (tiles(outcome))
                    @if let Some(diff) = &outcome.baseline { (changes(diff, outcome, &problems)) }
                    @for note in &outcome.notes { section.card { p { (user_text(note)) } } }
                    @match &outcome.lone {
                        Some(lone) => (figures::lone_puzzle(lone, outcome, &problems.markup)),
                        None => { (problems.markup) (figures::solutions(outcome)) }
                    }
                    @if outcome.lone.is_none() && (outcome.counts.puzzles > 0 || outcome.files.len() > 1) {
                        (charts(&outcome.census))
                        (grades(outcome))
                        (files(&outcome.files))
                    }
                }
                footer { "Checked by sudokud " (env!("CARGO_PKG_VERSION")) }
            }
        }
    };
    page.into_string() + "\n"
}

fn subject(outcome: &Outcome) -> Markup {
    match &outcome.files[..] {
        [file] => user_text(&file.input),
        files => html! { (counted(files.len() as u64, "file")) },
    }
}

fn headline(outcome: &Outcome) -> Markup {
    let (tone, status) = match (outcome.passed, outcome.problems.is_empty()) {
        (true, _) if !outcome.counts.has_puzzles() => (Tone::Plain, "Nothing checked"),
        (true, true) => (Tone::Good, "Passed"),
        (true, false) if has_handwriting(outcome) => (Tone::Warning, HANDWRITING),
        // A puzzle with several solutions is let through, but nobody would publish it.
        (true, false) if outcome.lone.is_some() && outcome.counts.multiple > 0 => {
            (Tone::Warning, "Not a proper puzzle")
        }
        (true, false) => (Tone::Warning, "Passed, with remarks"),
        (false, _) => (Tone::Error, "Failed"),
    };
    html! {
        header.outcome.(tone) {
            (badge(status))
            h1 { (title(outcome)) }
            @if outcome.files.iter().any(|file| file.fails_strict) && outcome.baseline.is_none() { p { "Warnings fail in strict mode." } }
            p.quiet {
                (subject(outcome))
                @if let [file] = &outcome.files[..] { (user_text(&phrases::how_read_aside(file))) }
            }
            @if let Some(finished) = outcome.finished {
                p.quiet {
                    "Checked at " time datetime=(utc_time(finished)) { (finished.strftime("%H:%M UTC on %-d %B %Y")) }
                    @if let Some(diff) = &outcome.baseline { ", and compared with " (user_text(&diff.source)) }
                }
            }
        }
    }
}

/// A collection's counts.
fn tiles(outcome: &Outcome) -> Markup {
    let counts = outcome.counts;
    let tile = |tone: Tone, label: &str, count: u64| html! { @if count > 0 { li.(tone) { b { (grouped(count)) } (label) } } };
    html! {
        ul.tiles {
            @if outcome.lone.is_none() {
                @for verdict in Verdict::COUNTED {
                    @let tone = if verdict == Verdict::Unique { Tone::Good } else { Tone::Error };
                    (tile(tone, verdict_words(verdict), counts.of(verdict)))
                }
                (tile(Tone::Error, &kind_words(ProblemKind::WrongSolution), counts.wrong_solution))
                (tile(Tone::Error, IN_CATALOGUE, counts.in_catalogue))
                (tile(if counts.fails_complete_grids() { Tone::Error } else { Tone::Warning }, &kind_words(ProblemKind::NoBlanks), counts.no_blanks))
                (tile(Tone::Warning, &kind_words(ProblemKind::Duplicate), counts.duplicate))
                @for fault in counts.claims.found() {
                    (tile(if fault.is_warning() { Tone::Warning } else { Tone::Error }, &kind_words(ProblemKind::Claim(fault)), counts.claims.of(fault)))
                }
                (tile(Tone::Plain, "Minimal", outcome.census.minimal.unwrap_or(0)))
            }
        }
    }
}

fn change_words(change: &Change) -> String {
    match change.flaw.filter(|_| change.verdict == Verdict::Unique) {
        Some(Flaw::WrongSolution) => kind_words(ProblemKind::WrongSolution),
        Some(Flaw::InCatalogue) => IN_CATALOGUE.into(),
        Some(Flaw::NoBlanks) => kind_words(ProblemKind::NoBlanks),
        Some(Flaw::WrongGrade) => kind_words(ProblemKind::Claim(ClaimFault::WrongGrade)),
        Some(Flaw::Warning) => "A warning, under strict".into(),
        None => verdict_words(change.verdict).into(),
    }
}

fn changes(diff: &BaselineDiff, outcome: &Outcome, problems: &ProblemSection) -> Markup {
    let passed = outcome.passed;
    let item = |tone: Tone, title: &str, text: Markup| html! { li.(tone) { (badge(title)) " " (text) } };
    let of_kind = |kind: ChangeKind| {
        let (tone, most) = match kind {
            ChangeKind::NewlyBroken => (Tone::Error, 100),
            ChangeKind::Fixed => (Tone::Good, 10),
            ChangeKind::Added | ChangeKind::Gone => (Tone::Plain, 3),
        };
        let describe = |change: &Change| {
            let place = super::problems::place(&change.place, outcome);
            let link = problems.link_to(&change.place).filter(|_| kind == ChangeKind::NewlyBroken);
            let text = html! {
                @match link { Some(link) => a href=(link) { (place) }, None => (place) }
                " (" (change_words(change)) ")"
            };
            item(tone, kind.title(), text)
        };
        let listed =
            LimitedList::new(CHANGE_BYTES, diff.changes(kind).listed.iter().take(most).map(describe));
        let more = diff.changes(kind).count - listed.len as u64;
        html! {
            (listed.markup)
            @if more > 0 { (item(tone, kind.title(), html! { "and " (grouped(more)) " more" })) }
        }
    };
    let vanished = diff.vanished_files.iter().map(|file| item(Tone::Error, "vanished", user_text(file)));
    let shrunk = diff.shrunk_files.iter().map(|shrunk| {
        let text = html! { (user_text(&shrunk.file)) " " (phrases::loss(shrunk)) };
        item(if shrunk.fails { Tone::Error } else { Tone::Plain }, "shrunk", text)
    });
    html! {
        h2 { "Since the last check" }
        section.card {
            p { (phrases::changes(diff)) ". " (phrases::old_faults(diff, passed)) }
            ul.list {
                (LimitedList::new(CHANGE_BYTES, vanished.chain(shrunk)).markup)
                @for kind in ChangeKind::ALL { (of_kind(kind)) }
            }
        }
    }
}

/// The table of files, with those that failed first.
fn files(files: &[FileOutcome]) -> Markup {
    let mut sorted: Vec<_> = files.iter().collect();
    sorted.sort_by_key(|file| file.passed);
    let rows = LimitedList::new(LIST_BYTES, sorted.into_iter().map(file_row));
    html! {
        h2 { "Files" }
        div.card.scroll {
            table.files {
                tr { th { "File" } @for heading in ["Puzzles", "Sound", "Faulty", "Duplicates"] { th.n { (heading) } } }
                (rows.markup)
            }
        }
        @if rows.len < files.len() {
            p.quiet { "And " (counted((files.len() - rows.len) as u64, "file")) " more; the JSON report lists them all." }
        }
    }
}

fn file_row(file: &FileOutcome) -> Markup {
    let (tone, status) = if file.passed { (Tone::Good, "Passed") } else { (Tone::Error, "Failed") };
    let counts = file.counts;
    html! {
        tr.(tone) {
            th scope="row" { (badge(status)) " " (user_text(&file.input)) small { (user_text(&phrases::how_read(file))) } }
            @for count in [counts.puzzles, counts.sound(), counts.faulty(), counts.duplicate] { td.n { (grouped(count)) } }
        }
    }
}
