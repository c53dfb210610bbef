//! The quotient of more and more heaps, proved at each step.

use std::fmt::Display;

use super::bits;
use super::monoid::{IDENTITY, Monoid, Options, Sum};
use super::n_check::NCheck;
use super::repair::{extended, repaired, unsteady};
use super::table::Table;
use crate::control::Job;
use crate::error::Error;

/// A quotient that has passed both checks for all sums of the heaps so far.
pub(crate) struct Prover {
    table: Table,
    n_check: NCheck,
    /// The order of the latest candidate for the next heap.
    candidate_order: Option<usize>,
}

impl Prover {
    pub(crate) fn new(job: &Job) -> Result<Self, Error> {
        let table = Table::new(Monoid::trivial(), Vec::new(), job)?;
        Ok(Self { n_check: NCheck::new(&table, |_| true, job)?, table, candidate_order: None })
    }

    pub(crate) fn order(&self) -> usize {
        self.table.order()
    }

    /// The element of each heap. Adding a heap may number the elements anew.
    #[inline]
    pub(crate) fn images(&self) -> &[u32] {
        &self.table.images
    }

    #[inline]
    pub(crate) fn times(&self, x: u32, y: u32) -> u32 {
        self.table.times(x, y)
    }

    #[inline]
    pub(crate) fn is_lost(&self, x: u32) -> bool {
        self.table.monoid.lost[x as usize]
    }

    /// For each of `factors`, the product of all the others.
    pub(crate) fn cofactors(&self, factors: &[u32]) -> Vec<u32> {
        let mut others = vec![IDENTITY; factors.len()];
        let (mut before, mut after) = (IDENTITY, IDENTITY);
        for (first, last) in (0..factors.len()).zip((0..factors.len()).rev()) {
            others[first] = self.times(others[first], before);
            others[last] = self.times(others[last], after);
            (before, after) =
                (self.times(before, factors[first]), self.times(after, factors[last]));
        }
        others
    }

    pub(super) fn into_parts(self) -> (Monoid, Vec<u32>) {
        (self.table.monoid, self.table.images)
    }

    /// Adds to a limit error how far the work got. `last` names the last heap that is proved.
    pub(crate) fn explain(&self, error: Error, last: impl Display) -> Error {
        let proved =
            format!("the misère quotient is proved up to {last}, with order {}", self.order());
        let note = match self.candidate_order {
            Some(order) => {
                format!("{proved}; the next has a candidate of order {order} and may be infinite")
            }
            None => proved,
        };
        match error {
            Error::TooLarge(cause) => Error::TooLarge(format!("{cause}; {note}")),
            error => error.with_note(note),
        }
    }

    /// Adds the next heap. After an error the quotient is as it was.
    pub(crate) fn add(&mut self, options: &impl Options, job: &Job) -> Result<(), Error> {
        let option_images = self.table.option_images(self.images().len(), options, job)?;
        self.add_with(&option_images, options, job)
    }

    /// [`add`](Self::add), for a caller who knows which elements the heap's options have.
    pub(super) fn add_with(
        &mut self,
        option_images: &[bool],
        options: &impl Options,
        job: &Job,
    ) -> Result<(), Error> {
        self.candidate_order = None;
        self.table.make_room_for_a_heap()?;
        match self.fitting_element(option_images, job)? {
            Some(element) => self.table.images.push(element),
            None => *self = self.enlarged(options, job)?,
        }
        Ok(())
    }

    /// An element with which the next heap passes both checks. The N-check then includes it.
    fn fitting_element(&mut self, option_images: &[bool], job: &Job) -> Result<Option<u32>, Error> {
        let Self { table, n_check, .. } = self;
        let Some(won) = table.won_beside(option_images) else { return Ok(Some(IDENTITY)) };
        for x in 0..table.order() {
            if bits::first_common(table.lost_beside(x), &won).is_some() {
                continue;
            }
            let unexplained = table.unexplained(x, &won);
            if !n_check.fails_at_once(x, &unexplained)
                && n_check.add(table.images.len(), x, &unexplained, table, job)?.is_none()
            {
                return Ok(Some(x as u32));
            }
        }
        Ok(None)
    }

    fn enlarged(&mut self, options: &impl Options, job: &Job) -> Result<Self, Error> {
        let mut table = extended(&self.table, options, job)?;
        loop {
            self.candidate_order = Some(table.order());
            let suspects = suspects(&table, options, job)?;
            let mut n_check = NCheck::new(&table, |x| suspects[x], job)?;
            let Some(failure) = least_failure(&table, &mut n_check, options, job)? else { break };
            drop(n_check);
            table = repaired(&table, &failure, options, job)?;
        }
        // Later heaps need the pairs of all elements.
        let mut n_check = NCheck::new(&table, |_| true, job)?;
        match least_failure(&table, &mut n_check, options, job)? {
            None => Ok(Self { table, n_check, candidate_order: None }),
            Some(_) => Err(unsteady()),
        }
    }
}

/// The elements that a sum can have if it fails the N-check. They are few: the sums of the earlier
/// heaps are right, so it holds the last heap, and no move there wins it.
fn suspects(table: &Table, options: &impl Options, job: &Job) -> Result<Vec<bool>, Error> {
    let (heap, mut suspects) = (table.images.len() - 1, vec![false; table.order()]);
    let x = table.images[heap] as usize;
    if let Some(won) = table.won_beside(&table.option_images(heap, options, job)?) {
        for z in bits::elements(table.unexplained(x, &won).into_iter()) {
            suspects[table.row(x)[z] as usize] = true;
        }
    }
    Ok(suspects)
}

/// The least sum that is called lost and has a winning move, or is called won and has none.
fn least_failure(
    table: &Table,
    n_check: &mut NCheck,
    options: &impl Options,
    job: &Job,
) -> Result<Option<Sum>, Error> {
    let (mut p_failure, mut n_failure) = (None, None);
    for (heap, &x) in table.images.iter().enumerate() {
        job.check()?;
        let Some(won) = table.won_beside(&table.option_images(heap, options, job)?) else {
            continue;
        };
        if let Some(z) = bits::first_common(table.lost_beside(x as usize), &won) {
            let mut sum = table.monoid.least_sum(z as u32);
            sum.insert(sum.partition_point(|&other| other > heap), heap);
            p_failure = p_failure.into_iter().chain([sum]).min();
        }
        if n_failure.is_none() {
            let unexplained = table.unexplained(x as usize, &won);
            n_failure = n_check.add(heap, x as usize, &unexplained, table, job)?;
        }
    }
    Ok(p_failure.into_iter().chain(n_failure).min())
}
