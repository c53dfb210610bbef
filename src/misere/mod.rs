//! Misère theory: the [`Genus`] of a position, and the [`Quotient`] that solves all its sums.
//!
//! Ask [`Solver::genus`](crate::Solver::genus) and
//! [`Solver::misere_quotient`](crate::Solver::misere_quotient) for them. Ordinary queries about
//! sums and heap games use quotients without being asked.

mod atlas;
mod bits;
mod bottom_up;
mod components;
mod genus;
mod monoid;
mod n_check;
mod numbering;
mod presentation;
mod prover;
mod quotient;
mod race;
mod repair;
#[cfg(feature = "serde")]
mod stored;
mod table;

pub(crate) use atlas::Atlas;
pub use genus::Genus;
pub(crate) use genus::genus;
pub(crate) use monoid::{IDENTITY, Options};
pub(crate) use prover::Prover;
pub use quotient::{Element, Quotient};
pub(crate) use race::{Race, Theory};
