//! Opens the files of a run one after another, and cuts them into numbered chunks.
//!
//! Every file gives at least one chunk, even if it cannot be opened, and its last chunk carries a
//! [`FileEnd`]. Only one worker is in the feed at a time, so it does as little as it can.

use std::io::Read;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sudokud_faults::{CompanionKind, FileFault};
use sudokud_read::{
    Batch, Chunk, FileError, NamedFile, ReadOptions, Reader, Supervision, companion_kind, read_companions,
};

use super::metered::{FileProgress, MeteredFile, MeteredReader};
use super::shard::ShardFilter;
use crate::input::{Input, InputFile};
use crate::pipeline::clock::FileClock;
use crate::pipeline::file::{FileContext, FileEnd};
use crate::pipeline::options::{PipelineOptions, Shard};
use crate::pool::PoolJob;

/// The work that a chunk should take. A longer one keeps the lanes fuller, and a shorter one shares
/// the end of a file more evenly among the workers.
const CHUNK_TIME: Duration = Duration::from_millis(30);
const MIN_CHUNK: usize = 4 << 10;
const MAX_CHUNK: usize = 960 << 10;
/// Each killer or grid of pencil marks has dozens of rules, which every step goes through. So many stay in the cache.
/// With fewer, the lanes would often be idle at the end of a chunk.
const CHUNK_RULES: usize = 24 << 10;

/// What a chunk that was not the last of its file has cost.
#[derive(Clone, Copy)]
pub struct ChunkCost {
    /// The size that was asked for.
    pub bytes: usize,
    pub took: Duration,
    pub rules: usize,
}

pub struct NumberedChunk {
    /// Its position in the run, from 0.
    pub number: u64,
    pub file: Arc<FileContext>,
    /// `None` if the file could not be read.
    pub chunk: Option<Chunk>,
    pub starts_file: bool,
    pub end: Option<FileEnd>,
    /// The size that was asked for.
    pub bytes: usize,
    /// The time that it took to cut it off. For a document, that is most of the reading.
    pub took: Duration,
}

/// A file that the feed has started on.
struct OpenFile {
    context: Arc<FileContext>,
    /// Or why the system could not deliver it.
    reader: Result<Reader, FileError>,
}

pub struct Feed {
    inputs: std::vec::IntoIter<Input>,
    current: Option<OpenFile>,
    job: PoolJob,
    /// How many chunks have been handed out.
    pub issued: u64,
    pub read_time: Duration,
    chunk_bytes: usize,
    shard: Option<ShardFilter>,
}

impl Feed {
    pub fn new(inputs: Vec<Input>, job: PoolJob, shard: Option<Shard>) -> Self {
        Self {
            inputs: inputs.into_iter(),
            current: None,
            job,
            issued: 0,
            read_time: Duration::ZERO,
            chunk_bytes: 32 << 10,
            shard: shard.map(ShardFilter::new),
        }
    }

    pub fn has_more(&self) -> bool {
        self.current.is_some() || self.inputs.len() > 0
    }

    /// Sizes later chunks by an earlier one.
    pub fn adapt(&mut self, ChunkCost { bytes, took, rules }: ChunkCost) {
        let scale = CHUNK_TIME.div_duration_f64(took).min(CHUNK_RULES as f64 / rules as f64).min(4.0);
        self.chunk_bytes = ((bytes as f64 * scale) as usize).clamp(MIN_CHUNK, MAX_CHUNK);
    }

