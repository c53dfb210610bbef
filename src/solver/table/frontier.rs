//! The positions of one level, in a quarter of a byte for each position of the space.

use crate::control::{Job, Reservation};
use crate::error::Error;

pub(super) struct Frontier {
    bits: Vec<u64>,
    /// The words that are not zero.
    used: Vec<usize>,
    _memory: Reservation,
}

impl Frontier {
    pub(super) fn new(size: usize, job: &Job) -> Result<Self, Error> {
        let (mut bits, mut used, mut memory) = (Vec::new(), Vec::new(), job.reservation());
        job.resize(&mut bits, size.div_ceil(64), 0, &mut memory)?;
        memory.make_room(&mut used, bits.len())?;
        Ok(Self { bits, used, _memory: memory })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    /// The condition comes at random, so nothing branches on it alone.
    #[inline(always)]
    pub(super) fn insert_if(&mut self, condition: bool, index: usize) {
        let word = &mut self.bits[index / 64];
        if *word < u64::from(condition) {
            self.used.push(index / 64);
        }
        *word |= u64::from(condition) << (index % 64);
    }

    /// Empties it in ascending order, in which neighbours tend to touch the same memory.
    #[inline(always)]
    pub(super) fn drain(
        &mut self,
        mut visit: impl FnMut(usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.used.len() > self.bits.len() / 16 {
            self.used.clear();
            self.used.extend((0..self.bits.len()).filter(|&at| self.bits[at] != 0));
        } else {
            self.used.sort_unstable();
        }
        for at in self.used.drain(..) {
            let mut word = std::mem::take(&mut self.bits[at]);
            while word != 0 {
                visit(64 * at + word.trailing_zeros() as usize)?;
                word &= word - 1;
            }
        }
        Ok(())
    }
}
