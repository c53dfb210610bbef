//! Drawing a game of each kind.

use std::sync::Arc;

use impartial::games::chomp::Board;
use impartial::games::heaps::Heaps;
use impartial::games::{
    Cram, GrundysGame, HeapGame, Nim, NodeKayles, Octal, Poset, Subtraction, Sum, SumOf, Wythoff,
};
use impartial::games::{cram::Grid, divisor::Numbers, ferguson::Boxes, wythoff::Piles};
use impartial::{Chomp, Divisor, Ferguson, Game, Play};

use super::{Random, Settings, Tally, as_number, plain};

/// Draws one game and measures it.
type Draw = fn(&mut Random, &mut Tally);

pub const KINDS: [(&str, Draw); 17] = [
    ("Nim", nim),
    ("Subtraction", subtraction),
    ("Octal", octal),
    ("GrundysGame", grundys_game),
    ("HeapGame", heap_game),
    ("Wythoff", wythoff),
    ("Ferguson", ferguson),
    ("Chomp", chomp),
    ("Divisor", divisor),
    ("Cram", cram),
    ("Poset", poset),
    ("NodeKayles", node_kayles),
    ("Sum", sum),
    ("SumOf", sum_of),
    ("graph", graph),
    ("graph with cycles", graph_with_cycles),
    ("table", table),
];

fn nim(random: &mut Random, tally: &mut Tally) {
    let heaps = Heaps::new(random.sizes(6, 1 << 40));
    tally.query(random, &Nim, &Nim, &heaps);
}

fn subtraction(random: &mut Random, tally: &mut Tally) {
    let game = Subtraction::new(random.sizes(8, 10_000_000)).unwrap();
    let heap = random.size(1_000_000_000);
    tally.query(random, &game, &game, &heap);
}

fn octal(random: &mut Random, tally: &mut Tally) {
    let digits: String =
        (0..random.between(1, 5)).map(|_| random.between(0, 7).to_string()).collect();
    let game: Octal = format!("0.{digits}").parse().unwrap();
    let most = random.size(10_000);
    let heaps = Heaps::new(random.sizes(4, most));
    tally.query(random, &game, &game, &heaps);
}

fn grundys_game(random: &mut Random, tally: &mut Tally) {
    let heaps = Heaps::new(random.sizes(3, 60));
    tally.query(random, &GrundysGame, &GrundysGame, &heaps);
}

/// Each way leaves one or two pieces. A piece is the heap less an amount, or divided by one.
fn heap_game(random: &mut Random, tally: &mut Tally) {
    let divides = random.between(0, 100);
    let mut ways: Vec<Vec<(char, u64)>> = Vec::new();
    for _ in 0..random.between(1, 4) {
        let pieces = 1 + u64::from(random.chance(20));
        let piece = |_| (if random.chance(divides) { '/' } else { '-' }, 1 + random.size(20));
        ways.push((0..pieces).map(piece).collect());
    }
    let rules = ways.clone();
    let game = HeapGame::new(move |heap| {
        let left = |&(sign, by): &(char, u64)| {
            if sign == '/' { heap / by } else { heap.saturating_sub(by) }
        };
        ways.iter().map(|way| [left(&way[0]), way.get(1).map_or(0, left)]).collect::<Vec<_>>()
    });
    let heaps = Heaps::new(random.sizes(2, 10_000_000));
    tally.query(random, &rules, &game, &heaps);
}

fn wythoff(random: &mut Random, tally: &mut Tally) {
    let piles = Piles::new(random.size(1000), random.size(100_000));
    tally.query(random, &Wythoff, &Wythoff, &piles);
}

fn ferguson(random: &mut Random, tally: &mut Tally) {
    let boxes = Boxes::new(random.size(1000), random.size(1000)).unwrap();
    tally.query(random, &Ferguson, &Ferguson, &boxes);
}

fn chomp(random: &mut Random, tally: &mut Tally) {
    let longest = 1 + random.size(60);
    let mut rows: Vec<usize> =
        (0..=random.size(30)).map(|_| random.between(1, longest) as usize).collect();
    rows.sort_unstable_by(|a, b| b.cmp(a));
    tally.query(random, &Chomp, &Chomp, &Board::from_rows(&rows).unwrap());
}

fn divisor(random: &mut Random, tally: &mut Tally) {
    let (largest, share) = (random.between(10, 90) as u32, random.between(30, 100));
    let numbers = Numbers::new((1..=largest).filter(|_| random.chance(share))).unwrap();
    tally.query(random, &Divisor, &Divisor, &numbers);
}

fn cram(random: &mut Random, tally: &mut Tally) {
    let (rows, columns) = (random.between(1, 5), random.between(2, 9));
    let hole = |_| (random.between(1, rows) as usize, random.between(1, columns) as usize);
    let grid = Grid::with_holes(rows as usize, columns as usize, (0..rows * columns / 6).map(hole));
    tally.query(random, &Cram, &Cram, &grid.unwrap());
}

