//! An array of small numbers, packed into words.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::control::{Job, Reservation};
use crate::error::Error;

/// Threads that write ranges which start at multiples of this share no word.
pub(super) const ALIGNMENT: usize = 64;

/// The words are atomic so that threads can read what others wrote. Each has one writer at a time.
#[derive(Default)]
pub(super) struct Cells {
    words: Vec<AtomicU64>,
    len: usize,
    /// The binary logarithm of the bits of a cell.
    width: u32,
}

/// The cells, in a form that a hot loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) words: &'a [AtomicU64],
    width: u32,
    largest: u64,
}

impl<'a> View<'a> {
    /// The same view, of cells that the caller knows to be single bits.
    #[inline(always)]
    pub(super) fn of_bits(self) -> Self {
        Self { words: self.words, width: 0, largest: 1 }
    }

    #[inline(always)]
    fn place(self, index: usize) -> (&'a AtomicU64, u32) {
        (&self.words[index >> (6 - self.width)], ((index as u32) << self.width) % 64)
    }

    #[inline(always)]
    pub(super) fn get(self, index: usize) -> u64 {
        let (word, shift) = self.place(index);
        word.load(Relaxed) >> shift & self.largest
    }

    /// The whole words below `end`, so that one comparison tests an index for bounds and for order.
    #[inline(always)]
    pub(super) fn below(self, end: usize) -> Self {
        Self { words: &self.words[..end >> (6 - self.width)], ..self }
    }

    #[inline(always)]
    pub(super) fn has(self, index: usize) -> bool {
        index >> (6 - self.width) < self.words.len()
    }

    #[inline(always)]
    pub(super) fn holds(self, code: u64) -> bool {
        code <= self.largest
    }

    /// Stores a code that the cells [hold](Self::holds).
    #[inline(always)]
    pub(super) fn set(self, index: usize, code: u64) {
        let (word, shift) = self.place(index);
        word.store(word.load(Relaxed) & !(self.largest << shift) | code << shift, Relaxed);
    }
}

impl Cells {
    pub(super) const BIT: u32 = 0;
    pub(super) const BYTE: u32 = 3;
    pub(super) const WORD: u32 = 6;

    /// Cells of zeros, or an error before anything is allocated.
    pub(super) fn new(
        len: usize,
        width: u32,
        memory: &mut Reservation,
        job: &Job,
    ) -> Result<Self, Error> {
        let mut cells = Self { words: Vec::new(), len, width };
        cells.lengthen(width, memory, job)?;
        Ok(cells)
    }

    /// Large blocks are moved by remapping, so only the growth is counted.
    fn lengthen(&mut self, width: u32, memory: &mut Reservation, job: &Job) -> Result<(), Error> {
        let wanted = self.len.div_ceil(64 >> width);
        let more = wanted - self.words.len();
        let bytes = more.saturating_mul(size_of::<u64>());
        memory.grow(bytes)?;
        self.words.try_reserve_exact(more).map_err(|_| Reservation::refused(bytes))?;
        while self.words.len() < wanted {
            job.check()?;
            self.words.resize_with(wanted.min(self.words.len() + (1 << 19)), AtomicU64::default);
        }
        Ok(())
    }

    fn view_as(&self, width: u32) -> View<'_> {
        View { words: &self.words, width, largest: u64::MAX >> (64 - (1 << width)) }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View<'_> {
        self.view_as(self.width)
    }

    #[inline]
    pub(super) fn word(&self, at: usize) -> u64 {
        self.words[at].load(Relaxed)
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn width(&self) -> u32 {
        self.width
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Doubles the bits of each cell, and keeps the first `kept` cells.
    pub(super) fn widen(
        &mut self,
        kept: usize,
        memory: &mut Reservation,
        job: &Job,
    ) -> Result<(), Error> {
        self.lengthen(self.width + 1, memory, job)?;
        let (narrow, wide) = (self.view(), self.view_as(self.width + 1));
        for index in (0..kept).rev() {
            if index % (1 << 20) == 0 {
                job.check()?;
            }
            wide.set(index, narrow.get(index));
        }
        self.width += 1;
        Ok(())
    }

    /// Clears the bits past the last cell, so that equal tables are equal words.
    pub(super) fn clear_slack(&mut self) {
        let view = self.view();
        (self.len..self.words.len() * (64 >> self.width)).for_each(|index| view.set(index, 0));
    }
}
