//! Anything that a reader can find wrong.

use std::fmt;

use crate::app::AppFault;
use crate::doubt::ReadingDoubt;
use crate::file::FileFault;
use crate::grid::GridFault;
use crate::message::Message;
use crate::puzzle::{CageFault, MapFault, PuzzleFault};

/// It displays as it is worded for the shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    File(FileFault),
    Grid(GridFault),
    /// The same, in a grid that is a box map.
    GridOfMap(GridFault),
    App(AppFault),
    Puzzle(PuzzleFault),
    Map(MapFault),
    Cages(CageFault),
    Doubt(ReadingDoubt),
    /// The picture reader has types of its own.
    Picture(Message),
}

impl Fault {
    pub fn message(&self) -> Message {
        match self {
            Self::File(fault) => Message::from(fault.to_string()).and(fault.fix()),
            Self::Grid(fault) => fault.words("puzzle").into(),
            Self::GridOfMap(fault) => fault.words("box map").into(),
            Self::App(fault) => fault.to_string().into(),
            Self::Puzzle(fault) => Message::from(fault.to_string()).and(fault.fix()),
            Self::Map(fault) => fault.to_string().into(),
            Self::Cages(fault) => fault.to_string().into(),
            Self::Doubt(doubt) => Message::from(doubt.to_string()).and(doubt.fix()),
            Self::Picture(message) => message.clone(),
        }
    }

    /// For a grid that has turned out to be a box map.
    pub fn of_map(self) -> Self {
        if let Self::Grid(fault) = self { Self::GridOfMap(fault) } else { self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(f)
    }
}

macro_rules! from_each {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for Fault {
            fn from(fault: $kind) -> Self {
                Self::$variant(fault)
            }
        }
    )*};
}

from_each!(
    File(FileFault),
    Grid(GridFault),
    App(AppFault),
    Puzzle(PuzzleFault),
    Map(MapFault),
    Cages(CageFault),
    Doubt(ReadingDoubt),
    Picture(Message)
);
