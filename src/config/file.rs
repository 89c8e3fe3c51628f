//! Reads the TOML settings file. An unknown key is an error, so that a typing slip cannot go unnoticed.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use toml::{Table, Value};

use super::error::SettingsError;
use super::settings::{SETTINGS, Settings};
use super::values::{BadValue, RawValue};
use crate::spell::path_text;

const SECTION_FORM: &str =
    "the only sections are [bands] and those for a folder, such as [folder.\"teams/a\"]";

pub fn load(path: &Path) -> Result<Settings, SettingsError> {
    let text = std::fs::read_to_string(path)
        .map_err(|error| SettingsError::Unreadable { path: path_text(path), error })?;
    parse(&text, path)
}

fn parse(text: &str, path: &Path) -> Result<Settings, SettingsError> {
    let name = path_text(path);
    let mut table: Table = toml::from_str(text)
        .map_err(|error| SettingsError::Syntax { path: name.clone(), error: Box::new(error) })?;
    let sections = table.remove("folder").map(|sections| folder_sections(sections, &name)).transpose()?;
    let mut settings = Settings::default();
    set_keys(&mut settings, table, path, None)?;
    // A folder sorts before those below it, so what a section inherits is complete by its turn.
    for (folder, keys) in sections.unwrap_or_default() {
        let mut own = Settings { folders: BTreeMap::new(), ..settings.for_folder(&folder).clone() };
        set_keys(&mut own, keys, path, Some(&folder))?;
        settings.folders.insert(folder, Arc::new(own));
    }
    Ok(settings)
}

fn folder_sections(sections: Value, path: &str) -> Result<BTreeMap<PathBuf, Table>, SettingsError> {
    let bad = |name: &str, fix| SettingsError::Section { path: path.into(), name: name.into(), fix };
    let Value::Table(sections) = sections else { return Err(bad("", SECTION_FORM)) };
    let mut by_folder = BTreeMap::new();
    for (name, keys) in sections {
        let folder: PathBuf =
            Path::new(&name).components().filter(|part| *part != Component::CurDir).collect();
        let Value::Table(keys) = keys else { return Err(bad(&name, SECTION_FORM)) };
        if folder.file_name().is_none()
            || !folder.components().all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(bad(&name, "name a folder by its path below the inbox, such as \"teams/a\""));
        } else if by_folder.insert(folder, keys).is_some() {
            return Err(bad(&name, "another section names the same folder; join the two"));
        }
    }
    Ok(by_folder)
}

/// `section` is the folder that the keys are for, if they are not for all.
fn set_keys(
    settings: &mut Settings,
    keys: Table,
    path: &Path,
    section: Option<&Path>,
) -> Result<(), SettingsError> {
    let place = section.map_or(path_text(path), |folder| format!("{}: [folder.{folder:?}]", path_text(path)));
    for (key, value) in keys {
        let Some(setting) = SETTINGS.iter().find(|setting| setting.key == key) else {
            return Err(SettingsError::UnknownKey { path: place, fix: suggest(&key, &value), key });
        };
        if setting.is_global && section.is_some() {
            return Err(SettingsError::NotByFolder { place, key });
        }
        // In TOML, every key below `[bands]` is a part of it.
        let is_setting = |name: &&String| SETTINGS.iter().any(|setting| setting.key == *name);
        if let Some(stray) = value.as_table().and_then(|bands| bands.keys().find(is_setting)) {
            let fix = format!("`{stray}` is a setting, so move it above the line [{key}]");
            return Err(SettingsError::Value {
                origin: format!("{place}: {key}"),
                value: stray.clone(),
                fix,
            });
        }
        let value = RawValue::File { value: &value, folder: path.parent().unwrap_or(Path::new("")) };
        if let Err(BadValue(fix)) = (setting.set)(settings, &value) {
            return Err(SettingsError::Value {
                origin: format!("{place}: {key}"),
                value: value.quoted(),
                fix,
            });
        }
    }
    Ok(())
}

fn suggest(key: &str, value: &Value) -> String {
    let keys: Vec<_> = SETTINGS.iter().map(|setting| setting.key).collect();
    let likeness = |known: &&&str| (strsim::jaro_winkler(&key.to_lowercase(), known) * 100.0) as u32;
    match keys.iter().max_by_key(likeness).filter(|known| likeness(known) >= 78) {
        _ if value.is_table() => SECTION_FORM.into(),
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
        let newer = [
            "rules",
            "puzzle_field",
            "solution_field",
            "grade_field",
            "size",
            "max_memory",
            "bands",
            "mend",
            "count",
            "against",
            "expect",
            "max_loss",
            "clean",
            "keep_reports",
            "on_failure",
            "on_done",
            "hook_timeout",
            "max_lookahead_size",
            "max_pages",
        ];
        let (unchanged_newer, unchanged): (Vec<_>, Vec<_>) =
            unchanged.into_iter().partition(|key| newer.contains(key));
        assert_eq!(
            (unchanged, unchanged_newer),
            (vec!["inbox", "outbox", "boxes", "format", "accept_unverified", "debug"], newer.into())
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
    fn the_deepest_section_wins_key_by_key() {
        let settings = load(
            "size = 9\n[folder.'teams/a/small']\nsize = 4\n[folder.'./teams/a/']\nstrict = true\nsize = 6\nignore = ['*.md']",
        )
        .unwrap();
        let found = ["", "teams", "teams/a", "teams/ab", "teams/a/small/x"].map(|folder| {
            let settings = settings.for_folder(folder.as_ref());
            (settings.size.unwrap(), settings.strict)
        });
        assert_eq!(found, [(9, false), (9, false), (6, true), (9, false), (4, true)]);
        assert_eq!(
            ["teams/a/x/n.md", "teams/n.md"].map(|path| settings.ignores(path.as_ref())),
            [true, false]
        );
    }

    #[test]
    fn a_bad_section_or_hook_is_refused_with_its_fix() {
        for (text, words) in [
            ("[folder.a]\nworkers = 2", "above the first section"),
            ("[folder.a]\nstrcit = true", "[folder.\"a\"]: unknown setting `strcit`; did you mean `strict`"),
            ("[folder.teams.a]\nstrict = true", "such as [folder.\"teams/a\"]"),
            ("[folder]\nstrict = true", "such as [folder.\"teams/a\"]"),
            ("[folder.'../a']", "below the inbox"),
            ("[folder.'/srv/a']", "below the inbox"),
            ("[folder.a]\n[folder.'a/']", "the same folder"),
            ("on_done = 'mail me'", "a list of the program"),
            ("max_memory = 512", "64 MB or more"),
            ("max_loss = 101", "from 0 to 100"),
            ("keep_reports = -1", "number of days"),
        ] {
            let error = load(text).unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
        }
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
