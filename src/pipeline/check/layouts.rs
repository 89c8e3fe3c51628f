//! Decides which regions a puzzle is checked with.
//!
//! The first of these that exists is used: a map file, a map in the puzzle's own file, the `boxes`
//! setting, a box shape in the puzzle's file, and the standard boxes.

use sudokud_core::grid::{Layout, LayoutKind, MAX_SIZE};
use sudokud_read::ReadPuzzle;

use crate::pipeline::file::FileContext;
use crate::pipeline::options::BoxesSetting;

/// Why a puzzle that was read well has no layout.
#[derive(Clone, Copy, Debug)]
pub enum LayoutError {
    /// Its map file is malformed.
    BadMap,
    /// Its map file has this other size.
    MapSize(usize),
    /// The boxes of the setting do not fit its size.
    BoxArea,
}

pub struct LayoutChooser {
    /// The layout that the setting gives to each size. `None` under `auto`.
    by_size: Option<Vec<Option<Layout>>>,
}

impl LayoutChooser {
    pub fn new(boxes: BoxesSetting) -> Self {
        let layout = |size| match boxes {
            BoxesSetting::Shape(shape) => (shape.area() == size).then(|| Layout::boxes(shape)),
            BoxesSetting::Auto | BoxesSetting::None => Some(Layout::latin(size)),
        };
        Self { by_size: (boxes != BoxesSetting::Auto).then(|| (0..=MAX_SIZE).map(layout).collect()) }
    }

    #[inline(always)]
    pub fn choose<'a>(
        &'a self,
        file: &'a FileContext,
        puzzle: &ReadPuzzle<'a>,
    ) -> Result<&'a Layout, LayoutError> {
        if let Some(ruled) = puzzle.ruled_layout {
            return Ok(ruled);
        } else if let Some(map_file) = &file.map_file {
            let layout = &map_file.map.as_ref().map_err(|_| LayoutError::BadMap)?.layout;
            return if layout.size() == puzzle.size {
                Ok(layout)
            } else {
                Err(LayoutError::MapSize(layout.size()))
            };
        }
        match (&self.by_size, puzzle.layout) {
            (None, None) => Ok(Layout::standard(puzzle.size)),
            (None, Some(own)) => Ok(own),
            (Some(_), Some(own)) if own.kind() == LayoutKind::Map => Ok(own),
            (Some(by_size), _) => by_size[puzzle.size].as_ref().ok_or(LayoutError::BoxArea),
        }
    }
}
