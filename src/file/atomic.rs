//! Saving so that a file appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::lock::{Lock, lock};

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
    // Opening a loop of links has failed already.
    std::iter::successors(Some(path.to_owned()), follow).take(64).last().unwrap_or_default()
}

/// Has `write` fill a temporary file, and renames that to `path`.
///
/// A file that is there must be empty or pass `may_replace`. Its permissions and the symbolic links
/// to it stay.
pub(crate) fn replace(
    path: &Path,
    may_replace: impl FnOnce(&File) -> Result<(), Failure>,
    write: impl FnOnce(&File) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let permissions = match File::open(path) {
        Ok(old) => {
            lock(&old, Lock::Read, || Ok(()))?;
            let found = old.metadata()?;
            if !found.is_file() || found.len() > 0 {
                may_replace(&old)?;
            }
            Some(found.permissions())
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let path = &behind_links(path);
    // Creating it ourselves gives it the usual permissions, not a temporary file's private ones.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let draft = tempfile::Builder::new().make_in(folder_of(path), create)?;
    permissions.map_or(Ok(()), |kept| draft.as_file().set_permissions(kept))?;
    write(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(|failed| failed.error)?;
    Ok(sync_folder(path)?)
}
