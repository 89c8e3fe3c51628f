//! Settings. The file, the environment and the flags all go through
//! [`Settings::set`], in that order, so each value is checked in one place.

mod file;
mod values;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tracing::Level;

use crate::audit::{Duplicates, Wanted};
use crate::job::naming::Ignore;
use crate::job::{self, Boxes, Goal};
use crate::read;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum After {
    Keep,
    Archive,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub inbox: PathBuf,
    pub outbox: PathBuf,
    /// `None` means a folder named `archive` beside the inbox.
    archive: Option<PathBuf>,
    pub workers: usize,
    runtime: Option<Duration>,
    collection_runtime: Option<Duration>,
    /// `RUNTIME` or `--runtime`: the budget of every job, whatever it holds.
    job_runtime: Option<Option<Duration>>,
    pub debug: bool,
    boxes: Boxes,
    pub read: read::Options,
    duplicates: Duplicates,
    strict: bool,
    audit: Wanted,
    pub settle: Duration,
    pub grace: Duration,
    pub scan_interval: Duration,
    pub after: After,
    pub archive_after: Duration,
    pub ignore: Ignore,
    pub log_level: Level,
    pub web: Web,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Web {
    pub listen: Option<SocketAddr>,
    pub token: Option<String>,
    /// In lower case.
    pub allowed_hosts: Vec<String>,
    pub max_upload_size: read::ByteSize,
    pub client_timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            inbox: "inbox".into(),
            outbox: "outbox".into(),
            archive: None,
            workers: std::thread::available_parallelism().map_or(1, usize::from),
            runtime: Some(Duration::from_secs(60)),
            collection_runtime: Some(Duration::from_secs(3600)),
            job_runtime: None,
            debug: false,
            boxes: Boxes::Auto,
            read: read::Options::default(),
            duplicates: Duplicates::Exact,
            strict: false,
            audit: Wanted::default(),
            settle: Duration::from_millis(200),
            grace: Duration::from_secs(2),
            scan_interval: Duration::from_secs(2),
            after: After::Keep,
            archive_after: Duration::from_secs(60),
            ignore: Ignore::built_in(),
            log_level: Level::INFO,
            web: Web {
                listen: None,
                token: None,
                allowed_hosts: Vec::new(),
                max_upload_size: read::ByteSize(256 << 20),
                client_timeout: Duration::from_secs(15),
            },
        }
    }
}

pub const KEYS: &[&str] = &[
    "inbox",
    "outbox",
    "archive",
    "workers",
    "runtime",
    "collection_runtime",
    "debug",
    "boxes",
    "format",
    "duplicates",
    "strict",
    "rate",
    "minimal",
    "settle",
    "grace",
    "scan_interval",
    "after",
    "archive_after",
    "ignore",
    "log_level",
    "max_collection_size",
    "max_line_size",
    "max_document_size",
    "max_depth",
    "max_photo_size",
    "max_photo_megapixels",
    "listen",
    "token",
    "allowed_hosts",
    "max_upload_size",
    "client_timeout",
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the settings file {path}: {error}")]
    Unreadable { path: String, error: std::io::Error },
    #[error("{path} is not valid TOML: {error}")]
    Syntax { path: String, error: Box<toml::de::Error> },
    #[error("{path}: unknown setting `{key}`; {fix}")]
    UnknownKey { path: String, key: String, fix: String },
    #[error("{origin}: bad value {value:?}; {fix}")]
    BadValue { origin: String, value: String, fix: String },
}

/// Where settings come from. It is kept, so that a reload reads them all again.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub file: Option<PathBuf>,
    pub flags: Vec<Flag>,
}

#[derive(Clone, Debug)]
pub struct Flag {
    pub key: &'static str,
    pub value: std::ffi::OsString,
}

impl Sources {
    pub fn load(&self) -> Result<Settings, Error> {
        let mut settings = Settings::default();
        if let Some(path) = &self.file {
            file::apply(path, &mut settings)?;
        }
        let variables = KEYS.iter().map(|&key| (key, format!("SUDOKUD_{}", key.to_uppercase())));
        for (key, name) in variables.chain([("runtime", "RUNTIME".into()), ("debug", "DEBUG".into())]) {
            match std::env::var_os(&name) {
                // Other programs read DEBUG too, so no value of it is an error.
                Some(value) if name == "DEBUG" => {
                    settings.debug =
                        !value.is_empty() && values::switch(&value.to_string_lossy()).unwrap_or(true)
                }
                Some(value) if !value.is_empty() => settings.overrule(&name, key, &value)?,
                _ => {}
            }
        }
        for Flag { key, value } in &self.flags {
            settings.overrule(&format!("--{key}"), key, value)?;
        }
        Ok(settings)
    }
}

impl Settings {
    fn overrule(&mut self, origin: &str, key: &str, value: &std::ffi::OsStr) -> Result<(), Error> {
        let bad = |fix| Error::BadValue { origin: origin.into(), value: value.to_string_lossy().into(), fix };
        self.set(key, value, Path::new("")).map_err(bad)?;
        if key == "runtime" {
            self.job_runtime = Some(self.runtime);
        }
        Ok(())
    }

