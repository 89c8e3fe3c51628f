//! Loads the settings. A flag overrides the environment, which overrides the file.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use super::error::SettingsError;
use super::file;
use super::settings::{SETTINGS, Settings};
use super::values::{self, BadValue, RawValue};

/// Where the settings come from. The daemon keeps this, so that a reload can read them all again.
#[derive(Clone, Debug)]
pub struct Sources {
    pub file: Option<PathBuf>,
    pub flags: Vec<FlagValue>,
}

/// A setting that was given on the command line.
#[derive(Clone, Debug)]
pub struct FlagValue {
    pub key: &'static str,
    pub value: OsString,
}

impl Sources {
    pub fn load(&self) -> Result<Settings, SettingsError> {
        let mut settings = self.file.as_deref().map_or_else(|| Ok(Settings::default()), file::load)?;
        self.override_file(&mut settings)?;
        settings.folders.values_mut().try_for_each(|folder| self.override_file(Arc::make_mut(folder)))?;
        Ok(settings)
    }

    fn override_file(&self, settings: &mut Settings) -> Result<(), SettingsError> {
        let variables = SETTINGS
            .iter()
            .filter(|setting| !setting.is_file_only)
            .map(|setting| (setting.key, format!("SUDOKUD_{}", setting.key.to_uppercase())));
        for (key, name) in variables.chain([("runtime", "RUNTIME".into())]) {
            if let Some(value) = std::env::var_os(&name).filter(|value| !value.is_empty()) {
                set(settings, key, &RawValue::Variable(&value), name)?;
            }
        }
        // Other programs read DEBUG too, so a value that means nothing to us is not an error.
        if let Some(value) = std::env::var_os("DEBUG") {
            settings.debug = values::switch_or_empty(&RawValue::Variable(&value)).unwrap_or(true);
        }
        for FlagValue { key, value } in &self.flags {
            set(settings, key, &RawValue::Flag(value), format!("--{}", key.replace('_', "-")))?;
        }
        Ok(())
    }
}

fn set(settings: &mut Settings, key: &str, value: &RawValue, origin: String) -> Result<(), SettingsError> {
    let mut named = SETTINGS.iter().filter(|setting| setting.key == key);
    named
        .try_for_each(|setting| (setting.set)(settings, value))
        .map_err(|BadValue(fix)| SettingsError::Value { origin, value: value.quoted(), fix })
}
