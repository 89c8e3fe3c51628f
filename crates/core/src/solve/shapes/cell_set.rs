//! A set of cells, with one bit for each in `W` words.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub struct CellSet<const W: usize>([u64; W]);

impl<const W: usize> CellSet<W> {
    pub const NONE: Self = Self([0; W]);

    /// The set of one cell. Unlike [`Self::insert`], it lets a small set stay in registers.
    #[inline(always)]
    pub fn of(cell: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(cell / 64 == word) << (cell % 64)))
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: usize) {
        self.0[cell / 64 % W] |= 1 << (cell % 64);
    }

    /// It has no branch.
    #[inline(always)]
    pub fn insert_if(&mut self, cell: usize, condition: bool) {
        self.0[cell / 64 % W] |= u64::from(condition) << (cell % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: usize) {
        self.0[cell / 64 % W] &= !(1 << (cell % 64));
    }

    /// The set itself if the condition holds, and else the set of all cells. It has no branch.
    #[inline(always)]
    pub fn or_all_unless(self, condition: bool) -> Self {
        self | Self([u64::from(condition).wrapping_sub(1); W])
    }

    #[inline(always)]
    pub fn each(self, mut take: impl FnMut(usize)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                take(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    #[inline(always)]
    pub fn has(&self, cell: usize) -> bool {
        self.0[cell / 64 % W] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let mut any = 0;
        for word in self.0 {
            any |= word;
        }
        any == 0
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        let mut len = 0;
        for word in self.0 {
            len += word.count_ones();
        }
        len
    }

    /// Takes out the first cell, with no branch. An empty set gives `64 * W`.
    #[inline(always)]
    pub fn pop(&mut self) -> usize {
        let (mut cell, mut borrow) = (0, 1u64);
        for word in &mut self.0 {
            cell += (u64::from(word.trailing_zeros()) & borrow.wrapping_neg()) as usize;
            let (less, is_zero) = word.overflowing_sub(borrow);
            *word &= less;
            borrow = is_zero.into();
        }
        cell
    }

    /// Writes the cells to the front of `list`, and returns that part.
    #[inline(always)]
    pub fn list(self, list: &mut [u16]) -> &[u16] {
        let mut len = 0;
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                list[len] = (index * 64) as u16 + word.trailing_zeros() as u16;
                len += 1;
                word &= word - 1;
            }
        }
        &list[..len]
    }
}

impl<const W: usize> Default for CellSet<W> {
    fn default() -> Self {
        Self::NONE
    }
}

macro_rules! word_by_word {
    ($operator:ident $method:ident $assign:ident $assign_method:ident) => {
        impl<const W: usize> $assign for CellSet<W> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                for index in 0..W {
                    self.0[index].$assign_method(other.0[index]);
                }
            }
        }

        impl<const W: usize> $operator for CellSet<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                self.$assign_method(other);
                self
            }
        }
    };
}

word_by_word!(BitAnd bitand BitAndAssign bitand_assign);
word_by_word!(BitOr bitor BitOrAssign bitor_assign);

impl<const W: usize> Not for CellSet<W> {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        for word in &mut self.0 {
            *word = !*word;
        }
        self
    }
}
