//! The first step of an export. It takes the rows of a run, and decides which puzzles are kept.
//!
//! A plain record that stays as it is in a file of lines is only counted. All others are logged.

use std::collections::HashSet;
use std::io;

use sudokud_core::grid::{self, Alphabet, PuzzleRef};
use sudokud_read::{Batch, EntryBody, Format, InputRange, ReadPuzzle};

use super::filter::{LeftOut, RowStanding};
use super::options::ExportOptions;
use super::record::{Fate, KeptPuzzle, LoggedRecord, PuzzleGrade, StatedSolution, WrongGrade, regions_text};
use super::route::{BankFormat, Route};
use super::sorted::{Sorted, SortedPart};
use super::spool::Spool;
use super::verify::checksum_of;
use crate::outcome::{Original, Problem, Row, Verdict, messages};
use crate::pipeline::{Draft, Duplicate, Fingerprint, RowIndex, Rows, Sink};

/// If a stated solution is a sound grid that contradicts no more givens than this, those may be the mistake.
const MOST_WRONG_GIVENS: usize = 3;

/// A map or a declaration that the latest puzzle has.
struct InForceRange {
    range: InputRange,
    is_used: bool,
}

pub struct Sorter {
    sorted: Sorted,
    /// It joins its file when the next one starts.
    part: Option<SortedPart>,
    in_force: Vec<InForceRange>,
    /// Where the last record that was logged starts.
    last_start: u64,
    /// Sound puzzles of which every copy so far was left out. A later copy may take their place.
    passed_over: HashSet<Fingerprint>,
    taken: u64,
}

impl Sorter {
    pub fn new(options: ExportOptions, route: Route) -> Self {
        let log = Spool::new(&options.spool);
        Self {
            sorted: Sorted { options, route, files: Vec::new(), log, has_part_filled: false },
            part: None,
            in_force: Vec::new(),
            last_start: 0,
            passed_over: HashSet::new(),
            taken: 0,
        }
    }

    pub fn finish(mut self) -> Sorted {
        self.end_part();
        self.sorted
    }

    fn end_part(&mut self) {
        let Some(mut part) = self.part.take() else { return };
        self.follow_declarations(&[], false, &mut part);
        part.positions.end = self.sorted.log.position();
        part.headers.sort_by(|one, other| (&one.sheet, one.line).cmp(&(&other.sheet, other.line)));
        part.headers.dedup_by(|one, other| one.sheet == other.sheet && one.line == other.line);
        self.last_start = 0;
        self.sorted.files.last_mut().into_iter().for_each(|parts| parts.push(std::mem::take(&mut part)));
    }

    /// The part that a batch is from. Rows with no batch stand for the rest of the last one.
    fn take_part(&mut self, file: &str, batch: Option<&Batch>) -> SortedPart {
        let (member, format) = (batch.and_then(|it| it.member.as_deref()), batch.and_then(|it| it.format));
        if let Some(part) = self.part.take_if(|part| batch.is_none() || part.member.as_deref() == member) {
            return part;
        }
        self.end_part();
        // Lines that merely have commas, as Solo's do, would make no table if they were given back as one.
        let is_headless = format == Some(Format::Csv) && batch.is_some_and(|it| it.headers.is_empty());
        let format = if is_headless && self.sorted.route == Route::BackIfAlike(BankFormat::Csv) {
            Some(Format::Lines)
        } else {
            format
        };
        let (start, route) = (self.sorted.log.position(), self.sorted.route);
        let mut part = SortedPart {
            file: file.into(),
            member: member.map(Into::into),
            format,
            positions: start..start,
            is_ordered: true,
            ..SortedPart::default()
        };
        let is_plain_list = matches!(format, Some(Format::Lines | Format::Csv | Format::JsonLines))
            && !part.extension().is_yaml()
            && !part.extension().is_sql();
        let is_given_back = route.gives_back(member.and(Some(Format::Zip)).or(format).unwrap_or(Format::Zip));
        part.is_fully_logged = !is_plain_list || !is_given_back || self.sorted.options.may_change_records();
        part
    }

    /// The complete grids that came before the first real puzzle are slips after all.
    fn take_back_complete_grids(&mut self) {
        (self.sorted.has_part_filled, self.taken) = (true, 0);
        for part in self.sorted.files.iter_mut().flatten().chain(&mut self.part).filter(|part| part.kept > 0)
        {
            part.left_out.insert(LeftOut::CompleteGrid, std::mem::take(&mut part.kept));
        }
    }

