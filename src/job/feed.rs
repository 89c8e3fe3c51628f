//! Opens the files of a run one after another, and cuts them into numbered pieces.

use std::io::{self, Read};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::Xxh3;

use super::clock::JobClock;
use super::{Input, MapInput, Options, Progress, Shard, Whole};
use crate::read::{self, Batch, BoxMap, Chunk, FileNotes, Format, Note, Reader};
use crate::sync::lock;

/// Long enough to keep the lanes full, short enough to share the end of a file evenly.
const CHUNK_TIME: Duration = Duration::from_millis(10);
const MIN_CHUNK: usize = 4 << 10;
const MAX_CHUNK: usize = 768 << 10;

/// What all the chunks of one file have in common.
#[derive(Debug)]
pub struct FileContext {
    pub name: String,
    pub map_name: Option<String>,
    pub map: Option<Result<BoxMap, Vec<Note>>>,
    /// Whether any grid fits the map; found out when first needed.
    pub map_is_fillable: OnceLock<bool>,
    pub clock: JobClock,
}

/// Comes with the last piece of a file.
#[derive(Debug, Default)]
pub struct FileEnd {
    pub format: Option<Format>,
    pub notes: FileNotes,
    pub failure: Option<Failure>,
    pub is_lone_map: bool,
    pub whole: Option<Whole>,
}

impl FileEnd {
    /// A file with no puzzle in it counts as one malformed puzzle.
    pub fn add_missing_puzzle(&self, batch: &mut Batch) {
        let message = match self.is_lone_map {
            true => {
                "This box map has no puzzle. Put the puzzle beside it with the same stem: NAME.txt for NAME.boxmap.txt."
            }
            false => {
                "The file is empty, or holds no puzzle. Write one row a line or one puzzle a line; in JSON or XML, give each grid as one string."
            }
        };
        batch.push_missing(vec![Note::at_line(1, message)]);
    }
}

/// A shard's place in the input.
struct Share {
    shard: Shard,
    /// Puzzles so far, in the run and in the current file.
    in_run: u64,
    in_file: u64,
    hasher: Arc<Mutex<Xxh3>>,
}

impl Share {
    /// Parses here, serially: which puzzles are ours depends on how many came before.
    fn take(&mut self, piece: &mut Piece) {
        let mut batch = piece.chunk.take().map_or_else(Batch::default, Chunk::parse);
        if let Some(end) =
            piece.end.as_ref().filter(|end| end.failure.is_none() && self.in_file == 0 && batch.is_empty())
        {
            end.add_missing_puzzle(&mut batch);
        }
        let Shard { number, of } = self.shard;
        let first = (number - 1 + of - self.in_run % of) % of;
        self.in_run += batch.len() as u64;
        self.in_file += batch.len() as u64;
        batch.thin(first as usize, of as usize);
        piece.chunk = Some(batch.into());
        if let Some(end) = &mut piece.end {
            let hasher = std::mem::take(&mut *lock(&self.hasher));
            end.whole = Some(Whole {
                puzzles: std::mem::take(&mut self.in_file),
                hash: format!("{:032x}", hasher.digest128()),
            });
        }
    }
}

#[derive(Debug)]
pub struct Failure {
    pub file: String,
    pub error: io::Error,
}

pub struct Piece {
    pub number: u64,
    pub file: Arc<FileContext>,
    pub chunk: Option<Chunk>,
    pub starts_file: bool,
    pub end: Option<FileEnd>,
    /// The size that was asked for.
    pub bytes: usize,
}

pub struct Feed {
    inputs: std::vec::IntoIter<Input>,
    current: Option<(Arc<FileContext>, Reader)>,
    progress: Arc<Progress>,
    pub issued: u64,
    pub read_time: Duration,
    chunk_bytes: usize,
    share: Option<Share>,
}

impl Feed {
    pub fn new(inputs: Vec<Input>, progress: Arc<Progress>, shard: Option<Shard>) -> Self {
        let share = shard.map(|shard| Share { shard, in_run: 0, in_file: 0, hasher: Arc::default() });
        Self {
            inputs: inputs.into_iter(),
            current: None,
            progress,
            issued: 0,
            read_time: Duration::ZERO,
            chunk_bytes: 32 << 10,
            share,
        }
    }

    pub fn has_more(&self) -> bool {
        self.current.is_some() || self.inputs.len() > 0
    }

