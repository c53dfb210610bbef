//! A game from a list of edges.

use std::fmt::Debug;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::error::{Error, abridged};
use crate::game::{Game, NamedMoves};

/// Move a token along an edge of a directed graph. Cycles and self-loops are allowed.
///
/// A node that no edge leaves has no move, whether or not the list mentions it.
///
/// ```
/// use impartial::games::Graph;
/// use impartial::{Outcome, Solver};
///
/// let mut solver = Solver::new(Graph::new([("a", "b"), ("b", "a"), ("b", "c"), ("c", "end")]));
/// assert_eq!(solver.outcome(&"c")?, Outcome::Win);
/// assert_eq!(solver.outcome(&"b")?, Outcome::Draw);
/// assert_eq!(solver.best_move(&"b")?, Some("a"));
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph<Node> {
    targets: HashMap<Node, Vec<Node>>,
}

impl<Node: Clone + Eq + Hash> Graph<Node> {
    /// The game on these edges, each `(from, to)`. A repeated edge counts once.
    pub fn new(edges: impl IntoIterator<Item = (Node, Node)>) -> Self {
        let mut targets: HashMap<Node, Vec<Node>> = HashMap::default();
        edges.into_iter().for_each(|(from, to)| targets.entry(from).or_default().push(to));
        for list in targets.values_mut().filter(|list| list.len() > 1) {
            let mut seen = HashSet::default();
            list.retain(|node| seen.insert(node.clone()));
        }
        Self { targets }
    }

    fn targets(&self, node: &Node) -> &[Node] {
        self.targets.get(node).map_or(&[], Vec::as_slice)
    }
}

impl<Node: Clone + Eq + Hash + Debug + Send + Sync> Game for Graph<Node> {
    type State = Node;

    fn successors(&self, node: &Node) -> impl Iterator<Item = Node> {
        self.targets(node).iter().cloned()
    }
}

impl<Node: Clone + Eq + Hash + Debug + Send + Sync> NamedMoves for Graph<Node> {
    type Move = Node;

    fn moves(&self, node: &Node) -> impl Iterator<Item = Node> {
        self.successors(node)
    }

    fn apply(&self, from: &Node, to: &Node) -> Result<Node, Error> {
        if self.targets(from).contains(to) {
            return Ok(to.clone());
        }
        let edge = abridged(format_args!("{from:?} to {to:?}"));
        Err(Error::IllegalMove(format!(
            "there is no edge from {edge}; follow one of the graph's edges"
        )))
    }

    fn moves_toward(&self, _: &Node, to: &Node) -> impl Iterator<Item = Node> {
        std::iter::once(to.clone())
    }
}
