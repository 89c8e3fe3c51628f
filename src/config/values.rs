//! Parsers for the values of settings. Each error says what to write instead.

use std::time::Duration;

use crate::grid::{BoxShape, MAX_SIZE};
use crate::job::Boxes;

/// Thirty years: any sum of a few of these is still a valid instant.
const MAX_SECONDS: f64 = 1e9;

pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        format!("use one of: {}", names.join(", "))
    })
}

pub fn switch(text: &str) -> Result<bool, String> {
    let choices = [
        ("true", true),
        ("yes", true),
        ("on", true),
        ("1", true),
        ("false", false),
        ("no", false),
        ("off", false),
        ("0", false),
    ];
    choice(text, &choices).map_err(|_| "use true or false".into())
}

pub fn count(text: &str, max: usize) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|count| (1..=max).contains(count))
        .ok_or_else(|| format!("use a whole number from 1 to {max}"))
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.abs().min(MAX_SECONDS)))
        .ok_or_else(|| "use a number of seconds, such as 2 or 0.5".into())
}

pub fn positive_seconds(text: &str) -> Result<Duration, String> {
    let positive = text.parse::<f64>().is_ok_and(|seconds| seconds > 0.0);
    seconds(text)
        .ok()
        .filter(|_| positive)
        .ok_or_else(|| "use a number of seconds above 0, such as 60 or 0.5".into())
}

pub fn budget(text: &str) -> Result<Option<Duration>, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    positive_seconds(text).map(Some).map_err(|fix| fix + ", or none for no limit")
}

pub fn boxes(text: &str) -> Result<Boxes, String> {
    let side = |text: &str| count(text, MAX_SIZE).ok();
    let shape = text
        .split_once(['x', 'X'])
        .and_then(|(height, width)| Some(BoxShape { height: side(height)?, width: side(width)? }));
    let shape = shape.filter(|shape| shape.area() <= MAX_SIZE).map(Boxes::Shape);
    let named = choice(text, &[("auto", Boxes::Auto), ("none", Boxes::None)]).ok();
    shape
        .or(named)
        .ok_or_else(|| format!("use auto, none, or HEIGHTxWIDTH such as 2x3, of {MAX_SIZE} cells at most"))
}

/// Items are set apart by line ends, or by `/`, which no file name holds.
pub fn list(text: &str) -> Vec<String> {
    text.split(['\n', '/']).filter(|item| !item.is_empty()).map(Into::into).collect()
}

/// Empty means off.
pub fn address(text: &str) -> Result<Option<std::net::SocketAddr>, String> {
    let address = (!text.is_empty()).then(|| text.replace("localhost:", "127.0.0.1:").parse());
    address.transpose().map_err(|_| "use an IP address and a port, such as 127.0.0.1:8080".into())
}
