//! Checking the limits from a hot loop.

use std::time::Duration;

use super::{Instant, Job};
use crate::error::Error;

/// Calls [`Job::check`] once in so many steps: rarely when steps are fast, always when slow.
pub(crate) struct Pacer<'a> {
    job: &'a Job,
    countdown: u32,
    stride: u32,
    last_check: Option<Instant>,
    positions: u64,
    stop: Option<Error>,
}

impl<'a> Pacer<'a> {
    /// Low, because the steps are a user's code and may turn slow at any moment.
    const LONGEST_STRIDE: u32 = 128;

    pub(crate) fn new(job: &'a Job) -> Self {
        Self { job, countdown: 2, stride: 2, last_check: None, positions: 0, stop: None }
    }

    #[inline]
    pub(crate) fn step(&mut self) -> Result<(), Error> {
        self.countdown -= 1;
        if self.countdown == 0 {
            self.check()?;
        }
        Ok(())
    }

    /// [`step`](Self::step) for a loop too hot to carry an error. After `false`, leave the loop and
    /// ask for the [`stop_reason`](Self::stop_reason).
    #[inline]
    pub(crate) fn goes_on(&mut self) -> bool {
        self.countdown -= 1;
        self.countdown != 0 || self.check_quietly()
    }

    #[cold]
    #[inline(never)]
    fn check_quietly(&mut self) -> bool {
        self.stop = self.check().err();
        self.stop.is_none()
    }

    #[inline]
    pub(crate) fn stop_reason(&mut self) -> Result<(), Error> {
        if self.stop.is_none() { Ok(()) } else { self.stop.take().map_or(Ok(()), Err) }
    }

    #[inline]
    pub(crate) fn count_positions(&mut self, positions: u64) {
        self.positions += positions;
    }

    /// [`Iterator::any`] for the hottest loops. It checks the limits only within very long lists.
    ///
    /// `is_last` stays out of the iterator's own methods. Those are often not inlined, and then all
    /// that it holds goes through memory, at twice the cost.
    #[inline(always)]
    pub(crate) fn any<T>(
        &mut self,
        mut items: impl Iterator<Item = T>,
        mut is_last: impl FnMut(T) -> bool,
    ) -> Result<(), Error> {
        const STRIDE: usize = 1 << 14;
        const BATCH: usize = 32;

        if items.size_hint().1.is_some_and(|most| most <= STRIDE) {
            for item in items {
                if is_last(item) {
                    break;
                }
            }
            return Ok(());
        }
        // A list of unknown length is mostly a `flat_map`, whose `next` is slow. Take it in batches,
        // which start small in case the first few items settle the matter.
        let (mut batch, mut listed) = ([const { None }; BATCH], 0);
        loop {
            let wanted = (listed + 4).min(BATCH);
            let filled = items.try_fold(0, |filled, item| {
                batch[filled % BATCH] = Some(item);
                (filled + 1 < wanted).then_some(filled + 1)
            });
            for item in batch[..filled.unwrap_or(wanted)].iter_mut().map_while(Option::take) {
                if is_last(item) {
                    return Ok(());
                }
            }
            if filled.is_some() {
                return Ok(());
            }
            listed += wanted;
            if listed % STRIDE < wanted {
                self.check()?;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn for_each<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut visit: impl FnMut(T),
    ) -> Result<(), Error> {
        self.any(
            items,
            #[inline(always)]
            move |item| {
                visit(item);
                false
            },
        )
    }

    #[cold]
    pub(crate) fn check(&mut self) -> Result<(), Error> {
        let now = Instant::now();
        let slow = self.last_check.is_some_and(|last| now - last > Duration::from_millis(5));
        self.stride = if slow { 1 } else { (self.stride * 2).min(Self::LONGEST_STRIDE) };
        self.countdown = self.stride;
        self.last_check = Some(now);
        // Threads share the counter, so add to it in batches.
        if slow || self.positions >= 256 {
            self.job.add_positions(std::mem::take(&mut self.positions));
        }
        self.job.check()
    }
}

impl Drop for Pacer<'_> {
    fn drop(&mut self) {
        self.job.add_positions(self.positions);
    }
}
