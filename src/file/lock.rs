//! Keeping two programs from writing one file.

use std::fs::{File, TryLockError};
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
