//! How well an opponent plays.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// A game with this many moves to go is as far from its end as any.
pub(super) const FAR: u64 = 16;

/// How well an [`Opponent`](super::Opponent) plays. As text: `easy`, `medium`, `hard` or `perfect`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Level {
    /// Plays mostly at random, until it can win in one move.
    Easy,
    /// Plays up to about half its moves at random, and fewer near the end.
    Medium,
    /// Plays up to a quarter of its moves at random, and few near the end.
    Hard,
    /// Never spoils the outcome, and ends every game that it can win.
    Perfect,
}

impl Level {
    /// Every level, from the weakest.
    pub const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Perfect];

    /// The chance in a hundred of a random move, with `distance` moves to go.
    pub(super) fn slip_percent(self, distance: u64) -> u64 {
        // The chance grows towards a ceiling, and is half of that at the horizon.
        let (ceiling, horizon) = match self {
            Self::Easy => (100, 1),
            Self::Medium => (65, 4),
            Self::Hard => (38, 8),
            Self::Perfect => (0, 1),
        };
        let distance = distance.min(FAR);
        ceiling * distance / (distance + horizon)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["easy", "medium", "hard", "perfect"][*self as usize])
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named = |level: &Self| level.to_string().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            Error::InvalidRules(format!("{text:?} is no level; use easy, medium, hard or perfect"))
        })
    }
}
