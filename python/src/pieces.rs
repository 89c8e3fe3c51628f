//! Holds hundreds of megabytes that only grow.
//!
//! In a `Vec`, the system's work on fresh pages would take longer than checking the puzzles. Huge pages spare most of it.

use std::io;

use memmap2::{Advice, MmapMut};

const FIRST_PIECE: usize = 64 << 10;
const LARGEST_PIECE: usize = 32 << 20;

#[derive(Default)]
pub struct Pieces(Vec<MappedPiece>);

struct MappedPiece {
    memory: MmapMut,
    used: usize,
}

#[derive(Clone, Copy)]
pub struct PiecePlace {
    pub piece: u32,
    pub start: u32,
}

impl Pieces {
    /// The bytes stay together, in one piece.
    pub fn push(&mut self, bytes: &[u8]) -> io::Result<PiecePlace> {
        if self.0.last().is_none_or(|last| last.memory.len() - last.used < bytes.len()) {
            let len = self.0.last().map_or(FIRST_PIECE, |last| LARGEST_PIECE.min(8 * last.memory.len()));
            let memory = MmapMut::map_anon(len.max(bytes.len()))?;
            // A system with no huge pages is only slower.
            _ = memory.advise(Advice::HugePage);
            self.0.push(MappedPiece { memory, used: 0 });
        }
        let piece = self.0.len() - 1;
        let MappedPiece { memory, used } = &mut self.0[piece];
        let start = std::mem::replace(used, *used + bytes.len());
        memory[start..*used].copy_from_slice(bytes);
        Ok(PiecePlace { piece: piece as u32, start: start as u32 })
    }

    /// From there to the end of its piece.
    pub fn from(&self, PiecePlace { piece, start }: PiecePlace) -> &[u8] {
        let piece = &self.0[piece as usize];
        &piece.memory[start as usize..piece.used]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(|piece| &piece.memory[..piece.used])
    }
}
