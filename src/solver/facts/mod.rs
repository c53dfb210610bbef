//! Everything that one solver has proved, all of it under one convention.
//!
//! Each kind of fact has a column of its own. Most facts only rule values out, but most lookups
//! want an exact value, and kept apart the values stay in the cache for much longer.

mod column;
mod entries;
mod forget;
mod memo;
mod reading;

use std::collections::BTreeSet;
use std::hash::Hash;

use column::Column;
pub(crate) use entries::{Cost, Depth, Fact, SmallValues};
use entries::{Excluded, Judged, Valued};
pub(crate) use memo::{Memo, Shards, StateSet, hash_of};

use crate::control::Job;
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::values::{Nimber, Outcome, Verdict};

/// About what a `BTreeSet<Nimber>` spends on a value, and on its first node.
pub(crate) const SET_BYTES: [usize; 2] = [32, 112];

/// What a method found out about one position.
#[derive(Clone, Copy)]
pub(crate) enum Finding {
    /// The value, proved without visiting all within reach.
    Value(Nimber),
    /// The value of a position from which no cycle can be reached.
    AcyclicValue(Nimber),
    Win,
    Excluded(SmallValues),
    Verdict(Verdict),
}

impl Finding {
    pub(crate) const LOSS: Self = Self::Value(Nimber::ZERO);

    #[inline]
    pub(crate) fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win => Self::Win,
            Outcome::Loss => Self::LOSS,
            Outcome::Draw => Self::Verdict(Verdict::DRAW),
        }
    }

    #[inline]
    pub(crate) fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Value(value) | Self::AcyclicValue(value) => Some(value.outcome()),
            Self::Verdict(verdict) => Some(verdict.outcome()),
            _ => self.excludes(Nimber::ZERO).then_some(Outcome::Win),
        }
    }

    #[inline]
    pub(crate) fn value(self) -> Option<Nimber> {
        match self {
            Self::Value(value) | Self::AcyclicValue(value) => Some(value),
            Self::Verdict(verdict) => (verdict.outcome() == Outcome::Loss).then_some(Nimber::ZERO),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn verdict(self) -> Option<Verdict> {
        if let Self::Verdict(verdict) = self { Some(verdict) } else { None }
    }

    /// Whether it shows a move to `value`, for a position whose own value is open.
    #[inline]
    pub(crate) fn excludes(self, value: Nimber) -> bool {
        match self {
            Self::Excluded(values) => values.contains(value),
            Self::Win => value == Nimber::ZERO,
            Self::Verdict(verdict) => value == Nimber::ZERO && verdict.outcome().is_win(),
            _ => false,
        }
    }
}

/// Facts by canonical position.
pub(crate) struct Facts<S> {
    pub(crate) values: Column<S, Valued>,
    pub(crate) exclusions: Column<S, Excluded>,
    pub(crate) verdicts: Column<S, Judged>,
    /// The positions of infinite Smith value, with the finite values that they can move to.
    pub(crate) infinite: Memo<S, BTreeSet<Nimber>>,
    /// That of the latest fact.
    pub(crate) depth: Depth,
}

impl<S: Eq + Hash> Facts<S> {
    pub(crate) fn new(job: &Job) -> Self {
        Self {
            values: Column::new(job),
            exclusions: Column::new(job),
            verdicts: Column::new(job),
            infinite: Memo::new(job),
            depth: 0,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.values.len() + self.exclusions.len() + self.verdicts.len() + self.infinite.len()
    }

    /// Adds a finding. All that it rests on must have been recorded before it.
    pub(crate) fn record<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        (hash, state): (u64, S),
        finding: Finding,
        cost: Cost,
        job: &Job,
    ) -> Result<(), Error> {
        if job.is_time_to_forget() {
            self.forget_cheapest(&|state| rules.heap_bytes(state), job);
        }
        self.depth = self.depth.saturating_add(1);
        let Self { values, exclusions, verdicts, depth, .. } = self;
        let (column, word, merge): (_, _, fn(u64, u64) -> u64) = match finding {
            Finding::Value(value) | Finding::AcyclicValue(value) => {
                let acyclic = matches!(finding, Finding::AcyclicValue(_));
                let Some(valued) = Valued::new(value, acyclic, *depth, cost) else { return Ok(()) };
                (&mut values.words, valued.0, Valued::merge)
            }
            Finding::Win => (&mut exclusions.words, Excluded::win(*depth, cost).0, Excluded::merge),
            Finding::Excluded(values) => {
                let keep = |&word: &u64| !Excluded(word).is_evident();
                exclusions.words.thin_out(hash, keep, |state| rules.heap_bytes(state), job)?;
                (&mut exclusions.words, Excluded::new(values, cost).0, Excluded::merge)
            }
            Finding::Verdict(verdict) => {
                (&mut verdicts.words, Judged::new(verdict, *depth)?.0, |earlier, _| earlier)
            }
        };
        let heap = rules.heap_bytes(&state);
        column.merge((hash, state, heap), word, |old, word| *old = merge(*old, word), job)
    }

    pub(crate) fn record_infinite(
        &mut self,
        (state, heap): (S, usize),
        exits: BTreeSet<Nimber>,
        job: &Job,
    ) -> Result<(), Error> {
        let set = if exits.is_empty() { 0 } else { SET_BYTES[0] * exits.len() + SET_BYTES[1] };
        self.infinite.merge((hash_of(&state), state, heap + set), exits, |_, _| {}, job)
    }
}
