//! Reading and writing table files so that no failure loses finished work.
//!
//! Records are only ever appended. A checkpoint syncs them, and then rewrites the header, which
//! lies within one disk sector. Whatever follows the length in the header does not count.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use super::Table;
use super::format::Header;
use crate::control::{Instant, Job};
use crate::error::{Error, FileProblem};
use crate::file::{Failure, Lock, lock, replace, sync_folder};
use crate::games::chomp::sweep::Sweep;

const TIME_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(1);

/// A file whose header has been checked.
struct Reader<'a> {
    file: BufReader<&'a File>,
    header: Header,
    length: u64,
}

impl<'a> Reader<'a> {
    fn new(mut file: &'a File, expected: Option<(usize, usize)>) -> Result<Self, Failure> {
        file.rewind()?;
        let mut file = BufReader::new(file);
        let header @ Header { rows, columns, .. } = Header::read(&mut file)?;
        if expected.is_some_and(|expected| expected != (rows, columns)) {
            return Err(Failure::File(FileProblem::OtherBox { rows, columns }));
        }
        let length = file.get_ref().metadata()?.len();
        header.check_length(length)?;
        Ok(Self { file, header, length })
    }

    fn read_finished(&mut self, job: &Job) -> Result<Option<Table>, Failure> {
        if self.header.is_surely_unfinished()? {
            return Ok(None);
        }
        self.read(job).map(|(table, finished)| finished.then_some(table))
    }

    /// The table so far, and whether it is finished.
    fn read(&mut self, job: &Job) -> Result<(Table, bool), Failure> {
        let mut table = self.header.read_records(&mut self.file, job)?;
        let finished = self.header.records == table.sweep.chunk_count() as u64;
        if finished && self.length > self.header.length {
            return Err(Failure::File(FileProblem::Damaged("bytes follow its end".into())));
        }
        if finished {
            table.sweep.find_losses(job, &mut |_| Ok(()))?;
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

pub(super) fn load(path: &Path, job: &Job) -> Result<Table, Error> {
    let load = || {
        let file = File::open(path)?;
        // Elsewhere a table that is being built can be read, and found unfinished at once.
        if cfg!(windows) {
            lock(&file, Lock::Read, || job.check())?;
        }
        Reader::new(&file, None)?.read_finished(job)?.ok_or(Failure::File(FileProblem::Unfinished))
    };
    load().map_err(|failure| failure.at(path))
}

pub(super) fn save(table: &Table, path: &Path) -> Result<(), Error> {
    let is_same_box = |old: &File| Reader::new(old, Some((table.rows, table.columns))).map(drop);
    let write = |file: &File| {
        let mut writer = Writer::new(file, Header::new(table))?;
        writer.append_ready(&table.sweep)?;
        Ok(writer.checkpoint()?)
    };
    replace(path, is_same_box, write).map_err(|failure| failure.at(path))
}

pub(super) fn resume(path: &Path, rows: usize, columns: usize, job: &Job) -> Result<Table, Error> {
    let is_empty = |file: &File| file.metadata().map(|found| found.is_file() && found.len() == 0);
    let resume = || {
        match File::open(path) {
            // A finished table may be read-only, and many may read it at once.
            Ok(file) => {
                lock(&file, Lock::Read, || job.check())?;
                if !is_empty(&file)?
                    && let Some(table) =
                        Reader::new(&file, Some((rows, columns)))?.read_finished(job)?
                {
                    return Ok(table);
                }
            }
            // A box that is refused leaves no file.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Table::unsolved(rows, columns, job)?;
            }
            Err(error) => return Err(error.into()),
        }
        let file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        lock(&file, Lock::Write, || job.check())?;
        if is_empty(&file)? {
            (&file).write_all(&Header::new(&Table::unsolved(rows, columns, job)?).to_bytes())?;
            file.sync_all().and_then(|()| sync_folder(path))?;
        }
        let mut reader = Reader::new(&file, Some((rows, columns)))?;
        let (mut table, finished) = reader.read(job)?;
        if !finished {
            build_into(&file, reader.header, &mut table.sweep, path, job)?;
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
    let built = sweep.find_losses(job, &mut |sweep| {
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
