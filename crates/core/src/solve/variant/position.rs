//! The candidates at one point of a search, and the work that their latest changes have left to do.

use super::digit_sets::is_single;
use super::network::{Groups, Network};
use crate::grid::{self, MAX_SIZE};
use crate::solve::shapes::CellSet;

/// Some cell has no candidate, or some constraint cannot be met.
pub struct Contradiction;

pub type Narrowed = Result<(), Contradiction>;

#[inline]
pub fn require(holds: bool) -> Narrowed {
    if holds { Ok(()) } else { Err(Contradiction) }
}

/// Two views of the same candidates, which always agree on the cells that are open.
#[derive(Clone)]
pub struct VariantPosition<'a, const W: usize> {
    watchers: &'a [[Groups; 64]; W],
    /// By cell. The index is split so that a number of cells that depends on `W` can be spelled.
    candidates: [[u32; 64]; W],
    /// By digit: the cells that may have it. A settled cell leaves this once its peers have lost its digit.
    places: [CellSet<W>; MAX_SIZE + 1],
    /// The cells whose digit has not been removed from their peers.
    pub open: CellSet<W>,
    /// Those of them that have one candidate are the first `single_count` of these.
    singles: [[u16; 64]; W],
    pub single_count: usize,
    /// The groups of constraints that have to run, because a cell of theirs has changed.
    pub due: Groups,
}

impl<'a, const W: usize> VariantPosition<'a, W> {
    pub fn new(network: &'a Network<W>, givens: &[u8]) -> Result<Self, Contradiction> {
        let none = CellSet::NONE;
        let mut position = Self {
            watchers: network.watchers.as_chunks().0.try_into().expect("the network has been linked"),
            candidates: [[0; 64]; W],
            places: [none; _],
            open: none,
            singles: [[0; 64]; W],
            single_count: 0,
            due: Groups::first(network.constraints.len().div_ceil(network.group_len)),
        };
        let (all, mut free) = (network.all_digits(), none);
        // Taking the givens out of a digit's places all at once is much quicker than cell by cell.
        let mut barred = [none; MAX_SIZE + 1];
        for (cell, (&start, &given)) in network.start.iter().zip(givens).enumerate() {
            let digits = start & if given == 0 { !0 } else { 1 << given };
            require(digits != 0 && (given == 0 || !barred[usize::from(given)].has(cell)))?;
            if given != 0 || digits == 1 {
                barred[usize::from(given)] |= network.peers[cell];
                *position.slot(cell) = digits;
            } else if digits == all {
                free.insert(cell);
            } else {
                position.open.insert(cell);
                grid::bits(digits).for_each(|digit| position.places[digit].insert(cell));
            }
        }
        position.open |= free;
        let (mut once, mut twice) = (none, none);
        for (digit, &barred) in (1..).zip(&barred[1..=network.digits]) {
            let places = (position.places[digit] | free) & !barred;
            position.places[digit] = places;
            places.each(|cell| *position.slot(cell) |= 1 << digit);
            twice |= once & places;
            once |= places;
        }
        (once & !twice).each(|cell| position.note_change(cell, true));
        require(once == position.open).map(|()| position)
    }

    #[inline(always)]
    fn slot(&mut self, cell: usize) -> &mut u32 {
        &mut self.candidates.as_flattened_mut()[cell % (64 * W)]
    }

    #[inline(always)]
    pub fn get(&self, cell: impl Into<usize>) -> u32 {
        self.candidates.as_flattened()[cell.into() % (64 * W)]
    }

    #[inline(always)]
    fn note_change(&mut self, cell: usize, is_single: bool) {
        self.due |= self.watchers.as_flattened()[cell % (64 * W)];
        // It is written either way, which spares a branch.
        self.singles.as_flattened_mut()[self.single_count % (64 * W)] = cell as u16;
        self.single_count += usize::from(is_single);
    }

    /// Removes the cell's other candidates.
    #[inline(always)]
    pub fn keep(&mut self, cell: impl Into<usize>, digits: u32) -> Narrowed {
        let cell = cell.into();
        let (lost, kept) = (self.get(cell) & !digits, self.get(cell) & digits);
        if lost != 0 {
            require(kept != 0)?;
            *self.slot(cell) = kept;
            grid::bits(lost).for_each(|digit| self.places[digit].remove(cell));
            self.note_change(cell, is_single(kept));
        }
        Ok(())
    }

    /// Removes a digit from those of `cells` that are open.
    #[inline(always)]
    pub fn remove(&mut self, digit: usize, cells: CellSet<W>) -> Narrowed {
        let losers = self.places[digit] & cells;
        self.places[digit] &= !losers;
        let mut is_dead = false;
        losers.each_of_few(
            #[inline(always)]
            |cell| {
                let kept = self.get(cell) & !(1 << digit);
                *self.slot(cell) = kept;
                is_dead |= kept == 0;
                self.note_change(cell, is_single(kept));
            },
        );
        require(!is_dead)
    }

    /// Takes each lone candidate out of its cell's peers, until there is no new one.
    #[inline(always)]
    pub fn place_singles(&mut self, network: &Network<W>) -> Narrowed {
        while self.single_count > 0 {
            self.single_count -= 1;
            let cell = usize::from(self.singles.as_flattened()[self.single_count % (64 * W)]);
            let digit = self.get(cell).trailing_zeros() as usize;
            self.open.remove(cell);
            self.places[digit].remove(cell);
            self.remove(digit, network.peers[cell])?;
        }
        Ok(())
    }

    /// One of `cells` must have the digit. So a cell that sees all those that may have it cannot.
    #[inline(always)]
    pub fn claim(&mut self, network: &Network<W>, cells: &[u16], digit: usize) -> Narrowed {
        let mut seeing = self.places[digit];
        for &cell in cells {
            seeing &= network.peers[usize::from(cell)].or_all_unless(self.get(cell) >> digit & 1 == 1);
        }
        self.remove(digit, seeing)
    }
}
