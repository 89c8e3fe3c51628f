//! JUnit XML, for CI systems.
//!
//! Each file is a suite, with one case for the file itself and one for each listed failure. With a
//! baseline, only what is new since then fails.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::findings::{SourceLine, is_news, source_line, words_of};
use super::phrases;
use crate::outcome::{FileOutcome, Outcome, Problem, Severity};
use crate::spell::printable;

struct Suite<'a> {
    file: &'a str,
    cases: Vec<Case<'a>>,
}

struct Case<'a> {
    /// `None` if it is about its whole file.
    place: Option<SourceLine<'a>>,
    name: String,
    failure: Option<CaseFailure>,
    /// Its lines.
    output: Vec<String>,
}

struct CaseFailure {
    kind: &'static str,
    message: String,
}

impl Case<'_> {
    fn failed(name: &str, kind: &'static str, message: &str) -> Self {
        Self {
            place: None,
            name: name.into(),
            failure: Some(CaseFailure { kind, message: message.into() }),
            output: Vec::new(),
        }
    }
}

pub fn document(outcome: &Outcome) -> io::Result<Vec<u8>> {
    let mut suites: Vec<_> = outcome.files.iter().map(|file| suite(file, outcome)).collect();
    for file in outcome.baseline.iter().flat_map(|diff| &diff.vanished_files) {
        let case = Case::failed(file, "vanished", "The file has vanished since the baseline.");
        suites.push(Suite { file, cases: vec![case] });
    }
    if !outcome.passed && suites.iter().flat_map(|suite| &suite.cases).all(|case| case.failure.is_none()) {
        suites.push(Suite {
            file: "sudokud",
            cases: vec![Case::failed("puzzles", "failed", &phrases::summary(outcome))],
        });
    }
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    write_group(&mut xml, "testsuites", "sudokud", &suites, |xml| {
        suites.chunks(1).try_for_each(|only| {
            let Suite { file, cases } = &only[0];
            write_group(xml, "testsuite", file, only, |xml| {
                cases.iter().try_for_each(|case| write_case(xml, file, case))
            })
        })
    })?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn suite<'a>(file: &'a FileOutcome, outcome: &'a Outcome) -> Suite<'a> {
    let diff = outcome.baseline.as_ref();
    let is_own = |problem: &&Problem| {
        problem.place.file == file.input || Some(&problem.place.file) == file.box_map.as_ref()
    };
    let (mut cases, mut output) = (Vec::new(), vec![phrases::counts(file.counts)]);
    for problem in outcome.problems.iter().filter(is_own) {
        if problem.severity == Severity::Error && is_news(problem, outcome) {
            let name = format!("{} {}", problem.place, problem.place.id);
            let case = Case::failed(name.trim_end(), problem.kind.name(), &words_of(problem));
            cases.push(Case { place: Some(source_line(problem, outcome)), ..case });
        } else {
            output.push(format!("{}: {}", problem.place, problem.message));
        }
    }
    for shrunk in
        diff.iter().flat_map(|diff| &diff.shrunk_files).filter(|it| it.fails && it.file == file.input)
    {
        cases.push(Case::failed("max_loss", "shrunk", &format!("The file {}.", phrases::loss(shrunk))));
    }
    // The list of problems may be cut, so the file's own case must be able to fail too.
    let has_failed =
        diff.map_or(!file.passed, |diff| file.unprocessed || diff.broken_files.contains(&file.input));
    let failure = (has_failed && cases.is_empty())
        .then(|| CaseFailure { kind: "failed", message: phrases::file_summary(file, outcome) });
    cases.push(Case { place: None, name: file.input.clone(), failure, output });
    Suite { file: &file.input, cases }
}

/// Writes an element that carries the totals of `suites`.
fn write_group(
    xml: &mut Writer<Vec<u8>>,
    element: &str,
    name: &str,
    suites: &[Suite],
    content: impl FnOnce(&mut Writer<Vec<u8>>) -> io::Result<()>,
) -> io::Result<()> {
    let cases = || suites.iter().flat_map(|suite| &suite.cases);
    let (tests, failures) = (cases().count(), cases().filter(|case| case.failure.is_some()).count());
    xml.create_element(element)
        .with_attribute(("name", &*printable(name)))
        .with_attributes([
            ("tests", &*tests.to_string()),
            ("failures", &failures.to_string()),
            ("errors", "0"),
        ])
        .write_inner_content(content)?;
    Ok(())
}

fn write_case(xml: &mut Writer<Vec<u8>>, file: &str, case: &Case) -> io::Result<()> {
    let (file, name) = (printable(file), printable(&case.name));
    let own_file = case.place.map_or(file.clone(), |place| printable(place.file));
    let line = case.place.and_then(|place| place.line).map(|line| line.to_string());
    let attributes = [("classname", &*file), ("file", &own_file), ("name", &name)];
    let element = xml
        .create_element("testcase")
        .with_attributes(attributes)
        .with_attributes(line.as_deref().map(|line| ("line", line)));
    element.write_inner_content(|xml| {
        if let Some(CaseFailure { kind, message }) = &case.failure {
            let message = printable(message);
            xml.create_element("failure")
                .with_attributes([("type", *kind), ("message", &message)])
                .write_text_content(BytesText::new(&message))?;
        }
        if !case.output.is_empty() {
            let lines: Vec<_> = case.output.iter().map(|line| printable(line)).collect();
            xml.create_element("system-out").write_text_content(BytesText::new(&lines.join("\n")))?;
        }
        Ok(())
    })?;
    Ok(())
}
