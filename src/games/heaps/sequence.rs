//! The Grundy values of single heaps, computed until a theorem proves that they repeat.

use crate::control::{Job, Limits, Reservation};
use crate::error::Error;
use crate::values::Nimber;

/// The proved, minimal period of a game's values: G(n + period) = G(n) for all n ≥ preperiod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Period {
    /// The first heap from which the values repeat.
    pub preperiod: u64,
    /// The length of the repeating part.
    pub period: u64,
}

/// How each heap's value follows from those of smaller heaps.
pub(super) trait Recurrence {
    /// How the table stores a value. A narrower type is faster.
    type Value: Copy + Eq + Into<u64>;

    /// Appends values until there are `len`, for which there is room.
    fn extend(
        &mut self,
        values: &mut Vec<Self::Value>,
        len: usize,
        memory: &mut Reservation,
        job: &Job,
    ) -> Result<(), Error>;

    /// How many values must fit `period` to prove it. `None` if no theorem applies.
    fn values_to_prove(&self, period: Period) -> Option<u64>;
}

pub(super) struct Sequence<R: Recurrence> {
    recurrence: R,
    values: Vec<R::Value>,
    /// The number of values when a period was last looked for.
    searched: usize,
    period: Option<Period>,
    memory: Option<Reservation>,
}

impl<R: Recurrence> Sequence<R> {
    pub(super) fn new(recurrence: R) -> Self {
        Self { recurrence, values: Vec::new(), searched: 0, period: None, memory: None }
    }

    pub(super) fn period(&self) -> Option<Period> {
        self.period
    }

    /// The value of a heap that `reach` has reached.
    #[inline]
    pub(super) fn get(&self, heap: u64) -> Nimber {
        let index = match self.period {
            Some(Period { preperiod, period }) if heap >= self.values.len() as u64 => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        Nimber::new(self.values[index as usize].into())
    }

    /// Computes values until that of `heap` is known, by the table or by a period.
    pub(super) fn reach(&mut self, heap: u64, job: &Job) -> Result<(), Error> {
        let wanted = usize::try_from(heap).unwrap_or(usize::MAX).saturating_add(1);
        let soonest = self.recurrence.values_to_prove(Period { preperiod: 0, period: 1 });
        if self.period.is_none() {
            let needed = soonest.unwrap_or(u64::MAX).min(wanted as u64);
            job.admit(needed.saturating_sub(self.values.capacity() as u64), size_of::<R::Value>())?;
        }
        while self.period.is_none() && self.values.len() < wanted {
            // Looking takes linear time, so do it each time the table has grown by an eighth.
            let next_search = self.searched + self.searched / 8 + 16;
            let (known, len) = (self.values.len(), next_search.min(wanted));
            let memory = self.memory.get_or_insert_with(|| job.reservation());
            memory.make_room(&mut self.values, len - known)?;
            self.recurrence.extend(&mut self.values, len, memory, job)?;
            job.add_positions((len - known) as u64);
            if len == next_search {
                self.search(job)?;
            }
        }
        Ok(())
    }

    /// Looks for the shortest period that the values so far prove.
    ///
    /// Every period is a multiple of the least and starts where that does, so the first is minimal.
    fn search(&mut self, job: &Job) -> Result<(), Error> {
        let (values, len) = (&self.values[..], self.values.len());
        let proves = |period| {
            self.recurrence.values_to_prove(period).is_some_and(|needed| needed <= len as u64)
        };
        if proves(Period { preperiod: 0, period: 1 }) {
            // The Z algorithm, from the end: `matched[p]` of the last values equal those p earlier.
            let (mut matched, mut memory) = (Vec::new(), job.reservation());
            job.resize(&mut matched, len, 0usize, &mut memory)?;
            let (mut start, mut end) = (0, 0);
            for period in 1..len {
                let mut run =
                    if period < end { matched[period - start].min(end - period) } else { 0 };
                while period + run < len && values[len - 1 - run] == values[len - 1 - run - period]
                {
                    run += 1;
                }
                matched[period] = run;
                if period + run > end {
                    (start, end) = (period, period + run);
                }
                let candidate =
                    Period { preperiod: (len - period - run) as u64, period: period as u64 };
                if proves(candidate) {
                    self.period = Some(candidate);
                    break;
                }
                if period % (1 << 16) == 0 {
                    job.check()?;
                }
            }
        }
        self.searched = len;
        Ok(())
    }

    pub(super) fn into_values(
        mut self,
        max_heap: u64,
        limits: &Limits,
    ) -> Result<Vec<Nimber>, Error> {
        let job = Job::new(limits);
        let (mut values, mut memory) = (Vec::new(), job.reservation());
        memory.make_room(
            &mut values,
            usize::try_from(max_heap).unwrap_or(usize::MAX).saturating_add(1),
        )?;
        self.reach(max_heap, &job)?;
        for heap in 0..=max_heap {
            if heap % (1 << 16) == 0 {
                job.check()?;
            }
            values.push(self.get(heap));
        }
        Ok(values)
    }

    pub(super) fn into_period(
        mut self,
        max_heap: u64,
        limits: &Limits,
    ) -> Result<Option<Period>, Error> {
        let job = Job::new(limits);
        self.reach(max_heap, &job)?;
        if self.period.is_none() {
            self.search(&job)?;
        }
        Ok(self.period)
    }
}

/// A value as the table stores it.
pub(super) fn stored<Value: TryFrom<usize>>(value: usize) -> Result<Value, Error> {
    value.try_into().map_err(|_| {
        Error::TooLarge(format!("a heap or its value reaches {value}, more than the table stores; ask about a smaller heap"))
    })
}
