//! What the reports for CI say alike of a problem: its line, its words, and whether it is news.

use sudokud_read::Format;

use crate::outcome::{FileOutcome, Outcome, Problem, ProblemKind};

/// Where an editor would be opened to correct something.
#[derive(Clone, Copy)]
pub struct SourceLine<'a> {
    pub file: &'a str,
    /// `None` in a file that has no lines, such as a workbook, an archive or a picture.
    pub line: Option<u64>,
}

fn file_of<'a>(problem: &Problem, outcome: &'a Outcome) -> Option<&'a FileOutcome> {
    let name = &problem.place.file;
    outcome.files.iter().find(|file| file.input == *name || file.box_map.as_ref() == Some(name))
}

pub fn source_line<'a>(problem: &'a Problem, outcome: &Outcome) -> SourceLine<'a> {
    let (place, input) = (&problem.place, file_of(problem, outcome));
    let own = SourceLine { file: &place.file, line: place.line };
    // The map or the cages of a member are in its archive too.
    let at_fault = problem.fault_at.as_ref().filter(|_| place.member.is_empty());
    let found = at_fault.map_or(own, |it| SourceLine { file: &it.file, line: Some(it.line) });
    let has_lines = input.is_none_or(|it| it.input != found.file || it.format.is_none_or(Format::is_text));
    SourceLine {
        line: found.line.filter(|_| has_lines && !found.file.to_lowercase().ends_with(".gz")),
        ..found
    }
}

/// With a baseline, only what has broken since is, and any difference from the expected puzzles.
pub fn is_news(problem: &Problem, outcome: &Outcome) -> bool {
    outcome.baseline.as_ref().is_none_or(|diff| {
        let is_of_broken_map =
            |file: &FileOutcome| problem.place.file != file.input && diff.broken_files.contains(&file.input);
        let is_difference = matches!(problem.kind, ProblemKind::Claim(fault) if !fault.is_warning())
            && file_of(problem, outcome).is_some_and(|file| file.differs);
        is_difference
            || diff.is_new(&problem.place)
            || file_of(problem, outcome).is_some_and(is_of_broken_map)
    })
}

pub fn words_of(problem: &Problem) -> String {
    [&[problem.message.to_string()][..], &problem.advice].concat().join(" ")
}
