//! Compares a run with the results file of an earlier one.
//!
//! Puzzles are matched by their content, so moved lines and renamed files are not changes. Each earlier
//! row is matched at most once. A row of the same file is matched first, so that a copy of a puzzle is the
//! news, and not its original. The rows that are left are matched across files at the end.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use sudokud_core::grid::PuzzleRef;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::columns::Column;
use super::earlier::{EarlierRow, EarlierRows, Health};
use super::earlier_claims::{ComparedClaims, EarlierClaims};
use super::error::ResultsError;
use super::place_list::PlaceList;
use super::reader::ResultsReader;
use crate::outcome::{
    BaselineDiff, Change, ChangeKind, Flaw, Outcome, Part, Row, ShrunkFile, TrackedFault, Verdict,
};
use crate::pipeline::{ClaimFindings, Duplicate, Fingerprint, Fingerprinter, Place, RowIndex, Rows};
use crate::spell::{path_text, printable};

/// A loss of fewer puzzles than this is an edit, however small the file.
const LEAST_LOSS: u64 = 10;
/// A file that has lost more than this percentage is remarked on, even if that does not fail the run.
const NOTABLE_LOSS: f64 = 50.0;

/// A row of this run that had no like row in its own file.
struct UnmatchedRow {
    key: Fingerprint,
    health: Health,
    /// Its file is one of `names`, and its line is its number in `places`.
    place: Place,
    /// All that is wrong with it is that it repeats another.
    is_only_duplicate: bool,
    /// It says that its file has no puzzle. The same words about another file are not the same fault.
    is_about_file: bool,
    fault: u64,
    has_no_blanks: bool,
}

/// So many are kept for one file. Past that, it has been sorted anew, and the order tells nothing.
const MAX_EARLY_MATCHES: usize = 10_000;

struct EarlyMatch {
    /// The numbers of the earlier row and of this run's.
    earlier: u64,
    own: u64,
}

/// What a row repeats.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Repeats {
    Nothing,
    EarlierRow,
    Catalogue,
}

