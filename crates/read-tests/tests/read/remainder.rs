//! A broken puzzle in a spelling that no reader knows never passes, and other data is never taken for one.

use sudokud_samples as sample;

use super::*;

struct Clue {
    row: usize,
    column: usize,
    digit: char,
}

fn clues(grid: &str, spell: impl Fn(Clue) -> String, between: &str) -> String {
    let filled = grid.char_indices().filter(|&(_, digit)| digit != '.');
    let spelled: Vec<_> =
        filled.map(|(cell, digit)| spell(Clue { row: cell / 9 + 1, column: cell % 9 + 1, digit })).collect();
    spelled.join(between)
}

fn rows(grid: &str, spell: impl Fn(usize, &str) -> String, between: &str) -> String {
    (0..9).map(|row| spell(row + 1, &grid[row * 9..][..9])).collect::<Vec<_>>().join(between)
}

fn cells(row: &str, spell: impl Fn(usize) -> String, between: &str) -> String {
    row.chars().map(|cell| spell(cell.to_digit(10).unwrap_or(0) as usize)).collect::<Vec<_>>().join(between)
}

fn or_blank(digit: usize, blank: &str) -> String {
    if digit == 0 { blank.into() } else { digit.to_string() }
}

fn run_lengths(row: &str) -> String {
    let spell = |run: &[u8]| {
        if run[0] == b'.' {
            char::from(b'j' + run.len() as u8).into()
        } else {
            String::from_utf8_lossy(run).into_owned()
        }
    };
    row.as_bytes().chunk_by(|one, next| (*one == b'.') == (*next == b'.')).map(spell).collect()
}

const NAMES: [&str; 10] = ["blank", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

const SPELLINGS: &[fn(&str) -> String] = &[
    |grid| clues(grid, |it| format!("r{}c{}={}", it.row, it.column, it.digit), " "),
    |grid| clues(grid, |it| format!("R{}C{}: {}", it.row, it.column, it.digit), "\n"),
    |grid| clues(grid, |it| format!("({}, {}, {})", it.row, it.column, it.digit), "; "),
    |grid| clues(grid, |it| format!("{}{}={}", char::from(b'@' + it.row as u8), it.column, it.digit), ", "),
    |grid| clues(grid, |it| format!("cell({},{},{}).", it.row, it.column, it.digit), "\n"),
    |grid| clues(grid, |it| format!("{}{}:{}", it.row, it.column, it.digit), " "),
    |grid| clues(grid, |it| format!("{}@{}/{}", it.digit, it.row, it.column), " "),
    |grid| clues(grid, |it| format!("Put a {} in row {} and column {}.", it.digit, it.row, it.column), "\n"),
    |grid| clues(grid, |it| format!("grid[{}][{}] = {};", it.row - 1, it.column - 1, it.digit), "\n"),
    |grid| clues(grid, |it| format!("\\put({},{}){{{}}}", it.column, it.row, it.digit), ""),
    |grid| rows(grid, |_, row| cells(row, |it| or_blank(it, "\\ "), " & ") + " \\\\ \\hline", "\n"),
    |grid| {
        rows(
            grid,
            |_, row| format!("\\setrow {}", cells(row, |it| format!("{{{}}}", or_blank(it, " ")), "")),
            "\n",
        )
    },
    |grid| rows(grid, |at, row| format!("The row called {} reads {row} as it is printed.", NAMES[at]), "\n"),
    |grid| rows(grid, |at, row| format!("Zeile {at} lautet {} bitte", row.replace('.', "0")), "\n"),
    |grid| rows(grid, |_, row| format!("next {}", row.replace('.', "o")), " "),
    |grid| rows(grid, |_, row| format!("and {}", row.replace('.', "□")), "\n"),
    |grid| rows(grid, |_, row| cells(row, |it| NAMES[it].into(), " "), "\n"),
    |grid| rows(grid, |_, row| cells(row, |it| or_blank(it, "empty"), " "), "\n"),
    |grid| rows(grid, |_, row| cells(row, |it| format!("[{}]", or_blank(it, "hole")), ""), " then "),
    |grid| rows(grid, |_, row| cells(row, |it| "○①②③④⑤⑥⑦⑧⑨".chars().nth(it).unwrap().into(), " "), "\n"),
    |grid| rows(grid, |_, row| cells(row, |it| "_١٢٣٤٥٦٧٨٩".chars().nth(it).unwrap().into(), ""), "\n"),
    |grid| rows(grid, |_, row| cells(row, |it| format!(":{}:", NAMES[it]), ""), "\n"),
    |grid| rows(grid, |_, row| run_lengths(row), "/"),
    |grid| {
        rows(
            grid,
            |_, row| format!("|-\n| style=plain | {}", cells(row, |it| or_blank(it, "nbsp"), " || ")),
            "\n",
        )
    },
    |grid| {
        rows(
            grid,
            |at, row| format!("band {}: {} and {} {}", at.div_ceil(3), &row[..3], &row[3..6], &row[6..]),
            "\n",
        )
    },
];

fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap()
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text).into()
}

