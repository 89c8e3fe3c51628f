//! What users stored with an earlier release must open whole in this one.

use serde_json::Value;

use crate::support::*;

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/release-0.1.1");

/// A scratch copy of what release 0.1.1 wrote.
fn stored_files() -> Scratch {
    let scratch = Scratch::new();
    copy_stored_files(&scratch);
    scratch
}

pub fn copy_stored_files(scratch: &Scratch) {
    let copied = scratch.program("cp").arg("-RP").arg(format!("{RELEASE}/.")).arg(".").status();
    assert!(copied.unwrap().success());
}

fn stored_report(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.read("check.json")).unwrap()
}

/// The hash in each report covers the settings, so this also shows that they mean what they did.
#[test]
fn a_stored_outbox_is_current_under_its_stored_settings() {
    let scratch = stored_files();
    let contents = || -> Vec<String> {
        scratch.list("outbox").iter().map(|name| scratch.read(format!("outbox/{name}"))).collect()
    };
    let before = contents();
    let output = scratch.run("--config settings.toml --once");
    assert_eq!(output.code, 1, "{}", output.stderr);
    assert!(output.stderr.contains("workers=3"), "{}", output.stderr);
    assert!(output.stderr.contains("done=10 failed=5 left=0"), "{}", output.stderr);
    assert!(!output.stderr.contains(" status="), "a job ran again: {}", output.stderr);
    assert_eq!(before.len(), 19);
    assert!(contents() == before);
    assert!(scratch.has("done"), "the archive folder was not made");
}

#[test]
#[cfg(feature = "photo")]
fn a_stored_results_file_serves_as_a_baseline() {
    let scratch = stored_files();
    let output = scratch.run("check inbox --json --baseline results.csv");
    let baseline = &output.json()["baseline"];
    assert_eq!(output.code, 0, "{baseline}");
    for change in ["newly_broken", "fixed", "added", "gone"] {
        assert_eq!(baseline[change]["count"], 0, "{baseline}");
    }
    scratch.remove("inbox/team/week.csv");
    let output = scratch.run("check inbox --json --baseline results.csv");
    assert_eq!((output.code, &output.json()["baseline"]["gone"]["count"]), (1, &8.into()));
}

#[test]
fn stored_shards_merge_into_the_stored_report() {
    let scratch = stored_files();
    let output = scratch
        .run("merge shards/1.csv shards/2.csv shards/3.csv --duplicates equivalent --json --results new.csv");
    assert_eq!(output.json(), stored_report(&scratch));
    assert_eq!(scratch.table("new.csv"), scratch.table("results.csv"));
}

#[test]
fn a_stored_nightly_folder_is_the_next_baseline_and_is_pruned_in_turn() {
    let scratch = stored_files();
    let nightly = |keep: usize| {
        scratch.run(&format!("nightly --collections inbox/team --reports nightly --keep {keep}"))
    };
    let dated = || scratch.list("nightly").iter().filter(|name| name.ends_with("results.csv")).count();
    let output = nightly(2);
    assert_eq!(output.code, 0, "{}", output.stdout);
    assert!(output.stdout.contains("0 newly broken, 0 fixed, 0 added, 0 gone"), "{}", output.stdout);
    assert_eq!(dated(), 2);
    assert_eq!((nightly(1).code, dated()), (0, 1));
}
