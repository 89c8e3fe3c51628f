//! SARIF 2.1.0, which code hosts show beside the lines of a change.
//!
//! A report lists at most 1,000 problems, which keeps it well within GitHub's limits.

use std::collections::{BTreeSet, HashMap};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::findings::{SourceLine, is_news, source_line, words_of};
use super::json::pretty;
use super::phrases;
use crate::outcome::{MAX_PROBLEMS, Outcome, Severity};
use crate::spell::printable;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Serialize)]
struct SarifLog {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [SarifRun; 1],
}

/// The tool comes first, since a file is known as ours by its start.
#[derive(Serialize)]
struct SarifRun {
    tool: Value,
    results: Vec<Value>,
}

struct SarifResult<'a> {
    rule: &'static str,
    is_error: bool,
    message: String,
    place: SourceLine<'a>,
    /// What stays the same when the lines above it move.
    identity: String,
}

pub fn document(outcome: &Outcome) -> String {
    let mut results: Vec<_> = outcome
        .problems
        .iter()
        .map(|problem| {
            let (place, own) = (source_line(problem, outcome), &problem.place);
            let is_at_its_line =
                own.file == place.file && own.line == place.line && own.item_to_show().is_none();
            let id = Some(&own.id)
                .filter(|id| !id.is_empty())
                .map(|id| format!(" Its id is {id}."))
                .unwrap_or_default();
            let start = if is_at_its_line || own.line.is_none() { String::new() } else { format!("{own}: ") };
            SarifResult {
                rule: problem.kind.name(),
                is_error: is_news(problem, outcome)
                    && (problem.severity == Severity::Error
                        || outcome.files.iter().any(|it| it.fails_strict && it.input == own.file)),
                message: format!("{start}{}{id}", words_of(problem)),
                place,
                identity: format!(
                    "{:?} {:?} {:?}",
                    own.id,
                    problem.grid.as_ref().map(|it| &it.givens),
                    problem.excerpt.as_ref().map(|it| &it.text)
                ),
            }
        })
        .collect();
    let of_file = |rule, file, message: String| SarifResult {
        rule,
        is_error: true,
        message,
        place: SourceLine { file, line: None },
        identity: String::new(),
    };
    if let Some(diff) = &outcome.baseline {
        results.extend(
            diff.vanished_files
                .iter()
                .map(|file| of_file("vanished", file, "The file has vanished since the baseline.".into())),
        );
        let shrunk = diff.shrunk_files.iter().filter(|it| it.fails);
        results
            .extend(shrunk.map(|it| of_file("shrunk", &it.file, format!("The file {}.", phrases::loss(it)))));
    }
    // The list of problems may be cut, and no file that has failed must look clean.
    let marked: BTreeSet<_> = results.iter().filter(|it| it.is_error).map(|it| it.place.file).collect();
    let unmarked = outcome.files.iter().filter(|it| {
        !it.passed && outcome.problems_cut && outcome.baseline.is_none() && !marked.contains(&*it.input)
    });
    results.extend(
        unmarked
            .take(MAX_PROBLEMS)
            .map(|it| of_file("failed", &it.input, phrases::file_summary(it, outcome))),
    );

    let rules: BTreeSet<_> = results.iter().map(|result| result.rule).collect();
    let rule = |id: &&str| {
        let text = json!({ "text": format!("Sudoku: {}", id.replace('_', " ")) });
        json!({ "id": id, "shortDescription": text, "fullDescription": text, "help": { "text": "docs/reports.md explains each kind of problem." } })
    };
    let (mut seen, folder) = (HashMap::new(), std::env::current_dir().unwrap_or_default());
    let result = |result: &SarifResult| {
        let hash = xxh3_64(format!("{} {} {}", result.rule, result.place.file, result.identity).as_bytes());
        let repeats = *seen.entry(hash).and_modify(|count| *count += 1).or_insert(1);
        // A code host finds a file by its path from the top of the repository, where such checks are run.
        let path = std::path::Path::new(result.place.file);
        let path = path.strip_prefix(&folder).or(path.strip_prefix(".")).unwrap_or(path).to_string_lossy();
        let uri = format!(
            "{}{}",
            if path.starts_with('/') { "file://" } else { "" },
            utf8_percent_encode(&path, ESCAPED_IN_PATH)
        );
        json!({
            "ruleId": result.rule,
            "level": if result.is_error { "error" } else { "warning" },
            "message": { "text": plain_message(&result.message) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri },
                "region": { "startLine": result.place.line.unwrap_or(1).max(1) },
            } }],
            "partialFingerprints": { "puzzle/v1": format!("{hash:016x}:{repeats}") },
        })
    };
    let driver = json!({ "name": "sudokud", "version": env!("CARGO_PKG_VERSION"), "rules": rules.iter().map(rule).collect::<Value>() });
    let run = SarifRun { tool: json!({ "driver": driver }), results: results.iter().map(result).collect() };
    pretty(&SarifLog { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

/// SARIF gives brackets and braces a meaning, which a user's text must not have.
fn plain_message(text: &str) -> String {
    let text = printable(text);
    let text = if text.contains("](") {
        text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
    } else {
        text.into()
    };
    text.replace('{', "{{").replace('}', "}}")
}
