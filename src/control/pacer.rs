//! Checking the limits from a hot loop.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use super::{Instant, Job};
use crate::error::Error;

/// Calls [`Job::check`] once in so many steps: rarely when steps are fast, always when slow.
pub(crate) struct Pacer<'a> {
    job: &'a Job,
    countdown: u32,
    stride: u32,
    checks: u32,
    last_timed: Option<Instant>,
    positions: u64,
    stop: Option<Error>,
}

impl<'a> Pacer<'a> {
    /// Low, because the steps are a user's code and may turn slow at any moment.
    const LONGEST_STRIDE: u32 = 128;
    /// Reading the clock costs as much as dozens of fast steps, so those are timed less often.
    const CHECKS_UNTIMED: u32 = 16;

    pub(crate) fn new(job: &'a Job) -> Self {
        Self { job, countdown: 2, stride: 2, checks: 0, last_timed: None, positions: 0, stop: None }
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

    /// [`Iterator::any`], with a step for each item.
    ///
    /// The iterator runs the loop itself, since `next` is several times slower on a `chain` or a
    /// `flat_map`. The countdown is the value folded, and so stays in a register.
    #[inline(always)]
    pub(crate) fn any<T>(
        &mut self,
        mut items: impl Iterator<Item = T>,
        mut is_last: impl FnMut(T) -> bool,
    ) -> Result<bool, Error> {
        loop {
            let flow = items.try_fold(
                self.countdown,
                #[inline(always)]
                |left, item| match is_last(item) {
                    true => Break(left),
                    false if left == 1 => Break(0),
                    false => Continue(left - 1),
                },
            );
            let (Break(left @ 1..) | Continue(left)) = flow else {
                self.check()?;
                continue;
            };
            self.countdown = left;
            return Ok(flow.is_break());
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
        )?;
        Ok(())
    }

    #[cold]
    pub(crate) fn check(&mut self) -> Result<(), Error> {
        self.checks = self.checks.wrapping_add(1);
        if self.stride < Self::LONGEST_STRIDE || self.checks.is_multiple_of(Self::CHECKS_UNTIMED) {
            self.adapt();
        }
        self.countdown = self.stride;
        self.job.check()
    }

    fn adapt(&mut self) {
        let now = Instant::now();
        let slow = self.last_timed.is_some_and(|last| now - last > Duration::from_millis(5));
        self.stride = if slow { 1 } else { (self.stride * 2).min(Self::LONGEST_STRIDE) };
        self.last_timed = Some(now);
        // Threads share the counter, so add to it in batches.
        if slow || self.positions >= 256 {
            self.job.add_positions(std::mem::take(&mut self.positions));
        }
    }
}

impl Drop for Pacer<'_> {
    fn drop(&mut self) {
        self.job.add_positions(self.positions);
    }
}
