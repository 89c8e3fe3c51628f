//! The parsers for the values of settings. The file, the environment and the flags all use the same ones.

use std::ffi::OsStr;
use std::net::SocketAddr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use sudokud_core::grid::{BoxShape, ExtraRule, MAX_SIZE, RuleSet};
use sudokud_read::{BoxesSetting, Format};
use toml::Value;
use tracing::Level;

use crate::input::IgnoreRules;
use crate::pipeline::{DuplicateMode, MendMode};

/// About thirty years. Longer times are cut to this, so that adding a few to the present cannot overflow.
const MAX_SECONDS: f64 = 1e9;

/// A value as the user gave it.
pub enum RawValue<'a> {
    /// From the settings file, which is in `folder`.
    File {
        value: &'a Value,
        folder: &'a Path,
    },
    Variable(&'a OsStr),
    Flag(&'a OsStr),
}

/// What to write instead of a value that cannot be used.
pub struct BadValue(pub String);

impl<T: Into<String>> From<T> for BadValue {
    fn from(fix: T) -> Self {
        Self(fix.into())
    }
}

fn wrong_type() -> BadValue {
    "see config/sudokud.toml for the kind of value that it takes".into()
}

impl RawValue<'_> {
    /// The value as an error quotes it.
    pub fn quoted(&self) -> String {
        match self {
            Self::File { value: Value::String(text), .. } => text.clone(),
            Self::File { value, .. } => value.to_string(),
            Self::Variable(text) | Self::Flag(text) => text.to_string_lossy().into(),
        }
    }

    /// A single value as text, with no white space around it.
    fn text(&self) -> Result<String, BadValue> {
        match self {
            Self::File { value: Value::Array(_) | Value::Table(_) | Value::Datetime(_), .. } => {
                Err(wrong_type())
            }
            _ => Ok(self.quoted().trim().into()),
        }
    }

    /// The items of an array, or of a text. Line ends and `/` separate items, since no file name has them.
    fn list(&self) -> Result<Vec<String>, BadValue> {
        let text = match self {
            Self::File { value: Value::Array(items), .. } => {
                items.iter().map(Value::as_str).collect::<Option<Vec<_>>>().ok_or_else(wrong_type)?.join("\n")
            }
            _ => self.text()?,
        };
        Ok(text.trim().split(['\n', '/']).filter(|item| !item.is_empty()).map(Into::into).collect())
    }
}

/// A relative path in the settings file is relative to that file.
pub fn path(value: &RawValue) -> Result<PathBuf, BadValue> {
    let (path, base) = match *value {
        RawValue::File { value, folder } => (OsStr::new(value.as_str().ok_or_else(wrong_type)?), folder),
        RawValue::Variable(text) | RawValue::Flag(text) => (text, Path::new("")),
    };
    if path.is_empty() { Err("give a path".into()) } else { Ok(base.join(path)) }
}

/// An empty one means that there is none.
pub fn optional_path(value: &RawValue) -> Result<Option<PathBuf>, BadValue> {
    if value.text()?.is_empty() && !matches!(value, RawValue::Flag(_)) {
        Ok(None)
    } else {
        path(value).map(Some)
    }
}

/// A variable separates its paths as `PATH` does.
pub fn paths(value: &RawValue) -> Result<Vec<PathBuf>, BadValue> {
    match *value {
        RawValue::File { value: Value::Array(items), folder } => {
            items.iter().map(|value| path(&RawValue::File { value, folder })).collect()
        }
        RawValue::File { .. } => Ok(vec![path(value)?]),
        RawValue::Variable(text) => {
            std::env::split_paths(text).map(|it| path(&RawValue::Flag(it.as_ref()))).collect()
        }
        RawValue::Flag(text) => {
            let items = text.as_bytes().split(|&byte| byte == b'\n');
            items.map(|item| path(&RawValue::Flag(OsStr::from_bytes(item)))).collect()
        }
    }
}

pub fn mend(value: &RawValue) -> Result<MendMode, BadValue> {
    let switched = || Some(if switch(value).ok()? { MendMode::Always } else { MendMode::Never });
    choice(value, &[("auto", MendMode::Lone)]).ok().or_else(switched).ok_or("use auto, true or false".into())
}

/// `None` means that solutions are not counted.
pub fn solution_count(value: &RawValue) -> Result<Option<u64>, BadValue> {
    if value.text()?.eq_ignore_ascii_case("off") {
        Ok(None)
    } else {
        Ok(Some(count::<1_000_000_000>(value)? as u64))
    }
}

fn choice<T: Copy>(value: &RawValue, choices: &[(&str, T)]) -> Result<T, BadValue> {
    let text = value.text()?;
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        format!("use one of: {}", names.join(", ")).into()
    })
}

