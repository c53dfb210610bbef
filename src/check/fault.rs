//! What a check of hooks reports.

use std::fmt::{self, Debug, Display};

use crate::game::{Game, position_text};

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
    /// [`Game::NEVER_REPEATS`](crate::Game::NEVER_REPEATS).
    NeverRepeats,
    /// The names of moves: `moves`, `apply`, `apply_listed` or `moves_toward`.
    Moves,
    /// [`NamedMoves::known_winning_moves`](crate::NamedMoves::known_winning_moves).
    KnownWinningMoves,
    /// [`NamedMoves::summands`](crate::NamedMoves::summands).
    Summands,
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
    #[cfg_attr(feature = "serde", serde(skip))]
    text: PositionText,
}

impl<State> HookFault<State> {
    pub(crate) fn new<G: Game<State = State>>(
        game: &G,
        hook: Hook,
        state: State,
        detail: String,
    ) -> Self {
        Self { hook, text: PositionText::of(game, &state), state, detail }
    }
}

impl<State: Debug> Display for HookFault<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { hook, state, detail, text } = self;
        write!(f, "hook {hook:?} is unsound at {}: {detail}", text.or_debug(state))
    }
}

/// How a report shows its position. It plays no part in comparing reports.
#[derive(Clone, Debug, Default, Eq)]
pub(super) struct PositionText(Option<String>);

impl PositionText {
    pub(super) fn of<G: Game>(game: &G, state: &G::State) -> Self {
        Self(Some(position_text(game, state)))
    }

    pub(super) fn or_debug(&self, state: &dyn Debug) -> String {
        self.0.clone().unwrap_or_else(|| format!("{state:?}"))
    }
}

impl PartialEq for PositionText {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
