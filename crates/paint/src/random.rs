//! The seeded choices that vary the pages.

use sudokud_core::random::Rng;

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * (rng.word() >> 40) as f32 / (1 << 24) as f32
}

pub fn chance(rng: &mut Rng, percent: usize) -> bool {
    rng.below(100) < percent
}
