//! Writes random puzzles in each supported spelling, and reads them back.

use super::*;
use sudokud_core::grid::{BoxShape, LayoutKind};
use sudokud_samples::{self as sample, Rng};

/// A puzzle with every digit among its givens, as real ones nearly always have.
struct Writer {
    size: usize,
    shape: BoxShape,
    givens: Vec<u8>,
    solution: Vec<u8>,
}

impl Writer {
    fn new(size: usize, rng: &mut Rng) -> Self {
        let solution = sample::full_grid(size, rng);
        let mut givens = sample::keep_clues(&solution, size * size * (25 + rng.below(30)) / 100, rng);
        for digit in 1..=size {
            let cell = (digit - 1) * size
                + solution[(digit - 1) * size..]
                    .iter()
                    .position(|&other| usize::from(other) == digit)
                    .unwrap();
            givens[cell] = digit as u8;
        }
        Self { size, shape: BoxShape::squarest(size).unwrap(), givens, solution }
    }

    fn line(&self, blank: &str) -> String {
        grid::to_line(&self.givens).replace('.', blank)
    }

    fn cells(&self, blank: &str, spell: impl Fn(u8) -> String) -> Vec<Vec<String>> {
        self.givens
            .chunks(self.size)
            .map(|row| {
                row.iter().map(|&digit| if digit == 0 { blank.into() } else { spell(digit) }).collect()
            })
            .collect()
    }

    fn symbols(&self, blank: &str) -> Vec<Vec<String>> {
        self.cells(blank, |digit| grid::to_line(&[digit]))
    }

    fn numbers(&self, blank: &str) -> Vec<Vec<String>> {
        self.cells(blank, |digit| digit.to_string())
    }

    fn drawn(&self, blank: &str, gap: &str, wall: &str, frame: bool, dash: &str, cross: &str) -> String {
        let row = |row: &Vec<String>| {
            let inner = row
                .chunks(self.shape.width)
                .map(|part| part.join(gap))
                .collect::<Vec<_>>()
                .join(&format!("{gap}{wall}{gap}"));
            if frame { format!("{wall}{gap}{inner}{gap}{wall}\n") } else { inner + "\n" }
        };
        let rows: Vec<_> = self.symbols(blank).iter().map(row).collect();
        let ruling: String = rows[0]
            .trim_end_matches('\n')
            .chars()
            .map(|c| if wall.starts_with(c) { cross } else { dash })
            .collect::<String>()
            + "\n";
        let bands = rows.chunks(self.shape.height).map(<[String]>::concat).collect::<Vec<_>>().join(&ruling);
        if frame { format!("{ruling}{bands}{ruling}") } else { bands }
    }
}

fn rows(cells: Vec<Vec<String>>, open: &str, gap: &str, close: &str) -> String {
    cells.iter().map(|row| format!("{open}{}{close}\n", row.join(gap))).collect()
}

fn nested(cells: Vec<Vec<String>>) -> String {
    format!("[{}]", cells.iter().map(|row| format!("[{}]", row.join(", "))).collect::<Vec<_>>().join(","))
}

struct Spelling {
    name: &'static str,
    /// The text before, between and after the puzzles.
    frame: [&'static str; 3],
    write: fn(&Writer) -> String,
}

const fn spelling(name: &'static str, frame: [&'static str; 3], write: fn(&Writer) -> String) -> Spelling {
    Spelling { name, frame, write }
}

const LINES: [&str; 3] = ["", "\n", "\n"];
const GAPS: [&str; 3] = ["", "\n", ""];
const TITLES: [&str; 3] = ["Grid 01\n", "Grid 02\n", ""];

