//! Reports name what matters most, in words that fit it.

use sudokud_core::grid;
use sudokud_samples::{self as sample, Rng};

use crate::support::*;

fn typos(count: usize, seed: u64) -> String {
    let invalid = |line: &String| format!("11{}\n", &line[2..]);
    unique_lines(count, seed).iter().map(invalid).collect()
}

#[test]
fn errors_outlast_warnings_and_news_outlasts_old_faults() {
    let scratch = Scratch::with(&[("a", &(collection(1, 1).repeat(1201) + &typos(30, 2)))]);
    let listed = problems(&scratch.run("check a --json").json());
    assert_eq!(
        (listed.len(), &*listed[0], &*listed[970], &*listed[999]),
        (1000, "2:duplicate", "1202:invalid", "1231:invalid")
    );

    scratch.write("a", typos(1200, 3));
    scratch.run("check a --results old.csv");
    scratch.write("a", typos(1200, 3) + &typos(2, 4));
    let report = scratch.run("check a --json --baseline old.csv --html r.html").json();
    assert_eq!(problems(&report)[997..], ["998:invalid", "1201:invalid", "1202:invalid"]);
    let html = scratch.read("r.html");
    assert!(
        html.contains("<a href=\"#problem-0\">a, line 1201</a> (Givens clash)")
            && html.contains("id=\"problem-0\"")
    );
    assert!(html.matches(">New<").count() == 2 && html.contains("compared with old.csv"));
}

#[test]
fn a_wrong_stated_solution_counts_as_a_fault_everywhere() {
    let lines = unique_lines(20, 1);
    let table = |last: &str| {
        let rows: String = lines[..19].iter().map(|line| format!("{line},{}\n", solution_of(line))).collect();
        format!("puzzle,solution\n{rows}{},{last}\n", lines[19])
    };
    let scratch = Scratch::with(&[("a", &table(&solution_of(&lines[19])))]);
    scratch.run("check a --results old.csv");
    for (answer, wrong) in [
        (&solution_of(&lines[0])[..], 1),
        ("1234567894567891", 1),
        ("12345", 1),
        ("see page 3", 1),
        ("", 0),
        ("n/a", 0),
    ] {
        scratch.write("a", table(answer));
        assert_eq!(scratch.run("check a --json").json()["counts"]["wrong_solution"], wrong, "{answer}");
    }
    for (answer, wrong) in [("[1, 2, 3]", 1), ("\"TBD\"", 1), ("[]", 0), ("null", 0), ("true", 0)] {
        scratch.write(
            "j",
            format!("{{\"solution\": {answer}, \"solutions\": \"many\", \"puzzle\": \"{}\"}}", lines[0]),
        );
        assert_eq!(scratch.run("check j --json").json()["counts"]["wrong_solution"], wrong, "{answer}");
    }
    scratch.write("a", table("12345"));
    scratch.run("check a --html r.html");
    let html = scratch.read("r.html");
    assert!(
        html.contains("1 of 20 puzzles needs attention") && html.contains(">19</td><td class=\"n\">1<"),
        "{html}"
    );
    assert!(scratch.run("check a --baseline old.csv").stdout.contains("newly broken: a:21 (wrong_solution)"));
}

#[test]
fn the_chart_has_the_puzzles_own_ratings() {
    let chain = "..34......5...912.7...2.....1.5.7..86...9...7.......34..2.............9.9...61.75";
    let scratch = Scratch::with(&[("a", &format!("{chain}\n{}", one_line(CLASSIC)))]);
    let text = scratch.run("check a --rate --results r.csv --html r.html").stdout;
    let row = &scratch.table("r.csv")[0];
    assert!(
        row["technique"].ends_with("chain") && !["6.4", "7.2", "8.4"].contains(&&*row["rating"]),
        "{row:?}"
    );
    assert!(text.contains(&format!("{} {}", row["rating"], row["technique"])));
    assert!(scratch.read("r.html").contains(&format!("<b>{}</b>", row["rating"])));
}

#[test]
fn a_large_grid_is_drawn_in_the_symbols_that_it_came_in() {
    let solution = grid::to_line(&sample::full_grid(16, &mut Rng::new(1)));
    for symbols in ["0123456789ABCDEF", "abcdefghijklmnop"] {
        let spell = |symbol: char| symbols.as_bytes()[symbol.to_digit(17).unwrap() as usize - 1] as char;
        let line: String = solution.chars().map(spell).collect();
        let scratch = Scratch::with(&[("a", &format!("{}.", &line[..255]))]);
        scratch.run("check a --html r.html");
        assert!(scratch.read("r.html").contains(&format!(">{}</text>", &line[..16])), "{symbols}");
    }
}
