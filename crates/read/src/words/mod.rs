//! What the words in keys, column names, titles and remarks mean.
//!
//! All meaning comes from the one table in `vocabulary`, and only whole words count: "Harrow" names no arrow.

mod grades;
mod label;
mod mentions;
mod rule_names;
mod rules;
mod stock;
mod vocabulary;

pub use self::grades::{
    Caption, GradeKind, GradeReader, StatedGrade, grade_key, is_same_grade, is_title_key, is_usual_grade,
};
pub use self::label::{Label, PairingKey, Role};
pub use self::mentions::{MentionedRules, UnappliedRules};
pub use self::rule_names::{rules_named, spells_out_rules, whole_grid_rules};
pub use self::rules::{Declaration, declared_by, is_inert, is_on, mentioned_in, under_rules_key};
pub use self::stock::{is_plain_sudoku, names_classic};
pub use self::vocabulary::{Meaning, WordList, has_word, meaning_of, words};
