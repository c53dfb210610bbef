//! How much nearer a move takes a sum to its end, where positions can repeat.

use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The change in the rounds of a position's parts: the rounds in which they got their Smith values.
///
/// Less is better. Trading a part for any number of parts of earlier rounds is a gain, and such
/// trades cannot go on for ever. A change is the same in every sum that holds the position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// A move that play can never undo.
    Final,
    /// By round: how many more parts of it there are after the move, where that is not zero.
    Rounds(BTreeMap<u32, i64>),
}

impl Progress {
    pub(crate) fn between(
        before: impl Iterator<Item = u32>,
        after: impl Iterator<Item = u32>,
    ) -> Self {
        let mut changes = BTreeMap::new();
        for (round, change) in before.map(|it| (it, -1)).chain(after.map(|it| (it, 1))) {
            *changes.entry(round).or_insert(0) += change;
        }
        changes.retain(|_, change| *change != 0);
        Self::Rounds(changes)
    }
}

impl Ord for Progress {
    /// The latest round in which two changes differ decides.
    fn cmp(&self, other: &Self) -> Ordering {
        let (Self::Rounds(own), Self::Rounds(other)) = (self, other) else {
            return (*self != Self::Final).cmp(&(*other != Self::Final));
        };
        let change = |round: &u32| [own, other].map(|it| it.get(round).copied().unwrap_or(0));
        let differing =
            own.keys().chain(other.keys()).filter(|round| change(round)[0] != change(round)[1]);
        differing.max().map(change).map_or(Ordering::Equal, |[own, other]| own.cmp(&other))
    }
}

impl PartialOrd for Progress {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
