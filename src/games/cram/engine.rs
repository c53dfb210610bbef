//! Handing grids to the shared search, as regions in the narrowest word that holds them.

use super::Grid;
use super::layout::{Cells, Layout, Small, Tall};
use super::regions::Regions;
use crate::control::Job;
use crate::error::Error;
use crate::game::Engine;
use crate::solver::Solver;
use crate::values::{Nimber, Outcome};

type TallSolver<C> = Option<Solver<Regions<Tall<C>>>>;

#[derive(Default)]
pub(super) struct SearchEngine {
    small: Option<Solver<Regions<Small>>>,
    medium: TallSolver<u64>,
    large: TallSolver<u128>,
}

/// A solver of regions in any layout. The grid is canonical and fits that layout.
trait GridSolver {
    fn outcome(&mut self, grid: Grid, job: &Job) -> Result<Outcome, Error>;

    fn grundy(&mut self, grid: Grid, job: &Job) -> Result<Nimber, Error>;
}

fn pack<L: Layout>(layout: L, grid: Grid) -> (L::Cells, L::Cells) {
    let bits = grid.free_cells().map(|(row, column)| row as u32 * layout.stride() + column as u32);
    (bits.fold(L::Cells::NONE, |cells, bit| cells | L::Cells::FIRST << bit), L::Cells::NONE)
}

impl<L: Layout> GridSolver for Solver<Regions<L>> {
    fn outcome(&mut self, grid: Grid, job: &Job) -> Result<Outcome, Error> {
        let region = pack(self.game().0, grid);
        self.within(job).outcome(&region)
    }

    fn grundy(&mut self, grid: Grid, job: &Job) -> Result<Nimber, Error> {
        let region = pack(self.game().0, grid);
        self.within(job).grundy(&region)
    }
}

/// The solver in `slot` if its layout fits `grid`, or else a new one that does.
fn fitting<C: Cells>(slot: &mut TallSolver<C>, grid: Grid) -> &mut Solver<Regions<Tall<C>>> {
    let (rows, columns) = (grid.rows() as u32, grid.columns() as u32);
    slot.take_if(|solver| !(columns..=C::BITS / rows).contains(&solver.game().0.stride()));
    slot.get_or_insert_with(|| Solver::new(Regions(Tall::new(columns))))
}

impl SearchEngine {
    fn solver_for(&mut self, grid: Grid) -> &mut dyn GridSolver {
        if grid.rows() <= 8 {
            self.small.get_or_insert_with(|| Solver::new(Regions(Small)))
        } else if grid.rows() * grid.columns() <= 64 {
            fitting(&mut self.medium, grid)
        } else {
            fitting(&mut self.large, grid)
        }
    }
}

impl Engine<Grid> for SearchEngine {
    fn outcome(&mut self, grid: &Grid, job: &Job) -> Result<Option<Outcome>, Error> {
        let grid = grid.canonical();
        self.solver_for(grid).outcome(grid, job).map(Some)
    }

    fn grundy(&mut self, grid: &Grid, job: &Job) -> Result<Option<Nimber>, Error> {
        let grid = grid.canonical();
        self.solver_for(grid).grundy(grid, job).map(Some)
    }
}
