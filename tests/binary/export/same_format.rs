//! With the same extension in and out, a file comes back as it was, less what fails.

use sudokud_samples::Rng;

use super::banks::*;
use crate::support::*;

#[track_caller]
fn assert_exports_as(name: &str, input: &[u8], options: &str, wanted: &[u8]) {
    let scratch = Scratch::new();
    scratch.write(name, input);
    let output = scratch.run(&format!("export {name} -o new-{name} {options}"));
    let found = std::fs::read(scratch.path(format!("new-{name}"))).unwrap_or_default();
    assert_eq!(output.code, 0, "{name}: {}{}", output.stdout, output.stderr);
    let start = found.iter().zip(wanted).take_while(|(one, other)| one == other).count().saturating_sub(100);
    let shown =
        |bytes: &[u8]| String::from_utf8_lossy(&bytes[start..bytes.len().min(start + 300)]).into_owned();
    assert!(found == wanted, "{name}, from byte {start}:\n{:?}\nand not\n{:?}", shown(&found), shown(wanted));
}

#[test]
fn any_bank_comes_back_as_its_good_records() {
    let mut rng = Rng::new(1);
    for spelling in SPELLINGS {
        for (seed, count) in (0..).zip([2, 3, 5, 9, 90]) {
            let (sound, save, name) =
                (entries(count, seed), SAVINGS[rng.below(SAVINGS.len())], spelling.name);
            let [all, good] = damaged(&sound, spelling, &mut rng).map(|bank| save(&(spelling.write)(&bank)));
            assert_exports_as(name, &all, "", &good);
            // So a sound file equals its export, and a second export changes nothing.
            assert_exports_as(name, &good, "--fix", &good);
            let scratch = Scratch::new();
            scratch.write(name, &good);
            assert_eq!(scratch.run(&format!("check {name} --strict")).code, 0, "{name} {seed}");
        }
    }
}

#[test]
fn a_long_text_is_cut_alike_across_its_windows() {
    let (sound, mut rng) = (entries(3500, 1), Rng::new(2));
    for spelling in SPELLINGS.iter().filter(|it| ["counted.sdm", "walled.ss", "table.csv"].contains(&it.name))
    {
        let [all, good] =
            damaged(&sound, spelling, &mut rng).map(|bank| (spelling.write)(&bank).replace('\n', "\r\n"));
        assert_exports_as(spelling.name, all.as_bytes(), "", good.as_bytes());
    }
}

#[test]
fn every_certain_repair_is_made_in_the_file_s_own_spelling() {
    for spelling in SPELLINGS.iter().filter(|it| it.states_solutions) {
        let sound = entries(6, 1);
        let mut spoiled = sound.clone();
        spoiled[1].solution = with_wrong_digit(&sound[1]);
        spoiled[5].puzzle = with_clash(&sound[5].puzzle);
        let [spoiled, sound] = [spoiled, sound].map(|bank| (spelling.write)(&bank));
        assert_exports_as(spelling.name, spoiled.as_bytes(), "--fix", sound.as_bytes());
    }
}

/// In both texts, `A`, `B` and `C` in angle brackets stand for sound puzzles, and `X` for a broken one.
#[track_caller]
fn assert_cut(name: &str, input: &str, wanted: &str) {
    let lines = unique_lines(4, 1);
    let grids = [("‹A›", &lines[0]), ("‹B›", &lines[1]), ("‹C›", &lines[2]), ("‹X›", &with_clash(&lines[3]))];
    let [input, wanted] = [input, wanted]
        .map(|text| grids.iter().fold(text.to_owned(), |text, (mark, grid)| text.replace(mark, grid)));
    assert_exports_as(name, input.as_bytes(), "", wanted.as_bytes());
}

