//! Words why a puzzle is `unverified`: what holds as it was read, and the one thing to do.

use sudokud_core::grid::RuleKinds;
use sudokud_faults::{Fix, Message};
use sudokud_read::Unread;

/// It follows the warning of a puzzle that gets a verdict all the same.
pub const ONLY_AS_READ: &str = "The verdict holds only for the puzzle as it was read.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solutions {
    OneAsStated,
    OneNotStated,
    OneButAnotherStated,
    Several,
    None,
    Clash,
}

/// How a puzzle fares under the rules that were applied, with the digits that were read.
#[derive(Clone, Copy, Debug)]
pub struct AsRead {
    pub solutions: Solutions,
    /// The named rules for the whole grid that no one solution was shown to obey.
    pub unmet: RuleKinds,
}

/// How rules can be given to a puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RuleSource {
    /// It is text, and declares no rules.
    Setting,
    /// It declares some, so the setting does not reach it.
    File,
    Picture,
}

impl AsRead {
    pub fn explain(self, unread: Unread, source: RuleSource) -> Message {
        let as_read = Message::from(format!("As it was read, it {}.", self.what_holds()));
        as_read.and(self.what_to_do(unread, source)).and(Fix::AcceptUnverified)
    }

    fn what_holds(self) -> String {
        match self.solutions {
            Solutions::Several => "has several solutions".into(),
            Solutions::None => "has no solution".into(),
            Solutions::Clash => "has givens that break a rule".into(),
            _ if !self.unmet.is_empty() => {
                format!("has one solution, which does not obey {}", self.unmet.names().join(" or "))
            }
            Solutions::OneButAnotherStated => "has one solution, which is not the stated one".into(),
            Solutions::OneAsStated | Solutions::OneNotStated => "has one solution".into(),
        }
    }

    fn what_to_do(self, unread: Unread, source: RuleSource) -> Message {
        let unmet = self.unmet.names().join(",");
        match unread {
            Unread::Rules(_) if !unmet.is_empty() && source == RuleSource::File => {
                format!("Add {unmet} to the rules that it declares.").into()
            }
            Unread::Rules(_) if !unmet.is_empty() => Fix::TryRules(unmet).into(),
            Unread::Rules(_)
                if self.solutions == Solutions::OneNotStated && source != RuleSource::Picture =>
            {
                "State the setter's solution in the file, which proves it.".into()
            }
            Unread::Rules(_) => "Give it in a form that states all its rules, such as f-puzzles JSON.".into(),
            Unread::CellClasses => "Mark the givens as \"given\", or leave the other digits out.".into(),
            Unread::Digits { .. } | Unread::AnswerDigits | Unread::Walls => {
                "Compare the reading with the picture.".into()
            }
        }
    }
}
