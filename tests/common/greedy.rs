//! Queries that never finish, one for each way the solver can spend memory.

use impartial::games::chomp::Table;
use impartial::games::{Cram, FnGame, Octal};
use impartial::{Chomp, Divisor, Error, Game, Limits, Solver};

/// 4 GiB, or as much as a 32-bit process can be given.
pub const PLENTY: usize = if usize::BITS > 32 { (4u64 << 30) as usize } else { usize::MAX / 2 };

pub const CASES: [&str; 14] = [
    "wide memo",
    "deep stack",
    "heap states",
    "endless successors",
    "retrograde",
    "smith values",
    "table",
    "table with cycles",
    "deep parts",
    "cram",
    "divisor",
    "chomp table",
    "chomp values",
    "octal",
];

/// An endless chain of one-part positions that own memory.
struct Onwards;

impl Game for Onwards {
    type State = Box<u64>;

    fn successors(&self, n: &Box<u64>) -> impl Iterator<Item = Box<u64>> {
        [Box::new(**n + 1)].into_iter()
    }

    fn heap_bytes(&self, _: &Box<u64>) -> usize {
        size_of::<u64>()
    }

    fn parts(&self, n: &Box<u64>) -> Option<impl Iterator<Item = Box<u64>>> {
        Some([n.clone()].into_iter())
    }
}

fn endless_with_cycles() -> impl Game<State = u64> {
    FnGame::new(|&n: &u64| [0, n + 1, n + 2].into_iter().skip(usize::from(n > 0)))
}

/// Runs `case` under `limits`, and hands its error to `stopped` before the solver is dropped.
/// The Chomp boards are sized to pass the first estimate against `memory` bytes, and fail later.
pub fn run(case: &str, limits: Limits, memory: usize, stopped: &dyn Fn(Error)) {
    fn value<G: Game>(game: G, state: G::State, limits: Limits, stopped: &dyn Fn(Error)) {
        let mut solver = Solver::new(game).limits(limits);
        stopped(solver.grundy(&state).unwrap_err());
    }
    let limits = limits.memory_limit(memory);
    let large = memory > 1 << 30;
    let children = |n: u64| (0..8).filter(move |_| n < 1 << 50).map(move |child| 8 * n + child + 1);
    match case {
        "wide memo" => value(FnGame::new(|&n: &u64| children(n)), 0, limits, stopped),
        "deep stack" => value(FnGame::new(|&n: &u64| [n + 1]), 0, limits, stopped),
        "heap states" => {
            let game = FnGame::new(|n: &Vec<u64>| children(n[0]).map(|n| vec![n; 500]));
            value(game, vec![0], limits, stopped);
        }
        "endless successors" => {
            value(FnGame::new(|&n: &u64| 1..if n == 0 { u64::MAX } else { 0 }), 0, limits, stopped);
        }
        "retrograde" => {
            let mut solver = Solver::new(endless_with_cycles()).limits(limits);
            stopped(solver.outcome(&0).unwrap_err());
        }
        "smith values" => {
            let mut solver = Solver::new(endless_with_cycles()).limits(limits);
            stopped(solver.smith_value(&0).unwrap_err());
        }
        "table" => {
            let mut solver = Solver::new(endless_with_cycles()).limits(limits);
            stopped(solver.tabulate(0..1 << 20).outcomes().unwrap_err());
        }
        "table with cycles" => {
            let len = memory as u64 / 8;
            let game =
                FnGame::new(move |&n: &u64| (1..100).map(move |step| (n + step * step) % len));
            stopped(Solver::new(game).limits(limits).tabulate(0..len).remoteness().unwrap_err());
        }
        "deep parts" => value(Onwards, Box::new(0), limits, stopped),
        "cram" => value(Cram, "7x9".parse().unwrap(), limits, stopped),
        "divisor" => value(Divisor, "250".parse().unwrap(), limits, stopped),
        "chomp table" => {
            let (rows, columns) = if large { (21, 22) } else { (18, 18) };
            stopped(Table::build(rows, columns, &limits).unwrap_err());
        }
        "chomp values" => {
            value(Chomp, if large { "18x19" } else { "15x16" }.parse().unwrap(), limits, stopped)
        }
        "octal" => value("0.6".parse::<Octal>().unwrap(), u64::MAX.into(), limits, stopped),
        _ => panic!("no case {case}"),
    }
}
