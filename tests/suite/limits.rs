//! Stopping, refusing and carrying on. How soon a stop comes is measured in `benches/limits.rs`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use impartial::games::ferguson::Boxes;
use impartial::games::{Cram, FnGame};
use impartial::{
    CancelToken, Chomp, Divisor, Error, Ferguson, Game, Limits, Outcome, Solver, Stats,
};

use crate::graphs::{rules, take};
use crate::memory::greedy;
use crate::support::parse;

#[test]
fn every_method_obeys_the_time_limit() {
    let limit = Duration::from_millis(20);
    for case in greedy::CASES {
        greedy::run(case, Limits::default().time_limit(limit), greedy::PLENTY, &|error| {
            assert!(
                matches!(error, Error::TimeLimit { limit: given, .. } if given == limit),
                "{case}: {error}"
            );
            assert!(error.to_string().contains("20ms") && error.to_string().contains("time_limit"));
        });
    }
}

#[test]
fn every_method_reports_progress_and_can_be_cancelled_from_another_thread() {
    for case in greedy::CASES {
        let (token, (sender, reports)) = (CancelToken::new(), mpsc::channel());
        let limits = Limits::default()
            .cancel_token(token.clone())
            .on_progress(move |stats| _ = sender.send(*stats));
        let watcher = std::thread::spawn(move || (reports.recv().unwrap(), token.cancel()).0);
        greedy::run(case, limits, greedy::PLENTY, &|error| {
            assert_eq!(error, Error::Cancelled, "{case}")
        });
        let stats = watcher.join().unwrap();
        assert!(stats.memory > 0 && stats.method.is_some(), "{case}: {stats:?}");
    }
}

#[test]
fn one_position_that_repeats_a_successor_for_ever_can_be_stopped() {
    let game = FnGame::new(|&n: &u8| std::iter::repeat(0).take_while(move |_| n > 0));
    let mut solver = Solver::new(game).time_limit(Duration::from_millis(20));
    assert!(matches!(solver.grundy(&1), Err(Error::TimeLimit { .. })));
    assert!(matches!(solver.winning_successors(&1), Err(Error::TimeLimit { .. })));
    assert_eq!(solver.time_limit(Duration::MAX).outcome(&1), Ok(Outcome::Win));
}

#[test]
fn a_stop_at_any_step_leaves_the_solver_sound() {
    let targets =
        |n: u32| [n / 2, n.saturating_sub(3), (n * 7 + 1) % 211].into_iter().take(n as usize % 4);
    let answers = |solver: &mut dyn FnMut(u32) -> Result<_, Error>| {
        (0..211).rev().map(solver).collect::<Result<Vec<_>, _>>()
    };
    let mut fresh = Solver::new(FnGame::new(|&n: &u32| targets(n)));
    let truth = answers(&mut |n| Ok((fresh.outcome(&n)?, fresh.remoteness(&n)?)));
    for stop_at in 1..200 {
        let (token, calls) = (CancelToken::new(), AtomicU32::new(1));
        let game = FnGame::new(|&n: &u32| {
            if calls.fetch_add(1, Ordering::Relaxed) == stop_at {
                token.cancel();
            }
            targets(n)
        });
        let mut solver = Solver::new(game).cancel_token(token.clone());
        let mut ask = |n| Ok((solver.outcome(&n)?, solver.remoteness(&n)?));
        assert_eq!(answers(&mut ask), Err(Error::Cancelled));
        token.reset();
        assert_eq!(answers(&mut ask), truth);
    }
}

fn assert_recovers<G: Game>(game: impl Fn() -> G, too_large: &G::State, small: &G::State) {
    let truth = Solver::new(game()).grundy(small).unwrap();
    let mut solver = Solver::new(game()).memory_limit(2 << 20);
    let error = solver.grundy(too_large).unwrap_err();
    assert!(matches!(error, Error::MemoryLimit { limit, .. } if limit == 2 << 20), "{error}");
    assert!(error.to_string().contains("2 MiB") && error.to_string().contains("memory_limit"));
    assert!(solver.stats().peak_memory <= 2 << 20);
    assert_eq!(solver.grundy(small), Ok(truth));
}

#[test]
fn a_stop_for_memory_leaves_the_solver_usable() {
    let children =
        |n: usize| (1..=8).filter_map(|child| n.checked_mul(8)?.checked_add(child)).collect();
    assert_recovers(|| take(&[1]), &usize::MAX, &5001);
    assert_recovers(|| rules(children), &0, &(usize::MAX >> 12));
    assert_recovers(|| Chomp, &parse("12x12"), &parse("9x9"));
    assert_recovers(|| Divisor, &parse("200"), &parse("40"));
    assert_recovers(|| Cram, &parse("7x7"), &parse("4x5"));
}

