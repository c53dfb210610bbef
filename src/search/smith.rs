//! Smith values of all the parts within reach.
//!
//! A part gets the value m when m is the mex of its options' values so far, and each option with
//! none so far has an option of value m. Any order gives the same values, and parts left without
//! one are infinite. An option that falls into parts is a node of its own, which sums them.

use std::collections::{BTreeSet, VecDeque};
use std::hash::Hash;

use super::explorer::Explorer;
use super::moves::{Id, Moves, Origins};
use crate::control::{Job, Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::facts::{Cost, Facts, Finding, SET_BYTES, hash_of};
use crate::values::{Nimber, SmithValue};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Part,
    Sum,
    /// A part that the facts or a closed form have solved.
    Leaf,
}

#[derive(Clone, Default)]
struct Node {
    kind: Kind,
    value: Option<Nimber>,
    /// The values that its options have so far, and the least that they lack.
    exits: BTreeSet<Nimber>,
    mex: Nimber,
    /// The options before this one are known not to stand in the way of `mex`.
    cleared: Id,
    is_queued: bool,
}

struct Labelling<'a> {
    moves: &'a Moves,
    origins: Origins,
    nodes: Vec<Node>,
    queue: VecDeque<Id>,
    /// The nodes that have a value, in the order of getting it.
    order: Vec<Id>,
    memory: Reservation,
}

/// Solves the canonical `part`, and records the value of each part within reach of it.
pub(crate) fn find_smith_values<G: Game>(
    rules: Rules<'_, G>,
    part: &G::State,
    facts: &mut Facts<G::State>,
    job: &Job,
) -> Result<SmithValue, Error> {
    let mut memory = job.reservation();
    let (explorer, nodes) = explore(rules, part, facts, &mut memory, job)?;
    memory.grow(2 * nodes.len() * size_of::<Id>())?;
    let (queue, order) = (VecDeque::with_capacity(nodes.len()), Vec::with_capacity(nodes.len()));
    let (moves, mut pacer) = (&explorer.moves, Pacer::new(job));
    let mut labelling =
        Labelling { moves, origins: moves.origins(job)?, nodes, queue, order, memory };
    labelling.run(&mut pacer)?;

    let Labelling { nodes, order, .. } = &labelling;
    let infinite = (0..nodes.len()).filter(|&at| nodes[at].value.is_none());
    for at in order.iter().map(|&at| at as usize).chain(infinite) {
        pacer.step()?;
        let Node { kind: Kind::Part, value, exits, .. } = &nodes[at] else { continue };
        let state = explorer.states()[at].clone();
        let (hash, heap) = (hash_of(&state), rules.heap_bytes(&state));
        match *value {
            Some(value) => {
                facts.record(rules, (hash, state), Finding::Value(value), Cost::default(), job)?
            }
            None => facts.record_infinite((state, heap), exits.clone(), job)?,
        }
    }
    Ok(nodes[0].value.map_or_else(|| SmithValue::Infinite(nodes[0].exits.clone()), Into::into))
}

fn explore<G: Game<State = S>, S: Clone + Eq + Hash>(
    rules: Rules<'_, G>,
    root: &S,
    facts: &Facts<S>,
    memory: &mut Reservation,
    job: &Job,
) -> Result<(Explorer<S>, Vec<Node>), Error> {
    let (mut explorer, mut pacer, game) = (Explorer::new(job), Pacer::new(job), rules.game);
    let (mut nodes, mut parts, mut at) = (Vec::new(), Vec::new(), 0);
    explorer.number(game, root.clone(), job)?;
    while let Some(state) = explorer.states().get(at) {
        memory.lengthen(&mut nodes, at + 1, Node::default())?;
        let (node, hash) = (&mut nodes[at], hash_of(state));
        if node.kind == Kind::Sum {
        } else if let Some(value) = rules.known_grundy(state).or_else(|| facts.value(hash, state)) {
            (node.kind, node.value) = (Kind::Leaf, Some(value));
        } else if let Some(exits) = facts.infinite.get(hash, state) {
            memory.grow(SET_BYTES[0] * exits.len() + SET_BYTES[1])?;
            (node.kind, node.exits) = (Kind::Leaf, exits.clone());
        } else {
            explorer.expand(game, at as Id, usize::MAX, &mut pacer, |explorer, next| {
                parts.clear();
                let mut add = |part| {
                    let part = explorer.number(game, rules.canonical(part), job)?;
                    memory.push(&mut parts, part)
                };
                let split = rules.parts(&next).map(|mut split| split.try_for_each(&mut add));
                split.unwrap_or_else(|| add(next.clone()))?;
                if let [only] = parts[..] {
                    return Ok(only);
                }
                let sum = explorer.add_unshared(game, next)?;
                memory.lengthen(&mut nodes, sum as usize + 1, Node::default())?;
                nodes[sum as usize].kind = Kind::Sum;
                explorer.moves.set(sum, &parts).map(|()| sum)
            })?;
        }
        at += 1;
    }
    Ok((explorer, nodes))
}

