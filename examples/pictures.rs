//! Writes one picture of each kind.

mod common;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use impartial::games::{Wythoff, ferguson::Boxes, wythoff::Piles};
use impartial::picture::Chart;
use impartial::{Chomp, Ferguson, Solver, grundy, picture, solve};

/// Writes SVG pictures of Chomp, Wythoff's game and Ferguson's game, and a Graphviz graph.
#[derive(Parser)]
struct Args {
    /// Where to write them
    #[arg(default_value = "target/pictures")]
    folder: PathBuf,
    /// The most stones in a pile of the large picture
    #[arg(long, value_name = "N", default_value_t = 300)]
    most: u64,
}

fn main() -> ExitCode {
    common::exit(run(&Args::parse()))
}

fn run(Args { folder, most }: &Args) -> common::Result {
    let mut chomp = Solver::new(Chomp);
    let board = "8x10".parse()?;
    let wythoff = |first, second| solve::<Wythoff>(Piles::new(first, second));
    let ferguson = |first, second| grundy::<Ferguson>(Boxes::new(first, second)?);
    let piles =
        |most| Chart::new("Wythoff's game", 0..=most, 0..=most).axes("first pile", "second pile");
    let boxes = Chart::new("Ferguson's game", 1..=16, 1..=16).axes("first box", "second box");
    let mut solver = Solver::new(Wythoff);
    let mut value = |first, second| solver.grundy(&Piles::new(first, second));
    let pictures = [
        ("chomp.svg", picture::chomp_svg(&board, &chomp.winning_moves(&board)?)?),
        ("wythoff.svg", piles(20).outcomes(wythoff)?),
        ("wythoff-values.svg", piles(20).values(&mut value)?),
        ("wythoff-large.svg", piles(*most).values(&mut value)?),
        ("ferguson.svg", boxes.values(ferguson)?),
        ("chomp.dot", picture::dot(&mut chomp, &"2x3".parse()?, ToString::to_string)?),
    ];
    for (name, text) in pictures {
        let path = folder.join(name);
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, text));
        written.map_err(|error| format!("{}: {error}", path.display()))?;
        println!("{}", path.display());
    }
    Ok(())
}
