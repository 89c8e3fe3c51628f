//! The HTML report: one page that needs nothing else, not even scripts.

mod drawing;

use super::{counted, grouped, markup, text};
use crate::grid::Puzzle;
use crate::job::{Counts, FileOutcome, Outcome, Problem, ProblemKind, Severity, Single, Verdict};
use crate::results::News;

pub const STYLE: &str = include_str!("report.css");

/// The bytes that each list may take. Together they keep a page under 2 MB.
const DRAWN_BYTES: usize = 700_000;
const LIST_BYTES: usize = 400_000;
const NEWS_BYTES: usize = 40_000;
const MAX_DRAWN: usize = 120;

/// A user's text, escaped, and cut if it is long.
fn shown(text: &str) -> String {
    let cut = text.floor_char_boundary(600);
    markup(&text[..cut]) + if cut < text.len() { "…" } else { "" }
}

/// As many items as fit in `bytes`, and how many that is.
fn within(bytes: usize, items: impl Iterator<Item = String>) -> (String, usize) {
    let (mut html, mut count) = (String::new(), 0);
    for item in items {
        if html.len() + item.len() > bytes {
            break;
        }
        html += &item;
        count += 1;
    }
    (html, count)
}

fn subject(outcome: &Outcome) -> String {
    match &outcome.files[..] {
        [file] => shown(&file.input),
        files => counted(files.len() as u64, "file"),
    }
}

pub fn page(outcome: &Outcome, news: Option<&News>) -> String {
    format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,"><title>Sudoku report: {}</title><style>{STYLE}</style></head>
<body><main class="report">{}</main><footer>Checked by sudokud {}</footer></body></html>
"#,
        subject(outcome),
        body(outcome, news),
        env!("CARGO_PKG_VERSION"),
    )
}

/// The report without the page around it.
pub fn body(outcome: &Outcome, news: Option<&News>) -> String {
    let mut html = headline(outcome, news);
    html += &news.map(changes).unwrap_or_default();
    match &outcome.single {
        Some(single) => html += &(single_puzzle(single, outcome) + &problems(outcome)),
        None if outcome.counts.puzzles == 0 && outcome.files.len() <= 1 => html += &problems(outcome),
        None => html += &(problems(outcome) + &drawing::charts(&outcome.census) + &files(&outcome.files)),
    }
    html
}

fn verdict_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Unique => "One solution",
        Verdict::Multiple => "Several solutions",
        Verdict::Unsolvable => "No solution",
        Verdict::Invalid => "Givens clash",
        Verdict::Malformed => "Not read",
        Verdict::Timeout => "Out of time",
    }
}

fn faults(counts: Counts) -> u64 {
    counts.puzzles - counts.unique
}

