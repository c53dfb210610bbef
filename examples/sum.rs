//! Solves Chomp, Ferguson's game and the divisor game played side by side.

mod common;

use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::Parser;
use impartial::games::sum::Side::{Left, Right};
use impartial::games::{Sum, chomp, divisor, ferguson};
use impartial::{Chomp, Divisor, Ferguson, Solver};

/// Solves Chomp, Ferguson's game and the divisor game played side by side.
#[derive(Parser)]
struct Args {
    /// The Chomp board
    #[arg(default_value = "3x5")]
    board: chomp::Board,
    /// Ferguson's boxes
    #[arg(default_value = "8,5")]
    boxes: ferguson::Boxes,
    /// The numbers of the divisor game
    #[arg(default_value = "10")]
    numbers: divisor::Numbers,
    #[command(flatten)]
    limits: common::LimitFlags,
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}

fn run(Args { board, boxes, numbers, limits }: Args) -> common::Result {
    let mut out = stdout().lock();
    writeln!(out, "Chomp {board} + Ferguson {boxes} + Divisor {numbers}")?;
    let position = (board, (boxes, numbers));
    let mut solver =
        Solver::new(Sum::new(Chomp, Sum::new(Ferguson, Divisor))).limits(limits.limits());
    writeln!(out, "is a {} of value {}.", solver.outcome(&position)?, solver.grundy(&position)?)?;
    match solver.winning_move(&position)? {
        Some(Left(bite)) => {
            writeln!(out, "To win, bite row {}, column {} in Chomp.", bite.row, bite.column)?
        }
        Some(Right(Left(split))) => writeln!(out, "To win, leave {split} in Ferguson's boxes.")?,
        Some(Right(Right(pick))) => writeln!(out, "To win, pick {pick} in the divisor game.")?,
        None => writeln!(out, "No move wins.")?,
    }
    Ok(())
}
