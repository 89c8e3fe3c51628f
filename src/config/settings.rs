//! Every setting, with its type, its default, its parser and its flag.
//!
//! A stored settings file must keep its meaning, so no key may be renamed or removed. The help lists
//! flags in the order of this file.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use sudokud_core::ExtraRule;
use sudokud_read::{BoxesSetting, Format, Limits};
use tracing::Level;

use super::bands;
use super::declare::FlagGroup::{Audit, Comparing, Daemon, Judging, Reading, Running};
use super::declare::declare_settings;
use super::values::{self, AfterSuccess, FieldName, HookCommand, MemoryLimit, Runtime};
use crate::input::IgnoreRules;
use crate::outcome::Bands;
use crate::pipeline::{DuplicateMode, MendMode};

declare_settings! {
    inbox: PathBuf = "inbox".into(), values::path, needs_restart(),
        flag(Daemon, "DIR", "The folder to watch (default: inbox)");
    outbox: PathBuf = "outbox".into(), values::path, needs_restart(),
        flag(Daemon, "DIR", "Where reports go (default: outbox)");
    /// `None` means a folder named `archive` beside the inbox.
    archive: Option<PathBuf> = None, |value| values::path(value).map(Some);

    boxes: BoxesSetting = BoxesSetting::Auto, values::boxes,
        flag(Reading, "BOXES", "Boxes when there is no map: auto, none or HxW");
    rules: Vec<ExtraRule> = Vec::new(), values::rules,
        flag(Reading, "LIST", "Extra rules for puzzles that declare none: diagonal, windoku, disjoint, centerdot, asterisk, antiknight, antiking, nonconsecutive, samurai");
    /// `None` means that the content decides.
    format: Option<Format> = None, values::format,
        flag(Reading, "FORMAT", "Read as lines, csv, grid, json, jsonl, xml, html, xlsx, ods, xls, docx, sqlite, zip, photo or pdf, instead of deciding from the content");
    puzzle_field: Option<FieldName> = None, values::field_name,
        flag(Reading, "NAME", "The column, key or attribute that holds the puzzle, where a file has several");
    solution_field: Option<FieldName> = None, values::field_name,
        flag(Reading, "NAME", "The column, key or attribute that holds the solution");
    grade_field: Option<FieldName> = None, values::field_name,
        flag(Reading, "NAME", "The column, key or attribute that holds the stated grade, if its name is not a usual one");
    size: Option<usize> = None, values::grid_size,
        flag(Reading, "N", "Accept only puzzles of N rows and columns");
    accept_unverified: bool = false, values::switch,
        switch(Reading, "Judge unverified puzzles as they were read, with a warning");
    ignore: IgnoreRules = IgnoreRules::default(), values::ignore,
        repeatable_flag(Reading, "GLOB", "Skip files and zip members with such a name; may be repeated");

    workers: usize = std::thread::available_parallelism().map_or(1, usize::from), values::count::<1024>,
        flag(Running, "N", "Size of the worker pool (default: the number of cores)"), global();
    max_memory: MemoryLimit = MemoryLimit::Auto, values::memory_limit, global(),
        flag(Running, "SIZE", "What the running jobs may hold together (default: 2 GiB in the daemon, else no limit)");
    runtime: Runtime = Runtime { limit: Some(Duration::from_secs(60)), covers_files: false }, values::runtime,
        flag(Running, "SECONDS", "The budget of every job, or `none`");
    /// The budget of a collection in the daemon, unless `runtime` covers files.
    collection_runtime: Option<Duration> = Some(Duration::from_secs(3600)), values::budget;
    rate: bool = false, values::switch,
        switch(Audit, "Rate each puzzle, and name the hardest technique that it needs");
    bands: Arc<Bands> = Arc::default(), bands::parse;
    minimal: bool = false, values::switch,
        switch(Audit, "Find the clues that each puzzle can do without");
    mend: MendMode = MendMode::Lone, values::mend,
        switch(Audit, "Suggest repairs for every faulty puzzle (default: only for a lone puzzle)");
    count: Option<u64> = None, values::solution_count,
        flag(Audit, "N", "Count each puzzle's solutions, up to N");
    debug: bool = false, values::switch_or_empty;

    strict: bool = false, values::switch,
        switch(Judging, "Fail on warnings too");
    /// `None` means exact ones within a run, and equivalent ones against a catalogue.
    duplicates: Option<DuplicateMode> = None, values::duplicates,
        flag(Judging, "KIND", "Which repeats to report: none, exact, equivalent or solution (default: auto, which is exact within a run and equivalent against a catalogue)");
    against: Vec<PathBuf> = Vec::new(), values::paths,
        repeatable_flag(Judging, "PATH", "A catalogue of puzzles, whose copies fail; may be repeated");
    expect: Option<PathBuf> = None, values::optional_path,
        flag(Comparing, "PATH", "The input must hold the puzzles of this file or folder, in their order");
    /// A percentage.
    max_loss: Option<f64> = Some(20.0), values::percentage, global(),
        flag(Comparing, "PERCENT", "With a baseline, fail if more than this share of a file's puzzles has gone, or `off` (default: 20)");

    /// How long a file must stay unchanged before it is read.
    settle: Duration = Duration::from_millis(200), values::seconds;
    /// How long it must stay unchanged before a failure is reported.
    grace: Duration = Duration::from_secs(2), values::seconds;
    scan_interval: Duration = Duration::from_secs(2), values::positive_seconds, global();
    /// Whether a collection also gets a copy of itself, less what fails.
    clean: bool = false, values::switch;
    after: AfterSuccess = AfterSuccess::Keep, values::after;
    archive_after: Duration = Duration::from_secs(60), values::seconds;
    /// `None` means for ever.
    keep_reports: Option<Duration> = None, values::days;
    on_failure: Option<HookCommand> = None, values::hook, file_only();
    on_done: Option<HookCommand> = None, values::hook, file_only();
    hook_timeout: Duration = Duration::from_secs(30), values::positive_seconds;
    log_level: Level = Level::INFO, values::log_level, needs_restart();

    max_collection_size: ByteSize = Limits::default().collection, values::size;
    max_line_size: ByteSize = Limits::default().line, values::size;
    max_document_size: ByteSize = Limits::default().document, values::size;
    max_lookahead_size: ByteSize = Limits::default().lookahead, values::size;
    max_depth: usize = Limits::default().depth, values::count::<1024>, global();
    max_photo_size: ByteSize = Limits::default().photo, values::size;
    max_photo_megapixels: usize = Limits::default().photo_megapixels as usize, values::count::<1000>;
    max_pages: usize = Limits::default().pages, values::count::<100_000>;

    listen: Option<SocketAddr> = None, values::address, needs_restart(),
        flag(Daemon, "ADDRESS", "Serve the web page and API, such as on 127.0.0.1:8080");
    token: Option<String> = None, values::optional_text, needs_restart();
    /// In lower case.
    allowed_hosts: Vec<String> = Vec::new(), values::hosts, needs_restart();
    max_upload_size: ByteSize = ByteSize::mib(256), values::size, needs_restart();
    client_timeout: Duration = Duration::from_secs(15), values::positive_seconds, needs_restart();
}