    /// The next chunk, which reuses the buffers of `spare`. `None` after the last.
    pub fn next(&mut self, options: &PipelineOptions, spare: Batch) -> Option<NumberedChunk> {
        let started = Instant::now();
        let starts_file = self.current.is_none();
        let OpenFile { context, reader } = match self.current.take() {
            Some(file) => file,
            None => self.inputs.next().map(|input| self.open(input, options))?,
        };
        let on_the_clock = context.clock.start_work();
        let cutting = Instant::now();
        let (mut chunk, mut end) = match reader {
            Err(error) => (None, Some(FileEnd { error: Some(error), ..FileEnd::default() })),
            Ok(reader)
                if context.clock.has_stopped_reading() || !starts_file && !context.clock.may_read_on() =>
            {
                (None, Some(FileEnd { format: reader.format(), ..FileEnd::default() }))
            }
            Ok(mut reader) => match reader.next_chunk(self.chunk_bytes, spare) {
                Ok(chunk) if reader.is_done() => {
                    (Some(chunk), Some(FileEnd { format: reader.format(), ..FileEnd::default() }))
                }
                Ok(chunk) => {
                    self.current = Some(OpenFile { context: context.clone(), reader: Ok(reader) });
                    (Some(chunk), None)
                }
                Err(error) => (None, Some(FileEnd::failed(&context.name, error))),
            },
        };
        if let Some(shard) = &mut self.shard {
            // The filter counts puzzles, so a shard must parse here and not on the workers.
            let mut batch = chunk.map_or_else(Batch::default, Chunk::parse);
            shard.apply(&mut batch, end.as_mut());
            chunk = Some(batch.into());
        }
        drop(on_the_clock);
        let (number, bytes, took) = (self.issued, self.chunk_bytes, cutting.elapsed());
        self.issued += 1;
        self.read_time += started.elapsed();
        Some(NumberedChunk { number, file: context, chunk, starts_file, end, bytes, took })
    }

    fn open(&mut self, input: Input, options: &PipelineOptions) -> OpenFile {
        // This file's puzzles may be much harder than those that the size was adapted to.
        self.chunk_bytes = self.chunk_bytes.min(128 << 10);
        let clock = Arc::new(FileClock::new(&self.job, options.collection_budget, options.time_spent));
        let is_map = |file: &&InputFile| companion_kind(&file.name) != Some(CompanionKind::Cages);
        let context = Arc::new(FileContext {
            name: input.file.name.clone(),
            box_map: input.maps.iter().find(is_map).map(|map| map.name.clone()),
            clock: clock.clone(),
            mend_clock: FileClock::new(&self.job, None, Duration::ZERO),
            last_map: Mutex::default(),
        });
        let _on_the_clock = clock.start_work();
        OpenFile { context, reader: self.open_reader(input, &clock, options) }
    }

    fn open_reader(
        &self,
        input: Input,
        clock: &Arc<FileClock>,
        options: &PipelineOptions,
    ) -> Result<Reader, FileError> {
        let Input { file: InputFile { name, source }, maps, is_lone_map, len } = input;
        if is_lone_map {
            return Ok(Reader::refused(FileFault::LoneCompanion(
                companion_kind(&name).unwrap_or(CompanionKind::Map),
            )));
        }
        let opened = source.open().map_err(|error| FileError { file: name, error })?;
        let options = ReadOptions {
            file_len: len,
            supervision: Supervision(Some(clock.clone())),
            #[cfg(feature = "photo")]
            pictures: Some(Arc::new(super::pictures::Pictures::new(clock.clone(), options))),
            ..options.read.clone()
        };
        let named = |InputFile { name, source }| NamedFile {
            name,
            bytes: source.open().map(|opened| Box::new(self.hashed(opened.bytes)) as _),
        };
        let companions =
            read_companions(maps.into_iter().map(named).collect(), options.limits, &options.supervision)?;
        // A pipe has no length.
        let pipe_clock = (len == 0).then(|| clock.clone());
        let progress = FileProgress::new(self.job.clone());
        let metered =
            MeteredReader { progress: Some(progress.clone()), pipe_clock, ..self.hashed(opened.bytes) };
        // A shard hashes the bytes in their order.
        let file = opened.file.filter(|_| self.shard.is_none());
        let file = file.map(|file| Arc::new(MeteredFile { file, progress }) as _);
        Ok(Reader::open_file(metered, file, companions, options))
    }

    fn hashed(&self, bytes: Box<dyn Read + Send>) -> MeteredReader {
        let hasher = self.shard.as_ref().map(|shard| shard.hasher.clone());
        MeteredReader { bytes, offset: 0, progress: None, pipe_clock: None, hasher }
    }
}
