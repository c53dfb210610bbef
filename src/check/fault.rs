//! What a check of hooks reports.

use std::fmt::{self, Debug, Display};

/// Something that the solver takes on trust: mostly, an optional method of [`Game`](crate::Game).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Hook {
    /// [`Game::canonical`](crate::Game::canonical).
    Canonical,
    /// [`Game::parts`](crate::Game::parts).
    Parts,
    /// [`Game::reachable_at_least`](crate::Game::reachable_at_least).
    ReachableAtLeast,
    /// [`Game::known_outcome`](crate::Game::known_outcome).
    KnownOutcome,
    /// [`Game::known_grundy`](crate::Game::known_grundy).
    KnownGrundy,
    /// [`Game::known_successors`](crate::Game::known_successors).
    KnownSuccessors,
    /// [`Game::engine`](crate::Game::engine).
    Engine,
    /// [`Game::components`](crate::Game::components).
    Components,
    /// The numbering of a [`Space`](crate::space::Space).
    Space,
    /// [`Tabulation::predecessors`](crate::table::Tabulation::predecessors).
    Predecessors,
}

/// A position where a hook contradicts [`Game::successors`](crate::Game::successors).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct HookFault<State> {
    /// The unsound hook.
    pub hook: Hook,
    /// The position that it gets wrong.
    pub state: State,
    /// What the hook implies and what the rules give, in words.
    pub detail: String,
}

impl<State: Debug> Display for HookFault<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "hook {:?} is unsound at {:?}: {}", self.hook, self.state, self.detail)
    }
}
