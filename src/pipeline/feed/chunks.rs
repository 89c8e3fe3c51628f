//! Opens the files of a run one after another, and cuts them into numbered chunks.
//!
//! Every file gives at least one chunk, even if it cannot be opened, and its last chunk carries a
//! [`FileEnd`]. Only one worker is in the feed at a time, so it does as little as it can.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use sudokud_read::{
    Batch, Chunk, CompanionKind, Note, ReadOptions, Reader, Supervision, read_cages, read_map,
};

use super::metered::{FileProgress, MeteredFile, MeteredReader};
use super::pictures;
use super::shard::ShardFilter;
use crate::input::{Input, InputFile};
use crate::pipeline::clock::FileClock;
use crate::pipeline::file::{CageFile, FileContext, FileEnd, MapFile};
use crate::pipeline::options::{PipelineOptions, Shard};
use crate::pool::PoolJob;

/// The work that a chunk should take. A longer one keeps the lanes fuller, and a shorter one shares
/// the end of a file more evenly among the workers.
const CHUNK_TIME: Duration = Duration::from_millis(30);
const MIN_CHUNK: usize = 4 << 10;
const MAX_CHUNK: usize = 960 << 10;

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
    /// A file with nothing to read has its end here instead.
    reader: Result<Reader, Box<FileEnd>>,
}

struct ReadCompanion<T> {
    name: String,
    content: Result<T, Vec<Note>>,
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

    /// Sizes later chunks from the time that one of `bytes` took.
    pub fn adapt(&mut self, bytes: usize, took: Duration) {
        let scale = CHUNK_TIME.div_duration_f64(took).min(4.0);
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
            Err(end) => (None, Some(*end)),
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
            pictures::read(&mut batch, &context, options);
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
        let Input { file: InputFile { name, source }, maps, is_lone_map, len } = input;
        let clock = Arc::new(FileClock::new(&self.job, options.collection_budget, options.time_spent));
        let on_the_clock = clock.start_work();
        let kind_of = |name: &str| CompanionKind::of(name.rsplit('/').next().unwrap_or(name).as_ref());
        // A map that the user has named may have any name.
        let (cage_files, maps) =
            maps.into_iter().partition(|it| kind_of(&it.name) == Some(CompanionKind::Cages));
        let (limits, supervision, mut map_error) =
            (options.read.limits, Supervision(Some(clock.clone())), None);
        let map_file = self
            .read_companion(CompanionKind::Map, maps, &mut map_error, |bytes| {
                read_map(bytes, limits, &supervision)
            })
            .map(|ReadCompanion { name, content }| MapFile {
                name,
                map: content,
                is_fillable: OnceLock::new(),
            });
        let read_cages = |bytes| Ok(read_cages(bytes, limits, &supervision)?.map_err(|note| vec![note]));
        let cage_file = self
            .read_companion(CompanionKind::Cages, cage_files, &mut map_error, read_cages)
            .map(|ReadCompanion { name, content }| CageFile { name, cages: content });
        let reader = if is_lone_map {
            Ok(Reader::refused(&kind_of(&name).unwrap_or(CompanionKind::Map).has_no_puzzle()))
        } else {
            match (source.open(), map_error) {
                (Err(error), _) => Err(FileEnd::failed(&name, error)),
                (Ok(_), Some(end)) => Err(end),
                (Ok(opened), None) => {
                    let options = ReadOptions {
                        has_map_file: map_file.is_some(),
                        has_cage_file: cage_file.is_some(),
                        file_len: len,
                        supervision,
                        ..options.read.clone()
                    };
                    // A pipe has no length.
                    let pipe_clock = (len == 0).then(|| clock.clone());
                    let progress = FileProgress::new(self.job.clone());
                    let metered = MeteredReader {
                        progress: Some(progress.clone()),
                        pipe_clock,
                        ..self.hashed(opened.bytes)
                    };
                    // A shard hashes the bytes in their order.
                    let file = opened.file.filter(|_| self.shard.is_none());
                    let file = file.map(|file| Arc::new(MeteredFile { file, progress }) as _);
                    Ok(Reader::open_file(metered, file, &options))
                }
            }
        };
        drop(on_the_clock);
        let mend_clock = FileClock::new(&self.job, None, Duration::ZERO);
        let context = Arc::new(FileContext { name, map_file, cage_file, clock, mend_clock });
        OpenFile { context, reader: reader.map_err(Box::new) }
    }

    /// `None` if there is no such file. If the system cannot deliver it, `failure` gets the end of its puzzle file.
    fn read_companion<T>(
        &self,
        kind: CompanionKind,
        files: Vec<InputFile>,
        failure: &mut Option<FileEnd>,
        read: impl FnOnce(MeteredReader) -> io::Result<Result<T, Vec<Note>>>,
    ) -> Option<ReadCompanion<T>> {
        let name = files.first()?.name.clone();
        let content = match <[InputFile; 1]>::try_from(files) {
            Ok([file]) => {
                file.source.open().and_then(|opened| read(self.hashed(opened.bytes))).unwrap_or_else(
                    |error| {
                        *failure = Some(FileEnd::failed(&name, error));
                        Err(Vec::new())
                    },
                )
            }
            Err(files) => {
                Err(vec![Note::at_line(1, kind.several(files.iter().map(|file| file.name.as_str())))])
            }
        };
        Some(ReadCompanion { name, content })
    }

    fn hashed(&self, bytes: Box<dyn Read + Send>) -> MeteredReader {
        let hasher = self.shard.as_ref().map(|shard| shard.hasher.clone());
        MeteredReader { bytes, offset: 0, progress: None, pipe_clock: None, hasher }
    }
}
