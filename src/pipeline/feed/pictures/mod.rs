//! Reads a picture or a PDF for the reader, which takes it like any other format from there.
//!
//! A file is read whole before any of its puzzles is checked, since their answers may be on its last page.
//! `pages` reads the pages side by side, `poppler` renders those of a PDF, `captions` reads the words beside
//! its grids, and `entries` makes the result.

mod captions;
mod entries;
mod pages;
mod poppler;

use std::sync::Arc;

use sudokud_photo::PhotoError;
use sudokud_photo::book::Book;
use sudokud_read::{PictureEntries, PictureFile, PictureReader};

use self::entries::EntryMaker;
use self::pages::PageOptions;
use crate::pipeline::clock::FileClock;
use crate::pipeline::options::PipelineOptions;

#[derive(Debug)]
pub struct Pictures(PageOptions);

impl Pictures {
    /// Whoever has it read must be on that clock.
    pub fn new(clock: Arc<FileClock>, options: &PipelineOptions) -> Self {
        Self(PageOptions {
            clock,
            map: None,
            has_cages: false,
            rules: options.read.rules.clone(),
            limits: options.read.limits,
            grades: options.read.grades.clone(),
            puzzle_budget: options.puzzle_budget,
            // The rest is kept to check the puzzles that were read.
            file_budget: options.collection_budget.map(|budget| budget - budget / 10),
        })
    }
}

impl PictureReader for Pictures {
    fn read(&self, PictureFile { bytes, is_pdf, map, has_cages }: PictureFile) -> PictureEntries {
        let maker = EntryMaker { rules: &self.0.rules, has_map: map.is_some(), has_cages, is_pdf };
        let (pages, texts) = pages::read_all(bytes, is_pdf, PageOptions { map, has_cages, ..self.0.clone() });
        let mut faults = pages.iter().flat_map(|page| &page.grids).flat_map(|grid| &grid.fault);
        match faults.find(|fault| matches!(fault, PhotoError::System(_))) {
            Some(failure) => {
                PictureEntries { failure: Some(failure.to_string()), ..PictureEntries::default() }
            }
            None => maker.entries(Book::of(pages), &texts),
        }
    }
}
