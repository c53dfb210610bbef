//! Files of facts, for games whose positions serialize.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Checkpoint, FactReader, FactWriter};
use crate::error::{Error, FileProblem, abridged};
use crate::file::{self, Failure, Format, RecordReader, RecordWriter, STREAM};
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::Solver;
use crate::solver::query::Workspace;
use crate::values::Play;

const FORMAT: Format = Format { magic: *b"\x89FACTS\r\n", version: 1 };

/// # Saving and loading
///
/// A file holds the facts of the shared search, and what the game's engine adds through
/// [`Engine::save`](crate::Engine::save). It names the game by its [`rules_id`](Game::rules_id),
/// and keeps the moves of some positions to tell changed rules by.
impl<G: Game<State: Serialize + DeserializeOwned>> Solver<G> {
    /// Writes all that the solver knows to `path`.
    ///
    /// The file appears whole or not at all. It replaces only an empty file, or one of the same
    /// game and convention.
    ///
    /// ```
    /// use impartial::{Divisor, Solver};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("divisor.facts");
    /// let mut solver = Solver::new(Divisor);
    /// let picks = solver.winning_moves(&"40".parse()?)?;
    /// solver.save(&path)?;
    ///
    /// let mut later = Solver::new(Divisor);
    /// later.load(&path)?;
    /// assert_eq!((later.winning_moves(&"40".parse()?)?, later.stats().positions), (picks, 0));
    /// # Ok::<(), impartial::Error>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        save(self.rules(), self.workspace.as_ref(), path.as_ref()).map(drop)
    }

    /// Writes the same bytes as [`save`](Self::save).
    pub fn write_to(&self, mut writer: impl Write) -> Result<(), Error> {
        let path = Path::new(STREAM);
        write(self.rules(), self.workspace.as_ref(), &mut writer, path)
            .map_err(|failure| failure.at(path))
    }

    /// Replaces what the solver knows by the contents of `path`, within its limits.
    ///
    /// A file that is damaged, or is for another game or convention, gives [`Error::TableFile`].
    /// After any error, both the file and the solver are as they were.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        self.read(&mut File::open(path).map_err(|error| Failure::Io(error).at(path))?, path)
    }

    /// [`load`](Self::load) from a reader or a slice.
    pub fn read_from(&mut self, mut reader: impl Read) -> Result<(), Error> {
        self.read(&mut reader, Path::new(STREAM))
    }

    /// Loads `path` if it has contents, and from now on saves there after each `interval` of work.
    ///
    /// A long query also saves when it ends or is stopped. The interval grows to 40 times the time
    /// of a save, so that saving stays cheap. A shortage of memory is now an error at once: the
    /// solver no longer forgets earlier queries to try again.
    pub fn checkpoint(&mut self, path: impl AsRef<Path>, interval: Duration) -> Result<(), Error> {
        let path = path.as_ref();
        match path.metadata() {
            Ok(found) if !found.is_file() || found.len() > 0 => self.load(path)?,
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(Failure::Io(error).at(path));
            }
            // A path that cannot be written should show before the work, and not after it.
            _ => self.save(path)?,
        }
        let path = std::path::absolute(path).map_err(|error| Failure::Io(error).at(path))?;
        self.checkpoint = Some(Checkpoint::new(
            path,
            |rules, work, path| save(rules, Some(work), path),
            interval,
        ));
        Ok(())
    }

    fn read(&mut self, input: &mut dyn Read, path: &Path) -> Result<(), Error> {
        self.run(|query| {
            let mut input = open(query.rules, input).map_err(|failure| failure.at(path))?;
            let decode = |bytes: &[u8]| match postcard::take_from_bytes(bytes) {
                Ok((state, [])) => Some(state),
                _ => None,
            };
            let (job, scratch) = (query.job, Vec::new());
            let work = FactReader { input: &mut input, path, decode: &decode, job, scratch }
                .section(query.rules)?;
            input.finish().map_err(|failure| failure.at(path))?;
            *query.work = work;
            Ok(())
        })
    }
}

/// Facts that rest on hooks are not for a solver that trusts none.
fn name<G: Game>(rules: Rules<'_, G>) -> String {
    rules.game.rules_id() + if rules.shortcuts { "" } else { " without shortcuts" }
}

/// Reads the header, and refuses it unless it is for these rules.
fn open<'a, G: Game>(
    rules: Rules<'_, G>,
    input: &'a mut dyn Read,
) -> Result<RecordReader<'a>, Failure> {
    let mut input = RecordReader::new(input, FORMAT)?;
    let (found, [misere]) = (input.text()?, input.array()?);
    let play = if misere == 0 { Play::Normal } else { Play::Misere };
    if found != name(rules) {
        Err(FileProblem::OtherGame { found: abridged(format_args!("{found}")) }.into())
    } else if play != rules.play {
        Err(FileProblem::OtherConvention { found: play }.into())
    } else {
        Ok(input)
    }
}

fn write<G: Game<State: Serialize>>(
    rules: Rules<'_, G>,
    work: Option<&Workspace<G::State>>,
    out: &mut dyn Write,
    path: &Path,
) -> Result<(), Failure> {
    let mut out = RecordWriter::new(out, FORMAT)?;
    out.counted(name(rules).as_bytes())?;
    out.bytes(&[(rules.play == Play::Misere).into()])?;
    let encode = |state: &G::State, bytes: &mut Vec<u8>| {
        postcard::to_io(state, bytes).map(drop).map_err(|cause| {
            let state = abridged(format_args!("{state:?}"));
            Error::InvalidPosition(format!(
                "{state} does not serialize ({cause}); derive `Serialize` plainly"
            ))
        })
    };
    FactWriter { out: &mut out, path, encode: &encode, scratch: Vec::new() }
        .section(rules.game, work)?;
    Ok(out.finish()?)
}

/// Returns the length of the file.
fn save<G: Game<State: Serialize>>(
    rules: Rules<'_, G>,
    work: Option<&Workspace<G::State>>,
    path: &Path,
) -> Result<u64, Error> {
    let mut length = 0;
    let fill = |mut file: &File| {
        write(rules, work, &mut file, path)?;
        length = file.stream_position()?;
        Ok(())
    };
    file::replace(path, |mut old| open(rules, &mut old).map(drop), fill)
        .map_err(|failure| failure.at(path))?;
    Ok(length)
}
