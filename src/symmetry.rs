//! The symmetries of a board.
