//! What is proved of one position, packed in a word. `docs/file-formats.md` gives the bits.
//!
//! A payload depends on the position alone, or is a set that only grows. So two facts of one
//! position and column merge by a bitwise or.

use std::collections::BTreeSet;

use crate::values::{Nimber, Outcome, SmithValue, Verdict};

/// Each kind of fact has a table of its own. Most facts only rule values out, but most lookups want
/// an exact value, and kept apart the values stay in the processor's cache for much longer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    /// Grundy values and finite Smith values. A loss is the value zero.
    Values,
    /// Values that a position does not have, because it has a move to each. A win rules out zero.
    Exclusions,
    /// Outcomes with their remoteness.
    Verdicts,
    /// Why play from a position must end.
    Endings,
}

impl Column {
    pub(crate) const ALL: [Self; 4] =
        [Self::Values, Self::Exclusions, Self::Verdicts, Self::Endings];
    /// Those that can tell who wins.
    pub(crate) const OUTCOMES: [Self; 3] = [Self::Values, Self::Exclusions, Self::Verdicts];
}

/// A set of Grundy values below [`LIMIT`](Self::LIMIT).
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct SmallValues(u64);

impl SmallValues {
    pub(crate) const LIMIT: u64 = 55;

    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits % (1 << Self::LIMIT))
    }

    #[inline]
    pub(crate) fn contains(self, value: Nimber) -> bool {
        value.get() < Self::LIMIT && self.0 >> value.get() & 1 == 1
    }

    /// Adds `value`, and says whether it is small enough.
    #[inline]
    pub(crate) fn insert(&mut self, value: Nimber) -> bool {
        let fits = value.get() < Self::LIMIT;
        self.0 |= u64::from(fits) << (value.get() % 64);
        fits
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Nimber> {
        (0..Self::LIMIT).map(Nimber::new).filter(move |&value| self.contains(value))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Fact {
    pub(crate) column: Column,
    pub(crate) word: u64,
}

/// In exclusions: the Smith value is infinite, and no move leaves another small value.
const INFINITE: u64 = 1 << 55;
/// Beside [`INFINITE`]: some move leaves a value too large for the set.
const HAS_LARGE_EXIT: u64 = 1 << 56;

/// In endings: no cycle is within reach.
const ACYCLIC: u64 = 1;
/// In endings: above that bit stand three for the [`InOrder`] result, and then its height.
const HEIGHT_SHIFT: u32 = 4;

/// What comes of the search that takes successors in their listed order, up to the first loss.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InOrder {
    Lost = 1,
    Won = 2,
    /// It meets a position that a hook answers for.
    MeetsHook = 3,
    /// Before any of those, it meets a cycle or a line so long that it may have no end.
    MayNotEnd = 4,
}

impl Fact {
    /// The bits that say something of the position. Those above say how the fact was come by.
    pub(crate) const PAYLOAD: u64 = (1 << 57) - 1;
    /// It is among the first of its column that were found, so it is near the end of play.
    pub(crate) const EARLY: u64 = 1 << 57;
    pub(crate) const EARLY_COUNT: usize = 1 << 10;
    /// The checkpoint file has it.
    pub(crate) const SAVED: u64 = 1 << 58;
    const COST_SHIFT: u32 = 59;
    pub(crate) const COSTS: usize = 32;

    pub(crate) const WIN: Self = Self { column: Column::Exclusions, word: 1 };
    pub(crate) const ACYCLIC: Self = Self { column: Column::Endings, word: ACYCLIC };

    /// A position's value is at most its number of moves, so it fits the payload.
    #[inline]
    pub(crate) fn of_value(value: Nimber) -> Self {
        Self { column: Column::Values, word: value.get() }
    }

    #[inline]
    pub(crate) fn excluding(values: SmallValues) -> Self {
        Self { column: Column::Exclusions, word: values.0 }
    }

    /// An infinite Smith value, whose position has a move to each of `exits`.
    pub(crate) fn infinite(exits: &BTreeSet<Nimber>) -> Self {
        let mut small = SmallValues::default();
        let all_fit = exits.iter().all(|&exit| small.insert(exit));
        let word = small.0 | INFINITE | if all_fit { 0 } else { HAS_LARGE_EXIT };
        Self { column: Column::Exclusions, word }
    }

    #[inline]
    pub(crate) fn of_verdict(verdict: Verdict) -> Self {
        let code = |moves: u64| moves << 1 | u64::from(verdict.outcome().is_win());
        Self { column: Column::Verdicts, word: verdict.remoteness().map_or(Self::PAYLOAD, code) }
    }

    #[inline]
    pub(crate) fn of_outcome(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win => Self::WIN,
            Outcome::Loss => Self::of_value(Nimber::ZERO),
            Outcome::Draw => Self::of_verdict(Verdict::DRAW),
        }
    }

    /// The search in listed order goes `height` moves deep for this result.
    pub(crate) fn in_order(result: InOrder, height: u64) -> Self {
        let height = if result == InOrder::MayNotEnd { 0 } else { height };
        Self { column: Column::Endings, word: (result as u64) << 1 | height << HEIGHT_SHIFT }
    }

    /// Notes that finding it took this many positions.
    #[inline]
    pub(crate) fn costing(self, positions: u32) -> Self {
        Self { word: self.word | u64::from((positions | 1).ilog2()) << Self::COST_SHIFT, ..self }
    }

    /// The binary logarithm of the positions that it took, or a little more after a merge.
    #[inline]
    pub(crate) fn cost(self) -> usize {
        (self.word >> Self::COST_SHIFT) as usize
    }

    #[inline]
    pub(crate) fn payload(self) -> u64 {
        self.word & Self::PAYLOAD
    }

    #[inline]
    fn payload_in(self, column: Column) -> Option<u64> {
        (self.column == column).then(|| self.payload())
    }

    #[inline]
    pub(crate) fn verdict(self) -> Option<Verdict> {
        Some(match self.payload_in(Column::Verdicts)? {
            Self::PAYLOAD => Verdict::DRAW,
            code => Verdict::new(Outcome::loss_if(code & 1 == 0), code >> 1),
        })
    }

    #[inline]
    pub(crate) fn value(self) -> Option<Nimber> {
        let lost = || self.verdict()?.outcome().is_loss().then_some(Nimber::ZERO);
        self.payload_in(Column::Values).map(Nimber::new).or_else(lost)
    }

    /// The values that it shows a move to.
    #[inline]
    pub(crate) fn excluded(self) -> SmallValues {
        let is_won = || self.verdict().is_some_and(|verdict| verdict.outcome().is_win());
        SmallValues::from_bits(
            self.payload_in(Column::Exclusions).unwrap_or_else(|| is_won().into()),
        )
    }

    /// Whether it shows that the position has no finite value.
    #[inline]
    pub(crate) fn is_infinite(self) -> bool {
        self.payload_in(Column::Exclusions).is_some_and(|bits| bits & INFINITE != 0)
            || self.verdict() == Some(Verdict::DRAW)
    }

    #[inline]
    pub(crate) fn outcome(self) -> Option<Outcome> {
        match self.value() {
            Some(value) => Some(value.outcome()),
            None if self.excluded().contains(Nimber::ZERO) => Some(Outcome::Win),
            None => self.is_infinite().then_some(Outcome::Draw),
        }
    }

    pub(crate) fn smith_value(self) -> Option<SmithValue> {
        let bits = self.payload_in(Column::Exclusions).unwrap_or(0);
        let has_all_exits = bits & (INFINITE | HAS_LARGE_EXIT) == INFINITE;
        let infinite = || SmithValue::Infinite(self.excluded().iter().collect());
        self.value().map(SmithValue::Finite).or_else(|| has_all_exits.then(infinite))
    }

    pub(crate) fn is_acyclic(self) -> bool {
        self.payload_in(Column::Endings).is_some_and(|bits| bits & ACYCLIC != 0)
    }

    /// What [`in_order`](Self::in_order) was given.
    pub(crate) fn found_in_order(self) -> Option<(InOrder, u64)> {
        let bits = self.payload_in(Column::Endings)?;
        let results = [InOrder::Lost, InOrder::Won, InOrder::MeetsHook, InOrder::MayNotEnd];
        let result = results.into_iter().find(|&result| result as u64 == bits >> 1 & 7)?;
        Some((result, bits >> HEIGHT_SHIFT))
    }
}
