//! What users stored with an earlier release must open whole in this one.

use serde_json::Value;
use sudokud_core::{canonical, grid};

use crate::support::*;

const RELEASES: [&str; 2] = ["0.1.1", "0.2.0"];

/// A scratch copy of what a release wrote.
fn stored_files(release: &str) -> Scratch {
    let scratch = Scratch::new();
    copy_stored_files(&scratch, release);
    scratch
}

pub fn copy_stored_files(scratch: &Scratch, release: &str) {
    let folder = format!("{}/tests/fixtures/release-{release}/.", env!("CARGO_MANIFEST_DIR"));
    assert!(scratch.program("cp").args(["-RP", &folder, "."]).status().unwrap().success());
}

/// A later release may add fields to a report, and sentences to a message.
#[track_caller]
fn assert_keeps(new: &Value, old: &Value) {
    match old {
        Value::Object(fields) => {
            for (key, old) in fields {
                match old.as_str().filter(|_| key == "message") {
                    Some(message) => {
                        // That advice is now given only where a map could help.
                        let [new, old] = [new[key].as_str().unwrap(), message]
                            .map(|it| it.replace(", or the box map if it is a jigsaw", ""));
                        assert!(new.starts_with(&old), "{new}");
                    }
                    None => assert_keeps(&new[key], old),
                }
            }
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().unwrap().len(), items.len());
            items.iter().enumerate().for_each(|(index, old)| assert_keeps(&new[index], old));
        }
        _ => assert_eq!(new, old),
    }
}

/// The reader has been corrected since, so the reports are redone once. Sound files get the same results.
#[test]
fn a_stored_outbox_is_redone_once_under_its_stored_settings() {
    for (release, jobs) in RELEASES.into_iter().zip([8, 7]) {
        let scratch = stored_files(release);
        let results = || -> Vec<Value> {
            let names = scratch.list("outbox");
            let reports = names.iter().filter(|name| name.ends_with("report.json"));
            let reports = reports
                .map(|name| serde_json::from_str::<Value>(&scratch.read(format!("outbox/{name}"))).unwrap());
            let is_readable = |report: &Value| cfg!(feature = "photo") || report["format"] != "photo";
            let result = |mut report: Value| {
                // A match with the catalogue has become an error with a count of its own, and advice is worded anew.
                let counts = report["counts"].as_object_mut().unwrap();
                let matches = counts.remove("in_catalogue").map_or(0, |count| count.as_u64().unwrap());
                counts["duplicate"] = (counts["duplicate"].as_u64().unwrap() + matches).into();
                // This warning is new.
                report["problems"]
                    .as_array_mut()
                    .unwrap()
                    .retain(|problem| problem["kind"] != "missing_solution");
                for problem in report["problems"].as_array_mut().unwrap() {
                    let is_duplicate = problem["kind"] == "duplicate";
                    problem
                        .as_object_mut()
                        .unwrap()
                        .retain(|key, _| key != "advice" && !(is_duplicate && key == "severity"));
                }
                ["input", "status", "format", "counts", "problems"].map(|key| report[key].clone()).into()
            };
            reports.filter(is_readable).map(result).collect()
        };
        let (names, before) = (scratch.list("outbox"), results());
        let output = scratch.run("--config settings.toml --once");
        assert_eq!(output.code, 1, "{}", output.stderr);
        assert!(output.stderr.contains("workers=3"), "{}", output.stderr);
        assert_eq!(output.stderr.matches(" status=").count(), jobs, "{}", output.stderr);
        assert!(before.len() >= 7 && names.len() >= 18);
        assert_keeps(&results().into(), &before.into());
        assert!(release != "0.1.1" || scratch.has("done"), "the archive folder was not made");
        let again = scratch.run("--config settings.toml --once");
        assert!(!again.stderr.contains(" status="), "a job ran again: {}", again.stderr);
    }
}

#[test]
fn hooks_that_were_due_still_run() {
    let scratch = stored_files("0.2.0");
    // With their inputs gone, no new job can be what runs them.
    scratch.write("alert", "#!/bin/sh\necho $1 $JOB_STATUS $JOB_INPUT >>told");
    scratch.shell("chmod +x alert; rm -r inbox/*");
    (0..2).for_each(|_| _ = scratch.run("--config settings.toml --once"));
    let mut told: Vec<_> = scratch.read("told").lines().map(String::from).collect();
    told.sort();
    assert_eq!(told, ["all error batch.zip", "all error broken.txt"]);
}

#[test]
#[cfg(feature = "photo")]
fn a_stored_results_file_serves_as_a_baseline() {
    for release in RELEASES {
        let scratch = stored_files(release);
        let output = scratch.run("check inbox --json --baseline results.csv");
        let baseline = &output.json()["baseline"];
        assert_eq!(output.code, 0, "{baseline}");
        for change in ["newly_broken", "fixed", "added", "gone"] {
            assert_eq!(baseline[change]["count"], 0, "{baseline}");
        }
        let in_week =
            scratch.table("results.csv").iter().filter(|row| row["file"].ends_with("week.csv")).count();
        scratch.remove("inbox/team/week.csv");
        let output = scratch.run("check inbox --json --baseline results.csv");
        assert_eq!((output.code, &output.json()["baseline"]["gone"]["count"]), (1, &in_week.into()));
    }
}

#[test]
fn stored_reports_are_known_as_ours_and_replaced() {
    for release in RELEASES {
        let scratch = stored_files(release);
        let output =
            scratch.run("check inbox/team --results results.csv --html report.html --junit junit.xml");
        assert!(output.code < 2 && scratch.read("results.csv").contains("in_catalogue"), "{}", output.stderr);
    }
}

#[test]
fn stored_shards_merge_into_the_stored_report() {
    for release in RELEASES {
        let scratch = stored_files(release);
        let output = scratch.run(
            "merge shards/1.csv shards/2.csv shards/3.csv --duplicates equivalent --json --results new.csv",
        );
        let mut report: Value = serde_json::from_str(&scratch.read("check.json")).unwrap();
        // Shards do not store the notes of their runs.
        report.as_object_mut().unwrap().remove("notes");
        assert_keeps(&output.json(), &report);
        let (mut rows, mut stored) = (scratch.table("new.csv"), scratch.table("results.csv"));
        // Release 0.2.0 went by a killer's givens alone. This one's cages have no symmetry.
        for killer in stored.iter_mut().filter(|row| row["file"].ends_with("killer.txt")) {
            killer.insert("symmetry".into(), "none".into());
        }
        // A classic puzzle's form may differ between releases, but the old one must be a disguise of the new.
        for form in stored.iter_mut().filter_map(|row| row.get_mut("canonical")).filter(|it| it.len() == 81) {
            *form = grid::to_line(canonical::classic(&grid::from_line(form).unwrap()).as_flattened());
        }
        rows.iter_mut().for_each(|row| row.retain(|column, _| stored[0].contains_key(column)));
        assert_eq!(rows, stored);
    }
}

#[test]
fn a_stored_nightly_folder_is_the_next_baseline_and_is_pruned_in_turn() {
    for release in RELEASES {
        let scratch = stored_files(release);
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
}
