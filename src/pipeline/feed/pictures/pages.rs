//! Reads the pages of one file, on this thread and as many helpers as the pool can spare.
//!
//! A page has the time of a puzzle to be made into a picture and searched, and the file that of a collection.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use sudokud_core::grid::{ExtraRule, Layout};
use sudokud_core::solve::{Budget, Timer};
use sudokud_photo::book::BookPage;
use sudokud_photo::decode::DecodedSize;
use sudokud_photo::net::Net;
use sudokud_photo::{Known, PhotoError, Picture, PictureGrid, decode, tiff_pages};
use sudokud_read::{Caption, GradeReader, Limits, VariantLines, could_hold_clues};

use super::captions::captions;
use super::poppler::{Pdf, USUAL_PAGE};
use crate::pipeline::clock::{ChunkClock, FileClock};
use crate::pool::JobMemory;
use crate::sync::lock;

/// A picture of up to this size is decoded within a few slices.
const QUICK_PIXELS: u64 = 1_500_000;
/// A report shows the straightened picture of each grid that has a problem. No more are made once they take this much.
const MAX_PICTURE_BYTES: u64 = 48 << 20;

#[derive(Clone, Debug)]
pub struct PageOptions {
    pub clock: Arc<FileClock>,
    pub map: Option<Arc<Layout>>,
    pub rules: Vec<ExtraRule>,
    pub has_cages: bool,
    pub limits: Limits,
    /// With none, captions are not read.
    pub grades: Option<Arc<GradeReader>>,
    pub puzzle_budget: Option<Duration>,
    pub file_budget: Option<Duration>,
}

/// What the text of a PDF's page tells beyond its picture.
pub struct PageWords {
    pub page: u32,
    pub lines: VariantLines,
    /// One for each of its grids, or none at all.
    pub captions: Vec<Caption>,
}

enum PageSource {
    Picture(Arc<Vec<u8>>),
    Tiff { bytes: Vec<u8>, starts: Vec<u32> },
    Pdf { pdf: Pdf, pages: usize },
}

struct ReadPage {
    page: BookPage,
    text: Option<PageWords>,
}

/// What the threads on one file share.
struct PageQueue {
    source: PageSource,
    options: PageOptions,
    next: AtomicUsize,
    /// For the straightened pictures.
    picture_memory: Mutex<JobMemory>,
    has_room_for_pictures: AtomicBool,
}

/// What one thread needs for one page.
struct PageWork<'a> {
    clock: &'a ChunkClock<'a>,
    budget: Budget<'a>,
    timer: Timer<'a>,
    memory: JobMemory,
    /// The memory that was set aside when the thread was started.
    set_aside: u64,
}

impl<'a> PageWork<'a> {
    fn start(clock: &'a ChunkClock, options: &PageOptions, set_aside: u64) -> Result<Self, PhotoError> {
        let budget = Budget { clock, per_puzzle: options.puzzle_budget };
        let timer = budget.start().ok_or(PhotoError::OutOfTime)?;
        Ok(Self { clock, budget, timer, memory: options.clock.job.memory(), set_aside })
    }

    /// Says how much memory the page takes now, and returns whether its reading may go on.
    fn hold(&mut self, bytes: u64) -> bool {
        self.memory.set(bytes.saturating_sub(self.set_aside)) && !self.timer.expired()
    }
}

