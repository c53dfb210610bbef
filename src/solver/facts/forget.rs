//! Making room by dropping the facts that are cheapest to find again.

use std::hash::Hash;

use super::{Cost, Facts};
use crate::control::Job;
use crate::game::Game;
use crate::solver::rules::Rules;

impl<S: Eq + Hash> Facts<S> {
    /// Drops the cheaper half, unless it is something else that fills the memory.
    #[cold]
    pub(super) fn forget_cheapest<G: Game<State = S>>(&mut self, rules: Rules<'_, G>, job: &Job) {
        let Self { values, exclusions, verdicts, .. } = self;
        if values.bytes() + exclusions.bytes() + verdicts.bytes() < job.ledger().held() / 8 {
            return;
        }
        let mut counts = [0; Cost::KINDS];
        let costs = (values.iter().map(|entry| entry.1.cost()))
            .chain(exclusions.iter().map(|entry| entry.1.cost()))
            .chain(verdicts.iter().map(|entry| entry.1.cost()));
        costs.for_each(|cost| counts[cost.index()] += 1);

        // Of each cost, drop this many in every `counts`, evenly spread.
        let mut quota = counts.iter().sum::<usize>().div_ceil(2);
        let dropped = counts.map(|count| {
            let dropped = count.min(quota);
            quota -= dropped;
            dropped
        });
        let mut owed = [0; Cost::KINDS];
        let mut keep = |cost: Cost| {
            let kind = cost.index();
            owed[kind] += dropped[kind];
            let kept = owed[kind] < counts[kind];
            owed[kind] %= counts[kind];
            kept
        };
        let heap = |state: &S| rules.heap_bytes(state);
        values.retain(|valued| keep(valued.cost()), heap);
        exclusions.retain(|excluded| keep(excluded.cost()), heap);
        verdicts.retain(|judged| keep(judged.cost()), heap);
    }
}
