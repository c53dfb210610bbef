//! The built-in games, and ways to make games from others. They use only the hooks that your own
//! [`Game`](crate::Game) can use.
//!
//! | Game | Position | Move |
//! | --- | --- | --- |
//! | [`Ferguson`] | [`ferguson::Boxes`] | [`ferguson::Split`] |
//! | [`Chomp`] | [`chomp::Board`] | [`chomp::Bite`] |
//! | [`Divisor`] | [`divisor::Numbers`] | the number picked |
//! | [`Nim`] | [`heaps::Heaps`] | [`heaps::Take`] |
//! | [`Subtraction`] | `u64` | the stones taken |
//! | [`Octal`], [`GrundysGame`] | [`heaps::Heaps`] | [`heaps::Replace`] |
//! | [`HeapGame`], from a closure | [`heaps::Heaps`] | [`heaps::Leave`] |
//! | [`Wythoff`] | [`wythoff::Piles`] | [`wythoff::Take`] |
//! | [`Cram`] | [`cram::Grid`] | [`cram::Domino`] |
//! | [`Poset`] | [`poset::Elements`] | the element picked |
//! | [`NodeKayles`] | [`node_kayles::Vertices`] | the vertex picked |
//! | [`Sum`] of two games | a pair | [`sum::Side`] |
//! | [`SumOf`] one game | a `Vec` | [`sum::InPart`] |
//! | [`Graph`], from a list of edges | a node | the node moved to |
//! | [`FnGame`], from a closure | anything | |
//! | [`MoveGame`], from two closures | anything | anything |
//!
//! [`EdgeList`] reads a graph file for [`NodeKayles`] or [`Graph`]. With the feature `rules`,
//! `PileGame` makes a game on piles from its text.

pub mod chomp;
mod combinators;
pub mod cram;
pub mod divisor;
pub mod ferguson;
pub mod heaps;
pub mod node_kayles;
#[cfg(feature = "rules")]
pub mod piles;
pub mod poset;
mod support;
pub mod wythoff;

pub use combinators::{fn_game::FnGame, graph::Graph, move_game::MoveGame, sum};
#[cfg(feature = "rules")]
#[doc(no_inline)]
pub use piles::PileGame;
pub use support::edge_list::{EdgeList, GraphFormat};
#[doc(no_inline)]
pub use {
    chomp::Chomp,
    cram::Cram,
    divisor::Divisor,
    ferguson::Ferguson,
    heaps::{GrundysGame, HeapGame, Nim, Octal, Period, Subtraction},
    node_kayles::NodeKayles,
    poset::Poset,
    sum::{Sum, SumOf},
    wythoff::Wythoff,
};
