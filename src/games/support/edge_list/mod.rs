//! Reading a graph from the text forms that people keep.

mod dimacs;
mod doubts;
mod graph6;
mod header;
mod lines;
mod pairs;

use std::str::FromStr;

use lines::Line;

use crate::error::Error;

/// A graph as a file gives it: an edge list, DIMACS or graph6, told apart by their content.
///
/// Its vertices are numbered from 0, and keep the file's own names and numbers as their
/// [`name`](Self::name). A line that is wrong or ambiguous gives an error with its number.
///
/// ```
/// use impartial::games::{EdgeList, NodeKayles};
/// use impartial::{Outcome, Solver};
///
/// let list: EdgeList = "# a path\nOslo, Bonn\nBonn, Rome\n".parse()?;
///
/// let game = NodeKayles::new(list.vertex_count(), list.edges())?;
/// let picks = Solver::new(&game).winning_moves(&game.start())?;
/// assert_eq!(list.name(picks[0]), "Bonn");
///
/// let token = list.token_game();
/// assert_eq!(Solver::new(&token).outcome(&token.position("Oslo".into())?)?, Outcome::Loss);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EdgeList {
    names: Names,
    edges: Vec<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Names {
    Numbered { first: usize, count: usize },
    Listed(Vec<String>),
}

impl EdgeList {
    /// The number of vertices. In an edge list, they are those that it mentions.
    pub fn vertex_count(&self) -> usize {
        match &self.names {
            Names::Numbered { count, .. } => *count,
            Names::Listed(names) => names.len(),
        }
    }

    /// The edges as `(from, to)`, each once, in the file's order. Those of graph6 go both ways.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.edges.iter().copied()
    }

    /// What the file calls `vertex`.
    ///
    /// # Panics
    ///
    /// If `vertex` is not below [`vertex_count`](Self::vertex_count).
    pub fn name(&self, vertex: usize) -> String {
        assert!(vertex < self.vertex_count(), "the graph has no vertex {vertex}");
        match &self.names {
            Names::Numbered { first, .. } => (first + vertex).to_string(),
            Names::Listed(names) => names[vertex].clone(),
        }
    }
}

impl FromStr for EdgeList {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lines = Line::all(text)?;
        let (names, mut edges) = if lines.is_empty() {
            return Err(Error::InvalidRules(
                "the text holds no graph; write one edge on each line, as in a b".into(),
            ));
        } else if dimacs::is_form_of(&lines) {
            dimacs::read(&lines)?
        } else if graph6::is_form_of(&lines) {
            graph6::read(&lines)?
        } else {
            pairs::read(&lines)?
        };
        let mut seen = foldhash::HashSet::default();
        edges.retain(|&edge| seen.insert(edge));
        Ok(Self { names, edges })
    }
}

/// What the reader of each form gives. Edges may repeat.
type Read = Result<(Names, Vec<(usize, usize)>), Error>;
