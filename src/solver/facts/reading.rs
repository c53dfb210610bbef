//! Answering from whichever fact is known, with no search.

use std::hash::Hash;

use super::{Depth, Facts, Finding, SmallValues, hash_of};
use crate::game::Game;
use crate::positions::Rules;
use crate::values::{Known, Nimber, Outcome, SmithValue, Verdict};

/// By canonical position and its hash.
impl<S: Eq + Hash> Facts<S> {
    #[inline]
    pub(crate) fn verdict(&self, hash: u64, state: &S) -> Option<Verdict> {
        Some(self.verdicts.get(hash, state)?.verdict())
    }

    #[inline]
    pub(crate) fn acyclic_value(&self, hash: u64, state: &S) -> Option<Nimber> {
        Some(self.values.get(hash, state).filter(|valued| valued.is_acyclic())?.value())
    }

    #[inline(always)]
    pub(crate) fn value(&self, hash: u64, state: &S) -> Option<Nimber> {
        let lost = || Finding::Verdict(self.verdict(hash, state)?).value();
        self.values.get(hash, state).map(|valued| valued.value()).or_else(lost)
    }

    /// The values ruled out, for a position whose own value is open.
    #[inline]
    pub(crate) fn excluded(&self, hash: u64, state: &S) -> SmallValues {
        let found = self.exclusions.get(hash, state).map(|found| found.values());
        let won = self.verdict(hash, state).filter(|verdict| verdict.outcome().is_win());
        found.unwrap_or_default().union(won.map_or_else(Default::default, |_| SmallValues::ZERO))
    }

    #[inline]
    pub(crate) fn outcome(&self, hash: u64, state: &S) -> Option<Outcome> {
        let excluded = || Finding::Excluded(self.exclusions.get(hash, state)?.values()).outcome();
        (self.values.get(hash, state).map(|valued| valued.value().outcome()))
            .or_else(excluded)
            .or_else(|| self.verdict(hash, state).map(Verdict::outcome))
            .or_else(|| Some(self.infinite_value(hash, state)?.outcome()))
    }

    pub(crate) fn infinite_value(&self, hash: u64, state: &S) -> Option<SmithValue> {
        self.infinite.get(hash, state).cloned().map(SmithValue::Infinite)
    }

    /// The least depth at which the value is proved. `None` if play from there cannot repeat.
    fn value_depth(&self, hash: u64, state: &S) -> Option<Depth> {
        let valued = self.values.get(hash, state);
        let lost =
            self.verdicts.get(hash, state).filter(|j| j.verdict().outcome() == Outcome::Loss);
        let depths = valued.map(|v| v.depth()).into_iter().chain(lost.map(|judged| judged.depth()));
        depths.min().filter(|_| valued.is_none_or(|valued| !valued.is_acyclic()))
    }

    /// A depth that some winning move stays below, and that no proof through here is below.
    pub(crate) fn win_depth(&self, hash: u64, state: &S) -> Option<Depth> {
        let others = [
            self.values.get(hash, state).map(|valued| valued.depth()),
            self.verdicts.get(hash, state).map(|judged| judged.depth()),
        ];
        Some(
            others.into_iter().flatten().fold(self.exclusions.get(hash, state)?.depth()?, Ord::min),
        )
    }
}

/// By any position, with the closed forms and the parts.
impl<S: Clone + Eq + Hash> Facts<S> {
    pub(crate) fn known<G: Game<State = S>>(&self, rules: Rules<'_, G>, state: &S) -> Known {
        let whole = self.known_whole(rules, state);
        let Some(parts) = rules.parts(state) else { return whole };
        let mut sum = Known::exactly(Nimber::ZERO);
        let mut depths = Vec::new();
        for mut part in parts.map(|part| self.known_whole(rules, &part)) {
            depths.append(&mut part.depths);
            sum = sum + part;
        }
        depths.sort_unstable_by(|a, b| b.cmp(a));
        sum.depths = sum.value.map_or_else(Vec::new, |_| depths);
        if sum.depths < whole.depths { sum.and(whole) } else { whole.and(sum) }
    }

    fn known_whole<G: Game<State = S>>(&self, rules: Rules<'_, G>, state: &S) -> Known {
        if let Some(value) = rules.known_grundy(state) {
            return Known::exactly(value);
        }
        let stated = rules.known_outcome(state);
        let state = &rules.canonical(state.clone());
        let hash = hash_of(state);
        if let Some(value) = self.value(hash, state) {
            let depths = Vec::from_iter(self.value_depth(hash, state));
            return Known { depths, ..Known::exactly(value) };
        }
        let outcome = stated.or_else(|| self.outcome(hash, state));
        let exits = self.infinite.get(hash, state).into_iter().flatten().copied();
        let won = outcome.filter(|outcome| outcome.is_win()).map(|_| Nimber::ZERO);
        let excluded = self.excluded(hash, state).iter().chain(exits).chain(won);
        Known { outcome, ..Known::excluding(excluded) }
    }
}
