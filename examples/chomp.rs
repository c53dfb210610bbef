//! Draws a Chomp board and finds its winning bites.

mod common;

use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::Parser;
use impartial::games::chomp::{Bite, Board};
use impartial::{Chomp, Play, Solver};

/// Draws a Chomp board and finds its winning bites.
#[derive(Parser)]
struct Args {
    /// ROWSxCOLUMNS, or the row lengths with the poison's row first, as in 8,5,1
    #[arg(default_value = "8x10")]
    board: Vec<String>,
    /// Also find the Grundy value
    #[arg(long)]
    grundy: bool,
    /// Whoever is left with only the poison wins
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    limits: common::LimitFlags,
}

fn main() -> ExitCode {
    common::exit(run(&Args::parse()))
}

fn run(args: &Args) -> common::Result {
    let board: Board = args.board.join(" ").parse()?;
    let play = if args.misere { Play::Misere } else { Play::Normal };
    let mut solver = Solver::new(Chomp).play(play).limits(args.limits.limits());
    let mut out = stdout().lock();

    writeln!(out, "Chomp {board} is a {} for the player to move.", solver.outcome(&board)?)?;
    if args.grundy {
        writeln!(out, "Its Grundy value is {}.", solver.grundy(&board)?)?;
    }
    let bites = solver.winning_moves(&board)?;
    writeln!(out, "\n{}", common::draw(&board, &bites))?;
    writeln!(out, "P is the poison. Winning bites (*): {}", bites.len())?;
    for Bite { row, column } in bites {
        writeln!(out, "(row {row}, column {column})")?;
    }
    Ok(())
}
