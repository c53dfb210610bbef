//! The moves into a position: as the user lists them, or turned round and stored.

use super::layout::{Layout, locate};
use crate::control::Pacer;
use crate::error::Error;
use crate::game::Game;
use crate::search::{Id, Origins};
use crate::space::Space;

/// The moves into each position.
pub(super) trait Backwards: Sync {
    /// Whether they are sure to match the successors, repeats included.
    const IS_EXACT: bool;

    fn each(&self, to: usize, pacer: &mut Pacer<'_>, visit: impl FnMut(usize))
    -> Result<(), Error>;
}

impl Backwards for Origins {
    const IS_EXACT: bool = true;

    #[inline(always)]
    fn each(
        &self,
        to: usize,
        _: &mut Pacer<'_>,
        mut visit: impl FnMut(usize),
    ) -> Result<(), Error> {
        self.of(to as Id).iter().for_each(|&from| visit(from as usize));
        Ok(())
    }
}

pub(super) struct Predecessors<'p, 'l, 'q, 'a, G: Game, S, P>(
    pub(super) &'p Layout<'l, 'q, 'a, G, S>,
    pub(super) &'p P,
);

impl<G: Game, S: Space<State = G::State>, P, I> Backwards for Predecessors<'_, '_, '_, '_, G, S, P>
where
    P: Fn(&G::State) -> I + Sync,
    I: IntoIterator<Item = G::State>,
{
    const IS_EXACT: bool = false;

    #[inline(always)]
    fn each(
        &self,
        to: usize,
        pacer: &mut Pacer<'_>,
        mut visit: impl FnMut(usize),
    ) -> Result<(), Error> {
        let Layout { rules, space, size, .. } = *self.0;
        let listed = self.1(&space.state_at(to)).into_iter();
        pacer.for_each(
            listed,
            #[inline(always)]
            move |from| match locate(rules, space, from) {
                Ok(from) if from < size => visit(from),
                _ => {}
            },
        )
    }
}

/// The moves inside the space, turned round and stored.
pub(super) fn origins<G: Game, S: Space<State = G::State>>(
    layout: &Layout<'_, '_, '_, G, S>,
) -> Result<Origins, Error> {
    let Layout { rules, space, size, job, .. } = *layout;
    Origins::new(size, job, |from, tally, pacer| {
        pacer.for_each(rules.game.successors(&space.state_at(from)), |next| {
            match locate(rules, space, next) {
                Ok(to) if to < size => tally.add(from, to),
                _ => {}
            }
        })
    })
}
