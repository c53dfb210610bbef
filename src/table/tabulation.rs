//! Asking for a table.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::iter::Empty;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Mutex;

use super::build::Builder;
use super::coding::Entry;
use super::layout::{Layout, misnumbered, wrong_predecessors};
use super::{Table, file};
use crate::check::HookFault;
use crate::control::Method;
use crate::error::{Error, FileProblem, abridged};
use crate::file::{Failure, STREAM};
use crate::game::Game;
use crate::solver::Query;
use crate::solver::Solver;
use crate::space::Space;
use crate::values::{Nimber, Outcome};

type NoPredecessors<State> = fn(&State) -> Empty<State>;

/// A table that is yet to be solved or loaded, from [`Solver::tabulate`].
///
/// It works under the solver's convention and limits. A successor outside the space is looked up by
/// its [canonical](Game::canonical) form, and failing that is solved by the search.
#[must_use = "nothing is solved until a question is asked"]
pub struct Tabulation<'s, G: Game, S, P = NoPredecessors<<G as Game>::State>> {
    solver: &'s mut Solver<G>,
    space: S,
    predecessors: Option<P>,
}

/// # Whole tables
impl<G: Game> Solver<G> {
    /// Starts a table of every position in `space`.
    ///
    /// ```
    /// use impartial::Solver;
    /// use impartial::games::FnGame;
    /// use impartial::space::Grid;
    ///
    /// let two_heaps = FnGame::new(|&[a, b]: &[u8; 2]| {
    ///     (0..a).map(move |a| [a, b]).chain((0..b).map(move |b| [a, b]))
    /// });
    /// let table = Solver::new(two_heaps).tabulate(Grid::up_to([99, 99])).values()?;
    /// assert!(table.iter().all(|([a, b], value)| value.is((a ^ b).into())));
    /// # Ok::<(), impartial::Error>(())
    /// ```
    pub fn tabulate<S: Space<State = G::State>>(&mut self, space: S) -> Tabulation<'_, G, S> {
        Tabulation { solver: self, space, predecessors: None }
    }
}

impl<'s, G: Game, S: Space<State = G::State>> Tabulation<'s, G, S> {
    /// Gives the positions that have a move to each position, in any order and with repeats
    /// allowed. Those outside the space are ignored, unless their canonical form is inside.
    ///
    /// Outcomes then take work only for the losses, and a game with cycles stores no moves. A list
    /// that is wrong may go unnoticed in a table of outcomes, so test it with [`check`](Self::check).
    pub fn predecessors<P, I>(self, predecessors: P) -> Tabulation<'s, G, S, P>
    where
        P: Fn(&G::State) -> I + Sync,
        I: IntoIterator<Item = G::State>,
    {
        Tabulation { solver: self.solver, space: self.space, predecessors: Some(predecessors) }
    }
}

