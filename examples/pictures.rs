//! Writes one picture of each kind.

mod common;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use impartial::games::{Wythoff, ferguson::Boxes, wythoff::Piles};
use impartial::{Chomp, Ferguson, Solver, grundy, picture, solve};

/// Writes SVG pictures of Chomp, Wythoff's game and Ferguson's game, and a Graphviz graph.
#[derive(Parser)]
struct Args {
    /// Where to write them
    #[arg(default_value = "target/pictures")]
    folder: PathBuf,
}

fn main() -> ExitCode {
    common::exit(run(&Args::parse()))
}

fn run(Args { folder }: &Args) -> common::Result {
    let mut chomp = Solver::new(Chomp);
    let board = "8x10".parse()?;
    let wythoff = |first, second| solve::<Wythoff>(Piles::new(first, second));
    let ferguson = |first, second| grundy::<Ferguson>(Boxes::new(first, second)?);
    let pictures = [
        ("chomp.svg", picture::chomp_svg(&board, &chomp.winning_moves(&board)?)?),
        ("wythoff.svg", picture::outcome_grid_svg("Wythoff's game", 0..=20, 0..=20, wythoff)?),
        ("ferguson.svg", picture::grundy_grid_svg("Ferguson's game", 1..=16, 1..=16, ferguson)?),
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
