//! Node Kayles on random and on very symmetric graphs, large forests, and the divisor game.

use std::collections::HashMap;

use impartial::games::divisor::Numbers;
use impartial::games::{NodeKayles, Poset};
use impartial::{Divisor, Solver};

use crate::{compare, time};

pub fn run() {
    for (vertices, percent) in
        [(36, 10), (44, 8), (36, 20), (44, 20), (48, 30), (56, 25), (64, 30), (64, 40), (64, 60)]
    {
        random_graph(vertices, percent);
    }
    random_graph(80, 45);
    random_graph(120, 60);
    for dimensions in [7, 9] {
        cube(dimensions);
    }
    forest();
    divisor();
}

fn random_numbers(mut seed: u64) -> impl FnMut() -> u64 {
    move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        seed >> 33
    }
}

fn value(game: &NodeKayles) -> u64 {
    Solver::new(game).grundy(&game.start()).unwrap().get()
}

fn random_graph(vertices: usize, percent: u64) {
    let mut random = random_numbers(1000 * vertices as u64 + percent);
    let pairs = (0..vertices).flat_map(|one| (0..one).map(move |other| (one, other)));
    let game = NodeKayles::new(vertices, pairs.filter(|_| random() % 100 < percent)).unwrap();
    let mut around: Vec<u128> = (0..vertices).map(|vertex| 1 << vertex).collect();
    for (one, other) in game.edges() {
        around[one] |= 1 << other;
        around[other] |= 1 << one;
    }
    compare(
        &format!("Node Kayles, {vertices} vertices and {percent}% of the edges"),
        || value(&game),
        "a HashMap recursion",
        || plain_value(&around, u128::MAX >> (128 - vertices), &mut HashMap::new()).into(),
    );
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The connected part of `set` that holds its lowest member.
fn first_part(around: &[u128], set: u128) -> u128 {
    let mut part = set & set.wrapping_neg();
    let mut frontier = part;
    while frontier != 0 && part != set {
        let found = around[frontier.trailing_zeros() as usize] & set & !part;
        part |= found;
        frontier = frontier & (frontier - 1) | found;
    }
    part
}

/// The mex of the options, where a position that is new is first split into parts.
fn plain_value(around: &[u128], set: u128, memo: &mut HashMap<u128, u8>) -> u8 {
    if let Some(&value) = memo.get(&set) {
        return value;
    }
    let part = first_part(around, set);
    if part != set {
        return plain_value(around, part, memo) ^ plain_value(around, set & !part, memo);
    }
    let options = members(set).map(|pick| plain_value(around, set & !around[pick], memo));
    let value = options.fold(0u128, |reached, value| reached | 1 << value).trailing_ones() as u8;
    memo.insert(set, value);
    value
}

/// No plain program finishes these.
fn cube(dimensions: usize) {
    let corners = 1 << dimensions;
    let edges = (0..corners).flat_map(|at| (0..dimensions).map(move |axis| (at, at ^ 1 << axis)));
    let game = NodeKayles::new(corners, edges).unwrap();
    let (found, seconds) = time(|| value(&game));
    assert_eq!(found, 0);
    println!("{:<56} {seconds:>8.4} s", format!("Node Kayles on the {dimensions}-cube"));
}

/// Both sides number the elements from their names, as `Poset::new` has to.
fn forest() {
    const COUNT: usize = 1_000_000;

    let mut random = random_numbers(1);
    let relations = Vec::from_iter((1..COUNT).map(|child| (random() as usize % child, child)));
    let ours = || {
        let poset = Poset::new(0..COUNT, relations.iter().copied()).unwrap();
        Solver::new(&poset).grundy(&poset.start()).unwrap().get()
    };
    let plain = || {
        let places: HashMap<usize, usize> = (0..COUNT).zip(0..).collect();
        let mut subtrees = vec![0u64; COUNT];
        for (parent, child) in relations.iter().rev() {
            subtrees[places[parent]] ^= subtrees[places[child]] + 1;
        }
        subtrees[0] + 1
    };
    compare("Poset, a tree of a million elements", ours, "a loop over a HashMap", plain);
}

fn divisor() {
    const LARGEST: usize = 100;

    let numbers = Numbers::up_to(LARGEST as u32).unwrap();
    let ours = || Solver::new(Divisor).winning_moves(&numbers).unwrap();
    let plain = || DivisorSearch::new(LARGEST).winning_picks();
    compare("Divisor 100, all winning picks", ours, "a recursion that prunes by value", plain);
}

/// Bit `i` stands for the number `i + 1`.
struct DivisorSearch {
    divisors: Vec<u128>,
    related: Vec<u128>,
    /// For a connected part, a bit for each value that it may still have.
    candidates: foldhash::HashMap<u128, u128>,
}

impl DivisorSearch {
    fn new(largest: usize) -> Self {
        let masks = |holds: fn(usize, usize) -> bool| {
            let mask =
                |one| (1..=largest).filter(move |&it| holds(one, it)).map(|it| 1 << (it - 1));
            (1..=largest).map(|one| mask(one).sum()).collect()
        };
        Self {
            divisors: masks(|one, other| one % other == 0),
            related: masks(|one, other| one.max(other) % one.min(other) == 0),
            candidates: foldhash::HashMap::default(),
        }
    }

    fn winning_picks(&mut self) -> Vec<u32> {
        let all = u128::MAX >> (128 - self.divisors.len());
        let wins = |&pick: &usize| {
            let (part, others) = self.after(all, pick);
            self.has_value(part, others)
        };
        members(all).filter(wins).map(|pick| pick as u32 + 1).collect()
    }

    /// The largest part that `pick` leaves, and the nim-sum of the others.
    fn after(&mut self, set: u128, pick: usize) -> (u128, u32) {
        let (mut rest, mut largest, mut others) = (set & !self.divisors[pick], 0u128, 0);
        while rest != 0 {
            let part = first_part(&self.related, rest);
            rest &= !part;
            let is_larger = part.count_ones() > largest.count_ones();
            let smaller = if is_larger { std::mem::replace(&mut largest, part) } else { part };
            others ^= match self.candidates(smaller) {
                only if only.is_power_of_two() => only.ilog2(),
                _ => (0..).find(|&value| self.has_value(smaller, value)).unwrap(),
            };
        }
        (largest, others)
    }

    fn candidates(&self, part: u128) -> u128 {
        match part.count_ones() {
            size @ ..=2 => 1 << size,
            size => self.candidates.get(&part).copied().unwrap_or((2 << size) - 1),
        }
    }

    fn has_value(&mut self, part: u128, value: u32) -> bool {
        let known = self.candidates(part);
        if known >> value & 1 == 0 || known == 1 << value {
            return known == 1 << value;
        }
        let mut options = Vec::from_iter(members(part).map(|pick| self.after(part, pick)));
        options.sort_by_key(|&(next, _)| next.count_ones());
        let is_refuted =
            options.iter().any(|&(next, sum)| self.candidates(next) == 1 << (value ^ sum))
                || (0..value).any(|lower| self.has_value(part, lower))
                || options.iter().any(|&(next, sum)| self.has_value(next, value ^ sum));
        let left = if is_refuted { self.candidates(part) & !(1 << value) } else { 1 << value };
        self.candidates.insert(part, left);
        !is_refuted
    }
}
