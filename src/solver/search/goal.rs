//! What the search over parts asks of a position. The other walks have one question each.

use std::hash::Hash;

use crate::solver::facts::{Facts, Finding};
use crate::values::Nimber;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Find the Grundy value.
    Value,
    /// Tell whether the Grundy value is this one.
    Test(Nimber),
}

impl Goal {
    /// A fact that meets this goal.
    #[inline]
    pub(crate) fn recall<S: Eq + Hash>(
        self,
        facts: &Facts<S>,
        hash: u64,
        part: &S,
    ) -> Option<Finding> {
        let refuted = || Some(Finding::Excluded(facts.excluded(hash, part)));
        facts
            .value(hash, part)
            .map(Finding::Value)
            .or_else(refuted)
            .filter(|&it| self.is_met_by(it))
    }

    #[inline]
    fn is_met_by(self, finding: Finding) -> bool {
        finding.value().is_some() || matches!(self, Self::Test(value) if finding.excludes(value))
    }
}
