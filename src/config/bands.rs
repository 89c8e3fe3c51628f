//! Parses `[bands]`: the user's own grades, each with its highest rating.

use std::sync::Arc;

use sudokud_core::Difficulty;
use toml::Value;

use super::values::{BadValue, RawValue};
use crate::outcome::{Band, Bands};

const LONGEST_NAME: usize = 40;

/// A variable has them as `gentle=2.7,tough=10`.
pub fn parse(value: &RawValue) -> Result<Arc<Bands>, BadValue> {
    let list: Result<_, _> = match value {
        RawValue::File { value: Value::Table(table), .. } => table
            .iter()
            .map(|(name, value)| band(name, &RawValue::File { value, folder: "".as_ref() }.quoted()))
            .collect(),
        _ => value
            .quoted()
            .split(',')
            .map(|pair| {
                pair.split_once('=').map_or_else(|| band(pair, ""), |(name, rating)| band(name, rating))
            })
            .collect(),
    };
    Ok(Bands::of_house(list?)?.into())
}

fn band(name: &str, rating: &str) -> Result<Band, BadValue> {
    let name = name.trim();
    if name.is_empty()
        || name.len() > LONGEST_NAME
        || name.contains(|symbol: char| symbol.is_control() || symbol == ',')
    {
        return Err(
            format!("give each band a name of up to {LONGEST_NAME} bytes, with no comma in it").into()
        );
    }
    let rating = rating.trim().parse::<f64>().ok().filter(|rating| (0.0..=10.0).contains(rating));
    // Ratings have one decimal, so 2.75 takes in what 2.7 does.
    let highest = rating.map(|rating| Difficulty::from_value((rating * 10.0 + 1e-6).floor() / 10.0));
    let fix = || format!("give {name} its highest rating, from 0 to 10, as in `gentle = 2.7` under [bands]");
    Ok(Band { name: name.into(), highest: highest.ok_or_else(fix)? })
}
