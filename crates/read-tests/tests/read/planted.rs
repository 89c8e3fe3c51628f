//! The reader's promise as a property: one fault that is planted among good puzzles is always reported,
//! whatever the container, the names, the position and the size.

use super::*;
use sudokud_samples as sample;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    Invalid,
    WrongSolution,
    Rule,
}

struct Planted {
    id: String,
    givens: String,
    solution: String,
    /// A key and a value.
    rule: Option<(&'static str, &'static str)>,
}

/// The names that one document uses.
struct Names {
    puzzle: &'static str,
    solution: &'static str,
    list: &'static str,
    title: &'static str,
}

const PUZZLE_KEYS: &[&str] = &[
    "puzzle",
    "Quiz",
    "grid",
    "board",
    "current",
    "notes",
    "map",
    "Harrow",
    "p",
    "startGrid",
    "state",
    "hard",
    "data",
];
const SOLUTION_KEYS: &[&str] = &["solution", "Answer", "solved", "solution_grid", "target", "Lösung"];
const LIST_KEYS: &[&str] =
    &["puzzles", "items", "history", "candidates", "groups", "Marrow", "week", "saved"];
const TITLES: &[&str] = &["Puzzle", "Grid", "No.", "Monday", "Narrow escape", "Level", "Step", "Notes"];
const IDS: &[&str] = &["", "#", "p-", "No #", "2026-01-", "C#", "é"];
const RULES: &[(&str, &str)] = &[
    ("variant", "killer"),
    ("Rules", "diagonal"),
    ("constraints", "frobnicate"),
    ("antiKnight", "true"),
    ("type", "windoku"),
];

fn pick<T: Copy>(items: &[T], rng: &mut Rng) -> T {
    items[rng.below(items.len())]
}

fn join(puzzles: &[Planted], between: &str, write: impl Fn(usize, &Planted) -> String) -> String {
    puzzles.iter().enumerate().map(|(index, it)| write(index + 1, it)).collect::<Vec<_>>().join(between)
}

impl Planted {
    fn rule(&self, write: impl Fn(&str, &str) -> String) -> String {
        self.rule.map_or(String::new(), |(key, value)| write(key, value))
    }

