//! The queries of misère theory.

use super::Solver;
use crate::error::Error;
use crate::game::Game;
use crate::misere::{Atlas, Genus, Quotient, genus};

/// # Misère theory
///
/// These answer the same whatever the solver's [`play`](Self::play). A position that can repeat
/// gives [`Error::Cycle`].
impl<G: Game> Solver<G> {
    /// The misère quotient of `positions` and all that play from them can reach.
    ///
    /// It is returned only once it is proved for every sum. A quotient may be infinite, and then
    /// this ends in a limit error that says how far it got. For a game that splits, supply
    /// [`Game::components`].
    ///
    /// ```
    /// use impartial::Solver;
    /// use impartial::games::{Octal, heaps::Heaps};
    ///
    /// let quotient = Solver::new(Octal::kayles()).misere_quotient((1..=30).map(Heaps::from))?;
    /// assert_eq!((quotient.order(), quotient.p_portion_len()), (40, 9));
    /// # Ok::<(), impartial::Error>(())
    /// ```
    pub fn misere_quotient(
        &mut self,
        positions: impl IntoIterator<Item = G::State>,
    ) -> Result<Quotient<G::State>, Error> {
        // If memory runs short the work is run again, and carries on where it stopped.
        let (mut positions, mut atlas) = (positions.into_iter().peekable(), None);
        self.with_job(|game, hooks, job| {
            let mut proved = atlas.take().map_or_else(|| Atlas::new(hooks, job), Ok)?;
            while let Some(state) = positions.peek() {
                if let Err(error) =
                    game.validate(state).and_then(|()| proved.cover(game, state, job))
                {
                    atlas = Some(proved);
                    return Err(error);
                }
                positions.next();
            }
            Ok(proved.into_quotient())
        })
    }

    /// The genus of `state`. It visits every position within reach.
    pub fn genus(&mut self, state: &G::State) -> Result<Genus, Error> {
        self.game().validate(state)?;
        self.with_job(|game, hooks, job| genus(game, hooks, state, job))
    }
}
