//! Games made from a closure, from edges or from other games.

pub(super) mod fn_game;
pub(super) mod graph;
pub(super) mod move_game;
pub mod sum;
