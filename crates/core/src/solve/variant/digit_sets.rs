//! Small facts about sets of digits, and the table of the sets that make each sum.

/// The table covers the digits up to this one.
pub const TABLE_DIGITS: usize = 9;
const SUMS: usize = 46;

/// By size and sum: the sets of digits, and then zeros. There are at most 12, but 16 fill whole vectors.
static SETS: [[[u16; 16]; SUMS]; TABLE_DIGITS + 1] = {
    let (mut sets, mut set) = ([[[0; 16]; SUMS]; TABLE_DIGITS + 1], 2u16);
    while set < 1024 {
        let (mut sum, mut digit) = (0, 1);
        while digit <= TABLE_DIGITS {
            sum += digit * (set >> digit & 1) as usize;
            digit += 1;
        }
        let (alike, mut free) = (&mut sets[set.count_ones() as usize][sum], 0);
        while alike[free] != 0 {
            free += 1;
        }
        alike[free] = set;
        set += 2;
    }
    sets
};

/// The digits that some differing cells may have, and those that they must have.
#[derive(Clone, Copy)]
pub struct Filling {
    pub allowed: u32,
    pub required: u32,
}

/// How one or more cells with these candidates from 1 to 9 can add up to `sum`, each with another digit.
/// It has no branch on the sets, so that the compiler tests them all at once.
#[inline(always)]
pub fn filling_by_table(cells: impl ExactSizeIterator<Item = u32>, sum: i32) -> Option<Filling> {
    let sets = sets_of(cells.len(), sum);
    let (mut misfits, mut available) = ([0u16; 16], 0);
    for digits in cells.map(|digits| digits as u16) {
        available |= digits;
        for (misfit, set) in misfits.iter_mut().zip(sets) {
            *misfit |= if set & digits == 0 { !0 } else { 0 };
        }
    }
    let (mut allowed, mut required) = (0, !0);
    for (misfit, set) in misfits.into_iter().zip(sets) {
        let misfit = misfit | if set & !available == 0 { 0 } else { !0 };
        (allowed, required) = (allowed | set & !misfit, required & (set | misfit));
    }
    (allowed != 0).then_some(Filling { allowed: allowed.into(), required: required.into() })
}

/// It is true of the empty set too.
#[inline(always)]
pub fn is_single(digits: u32) -> bool {
    digits & digits.wrapping_sub(1) == 0
}

#[inline(always)]
pub fn lowest(digits: u32) -> i32 {
    digits.trailing_zeros() as i32
}

#[inline(always)]
pub fn highest(digits: u32) -> i32 {
    (digits | 1).ilog2() as i32
}

/// The digits from `least` to `most`.
#[inline(always)]
pub fn span(least: i32, most: i32) -> u32 {
    let below = |end: i32| (1u32 << end.clamp(0, 31)) - 1;
    below(most.saturating_add(1)) & !below(least.max(1))
}

/// The numbers that make `sum` with one of `numbers`.
#[inline(always)]
pub fn complements(numbers: u64, sum: i32) -> u32 {
    if (0..64).contains(&sum) { (numbers.reverse_bits() >> (63 - sum)) as u32 } else { 0 }
}

/// The sets of `len` digits from 1 to 9 that add up to `sum`, and then zeros.
#[inline(always)]
pub fn sets_of(len: usize, sum: i32) -> &'static [u16; 16] {
    SETS.get(len).and_then(|by_sum| by_sum.get(usize::try_from(sum).ok()?)).unwrap_or(&[0; 16])
}
