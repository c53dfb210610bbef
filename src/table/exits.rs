//! Holding the entries that rest on positions outside the space against the rules.

use std::time::Duration;

use super::coding::{Question, code_of};
use super::contents::{Contents, Order};
use super::numbered::{OUTSIDE, scattered};
use super::typed::Layout;
use crate::control::{Job, Pacer};
use crate::error::{Error, unless_cyclic};
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::{Knowledge, Query};
use crate::space::Space;

/// The table holds nothing of the positions outside, so they are solved again, for this long.
const TIME: Duration = Duration::from_secs(1);
const MOST_POSITIONS: usize = 1 << 16;

/// An entry that the search contradicts, among those that the audit had to take on trust.
pub(super) fn first_refuted<G: Game, S: Space<State = G::State>>(
    contents: &Contents,
    layout: Layout<'_, G, S>,
    rules: Rules<'_, G>,
    job: &Job,
) -> Result<Option<usize>, Error> {
    // Proved outcomes owe nothing to a search, and what lies outside them may have no end.
    if contents.shape.is_closed || contents.question == Question::ProvedOutcomes {
        return Ok(None);
    }
    // Without an order, entries that have no exit may still rest on each other round a cycle.
    let is_ordered = matches!(contents.shape.order, Order::Ascending | Order::Descending);
    let searched = job.attempt(TIME, |job| {
        let (mut knowledge, mut pacer) = (Knowledge::new(rules), Pacer::new(job));
        let mut query = Query::new(rules, &mut knowledge, job);
        for index in scattered(layout.size).take(MOST_POSITIONS) {
            let (state, cell) = (layout.space.state_at(index), contents.cell(index));
            let is_exit = |next| layout.number(next) == OUTSIDE;
            if is_ordered && !pacer.any(rules.game.successors(&state), is_exit)? {
                continue;
            }
            let is_right = match contents.question {
                Question::Values => {
                    unless_cyclic(query.grundy(&state))?.is_some_and(|value| value.is(cell.code))
                }
                Question::Remoteness => code_of(query.verdict(&state)?) == cell.code,
                _ => Some(query.outcome(&state)?) == cell.outcome(),
            };
            if !is_right {
                return Ok(Some(index));
            }
        }
        Ok(None)
    });
    match searched {
        Err(Error::MemoryLimit { .. } | Error::TooLarge(_)) => Ok(None),
        searched => searched.map(Option::flatten),
    }
}
