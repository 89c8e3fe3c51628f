//! `--fix`, `--add`, `--changes` and `--limit`.

use serde_json::{Value, json};
use sudokud_core::grid::{self, Layout, PuzzleRef};
use sudokud_core::solve::{self, Answer, Budget};
use sudokud_samples::Rng;

use super::banks::*;
use crate::support::*;

fn only_solution(line: &str) -> Option<String> {
    let givens = grid::from_line(line).unwrap();
    let answers =
        solve::solve_one(PuzzleRef { givens: &givens, layout: Layout::standard(9) }, Budget::UNLIMITED);
    if let Answer::Unique(solution) = answers.get(0) { Some(grid::to_line(solution)) } else { None }
}

fn with_cell(line: &str, cell: usize, symbol: char) -> String {
    format!("{}{symbol}{}", &line[..cell], &line[cell + 1..])
}

#[test]
fn a_repair_never_gives_a_puzzle_that_lacks_a_clue_of_its_author() {
    let (sound, mut rng) = (entries(400, 1), Rng::new(1));
    let mut text = String::from("id,puzzle,solution\n");
    for entry in &sound {
        let clues: Vec<_> = entry.puzzle.match_indices(char::is_numeric).map(|(cell, _)| cell).collect();
        let (cell, digit) = (clues[rng.below(clues.len())], char::from(b'1' + rng.below(9) as u8));
        let neighbour = if cell % 9 == 0 { cell + 1 } else { cell - 1 };
        let slip = match rng.below(3) {
            0 if !clues.contains(&neighbour) => with_cell(
                &with_cell(&entry.puzzle, cell, '.'),
                neighbour,
                entry.puzzle.as_bytes()[cell].into(),
            ),
            _ => with_cell(&entry.puzzle, cell, digit),
        };
        text += &format!("{},{slip},{}\n", entry.id, entry.solution);
    }
    let scratch = Scratch::with(&[("a.csv", &text)]);
    assert_eq!(scratch.run("export a.csv -o b.csv --fix").code, 0);
    let rows = scratch.table("b.csv");
    for row in &rows {
        let original = sound.iter().find(|it| it.id.to_string() == row["id"]).unwrap();
        assert_eq!([&row["puzzle"], &row["solution"]], [&original.puzzle, &original.solution]);
    }
    assert!(rows.len() > 250 && scratch.read("a.csv") == text, "{}", rows.len());
}

#[test]
fn a_solution_is_not_corrected_if_a_wrong_given_would_explain_it() {
    let bank = entries(3, 1);
    let slips = bank[0]
        .puzzle
        .match_indices(char::is_numeric)
        .flat_map(|(cell, _)| ('1'..='9').map(move |digit| (cell, digit)));
    let mut slips = slips.map(|(cell, digit)| with_cell(&bank[0].puzzle, cell, digit));
    let other_puzzle = slips.find(|it| *it != bank[0].puzzle && only_solution(it).is_some()).unwrap();
    let rows = [
        (&other_puzzle, &*bank[0].solution),
        (&bank[1].puzzle, &bank[0].solution),
        (&bank[2].puzzle, "12345"),
    ];
    let text: String = rows.iter().map(|(puzzle, solution)| format!("{puzzle},{solution}\n")).collect();
    let scratch = Scratch::with(&[("a.csv", &format!("puzzle,solution\n{text}"))]);
    let output = scratch.run("export a.csv -o b.csv --fix");
    assert!(
        output.stdout.contains("Left out 1: 1 wrong_solution.\nRepaired: 2 wrong solutions."),
        "{}",
        output.stdout
    );
    let wanted: String = bank[1..].iter().map(|it| format!("{},{}\n", it.puzzle, it.solution)).collect();
    assert_eq!(scratch.read("b.csv"), format!("puzzle,solution\n{wanted}"));
}

#[test]
fn a_mended_puzzle_is_compared_and_rated_as_any_other() {
    let entry = &entries(6, 1)[5];
    let scratch = Scratch::with(&[(
        "a.txt",
        &format!("{0} {1}\n{2} {1}\n", with_clash(&entry.puzzle), entry.solution, entry.puzzle),
    )]);
    let output = scratch.run("export a.txt -o b.jsonl --fix --add band");
    assert!(output.stdout.contains("1 duplicate.\nRepaired: 1 typo."), "{}", output.stdout);
    let row: Value = serde_json::from_str(&scratch.read("b.jsonl")).unwrap();
    assert!(row["puzzle"] == entry.puzzle && row["band"].is_string());
}

#[test]
fn a_solution_is_missing_only_where_the_file_has_a_place_for_one() {
    let bank = entries(2, 1);
    let [one, other] = [&bank[0], &bank[1]];
    for (name, input, wanted) in [
        ("a.csv", format!("puzzle,answer,by\n{},,A\n{}\n", one.puzzle, other.puzzle), format!("puzzle,answer,by\n{},{},A\n{},{},\n", one.puzzle, one.solution, other.puzzle, other.solution)),
        ("b.csv", format!("id,puzzle\n1,{}\n", one.puzzle), format!("id,puzzle\n1,{}\n", one.puzzle)),
        (
            "a.json",
            json!([{"puzzle": one.puzzle, "solution": null}, {"puzzle": other.puzzle, "solution": other.solution}]).to_string(),
            json!([{"puzzle": one.puzzle, "solution": one.solution}, {"puzzle": other.puzzle, "solution": other.solution}]).to_string(),
        ),
        ("a.xml", format!("<s><puzzle>{}</puzzle><solution/></s>", one.puzzle), format!("<s><puzzle>{}</puzzle><solution>{}</solution></s>", one.puzzle, one.solution)),
        ("a.yaml", format!("- puzzle: '{}'\n  solution:\n", one.puzzle), format!("- puzzle: '{}'\n  solution: '{}'\n", one.puzzle, one.solution)),
    ] {
        let scratch = Scratch::with(&[(name, &input)]);
        let output = scratch.run(&format!("export {name} -o new{name} --fix"));
        assert!(output.code == 0, "{name}: {}{}", output.stdout, output.stderr);
        assert_eq!(scratch.read(format!("new{name}")), wanted);
    }
}

