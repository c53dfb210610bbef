//! A heap game from a closure.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use super::moves::Leave;
use super::position::Heaps;
use super::quotient_map::QuotientMap;
use super::rules::{HeapRules, Successors};
use super::sequence::{HeapTable, Period, Sequence, stored};
use super::value_engine::ValueEngine;
use crate::control::{Job, Limits, Reservation};
use crate::error::{Error, abridged};
use crate::game::{Engine, Game, NamedMoves};
use crate::misere::Race;
use crate::values::{Nimber, Play};

/// A game in which a move replaces one heap by any number of others, as a closure says.
///
/// It gets value tables, sums, named moves and misère quotients, as an [`Octal`](super::Octal)
/// game does, but no period is proved. Tables need each piece to be smaller than its heap. With
/// other rules, queries go to the search.
///
/// ```
/// use impartial::Solver;
/// use impartial::games::heaps::HeapGame;
///
/// // Lasker's Nim: take stones from a heap, or break it in two.
/// let lasker = HeapGame::new(|n| {
///     (0..n).map(|left| [left, 0]).chain((1..=n / 2).map(move |piece| [piece, n - piece]))
/// });
/// assert_eq!(lasker.values(8)?, [0, 1, 2, 4, 3, 5, 6, 8, 7].map(Into::into));
/// let winning = Solver::new(lasker).winning_moves(&"1+2+3".parse()?)?;
/// assert_eq!(winning[0].to_string(), "replace heap 2 with 1,2");
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone)]
pub struct HeapGame(Arc<dyn Fn(u64) -> Replacements + Send + Sync>);

type Replacements = Box<dyn Iterator<Item = Heaps>>;

impl HeapGame {
    /// The game in which `replacements(n)` lists the ways to replace a heap of `n` stones.
    ///
    /// Each way is a list of sizes in any order, where 0 stands for no heap. Ways may repeat. An
    /// empty heap has no move, so `n` is at least 1.
    pub fn new<I>(replacements: impl Fn(u64) -> I + Send + Sync + 'static) -> Self
    where
        I: IntoIterator<Item: IntoIterator<Item = u64>, IntoIter: 'static>,
    {
        Self(Arc::new(move |size| {
            Box::new(replacements(size).into_iter().map(|pieces| Heaps::new(pieces).sorted()))
        }))
    }

    /// The Grundy values of the heaps `0..=max_heap`, under normal play.
    pub fn values(&self, max_heap: u64) -> Result<Vec<Nimber>, Error> {
        self.values_with_limits(max_heap, &Limits::default())
    }

    /// [`values`](Self::values) under other limits than the default.
    pub fn values_with_limits(&self, max_heap: u64, limits: &Limits) -> Result<Vec<Nimber>, Error> {
        Sequence::new(Values::new(self.clone())).into_values(max_heap, limits)
    }

    fn replacements(&self, size: u64) -> Replacements {
        if size == 0 { Box::new(std::iter::empty()) } else { self.0(size) }
    }
}

impl fmt::Debug for HeapGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeapGame").finish_non_exhaustive()
    }
}

impl Game for HeapGame {
    type State = Heaps;

    fn successors(&self, heaps: &Heaps) -> impl Iterator<Item = Heaps> {
        heaps.sizes().iter().enumerate().flat_map(move |(heap, &size)| {
            self.replacements(size).map(move |left| heaps.replaced(heap, left.sizes()))
        })
    }

    fn write_position(&self, state: &Heaps, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{state}")
    }

    fn heap_bytes(&self, heaps: &Heaps) -> usize {
        heaps.heap_bytes()
    }

    fn canonical(&self, heaps: Heaps) -> Heaps {
        heaps.sorted()
    }

    fn parts(&self, heaps: &Heaps) -> Option<impl Iterator<Item = Heaps>> {
        (heaps.sizes().len() > 1).then(|| heaps.components())
    }

    fn components(&self, heaps: &Heaps) -> Option<impl Iterator<Item = Heaps>> {
        Some(heaps.components())
    }

    fn size(&self, heaps: &Heaps) -> u64 {
        heaps.stones()
    }

    fn engine(&self, play: Play) -> Option<Box<dyn Engine<Heaps>>> {
        let rules = self.clone();
        Some(match play {
            Play::Normal => {
                Box::new(TableOrSearch(ValueEngine::new(rules.clone(), Values::new(rules))))
            }
            Play::Misere => Box::new(Race::new(self.clone(), move |job| {
                QuotientMap::sequence(rules.clone(), job)
            })),
        })
    }
}

impl NamedMoves for HeapGame {
    type Move = Leave;

    fn moves(&self, heaps: &Heaps) -> impl Iterator<Item = Leave> {
        heaps.sizes().iter().enumerate().flat_map(|(heap, &size)| {
            let mut listed = HashSet::new();
            let distinct = self.replacements(size).filter(move |left| listed.insert(left.clone()));
            distinct.map(move |left| Leave { heap, left })
        })
    }

    fn apply(&self, heaps: &Heaps, leave: &Leave) -> Result<Heaps, Error> {
        let (size, wanted) = (heaps.size_of_heap(leave.heap)?, leave.left.clone().sorted());
        if !self.replacements(size).any(|left| left == wanted) {
            let leave = abridged(format_args!("{leave}"));
            return Err(Error::IllegalMove(format!(
                "cannot {leave}, from {size} stones; leave what the rules allow"
            )));
        }
        Ok(heaps.replaced(leave.heap, wanted.sizes()))
    }

