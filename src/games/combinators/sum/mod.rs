//! Positions played side by side. A move is a move in any one of them.
//!
//! Under normal play each part is solved alone, by its own game's fastest method, and the values
//! are nim-summed. Misère play and parts that can repeat take a search of the whole sum.

mod misere;

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::control::{Job, allocation_bytes};
use crate::error::{Error, unless_cyclic};
use crate::game::{Engine, Game, NamedMoves};
use crate::solver::Solver;
use crate::values::{Nimber, Outcome, Play};

/// Two games side by side. Nest it for more.
///
/// ```
/// use impartial::games::Sum;
/// use impartial::games::sum::Side::{Left, Right};
/// use impartial::{Chomp, Divisor, Ferguson, Solver};
///
/// let game = Sum::new(Chomp, Sum::new(Ferguson, Divisor));
/// // The values are 2, 1 and 4.
/// let position = ("2x2".parse()?, ("1,2".parse()?, "5".parse()?));
/// let winning = Solver::new(game).winning_moves(&position)?;
/// assert!(matches!(winning[..], [Right(Right(_)), ..]));
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sum<A, B>(Arc<A>, Arc<B>);

/// A move of a [`Sum`], and the part that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side<A, B> {
    /// A move in the first game.
    Left(A),
    /// A move in the second game.
    Right(B),
}

/// Any number of positions of one game, side by side.
///
/// ```
/// use impartial::games::SumOf;
/// use impartial::games::chomp::Bite;
/// use impartial::games::sum::InPart;
/// use impartial::{Chomp, winning_moves};
///
/// let boards = vec!["1x2".parse()?, "1x4".parse()?];
/// let winning = InPart { part: 1, chosen: Bite { row: 1, column: 3 } };
/// assert_eq!(winning_moves::<SumOf<Chomp>>(boards)?, [winning]);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SumOf<G>(Arc<G>);

/// A move of a [`SumOf`], and the part that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct InPart<M> {
    /// The index of the part, from 0.
    pub part: usize,
    /// The move there.
    pub chosen: M,
}

impl<A: Display, B: Display> Display for Side<A, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Left(chosen) => write!(f, "left: {chosen}"),
            Self::Right(chosen) => write!(f, "right: {chosen}"),
        }
    }
}

impl<M: Display> Display for InPart<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "part {}: {}", self.part, self.chosen)
    }
}

impl<A, B> Sum<A, B> {
    /// The sum of `left` and `right`.
    pub fn new(left: A, right: B) -> Self {
        Self(Arc::new(left), Arc::new(right))
    }
}

impl<A: Game + Send + 'static, B: Game + Send + 'static> Game for Sum<A, B> {
    type State = (A::State, B::State);

    const KNOWS_MISERE: bool = true;

    fn successors(&self, (a, b): &Self::State) -> impl Iterator<Item = Self::State> {
        let left = self.0.successors(a).map(|a| (a, b.clone()));
        left.chain(self.1.successors(b).map(|b| (a.clone(), b)))
    }

    fn heap_bytes(&self, (a, b): &Self::State) -> usize {
        allocation_bytes(self.0.heap_bytes(a)) + self.1.heap_bytes(b)
    }

    fn canonical(&self, (a, b): Self::State) -> Self::State {
        (self.0.canonical(a), self.1.canonical(b))
    }

    fn size(&self, (a, b): &Self::State) -> u64 {
        self.0.size(a).saturating_add(self.1.size(b))
    }

    fn reachable_at_least(&self, (a, b): &Self::State) -> u64 {
        self.0.reachable_at_least(a).max(1).saturating_mul(self.1.reachable_at_least(b).max(1))
    }

    fn engine(&self, play: Play) -> Option<Box<dyn Engine<Self::State>>> {
        if play == Play::Misere {
            return misere::pair_engine(self);
        }
        Some(Box::new(PairEngine(
            Solver::new(Arc::clone(&self.0)),
            Solver::new(Arc::clone(&self.1)),
        )))
    }
}

impl<A: NamedMoves + Send + 'static, B: NamedMoves + Send + 'static> NamedMoves for Sum<A, B> {
    type Move = Side<A::Move, B::Move>;

    fn moves(&self, (a, b): &Self::State) -> impl Iterator<Item = Self::Move> {
        self.0.moves(a).map(Side::Left).chain(self.1.moves(b).map(Side::Right))
    }

    fn apply(&self, (a, b): &Self::State, chosen: &Self::Move) -> Result<Self::State, Error> {
        Ok(match chosen {
            Side::Left(chosen) => (self.0.apply(a, chosen)?, b.clone()),
            Side::Right(chosen) => (a.clone(), self.1.apply(b, chosen)?),
        })
    }

