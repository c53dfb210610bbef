//! Saving so that a file appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::lock::{Lock, lock, open_locked};
use crate::error::FileProblem;

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a new name last. Only Unix needs this, or can open a folder.
pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder_of(path))?.sync_all() } else { Ok(()) }
}

/// Where the symbolic links from `path` lead. `canonicalize` would need a file to be there.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    // Opening a loop of links fails anyway.
    std::iter::successors(Some(path.to_owned()), follow).take(64).last().unwrap_or_default()
}

/// A locked file that is to take the place of another. It is removed unless it is committed.
///
/// Its name follows from the other's. So two saves take turns, and a draft that a kill has left is
/// gone after the next save.
pub(crate) struct Draft {
    file: Option<File>,
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    fn path_beside(target: &Path) -> PathBuf {
        let name = crc32fast::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
        folder_of(target).join(format!(".impartial-{name:08x}.draft"))
    }

    pub(crate) fn beside(target: &Path) -> Result<Self, Failure> {
        let target = behind_links(target);
        let path = Self::path_beside(&target);
        // Writing through a link would empty some other file.
        if path.is_symlink() {
            return Err(FileProblem::InUse.into());
        }
        let draft = Self { file: Some(open_locked(&path)?), path, target };
        draft.file().set_len(0)?;
        if let Ok(old) = draft.target.metadata() {
            draft.file().set_permissions(old.permissions())?;
        }
        Ok(draft)
    }

    #[cfg(feature = "serde")]
    pub(crate) fn remove_stale(target: &Path) {
        if Self::path_beside(&behind_links(target)).exists() {
            drop(Self::beside(target));
        }
    }

    pub(crate) fn file(&self) -> &File {
        self.file.as_ref().expect("only a commit takes the file")
    }

    /// Renames it to its target, and returns it still locked.
    pub(crate) fn commit(mut self) -> Result<File, Failure> {
        self.file().sync_all()?;
        fs::rename(&self.path, &self.target)?;
        let file = self.file.take().expect("only a commit takes the file");
        sync_folder(&self.target)?;
        Ok(file)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.file.is_some() {
            // The error that is on its way says more than this one could.
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Has `write` fill a [`Draft`], and renames that to `path`.
///
/// A file that is there must be empty or pass `may_replace`. Its permissions and the symbolic links
/// to it stay.
pub(crate) fn replace(
    path: &Path,
    may_replace: impl FnOnce(&File) -> Result<(), Failure>,
    write: impl FnOnce(&File) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let draft = Draft::beside(path)?;
    let old = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        opened => Some(opened?),
    };
    if let Some(old) = &old {
        lock(old, Lock::Read, || Ok(()))?;
        let found = old.metadata()?;
        if !found.is_file() || found.len() > 0 {
            may_replace(old)?;
        }
    }
    write(draft.file())?;
    draft.commit().map(drop)
}
