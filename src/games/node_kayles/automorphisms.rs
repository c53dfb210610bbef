//! Finding a graph's symmetries, by fixing vertices and refining colours.
//!
//! Each symmetry is checked against the edges. One that is missed only costs time in the search,
//! so this never backtracks, and gives up after a fixed amount of work.

use foldhash::HashSet;

use crate::games::support::bit_set::BitSet;
use crate::games::support::erasing::Permutation;

/// Enough for the longest cycle.
const LARGEST_ORDER: usize = 2048;
/// In looks at one vertex or edge.
const MOST_STEPS: usize = 1 << 25;

/// A group of symmetries, listed in full.
pub(super) struct Group {
    /// The identity comes first.
    pub(super) elements: Vec<Permutation>,
    /// The first so many elements are a subgroup.
    subgroup_orders: Vec<usize>,
    generators: Vec<Permutation>,
}

/// `first`, and then `second`.
pub(super) fn compose(first: &Permutation, second: &Permutation) -> Permutation {
    first.iter().map(|&vertex| second[usize::from(vertex)]).collect()
}

impl Group {
    /// The symmetries of the graph, or a subgroup if they are very many.
    pub(super) fn of(around: &[BitSet]) -> Self {
        let identity = (0..around.len() as u16).collect();
        let mut group =
            Self { elements: vec![identity], subgroup_orders: vec![1], generators: Vec::new() };
        let neighbours = around.iter().map(|set| set.iter().collect()).collect();
        // Running out of steps leaves the subgroup found so far.
        _ = Finder { around, neighbours, steps_left: MOST_STEPS }.search(&mut group);
        group
    }

    pub(super) fn subgroup_within(&self, most: usize) -> &[Permutation] {
        let order = self.subgroup_orders.iter().rfind(|&&order| order <= most);
        &self.elements[..*order.unwrap_or(&1)]
    }

    /// `None`, and no change, if the group would grow too large.
    fn extend(&mut self, generator: Permutation) -> Option<()> {
        self.generators.push(generator);
        let mut seen: HashSet<_> = self.elements.iter().cloned().collect();
        let (old_order, mut done) = (self.elements.len(), 0);
        while done < self.elements.len() {
            for generator in &self.generators {
                let product = compose(&self.elements[done], generator);
                self.elements.extend(seen.insert(product.clone()).then_some(product));
            }
            if self.elements.len() > LARGEST_ORDER {
                self.elements.truncate(old_order);
                return None;
            }
            done += 1;
        }
        self.subgroup_orders.push(done);
        Some(())
    }
}

/// For each vertex, a hash of what tells it apart from the others.
type Colours = Vec<u64>;

/// One step on the way to giving each vertex a colour of its own.
struct Level {
    before: Colours,
    fixed: usize,
    /// The sum of the colours afterwards, which no symmetry changes.
    summary: u64,
}

/// The same on every platform, since the numbering of packed positions follows from it.
fn mix(colour: u64) -> u64 {
    let product = u128::from(colour ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

fn summary(colours: &Colours) -> u64 {
    colours.iter().fold(0, |sum, &colour| sum.wrapping_add(colour))
}

fn by_colour(colours: &Colours) -> Vec<usize> {
    let mut vertices: Vec<_> = (0..colours.len()).collect();
    vertices.sort_by_key(|&vertex| colours[vertex]);
    vertices
}

fn coloured(colours: &Colours, colour: u64) -> impl Iterator<Item = usize> {
    (0..colours.len()).filter(move |&vertex| colours[vertex] == colour)
}

/// Its methods return `None` once the steps have run out.
struct Finder<'a> {
    around: &'a [BitSet],
    neighbours: Vec<Vec<usize>>,
    steps_left: usize,
}

impl Finder<'_> {
    fn search(&mut self, group: &mut Group) -> Option<()> {
        let (mut colours, mut levels) = (self.refine(vec![0; self.around.len()])?, Vec::new());
        while let Some(&[fixed, _]) =
            by_colour(&colours).windows(2).find(|pair| colours[pair[0]] == colours[pair[1]])
        {
            let after = self.fix(&colours, fixed)?;
            levels.push(Level { before: colours, fixed, summary: summary(&after) });
            colours = after;
        }
        let order = by_colour(&colours);
        for (depth, Level { before, fixed, .. }) in levels.iter().enumerate().rev() {
            for image in coloured(before, before[*fixed]) {
                if group.elements.iter().any(|element| usize::from(element[*fixed]) == image) {
                    continue;
                }
                let mut symmetry = vec![0; order.len()];
                let images = by_colour(&self.follow(&levels[depth..], image)?);
                order.iter().zip(&images).for_each(|(&from, &to)| symmetry[from] = to as u16);
                if images.len() == order.len() && self.keeps_edges(&symmetry) {
                    group.extend(symmetry)?;
                }
            }
        }
        Some(())
    }

    /// The colours after `levels`, with `image` fixed in place of the first one's vertex. They are
    /// empty if no choice of the other vertices matches.
    fn follow(&mut self, levels: &[Level], image: usize) -> Option<Colours> {
        let mut colours = levels[0].before.clone();
        'levels: for (depth, level) in levels.iter().enumerate() {
            let alike = coloured(&colours, level.before[level.fixed]);
            for vertex in Vec::from_iter(alike.filter(|&vertex| depth > 0 || vertex == image)) {
                let after = self.fix(&colours, vertex)?;
                if summary(&after) == level.summary {
                    colours = after;
                    continue 'levels;
                }
            }
            return Some(Colours::new());
        }
        Some(colours)
    }

    fn fix(&mut self, colours: &Colours, vertex: usize) -> Option<Colours> {
        let mut colours = colours.clone();
        colours[vertex] = mix(!colours[vertex]);
        self.refine(colours)
    }

    /// Tells vertices apart by their neighbours' colours, for as long as that splits any class.
    fn refine(&mut self, mut colours: Colours) -> Option<Colours> {
        let steps: usize = self.neighbours.iter().map(|list| list.len() + 8).sum();
        let mut classes = 0;
        loop {
            self.steps_left = self.steps_left.checked_sub(steps)?;
            let recolour = |(own, list): (&u64, &Vec<usize>)| {
                mix(list.iter().fold(mix(*own), |sum, &other| sum.wrapping_add(colours[other])))
            };
            colours = colours.iter().zip(&self.neighbours).map(recolour).collect();
            let count = colours.iter().collect::<HashSet<_>>().len();
            if std::mem::replace(&mut classes, count) >= count {
                return Some(colours);
            }
        }
    }

    fn keeps_edges(&self, symmetry: &Permutation) -> bool {
        self.neighbours.iter().zip(symmetry).all(|(list, &image)| {
            let around = &self.around[usize::from(image)];
            list.iter().all(|&other| around.contains(symmetry[other].into()))
        })
    }
}
