//! Retrograde analysis: outcomes and remoteness where positions can repeat.
//!
//! It lists the moves backwards, then works outwards from the positions with no move, nearest
//! first. Each move is handled once. Whatever stays undecided is a draw.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use super::memo::Memo;
use super::rules::Rules;
use crate::control::{Job, Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::values::{Outcome, Play};

/// An outcome with its remoteness: the remoteness doubled, plus one for a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Verdict(pub(super) u64);

impl Verdict {
    pub(super) const DRAW: Self = Self(u64::MAX);

    pub(super) fn without_move(play: Play) -> Self {
        Self(u64::from(play == Play::Misere))
    }

    pub(super) fn outcome(self) -> Outcome {
        if self == Self::DRAW { Outcome::Draw } else { Outcome::loss_if(self.0 & 1 == 0) }
    }

    pub(super) fn remoteness(self) -> Option<u64> {
        (self != Self::DRAW).then_some(self.0 >> 1)
    }

    /// What moving to a position with this verdict gives the mover.
    #[inline]
    pub(super) fn before_move(self) -> Self {
        if self == Self::DRAW { self } else { Self((self.0 + 2) ^ 1) }
    }

    /// Of two decided verdicts: a win beats a loss, the winner hurries and the loser delays.
    #[inline]
    pub(super) fn is_better_than(self, other: Self) -> bool {
        let merit = |Self(bits)| if bits & 1 == 1 { !bits } else { bits };
        merit(self) > merit(other)
    }
}

type Id = u32;
const NONE: Id = Id::MAX;

fn next_id(count: usize) -> Result<Id, Error> {
    Id::try_from(count).ok().filter(|&id| id != NONE).ok_or_else(|| {
        Error::TooLarge(format!(
            "retrograde analysis takes fewer than {NONE} positions and moves; \
             ask about a smaller position"
        ))
    })
}

struct Node {
    /// The latest move into this position, as an index of `Graph::moves`.
    last_move_in: Id,
    /// The moves from here not yet known to lose.
    hopes: u32,
}

/// One link in the list of the moves into a position.
struct MoveIn {
    from: Id,
    previous: Id,
}

/// The positions that one analysis adds, numbered from zero.
struct Graph<S> {
    unexplored: Vec<(S, Id)>,
    nodes: Vec<Node>,
    moves: Vec<MoveIn>,
    /// Moves into positions that an earlier analysis decided: the verdict there, and the origin.
    exits: Vec<Reverse<(Verdict, Id)>>,
    /// The decided positions, in order of remoteness.
    decided: Vec<Id>,
    memory: Reservation,
}

pub(super) struct Retrograde<S> {
    ids: Memo<S, Id>,
    verdicts: Vec<Verdict>,
    memory: Reservation,
    /// What a stopped analysis left. While it is here, no verdict can be trusted.
    unfinished: Option<Graph<S>>,
}

impl<S: Clone + Eq + Hash> Retrograde<S> {
    pub(super) fn new(job: &Job) -> Self {
        Self { ids: Memo::new(job), verdicts: vec![], memory: job.reservation(), unfinished: None }
    }

    pub(super) fn drop_unfinished(&mut self, job: &Job) {
        if self.unfinished.is_some() {
            *self = Self::new(job);
        }
    }

    #[inline]
    pub(super) fn get(&self, state: &S) -> Option<Verdict> {
        let id = self.ids.get(state).filter(|_| self.unfinished.is_none())?;
        Some(self.verdicts[id as usize])
    }

    /// Solves every position that play from the canonical position `root` can reach.
    pub(super) fn solve<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        root: &S,
        job: &Job,
    ) -> Result<Verdict, Error> {
        self.drop_unfinished(job);
        if let Some(verdict) = self.get(root) {
            return Ok(verdict);
        }
        let first = self.verdicts.len();
        let (unexplored, nodes, moves, exits, decided) = Default::default();
        let mut graph =
            Graph { unexplored, nodes, moves, exits, decided, memory: job.reservation() };
        let explored = self.explore(rules, root, &mut graph, job);
        match explored.and_then(|()| self.propagate(rules.play, &mut graph, job)) {
            Ok(()) => Ok(self.verdicts[first]),
            Err(error) => {
                self.unfinished = Some(graph);
                Err(error)
            }
        }
    }

    fn discover(
        &mut self,
        state: S,
        heap: usize,
        graph: &mut Graph<S>,
        job: &Job,
    ) -> Result<Id, Error> {
        let id = next_id(self.ids.len())?;
        self.ids.insert(state.clone(), id, heap, job)?;
        graph.memory.grow(heap)?;
        graph.memory.push(&mut graph.unexplored, (state, graph.nodes.len() as Id))?;
        graph.memory.push(&mut graph.nodes, Node { last_move_in: NONE, hopes: 0 })?;
        Ok(id)
    }

    fn explore<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        root: &S,
        graph: &mut Graph<S>,
        job: &Job,
    ) -> Result<(), Error> {
        let mut pacer = Pacer::new(job);
        let first = self.verdicts.len();
        self.discover(root.clone(), rules.heap_bytes(root), graph, job)?;
        while let Some((state, from)) = graph.unexplored.pop() {
            pacer.step()?;
            pacer.count_position();
            let mut hopes = 0;
            for next in rules.game.successors(&state) {
                pacer.step()?;
                hopes = next_id(hopes as usize + 1)?;
                let next = rules.canonical(next);
                let id = match self.ids.get(&next) {
                    Some(id) => id as usize,
                    None => {
                        let heap = rules.heap_bytes(&next);
                        self.discover(next, heap, graph, job)? as usize
                    }
                };
                if id >= first {
                    let link = next_id(graph.moves.len())?;
                    let previous =
                        std::mem::replace(&mut graph.nodes[id - first].last_move_in, link);
                    graph.memory.push(&mut graph.moves, MoveIn { from, previous })?;
                } else if self.verdicts[id] != Verdict::DRAW {
                    graph.memory.push(&mut graph.exits, Reverse((self.verdicts[id], from)))?;
                }
            }
            graph.nodes[from as usize].hopes = hopes;
            if hopes == 0 {
                graph.memory.push(&mut graph.decided, from)?;
            }
            graph.memory.shrink(rules.heap_bytes(&state));
        }
        Ok(())
    }

    fn propagate(&mut self, play: Play, graph: &mut Graph<S>, job: &Job) -> Result<(), Error> {
        let mut pacer = Pacer::new(job);
        let Graph { nodes, moves, exits, decided, memory, .. } = graph;
        let first = self.verdicts.len();
        job.resize(&mut self.verdicts, first + nodes.len(), Verdict::DRAW, &mut self.memory)?;
        let verdicts = &mut self.verdicts[first..];
        memory.make_room(decided, nodes.len() - decided.len())?;
        for &id in decided.iter() {
            pacer.step()?;
            verdicts[id as usize] = Verdict::without_move(play);
        }

        let mut exits = BinaryHeap::from(std::mem::take(exits));
        let mut handled = 0;
        loop {
            pacer.step()?;
            let nearest = decided.get(handled).map(|&id| (verdicts[id as usize], id));
            let exit = exits.peek().map(|exit| exit.0);
            let exit = exit.filter(|exit| nearest.is_none_or(|(v, _)| exit.0.0 >> 1 < v.0 >> 1));
            let (reached, mut link) = match (exit, nearest) {
                (Some((verdict, _)), _) => (verdict, NONE),
                (None, Some((verdict, id))) => (verdict, nodes[id as usize].last_move_in),
                (None, None) => return Ok(()),
            };
            let mut offer = |from: Id| {
                let hopes = &mut nodes[from as usize].hopes;
                if *hopes == 1 || (*hopes > 1 && reached.outcome() == Outcome::Loss) {
                    *hopes = 0;
                    verdicts[from as usize] = reached.before_move();
                    decided.push(from);
                } else {
                    *hopes = hopes.saturating_sub(1);
                }
            };
            if let Some((_, from)) = exit {
                exits.pop();
                offer(from);
                continue;
            }
            handled += 1;
            while link != NONE {
                pacer.step()?;
                offer(moves[link as usize].from);
                link = moves[link as usize].previous;
            }
        }
    }
}
