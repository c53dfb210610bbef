//! The losses of one chunk as a compressed list, at about 1.5 bytes each.
//!
//! Ranks are cut into segments of 2^16. A segment is a run of 12-bit steps, two to three bytes. A
//! step moves on by its value and marks a loss there, except the largest, which only moves on.

use std::ops::Range;

use crate::control::allocation_bytes;
use crate::{Error, Job, Reservation};

const SEGMENT: usize = 1 << 16;
const SKIP: usize = 0xfff;
/// How far past the end of its range [`Losses::mark`] may touch a bitmap, in bits.
pub(super) const MARK_OVERSHOOT: usize = SKIP + 64;

/// A cautious guess at the memory that the losses of a board take.
///
/// Every board measured has more than one loss in as many positions as it has cells.
pub(super) fn expected_bytes(positions: u64, cells: u128) -> u64 {
    (u128::from(positions) * 3 / 2 / cells) as u64 + positions / SEGMENT as u64 * 4
}

pub(in crate::games::chomp) struct Losses {
    /// For each segment, the pairs of steps up to its end.
    ends: Vec<u32>,
    pairs: Vec<[u8; 3]>,
    count: usize,
    _memory: Reservation,
}

#[inline(always)]
fn unpack(&[low, middle, high]: &[u8; 3]) -> [usize; 2] {
    let both = usize::from(u16::from_le_bytes([low, middle])) | usize::from(high) << 16;
    [both & SKIP, both >> 12]
}

fn reserve(segments: usize, pairs: usize, job: &Job) -> Result<Reservation, Error> {
    job.reserve(allocation_bytes(segments * 4) + allocation_bytes(pairs.saturating_mul(3)))
}

impl Losses {
    pub(in crate::games::chomp) fn segments(len: usize) -> usize {
        len.div_ceil(SEGMENT)
    }

    /// Compresses ascending `ranks` below `len`. `steps` is scratch space.
    pub(super) fn encode(
        ranks: &[usize],
        len: usize,
        steps: &mut Vec<u16>,
        scratch: &mut Reservation,
        job: &Job,
    ) -> Result<Self, Error> {
        let segments = Self::segments(len);
        let mut memory = reserve(segments, 0, job)?;
        let mut ends = Vec::with_capacity(segments);
        let mut rest = ranks;
        steps.clear();
        scratch.make_room(steps, ranks.len() + segments * (SEGMENT / SKIP + 1))?;
        for segment in 0..segments {
            if segment % 1024 == 1023 {
                job.check()?;
            }
            let mut at = segment * SEGMENT;
            while let [rank, later @ ..] = rest
                && *rank < (segment + 1) * SEGMENT
            {
                let step = (rank - at).min(SKIP);
                steps.push(step as u16);
                at += step;
                if step != SKIP {
                    rest = later;
                }
            }
            if steps.len() % 2 == 1 {
                steps.push(SKIP as u16);
            }
            ends.push(u32::try_from(steps.len() / 2).map_err(|_| {
                Error::TooLarge("one chunk has over 2^33 losses; ask about a smaller board".into())
            })?);
        }
        memory.grow(allocation_bytes(steps.len() / 2 * 3))?;
        let pack = |&[first, second]: &[u16; 2]| {
            [first as u8, (first >> 8 | second << 4) as u8, (second >> 4) as u8]
        };
        let pairs = steps.as_chunks().0.iter().map(pack).collect();
        Ok(Self { ends, pairs, count: ranks.len(), _memory: memory })
    }

    /// An all-zero list for a file to be read into. Call [`Self::validate`] before using it.
    pub(in crate::games::chomp) fn blank(len: usize, pairs: usize, job: &Job) -> Result<Self, Error> {
        let memory = reserve(Self::segments(len), pairs, job)?;
        let (ends, pairs) = (vec![0; Self::segments(len)], vec![[0; 3]; pairs]);
        Ok(Self { ends, pairs, count: 0, _memory: memory })
    }

    pub(in crate::games::chomp) fn raw(&self) -> (&[u32], &[u8]) {
        (&self.ends, self.pairs.as_flattened())
    }

    pub(in crate::games::chomp) fn raw_mut(&mut self) -> (&mut [u32], &mut [u8]) {
        (&mut self.ends, self.pairs.as_flattened_mut())
    }

    /// Whether this is a well-formed list of ascending ranks below `len`. It also counts them.
    pub(in crate::games::chomp) fn validate(&mut self, len: usize, job: &Job) -> Result<bool, Error> {
        if !self.ends.is_sorted() || self.ends.last().map(|&end| end as usize) != Some(self.pairs.len()) {
            return Ok(false);
        }
        let (mut count, mut sound) = (0, true);
        for segment in 0..self.ends.len() {
            if segment % 1024 == 1023 {
                job.check()?;
            }
            let end = (len - segment * SEGMENT).min(SEGMENT);
            let (mut at, mut free) = (0usize, 0);
            for step in self.segment(segment).iter().flat_map(unpack) {
                at = at.saturating_add(step);
                if step != SKIP {
                    sound &= (free..end).contains(&at);
                    free = at.saturating_add(1);
                    count += 1;
                }
            }
            sound &= at < end + SKIP;
        }
        self.count = count;
        Ok(sound)
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    fn segment(&self, index: usize) -> &[[u8; 3]] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.pairs[start as usize..self.ends[index] as usize]
    }

    #[inline(always)]
    fn ranks_in(&self, segment: usize) -> impl Iterator<Item = usize> {
        let mut at = segment * SEGMENT;
        self.segment(segment).iter().flat_map(unpack).filter_map(move |step| {
            at += step;
            (step != SKIP).then_some(at)
        })
    }

    pub(super) fn ranks(&self) -> impl Iterator<Item = usize> {
        (0..self.ends.len()).flat_map(|segment| self.ranks_in(segment))
    }

    pub(super) fn contains(&self, rank: usize) -> bool {
        self.ranks_in(rank / SEGMENT).find(|&found| found >= rank) == Some(rank)
    }

    /// Sets bit `rank - origin` of `bits` for each loss in `range`, which starts at or after `origin`.
    #[inline(always)]
    pub(super) fn mark(&self, range: Range<usize>, origin: usize, bits: &mut [u64]) {
        for segment in range.start / SEGMENT..range.end.div_ceil(SEGMENT) {
            let (start, mut pairs) = (segment * SEGMENT, self.segment(segment));
            if start >= range.start && start + SEGMENT <= range.end {
                let mut at = start - origin;
                for pair in pairs {
                    for step in unpack(pair) {
                        at += step;
                        bits[at / 64] |= u64::from(step != SKIP) << (at % 64);
                    }
                }
                continue;
            }
            let mut at = start;
            while let [pair, later @ ..] = pairs
                && at + unpack(pair)[0] + unpack(pair)[1] < range.start
            {
                at += unpack(pair)[0] + unpack(pair)[1];
                pairs = later;
            }
            'segment: for pair in pairs {
                for step in unpack(pair) {
                    at += step;
                    if at >= range.end {
                        break 'segment;
                    }
                    if at >= range.start {
                        bits[(at - origin) / 64] |= u64::from(step != SKIP) << ((at - origin) % 64);
                    }
                }
            }
        }
    }
}
