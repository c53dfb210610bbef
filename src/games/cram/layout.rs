//! Sets of cells as machine words, for the search over regions.

use std::fmt::Debug;
use std::hash::Hash;
use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::games::support::plain::Plain;

pub(super) trait Cells:
    Copy
    + Ord
    + Hash
    + Debug
    + Send
    + 'static
    + Sync
    + Plain
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;
    const FIRST: Self;
    const BITS: u32;

    fn count(self) -> u32;

    /// The bits of the lowest and the highest cell of a set that is not empty.
    fn span(self) -> (u32, u32);

    fn reversed(self) -> Self;

    /// Just the lowest cell, if there is one.
    fn lowest(self) -> Self;

    /// The lesser of two pairs, without a branch.
    #[inline(always)]
    fn lesser(one: [Self; 2], other: [Self; 2]) -> [Self; 2] {
        let less = (one[0] < other[0]) | ((one[0] == other[0]) & (one[1] < other[1]));
        [0, 1].map(|index| select_unpredictable(less, one[index], other[index]))
    }

    /// Each cell as a set of its own.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = self.lowest();
            self = self ^ cell;
            (cell != Self::NONE).then_some(cell)
        })
    }
}

macro_rules! cells {
    ($word:ty) => {
        impl Cells for $word {
            const NONE: Self = 0;
            const FIRST: Self = 1;
            const BITS: u32 = <$word>::BITS;

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn span(self) -> (u32, u32) {
                (self.trailing_zeros(), self.ilog2())
            }

            #[inline(always)]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }

            #[inline(always)]
            fn lowest(self) -> Self {
                self & self.wrapping_neg()
            }
        }
    };
}

cells!(u64);
cells!(u128);

/// How cells map to bits: row by row, a fixed stride apart.
pub(super) trait Layout: Copy + Send + Sync + 'static {
    type Cells: Cells;

    fn stride(self) -> u32;

    fn first_column(self) -> Self::Cells;

    /// The row of the cell at `bit`.
    fn row(self, bit: u32) -> u32;

    /// The least image of two sets under the symmetries of the plane. The first set is not empty
    /// and contains the second.
    fn least_image(self, sets: [Self::Cells; 2]) -> [Self::Cells; 2];

    #[inline(always)]
    fn left(self, cells: Self::Cells) -> Self::Cells {
        (cells & !self.first_column()) >> 1
    }

    #[inline(always)]
    fn right(self, cells: Self::Cells) -> Self::Cells {
        cells << 1 & !self.first_column()
    }

    #[inline(always)]
    fn up(self, cells: Self::Cells) -> Self::Cells {
        cells >> self.stride()
    }

    #[inline(always)]
    fn down(self, cells: Self::Cells) -> Self::Cells {
        cells << self.stride()
    }
}

/// Up to 8x8, with a byte for each row.
#[derive(Clone, Copy)]
pub(super) struct Small;

/// Mirrors an 8x8 board in its diagonal, by swapping ever larger blocks.
#[inline(always)]
fn transpose(cells: u64) -> u64 {
    let swaps =
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];
    swaps.into_iter().fold(cells, |cells, (distance, mask)| {
        let differing = (cells ^ cells >> distance) & mask;
        cells ^ differing ^ differing << distance
    })
}

impl Layout for Small {
    type Cells = u64;

    #[inline(always)]
    fn stride(self) -> u32 {
        8
    }

    #[inline(always)]
    fn first_column(self) -> u64 {
        0x0101_0101_0101_0101
    }

    #[inline(always)]
    fn row(self, bit: u32) -> u32 {
        bit / 8
    }

