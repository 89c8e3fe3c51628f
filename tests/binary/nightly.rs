//! `nightly`, and the package that runs it.

use crate::support::*;

const NIGHTLY: &str = "nightly --collections c --reports r --keep 3";

#[test]
fn a_folder_that_was_always_empty_passes() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run(NIGHTLY).code, 2);
    scratch.shell("mkdir c");
    for output in [scratch.run(NIGHTLY), scratch.run(NIGHTLY)] {
        assert!(
            output.code == 0 && output.stdout.contains("NO PUZZLES") && !output.stdout.contains("SUCCESS")
        );
    }
}

#[test]
fn only_the_last_reports_are_kept() {
    let scratch = Scratch::with(&[("c/a.txt", &collection(3, 1)), ("r/notes/keep.txt", "mine")]);
    for count in 1..=5 {
        scratch.write("c/a.txt", collection(count, 1));
        assert_eq!(scratch.run(NIGHTLY).code, 0);
    }
    assert_eq!(scratch.list("r").iter().filter(|name| name.ends_with("report.json")).count(), 3);
    assert_eq!(
        (scratch.table("r/latest/results.csv").len(), scratch.read("r/notes/keep.txt")),
        (5, "mine".into())
    );
}

#[test]
fn only_a_new_failure_fails_the_run() {
    let scratch = Scratch::with(&[("c/a.txt", &collection(3, 1)), ("c/b.txt", BROKEN)]);
    let codes = || [scratch.run(NIGHTLY).code, scratch.run(NIGHTLY).code];
    assert_eq!(codes(), [1, 0]);
    scratch.write("c/a.txt", collection(3, 1) + &".".repeat(81));
    assert_eq!(codes(), [1, 0]);
    scratch.remove("c/a.txt");
    assert_eq!(codes(), [1, 0]);
}

#[test]
#[ignore = "needs root, systemd, Poppler, ../shared, and the package from packaging/build-deb"]
fn the_package_runs_under_systemd() {
    let root = env!("CARGO_MANIFEST_DIR");
    let tool = shared("tools/systemd-box");
    let book = shared("data/pages/other-sizes.pdf").display().to_string();
    Scratch::new().shell(&format!("dpkg-deb -x {root}/target/debian/sudokud_*.deb tree; cp {book} tree/usr/share/sudokud/book.pdf; cp -rL /etc/fonts tree/etc; bash {} \"$PWD/tree\" {root}/tests/systemd.sh >&2", tool.display()));
}

#[test]
fn an_old_fault_is_counted_and_dated() {
    let scratch = Scratch::with(&[("c/b.txt", BROKEN)]);
    scratch.run(NIGHTLY);
    scratch.shell("mv r/20* r/2020-01-02T030405Z; ln -sfn 2020-01-02T030405Z r/latest");
    scratch.write("c/a.txt", UNSOLVABLE);
    assert!(
        scratch.run(NIGHTLY).stdout.contains("Besides what is new, 1 old fault stands, since 2020-01-02.")
    );
    // By now, the run that first saw the fault has been removed.
    (0..3).for_each(|_| _ = scratch.run(NIGHTLY));
    let output = scratch.run(NIGHTLY);
    let words = "SUCCESS! There are no new faults, but 2 old faults stand, the oldest since 2020-01-02.";
    assert!(output.code == 0 && output.stdout.contains(words), "{}", output.stdout);
    scratch.write("c/b.txt", CLASSIC);
    let output = scratch.run(NIGHTLY);
    assert!(output.stdout.contains("1 old fault stands, since 20") && !output.stdout.contains("2020-"));
}

#[test]
fn a_damaged_baseline_is_passed_over_and_named() {
    let good = collection(3, 1);
    for damage in ["echo junk >r/latest/results.csv", "sed -i '$d' r/latest/results.csv", "rm -r r/latest/*"]
    {
        let scratch = Scratch::with(&[("c/a.txt", &good), ("c/b.txt", BROKEN)]);
        scratch.run(NIGHTLY);
        for (code, words) in [(1, "every fault counts as new"), (0, "The baseline is the run before it")] {
            scratch.shell(damage);
            let output = scratch.run(NIGHTLY);
            assert!(output.code == code && output.stdout.contains(words), "{damage}: {}", output.stdout);
            assert!(scratch.read("r/latest/report.json").contains("is damaged"));
            assert!(!scratch.run(NIGHTLY).stdout.contains("Note:"));
        }
    }
}

