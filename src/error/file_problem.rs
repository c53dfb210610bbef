//! Why a file is refused.

use crate::values::Play;

/// What is wrong with a saved file, in [`Error::TableFile`](super::Error::TableFile).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    /// It is some other kind of file.
    #[error("this is another kind of file; choose another path")]
    Foreign,

    /// A later release wrote it.
    #[error("format version {version} is newer than this release reads; upgrade `impartial`")]
    #[non_exhaustive]
    Newer {
        /// The file's format version.
        version: u32,
    },

    /// It is cut short or fails a check.
    #[error("the file is damaged ({0}); restore it from a copy, or build it at another path")]
    Damaged(String),

    /// It is the table of another box.
    #[error("this table is for the box {rows}x{columns}; ask for that box or choose another path")]
    #[non_exhaustive]
    OtherBox {
        /// The rows of the file's box.
        rows: usize,
        /// The columns of the file's box.
        columns: usize,
    },

    /// It is a checkpoint of a build that has not ended.
    #[error("the table is unfinished; complete it with `Table::resume`")]
    Unfinished,

    /// Another build is writing to it.
    #[error("another build is writing this table; wait for it or choose another path")]
    InUse,

    /// It is the table of another space.
    #[error("this table is for another space, {found}; give that space or choose another path")]
    #[non_exhaustive]
    OtherSpace {
        /// The file's space, in words.
        found: String,
    },

    /// It is the table of another question.
    #[error("this is a table of {found}; load it with that type of entry or choose another path")]
    #[non_exhaustive]
    OtherQuestion {
        /// The file's question, in words.
        found: String,
    },

    /// It was saved under the other convention.
    #[error(
        "this file is for the other convention; set `play(Play::{found:?})` or choose another path"
    )]
    #[non_exhaustive]
    OtherConvention {
        /// The file's convention.
        found: Play,
    },

    /// It names another game, or other rules of the same game.
    #[error("this file is for another game, {found}; use that game or choose another path")]
    #[non_exhaustive]
    OtherGame {
        /// The [`rules_id`](crate::Game::rules_id) of the file's game.
        found: String,
    },

    /// What it says of a position does not fit that position's moves.
    #[error(
        "this file is for other rules, which differ at {position}; use those or choose another path"
    )]
    #[non_exhaustive]
    OtherRules {
        /// The position, as `Debug` prints it.
        position: String,
    },
}