#[test]
fn a_record_with_several_puzzles_loses_only_the_broken_one() {
    assert_cut("a.csv", "day,easy,hard\n1,‹A›,‹X›\n2,‹B›,‹C›\n", "day,easy,hard\n1,‹A›,\n2,‹B›,‹C›\n");
    assert_cut("a.txt", "‹X› ‹A›\n‹B› ‹B› ‹C›\n", "‹A›\n‹B› ‹C›\n");
    assert_cut("a.json", r#"[{"day": 1, "easy": "‹A›", "hard": "‹X›"}]"#, r#"[{"day": 1, "easy": "‹A›"}]"#);
    assert_cut(
        "a.jsonl",
        "{\"set\": [\"‹X›\", \"‹A›\"]}\n{\"set\": [\"‹B›\"]}\n",
        "{\"set\": [\"‹A›\"]}\n{\"set\": [\"‹B›\"]}\n",
    );
    assert_cut("a.yaml", "puzzles: [\"‹A›\", \"‹X›\"]\n", "puzzles: [\"‹A›\"]\n");
    assert_cut("a.yaml", "- easy: ‹X›\n  hard: ‹A›\n- easy: ‹B›\n", "- hard: ‹A›\n- easy: ‹B›\n");
    assert_cut("a.xml", "<puzzles>\n ‹A›\n ‹X›\n ‹B›\n</puzzles>", "<puzzles>\n ‹A›\n ‹B›\n</puzzles>");
}

#[test]
fn grids_side_by_side_are_cut_apart() {
    let lines = unique_lines(3, 1);
    let beside = |grids: &[&str], between: &str| -> String {
        (0..9)
            .map(|row| {
                grids.iter().map(|grid| &grid[9 * row..9 * row + 9]).collect::<Vec<_>>().join(between) + "\n"
            })
            .collect()
    };
    let (input, wanted) = (
        beside(&[&lines[0], &with_clash(&lines[1]), &lines[2]], "    "),
        beside(&[&lines[0], &lines[2]], "    "),
    );
    assert_exports_as("a.txt", input.as_bytes(), "", wanted.as_bytes());
}

#[test]
fn comments_and_odd_line_ends_stay() {
    assert_cut("a.txt", "‹A›\r‹X›\r# mine\r‹B›", "‹A›\r# mine\r‹B›");
    assert_cut("a.json", "[\n \"‹A›\", // first\n // next\n \"‹X›\"\n]", "[\n \"‹A›\" // first\n // next\n]");
    assert_cut("a.yaml", "---\nid: 1\npuzzle: ‹X›\n---\nid: 2\npuzzle: ‹A›\n", "---\nid: 2\npuzzle: ‹A›\n");
    assert_cut(
        "a.yaml",
        "days:\n  monday:\n    puzzle: ‹X›\n    by: A\n  # keep\n  friday:\n    puzzle: ‹A›\n",
        "days:\n  # keep\n  friday:\n    puzzle: ‹A›\n",
    );
}

#[test]
fn bytes_that_are_not_utf8_stay_too() {
    let lines = unique_lines(2, 1);
    let text = |grids: &[&str]| {
        let records: Vec<_> =
            grids.iter().map(|grid| format!("{{\"by\": \"~\", \"puzzle\": \"{grid}\"}}")).collect();
        let text = format!("{{\"é\": \"{}\", \"puzzles\": [{}]}}", "e".repeat(2000), records.join(","));
        text.bytes().map(|byte| if byte == b'~' { 0xff } else { byte }).collect::<Vec<_>>()
    };
    assert_exports_as(
        "a.json",
        &text(&[&lines[0], &with_clash(&lines[1]), &lines[1]]),
        "",
        &text(&[&lines[0], &lines[1]]),
    );
}

#[test]
fn a_map_or_a_rule_leaves_with_its_last_puzzle() {
    let (jigsaw, map) = (one_line(JIGSAW), JIGSAW_MAP.replace('\n', ""));
    assert_cut("a.txt", "‹A›\n# Variant: diagonal\n‹B›\n", "‹A›\n");
    assert_cut(
        "a.txt",
        "# Variant: windoku\n‹X›\n# Variant: classic\n‹A›\n# Killer puzzles\n‹B›\n",
        "# Variant: classic\n‹A›\n",
    );
    assert_cut("a.txt", &format!("‹A›\n{}\n{map}\n‹B›\n", with_clash(&jigsaw)), "‹A›\n‹B›\n");
    let broken = with_clash(&jigsaw);
    assert_cut("a.txt", &format!("{map}\n{broken}\n{jigsaw}\n"), &format!("{map}\n{jigsaw}\n"));
    assert_cut(
        "a.json",
        &format!(r#"[{{"regions": "{map}", "puzzles": ["{broken}", "‹X›"]}}, {{"puzzles": ["‹A›"]}}]"#),
        r#"[{"puzzles": []}, {"puzzles": ["‹A›"]}]"#,
    );
}

#[test]
fn a_list_that_only_happens_to_be_as_long_stays_whole() {
    assert_cut(
        "a.json",
        r#"{"by": ["A", "B", "C"], "size": 3, "tags": [1, 2, 3], "puzzles": ["‹A›", "‹X›", "‹B›"]}"#,
        r#"{"by": ["A", "B", "C"], "size": 3, "tags": [1, 2, 3], "puzzles": ["‹A›", "‹B›"]}"#,
    );
}

#[test]
fn a_file_that_would_read_otherwise_is_not_written() {
    let lines = unique_lines(2, 1);
    let text = format!(
        "{{\"version\": \"http://ipuz.org/v2\", \"kind\": [\"http://ipuz.org/sudoku#1\"], \"puzzle\": {:?}}}",
        lines[0]
            .as_bytes()
            .chunks(9)
            .map(|row| row.iter().map(|it| it.saturating_sub(b'0')).collect::<Vec<_>>())
            .collect::<Vec<_>>()
    );
    let scratch = Scratch::with(&[("a.ipuz", &text), ("b.ipuz", "old")]);
    // The format does not define such a key, so it might be a rule.
    let output = scratch.run("export a.ipuz -o b.ipuz --add band");
    assert!(
        output.code == 2 && output.stderr.contains("would not read back") && scratch.read("b.ipuz") == "old",
        "{}",
        output.stderr
    );
}

#[test]
fn gzip_and_pipes_are_given_back_too() {
    let (lines, scratch) = (unique_lines(3, 1), Scratch::new());
    let (input, wanted) =
        (format!("# mine\n{}\n{}\n", with_clash(&lines[0]), lines[1]), format!("# mine\n{}\n", lines[1]));
    scratch.write("a.txt", &input);
    scratch.shell(&format!("gzip a.txt; {BINARY} export a.txt.gz -o b.txt.gz; {BINARY} export b.txt.gz -o c.txt.gz; cmp b.txt.gz c.txt.gz; {BINARY} export c.txt.gz -o d.txt; gunzip b.txt.gz"));
    assert_eq!(
        [
            scratch.read("b.txt"),
            scratch.read("d.txt"),
            scratch.run_with_input("export - -o -", &input).stdout
        ],
        [&*wanted; 3]
    );
}

#[test]
fn a_box_map_beside_the_file_is_copied_and_replaces_nothing() {
    let scratch = Scratch::with(&[("a.txt", JIGSAW), ("a.boxmap.txt", JIGSAW_MAP), ("c.boxmap.txt", "mine")]);
    assert_eq!([0, 0].map(|_| scratch.run("export a.txt -o b.txt").code), [0, 0]);
    assert_eq!([scratch.read("b.txt"), scratch.read("b.boxmap.txt")], [JIGSAW, JIGSAW_MAP]);
    assert!(
        scratch.run("export a.txt -o c.txt").code == 2
            && !scratch.has("c.txt")
            && scratch.read("c.boxmap.txt") == "mine"
    );
}

#[test]
fn an_sql_dump_is_cut_only_where_it_would_still_run() {
    assert_cut(
        "a.sql",
        "INSERT INTO t VALUES ('‹X›');\nINSERT INTO t VALUES ('‹A›');\n",
        "INSERT INTO t VALUES ('‹A›');\n",
    );
    let lines = unique_lines(2, 1);
    let scratch = Scratch::with(&[(
        "a.sql",
        &format!("INSERT INTO t VALUES (1,'{}'),(2,'{}');\n", with_clash(&lines[0]), lines[1]),
    )]);
    assert!(scratch.run("export a.sql -o b.sql").stderr.contains("would not run") && !scratch.has("b.sql"));
    assert!(
        scratch.run("export a.sql -o b/").code == 0 && scratch.table("b/a.sql.csv")[0]["puzzle"] == lines[1]
    );
}
