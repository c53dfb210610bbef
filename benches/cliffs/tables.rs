//! The group "tables".

pub fn run() {}
