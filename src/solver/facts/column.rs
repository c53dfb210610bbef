//! One kind of fact, by position.

use std::hash::Hash;
use std::marker::PhantomData;

use super::entries::Fact;
use super::memo::Memo;
use crate::control::Job;

/// Every kind is kept as a word, so a game compiles one memo for all of them.
pub(crate) struct Column<S, F> {
    pub(crate) words: Memo<S, u64>,
    kind: PhantomData<F>,
}

impl<S: Eq + Hash, F: Fact> Column<S, F> {
    pub(crate) fn new(job: &Job) -> Self {
        Self { words: Memo::new(job), kind: PhantomData }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub(crate) fn get(&self, hash: u64, state: &S) -> Option<F> {
        self.words.get(hash, state).copied().map(F::from_word)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&S, F)> {
        self.words.iter().map(|(state, word)| (state, F::from_word(*word)))
    }
}
