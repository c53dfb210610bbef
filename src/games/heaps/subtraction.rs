//! Subtraction games.

use std::fmt;
use std::str::FromStr;

use super::sequence::{Period, Recurrence, Sequence, stored};
use crate::control::{Job, Limits, Reservation};
use crate::error::Error;
use crate::game::{Engine, Game, NamedMoves};
use crate::games::support::text::{Text, serde_as_text, write_list};
use crate::values::{Nimber, Play};

/// One heap, from which a move takes a number of stones in a fixed set. As text: `{2,3}`.
///
/// The values always become periodic, and large heaps are answered through the proved period.
///
/// ```
/// use impartial::Solver;
/// use impartial::games::{Period, Subtraction};
///
/// let game = Subtraction::new([2, 3])?;
/// assert_eq!(game.period(100)?, Some(Period { preperiod: 0, period: 5 }));
/// assert_eq!(Solver::new(game).winning_moves(&1_000_000_000_000_000_002)?, [2]);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subtraction {
    /// Ascending and distinct.
    amounts: Vec<u64>,
}

impl Subtraction {
    /// The game in which a move takes one of `amounts`. With none there are no moves; 0 is an error.
    pub fn new(amounts: impl IntoIterator<Item = u64>) -> Result<Self, Error> {
        let mut amounts: Vec<u64> = amounts.into_iter().collect();
        amounts.sort_unstable();
        amounts.dedup();
        if amounts.first() == Some(&0) {
            return Err(Error::InvalidRules(
                "taking 0 stones is no move; leave 0 out of the set".into(),
            ));
        }
        Ok(Self { amounts })
    }

    /// The Grundy values of the heaps `0..=max_heap`, under normal play.
    pub fn values(&self, max_heap: u64) -> Result<Vec<Nimber>, Error> {
        self.values_with_limits(max_heap, &Limits::default())
    }

    /// [`values`](Self::values) under other limits than the default.
    pub fn values_with_limits(&self, max_heap: u64, limits: &Limits) -> Result<Vec<Nimber>, Error> {
        Sequence::new(self.clone()).into_values(max_heap, limits)
    }

    /// The period, if the heaps up to `max_heap` prove one. It stops computing once they do.
    ///
    /// A period is proved when it holds for as many heaps in a row as the largest amount.
    pub fn period(&self, max_heap: u64) -> Result<Option<Period>, Error> {
        self.period_with_limits(max_heap, &Limits::default())
    }

    /// [`period`](Self::period) under other limits than the default.
    pub fn period_with_limits(
        &self,
        max_heap: u64,
        limits: &Limits,
    ) -> Result<Option<Period>, Error> {
        Sequence::new(self.clone()).into_period(max_heap, limits)
    }

    fn amounts_up_to(&self, heap: u64) -> &[u64] {
        &self.amounts[..self.amounts.partition_point(|&amount| amount <= heap)]
    }
}

impl Recurrence for Subtraction {
    type Value = u32;

    fn extend(
        &mut self,
        values: &mut Vec<u32>,
        len: usize,
        _: &mut Reservation,
        job: &Job,
    ) -> Result<(), Error> {
        // The last heap that had an option of each value. No value exceeds the number of moves.
        let mut seen_at = vec![usize::MAX; self.amounts.len() + 1];
        let stride = ((1 << 16) / seen_at.len()).max(1).next_power_of_two();
        for heap in values.len()..len {
            if heap & (stride - 1) == 0 {
                job.check()?;
            }
            for &amount in self.amounts_up_to(heap as u64) {
                seen_at[values[heap - amount as usize] as usize] = heap;
            }
            values.push(stored(seen_at.iter().take_while(|&&seen| seen == heap).count())?);
        }
        Ok(())
    }

    fn values_to_prove(&self, Period { preperiod, period }: Period) -> Option<u64> {
        (preperiod + period).checked_add(self.amounts.last().copied().unwrap_or(1))
    }
}

/// A table of this many heaps is cheap. It needs as many as the largest amount to prove a period.
const CHEAP_TABLE: u64 = 1 << 20;

struct TableEngine {
    game: Subtraction,
    /// How many of the amounts it covers, their common divisor, and the values in that unit.
    table: Option<(usize, u64, Sequence<Subtraction>)>,
}

impl Engine<u64> for TableEngine {
    fn grundy(&mut self, &heap: &u64, job: &Job) -> Result<Option<Nimber>, Error> {
        let amounts = self.game.amounts_up_to(heap.max(CHEAP_TABLE));
        self.table.take_if(|(covered, ..)| *covered != amounts.len());
        let (_, unit, sequence) = self.table.get_or_insert_with(|| {
            let unit = amounts.iter().copied().reduce(num_integer::gcd).unwrap_or(1);
            let scaled =
                Subtraction { amounts: amounts.iter().map(|taken| taken / unit).collect() };
            (amounts.len(), unit, Sequence::new(scaled))
        });
        // A few huge moves reach far fewer positions than the table would hold.
        if heap / *unit > 256 * CHEAP_TABLE
            && amounts.first().is_some_and(|least| heap / least < 256)
        {
            return Ok(None);
        }
        sequence.reach(heap / *unit, job)?;
        Ok(Some(sequence.get(heap / *unit)))
    }
}

impl Game for Subtraction {
    type State = u64;

    fn successors(&self, &heap: &u64) -> impl Iterator<Item = u64> {
        self.amounts_up_to(heap).iter().map(move |amount| heap - amount)
    }

    fn size(&self, &heap: &u64) -> u64 {
        heap
    }

    fn reachable_at_least(&self, heap: &u64) -> u64 {
        self.amounts.first().map_or(0, |least| heap / least)
    }

    fn engine(&self, _: Play) -> Option<Box<dyn Engine<u64>>> {
        Some(Box::new(TableEngine { game: self.clone(), table: None }))
    }
}

impl NamedMoves for Subtraction {
    type Move = u64;

    fn moves(&self, &heap: &u64) -> impl Iterator<Item = u64> {
        self.amounts_up_to(heap).iter().copied()
    }

    fn apply(&self, &heap: &u64, amount: &u64) -> Result<u64, Error> {
        match self.amounts_up_to(heap).binary_search(amount) {
            Ok(_) => Ok(heap - amount),
            Err(_) => Err(Error::IllegalMove(format!(
                "cannot take {amount} from {heap}; take an amount in the game's set, at most the heap"
            ))),
        }
    }
}

impl fmt::Display for Subtraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        write_list(f, &self.amounts)?;
        f.write_str("}")
    }
}

impl FromStr for Subtraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(Text::rules(text, "the amounts that may be taken, as in {2,3}").list()?)
    }
}

serde_as_text!(Subtraction);