    fn apply_listed(&self, heaps: &Heaps, leave: &Leave) -> Result<Heaps, Error> {
        heaps.size_of_heap(leave.heap)?;
        Ok(heaps.replaced(leave.heap, leave.left.sizes()))
    }

    fn summands(
        &self,
        heaps: &Heaps,
    ) -> Option<impl Iterator<Item = (Heaps, impl Fn(Leave) -> Leave)>> {
        let sizes = heaps.sizes().iter().enumerate();
        Some(sizes.map(|(heap, &size)| (Heaps::from(size), move |chosen| Leave { heap, ..chosen })))
    }

    fn moves_toward(&self, from: &Heaps, to: &Heaps) -> impl Iterator<Item = Leave> {
        let (from, to) = (from.sizes(), to.sizes());
        // The heaps before and after the one replaced stay as they are.
        let before = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let after = from.iter().rev().zip(to.iter().rev()).take_while(|(a, b)| a == b).count();
        (from.len().saturating_sub(after + 1)..from.len().min(before + 1)).filter_map(move |heap| {
            let left = to.get(heap..(heap + to.len() + 1).checked_sub(from.len())?)?;
            let left = self.replacements(from[heap]).find(|allowed| allowed.sizes() == left)?;
            Some(Leave { heap, left })
        })
    }
}

impl HeapRules for HeapGame {
    fn options(&self, size: u64, mut visit: impl FnMut(&[u64]), job: &Job) -> Result<(), Error> {
        for (step, left) in (0u64..).zip(self.replacements(size)) {
            if step % 256 == 0 {
                job.check()?;
            }
            if left.largest() >= size {
                return Err(Error::InvalidRules(format!(
                    "a heap of {size} can leave one of {}; a table needs every piece to be smaller",
                    left.largest()
                )));
            }
            visit(left.sizes());
        }
        job.check()
    }

    fn heaps_to_prove(&self, _: Period) -> Option<u64> {
        None
    }

    fn successors_where(
        &self,
        heaps: &Heaps,
        _: Option<Period>,
        wanted: impl Fn(usize, &[u64]) -> bool,
        at_most: usize,
        job: &Job,
    ) -> Result<Vec<Heaps>, Error> {
        let mut found = Successors::new(heaps, at_most, job)?;
        'heaps: for (heap, &size) in heaps.sizes().iter().enumerate() {
            let mut listed = HashSet::new();
            for (step, left) in (0u64..).zip(self.replacements(size)) {
                if step % 256 == 0 {
                    job.check()?;
                }
                if wanted(heap, left.sizes())
                    && listed.insert(left.clone())
                    && found.add(heap, left.sizes())?
                {
                    break 'heaps;
                }
            }
        }
        Ok(found.into_list())
    }
}

struct Values {
    game: HeapGame,
    values: Vec<u32>,
    /// For each nim-sum of values so far, the latest listing of options that had it.
    seen_in: Vec<u64>,
    listings: u64,
    memory: Option<Reservation>,
}

impl Values {
    fn new(game: HeapGame) -> Self {
        Self { game, values: Vec::new(), seen_in: vec![0], listings: 0, memory: None }
    }
}

impl HeapTable for Values {
    fn len(&self) -> u64 {
        self.values.len() as u64
    }

    fn get(&self, heap: u64) -> u64 {
        self.values[heap as usize].into()
    }

    fn admit(&self, len: u64, job: &Job) -> Result<(), Error> {
        job.admit(len.saturating_sub(self.values.capacity() as u64), size_of::<u32>())
    }

    fn extend(&mut self, len: u64, job: &Job) -> Result<(), Error> {
        let Self { game, values, seen_in, listings, memory } = self;
        let memory = memory.get_or_insert_with(|| job.reservation());
        for heap in values.len() as u64..len {
            *listings += 1;
            let nim_sum = |pieces: &[u64]| pieces.iter().fold(0, |x, &n| x ^ values[n as usize]);
            game.options(heap, |pieces| seen_in[nim_sum(pieces) as usize] = *listings, job)?;
            let value = seen_in.iter().take_while(|&seen| seen == listings).count();
            if value == seen_in.len() {
                memory.make_room(seen_in, value)?;
                seen_in.resize(2 * value, 0);
            }
            memory.push(values, stored(value)?)?;
        }
        Ok(())
    }

    fn proved_period(&self, _: &Job) -> Result<Option<Period>, Error> {
        Ok(None)
    }
}

/// Leaves to the search what no table holds: heaps that grow, and huge ones that may have few moves.
struct TableOrSearch(ValueEngine<HeapGame, Values>);

fn unless_no_table<T>(answer: Result<Option<T>, Error>) -> Result<Option<T>, Error> {
    match answer {
        Err(Error::InvalidRules(_) | Error::MemoryLimit { .. }) => Ok(None),
        answer => answer,
    }
}

impl Engine<Heaps> for TableOrSearch {
    fn grundy(&mut self, heaps: &Heaps, job: &Job) -> Result<Option<Nimber>, Error> {
        unless_no_table(self.0.grundy(heaps, job))
    }

    fn successors_with_grundy(
        &mut self,
        heaps: &Heaps,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Heaps>>, Error> {
        match self.grundy(heaps, job)? {
            Some(_) => self.0.successors_with_grundy(heaps, value, at_most, job),
            None => Ok(None),
        }
    }
}
