//! Reads a picture, and puts its puzzle, or the reason why it has none, in the picture's place.
//!
//! If time runs out, the entry stays a picture. The checker gives that the verdict `timeout`.

use sudokud_core::grid::{Layout, cell_name, to_line};
use sudokud_core::solve::Budget;
use sudokud_photo::net::Net;
use sudokud_photo::{Doubt, PhotoError, PhotoReading, decode};
use sudokud_read::{Batch, EntryBody, Limits, ReadOptions, wrong_size};

use super::clock::ChunkClock;
use super::file::FileContext;
use crate::outcome::{PhotoGrid, PhotoOutcome, Problem, ProblemKind};

/// A picture of up to this size is decoded within a few slices.
const QUICK_PIXELS: u64 = 1_500_000;

/// Does nothing unless the batch is a picture.
pub fn read_picture(
    batch: &mut Batch,
    file: &FileContext,
    options: &ReadOptions,
    clock: &ChunkClock,
    budget: Budget,
) -> PhotoOutcome {
    let Some(EntryBody::Picture(bytes)) = batch.entries().next().map(|entry| entry.body) else {
        return PhotoOutcome::default();
    };
    if let Some(wanted) = options.size.filter(|&size| size != 9) {
        batch.replace_with_fault(wrong_size(9, wanted));
        return PhotoOutcome::default();
    }
    replace(read(bytes, file, batch.picture_layout(), &options.limits, clock, budget), batch, &file.name)
}

fn read(
    bytes: &[u8],
    file: &FileContext,
    own_map: Option<&Layout>,
    limits: &Limits,
    clock: &ChunkClock,
    budget: Budget,
) -> Result<PhotoReading, PhotoError> {
    let map = file
        .map_file
        .iter()
        .flat_map(|file| &file.map)
        .map(|map| &map.layout)
        .chain(own_map)
        .find(|layout| layout.size() == 9);
    let timer = budget.start().ok_or(PhotoError::OutOfTime)?;
    let (job, max_megapixels) = (&file.clock.job, limits.photo_megapixels);
    // A picture that is past the limit is refused before it takes any memory.
    let pixels =
        Some(decode::pixels(bytes)).filter(|&pixels| pixels <= max_megapixels * 1_000_000).unwrap_or(0);
    let mut memory = job.memory();
    memory
        .set(decode::memory_for(pixels) + 2 * bytes.len() as u64)
        .then_some(())
        .ok_or(PhotoError::OutOfTime)?;
    let (image, _memory) = if pixels <= QUICK_PIXELS {
        (decode::decode(bytes, max_megapixels)?, memory)
    } else {
        let bytes = bytes.to_vec();
        let decode = move || decode::decode(&bytes, max_megapixels).map(|image| (image, memory));
        job.long_call(|| !timer.expired(), |time| clock.sleep(time), decode)
            .ok_or(PhotoError::OutOfTime)??
    };
    sudokud_photo::read(&image, Net::built_in(), map, budget, &timer)
}

fn replace(reading: Result<PhotoReading, PhotoError>, batch: &mut Batch, file: &str) -> PhotoOutcome {
    let reading = match reading {
        Ok(reading) => reading,
        Err(PhotoError::OutOfTime) => return PhotoOutcome::default(),
        Err(error) => {
            batch.replace_with_fault(error.to_string());
            return PhotoOutcome::default();
        }
    };
    match &reading.fault {
        Some(fault) => batch.replace_with_fault(format!(
            "{fault} The best reading, to correct and drop in as a text file: {}",
            to_line(&reading.givens)
        )),
        None => batch.replace_with_puzzle(&reading.givens),
    }
    let warnings = warnings(&reading, file);
    let jpeg = decode::to_jpeg(&reading.picture);
    PhotoOutcome { grid: Some(PhotoGrid { jpeg, reading: reading.givens }), warnings }
}

fn warnings(reading: &PhotoReading, file: &str) -> Vec<Problem> {
    let warning = |message: &str| Problem::new(file, Some(1), ProblemKind::PleaseCheck, message);
    let spell = |digit: u8| if digit == 0 { "empty".into() } else { digit.to_string() };
    let describe = |&Doubt { cell, repaired_from }: &Doubt| {
        let (name, digit) = (cell_name(cell, 9), spell(reading.givens[cell]));
        match repaired_from {
            Some(first) => format!("{name} (repaired from {} to {digit})", spell(first)),
            None => format!("{name} (read as {digit})"),
        }
    };
    let mut warnings = Vec::new();
    if !reading.doubts.is_empty() {
        let names: Vec<_> = reading.doubts.iter().map(describe).collect();
        warnings.push(Problem {
            cells: reading.doubts.iter().map(|doubt| doubt.cell).collect(),
            ..warning(&format!("Please check these cells against the picture: {}.", names.join(", ")))
        });
    }
    if reading.has_second_grid {
        warnings.push(warning(
            "The picture has more than one grid, and only the largest was read. Crop it to choose.",
        ));
    }
    warnings
}
