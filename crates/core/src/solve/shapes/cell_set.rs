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

    /// The cells before `end`.
    pub const fn first(end: usize) -> Self {
        let (mut words, mut word) = ([0; W], 0);
        while word < W {
            words[word] = !u64::MAX.unbounded_shl(end.saturating_sub(64 * word) as u32);
            word += 1;
        }
        Self(words)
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

    /// Like [`Self::each`], in one loop for all words. For a few cells, that mispredicts fewer branches.
    #[inline(always)]
    pub fn each_of_few(mut self, mut take: impl FnMut(usize)) {
        let mut filled = (0..W).fold(0u32, |filled, word| filled | u32::from(self.0[word] != 0) << word);
        while filled != 0 {
            let index = (filled.trailing_zeros() as usize).min(W - 1);
            let word = self.0[index];
            self.0[index] = word & word.wrapping_sub(1);
            filled &= filled - u32::from(self.0[index] == 0);
            take(64 * index + word.trailing_zeros() as usize);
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

    #[inline(always)]
    pub fn lowest(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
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
