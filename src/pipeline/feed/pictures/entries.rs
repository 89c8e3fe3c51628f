//! Makes the entries and the warnings of a batch from the grids of a file.

use std::ops::Range;
use std::sync::Arc;

use sudokud_core::grid::{Layout, LayoutKind, RuleKind, RuleKinds, RuleSet, to_line};
use sudokud_photo::book::{Book, BookPuzzle, PairingRemark, PassedOver, PrintedAnswer};
use sudokud_photo::{GridReading, PhotoError, Remark, VariantMark};
use sudokud_read::{
    Batch, Cages, Note, PhotoGrid, PictureBody, PictureEntry, PictureOrigin, PicturePuzzle, ReadOptions,
    UnappliedRules, Unread, Warning, WarningKind, map_of_other_size, wrong_size,
};

use super::pages::PageWords;

const NO_GRID_IN_PDF: &str = "No Sudoku grid was found on any page of the PDF. If its puzzles are typed as text, copy them into a text file.";

pub struct EntryMaker<'a> {
    pub read: &'a ReadOptions,
    /// The map and the cages that a zip archive has for the file.
    pub map: Option<Layout>,
    pub cages: Option<Cages>,
    pub has_map_file: bool,
    /// From a zip archive, or from a file beside it.
    pub has_cages: bool,
    pub is_pdf: bool,
}

impl EntryMaker<'_> {
    pub fn fill(&self, batch: &mut Batch, book: Book, texts: &[PageWords]) {
        if book.puzzles.is_empty() {
            return batch.replace_with_fault(if self.is_pdf {
                NO_GRID_IN_PDF.into()
            } else {
                PhotoError::NoGrid.to_string()
            });
        }
        // A warning about a page stands at the first puzzle from there on.
        let on_page = |page, kind: WarningKind, message| {
            let before = book.puzzles.partition_point(|puzzle| puzzle.place.page < page);
            Warning { page, ..kind.at(Note::at_line(book.puzzles.len().min(before + 1) as u64, message)) }
        };
        for PassedOver { page, message } in &book.passed_over {
            batch.file_warnings.push(on_page(*page, WarningKind::PleaseCheck, message.clone()));
        }
        let mut named = vec![Vec::new(); book.puzzles.len()];
        for PageWords { page, lines } in texts {
            let puzzles = puzzles_spoken_of(*page, &book);
            for (line, rules) in lines.beyond(self.rules_of(&book.puzzles[puzzles.clone()])) {
                let message = format!("Page {page} speaks of a variant that was not applied: \"{line}\".");
                for index in puzzles.clone() {
                    let warning = Unread::Rules(rules).at(Note::at_line(index as u64 + 1, &message));
                    let is_new = named[index].iter().all(|known: &Warning| known.unread != warning.unread);
                    named[index].extend(is_new.then_some(warning));
                }
            }
        }
        let is_alone = book.puzzles.len() == 1;
        for ((line, puzzle), named) in (1..).zip(book.puzzles).zip(named) {
            batch.has_unread_part |= puzzle.grid.fault.as_ref().is_some_and(PhotoError::leaves_page_unread);
            let mut entry = self.entry(line, puzzle, is_alone);
            entry.warnings.extend(named);
            batch.push_picture_entry(entry);
        }
    }

    /// The rules that were applied to any of these puzzles, or for which one was refused.
    fn rules_of(&self, puzzles: &[BookPuzzle]) -> RuleKinds {
        let grids = || puzzles.iter().map(|puzzle| &puzzle.grid);
        let has_killer =
            self.has_cages || grids().any(|grid| grid.fault == Some(PhotoError::Variant(VariantMark::Cages)));
        let rules =
            grids().flat_map(|grid| &grid.reading).flat_map(|reading| &reading.rules).chain(&self.read.rules);
        rules.map(|rule| rule.kind).chain(has_killer.then_some(RuleKind::Killer)).collect()
    }

    fn entry(
        &self,
        line: u64,
        BookPuzzle { place, grid, answer, pairing }: BookPuzzle,
        is_alone: bool,
    ) -> PictureEntry {
        let warning = |kind: WarningKind, message: String| kind.at(Note::at_line(line, message));
        let mut warnings = Vec::new();
        if let Some(reading) = &grid.reading {
            for remark in &reading.remarks {
                if self.has_map_file && matches!(remark, Remark::DoubtfulWalls(_) | Remark::NoWalls) {
                    continue;
                }
                let note = Note::at_line(line, remark.message(reading));
                let plain = match unread_in(remark, &reading.givens) {
                    Some(unread) => unread.at(note),
                    None => WarningKind::PleaseCheck.at(note),
                };
                warnings.push(Warning { cells: remark.cells(), walls: remark.walls(), ..plain });
            }
        }
        if let Some(PrintedAnswer { place, reading }) = &answer {
            let about_answer = |remark: &Remark| {
                let message = format!("About its answer, {place}: {}", remark.message(reading));
                Warning { cells: remark.cells(), ..Unread::AnswerDigits.at(Note::at_line(line, message)) }
            };
            warnings.extend(reading.remarks.iter().map(about_answer));
        }
        warnings.extend(pairing.map(|remark| match remark {
            PairingRemark::OutOfOrder(_) | PairingRemark::Swapped(_) => {
                warning(WarningKind::PleaseCheck, remark.to_string())
            }
            PairingRemark::NoAnswer | PairingRemark::NoPuzzle => {
                warning(WarningKind::CountMismatch, remark.to_string())
            }
        }));

        let answer_place = answer.as_ref().map(|answer| answer.place.to_string());
        // A baseline tells one such row from another by its message, so that has its place too.
        let malformed = |message: String| {
            PictureBody::Malformed(match (place.page, grid.spot) {
                _ if is_alone => message,
                (None, spot) => format!("At the {spot}: {message}"),
                (Some(page), "") => format!("On page {page}: {message}"),
                (Some(page), spot) => format!("At the {spot} of page {page}: {message}"),
            })
        };
        let body = match (&grid.reading, grid.fault) {
            (_, Some(PhotoError::OutOfTime)) => PictureBody::OutOfTime,
            (Some(reading), Some(fault)) => malformed(refusal(&fault, reading)),
            (Some(reading), None) => self.puzzle(reading, answer).map_or_else(malformed, PictureBody::Puzzle),
            (_, fault) => malformed(fault.unwrap_or(PhotoError::NoGrid).to_string()),
        };
        let seen = grid.reading.map(|GridReading { givens, alphabet, layout, rules, jpeg, .. }| {
            let plain = layout.unwrap_or_else(|| Layout::standard(givens.len().isqrt()).clone());
            let ruled = (!rules.is_empty()).then(|| plain.with_rules(Arc::new(RuleSet::new(rules))).ok());
            Arc::new(PhotoGrid { jpeg, reading: givens, layout: ruled.flatten().unwrap_or(plain), alphabet })
        });
        PictureEntry {
            line,
            body,
            warnings,
            origin: PictureOrigin { page: place.page, answer_place, grid: seen },
        }
    }

    fn puzzle(
        &self,
        reading: &GridReading,
        answer: Option<PrintedAnswer>,
    ) -> Result<Box<PicturePuzzle>, String> {
        let size = reading.givens.len().isqrt();
        if let Some(wanted) = self.read.size.filter(|&wanted| wanted != size) {
            return Err(wrong_size(size, wanted));
        } else if let Some(map) = self.map.as_ref().filter(|map| map.size() != size) {
            return Err(map_of_other_size(map.size(), size));
        }
        let cages = self.cages.as_ref().map(|cages| cages.for_size(size)).transpose()?;
        let mut rules = [&reading.rules, cages.unwrap_or_default()].concat();
        // A puzzle's own rules take the place of the setting's, but a picture cannot show them all.
        if !rules.is_empty() {
            rules.extend(self.read.rules.iter().filter(|rule| !reading.rules.contains(rule)).cloned());
        }
        let is_own = |layout: &&Layout| {
            !(self.has_map_file || layout.is_standard() || layout.kind() == LayoutKind::Latin)
        };
        Ok(Box::new(PicturePuzzle {
            givens: reading.givens.clone(),
            alphabet: reading.alphabet,
            layout: self.map.as_ref().or(reading.layout.as_ref().filter(is_own)).cloned(),
            rules,
            // An answer of another size states no cell.
            answer: answer
                .map(|answer| answer.reading.givens)
                .map(|it| if it.len() == size * size { it } else { vec![0; size * size] }),
        }))
    }
}