impl<G: Game, S: Space<State = G::State>, P, I> Tabulation<'_, G, S, P>
where
    P: Fn(&G::State) -> I + Sync,
    I: IntoIterator<Item = G::State>,
{
    /// Who wins each position. Without cycles, this takes one bit for each.
    pub fn outcomes(self) -> Result<Table<S, Outcome>, Error> {
        self.solve()
    }

    /// The Grundy value of each position, in the narrowest integer that holds them all.
    ///
    /// A cycle gives [`Error::Cycle`], as in [`Solver::grundy`].
    pub fn values(self) -> Result<Table<S, Nimber>, Error> {
        self.solve()
    }

    /// The [remoteness](Solver::remoteness) of each position, or `None` for a draw.
    pub fn remoteness(self) -> Result<Table<S, Option<u64>>, Error> {
        self.solve()
    }

    /// The outcomes that the space proves by itself, for a game whose play can leave it for good.
    ///
    /// It searches nothing outside. An entry that depends on what lies there is `None`.
    pub fn proved_outcomes(self) -> Result<Table<S, Option<Outcome>>, Error> {
        self.solve()
    }

    /// Holds the numbering and the predecessors against [`Game::successors`], at every position.
    /// `None` means that they are sound.
    pub fn check(self) -> Result<Option<HookFault<G::State>>, Error> {
        let Self { solver, space, predecessors } = self;
        solver.run(|query| {
            // The same spaces are refused as for a table.
            query.job.admit(space.size() as u64 / 8, 1)?;
            lay_out(query, &space, |layout| layout.check_all(predecessors.as_ref()))
        })
    }

    /// Reads a table that [`Table::save`] wrote. The type of the entries says which question.
    ///
    /// A file that is damaged, or is for another space, question or convention, gives
    /// [`Error::TableFile`]. So does one in which a sample of the entries contradicts the rules.
    pub fn load<E: Entry>(self, path: impl AsRef<Path>) -> Result<Table<S, E>, Error> {
        let path = path.as_ref();
        let mut file = File::open(path).map_err(|error| Failure::Io(error).at(path))?;
        self.read(&mut file, path)
    }

    /// [`load`](Self::load) from a reader, or from a slice such as `&include_bytes!("my.table")[..]`.
    pub fn read_from<E: Entry>(self, mut reader: impl Read) -> Result<Table<S, E>, Error> {
        self.read(&mut reader, Path::new(STREAM))
    }

    fn read<E: Entry>(self, input: &mut dyn Read, path: &Path) -> Result<Table<S, E>, Error> {
        let Self { solver, space, .. } = self;
        let contents = solver.run(|query| {
            let read = file::read(input, &space, E::QUESTION, query.rules.play, query.job);
            let contents = read.map_err(|failure| failure.at(path))?;
            let wrong = lay_out(query, &space, |layout| layout.spot_check(&contents, E::QUESTION))?;
            wrong.map_or(Ok(contents), |state| {
                let position = abridged(format_args!("{state:?}"));
                Err(Failure::from(FileProblem::OtherRules { position }).at(path))
            })
        })?;
        Ok(Table { space, contents, entry: PhantomData })
    }

    fn solve<E: Entry>(self) -> Result<Table<S, E>, Error> {
        let Self { solver, space, predecessors } = self;
        let lists = space.size() > 0 && space.predecessors(&space.state_at(0)).is_some();
        let contents = if predecessors.is_none() && lists {
            let own = |state: &G::State| -> Vec<_> {
                space.predecessors(state).into_iter().flatten().collect()
            };
            solver.tabulate(&space).predecessors(own).solve_listed::<E>()?.contents
        } else {
            Tabulation { solver, space: &space, predecessors }.solve_listed::<E>()?.contents
        };
        Ok(Table { space, contents, entry: PhantomData })
    }

    fn solve_listed<E: Entry>(self) -> Result<Table<S, E>, Error> {
        let Self { solver, space, predecessors } = self;
        let solve = |layout: &Layout<'_, '_, '_, G, S>| {
            layout.job.note(Method::Table);
            if layout.size == usize::MAX {
                let cause = "the space has too many positions to number; tabulate a smaller one";
                return Err(Error::TooLarge(cause.into()));
            }
            if let Some(fault) = layout.check_some_numbers()? {
                return Err(misnumbered(&fault.state));
            }
            let mut listed = predecessors.as_ref();
            loop {
                let built = Builder::new(layout, listed).build(E::QUESTION).and_then(|contents| {
                    let wrong =
                        listed.map_or(Ok(None), |_| layout.spot_check(&contents, E::QUESTION))?;
                    wrong.map_or(Ok(contents), |state| Err(wrong_predecessors(&state)))
                });
                match built {
                    Err(Error::InvalidRules(_)) if listed.is_some() && layout.holds_images()? => {
                        listed = None;
                    }
                    built => return built,
                }
            }
        };
        let contents = solver.run(|query| query.retry(|query| lay_out(query, &space, solve)))?;
        Ok(Table { space, contents, entry: PhantomData })
    }
}

fn lay_out<G: Game, S: Space<State = G::State>, T>(
    query: &mut Query<'_, G>,
    space: &S,
    work: impl FnOnce(&Layout<'_, '_, '_, G, S>) -> T,
) -> T {
    let (rules, job) = (query.rules, query.job);
    work(&Layout { rules, job, space, size: space.size(), outside: &Mutex::new(query) })
}

impl<G: Game, S, P> fmt::Debug for Tabulation<'_, G, S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tabulation").field("solver", &self.solver).finish_non_exhaustive()
    }
}
