//! The same bank in many spellings, so that a test knows what an export must be, byte for byte.

use serde_json::json;
use sudokud_samples::Rng;

use crate::support::*;

#[derive(Clone, Debug)]
pub struct BankEntry {
    pub id: usize,
    pub puzzle: String,
    pub solution: String,
}

pub struct Spelling {
    pub name: &'static str,
    pub states_solutions: bool,
    pub write: fn(&[BankEntry]) -> String,
}

pub fn entries(count: usize, seed: u64) -> Vec<BankEntry> {
    let entry = |(id, puzzle): (usize, String)| BankEntry { id, solution: solution_of(&puzzle), puzzle };
    (101..).zip(unique_lines(count, seed)).map(entry).collect()
}

/// The puzzle with a digit twice in one row.
pub fn with_clash(line: &str) -> String {
    let mut rows = (0..81).step_by(9).map(|start| (start, &line[start..start + 9]));
    let (start, row) = rows.find(|(_, row)| row.matches(char::is_numeric).count() > 1).unwrap();
    format!("{}{}{}", &line[..start], with_typo(row), &line[start + 9..])
}

/// The solution with another digit in one of the puzzle's blank cells.
pub fn with_wrong_digit(entry: &BankEntry) -> String {
    let (mut digits, cell) = (entry.solution.clone().into_bytes(), entry.puzzle.rfind('.').unwrap());
    digits[cell] = b'1' + (digits[cell] - b'0') % 9;
    String::from_utf8(digits).unwrap()
}

/// Spoils about a third of the entries, never all. Returns the bank, and the entries that are still good.
pub fn damaged(sound: &[BankEntry], spelling: &Spelling, rng: &mut Rng) -> [Vec<BankEntry>; 2] {
    let (mut all, mut good, spared) = (Vec::new(), Vec::<BankEntry>::new(), rng.below(sound.len()));
    for (index, entry) in sound.iter().enumerate() {
        let spoiled = match rng.below(12) {
            _ if index == spared => None,
            0 => Some(BankEntry { puzzle: with_clash(&entry.puzzle), ..entry.clone() }),
            1 => Some(BankEntry { puzzle: entry.puzzle.replace(['1', '2'], "."), ..entry.clone() }),
            2 => good.first().map(|first| BankEntry { id: entry.id, ..first.clone() }),
            3 if spelling.states_solutions => {
                Some(BankEntry { solution: with_wrong_digit(entry), ..entry.clone() })
            }
            _ => None,
        };
        good.extend(spoiled.is_none().then(|| entry.clone()));
        all.push(spoiled.unwrap_or(entry.clone()));
    }
    [all, good]
}

fn each(bank: &[BankEntry], between: &str, write: impl Fn(&BankEntry) -> String) -> String {
    bank.iter().map(write).collect::<Vec<_>>().join(between)
}

fn rows(grid: &str, write: impl Fn(&str) -> String) -> String {
    (0..9).map(|row| write(&grid[9 * row..9 * row + 9])).collect()
}

fn spaced(row: &str, between: &str) -> String {
    row.chars().map(String::from).collect::<Vec<_>>().join(between)
}

fn numbers(grid: &str) -> Vec<Vec<u32>> {
    grid.as_bytes()
        .chunks(9)
        .map(|row| row.iter().map(|&it| char::from(it).to_digit(10).unwrap_or(0)).collect())
        .collect()
}

fn walled(grid: &str) -> String {
    let row = |row: &str| {
        format!("| {} | {} | {} |\n", spaced(&row[..3], " "), spaced(&row[3..6], " "), spaced(&row[6..], " "))
    };
    let lines: Vec<_> = (0..9).map(|at| row(&grid[9 * at..9 * at + 9])).collect();
    let ruling = "+-------+-------+-------+\n";
    format!("{ruling}{}", lines.chunks(3).map(|band| band.concat() + ruling).collect::<String>())
}

const fn spelling(name: &'static str, states_solutions: bool, write: fn(&[BankEntry]) -> String) -> Spelling {
    Spelling { name, states_solutions, write }
}

