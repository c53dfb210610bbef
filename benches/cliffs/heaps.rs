//! Heap games and misère sums.

use std::collections::HashMap;

use impartial::games::heaps::{HeapGame, Heaps};
use impartial::games::{Octal, Subtraction, Sum, Wythoff, wythoff::Piles};
use impartial::{Chomp, Game, Nimber, Outcome, Play, Solver};

use crate::compare;

pub fn run() {
    let halving = HeapGame::new(|n| [[n / 2], [n / 3]]);
    let nim = HeapGame::new(|n| (0..n).map(|left| [left]));
    let huge = Heaps::from(100_000_000);
    for play in [Play::Normal, Play::Misere] {
        beside_no_shortcuts("n becomes n/2 or n/3, at 10^8", &halving, &huge, play);
    }
    beside_no_shortcuts("Nim as a HeapGame, at 10^8", &nim, &huge, Play::Normal);
    let no_quotient: Octal = "0.31011".parse().unwrap();
    beside_no_shortcuts(
        "0.31011 at 40+35+30",
        &no_quotient,
        &Heaps::new([40, 35, 30]),
        Play::Misere,
    );
    let few_moves = Subtraction::new([1_000_003, 1_700_021, 2_900_017]).unwrap();
    beside_no_shortcuts("three huge amounts, at 10^8", &few_moves, &100_000_000, Play::Normal);
    beside_no_shortcuts("Wythoff at 100,150", &Wythoff, &Piles::new(100, 150), Play::Misere);
    let short_proof = "40^29,1".parse().unwrap();
    beside_no_shortcuts("Chomp 40^29,1", &Chomp, &short_proof, Play::Normal);

    let divisors: &'static [Vec<u64>] = proper_divisors().leak();
    let pairs = move |heap: u64| {
        let own: &'static [u64] = &divisors[heap as usize];
        own.iter().enumerate().flat_map(move |(at, &a)| own[at..].iter().map(move |&b| [a, b]))
    };
    compare(
        "a heap becomes two of its divisors, values to 10^6",
        || HeapGame::new(pairs).values(LARGEST_HEAP).unwrap(),
        "the plain loop",
        || plain_values(pairs),
    );

    let (left, right) = (Notakto { rows: 3, columns: 5 }, Notakto { rows: 4, columns: 4 });
    compare(
        "misère Notakto, 3x5 beside 4x4",
        || Solver::new(Sum::new(left, right)).play(Play::Misere).outcome(&(0, 0)).unwrap(),
        "an array over pairs",
        || array_over_pairs(&numbered_moves(left), &numbered_moves(right)),
    );
}

fn beside_no_shortcuts<G: Game + Clone>(work: &str, game: &G, state: &G::State, play: Play) {
    let outcome = |shortcuts| {
        Solver::new(game.clone()).play(play).shortcuts(shortcuts).outcome(state).unwrap()
    };
    compare(&format!("{work}, {play:?}"), || outcome(true), "shortcuts(false)", || outcome(false));
}

const LARGEST_HEAP: u64 = 1_000_000;

/// For each heap, its divisors other than 1 and itself.
fn proper_divisors() -> Vec<Vec<u64>> {
    let mut divisors: Vec<Vec<u64>> = vec![Vec::new(); LARGEST_HEAP as usize + 1];
    for divisor in 2..=LARGEST_HEAP {
        for multiple in (2 * divisor..=LARGEST_HEAP).step_by(divisor as usize) {
            divisors[multiple as usize].push(divisor);
        }
    }
    divisors
}

fn plain_values<I: Iterator<Item = [u64; 2]>>(ways: impl Fn(u64) -> I) -> Vec<Nimber> {
    let (mut values, mut seen_at) = (Vec::<u32>::new(), vec![u64::MAX; 1 << 16]);
    for heap in 0..=LARGEST_HEAP {
        for [a, b] in ways(heap) {
            seen_at[(values[a as usize] ^ values[b as usize]) as usize] = heap;
        }
        values.push(seen_at.iter().take_while(|&&seen| seen == heap).count() as u32);
    }
    values.into_iter().map(|value| Nimber::new(value.into())).collect()
}

/// Mark a free cell. A move that would make three in a line is not allowed.
#[derive(Clone, Copy)]
struct Notakto {
    rows: u32,
    columns: u32,
}

impl Notakto {
    fn has_line(self, board: u32) -> bool {
        // Each row has a spare bit, so that no line wraps around.
        let width = self.columns + 1;
        [1, width - 1, width, width + 1]
            .iter()
            .any(|step| board & board >> step & board >> (2 * step) != 0)
    }
}

impl Game for Notakto {
    type State = u32;

    fn successors(&self, &board: &u32) -> impl Iterator<Item = u32> {
        let width = self.columns + 1;
        let cells = (0..self.rows * width).filter(move |cell| cell % width < self.columns);
        cells
            .map(move |cell| board | 1 << cell)
            .filter(move |&next| next != board && !self.has_line(next))
    }
}

/// The options of each position from the empty board on, numbered with options first.
fn numbered_moves(game: Notakto) -> Vec<Vec<usize>> {
    fn number(
        game: Notakto,
        board: u32,
        numbers: &mut HashMap<u32, usize>,
        moves: &mut Vec<Vec<usize>>,
    ) -> usize {
        if let Some(&known) = numbers.get(&board) {
            return known;
        }
        let options =
            game.successors(&board).map(|next| number(game, next, numbers, moves)).collect();
        moves.push(options);
        numbers.insert(board, moves.len() - 1);
        moves.len() - 1
    }
    let mut moves = Vec::new();
    number(game, 0, &mut HashMap::new(), &mut moves);
    moves
}

fn array_over_pairs(left: &[Vec<usize>], right: &[Vec<usize>]) -> Outcome {
    let width = right.len();
    let mut lost: Vec<bool> = Vec::with_capacity(left.len() * width);
    for (a, left_options) in left.iter().enumerate() {
        for (b, right_options) in right.iter().enumerate() {
            let is_over = left_options.is_empty() && right_options.is_empty();
            let wins = right_options.iter().any(|&next| lost[a * width + next])
                || left_options.iter().any(|&next| lost[next * width + b]);
            lost.push(!is_over && !wins);
        }
    }
    Outcome::loss_if(lost[lost.len() - 1])
}
