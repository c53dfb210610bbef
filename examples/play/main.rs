//! Play any built-in game against the solver.

mod args;
#[path = "../common/mod.rs"]
mod common;
mod turns;

use std::fmt::Display;
use std::process::ExitCode;
use std::str::FromStr;

use args::{Args, Name};
use clap::Parser;
use impartial::games::heaps::Heaps;
use impartial::games::{
    Cram, Graph, GrundysGame, Nim, NodeKayles, Octal, Poset, Subtraction, Wythoff,
};
use impartial::{Chomp, Divisor, Ferguson, NamedMoves};
use turns::{Words, play};

fn main() -> ExitCode {
    common::exit(run(&Args::parse()))
}

fn run(args: &Args) -> common::Result {
    use Name as N;

    if args.rules.is_some()
        && !matches!(args.game, N::Octal | N::Subtraction | N::NodeKayles | N::Graph)
    {
        return Err("--rules is for octal, subtraction, node-kayles and graph; leave it out".into());
    }
    let heaps = |heaps: &Heaps| format!("Heaps, counted from 0: {heaps}\n");
    let octal = |game: Octal, default| {
        let rules = format!("Replace a heap, as the octal code {game} allows.");
        play_as_printed(game, args.start(default)?, args, &rules, &heaps)
    };
    match args.game {
        N::Chomp => {
            let rules = "Bite a cell, and all above and right of it, by typing its row and column. P is poison.";
            play_as_printed(Chomp, args.start("4x7")?, args, rules, &|board| {
                common::draw(board, &[])
            })
        }
        N::Ferguson => {
            let rules =
                "Empty one box and share out the other, by typing the two numbers to leave.";
            play_as_printed(Ferguson, args.start("12,9")?, args, rules, &|boxes| {
                format!("Boxes: {boxes}\n")
            })
        }
        N::Divisor => {
            let rules = "Type a number to erase it and its divisors.";
            play_as_printed(Divisor, args.start("12")?, args, rules, &|left| {
                list("Numbers", left.iter())
            })
        }
        N::Nim => {
            play_as_printed(Nim, args.start("3,4,5")?, args, "Take stones from one heap.", &heaps)
        }
        N::Kayles => octal(Octal::kayles(), "7"),
        N::Dawson => octal(Octal::dawsons_chess(), "11"),
        N::Octal => octal(args.rules("0.07").parse()?, "11"),
        N::Grundy => {
            let rules = "Split a heap into two of different sizes.";
            play_as_printed(GrundysGame, args.start("13")?, args, rules, &heaps)
        }
        N::Subtraction => {
            let game: Subtraction = args.rules("1,3,4").parse()?;
            let rules = format!("Type how many stones to take, one of {game}.");
            play_as_printed(game, args.number("20")?, args, &rules, &|heap| {
                format!("Stones: {heap}\n")
            })
        }
        N::Wythoff => {
            let rules = "Take stones from one pile, or equally many from both.";
            play_as_printed(Wythoff, args.start("9,12")?, args, rules, &|piles| {
                format!("Piles: {piles}\n")
            })
        }
        N::Cram => {
            let rules = "Cover two free cells, by typing a row, a column, and across or down.";
            play_as_printed(Cram, args.start("4x5")?, args, rules, &|grid| {
                let cell = |row, column| if grid.is_free(row, column) { "  ." } else { "  #" };
                let cells =
                    |row| (1..=grid.columns()).map(|column| cell(row, column)).collect::<String>();
                let labels: String =
                    (1..=grid.columns()).map(|column| format!("{column:>3}")).collect();
                (1..=grid.rows()).fold(format!("   {labels}\n"), |text, row| {
                    format!("{text}{row:>3}{}\n", cells(row))
                })
            })
        }
        N::Poset => {
            let game = Poset::divisors_of(args.number("60")?)?;
            let rules = "Type a number to erase it and its multiples.";
            play_as_printed(&game, game.start(), args, rules, &|left| {
                list("Numbers", game.remaining(left))
            })
        }
        N::NodeKayles => {
            if !args.position.is_empty() {
                return Err(
                    "node-kayles starts from its whole graph; give that as --rules a-b,b-c".into(),
                );
            }
            let (names, edges) = args.edges("a-b,b-c,c-d,d-e,e-f,f-g,b-f")?;
            let game = NodeKayles::new(names.len(), edges.iter().copied())?;
            let show = |state: &_| {
                let left: Vec<usize> = game.moves(state).collect();
                let edges = edges.iter().filter(|(a, b)| left.contains(a) && left.contains(b));
                list("Vertices", left.iter().map(|&vertex| &names[vertex]))
                    + &list("Edges", edges.map(|&(a, b)| format!("{}-{}", names[a], names[b])))
            };
            let rules = "Type a vertex to erase it and its neighbours.";
            play_on_nodes(&game, game.start(), args, rules, &show, &names)
        }
        N::Graph => {
            let (names, edges) = args.edges("a-b,a-c,b-c,b-d,c-d,c-e,d-e,d-f,e-f")?;
            let start = node(&names, &args.position(names.first().map_or("", String::as_str)))?;
            let game = Graph::new(edges);
            let show = |at: &usize| {
                list(&format!("From {} to", names[*at]), game.moves(at).map(|to| &names[to]))
            };
            play_on_nodes(&game, start, args, "Type the node to move the token to.", &show, &names)
        }
    }
}

fn node(names: &[String], text: &str) -> common::Result<usize> {
    let found = names.iter().position(|name| *name == text.trim().to_lowercase());
    Ok(found.ok_or_else(|| format!("{text:?} is no node; the nodes are {}", names.join(", ")))?)
}

fn list(heading: &str, mut items: impl Iterator<Item: Display>) -> String {
    let shown: String = items.by_ref().take(300).map(|item| format!(" {item}")).collect();
    format!("{heading}:{shown}{}\n", if items.next().is_some() { " …" } else { "" })
}

fn play_as_printed<G: NamedMoves<Move: Display + FromStr<Err: std::error::Error + 'static>>>(
    game: G,
    start: G::State,
    args: &Args,
    rules: &str,
    show: &dyn Fn(&G::State) -> String,
) -> common::Result {
    play(
        game,
        start,
        args,
        &Words { rules, show, name: &ToString::to_string, read: &|text| Ok(text.parse()?) },
    )
}

fn play_on_nodes<G: NamedMoves<Move = usize>>(
    game: G,
    start: G::State,
    args: &Args,
    rules: &str,
    show: &dyn Fn(&G::State) -> String,
    names: &[String],
) -> common::Result {
    let words = Words {
        rules,
        show,
        name: &|&index: &usize| names[index].clone(),
        read: &|text| node(names, text),
    };
    play(game, start, args, &words)
}
