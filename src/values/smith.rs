//! The values of games in which positions can repeat.

use std::collections::BTreeSet;
use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use super::{Nimber, Outcome};

/// The Grundy value, extended to games with cycles (C. A. B. Smith, 1966). `+` gives that of a sum.
///
/// ```
/// use impartial::games::Graph;
/// use impartial::{Outcome, Solver};
///
/// let mut solver = Solver::new(Graph::new([("stay", "stay"), ("stay", "go"), ("go", "end")]));
/// let (stay, go) = (solver.smith_value(&"stay")?, solver.smith_value(&"go")?);
/// assert_eq!((stay.to_string(), stay.outcome()), ("∞(1)".into(), Outcome::Draw));
/// assert_eq!((stay + go).outcome(), Outcome::Win);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum SmithValue {
    /// In every sum, the position acts as a Nim heap of this size.
    Finite(Nimber),
    /// It acts as no Nim heap. These are the finite values that one move can leave.
    Infinite(BTreeSet<Nimber>),
}

impl SmithValue {
    /// Who wins a position of this value.
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Finite(value) => value.outcome(),
            Self::Infinite(exits) if exits.contains(&Nimber::ZERO) => Outcome::Win,
            Self::Infinite(_) => Outcome::Draw,
        }
    }

    /// The value, if it is finite.
    pub fn finite(&self) -> Option<Nimber> {
        if let Self::Finite(value) = *self { Some(value) } else { None }
    }
}

impl From<Nimber> for SmithValue {
    fn from(value: Nimber) -> Self {
        Self::Finite(value)
    }
}

impl Add for SmithValue {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "nimbers add by XOR")]
    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Finite(one), Self::Finite(other)) => Self::Finite(one ^ other),
            (Self::Infinite(exits), Self::Finite(heap))
            | (Self::Finite(heap), Self::Infinite(exits)) => {
                Self::Infinite(exits.into_iter().map(|exit| exit ^ heap).collect())
            }
            (Self::Infinite(_), Self::Infinite(_)) => Self::Infinite(BTreeSet::new()),
        }
    }
}

impl Sum for SmithValue {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Nimber::ZERO.into(), Add::add)
    }
}

impl fmt::Display for SmithValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(value) => value.fmt(f),
            Self::Infinite(exits) => {
                let exits: Vec<_> = exits.iter().map(Nimber::to_string).collect();
                f.pad(&format!("∞({})", exits.join(",")))
            }
        }
    }
}