fn headline(outcome: &Outcome, news: Option<&News>) -> String {
    let counts = outcome.counts;
    let title = match (&outcome.single, faults(counts)) {
        _ if news.is_some() => {
            if outcome.passed { "Nothing is newly broken" } else { "There is news since the last check" }
                .into()
        }
        (Some(single), _) => verdict_words(single.verdict).into(),
        _ if outcome.files.iter().any(|file| file.unprocessed) => "Not everything could be read".into(),
        _ if counts.puzzles == 0 => "No puzzles were found".into(),
        (None, 0) if counts.wrong_solution > 0 => {
            format!("{} wrong", counted(counts.wrong_solution, "stated solution"))
        }
        (None, 0) => format!("All {} have one solution", counted(counts.puzzles, "puzzle")),
        (None, faults) => format!(
            "{} of {} need{} attention",
            grouped(faults),
            counted(counts.puzzles, "puzzle"),
            if faults == 1 { "s" } else { "" }
        ),
    };
    let (class, word) = match (outcome.passed, outcome.problems.is_empty()) {
        (true, true) => ("good", "Passed"),
        (true, false) => ("warning", "Passed, with remarks"),
        (false, _) => ("error", "Failed"),
    };
    let tiles = Verdict::ALL.map(|verdict| {
        (
            if verdict == Verdict::Unique { "good" } else { "error" },
            verdict_words(verdict),
            counts.of(verdict),
        )
    });
    let more = [
        ("error", "Wrong solution stated", counts.wrong_solution),
        ("warning", "Duplicates", counts.duplicate),
        ("plain", "Minimal", outcome.census.minimal.unwrap_or(0)),
    ];
    let tile =
        |(class, label, count)| format!(r#"<li class="{class}"><b>{}</b>{label}</li>"#, grouped(count));
    let tiles: String = tiles
        .into_iter()
        .chain(more)
        .filter(|&(.., count)| count > 0 && outcome.single.is_none())
        .map(tile)
        .collect();
    let how = if let [file] = &outcome.files[..] { shown(&text::how_read(file)) } else { String::new() };
    format!(
        r#"<header class="outcome {class}"><span class="badge">{word}</span><h1>{title}</h1><p class="quiet">{}{how}</p></header><ul class="tiles">{tiles}</ul>"#,
        subject(outcome)
    )
}

fn figure(caption: &str, content: &str) -> String {
    format!("<figure>{content}<figcaption>{caption}</figcaption></figure>")
}

fn single_puzzle(single: &Single, outcome: &Outcome) -> String {
    let marked: Vec<usize> =
        outcome.problems.iter().flat_map(|problem| problem.cells.iter().copied()).collect();
    let class = if outcome.passed { "warning" } else { "error" };
    let mut figures = String::new();
    if let Some(photo) = &single.photo {
        let jpeg = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, &photo.jpeg);
        figures += &figure(
            "The picture, straightened",
            &format!(r#"<img alt="The grid in the picture" src="data:image/jpeg;base64,{jpeg}">"#),
        );
        let draft = Puzzle { givens: &photo.reading, layout: crate::grid::Layout::standard(9) };
        figures.extend(
            single.layout.is_none().then(|| figure("The best reading", &drawing::grid(draft, None, &marked))),
        );
    }
    if let Some(puzzle) = single.puzzle() {
        figures += &figure("The puzzle as read", &drawing::grid(puzzle, None, &marked));
        let caption = if single.verdict == Verdict::Unique { "The solution" } else { "One solution" };
        figures.extend(
            single
                .solution
                .as_deref()
                .map(|solution| figure(caption, &drawing::grid(puzzle, Some(solution), &[]))),
        );
    }
    let facts: String = text::facts(single).iter().map(|fact| format!("<li>{}</li>", markup(fact))).collect();
    format!(r#"<div class="figures {class}">{figures}</div><ul class="facts">{facts}</ul>"#)
}

fn kind_words(kind: ProblemKind) -> String {
    match kind {
        ProblemKind::Verdict(verdict) => verdict_words(verdict).into(),
        other => other.name()[..1].to_uppercase() + &other.name()[1..].replace('_', " "),
    }
}

fn class_of(problem: &Problem) -> &'static str {
    if problem.severity == Severity::Error { "error" } else { "warning" }
}

fn place(problem: &Problem) -> String {
    let line = problem.line.map(|line| format!(", line {line}")).unwrap_or_default();
    let id = if problem.id.is_empty() { String::new() } else { format!(" ({})", shown(&problem.id)) };
    format!("{}{line}{id}", shown(&problem.file))
}

fn card(problem: &Problem, draws: bool) -> String {
    let picture = problem.picture.as_ref().filter(|_| draws);
    let drawn = picture.map(|picture| {
        drawing::grid(Puzzle { givens: &picture.givens, layout: &picture.layout }, None, &problem.cells)
    });
    let excerpt = problem.excerpt.as_ref().map(|excerpt| {
        let part = |skip: usize, take: usize| {
            markup(&excerpt.text.chars().skip(skip).take(take).collect::<String>())
        };
        match excerpt.caret {
            Some(at) => format!(
                "<pre>{}<mark>{}</mark>{}</pre>",
                part(0, at),
                part(at, 1),
                part(at.saturating_add(1), usize::MAX)
            ),
            None => format!("<pre>{}</pre>", part(0, usize::MAX)),
        }
    });
    format!(
        r#"<article class="card problem {}">{}<div><span class="badge">{}</span><h3>{}</h3><p>{}</p>{}</div></article>"#,
        class_of(problem),
        drawn.unwrap_or_default(),
        kind_words(problem.kind),
        place(problem),
        shown(&problem.message),
        excerpt.unwrap_or_default(),
    )
}

/// Failures come first and are drawn; the rest are listed.
fn problems(outcome: &Outcome) -> String {
    if outcome.problems.is_empty() {
        return String::new();
    }
    let is_single = outcome.single.is_some();
    let mut all: Vec<_> = outcome.problems.iter().collect();
    all.sort_by_key(|problem| problem.severity == Severity::Warning);
    let failures =
        all.iter().take_while(|problem| is_single || problem.severity == Severity::Error).take(MAX_DRAWN);
    let (cards, drawn) = within(DRAWN_BYTES, failures.map(|problem| card(problem, !is_single)));
    let row = |problem: &&Problem| {
        format!(
            r#"<li class="{}"><span class="badge">{}</span> <b>{}</b> {}</li>"#,
            class_of(problem),
            kind_words(problem.kind),
            place(problem),
            shown(&problem.message)
        )
    };
    let (rows, listed) = within(LIST_BYTES, all[drawn..].iter().map(row));
    let open = if listed <= 12 { " open" } else { "" };
    let title =
        format!("{}{}", if drawn > 0 { "Also listed: " } else { "" }, counted(listed as u64, "problem"));
    let list = if listed == 0 {
        String::new()
    } else {
        format!(
            r#"<details class="card"{open}><summary>{title}</summary><ul class="list">{rows}</ul></details>"#
        )
    };
    let is_cut = outcome.problems_cut || drawn + listed < all.len();
    let note = if is_cut {
        r#"<p class="quiet">There are more problems than this page lists. The results CSV has them all.</p>"#
    } else {
        ""
    };
    format!(r#"<h2>Problems</h2><div class="problems">{cards}</div>{list}{note}"#)
}

fn changes(news: &News) -> String {
    let item = |class: &str, title: &str, text: String| {
        format!(r#"<li class="{class}"><span class="badge">{title}</span> {text}</li>"#)
    };
    let mut items =
        within(NEWS_BYTES, news.vanished_files.iter().map(|file| item("error", "vanished", shown(file)))).0;
    for ((title, changes), (class, most)) in
        news.sections().into_iter().zip([("error", 100), ("good", 10), ("plain", 3), ("plain", 3)])
    {
        let line = |change: &crate::results::Change| {
            item(
                class,
                title,
                format!("{}, line {} ({})", shown(&change.file), change.line, change.verdict.name()),
            )
        };
        let (listed, count) = within(NEWS_BYTES, changes.listed.iter().take(most).map(line));
        items += &listed;
        items.extend(
            (changes.count > count as u64)
                .then(|| item(class, title, format!("and {} more", grouped(changes.count - count as u64)))),
        );
    }
    format!(
        r#"<h2>Since the last check</h2><section class="card"><p>{}.</p><ul class="list">{items}</ul></section>"#,
        news.summary()
    )
}

fn files(files: &[FileOutcome]) -> String {
    let mut sorted: Vec<_> = files.iter().collect();
    sorted.sort_by_key(|file| file.passed);
    let row = |file: &&FileOutcome| {
        let numbers = [file.counts.puzzles, file.counts.unique, faults(file.counts), file.counts.duplicate];
        let cells: String =
            numbers.into_iter().map(|number| format!(r#"<td class="n">{}</td>"#, grouped(number))).collect();
        let (class, word) = if file.passed { ("good", "Passed") } else { ("error", "Failed") };
        format!(
            r#"<tr class="{class}"><th scope="row"><span class="badge">{word}</span> {}<small>{}</small></th>{cells}</tr>"#,
            shown(&file.input),
            shown(text::how_read(file).trim_matches([' ', '(', ')']))
        )
    };
    let (rows, listed) = within(LIST_BYTES, sorted.iter().map(row));
    let more = if listed < files.len() {
        format!(
            r#"<p class="quiet">And {} more; the JSON report lists them all.</p>"#,
            counted((files.len() - listed) as u64, "file")
        )
    } else {
        String::new()
    };
    let heads: String = ["Puzzles", "Sound", "Faulty", "Repeats"]
        .map(|head| format!(r#"<th class="n">{head}</th>"#))
        .concat();
    format!(
        r#"<h2>Files</h2><div class="card scroll"><table class="files"><tr><th>File</th>{heads}</tr>{rows}</table></div>{more}"#
    )
}