#[test]
fn added_fields_are_read_back_and_added_only_once() {
    let bank = entries(3, 1);
    for spelling in SPELLINGS {
        let (name, scratch) = (spelling.name, Scratch::new());
        scratch.write(name, (spelling.write)(&bank));
        let output = scratch.run(&format!("export {name} -o 1{name} --add solution,rating,band"));
        assert_eq!(output.code, 0, "{name}: {}", output.stderr);
        let (text, is_refused) = (scratch.read(format!("1{name}")), output.stdout.contains("Not added"));
        assert!(
            is_refused != (text.matches("3.3").count() == 3 && text.contains("hard")),
            "{name}: {}{text}",
            output.stdout
        );
        let has_no_place = [
            "titled.txt",
            "walled.ss",
            "book.txt",
            "strings.json",
            "columns.json",
            "keyed.json",
            "code.js",
            "columns.yaml",
            "fenced.md",
            "dump.sql",
        ];
        assert_eq!(is_refused, has_no_place.contains(&name), "{name}: {}", output.stdout);
        scratch.run(&format!("export 1{name} -o 2{name} --add solution,rating,band"));
        assert_eq!(scratch.read(format!("2{name}")), text, "{name}");
        assert_eq!(scratch.run(&format!("check 2{name} --strict")).code, 0, "{text}");
    }
}

#[test]
fn a_field_that_has_a_value_is_not_overwritten() {
    let lines = unique_lines(2, 1);
    let scratch = Scratch::with(&[(
        "=a.csv",
        &format!("\"puzzle\",\"Rating\"\r\n{},9.9\r\n{},\r\n", lines[0], lines[1]),
    )]);
    assert!(
        scratch
            .run("export =a.csv -o b.csv --add source,rating")
            .stdout
            .contains("Added: rating (1 puzzle), source (2 puzzles).")
    );
    assert_eq!(
        scratch.read("b.csv"),
        format!(
            "\"puzzle\",\"Rating\",\"source\"\r\n{},9.9,'=a.csv:2\r\n{},3.3,'=a.csv:3\r\n",
            lines[0], lines[1]
        )
    );
}

#[test]
fn the_list_of_changes_has_each_record_and_its_reason() {
    let mut bank = entries(7, 1);
    bank[1].solution = with_wrong_digit(&bank[1]);
    bank[2].puzzle.truncate(80);
    bank[3] = BankEntry { id: 104, ..bank[0].clone() };
    bank[5].puzzle = with_clash(&bank[5].puzzle);
    let text: String = bank.iter().map(|it| format!("{},{},{}\n", it.id, it.puzzle, it.solution)).collect();
    let scratch = Scratch::with(&[("a.csv", &format!("id,puzzle,solution\n{text}")), ("mine.csv", "my own")]);
    for output in ["b.csv", "b.json", "b/"] {
        assert_eq!(scratch.run(&format!("export a.csv -o {output} --fix --limit 4 --changes c.csv")).code, 0);
        let rows = scratch.table("c.csv");
        let found: Vec<_> =
            rows.iter().map(|row| ["line", "id", "action", "reason"].map(|it| &*row[it]).join(" ")).collect();
        let wanted = [
            "3 102 changed wrong_solution",
            "4 103 left_out malformed",
            "5 104 left_out duplicate",
            "7 106 changed typo",
            "8 107 left_out limit",
        ];
        assert_eq!(found, wanted);
        assert!(
            rows[0]["message"].contains(" was ")
                && rows[1]["message"].contains("80 cells")
                && rows[2]["message"].contains("a.csv:2")
        );
    }
    for changes in ["mine.csv", "a.csv", "d.csv"] {
        assert_eq!(scratch.run(&format!("export a.csv -o d.csv --changes {changes}")).code, 2, "{changes}");
    }
    assert!(
        scratch.read("mine.csv") == "my own"
            && scratch.read("a.csv").ends_with(&text)
            && !scratch.has("d.csv")
    );
    assert!(
        scratch.run("export a.csv -o d.csv --limit 50").stdout.contains("That is 47 short of --limit 50.")
    );
}

#[test]
fn a_sound_answer_that_may_only_be_out_of_order_is_not_replaced() {
    let bank = entries(3, 1);
    let solutions = [0, 2, 1].map(|at| &bank[at].solution);
    let text =
        json!({"puzzles": bank.iter().map(|it| &it.puzzle).collect::<Vec<_>>(), "solutions": solutions})
            .to_string();
    let output = Scratch::with(&[("a.json", &text)]).run("export a.json -o b.json --fix").stdout;
    assert!(output.contains("2 wrong_solution") && !output.contains("Repaired"), "{output}");
}

#[test]
fn a_first_row_with_a_stray_comma_does_not_cost_the_table_its_header() {
    let lines = unique_lines(2, 1);
    let scratch =
        Scratch::with(&[("a.csv", &format!("puzzle,note\n{},hi, there\n{},fine\n", lines[0], lines[1]))]);
    assert!(
        scratch.run("export a.csv -o b.csv --add band").stdout.contains("no place for it: band (1 puzzle)")
    );
    assert_eq!(
        scratch.read("b.csv"),
        format!("puzzle,note,band\n{},hi, there\n{},fine,hard\n", lines[0], lines[1])
    );
}
