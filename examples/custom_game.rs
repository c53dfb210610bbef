//! A new game, from nothing but its moves.

use clap::Parser;
use impartial::{Game, Solver};

struct SubtractASquare;

impl Game for SubtractASquare {
    type State = u16;

    fn successors(&self, &heap: &u16) -> impl Iterator<Item = u16> {
        (1..=heap.isqrt()).map(move |root| heap - root * root)
    }
}

/// Solves a game in which a move takes a square number of stones from a heap.
#[derive(Parser)]
struct Args {
    /// The stones in the heap
    #[arg(default_value_t = 50)]
    heap: u16,
}

fn main() -> Result<(), impartial::Error> {
    let Args { heap } = Args::parse();
    let mut solver = Solver::new(SubtractASquare);
    println!(
        "A heap of {heap} is a {} of value {}.",
        solver.outcome(&heap)?,
        solver.grundy(&heap)?
    );
    println!("Winning moves leave one of {:?}.", solver.winning_successors(&heap)?);
    println!("Best play leaves {:?}.", solver.best_line(&heap)?);
    Ok(())
}
