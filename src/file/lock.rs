//! Keeping two programs from writing one file.

use std::fs::{File, Metadata, OpenOptions, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::failure::Failure;
use crate::control::Instant;
use crate::error::{Error, FileProblem};

/// A killed program holds its lock until the system has freed its memory.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(crate) enum Lock {
    Read,
    Write,
}

/// Call it before reading: on Windows, reading a file that another has locked is an I/O error.
pub(crate) fn lock(
    file: &File,
    lock: Lock,
    check: impl Fn() -> Result<(), Error>,
) -> Result<(), Failure> {
    let start = Instant::now();
    let attempt = || match lock {
        Lock::Read => file.try_lock_shared(),
        Lock::Write => file.try_lock(),
    };
    // Any other error means a file system without locks, which is no reason to refuse the work.
    while let Err(TryLockError::WouldBlock) = attempt() {
        if start.elapsed() >= LONGEST_WAIT {
            return Err(FileProblem::InUse.into());
        }
        check()?;
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

/// Opens or creates the file at `path` for writing, and keeps other writers out while it is open.
pub(crate) fn open_locked(path: &Path) -> Result<File, Failure> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).truncate(false);
    // There a lock would keep readers out too. The flags share reading and deleting, not writing.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0x1 | 0x4);
    loop {
        let file = options.open(path)?;
        if cfg!(not(windows)) {
            lock(&file, Lock::Write, || Ok(()))?;
        }
        // Whoever held the lock may have renamed the file meanwhile.
        if is_at(&file, path) {
            return Ok(file);
        }
    }
}

/// Whether `path` still names `file`. Only Unix can tell it from another file of that name.
pub(crate) fn is_at(file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    let identity = |found: Metadata| {
        use std::os::unix::fs::MetadataExt;
        (found.dev(), found.ino())
    };
    #[cfg(not(unix))]
    let identity = |_: Metadata| ();
    path.metadata()
        .map(identity)
        .is_ok_and(|named| file.metadata().map(identity).ok() == Some(named))
}
