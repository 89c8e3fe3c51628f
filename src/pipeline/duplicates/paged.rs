//! An array that grows on demand, a page at a time.
//!
//! Unlike a `Vec`, it never copies itself, and so never needs twice its memory.

pub const PAGE: usize = 1024;

#[derive(Default)]
pub struct PagedArray<T>(Vec<Box<[T; PAGE]>>);

impl<T: Copy + Default> PagedArray<T> {
    #[inline(always)]
    pub fn at(&mut self, index: u32) -> &mut T {
        let page = index as usize / PAGE;
        if page >= self.0.len() {
            self.0.resize_with(page + 1, || Box::new([T::default(); PAGE]));
        }
        &mut self.0[page][index as usize % PAGE]
    }
}
