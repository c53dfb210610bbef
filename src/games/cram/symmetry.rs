//! The canonical form of a grid: cropped, no wider than tall, and the least of its mirror images.

use super::Grid;

#[inline]
pub(super) fn canonical(grid: Grid) -> Grid {
    match grid.bits() {
        0 => Grid::from_bits(0, 1, 1),
        bits if grid.has_byte_rows() => {
            let bits = bits >> (bits.trailing_zeros() & !7);
            u64::try_from(bits).map_or_else(|_| canonical_tall(bits), canonical_in_word)
        }
        _ => canonical_by_cells(grid),
    }
}

/// The columns in use, as the bits of a byte.
#[inline]
fn used_columns(mut bits: u64) -> u8 {
    bits |= bits >> 32;
    bits |= bits >> 16;
    (bits | bits >> 8) as u8
}

/// Mirrors an 8x8 board in its diagonal, by swapping ever larger blocks.
#[inline]
fn transpose(bits: u64) -> u64 {
    let swaps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];
    swaps.into_iter().fold(bits, |bits, (distance, mask)| {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^ differing ^ differing << distance
    })
}

/// For at most eight byte rows, the first of them in use.
#[inline]
fn canonical_in_word(bits: u64) -> Grid {
    let used = used_columns(bits);
    let bits = bits >> used.trailing_zeros();
    let (rows, columns) = (bits.ilog2() / 8 + 1, used.ilog2() + 1 - used.trailing_zeros());
    let (long, short) = (rows.max(columns), rows.min(columns));
    let least_mirror = |bits: u64| {
        let flip = |bits: u64| bits.swap_bytes() >> (64 - 8 * long);
        let turned = bits.reverse_bits() >> (64 - 8 * long + 8 - short);
        bits.min(flip(bits)).min(turned).min(flip(turned))
    };
    let least = match rows.cmp(&columns) {
        std::cmp::Ordering::Greater => least_mirror(bits),
        std::cmp::Ordering::Less => least_mirror(transpose(bits)),
        std::cmp::Ordering::Equal => least_mirror(bits).min(least_mirror(transpose(bits))),
    };
    Grid::from_bits(least.into(), long, short)
}

/// For more than eight byte rows, the first of them in use.
fn canonical_tall(bits: u128) -> Grid {
    let used = used_columns(bits as u64 | (bits >> 64) as u64);
    let bits = bits >> used.trailing_zeros();
    let (rows, columns) = (bits.ilog2() / 8 + 1, used.ilog2() + 1 - used.trailing_zeros());
    let flip = |bits: u128| bits.swap_bytes() >> (128 - 8 * rows);
    let turned = bits.reverse_bits() >> (128 - 8 * rows + 8 - columns);
    Grid::from_bits(bits.min(flip(bits)).min(turned).min(flip(turned)), rows, columns)
}

/// For any grid with a free cell.
fn canonical_by_cells(grid: Grid) -> Grid {
    let stride = grid.stride();
    let cells = || super::ones(grid.bits()).map(|bit| (bit / stride, bit % stride));
    let (top, bottom) = (grid.bits().trailing_zeros() / stride, grid.bits().ilog2() / stride);
    let (left, right) = cells().fold((stride, 0), |(left, right), (_, at)| (left.min(at), right.max(at)));
    let (rows, columns) = (bottom - top + 1, right - left + 1);
    let (long, short) = (rows.max(columns), rows.min(columns));
    let frame = Grid::from_bits(0, long, short);

    let mut least = u128::MAX;
    for transposed in [false, true].into_iter().filter(|&swap| if swap { columns >= rows } else { rows >= columns }) {
        let mut images = [0u128; 4];
        for (row, column) in cells().map(|(row, column)| (row - top, column - left)) {
            let (row, column) = if transposed { (column, row) } else { (row, column) };
            let (up, back) = (long - 1 - row, short - 1 - column);
            for (image, (row, column)) in images.iter_mut().zip([(row, column), (row, back), (up, column), (up, back)]) {
                *image |= 1 << (row * frame.stride() + column);
            }
        }
        least = images.into_iter().fold(least, u128::min);
    }
    frame.with_bits(least)
}
