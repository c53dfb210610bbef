//! Misère play: the element of each single heap in the quotient, and answers for several.

use super::position::Heaps;
use super::rules::HeapRules;
use super::sequence::{HeapTable, Period, Sequence, shortest_period};
use crate::control::Job;
use crate::error::Error;
use crate::game::Game;
use crate::misere::{IDENTITY, Options, Prover, Theory};
use crate::values::Outcome;

/// A proved quotient whose heaps are numbered by their sizes.
pub(super) struct QuotientMap<R> {
    rules: BySize<R>,
    prover: Prover,
}

impl<R: HeapRules> QuotientMap<R> {
    pub(super) fn sequence(rules: R, job: &Job) -> Result<Sequence<Self>, Error> {
        Ok(Sequence::new(Self { rules: BySize(rules), prover: Prover::new(job)? }))
    }
}

struct BySize<R>(R);

impl<R: HeapRules> Options for BySize<R> {
    fn visit(
        &self,
        heap: usize,
        add: impl Fn(u32, usize) -> u32,
        mut visit: impl FnMut(u32),
        job: &Job,
    ) -> Result<(), Error> {
        let product = |pieces: &[u64]| pieces.iter().fold(IDENTITY, |x, &n| add(x, n as usize));
        self.0.options(heap as u64, |pieces| visit(product(pieces)), job)
    }
}

impl<R: HeapRules> HeapTable for QuotientMap<R> {
    fn len(&self) -> u64 {
        self.prover.images().len() as u64
    }

    #[inline]
    fn get(&self, heap: u64) -> u64 {
        self.prover.images()[heap as usize].into()
    }

    fn admit(&self, len: u64, job: &Job) -> Result<(), Error> {
        let needed = self.rules.0.heaps_to_prove(Period::SHORTEST).unwrap_or(len).min(len);
        job.admit(needed.saturating_sub(self.len()), size_of::<u32>())
    }

    fn extend(&mut self, len: u64, job: &Job) -> Result<(), Error> {
        while self.len() < len {
            let last = self.len().saturating_sub(1);
            let added = self.prover.add(&self.rules, job);
            added.map_err(|error| self.prover.explain(error, format_args!("heap {last}")))?;
        }
        Ok(())
    }

    fn proved_period(&self, job: &Job) -> Result<Option<Period>, Error> {
        shortest_period(self.prover.images(), |period| self.rules.0.heaps_to_prove(period), job)
    }
}

impl<R: HeapRules> Sequence<QuotientMap<R>> {
    #[inline]
    fn is_lost_beside(&self, x: u32, sizes: &[u64]) -> bool {
        let prover = &self.table().prover;
        prover.is_lost(sizes.iter().fold(x, |x, &size| prover.times(self.get(size) as u32, x)))
    }
}

impl<G: Game<State = Heaps>, R: HeapRules> Theory<G> for Sequence<QuotientMap<R>> {
    const CUMULATIVE: bool = true;

    fn cover(&mut self, _: &G, heaps: &Heaps, job: &Job) -> Result<(), Error> {
        self.reach(heaps.largest(), job)
    }

    fn outcome(&self, _: &G, heaps: &Heaps) -> Option<Outcome> {
        let lost = || self.is_lost_beside(IDENTITY, heaps.sizes());
        self.knows(heaps.largest()).then(lost).map(Outcome::loss_if)
    }

    fn winning_successors(
        &self,
        _: &G,
        heaps: &Heaps,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Heaps>>, Error> {
        if !self.knows(heaps.largest()) {
            return Ok(None);
        }
        let QuotientMap { rules, prover } = self.table();
        let elements: Vec<_> = heaps.sizes().iter().map(|&size| self.get(size) as u32).collect();
        let others = prover.cofactors(&elements);
        let wins = |heap: usize, pieces: &[u64]| self.is_lost_beside(others[heap], pieces);
        rules.0.successors_where(heaps, self.period(), wins, at_most, job).map(Some)
    }
}
