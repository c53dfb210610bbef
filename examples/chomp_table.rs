//! Prints the winning bites of every Chomp rectangle in a box, as TSV.

mod common;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use impartial::games::chomp::{Bite, Board, Table};
use impartial::{Chomp, Solver};
use indicatif::{ProgressBar, ProgressStyle};

/// Prints the winning bites of every Chomp rectangle in a box, as TSV.
#[derive(Parser)]
struct Args {
    /// The box
    #[arg(value_name = "ROWSxCOLUMNS", default_value = "12x13")]
    size: Board,
    /// Keep the table in this file, and resume from it
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Print Grundy values instead
    #[arg(long, conflicts_with = "file")]
    grundy: bool,
    #[command(flatten)]
    limits: common::LimitFlags,
}

fn main() -> ExitCode {
    let bar = ProgressBar::no_length();
    let result = run(&Args::parse(), &bar);
    bar.finish_and_clear();
    common::exit(result)
}

fn run(args: &Args, bar: &ProgressBar) -> common::Result {
    let (rows, columns) = (args.size.rows(), args.size.columns());
    if args.size != Board::rectangle(rows, columns)? {
        return Err("the box must be a rectangle, such as 12x13".into());
    }
    // Nobody knows beforehand how many passes the Grundy values take.
    let style = if args.grundy {
        "{spinner} {elapsed}, {msg}"
    } else {
        "{wide_bar} {percent}%, {eta} left, {msg}"
    };
    bar.set_style(ProgressStyle::with_template(style)?);
    let shown = bar.clone();
    let limits = args.limits.limits().on_progress(move |stats| {
        shown.set_length(stats.expected_positions.unwrap_or(u64::MAX));
        shown.set_position(stats.positions);
        shown.set_message(format!("{} MiB", stats.memory >> 20));
    });
    let rectangles = (1..=rows).flat_map(|rows| (1..=columns).map(move |columns| (rows, columns)));
    let mut out = stdout().lock();

    if args.grundy {
        let mut solver = Solver::new(Chomp).limits(limits);
        // The whole box first, so that the smaller boards are mostly looked up.
        solver.grundy(&args.size)?;
        bar.finish_and_clear();
        writeln!(out, "rows\tcolumns\tgrundy")?;
        for (rows, columns) in rectangles {
            writeln!(
                out,
                "{rows}\t{columns}\t{}",
                solver.grundy(&Board::rectangle(rows, columns)?)?
            )?;
        }
        return Ok(());
    }

    let table = match &args.file {
        Some(path) => Table::resume(path, rows, columns, &limits)?,
        None => Table::build(rows, columns, &limits)?,
    };
    bar.finish_and_clear();
    eprintln!("{} P-positions", table.count_p_positions());
    writeln!(out, "rows\tcolumns\tbite_row\tbite_column")?;
    for (rows, columns) in rectangles {
        for Bite { row, column } in table.winning_moves(&Board::rectangle(rows, columns)?)? {
            writeln!(out, "{rows}\t{columns}\t{row}\t{column}")?;
        }
    }
    Ok(())
}
