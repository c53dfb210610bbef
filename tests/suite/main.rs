//! The integration tests, as one program so that they build quickly.

mod checks;
mod chomp;
mod cram;
mod divisor;
mod ferguson;
mod heaps;
mod limits;
mod memory;
mod misere;
mod node_kayles;
mod pictures;
mod poset;
mod random_graphs;
#[cfg(feature = "serde")]
mod serialization;
mod sums;
mod support;
mod table;
mod text;
mod wythoff;
