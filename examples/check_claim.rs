//! Discovers the rule of Ferguson's game: refutes a wrong guess, then confirms the right one.

use clap::Parser;
use impartial::games::ferguson::Boxes;
use impartial::{Ferguson, Outcome, Solver};

/// Tests two guesses at the losses of Ferguson's game against the rules.
#[derive(Parser)]
struct Args {
    /// The most stones in a box
    #[arg(default_value_t = 40, value_parser = clap::value_parser!(u64).range(1..=2000))]
    most: u64,
}

type IsLoss = fn(u64, u64) -> bool;

fn main() -> Result<(), impartial::Error> {
    let Args { most } = Args::parse();
    let mut solver = Solver::new(Ferguson).shortcuts(false);
    let guesses: [(&str, IsLoss); 2] = [
        ("the total is even", |m, n| (m + n) % 2 == 0),
        ("both boxes are odd", |m, n| m % 2 == 1 && n % 2 == 1),
    ];
    for (guess, is_loss) in guesses {
        println!("Guess: a position is a loss exactly when {guess}.");
        let claim = |boxes: &Boxes| Outcome::loss_if(is_loss(boxes.first(), boxes.second()));
        match solver.check_outcome(Boxes::up_to(most, most), claim)? {
            Some(wrong) => println!("  Refuted: {} is a {}.", wrong.state, wrong.actual),
            None => println!("  Confirmed up to {most},{most}."),
        }
    }
    Ok(())
}