    #[inline(always)]
    fn least_image(self, [cells, marked]: [u64; 2]) -> [u64; 2] {
        let used = [32, 16, 8].into_iter().fold(cells, |used, shift| used | used >> shift) as u8;
        let corner = (cells.trailing_zeros() & !7) + used.trailing_zeros();
        let (cells, marked) = (cells >> corner, marked >> corner);
        let (rows, columns) = (cells.ilog2() / 8 + 1, used.ilog2() + 1 - used.trailing_zeros());
        let (long, short) = (rows.max(columns), rows.min(columns));
        let mirrors = |cells: u64| {
            let flip = |cells: u64| cells.swap_bytes() >> (64 - 8 * long);
            let turned = cells.reverse_bits() >> (72 - 8 * long - short);
            [cells, flip(cells), turned, flip(turned)]
        };
        // As one number each, the images compare without branches.
        let least = |cells: u64, marked: u64| {
            let images = mirrors(cells).into_iter().zip(mirrors(marked));
            images
                .map(|(cells, marked)| u128::from(cells) << 64 | u128::from(marked))
                .fold(u128::MAX, u128::min)
        };
        let least = match rows.cmp(&columns) {
            std::cmp::Ordering::Greater => least(cells, marked),
            std::cmp::Ordering::Less => least(transpose(cells), transpose(marked)),
            std::cmp::Ordering::Equal => {
                least(cells, marked).min(least(transpose(cells), transpose(marked)))
            }
        };
        [(least >> 64) as u64, least as u64]
    }
}

/// Any board that fits the word and is no wider than tall.
#[derive(Clone, Copy)]
pub(super) struct Tall<C> {
    stride: u32,
    /// For dividing by the stride, in units of 2^-16.
    reciprocal: u32,
    first_row: C,
    first_column: C,
    diagonal: C,
}

impl<C: Cells> Tall<C> {
    pub(super) fn new(stride: u32) -> Self {
        let every = |step: u32, count: u32| {
            let bits = (0..C::BITS).step_by(step as usize).take(count as usize);
            bits.fold(C::NONE, |cells, bit| cells | C::FIRST << bit)
        };
        Self {
            stride,
            reciprocal: (1u32 << 16).div_ceil(stride),
            first_row: every(1, stride),
            first_column: every(stride, C::BITS),
            diagonal: every(stride + 1, stride),
        }
    }

    /// Mirrors a square of `side` cells in the diagonal, by swapping the lines parallel to it.
    #[inline(always)]
    fn transpose(self, cells: C, side: u32) -> C {
        let (mut image, mut line) = (cells & self.diagonal, self.diagonal);
        for distance in (1..side).map(|offset| offset * (self.stride - 1)) {
            line = self.right(line);
            image = image | (cells & line) << distance | cells >> distance & line;
        }
        image
    }
}

impl<C: Cells> Layout for Tall<C> {
    type Cells = C;

    #[inline(always)]
    fn stride(self) -> u32 {
        self.stride
    }

    #[inline(always)]
    fn first_column(self) -> C {
        self.first_column
    }

    #[inline(always)]
    fn row(self, bit: u32) -> u32 {
        (bit * self.reciprocal) >> 16
    }

    #[inline(always)]
    fn least_image(self, sets: [C; 2]) -> [C; 2] {
        let Self { stride, first_column, first_row, .. } = self;
        // The loops here run as often for every region, so that their ends are predicted.
        let (mut used, mut distance) = (sets[0], stride);
        while distance < C::BITS {
            (used, distance) = (used | used >> distance, 2 * distance);
        }
        let ((left, right), (lowest, highest)) = ((used & first_row).span(), sets[0].span());
        let (top, bottom) = (self.row(lowest), self.row(highest));
        let sets = sets.map(|cells| cells >> (top * stride + left));
        let (rows, columns) = (bottom - top + 1, right - left + 1);
        let (long, short) = (rows.max(columns), rows.min(columns));

        let least = |sets: [C; 2]| {
            let mut mirrored = sets;
            for at in 0..stride / 2 {
                let distance = stride - 1 - 2 * at;
                mirrored = mirrored.map(|cells| {
                    let differing = (cells ^ cells >> distance) & first_column << at;
                    cells ^ differing ^ differing << distance
                });
            }
            let mirrored = mirrored.map(|cells| cells >> (stride - short));
            let turn = |cells: C| cells.reversed() >> (C::BITS - (long - 1) * stride - short);
            let images = [mirrored, sets.map(turn), mirrored.map(turn)];
            images.into_iter().fold(sets, C::lesser)
        };
        let transposed = || sets.map(|cells| self.transpose(cells, long));
        match rows.cmp(&columns) {
            std::cmp::Ordering::Greater => least(sets),
            std::cmp::Ordering::Less => least(transposed()),
            std::cmp::Ordering::Equal => C::lesser(least(sets), least(transposed())),
        }
    }
}
