//! A report replaces only a report of its own kind.

use crate::support::*;

const FLAGS: [&str; 3] = ["--results", "--html", "--junit"];

fn bank(seed: u64) -> String {
    format!("puzzle\n{}", collection(3, seed))
}

#[test]
fn no_report_replaces_a_user_s_file() {
    let scratch =
        Scratch::with(&[("c/a.csv", &bank(1)), ("c/b.csv", &bank(2)), ("notes.html", "<p>Mine</p>")]);
    scratch.shell("ln -s c/a.csv link");
    let before = scratch.list(".");
    for flag in FLAGS {
        // The second is what a shell makes of `check --results c/*.csv`.
        for line in ["c FLAG c/a.csv", "FLAG c/a.csv c/b.csv", "c FLAG link", "c FLAG notes.html"] {
            let output = scratch.run(&format!("check {}", line.replace("FLAG", flag)));
            assert!(
                output.code == 2 && output.stderr.contains("not replaced"),
                "{flag} {line}: {}",
                output.stderr
            );
        }
    }
    assert_eq!([scratch.read("c/a.csv"), scratch.read("notes.html")], [bank(1), "<p>Mine</p>".into()]);
    assert_eq!(scratch.list("."), before);
}

#[test]
fn a_report_replaces_one_of_its_own_kind_only() {
    let scratch = Scratch::with(&[("a", CLASSIC)]);
    for first in FLAGS {
        for second in FLAGS {
            scratch.write("report", "");
            assert_eq!(scratch.run(&format!("check a {first} report")).code, 0);
            let code = scratch.run(&format!("check a {second} report")).code;
            assert_eq!(code, if first == second { 0 } else { 2 }, "{first} {second}");
        }
    }
    assert_eq!(scratch.run("check a --results /dev/null").code, 0);
}

#[test]
fn a_bank_that_was_exported_is_no_results_file() {
    let scratch = Scratch::with(&[("a", &collection(3, 1))]);
    scratch.run("export a --output bank.csv --rate");
    let bank = scratch.read("bank.csv");
    assert_eq!((scratch.run("check a --results bank.csv").code, scratch.read("bank.csv")), (2, bank));
}

#[test]
fn the_daemon_leaves_a_user_s_file_that_has_a_report_s_name() {
    let scratch = Scratch::with(&[
        ("inbox/good", CLASSIC),
        ("inbox/other", CLASSIC),
        ("outbox/good.solution.txt", "my own answer"),
        ("outbox/other.error.txt", "my own notes"),
    ]);
    let output = scratch.run("--once");
    assert!(output.code == 1 && output.stderr.contains("not replaced"), "{}", output.stderr);
    assert_eq!(scratch.read("outbox/good.solution.txt"), "my own answer");
    assert_eq!(scratch.read("outbox/other.error.txt"), "my own notes");
    assert!(scratch.has("outbox/other.solution.txt"));
}
