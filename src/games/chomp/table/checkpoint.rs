//! Reading and writing table files so that no failure loses finished work.
//!
//! Records are only ever appended. A checkpoint syncs them, and then rewrites the header, which
//! lies within one disk sector. Whatever follows the length in the header does not count.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::Table;
use super::format::{Failure, Header};
use crate::control::Job;
use crate::error::{Error, FileProblem};
use crate::games::chomp::sweep::Sweep;

const TIME_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(1);
/// A killed build holds its lock until the system has freed its memory.
const LONGEST_WAIT_FOR_LOCK: Duration = Duration::from_secs(2);

impl Failure {
    fn at(self, path: &Path) -> Error {
        let path = path.to_owned();
        match self {
            Self::File(problem) => Error::TableFile { path, problem },
            Self::Io(error) => Error::Io { path, kind: error.kind(), message: error.to_string() },
            Self::Other(error) => error,
        }
    }
}

/// A file whose header has been checked.
struct Reader {
    file: BufReader<File>,
    header: Header,
    length: u64,
}

impl Reader {
    fn new(file: File, expected: Option<(usize, usize)>) -> Result<Self, Failure> {
        let mut file = BufReader::new(file);
        let header @ Header { rows, columns, .. } = Header::read(&mut file)?;
        if expected.is_some_and(|expected| expected != (rows, columns)) {
            return Err(Failure::File(FileProblem::OtherBox { rows, columns }));
        }
        let length = file.get_ref().metadata()?.len();
        header.check_length(length)?;
        Ok(Self { file, header, length })
    }

    /// The table so far, and whether it is finished.
    fn read(&mut self, job: &Job) -> Result<(Table, bool), Failure> {
        let mut table = self.header.read_records(&mut self.file, job)?;
        let finished = self.header.records == table.sweep.chunk_count() as u64;
        if finished && self.length > self.header.length {
            return Err(Failure::File(FileProblem::Damaged("bytes follow its end".into())));
        }
        if finished {
            table.sweep.find_losses(job, |_| Ok(()))?;
        }
        Ok((table, finished))
    }
}

struct Writer<'a> {
    file: BufWriter<&'a File>,
    header: Header,
    last_checkpoint: Instant,
}

impl<'a> Writer<'a> {
    fn new(mut file: &'a File, header: Header) -> io::Result<Self> {
        file.set_len(header.length)?;
        file.seek(SeekFrom::End(0))?;
        Ok(Self { file: BufWriter::new(file), header, last_checkpoint: Instant::now() })
    }

    fn append_ready(&mut self, sweep: &Sweep) -> io::Result<()> {
        while let Some(losses) =
            sweep.scheduled(self.header.records as usize).and_then(|s| s.1.get())
        {
            self.header.append(losses, &mut self.file)?;
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> io::Result<()> {
        self.file.flush()?;
        let mut file = *self.file.get_ref();
        file.sync_data()?;
        file.rewind()?;
        file.write_all(&self.header.to_bytes())?;
        file.sync_data()?;
        file.seek(SeekFrom::End(0))?;
        self.last_checkpoint = Instant::now();
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes what there is of `table` to a temporary file beside `path`.
fn draft(table: &Table, path: &Path) -> io::Result<NamedTempFile> {
    // Creating it ourselves gives it the usual permissions, not a temporary file's private ones.
    let create =
        |path: &Path| OpenOptions::new().read(true).write(true).create_new(true).open(path);
    let draft = tempfile::Builder::new().make_in(folder_of(path), create)?;
    let mut writer = Writer::new(draft.as_file(), Header::new(table))?;
    writer.append_ready(&table.sweep)?;
    writer.checkpoint()?;
    drop(writer);
    Ok(draft)
}

/// Makes a rename last. Only Unix needs this, or can open a folder.
fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder_of(path))?.sync_all() } else { Ok(()) }
}

fn lock(file: &File, check: impl Fn() -> Result<(), Error>) -> Result<(), Failure> {
    let start = Instant::now();
    // Any other error means a file system without locks, which is no reason to refuse the work.
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if start.elapsed() >= LONGEST_WAIT_FOR_LOCK {
            return Err(Failure::File(FileProblem::InUse));
        }
        check()?;
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

pub(super) fn load(path: &Path, job: &Job) -> Result<Table, Error> {
    let load = || {
        let mut reader = Reader::new(File::open(path)?, None)?;
        if !reader.header.is_surely_unfinished()?
            && let (table, true) = reader.read(job)?
        {
            return Ok(table);
        }
        Err(Failure::File(FileProblem::Unfinished))
    };
    load().map_err(|failure| failure.at(path))
}

pub(super) fn save(table: &Table, path: &Path) -> Result<(), Error> {
    let save = || {
        match File::open(path) {
            // An empty file, such as a fresh temporary one, has nothing to lose.
            Ok(file) if file.metadata().is_ok_and(|found| found.is_file() && found.len() == 0) => {}
            Ok(file) => {
                lock(&file, || Ok(()))?;
                Reader::new(file, Some((table.rows, table.columns)))?;
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(Failure::Io(error)),
        }
        draft(table, path)?.persist(path).map_err(|failed| failed.error)?;
        Ok(sync_folder(path)?)
    };
    save().map_err(|failure| failure.at(path))
}

pub(super) fn resume(path: &Path, rows: usize, columns: usize, job: &Job) -> Result<Table, Error> {
    let resume = || {
        if !path.try_exists()? {
            let draft = draft(&Table::unsolved(rows, columns, job)?, path)?;
            draft.persist_noclobber(path).map_err(|failed| failed.error)?;
            sync_folder(path)?;
        }
        // A finished table may be read-only, so not being able to write matters only later.
        let writable = OpenOptions::new().read(true).write(true).open(path);
        let file = writable.as_ref().map_or_else(|_| File::open(path), File::try_clone)?;
        let locked = lock(&file, || job.check());
        let mut reader = Reader::new(file, Some((rows, columns)))?;
        let (mut table, finished) = reader.read(job)?;
        if !finished {
            locked?;
            build_into(&writable?, reader.header, &mut table.sweep, path, job)?;
        }
        Ok(table)
    };
    resume().map_err(|failure: Failure| failure.at(path))
}

fn build_into(
    file: &File,
    header: Header,
    sweep: &mut Sweep,
    path: &Path,
    job: &Job,
) -> Result<(), Failure> {
    let mut writer = Writer::new(file, header)?;
    let built = sweep.find_losses(job, |sweep| {
        let due = writer.last_checkpoint.elapsed() >= TIME_BETWEEN_CHECKPOINTS;
        let saved = writer
            .append_ready(sweep)
            .and_then(|()| if due { writer.checkpoint() } else { Ok(()) });
        saved.map_err(|error| Failure::Io(error).at(path))
    });
    // After a failed write, the file may end in half a record. After any other stop, keep the work.
    if !matches!(built, Err(Error::Io { .. })) {
        writer.append_ready(sweep)?;
        writer.checkpoint()?;
    }
    Ok(built?)
}
