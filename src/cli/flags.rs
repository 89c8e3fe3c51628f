//! The flags that stand for settings. They are made from the settings' own declarations.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use crate::config::{Flag, FlagGroup, FlagValue, SETTINGS};

/// Flags that are switches or take a value, for the settings in `groups`.
pub fn setting_flags(groups: &'static [FlagGroup]) -> impl Iterator<Item = Arg> {
    SETTINGS.iter().filter_map(|setting| {
        let Flag { group, value_name, help, is_repeatable } =
            setting.flag.filter(|flag| groups.contains(&flag.group))?;
        let arg = Arg::new(setting.key)
            .long(setting.key.replace('_', "-"))
            .help(help)
            .help_heading(group.heading())
            .value_parser(value_parser!(OsString));
        Some(match value_name {
            Some(name) if is_repeatable => arg.value_name(name).action(ArgAction::Append),
            // A negative number should get the setting's own error, and not be taken for a flag.
            Some(name) => arg.value_name(name).allow_negative_numbers(true),
            None => arg.action(ArgAction::Set).num_args(0).default_missing_value("true"),
        })
    })
}

/// The settings that a command's flags have given.
pub fn given_settings(matches: &ArgMatches) -> Vec<FlagValue> {
    let given = SETTINGS.iter().filter_map(|setting| {
        let values: Vec<_> = matches.try_get_many::<OsString>(setting.key).ok()??.cloned().collect();
        // Line ends separate the items of a list.
        Some(FlagValue { key: setting.key, value: values.join("\n".as_ref()) })
    });
    given.collect()
}