    fn moves_toward(
        &self,
        from: &Self::State,
        to: &Self::State,
    ) -> impl Iterator<Item = Self::Move> {
        let left = (from.1 == to.1).then(|| self.0.moves_toward(&from.0, &to.0));
        let right = (from.0 == to.0).then(|| self.1.moves_toward(&from.1, &to.1));
        left.into_iter()
            .flatten()
            .map(Side::Left)
            .chain(right.into_iter().flatten().map(Side::Right))
    }
}

struct PairEngine<A: Game, B: Game>(Solver<A>, Solver<B>);

impl<A: Game + Send, B: Game + Send> Engine<(A::State, B::State)> for PairEngine<A, B> {
    fn grundy(
        &mut self,
        (a, b): &(A::State, B::State),
        job: &Job,
    ) -> Result<Option<Nimber>, Error> {
        let left = self.0.within(job).grundy(a);
        unless_cyclic(left.and_then(|left| Ok(left ^ self.1.within(job).grundy(b)?)))
    }

    fn outcome(
        &mut self,
        state: &(A::State, B::State),
        job: &Job,
    ) -> Result<Option<Outcome>, Error> {
        // A lost part changes nothing, and outcomes are much cheaper than values.
        match (self.0.within(job).outcome(&state.0)?, self.1.within(job).outcome(&state.1)?) {
            (Outcome::Loss, outcome) | (outcome, Outcome::Loss) => Ok(Some(outcome)),
            _ => Ok(self.grundy(state, job)?.map(Nimber::outcome)),
        }
    }

    fn successors_with_grundy(
        &mut self,
        (a, b): &(A::State, B::State),
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<(A::State, B::State)>>, Error> {
        let Self(left, right) = self;
        // Beside a lost part, a winning move of the other will do, and takes no Grundy value.
        if (value, at_most) == (Nimber::ZERO, 1) {
            if left.within(job).outcome(a)? == Outcome::Loss {
                let next = right.within(job).winning_successor(b)?;
                return Ok(Some(Vec::from_iter(next.map(|b| (a.clone(), b)))));
            }
            if right.within(job).outcome(b)? == Outcome::Loss {
                let next = left.within(job).winning_successor(a)?;
                return Ok(Some(Vec::from_iter(next.map(|a| (a, b.clone())))));
            }
        }
        let values = (left.within(job).grundy(a)?, right.within(job).grundy(b)?);
        let lefts = left.within(job).successors_with_grundy(a, value ^ values.1, at_most)?;
        let rights =
            right.within(job).successors_with_grundy(b, value ^ values.0, at_most - lefts.len())?;
        let each = 2 * size_of::<(A::State, B::State)>()
            + left.game().heap_bytes(a)
            + right.game().heap_bytes(b);
        let _memory = job.reserve(each.saturating_mul(lefts.len() + rights.len()))?;
        let lefts = lefts.into_iter().map(|a| (a, b.clone()));
        Ok(Some(lefts.chain(rights.into_iter().map(|b| (a.clone(), b))).collect()))
    }
}

impl<G> SumOf<G> {
    /// Sums of positions of `game`.
    pub fn new(game: G) -> Self {
        Self(Arc::new(game))
    }
}

fn with_part<S: Clone>(parts: &[S], index: usize, part: S) -> Vec<S> {
    let mut parts = parts.to_vec();
    parts[index] = part;
    parts
}

fn list_bytes<G: Game>(game: &G, parts: &Vec<G::State>) -> usize {
    let owned: usize = parts.iter().map(|part| allocation_bytes(game.heap_bytes(part))).sum();
    owned + parts.capacity() * size_of::<G::State>()
}

impl<G: Game + Send + 'static> Game for SumOf<G> {
    type State = Vec<G::State>;

    const KNOWS_MISERE: bool = true;

    fn successors(&self, parts: &Self::State) -> impl Iterator<Item = Self::State> {
        let indexed = parts.iter().enumerate();
        indexed.flat_map(move |(index, part)| {
            self.0.successors(part).map(move |next| with_part(parts, index, next))
        })
    }

    fn heap_bytes(&self, parts: &Self::State) -> usize {
        list_bytes(&self.0, parts)
    }

    fn canonical(&self, parts: Self::State) -> Self::State {
        parts.into_iter().map(|part| self.0.canonical(part)).collect()
    }

    fn components(&self, parts: &Self::State) -> Option<impl Iterator<Item = Self::State>> {
        Some(parts.iter().flat_map(|part| {
            let split = self.0.components(part);
            let whole = split.is_none().then(|| part.clone());
            split.into_iter().flatten().chain(whole).map(|component| vec![component])
        }))
    }

