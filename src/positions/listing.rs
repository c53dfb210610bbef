//! The two loops over successors, in which a search spends nearly all its time.
//!
//! A large memo spends its time on cache misses. So each loop makes a batch of successors, and
//! then looks them up in one tight loop, where the misses overlap.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::fact::{Column, Fact};
use super::rules::Rules;
use super::shards::hash_of;
use super::store::{Access, Stack};
use super::typed::Typed;
use super::{Listed, Question, Slot, SplitOption, UNSOLVED};
use crate::control::{Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::values::{Nimber, Outcome};

const LARGEST_BATCH: usize = 64;
/// One loss settles an outcome, and the rest of its batch was made in vain.
const OUTCOME_BATCH: usize = 8;
/// Options cost more to make than successors, and one of them often settles the question too.
const OPTION_BATCH: usize = 4;
/// A batch is not counted against the memory limit, so it ends once its states own this much.
const MOST_HEAP_BYTES: usize = 64 << 10;
const RECENT_VALUES: usize = 1 << 15;

type Answers = [u64; LARGEST_BATCH];

impl<G: Game> Typed<'_, G> {
    /// [`look_up_successors`](super::Positions::look_up_successors), which leaves the unsolved
    /// ones in `listed`.
    #[inline(always)]
    pub(super) fn list_successors(
        &mut self,
        slot: Slot,
        question: Question,
        share: usize,
        take: &mut dyn FnMut(&[u64]) -> Result<bool, Error>,
        pacer: &mut Pacer<'_>,
    ) -> Result<Listed, Error> {
        self.stack.clear_listed();
        let Self { rules, memo, stack, .. } = self;
        let Stack { states, listed, recent, memory, listed_heap, .. } = &mut **stack;
        let batch = if question == Question::Outcome { OUTCOME_BATCH } else { LARGEST_BATCH };
        let mut successors = rules.game.successors(&states[slot]);
        let mut answers: Answers = [0; LARGEST_BATCH];
        let mut result = Listed::default();
        // The states of `listed` below this one are known to need a search.
        let mut sifted = 0;
        while !result.is_complete && sifted < share {
            memory.make_room(listed, batch)?;
            let first = listed.len();
            let (mut made, mut stated, mut heap) = (0, 0, 0);
            // Unlike `for`, `all` runs nested iterators as nested loops, whatever gets inlined.
            result.is_complete = successors.all(|next| {
                if let Some(answer) = closed_form(*rules, question, &next) {
                    answers[stated % LARGEST_BATCH] = answer;
                    stated += 1;
                } else {
                    heap += rules.heap_bytes(&next);
                    listed.push(rules.canonical(next));
                }
                made += 1;
                pacer.goes_on() && made < batch && heap < MOST_HEAP_BYTES
            });
            pacer.stop_reason()?;
            result.has_move |= made > 0;

            let found = &mut answers[stated..made];
            let unsolved = look_up_batch(memo, question, &listed[first..], found, recent, memory)?;
            if take(&answers[..made])? {
                listed.clear();
                return Ok(Listed { has_move: true, is_complete: true });
            }
            if unsolved > 0 {
                keep_unsolved(listed, first, &answers[stated..made]);
            }
            listed.truncate(first + unsolved);
            listed_heap.grow(listed[first..].iter().map(|next| rules.heap_bytes(next)).sum())?;

            if question != Question::Outcome {
                sifted = listed.len();
            } else if result.is_complete || listed.len() - sifted >= 2 * share {
                // Wins are many and their column is large, so it is read late: a loss may spare that.
                drop_known_wins(*rules, memo, listed, sifted, listed_heap);
                sifted = listed.len();
            }
        }
        Ok(result)
    }

    /// [`look_up_options`](super::Positions::look_up_options), which leaves the unsolved parts in
    /// `listed`.
    #[inline(always)]
    pub(super) fn list_options(
        &mut self,
        slot: Slot,
        sought: Option<Nimber>,
        options: &mut Vec<SplitOption>,
        options_memory: &mut Reservation,
        pacer: &mut Pacer<'_>,
    ) -> Result<(), Error> {
        self.stack.clear_listed();
        let Self { rules, memo, stack, .. } = self;
        let Stack { states, listed, unpublished, memory, listed_heap, .. } = &mut **stack;
        let mut successors = rules.game.successors(&states[slot]);
        let mut is_done = false;
        while !is_done {
            options_memory.make_room(options, OPTION_BATCH)?;
            let (first_option, first_part) = (options.len(), listed.len());
            for _ in 0..OPTION_BATCH {
                let Some(next) = successors.next() else {
                    is_done = true;
                    break;
                };
                options.push(split(*rules, next, listed, memory, pacer)?);
            }

            let mut kept = first_part;
            memo.read(|memo| {
                for option in &mut options[first_option..] {
                    let first = kept;
                    for at in option.first..option.first + option.count {
                        let (hash, part) = (hash_of(&listed[at]), &listed[at]);
                        let own = || unpublished.get(hash, part)?.value();
                        let stored = memo.word(Column::Values, hash, part);
                        match stored.map(|word| Nimber::new(word & Fact::PAYLOAD)).or_else(own) {
                            Some(value) => option.sum ^= value,
                            None => {
                                listed.swap(kept, at);
                                kept += 1;
                            }
                        }
                    }
                    (option.first, option.count) = (states.len() + first, kept - first);
                    is_done |= option.count == 0 && Some(option.sum) == sought;
                }
            });
            listed.truncate(kept);
            listed_heap.grow(listed[first_part..].iter().map(|it| rules.heap_bytes(it)).sum())?;
        }
        Ok(())
    }
}

