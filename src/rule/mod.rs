//! Rules for all sizes.
