//! What a file says besides its grids: grades, ids and solutions.

use serde_json::{Value, json};
use sudokud_core::grid;
use sudokud_samples::{self as sample, Rng};

use crate::support::*;

const BANDS: &str = "[bands]\ngentle = 2.7\n'very tough' = 6.1\n";
/// It is rated 7.4.
const CHAINS: &str = "083020090000800100029300008000098700070000060006740000300006980002005000010030540";

/// Puzzles that need only singles in boxes.
fn gentle(count: usize) -> Vec<String> {
    let mut rng = Rng::new(1);
    let line = |_| {
        let mut givens = sample::full_grid(9, &mut rng);
        // One blank in each box of the diagonal, and a row of them.
        (0..9).chain([30, 60]).for_each(|cell| givens[cell] = 0);
        grid::to_line(&givens)
    };
    (0..count).map(line).collect()
}

/// Puzzles of the built-in band `hard`.
fn tough(count: usize) -> Vec<String> {
    unique_lines(count, 2)
}

fn table(rows: impl IntoIterator<Item = (String, &'static str)>) -> String {
    (1..).zip(rows).fold("id,puzzle,difficulty\n".into(), |text, (id, (line, grade))| {
        format!("{text}{id},{line},{grade}\n")
    })
}

fn graded(lines: Vec<String>, grade: &'static str) -> Vec<(String, &'static str)> {
    lines.into_iter().map(|line| (line, grade)).collect()
}

fn items(report: &Value) -> Vec<String> {
    let problems = report["problems"].as_array().unwrap().iter();
    problems.map(|problem| format!("{}:{}", problem["item"], problem["kind"].as_str().unwrap())).collect()
}

/// Three puzzles, of which the second is tough and is called gentle, in each way of stating a grade.
fn misgraded_banks() -> Vec<(&'static str, String)> {
    let ([a, c], b) = (<[String; 2]>::try_from(gentle(2)).unwrap(), tough(1).remove(0));
    let each = |write: &dyn Fn(usize, &str) -> String| {
        [&a, &b, &c].iter().enumerate().map(|(at, line)| write(at + 1, line)).collect::<String>()
    };
    let rows = |line: &str| (0..9).map(|row| format!("{}\n", &line[9 * row..][..9])).collect::<String>();
    vec![
        ("a.csv", table(graded(vec![a.clone(), b.clone(), c.clone()], "Gentle"))),
        (
            "a.jsonl",
            each(&|id, line| {
                format!("{}\n", json!({"id": id, "puzzle": line, "rating": 9.9, "level": "gentle"}))
            }),
        ),
        (
            "a.json",
            json!([&a, &b, &c].map(|line| json!({"puzzle": line, "meta": {"difficultyLevel": "GENTLE"}})))
                .to_string(),
        ),
        (
            "a.xml",
            format!("<all>{}</all>", each(&|_, line| format!("<game grade=\"gentle\" data=\"{line}\"/>"))),
        ),
        ("a.yaml", each(&|id, line| format!("- id: {id}\n  puzzle: '{line}'\n  level: gentle\n"))),
        ("after.txt", each(&|_, line| format!("{line} gentle\n"))),
        ("before.txt", each(&|_, line| format!("gentle {line}\n"))),
        // `--fix` cannot edit the rest.
        ("titles.txt", each(&|id, line| format!("Puzzle {id} (gentle)\n{}\n", rows(line)))),
        ("below.txt", each(&|_, line| format!("{}Level: gentle\n\n", rows(line)))),
        ("heading.txt", format!("Gentle puzzles\n{}", each(&|_, line| format!("{line}\n")))),
        ("key.json", json!({"gentle": [a, b, c]}).to_string()),
    ]
}

#[test]
fn a_grade_that_is_not_the_band_fails_however_it_is_stated() {
    for (name, text) in misgraded_banks() {
        let scratch = Scratch::with(&[(name, &text), ("s.toml", BANDS)]);
        let output = scratch.run(&format!("--config s.toml check {name} --rate --json"));
        assert_eq!((output.code, items(&output.json())), (1, vec!["2:wrong_grade".into()]), "{name}");
        assert_eq!(output.json()["census"]["bands"], json!({"gentle": 2, "very tough": 1}));
        assert_eq!(scratch.run(&format!("--config s.toml check {name} --strict")).code, 0, "{name}");
    }
}

#[test]
fn a_wrong_grade_is_corrected_or_its_puzzle_is_left_out() {
    for (at, (name, text)) in misgraded_banks().into_iter().enumerate() {
        for target in [format!("new-{name}"), "new.tsv".into()] {
            let scratch = Scratch::with(&[(name, &text), ("s.toml", BANDS)]);
            let output =
                scratch.run(&format!("--config s.toml export {name} -o {target} --fix --changes c.csv"));
            assert_eq!(output.code, 0, "{name}: {}{}", output.stdout, output.stderr);
            let report = scratch.run(&format!("--config s.toml check {target} --rate --json")).json();
            let puzzles = if at < 7 || target == "new.tsv" { 3 } else { 2 };
            assert_eq!(
                (&report["status"], &report["counts"]["puzzles"]),
                (&"ok".into(), &puzzles.into()),
                "{name} to {target}: {}",
                scratch.read(&target)
            );
            assert_eq!(scratch.table("c.csv").len(), 1, "{name}");
        }
    }
    let (name, text) = misgraded_banks().remove(0);
    let scratch = Scratch::with(&[(name, &text), ("s.toml", BANDS)]);
    scratch.run("--config s.toml export a.csv -o b.csv --fix");
    assert_eq!(
        scratch.read("b.csv"),
        text.replace(&format!("{},Gentle", tough(1)[0]), &format!("{},very tough", tough(1)[0]))
    );
}

#[test]
fn puzzles_with_no_grade_to_check_are_counted_and_a_book_keeps_a_bank_s_own_grades() {
    let rows = [graded(gentle(1), "gentle"), graded(tough(2), "")].concat();
    let scratch = Scratch::with(&[("a.csv", &table(rows)), ("s.toml", BANDS)]);
    assert!(
        scratch
            .run("--config s.toml check a.csv --rate")
            .stdout
            .contains("No stated grade was checked for 2 puzzles")
    );
    scratch.run("export a.csv -o book.html");
    assert!(
        scratch.read("book.html").contains("1</b><span>gentle")
            && scratch.read("book.html").contains("2</b><span>hard")
    );
}

#[test]
fn a_long_table_has_every_grade_checked() {
    let mut rows = graded(gentle(3000), "gentle");
    (rows[1500].1, rows[2999].1) = ("tough", "3");
    let scratch = Scratch::with(&[("a.csv", &table(rows)), ("s.toml", BANDS)]);
    assert_eq!(
        items(&scratch.run("--config s.toml check a.csv --rate --json").json()),
        ["1501:wrong_grade", "3000:wrong_grade"]
    );
}

#[test]
fn bands_hold_in_filters_added_fields_and_folders_and_a_puzzle_may_be_above_them() {
    let text = format!("puzzle,tier\n{},gentle\n{},gentle\n{CHAINS},very tough\n", gentle(1)[0], tough(1)[0]);
    let settings =
        "rate = true\n[folder.house]\ngrade_field = 'tier'\nbands = { gentle = 2.7, 'very tough' = 6.1 }";
    let scratch = Scratch::with(&[
        ("inbox/a.csv", &text),
        ("inbox/house/a.csv", &text),
        ("s.toml", BANDS),
        ("d.toml", settings),
    ]);
    scratch.run("--config d.toml --once");
    let bands = |name: &str| {
        scratch
            .table(&format!("outbox/{name}.results.csv"))
            .iter()
            .map(|row| format!("{}:{}", row["band"], row["kinds"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(bands("a.csv"), ["easy:", "hard:", "expert:"]);
    assert_eq!(bands("house/a.csv"), ["gentle:", "very tough:wrong_grade", ":wrong_grade"]);
    assert!(scratch.read("outbox/house/a.csv.error.txt").contains("above all the bands"));

    scratch.run("--config s.toml export inbox/a.csv -o b.csv --band Very_Tough --add band");
    assert_eq!(scratch.read("b.csv"), format!("puzzle,tier,band\n{},gentle,very tough\n", tough(1)[0]));
    for (line, words) in [
        ("--config s.toml export inbox/a.csv -o c.csv --band easy", "use one of: gentle, very tough"),
        ("check inbox/a.csv --rate --grade-field teir", "matches no column"),
        ("SUDOKUD_BANDS=a=3,b=3 check inbox/a.csv", "different ratings"),
        ("SUDOKUD_BANDS=a=30 check inbox/a.csv", "from 0 to 10"),
    ] {
        let output = scratch.run(line);
        assert!(output.code == 2 && output.stderr.contains(words), "{line}: {}", output.stderr);
    }
    scratch.write("s.toml", format!("{BANDS}workers = 2"));
    assert!(
        scratch.run("--config s.toml check inbox/a.csv").stderr.contains("move it above the line [bands]")
    );
}

#[test]
fn a_file_s_own_scale_is_drawn_and_fitted_and_what_is_far_from_it_is_odd() {
    for [low, high] in [["<i>mild", "spicy"], ["★", "★★★"], ["1", "5"]] {
        let mut rows = [graded(gentle(12), low), graded(tough(12), high)].concat();
        rows[3].0 = CHAINS.into();
        let scratch = Scratch::with(&[("a.csv", &table(rows))]);
        let output = scratch.run("check a.csv --rate --json --html r.html");
        assert_eq!((output.code, items(&output.json())), (0, vec!["4:odd_grade".into()]));
        assert_eq!(output.json()["grades"][0]["suggested_bands"], json!({low: 1.0, high: 10.0}));
        let page = scratch.read("r.html");
        assert!(page.contains("11 puzzles rated 1.0") && page.contains("[bands]") && !page.contains("<i>"));
        assert_eq!(scratch.run("check a.csv --rate --strict").code, 1);

        // The suggestion works as it is printed.
        let text = scratch.run("check a.csv --rate").stdout;
        scratch.write("s.toml", text[text.find("[bands]").unwrap()..].split("\n\n").next().unwrap());
        assert_eq!(
            items(&scratch.run("--config s.toml check a.csv --rate --json").json()),
            ["4:wrong_grade"]
        );
    }
}

fn bank_with_slips(repeats_at: usize, lacks_at: usize) -> String {
    let row = |(at, line): (usize, String)| {
        let solution = if at == lacks_at { String::new() } else { solution_of(&line) };
        format!("p{},{line},{solution}\n", if at == repeats_at { 0 } else { at })
    };
    format!(
        "id,puzzle,solution\n{}",
        unique_lines(3000, 1).into_iter().enumerate().map(row).collect::<String>()
    )
}

#[test]
fn a_repeated_id_and_a_missing_solution_are_warnings_in_a_run_and_in_a_merge() {
    let scratch = Scratch::with(&[("a.csv", &bank_with_slips(2500, 0))]);
    let output = scratch.run("check a.csv --json");
    assert_eq!(
        (output.code, items(&output.json())),
        (0, ["1:missing_solution", "2501:repeated_id"].map(String::from).into())
    );
    assert!(output.json()["problems"][1]["message"].as_str().unwrap().contains("a.csv:2"));
    assert_eq!(scratch.run("check a.csv --strict").code, 1);
    (1..=2)
        .for_each(|shard| drop(scratch.run(&format!("check a.csv --shard {shard}/2 --results {shard}.csv"))));
    assert_eq!(scratch.run("merge 1.csv 2.csv --json").stdout, output.stdout);
}

#[test]
fn under_strict_a_baseline_tells_new_slips_from_old_ones() {
    let scratch = Scratch::with(&[("a.csv", &bank_with_slips(5, 7)), ("s.toml", BANDS)]);
    scratch.run("check a.csv --results old.csv");
    let news = |options: &str| {
        let report = scratch.run(&format!("{options} --baseline old.csv --json")).json();
        (report["baseline"]["newly_broken"]["count"].as_u64().unwrap(), report["status"] == "ok")
    };
    assert_eq!(news("check a.csv --strict"), (0, true));
    scratch.write("a.csv", bank_with_slips(5, 8));
    assert_eq!([news("check a.csv --strict"), news("check a.csv")], [(1, false), (0, true)]);

    scratch.write("a.csv", table(graded(tough(3), "gentle")));
    scratch.run("check a.csv --results old.csv");
    assert_eq!(news("--config s.toml check a.csv --rate --results new.csv"), (3, false));
    scratch.rename("new.csv", "old.csv");
    assert_eq!(news("--config s.toml check a.csv --rate"), (0, true));
}

#[test]
fn titles_and_numbers_within_chapters_are_no_repeated_ids() {
    let lines = unique_lines(4, 1);
    let with = |ids: [&str; 4]| {
        ids.iter()
            .zip(&lines)
            .map(|(id, line)| json!({"name": id, "puzzle": line}))
            .collect::<Value>()
            .to_string()
    };
    for ids in [
        ["Easy", "Easy", "Hard", "Expert"],
        ["1", "2", "1", "2"],
        ["Puzzle 1", "Puzzle 2", "Puzzle 1", "Puzzle 2"],
        ["By Ann", "By Ann", "By Bo", "x"],
    ] {
        assert_eq!(Scratch::with(&[("a.json", &with(ids))]).run("check a.json --strict").code, 0, "{ids:?}");
    }
    for header in ["id", "Puzzle No", "Puzzle #", "Ref"] {
        for (ids, item) in [(["1", "2", "3", "2"], 4), (["1", "2", "1", "2"], 3)] {
            let rows: String = ids.iter().zip(&lines).map(|(id, line)| format!("{id},{line}\n")).collect();
            let report = Scratch::with(&[("a.csv", &format!("{header},Puzzle\n{rows}"))])
                .run("check a.csv --json")
                .json();
            assert_eq!(items(&report), [format!("{item}:repeated_id")], "{header}");
        }
    }
    for yaml in ["- id: ID\n  puzzle: 'GRID'\n", "- grid: 'GRID'\n  id: ID\n"] {
        let record = |(id, line): (&&str, &String)| yaml.replace("GRID", line).replace("ID", id);
        let text: String = ["a1", "a2", "a3", "a2"].iter().zip(&lines).map(record).collect();
        assert_eq!(
            items(&Scratch::with(&[("a.yaml", &text)]).run("check a.yaml --json").json()),
            ["4:repeated_id"],
            "{yaml}"
        );
    }
    assert_eq!(
        Scratch::with(&[("a.json", &with(["1", "2", "3", "2"]))]).run("check a.json --strict").code,
        1
    );
}

#[test]
#[ignore = "needs the reference data in ../shared"]
fn banks_that_were_graded_on_other_scales_get_no_flood() {
    let scratch = crate::shared_data::data();
    let (puzzles, ratings) =
        (scratch.read("data/bench/minimal.txt"), scratch.read("data/ratings/minimal-se.txt"));
    let rated =
        |(line, rating): (&str, &str)| format!("{line},{}\n", rating.split_whitespace().last().unwrap());
    scratch.write(
        "se.csv",
        format!("puzzle,rating\n{}", puzzles.lines().zip(ratings.lines()).map(rated).collect::<String>()),
    );
    // Many publishers grade by the number of clues, which says little.
    let by_clues = |line: &str| {
        format!(
            "{line},{}\n",
            ["hard", "medium", "easy"]
                [(line[..81].matches(|it| ('1'..='9').contains(&it)).count().clamp(24, 26)) - 24]
        )
    };
    scratch
        .write("clues.csv", format!("puzzle,level\n{}", puzzles.lines().map(by_clues).collect::<String>()));
    for name in [
        "se.csv",
        "clues.csv",
        "data/ratings/exchange-diabolical.txt",
        "data/formats/tools/qqwing-csv-stats.csv",
    ] {
        let report = scratch.run(&format!("check {name} --rate --json")).json();
        let [odd, puzzles] = ["odd_grade", "puzzles"].map(|key| report["counts"][key].as_u64().unwrap_or(0));
        println!("{name}: {odd} odd grades among {puzzles}");
        assert!(
            odd * 100 <= puzzles && report["grades"][0]["ratings"].as_object().unwrap().len() > 2,
            "{name}"
        );
    }
}
