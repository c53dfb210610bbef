//! The group "random".

pub fn run() {}
