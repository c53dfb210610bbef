//! Tests of tablebase.
