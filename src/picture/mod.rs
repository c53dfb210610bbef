//! Pictures of answers, as SVG and Graphviz DOT text.
//!
//! Colour is never the only cue, and text from the caller is escaped. A picture too large to read
//! is refused with [`Error::TooLarge`](crate::Error::TooLarge).

mod chomp;
mod dot;
mod grid;
mod svg;

pub use chomp::chomp_svg;
pub use dot::dot;
pub use grid::{grundy_grid_svg, outcome_grid_svg};
