//! Finds every grid in a picture.
//!
//! A grid is recognised by its evenly spaced lines and never by its size, because a page may hold
//! other tables.

use sudokud_core::solve::Timer;

use crate::error::{PhotoError, check_time};
use crate::follow::{FoundGrid, GridShape, follow_seed};
use crate::gray::Gray;
use crate::lattice::{Frame, Ink};
use crate::seeds::{self, Seed};

/// Seeds are first sought in a copy of the picture that has at most this many pixels.
const SEED_PIXELS: usize = 1_400_000;
/// A seed with this many neighbours is surely in some grid.
const SURE_SEED: usize = 12;
/// How many seeds of one search may lead to no sound grid, before only the sure ones are tried, and then none.
const MAX_MISSES: [usize; 2] = [8, 40];

struct GridSearch<'a> {
    /// The picture, and ever smaller copies of it.
    pyramid: Vec<&'a Gray>,
    finds: Vec<FoundGrid>,
    /// Every sure seed, to tell in the end whether a grid was missed.
    sure_seeds: Vec<Frame>,
}

impl GridSearch<'_> {
    fn try_seeds(
        &mut self,
        level: usize,
        surround: &Gray,
        ink: Ink,
        timer: &Timer,
    ) -> Result<(), PhotoError> {
        check_time(timer)?;
        let (mut tried, mut misses) = (Vec::<Frame>::new(), 0);
        for Seed { frame, neighbours } in seeds::seeds(self.pyramid[level], surround, ink) {
            let (seed, is_sure) = (frame.scaled((1 << level) as f32), neighbours >= SURE_SEED);
            self.sure_seeds.extend(is_sure.then_some(seed));
            let is_near = |other: &Frame| {
                (other.origin - seed.origin).len() < 1.5 * seed.pitch()
                    && (0.7..1.4).contains(&(other.pitch() / seed.pitch()))
            };
            let settles = |find: &FoundGrid| {
                let enough_tries = if find.drawn >= 0.95 { 2 } else { 6 };
                let tries = || tried.iter().filter(|other| find.contains(other.origin)).count();
                find.contains(seed.at(0.5, 0.5))
                    && !matches!(find.shape, GridShape::Boxes(_))
                    && (find.is_sound() || seed.pitch() > 0.8 * find.pitch && tries() >= enough_tries)
            };
            if misses >= MAX_MISSES[usize::from(is_sure)]
                || tried.iter().any(is_near)
                || self.finds.iter().any(settles)
            {
                continue;
            }
            check_time(timer)?;
            tried.push(seed);
            let find = follow_seed(&self.pyramid, ink, seed);
            let is_new = |find: &FoundGrid| !self.finds.iter().any(|other| other.contains(find.centre()));
            misses += usize::from(!find.as_ref().is_some_and(is_new));
            self.finds.extend(find);
        }
        Ok(())
    }

    /// Whether there is a sound grid, and all else that was seen is a part of one.
    fn is_complete(&self) -> bool {
        let squares = || self.finds.iter().filter(|find| find.is_large_square());
        let is_settled =
            |find: &FoundGrid| find.is_at_edge || squares().any(|square| square.contains(find.centre()));
        squares().next().is_some() && self.finds.iter().all(is_settled) && self.stray_seeds().is_empty()
    }

    /// The sure seeds that are in no grid.
    fn stray_seeds(&self) -> Vec<Frame> {
        let is_stray = |seed: &&Frame| !self.finds.iter().any(|find| find.contains(seed.at(0.5, 0.5)));
        self.sure_seeds.iter().filter(is_stray).copied().collect()
    }

    /// Each grid once, and then each cluster of cells whose lines could not be followed.
    fn finish(mut self) -> Vec<FoundGrid> {
        // The boxes of one or several grids make a coarser grid.
        let is_boxes_of = |coarse: &FoundGrid, fine: &FoundGrid| {
            let is_surer = fine.drawn >= 0.95 || fine.is_large_square() && !coarse.is_large_square();
            matches!(fine.shape, GridShape::Square(_))
                && is_surer
                && (0.15..0.8).contains(&(fine.pitch / coarse.pitch))
                && coarse.contains(fine.centre())
        };
        let is_coarse: Vec<bool> =
            self.finds.iter().map(|coarse| self.finds.iter().any(|fine| is_boxes_of(coarse, fine))).collect();
        let mut is_coarse = is_coarse.into_iter();
        self.finds.retain(|_| is_coarse.next() == Some(false));
        let (mut strays, mut grids) = (self.stray_seeds(), Vec::<FoundGrid>::new());
        self.finds.sort_by(|a, b| b.score().total_cmp(&a.score()));
        for find in self.finds {
            if !grids.iter().any(|grid| grid.contains(find.centre()) || find.contains(grid.centre())) {
                grids.push(find);
            }
        }
        // Of a crossword only a piece is found, and the rest of it is no other grid.
        for table in
            grids.iter().filter(|grid| matches!(grid.shape, GridShape::Other(PhotoError::NoSudoku { .. })))
        {
            strays.retain(|seed| (seed.origin - table.centre()).len() > 12.0 * table.pitch.min(seed.pitch()));
        }
        while let Some(&seed) = strays.first() {
            let is_near = |other: &&Frame| (other.origin - seed.origin).len() <= 10.0 * seed.pitch();
            let near: Vec<Frame>;
            (near, strays) = strays.iter().partition(is_near);
            let pitch = seed.pitch();
            let outline =
                Frame { origin: seed.at(-4.0, -4.0), right: seed.right * 9.0, down: seed.down * 9.0 };
            let is_at_edge =
                near.iter().any(|cell| !self.pyramid[0].contains(cell.at(0.5, 0.5), -2.5 * pitch));
            let shape =
                GridShape::Other(if is_at_edge { PhotoError::CutOff } else { PhotoError::FaintLines });
            grids.extend((near.len() >= 25).then_some(FoundGrid {
                shape,
                outline,
                is_at_edge,
                pitch,
                drawn: 0.0,
            }));
        }
        // A photo of a newspaper shows scraps of crosswords and old solutions at its edge. Their cells are small.
        let pitches =
            grids.iter().filter(|grid| matches!(grid.shape, GridShape::Square(_))).map(|grid| grid.pitch);
        let least_pitch = 0.7 * pitches.reduce(f32::min).unwrap_or(0.0);
        grids.retain(|grid| {
            !(grid.is_at_edge && matches!(grid.shape, GridShape::Other(_)) && grid.pitch < least_pitch)
        });
        grids
    }
}

