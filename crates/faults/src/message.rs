//! Sentences that are the same for everyone, and fixes that are still to be worded.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::fix::{Audience, Fix};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Sentence {
    Text(String),
    Fix(Fix),
}

impl Sentence {
    pub fn words(&self, audience: Audience) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Fix(fix) => fix.words(audience),
        }
    }
}

/// It displays as it is worded for the shell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredMessage", into = "StoredMessage")]
pub struct Message {
    pub sentences: Vec<Sentence>,
}

impl Message {
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.sentences.append(&mut more.into().sentences);
        self
    }

    pub fn words(&self, audience: Audience) -> String {
        let sentences = self.sentences.iter().map(|sentence| sentence.words(audience));
        sentences.filter(|words| !words.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words(Audience::Shell))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { sentences: vec![Sentence::Text(text)] }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Fix> for Message {
    fn from(fix: Fix) -> Self {
        Self { sentences: vec![Sentence::Fix(fix)] }
    }
}

impl<Part: Into<Self>> From<Option<Part>> for Message {
    fn from(part: Option<Part>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}

/// The fields of a problem in a JSON report.
#[derive(Serialize, Deserialize)]
struct StoredMessage {
    message: String,
    /// It is empty unless the message has a fix.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sentences: Vec<Sentence>,
}

impl From<Message> for StoredMessage {
    fn from(message: Message) -> Self {
        let has_fix = message.sentences.iter().any(|sentence| matches!(sentence, Sentence::Fix(_)));
        Self { message: message.to_string(), sentences: if has_fix { message.sentences } else { Vec::new() } }
    }
}

impl From<StoredMessage> for Message {
    fn from(StoredMessage { message, sentences }: StoredMessage) -> Self {
        if sentences.is_empty() { message.into() } else { Self { sentences } }
    }
}
