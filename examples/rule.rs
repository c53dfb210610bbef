//! Finds and proves the rule of a game on piles, and gives the winning moves of a position.

mod common;

use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::Parser;
use impartial::Play;
use impartial::games::PileGame;

const WYTHOFF: &str = "piles a, b; move to a - k, b; move to a, b - k; move to a - k, b - k";
const MOST_MOVES: usize = 10;

/// Finds and proves the rule of a game on piles, and gives the winning moves of a position.
#[derive(Parser)]
struct Args {
    /// The game, with `;` or a new line between its statements
    #[arg(default_value = WYTHOFF)]
    game: String,
    /// The size of each pile, such as 1000,10^18
    position: Vec<String>,
    /// Whoever cannot move wins
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    limits: common::LimitFlags,
}

fn main() -> ExitCode {
    common::exit(run(&Args::parse()))
}

fn run(args: &Args) -> common::Result {
    let game: PileGame = args.game.parse()?;
    let position = match parse_sizes(&args.position.join(" "))? {
        sizes if sizes.is_empty() => None,
        sizes => Some(game.position(&sizes)?),
    };
    let play = if args.misere { Play::Misere } else { Play::Normal };
    let rule = game.rule(play, &args.limits.limits())?;

    let mut out = stdout().lock();
    // A rule that has no formula brings its own chart, after its first line.
    let sentence = rule.to_string();
    writeln!(out, "Proved for all sizes: {}.", sentence.lines().next().unwrap_or_default())?;
    write!(out, "\n{}", rule.chart())?;

    let Some(position) = position else { return Ok(()) };
    let outcome = rule.outcome(&position).expect("the game has this position");
    writeln!(out, "\n{position} is a {outcome} for the player to move.")?;
    let successors = rule.winning_successors(&position, MOST_MOVES + 1)?;
    for successor in successors.iter().take(MOST_MOVES) {
        writeln!(out, "Move to {}", game.position(successor)?)?;
    }
    if successors.len() > MOST_MOVES {
        writeln!(out, "More moves win too.")?;
    }
    Ok(())
}

fn parse_sizes(text: &str) -> Result<Vec<u64>, String> {
    let words = text.split(|it: char| it.is_whitespace() || ",()[]".contains(it));
    words.filter(|word| !word.is_empty()).map(parse_size).collect()
}

fn parse_size(word: &str) -> Result<u64, String> {
    let digits = word.replace('_', "");
    let (base, exponent) = digits.split_once('^').unwrap_or((&digits, "1"));
    let numbers = base.parse::<u64>().ok().zip(exponent.parse().ok());
    let size = numbers.and_then(|(base, exponent)| base.checked_pow(exponent));
    size.ok_or_else(|| {
        format!("`{word}` is no pile; write a number below 2^64, such as 12 or 10^18")
    })
}
