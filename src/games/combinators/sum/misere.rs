//! Sums under misère play. With no engine, the whole sum is searched.

use super::{Sum, SumOf};
use crate::game::{Engine, Game};

type PairState<A, B> = (<A as Game>::State, <B as Game>::State);

pub(super) fn pair_engine<A: Game + Send + 'static, B: Game + Send + 'static>(
    _: &Sum<A, B>,
) -> Option<Box<dyn Engine<PairState<A, B>>>> {
    None
}

pub(super) fn list_engine<G: Game + Send + 'static>(
    _: &SumOf<G>,
) -> Option<Box<dyn Engine<Vec<G::State>>>> {
    None
}
