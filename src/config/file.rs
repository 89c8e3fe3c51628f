//! Reads the TOML settings file. An unknown key is an error, so that a typing slip cannot go unnoticed.

use std::path::Path;

use toml::Value;

use super::error::SettingsError;
use super::settings::{SETTINGS, Settings};
use super::values::{BadValue, RawValue};
use crate::spell::path_text;

pub fn load(path: &Path) -> Result<Settings, SettingsError> {
    let text = std::fs::read_to_string(path)
        .map_err(|error| SettingsError::Unreadable { path: path_text(path), error })?;
    parse(&text, path)
}

fn parse(text: &str, path: &Path) -> Result<Settings, SettingsError> {
    let name = path_text(path);
    let table: toml::Table = toml::from_str(text)
        .map_err(|error| SettingsError::Syntax { path: name.clone(), error: Box::new(error) })?;
    let mut settings = Settings::default();
    for (key, value) in table {
        let Some(setting) = SETTINGS.iter().find(|setting| setting.key == key) else {
            return Err(SettingsError::UnknownKey { path: name, fix: suggest(&key, &value), key });
        };
        let value = RawValue::File { value: &value, folder: path.parent().unwrap_or(Path::new("")) };
        if let Err(BadValue(fix)) = (setting.set)(&mut settings, &value) {
            return Err(SettingsError::Value {
                origin: format!("{name}: {key}"),
                value: value.quoted(),
                fix,
            });
        }
    }
    Ok(settings)
}

fn suggest(key: &str, value: &Value) -> String {
    let keys: Vec<_> = SETTINGS.iter().map(|setting| setting.key).collect();
    let likeness = |known: &&&str| (strsim::jaro_winkler(&key.to_lowercase(), known) * 100.0) as u32;
    match keys.iter().max_by_key(likeness).filter(|known| likeness(known) >= 78) {
        _ if value.is_table() => "there are no sections: remove that line".into(),
        Some(known) => format!("did you mean `{known}`?"),
        None => format!("the settings are: {}", keys.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> Result<Settings, SettingsError> {
        parse(text, Path::new("s.toml"))
    }

    #[test]
    fn the_example_file_lists_every_key_with_its_default() {
        let example = include_str!("../../config/sudokud.toml");
        for setting in SETTINGS {
            let key = setting.key;
            let line = example.lines().find(|line| line.starts_with(&format!("#{key} = ")));
            let settings = load(&line.unwrap_or_else(|| panic!("{key} is missing"))[1..]).unwrap();
            if !["workers", "archive"].contains(&key) {
                assert!(!(setting.differs)(&settings, &Settings::default()), "{key}");
            }
        }
    }

    #[test]
    fn the_settings_of_release_0_1_1_keep_their_values() {
        let settings = load(include_str!("../../tests/fixtures/release-0.1.1/settings.toml")).unwrap();
        let unchanged = SETTINGS.iter().filter(|setting| !(setting.differs)(&settings, &Settings::default()));
        let unchanged: Vec<_> =
            unchanged.map(|setting| setting.key).filter(|&key| key != "workers").collect();
        let newer = ["puzzle_field", "solution_field", "size", "max_lookahead_size"];
        let (unchanged_newer, unchanged): (Vec<_>, Vec<_>) =
            unchanged.into_iter().partition(|key| newer.contains(key));
        assert_eq!(
            (unchanged, unchanged_newer),
            (vec!["inbox", "outbox", "boxes", "format", "debug"], newer.into())
        );
        let times = [
            settings.runtime.limit.unwrap(),
            settings.settle,
            settings.grace,
            settings.scan_interval,
            settings.archive_after,
            settings.client_timeout,
        ];
        assert_eq!(times.map(|time| time.as_secs_f64()), [45.5, 0.1, 1.0, 0.5, 1e9, 30.0]);
        assert_eq!((settings.collection_runtime, settings.max_upload_size.0), (None, 512 << 10));
        assert_eq!(settings.listen.unwrap().to_string(), "127.0.0.1:0");
        assert_eq!(
            (settings.token.unwrap(), settings.allowed_hosts),
            ("open sesame".into(), vec!["sudoku.example".into()])
        );
        assert!(settings.ignore.matches("Drafts".as_ref()) && settings.ignore.matches("a.md".as_ref()));
    }

    #[test]
    fn errors_name_the_key_and_the_fix() {
        let error = |text| load(text).unwrap_err().to_string();
        assert_eq!(error("wrokers = 2"), "s.toml: unknown setting `wrokers`; did you mean `workers`?");
        assert_eq!(
            error("workers = 0"),
            "s.toml: workers: bad value \"0\"; use a whole number from 1 to 1024"
        );
        assert!(error("runtime = nan").contains("or none for no limit"));
        for wrong_type in ["inbox = 3", "ignore = true", "ignore = [1]", "workers = [2]"] {
            assert!(error(wrong_type).contains("the kind of value"), "{wrong_type}");
        }
    }
}