/// Up to `most` vertices, and edges from lower to higher ones.
fn edges(random: &mut Random, most: u64) -> (usize, Vec<(usize, usize)>) {
    let (count, share) = (random.between(5, most) as usize, random.between(3, 70));
    let pairs = (0..count).flat_map(|high| (0..high).map(move |low| (low, high)));
    (count, pairs.filter(|_| random.chance(share)).collect())
}

fn poset(random: &mut Random, tally: &mut Tally) {
    let seed = random.0;
    let (count, relations) = edges(random, 120);
    let rules = format_args!("{count} elements, {} relations, seed {seed}", relations.len());
    let game = Poset::new(0..count, relations.clone()).unwrap();
    tally.query(random, &rules, &game, &game.start());
}

fn node_kayles(random: &mut Random, tally: &mut Tally) {
    let seed = random.0;
    let (count, edges) = edges(random, 70);
    let rules = format_args!("{count} vertices, {} edges, seed {seed}", edges.len());
    let game = NodeKayles::new(count, edges.clone()).unwrap();
    tally.query(random, &rules, &game, &game.start());
}

/// A user's game: the options of each node.
#[derive(Clone)]
struct Digraph(Arc<Vec<Vec<u32>>>);

impl Game for Digraph {
    type State = u32;

    fn successors(&self, &node: &u32) -> impl Iterator<Item = u32> {
        self.0[node as usize].iter().copied()
    }
}

impl Digraph {
    /// Moves lead to lower nodes, except for `upward` percent. Also gives a description.
    fn draw(random: &mut Random, most_nodes: u64, upward: u64) -> (Self, String) {
        let (seed, nodes) = (random.0, 1 + random.size(most_nodes));
        let (most_moves, reach) = (1 + random.size(12), random.size(nodes));
        let mut all = vec![Vec::new(); nodes as usize];
        for (node, options) in (0..nodes).zip(&mut all).skip(1) {
            for _ in 0..random.between(u64::from(node % 50 != 0), most_moves) {
                let step = random.between(1, reach);
                let next = if random.chance(upward) {
                    (node + step) % nodes
                } else {
                    node.saturating_sub(step)
                };
                options.push(next as u32);
            }
        }
        (
            Self(Arc::new(all)),
            format!("{nodes} nodes, up to {most_moves} moves of up to {reach}, seed {seed}"),
        )
    }

    fn top(&self) -> u32 {
        self.0.len() as u32 - 1
    }
}

fn sum(random: &mut Random, tally: &mut Tally) {
    let (left, left_rules) = Digraph::draw(random, 5000, 0);
    let (right, right_rules) = Digraph::draw(random, 5000, 0);
    let tops = (left.top(), right.top());
    tally.query(random, &[left_rules, right_rules], &Sum::new(left, right), &tops);
}

fn sum_of(random: &mut Random, tally: &mut Tally) {
    let (game, rules) = Digraph::draw(random, 300, 0);
    let parts = random.sizes(6, game.top().into()).into_iter().map(|node| node as u32).collect();
    tally.query(random, &rules, &SumOf::new(game), &parts);
}

fn graph(random: &mut Random, tally: &mut Tally) {
    let (game, rules) = Digraph::draw(random, 500_000, 0);
    tally.query(random, &rules, &game, &game.top());
}

fn graph_with_cycles(random: &mut Random, tally: &mut Tally) {
    let upward = random.size(50);
    let (game, rules) = Digraph::draw(random, 500_000, upward);
    let ours = |settings: Settings| {
        as_number(settings.solver(game.clone(), Play::Normal).outcome(&game.top()))
    };
    let plain = |_| Some(plain::retrograde(&game, &game.top()));
    tally.measure(&format!("{rules}, {upward}% upward"), &ours, &plain);
}

/// A user's game: take one of some amounts.
#[derive(Clone, Debug)]
struct Take(Vec<u64>);

impl Game for Take {
    type State = u64;

    fn successors(&self, &heap: &u64) -> impl Iterator<Item = u64> {
        self.0.iter().filter_map(move |&amount| heap.checked_sub(amount))
    }
}

fn table(random: &mut Random, tally: &mut Tally) {
    let (count, largest) = (random.size(100), random.size(10_000));
    let game = Take(random.sizes(count, largest));
    let last = 10_000 * random.size(1000);
    let ours = |settings: Settings| {
        let table = settings.solver(game.clone(), Play::Normal).tabulate(0..=last).outcomes();
        table.ok().map(|table| table.losses().count() as u64)
    };
    let plain = |deadline| plain::count_losses(&game, last, deadline);
    tally.measure(&format!("outcomes to {last} of {game:?}"), &ours, &plain);
}
