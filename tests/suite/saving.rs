//! Saving, loading and checkpointing what a solver knows.

use std::collections::HashSet;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use impartial::games::{Cram, Divisor, Graph, NodeKayles, Octal, Poset, Subtraction, Sum, SumOf};
use impartial::{Error, FileProblem, Game, Outcome, Play, Solver};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::graphs::{Edges, Rules, always_ends, any_graph, rules, take};
use crate::support::{child_task, parse, plays, rerun, scratch, seeded};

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

/// The stored sample answers with no search, and so does a file saved today.
fn assert_opens<G>(name: &str, game: impl Fn() -> G, state: &G::State)
where
    G: Game<State: Serialize + DeserializeOwned>,
{
    let mut fresh = Solver::new(game());
    let value = fresh.grundy(state).unwrap();
    assert!(fresh.stats().positions > 0, "{name}");
    let stored = fs::read(format!("{}/tests/data/{name}_v1.facts", env!("CARGO_MANIFEST_DIR")));
    for bytes in [stored.unwrap(), bytes_of(&fresh)] {
        let mut later = Solver::new(game());
        later.read_from(&bytes[..]).unwrap();
        assert_eq!((later.grundy(state), later.stats().positions), (Ok(value), 0), "{name}");
    }
}

#[test]
fn the_files_of_engines_of_version_one_open() {
    let (poset, grid) = (Poset::chomp(&[2, 2, 3]).unwrap(), NodeKayles::grid(3, 7).unwrap());
    assert_opens("divisor", || Divisor, &parse("24"));
    assert_opens("cram", || Cram, &parse("3x7"));
    assert_opens("poset", || &poset, &poset.start());
    assert_opens("node_kayles", || &grid, &grid.start());
    assert_opens("sum", || SumOf::new(take(&[1, 3, 4])), &vec![20, 25]);
}

#[test]
fn the_parameters_of_a_game_are_part_of_its_name() {
    let graphs = [NodeKayles::path(7), NodeKayles::cycle(7), NodeKayles::path(8)];
    let posets = [Poset::chomp(&[2, 3]), Poset::chomp(&[2, 4]), Poset::chomp(&[1, 6])];
    let names: Vec<_> = (graphs.map(|game| game.unwrap().rules_id()).into_iter())
        .chain(posets.map(|game| game.unwrap().rules_id()))
        .chain([[1, 2], [1, 3]].map(|amounts| Subtraction::new(amounts).unwrap().rules_id()))
        .chain([Octal::kayles(), parse("0.07")].map(|game| SumOf::new(game).rules_id()))
        .chain([(1, 0), (0, 1)].map(|edge| Graph::new([edge]).rules_id()))
        .collect();
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len(), "{names:?}");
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
