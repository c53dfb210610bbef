//! Maps the P-positions of Ferguson's game from its rules, and checks the parity rule.

mod common;

use std::collections::HashSet;
use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::Parser;
use impartial::games::ferguson::Boxes;
use impartial::{Ferguson, Solver};

/// Maps the P-positions of Ferguson's game from its rules, and checks the parity rule.
#[derive(Parser)]
struct Args {
    /// The most stones in each box, as M,N
    #[arg(default_value = "12,12")]
    most: Vec<String>,
    #[command(flatten)]
    limits: common::LimitFlags,
}

fn main() -> ExitCode {
    common::exit(run(&Args::parse()))
}

fn run(args: &Args) -> common::Result {
    let most: Boxes = args.most.join(" ").parse()?;
    let (m, n) = (most.first(), most.second());
    if m.max(n) > 999 {
        return Err("the map takes at most 999 stones in a box; ask for fewer".into());
    }
    // With shortcuts off, the solver does not know the parity rule.
    let mut solver = Solver::new(Ferguson).shortcuts(false).limits(args.limits.limits());
    let losses: HashSet<Boxes> = solver.p_positions(Boxes::up_to(m, n))?.into_iter().collect();

    let mut out = stdout().lock();
    for first in (1..=m).rev() {
        write!(out, "{first:>4}")?;
        for second in 1..=n {
            write!(
                out,
                "{:>4}",
                if losses.contains(&Boxes::new(first, second)?) { 'P' } else { '.' }
            )?;
        }
        writeln!(out)?;
    }
    writeln!(out, "    {}", (1..=n).map(|second| format!("{second:>4}")).collect::<String>())?;

    let both_odd = |boxes: &Boxes| boxes.first() % 2 == 1 && boxes.second() % 2 == 1;
    if let Some(boxes) = Boxes::up_to(m, n).find(|boxes| losses.contains(boxes) != both_odd(boxes))
    {
        return Err(format!("the parity rule fails at {boxes}").into());
    }
    Ok(writeln!(out, "\n{} P-positions: exactly those with both boxes odd.", losses.len())?)
}