pub const SPELLINGS: &[Spelling] = &[
    spelling("plain.txt", false, |bank| {
        format!("# Café\n{}# the end\n", each(bank, "", |it| format!("{}\n", it.puzzle)))
    }),
    spelling("counted.sdm", false, |bank| {
        format!("{}\n{}", bank.len(), each(bank, "", |it| it.puzzle.replace('.', "0") + "\n"))
    }),
    spelling("ids.txt", true, |bank| {
        each(bank, "", |it| format!("no{} {}  {} # née\n", it.id, it.puzzle, it.solution))
    }),
    spelling("alternating.txt", true, |bank| {
        each(bank, "", |it| format!("{}\n{}\n", it.puzzle, it.solution))
    }),
    spelling("answers.txt", true, |bank| {
        let (puzzles, answers) = (
            each(bank, "", |it| format!("{} {}\n", it.id, it.puzzle)),
            each(bank, "", |it| format!("{} {}\n", it.id, it.solution)),
        );
        format!("Puzzles\n{puzzles}\nSolutions\n{answers}")
    }),
    spelling("titled.txt", false, |bank| {
        each(bank, "", |it| {
            format!("Grid {}\n{}", it.id, rows(&it.puzzle.replace('.', "0"), |row| format!("{row}\n")))
        })
    }),
    spelling("walled.ss", false, |bank| each(bank, "\n", |it| walled(&it.puzzle))),
    spelling("book.txt", true, |bank| {
        let block = |word: &str, id: usize, grid: &str| {
            format!("{word} {id}\n{}", rows(grid, |row| spaced(row, " ") + "\n"))
        };
        each(bank, "\n", |it| block("Puzzle", it.id, &it.puzzle))
            + "\n"
            + &each(bank, "\n", |it| block("Solution", it.id, &it.solution))
    }),
    spelling("table.csv", true, |bank| {
        let row = |it: &BankEntry| {
            format!(
                "{};\"the solution\nis \"\"easy\"\"; é\";{};{}\n",
                it.id,
                it.puzzle.replace('.', "0"),
                it.solution
            )
        };
        format!("id;note;quiz;solution\n{}", each(bank, "", row))
    }),
    spelling("tabs.tsv", false, |bank| {
        format!(
            "puzzle\tformula\n{}",
            each(bank, "", |it| format!("{}\t=1+{}\n", it.puzzle.replace('.', "-"), it.id))
        )
    }),
    spelling("lines.jsonl", true, |bank| {
        each(bank, "", |it| {
            format!(
                "{{ \"by\": {{\"n\": [{}]}}, \"puzzle\": \"{}\", \"solution\":\"{}\" }}\n",
                it.id, it.puzzle, it.solution
            )
        })
    }),
    spelling("strings.json", false, |bank| {
        format!("[{}]", each(bank, ", ", |it| format!("\"{}\"", it.puzzle)))
    }),
    spelling("pretty.json", true, |bank| {
        let puzzles: Vec<_> = bank
            .iter()
            .map(|it| json!({"id": it.id, "puzzle": numbers(&it.puzzle), "solution": numbers(&it.solution)}))
            .collect();
        format!("{:#}\n", json!({"meta": {"count": bank.len(), "by": "Zoé"}, "puzzles": puzzles, "size": 9}))
    }),
    spelling("wrapped.json", false, |bank| {
        format!(
            "[{}]\n",
            each(bank, ",\n ", |it| format!(
                "{{\"grid\": [{}]}}",
                rows(&it.puzzle, |row| format!("\"{row}\",")).trim_end_matches(',')
            ))
        )
    }),
    spelling("columns.json", true, |bank| {
        let column = |value: fn(&BankEntry) -> String| bank.iter().map(value).collect::<Vec<_>>();
        json!({"ids": column(|it| it.id.to_string()), "puzzles": column(|it| it.puzzle.clone()), "solutions": column(|it| it.solution.clone())}).to_string()
    }),
    spelling("keyed.json", false, |bank| {
        format!("{{\n{}\n}}", each(bank, ",\n", |it| format!("\t\"day {}\": \"{}\"", it.id, it.puzzle)))
    }),
    spelling("code.js", false, |bank| {
        format!("// Café\nconst puzzles = [\n{}];\n", each(bank, "", |it| format!("  '{}',\n", it.puzzle)))
    }),
    spelling("items.yaml", true, |bank| {
        let item = |it: &BankEntry| {
            format!(
                "  - id: {}\n    tags:\n      - new\n    puzzle: \"{}\"\n    solution: '{}'\n    by: Zoé  # ours\n",
                it.id, it.puzzle, it.solution
            )
        };
        format!("# A bank\ncount: {}\npuzzles:\n{}owner: us\n", bank.len(), each(bank, "", item))
    }),
    spelling("keyed.yaml", true, |bank| {
        each(bank, "", |it| {
            format!("p{}:\n  puzzle: '{}'\n  solution: '{}'\n", it.id, it.puzzle, it.solution)
        })
    }),
    spelling("columns.yaml", true, |bank| {
        let column = |value: fn(&BankEntry) -> String| each(bank, "", |it| format!("- '{}'\n", value(it)));
        format!(
            "id:\n{}puzzle:\n{}solution:\n{}",
            column(|it| format!("daily number {}", it.id)),
            column(|it| it.puzzle.clone()),
            column(|it| it.solution.clone())
        )
    }),
    spelling("fenced.md", false, |bank| {
        each(bank, "\n", |it| {
            format!("## Puzzle {}\n\n```\n{}```\n", it.id, rows(&it.puzzle, |row| format!("{row}\n")))
        })
    }),
    spelling("rows.yml", false, |bank| {
        each(bank, "", |it| {
            format!(
                "- name: day {}\n  grid:\n{}  level: easy\n",
                it.id,
                rows(&it.puzzle, |row| format!("  - \"{row}\"\n"))
            )
        })
    }),
    spelling("games.opensudoku", false, |bank| {
        let games = each(bank, "", |it| format!("  <game data=\"{}\" />\n", it.puzzle.replace('.', "0")));
        format!(
            "<?xml version=\"1.0\"?>\n<opensudoku>\n  <name>Zoé\u{a0}B</name>\n  <!-- ours -->\n{games}</opensudoku>\n"
        )
    }),
    spelling("elements.xml", true, |bank| {
        let element = |it: &BankEntry| {
            format!(
                "<s id=\"{}\"><puzzle>{}</puzzle><solution>{}</solution><by>A &amp; B</by></s>",
                it.id, it.puzzle, it.solution
            )
        };
        format!("<bank total=\"{}\">{}</bank>", bank.len(), each(bank, "", element))
    }),
    spelling("dump.sql", false, |bank| {
        format!(
            "INSERT INTO bank VALUES\n{};\n",
            each(bank, ",\n", |it| format!("({}, '{}')", it.id, it.puzzle))
        )
    }),
];

/// The ways in which a text is saved.
pub const SAVINGS: [fn(&str) -> Vec<u8>; 5] = [
    |text| text.into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| format!("\u{feff}{text}").into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| text.chars().map(|symbol| symbol as u8).collect(),
];
