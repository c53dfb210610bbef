//! Play any built-in game against the solver.

mod common;

use std::fmt::Display;
use std::io::{BufRead, Write, stdin, stdout};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use impartial::games::heaps::Heaps;
use impartial::games::{
    Cram, Graph, GrundysGame, Nim, NodeKayles, Octal, Poset, Subtraction, Wythoff,
};
use impartial::{Chomp, Divisor, Error, Ferguson, NamedMoves, Outcome, Play, Solver};

/// Play against the solver. Whoever cannot move loses.
#[derive(Parser)]
struct Args {
    /// The game
    #[arg(default_value = "chomp", ignore_case = true)]
    game: Name,
    /// The starting position [default: a small one]
    position: Vec<String>,
    /// The code of an octal game, the amounts of a subtraction game, or edges as in a-b,b-c
    #[arg(long)]
    rules: Option<String>,
    /// Whoever cannot move wins
    #[arg(long)]
    misere: bool,
    /// Let the solver move first
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    limits: common::LimitFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// From a board such as 4x7 or 8,5,1
    Chomp,
    /// From two boxes such as 12,9
    Ferguson,
    /// From the numbers up to n
    Divisor,
    /// From heaps such as 3,4,5
    Nim,
    /// From rows of pins such as 7 or 5,4
    Kayles,
    /// Dawson's chess, from heaps
    Dawson,
    /// From heaps, with --rules such as 0.07
    Octal,
    /// Grundy's game, from heaps
    Grundy,
    /// From one heap, with --rules such as 1,3,4
    Subtraction,
    /// From two piles such as 9,12
    Wythoff,
    /// From a board such as 4x5
    Cram,
    /// On the divisors of n
    Poset,
    /// On the edges in --rules
    NodeKayles,
    /// From a node, along the one-way edges in --rules
    Graph,
}

impl Args {
    fn position(&self, default: &str) -> String {
        if self.position.is_empty() { default.into() } else { self.position.join(" ") }
    }

    fn start<T: FromStr<Err = Error>>(&self, default: &str) -> Result<T, Error> {
        self.position(default).parse()
    }

    fn number(&self, default: &str) -> common::Result<u64> {
        match self.start::<Heaps>(default)?.sizes() {
            &[number] => Ok(number),
            _ => Err(format!("this game starts from one number, such as {default}").into()),
        }
    }

    fn rules<'a>(&'a self, default: &'a str) -> &'a str {
        self.rules.as_deref().unwrap_or(default)
    }

    /// The names of the nodes, and the edges between their indices.
    fn edges(&self, default: &str) -> common::Result<(Vec<String>, Vec<(usize, usize)>)> {
        let (mut names, mut edges) = (Vec::new(), Vec::new());
        for edge in self.rules(default).split(',').filter(|edge| !edge.trim().is_empty()) {
            let ends: Vec<_> = edge.split('-').map(|end| end.trim().to_lowercase()).collect();
            let is_name = |end: &String| !end.is_empty() && end.chars().all(char::is_alphanumeric);
            if ends.len() != 2 || !ends.iter().all(is_name) {
                return Err(format!("{edge:?} is no edge; write edges as in a-b,b-c").into());
            }
            let [from, to] = [&ends[0], &ends[1]].map(|end| {
                names.iter().position(|name| name == end).unwrap_or_else(|| {
                    names.push(end.clone());
                    names.len() - 1
                })
            });
            edges.push((from, to));
        }
        Ok((names, edges))
    }
}

/// How a game's positions and moves are shown and typed.
struct Words<'a, G: NamedMoves> {
    rules: &'a str,
    show: &'a dyn Fn(&G::State) -> String,
    name: &'a dyn Fn(&G::Move) -> String,
    read: &'a dyn Fn(&str) -> common::Result<G::Move>,
}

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
    let heaps = |heaps: &Heaps| format!("Heaps: {heaps}\n");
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
            let rules = "Cover two free cells that touch, each given by its row and column.";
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
        name: &|&index| names[index].clone(),
        read: &|text| node(names, text),
    };
    play(game, start, args, &words)
}

