//! Ranges of integers as spaces.

use std::ops::{Range, RangeInclusive};

use super::{Coordinate, Space};

impl<T: Coordinate> Space for Range<T> {
    type State = T;

    #[inline]
    fn size(&self) -> usize {
        self.end.max(self.start).above(self.start)
    }

    #[inline(always)]
    fn index_of(&self, state: &T) -> Option<usize> {
        (self.start <= *state && *state < self.end).then(|| state.above(self.start))
    }

    #[inline(always)]
    fn state_at(&self, index: usize) -> T {
        self.start.plus(index)
    }
}

impl<T: Coordinate> Space for RangeInclusive<T> {
    type State = T;

    #[inline]
    fn size(&self) -> usize {
        self.index_of(self.end()).map_or(0, |last| last.saturating_add(1))
    }

    #[inline(always)]
    fn index_of(&self, state: &T) -> Option<usize> {
        (self.start() <= state && state <= self.end()).then(|| state.above(*self.start()))
    }

    #[inline(always)]
    fn state_at(&self, index: usize) -> T {
        self.start().plus(index)
    }
}
