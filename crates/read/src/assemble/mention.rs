//! What a file says of a puzzle that cannot be applied to it: names of rules, rules in words, and drawings.

use std::sync::Arc;

use sudokud_core::grid::RuleKinds;

use crate::note::{Note, Unread, Warning, brief};
use crate::place::Snippet;
use crate::words::{self, Declaration, MentionedRules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Subject {
    Rules(MentionedRules),
    CellClasses,
}

#[derive(Debug, PartialEq)]
pub struct Mention {
    subject: Subject,
    note: Note,
}

impl Mention {
    /// `None` if the declaration leaves nothing in doubt.
    pub fn of(declaration: Declaration, source: Snippet) -> Option<Self> {
        let (rules, message) = match declaration {
            Declaration::Mention(name) => {
                // A key that is not known may be the name of any rule.
                let own = Some(MentionedRules::of(name)).filter(|named| !named.is_empty());
                let rules = own.unwrap_or(MentionedRules::UNKNOWN).and(MentionedRules::of(source.text));
                let text = if source.text.contains(name) && source.text.len() <= 100 {
                    source.text.into()
                } else {
                    brief(name)
                };
                (rules, format!("The file speaks of a Sudoku variant that was not applied: \"{text}\"."))
            }
            Declaration::MentionOfJigsaw => (
                MentionedRules::of("jigsaw"),
                "The file speaks of a jigsaw, but the puzzle has no box map.".into(),
            ),
            Declaration::Prose(text) if words::is_plain_sudoku(text) => {
                return words::mentioned_in(text).and_then(|jigsaw| Self::of(jigsaw, source));
            }
            Declaration::Prose(text) => {
                let start = &text[..text.floor_char_boundary(200)];
                let more = if start.len() < text.len() { "..." } else { "" };
                let words = start.split_whitespace().collect::<Vec<_>>().join(" ");
                (
                    MentionedRules::of(text).and(MentionedRules::UNKNOWN),
                    format!("Rules in words cannot be applied: \"{words}{more}\"."),
                )
            }
            Declaration::Drawing(what) => {
                (MentionedRules::UNKNOWN, format!("{what} may stand for a rule that was not applied."))
            }
            Declaration::CellClasses(what) => {
                return Some(Self {
                    subject: Subject::CellClasses,
                    note: source.note(of_cell_classes(what)),
                });
            }
            _ => return None,
        };
        Some(Self { subject: Subject::Rules(rules), note: source.note(message) })
    }

    /// `None` if all that it names is applied.
    pub fn warning(&self, applied: RuleKinds, has_map: bool) -> Option<Warning> {
        let unread = match self.subject {
            Subject::Rules(rules) => {
                Unread::Rules(Some(rules.beyond(applied, has_map)).filter(|it| !it.is_empty())?)
            }
            Subject::CellClasses => Unread::CellClasses,
        };
        Some(unread.at(self.note.clone()))
    }
}

pub fn of_cell_classes(what: &str) -> String {
    format!(
        "{what} splits the filled cells into classes, which may be givens and a player's digits. All were read as givens."
    )
}

/// Each says something that those before it do not. So there are few, and none that matters is ever left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mentions(Vec<Arc<Mention>>);

impl Mentions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Mention>> {
        self.0.iter()
    }

    pub fn add(&mut self, mention: Arc<Mention>) {
        let all_rules = self.iter().fold(MentionedRules::default(), |all, known| match known.subject {
            Subject::Rules(rules) => all.and(rules),
            Subject::CellClasses => all,
        });
        let is_known = match mention.subject {
            Subject::Rules(rules) => all_rules.and(rules) == all_rules,
            Subject::CellClasses => self.iter().any(|known| known.subject == Subject::CellClasses),
        };
        self.0.extend((!is_known).then_some(mention));
    }

    pub fn add_all(&mut self, other: &Self) {
        other.iter().for_each(|mention| self.add(mention.clone()));
    }

    /// The classes of cells are about the whole of their page, and stay.
    pub fn forget_rules(&mut self) {
        self.0.retain(|mention| mention.subject == Subject::CellClasses);
    }
}
