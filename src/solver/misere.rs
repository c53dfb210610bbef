//! The queries of misère theory.
