//! Bands: ranges of ratings, in the words that puzzles are published under.

use std::fmt;

use smol_str::SmolStr;
use sudokud_core::Difficulty;
use sudokud_read::is_same_grade;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Band {
    pub name: SmolStr,
    pub highest: Difficulty,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bands {
    /// From the easiest to the hardest.
    list: Vec<Band>,
    /// They are the user's, so a stated grade must be one of them.
    pub is_house: bool,
}

impl Default for Bands {
    fn default() -> Self {
        let built_in = [("easy", 1.4), ("medium", 2.7), ("hard", 4.7), ("expert", 8.2), ("extreme", 10.0)];
        let band = |(name, highest): (&str, f64)| Band {
            name: name.into(),
            highest: Difficulty::from_value(highest),
        };
        Self { list: built_in.map(band).into(), is_house: false }
    }
}

impl Bands {
    /// With none, they are the built-in ones. The error says what to change.
    pub fn of_house(mut list: Vec<Band>) -> Result<Self, String> {
        list.sort_by_key(|band| band.highest);
        for (at, band) in list.iter().enumerate() {
            if let Some(other) =
                list[..at].iter().find(|it| it.highest == band.highest || is_same_grade(&it.name, &band.name))
            {
                return Err(format!(
                    "give {} and {} different names and different ratings",
                    other.name, band.name
                ));
            }
        }
        Ok(if list.is_empty() { Self::default() } else { Self { list, is_house: true } })
    }

    /// `None` if the rating is above them all.
    pub fn of(&self, rating: Difficulty) -> Option<&Band> {
        self.list.iter().find(|band| rating <= band.highest)
    }

    pub fn named(&self, name: &str) -> Option<&Band> {
        self.list.iter().find(|band| is_same_grade(&band.name, name))
    }

    pub fn names(&self) -> Vec<String> {
        self.list.iter().map(|band| band.name.to_string()).collect()
    }
}

/// As a line of the settings file.
impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            true => write!(f, "{} = {}", self.name, self.highest),
            false => write!(f, "{} = {}", serde_json::Value::from(self.name.as_str()), self.highest),
        }
    }
}

impl fmt::Display for Bands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bands: Vec<_> = self.list.iter().filter(|_| self.is_house).map(Band::to_string).collect();
        write!(f, "{{{}}}", bands.join(", "))
    }
}
