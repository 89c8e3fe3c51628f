//! The macro that declares the settings, and what it records about each.

use super::values::{BadValue, RawValue};

/// What is known about a setting of the struct `S`, apart from its type and its default.
pub struct Setting<S> {
    pub key: &'static str,
    /// Parses a value into the setting's field.
    pub set: fn(&mut S, &RawValue) -> Result<(), BadValue>,
    pub differs: fn(&S, &S) -> bool,
    /// A running daemon cannot take a new value.
    pub needs_restart: bool,
    /// It holds for the whole daemon, so a folder cannot have its own.
    pub is_global: bool,
    /// No variable sets it.
    pub is_file_only: bool,
    pub flag: Option<Flag>,
}

/// The command-line flag of a setting. It has the setting's name, with hyphens.
#[derive(Clone, Copy)]
pub struct Flag {
    pub group: FlagGroup,
    /// What the help calls its value. `None` for a switch, which takes no value.
    pub value_name: Option<&'static str>,
    pub help: &'static str,
    /// Its values add up to a list.
    pub is_repeatable: bool,
}

/// Each command takes the flags of some of these groups.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FlagGroup {
    Daemon,
    Reading,
    Audit,
    Running,
    Judging,
    Comparing,
}

impl FlagGroup {
    /// What its flags stand under in the help.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Daemon => "The daemon",
            Self::Reading => "How files are read",
            Self::Audit => "More about each puzzle",
            Self::Running => "Time, cores and memory",
            Self::Judging | Self::Comparing => "What else fails",
        }
    }
}

impl<S> Setting<S> {
    pub const fn needs_restart(self) -> Self {
        Self { needs_restart: true, is_global: true, ..self }
    }

    pub const fn global(self) -> Self {
        Self { is_global: true, ..self }
    }

    pub const fn file_only(self) -> Self {
        Self { is_file_only: true, ..self }
    }

    pub const fn flag(self, group: FlagGroup, value_name: &'static str, help: &'static str) -> Self {
        Self { flag: Some(Flag { group, value_name: Some(value_name), help, is_repeatable: false }), ..self }
    }

    pub const fn repeatable_flag(
        self,
        group: FlagGroup,
        value_name: &'static str,
        help: &'static str,
    ) -> Self {
        Self { flag: Some(Flag { group, value_name: Some(value_name), help, is_repeatable: true }), ..self }
    }

    pub const fn switch(self, group: FlagGroup, help: &'static str) -> Self {
        Self { flag: Some(Flag { group, value_name: None, help, is_repeatable: false }), ..self }
    }
}

/// Defines the struct `Settings`, its `Default`, and the table `SETTINGS`. An entry has the form
/// `key: Type = default, parser;` and may name methods of [`Setting`] after the parser.
macro_rules! declare_settings {
    ($($(#[$doc:meta])* $key:ident: $type:ty = $default:expr, $parse:expr $(, $method:ident($($argument:expr),*))*;)*) => {
        #[derive(Clone, Debug)]
        pub struct Settings {
            $($(#[$doc])* pub $key: $type,)*
            /// All the settings of each folder that has a section, by its path below the inbox.
            pub(super) folders: std::collections::BTreeMap<std::path::PathBuf, std::sync::Arc<Settings>>,
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($key: $default,)* folders: Default::default() }
            }
        }

        pub static SETTINGS: &[$crate::config::declare::Setting<Settings>] = &[$(
            $crate::config::declare::Setting::<Settings> {
                key: stringify!($key),
                set: |settings, value| {
                    let parse: fn(&$crate::config::values::RawValue) -> Result<$type, _> = $parse;
                    parse(value).map(|parsed| settings.$key = parsed)
                },
                differs: |one, other| one.$key != other.$key,
                needs_restart: false,
                is_global: false,
                is_file_only: false,
                flag: None,
            }$(.$method($($argument),*))*,
        )*];
    };
}

pub(super) use declare_settings;
