//! The colours of a text report.

use anstyle::{AnsiColor, Style};

use crate::outcome::Severity;

#[derive(Clone, Copy, Debug)]
pub struct Palette {
    good: Style,
    warning: Style,
    error: Style,
}

impl Palette {
    pub const PLAIN: Self = Self { good: Style::new(), warning: Style::new(), error: Style::new() };
    pub const COLOUR: Self = Self {
        good: AnsiColor::Green.on_default().bold(),
        warning: AnsiColor::Yellow.on_default().bold(),
        error: AnsiColor::Red.on_default().bold(),
    };

    pub(super) fn good(self, text: &str) -> String {
        paint(self.good, text)
    }

    pub(super) fn error(self, text: &str) -> String {
        paint(self.error, text)
    }

    pub(super) fn by_severity(self, severity: Severity, text: &str) -> String {
        paint(if severity == Severity::Error { self.error } else { self.warning }, text)
    }
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}
