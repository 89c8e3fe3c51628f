//! One named value of a record.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValueKind {
    #[default]
    Text,
    /// As JSON writes one.
    Number,
    /// `true` or `false`.
    Flag,
    /// Its text is empty.
    Null,
    /// The puzzle has no such value. It has an empty field in a table, and no key.
    Absent,
    /// A list or an object, as valid JSON.
    Json,
    /// Binary data, which only a database can hold.
    Bytes,
}

#[derive(Clone, Debug, Default)]
pub struct Field<'a> {
    /// It is empty if the format gives it none.
    pub name: Cow<'a, str>,
    /// With no quotes and no escapes.
    pub text: Cow<'a, str>,
    pub kind: ValueKind,
    /// As it stands in the file, with its quotes.
    pub raw: &'a str,
}

impl<'a> Field<'a> {
    /// One that is made up, and stands in no file.
    pub fn new(name: impl Into<Cow<'a, str>>, text: impl Into<Cow<'a, str>>, kind: ValueKind) -> Self {
        Self { name: name.into(), text: text.into(), kind, raw: "" }
    }

    /// One that needs no quotes.
    pub fn bare(name: &'a str, raw: &'a str) -> Self {
        Self { name: name.into(), text: raw.into(), kind: ValueKind::Text, raw }
    }

    pub fn is_made_up(&self) -> bool {
        self.raw.is_empty()
    }

    /// The last part of a name such as `data.solution`.
    pub fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty() || self.kind == ValueKind::Json && matches!(&*self.text, "[]" | "{}")
    }
}
