//! What an export says when it is done.

use super::destination::WrittenBank;
use crate::cli::args::ExportArgs;
use crate::export::{AddedField, ExportCounts, LeftOut};
use crate::outcome::{ClaimFault, Outcome, Problem, ProblemKind, Severity};
use crate::spell::{counted, grouped, path_text, printable};

const MAX_NAMED: usize = 5;
const MAX_FIELDS: usize = 30;

pub fn summary(args: &ExportArgs, bank: &WrittenBank, outcome: &Outcome) -> String {
    let (counts, name) = (&bank.ledger.counts, path_text(&args.output));
    let puzzles = outcome.counts.puzzles.saturating_sub(counts.other_members.len() as u64);
    let (written, read) = (grouped(counts.written), counted(puzzles, "puzzle"));
    let kept = if args.output.is_file() { "was left as it was" } else { "was not written" };
    let headline = match (bank.is_written, bank.gaps.is_empty()) {
        (true, true) => format!("Wrote {written} of {read} to {name}."),
        (true, false) => {
            format!("FAILED: wrote {written} of {read} to {name}, but that is not the whole bank.")
        }
        (false, true) => {
            format!("FAILED: there is no puzzle to write among {read}, so {name} {kept}.")
        }
        (false, false) => format!("FAILED: the new bank would not be whole, so {name} {kept}."),
    };
    let short = args.limit.filter(|&limit| bank.is_written && counts.written < limit).map(|limit| {
        format!("That is {} short of --limit {}.", grouped(limit - counts.written), grouped(limit))
    });
    let lines = [headline]
        .into_iter()
        .chain(short)
        .chain(bank.gaps.clone())
        .chain(changes(counts))
        .chain(problems(args, counts, outcome));
    lines.map(|line| format!("{}\n", printable(&line))).collect()
}

/// The first few, and how many more there are.
fn listed(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items
        .len()
        .checked_sub(most)
        .filter(|&more| more > 0)
        .map(|more| format!("and {} more", grouped(more as u64)));
    items.take(most).chain(more).collect::<Vec<_>>().join(", ")
}

fn changes(counts: &ExportCounts) -> Vec<String> {
    let mut lines = Vec::new();
    let mut add =
        |start: String, list: String| lines.extend((!list.is_empty()).then(|| format!("{start}: {list}.")));
    let left_out = counts.left_out.iter().map(|(why, &count)| format!("{} {}", grouped(count), why.words()));
    add(format!("Left out {}", grouped(counts.left_out.values().sum())), listed(left_out, usize::MAX));
    let repairs = [
        (counts.corrected_solutions, "wrong solution"),
        (counts.corrected_grades, "wrong grade"),
        (counts.mended_givens, "typo"),
    ];
    let repairs: Vec<_> =
        repairs.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
    add("Repaired".into(), repairs.join(", "));
    let with_count = |name: &str, count: u64| format!("{name} ({})", counted(count, "puzzle"));
    let of_field = |(field, &count): (&AddedField, &u64)| with_count(field.name(), count);
    add("Added".into(), listed(counts.added.iter().map(of_field), MAX_FIELDS));
    add(
        "Not added, since their records have no place for it".into(),
        listed(counts.not_added.iter().map(of_field), MAX_FIELDS),
    );
    let unrated = (counts.unrated > 0).then(|| counted(counts.unrated, "puzzle"));
    add("No rating or band could be found for".into(), unrated.unwrap_or_default());
    add(
        "Not carried".into(),
        listed(counts.not_carried.iter().map(|(name, &count)| with_count(name, count)), MAX_FIELDS),
    );
    let loose = (counts.loose_lines > 0)
        .then(|| format!("{} like \"Level: easy\"", counted(counts.loose_lines, "line")));
    add("Not carried, since they are in no puzzle's record".into(), loose.unwrap_or_default());
    add(
        "Kept as they are, with no puzzle read in them".into(),
        listed(counts.other_members.iter().cloned(), MAX_NAMED),
    );
    add("No copy was written of".into(), listed(counts.unwritten_files.iter().cloned(), MAX_NAMED));
    lines.extend(counts.remarks.iter().take(MAX_FIELDS).cloned());
    lines
}

fn problems(args: &ExportArgs, counts: &ExportCounts, outcome: &Outcome) -> Vec<String> {
    let mut lines: Vec<_> = outcome.notes.iter().map(|note| format!("Note: {note}")).collect();
    let has_wrong_solutions =
        [LeftOut::WrongSolution, LeftOut::NotRepaired].iter().any(|why| counts.left_out.contains_key(why));
    let has_wrong_grades =
        [LeftOut::WrongGrade, LeftOut::NotRepaired].iter().any(|why| counts.left_out.contains_key(why));
    let is_told = |problem: &&Problem| match problem.kind {
        ProblemKind::Duplicate => false,
        ProblemKind::WrongSolution => !args.fix || has_wrong_solutions,
        ProblemKind::Claim(ClaimFault::WrongGrade) => !args.fix || has_wrong_grades,
        ProblemKind::Claim(ClaimFault::MissingSolution) => {
            !args.fix && !args.add.contains(&AddedField::Solution)
        }
        _ => !counts.other_members.contains(&problem.place.member),
    };
    for (severity, noun) in [(Severity::Error, "faults"), (Severity::Warning, "warnings")] {
        let problems = outcome.problems.iter().filter(|it| it.severity == severity).filter(is_told);
        let named: Vec<_> =
            problems.take(MAX_NAMED).map(|it| format!("  {}: {}", it.place, it.message)).collect();
        lines.extend((!named.is_empty()).then(|| {
            format!("The first {noun} are these. `sudokud check --mend` on the same paths has them all.")
        }));
        lines.extend(named);
    }
    lines
}