fn keeps_a_copy_as_latest(scratch: &Scratch) {
    scratch.write("c/b.txt", BROKEN);
    assert_eq!([scratch.run(NIGHTLY).code, scratch.run(NIGHTLY).code], [1, 0]);
    let report = scratch.read("r/latest/report.txt");
    assert!(report.contains("`latest` is a copy") && report.contains("no new faults"), "{report}");
}

#[test]
fn a_folder_in_place_of_the_link_gets_copies() {
    keeps_a_copy_as_latest(&Scratch::with(&[("r/latest/notes.txt", "mine")]));
}

#[test]
#[ignore = "needs root and bindfs"]
fn a_disk_with_no_links_gets_copies() {
    let scratch = Scratch::with(&[("disk/notes.txt", "mine")]);
    // With this option, bindfs refuses to make a link.
    let _mount = crate::daemon::Mount::new(&scratch, "bindfs --resolve-symlinks disk", "r");
    keeps_a_copy_as_latest(&scratch);
}

#[test]
fn a_file_that_loses_its_puzzles_is_remarked_on_and_fails_past_max_loss() {
    let lines = unique_lines(50, 1);
    let run = |kept: usize, moved: bool, options: &str| {
        let scratch = Scratch::with(&[("c/a.txt", &lines.join("\n"))]);
        scratch.run(NIGHTLY);
        scratch.write("c/a.txt", lines[..kept].join("\n"));
        if moved {
            scratch.write("c/b.txt", lines[kept..].join("\n"));
        }
        let output = scratch.run(&format!("{NIGHTLY} {options}"));
        (output.code, output.stdout.contains(&format!("c/a.txt has lost {} of its 50 puzzles", 50 - kept)))
    };
    assert_eq!([run(2, false, ""), run(2, true, "--max-loss 0")], [(1, true), (0, false)]);
    assert_eq!(
        [run(2, false, "--max-loss off"), run(40, false, ""), run(39, false, "")],
        [(0, true), (0, false), (1, true)]
    );
    // A loss of fewer than ten puzzles never counts.
    assert_eq!([run(41, false, "--max-loss 10"), run(40, false, "--max-loss 10%")], [(0, false), (1, true)]);
}

#[test]
fn a_copy_is_the_news_and_not_its_original() {
    for (puzzle, options) in [(one_line(BROKEN), ""), (one_line(CLASSIC), "--strict")] {
        let scratch = Scratch::with(&[("c/a.txt", &collection(3, 1)), ("c/b.txt", &puzzle)]);
        scratch.run(&format!("{NIGHTLY} {options}"));
        scratch.write("c/a.txt", collection(3, 1) + &puzzle);
        let output = scratch.run(&format!("{NIGHTLY} {options}"));
        let news: Vec<_> = output.stdout.lines().filter(|line| line.starts_with("  newly broken")).collect();
        assert!(
            output.code == 1 && matches!(news[..], [only] if only.contains("c/a.txt:4")),
            "{}",
            output.stdout
        );
    }
}

#[test]
fn an_emptied_file_does_not_inherit_the_fault_of_an_empty_one() {
    let scratch = Scratch::with(&[("c/empty.txt", ""), ("c/b.txt", &collection(3, 1))]);
    scratch.run(NIGHTLY);
    scratch.shell("mv c/empty.txt c/renamed.txt");
    assert_eq!(scratch.run(NIGHTLY).code, 0);
    scratch.shell("mv c/renamed.txt c/b.txt");
    let output = scratch.run(NIGHTLY);
    assert!(output.code == 1 && output.stdout.contains("newly broken: c/b.txt"), "{}", output.stdout);
}

