//! The bytes of a saved table, as `docs/file-formats.md` describes them.

use std::io::{self, Read, Write};
use std::path::Path;

use super::cells::Cells;
use super::coding::{Coding, Entry, Question};
use super::{Contents, Table};
use crate::control::Job;
use crate::error::{Error, FileProblem, abridged};
use crate::file::{self, Failure, Format, RecordReader, RecordWriter, STREAM, damaged};
use crate::space::Space;
use crate::values::Play;

const FORMAT: Format = Format { magic: *b"\x89TABLE\r\n", version: 1 };
/// Each is stored as its place in these lists.
const QUESTIONS: [(Question, &str); 4] = [
    (Question::Outcomes, "outcomes"),
    (Question::Values, "values"),
    (Question::Remoteness, "remoteness"),
    (Question::ProvedOutcomes, "proved outcomes"),
];
const CODINGS: [Coding; 3] = [Coding::Wins, Coding::Values, Coding::Levels];

fn describe(space: &impl Space) -> String {
    let end = |index| abridged(format_args!("{:?}", space.state_at(index)));
    match space.size() {
        0 => "no position".into(),
        size => format!("{size} positions from {} to {}", end(0), end(size - 1)),
    }
}

/// # Saving
impl<S: Space, E: Entry> Table<S, E> {
    /// Writes the table to `path`, for [`Tabulation::load`](super::Tabulation::load) to read on any
    /// platform.
    ///
    /// The file appears whole or not at all. It replaces only an empty file or another such table.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let write = |mut file: &std::fs::File| Ok(self.write(&mut file)?);
        file::replace(path.as_ref(), |old| FORMAT.expect(old), write)
            .map_err(|failure| failure.at(path))
    }

    /// Writes the same bytes as [`save`](Self::save).
    pub fn write_to(&self, mut writer: impl Write) -> Result<(), Error> {
        self.write(&mut writer).map_err(|error| Failure::Io(error).at(STREAM))
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Contents { cells, coding, reversed, play } = &self.contents;
        let mut out = RecordWriter::new(out, FORMAT)?;
        out.bytes(&[
            QUESTIONS.iter().take_while(|(question, _)| *question != E::QUESTION).count() as u8,
            (*play == Play::Misere).into(),
            CODINGS.iter().take_while(|&other| other != coding).count() as u8,
            cells.width() as u8,
            (*reversed).into(),
        ])?;
        out.number(cells.len() as u64)?;
        out.bytes(&self.space.fingerprint().to_le_bytes())?;
        out.counted(describe(&self.space).as_bytes())?;
        (0..cells.bytes() / size_of::<u64>()).try_for_each(|at| out.number(cells.word(at)))?;
        out.finish()
    }
}

pub(super) fn read(
    input: &mut dyn Read,
    space: &impl Space,
    question: Question,
    play: Play,
    job: &Job,
) -> Result<Contents, Failure> {
    let mut input = RecordReader::new(input, FORMAT)?;
    let [asked, misere, coding, width, reversed] = input.array::<5>()?.map(usize::from);
    let (size, fingerprint) = (input.number()?, u32::from_le_bytes(input.array()?));
    let description = input.text()?;
    let (Some(&(asked, name)), Some(&coding)) = (QUESTIONS.get(asked), CODINGS.get(coding)) else {
        return damaged("the header names no question");
    };
    let suits = match coding {
        Coding::Wins => asked == Question::Outcomes && width == Cells::BIT as usize,
        _ => {
            (asked == Question::Values) == (coding == Coding::Values)
                && (Cells::BYTE..=Cells::WORD).contains(&(width as u32))
        }
    };
    if !suits || misere > 1 || reversed > 1 {
        return damaged("the header contradicts itself");
    }
    let stored_play = [Play::Normal, Play::Misere][misere];
    if asked != question {
        return Err(FileProblem::OtherQuestion { found: name.into() }.into());
    } else if stored_play != play {
        return Err(FileProblem::OtherConvention { found: stored_play }.into());
    } else if size != space.size() as u64 || fingerprint != space.fingerprint() {
        return Err(FileProblem::OtherSpace { found: description }.into());
    }

    let mut memory = job.reservation();
    let cells = Cells::new(space.size(), width as u32, &mut memory, job)?;
    for (at, word) in cells.view().words.iter().enumerate() {
        if at % (1 << 16) == 0 {
            job.check()?;
        }
        word.store(input.number()?, std::sync::atomic::Ordering::Relaxed);
    }
    input.finish()?;
    Ok(Contents { cells, coding, reversed: reversed == 1, play })
}
