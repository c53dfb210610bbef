//! Prints the winning picks of the divisor game for each n, as TSV.

mod common;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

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
    /// Resume from this file, and save there as the work goes on; needs `--features serde`
    #[arg(long)]
    file: Option<PathBuf>,
    /// The seconds of work between saves
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = common::parse_seconds)]
    interval: Duration,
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
    match &args.file {
        #[cfg(feature = "serde")]
        Some(path) => {
            solver.checkpoint(path, args.interval)?;
            // A checkpoint may leave out the last moments of work.
            if print_picks(args, &mut solver)? > 0 {
                solver.save(path)?;
            }
            Ok(())
        }
        #[cfg(not(feature = "serde"))]
        Some(_) => Err("--file needs the serde feature; run with --all-features".into()),
        None => print_picks(args, &mut solver).map(drop),
    }
}

/// Returns the number of positions searched.
fn print_picks(args: &Args, solver: &mut Solver<Divisor>) -> common::Result<u64> {
    let (mut out, mut searched) = (stdout().lock(), 0);
    writeln!(out, "n\twinning_picks{}", if args.grundy { "\tgrundy" } else { "" })?;
    for n in args.from..=args.last {
        let numbers = Numbers::up_to(n)?;
        let picks: Vec<_> = solver.winning_moves(&numbers)?.iter().map(u32::to_string).collect();
        searched += solver.stats().positions;
        let mut value = String::new();
        if args.grundy {
            value = format!("\t{}", solver.grundy(&numbers)?);
            searched += solver.stats().positions;
        }
        writeln!(out, "{n}\t{}{value}", picks.join(","))?;
    }
    Ok(searched)
}