    fn size(&self, parts: &Self::State) -> u64 {
        parts.iter().map(|part| self.0.size(part)).fold(0, u64::saturating_add)
    }

    fn reachable_at_least(&self, parts: &Self::State) -> u64 {
        parts.iter().map(|part| self.0.reachable_at_least(part).max(1)).fold(1, u64::saturating_mul)
    }

    fn engine(&self, play: Play) -> Option<Box<dyn Engine<Self::State>>> {
        if play == Play::Misere {
            return misere::list_engine(self);
        }
        Some(Box::new(ListEngine(Solver::new(Arc::clone(&self.0)))))
    }
}

impl<G: NamedMoves + Send + 'static> NamedMoves for SumOf<G> {
    type Move = InPart<G::Move>;

    fn moves(&self, parts: &Self::State) -> impl Iterator<Item = Self::Move> {
        parts.iter().enumerate().flat_map(|(part, state)| {
            self.0.moves(state).map(move |chosen| InPart { part, chosen })
        })
    }

    fn apply(
        &self,
        parts: &Self::State,
        InPart { part, chosen }: &Self::Move,
    ) -> Result<Self::State, Error> {
        let missing = || {
            Error::IllegalMove(format!(
                "there is no part {part} among {}; parts count from 0",
                parts.len()
            ))
        };
        Ok(with_part(parts, *part, self.0.apply(parts.get(*part).ok_or_else(missing)?, chosen)?))
    }

    fn moves_toward(
        &self,
        from: &Self::State,
        to: &Self::State,
    ) -> impl Iterator<Item = Self::Move> {
        // A move that changes nothing can be in any part.
        let changed = from.iter().zip(to).position(|(before, after)| before != after);
        let parts = from
            .iter()
            .zip(to)
            .enumerate()
            .filter(move |&(part, _)| changed.is_none_or(|only| only == part));
        parts.flat_map(|(part, (from, to))| {
            self.0.moves_toward(from, to).map(move |chosen| InPart { part, chosen })
        })
    }
}

struct ListEngine<G: Game>(Solver<G>);

impl<G: Game> ListEngine<G> {
    fn nim_sum(&mut self, parts: &[G::State], job: &Job) -> Result<Nimber, Error> {
        parts.iter().map(|part| self.0.within(job).grundy(part)).sum()
    }

    /// The index of a part beside which all others are lost. It decides the sum alone.
    fn only_part_in_play(&mut self, parts: &[G::State], job: &Job) -> Result<Option<usize>, Error> {
        let mut in_play = None;
        for (index, part) in parts.iter().enumerate() {
            if self.0.within(job).outcome(part)? != Outcome::Loss
                && in_play.replace(index).is_some()
            {
                return Ok(None);
            }
        }
        Ok(in_play.or(parts.first().map(|_| 0)))
    }
}

impl<G: Game + Send> Engine<Vec<G::State>> for ListEngine<G> {
    fn grundy(&mut self, parts: &Vec<G::State>, job: &Job) -> Result<Option<Nimber>, Error> {
        unless_cyclic(self.nim_sum(parts, job))
    }

    fn outcome(&mut self, parts: &Vec<G::State>, job: &Job) -> Result<Option<Outcome>, Error> {
        match self.only_part_in_play(parts, job)? {
            Some(index) => self.0.within(job).outcome(&parts[index]).map(Some),
            None => Ok(self.grundy(parts, job)?.map(Nimber::outcome)),
        }
    }

    fn successors_with_grundy(
        &mut self,
        parts: &Vec<G::State>,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Vec<G::State>>>, Error> {
        if (value, at_most) == (Nimber::ZERO, 1)
            && let Some(index) = self.only_part_in_play(parts, job)?
        {
            let next = self.0.within(job).winning_successor(&parts[index])?;
            return Ok(Some(Vec::from_iter(next.map(|next| with_part(parts, index, next)))));
        }
        let total = self.nim_sum(parts, job)?;
        let each = 2 * size_of_val(parts) + allocation_bytes(list_bytes(self.0.game(), parts));
        let (mut found, mut memory) = (Vec::new(), job.reserve(0)?);
        for (index, part) in parts.iter().enumerate() {
            let wanted = self.0.within(job).grundy(part)? ^ total ^ value;
            for next in
                self.0.within(job).successors_with_grundy(part, wanted, at_most - found.len())?
            {
                job.check()?;
                memory.grow(each)?;
                found.push(with_part(parts, index, next));
            }
        }
        Ok(Some(found))
    }
}