/// The answer that a theorem gives. A draw is none, since no depth-first search can use it.
#[inline(always)]
fn closed_form<G: Game>(rules: Rules<'_, G>, question: Question, state: &G::State) -> Option<u64> {
    match question {
        Question::Outcome => {
            let outcome = rules.known_outcome(state).filter(|&known| known != Outcome::Draw);
            outcome.map(|outcome| outcome.is_win().into())
        }
        // So large a value cannot be the least that is missing, so its exact size is of no matter.
        Question::Value => rules.known_grundy(state).map(|value| value.get().min(Fact::PAYLOAD)),
        Question::Remoteness => None,
    }
}

/// Adds to `parts` those parts of `next` that no theorem solves.
#[inline(always)]
fn split<G: Game>(
    rules: Rules<'_, G>,
    next: G::State,
    parts: &mut Vec<G::State>,
    memory: &mut Reservation,
    pacer: &mut Pacer<'_>,
) -> Result<SplitOption, Error> {
    let (first, mut sum) = (parts.len(), Nimber::ZERO);
    pacer.step()?;
    let mut is_split = false;
    if let Some(split) = rules.parts(&next) {
        is_split = true;
        for part in split {
            pacer.step()?;
            sum ^= add_part(rules, part, parts, memory)?;
        }
    }
    if !is_split {
        sum = add_part(rules, next, parts, memory)?;
    }
    Ok(SplitOption { first, count: parts.len() - first, sum })
}

/// Returns the value of a closed form, and otherwise zero.
#[inline(always)]
fn add_part<G: Game>(
    rules: Rules<'_, G>,
    part: G::State,
    parts: &mut Vec<G::State>,
    memory: &mut Reservation,
) -> Result<Nimber, Error> {
    match rules.known_grundy_inlined(&part) {
        Some(value) => Ok(value),
        None => memory.push(parts, rules.canonical(part)).map(|()| Nimber::ZERO),
    }
}

/// Fills `answers`, and returns how many are [`UNSOLVED`].
///
/// Values of small states go through `recent`, a table that fits the cache and spares most misses.
#[inline(always)]
fn look_up_batch<S: Clone + Eq + Hash>(
    memo: &mut Access<'_, S>,
    question: Question,
    states: &[S],
    answers: &mut [u64],
    recent: &mut Vec<(S, u64)>,
    memory: &mut Reservation,
) -> Result<usize, Error> {
    let is_small = const { !std::mem::needs_drop::<S>() && size_of::<S>() <= 16 };
    let may_use_recent = is_small && question == Question::Value;
    let mut misses: [u8; LARGEST_BATCH] = const { counting() };
    let mut missed = states.len();
    if may_use_recent && let Some(recent) = recent.first_chunk::<RECENT_VALUES>() {
        // Hits and misses come at random, so they are sorted out without a branch.
        missed = 0;
        for (index, (state, answer)) in states.iter().zip(&mut *answers).enumerate() {
            let (key, value) = &recent[recent_place(state)];
            misses[missed % LARGEST_BATCH] = index as u8;
            missed += usize::from(key != state);
            *answer = *value;
        }
    }

    let column = if question == Question::Remoteness { Column::Verdicts } else { Column::Values };
    let mut unsolved = 0;
    let stored = memo.read(|memo| {
        for &index in &misses[..missed] {
            let state = &states[usize::from(index)];
            let word = memo.word(column, hash_of(state), state);
            unsolved += usize::from(word.is_none());
            answers[usize::from(index)] = word.map_or(UNSOLVED, |word| word & Fact::PAYLOAD);
        }
        memo.len(column)
    });

    if may_use_recent && stored > 2 * RECENT_VALUES {
        for &index in &misses[..missed] {
            let entry = (states[usize::from(index)].clone(), answers[usize::from(index)]);
            if entry.1 != UNSOLVED {
                if recent.is_empty() {
                    memory.lengthen(recent, RECENT_VALUES, entry.clone())?;
                }
                let place = recent_place(&entry.0);
                recent[place] = entry;
            }
        }
    }
    Ok(unsolved)
}

const fn counting() -> [u8; LARGEST_BATCH] {
    let (mut numbers, mut next) = ([0; LARGEST_BATCH], 0);
    while next < LARGEST_BATCH {
        numbers[next] = next as u8;
        next += 1;
    }
    numbers
}

/// A collision here only costs a lookup, so the cheaper hash will do.
#[inline]
fn recent_place(state: &impl Hash) -> usize {
    FixedState::default().hash_one(state) as usize % RECENT_VALUES
}

/// Moves the unsolved states of the batch that begins at `first` to its front, in their order.
#[inline]
fn keep_unsolved<S>(listed: &mut [S], first: usize, answers: &[u64]) {
    let mut kept = first;
    for (index, &answer) in answers.iter().enumerate() {
        if answer == UNSOLVED {
            listed.swap(kept, first + index);
            kept += 1;
        }
    }
}

#[inline]
fn drop_known_wins<G: Game>(
    rules: Rules<'_, G>,
    memo: &mut Access<'_, G::State>,
    listed: &mut Vec<G::State>,
    first: usize,
    heap: &mut Reservation,
) {
    let mut kept = first;
    memo.read(|memo| {
        for at in first..listed.len() {
            let word = memo.word(Column::Exclusions, hash_of(&listed[at]), &listed[at]);
            if word.is_some_and(|word| word & Fact::WIN.word != 0) {
                heap.shrink(rules.heap_bytes(&listed[at]));
            } else {
                listed.swap(kept, at);
                kept += 1;
            }
        }
    });
    listed.truncate(kept);
}