    #[inline]
    fn follow_declarations(&mut self, ranges: &[InputRange], is_kept: bool, part: &mut SortedPart) {
        if !self.in_force.iter().map(|it| &it.range).eq(ranges) {
            let before = std::mem::take(&mut self.in_force);
            let is_used = |range: &InputRange| before.iter().any(|it| it.is_used && it.range == *range);
            self.in_force =
                ranges.iter().map(|it| InForceRange { range: it.clone(), is_used: is_used(it) }).collect();
            let ended = before.into_iter().filter(|it| !it.is_used && !ranges.contains(&it.range));
            part.unused.extend(ended.map(|it| it.range));
        }
        self.in_force.iter_mut().for_each(|it| it.is_used |= is_kept);
    }

    #[inline]
    fn count_kept(&mut self, part: &mut SortedPart) {
        (self.taken, part.kept, part.has_records) = (self.taken + 1, part.kept + 1, true);
    }

    #[inline]
    fn expect_unlogged(&mut self, batch: &Batch, index: usize, part: &mut SortedPart) {
        self.follow_declarations(batch.declarations(index), true, part);
        part.unlogged.add_entry(&batch.entry(index));
    }

    fn sort_row(
        &mut self,
        rows: &impl Rows,
        at: RowIndex,
        original: Option<Original>,
        needs_log: bool,
        part: &mut SortedPart,
    ) -> io::Result<()> {
        let (RowIndex { index, has_problems }, summary, batch) = (at, rows.summary(), rows.batch());
        let (row, entry) = (rows.row(index), batch.map(|batch| batch.entry(index)));
        let as_read =
            entry.and_then(|it| if let EntryBody::Puzzle(puzzle) = it.body { Some(puzzle) } else { None });
        let warnings = entry.map_or(&[][..], |entry| entry.warnings);
        let is_in_doubt = warnings.iter().any(|warning| warning.unread.is_some());
        let (fingerprint, options) = (summary.fingerprints[index], &self.sorted.options);
        let original = original.filter(|it| {
            it.is_in_catalogue || fingerprint.is_none_or(|own| !self.passed_over.contains(&own))
        });
        let gets_new_solution = row.wrong_solution
            && options.fixes
            && !is_in_doubt
            && as_read
                .zip(batch)
                .is_some_and(|(it, batch)| is_surely_wrong(&it, batch.ranges(index).len() > 1));
        let gets_new_grade = row.wrong_grade && options.fixes && row.facts.band.is_some();
        let standing = RowStanding {
            original,
            has_warning: if gets_new_solution || gets_new_grade {
                !warnings.is_empty()
            } else {
                has_problems
            },
            is_uncompared: !summary.forms.is_empty() && fingerprint.is_none(),
            is_stray_grid: has_problems && self.sorted.has_part_filled && row.has_no_blanks(),
            gets_new_solution,
            gets_new_grade,
        };
        let (refusal, lists_changes) =
            (options.filter.refusal(&row, &standing, self.taken), options.lists_changes);
        part.states_solutions |= as_read.is_some_and(|puzzle| puzzle.stated.is_some());
        let fate = match (refusal, row.puzzle.zip(as_read), batch) {
            (None, Some((puzzle, as_read)), Some(batch)) => {
                self.count_kept(part);
                fingerprint.inspect(|it| _ = self.passed_over.remove(it));
                if !needs_log && !has_problems {
                    self.expect_unlogged(batch, index, part);
                    return Ok(());
                }
                part.unlogged.in_doubt += u64::from(is_in_doubt);
                let stated = batch.grade(index).filter(|_| row.wrong_grade);
                let wrong_grade =
                    stated.map(|it| WrongGrade { text: it.text.to_string(), field: it.field.to_string() });
                Fate::Kept(KeptPuzzle { wrong_grade, ..kept_puzzle(&row, puzzle, &as_read) })
            }
            (why, ..) => {
                let why = why.unwrap_or(LeftOut::Verdict(row.verdict));
                *part.left_out.entry(why).or_default() += 1;
                self.passed_over.extend(fingerprint.filter(|_| why.may_spare_a_copy()));
                Fate::LeftOut {
                    why,
                    message: if lists_changes { reason(rows, at, why, original) } else { String::new() },
                }
            }
        };
        self.follow_declarations(batch.map_or(&[], |it| it.declarations(index)), refusal.is_none(), part);
        let (ranges, place) = (batch.map_or(Vec::new(), |batch| batch.ranges(index)), rows.part(index));
        part.has_records |= !ranges.is_empty() || row.verdict != Verdict::Malformed;
        let (sheet, id) = (place.sheet.into(), String::from_utf8_lossy(row.id).into());
        self.log(
            &LoggedRecord { sheet, page: place.page, line: row.line, item: row.item, id, ranges, fate },
            part,
        )
    }

