//! Saving, loading and checkpointing what a solver knows.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use impartial::games::{Sum, SumOf};
use impartial::{Error, FileProblem, Game, Outcome, Play, Solver};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::graphs::{Edges, Rules, always_ends, any_graph, rules, take};
use crate::support::{child_task, plays, rerun, scratch, seeded};

pub fn bytes_of<G: Game<State: Serialize + DeserializeOwned>>(solver: &Solver<G>) -> Vec<u8> {
    let mut bytes = Vec::new();
    solver.write_to(&mut bytes).unwrap();
    bytes
}

fn problem(result: Result<(), Error>) -> FileProblem {
    match result {
        Err(Error::TableFile { problem, .. }) => problem,
        other => panic!("{other:?}"),
    }
}

fn used() -> Solver<Rules> {
    let mut solver = Solver::new(take(&[1, 3, 4]));
    solver.grundy(&9000).unwrap();
    solver
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_loaded_solver_knows_all_and_plays_on(graph in any_graph(), play in plays(), nodes: [usize; 3]) {
        let [a, b, c] = nodes.map(|node| node % graph.0.len());
        let fresh = || Solver::new(graph.rules()).play(play);
        let ask = |solver: &mut Solver<Rules>| {
            let outcome = (solver.outcome(&a), solver.stats().positions);
            let remoteness = (solver.remoteness(&b), solver.stats().positions);
            ((outcome.0, remoteness.0, solver.smith_value(&c)), outcome.1 + remoteness.1 + solver.stats().positions)
        };
        let (mut first, mut later) = (fresh(), fresh());
        let answers = ask(&mut first).0;
        later.read_from(&bytes_of(&first)[..])?;
        prop_assert_eq!(ask(&mut later), (answers, 0));
        if later.outcome(&a)? == Outcome::Win {
            prop_assert!(always_ends(&graph.rules(), a, |won| later.winning_successor(won).unwrap()));
        }
    }

    #[test]
    fn a_damaged_file_is_refused_and_nothing_is_lost(at: usize, change in 0..=255u8) {
        let (mut solver, mut bytes) = (used(), bytes_of(&used()));
        let at = 12 + at % (bytes.len() - 12);
        if change < 64 { bytes.truncate(at) } else { bytes[at] ^= change }
        prop_assert!(matches!(problem(solver.read_from(&bytes[..])), FileProblem::Damaged(_)));
        prop_assert_eq!((solver.grundy(&9000).is_ok(), solver.stats().positions), (true, 0));
    }
}

fn sample_game() -> Rules {
    Edges(vec![vec![], vec![0], vec![0, 1], vec![3, 2], vec![3], vec![2, 1], vec![0, 5]]).rules()
}

#[test]
fn a_file_of_version_one_opens() {
    let mut solver = Solver::new(sample_game());
    solver.read_from(&include_bytes!("../data/graph_v1.facts")[..]).unwrap();
    assert_eq!((solver.outcome(&6), solver.stats().positions), (Ok(Outcome::Win), 0));
    assert_eq!((solver.remoteness(&5), solver.stats().positions), (Ok(Some(2)), 0));
    assert_eq!((solver.grundy(&2), solver.stats().positions), (Ok(2.into()), 0));
    assert_eq!(
        (solver.smith_value(&3).unwrap().to_string(), solver.stats().positions),
        ("∞(2)".into(), 0)
    );
}

#[test]
fn a_foreign_file_is_refused_and_left_untouched() {
    let (_folder, path) = scratch();
    used().save(&path).unwrap();
    let (saved, second) = (fs::read(&path).unwrap(), Duration::from_secs(1));
    let mut misere = Solver::new(take(&[1, 3, 4])).play(Play::Misere);
    assert!(matches!(
        problem(misere.checkpoint(&path, second)),
        FileProblem::OtherConvention { .. }
    ));
    assert!(matches!(problem(misere.save(&path)), FileProblem::OtherConvention { .. }));
    assert!(matches!(
        problem(Solver::new(take(&[1, 3])).load(&path)),
        FileProblem::OtherRules { .. }
    ));
    assert!(matches!(problem(used().shortcuts(false).load(&path)), FileProblem::OtherGame { .. }));
    let other = problem(Solver::new(SumOf::new(take(&[1]))).load(&path));
    assert!(other.to_string().contains("another game, Rules;"), "{other}");
    assert!(fs::read(&path).unwrap() == saved);
    fs::write(&path, "notes").unwrap();
    assert_eq!(problem(used().checkpoint(&path, second)), FileProblem::Foreign);
    assert_eq!(fs::read(&path).unwrap(), b"notes");
}

#[test]
fn loading_obeys_the_memory_limit() {
    let loaded =
        Solver::new(take(&[1, 3, 4])).memory_limit(100_000).read_from(&bytes_of(&used())[..]);
    assert!(matches!(loaded, Err(Error::MemoryLimit { .. })));
}

#[test]
fn a_sum_saves_what_it_knows_of_its_parts() {
    let game = || Sum::new(take(&[2, 3]), SumOf::new(take(&[1, 4])));
    let (mut first, mut later, sum) =
        (Solver::new(game()), Solver::new(game()), (500, vec![70, 81]));
    let value = first.grundy(&sum);
    later.read_from(&bytes_of(&first)[..]).unwrap();
    assert_eq!((later.grundy(&sum), later.stats().positions), (value, 0));
    assert_eq!(bytes_of(&later).len(), bytes_of(&first).len());
}

/// A binary tree of 4,095 positions, which calls `visit` at each.
fn tree(visit: impl Fn() + Send + Sync + 'static) -> Solver<Rules> {
    let children = move |node: usize| {
        visit();
        if node < 2048 { vec![2 * node, 2 * node + 1] } else { vec![] }
    };
    Solver::new(rules(children)).threads(1)
}

#[test]
#[cfg(unix)]
fn a_killed_query_resumes_from_its_checkpoint() {
    if let Some(path) = child_task() {
        let (watched, visits) = (path.clone(), Arc::new(AtomicUsize::new(0)));
        let mut solver = tree(move || {
            if visits.fetch_add(1, Ordering::Relaxed) > 500 {
                // It crawls until a checkpoint with facts is there, however long that takes.
                (fs::metadata(&watched).unwrap().len() > 4000).then(|| std::process::abort());
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        solver.checkpoint(path, Duration::from_millis(30)).unwrap();
        drop(solver.grundy(&1));
        return;
    }
    let (_folder, path) = scratch();
    assert!(!rerun("ulimit -c 0", path.to_str().unwrap()).output().unwrap().status.success());
    let mut solver = tree(|| {});
    solver.checkpoint(&path, Duration::from_secs(60)).unwrap();
    assert_eq!(solver.grundy(&1), Ok(1.into()));
    assert!(solver.stats().positions < 4095 - 300);
}