impl Labelling<'_> {
    fn node(&self, at: Id) -> &Node {
        &self.nodes[at as usize]
    }

    fn enqueue(nodes: &mut [Node], queue: &mut VecDeque<Id>, at: Id) {
        let node = &mut nodes[at as usize];
        if node.value.is_none() && !std::mem::replace(&mut node.is_queued, true) {
            queue.push_back(at);
        }
    }

    fn run(&mut self, pacer: &mut Pacer<'_>) -> Result<(), Error> {
        for at in (0..self.nodes.len() as Id).rev() {
            pacer.step()?;
            match self.node(at) {
                &Node { value: Some(value), .. } => self.announce(at, value, pacer)?,
                _ => Self::enqueue(&mut self.nodes, &mut self.queue, at),
            }
        }
        while let Some(at) = self.queue.pop_front() {
            pacer.step()?;
            self.nodes[at as usize].is_queued = false;
            if let Some(value) = self.evaluate(at) {
                self.nodes[at as usize].value = Some(value);
                self.order.push(at);
                self.announce(at, value, pacer)?;
            }
        }
        Ok(())
    }

    /// The value of `at`, if it follows from what is known by now.
    fn evaluate(&mut self, at: Id) -> Option<Nimber> {
        let (&Node { kind, mex, cleared, .. }, targets) = (self.node(at), self.moves.of(at));
        match kind {
            Kind::Leaf => None,
            Kind::Sum => targets.iter().map(|&part| self.node(part).value).sum(),
            Kind::Part => {
                let rest = &targets[cleared as usize..];
                let clear = rest.iter().take_while(|&&option| self.avoids(option, mex)).count();
                self.nodes[at as usize].cleared += clear as Id;
                (clear == rest.len()).then_some(mex)
            }
        }
    }

    /// Whether `option` has a value, which is then not `value`, or has an option of `value`.
    fn avoids(&self, option: Id, value: Nimber) -> bool {
        let node = self.node(option);
        if node.value.is_some() || node.kind != Kind::Sum {
            return node.value.is_some() || node.exits.contains(&value);
        }
        let parts = self.moves.of(option).iter().map(|&part| self.node(part));
        let rest: Nimber = parts.clone().filter_map(|part| part.value).sum();
        let mut open = parts.filter(|part| part.value.is_none());
        open.next().is_some_and(|part| part.exits.contains(&(value ^ rest)))
            && open.next().is_none()
    }

    /// Tells the nodes that lead to `at` of its value.
    fn announce(&mut self, at: Id, value: Nimber, pacer: &mut Pacer<'_>) -> Result<(), Error> {
        let Self { origins, nodes, queue, memory, .. } = self;
        for &from in origins.of(at) {
            pacer.step()?;
            Self::enqueue(nodes, queue, from);
            let node = &mut nodes[from as usize];
            if node.kind == Kind::Part {
                if node.value.is_some() || !node.exits.insert(value) {
                    continue;
                }
                memory.grow(SET_BYTES[usize::from(node.exits.len() == 1)])?;
                while node.exits.contains(&node.mex) {
                    (node.mex, node.cleared) = (Nimber::new(node.mex.get() + 1), 0);
                }
            }
            // A move to `from` may now have a reply, and so may a move to a sum that holds it.
            for &earlier in origins.of(from) {
                pacer.step()?;
                Self::enqueue(nodes, queue, earlier);
                if nodes[earlier as usize].kind == Kind::Sum {
                    origins.of(earlier).iter().for_each(|&it| Self::enqueue(nodes, queue, it));
                }
            }
        }
        Ok(())
    }
}
