//! Saving from time to time during a query.
//!
//! The query is stopped for each save and asked again. It soon gets back to where it was, because
//! what it had proved is still there.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::control::Instant;
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::query::{Query, Question, Workspace};

/// Work lasts at least this many times as long as the save before it.
const WORK_PER_SAVE: u32 = 40;
/// Less work than this is not worth a save.
const LEAST_WORK: Duration = Duration::from_millis(20);

/// Returns the length of the file. A pointer, so that the solver needs no bound for serde.
type Save<G> = fn(Rules<'_, G>, &Workspace<<G as Game>::State>, &Path) -> Result<u64, Error>;

pub(crate) struct Checkpoint<G: Game> {
    path: PathBuf,
    save: Save<G>,
    interval: Duration,
    /// The work before the next save, and how much of that is done.
    wait: Duration,
    unsaved: Duration,
    latest_cost: Duration,
    latest_length: u64,
}

impl<G: Game> Checkpoint<G> {
    #[cfg(feature = "serde")]
    pub(super) fn new(path: PathBuf, save: Save<G>, interval: Duration) -> Self {
        let (interval, none) = (interval.max(LEAST_WORK), Duration::ZERO);
        Self {
            path,
            save,
            interval,
            wait: interval,
            unsaved: none,
            latest_cost: none,
            latest_length: 0,
        }
    }

    pub(crate) fn ask(
        &mut self,
        query: &mut Query<'_, G>,
        question: Question<'_, G>,
    ) -> Result<(), Error> {
        let rules = query.rules;
        loop {
            let began = Instant::now();
            let slice = self.wait.saturating_sub(self.unsaved);
            let answer =
                query.job.attempt(slice, |job| question(&mut Query::new(rules, query.work, job)));
            self.unsaved += began.elapsed();
            let answer = answer?;
            if self.unsaved >= self.wait {
                self.save(rules, query.work)?;
            }
            if answer.is_some() {
                return Ok(());
            }
        }
    }

    /// Saves at the end of a query, unless the work since the last save is small beside a save.
    pub(crate) fn finish(
        &mut self,
        rules: Rules<'_, G>,
        work: &Workspace<G::State>,
    ) -> Result<(), Error> {
        let is_worth_it = self.unsaved >= LEAST_WORK.max(self.latest_cost * WORK_PER_SAVE);
        if is_worth_it { self.save(rules, work) } else { Ok(()) }
    }

    fn save(&mut self, rules: Rules<'_, G>, work: &Workspace<G::State>) -> Result<(), Error> {
        let began = Instant::now();
        let length = (self.save)(rules, work, &self.path)?;
        (self.latest_cost, self.unsaved) = (began.elapsed(), Duration::ZERO);
        // Work that leaves nothing to save starts over each time, so it needs ever longer turns.
        let has_gained = std::mem::replace(&mut self.latest_length, length) != length;
        let wait = if has_gained { self.interval } else { self.wait.saturating_mul(2) };
        self.wait = wait.max(self.latest_cost * WORK_PER_SAVE);
        Ok(())
    }
}