    fn object(&self, names: &Names, spell: impl Fn(&str) -> String) -> String {
        let rule = self.rule(|key, value| format!(r#", "{key}": ["{value}"]"#));
        let (givens, solution) = (spell(&self.givens), spell(&self.solution));
        format!(
            r#"{{"{}": {givens}, "id": {:?}, "{}": {solution}{rule}}}"#,
            names.puzzle, self.id, names.solution
        )
    }
}

/// The rule of one puzzle, declared for the whole document.
fn any_rule(puzzles: &[Planted], write: impl Fn(&str, &str) -> String) -> String {
    puzzles.iter().map(|it| it.rule(&write)).collect()
}

fn quoted(grid: &str) -> String {
    format!("{grid:?}")
}

fn table(puzzles: &[Planted], names: &Names) -> Vec<Vec<String>> {
    let key = puzzles.iter().find_map(|it| it.rule).map_or("remark", |rule| rule.0);
    let row = |it: &Planted| {
        vec![it.id.clone(), it.givens.clone(), it.solution.clone(), it.rule(|_, value| value.into())]
    };
    [["id", names.puzzle, names.solution, key].map(String::from).into()]
        .into_iter()
        .chain(puzzles.iter().map(row))
        .collect()
}

type Container = fn(&[Planted], &Names) -> Vec<u8>;

const CONTAINERS: &[(&str, Container)] = &[
    ("lines", |all, _| {
        join(all, "\n", |_, it| {
            format!(
                "{}{} {} {}",
                it.rule(|key, value| format!("# {key}: {value}\n")),
                it.id,
                it.givens,
                it.solution
            )
        })
        .into()
    }),
    ("labelled lines", |all, names| {
        join(all, "\n", |_, it| {
            format!(
                "{}: {}\n{}: {}\n{}",
                names.puzzle,
                it.givens,
                names.solution,
                it.solution,
                it.rule(|key, value| format!("{key}: {value}\n"))
            )
        })
        .into()
    }),
    ("lines, then answers", |all, _| {
        let rule = any_rule(all, |key, value| format!("{key} = {value}\n"));
        format!(
            "{}\n\nSolutions\n{}\n{rule}",
            join(all, "\n", |_, it| it.givens.clone()),
            join(all, "\n", |_, it| it.solution.clone())
        )
        .into()
    }),
    ("titled grids, then answers", |all, names| {
        let puzzles = join(all, "\n", |number, it| {
            format!(
                "{}{} {number}\n{}",
                it.rule(|key, value| format!("% {key}: {value}\n")),
                names.title,
                block(&it.givens)
            )
        });
        format!(
            "{puzzles}\n{}",
            join(all, "", |number, it| format!("Answer {number}\n{}", block(&it.solution)))
        )
        .into()
    }),
    ("csv", |all, names| {
        table(all, names).iter().map(|row| row.join(",") + "\r\n").collect::<String>().into()
    }),
    ("quoted csv", |all, names| {
        table(all, names).iter().map(|row| format!("\"{}\"\n", row.join("\";\""))).collect::<String>().into()
    }),
    ("yaml", |all, names| {
        let item = |_, it: &Planted| {
            let rule = it.rule(|key, value| format!("\n    {key}: {value}"));
            format!(
                "  - id: {:?}\n    {}: {}\n    {}: {}{rule}",
                it.id, names.puzzle, it.givens, names.solution, it.solution
            )
        };
        format!("{}:\n{}\n", names.list, join(all, "\n", item)).into()
    }),
    ("sql", |all, names| {
        let row = |number, it: &Planted| {
            format!(
                "INSERT INTO {} VALUES ({number}, '{}', '{}', '{}');",
                names.list,
                it.givens,
                it.solution,
                it.rule(|_, _| "killer".into())
            )
        };
        format!("BEGIN;\n{}\nCOMMIT;\n", join(all, "\n", row)).into()
    }),
    ("json lines", |all, names| join(all, "\n", |_, it| it.object(names, quoted)).into()),
    ("prompts", |all, names| {
        join(all, "\n", |_, it| {
            it.object(names, |grid| quoted(&format!("Here it is:\n{}Thank you.", block(grid))))
        })
        .into()
    }),
    ("json", |all, names| {
        format!(
            r#"{{"{}": [{}], "name": "{}"}}"#,
            names.list,
            join(all, ",\n", |_, it| it.object(names, quoted)),
            names.title
        )
        .into()
    }),
    ("json of numbers", |all, names| {
        format!(
            "[{}]",
            join(all, ",", |_, it| it.object(names, |grid| format!(
                "{:?}",
                cells_of(&grid.replace('.', "0"), String::from)
            )
            .replace('"', "")))
        )
        .into()
    }),
    ("json lists", |all, names| {
        let (puzzles, solutions) =
            (join(all, ",", |_, it| quoted(&it.givens)), join(all, ",", |_, it| quoted(&it.solution)));
        let rule = any_rule(all, |key, value| format!(r#", "{key}": "{value}""#));
        format!(r#"{{"{}": [{puzzles}], "{}": [{solutions}]{rule}}}"#, names.list, names.solution).into()
    }),
    ("json maps", |all, names| {
        let map = |grid: fn(&Planted) -> &str| {
            join(all, ",", |number, it| format!(r#""{} {number}": "{}""#, names.title, grid(it)))
        };
        let rule = any_rule(all, |key, value| format!(r#""meta": {{"{key}": "{value}"}}, "#));
        format!(
            r#"{{{rule}"{}": {{{}}}, "{}": {{{}}}}}"#,
            names.solution,
            map(|it| &it.solution),
            names.list,
            map(|it| &it.givens)
        )
        .into()
    }),
    ("xml", |all, names| {
        let element = |_, it: &Planted| {
            let rule = it.rule(|key, value| format!("<{key}>{value}</{key}>"));
            format!(
                "<item id='{}' {}='{}'><{4}>{}</{4}>{rule}</item>",
                it.id, names.puzzle, it.givens, it.solution, names.solution
            )
        };
        format!("<{0}>{1}</{0}>", names.list, join(all, "\n", element)).into()
    }),
    ("html", |all, names| {
        let rows: String =
            table(all, names).iter().map(|row| format!("<tr><td>{}\n", row.join("<td>"))).collect();
        format!("<html><h1>{}</h1><table>{rows}</table>", names.title).into()
    }),
    ("a table on a second sheet", |all, names| {
        workbook_of(&[("About", &[vec![names.title.into()]]), (names.list, &table(all, names))])
    }),
    ("sheets of grids", |all, names| {
        let sheet = |title: &str, grid: fn(&Planted) -> &str| {
            let titled = |(index, it): (usize, &Planted)| {
                [vec![vec![format!("{title} {}", index + 1)]], sheet_cells(grid(it)), vec![vec![]]].concat()
            };
            all.iter().enumerate().flat_map(titled).collect::<Vec<_>>()
        };
        let about = [vec![any_rule(all, |key, value| format!("{key}: {value}"))]];
        workbook_of(&[
            (names.list, &sheet(names.title, |it| &it.givens)),
            (names.solution, &sheet("No.", |it| &it.solution)),
            ("About", &about),
        ])
    }),
];

fn plant(fault: Fault, count: usize, position: usize, rng: &mut Rng) -> Vec<Planted> {
    let (full, prefix) = (sample::full_grid(9, rng), pick(IDS, rng));
    let mut make = |index: usize| {
        let solution = sample::disguise(&full, 9, rng);
        let mut givens = sample::keep_clues(&solution, 30, rng);
        // A sheet does not show where a grid lies that has an empty row or column at its edge.
        (givens[0], givens[80]) = (solution[0], solution[80]);
        Planted {
            id: format!("{prefix}{index}"),
            givens: grid::to_line(&givens),
            solution: grid::to_line(&solution),
            rule: None,
        }
    };
    let mut puzzles: Vec<_> = (1..=count).map(&mut make).collect();
    let planted = &mut puzzles[position];
    match fault {
        Fault::Invalid => planted.givens.replace_range(1..2, &planted.solution[..1]),
        Fault::WrongSolution if rng.below(2) == 0 => planted.solution = relabelled(&planted.solution, 1),
        Fault::WrongSolution => {
            planted.solution.replace_range(40..41, &relabelled(&planted.solution[40..41], 1))
        }
        Fault::Rule => planted.rule = Some(pick(RULES, rng)),
    }
    puzzles
}

fn assert_always_reported(fault: Fault) {
    let mut rng = Rng::new(fault as u64 + 1);
    for (index, (container, write)) in CONTAINERS.iter().enumerate() {
        // The sizes lie on both sides of each at which the reader changes its method. Each container is
        // large for one of the faults, which keeps the test quick.
        let large = if index % 3 == fault as usize {
            pick(&[701, 1025, 1 + rng.below(5000), 5000], &mut rng)
        } else {
            66
        };
        for count in [1, 1, 2, 2, 3, 4 + rng.below(60), 64, 65, large] {
            let names = Names {
                puzzle: pick(PUZZLE_KEYS, &mut rng),
                solution: pick(SOLUTION_KEYS, &mut rng),
                list: pick(LIST_KEYS, &mut rng),
                title: pick(TITLES, &mut rng),
            };
            let position = pick(&[0, count - 1, rng.below(count), rng.below(count)], &mut rng);
            let puzzles = plant(fault, count, position, &mut rng);
            let bytes = write(&puzzles, &names);
            let start = String::from_utf8_lossy(&bytes[..bytes.len().min(600)]).into_owned();
            let case = format!(
                "{container}: number {position} of {count}, under {} and {}\n{start}",
                names.puzzle, names.solution
            );
            let found = match rng.below(6) {
                0 => read(zip(&[("a/b.dat", bytes)])),
                1 => read(gzip(&bytes)),
                _ => read(bytes),
            };
            assert_eq!(found.len(), count, "{case}\n{:?}", found.iter().find(|it| !it.faults.is_empty()));
            if fault == Fault::Rule {
                let is_refused =
                    |it: &Read| it.faults.iter().any(|note| note.fault.to_string().contains("extra rule"));
                let is_flagged =
                    found[position].warnings.contains(&WarningKind::PossibleVariant) && *container == "sql";
                // In text, a declaration with no puzzle after it is about the last one.
                let position = if *container == "lines, then answers" { count - 1 } else { position };
                let is_applied = !found[position].rules.is_empty();
                assert!(
                    is_applied || is_refused(&found[position]) || is_flagged,
                    "{case}\n{:?}",
                    found[position]
                );
                continue;
            }
            // The pipeline finds the fault, if the reader hands on every grid as it was written.
            for (found, planted) in found.iter().zip(&puzzles) {
                assert_eq!(
                    (&found.givens, found.stated.as_ref()),
                    (&planted.givens, Some(&planted.solution)),
                    "{case}\n{found:?}"
                );
                assert_eq!(found.warnings, [], "{case}");
            }
        }
    }
}

#[test]
fn an_invalid_puzzle_is_always_read() {
    assert_always_reported(Fault::Invalid);
}

#[test]
fn a_wrong_solution_always_stays_with_its_puzzle() {
    assert_always_reported(Fault::WrongSolution);
}

#[test]
fn a_declared_rule_is_always_reported() {
    assert_always_reported(Fault::Rule);
}

/// The text without those ranges.
fn without(text: &str, ranges: &[InputRange]) -> String {
    let mut line = 1;
    let is_kept = |&(offset, symbol): &(usize, char)| {
        let has_it = |range: &InputRange| match range {
            InputRange::Bytes(bytes) => bytes.contains(&(offset as u64)),
            _ => range.lines().contains(&line),
        };
        let is_kept = !ranges.iter().any(has_it);
        line += u64::from(symbol == '\n');
        is_kept
    };
    text.char_indices().filter(is_kept).map(|(_, symbol)| symbol).collect()
}

#[test]
fn cutting_out_the_ranges_of_a_puzzle_leaves_just_the_others() {
    let mut rng = Rng::new(7);
    let names = Names { puzzle: "puzzle", solution: "solution", list: "puzzles", title: "Puzzle" };
    let grids = |entries: Vec<Read>| entries.into_iter().map(|it| (it.givens, it.stated)).collect::<Vec<_>>();
    for (container, write) in CONTAINERS {
        for count in [3, 4 + rng.below(60), 66, 720] {
            let position = pick(&[0, count - 1, rng.below(count), rng.below(count)], &mut rng);
            let Ok(text) =
                String::from_utf8(write(&plant(Fault::Invalid, count, position, &mut rng), &names))
            else {
                continue;
            };
            let mut entries = read(&text);
            let rest = without(&text, &entries.remove(position).ranges);
            assert!(
                grids(read(&rest)) == grids(entries),
                "{container}: number {position} of {count}\n{rest:.900}"
            );
            // A record goes as a whole, with its id.
            let ids = |text: &str| text.matches("\"id\":").count() + text.matches("<item ").count();
            assert_eq!(ids(&rest), ids(&text).saturating_sub(1), "{container}");
        }
    }
}

#[test]
fn a_grid_on_a_sheet_knows_its_cells() {
    let beside =
        |row: Vec<String>| [vec![String::new(); 2], row.clone(), vec![String::new(); 28], row].concat();
    let rows: Vec<_> = sheet_cells(LINE).into_iter().map(beside).collect();
    let found = read(workbook(&[vec![Vec::new(); 3], rows].concat()));
    let ranges: Vec<_> = found.into_iter().flat_map(|entry| entry.ranges).collect();
    assert_eq!(ranges, [2..11, 39..48].map(|columns| InputRange::Cells { rows: 4..13, columns }));
}
