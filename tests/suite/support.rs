//! What several tests need.

use std::collections::HashSet;
use std::fmt::Debug;
use std::path::PathBuf;
use std::process::Command;
use std::str::FromStr;

use impartial::{NamedMoves, Outcome, Play, Solver};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn plays() -> impl Strategy<Value = Play> {
    prop_oneof![Just(Play::Normal), Just(Play::Misere)]
}

pub fn parse<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

/// A path in a new folder, which lasts as long as the first value.
pub fn scratch() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("saved");
    (folder, path)
}

/// The rows of a file in `tests/data`.
pub fn known<T: FromStr<Err: Debug>, const N: usize>(name: &str) -> Vec<[T; N]> {
    let text =
        std::fs::read_to_string(format!("{}/tests/data/{name}.tsv", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let row =
        |line: &str| std::array::from_fn(|column| parse(line.split('\t').nth(column).unwrap()));
    let rows: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).map(row).collect();
    assert!(!rows.is_empty());
    rows
}

/// Holds the hooks, the named moves and the answers of `game` against `successors` alone.
pub fn assert_sound<G: NamedMoves<Move: PartialEq>>(game: &G, state: &G::State, play: Play) {
    let mut fast = Solver::new(game).play(play);
    let mut plain = Solver::new(game).play(play).shortcuts(false);
    assert_eq!(fast.check_hooks([state.clone()]).unwrap(), None);
    assert_eq!(fast.outcome(state), plain.outcome(state));
    assert_eq!(fast.grundy(state), plain.grundy(state));
    assert_eq!(fast.remoteness(state), plain.remoteness(state));

    let apply = |chosen: &G::Move| game.apply(state, chosen).unwrap();
    let moves: Vec<_> = game.moves(state).collect();
    assert_eq!(moves.iter().map(apply).collect::<HashSet<_>>(), game.successors(state).collect());
    for chosen in &moves {
        assert!(
            game.moves_toward(state, &apply(chosen)).any(|other| other == *chosen),
            "{chosen:?}"
        );
    }
    let winning: Vec<_> =
        moves.into_iter().filter(|m| plain.outcome(&apply(m)) == Ok(Outcome::Loss)).collect();
    assert_eq!(fast.winning_moves(state).unwrap(), winning);
    assert!(
        fast.winning_move(state).unwrap().map_or(winning.is_empty(), |one| winning.contains(&one))
    );
    let distinct: HashSet<_> = winning.iter().map(apply).collect();
    assert_eq!(fast.winning_successors(state).unwrap().len(), distinct.len());
}

const CHILD_TASK: &str = "IMPARTIAL_CHILD_TASK";

/// What this process is to do, if it was started by [`rerun`].
pub fn child_task() -> Option<String> {
    std::env::var(CHILD_TASK).ok()
}

/// Runs the current test again in a process of its own, after the shell commands in `setup`.
pub fn rerun(setup: &str, task: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup}\nexec \"$0\" --exact \"$1\"")]);
    command.arg(std::env::current_exe().unwrap()).arg(std::thread::current().name().unwrap());
    command.env(CHILD_TASK, task);
    command
}

pub fn assert_passes(mut command: Command) {
    let output = command.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
}
