//! JUnit XML: a suite for each file, with a case for the file and one for each listed failure.

use super::{markup, text};
use crate::job::{FileOutcome, Outcome, Problem, Severity};
use crate::results::News;

struct Case {
    name: String,
    /// Its kind and its message.
    failure: Option<(&'static str, String)>,
    output: String,
}

impl Case {
    fn to_xml(&self, suite: &str) -> String {
        let failure = self.failure.as_ref().map(|(kind, message)| {
            format!(r#"<failure type="{kind}" message="{0}">{0}</failure>"#, markup(message))
        });
        let output = (!self.output.is_empty()).then(|| {
            format!(
                "<system-out>{}</system-out>",
                self.output.lines().map(markup).collect::<Vec<_>>().join("\n")
            )
        });
        format!(
            "    <testcase classname=\"{suite}\" file=\"{suite}\" name=\"{}\">{}{}</testcase>\n",
            markup(&self.name),
            failure.unwrap_or_default(),
            output.unwrap_or_default()
        )
    }
}

/// With a baseline, only news fails.
fn cases(file: &FileOutcome, problems: &[&Problem], news: Option<&News>) -> Vec<Case> {
    let is_news = |problem: &Problem| news.is_none_or(|news| news.is_new(&file.input, problem.line));
    let (failures, others): (Vec<&Problem>, Vec<_>) =
        problems.iter().partition(|problem| problem.severity == Severity::Error && is_news(problem));
    let case = |problem: &Problem| Case {
        name: format!("{} {}", problem.place(), problem.id).trim_end().into(),
        failure: Some((problem.kind.name(), problem.message.clone())),
        output: String::new(),
    };
    let has_failed =
        news.map_or(!file.passed, |news| file.unprocessed || news.broken_files.contains(&file.input));
    // The list of problems may be cut, so the file's own case must be able to fail too.
    let whole = Case {
        name: file.input.clone(),
        failure: (has_failed && failures.is_empty()).then(|| ("failed", text::summary(file.counts))),
        output: others.iter().fold(text::summary(file.counts), |text, problem| {
            format!("{text}\n{}: {}", problem.place(), problem.message)
        }),
    };
    failures.into_iter().map(case).chain([whole]).collect()
}

pub fn document(outcome: &Outcome, news: Option<&News>) -> String {
    let mut suites: Vec<(&str, Vec<Case>)> = Vec::new();
    for file in &outcome.files {
        let is_own =
            |problem: &&Problem| problem.file == file.input || Some(&problem.file) == file.box_map.as_ref();
        suites.push((
            &file.input,
            cases(file, &outcome.problems.iter().filter(is_own).collect::<Vec<_>>(), news),
        ));
    }
    for file in news.iter().flat_map(|news| &news.vanished_files) {
        suites.push((
            file,
            vec![Case {
                name: file.clone(),
                failure: Some(("vanished", "The file has vanished since the baseline.".into())),
                output: String::new(),
            }],
        ));
    }
    let totals = |cases: &mut dyn Iterator<Item = &Case>| {
        let (tests, failures) = cases.fold((0, 0), |(tests, failures), case| {
            (tests + 1, failures + usize::from(case.failure.is_some()))
        });
        format!(r#"tests="{tests}" failures="{failures}" errors="0""#)
    };
    let suite = |(name, cases): &(&str, Vec<Case>)| {
        let name = markup(name);
        format!(
            "  <testsuite name=\"{name}\" {}>\n{}  </testsuite>\n",
            totals(&mut cases.iter()),
            cases.iter().map(|case| case.to_xml(&name)).collect::<String>()
        )
    };
    let all = totals(&mut suites.iter().flat_map(|(_, cases)| cases));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"sudokud\" {all}>\n{}</testsuites>\n",
        suites.iter().map(suite).collect::<String>()
    )
}
