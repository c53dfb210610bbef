//! The built-in games.
pub mod chomp;
pub mod ferguson;
mod text;
pub use chomp::Chomp;
pub use ferguson::Ferguson;
