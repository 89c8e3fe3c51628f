//! Keeps each catalogue loaded, and loads it again when its files change.
//!
//! A load is a job in the pool like any other. Only the jobs that need that catalogue wait for it.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::config::Settings;
use crate::pipeline::{self, Catalogue, CatalogueError, RunError};
use crate::pool::{JobRequest, Pool, PoolJob};
use crate::spell::printable;

/// Each job looks at so many of a catalogue's files and folders. The others are looked at with each scan.
const STAMPS_FOR_EACH_JOB: usize = 32;

/// What tells that a file or a folder has changed.
#[derive(Debug, PartialEq, Eq)]
struct ChangeMark {
    inode: u64,
    len: u64,
    seconds: i64,
    nanoseconds: i64,
}

impl ChangeMark {
    fn of(path: &Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        Some(Self {
            inode: found.ino(),
            len: found.len(),
            seconds: found.ctime(),
            nanoseconds: found.ctime_nsec(),
        })
    }
}

#[derive(Debug)]
struct MarkedPath {
    path: PathBuf,
    mark: Option<ChangeMark>,
}

#[derive(Debug)]
pub struct LoadedCatalogue {
    /// Or the message that says why it cannot be used.
    pub result: Result<Arc<Catalogue>, String>,
    started: Instant,
    /// As they were before they were read. The outermost come first.
    paths: Vec<MarkedPath>,
    is_outdated: AtomicBool,
}

impl LoadedCatalogue {
    /// `None` if the other jobs have left too little memory for it now.
    fn load(settings: &Settings, started: Instant, job: &PoolJob) -> Option<Self> {
        let below =
            |path| WalkDir::new(path).min_depth(1).max_depth(settings.max_depth + 1).into_iter().flatten();
        let mut entries: Vec<_> = settings.against.iter().flat_map(below).collect();
        entries.sort_by_key(|entry| (!entry.file_type().is_dir(), entry.depth()));
        let paths =
            settings.against.iter().cloned().chain(entries.into_iter().map(|entry| entry.into_path()));
        let paths = paths.map(|path| MarkedPath { mark: ChangeMark::of(&path), path }).collect();
        let result = match pipeline::load_catalogue(
            job,
            settings.catalogue_inputs(|_| false),
            &settings.daemon_options(),
        ) {
            Err(CatalogueError::Run(RunError::OutOfMemory(needed))) if needed <= job.pool().largest_job() => {
                return None;
            }
            result => result.map(Arc::new).map_err(|error| error.to_string()),
        };
        match &result {
            Ok(catalogue) => {
                let millis = started.elapsed().as_millis();
                tracing::info!(puzzles = catalogue.len(), millis, "loaded a catalogue");
            }
            Err(message) => tracing::error!("{}", printable(message)),
        }
        Some(Self { result, started, paths, is_outdated: false.into() })
    }

    fn look_for_changes(&self, most: usize) {
        if self.paths.iter().take(most).any(|it| ChangeMark::of(&it.path) != it.mark) {
            self.is_outdated.store(true, Relaxed);
        }
    }

    /// A catalogue that never stops changing must not keep a job waiting, so one that is newer than the job will do.
    fn will_do_for(&self, job_arrived: Instant) -> bool {
        self.started >= job_arrived || !self.is_outdated.load(Relaxed)
    }

    /// Like [`Self::will_do_for`], after a look at the disk.
    pub fn is_current_for(&self, job_arrived: Instant) -> bool {
        self.look_for_changes(STAMPS_FOR_EACH_JOB);
        self.will_do_for(job_arrived)
    }
}

struct KeptCatalogue {
    settings: Arc<Settings>,
    loaded: Option<Arc<LoadedCatalogue>>,
    loading: Option<Arc<OnceLock<Option<LoadedCatalogue>>>>,
    /// When to look for changes, or to try a load again.
    next_look: Instant,
}

