//! Tests of opponent.
