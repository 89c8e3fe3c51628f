//! `nightly`, and the package that runs it.

use crate::support::*;

const NIGHTLY: &str = "nightly --collections c --reports r --keep 3";

#[test]
fn a_folder_that_was_always_empty_passes() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run(NIGHTLY).code, 2);
    scratch.shell("mkdir c");
    assert_eq!([scratch.run(NIGHTLY).code, scratch.run(NIGHTLY).code], [0, 0]);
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
#[ignore = "needs root, systemd, ../shared, and the package from packaging/build-deb"]
fn the_package_runs_under_systemd() {
    let root = env!("CARGO_MANIFEST_DIR");
    let tool = shared("tools/systemd-box");
    Scratch::new().shell(&format!("dpkg-deb -x {root}/target/debian/sudokud_*.deb tree; bash {} \"$PWD/tree\" {root}/tests/systemd.sh >&2", tool.display()));
}