    fn log(&mut self, record: &LoggedRecord, part: &mut SortedPart) -> io::Result<()> {
        let mut first = u64::MAX;
        for lines in record.ranges.iter().map(InputRange::lines) {
            first = first.min(lines.start);
            part.lines = if part.lines.is_empty() { lines.start } else { part.lines.start }
                ..part.lines.end.max(lines.end);
        }
        if !record.ranges.is_empty() {
            part.is_ordered &= first >= std::mem::replace(&mut self.last_start, first);
        }
        if self.sorted.options.only_counts { Ok(()) } else { self.sorted.log.push(record) }
    }
}

/// Whether the stated solution of a puzzle that has one solution must be the mistake.
fn is_surely_wrong(as_read: &ReadPuzzle, stands_apart: bool) -> bool {
    let Some(stated) = as_read.stated else { return false };
    let contradicted =
        as_read.givens.iter().zip(stated).filter(|&(&given, &digit)| given != 0 && given != digit);
    // A sound grid in a list of answers may be right, and only paired with the wrong puzzle.
    contradicted.count() > MOST_WRONG_GIVENS && !stands_apart
        || !grid::is_solution(PuzzleRef { givens: stated, layout: as_read.layout }, stated)
}

fn kept_puzzle(row: &Row, puzzle: PuzzleRef, as_read: &ReadPuzzle) -> KeptPuzzle {
    KeptPuzzle {
        givens: puzzle.givens.into(),
        solution: row.solution.unwrap_or_default().into(),
        mistyped: (as_read.givens != puzzle.givens).then(|| as_read.givens.into()),
        stated: match as_read.stated {
            Some(stated) if row.wrong_solution => StatedSolution::Wrong(stated.into()),
            Some(_) => StatedSolution::Right,
            None => StatedSolution::None,
        },
        last_symbol: (as_read.alphabet != Alphabet::PLAIN)
            .then(|| as_read.alphabet.spell(as_read.size as u8)),
        regions: regions_text(puzzle.layout),
        rules: puzzle.layout.rule_text(),
        grade: row.facts.rating.map(|it| PuzzleGrade {
            rating: it.difficulty.value(),
            band: row.facts.band.as_deref().map(String::from),
        }),
        stated_grade: row.grade.into(),
        wrong_grade: None,
        checksum: checksum_of(puzzle),
        has_no_blanks: row.has_no_blanks(),
    }
}

fn reason(
    rows: &impl Rows,
    RowIndex { index, has_problems }: RowIndex,
    why: LeftOut,
    original: Option<Original>,
) -> String {
    match (why, original) {
        (LeftOut::Duplicate | LeftOut::InCatalogue, Some(original)) => messages::duplicate(&original),
        _ if has_problems && why <= LeftOut::Warning => rows.message(index).into(),
        _ => format!("It is {}.", why.words()),
    }
}

impl Sink for Sorter {
    fn start_file(&mut self) {
        self.end_part();
        self.sorted.files.push(Vec::new());
    }

    fn file_problem(&mut self, _: &Problem) {}

    fn add_rows(
        &mut self,
        file: &str,
        rows: &impl Rows,
        _: Option<&Draft>,
        duplicates: &[Duplicate],
    ) -> io::Result<()> {
        let (summary, batch) = (rows.summary(), rows.batch());
        if !self.sorted.has_part_filled && summary.counts.fails_complete_grids() {
            self.take_back_complete_grids();
        }
        let mut part = self.take_part(file, batch);
        part.has_unread_part |= batch.is_none_or(|batch| batch.has_unread_part || batch.failure.is_some());
        part.states_count |= batch.is_some_and(|batch| batch.states_count);
        part.headers.extend(batch.iter().flat_map(|batch| &batch.headers).cloned());
        let (only_counts, takes_all) =
            (self.sorted.options.only_counts, self.sorted.options.filter.takes_all());
        let (lines, mut duplicates) = (&summary.lines, duplicates.iter().peekable());
        for row @ RowIndex { index, has_problems } in summary.indexes() {
            let original = duplicates.next_if(|it| it.index == index).map(|it| it.original);
            // A line that has several puzzles is cut by what stays on it. One may go on in the next chunk.
            let has_same_line = |other: usize| lines.get(other).is_none_or(|&line| line == lines[index]);
            let needs_log = !only_counts
                && (part.is_fully_logged || has_same_line(index.wrapping_sub(1)) || has_same_line(index + 1));
            match batch {
                // Nearly every row is like this, and the whole run waits for what is done here.
                Some(batch) if takes_all && !needs_log && !has_problems && original.is_none() => {
                    self.count_kept(&mut part);
                    if !only_counts {
                        self.expect_unlogged(batch, index, &mut part);
                    }
                }
                _ => self.sort_row(rows, row, original, needs_log, &mut part)?,
            }
        }
        self.part = Some(part);
        Ok(())
    }
}