/// The positions of the puzzles on a page or, if that has none, of all later ones. So the pages after the last
/// puzzle, where books advertise others, speak of none.
fn puzzles_spoken_of(page: u32, book: &Book) -> Range<usize> {
    let start = book.puzzles.partition_point(|puzzle| puzzle.place.page < Some(page));
    let end = book.puzzles.partition_point(|puzzle| puzzle.place.page <= Some(page));
    start..if end > start { end } else { book.puzzles.len() }
}

/// `None` if the remark cannot overturn a verdict.
fn unread_in(remark: &Remark, givens: &[u8]) -> Option<Unread> {
    Some(match remark {
        Remark::Doubts(doubts) => Unread::Digits {
            is_always_told: doubts.iter().any(|it| it.repaired_from.is_some() || givens[it.cell] == 0),
        },
        Remark::OtherInk(_) => Unread::Digits { is_always_told: true },
        Remark::DoubtfulWalls(_) | Remark::NoWalls => Unread::Walls,
        Remark::Marks(_) => Unread::Rules(UnappliedRules::UNKNOWN),
        Remark::RuleLeftOut(kind) => {
            Unread::Rules(UnappliedRules { whole_grid: [*kind].into_iter().collect(), has_others: false })
        }
        Remark::Handwriting(_) | Remark::RuleApplied(_) => return None,
    })
}

/// The fault, and what was read all the same. That has its regions, so that it can be dropped in as it is.
fn refusal(fault: &PhotoError, reading: &GridReading) -> String {
    let givens = to_line(&reading.givens);
    let own_regions = reading.layout.as_ref().filter(|layout| !layout.is_standard());
    let regions = own_regions.map(|layout| format!(" {}", layout.to_letters())).unwrap_or_default();
    match fault {
        _ if reading.givens.iter().all(|&digit| digit == 0) => fault.to_string(),
        // As a line of text, a variant would be taken for a classic puzzle.
        _ if matches!(fault, PhotoError::Variant(_)) || !reading.rules.is_empty() => {
            format!("{fault} Its givens were read as {givens}")
        }
        _ => format!("{fault} The best reading, to correct and drop in as a text file: {givens}{regions}"),
    }
}