    /// Sizes later pieces from the time that one of `bytes` took.
    pub fn adapt(&mut self, bytes: usize, took: Duration) {
        let scale = CHUNK_TIME.div_duration_f64(took).min(4.0);
        self.chunk_bytes = ((bytes as f64 * scale) as usize).clamp(MIN_CHUNK, MAX_CHUNK);
    }

    pub fn next(&mut self, options: &Options, spare: Batch) -> Option<Piece> {
        let started = Instant::now();
        let starts_file = self.current.is_none();
        let (file, reader) = match self.current.take() {
            Some((file, reader)) => (file, Ok(reader)),
            None => self.inputs.next().map(|input| self.open(input, options))?,
        };
        let (chunk, end) = match reader {
            Err(end) => (None, Some(*end)),
            Ok(mut reader) => match reader.next_chunk(self.chunk_bytes, spare) {
                Ok(chunk) if reader.is_done() => (
                    Some(chunk),
                    Some(FileEnd { format: reader.format(), notes: reader.notes(), ..FileEnd::default() }),
                ),
                Ok(chunk) => {
                    self.current = Some((file.clone(), reader));
                    (Some(chunk), None)
                }
                Err(error) => (None, Some(*failed(&file.name, error))),
            },
        };
        self.issued += 1;
        let mut piece =
            Piece { number: self.issued - 1, file, chunk, starts_file, end, bytes: self.chunk_bytes };
        self.share.iter_mut().for_each(|share| share.take(&mut piece));
        self.read_time += started.elapsed();
        Some(piece)
    }

    fn open(&mut self, input: Input, options: &Options) -> (Arc<FileContext>, Result<Reader, Box<FileEnd>>) {
        // The last file's puzzles say nothing about this one's.
        self.chunk_bytes = self.chunk_bytes.min(128 << 10);
        let map_name = input.maps.first().map(|map| map.name.clone());
        let counted = |bytes| Counted {
            bytes,
            progress: self.progress.clone(),
            hasher: self.share.as_ref().map(|share| share.hasher.clone()),
        };
        let (map, map_error) = match read_map(input.maps, options, |bytes| Counted {
            progress: Arc::default(),
            ..counted(bytes)
        }) {
            Ok(map) => (map, None),
            Err(error) => (None, Some(error)),
        };
        let reader = match (input.bytes.open(), map_error) {
            (None, _) => Err(Box::new(FileEnd { is_lone_map: true, ..FileEnd::default() })),
            (Some(Err(error)), _) => Err(failed(&input.name, error)),
            (_, Some(error)) => Err(failed(map_name.as_ref().unwrap_or(&input.name), error)),
            (Some(Ok(bytes)), None) => Ok(Reader::open(counted(bytes), &options.read)),
        };
        let file = FileContext {
            name: input.name,
            map_name,
            map,
            map_is_fillable: OnceLock::new(),
            clock: JobClock::default(),
        };
        (Arc::new(file), reader)
    }
}

fn failed(file: &str, error: io::Error) -> Box<FileEnd> {
    Box::new(FileEnd { failure: Some(Failure { file: file.into(), error }), ..FileEnd::default() })
}

fn read_map(
    mut maps: Vec<MapInput>,
    options: &Options,
    counted: impl Fn(Box<dyn Read + Send>) -> Counted,
) -> io::Result<Option<Result<BoxMap, Vec<Note>>>> {
    if maps.len() > 1 {
        let names: Vec<_> = maps.iter().map(|map| map.name.as_str()).collect();
        let message = format!(
            "There is more than one box map for this puzzle: {}. Keep one of them.",
            names.join(" and ")
        );
        return Ok(Some(Err(vec![Note::at_line(1, message)])));
    }
    let bytes = maps.pop().and_then(|map| map.bytes.open()).transpose()?;
    bytes.map(|bytes| read::read_map(counted(bytes), options.read.limits)).transpose()
}

struct Counted {
    bytes: Box<dyn Read + Send>,
    progress: Arc<Progress>,
    hasher: Option<Arc<Mutex<Xxh3>>>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.bytes.read(buffer)?;
        self.progress.bytes.fetch_add(len as u64, Relaxed);
        self.hasher.iter().for_each(|hasher| lock(hasher).update(&buffer[..len]));
        Ok(len)
    }
}
