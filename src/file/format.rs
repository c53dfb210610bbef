//! The magic number and the version that every file begins with.

use std::io::Read;

use super::failure::{Failure, damaged};
use crate::error::FileProblem;

#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub(crate) magic: [u8; 8],
    /// The version that is written, and the latest that is read.
    pub(crate) version: u32,
}

impl Format {
    pub(crate) fn to_bytes(self) -> Vec<u8> {
        [&self.magic[..], &self.version.to_le_bytes()].concat()
    }

    /// Reads those bytes, and refuses any others.
    pub(crate) fn expect(self, file: impl Read) -> Result<(), Failure> {
        self.version_of(file).map(drop)
    }

    /// The same, and gives the file's version.
    pub(crate) fn version_of(self, file: impl Read) -> Result<u32, Failure> {
        let mut bytes = Vec::new();
        file.take(12).read_to_end(&mut bytes)?;
        let version = bytes.strip_prefix(&self.magic).ok_or(FileProblem::Foreign)?;
        match version.try_into().map(u32::from_le_bytes) {
            Err(_) => damaged("it ends inside the header"),
            Ok(0) => damaged("the header names no version"),
            Ok(version) if version > self.version => Err(FileProblem::Newer { version }.into()),
            Ok(version) => Ok(version),
        }
    }
}
