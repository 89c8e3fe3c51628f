//! One step of a quick hash.

/// Each bit of the result depends on all of the value.
#[inline(always)]
pub fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x9e37_79b9_7f4a_7c15) * 0xd134_2543_de82_ef95;
    (product >> 64) as u64 ^ product as u64
}
