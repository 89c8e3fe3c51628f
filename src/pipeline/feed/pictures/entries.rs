//! Makes the entries and the warnings from the grids of a file.

use std::ops::Range;
use std::sync::Arc;

use sudokud_core::grid::{ExtraRule, Layout, LayoutKind, RuleKind, RuleKinds, RuleSet, to_line};
use sudokud_faults::{Fix, Message};
use sudokud_photo::book::{Book, BookPuzzle, GridPlace, PairingRemark, PassedOver, PrintedAnswer};
use sudokud_photo::{GridReading, PhotoError, Remark, VariantMark};
use sudokud_read::{
    Caption, Note, PhotoGrid, PictureBody, PictureEntries, PictureEntry, PictureOrigin, PicturePuzzle,
    UnappliedRules, Unread, Warning, WarningKind,
};

use super::pages::PageWords;

const NO_GRID_IN_PDF: &str = "No Sudoku grid was found on any page of the PDF. If its puzzles are typed as text, copy them into a text file.";

pub struct EntryMaker<'a> {
    /// Those of the setting.
    pub rules: &'a [ExtraRule],
    pub has_map: bool,
    pub has_cages: bool,
    pub is_pdf: bool,
}

impl EntryMaker<'_> {
    pub fn entries(&self, book: Book, texts: &[PageWords]) -> PictureEntries {
        let mut found = PictureEntries::default();
        if book.puzzles.is_empty() {
            let body = PictureBody::Malformed(if self.is_pdf {
                NO_GRID_IN_PDF.into()
            } else {
                PhotoError::NoGrid.message()
            });
            found.entries.push(PictureEntry { body, warnings: Vec::new(), origin: PictureOrigin::default() });
            return found;
        }
        // A warning about a page stands at the first puzzle from there on.
        let on_page = |page, kind: WarningKind, message: &str| {
            let before = book.puzzles.partition_point(|puzzle| puzzle.place.page < page);
            Warning {
                page,
                ..kind.at(Note::at_line(book.puzzles.len().min(before + 1) as u64, Message::from(message)))
            }
        };
        for PassedOver { page, message } in &book.passed_over {
            found.warnings.push(on_page(*page, WarningKind::PleaseCheck, message));
        }
        let mut named = vec![Vec::new(); book.puzzles.len()];
        for PageWords { page, lines, .. } in texts {
            let puzzles = puzzles_spoken_of(*page, &book);
            for (line, rules) in lines.beyond(self.rules_of(&book.puzzles[puzzles.clone()])) {
                let message = format!("Page {page} speaks of a variant that was not applied: \"{line}\".");
                for index in puzzles.clone() {
                    let warning = Unread::Rules(rules)
                        .at(Note::at_line(index as u64 + 1, Message::from(message.as_str())));
                    let is_new = named[index].iter().all(|known: &Warning| known.unread != warning.unread);
                    named[index].extend(is_new.then_some(warning));
                }
            }
        }
        let is_alone = book.puzzles.len() == 1;
        for ((line, puzzle), named) in (1..).zip(book.puzzles).zip(named) {
            found.has_unread_part |= puzzle.grid.fault.as_ref().is_some_and(PhotoError::leaves_page_unread);
            let caption = caption_at(puzzle.place, texts);
            let answer_caption =
                puzzle.answer.as_ref().map(|answer| caption_at(answer.place, texts)).unwrap_or_default();
            let mut entry = self.entry(line, puzzle, is_alone);
            (entry.origin.caption, entry.origin.answer_caption) = (caption, answer_caption);
            entry.warnings.extend(named);
            found.entries.push(entry);
        }
        found
    }

    /// The rules that were applied to any of these puzzles, or for which one was refused.
    fn rules_of(&self, puzzles: &[BookPuzzle]) -> RuleKinds {
        let grids = || puzzles.iter().map(|puzzle| &puzzle.grid);
        let has_killer =
            self.has_cages || grids().any(|grid| grid.fault == Some(PhotoError::Variant(VariantMark::Cages)));
        let rules =
            grids().flat_map(|grid| &grid.reading).flat_map(|reading| &reading.rules).chain(self.rules);
        rules.map(|rule| rule.kind).chain(has_killer.then_some(RuleKind::Killer)).collect()
    }

    fn entry(
        &self,
        line: u64,
        BookPuzzle { place, grid, answer, pairing }: BookPuzzle,
        is_alone: bool,
    ) -> PictureEntry {
        let warning =
            |kind: WarningKind, message: String| kind.at(Note::at_line(line, Message::from(message)));
        let mut warnings = Vec::new();
        if let Some(reading) = &grid.reading {
            for remark in &reading.remarks {
                if self.has_map && matches!(remark, Remark::DoubtfulWalls(_) | Remark::NoWalls) {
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
                let message =
                    Message::from(format!("About its answer, {place}:")).and(remark.message(reading));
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

        let answer_grid = answer.as_ref().map(|answer| as_seen(&answer.reading));
        let answer_place = answer.as_ref().map(|answer| answer.place.to_string());
        let malformed = |message: Message| {
            let spot = match (place.page, grid.spot) {
                _ if is_alone => None,
                (None, spot) => Some(format!("At the {spot}:")),
                (Some(page), "") => Some(format!("On page {page}:")),
                (Some(page), spot) => Some(format!("At the {spot} of page {page}:")),
            };
            PictureBody::Malformed(Message::from(spot).and(message))
        };
        let body = match (&grid.reading, grid.fault) {
            (_, Some(PhotoError::OutOfTime)) => PictureBody::OutOfTime,
            (Some(reading), Some(fault)) => malformed(fault.message().and(best_reading(&fault, reading))),
            (Some(reading), None) => PictureBody::Puzzle(Box::new(self.puzzle(reading, answer))),
            (_, fault) => malformed(fault.unwrap_or(PhotoError::NoGrid).message()),
        };

        PictureEntry {
            body,
            warnings,
            origin: PictureOrigin {
                page: place.page,
                answer_place,
                grid: grid.reading.as_ref().map(as_seen),
                answer_grid,
                ..PictureOrigin::default()
            },
        }
    }

    fn puzzle(&self, reading: &GridReading, answer: Option<PrintedAnswer>) -> PicturePuzzle {
        let cells = reading.givens.len();
        let is_own =
            |layout: &Layout| !(self.has_map || layout.is_standard() || layout.kind() == LayoutKind::Latin);
        PicturePuzzle {
            givens: reading.givens.clone(),
            alphabet: reading.alphabet,
            layout: reading.layout.clone().filter(is_own),
            rules: reading.rules.clone(),
            // An answer of another size states no cell.
            answer: answer
                .map(|it| it.reading.givens)
                .map(|it| if it.len() == cells { it } else { vec![0; cells] }),
        }
    }
}

fn as_seen(GridReading { givens, alphabet, layout, rules, jpeg, .. }: &GridReading) -> Arc<PhotoGrid> {
    let plain = layout.as_ref().unwrap_or(Layout::standard(givens.len().isqrt()));
    let ruled = (!rules.is_empty()).then(|| plain.with_rules(Arc::new(RuleSet::new(rules.clone()))).ok());
    let layout = ruled.flatten().unwrap_or_else(|| plain.clone());
    Arc::new(PhotoGrid { jpeg: jpeg.clone(), reading: givens.clone(), layout, alphabet: *alphabet })
}

fn caption_at(place: GridPlace, texts: &[PageWords]) -> Caption {
    let page = texts.binary_search_by_key(&place.page, |words| Some(words.page)).ok();
    page.and_then(|at| texts[at].captions.get(place.number - 1)).cloned().unwrap_or_default()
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

/// What was read in spite of a fault. That has its regions, so that it can be dropped in as it is.
fn best_reading(fault: &PhotoError, reading: &GridReading) -> Message {
    let givens = to_line(&reading.givens);
    let own_regions = reading.layout.as_ref().filter(|layout| !layout.is_standard());
    let regions = own_regions.map(|layout| format!(" {}", layout.to_letters())).unwrap_or_default();
    match fault {
        _ if reading.givens.iter().all(|&digit| digit == 0) => Message::default(),
        // As a line of text, a variant would be taken for a classic puzzle.
        _ if matches!(fault, PhotoError::Variant(_)) || !reading.rules.is_empty() => {
            format!("Its givens were read as {givens}").into()
        }
        _ => Fix::CorrectReading(givens + &regions).into(),
    }
}
