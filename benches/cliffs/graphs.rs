//! The group "graphs".

pub fn run() {}
