//! Games that are arbitrary graphs, and the definitions to hold answers against.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use impartial::{Game, Outcome, Play};
use proptest::prelude::*;

#[derive(Clone, Debug)]
pub struct Edges(pub Vec<Vec<usize>>);

impl Game for Edges {
    type State = usize;

    fn successors(&self, &node: &usize) -> impl Iterator<Item = usize> {
        self.0[node].iter().copied()
    }
}

impl Edges {
    /// Round k decides the positions of remoteness k, from those decided before.
    pub fn fixpoint(&self, play: Play) -> Vec<(Outcome, Option<u64>)> {
        let mut decided = vec![(Outcome::Draw, None); self.0.len()];
        for round in 0..=self.0.len() as u64 {
            let before = decided.clone();
            for (node, targets) in
                self.0.iter().enumerate().filter(|&(node, _)| before[node].1.is_none())
            {
                let count =
                    |outcome| targets.iter().filter(|&&next| before[next].0 == outcome).count();
                if count(Outcome::Loss) > 0 || (targets.is_empty() && play == Play::Misere) {
                    decided[node] = (Outcome::Win, Some(round));
                } else if count(Outcome::Win) == targets.len() {
                    decided[node] = (Outcome::Loss, Some(round));
                }
            }
        }
        decided
    }

    /// `None` where a cycle is within reach.
    pub fn values(&self, play: Play) -> Vec<Option<u64>> {
        let mut values = vec![None; self.0.len()];
        loop {
            let before = values.clone();
            for (node, targets) in self.0.iter().enumerate() {
                let seen: Option<BTreeSet<u64>> =
                    targets.iter().map(|&next| values[next]).collect();
                let least = u64::from(targets.is_empty() && play == Play::Misere);
                values[node] = seen.and_then(|seen| (least..).find(|value| !seen.contains(value)));
            }
            if values == before {
                return values;
            }
        }
    }

    pub fn is_on_cycle(&self, node: usize) -> bool {
        let mut reached: BTreeSet<usize> = self.0[node].iter().copied().collect();
        for _ in &self.0 {
            reached
                .extend(reached.clone().into_iter().flat_map(|from| self.0[from].iter().copied()));
        }
        reached.contains(&node)
    }
}

/// Graphs with repeated edges. Each edge goes down, or with chance `loopy` anywhere.
pub fn graphs(
    nodes: std::ops::Range<usize>,
    degree: usize,
    loopy: f64,
) -> impl Strategy<Value = Edges> {
    let edges = prop::collection::vec((any::<usize>(), prop::bool::weighted(loopy)), 0..=degree);
    prop::collection::vec(edges, nodes).prop_map(|lists| {
        let len = lists.len();
        let targets = |(node, list): (usize, Vec<(usize, bool)>)| {
            list.into_iter()
                .filter_map(|(to, anywhere)| to.checked_rem(if anywhere { len } else { node }))
                .collect()
        };
        Edges(lists.into_iter().enumerate().map(targets).collect())
    })
}

pub fn any_graph() -> impl Strategy<Value = Edges> {
    prop_oneof![
        4 => graphs(1..25, 4, 0.0),
        4 => graphs(1..25, 3, 0.15),
        4 => graphs(1..25, 3, 1.0),
        1 => graphs(150..200, 400, 0.0),
        1 => graphs(60..90, 90, 0.001),
    ]
}

/// A sum of tokens on one graph, which falls into one part for each token.
pub struct Tokens(pub Edges);

impl Game for Tokens {
    type State = Vec<usize>;

    /// Moving to an even node also drops a new token on its half, so that parts keep appearing.
    fn successors(&self, tokens: &Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
        (0..tokens.len()).flat_map(move |at| {
            self.0.0[tokens[at]].iter().map(move |&next| {
                let mut tokens = tokens.clone();
                tokens[at] = next;
                tokens.extend((next % 2 == 0).then_some(next / 2));
                tokens.sort_unstable();
                tokens
            })
        })
    }

    fn parts(&self, tokens: &Vec<usize>) -> Option<impl Iterator<Item = Vec<usize>>> {
        Some(tokens.iter().map(|&token| vec![token]))
    }

