//! The components of any game, found from its rules and numbered as heaps of a quotient.

use std::hash::Hash;
use std::ops::ControlFlow::{Break, Continue};

use super::bottom_up::{bottom_up, pace};
use super::components::Components;
use super::monoid::{IDENTITY, Options};
use super::numbering::Numbering;
use super::prover::Prover;
use super::quotient::Quotient;
use super::repair::unsteady;
use crate::control::{Job, Reservation, allocation_bytes};
use crate::error::{Error, abridged};
use crate::game::Game;
use crate::values::Outcome;

/// The proved quotient of the components met so far.
pub(crate) struct Atlas<S> {
    /// Whether the game's `components` and `canonical` are trusted.
    hooks: bool,
    heaps: Numbering<S>,
    prover: Prover,
    memory: Reservation,
}

impl<S: Clone + Eq + Hash + std::fmt::Debug> Atlas<S> {
    pub(crate) fn new(hooks: bool, job: &Job) -> Result<Self, Error> {
        Ok(Self {
            hooks,
            heaps: Numbering::new(),
            prover: Prover::new(job)?,
            memory: job.reserve(0)?,
        })
    }

    pub(crate) fn prover(&self) -> &Prover {
        &self.prover
    }

    pub(crate) fn into_quotient(self) -> Quotient<S> {
        let (monoid, images) = self.prover.into_parts();
        Quotient { monoid, hooks: self.hooks, heaps: self.heaps, images }
    }

    /// The element of `state`, if the quotient covers it.
    pub(crate) fn element<G: Game<State = S>>(&self, game: &G, state: &S) -> Option<u32> {
        let mut components = Components::new(game, self.hooks, &self.heaps);
        components.fold(state, |x, heap| self.add_heap(x, heap), |_| Break(())).continue_value()
    }

    /// Who wins the sum of `parts`, if the quotient covers them.
    pub(crate) fn outcome<G: Game<State = S>>(&self, game: &G, parts: &[S]) -> Option<Outcome> {
        let times = |x, part| Some(self.prover.times(x, self.element(game, part)?));
        parts.iter().try_fold(IDENTITY, times).map(|x| Outcome::loss_if(self.prover.is_lost(x)))
    }

    #[inline(always)]
    fn add_heap(&self, x: u32, heap: usize) -> u32 {
        self.prover.times(self.prover.images()[heap], x)
    }

    /// Extends the quotient to all that play from `state` can reach. What it proves stays.
    pub(crate) fn cover<G: Game<State = S>>(
        &mut self,
        game: &G,
        state: &S,
        job: &Job,
    ) -> Result<(), Error> {
        let mut unknown = Vec::new();
        let mut covered = job.check();
        let _ = Components::new(game, self.hooks, &self.heaps).fold(
            state,
            |x, _| x,
            |component| {
                unknown.push(component);
                Continue::<()>(())
            },
        );
        for component in unknown {
            covered = covered.and_then(|()| self.add(game, component, job));
        }
        covered.map_err(|error| match self.heaps.states().last() {
            Some(last) => self.prover.explain(error, abridged(format_args!("{last:?}"))),
            None => error.with_note("the misère quotient is not proved for any position yet"),
        })
    }

    fn add<G: Game<State = S>>(&mut self, game: &G, root: S, job: &Job) -> Result<(), Error> {
        bottom_up(game, root, job, |state, missing| {
            if self.heaps.get(state).is_some() {
                return Ok(());
            }
            // Moves are not stored: they are many, and are needed again only for a repair.
            let (mut option_images, mut steps) = (vec![false; self.prover.order()], 0);
            let mut components = Components::new(game, self.hooks, &self.heaps);
            let end = game.successors(state).try_for_each(|next| {
                pace(&mut steps, job)?;
                let add = |x, heap| self.add_heap(x, heap);
                option_images[components.fold(&next, add, |new| missing.push(new))? as usize] =
                    true;
                Continue(())
            });
            if missing.none_after(end)? {
                let Self { hooks, heaps, prover, memory } = self;
                let options = Listed { game, hooks: *hooks, heaps, newest: state };
                let bytes = Numbering::<S>::BYTES_EACH + allocation_bytes(game.heap_bytes(state));
                memory.grow(bytes)?;
                prover
                    .add_with(&option_images, &options, job)
                    .inspect_err(|_| memory.shrink(bytes))?;
                heaps.push(state.clone());
                job.add_positions(1);
            }
            Ok(())
        })
    }
}

/// The moves of the numbered heaps and of the next one, as the game lists them.
struct Listed<'a, G: Game> {
    game: &'a G,
    hooks: bool,
    heaps: &'a Numbering<G::State>,
    newest: &'a G::State,
}

impl<G: Game> Options for Listed<'_, G> {
    fn visit(
        &self,
        heap: usize,
        add: impl Fn(u32, usize) -> u32,
        mut visit: impl FnMut(u32),
        job: &Job,
    ) -> Result<(), Error> {
        let Self { game, hooks, heaps, newest } = *self;
        let (state, mut steps) = (heaps.states().get(heap).unwrap_or(newest), 0);
        let mut components = Components::new(game, hooks, heaps);
        let end = game.successors(state).try_for_each(|next| {
            pace(&mut steps, job)?;
            visit(components.fold(&next, &add, |_| Break(None))?);
            Continue(())
        });
        end.break_value().map_or(Ok(()), |error| Err(error.map_or_else(unsteady, |error| *error)))
    }
}