const SPELLINGS: &[Spelling] = &[
    spelling("dots", LINES, |w| w.line(".")),
    spelling("zeros with a title", ["My best puzzles\n", "\n", ""], |w| w.line("0")),
    spelling("id and rating", ["# made for a test\n", "\n", "\n"], |w| {
        format!("a7f3c2 {}  7.2 // hard", w.line("."))
    }),
    spelling("solution after", LINES, |w| format!("{}:1:{}", w.line("_"), grid::to_line(&w.solution))),
    spelling("solution first", LINES, |w| format!("{};{}", grid::to_line(&w.solution), w.line("."))),
    spelling("solution below", LINES, |w| format!("{}\n{}", w.line("."), grid::to_line(&w.solution))),
    spelling("csv", ["Export\nid,level,quiz,answer,\n", "\n", "\n"], |w| {
        format!("\"a, b\",3,\"{}\",{},", w.line("0"), grid::to_line(&w.solution))
    }),
    spelling("a cell a field", LINES, |w| w.numbers("0").concat().join(",")),
    spelling("compact", GAPS, |w| rows(w.symbols("-"), "", "", "")),
    spelling("compact, no gaps", ["", "", ""], |w| rows(w.symbols("."), "", "", "")),
    spelling("compact, titled", TITLES, |w| rows(w.symbols("0"), "", "", "")),
    spelling("space blanks", TITLES, |w| rows(w.symbols(" "), "", "", "")),
    spelling("stars", GAPS, |w| rows(w.symbols("*"), "  ", "", "")),
    spelling("letters", GAPS, |w| {
        rows(w.cells(".", |digit| char::from(b'a' + digit - 1).into()), "", " ", "")
    }),
    spelling("spaced numbers", GAPS, |w| rows(w.numbers("0"), "", " ", " ")),
    spelling("minus one", GAPS, |w| format!("3\n1\n{}", rows(w.numbers("-1"), "", "\t", "\t"))),
    spelling("empty fields", GAPS, |w| rows(w.numbers(""), "", ",", "")),
    spelling("semicolons", TITLES, |w| rows(w.numbers(""), "", ";", "")),
    spelling("bars", GAPS, |w| rows(w.numbers(" "), "|", "|", "|")),
    spelling("markdown", GAPS, |w| {
        rows(w.numbers(" "), "| ", " | ", " |").replacen('\n', &format!("\n|{}\n", "---|".repeat(w.size)), 1)
    }),
    spelling("drawn", GAPS, |w| w.drawn(".", " ", "|", false, "-", "+")),
    spelling("drawn tight", GAPS, |w| w.drawn(".", "", "!", false, "-", "-")),
    spelling("framed", GAPS, |w| w.drawn("0", " ", "|", true, "-", "+")),
    spelling("framed, space blanks", GAPS, |w| w.drawn(" ", " ", "|", true, "-", "+")),
    spelling("box characters", GAPS, |w| w.drawn("·", " ", "│", true, "─", "┼")),
    spelling("json lines", LINES, |w| format!(r#"{{"id": 4, "grid": {}}}"#, nested(w.numbers("null")))),
    spelling("json strings", ["{\"puzzles\": [\n", ",\n", "]}"], |w| format!("{:?}", w.line("."))),
    spelling("json flat", ["[", ",\n", "]"], |w| format!("[{}]", w.numbers("0").concat().join(","))),
    spelling("json rows", ["[\n", ",\n", "\n]"], |w| {
        format!("{:?}", w.symbols(".").iter().map(|row| row.concat()).collect::<Vec<_>>())
    }),
    spelling("python", ["boards = [\n", ",\n", "\n]"], |w| {
        nested(w.cells("''", |digit| format!("'{digit}'")))
    }),
    spelling("c", ["int grids[][9][9] = {\n", ",\n", "\n};"], |w| {
        nested(w.numbers("0")).replace('[', "{").replace(']', "}")
    }),
    spelling("xml attributes", ["<?xml version=\"1.0\"?>\n<opensudoku>\n", "\n", "\n</opensudoku>"], |w| {
        format!("<game data='{}'/>", w.line("0"))
    }),
    spelling("xml text", ["<all>", "", "</all>"], |w| format!("<puzzle>{}</puzzle>", w.line("."))),
];

fn save(text: &str, way: usize) -> Vec<u8> {
    let utf16 = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    match way {
        0 => text.replace('\n', "\r\n").into(),
        1 => text.replace('\n', "\r").into(),
        2 => format!("\u{feff}{text}").into(),
        3 => utf16(&format!("\u{feff}{text}")).into_iter().flat_map(u16::to_le_bytes).collect(),
        4 => utf16(&format!("\u{feff}{text}")).into_iter().flat_map(u16::to_be_bytes).collect(),
        5 => gzip(text.as_bytes()),
        6 => text.replace("...", "…").replace(' ', "\u{a0}").replace('5', "５").into(),
        7 => text.strip_suffix('\n').unwrap_or(text).into(),
        _ => text.into(),
    }
}

#[test]
fn any_puzzle_in_any_spelling_reads_back_the_same() {
    let mut rng = Rng::new(1);
    let mut failures = Vec::new();
    for Spelling { name, frame: [before, between, after], write } in SPELLINGS {
        for size in [4, 6, 8, 9, 9, 9, 9, 9, 9, 12, 16, 25] {
            let writers: Vec<_> = (0..1 + rng.below(3)).map(|_| Writer::new(size, &mut rng)).collect();
            let text =
                format!("{before}{}{after}", writers.iter().map(write).collect::<Vec<_>>().join(between));
            let way = rng.below(10);
            let found = read(save(&text, way));
            if !found.iter().map(|read| read.givens.clone()).eq(writers.iter().map(|writer| writer.line(".")))
            {
                let faults: Vec<_> = found
                    .iter()
                    .map(|read| {
                        read.faults.first().map_or(read.givens.clone(), |note| note.fault.to_string())
                    })
                    .take(3)
                    .collect();
                failures.push(format!(
                    "{name}, size {size}, saved in way {way}: {faults:?}\n{}",
                    text.chars().take(400).collect::<String>()
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}

/// The worst fault would be to read a damaged file as some other, sound puzzle.
#[test]
fn a_grid_that_lost_a_row_or_a_cell_is_never_read_as_another() {
    let mut rng = Rng::new(2);
    for Spelling { name, frame: [before, between, after], write } in SPELLINGS {
        for _ in 0..12 {
            let writers: Vec<_> = (0..1 + rng.below(3)).map(|_| Writer::new(9, &mut rng)).collect();
            let text =
                format!("{before}{}{after}", writers.iter().map(write).collect::<Vec<_>>().join(between));
            let mut lines: Vec<String> = text.lines().map(Into::into).collect();
            let index = rng.below(lines.len());
            // Where blanks are spaces or empty fields, a lost digit leaves a sound puzzle.
            let spells_blanks = ![
                "space blanks",
                "empty fields",
                "semicolons",
                "bars",
                "markdown",
                "framed, space blanks",
                "python",
                "minus one",
            ]
            .contains(name);
            match lines[index]
                .rfind(|c: char| c.is_ascii_digit())
                .filter(|_| spells_blanks && rng.below(2) == 0)
            {
                Some(at) => drop(lines[index].remove(at)),
                None => drop(lines.remove(index)),
            }
            let damaged = lines.join("\n");
            for read in
                read(&damaged).iter().filter(|read| read.faults.is_empty() && read.warnings.is_empty())
            {
                let is_known = |writer: &Writer| {
                    [writer.line("."), grid::to_line(&writer.solution)].contains(&read.givens)
                };
                assert!(writers.iter().any(is_known), "{name}: {read:?}\n{damaged}");
            }
        }
    }
}

#[test]
fn a_jigsaw_keeps_its_map_wherever_the_map_stands() {
    let mut rng = Rng::new(3);
    let writer = Writer::new(9, &mut rng);
    let letters = JIGSAW_MAP;
    let layout = read_map(Cursor::new(letters), Limits::default()).unwrap().unwrap().layout;
    assert_eq!(layout.kind(), LayoutKind::Map);
    let digits: String =
        letters.chars().map(|c| if c == '\n' { c } else { char::from(b'8' - (c as u8 - b'A')) }).collect();
    let (line, block) = (writer.line("."), rows(writer.symbols("."), "", "", ""));
    for map in [letters, &digits] {
        let flat = map.replace('\n', "");
        let spaced = map
            .lines()
            .map(|row| row.chars().map(|c| format!("{c},")).collect::<String>() + "\n")
            .collect::<String>();
        let texts = [
            format!("{line} {flat}"),
            format!("{flat}|{line}\n"),
            format!("{line}\n{flat}\n"),
            format!("{map}{block}"),
            format!("{block}\n{map}"),
            format!("Regions:\n{spaced}\nPuzzle:\n{block}"),
            format!("puzzle,regions\n{line},{flat}\n"),
            format!(r#"{{"regions": "{flat}", "givens": "{line}"}}"#),
        ];
        for text in texts {
            let found: Vec<_> = read(&text).into_iter().map(|read| (read.givens, read.regions)).collect();
            assert_eq!(found, [(line.clone(), Some(layout.regions().to_vec()))], "{text}");
        }
        for text in [
            flat.clone(),
            spaced,
            format!("# map\r\n{}", map.to_lowercase()),
            format!("{:?}", map.lines().collect::<Vec<_>>()),
        ] {
            assert_eq!(
                read_map(Cursor::new(save(&text, 3)), Limits::default()).unwrap().unwrap().layout.regions(),
                layout.regions(),
                "{text}"
            );
        }
    }
}

#[test]
fn workbooks_hold_grids_or_tables() {
    let writer = Writer::new(9, &mut Rng::new(4));
    let cells = writer.cells("", |digit| format!("={digit}"));
    assert_eq!(givens(workbook(&cells)), [writer.line(".")]);
    let shifted = cells.iter().map(|row| [vec![String::new()], row.clone()].concat());
    assert_eq!(
        givens(workbook(&[vec!["Monday".into()]].into_iter().chain(shifted).collect::<Vec<_>>())),
        [writer.line(".")]
    );
    let table = [
        ["id", "puzzle"].map(String::from),
        ["=7".into(), writer.line("0")],
        ["=8".into(), "=4.3E+78".into()],
    ];
    let found = read(workbook(&table.map(Vec::from)));
    assert_eq!((found[0].id.as_str(), found[0].line, &found[0].givens), ("7", 2, &writer.line(".")));
    assert!(found[1].faults[0].fault.to_string().contains("import the column as text"));
}
