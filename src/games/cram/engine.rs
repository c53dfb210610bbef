//! Handing grids to the shared search, as regions in the narrowest word that holds them.

use super::Grid;
use super::layout::{Large, Small};
use super::regions::Regions;
use crate::{Engine, Error, Job, Nimber, Outcome, Solver};

pub(super) struct SearchEngine {
    small: Solver<Regions<Small>>,
    /// With the stride of its layout.
    large: Option<(usize, Solver<Regions<Large>>)>,
}

enum Packed<'a> {
    Small(&'a mut Solver<Regions<Small>>, u64),
    Large(&'a mut Solver<Regions<Large>>, u128),
}

impl SearchEngine {
    pub(super) fn new() -> Self {
        Self { small: Solver::new(Regions(Small)), large: None }
    }

    fn pack(&mut self, grid: &Grid, job: &Job) -> Packed<'_> {
        let grid = grid.canonical();
        let bits = |stride: usize| {
            grid.free_cells().map(|(row, column)| 1 << (row * stride + column)).sum::<u128>()
        };
        if grid.rows() <= 8 {
            return Packed::Small(self.small.within(job), bits(8) as u64);
        }
        self.large.take_if(|(stride, _)| {
            *stride < grid.columns() || *stride * grid.rows() > Grid::MOST_CELLS
        });
        let fresh = || (grid.columns(), Solver::new(Regions(Large::new(grid.columns() as u32))));
        let (stride, solver) = self.large.get_or_insert_with(fresh);
        Packed::Large(solver.within(job), bits(*stride))
    }
}

impl Engine<Grid> for SearchEngine {
    fn outcome(&mut self, grid: &Grid, job: &Job) -> Result<Option<Outcome>, Error> {
        match self.pack(grid, job) {
            Packed::Small(solver, free) => solver.outcome(&(free, 0)).map(Some),
            Packed::Large(solver, free) => solver.outcome(&(free, 0)).map(Some),
        }
    }

    fn grundy(&mut self, grid: &Grid, job: &Job) -> Result<Option<Nimber>, Error> {
        match self.pack(grid, job) {
            Packed::Small(solver, free) => solver.grundy(&(free, 0)).map(Some),
            Packed::Large(solver, free) => solver.grundy(&(free, 0)).map(Some),
        }
    }
}
