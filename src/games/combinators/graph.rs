//! A game from a list of edges.

use std::fmt::Debug;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::error::{Error, abridged};
use crate::game::{Game, NamedMoves};
use crate::games::support::edge_list::EdgeList;
use crate::games::support::plain::rules_id;

/// Move a token along an edge of a directed graph. Cycles and self-loops are allowed.
///
/// A node that no edge leaves has no move, whether or not the list mentions it. So a mistyped
/// node is a loss: pass one that a user gave through [`position`](Self::position).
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
    /// In the order of their first mention. The other fields name a node by its place here.
    nodes: Vec<Node>,
    places: HashMap<Node, usize>,
    targets: Vec<Vec<usize>>,
    edges: HashSet<(usize, usize)>,
}

impl<Node: Clone + Eq + Hash> Graph<Node> {
    /// The game on these edges, each `(from, to)`. A repeated edge counts once.
    pub fn new(edges: impl IntoIterator<Item = (Node, Node)>) -> Self {
        Self::with_nodes([], edges)
    }

    fn with_nodes(
        nodes: impl IntoIterator<Item = Node>,
        edges: impl IntoIterator<Item = (Node, Node)>,
    ) -> Self {
        let (places, no_edges) = Default::default();
        let mut graph = Self { nodes: Vec::new(), places, targets: Vec::new(), edges: no_edges };
        nodes.into_iter().for_each(|node| _ = graph.add(node));
        for (from, to) in edges {
            let (from, to) = (graph.add(from), graph.add(to));
            if graph.edges.insert((from, to)) {
                graph.targets[from].push(to);
            }
        }
        graph
    }

    fn add(&mut self, node: Node) -> usize {
        *self.places.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.targets.push(Vec::new());
            self.nodes.len() - 1
        })
    }

    /// Every node that the graph mentions, once, in the order of first mention.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Whether the graph mentions `node`.
    pub fn contains(&self, node: &Node) -> bool {
        self.places.contains_key(node)
    }

    /// `node` itself, or an error if the graph does not mention it.
    ///
    /// ```
    /// use impartial::games::Graph;
    ///
    /// let graph = Graph::new([("start", "end")]);
    /// assert_eq!(graph.nodes(), ["start", "end"]);
    /// assert_eq!(graph.position("end"), Ok("end"));
    /// assert!(graph.position("strat").is_err());
    /// ```
    pub fn position(&self, node: Node) -> Result<Node, Error>
    where
        Node: Debug,
    {
        if self.contains(&node) {
            return Ok(node);
        }
        Err(Error::InvalidPosition(format!(
            "{} is not in the graph; use one of its nodes, {}",
            abridged(format_args!("{node:?}")),
            abridged(format_args!("{:?}", self.nodes))
        )))
    }
}

impl EdgeList {
    /// The token game on these edges, each leading from its first vertex to its second.
    pub fn token_game(&self) -> Graph<String> {
        let edges = self.edges().map(|(from, to)| (self.name(from), self.name(to)));
        Graph::with_nodes((0..self.vertex_count()).map(|vertex| self.name(vertex)), edges)
    }
}

impl<Node: Clone + Eq + Hash + Debug + Send + Sync> Game for Graph<Node> {
    type State = Node;

    fn successors(&self, node: &Node) -> impl Iterator<Item = Node> {
        let targets = self.places.get(node).map_or(&[][..], |&place| &self.targets[place]);
        targets.iter().map(|&place| self.nodes[place].clone())
    }

    fn rules_id(&self) -> String {
        let edges = self.edges.iter().map(|&(from, to)| (&self.nodes[from], &self.nodes[to]));
        rules_id("Graph", edges.map(|edge| format!("{edge:?}")))
    }
}

impl<Node: Clone + Eq + Hash + Debug + Send + Sync> NamedMoves for Graph<Node> {
    type Move = Node;

    fn moves(&self, node: &Node) -> impl Iterator<Item = Node> {
        self.successors(node)
    }

    fn apply(&self, from: &Node, to: &Node) -> Result<Node, Error> {
        let edge = self.places.get(from).zip(self.places.get(to));
        if edge.is_some_and(|(&from, &to)| self.edges.contains(&(from, to))) {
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