    /// Relative paths start from `base`. The error says how to mend the value.
    fn set(&mut self, key: &str, value: &std::ffi::OsStr, base: &Path) -> Result<(), String> {
        let path = || if value.is_empty() { Err("give a path".to_owned()) } else { Ok(base.join(value)) };
        let text = value.to_string_lossy();
        let text = text.trim();
        let limits = &mut self.read.limits;
        match key {
            "inbox" => self.inbox = path()?,
            "outbox" => self.outbox = path()?,
            "archive" => self.archive = Some(path()?),
            "workers" => self.workers = values::count(text, 1024)?,
            "runtime" => self.runtime = values::budget(text)?,
            "collection_runtime" => self.collection_runtime = values::budget(text)?,
            "debug" => self.debug = !text.is_empty() && values::switch(text)?,
            "boxes" => self.boxes = values::boxes(text)?,
            "format" => self.read.format = if text == "auto" { None } else { Some(text.parse()?) },
            "duplicates" => {
                self.duplicates = values::choice(
                    text,
                    &[
                        ("none", Duplicates::None),
                        ("exact", Duplicates::Exact),
                        ("equivalent", Duplicates::Equivalent),
                    ],
                )?
            }
            "strict" => self.strict = values::switch(text)?,
            "rate" => self.audit.rating = values::switch(text)?,
            "minimal" => self.audit.minimal = values::switch(text)?,
            "settle" => self.settle = values::seconds(text)?,
            "grace" => self.grace = values::seconds(text)?,
            "scan_interval" => self.scan_interval = values::positive_seconds(text)?,
            "after" => {
                self.after = values::choice(text, &[("keep", After::Keep), ("archive", After::Archive)])?
            }
            "archive_after" => self.archive_after = values::seconds(text)?,
            "ignore" => self.ignore = Ignore::new(&values::list(text)).map_err(|error| error.to_string())?,
            "log_level" => self.log_level = text.parse().map_err(|_| "use error, warn, info or debug")?,
            "max_collection_size" => limits.collection = text.parse()?,
            "max_line_size" => limits.line = text.parse()?,
            "max_document_size" => limits.document = text.parse()?,
            "max_photo_size" => limits.photo = text.parse()?,
            "max_photo_megapixels" => limits.photo_megapixels = values::count(text, 1000)? as u64,
            "listen" => self.web.listen = values::address(text)?,
            "token" => self.web.token = Some(text.to_owned()).filter(|token| !token.is_empty()),
            "allowed_hosts" => self.web.allowed_hosts = values::list(&text.to_lowercase()),
            "max_upload_size" => self.web.max_upload_size = text.parse()?,
            "client_timeout" => self.web.client_timeout = values::positive_seconds(text)?,
            "max_depth" => limits.depth = values::count(text, 1024)?,
            _ => return Err("there is no such setting".into()),
        }
        Ok(())
    }

    /// The settings that shape a report, as text. Budgets are left out: a report
    /// with a timeout is tried again anyway, and any other would be the same.
    pub fn fingerprint(&self) -> String {
        let switches = [self.strict, self.debug, self.audit.rating, self.audit.minimal];
        format!("{} {} {switches:?}", self.reading_fingerprint(), self.duplicates as u8)
    }

    /// The part of that which decides what a file holds.
    pub fn reading_fingerprint(&self) -> String {
        let read::Options { format, limits } = self.read;
        let format = format.map_or("auto".into(), |format| format.to_string());
        let boxes = match self.boxes {
            Boxes::Auto => "auto".into(),
            Boxes::None => "none".into(),
            Boxes::Shape(shape) => shape.to_string(),
        };
        let sizes = [
            limits.collection.0,
            limits.line.0,
            limits.document.0,
            limits.depth as u64,
            limits.photo.0,
            limits.photo_megapixels,
        ];
        format!("{boxes} {format} {sizes:?}")
    }

    /// The first key that differs and that a running daemon cannot change.
    pub fn needs_restart_from(&self, old: &Self) -> Option<&'static str> {
        let changes = [
            ("inbox", self.inbox != old.inbox),
            ("outbox", self.outbox != old.outbox),
            ("log_level", self.log_level != old.log_level),
            ("listen, token, allowed_hosts, max_upload_size or client_timeout", self.web != old.web),
        ];
        changes.into_iter().find(|(_, differs)| *differs).map(|(key, _)| key)
    }

    pub fn archive(&self) -> PathBuf {
        self.archive.clone().unwrap_or_else(|| self.inbox.with_file_name("archive"))
    }

    /// The options of a command that is run by hand.
    pub fn options(&self, goal: Goal) -> job::Options {
        job::Options {
            goal,
            read: self.read,
            boxes: self.boxes,
            duplicates: if goal == Goal::Validate { Duplicates::None } else { self.duplicates },
            strict: self.strict && goal != Goal::Validate,
            audit: if goal == Goal::Validate { Wanted::default() } else { self.audit },
            census: self.audit.is_any(),
            shard: None,
            puzzle_budget: self.runtime,
            collection_budget: self.job_runtime.flatten(),
        }
    }

    pub fn daemon_options(&self) -> job::Options {
        job::Options {
            collection_budget: self.job_runtime.unwrap_or(self.collection_runtime),
            census: true,
            ..self.options(Goal::Solve)
        }
    }
}
