//! Sums under misère play: by Bouton's rule where that is a theorem, else by a quotient or the
//! search, whichever is done first.

mod nim_like;
mod quotients;

use std::sync::Arc;

use nim_like::{NimLikeList, NimLikePair, is_nim_like};
use quotients::{ListQuotient, PairQuotient};

use super::{Sum, SumOf};
use crate::game::{Engine, Game};
use crate::misere::Race;

type PairState<A, B> = (<A as Game>::State, <B as Game>::State);

pub(super) fn pair_engine<A: Game + Send + 'static, B: Game + Send + 'static>(
    Sum(left, right): &Sum<A, B>,
) -> Option<Box<dyn Engine<PairState<A, B>>>> {
    let (left, right) = (Arc::clone(left), Arc::clone(right));
    if is_nim_like::<A>() && is_nim_like::<B>() {
        return Some(Box::new(NimLikePair::new(left, right)));
    }
    Some(Box::new(Race::new(Sum(left, right), PairQuotient::<A, B>::new)))
}

pub(super) fn list_engine<G: Game + Send + 'static>(
    SumOf(game): &SumOf<G>,
) -> Option<Box<dyn Engine<Vec<G::State>>>> {
    if is_nim_like::<G>() {
        return Some(Box::new(NimLikeList::new(Arc::clone(game))));
    }
    Some(Box::new(Race::new(SumOf(Arc::clone(game)), ListQuotient::<G>::new)))
}
