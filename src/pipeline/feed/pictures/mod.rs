//! Reads a picture or a PDF, and puts its puzzles in its place.
//!
//! A file is read whole before any of its puzzles is checked, since their answers may be on its last page.
//! `pages` reads the pages side by side, `poppler` renders those of a PDF, and `entries` words the result.

mod entries;
mod pages;
mod poppler;

use std::sync::Arc;

use sudokud_photo::PhotoError;
use sudokud_photo::book::Book;
use sudokud_read::{Batch, PictureFile};

use self::entries::EntryMaker;
use self::pages::PageOptions;
use crate::pipeline::file::FileContext;
use crate::pipeline::options::PipelineOptions;

/// Does nothing unless the batch is a picture or a PDF. The caller is on the file's clock.
pub fn read(batch: &mut Batch, file: &Arc<FileContext>, options: &PipelineOptions) {
    let Some(PictureFile { bytes, is_pdf, map, cages }) = batch.take_picture() else { return };
    let map_beside = file.map_file.iter().flat_map(|file| &file.map).map(|map| &map.layout).next();
    let page_options = PageOptions {
        map: map_beside.or(map.as_ref()).cloned(),
        rules: options.read.rules.clone(),
        has_cages: cages.is_some() || file.cage_file.is_some(),
        limits: options.read.limits,
        puzzle_budget: options.puzzle_budget,
        // The rest is kept to check the puzzles that were read.
        file_budget: options.collection_budget.map(|budget| budget - budget / 10),
    };
    let has_cages = page_options.has_cages;
    let (pages, texts) = pages::read_all(bytes, is_pdf, file, page_options);
    let mut faults = pages.iter().flat_map(|page| &page.grids).flat_map(|grid| &grid.fault);
    if let Some(failure) = faults.find(|fault| matches!(fault, PhotoError::System(_))) {
        batch.failure = Some(failure.to_string());
        return;
    }
    let maker = EntryMaker {
        read: &options.read,
        map,
        cages,
        has_map_file: file.map_file.is_some(),
        has_cages,
        is_pdf,
    };
    maker.fill(batch, Book::of(pages), &texts);
}
