//! The report files of `check`, `merge` and `nightly`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::args::Reports;
use crate::job::Outcome;
use crate::job::naming::display;
use crate::report::{Sinks, Staged, csv, html, junit};
use crate::results::{Baseline, News, ShardLog, manifest_path};

/// They are all opened before the run, so that a bad path fails at once.
pub struct Outputs {
    html: Option<Staged>,
    junit: Option<Staged>,
}

pub struct Finished {
    pub outcome: Outcome,
    pub news: Option<News>,
    pub lists_files: bool,
}

fn create(path: &PathBuf) -> Result<Staged> {
    Staged::create(path).with_context(|| format!("cannot write {}", display(path)))
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    fill(create(&path.into())?, text).with_context(|| format!("cannot write {}", display(path)))
}

fn fill(mut file: Staged, text: &str) -> std::io::Result<()> {
    file.write_all(text.as_bytes())?;
    file.commit()
}

/// Whether a path is one that the run writes, or reads as its baseline.
pub fn matcher(reports: &Reports) -> impl Fn(&Path) -> bool + use<> {
    let manifest = reports.results.as_deref().map(manifest_path);
    let paths = [&reports.results, &reports.html, &reports.junit, &reports.baseline, &manifest];
    let known: Vec<_> = paths
        .into_iter()
        .flatten()
        .filter_map(|path| path.canonicalize().ok())
        .filter(|path| path.is_file())
        .collect();
    move |path| !known.is_empty() && path.canonicalize().is_ok_and(|path| known.contains(&path))
}

impl Outputs {
    pub fn open<'a>(
        reports: &Reports,
        inputs: impl Iterator<Item = &'a str>,
        strict: bool,
        is_shard: bool,
    ) -> Result<(Self, Sinks<Staged>)> {
        let sinks = Sinks {
            baseline: reports
                .baseline
                .as_ref()
                .map(|path| Baseline::load(path, inputs, strict))
                .transpose()
                .context("cannot use the baseline")?,
            results: reports.results.as_ref().map(create).transpose()?.map(if is_shard {
                csv::Results::with_details
            } else {
                csv::Results::new
            }),
            shard: is_shard.then(ShardLog::default),
        };
        Ok((
            Self {
                html: reports.html.as_ref().map(create).transpose()?,
                junit: reports.junit.as_ref().map(create).transpose()?,
            },
            sinks,
        ))
    }

    pub fn finish(self, mut outcome: Outcome, sinks: Sinks<Staged>, lists_files: bool) -> Result<Finished> {
        let news = sinks.baseline.map(Baseline::finish);
        if let Some(news) = &news {
            // A file that cannot be read leaves no rows to compare, so it is always news.
            outcome.passed = !news.is_alarming() && outcome.files.iter().all(|file| !file.unprocessed);
        }
        sinks
            .results
            .map(|results| results.finish()?.commit())
            .transpose()
            .context("cannot write the results")?;
        self.html
            .map(|file| fill(file, &html::page(&outcome, news.as_ref())))
            .transpose()
            .context("cannot write the HTML report")?;
        self.junit
            .map(|file| fill(file, &junit::document(&outcome, news.as_ref())))
            .transpose()
            .context("cannot write the JUnit report")?;
        Ok(Finished { outcome, news, lists_files })
    }
}

impl Finished {
    pub fn json(&self) -> String {
        crate::report::json::Report::new(&self.outcome, self.lists_files)
            .with_news(self.news.as_ref())
            .to_text()
    }

    pub fn text(&self, colour: bool) -> String {
        use crate::report::text;
        text::collection(&self.outcome, self.news.as_ref(), text::Style { colour, ..text::Style::default() })
    }
}
