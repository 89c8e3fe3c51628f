//! The TOML settings file.

use std::path::Path;

use toml::Value;

use super::{Error, KEYS, Settings};
use crate::job::naming::display;

pub fn apply(path: &Path, settings: &mut Settings) -> Result<(), Error> {
    let text =
        std::fs::read_to_string(path).map_err(|error| Error::Unreadable { path: display(path), error })?;
    apply_text(&text, path, settings)
}

fn apply_text(text: &str, path: &Path, settings: &mut Settings) -> Result<(), Error> {
    let table: toml::Table = toml::from_str(text)
        .map_err(|error| Error::Syntax { path: display(path), error: Box::new(error) })?;
    for (key, value) in table {
        if !KEYS.contains(&key.as_str()) {
            return Err(Error::UnknownKey { path: display(path), fix: suggest(&key, &value), key });
        }
        let bad = |value: String, fix: String| Error::BadValue {
            origin: format!("{}: {key}", display(path)),
            value,
            fix,
        };
        let text = match &value {
            Value::String(text) => text.clone(),
            Value::Array(items)
                if ["ignore", "allowed_hosts"].contains(&key.as_str()) && items.iter().all(Value::is_str) =>
            {
                items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
            }
            Value::Integer(_) | Value::Float(_) | Value::Boolean(_)
                if !["inbox", "outbox", "archive", "ignore"].contains(&key.as_str()) =>
            {
                value.to_string()
            }
            _ => {
                return Err(bad(
                    value.to_string(),
                    "see config/sudokud.toml for the kind of value that it takes".into(),
                ));
            }
        };
        settings
            .set(&key, text.as_ref(), path.parent().unwrap_or(Path::new("")))
            .map_err(|fix| bad(text, fix))?;
    }
    Ok(())
}

fn suggest(key: &str, value: &Value) -> String {
    let likeness = |known: &&&str| (strsim::jaro_winkler(&key.to_lowercase(), known) * 100.0) as u32;
    match KEYS.iter().max_by_key(likeness).filter(|known| likeness(known) >= 78) {
        _ if value.is_table() => "there are no sections: remove that line".into(),
        Some(known) => format!("did you mean `{known}`?"),
        None => format!("the settings are: {}", KEYS.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> Result<Settings, Error> {
        let mut settings = Settings::default();
        apply_text(text, Path::new("s.toml"), &mut settings).map(|()| settings)
    }

    #[test]
    fn the_example_file_lists_every_key_with_its_default() {
        let example = include_str!("../../config/sudokud.toml");
        for key in KEYS {
            let line = example
                .lines()
                .find(|line| line.starts_with(&format!("#{key} = ")))
                .unwrap_or_else(|| panic!("{key} is missing"));
            let (set, default) = (load(&line[1..]).unwrap(), Settings::default());
            if !["workers", "archive"].contains(key) {
                assert_eq!(format!("{set:?}"), format!("{default:?}"), "{key}");
            }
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
    }
}