pub fn locate(image: &Gray, timer: &Timer) -> Result<Vec<FoundGrid>, PhotoError> {
    let smaller = |image: &Gray| (image.width.min(image.height) >= 300).then(|| image.halved());
    let copies: Vec<Gray> = std::iter::successors(smaller(image), smaller).collect();
    let pyramid: Vec<&Gray> = [image].into_iter().chain(&copies).collect();
    let first = pyramid.iter().position(|image| image.pixels.len() <= SEED_PIXELS).unwrap_or(0);
    let levels = first..pyramid.len().min(first + 2);
    let mut search = GridSearch { pyramid, finds: Vec::new(), sure_seeds: Vec::new() };
    for level in levels.clone() {
        let mean = search.pyramid[level].box_blurred(7);
        [Ink::Dark, Ink::Light].into_iter().try_for_each(|ink| search.try_seeds(level, &mean, ink, timer))?;
    }
    // The cells of small answers show only in a finer copy.
    if let Some(finer) = first.checked_sub(1) {
        search.try_seeds(finer, &search.pyramid[finer].box_blurred(7), Ink::Dark, timer)?;
    }
    if !search.is_complete() {
        for (level, ink) in levels.flat_map(|level| [(level, Ink::Dark), (level, Ink::Light)]) {
            search.try_seeds(level, &seeds::crisp_surround(search.pyramid[level], ink), ink, timer)?;
        }
    }
    Ok(search.finish())
}
