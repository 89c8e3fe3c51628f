//! Small facts about sets of digits, and the table of the sets that make each sum.

/// The table covers the digits up to this one.
pub const TABLE_DIGITS: usize = 9;
const SUMS: usize = 46;
const KEYS: usize = (TABLE_DIGITS + 1) * SUMS;

struct SetTable {
    /// Sorted by their size and then their sum.
    sets: [u16; 512],
    starts: [u16; KEYS + 1],
}

const fn key_of(set: u32) -> usize {
    let (mut sum, mut digit) = (0, 1);
    while digit <= TABLE_DIGITS {
        sum += digit * (set >> digit & 1) as usize;
        digit += 1;
    }
    set.count_ones() as usize * SUMS + sum
}

static TABLE: SetTable = {
    let mut table = SetTable { sets: [0; 512], starts: [0; KEYS + 1] };
    let mut set = 0;
    while set < 1024 {
        table.starts[key_of(set)] += 1;
        set += 2;
    }
    let mut key = 1;
    while key <= KEYS {
        table.starts[key] += table.starts[key - 1];
        key += 1;
    }
    // Each entry now says where its sets end. Filling them in backwards moves it to where they start.
    while set > 0 {
        set -= 2;
        table.starts[key_of(set)] -= 1;
        table.sets[table.starts[key_of(set)] as usize] = set as u16;
    }
    table
};

/// The sets of `len` digits from 1 to 9 that add up to `sum`.
#[inline]
pub fn with_sum(len: usize, sum: i32) -> &'static [u16] {
    if len > TABLE_DIGITS || !(0..SUMS as i32).contains(&sum) {
        return &[];
    }
    let key = len * SUMS + sum as usize;
    &TABLE.sets[TABLE.starts[key].into()..TABLE.starts[key + 1].into()]
}

/// It is true of the empty set too.
#[inline]
pub fn is_single(digits: u32) -> bool {
    digits & digits.wrapping_sub(1) == 0
}

#[inline]
pub fn lowest(digits: u32) -> i32 {
    digits.trailing_zeros() as i32
}

#[inline]
pub fn highest(digits: u32) -> i32 {
    (digits | 1).ilog2() as i32
}

/// The digits from `least` to `most`.
#[inline]
pub fn span(least: i32, most: i32) -> u32 {
    let below = |end: i32| (1u32 << end.clamp(0, 31)) - 1;
    below(most.saturating_add(1)) & !below(least.max(1))
}

/// The numbers that make `sum` with one of `numbers`.
#[inline]
pub fn complements(numbers: u64, sum: i32) -> u32 {
    if (0..64).contains(&sum) { (numbers.reverse_bits() >> (63 - sum)) as u32 } else { 0 }
}
