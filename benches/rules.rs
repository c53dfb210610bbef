//! The benchmark of rules.

fn main() {}
