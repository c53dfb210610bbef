//! Reading a position as a sum of numbered heaps.

use std::ops::ControlFlow::{self, Continue};

use super::monoid::IDENTITY;
use super::numbering::{Numbering, Trend};
use crate::game::Game;

pub(super) struct Components<'a, G: Game> {
    game: &'a G,
    /// Whether the game's `components` and `canonical` are trusted.
    hooks: bool,
    heaps: &'a Numbering<G::State>,
    /// One for first components, and one for the others.
    trends: [Trend; 2],
}

impl<'a, G: Game> Components<'a, G> {
    pub(super) fn new(game: &'a G, hooks: bool, heaps: &'a Numbering<G::State>) -> Self {
        Self { game, hooks, heaps, trends: Default::default() }
    }

    /// Puts the components of `state` into the identity with `add`. Those that have no number go
    /// to `unknown`, in canonical form.
    #[inline(always)]
    pub(super) fn fold<B>(
        &mut self,
        state: &G::State,
        add: impl Fn(u32, usize) -> u32,
        mut unknown: impl FnMut(G::State) -> ControlFlow<B>,
    ) -> ControlFlow<B, u32> {
        let Some(components) = self.hooks.then(|| self.game.components(state)).flatten() else {
            return Continue(
                self.number(0, state, &mut unknown)?.map_or(IDENTITY, |heap| add(IDENTITY, heap)),
            );
        };
        let (mut x, mut trend) = (IDENTITY, 0);
        for component in components {
            if let Some(heap) = self.number(trend, &component, &mut unknown)? {
                x = add(x, heap);
            }
            trend = 1;
        }
        Continue(x)
    }

    #[inline(always)]
    fn number<B>(
        &mut self,
        trend: usize,
        component: &G::State,
        unknown: &mut impl FnMut(G::State) -> ControlFlow<B>,
    ) -> ControlFlow<B, Option<usize>> {
        // Most components are canonical as they come, so they are first looked up as they are.
        match self.heaps.get_along(component, &mut self.trends[trend]) {
            None => self.canonical_number(component, unknown),
            found => Continue(found),
        }
    }

    #[inline(never)]
    fn canonical_number<B>(
        &self,
        component: &G::State,
        unknown: &mut impl FnMut(G::State) -> ControlFlow<B>,
    ) -> ControlFlow<B, Option<usize>> {
        let component = component.clone();
        let canonical = if self.hooks { self.game.canonical(component) } else { component };
        match self.heaps.get(&canonical) {
            None => unknown(canonical).map_continue(|()| None),
            found => Continue(found),
        }
    }
}
