//! x
mod control;
mod error;
mod game;
pub mod games;
mod solver;
mod values;

pub use control::{CancelToken, Job, Limits, Method, Reservation, Stats};
pub use error::{Error, FileProblem};
pub use game::{Engine, Game, NamedMoves};
pub use games::{Chomp, Ferguson};
pub use solver::{Counterexample, Hook, HookFault, Solver};
pub use values::{Nimber, Outcome, Play};
