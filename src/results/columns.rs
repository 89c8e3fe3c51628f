//! The columns of a results file that are read back, and one row's fields in them.

use std::ops::Range;

use super::record::unquoted;

macro_rules! columns {
    ($($column:ident $name:literal)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Column {
            $($column,)*
            /// Any that is not read back.
            Other,
        }

        impl Column {
            const ALL: &[Self] = &[$(Self::$column,)* Self::Other];

            pub fn named(name: &str) -> Self {
                match name {
                    $($name => Self::$column,)*
                    _ => Self::Other,
                }
            }
        }
    };
}

columns! {
    File "file" Line "line" Id "id" Verdict "verdict" Puzzle "puzzle"
    Solution "solution" Regions "regions" DuplicateOf "duplicate_of" Message "message" Minimal "minimal"
    Rating "rating" Technique "technique" Removable "removable" WrongSolution "wrong_solution" Text "text"
    Member "member" Sheet "sheet" Solutions "solutions" Mended "mended" Rules "rules"
    Page "page" InCatalogue "in_catalogue" Item "item" Band "band" RemovableRules "removable_rules"
    StatedSolution "stated_solution" StatedGrade "stated_grade" Kinds "kinds" Details "details"
}

#[derive(Clone, Copy, Default)]
pub struct ColumnSet(u64);

impl ColumnSet {
    pub const fn of(columns: &[Column]) -> Self {
        match columns {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
        }
    }

    #[inline(always)]
    fn has(self, column: Column) -> bool {
        self.0 >> column as u8 & 1 == 1
    }

    #[inline(always)]
    pub fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Column> {
        Column::ALL.iter().copied().filter(move |&column| self.has(column))
    }
}

/// Where a row's fields are.
#[derive(Default)]
pub struct FieldPlaces {
    /// The places of all others are those of earlier rows.
    pub filled: ColumnSet,
    places: [Range<usize>; Column::ALL.len()],
}

impl FieldPlaces {
    #[inline(always)]
    pub fn set(&mut self, column: Column, place: Range<usize>) {
        self.filled.0 |= 1 << column as u8;
        self.places[column as usize] = place;
    }
}

pub struct RowFields<'a> {
    pub bytes: &'a [u8],
    pub places: &'a FieldPlaces,
}

impl RowFields<'_> {
    /// It is empty too if the release that wrote the file had no such column.
    #[inline(always)]
    pub fn get(&self, column: Column) -> &[u8] {
        let FieldPlaces { filled, places } = self.places;
        if filled.has(column) { unquoted(&self.bytes[places[column as usize].clone()]) } else { &[] }
    }

    /// `None` unless it is UTF-8.
    #[inline(always)]
    pub fn text(&self, column: Column) -> Option<&str> {
        if self.places.filled.has(column) { str::from_utf8(self.get(column)).ok() } else { Some("") }
    }
}
