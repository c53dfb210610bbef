//! One level of retrograde analysis, and the step to the next.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, TryLockError};

use crossbeam_utils::Backoff;

use super::backwards::Backwards;
use super::cells::View;
use crate::control::{Job, Pacer, Reservation, Workers};
use crate::error::Error;

/// The words of a frontier that a thread takes at a time.
const WORDS: usize = 32;
/// The moves that a thread gathers before it passes them on.
const BATCH: usize = 1 << 13;

/// The positions of one level, in a quarter of a byte for each position of the space.
pub(super) struct Frontier {
    bits: Vec<u64>,
    /// The words that are not zero.
    used: Vec<usize>,
    _memory: Reservation,
}

impl Frontier {
    pub(super) fn new(size: usize, job: &Job) -> Result<Self, Error> {
        let (mut bits, mut used, mut memory) = (Vec::new(), Vec::new(), job.reservation());
        job.resize(&mut bits, size.div_ceil(64), 0, &mut memory)?;
        memory.make_room(&mut used, bits.len())?;
        Ok(Self { bits, used, _memory: memory })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    /// The condition comes at random, so nothing branches on it alone.
    #[inline(always)]
    pub(super) fn insert_if(&mut self, condition: bool, index: usize) {
        let word = &mut self.bits[index / 64];
        if *word < u64::from(condition) {
            self.used.push(index / 64);
        }
        *word |= u64::from(condition) << (index % 64);
    }

    /// In ascending order, neighbours tend to touch the same memory.
    fn sort(&mut self) {
        if self.used.len() > self.bits.len() / 16 {
            self.used.clear();
            self.used.extend((0..self.bits.len()).filter(|&at| self.bits[at] != 0));
        } else {
            self.used.sort_unstable();
        }
    }
}

/// Passing one level's results back.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) cells: View<'a>,
    /// That of the next level.
    pub(super) code: u64,
    /// Whether one move to this level decides a position, as a move to a loss does.
    pub(super) decides: bool,
}

impl Step<'_> {
    /// Takes in a move of each of `origins` to this level. Open and decided positions come at
    /// random, so this has no branch.
    pub(super) fn offer(self, origins: &[usize], next: &mut Frontier) {
        for &from in origins {
            let code = self.cells.get(from);
            let is_open = code & 1 == 0;
            let decided = is_open & (self.decides | (code <= 2));
            let counted = code.wrapping_sub(2 * u64::from(is_open));
            self.cells.set(from, select_unpredictable(decided, self.code, counted));
            next.insert_if(decided, from);
        }
    }

    /// Those of `origins` that are undecided. This needs no lock, and brings their cells to hand.
    fn still_open(self, origins: &mut [usize]) -> &[usize] {
        let mut kept = 0;
        for at in 0..origins.len() {
            origins[kept] = origins[at];
            kept += usize::from(self.cells.get(origins[at]) & 1 == 0);
        }
        &origins[..kept]
    }

    /// Empties `current` and fills `next`. All threads list moves, and one at a time offers them.
    pub(super) fn run(
        self,
        backwards: &impl Backwards,
        current: &mut Frontier,
        next: &mut Frontier,
        job: &Job,
    ) -> Result<(), Error> {
        current.sort();
        let (next, claimed) = (Mutex::new(next), AtomicUsize::new(0));
        let pass_on = |origins: &mut Vec<usize>| {
            let (open, backoff) = (self.still_open(origins), Backoff::new());
            // The lock is held for less time than a sleeping thread takes to wake.
            loop {
                match next.try_lock() {
                    Ok(mut next) => break self.offer(open, &mut next),
                    Err(TryLockError::WouldBlock) => backoff.snooze(),
                    Err(TryLockError::Poisoned(_)) => break,
                }
            }
            origins.clear();
        };
        let start = |_| (Vec::new(), Pacer::new(job));
        Workers::share(job, start, |(origins, pacer), _| {
            let words = current.used.chunks(WORDS).nth(claimed.fetch_add(1, Relaxed));
            gather(backwards, current, words.unwrap_or_default(), origins, pacer, &pass_on)?;
            pass_on(origins);
            Ok::<_, Error>(words.is_some())
        })?;
        current.used.drain(..).for_each(|at| current.bits[at] = 0);
        Ok(())
    }
}

#[inline(never)]
fn gather(
    backwards: &impl Backwards,
    level: &Frontier,
    words: &[usize],
    origins: &mut Vec<usize>,
    pacer: &mut Pacer<'_>,
    pass_on: &dyn Fn(&mut Vec<usize>),
) -> Result<(), Error> {
    for &at in words {
        let mut word = level.bits[at];
        while word != 0 {
            pacer.step()?;
            backwards.each(
                64 * at + word.trailing_zeros() as usize,
                pacer,
                #[inline(always)]
                |from| {
                    if origins.len() == BATCH {
                        pass_on(origins);
                    }
                    origins.push(from);
                },
            )?;
            word &= word - 1;
        }
    }
    Ok(())
}
