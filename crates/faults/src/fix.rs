//! The advice that differs by who reads it. Someone at the web page has no flags, settings or folder.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Someone who runs a command, or who has the inbox and the outbox.
    Shell,
    Page,
}

/// A file that completes the puzzles of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CompanionKind {
    Map,
    Cages,
}

impl CompanionKind {
    pub const ALL: [Self; 2] = [Self::Map, Self::Cages];

    /// What follows the stem in its name.
    pub fn word(self) -> &'static str {
        if self == Self::Map { "boxmap" } else { "cages" }
    }

    pub(crate) fn noun(self) -> &'static str {
        if self == Self::Map { "box map" } else { "cage file" }
    }
}

/// Reports store these, so no name may change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "fix", content = "with", rename_all = "snake_case")]
pub enum Fix {
    FixAndRerun,
    AcceptUnverified,
    /// The names of the rules, with commas between them.
    TryRules(String),
    /// The shape of the boxes, as the setting spells it.
    TurnBoxes(String),
    TryNoBoxes,
    AddGivenOrMap,
    AddMap,
    AddMapToPicture,
    AddCages,
    AddPuzzle(CompanionKind),
    TypePuzzle,
    /// What a picture was read as, as a line of text.
    CorrectReading(String),
    AllowMoreTime,
    AllowMoreTimeToCount,
    AskForRatings,
    /// The name of a setting.
    RaiseLimit(String),
    ChooseFormat,
    ChooseField,
    CheckHandwriting,
}

impl Fix {
    /// Whole sentences. They are empty if that audience needs none.
    pub fn words(&self, audience: Audience) -> String {
        match audience {
            Audience::Shell => self.for_the_shell(),
            Audience::Page => self.for_the_page(),
        }
    }

    fn for_the_shell(&self) -> String {
        match self {
            Self::FixAndRerun => "Please fix and rerun.".into(),
            Self::AcceptUnverified => "If it is meant just as it was read, use --accept-unverified.".into(),
            Self::TryRules(rules) => format!("Try --rules {rules}."),
            Self::TurnBoxes(shape) => {
                format!("With the boxes turned it has one solution: try --boxes {shape}.")
            }
            Self::TryNoBoxes => "With rows and columns only it can be solved: try --boxes none.".into(),
            Self::AddGivenOrMap => {
                "Add a given in one of those cells, or the box map if it is a jigsaw.".into()
            }
            Self::AddMap => "Add its regions, or put its map beside the file as NAME.boxmap.txt.".into(),
            Self::AddMapToPicture => {
                "Check them, or put the box map beside the picture, as NAME.boxmap.txt.".into()
            }
            Self::AddCages => "Put its cages beside the file as NAME.cages.txt.".into(),
            Self::AddPuzzle(kind) => {
                format!("Put the puzzle beside it with the same stem: NAME.txt for NAME.{}.txt.", kind.word())
            }
            Self::TypePuzzle => "Type it into a text file.".into(),
            Self::CorrectReading(line) => {
                format!("The best reading, to correct and drop in as a text file: {line}")
            }
            Self::AllowMoreTime => "Raise RUNTIME, or set it to none.".into(),
            Self::AllowMoreTimeToCount => "Raise RUNTIME, or lower the count.".into(),
            Self::AskForRatings => "Use --rate, or set rate = true.".into(),
            Self::RaiseLimit(setting) => format!("Or else raise {setting}."),
            Self::ChooseFormat => "Set the format to lines or grid to decide.".into(),
            Self::ChooseField => "If it is a puzzle, give it a line of its own, or set puzzle_field.".into(),
            Self::CheckHandwriting => {
                "To check it, type it into a text file as the solution of the puzzle.".into()
            }
        }
    }

    fn for_the_page(&self) -> String {
        match self {
            Self::FixAndRerun => String::new(),
            Self::AcceptUnverified => "If it is meant just as it was read, confirm that.".into(),
            Self::TryRules(rules) => format!("Press Edit, and under Extra rules choose {rules}."),
            Self::TurnBoxes(shape) => {
                format!("With the boxes turned it has one solution: press Edit, and set Boxes to {shape}.")
            }
            Self::TryNoBoxes => {
                "With rows and columns only it can be solved: press Edit, and set Boxes to none.".into()
            }
            Self::AddGivenOrMap => {
                "Add a given in one of those cells, or paint its regions if it is a jigsaw.".into()
            }
            Self::AddMap => "Add its regions, or send it together with its box map.".into(),
            Self::AddMapToPicture => {
                "Send it together with its box map, or press Edit and paint its regions.".into()
            }
            Self::AddCages => {
                "Press Edit and draw its cages under Cages, or send it together with its cage file.".into()
            }
            Self::AddPuzzle(_) => "Send it together with its puzzle.".into(),
            Self::TypePuzzle => "Type it into the grid.".into(),
            Self::CorrectReading(line) => format!("The best reading: {line}"),
            Self::AllowMoreTime | Self::AllowMoreTimeToCount => {
                "Whoever runs the server can allow more time.".into()
            }
            Self::AskForRatings => "Whoever runs the server can have collections rated.".into(),
            Self::RaiseLimit(_) => "Or else ask whoever runs the server to raise the limit.".into(),
            Self::ChooseFormat => {
                "Put an empty line after each puzzle, or spaces between the cells, to decide.".into()
            }
            Self::ChooseField => "If it is a puzzle, give it a line of its own.".into(),
            Self::CheckHandwriting => "To check it, enter it under My digits, and press Check.".into(),
        }
    }
}
