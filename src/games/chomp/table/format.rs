//! The bytes of a table file, as `docs/table-format.md` describes them.

use std::io::{self, Read, Write};

use crc32fast::Hasher;

use super::Table;
use crate::control::Job;
use crate::error::Error;
use crate::file::{Failure, Format, damaged};
use crate::games::chomp::Board;
use crate::games::chomp::sweep::{Layout, Losses, Ranking, Sweep, least_bytes};
use crate::values::Play;

const FORMAT: Format = Format { magic: *b"\x89CHOMP\r\n", version: 1 };
pub(super) const HEADER_BYTES: u64 = 56;
/// A record's count of pairs and its checksum.
const RECORD_OVERHEAD: u64 = 12;
/// No layout cuts a box more finely than this.
const MOST_CUTS: u64 = 1 << 32;

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) rows: usize,
    pub(super) columns: usize,
    layout: Layout,
    /// The records, and the bytes of the file, up to the last checkpoint.
    pub(super) records: u64,
    pub(super) length: u64,
}

impl Header {
    /// The header of a file with no records yet.
    pub(super) fn new(table: &Table) -> Self {
        let Table { rows, columns, sweep } = table;
        Self {
            rows: *rows,
            columns: *columns,
            layout: sweep.layout(),
            records: 0,
            length: HEADER_BYTES,
        }
    }

    fn identity(&self) -> [u64; 3] {
        let layout = if let Layout::AtMost(most) = self.layout { most } else { 0 };
        [self.rows as u64, self.columns as u64, layout]
    }

    pub(super) fn to_bytes(self) -> Vec<u8> {
        let mut bytes = FORMAT.to_bytes();
        let fields = self.identity().into_iter().chain([self.records, self.length]);
        bytes.extend(fields.flat_map(u64::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(super) fn read(file: &mut impl Read) -> Result<Self, Failure> {
        FORMAT.expect(&mut *file)?;
        let mut bytes = FORMAT.to_bytes();
        file.take(HEADER_BYTES - bytes.len() as u64).read_to_end(&mut bytes)?;
        if bytes.len() < HEADER_BYTES as usize {
            return damaged("it ends inside the header");
        }
        let words: Vec<u32> =
            bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        if words[13] != crc32fast::hash(&bytes[..52]) {
            return damaged("the header fails its checksum");
        }
        let field =
            |index: usize| u64::from(words[3 + 2 * index]) | u64::from(words[4 + 2 * index]) << 32;
        let (Ok(rows @ 1..), Ok(columns @ 1..)) =
            (usize::try_from(field(0)), usize::try_from(field(1)))
        else {
            return damaged("the header names no box");
        };
        let layout = if field(2) == 0 { Layout::ByFirstRow } else { Layout::AtMost(field(2)) };
        Ok(Self { rows, columns, layout, records: field(3), length: field(4) })
    }

    /// The positions of the box, and a lower bound on its chunks.
    fn extent(&self) -> Result<(u64, u64), Error> {
        let positions = Board::rectangle(self.rows, self.columns)?.shapes_inside_at_least();
        let chunks = match self.layout {
            Layout::AtMost(most) => positions / most,
            Layout::ByFirstRow => self.rows.max(self.columns) as u64,
        };
        Ok((positions, chunks))
    }

    /// Whether the file is too short to be a finished table, judged without allocating.
    pub(super) fn is_surely_unfinished(&self) -> Result<bool, Error> {
        let (positions, chunks) = self.extent()?;
        Ok(self.records < chunks
            || self.length / RECORD_OVERHEAD < chunks
            || self.length < least_bytes(positions))
    }

    pub(super) fn check_length(&self, file_length: u64) -> Result<(), Failure> {
        if self.length < HEADER_BYTES || self.extent()?.1 > MOST_CUTS {
            return damaged("the header contradicts itself");
        }
        if file_length < self.length {
            return damaged(format!("it is cut short, at {file_length} of {} bytes", self.length));
        }
        Ok(())
    }

    /// A checksum that also ties a record to its box and its place.
    fn checksum(&self, place: u64) -> Hasher {
        let mut checksum = Hasher::new();
        self.identity()
            .into_iter()
            .chain([place])
            .for_each(|field| checksum.update(&field.to_le_bytes()));
        checksum
    }

    /// Writes the next record and counts it.
    pub(super) fn append(&mut self, losses: &Losses, file: &mut impl Write) -> io::Result<()> {
        let steps = losses.bytes();
        let pairs = (steps.len() as u64 / 3).to_le_bytes();
        let mut checksum = self.checksum(self.records);
        checksum.update(&pairs);
        checksum.update(steps);
        for bytes in [&pairs, steps, &checksum.finalize().to_le_bytes()] {
            file.write_all(bytes)?;
        }
        self.records += 1;
        self.length += RECORD_OVERHEAD + steps.len() as u64;
        Ok(())
    }

    /// Reads the records up to the last checkpoint, which `check_length` has found to be there.
    pub(super) fn read_records(&self, file: &mut impl Read, job: &Job) -> Result<Table, Failure> {
        let ranking = Ranking::new(&Board::rectangle(self.rows, self.columns)?, job)?;
        let sweep = Sweep::new(ranking, self.layout, Play::Normal, job)?;
        let mut left = self.length - HEADER_BYTES;
        for place in 0..self.records {
            job.check()?;
            let Some((len, slot)) =
                sweep.scheduled(place as usize).filter(|_| left >= RECORD_OVERHEAD)
            else {
                return damaged("it counts more records than it can have");
            };
            let mut checksum = self.checksum(place);
            let mut read = |bytes: &mut [u8]| {
                file.read_exact(bytes)?;
                checksum.update(bytes);
                Ok::<_, Failure>(())
            };
            let mut pairs = [0; 8];
            read(&mut pairs)?;
            let pairs = u64::from_le_bytes(pairs);
            let Some(rest) = (left - RECORD_OVERHEAD).checked_sub(pairs.saturating_mul(3)) else {
                return damaged(format!("record {place} runs past the end"));
            };
            left = rest;

            let losses = Losses::decode(pairs.try_into().unwrap_or(usize::MAX), len, job, read)?;
            let mut stored = [0; 4];
            file.read_exact(&mut stored)?;
            if u32::from_le_bytes(stored) != checksum.finalize() {
                return damaged(format!("record {place} fails its checksum"));
            }
            let Some(losses) = losses else {
                return damaged(format!("record {place} is no list of losses"));
            };
            slot.get_or_init(|| losses);
        }
        if left > 0 {
            return damaged("it is longer than its records");
        }
        Ok(Table { rows: self.rows, columns: self.columns, sweep })
    }
}