impl Repeats {
    fn of(is_duplicate: bool, is_in_catalogue: bool) -> Self {
        match () {
            () if is_in_catalogue => Self::Catalogue,
            () if is_duplicate => Self::EarlierRow,
            () => Self::Nothing,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct FileTotals {
    before: u64,
    sound_gone: u64,
    broken_gone: u64,
    added: u64,
}

impl FileTotals {
    /// A broken puzzle that has been mended is no loss.
    fn lost(&self) -> u64 {
        self.sound_gone + self.broken_gone.saturating_sub(self.added)
    }
}

fn is_over(lost: u64, before: u64, percent: f64) -> bool {
    lost as f64 * 100.0 > percent * before as f64
}

pub struct Baseline {
    fingerprinter: Fingerprinter,
    strict: bool,
    max_loss: Option<f64>,
    /// The files of both runs. The next two go by the same numbers.
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    totals: Vec<FileTotals>,
    earlier: EarlierRows,
    /// It is empty unless warnings count.
    claims: EarlierClaims,
    unmatched: Vec<UnmatchedRow>,
    /// Those of the earlier rows, and of this run's that may be news.
    places: PlaceList,
    /// The number of the earlier row that was matched last.
    last_match: Option<u64>,
    /// The rows of this file whose match came out of its turn. Each may be a copy that was put above its original.
    early_matches: HashMap<Fingerprint, EarlyMatch>,
    /// The rows of the last chunk that seem to be old faults. Only the end of the run can tell for sure.
    pub old_faults: Vec<usize>,
    diff: BaselineDiff,
    /// How many complete grids are just as they were.
    old_complete_grids: u64,
    /// Releases before 0.3.0 stored no text for a malformed puzzle that had no line of its own.
    may_lack_texts: bool,
}

impl Baseline {
    pub fn load(path: &Path, strict: bool, max_loss: Option<f64>) -> Result<Self, ResultsError> {
        let mut baseline = Self {
            fingerprinter: Fingerprinter::new(),
            strict,
            max_loss,
            names: Vec::new(),
            numbers: HashMap::new(),
            totals: Vec::new(),
            earlier: EarlierRows::default(),
            claims: EarlierClaims::default(),
            unmatched: Vec::new(),
            places: PlaceList::default(),
            last_match: None,
            early_matches: HashMap::new(),
            old_faults: Vec::new(),
            diff: BaselineDiff::default(),
            old_complete_grids: 0,
            may_lack_texts: false,
        };
        baseline.diff.source = path_text(path);
        let (mut reader, mut rows, mut file) = (ResultsReader::open(path)?, Vec::new(), 0);
        while let Some(stored) = reader.next_row()? {
            if baseline.names.get(file) != Some(&stored.file) {
                file = baseline.number_of(&stored.file);
            }
            baseline.totals[file].before += 1;
            baseline.may_lack_texts |= stored.verdict == Verdict::Malformed && stored.row().item.is_none();
            baseline.diff.had_puzzles |= stored.verdict != Verdict::Malformed;
            let (row, part) = (stored.row(), stored.part());
            let repeats = Repeats::of(stored.is_duplicate, stored.is_in_catalogue);
            let (key, health) =
                (baseline.key_of(&row, part), baseline.health_of(&row, repeats, !stored.message.is_empty()));
            rows.push(EarlierRow::new(key, health, Place::new(file, baseline.places.push(&row, part))));
            if strict {
                baseline.claims.add_row(stored.clone());
            }
        }
        baseline.claims.end_file();
        baseline.claims.has_only_ids = !reader.has_column(Column::StatedSolution);
        baseline.earlier = EarlierRows::by_file(rows);
        Ok(baseline)
    }

    /// Whether the earlier run could read any.
    pub fn has_puzzles(&self) -> bool {
        self.diff.had_puzzles
    }

    /// How many rows the earlier run had.
    pub fn puzzles(&self) -> u64 {
        self.totals.iter().map(|totals| totals.before).sum()
    }

    /// The results file spells a name with escapes, so that spelling is what counts.
    fn number_of(&mut self, file: &str) -> usize {
        let number = *self.numbers.entry(printable(file).into()).or_insert(self.names.len());
        self.names.resize(self.numbers.len(), String::new());
        self.totals.resize(self.numbers.len(), FileTotals::default());
        self.names[number] = file.into();
        number
    }

    #[inline(always)]
    fn key_of(&self, row: &Row, part: Part) -> Fingerprint {
        match row.puzzle {
            Some(puzzle) => self.fingerprinter.exact(puzzle),
            None => self.fingerprinter.of_bytes(identifying_text(row, part).as_bytes(), 1),
        }
    }

    #[inline(always)]
    fn health_of(&self, row: &Row, repeats: Repeats, has_problems: bool) -> Health {
        let has_warning =
            self.strict && row.verdict == Verdict::Unique && (repeats == Repeats::EarlierRow || has_problems);
        // The results of release 0.1.1 also flag the stated solution of an invalid puzzle.
        let has_wrong_solution = row.wrong_solution && row.verdict != Verdict::Invalid;
        let flaw = match () {
            () if has_wrong_solution => Some(Flaw::WrongSolution),
            () if repeats == Repeats::Catalogue && row.verdict == Verdict::Unique => Some(Flaw::InCatalogue),
            () if row.wrong_grade => Some(Flaw::WrongGrade),
            () => has_warning.then_some(Flaw::Warning),
        };
        Health { verdict: row.verdict, flaw }
    }

    pub fn add_rows(&mut self, file: &str, rows: &impl Rows, duplicates: &[Duplicate]) {
        let file = self.number_of(file);
        self.old_faults.clear();
        let mut duplicates = duplicates.iter().map(|duplicate| duplicate.index).peekable();
        for RowIndex { index, has_problems } in rows.summary().indexes() {
            let (row, is_duplicate) = (rows.row(index), duplicates.next_if_eq(&index).is_some());
            let part = rows.part(index);
            let repeats = Repeats::of(is_duplicate, rows.summary().is_in_catalogue(index));
            let mut key = rows.summary().exact_fingerprint(index).unwrap_or_else(|| self.key_of(&row, part));
            let health = self.health_of(&row, repeats, has_problems);
            if self.may_lack_texts && !row.text.is_empty() && !self.earlier.had_anywhere(key, health) {
                let without_text = self.key_of(&Row { text: "", ..row }, part);
                key = if self.earlier.had_anywhere(without_text, health) { without_text } else { key };
            }
            let fault = if health.is_broken() { fault_id(&row, part) } else { 0 };
            let matched = self.earlier.take(key, file, |earlier| earlier == health);
            let is_in_same_file =
                matched.inspect(|earlier| self.note_match(key, earlier.line(), &row, part)).is_some();
            if health.is_broken() && (is_in_same_file || self.earlier.had_anywhere(key, health)) {
                self.old_faults.push(index);
            }
            if !is_in_same_file {
                let is_only_duplicate = health.flaw == Some(Flaw::Warning) && !has_problems;
                let place = Place::new(file, self.place_of_news(key, &row, part));
                self.unmatched.push(UnmatchedRow {
                    key,
                    health,
                    place,
                    is_only_duplicate,
                    is_about_file: row.puzzle.is_none() && row.text.is_empty(),
                    fault,
                    has_no_blanks: has_problems && row.has_no_blanks(),
                });
            } else if health.is_broken() {
                self.diff.add_fault(TrackedFault { id: fault, is_new: false });
            } else if has_problems && row.has_no_blanks() {
                self.old_complete_grids += 1;
            }
        }
    }

    pub fn add_claims(&mut self, found: &ClaimFindings) {
        if self.strict {
            let ComparedClaims { new, old } = self.claims.compare(found);
            self.diff.standing += old;
            for place in new {
                let change =
                    || Change { place: place.clone(), verdict: Verdict::Unique, flaw: Some(Flaw::Warning) };
                self.diff.add(ChangeKind::NewlyBroken, &place.file, change);
            }
        }
    }

    pub fn start_file(&mut self) {
        self.early_matches.clear();
    }

    /// Whether a row is where the earlier one was: it has the same id, or with none it follows the same row.
    fn stands_as(&self, earlier: u64, row: &Row) -> bool {
        match self.places.id(earlier) {
            [] => earlier == self.last_match.map_or(0, |last| last + 1),
            id => id == row.id,
        }
    }

    fn note_match(&mut self, key: Fingerprint, earlier: u64, row: &Row, part: Part) {
        if !self.stands_as(earlier, row) && self.early_matches.len() < MAX_EARLY_MATCHES {
            self.early_matches.insert(key, EarlyMatch { earlier, own: self.places.push(row, part) });
        }
        self.last_match = Some(earlier);
    }

    /// For a row with no match. If a copy above it has taken its match, the news is at the copy's place.
    fn place_of_news(&mut self, key: Fingerprint, row: &Row, part: Part) -> u64 {
        match self.early_matches.remove(&key) {
            Some(EarlyMatch { earlier, own }) if self.stands_as(earlier, row) => {
                self.last_match = Some(earlier);
                own
            }
            _ => self.places.push(row, part),
        }
    }

    fn add_change(&mut self, kind: ChangeKind, place: Place, Health { verdict, flaw }: Health) {
        let file = &self.names[place.file()];
        self.diff.add(kind, file, || Change { place: self.places.get(file, place.line()), verdict, flaw });
    }

    /// `outcome` is that of this run.
    pub fn finish(mut self, outcome: &Outcome) -> BaselineDiff {
        // Only the end of a run tells whether a complete grid is a fault.
        let (files, fails_complete_grids) = (&outcome.files, outcome.counts.fails_complete_grids());
        self.diff.standing += if fails_complete_grids { self.old_complete_grids } else { 0 };
        let present: HashSet<usize> = files.iter().map(|file| self.number_of(&file.input)).collect();
        self.blame_copies();
        // What has left a file that is gone has most likely moved.
        let mut earlier = std::mem::take(&mut self.earlier).across_files(|file| present.contains(&file));
        let mut changed = std::mem::take(&mut self.unmatched);
        changed.retain(|row| {
            let may_have_moved = !row.is_about_file || self.totals[row.place.file()].before == 0;
            // Running out of time on a puzzle that was broken anyway says nothing new.
            let is_old = may_have_moved && earlier.take(row.key, 0, |health| health == row.health).is_some()
                || row.health.verdict == Verdict::Timeout
                    && earlier.take(row.key, 0, Health::is_broken).is_some();
            if row.health.is_broken() {
                self.diff.add_fault(TrackedFault { id: row.fault, is_new: !is_old });
            }
            !is_old
        });
        for UnmatchedRow { key, mut health, place, has_no_blanks, .. } in changed {
            health.flaw = health.flaw.or((has_no_blanks && fails_complete_grids).then_some(Flaw::NoBlanks));
            let was_there = earlier.take(key, 0, |_| true).is_some();
            let kind = match (health.is_broken(), was_there) {
                (true, _) => ChangeKind::NewlyBroken,
                (false, true) => ChangeKind::Fixed,
                (false, false) => ChangeKind::Added,
            };
            self.totals[place.file()].added += u64::from(!was_there);
            self.add_change(kind, place, health);
        }
        // What is missing from a file that was not read to its end may well be there.
        let unread: HashSet<_> =
            files.iter().filter(|it| it.unprocessed).map(|it| self.number_of(&it.input)).collect();
        let mut left = earlier.into_left();
        left.retain(|row| !unread.contains(&row.place.file()));
        self.add_gone(left, &present);
        self.add_shrunk(&present);
        self.diff
    }

    /// Under `--strict`, a copy that comes before its original makes the original the duplicate. The fault is
    /// then given to the copy, since that is what has changed.
    fn blame_copies(&mut self) {
        let keys: HashSet<_> =
            self.unmatched.iter().filter(|row| row.is_only_duplicate).map(|row| row.key).collect();
        let mut firsts = HashMap::new();
        for index in 0..self.unmatched.len() {
            let UnmatchedRow { key, health, place, is_only_duplicate, fault, .. } = self.unmatched[index];
            if !health.is_broken() && keys.contains(&key) {
                firsts.insert(key, index);
            } else if is_only_duplicate
                && self.earlier.has(key, place.file(), |earlier| !earlier.is_broken())
                && let Some(copy) = firsts.remove(&key)
            {
                self.unmatched[index].health = self.unmatched[copy].health;
                (self.unmatched[copy].health, self.unmatched[copy].fault) = (health, fault);
            }
        }
    }

    /// The earlier rows that nothing has matched are fixed or gone.
    fn add_gone(&mut self, mut left: Vec<EarlierRow>, present: &HashSet<usize>) {
        left.sort_by_key(|earlier| (earlier.place.file(), earlier.place.line()));
        for EarlierRow { health, place, has_twin, .. } in left {
            let is_present = present.contains(&place.file());
            let kind = if health.is_broken() && is_present { ChangeKind::Fixed } else { ChangeKind::Gone };
            self.add_change(kind, place, health);
            let file = &self.names[place.file()];
            // A malformed puzzle has no content to tell its twins by.
            if has_twin && health.verdict != Verdict::Malformed {
                continue;
            }
            let totals = &mut self.totals[place.file()];
            *if health.is_broken() { &mut totals.broken_gone } else { &mut totals.sound_gone } += 1;
            if !is_present && self.diff.vanished_files.last() != Some(file) {
                self.diff.vanished_files.push(file.clone());
            }
        }
    }

    fn add_shrunk(&mut self, present: &HashSet<usize>) {
        let files = || self.totals.iter().enumerate().filter(|(file, _)| present.contains(file));
        let is_too_much =
            |lost: u64, before: u64| self.max_loss.is_some_and(|most| is_over(lost, before, most));
        // Small losses from many small files add up.
        let (all_lost, all_before) =
            (files().map(|(_, it)| it.lost()).sum(), files().map(|(_, it)| it.before).sum());
        let has_bank_shrunk = all_lost >= LEAST_LOSS && is_too_much(all_lost, all_before);
        for (file, totals) in files() {
            let lost = totals.lost();
            let fails = is_too_much(lost, totals.before) && (lost >= LEAST_LOSS || has_bank_shrunk);
            if fails || is_over(lost, totals.before, NOTABLE_LOSS) {
                self.diff.shrunk_files.push(ShrunkFile {
                    file: self.names[file].clone(),
                    before: totals.before,
                    lost,
                    fails,
                });
            }
        }
    }
}

/// A malformed puzzle has no grid, so its text identifies it, or else its part and its id. Its message never does,
/// since a later release may word that anew.
fn identifying_text(row: &Row, Part { member, sheet, page }: Part) -> String {
    let name = || format!("{member} {sheet} {page:?} {}", String::from_utf8_lossy(row.id));
    printable(&if row.text.is_empty() { name() } else { row.text.into() }).into()
}

/// Unlike a fingerprint, it is the same in every run.
fn fault_id(row: &Row, part: Part) -> u64 {
    match row.puzzle {
        Some(PuzzleRef { givens, layout }) => {
            xxh3_64_with_seed(givens, xxh3_64(&[layout.regions(), layout.rule_text().as_bytes()].concat()))
        }
        None => xxh3_64(identifying_text(row, part).as_bytes()),
    }
}
