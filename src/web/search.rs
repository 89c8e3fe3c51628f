//! The search of the list of jobs. A name matches if it has every word, in any letter case and any Unicode form.

use unicode_normalization::UnicodeNormalization;

pub struct NameSearch {
    words: Vec<String>,
}

/// The form of a text that is searched. A Mac names its files with the accents apart from their letters.
pub fn searchable(text: &str) -> Box<str> {
    if text.is_ascii() { text.to_ascii_lowercase().into() } else { text.to_lowercase().nfc().collect() }
}

impl NameSearch {
    pub fn new(text: &str) -> Self {
        Self { words: searchable(text).split_whitespace().map(String::from).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// `name` is [`searchable`].
    pub fn finds(&self, name: &str) -> bool {
        self.words.iter().all(|word| {
            // The page hides the folders that it makes. They are named for a time, so most numbers are in them.
            let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
            let shown =
                name.strip_prefix("web/2").and_then(|rest| rest.split_once('/')).filter(|_| is_number);
            shown.map_or(name, |(_, shown)| shown).contains(word)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_must_be_in_the_name() {
        let finds = |text, name| NameSearch::new(text).finds(&searchable(name));
        assert!(finds("sunday 12", "Sunday Times 12.txt") && !finds("sunday 13", "Sunday Times 12.txt"));
        assert!(finds("RÄTSEL", "ra\u{308}tsel") && finds("a\u{308}", "Rätsel") && !finds("ä", "ratsel"));
        let sent = "web/2026-12-31T101500-k3x9/Sunday 5.txt";
        assert!(
            finds("sunday 5", sent) && finds("web/2026-12-31T101500-k3x9", sent) && !finds("sunday 12", sent)
        );
    }
}
