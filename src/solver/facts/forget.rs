//! Making room by dropping the facts that are cheapest to find again.

use std::hash::Hash;

use super::entries::{Cost, Excluded, Fact, Judged, Valued};
use super::{Facts, Memo};
use crate::control::Job;

fn cost_of<F: Fact>(word: u64) -> Cost {
    F::from_word(word).cost()
}

impl<S: Eq + Hash> Facts<S> {
    /// Drops the cheaper half, unless it is something else that fills the memory.
    #[cold]
    pub(crate) fn forget_cheapest(&mut self, heap_bytes: &dyn Fn(&S) -> usize, job: &Job) {
        type Priced<'a, S> = (&'a mut Memo<S, u64>, fn(u64) -> Cost);

        let columns: [Priced<'_, S>; 3] = [
            (&mut self.values.words, cost_of::<Valued>),
            (&mut self.exclusions.words, cost_of::<Excluded>),
            (&mut self.verdicts.words, cost_of::<Judged>),
        ];
        if columns.iter().map(|(memo, _)| memo.bytes()).sum::<usize>() < job.ledger().held() / 8 {
            return;
        }
        let mut counts = [0; Cost::KINDS];
        for (memo, cost) in &columns {
            memo.iter().for_each(|&(_, word)| counts[cost(word).index()] += 1);
        }

        // Of each cost, drop this many in every `counts`, evenly spread.
        let mut quota = counts.iter().sum::<usize>().div_ceil(2);
        let dropped = counts.map(|count| {
            let dropped = count.min(quota);
            quota -= dropped;
            dropped
        });
        let mut owed = [0; Cost::KINDS];
        for (memo, cost) in columns {
            let keep = |&word: &u64| {
                let kind = cost(word).index();
                owed[kind] += dropped[kind];
                let kept = owed[kind] < counts[kind];
                owed[kind] %= counts[kind];
                kept
            };
            memo.retain(keep, heap_bytes);
        }
    }
}
