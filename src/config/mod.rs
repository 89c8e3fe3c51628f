//! The settings: what they are, and how they are read from the file, the environment and the flags.
//!
//! Each setting is declared once, in `settings`. Its key, its variable, its flag and its checks all
//! follow from that entry. `config/sudokud.toml` documents it, and a test keeps the two in step.

mod bands;
mod declare;
mod derived;
mod error;
mod file;
mod folders;
mod settings;
mod sources;
mod values;

pub use self::declare::{Flag, FlagGroup};
pub use self::settings::{SETTINGS, Settings};
pub use self::sources::{FlagValue, Sources};
pub use self::values::{AfterSuccess, HookCommand};
