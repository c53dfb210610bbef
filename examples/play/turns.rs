//! Taking turns with the user, in any game.

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, Write, stdin, stdout};
use std::time::Duration;

use impartial::opponent::Opponent;
use impartial::{Error, NamedMoves, Outcome, Play, Solver};

use crate::args::Args;
use crate::common;

/// How a game's positions and moves are shown and typed.
pub struct Words<'a, G: NamedMoves> {
    pub rules: &'a str,
    pub show: &'a dyn Fn(&G::State) -> String,
    pub name: &'a dyn Fn(&G::Move) -> String,
    pub read: &'a dyn Fn(&str) -> common::Result<G::Move>,
}

pub fn play<G: NamedMoves>(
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
    let mut advise = |solver: &mut Solver<&G>, state: &G::State| {
        let advice = perfect.best_move(state).or_else(|_| solver.strong_move(state))?;
        Ok::<_, Error>((advice, solver.outcome(state)?))
    };

    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
    let mut opponent = args.level.map(|level| Opponent::new(level, seed));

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
            let advice = match &mut opponent {
                Some(opponent) => opponent.choose_move(&mut solver, &state),
                None => advise(&mut solver, &state).map(|(advice, _)| advice),
            };
            let advice = advice.or_else(|error| {
                writeln!(out, "I cannot solve this ({error}), so I guess.").map(|()| None)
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
                "hint" | "h" => match advise(&mut solver, &state) {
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
