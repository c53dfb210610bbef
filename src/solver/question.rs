//! What the depth-first search can compute: how each answer follows from the successors' answers.

use super::handful::MOST_AT_ONCE;
use super::retrograde::Verdict;
use super::rules::Rules;
use crate::control::Reservation;
use crate::error::Error;
use crate::game::Game;
use crate::values::{Outcome, Play};

/// A running summary of one position's successors. Every answer is encoded as a `u64`.
pub(super) trait Question: Default {
    /// How many unsolved successors to set aside before descending into them.
    const FIRST_BATCH: u32;
    /// How many successors to make before looking any up.
    const HANDFUL: usize;
    /// Whether the search over parts can answer this.
    const USES_PARTS: bool;

    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<u64>;

    /// The answer for a position that retrograde analysis has settled, if it gives one.
    fn from_verdict(verdict: Verdict) -> Recalled;

    /// Takes in a successor's answer, and says whether the rest no longer matter.
    fn absorb(&mut self, answer: u64, spill: &mut Spill) -> Result<bool, Error>;

    /// The position's answer. `order` counts the positions solved before it.
    fn conclude(self, play: Play, order: usize, spill: &mut Spill) -> u64;

    /// Starts afresh, before the successors are listed again.
    fn reset(&mut self, _spill: &mut Spill) {
        *self = Self::default();
    }
}

pub(super) enum Recalled {
    Answer(u64),
    /// Only retrograde analysis can go on from here.
    Draw,
    Nothing,
}

/// The Grundy values too large for a frame's own bits, for all frames of the stack.
pub(super) struct Spill {
    pub(super) values: Vec<u64>,
    pub(super) memory: Reservation,
}

/// Who wins. The lowest bit of the answer is set for a win.
///
/// The other bits give the order of solving. A winner who moves to an earlier-solved loss follows
/// the proof, and so makes progress even where positions can repeat.
#[derive(Default)]
pub(super) struct WhoWins {
    has_move: bool,
    has_winning_move: bool,
}

impl WhoWins {
    pub(super) fn outcome(answer: u64) -> Outcome {
        Outcome::loss_if(answer & 1 == 0)
    }

    fn given(outcome: Outcome) -> Option<u64> {
        (outcome != Outcome::Draw).then_some(u64::from(outcome == Outcome::Win))
    }
}

impl Question for WhoWins {
    const FIRST_BATCH: u32 = 32;
    const HANDFUL: usize = 8;
    const USES_PARTS: bool = true;

    #[inline]
    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<u64> {
        rules.known_outcome(state).and_then(Self::given)
    }

    fn from_verdict(verdict: Verdict) -> Recalled {
        Self::given(verdict.outcome()).map_or(Recalled::Draw, Recalled::Answer)
    }

    #[inline]
    fn absorb(&mut self, answer: u64, _: &mut Spill) -> Result<bool, Error> {
        *self = Self { has_move: true, has_winning_move: answer & 1 == 0 };
        Ok(self.has_winning_move)
    }

    #[inline]
    fn conclude(self, play: Play, order: usize, _: &mut Spill) -> u64 {
        let won = self.has_winning_move || (!self.has_move && play == Play::Misere);
        (order as u64 + 1) << 1 | u64::from(won)
    }
}

/// The Grundy value: the minimum excluded value of the successors.
#[derive(Default)]
pub(super) struct Mex {
    /// The values below 128. Two words, because a `u128` would pad each frame.
    small: [u64; 2],
    spilled: usize,
}

impl Question for Mex {
    const FIRST_BATCH: u32 = 128;
    const HANDFUL: usize = MOST_AT_ONCE;
    const USES_PARTS: bool = true;

    #[inline]
    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<u64> {
        rules.known_grundy(state).map(u64::from)
    }

    fn from_verdict(_: Verdict) -> Recalled {
        Recalled::Nothing
    }

    #[inline]
    fn absorb(&mut self, value: u64, spill: &mut Spill) -> Result<bool, Error> {
        if value < 64 {
            self.small[0] |= 1 << value;
        } else if value < 128 {
            self.small[1] |= 1 << (value - 64);
        } else {
            spill.memory.push(&mut spill.values, value)?;
            self.spilled += 1;
        }
        Ok(false)
    }

    #[inline]
    fn conclude(mut self, play: Play, _: usize, spill: &mut Spill) -> u64 {
        let small = u128::from(self.small[1]) << 64 | u128::from(self.small[0]);
        let mut value = u64::from(small.trailing_ones());
        if small == 0 && self.spilled == 0 && play == Play::Misere {
            value = 1;
        } else if value == 128 {
            let large = &spill.values[spill.values.len() - self.spilled..];
            let mut seen = vec![0u64; large.len() / 64 + 1];
            for offset in large.iter().map(|value| value - 128).filter(|&n| n < large.len() as u64)
            {
                seen[offset as usize / 64] |= 1 << (offset % 64);
            }
            let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
            value += full as u64 * 64 + u64::from(seen[full].trailing_ones());
        }
        self.reset(spill);
        value
    }

    #[inline]
    fn reset(&mut self, spill: &mut Spill) {
        spill.values.truncate(spill.values.len() - self.spilled);
        *self = Self::default();
    }
}

/// Who wins and how soon. The answer is the bits of a [`Verdict`].
#[derive(Default)]
pub(super) struct HowLong {
    best: Option<Verdict>,
}

impl Question for HowLong {
    const FIRST_BATCH: u32 = 128;
    const HANDFUL: usize = MOST_AT_ONCE;
    const USES_PARTS: bool = false;

    fn closed_form<G: Game>(_: Rules<'_, G>, _: &G::State) -> Option<u64> {
        None
    }

    fn from_verdict(verdict: Verdict) -> Recalled {
        if verdict == Verdict::DRAW { Recalled::Draw } else { Recalled::Answer(verdict.0) }
    }

    #[inline]
    fn absorb(&mut self, answer: u64, _: &mut Spill) -> Result<bool, Error> {
        let offered = Verdict(answer).before_move();
        if self.best.is_none_or(|best| offered.is_better_than(best)) {
            self.best = Some(offered);
        }
        Ok(false)
    }

    fn conclude(self, play: Play, _: usize, _: &mut Spill) -> u64 {
        self.best.unwrap_or(Verdict::without_move(play)).0
    }
}