/// What has happened to the catalogues since the last look.
#[derive(Clone, Copy, Default)]
pub struct CatalogueNews {
    pub has_loaded: bool,
    /// One that could not be used now can.
    pub has_recovered: bool,
}

/// By [`Settings::catalogue_signature`].
#[derive(Default)]
pub struct Catalogues(HashMap<String, KeptCatalogue>);

impl Catalogues {
    /// Keeps those that these settings still use.
    pub fn configure(&mut self, settings: &Settings, now: Instant) {
        let mut old = std::mem::take(&mut self.0);
        for settings in settings.of_all_folders().filter(|settings| !settings.against.is_empty()) {
            let signature = settings.catalogue_signature();
            let is_sound = |kept: &KeptCatalogue| kept.loaded.as_ref().is_none_or(|it| it.result.is_ok());
            let new = || KeptCatalogue {
                settings: settings.clone().into(),
                loaded: None,
                loading: None,
                next_look: now,
            };
            let kept = old.remove(&signature).filter(is_sound).unwrap_or_else(new);
            self.0.entry(signature).or_insert(kept);
        }
    }

    /// Takes in finished loads, and starts those that are due.
    pub fn advance(&mut self, pool: &Pool, now: Instant) -> CatalogueNews {
        let mut news = CatalogueNews::default();
        for kept in self.0.values_mut() {
            // The loading thread holds the other copy until it has ended, even by a panic.
            if let Some(loading) = kept.loading.take_if(|loading| Arc::strong_count(loading) == 1) {
                kept.next_look = now + kept.settings.scan_interval;
                if let Some(loaded) = Arc::into_inner(loading).and_then(OnceLock::into_inner).flatten() {
                    news.has_loaded = true;
                    news.has_recovered |=
                        loaded.result.is_ok() && kept.loaded.as_ref().is_some_and(|old| old.result.is_err());
                    kept.loaded = Some(loaded.into());
                }
            }
            match kept.loaded.clone() {
                _ if kept.loading.is_some() => {}
                None if now < kept.next_look => {}
                Some(loaded) if !loaded.is_outdated.load(Relaxed) => {
                    if kept.next_look <= now {
                        // Looking takes about 1% of a core at most.
                        let pause = Duration::from_micros(200) * loaded.paths.len().min(1 << 20) as u32;
                        kept.next_look = now + kept.settings.scan_interval.max(pause);
                        tokio::task::spawn_blocking(move || loaded.look_for_changes(usize::MAX));
                    }
                }
                _ => kept.start_loading(pool, now),
            }
        }
        news
    }

    pub fn is_loading(&self) -> bool {
        self.0.values().any(|kept| kept.loading.is_some())
    }

    /// `None` if the job must wait for it.
    pub fn for_job(&self, settings: &Settings, arrived: Instant) -> Option<Arc<LoadedCatalogue>> {
        self.0
            .get(&settings.catalogue_signature())?
            .loaded
            .clone()
            .filter(|loaded| loaded.will_do_for(arrived))
    }

    fn results(&self) -> impl Iterator<Item = &Result<Arc<Catalogue>, String>> {
        self.0.values().filter_map(|kept| Some(&kept.loaded.as_ref()?.result))
    }

    pub fn bytes(&self) -> u64 {
        self.results().flatten().map(|catalogue| catalogue.bytes).sum()
    }

    pub fn has_fault(&self) -> bool {
        self.results().any(Result::is_err)
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.results().filter_map(|result| {
            result.as_ref().map_or_else(|error| Some(error.clone()), |it| it.note.clone())
        })
    }
}

impl KeptCatalogue {
    fn start_loading(&mut self, pool: &Pool, now: Instant) {
        let request = JobRequest { folder: "".as_ref(), arrived: now, used: Duration::ZERO, memory: 0 };
        let (settings, result) = (self.settings.clone(), self.loading.insert(Arc::default()).clone());
        if let Some(job) = PoolJob::new(pool, &request) {
            job.spawn(move |job| drop(result.set(LoadedCatalogue::load(&settings, now, job))));
        }
    }
}