pub fn switch(value: &RawValue) -> Result<bool, BadValue> {
    match value.text()?.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err("use true or false".into()),
    }
}

pub fn switch_or_empty(value: &RawValue) -> Result<bool, BadValue> {
    Ok(!value.text()?.is_empty() && switch(value)?)
}

pub fn count<const MAX: usize>(value: &RawValue) -> Result<usize, BadValue> {
    let count = value.text()?.parse().ok().filter(|count| (1..=MAX).contains(count));
    count.ok_or_else(|| format!("use a whole number from 1 to {MAX}").into())
}

/// `None` unless the text is a number for which `is_allowed` holds.
fn duration(text: &str, is_allowed: fn(f64) -> bool) -> Option<Duration> {
    let seconds = text.parse::<f64>().ok().filter(|&seconds| seconds.is_finite() && is_allowed(seconds))?;
    // `abs` turns -0 into 0.
    Some(Duration::from_secs_f64(seconds.abs().min(MAX_SECONDS)))
}

pub fn seconds(value: &RawValue) -> Result<Duration, BadValue> {
    duration(&value.text()?, |seconds| seconds >= 0.0)
        .ok_or("use a number of seconds, such as 2 or 0.5".into())
}

pub fn positive_seconds(value: &RawValue) -> Result<Duration, BadValue> {
    duration(&value.text()?, |seconds| seconds > 0.0)
        .ok_or("use a number of seconds above 0, such as 60 or 0.5".into())
}

