//! Holding a space, its predecessors and a finished table against the rules.

use super::Contents;
use super::backwards::origins;
use super::coding::Question;
use super::layout::{Layout, locate};
use super::play::rating;
use crate::check::{Hook, HookFault};
use crate::control::Pacer;
use crate::error::{Error, abridged};
use crate::game::Game;
use crate::positions::Rules;
use crate::search::Id;
use crate::space::{Space, spread};
use crate::values::{Nimber, Outcome, Rating, Verdict};

/// A spot check takes this many positions from the start, and as many from all over.
const SAMPLES: usize = 96;
/// It passes over a position with more moves than this.
const MOST_MOVES: usize = 1 << 13;
/// It checks the numbers of this many of a position's successors.
const NUMBERS_CHECKED: usize = 32;

type Fault<G> = Option<HookFault<<G as Game>::State>>;

impl<G: Game, S: Space<State = G::State>> Layout<'_, '_, '_, G, S> {
    fn samples(&self) -> impl Iterator<Item = usize> {
        (0..self.size.min(SAMPLES))
            .chain(spread(self.size, SAMPLES).filter(|&index| index >= SAMPLES))
    }

    /// The fault, if the space gives `state` a number that is not its own.
    fn check_number(&self, state: &G::State) -> Fault<G> {
        let index = self.space.index_of(state)?;
        let detail = match (index < self.size).then(|| self.space.state_at(index)) {
            Some(owner) if owner == *state => return None,
            Some(owner) => abridged(format_args!("its number {index} is that of {owner:?}")),
            None => format!("its number {index} is not below the size, {}", self.size),
        };
        Some(HookFault { hook: Hook::Space, state: state.clone(), detail })
    }

    /// Checks the numbers of the positions at `indices`, and of up to `most` successors of each.
    fn check_numbers(
        &self,
        indices: impl Iterator<Item = usize>,
        most: usize,
    ) -> Result<Fault<G>, Error> {
        let mut pacer = Pacer::new(self.job);
        for index in indices {
            pacer.step()?;
            let state = self.space.state_at(index);
            self.rules.game.validate(&state)?;
            if self.space.index_of(&state) != Some(index) {
                let detail = format!(
                    "it stands at {index}, but its number is {:?}",
                    self.space.index_of(&state)
                );
                return Ok(Some(HookFault { hook: Hook::Space, state, detail }));
            }
            let mut fault = None;
            pacer.any(self.rules.game.successors(&state).take(most), |next| {
                let is_inside = self.space.index_of(&next).is_some();
                fault =
                    self.check_number(&if is_inside { next } else { self.rules.canonical(next) });
                fault.is_some()
            })?;
            if fault.is_some() {
                return Ok(fault);
            }
        }
        Ok(None)
    }

    pub(super) fn check_some_numbers(&self) -> Result<Fault<G>, Error> {
        self.check_numbers(self.samples(), NUMBERS_CHECKED)
    }

    /// Whether some position is not canonical. A move out of such a space can come back in as its
    /// mirror image, which a true list of predecessors does not match.
    pub(super) fn holds_images(&self) -> Result<bool, Error> {
        let (states, mut found) = ((0..self.size).map(|index| self.space.state_at(index)), false);
        Pacer::new(self.job).any(states, |state| {
            found = self.rules.canonical(state.clone()) != state;
            found
        })?;
        Ok(found)
    }

    pub(super) fn check_all<I: IntoIterator<Item = G::State>>(
        &self,
        predecessors: Option<impl Fn(&G::State) -> I>,
    ) -> Result<Fault<G>, Error> {
        let fault = self.check_numbers(0..self.size, usize::MAX)?;
        let (None, Some(predecessors)) = (&fault, predecessors) else { return Ok(fault) };
        let shortcuts = self.rules.shortcuts && !self.holds_images()?;
        let layout = Layout { rules: Rules { shortcuts, ..self.rules }, ..*self };
        let (origins, mut pacer, mut memory) =
            (origins(&layout)?, Pacer::new(self.job), self.job.reservation());
        let mut listed = Vec::new();
        for index in 0..self.size {
            pacer.step()?;
            let state = self.space.state_at(index);
            listed.clear();
            for earlier in predecessors(&state) {
                pacer.step()?;
                if let fault @ Some(_) = self.check_number(&earlier) {
                    return Ok(fault);
                }
                if let Ok(from) = locate(layout.rules, self.space, earlier) {
                    memory.push(&mut listed, from as Id)?;
                }
            }
            listed.sort_unstable();
            let truth = origins.of(index as Id);
            let lacking = |all: &[Id], some: &[Id]| {
                let lacking = all.iter().find(|from| some.binary_search(from).is_err())?;
                Some(self.space.state_at(*lacking as usize))
            };
            let detail = match (lacking(truth, &listed), lacking(&listed, truth)) {
                (Some(from), _) => abridged(format_args!("it misses the move from {from:?}")),
                (_, Some(from)) => abridged(format_args!("there is no move from {from:?}")),
                (None, None) => continue,
            };
            return Ok(Some(HookFault { hook: Hook::Predecessors, state, detail }));
        }
        Ok(None)
    }

    /// Among some samples, a position whose entry does not follow from those of its successors.
    pub(super) fn spot_check(
        &self,
        contents: &Contents,
        question: Question,
    ) -> Result<Option<G::State>, Error> {
        let rate = |index: usize| rating(contents.cell(index), question);
        let verdict =
            |rated: &Rating<()>| Verdict::new(rated.outcome, rated.remoteness.unwrap_or(0));
        for index in self.samples() {
            self.job.check()?;
            let state = self.space.state_at(index);
            let successors = self.rules.game.successors(&state).take(MOST_MOVES);
            let inside =
                |next| locate(self.rules, self.space, next).ok().filter(|&to| to < self.size);
            let ratings: Option<Vec<_>> = successors.map(|next| rate(inside(next)?)).collect();
            let (Some(own), Some(ratings)) =
                (rate(index), ratings.filter(|all| all.len() < MOST_MOVES))
            else {
                continue;
            };
            let best = ratings.iter().max_by_key(|rated| verdict(rated).merit());
            let outcome =
                best.map_or(Verdict::without_move(contents.play).outcome(), |best| best.outcome);
            let value = best.map_or(Nimber::without_move(contents.play), |_| {
                Nimber::mex(ratings.iter().filter_map(|rated| rated.value))
            });
            let remoteness = best.map_or(Some(0), |best| best.remoteness.map(|moves| moves + 1));
            if own.outcome != Rating::leaving(outcome).outcome
                || own.value.is_some_and(|own| own != value)
                || (question == Question::Remoteness
                    && outcome != Outcome::Draw
                    && own.remoteness != remoteness)
            {
                return Ok(Some(state));
            }
        }
        Ok(None)
    }
}
