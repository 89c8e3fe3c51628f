//! Why the settings cannot be loaded. Each message names the setting, where it was set, and the fix.

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("cannot read the settings file {path}: {error}")]
    Unreadable { path: String, error: std::io::Error },
    #[error("{path} is not valid TOML: {error}")]
    Syntax { path: String, error: Box<toml::de::Error> },
    #[error("{path}: unknown setting `{key}`; {fix}")]
    UnknownKey { path: String, key: String, fix: String },
    #[error("{path}: bad section for the folder {name:?}; {fix}")]
    Section { path: String, name: String, fix: &'static str },
    #[error("{place}: `{key}` holds for the whole daemon; move it above the first section")]
    NotByFolder { place: String, key: String },
    #[error("{origin}: bad value {value:?}; {fix}")]
    Value { origin: String, value: String, fix: String },
}
