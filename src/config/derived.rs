//! What follows from the settings: the pipeline's options, and the text that is hashed into reports.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sudokud_core::grid::RuleSet;
use sudokud_read::{GradeReader, Limits, ReadOptions};

use super::settings::{SETTINGS, Settings};
use super::values::HookCommand;
use crate::input::{self, Input};
use crate::outcome::Status;
use crate::pipeline::{AuditOptions, DuplicateMode, Goal, LoneSearches, MendMode, PipelineOptions};

impl Settings {
    /// The options of a command that is run by hand.
    pub fn options(&self, goal: Goal) -> PipelineOptions {
        let searches = goal != Goal::Validate;
        let audit = if searches {
            AuditOptions { rate: self.rate, minimal: self.minimal, count: self.count }
        } else {
            AuditOptions::default()
        };
        PipelineOptions {
            goal,
            read: ReadOptions {
                format: self.format,
                limits: self.limits(),
                puzzle_field: self.puzzle_field.clone().map(|field| field.name),
                solution_field: self.solution_field.clone().map(|field| field.name),
                grades: (audit.rate || searches && self.expect.is_some()).then(|| self.grade_reader()),
                size: self.size,
                boxes: self.boxes,
                rules: self.rules.clone(),
                ignore: Some(Arc::new(self.ignore.clone())),
                ..ReadOptions::default()
            },
            duplicates: if searches {
                self.duplicates.unwrap_or(DuplicateMode::Exact)
            } else {
                DuplicateMode::None
            },
            catalogue_matches: self.duplicates.unwrap_or(DuplicateMode::Equivalent),
            accept_unverified: self.accept_unverified,
            strict: searches && self.strict,
            audit,
            bands: self.bands.clone(),
            mend: if searches { self.mend } else { MendMode::Never },
            corrects_typos: false,
            catalogue: None,
            expected: None,
            census: audit.is_any(),
            trace: self.debug && goal == Goal::Solve,
            lone_searches: LoneSearches::default(),
            shard: None,
            puzzle_budget: self.runtime.limit,
            collection_budget: self.runtime.limit.filter(|_| self.runtime.covers_files),
            time_spent: Duration::ZERO,
        }
    }

    pub fn daemon_options(&self) -> PipelineOptions {
        PipelineOptions {
            collection_budget: if self.runtime.covers_files {
                self.runtime.limit
            } else {
                self.collection_runtime
            },
            // The HTML report has a chart of the clue counts.
            census: true,
            ..self.options(Goal::Solve)
        }
    }

    pub fn grade_reader(&self) -> Arc<GradeReader> {
        Arc::new(GradeReader {
            field: self.grade_field.clone().map(|field| field.name),
            known: if self.bands.is_house { self.bands.names() } else { Vec::new() },
            skips_scores: self.bands.is_house,
        })
    }

    fn limits(&self) -> Limits {
        Limits {
            collection: self.max_collection_size,
            line: self.max_line_size,
            document: self.max_document_size,
            lookahead: self.max_lookahead_size,
            depth: self.max_depth,
            photo: self.max_photo_size,
            photo_megapixels: self.max_photo_megapixels as u64,
            pages: self.max_pages,
        }
    }

    pub fn archive_folder(&self) -> PathBuf {
        self.archive.clone().unwrap_or_else(|| self.inbox.with_file_name("archive"))
    }

    /// The hooks for a new report, in the order in which they run.
    pub fn hooks_for(&self, status: Status) -> impl Iterator<Item = &HookCommand> {
        self.on_failure.iter().filter(move |_| status == Status::Error).chain(&self.on_done)
    }

    /// The settings that shape a report, as text.
    ///
    /// It is hashed into every report in the outbox, so a release that changes it has all of those redone.
    ///
    /// Budgets are left out. A report with a timeout is retried anyway, and no other depends on them. So is what a
    /// catalogue holds, so that finished reports stay when it grows.
    pub fn report_signature(&self) -> String {
        let switches = [self.strict, self.debug, self.rate, self.minimal, self.clean];
        format!(
            "{} {:?} {switches:?} {:?}",
            self.row_signature(),
            self.duplicates,
            (&self.against, &self.expect)
        )
    }

    /// The part of [`Settings::report_signature`] that all shards of a run must share, apart from the audit.
    pub fn row_signature(&self) -> String {
        format!(
            "{} mend={:?} count={:?} accept_unverified={} grade_field={:?} bands={}",
            self.reading_signature(),
            self.mend,
            self.count,
            self.accept_unverified,
            self.grade_field.as_ref().map(|field| &field.name),
            self.bands
        )
    }

    /// Settings with the same text here can share a catalogue.
    pub fn catalogue_signature(&self) -> String {
        format!(
            "{:?} {:?} {:?} {}",
            self.against,
            self.duplicates,
            self.ignore.patterns(),
            self.reading_signature()
        )
    }

    pub fn catalogue_inputs(&self, skip: impl Fn(&Path) -> bool) -> Vec<Input> {
        input::find_inputs(&self.against, &self.ignore, self.max_depth, skip)
    }

    pub fn expected_inputs(&self) -> Vec<Input> {
        input::find_inputs(self.expect.as_slice(), &self.ignore, self.max_depth, |_| false)
    }

    /// The part of [`Settings::report_signature`] that decides which puzzles a file holds.
    fn reading_signature(&self) -> String {
        let Limits { collection, line, document, lookahead, depth, photo, photo_megapixels, pages } =
            self.limits();
        let limits = [
            collection.0,
            line.0,
            document.0,
            lookahead.0,
            depth as u64,
            photo.0,
            photo_megapixels,
            pages as u64,
        ];
        let fields =
            [&self.puzzle_field, &self.solution_field].map(|field| field.as_ref().map(|it| &it.name));
        let rules = RuleSet::new(self.rules.clone());
        format!(
            "{} {:?} {limits:?} fields={fields:?} size={:?} rules={rules}",
            self.boxes, self.format, self.size
        )
    }

    /// The first key that differs from `old`, and that a running daemon cannot change.
    pub fn needs_restart_from(&self, old: &Self) -> Option<&'static str> {
        SETTINGS
            .iter()
            .find(|setting| setting.needs_restart && (setting.differs)(self, old))
            .map(|setting| setting.key)
    }
}
