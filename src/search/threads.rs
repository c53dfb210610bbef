//! A depth-first search on several threads.
//!
//! All run the same search over the same memo, and steer around each other's positions.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::depth_first::{DepthFirst, Goal, Halt, Worker};
use crate::control::{Job, Pacer, Workers};
use crate::positions::{Fact, Key, Positions, Slot};

/// More threads than this only repeat each other's work.
const MOST_THREADS: usize = 8;
/// A thread looks at what the others have solved once in this many positions.
const POSITIONS_BETWEEN_LOOKS: u64 = 128;
const CLAIM_PLACES: usize = 1 << 12;

/// Hashes of the positions that some thread is at. Only a hint, so collisions do no harm.
pub(super) struct Claims(Box<[AtomicU32]>);

impl Claims {
    #[inline]
    fn place_and_tag(&self, Key { hash, .. }: Key) -> (&AtomicU32, u32) {
        (&self.0[hash as usize % CLAIM_PLACES], (hash >> 32) as u32 | 1)
    }

    #[inline]
    pub(super) fn set(&self, key: Key, is_claimed: bool) {
        let (place, tag) = self.place_and_tag(key);
        place.store(if is_claimed { tag } else { 0 }, Relaxed);
    }

    #[inline]
    pub(super) fn has(&self, key: Key) -> bool {
        let (place, tag) = self.place_and_tag(key);
        place.load(Relaxed) == tag
    }
}

/// What the threads of one search have in common.
struct Team<'a> {
    job: &'a Job,
    goal: Goal,
    claims: Claims,
    workers: Workers,
    answer: OnceLock<Fact>,
}

impl Team<'_> {
    /// Works until the team is dismissed, or until it has opened about `most` positions.
    fn work(
        &self,
        search: &mut DepthFirst,
        positions: &mut dyn Positions,
        root: Slot,
        most: u64,
    ) -> Result<(), Halt> {
        let mut worker =
            Worker { positions, pacer: Pacer::new(self.job), claims: Some(&self.claims) };
        search.claim_path(0, true, &worker);
        let between_looks = self.job.threshold(POSITIONS_BETWEEN_LOOKS);
        let mut run = || {
            for _ in (0..most.div_ceil(between_looks)).take_while(|_| !self.workers.is_dismissed())
            {
                let found = match search.run(root, self.goal, between_looks, &mut worker)? {
                    None => search.catch_up(&mut worker)?,
                    found => found,
                };
                if let Some(fact) = found {
                    self.answer.get_or_init(|| fact);
                    self.workers.dismiss();
                } else if search.is_very_deep() {
                    return Err(Halt::CalledOff);
                }
            }
            Ok(())
        };
        let result = run();
        result.and(worker.positions.publish().map_err(Halt::Failed))
    }
}

/// Goes on with `lead` for about `most` positions, while other threads help from the root.
pub(super) fn share(
    lead: &mut DepthFirst,
    positions: &mut dyn Positions,
    root: Slot,
    goal: Goal,
    most: u64,
    job: &Job,
) -> Result<Option<Fact>, Halt> {
    let claims = Claims((0..CLAIM_PLACES).map(|_| AtomicU32::new(0)).collect());
    let team = Team { job, goal, claims, workers: Workers::default(), answer: OnceLock::new() };
    let (helpers, mut result) = (job.threads().min(MOST_THREADS) - 1, Ok(()));
    let helping = job.for_helpers();
    positions.fork(helpers, &helping, root, &mut |own, others| {
        let idle =
            Mutex::new(Vec::from_iter(others.into_iter().map(|it| (lead.sibling(&helping), it))));
        let help = || {
            let taken = idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
            taken.map_or(Ok(()), |(mut search, stack)| team.work(&mut search, stack, 0, u64::MAX))
        };
        result = team.workers.run(helpers, || team.work(lead, own, root, most), help);
    })?;
    match team.answer.into_inner() {
        Some(fact) if !matches!(result, Err(Halt::Failed(_))) => Ok(Some(fact)),
        _ => result.map(|()| None),
    }
}
