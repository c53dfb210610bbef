//! The losses of one chunk as a compressed list, at about 1.6 bytes each.
//!
//! The list is a run of 12-bit steps, two to three bytes. A step moves on by its value and marks a
//! loss there, except the largest, which only moves on. The last step passes the chunk's end.

use super::bits;
use super::footprint::SKIP;
use crate::control::{Job, Reservation, allocation_bytes};
use crate::error::Error;

/// The pairs of steps from one signpost to the next.
const STRETCH: usize = 48;
const STRETCHES_BETWEEN_CHECKS: usize = 1 << 14;
/// The ranks that are turned into steps together.
const GROUP: usize = 16;

type StepPair = [u8; 3];

pub(in crate::games::chomp) struct Losses {
    pairs: Vec<StepPair>,
    /// The rank reached at the end of each stretch.
    signposts: Vec<usize>,
    count: usize,
    _memory: Reservation,
}

#[inline(always)]
fn unpack(pair: &StepPair) -> [usize; 2] {
    // Two overlapping loads of two bytes are faster than three of one.
    let load = |bytes: &[u8]| usize::from(u16::from_le_bytes(bytes.as_chunks().0[0]));
    [load(pair) & SKIP, load(&pair[1..]) >> 4]
}

/// The steps from `at` through `ranks`, unless one needs a skip.
#[inline(always)]
fn plain_steps(at: usize, ranks: &[usize; GROUP]) -> Option<[u16; GROUP]> {
    let gaps: [usize; GROUP] = std::array::from_fn(|index| {
        ranks[index] - index.checked_sub(1).map_or(at, |previous| ranks[previous])
    });
    // `SKIP` is all ones, so one OR tests every gap against it.
    (gaps.iter().fold(0, |all, gap| all | (gap + 1)) <= SKIP).then(|| gaps.map(|gap| gap as u16))
}

impl Losses {
    /// An empty list with room for `pairs` pairs of steps.
    fn with_room(pairs: usize, job: &Job) -> Result<Self, Error> {
        let signposts = pairs.div_ceil(STRETCH);
        let bytes = [pairs.saturating_mul(size_of::<StepPair>()), signposts * size_of::<usize>()];
        let memory =
            job.reserve(allocation_bytes(bytes[0]).saturating_add(allocation_bytes(bytes[1])))?;
        let mut list = Self { pairs: Vec::new(), signposts: Vec::new(), count: 0, _memory: memory };
        (list.pairs.try_reserve_exact(pairs))
            .and_then(|()| list.signposts.try_reserve_exact(signposts))
            .map_err(|_| Reservation::refused(bytes[0]))?;
        Ok(list)
    }

    /// Compresses ascending `ranks` below `len`. `steps` is scratch space.
    #[inline(always)]
    pub(super) fn encode(
        ranks: &[usize],
        len: usize,
        steps: &mut Vec<u16>,
        scratch: &mut Reservation,
        job: &Job,
    ) -> Result<Self, Error> {
        job.resize(steps, ranks.len() + len / SKIP + 2, 0, scratch)?;
        let (steps, mut used, mut at) = (&mut steps[..], 0, 0);
        for ranks in ranks.chunks(STRETCH * STRETCHES_BETWEEN_CHECKS) {
            job.check()?;
            for group in ranks.chunks(GROUP) {
                if let Some(plain) = group.first_chunk().and_then(|group| plain_steps(at, group)) {
                    steps[used..used + GROUP].copy_from_slice(&plain);
                    (used, at) = (used + GROUP, group[GROUP - 1]);
                    continue;
                }
                for &rank in group {
                    while rank - at >= SKIP {
                        (steps[used], used, at) = (SKIP as u16, used + 1, at + SKIP);
                    }
                    (steps[used], used, at) = ((rank - at) as u16, used + 1, rank);
                }
            }
        }
        let end = (used + (len - at).div_ceil(SKIP)).next_multiple_of(2);
        steps[used..end].fill(SKIP as u16);

        let mut list = Self::with_room(end / 2, job)?;
        let mut reached = 0;
        for stretch in steps[..end].chunks(2 * STRETCH) {
            list.pairs.extend(stretch.as_chunks().0.iter().map(|&[first, second]| {
                [first as u8, (first >> 8 | second << 4) as u8, (second >> 4) as u8]
            }));
            reached += stretch.iter().map(|&step| u32::from(step)).sum::<u32>() as usize;
            list.signposts.push(reached);
        }
        list.count = ranks.len();
        Ok(list)
    }

