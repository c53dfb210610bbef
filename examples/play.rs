//! Play Chomp, Ferguson's game or the divisor game against the solver.

mod common;

use std::fmt::Display;
use std::io::{BufRead, Write, stdin, stdout};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use impartial::games::divisor::Numbers;
use impartial::{Chomp, Divisor, Error, Ferguson, NamedMoves, Outcome, Solver};

/// Play against the solver. Whoever cannot move loses.
#[derive(Parser)]
struct Args {
    /// The game
    #[arg(default_value = "chomp", ignore_case = true)]
    game: Name,
    /// The starting position [default: 4x7, 12,9 or 12]
    position: Vec<String>,
    /// Let the solver move first
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    limits: common::LimitFlags,
}

#[derive(Clone, ValueEnum)]
enum Name {
    Chomp,
    Ferguson,
    Divisor,
}

fn main() -> ExitCode {
    let args = Args::parse();
    common::exit(match args.game {
        Name::Chomp => {
            let rules = "Bite a cell, and all above and right of it, by typing its row and column. P is poison.";
            play(Chomp, &args, "4x7", rules, |board| common::draw(board, &[]))
        }
        Name::Ferguson => {
            let rules =
                "Empty one box and share out the other, by typing the two numbers to leave.";
            play(Ferguson, &args, "12,9", rules, |boxes| format!("Boxes: {boxes}\n"))
        }
        Name::Divisor => {
            play(Divisor, &args, "12", "Type a number to erase it and its divisors.", list)
        }
    })
}

fn list(numbers: &Numbers) -> String {
    let shown: String = numbers.iter().take(300).map(|number| format!(" {number}")).collect();
    format!("Numbers:{shown}{}\n", if numbers.iter().nth(300).is_some() { " …" } else { "" })
}

fn play<G>(
    game: G,
    args: &Args,
    default: &str,
    rules: &str,
    show: fn(&G::State) -> String,
) -> common::Result
where
    G: NamedMoves<State: FromStr<Err = Error>, Move: Display + FromStr<Err: Display>>,
{
    let start = if args.position.is_empty() { default.into() } else { args.position.join(" ") };
    let mut state: G::State = start.parse()?;
    let mut solver = Solver::new(&game).limits(args.limits.limits());
    let mut perfect =
        Solver::new(&game).memory_limit(64 << 20).time_limit(Duration::from_millis(300));
    // Perfect play where it is quick, and otherwise a move that never spoils the outcome.
    let mut advise = |state: &G::State| {
        let advice = perfect.best_move(state).or_else(|_| solver.strong_move(state))?;
        Ok::<_, Error>((advice, solver.outcome(state)?))
    };

    let mut out = stdout().lock();
    let mut lines = stdin().lock().split(b'\n');
    let (mut history, mut my_turn) = (Vec::new(), args.second);
    writeln!(out, "{rules}\nYou can also type hint, undo or quit.")?;
    loop {
        write!(out, "\n{}", show(&state))?;
        let Some(any_move) = game.moves(&state).next() else {
            return Ok(writeln!(
                out,
                "{}",
                if my_turn { "I have no move. You win!" } else { "You have no move. I win." }
            )?);
        };
        if my_turn {
            let (advice, _) = advise(&state).or_else(|error| {
                writeln!(out, "I cannot solve this ({error}), so I guess.")
                    .map(|()| (None, Outcome::Draw))
            })?;
            let chosen = advice.unwrap_or(any_move);
            writeln!(out, "I play {chosen}.")?;
            (state, my_turn) = (game.apply(&state, &chosen)?, false);
            continue;
        }
        loop {
            write!(out, "Your move: ")?;
            out.flush()?;
            let Some(line) = lines.next().transpose()? else { return Ok(writeln!(out, "\nBye.")?) };
            let reply = match String::from_utf8_lossy(&line).trim().to_lowercase().as_str() {
                "quit" | "q" | "exit" => return Ok(writeln!(out, "Bye.")?),
                "help" | "?" | "" => rules.to_owned(),
                "hint" | "h" => match advise(&state) {
                    Ok((Some(chosen), Outcome::Win)) => format!("{chosen} wins."),
                    Ok((chosen, _)) => {
                        format!("No move wins. Try {}.", chosen.as_ref().unwrap_or(&any_move))
                    }
                    Err(error) => format!("No hint: {error}."),
                },
                "undo" | "u" => match history.pop() {
                    Some(earlier) => break state = earlier,
                    None => "There is nothing to undo.".to_owned(),
                },
                text => match text.parse().map(|chosen| game.apply(&state, &chosen)) {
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
