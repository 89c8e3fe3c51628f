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

/// A later release may add fields to a report, and sentences to a message.
#[track_caller]
fn assert_keeps(new: &Value, old: &Value) {
    match old {
        Value::Object(fields) => {
            for (key, old) in fields {
                match old.as_str().filter(|_| key == "message") {
                    Some(message) => assert!(new[key].as_str().unwrap().starts_with(message), "{}", new[key]),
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
    let scratch = stored_files();
    let results = || -> Vec<Value> {
        let names = scratch.list("outbox");
        let reports = names.iter().filter(|name| name.ends_with("report.json"));
        let reports = reports
            .map(|name| serde_json::from_str::<Value>(&scratch.read(format!("outbox/{name}"))).unwrap());
        let is_readable = |report: &Value| cfg!(feature = "photo") || report["format"] != "photo";
        let result = |report: Value| {
            ["input", "status", "format", "counts", "problems"].map(|key| report[key].clone()).into()
        };
        reports.filter(is_readable).map(result).collect()
    };
    let (names, before) = (scratch.list("outbox"), results());
    let output = scratch.run("--config settings.toml --once");
    assert_eq!(output.code, 1, "{}", output.stderr);
    assert!(output.stderr.contains("workers=3"), "{}", output.stderr);
    assert_eq!(output.stderr.matches(" status=").count(), 8, "{}", output.stderr);
    assert!(before.len() >= 7 && names.len() == 19);
    assert_keeps(&results().into(), &before.into());
    assert!(scratch.has("done"), "the archive folder was not made");
    let again = scratch.run("--config settings.toml --once");
    assert!(!again.stderr.contains(" status="), "a job ran again: {}", again.stderr);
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
    assert_keeps(&output.json(), &stored_report(&scratch));
    let mut rows = scratch.table("new.csv");
    for row in &mut rows {
        assert_eq!(["member", "sheet", "rules", "page"].map(|newer| row.remove(newer).unwrap()), [""; 4]);
        ["band", "solutions", "mended", "canonical"]
            .iter()
            .for_each(|newer| drop(row.remove(*newer).unwrap()));
    }
    assert_eq!(rows, scratch.table("results.csv"));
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