    /// Reads `pairs` pairs of steps through `read`. `None` if they are no list of ranks below `len`.
    pub(in crate::games::chomp) fn decode<E: From<Error>>(
        pairs: usize,
        len: usize,
        job: &Job,
        mut read: impl FnMut(&mut [u8]) -> Result<(), E>,
    ) -> Result<Option<Self>, E> {
        let mut list = Self::with_room(pairs, job)?;
        let (mut at, mut free, mut sound) = (0usize, 0, true);
        while list.pairs.len() < pairs {
            job.check()?;
            let done = list.pairs.len();
            list.pairs.resize(pairs.min(done + STRETCH * STRETCHES_BETWEEN_CHECKS), [0; 3]);
            read(list.pairs[done..].as_flattened_mut())?;
            for stretch in list.pairs[done..].chunks(STRETCH) {
                for step in stretch.iter().flat_map(unpack) {
                    at = at.saturating_add(step);
                    if step != SKIP {
                        sound &= (free..len).contains(&at);
                        free = at.saturating_add(1);
                        list.count += 1;
                    }
                }
                list.signposts.push(at);
            }
        }
        Ok((sound && (len..len.saturating_add(2 * SKIP)).contains(&at)).then_some(list))
    }

    pub(in crate::games::chomp) fn bytes(&self) -> &[u8] {
        self.pairs.as_flattened()
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// The steps from the stretch that reaches `rank` on, and the rank that they start from.
    #[inline(always)]
    fn seek(&self, rank: usize) -> (&[StepPair], usize) {
        let stretch = self.signposts.partition_point(|&reached| reached < rank);
        (
            &self.pairs[stretch * STRETCH..],
            stretch.checked_sub(1).map_or(0, |last| self.signposts[last]),
        )
    }

    /// The losses from `rank` on.
    pub(super) fn ranks_from(&self, rank: usize) -> impl Iterator<Item = usize> {
        let (pairs, mut at) = self.seek(rank);
        pairs.iter().flat_map(unpack).filter_map(move |step| {
            at += step;
            (step != SKIP && at >= rank).then_some(at)
        })
    }

    pub(super) fn contains(&self, rank: usize) -> bool {
        let (pairs, mut at) = self.seek(rank);
        for step in pairs.iter().flat_map(unpack) {
            at += step;
            if at > rank || (at == rank && step != SKIP) {
                break;
            }
        }
        at == rank
    }
}

/// Marks the losses of a range of ranks in a bitmap, a piece at a time.
pub(super) struct Marker<'a> {
    pairs: &'a [StepPair],
    /// Counted from the start of the range.
    at: usize,
}

impl<'a> Marker<'a> {
    /// Starts on the `len` ranks from `origin` on, which stand for the first `len` bits.
    #[inline(always)]
    pub(super) fn new(list: &'a Losses, origin: usize, len: usize, bits: &mut [u64]) -> Self {
        let (mut pairs, mut at) = list.seek(origin);
        while let [pair, later @ ..] = pairs {
            let [first, second] = unpack(pair);
            (pairs, at) = (later, at + first + second);
            if at >= origin {
                for (step, rank) in [(first, at - second), (second, at)] {
                    if step != SKIP && (origin..origin + len).contains(&rank) {
                        bits::set(bits, rank - origin);
                    }
                }
                break;
            }
        }
        Self { pairs, at: at - origin }
    }

    /// Marks every loss before bit `end`.
    #[inline(always)]
    pub(super) fn mark_until(&mut self, end: usize, bits: &mut [u64]) {
        /// A one in the lowest bit of each of four steps.
        const ONES: u64 = 0x001_001_001_001;

        let (mut pairs, mut at) = (self.pairs, self.at);
        loop {
            // Four steps at a time, while none is a skip.
            while let [_, _, later @ ..] = pairs
                && let Some(bytes) = pairs.as_flattened().first_chunk()
            {
                let four = u64::from_le_bytes(*bytes);
                let mut reached = at;
                let ranks = [0, 12, 24, 36].map(|shift| {
                    reached += (four >> shift) as usize & SKIP;
                    reached
                });
                if reached >= end || (!four).wrapping_sub(ONES) & four & ONES << 11 != 0 {
                    break;
                }
                ranks.into_iter().for_each(|rank| bits::set(bits, rank));
                (pairs, at) = (later, reached);
            }
            let [pair, later @ ..] = pairs else { break };
            let [first, second] = unpack(pair);
            if first != SKIP && at + first < end {
                bits::set(bits, at + first);
            }
            if at + first + second >= end {
                break;
            }
            (pairs, at) = (later, at + first + second);
            if second != SKIP {
                bits::set(bits, at);
            }
        }
        *self = Self { pairs, at };
    }
}
