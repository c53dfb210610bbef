//! Saving what a solver knows, and loading it again.

mod checkpoint;
#[cfg(feature = "serde")]
mod files;
mod reader;
mod writer;

pub(super) use checkpoint::Checkpoint;
pub use reader::FactReader;
pub use writer::FactWriter;
