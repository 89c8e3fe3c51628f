//! Makes a clean copy on request, on the daemon's pool, from an input that is in the inbox or in the archive.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use sudokud_read::StemIndex;

use super::clean::{CleanFile, CleanPlan, good_puzzles};
use crate::config::Settings;
use crate::export::ExportError;
use crate::input::{Input, InputFile, InputSource};
use crate::pipeline::{self, Catalogue, PipelineOptions, RunError};
use crate::pool::PoolJob;
use crate::spell::path_text;
use crate::store::{Folder, Stamp};

/// What the daemon lends for it.
pub struct CleanRequest {
    pub job: PoolJob,
    /// Those of the input's folder.
    pub settings: Arc<Settings>,
    pub catalogue: Option<Arc<Catalogue>>,
}

pub struct NamelessFile(pub File);

impl AsRef<File> for NamelessFile {
    fn as_ref(&self) -> &File {
        &self.0
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CleanRefusal {
    #[error("The file is no longer there, so no clean copy can be made. Send it again.")]
    Gone,
    #[error("The file has no good puzzle now, or not all of it could be judged.")]
    NoGoodPuzzle,
    #[error("The file is changing, or the daemon has no room for it now. Ask again shortly.")]
    Later,
    #[error("No clean copy can be made: {0}.")]
    Failed(#[from] ExportError),
}

impl CleanRequest {
    /// `input` is the job's name, and `archived_as` its path in the archive if it is there.
    pub fn run(
        self,
        input: &Path,
        archived_as: Option<&str>,
    ) -> Result<CleanFile<NamelessFile>, CleanRefusal> {
        let Self { job, settings, catalogue } = self;
        let (root, path) = archived_as
            .map_or((settings.inbox.clone(), input), |it| (settings.archive_folder(), it.as_ref()));
        let (folder, name) =
            (Folder::open(&root, path.parent().unwrap_or(path)), path.file_name().unwrap_or_default());
        let folder = folder.map_err(|_| CleanRefusal::Gone)?;
        let (opened, stamp) = open(&folder, name, input, &settings).map_err(|_| CleanRefusal::Gone)?;
        let options = PipelineOptions { catalogue, ..settings.daemon_options() };
        let plan = CleanPlan::new(&opened, &options);
        let (outcome, sorter) = pipeline::run(&job, vec![opened], options, plan.sorter(&settings, false))
            .map_err(|error| match error {
                RunError::Cancelled | RunError::OutOfMemory(_) => CleanRefusal::Later,
                error => ExportError::Io(io::Error::other(error)).into(),
            })?;
        let sorted = sorter.finish();
        good_puzzles(&sorted, &outcome).ok_or(CleanRefusal::NoGoodPuzzle)?;
        let written =
            plan.write(&sorted, &outcome, &job, || tempfile::tempfile_in(&settings.outbox).map(NamelessFile));
        if job.progress().is_cancelled() || folder.stamp(name) != Some(stamp) {
            return Err(CleanRefusal::Later);
        }
        Ok(written?)
    }
}

fn open(folder: &Folder, name: &OsStr, input: &Path, settings: &Settings) -> io::Result<(Input, Stamp)> {
    let (mut stems, file) = (StemIndex::default(), folder.read(name)?);
    folder
        .names()?
        .into_iter()
        .filter(|it| !settings.ignore.matches(it))
        .for_each(|it| stems.add(&it.clone(), it));
    let beside = |name: &std::ffi::OsString| {
        Ok(InputFile { name: path_text(name), source: InputSource::File(folder.read(name)?) })
    };
    let (maps, stamp) =
        (stems.companions_of(name).iter().map(beside).collect::<io::Result<_>>()?, Stamp::of_open(&file)?);
    let file = InputFile { name: path_text(input), source: InputSource::File(file) };
    Ok((Input { file, maps, is_lone_map: false, len: stamp.len }, stamp))
}
