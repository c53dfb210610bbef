//! Handing positions of the divisor game to the shared search.

use super::{Divisor, Numbers};
use crate::control::Job;
use crate::error::Error;
use crate::game::Engine;
use crate::games::support::packed_poset::{self, PackedSolver};
use crate::values::{Nimber, Outcome, Play};

pub(super) struct SearchEngine {
    play: Play,
    /// The number that each element of the packed poset stands for, and its solver.
    packed: Option<(Vec<u32>, Box<dyn PackedSolver>)>,
}

struct Position<'a> {
    elements: Vec<usize>,
    labels: &'a [u32],
    solver: &'a mut dyn PackedSolver,
}

impl SearchEngine {
    pub(super) fn new(play: Play) -> Self {
        Self { play, packed: None }
    }

    fn pack(&mut self, numbers: &Numbers) -> Result<Position<'_>, Error> {
        let most = Divisor::MOST_SEARCHED as u32;
        let count = numbers.count_above(0);
        if count > most.into() {
            return Err(Error::TooLarge(format!(
                "the divisor search accepts {most} numbers and this position has {count}; \
                 ask about a smaller one, or only who wins a position that holds 1"
            )));
        }
        self.packed
            .take_if(|(labels, _)| numbers.iter().any(|n| labels.binary_search(&n).is_err()));
        let (labels, solver) = self.packed.get_or_insert_with(|| {
            // Labelling a whole range lets the next n use what this one finds.
            let labels: Vec<u32> =
                match [most / 2, most].into_iter().find(|&n| numbers.largest() <= n) {
                    Some(n) => (1..=n).collect(),
                    None => numbers.iter().collect(),
                };
            let erases = |pick: usize, other: usize| labels[pick].is_multiple_of(labels[other]);
            let solver = packed_poset::solver(labels.len(), &erases, self.play);
            (labels, solver)
        });
        let elements =
            numbers.iter().filter_map(|number| labels.binary_search(&number).ok()).collect();
        Ok(Position { elements, labels, solver: solver.as_mut() })
    }
}

impl Engine<Numbers> for SearchEngine {
    fn outcome(&mut self, numbers: &Numbers, job: &Job) -> Result<Option<Outcome>, Error> {
        let Position { elements, solver, .. } = self.pack(numbers)?;
        solver.outcome(&elements, job).map(Some)
    }

    fn grundy(&mut self, numbers: &Numbers, job: &Job) -> Result<Option<Nimber>, Error> {
        let Position { elements, solver, .. } = self.pack(numbers)?;
        solver.grundy(&elements, job).map(Some)
    }

    fn successors_with_grundy(
        &mut self,
        numbers: &Numbers,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Numbers>>, Error> {
        let Position { elements, labels, solver } = self.pack(numbers)?;
        let picks = solver.picks(&elements, value, at_most, job)?;
        Ok(Some(picks.into_iter().rev().map(|pick| numbers.picked(labels[pick])).collect()))
    }
}
