//! File handling that belongs to no game. `docs/file-formats.md` describes what it promises.

mod atomic;
mod failure;
mod format;
mod lock;
mod records;

pub(crate) use atomic::{replace, sync_folder};
pub(crate) use failure::{Failure, STREAM, damaged};
pub(crate) use format::Format;
pub(crate) use lock::{Lock, lock};
pub(crate) use records::{RecordReader, RecordWriter};
#[cfg(feature = "serde")]
pub(crate) use {atomic::Draft, lock::is_at, lock::open_locked};