/// In the order of the pages. A file that cannot be opened gives one page, which says why.
pub fn read_all(bytes: Vec<u8>, is_pdf: bool, options: PageOptions) -> (Vec<BookPage>, Vec<PageWords>) {
    let file_clock = options.clock.clone();
    let (job, clock) = (&file_clock.job, ChunkClock::start(&file_clock, options.file_budget));
    let source = match PageWork::start(&clock, &options, 0)
        .and_then(|work| PageSource::open(bytes, is_pdf, &options.limits, work))
    {
        Ok(source) => source,
        Err(error) => {
            return (vec![BookPage { number: None, grids: vec![PictureGrid::failed(error)] }], Vec::new());
        }
    };
    let (count, page_memory) = (source.len(), source.page_memory(&options.limits));
    let queue = Arc::new(PageQueue {
        source,
        options,
        next: 0.into(),
        picture_memory: job.memory().into(),
        has_room_for_pictures: true.into(),
    });
    if count > 1 {
        job.progress().pages.fetch_add(count as u64, Relaxed);
    }
    let (sender, results) = mpsc::channel();
    let mut threads = 1;
    while let Some(index) = queue.take() {
        // A helper that the pool cannot spare now may be free later.
        while threads < job.pool().workers().min(count - index) {
            let (queue, sender) = (queue.clone(), sender.clone());
            if !job.spawn_helper(page_memory, move |_| queue.help(page_memory, &sender)) {
                break;
            }
            threads += 1;
        }
        let _ = sender.send(queue.read_page(index, &clock, 0));
    }
    drop(sender);
    let mut read: Vec<ReadPage> = results.try_iter().collect();
    if read.len() < count {
        clock.pause(|| job.release_during(|| read.extend(results.iter().take(count - read.len()))));
    }
    read.sort_by_key(|read| read.page.number);
    let texts = read.iter_mut().filter_map(|read| read.text.take()).collect();
    (read.into_iter().map(|read| read.page).collect(), texts)
}

impl PageSource {
    fn open(bytes: Vec<u8>, is_pdf: bool, limits: &Limits, mut work: PageWork) -> Result<Self, PhotoError> {
        let source = if is_pdf {
            let pdf = Pdf::new(&bytes)?;
            let pages = pdf.page_count(&mut |own| work.hold(own + bytes.len() as u64))?;
            Self::Pdf { pdf, pages }
        } else {
            match tiff_pages::starts(&bytes, limits.pages + 1)[..] {
                [] => Self::Picture(bytes.into()),
                [only] => Self::Picture(tiff_pages::starting_at(&bytes, only).into()),
                ref starts => Self::Tiff { starts: starts.into(), bytes },
            }
        };
        if source.len() > limits.pages {
            return Err(PhotoError::TooManyPages(limits.pages));
        }
        Ok(source)
    }

    fn len(&self) -> usize {
        match self {
            Self::Picture(_) => 1,
            Self::Tiff { starts, .. } => starts.len(),
            Self::Pdf { pages, .. } => *pages,
        }
    }

    /// About what one page takes.
    fn page_memory(&self, limits: &Limits) -> u64 {
        match self {
            Self::Picture(_) => 0,
            Self::Tiff { bytes, .. } => {
                DecodedSize::of(bytes, limits.photo_megapixels).memory(bytes.len() as u64)
            }
            Self::Pdf { .. } => USUAL_PAGE.memory(0),
        }
    }
}

