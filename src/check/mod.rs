//! Holding a game's hooks, and a user's claims, against its rules.

mod claims;
mod fault;
mod hooks;
mod named_moves;
mod reach;
mod sums;

pub use claims::Counterexample;
pub use fault::{Hook, HookFault};
