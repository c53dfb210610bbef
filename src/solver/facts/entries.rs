//! The facts about one position, each packed in a word. `docs/file-formats.md` gives the bits.

use crate::error::Error;
use crate::values::{Nimber, Outcome, Verdict};

/// A fact's place in the order of proof: it rests only on facts of lower depth.
///
/// A winner who always moves to the loss of least depth ends the game, even through cycles.
pub(crate) type Depth = u32;

/// What is known of one position in one respect.
pub(crate) trait Fact: Copy {
    fn from_word(word: u64) -> Self;

    fn cost(self) -> Cost;
}

/// The binary logarithm of the positions that a fact took to find.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost(u8);

impl Cost {
    pub(crate) const KINDS: usize = 32;
    const SHIFT: u32 = 59;

    #[inline]
    pub(crate) fn of(positions: u32) -> Self {
        Self((positions | 1).ilog2() as u8)
    }

    pub(crate) fn positions(self) -> u64 {
        1 << self.0
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    fn to_bits(self) -> u64 {
        u64::from(self.0) << Self::SHIFT
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        Self((bits >> Self::SHIFT) as u8)
    }
}

const FLAG: u64 = 1 << 58;

/// A set of Grundy values below [`LIMIT`](Self::LIMIT).
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct SmallValues(u64);

impl SmallValues {
    pub(crate) const LIMIT: u64 = 58;
    pub(crate) const ZERO: Self = Self(1);

    #[inline]
    pub(crate) fn contains(self, value: Nimber) -> bool {
        value.get() < Self::LIMIT && self.0 >> value.get() & 1 == 1
    }

    /// Adds `value`, and says whether it is small enough.
    #[inline]
    pub(crate) fn insert(&mut self, value: Nimber) -> bool {
        let fits = value.get() < Self::LIMIT;
        self.0 |= u64::from(fits) << (value.get() % 64);
        fits
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Nimber> {
        (0..Self::LIMIT).map(Nimber::new).filter(move |&value| self.contains(value))
    }
}

/// A Grundy value, or a finite Smith value. A loss is the value zero.
#[derive(Clone, Copy)]
pub(crate) struct Valued(pub(crate) u64);

impl Valued {
    const VALUES: u64 = 1 << 26;

    /// `None` for a value too large to keep. It takes as many moves, so it is rare.
    #[inline]
    pub(crate) fn new(value: Nimber, acyclic: bool, depth: Depth, cost: Cost) -> Option<Self> {
        let bits = cost.to_bits() | (u64::from(acyclic) * FLAG) | u64::from(depth);
        (value.get() < Self::VALUES).then(|| Self(bits | value.get() << 32))
    }

    #[inline]
    pub(crate) fn value(self) -> Nimber {
        Nimber::new((self.0 >> 32) % Self::VALUES)
    }

    /// Whether it was found by visiting all within reach, so that nothing there can repeat.
    #[inline]
    pub(crate) fn is_acyclic(self) -> bool {
        self.0 & FLAG != 0
    }

    pub(crate) fn depth(self) -> Depth {
        self.0 as Depth
    }

    pub(crate) fn merge(earlier: u64, later: u64) -> u64 {
        earlier | later & FLAG
    }
}

impl Fact for Valued {
    #[inline]
    fn from_word(word: u64) -> Self {
        Self(word)
    }

    fn cost(self) -> Cost {
        Cost::from_bits(self.0)
    }
}

/// Values that a position does not have, because it has a move to each.
///
/// A plain win, which rules out only zero, has room for its depth.
#[derive(Clone, Copy)]
pub(crate) struct Excluded(pub(crate) u64);

impl Excluded {
    #[inline]
    pub(crate) fn new(values: SmallValues, cost: Cost) -> Self {
        Self(cost.to_bits() | values.0)
    }

    #[inline]
    pub(crate) fn win(depth: Depth, cost: Cost) -> Self {
        Self(cost.to_bits() | FLAG | u64::from(depth))
    }

    #[inline]
    pub(crate) fn values(self) -> SmallValues {
        if self.0 & FLAG == 0 { SmallValues(self.0 % FLAG) } else { SmallValues::ZERO }
    }

    pub(crate) fn depth(self) -> Option<Depth> {
        (self.0 & FLAG != 0).then_some(self.0 as Depth)
    }

    /// Whether one look at the options finds it again. Most exclusions of a search are such.
    pub(crate) fn is_evident(self) -> bool {
        self.depth().is_none() && self.cost() == Cost::default()
    }

    pub(crate) fn merge(earlier: u64, later: u64) -> u64 {
        let (earlier, later) = (Self(earlier), Self(later));
        let values = earlier.values().union(later.values());
        let merged = Self::new(values, earlier.cost().max(later.cost()));
        if values == earlier.values() { earlier.0 } else { merged.0 }
    }
}

impl Fact for Excluded {
    #[inline]
    fn from_word(word: u64) -> Self {
        Self(word)
    }

    fn cost(self) -> Cost {
        Cost::from_bits(self.0)
    }
}

/// An outcome with its remoteness.
#[derive(Clone, Copy)]
pub(crate) struct Judged(pub(crate) u64);

impl Judged {
    const DRAW: u32 = u32::MAX;

    #[inline]
    pub(crate) fn new(verdict: Verdict, depth: Depth) -> Result<Self, Error> {
        let code = match verdict.remoteness() {
            None => Self::DRAW,
            Some(moves @ ..0x7fff_ffff) => {
                (moves as u32) << 1 | u32::from(verdict.outcome().is_win())
            }
            Some(moves) => {
                return Err(Error::TooLarge(format!(
                    "perfect play lasts {moves} moves, too many to count; ask for the outcome"
                )));
            }
        };
        Ok(Self(u64::from(code) << 32 | u64::from(depth)))
    }

    #[inline]
    pub(crate) fn verdict(self) -> Verdict {
        match (self.0 >> 32) as u32 {
            Self::DRAW => Verdict::DRAW,
            code => Verdict::new(Outcome::loss_if(code & 1 == 0), (code >> 1).into()),
        }
    }

    pub(crate) fn depth(self) -> Depth {
        self.0 as Depth
    }
}

impl Fact for Judged {
    #[inline]
    fn from_word(word: u64) -> Self {
        Self(word)
    }

    /// There is no room for the cost, but a longer game tends to take a larger search.
    fn cost(self) -> Cost {
        Cost::of((self.0 >> 32) as u32)
    }
}