fn play<G: NamedMoves>(
    game: G,
    mut state: G::State,
    args: &Args,
    words: &Words<'_, G>,
) -> common::Result {
    let Words { rules, show, name, read } = words;
    let convention = if args.misere { Play::Misere } else { Play::Normal };
    let mut solver = Solver::new(&game).play(convention).limits(args.limits.limits());
    let mut perfect = Solver::new(&game)
        .play(convention)
        .memory_limit(64 << 20)
        .time_limit(Duration::from_millis(300));
    // Perfect play where it is quick, and otherwise a move that never spoils the outcome.
    let mut advise = |state: &G::State| {
        let advice = perfect.best_move(state).or_else(|_| solver.strong_move(state))?;
        Ok::<_, Error>((advice, solver.outcome(state)?))
    };

    let mut out = stdout().lock();
    let mut lines = stdin().lock().split(b'\n');
    let (mut history, mut my_turn) = (Vec::new(), args.second);
    let example =
        game.moves(&state).next().map(|any| format!(" A move looks like this: {}", name(&any)));
    let ending = if args.misere { "wins" } else { "loses" };
    let help = format!("{rules}\nWhoever cannot move {ending}.{}", example.unwrap_or_default());
    writeln!(out, "{help}\nYou can also type hint, undo or quit.")?;
    loop {
        write!(out, "\n{}", show(&state))?;
        let any_move = game.moves(&state).next();
        if any_move.is_none() {
            let stuck = if my_turn { "I have" } else { "You have" };
            let winner = if my_turn == args.misere { "I win." } else { "You win!" };
            writeln!(out, "{stuck} no move. {winner}")?;
            if history.is_empty() {
                return Ok(());
            }
        }
        if let Some(any_move) = any_move.clone().filter(|_| my_turn) {
            let (advice, _) = advise(&state).or_else(|error| {
                writeln!(out, "I cannot solve this ({error}), so I guess.")
                    .map(|()| (None, Outcome::Draw))
            })?;
            let chosen = advice.unwrap_or(any_move);
            writeln!(out, "I play {}.", name(&chosen))?;
            (state, my_turn) = (game.apply(&state, &chosen)?, false);
            continue;
        }
        loop {
            write!(out, "{}: ", if any_move.is_some() { "Your move" } else { "Undo or quit" })?;
            out.flush()?;
            let Some(line) = lines.next().transpose()? else { return Ok(writeln!(out, "\nBye.")?) };
            let reply = match String::from_utf8_lossy(&line).trim().to_lowercase().as_str() {
                "quit" | "q" | "exit" => return Ok(writeln!(out, "Bye.")?),
                "undo" | "u" => match history.pop() {
                    Some(earlier) => break (state, my_turn) = (earlier, false),
                    None => "There is nothing to undo.".to_owned(),
                },
                _ if any_move.is_none() => "The game is over.".to_owned(),
                "help" | "?" | "" => help.clone(),
                "hint" | "h" => match advise(&state) {
                    Ok((Some(chosen), Outcome::Win)) => format!("{} wins.", name(&chosen)),
                    Ok((Some(chosen), _)) => format!("No move wins. Try {}.", name(&chosen)),
                    Ok((None, _)) => "There is no move.".to_owned(),
                    Err(error) => format!("No hint: {error}."),
                },
                text => match read(text).map(|chosen| game.apply(&state, &chosen)) {
                    Ok(Ok(next)) => {
                        history.push(std::mem::replace(&mut state, next));
                        break my_turn = true;
                    }
                    Ok(Err(error)) => format!("Try again: {error}."),
                    Err(error) => format!("That is no move ({error}). Try again, or type help."),
                },
            };
            writeln!(out, "{reply}")?;
        }
    }
}
