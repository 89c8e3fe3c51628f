//! A set of lanes, with one bit for each.
//!
//! Indexes are taken modulo the length. That changes no valid index, and spares a bounds check.

/// The widest vectors have this many bits.
pub const MAX_LANES: usize = 512;
const WORDS: usize = MAX_LANES / 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct LaneSet([u64; WORDS]);

impl LaneSet {
    /// The first 64 of every 128 lanes, and the rest.
    pub const HALVES: [Self; 2] = [Self([!0, 0, !0, 0, !0, 0, !0, 0]), Self([0, !0, 0, !0, 0, !0, 0, !0])];

    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut set = Self::default();
        for (word, bytes) in set.0.iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        set
    }

    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64 % WORDS] |= 1 << (lane % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, lane: usize) {
        self.0[lane / 64 % WORDS] &= !(1 << (lane % 64));
    }

    #[inline(always)]
    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64 % WORDS] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for word in 0..WORDS {
            self.0[word] |= other.0[word];
        }
    }

    #[inline(always)]
    pub fn intersection(mut self, other: &Self) -> Self {
        for word in 0..WORDS {
            self.0[word] &= other.0[word];
        }
        self
    }
}

impl IntoIterator for LaneSet {
    type Item = usize;
    type IntoIter = LaneIter;

    /// Lowest first.
    #[inline(always)]
    fn into_iter(self) -> LaneIter {
        LaneIter { set: self, word: 0, left: self.0[0] }
    }
}

pub struct LaneIter {
    set: LaneSet,
    word: usize,
    left: u64,
}

impl Iterator for LaneIter {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.left == 0 {
            self.word += 1;
            self.left = *self.set.0.get(self.word)?;
        }
        let lane = 64 * self.word + self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        Some(lane % MAX_LANES)
    }
}