    fn size(&self, tokens: &Vec<usize>) -> u64 {
        tokens.iter().sum::<usize>() as u64
    }
}

impl Tokens {
    pub fn values(&self) -> Vec<u64> {
        self.0.0.iter().fold(Vec::new(), |mut values: Vec<u64>, targets| {
            let option =
                |&next: &usize| values[next] ^ if next % 2 == 0 { values[next / 2] } else { 0 };
            let seen: BTreeSet<u64> = targets.iter().map(option).collect();
            values.extend((0..).find(|value| !seen.contains(value)));
            values
        })
    }
}

/// The same graph with a `parts` hook that never splits, to send cycles through that search.
pub struct OnePart(pub Edges);

impl Game for OnePart {
    type State = usize;

    fn successors(&self, node: &usize) -> impl Iterator<Item = usize> {
        self.0.successors(node)
    }

    fn parts(&self, &node: &usize) -> Option<impl Iterator<Item = usize>> {
        Some(std::iter::once(node))
    }
}

/// Any rules on integers. All such games share one type, and so one copy of the solver's code.
pub struct Rules(Box<dyn Fn(usize) -> Vec<usize> + Send + Sync>);

pub fn rules(successors: impl Fn(usize) -> Vec<usize> + Send + Sync + 'static) -> Rules {
    Rules(Box::new(successors))
}

impl Game for Rules {
    type State = usize;

    fn successors(&self, &state: &usize) -> impl Iterator<Item = usize> {
        self.0(state).into_iter()
    }
}

impl Edges {
    pub fn rules(&self) -> Rules {
        let lists = self.0.clone();
        rules(move |node| lists[node].clone())
    }
}

pub fn take(amounts: &'static [usize]) -> Rules {
    rules(|heap| amounts.iter().filter_map(|&amount| heap.checked_sub(amount)).collect())
}

/// Take or add the largest square that fits, with taking listed first or last.
pub fn epstein(taking_first: bool) -> Rules {
    rules(move |heap| {
        let square = heap.isqrt().pow(2);
        let both = [heap - square, heap.checked_add(square).expect("the search ran away")];
        if heap == 0 {
            vec![]
        } else if taking_first {
            both.into()
        } else {
            vec![both[1], both[0]]
        }
    })
}

/// Non-attacking queens on a board of up to 8 by 8, as the set of free squares.
pub fn queens(side: usize) -> (Rules, usize) {
    let attacks = |at: usize, other: usize| {
        let [rows, columns] =
            [(at / side).abs_diff(other / side), (at % side).abs_diff(other % side)];
        rows == 0 || columns == 0 || rows == columns
    };
    let mask =
        |at| (0..side * side).filter(|&other| attacks(at, other)).map(|other| 1 << other).sum();
    let masks: Vec<usize> = (0..side * side).map(mask).collect();
    let moves = move |free: usize| {
        (0..masks.len()).filter(|at| free >> at & 1 == 1).map(|at| free & !masks[at]).collect()
    };
    (rules(moves), usize::MAX >> (usize::BITS as usize - side * side))
}

/// Whether the moves of `winner` end the game from `start` against every defence.
pub fn always_ends<G: Game>(
    game: &G,
    start: G::State,
    mut winner: impl FnMut(&G::State) -> Option<G::State>,
) -> bool {
    let mut replies = std::collections::HashMap::<G::State, Vec<G::State>>::new();
    let mut unseen = vec![start];
    while let Some(state) = unseen.pop() {
        if let Entry::Vacant(entry) = replies.entry(state.clone()) {
            let chosen = winner(&state);
            assert_eq!(chosen.is_some(), game.successors(&state).next().is_some(), "{state:?}");
            assert!(
                chosen.iter().all(|chosen| game.successors(&state).any(|next| next == *chosen))
            );
            let answers: Vec<_> =
                chosen.iter().flat_map(|chosen| game.successors(chosen)).collect();
            unseen.extend(answers.iter().cloned());
            entry.insert(answers);
        }
    }
    // With no cycle, dropping the positions whose answers are all dropped leaves none.
    loop {
        let before = replies.clone();
        replies.retain(|_, answers| answers.iter().any(|answer| before.contains_key(answer)));
        if replies.len() == before.len() {
            return replies.is_empty();
        }
    }
}
