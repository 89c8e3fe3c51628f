//! Gives the rows of a chunk what they are compared by. It runs on the workers, and in a merge.

use sudokud_core::grid::PuzzleRef;

use super::catalogue::Catalogue;
use crate::pipeline::duplicates::{DuplicateMode, Fingerprinter, RowNames};
use crate::pipeline::rows::{CatalogueLookup, ChunkSummary};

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
    let look_up = |index: usize| {
        let RowToIdentify { puzzle: Some(puzzle), solution, .. } = row_at(index) else {
            return CatalogueLookup::Absent;
        };
        let by_form =
            || has_time().then(|| fingerprinter.by_form(catalogue.mode, puzzle, solution).fingerprint);
        let Some(fingerprint) =
            (if catalogue.mode == mode { summary.fingerprints[index] } else { by_form() })
        else {
            return CatalogueLookup::OutOfTime;
        };
        let exact_tag = || catalogue.mode.uses_forms().then(|| fingerprinter.exact(puzzle).tag());
        catalogue
            .find(fingerprint)
            .map_or(CatalogueLookup::Absent, |first| CatalogueLookup::Found { first, exact_tag: exact_tag() })
    };
    summary.in_catalogue = (0..summary.lines.len()).map(look_up).collect();
}
