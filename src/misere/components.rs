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
        let mut x = IDENTITY;
        let mut put = |place: usize, component: &G::State| {
            // Most components are canonical as they come, so they are first looked up as they are.
            let found = self.heaps.get_along(component, &mut self.trends[place.min(1)]);
            match found
                .map_or_else(|| canonical_number(self.game, self.hooks, self.heaps, component), Ok)
            {
                Ok(heap) => x = add(x, heap),
                Err(canonical) => unknown(canonical)?,
            }
            Continue(())
        };
        match self.hooks.then(|| self.game.components(state)).flatten() {
            Some(components) => {
                for (place, component) in components.enumerate() {
                    put(place, &component)?;
                }
            }
            None => put(0, state)?,
        }
        Continue(x)
    }
}

#[inline(never)]
fn canonical_number<G: Game>(
    game: &G,
    hooks: bool,
    heaps: &Numbering<G::State>,
    component: &G::State,
) -> Result<usize, G::State> {
    let canonical = if hooks { game.canonical(component.clone()) } else { component.clone() };
    heaps.get(&canonical).ok_or(canonical)
}