/// `None` means no limit.
pub fn budget(value: &RawValue) -> Result<Option<Duration>, BadValue> {
    if value.text()?.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    positive_seconds(value).map(Some).map_err(|BadValue(fix)| BadValue(fix + ", or none for no limit"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Runtime {
    /// The budget of each puzzle. `None` means no limit.
    pub limit: Option<Duration>,
    /// It is also the budget of each whole file. That is so if a variable or a flag has set it.
    pub covers_files: bool,
}

pub fn runtime(value: &RawValue) -> Result<Runtime, BadValue> {
    Ok(Runtime { limit: budget(value)?, covers_files: !matches!(value, RawValue::File { .. }) })
}

pub fn size(value: &RawValue) -> Result<ByteSize, BadValue> {
    // Messages spell small limits as `600 bytes`, so that is accepted too.
    let size = value.text()?.replace("bytes", "B").parse::<ByteSize>().ok();
    size.filter(|size| (1..1 << 60).contains(&size.0))
        .ok_or("use a positive number of bytes, or a size such as \"64 MiB\"".into())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryLimit {
    Auto,
    None,
    Size(ByteSize),
}

impl MemoryLimit {
    /// In bytes. The units in `systemd/` have a limit to match the default.
    pub fn for_daemon(self) -> Option<u64> {
        if self == Self::Auto { Some(2 * bytesize::GIB) } else { self.for_command() }
    }

    /// A command has no other job to leave room for.
    pub fn for_command(self) -> Option<u64> {
        if let Self::Size(size) = self { Some(size.0) } else { None }
    }
}

pub fn memory_limit(value: &RawValue) -> Result<MemoryLimit, BadValue> {
    let size = size(value).ok().filter(|&size| size >= ByteSize::mb(64)).map(MemoryLimit::Size);
    let named = choice(value, &[("auto", MemoryLimit::Auto), ("none", MemoryLimit::None)]).ok();
    size.or(named).ok_or("use auto, none, or a size of 64 MB or more, such as \"4 GiB\"".into())
}

/// `None` means that it is off.
pub fn percentage(value: &RawValue) -> Result<Option<f64>, BadValue> {
    let text = value.text()?;
    let number =
        text.trim_end_matches(['%', ' ']).parse().ok().filter(|number| (0.0..=100.0).contains(number));
    (number.is_some() || ["off", "none"].contains(&&*text))
        .then_some(number)
        .ok_or("use a percentage from 0 to 100, or off".into())
}

/// `None` means for ever.
pub fn days(value: &RawValue) -> Result<Option<Duration>, BadValue> {
    let text = value.text()?;
    let days = duration(&text, |days| days >= 0.0).map(|days| days * (24 * 3600));
    let is_for_ever = ["for ever", "forever", "none"].contains(&&*text);
    (days.is_some() || is_for_ever).then_some(days).ok_or("use a number of days, or \"for ever\"".into())
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HookCommand {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

/// An empty list means that there is none. A program with a slash in its name is relative to the file.
pub fn hook(value: &RawValue) -> Result<Option<HookCommand>, BadValue> {
    let bad = || {
        BadValue::from(
            "give a list of the program and its arguments, such as [\"/usr/local/bin/alert\", \"team-a\"]; no shell reads it",
        )
    };
    let RawValue::File { value: Value::Array(words), folder } = value else { return Err(bad()) };
    let words = words
        .iter()
        .map(|word| word.as_str().map(String::from))
        .collect::<Option<Vec<_>>>()
        .ok_or_else(bad)?;
    match words.split_first() {
        None => Ok(None),
        Some((program, _)) if program.is_empty() => Err(bad()),
        Some((program, arguments)) => {
            let program = if program.contains('/') { folder.join(program) } else { program.into() };
            Ok(Some(HookCommand { program, arguments: arguments.into() }))
        }
    }
}

pub fn boxes(value: &RawValue) -> Result<BoxesSetting, BadValue> {
    let shape = BoxShape::from_name(&value.text()?).map(BoxesSetting::Shape);
    let named = choice(value, &[("auto", BoxesSetting::Auto), ("none", BoxesSetting::None)]).ok();
    shape
        .or(named)
        .ok_or(format!("use auto, none, or HEIGHTxWIDTH such as 2x3, of {MAX_SIZE} cells at most").into())
}

pub fn rules(value: &RawValue) -> Result<Vec<ExtraRule>, BadValue> {
    let names = value.list()?.join(",");
    let mut rules = Vec::new();
    for name in names.split(',').map(str::trim).filter(|name| !["", "none"].contains(name)) {
        rules.extend(sudokud_read::whole_grid_rules(name).ok_or_else(|| {
            format!("{name:?} is no rule for a whole grid; use diagonal, windoku, disjoint, centerdot, asterisk, antiknight, antiking, nonconsecutive or samurai, split by commas")
        })?);
    }
    Ok(RuleSet::new(rules).as_slice().to_vec())
}

pub fn format(value: &RawValue) -> Result<Option<Format>, BadValue> {
    let text = value.text()?;
    Ok(if text == "auto" { None } else { Some(text.parse()?) })
}

pub fn grid_size(value: &RawValue) -> Result<Option<usize>, BadValue> {
    if value.text()? == "any" { Ok(None) } else { count::<25>(value).map(Some) }
}

/// `None` means `auto`.
pub fn duplicates(value: &RawValue) -> Result<Option<DuplicateMode>, BadValue> {
    choice(
        value,
        &[
            ("auto", None),
            ("none", Some(DuplicateMode::None)),
            ("exact", Some(DuplicateMode::Exact)),
            ("equivalent", Some(DuplicateMode::Equivalent)),
            ("solution", Some(DuplicateMode::Solution)),
        ],
    )
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldName {
    pub name: String,
    /// A flag is typed for the files at hand, so it is a slip if none has the name. A setting is for any files.
    pub must_be_found: bool,
}

pub fn field_name(value: &RawValue) -> Result<Option<FieldName>, BadValue> {
    Ok(optional_text(value)?
        .map(|name| FieldName { name, must_be_found: matches!(value, RawValue::Flag(_)) }))
}

/// What becomes of the inputs of a job that passed with no warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterSuccess {
    Keep,
    Archive,
}

pub fn after(value: &RawValue) -> Result<AfterSuccess, BadValue> {
    choice(value, &[("keep", AfterSuccess::Keep), ("archive", AfterSuccess::Archive)])
}

pub fn ignore(value: &RawValue) -> Result<IgnoreRules, BadValue> {
    // `ignore = true` is a mistake, and not the name of a file.
    if matches!(value, RawValue::File { value, .. } if !value.is_str() && !value.is_array()) {
        return Err(wrong_type());
    }
    // In a setting, a slash separates patterns. So `drafts/*` would ignore every file, and the run would pass.
    let has_path = value.quoted().lines().any(|pattern| pattern.trim_matches('/').contains('/'));
    let ignores_all = value.list()?.iter().any(|pattern| pattern.trim_matches('*').is_empty());
    if has_path && (ignores_all || matches!(value, RawValue::Flag(_))) {
        return Err("a pattern matches one name, not a path: to skip a folder, give its name alone".into());
    }
    Ok(IgnoreRules::new(&value.list()?)?)
}

pub fn log_level(value: &RawValue) -> Result<Level, BadValue> {
    value.text()?.parse().map_err(|_| "use error, warn, info or debug".into())
}

/// An empty value means that nothing listens.
pub fn address(value: &RawValue) -> Result<Option<SocketAddr>, BadValue> {
    let text = value.text()?.replace("localhost:", "127.0.0.1:");
    let address = (!text.is_empty()).then(|| text.parse());
    address.transpose().map_err(|_| "use an IP address and a port, such as 127.0.0.1:8080".into())
}

/// An empty value means that there is none.
pub fn optional_text(value: &RawValue) -> Result<Option<String>, BadValue> {
    Ok(Some(value.text()?).filter(|text| !text.is_empty()))
}

pub fn hosts(value: &RawValue) -> Result<Vec<String>, BadValue> {
    Ok(value.list()?.iter().map(|host| host.to_lowercase()).collect())
}
