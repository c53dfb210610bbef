//! Prints the winning picks of the divisor game for each n, as TSV.

mod common;

use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::Parser;
use impartial::games::divisor::Numbers;
use impartial::{Divisor, Solver};

/// Prints the winning picks of the divisor game on 1..=n for each n, as TSV.
#[derive(Parser)]
struct Args {
    /// The last n
    #[arg(default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=Divisor::MOST_SEARCHED as i64))]
    last: u32,
    /// The first n
    #[arg(long, value_name = "FIRST", default_value_t = 1)]
    from: u32,
    /// Add a column of Grundy values, which take much longer
    #[arg(long)]
    grundy: bool,
    #[command(flatten)]
    limits: common::LimitFlags,
}

fn main() -> ExitCode {
    common::exit(run(&Args::parse()))
}

fn run(args: &Args) -> common::Result {
    if args.from > args.last {
        return Err(format!("--from {} is past the last n, {}", args.from, args.last).into());
    }
    // One solver for all n, since they have many positions in common.
    let mut solver = Solver::new(Divisor).limits(args.limits.limits());
    let mut out = stdout().lock();
    writeln!(out, "n\twinning_picks{}", if args.grundy { "\tgrundy" } else { "" })?;
    for n in args.from..=args.last {
        let numbers = Numbers::up_to(n)?;
        let picks: Vec<_> = solver.winning_moves(&numbers)?.iter().map(u32::to_string).collect();
        let value =
            if args.grundy { format!("\t{}", solver.grundy(&numbers)?) } else { String::new() };
        writeln!(out, "{n}\t{}{value}", picks.join(","))?;
    }
    Ok(())
}
