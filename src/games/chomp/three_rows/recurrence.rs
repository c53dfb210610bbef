//! The losses of three rows, by the recurrence of Brouwer, Horváth, Molnár-Sáska and Szabó (2005).
//!
//! Over a second row of q and a third of r, at most one first row p loses. It is the least p ≥ q
//! that no shorter second row and no shorter third row loses with. `docs/chomp.md` has the method.

use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::values::Play;

/// The lengths of the three rows, the poison's first.
pub(super) type Rows = [usize; 3];

/// The longest first row of any loss over these rows: only so many shorter rows can rule one out.
pub(super) fn longest_losing_row(second: usize, third: usize) -> usize {
    second.saturating_add(third).saturating_add(2)
}

/// For each second row, a bit for each first row that is too short or has lost with it.
///
/// Neighbouring second rows lose with nearly the same first rows, so their words lie side by side.
struct BySecondRow {
    words: Vec<u64>,
    /// Word `w` of second row `q` is at `origins[w] + q`, wrapping.
    origins: Vec<usize>,
}

impl BySecondRow {
    fn new(
        [first, second, third]: Rows,
        memory: &mut Reservation,
        job: &Job,
    ) -> Result<Self, Error> {
        // The second rows that can reach a word, by `longest_losing_row`.
        let reaching = |word: usize| {
            let least = (64 * word).saturating_sub(2);
            (least / 2).max(least.saturating_sub(third))..(64 * word + 64).min(second + 1)
        };
        let (mut words, mut origins, mut len) = (Vec::new(), Vec::new(), 0usize);
        job.resize(&mut origins, first / 64 + 1, 0, memory)?;
        for (word, origin) in origins.iter_mut().enumerate() {
            *origin = len.wrapping_sub(reaching(word).start);
            len = len.saturating_add(reaching(word).len());
        }
        job.resize(&mut words, len, 0, memory)?;
        for q in 0..=second {
            words[origins[q / 64].wrapping_add(q)] = (1 << (q % 64)) - 1;
        }
        Ok(Self { words, origins })
    }
}

/// The first word of `bits` from `word` on that is not full. `skips` remembers runs of full ones.
#[inline]
fn open_word(bits: &[u64], skips: &mut [usize], word: usize) -> usize {
    let mut open = skips[word];
    while bits.get(open) == Some(&u64::MAX) {
        open = skips[open + 1];
    }
    skips[word] = open;
    open
}

/// Calls `visit(r, firsts)` for each third row r of `extent`. `firsts[q - r]` is the first row
/// that loses over q and r. It is zero or missing if none does within `extent`.
///
/// The first row of `extent` fits 31 bits.
pub(super) fn solve(
    extent @ [first, second, third]: Rows,
    play: Play,
    job: &Job,
    mut visit: impl FnMut(usize, &[u32]) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut memory, words) = (job.reservation(), first / 64 + 1);
    job.admit(second as u64, size_of::<u64>() + 2 * size_of::<u32>())?;
    let mut by_second = BySecondRow::new(extent, &mut memory, job)?;
    memory.grow((words + 1) * 3 * size_of::<u64>())?;
    let (mut diagonal, mut by_third, mut skips) =
        (vec![0; words], vec![0; words], vec![0; words + 1]);
    let (mut firsts, mut lowest) = (Vec::new(), Vec::new());
    job.resize(&mut firsts, second + 1, 0, &mut memory)?;
    memory.make_room(&mut lowest, second + 1)?;
    lowest.extend((0..=second as u32).map(|q| q / 64));

    // The empty board is no position, and under misère play the lone poison wins.
    let alone = if play == Play::Misere { 0b11 } else { 0b01 };
    by_second.words[0] = alone;
    for r in 0..=third {
        by_third.copy_from_slice(&diagonal);
        skips.iter_mut().enumerate().for_each(|(word, skip)| *skip = word);
        let mut taken = Taken {
            by_second: &mut by_second.words,
            origins: &by_second.origins,
            diagonal: &diagonal,
            by_third: &mut by_third,
            skips: &mut skips,
        };
        let mut len = 0;
        for (q, (lowest, slot)) in (r..).zip(lowest[r..].iter_mut().zip(&mut firsts)) {
            if len % (1 << 16) == 0 {
                job.check()?;
            }
            let p = taken.take_least(q, lowest);
            (*slot, len) = (p.unwrap_or(0) as u32, len + 1);
            // Every longer second row has a bite to a loss with two equal rows.
            if p.map_or_else(|| taken.is_full_from(q), |p| p == q) {
                break;
            }
        }
        if firsts[0] > 0 {
            diagonal[firsts[0] as usize / 64] |= 1 << (firsts[0] % 64);
        }
        job.add_positions(len as u64);
        visit(r, &firsts[..len])?;
    }
    Ok(())
}

/// The first rows that cannot lose over the present third row.
struct Taken<'a> {
    by_second: &'a mut [u64],
    origins: &'a [usize],
    /// Those that lose over two equal rows, shorter than the third.
    diagonal: &'a [u64],
    /// The diagonal, and those that have lost with this third row.
    by_third: &'a mut [u64],
    skips: &'a mut [usize],
}

impl Taken<'_> {
    /// Takes the least first row that is open over `q`.
    ///
    /// Below the word `lowest`, the bits of `q` and the diagonal are full for good. Above it, those
    /// of the third row are mostly one run. So this reads a few words, however long the rows are.
    #[inline(always)]
    fn take_least(&mut self, q: usize, lowest: &mut u32) -> Option<usize> {
        let mut word = *lowest as usize;
        let mut at = self.origins.get(word)?.wrapping_add(q);
        while self.by_second[at] | self.diagonal[word] == u64::MAX {
            (word, *lowest) = (word + 1, *lowest + 1);
            at = self.origins.get(word)?.wrapping_add(q);
        }
        while self.by_second[at] | self.by_third[word] == u64::MAX {
            word = open_word(self.by_third, self.skips, word + 1);
            at = self.origins.get(word)?.wrapping_add(q);
        }
        let taken = self.by_second[at] | self.by_third[word];
        let least = !taken & (taken + 1);
        self.by_second[at] |= least;
        self.by_third[word] |= least;
        Some(64 * word + least.trailing_zeros() as usize)
    }

    fn is_full_from(&mut self, first: usize) -> bool {
        open_word(self.by_third, self.skips, first / 64) == self.by_third.len()
    }
}