#[test]
fn removing_repeats_loses_nothing() {
    let lines = collection(4, 1);
    let scratch = Scratch::with(&[("c/a.txt", &lines.repeat(3)), ("c/copy.txt", &lines)]);
    scratch.run(NIGHTLY);
    scratch.remove("c/copy.txt");
    scratch.write("c/a.txt", lines);
    let output = scratch.run(&format!("{NIGHTLY} --max-loss 0"));
    assert!(output.code == 0 && output.stdout.contains("12 gone"), "{}", output.stdout);
}

#[test]
fn a_folder_that_has_lost_all_its_puzzles_fails_until_some_are_back() {
    let scratch = Scratch::with(&[("c/a.txt", &collection(3, 1))]);
    assert_eq!(scratch.run(NIGHTLY).code, 0);
    scratch.remove("c/a.txt");
    for night in 0..5 {
        let output = scratch.run(NIGHTLY);
        assert!(output.code == 1 && !output.stdout.contains("SUCCESS"), "{night}: {}", output.stdout);
    }
    scratch.write("c/a.txt", collection(3, 1));
    assert_eq!(scratch.run(NIGHTLY).code, 0);
}

#[test]
fn what_only_looks_like_a_run_is_left_alone_and_pushes_out_no_history() {
    let theirs = [
        "r/2026-01-05T020000Z-audit/report.txt",
        "r/2026-01-05T020000Z.tar.gz",
        "r/2026-01-06T020000Z",
        "r/2026-01-07T020000Z/notes.txt",
        "r/2026-01-08T020000Z/results.csv",
    ];
    let scratch = Scratch::with(&[("c/a.txt", &collection(3, 1))]);
    assert_eq!(scratch.run(NIGHTLY).code, 0);
    scratch.shell("for day in 1 2 3; do cp -rL r/latest r/2999-01-0${day}T020000Z; done");
    theirs.iter().for_each(|name| scratch.write(name, "mine"));
    assert_eq!([(); 4].map(|()| scratch.run(NIGHTLY).code), [0; 4]);
    assert_eq!(theirs.map(|name| scratch.read(name)), ["mine"; 5]);
    let runs = scratch.list("r").into_iter().filter(|name| name.ends_with("report.json"));
    let (future, past): (Vec<_>, Vec<_>) = runs.partition(|name| name.starts_with("2999"));
    assert_eq!((future.len(), past.len()), (3, 3));
}

#[test]
fn a_failing_night_runs_on_failure_even_if_that_must_wait_a_night() {
    let scratch = Scratch::with(&[("c/a.txt", &collection(3, 1)), ("s.toml", "on_failure = ['./alert']")]);
    let nightly = || scratch.run(&format!("{NIGHTLY} --config s.toml")).code;
    assert_eq!(nightly(), 0);
    scratch.write("c/b.txt", BROKEN);
    assert_eq!(nightly(), 1);
    scratch.write(
        "alert",
        "#!/bin/sh\ngrep -q newly_broken \"$JOB_REPORT\" && echo $JOB_STATUS $JOB_INPUT >>told",
    );
    scratch.shell("chmod +x alert");
    assert_eq!(([nightly(), nightly()], scratch.read("told")), ([0, 0], "error c\n".into()));
    scratch.write("c/c.txt", UNSOLVABLE);
    assert_eq!((nightly(), scratch.read("told")), (1, "error c\n".repeat(2)));
}

#[test]
fn a_collections_folder_that_has_gone_fails_each_night_with_an_alert() {
    let scratch = Scratch::with(&[
        ("c/a.txt", CLASSIC),
        ("s.toml", r#"on_failure = ["sh", "-c", "echo $JOB_INPUT >>alerts"]"#),
    ]);
    let nightly = || scratch.run("nightly --config s.toml --collections c --reports r --keep 1").code;
    assert_eq!(nightly(), 0);
    scratch.rename("c", "away");
    assert_eq!(([nightly(), nightly()], scratch.read("alerts")), ([1, 1], "c\nc\n".into()));
    scratch.rename("away", "c");
    assert_eq!(nightly(), 0);
}
