//! How an outcome, a value or a remoteness follows from those of the successors.

use std::hash::Hash;

use super::batch::LARGEST_BATCH;
use crate::control::Reservation;
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::facts::{Facts, Finding};
use crate::values::{Nimber, Outcome, Play, Verdict};

/// A running summary of one position's successors.
pub(crate) trait Summary: Default + Send {
    /// What it needs to know of each.
    type Answer: Copy + Default + Send;

    /// How many successors to make before looking any up.
    const BATCH: usize = LARGEST_BATCH;
    /// How many unsolved successors to set aside before descending into them.
    const FIRST_SHARE: u32 = 128;
    /// Whether the search over parts can answer this.
    const USES_PARTS: bool = true;

    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<Self::Answer>;

    /// The answer from the one column that every successor is looked up in.
    fn look_up<S: Eq + Hash>(facts: &Facts<S>, hash: u64, state: &S) -> Option<Self::Answer>;

    /// Whether another column shows that a successor makes no difference.
    fn can_skip<S: Eq + Hash>(_facts: &Facts<S>, _hash: u64, _state: &S) -> bool {
        false
    }

    /// A fact from any column that answers the question.
    fn recall<S: Eq + Hash>(facts: &Facts<S>, hash: u64, state: &S) -> Option<Finding>;

    /// `None` for a draw, from which only retrograde analysis can go on.
    fn answer(finding: Finding) -> Option<Self::Answer>;

    /// Takes in a successor's answer, and says whether the rest no longer matter.
    fn absorb(&mut self, answer: Self::Answer, spill: &mut Spill) -> Result<bool, Error>;

    fn conclude(&self, has_move: bool, play: Play, spill: &Spill) -> Finding;

    /// Starts afresh, and gives back its share of `spill`.
    fn reset(&mut self, _spill: &mut Spill) {
        *self = Self::default();
    }
}

/// The Grundy values too large for a frame's own bits, for all frames of the stack.
pub(crate) struct Spill {
    pub(super) values: Vec<Nimber>,
    pub(super) memory: Reservation,
}

#[derive(Default)]
pub(crate) struct WhoWins {
    has_winning_move: bool,
}

impl Summary for WhoWins {
    /// Whether the successor is lost.
    type Answer = bool;

    const BATCH: usize = 8;
    const FIRST_SHARE: u32 = 32;

    #[inline]
    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<bool> {
        Self::answer(Finding::of(rules.known_outcome(state)?))
    }

    /// Losses are rare, so their column stays in the cache, and one of them ends the listing.
    #[inline]
    fn look_up<S: Eq + Hash>(facts: &Facts<S>, hash: u64, state: &S) -> Option<bool> {
        Some(facts.value(hash, state)? == Nimber::ZERO)
    }

    #[inline]
    fn can_skip<S: Eq + Hash>(facts: &Facts<S>, hash: u64, state: &S) -> bool {
        facts.excluded(hash, state).contains(Nimber::ZERO)
    }

    #[inline]
    fn recall<S: Eq + Hash>(facts: &Facts<S>, hash: u64, state: &S) -> Option<Finding> {
        facts.outcome(hash, state).map(Finding::of)
    }

    #[inline]
    fn answer(finding: Finding) -> Option<bool> {
        finding.outcome().filter(|&outcome| outcome != Outcome::Draw).map(|known| !known.is_win())
    }

    #[inline]
    fn absorb(&mut self, lost: bool, _: &mut Spill) -> Result<bool, Error> {
        self.has_winning_move |= lost;
        Ok(lost)
    }

    #[inline]
    fn conclude(&self, has_move: bool, play: Play, _: &Spill) -> Finding {
        let won = if has_move { self.has_winning_move } else { play == Play::Misere };
        if won { Finding::Win } else { Finding::LOSS }
    }
}

/// The Grundy value: the minimum excluded value of the successors.
#[derive(Default)]
pub(crate) struct Mex {
    /// The values below 128. Two words, because a `u128` would pad each frame.
    small: [u64; 2],
    spilled: usize,
}

impl Summary for Mex {
    type Answer = Nimber;

    #[inline]
    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<Nimber> {
        rules.known_grundy(state)
    }

    /// Any other value may hide a cycle, which this search is to report.
    #[inline]
    fn look_up<S: Eq + Hash>(facts: &Facts<S>, hash: u64, state: &S) -> Option<Nimber> {
        facts.acyclic_value(hash, state)
    }

    #[inline]
    fn recall<S: Eq + Hash>(facts: &Facts<S>, hash: u64, state: &S) -> Option<Finding> {
        facts.acyclic_value(hash, state).map(Finding::AcyclicValue)
    }

    #[inline]
    fn answer(finding: Finding) -> Option<Nimber> {
        finding.value()
    }

    #[inline]
    fn absorb(&mut self, value: Nimber, spill: &mut Spill) -> Result<bool, Error> {
        match value.get() {
            value @ ..64 => self.small[0] |= 1 << value,
            value @ ..128 => self.small[1] |= 1 << (value - 64),
            _ => {
                spill.memory.push(&mut spill.values, value)?;
                self.spilled += 1;
            }
        }
        Ok(false)
    }

    #[inline]
    fn conclude(&self, has_move: bool, play: Play, spill: &Spill) -> Finding {
        let small = u128::from(self.small[1]) << 64 | u128::from(self.small[0]);
        Finding::AcyclicValue(match small.trailing_ones() {
            _ if !has_move => Nimber::without_move(play),
            128 => {
                let large = &spill.values[spill.values.len() - self.spilled..];
                Nimber::mex((0..128).map(Nimber::new).chain(large.iter().copied()))
            }
            value => Nimber::new(value.into()),
        })
    }

    #[inline]
    fn reset(&mut self, spill: &mut Spill) {
        spill.values.truncate(spill.values.len() - self.spilled);
        *self = Self::default();
    }
}

/// Who wins and how soon. It starts from the worst there is: a loss with no move.
#[derive(Default)]
pub(crate) struct HowLong {
    best: Verdict,
}

impl Summary for HowLong {
    type Answer = Verdict;

    const USES_PARTS: bool = false;

    fn closed_form<G: Game>(_: Rules<'_, G>, _: &G::State) -> Option<Verdict> {
        None
    }

    #[inline]
    fn look_up<S: Eq + Hash>(facts: &Facts<S>, hash: u64, state: &S) -> Option<Verdict> {
        Self::answer(Self::recall(facts, hash, state)?)
    }

    #[inline]
    fn recall<S: Eq + Hash>(facts: &Facts<S>, hash: u64, state: &S) -> Option<Finding> {
        facts.verdict(hash, state).map(Finding::Verdict)
    }

    #[inline]
    fn answer(finding: Finding) -> Option<Verdict> {
        finding.verdict().filter(|&verdict| verdict != Verdict::DRAW)
    }

    #[inline]
    fn absorb(&mut self, answer: Verdict, _: &mut Spill) -> Result<bool, Error> {
        self.best = std::cmp::max_by_key(self.best, answer.before_move(), |it| it.merit());
        Ok(false)
    }

    fn conclude(&self, has_move: bool, play: Play, _: &Spill) -> Finding {
        Finding::Verdict(if has_move { self.best } else { Verdict::without_move(play) })
    }
}
