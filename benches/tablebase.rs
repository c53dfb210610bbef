//! The benchmark of tablebase.

fn main() {}
