//! The values of positions that are forests, with their roots at the bottom or at the top.

use std::mem::{swap, take};

use crate::games::support::bit_set::BitSet;
use crate::games::support::words::bits;

#[derive(Clone, Copy, PartialEq)]
enum Roots {
    /// A pick removes its subtree, as in Hackenbush.
    Bottom,
    /// A pick removes its path to the root, as in von Neumann's Hackendot.
    Top,
}

#[derive(Clone, Copy, Default)]
struct Node {
    element: usize,
    /// A place in [`Forest::nodes`].
    parent: usize,
    depth: usize,
    /// The value of its subtree.
    value: usize,
    /// The nim-sum of its children's values.
    children: usize,
}

pub(super) struct Forest {
    roots: Roots,
    /// Parents come first. The very first is no element, but stands as the parent of the roots.
    nodes: Vec<Node>,
}

impl Forest {
    /// `None` if `position` is no forest.
    pub(super) fn of(position: &BitSet, cones: &[BitSet], comparable: &[BitSet]) -> Option<Self> {
        position.highest().is_none_or(|highest| highest < cones.len()).then_some(())?;
        let below = |element: usize| {
            let lower = comparable[element].intersection(position).without(&cones[element]);
            (lower.len(), lower.highest())
        };
        let above = |element: usize| {
            let cone = cones[element].intersection(position);
            (cone.len() - 1, cone.iter().nth(1))
        };
        let mut forest = Self::linked(Roots::Bottom, position.iter(), below).or_else(|| {
            Self::linked(Roots::Top, Vec::from_iter(position.iter()).into_iter().rev(), above)
        })?;
        forest.evaluate();
        Some(forest)
    }

    /// `ancestors` counts those of an element and names the nearest, which must have all the rest.
    fn linked(
        roots: Roots,
        elements: impl Iterator<Item = usize>,
        ancestors: impl Fn(usize) -> (usize, Option<usize>),
    ) -> Option<Self> {
        let mut nodes = vec![Node::default()];
        for element in elements {
            let (count, nearest) = ancestors(element);
            let parent = nearest.map_or(0, |nearest| {
                1 + nodes[1..].partition_point(|node| match roots {
                    Roots::Bottom => node.element < nearest,
                    Roots::Top => node.element > nearest,
                })
            });
            (nodes[parent].depth == count).then_some(())?;
            nodes.push(Node { element, parent, depth: count + 1, ..Node::default() });
        }
        Some(Self { roots, nodes })
    }

    fn evaluate(&mut self) {
        // For each node: by how much each pick below it changes the nim-sum of its children.
        let mut changes = Vec::new();
        if self.roots == Roots::Top {
            changes.resize_with(self.nodes.len(), ValueSet::default);
        }
        for place in (1..self.nodes.len()).rev() {
            let Node { parent, children, .. } = self.nodes[place];
            let mut value = children + 1;
            if self.roots == Roots::Top {
                let mut options = take(&mut changes[place]);
                options.insert(0);
                options.offset ^= children;
                value = options.mex();
                options.offset ^= value;
                changes[parent].absorb(options);
            }
            self.nodes[place].value = value;
            self.nodes[parent].children ^= value;
        }
    }

    pub(super) fn value(&self) -> u64 {
        self.nodes[0].children as u64
    }

    /// The picks that leave `value`, in ascending order.
    pub(super) fn picks_leaving(&self, value: u64) -> Vec<usize> {
        // For each node: the nim-sum that a pick below it has to leave of its children.
        let mut wanted = vec![usize::try_from(value).ok()];
        let mut picks = Vec::new();
        for node in &self.nodes[1..] {
            let siblings = self.nodes[node.parent].children ^ node.value;
            let of_subtree = wanted[node.parent].map(|sum| sum ^ siblings);
            let (if_picked, of_children) = match self.roots {
                Roots::Bottom => (0, of_subtree.and_then(|value| value.checked_sub(1))),
                Roots::Top => (node.children, of_subtree),
            };
            picks.extend((of_subtree == Some(if_picked)).then_some(node.element));
            wanted.push(of_children);
        }
        picks.sort_unstable();
        picks
    }
}

/// A set of values, to all of which a number can be nim-added in one step.
#[derive(Default)]
struct ValueSet {
    /// A bit for each member, nim-added to `offset`.
    words: Vec<u64>,
    offset: usize,
    insertions: usize,
}

impl ValueSet {
    fn insert(&mut self, value: usize) {
        let bit = value ^ self.offset;
        self.words.resize(self.words.len().max(bit / 64 + 1), 0);
        self.words[bit / 64] |= 1 << (bit % 64);
        self.insertions += 1;
    }

    /// The smaller set moves, so no value moves more than a logarithmic number of times.
    fn absorb(&mut self, mut other: Self) {
        if other.insertions > self.insertions {
            swap(self, &mut other);
        }
        for (at, &word) in other.words.iter().enumerate() {
            bits(word).for_each(|bit| self.insert((64 * at + bit) ^ other.offset));
        }
    }

    fn mex(&self) -> usize {
        let missing = |at: usize| !self.words.get(at ^ (self.offset / 64)).unwrap_or(&0);
        let least =
            |at: usize| bits(missing(at)).map(|bit| 64 * at + (bit ^ (self.offset % 64))).min();
        (0..).find_map(least).expect("a set is finite")
    }
}