impl PageQueue {
    /// The index of the next page that no thread has.
    fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&index| index < self.source.len())
    }

    fn help(&self, set_aside: u64, sender: &mpsc::Sender<ReadPage>) {
        let _on_the_clock = self.options.clock.start_work();
        let clock = ChunkClock::start(&self.options.clock, self.options.file_budget);
        while let Some(index) = self.take() {
            let _ = sender.send(self.read_page(index, &clock, set_aside));
        }
    }

    /// Every page gives a result, since the first thread waits for them all.
    fn read_page(&self, index: usize, clock: &ChunkClock, set_aside: u64) -> ReadPage {
        let number = (!matches!(self.source, PageSource::Picture(_))).then_some(index as u32 + 1);
        let mut read = ReadPage { page: BookPage { number, grids: Vec::new() }, text: None };
        let fill = || self.fill(&mut read, index, &mut PageWork::start(clock, &self.options, set_aside)?);
        let crashed = |_| {
            Err(PhotoError::Page(
                "The reader crashed on this page. Please report that, with the file.".into(),
            ))
        };
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(fill)).unwrap_or_else(crashed);
        read.page.grids.extend(result.err().map(PictureGrid::failed));
        self.count_pictures(&read.page.grids);
        if self.source.len() > 1 {
            self.options.clock.job.progress().pages_read.fetch_add(1, Relaxed);
        }
        read
    }

    fn count_pictures(&self, grids: &[PictureGrid]) {
        let mut memory = lock(&self.picture_memory);
        let pictures = grids.iter().flat_map(|grid| &grid.reading);
        let bytes = memory.bytes() + pictures.map(|reading| reading.jpeg.len() as u64).sum::<u64>();
        self.has_room_for_pictures.store(bytes < MAX_PICTURE_BYTES && memory.try_set(bytes), Relaxed);
    }

    fn fill(&self, read: &mut ReadPage, index: usize, work: &mut PageWork) -> Result<(), PhotoError> {
        let (page, megapixels) = (index as u32 + 1, self.options.limits.photo_megapixels);
        let (picture, damage) = match &self.source {
            PageSource::Picture(bytes) => (self.decode(bytes.clone(), megapixels, work)?, None),
            PageSource::Tiff { bytes, starts } => {
                (self.decode(tiff_pages::starting_at(bytes, starts[index]).into(), megapixels, work)?, None)
            }
            PageSource::Pdf { pdf, .. } => {
                let output = pdf.render(page, &mut |bytes| work.hold(bytes))?;
                // The size of a rendered page is not the user's choice, so the limit is not for it.
                (self.decode(output.bytes.into(), Limits::default().photo_megapixels, work)?, output.damage)
            }
        };
        let PageOptions { map, rules, has_cages, .. } = &self.options;
        let skips_pictures = !self.has_room_for_pictures.load(Relaxed);
        let known = Known { map: map.as_deref(), rules, has_cages: *has_cages, skips_pictures };
        read.page.grids = sudokud_photo::read(&picture, Net::built_in(), known, work.budget, &work.timer)?;
        drop(picture);

        if let PageSource::Pdf { pdf, .. } = &self.source {
            work.timer = work.budget.start().ok_or(PhotoError::OutOfTime)?;
            let text = pdf.text(page, &mut |bytes| work.hold(bytes))?;
            let captions = match self
                .options
                .grades
                .as_ref()
                .filter(|_| !read.page.grids.is_empty() && !text.trim().is_empty())
            {
                Some(grades) => captions(
                    &pdf.placed_words(page, &mut |bytes| work.hold(bytes))?,
                    &read.page.grids,
                    grades,
                ),
                None => Vec::new(),
            };
            read.text = Some(PageWords { page, lines: VariantLines::of(&text), captions });
            if damage.is_none() && has_stray_digits(&text, &read.page.grids) {
                return Err(PhotoError::Page(STRAY_DIGITS.into()));
            }
        }
        damage.map_or(Ok(()), Err)
    }

    fn decode(
        &self,
        bytes: Arc<Vec<u8>>,
        max_megapixels: u64,
        work: &mut PageWork,
    ) -> Result<Picture, PhotoError> {
        let size = DecodedSize::of(&bytes, max_megapixels);
        // A rendered page needs no room to be unpacked in, and its file takes that instead.
        let file_bytes = if matches!(self.source, PageSource::Pdf { .. }) { 0 } else { bytes.len() as u64 };
        if !work.hold(size.memory(file_bytes)) {
            return Err(PhotoError::OutOfTime);
        } else if size.pixels <= QUICK_PIXELS {
            return decode::decode(&bytes, max_megapixels);
        }
        // A call that is left to end unseen keeps its memory until then.
        let job = &self.options.clock.job;
        let memory = std::mem::replace(&mut work.memory, job.memory());
        let decode = move || (decode::decode(&bytes, max_megapixels), memory);
        let picture;
        (picture, work.memory) = job
            .long_call(|| !work.timer.expired(), |time| work.clock.sleep(time), decode)
            .ok_or(PhotoError::OutOfTime)?;
        picture
    }
}

const STRAY_DIGITS: &str = "Its text has digits that may be a puzzle, outside any grid that could be read. Give that puzzle as text, or leave the page out.";

/// A grid that is drawn in an unknown way is not even found, but its digits are still in the text.
fn has_stray_digits(text: &str, grids: &[PictureGrid]) -> bool {
    let wordless = text.lines().filter(|line| !line.contains(char::is_alphabetic));
    let loose = wordless
        .flat_map(str::split_whitespace)
        .filter(|word| matches!(word.as_bytes(), [b'1'..=b'9']))
        .count();
    let read = grids.iter().flat_map(|grid| &grid.reading).flat_map(|reading| &reading.givens);
    // Each grid may have a number and a grade beside it.
    let explained = read.filter(|digit| (1..=9).contains(*digit)).count() + 2 * grids.len();
    (loose >= explained + 20 || grids.is_empty() && could_hold_clues(text))
        && grids.iter().all(|grid| matches!(grid.fault, None | Some(PhotoError::NoSudoku { .. })))
}