fn field(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn lone_cells(text: &str) -> Vec<Vec<String>> {
    text.lines().map(|line| vec![escaped(line)]).collect()
}

/// Makes a file of two sound puzzles and some other text.
type MakeFile = fn([&str; 2], &str) -> Vec<u8>;
type MakeLine = fn(&mut Rng) -> String;

const FILES: &[MakeFile] = &[
    |[one, two], text| format!("{one}\n{two}\n\n{text}\n").into(),
    |[one, two], text| format!("{text}\n\n{one}\n{two}\n").into(),
    |[one, two], text| format!("Monday\n{}\nTuesday\n{text}\n\nWednesday\n{}", block(one), block(two)).into(),
    |[one, two], text| {
        format!("# Puzzles\n\n```\n{}```\n\n```\n{}```\n\nOne more:\n\n{text}\n", block(one), block(two))
            .into()
    },
    |[one, two], text| format!("id,puzzle\n1,{one}\n2,{two}\n\n{text}\n").into(),
    |[one, two], text| format!(r#"{{"puzzles": ["{one}", "{two}"], "bonus": {}}}"#, quoted(text)).into(),
    |[one, two], text| {
        format!(r#"{{"monday": "{one}", "tuesday": {}, "wednesday": "{two}"}}"#, quoted(text)).into()
    },
    |[one, two], text| {
        format!(r#"[{{"puzzle": "{one}"}}, {{"about": {}}}, {{"puzzle": "{two}"}}]"#, quoted(text)).into()
    },
    |[one, two], text| {
        format!(r#"<bank><game data="{one}"/><extra>{}</extra><game data="{two}"/></bank>"#, escaped(text))
            .into()
    },
    |[one, two], text| {
        format!(
            "<html><pre>{}</pre><p>{}</p><pre>{}</pre></html>",
            block(one),
            escaped(text).replace('\n', "<br>"),
            block(two)
        )
        .into()
    },
    |[one, two], text| {
        workbook_of(&[("One", &sheet_cells(one)), ("Other", &lone_cells(text)), ("Two", &sheet_cells(two))])
    },
    |[one, two], text| zip(&[("a.txt", format!("{one}\n")), ("b.txt", format!("{two}\n\n{text}\n"))]),
];

/// Here the other text stands where a puzzle should.
const FILES_OF_RECORDS: &[MakeFile] = &[
    |[one, two], text| format!("{one}\n{text}\n{two}\n").into(),
    |[one, two], text| format!("id,puzzle\n1,{one}\n2,{}\n3,{two}\n", field(text)).into(),
    |[one, two], text| format!("day,easy,hard\nMon,{one},{two}\nTue,{two},{}\n", field(text)).into(),
    |[one, two], text| format!(r#"["{one}", {}, "{two}"]"#, quoted(text)).into(),
    |[one, two], text| {
        format!("{{\"p\": \"{one}\"}}\n{{\"p\": {}}}\n{{\"p\": \"{two}\"}}\n", quoted(text)).into()
    },
    |[one, _], text| format!("<bank><game>{one}</game><game>{}</game></bank>", escaped(text)).into(),
];

fn disguised(rng: &mut Rng) -> String {
    grid::to_line(&sample::disguise(&grid::from_line(LINE).unwrap(), 9, rng))
}

/// Its second given is a copy of its first.
fn broken(rng: &mut Rng) -> String {
    let mut grid = disguised(rng).into_bytes();
    let row = grid.chunks_mut(9).find(|row| row.iter().filter(|&&cell| cell != b'.').count() > 1).unwrap();
    let mut givens = row.iter_mut().filter(|cell| **cell != b'.');
    let first = *givens.next().unwrap();
    *givens.next().unwrap() = first;
    String::from_utf8(grid).unwrap()
}

#[test]
fn a_broken_puzzle_in_any_spelling_is_read_or_refused() {
    let (mut rng, mut passed) = (Rng::new(1), Vec::new());
    for (kind, file) in FILES.iter().chain(FILES_OF_RECORDS).enumerate() {
        for (spelling, spell) in SPELLINGS.iter().enumerate() {
            let (one, two, broken) = (disguised(&mut rng), disguised(&mut rng), broken(&mut rng));
            let entries = read(file([&one, &two], &spell(&broken)));
            // Both sound puzzles state no solution, so one that is stated is wrong.
            if !entries
                .iter()
                .any(|entry| !entry.faults.is_empty() || entry.givens == broken || entry.stated.is_some())
            {
                passed.push(format!(
                    "file {kind}, spelling {spelling}: {:?}",
                    entries.iter().map(|it| &it.givens).collect::<Vec<_>>()
                ));
            }
        }
    }
    assert!(passed.is_empty(), "{}", passed.join("\n"));
}

fn date(rng: &mut Rng) -> [usize; 3] {
    [2000 + rng.below(27), 1 + rng.below(12), 1 + rng.below(28)]
}

const OTHER_DATA: &[(&str, MakeLine)] = &[
    ("Dates", |rng| date(rng).map(|part| format!("{part:02}")).join("-")),
    ("Printed on", |rng| {
        date(rng).map(|part| part.to_string()).into_iter().rev().collect::<Vec<_>>().join("/")
    }),
    ("Changed", |rng| format!("2026-03-1{}T0{}:1{}:00Z", rng.below(9), rng.below(9), rng.below(9))),
    ("Ids", |rng| format!("id {}", rng.below(1_000_000_000))),
    ("Ids", |rng| format!("id {:09}", rng.below(5000))),
    ("Hashes", |rng| format!("sum {:016x}{:016x}", rng.word(), rng.word())),
    ("Commits", |rng| format!("at {:07x}", rng.word() >> 36)),
    ("Keys", |rng| {
        format!(
            "{:08x}-{:04x}-4{:03x}-8{:03x}-{:012x}",
            rng.word() >> 32,
            rng.word() >> 48,
            rng.word() >> 52,
            rng.word() >> 52,
            rng.word() >> 16
        )
    }),
    ("Ratings", |rng| {
        format!("ER {}.{} EP {}.{}", 1 + rng.below(9), rng.below(10), 1 + rng.below(9), rng.below(10))
    }),
    ("Name and rating", |rng| format!("Puzzle {} has {}", 10 + rng.below(90), 1 + rng.below(9))),
    ("Liked", |rng| format!("fun {} and hard {}", 1 + rng.below(5), 1 + rng.below(5))),
    ("How it goes", |rng| {
        format!("r{}c{}={} hidden single", 1 + rng.below(9), 1 + rng.below(9), 1 + rng.below(9))
    }),
    ("Steps:", |rng| format!("r{}c{}={}", 1 + rng.below(9), 1 + rng.below(9), 1 + rng.below(9))),
    ("Preface", |rng| {
        format!(
            "Fill each 9x9 grid with care and look at the tips in part {} of this book when you are stuck.",
            1 + rng.below(9)
        )
    }),
];

#[test]
fn dates_ids_hashes_ratings_steps_and_prose_are_no_puzzles() {
    let (mut rng, mut alarms) = (Rng::new(2), Vec::new());
    for (kind, file) in FILES.iter().enumerate() {
        for (data, (heading, line)) in OTHER_DATA.iter().enumerate() {
            let text = (0..30).fold(heading.to_string(), |text, _| text + "\n" + &line(&mut rng));
            let entries = read(file([&disguised(&mut rng), &disguised(&mut rng)], &text));
            if entries.len() != 2 || entries.iter().any(|entry| !entry.faults.is_empty()) {
                let fault = entries.iter().flat_map(|entry| &entry.faults).next();
                alarms.push(format!("file {kind}, data {data}: {:?}", fault.map(|it| &it.fault)));
            }
        }
    }
    assert!(alarms.is_empty(), "{}", alarms.join("\n"));
}

#[test]
fn the_other_fields_of_a_record_that_has_its_puzzle_are_no_puzzles() {
    let other = SPELLINGS[0](&relabelled(LINE, 1));
    for file in [
        format!(r#"[{{"puzzle": "{LINE}", "path": "{other}"}}]"#),
        format!("id,puzzle,path\n1,{LINE},{other}\n"),
        format!(r#"<bank><game data="{LINE}"><path>{other}</path></game></bank>"#),
        format!("{LINE} {other}\n"),
    ] {
        assert_eq!(givens(&file), [LINE], "{file}");
    }
}
