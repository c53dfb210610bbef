//! An opponent with levels.
