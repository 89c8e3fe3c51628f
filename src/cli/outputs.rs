//! The report files of `check`, `merge` and `nightly`.
//!
//! They are all opened before the run, so that a bad path fails at once and not after an hour.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::args::ReportArgs;
use super::console;
use crate::config::Settings;
use crate::outcome::Outcome;
use crate::pipeline::PipelineOptions;
use crate::report::{html, junit, sarif};
use crate::results::{Baseline, ResultsWriter, ShardRecorder, Sinks, manifest_path};
use crate::spell::path_text;
use crate::store::{OutputFile, OwnKind};

/// The reports that are written once the outcome is known. The others are [`Sinks`].
pub struct Outputs {
    html: Option<OutputFile>,
    junit: Option<OutputFile>,
    sarif: Option<OutputFile>,
}

/// `-` is standard output.
pub fn create(path: &Path, kind: OwnKind) -> Result<OutputFile> {
    let file = if console::is_standard_stream(path) {
        OutputFile::standard_output()
    } else {
        OutputFile::create(path, kind)
    };
    file.with_context(|| format!("cannot write {}", path_text(path)))
}

pub fn write(path: &Path, kind: OwnKind, text: impl AsRef<[u8]>) -> Result<()> {
    create(path, kind)?.fill(text).with_context(|| format!("cannot write {}", path_text(path)))
}

/// A test for whether a path is one that the run writes, or reads as its baseline.
pub fn own_files(reports: &ReportArgs) -> impl Fn(&Path) -> bool + use<> {
    let manifest = reports.results.as_deref().map(manifest_path);
    let paths =
        [&reports.results, &reports.html, &reports.junit, &reports.sarif, &reports.baseline, &manifest];
    let own: Vec<_> = paths
        .into_iter()
        .flatten()
        .filter_map(|path| path.canonicalize().ok())
        .filter(|path| path.is_file())
        .collect();
    move |path| !own.is_empty() && path.canonicalize().is_ok_and(|path| own.contains(&path))
}

pub fn load_baseline(reports: &ReportArgs, settings: &Settings) -> Result<Option<Baseline>> {
    let baseline =
        reports.baseline.as_ref().map(|path| Baseline::load(path, settings.strict, settings.max_loss));
    baseline.transpose().context("cannot use the baseline")
}

impl Outputs {
    pub fn open(
        reports: &ReportArgs,
        baseline: Option<Baseline>,
        options: &PipelineOptions,
    ) -> Result<(Self, Sinks<OutputFile>)> {
        let is_stream = |path: &Option<PathBuf>| path.as_deref().is_some_and(console::is_standard_stream);
        if is_stream(&reports.html) || is_stream(&reports.junit) || is_stream(&reports.sarif) {
            bail!("only --results can be `-`; name a file");
        } else if is_stream(&reports.results) && (reports.json || options.shard.is_some()) {
            bail!("`--results -` cannot go with --json or --shard; name a file");
        }
        let open = |path: &Option<PathBuf>, kind| path.as_deref().map(|path| create(path, kind)).transpose();
        let results = open(&reports.results, OwnKind::Results)?;
        let (html, junit) =
            (open(&reports.html, OwnKind::HtmlReport)?, open(&reports.junit, OwnKind::JunitReport)?);
        let sarif = open(&reports.sarif, OwnKind::SarifReport)?;
        let files: Vec<_> = [&results, &html, &junit, &sarif].into_iter().flatten().collect();
        for (index, file) in files.iter().enumerate() {
            if files[..index].iter().any(|earlier| earlier.has_target_of(file)) {
                bail!("two of --results, --html, --junit and --sarif name the same file; give each its own");
            }
        }
        let writer = if options.shard.is_some() { ResultsWriter::with_details } else { ResultsWriter::new };
        let sinks = Sinks {
            baseline,
            results: results.map(writer),
            shard: options.shard.map(|_| ShardRecorder::default()),
            space: None,
        };
        Ok((Self { html, junit, sarif }, sinks))
    }

    /// Adds the comparison with the baseline to the outcome, lets `amend` add more, and writes every report.
    pub fn finish(
        self,
        outcome: &mut Outcome,
        sinks: Sinks<OutputFile>,
        amend: impl FnOnce(&mut Outcome),
    ) -> Result<()> {
        if let Some(baseline) = sinks.baseline {
            outcome.set_baseline(baseline.finish(outcome));
        }
        amend(outcome);
        if let Some(results) = sinks.results {
            results.finish().and_then(OutputFile::commit).context("cannot write the results")?;
        }
        if let Some(file) = self.html {
            file.fill(html::page(outcome)).context("cannot write the HTML report")?;
        }
        if let Some(file) = self.junit {
            junit::document(outcome)
                .and_then(|xml| file.fill(xml))
                .context("cannot write the JUnit report")?;
        }
        if let Some(file) = self.sarif {
            file.fill(sarif::document(outcome)).context("cannot write the SARIF report")?;
        }
        Ok(())
    }
}
