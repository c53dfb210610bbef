//! The group "heaps".

pub fn run() {}
