//! Splitting a grid into regions that no domino joins.

use super::Grid;

/// Moves sets of cells by one step.
#[derive(Clone, Copy)]
pub(super) struct Geometry {
    stride: u32,
    inner: u128,
}

impl Geometry {
    #[inline]
    pub(super) fn of(grid: Grid) -> Self {
        Self { stride: grid.stride(), inner: !grid.first_column() }
    }

    #[inline]
    pub(super) fn left(self, cells: u128) -> u128 {
        (cells & self.inner) >> 1
    }

    #[inline]
    fn right(self, cells: u128) -> u128 {
        cells << 1 & self.inner
    }

    #[inline]
    pub(super) fn up(self, cells: u128) -> u128 {
        cells.unbounded_shr(self.stride)
    }

    #[inline]
    pub(super) fn down(self, cells: u128) -> u128 {
        cells.unbounded_shl(self.stride)
    }

    /// `free` without the cells that make no difference.
    ///
    /// A cell with no free neighbour is never covered. Of several dead ends at one cell, only one
    /// can be, and it does not matter which.
    #[inline]
    fn pruned(self, free: u128) -> u128 {
        let [right, left, below, above] = [self.left(free), self.right(free), self.up(free), self.down(free)];
        let (sideways, upright) = (right | left, below | above);
        let ends = free & (((right ^ left) & !upright) | ((below ^ above) & !sideways));
        let first = self.left(ends) & free;
        let second = self.right(ends) & free;
        let third = self.up(ends) & free;
        let fourth = self.down(ends) & free;
        let spare = self.left(second & first) | self.down(third & (first | second)) | self.up(fourth & (first | second | third));
        free & (sideways | upright) & !spare
    }

    /// The region of the lowest cell of `free`.
    #[inline]
    fn first_region(self, free: u128) -> u128 {
        let mut region = free & free.wrapping_neg();
        loop {
            let row = (region | self.left(region) | self.right(region)) & free;
            let grown = (row | self.up(row) | self.down(row)) & free;
            if grown == region || grown == free {
                return grown;
            }
            region = grown;
        }
    }
}

#[inline]
pub(super) fn regions(grid: Grid) -> impl Iterator<Item = Grid> {
    let geometry = Geometry::of(grid);
    let mut rest = geometry.pruned(grid.bits());
    std::iter::from_fn(move || {
        if rest == 0 {
            return None;
        }
        // The common case gets its own copy, in which the compiler knows the stride and the width.
        let region = if geometry.stride == 8 && rest >> 64 == 0 {
            Geometry { stride: 8, inner: 0xfefe_fefe_fefe_fefe }.first_region((rest as u64).into())
        } else {
            geometry.first_region(rest)
        };
        rest &= !region;
        Some(grid.with_bits(region))
    })
}
