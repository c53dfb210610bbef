//! Tests of symmetry.
