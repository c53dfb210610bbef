//! The group "search".

pub fn run() {}
