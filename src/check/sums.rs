//! Solving sums of positions from the rules alone, to hold components against.

use std::fmt;

use crate::control::{Job, allocation_bytes};
use crate::error::{Error, unless_cyclic};
use crate::game::Game;
use crate::solver::Solver;
use crate::values::{Nimber, Play};

struct SideBySide<'a, G>(&'a G);

impl<G: Game> Game for SideBySide<'_, G> {
    type State = Vec<G::State>;

    fn successors(&self, sum: &Self::State) -> impl Iterator<Item = Self::State> {
        (0..sum.len()).flat_map(move |at| {
            self.0
                .successors(&sum[at])
                .map(move |next| [&sum[..at], &[next], &sum[at + 1..]].concat())
        })
    }

    fn heap_bytes(&self, sum: &Self::State) -> usize {
        let owned = sum.iter().map(|part| allocation_bytes(self.0.heap_bytes(part)));
        size_of_val(&sum[..]) + owned.sum::<usize>()
    }
}

/// What two positions share if they are the same game.
#[derive(PartialEq)]
pub(super) struct Profile {
    play: Play,
    value: Option<Nimber>,
    remoteness: Option<u64>,
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let play = if self.play == Play::Misere { "misère " } else { "" };
        match self.value {
            Some(value) => write!(f, "{play}value {value}")?,
            None => write!(f, "an infinite {play}value")?,
        }
        match self.remoteness {
            Some(moves) => write!(f, " and remoteness {moves}"),
            None => f.write_str(" and a draw"),
        }
    }
}

pub(super) struct Sums<'a, G: Game>([(Play, Solver<SideBySide<'a, G>>); 2]);

impl<'a, G: Game> Sums<'a, G> {
    pub(super) fn new(game: &'a G) -> Self {
        let plain = |play| (play, Solver::new(SideBySide(game)).play(play).shortcuts(false));
        Self([Play::Normal, Play::Misere].map(plain))
    }

    pub(super) fn profile(
        &mut self,
        sum: &Vec<G::State>,
        job: &Job,
    ) -> Result<Vec<Profile>, Error> {
        let profile = |(play, solver): &mut (Play, Solver<SideBySide<'a, G>>)| {
            let value = unless_cyclic(solver.within(job).grundy(sum))?;
            Ok(Profile { play: *play, value, remoteness: solver.within(job).remoteness(sum)? })
        };
        self.0.iter_mut().map(profile).collect()
    }
}
