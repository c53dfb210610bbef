//! The mirror images of a rectangular board, for [`Game::canonical`](crate::Game::canonical).

/// The least of a board's images: 4 by flips and a half turn, or 8 if it is square.
///
/// The cell in `row` and `column`, counted from 0, is bit `row * columns + column` of a `u16`,
/// `u32`, `u64` or `u128`. Higher bits stay as they are, so they can hold the rest of a position.
/// A board with more cells than the word has bits is returned unchanged.
///
/// ```
/// use impartial::symmetry::least_image;
///
/// // Each corner of a 3x3 board is the same as the first.
/// assert_eq!(least_image(0b100_000_000_u16, 3, 3), 0b000_000_001);
/// assert_eq!(least_image(0b001_000_000_u16, 3, 3), 0b000_000_001);
/// ```
#[inline(always)]
pub fn least_image<B: Bits>(board: B, rows: usize, columns: usize) -> B {
    board.least_image(rows, columns)
}

/// A word that holds a board: `u16`, `u32`, `u64` or `u128`.
pub trait Bits: sealed::Word {}

mod sealed {
    pub trait Word {
        fn least_image(self, rows: usize, columns: usize) -> Self;
    }
}

macro_rules! impl_bits {
    ($($word:ty),*) => {$(
        impl Bits for $word {}

        impl sealed::Word for $word {
            // Inlined, so that the loops unroll and the masks are constants where the sides are.
            #[inline(always)]
            fn least_image(self, rows: usize, columns: usize) -> Self {
                /// Swaps each cell of `mask` with the one that is `distance` bits higher.
                #[inline(always)]
                fn swap(board: $word, mask: $word, distance: usize) -> $word {
                    let differing = (board ^ board >> distance) & mask;
                    board ^ differing ^ differing << distance
                }

                #[inline(always)]
                fn least_of_four(board: $word, rows: usize, columns: usize) -> $word {
                    let bits = <$word>::BITS as usize;
                    let first_row = <$word>::MAX >> (bits - columns);
                    let mut flipped = board;
                    for row in 0..rows / 2 {
                        let distance = (rows - 1 - 2 * row) * columns;
                        flipped = swap(flipped, first_row << (row * columns), distance);
                    }
                    let turn = |image: $word| image.reverse_bits() >> (bits - rows * columns);
                    board.min(flipped).min(turn(board)).min(turn(flipped))
                }

                #[inline(always)]
                fn transpose(mut board: $word, side: usize) -> $word {
                    // Each line parallel to the diagonal swaps with its like on the other side.
                    let mut diagonal: $word = 1;
                    for length in 1..side {
                        let offset = side - length;
                        board = swap(board, diagonal << offset, offset * (side - 1));
                        diagonal = diagonal << (side + 1) | 1;
                    }
                    board
                }

                let cells = rows.saturating_mul(columns);
                if cells == 0 || cells > Self::BITS as usize {
                    return self;
                }
                let board = self & Self::MAX >> (Self::BITS as usize - cells);
                let mut least = least_of_four(board, rows, columns);
                if rows == columns {
                    least = least.min(least_of_four(transpose(board, rows), rows, columns));
                }
                self ^ board | least
            }
        }
    )*};
}

impl_bits!(u16, u32, u64, u128);
