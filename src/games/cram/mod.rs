//! Cram: placing dominoes on a grid.

mod grid;
mod regions;
mod symmetry;

pub use grid::{Domino, Grid};
use regions::Geometry;

use crate::{Error, Game, NamedMoves, Outcome, Play};

/// Place a domino on two free cells that are neighbours, either way round.
///
/// ```
/// use impartial::games::Cram;
/// use impartial::games::cram::Grid;
///
/// assert_eq!(impartial::grundy::<Cram>(Grid::empty(4, 5)?)?.get(), 2);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cram;

/// The indices of the set bits, lowest first.
#[inline]
fn ones(mut bits: u128) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}

impl Game for Cram {
    type State = Grid;

    #[inline]
    fn successors(&self, &grid: &Grid) -> impl Iterator<Item = Grid> {
        let (geometry, free) = (Geometry::of(grid), grid.bits());
        let across = ones(free & geometry.left(free)).map(|bit| 0b11 << bit);
        let down = ones(free & geometry.up(free)).map(move |bit| 1 << bit | geometry.down(1 << bit));
        across.chain(down).map(move |domino: u128| grid.with_bits(free & !domino))
    }

    #[inline]
    fn canonical(&self, grid: Grid) -> Grid {
        symmetry::canonical(grid)
    }

    #[inline]
    fn parts(&self, grid: &Grid) -> Option<impl Iterator<Item = Grid>> {
        Some(regions::regions(*grid))
    }

    #[inline]
    fn size(&self, &grid: &Grid) -> u64 {
        let (geometry, free) = (Geometry::of(grid), grid.bits());
        ((free & geometry.left(free)).count_ones() + (free & geometry.up(free)).count_ones()).into()
    }

    #[inline]
    fn known_outcome(&self, &grid: &Grid, _: Play) -> Option<Outcome> {
        // Answering each domino with its image through the centre wins an empty even-by-even board
        // for the second player. With one odd side, the first player takes the centre and does so.
        let even_sides = usize::from(grid.rows().is_multiple_of(2)) + usize::from(grid.columns().is_multiple_of(2));
        let empty = || grid.bits() & 1 == 1 && grid.bits().count_ones() as usize == grid.rows() * grid.columns();
        (even_sides > 0 && empty()).then_some(Outcome::loss_if(even_sides == 2))
    }
}

impl NamedMoves for Cram {
    type Move = Domino;

    fn moves(&self, grid: &Grid) -> impl Iterator<Item = Domino> {
        let cells = (1..=grid.rows()).flat_map(|row| (1..=grid.columns()).map(move |column| (row, column)));
        let dominoes = cells.flat_map(|(row, column)| [false, true].map(|vertical| Domino { row, column, vertical }));
        dominoes.filter(|domino| covered(*grid, *domino).is_some())
    }

    fn apply(&self, grid: &Grid, domino: &Domino) -> Result<Grid, Error> {
        covered(*grid, *domino).map(|cells| grid.with_bits(grid.bits() & !cells)).ok_or_else(|| {
            Error::IllegalMove(format!("the domino {domino} does not fit; place it on two free cells"))
        })
    }
}

/// The two cells of `domino`, if both are free.
fn covered(grid: Grid, Domino { row, column, vertical }: Domino) -> Option<u128> {
    let first = grid.cell(row, column)?;
    let cells = first | if vertical { grid.cell(row + 1, column)? } else { grid.cell(row, column + 1)? };
    (grid.bits() & cells == cells).then_some(cells)
}
