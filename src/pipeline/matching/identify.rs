//! Gives the rows of a chunk what they are compared by. It runs on the workers, and in a merge.

use std::borrow::Cow;

use sudokud_core::grid::PuzzleRef;

use super::catalogue::Catalogue;
use crate::pipeline::duplicates::{DuplicateMode, Fingerprinter, RowNames};
use crate::pipeline::rows::{CatalogueLookup, ChunkSummary};

/// The entries that so many lookups need fit in the first cache.
const LOOKUPS_AT_ONCE: usize = 128;

pub struct RowToIdentify<'a> {
    pub id: &'a [u8],
    /// `None` if it is not known which puzzle it is. It is then nobody's duplicate.
    pub puzzle: Option<PuzzleRef<'a>>,
    /// Its only solution.
    pub solution: Option<&'a [u8]>,
}

/// Fills in the fingerprints, forms and names of a summary that has its lines. A canonical form may take
/// milliseconds, so none is found once `has_time` is false.
#[inline(always)]
pub fn identify<'a>(
    summary: &mut ChunkSummary,
    mode: DuplicateMode,
    row_at: impl Fn(usize) -> RowToIdentify<'a>,
    has_time: impl Fn() -> bool,
) {
    let (fingerprinter, rows) = (Fingerprinter::new(), 0..summary.lines.len());
    let mut has_ids = false;
    match mode {
        DuplicateMode::None => {
            has_ids = rows.clone().any(|index| !row_at(index).id.is_empty());
            summary.fingerprints.resize(rows.len(), None)
        }
        DuplicateMode::Exact => summary.fingerprints.extend(rows.clone().map(|index| {
            let row = row_at(index);
            has_ids |= !row.id.is_empty();
            row.puzzle.map(|puzzle| fingerprinter.exact(puzzle))
        })),
        DuplicateMode::Equivalent | DuplicateMode::Solution => {
            for RowToIdentify { puzzle, solution, .. } in rows.clone().map(&row_at) {
                let formed =
                    puzzle.filter(|_| has_time()).map(|it| fingerprinter.by_form(mode, it, solution));
                summary.fingerprints.push(formed.as_ref().map(|it| it.fingerprint));
                summary.forms.push(formed.map(|it| it.form).unwrap_or_default());
            }
        }
    }
    let mut names = RowNames::on_lines(&summary.lines);
    let named = 0..if has_ids || mode.uses_forms() { rows.len() } else { 0 };
    names.reserve(named.len());
    for row in named.map(row_at) {
        let exact = || row.puzzle.map_or(fingerprinter.of_bytes(&[], 0), |it| fingerprinter.exact(it));
        names.push(row.id, mode.uses_forms().then(exact));
    }
    summary.names = names.finish().into();
}

/// Notes which rows a catalogue has. [`identify`] must have been called with `mode`.
pub fn look_up<'a>(
    summary: &mut ChunkSummary,
    mode: DuplicateMode,
    catalogue: &Catalogue,
    row_at: impl Fn(usize) -> RowToIdentify<'a>,
    has_time: impl Fn() -> bool,
) {
    let fingerprinter = Fingerprinter::new();
    let by_form = |index: usize| {
        let RowToIdentify { puzzle, solution, .. } = row_at(index);
        puzzle
            .filter(|_| has_time())
            .map(|it| fingerprinter.by_form(catalogue.mode, it, solution).fingerprint)
    };
    let fingerprints: Cow<[_]> = match catalogue.mode == mode {
        true => summary.fingerprints.as_slice().into(),
        false => (0..summary.lines.len()).map(by_form).collect(),
    };
    for group in fingerprints.chunks(LOOKUPS_AT_ONCE) {
        catalogue.prepare(group);
        for fingerprint in group {
            let index = summary.in_catalogue.len();
            let exact_tag = || {
                let puzzle = row_at(index).puzzle.filter(|_| catalogue.mode.uses_forms())?;
                Some(fingerprinter.exact(puzzle).tag())
            };
            summary.in_catalogue.push(match fingerprint.map(|it| catalogue.find(it)) {
                Some(Some(first)) => CatalogueLookup::Found { first, exact_tag: exact_tag() },
                None if row_at(index).puzzle.is_some() => CatalogueLookup::OutOfTime,
                _ => CatalogueLookup::Absent,
            });
        }
    }
}
