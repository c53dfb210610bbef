//! The integration tests, as one program so that they build quickly.

mod checks;
mod chomp;
mod chomp_table;
mod cram;
mod cycles;
mod divisor;
mod endless;
mod engines;
mod ferguson;
mod graphs;
mod heaps;
mod limits;
mod memory;
mod misere;
mod node_kayles;
mod partial_hooks;
mod pictures;
mod poset;
mod proofs;
mod random_graphs;
#[cfg(feature = "serde")]
mod saving;
mod search;
#[cfg(feature = "serde")]
mod serialization;
mod spaces;
mod sums;
mod support;
mod table_files;
mod tables;
mod text;
mod wythoff;
