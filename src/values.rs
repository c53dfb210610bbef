//! The answers a solver gives, and the convention it gives them under.

use std::fmt;
use std::iter::Sum;
use std::ops::{BitXor, BitXorAssign};

/// The result of perfect play, for the player about to move.
///
/// ```
/// use impartial::{Ferguson, Outcome, solve};
///
/// assert_eq!(solve::<Ferguson>("5,7".parse()?)?, Outcome::Loss);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Outcome {
    /// The player to move can force a win: an N-position.
    Win,
    /// The other player can force a win: a P-position.
    Loss,
    /// Neither can, so play goes on for ever. This needs positions that repeat.
    Draw,
}

impl Outcome {
    /// [`Loss`](Self::Loss) if `lost`, else [`Win`](Self::Win).
    pub const fn loss_if(lost: bool) -> Self {
        if lost { Self::Loss } else { Self::Win }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        })
    }
}

/// What it means to have no move.
///
/// ```
/// use impartial::{Ferguson, Outcome, Play, Solver};
///
/// let mut solver = Solver::new(Ferguson).play(Play::Misere);
/// assert_eq!(solver.outcome(&"1,1".parse()?)?, Outcome::Win);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Play {
    /// Whoever cannot move loses.
    #[default]
    Normal,
    /// Whoever cannot move wins. A position with no move has Grundy value 1.
    Misere,
}

/// A Grundy value: the least natural number that no successor has.
///
/// It is zero exactly for losses. `^` is the nim-sum, and so is [`Iterator::sum`].
///
/// ```
/// use impartial::{Nimber, Outcome};
///
/// assert_eq!(u64::from(Nimber::new(5) ^ Nimber::new(3)), 6);
/// assert_eq!([1, 2, 3].map(Nimber::new).into_iter().sum::<Nimber>().outcome(), Outcome::Loss);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Nimber(u64);

impl Nimber {
    /// The value of a loss.
    pub const ZERO: Self = Self(0);

    /// The value of a Nim heap of `value` stones.
    pub const fn new(value: u64) -> Self {
        Self(value)
    }

    /// The value as an integer.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The outcome of a position with this value.
    pub const fn outcome(self) -> Outcome {
        Outcome::loss_if(self.0 == 0)
    }
}

impl From<u64> for Nimber {
    fn from(value: u64) -> Self {
        Self(value)
    }
}

impl From<Nimber> for u64 {
    fn from(nimber: Nimber) -> Self {
        nimber.0
    }
}

impl BitXor for Nimber {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for Nimber {
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}

impl Sum for Nimber {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, BitXor::bitxor)
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
