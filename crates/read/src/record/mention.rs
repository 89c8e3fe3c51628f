//! What a file says of a puzzle that cannot be applied to it: names of rules, rules in words, and drawings.

use std::sync::Arc;

use sudokud_core::grid::RuleKinds;
use sudokud_faults::{Quote, ReadingDoubt};

use crate::note::{Note, Unread, Warning};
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
        let (rules, doubt) = match declaration {
            Declaration::Mention(name) => {
                // A key that is not known may be the name of any rule.
                let own = Some(MentionedRules::of(name)).filter(|named| !named.is_empty());
                let rules = own.unwrap_or(MentionedRules::UNKNOWN).and(MentionedRules::of(source.text));
                let is_short = source.text.contains(name) && source.text.len() <= 100;
                (
                    rules,
                    ReadingDoubt::NamesVariant(if is_short {
                        Quote::up_to(100, source.text)
                    } else {
                        Quote::of(name)
                    }),
                )
            }
            Declaration::MentionOfJigsaw => (MentionedRules::of("jigsaw"), ReadingDoubt::NamesJigsaw),
            Declaration::Prose(text) if words::is_plain_sudoku(text) => {
                return words::mentioned_in(text).and_then(|jigsaw| Self::of(jigsaw, source));
            }
            Declaration::Prose(text) => {
                let words = text.split_whitespace().take(200).collect::<Vec<_>>().join(" ");
                (
                    MentionedRules::of(text).and(MentionedRules::UNKNOWN),
                    ReadingDoubt::RulesInWords(Quote::up_to(200, &words)),
                )
            }
            Declaration::Drawing(what) => (MentionedRules::UNKNOWN, ReadingDoubt::MayBeRule(what.clone())),
            Declaration::CellClasses(what) => {
                return Some(Self {
                    subject: Subject::CellClasses,
                    note: source.note(ReadingDoubt::CellClasses(what.clone())),
                });
            }
            _ => return None,
        };
        Some(Self { subject: Subject::Rules(rules), note: source.note(doubt) })
    }

    pub fn line(&self) -> u64 {
        self.note.line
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