#[test]
fn a_stopped_sweep_carries_on() {
    let (board, token) = (parse("12x12"), CancelToken::new());
    let mut fresh = Solver::new(Chomp).threads(1);
    assert_eq!(fresh.grundy(&board), Ok(41.into()));
    let (all, canceller) = (fresh.stats().positions, token.clone());
    let halfway = move |stats: &Stats| {
        if stats.positions > all / 2 {
            canceller.cancel()
        }
    };
    let limits = Limits::default().threads(1).progress_interval(Duration::ZERO);
    let mut solver =
        Solver::new(Chomp).limits(limits.cancel_token(token.clone()).on_progress(halfway));
    assert_eq!(solver.grundy(&board), Err(Error::Cancelled));
    let first = solver.stats().positions;
    token.reset();
    assert_eq!(solver.grundy(&board), Ok(41.into()));
    assert_eq!(first + solver.stats().positions, all);
}

#[test]
fn a_callback_that_panicked_is_called_again() {
    let (sender, calls) = mpsc::channel();
    let report = move |_: &Stats| {
        sender.send(()).unwrap();
        panic!("in the callback");
    };
    let limits = Limits::default().progress_interval(Duration::ZERO).on_progress(report);
    let mut solver = Solver::new(Chomp).limits(limits);
    for _ in 0..2 {
        assert!(catch_unwind(AssertUnwindSafe(|| solver.grundy(&parse("5x5")))).is_err());
    }
    assert_eq!(calls.try_iter().count(), 2);
}

#[test]
fn main_shows_the_message_of_an_error() {
    let error = Solver::new(Chomp).grundy(&parse("24x25")).unwrap_err();
    assert!(format!("{error:?}").contains("over the memory limit of"), "{error:?}");
}

#[test]
fn hopeless_work_is_refused_before_allocating() {
    fn refused<G: Game + Default, T>(
        state: G::State,
        ask: fn(&mut Solver<G>, &G::State) -> Result<T, Error>,
    ) {
        let mut solver = Solver::default();
        assert!(
            matches!(ask(&mut solver, &state), Err(Error::TooLarge(_) | Error::MemoryLimit { .. })),
            "{state:?}"
        );
        assert_eq!((solver.stats().positions, solver.stats().peak_memory), (0, 0), "{state:?}");
        assert_eq!(solver.outcome(&state), Ok(Outcome::Win));
    }
    refused::<Chomp, _>(parse("1001x1003"), Solver::winning_moves);
    refused::<Chomp, _>(parse("40x41"), Solver::grundy);
    refused::<Chomp, _>(parse("23x24"), Solver::winning_moves);
    refused::<Chomp, _>(parse("16x17"), Solver::best_move);
    refused::<Divisor, _>(parse("5000"), Solver::winning_moves);
    refused::<Ferguson, _>(Boxes::new(1 << 63, 1).unwrap(), Solver::winning_moves);
    refused::<Ferguson, _>(Boxes::new(1 << 63, 1).unwrap(), Solver::remoteness);
}

#[test]
fn ten_million_moves_deep_on_a_small_stack() {
    let deep = || {
        let solver = || Solver::new(FnGame::new(|&n: &u32| n.checked_sub(1)));
        (
            solver().outcome(&10_000_000),
            solver().grundy(&1_000_001),
            solver().remoteness(&1_000_000),
        )
    };
    let answers =
        std::thread::Builder::new().stack_size(256 << 10).spawn(deep).unwrap().join().unwrap();
    assert_eq!(answers, (Ok(Outcome::Loss), Ok(1.into()), Ok(Some(1_000_000))));
}

#[test]
fn small_jobs_stay_on_the_calling_thread() {
    /// A binary tree of this many levels, which cancels the query when another thread joins in.
    struct Watched(u32, std::thread::ThreadId, CancelToken);

    impl Game for Watched {
        type State = u64;

        fn successors(&self, &node: &u64) -> impl Iterator<Item = u64> {
            (std::thread::current().id() != self.1).then(|| self.2.cancel());
            (2 * node..2 * node + 2).filter(|child| child >> self.0 == 0)
        }
        fn parts(&self, &node: &u64) -> Option<impl Iterator<Item = u64>> {
            Some([node].into_iter())
        }
    }

    let is_shared = |levels| {
        let token = CancelToken::new();
        let game = Watched(levels, std::thread::current().id(), token.clone());
        let value = Solver::new(game).threads(4).cancel_token(token.clone()).grundy(&1);
        assert!(value == Ok(1.into()) || value == Err(Error::Cancelled), "{value:?}");
        token.is_cancelled()
    };
    assert!(!is_shared(10));
    // The largest tree lasts until a helper comes, however long that waits for a core.
    assert!(if cfg!(feature = "threads") { is_shared(62) } else { !is_shared(26) });
}
