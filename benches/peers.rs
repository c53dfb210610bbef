//! Times whole processes beside other solvers: `cargo bench --bench peers [-- FILTER]`.
//!
//! The peers are looked for on `PATH`, and a missing one is skipped. Each round runs this crate and
//! then its peers, so that a busy machine slows all alike. `docs/speed.md` has the results.

mod common;

use std::collections::HashMap;
use std::env;
use std::fmt::Display;
use std::process::Command;
use std::time::Instant;

use common::{PackedChomp, peak::peak_bytes, recursive_grundy, recursive_is_win};
use impartial::games::{Cram, FnGame, GrundysGame, Octal};
use impartial::{Chomp, Divisor, Error, Outcome, Solver};

/// A task for `work`, and the commands of its peers. `self` is this program.
const RACES: &[(&str, &[&str])] = &[
    ("bites 16x17 1", &["yardstick-chomp moves 16 17"]),
    ("bites 16x17 2", &["yardstick-chomp moves 16 17"]),
    ("bites 10x42 2", &["yardstick-chomp moves 10 42"]),
    ("bites 3x10000 2", &[]),
    ("bites 4x1000 2", &[]),
    ("value 13x13 1", &["yardstick-chomp grundy 13 13"]),
    ("value 13x13 2", &["yardstick-chomp grundy 13 13", "igsolve chomp -r 13 -c 13"]),
    ("picks 90 1", &["yardstick-divisor 90"]),
    ("picks 100 2", &["yardstick-divisor 100"]),
    ("cram 5x7 1", &["igsolve -m br-asp-set cram -r 5 -c 7"]),
    ("cram 5x7 2", &["igsolve -m br-asp-set cram -r 5 -c 7"]),
    ("cram 5x8 1", &["igsolve -m br-asp-set cram -r 5 -c 8"]),
    ("cram 5x8 2", &["igsolve -m br-asp-set cram -r 5 -c 8"]),
    ("octal 0.6 1", &["ogsolve 0.6 -m rc2s -n 1000000"]),
    ("grundys-game 30000 1", &["igsolve -m def grundy -p 30000"]),
    ("user-value 11 1", &["self recursive-value 11 1"]),
    ("user-outcome 11 1", &["self recursive-outcome 11 1"]),
    ("user-outcome 13 1", &["self recursive-outcome 13 1"]),
    ("depth 1000000 1", &[]),
    ("depth 10000000 1", &[]),
    ("depth 100000000 1", &[]),
];

/// Solves one task, and prints the answer on one line and this process's figures on the next.
fn work(task: &str, size: &str, threads: usize) -> Result<(), Box<dyn std::error::Error>> {
    fn ask<G: impartial::Game, T: Display>(
        solver: Solver<G>,
        threads: usize,
        question: impl FnOnce(&mut Solver<G>) -> Result<Vec<T>, Error>,
    ) -> Result<(String, u64), Error> {
        let mut solver = solver.threads(threads);
        let answer: Vec<_> = question(&mut solver)?.iter().map(T::to_string).collect();
        Ok((answer.join(" "), solver.stats().positions))
    }
    let square = || size.parse().map(|side| PackedChomp::rectangle(side, side.into()));
    let (answer, positions) = match task {
        "bites" => ask(Solver::new(Chomp), threads, |s| s.winning_moves(&size.parse()?))?,
        "value" => ask(Solver::new(Chomp), threads, |s| Ok(vec![s.grundy(&size.parse()?)?]))?,
        "picks" => ask(Solver::new(Divisor), threads, |s| s.winning_moves(&size.parse()?))?,
        "cram" => ask(Solver::new(Cram), threads, |s| Ok(vec![s.grundy(&size.parse()?)?]))?,
        "octal" => (size.parse::<Octal>()?.values(1_000_000)?[1_000_000].to_string(), 0),
        "grundys-game" => {
            (GrundysGame.values(size.parse()?)?[size.parse::<usize>()?].to_string(), 0)
        }
        "user-value" => square()
            .map(|b| ask(Solver::new(PackedChomp), threads, |s| Ok(vec![s.grundy(&b)?])))??,
        "user-outcome" => square()
            .map(|b| ask(Solver::new(PackedChomp), threads, |s| Ok(vec![s.outcome(&b)?])))??,
        "recursive-value" => (recursive_grundy(square()?, &mut HashMap::new()).to_string(), 0),
        "recursive-outcome" => {
            (Outcome::loss_if(!recursive_is_win(square()?, &mut HashMap::new())).to_string(), 0)
        }
        "depth" => {
            let (heap, game): (u64, _) =
                (size.parse()?, FnGame::new(|heap: &u64| heap.checked_sub(1)));
            ask(Solver::new(game).memory_limit(usize::MAX), threads, |s| {
                Ok(vec![s.outcome(&heap)?])
            })?
        }
        _ => return Err(format!("no task {task}").into()),
    };
    println!("{answer}\n{positions} positions, peak {} MB", peak_bytes().unwrap_or(0) / 1_000_000);
    Ok(())
}

/// The wall time and output of a command, or `None` if its program is not there.
fn time(command: &str) -> Option<(f64, String)> {
    let (program, arguments) = command.split_once(' ')?;
    let program = if program == "self" { env::current_exe().ok()? } else { program.into() };
    let start = Instant::now();
    let output = Command::new(program).args(arguments.split(' ')).output().ok()?;
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    Some((start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).into_owned()))
}

fn race(task: &str, peers: &[&str]) {
    let ours = format!("self {task}");
    let commands: Vec<&str> = [ours.as_str()].into_iter().chain(peers.iter().copied()).collect();
    let mut runs = vec![Vec::new(); commands.len()];
    for _ in 0..9 {
        for (command, runs) in commands.iter().zip(&mut runs) {
            // Slow programs get fewer rounds.
            if runs.iter().map(|(seconds, _)| seconds).sum::<f64>() < 25.0 {
                runs.extend(time(command));
            }
        }
    }
    runs.iter_mut().for_each(|runs| runs.sort_by(|a, b| a.0.total_cmp(&b.0)));
    for (command, times) in commands.iter().zip(&runs) {
        let Some((median, output)) = times.get(times.len() / 2) else {
            println!("{command:<40} not found");
            continue;
        };
        let (ratio, range) =
            (median / runs[0][runs[0].len() / 2].0, (times[0].0, times[times.len() - 1].0));
        let output: String =
            output.lines().collect::<Vec<_>>().join(" | ").chars().take(150).collect();
        println!(
            "{command:<40} {median:>7.3} s {ratio:>6.1}x  ({} runs, {range:.3?})  {output}",
            times.len()
        );
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if !arguments.iter().any(|argument| argument == "--bench") {
        let [task, size, threads] = &arguments[..] else { return Ok(()) };
        return work(task, size, threads.parse()?);
    }
    let filter =
        arguments.iter().find(|argument| !argument.starts_with("--")).map_or("", String::as_str);
    RACES
        .iter()
        .filter(|(task, _)| task.contains(filter))
        .for_each(|(task, peers)| race(task, peers));
    Ok(())
}
