//! Only large boards are cut into chunks by default, so these tests force each layout on small ones.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Layout, Losses, Ranking, Sweep};
use crate::control::{Job, Limits};
use crate::error::Error;
use crate::games::chomp::{Board, Chomp};
use crate::solver::Solver;
use crate::values::Play;

/// A layout, and the size of its bands.
type Cut = (Layout, u64);

fn unswept(board: &Board, (layout, band_positions): Cut, play: Play, job: &Job) -> Sweep {
    let sweep = Sweep::new(Ranking::new(board, job).unwrap(), layout, play, job).unwrap();
    Sweep { band_positions, ..sweep }
}

fn swept(board: &Board, cut: Cut, play: Play, threads: usize, passes: u64) -> Sweep {
    let job = Job::new(&Limits::default().threads(threads));
    let mut sweep = unswept(board, cut, play, &job);
    sweep.find_losses(&job, &mut |_| Ok(())).unwrap();
    if passes > 1 {
        sweep.extend_until(&|_, value| value + 1 == passes, &job).unwrap();
    }
    sweep
}

fn boards(rows: usize, columns: usize) -> impl Strategy<Value = Board> {
    prop::collection::vec(1..=columns, 1..=rows).prop_map(|mut lengths| {
        lengths.sort_unstable_by_key(|&length| !length);
        Board::from_rows(&lengths).unwrap()
    })
}

fn layouts(sizes: std::ops::Range<u64>) -> impl Strategy<Value = Cut> {
    prop_oneof![
        (1..sizes.end / 20).prop_map(|band| (Layout::ByFirstRow, band)),
        sizes.prop_map(|most| (Layout::AtMost(most), 0)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_layout_gives_the_values_of_the_plain_search(
        board in boards(6, 9),
        layout in layouts(1..400),
        play in prop_oneof![Just(Play::Normal), Just(Play::Misere)],
        threads in 1..4usize,
    ) {
        let sweep = swept(&board, layout, play, threads, 5);
        let mut plain = Solver::new(Chomp).shortcuts(false).play(play);
        for rank in 1..sweep.ranking.positions() {
            let lengths: Vec<_> = sweep.ranking.unrank(sweep.ranking.rows(), rank).collect();
            let shape = Board::from_rows(&lengths).unwrap();
            let listed: Vec<_> = (0..5).filter(|&value| sweep.has_value(&shape, value)).collect();
            let value = plain.grundy(&shape).unwrap().get();
            prop_assert_eq!(listed, Vec::from_iter((value < 5).then_some(value)), "{}", shape);
        }
    }

    #[test]
    fn layouts_and_threads_agree_on_larger_boards(
        board in boards(14, 22),
        layout in layouts(20_000..2_000_000),
        threads in 1..4usize,
    ) {
        prop_assume!(board.shapes_inside_at_least() < 60_000);
        let whole = swept(&board, (Layout::AtMost(u64::MAX), 0), Play::Normal, 1, 1);
        let cut = swept(&board, layout, Play::Normal, threads, 1);
        prop_assert!(whole.losses().eq(cut.losses()));
    }

    #[test]
    fn a_stopped_thin_sweep_keeps_its_chunks_and_carries_on(
        board in boards(5, 60),
        band in 1..3000u64,
        chunks in 1..30usize,
        threads in 1..5usize,
    ) {
        let job = Job::new(&Limits::default().threads(threads));
        let mut sweep = unswept(&board, (Layout::ByFirstRow, band), Play::Normal, &job);
        let mut calls = 0..chunks;
        let _stopped = sweep.find_losses(&job, &mut |_| calls.next().map(drop).ok_or(Error::Cancelled));
        sweep.find_losses(&job, &mut |_| Ok(()))?;
        prop_assert_eq!(job.stats().positions, sweep.ranking.positions());
        let whole = swept(&board, (Layout::AtMost(u64::MAX), 0), Play::Normal, 1, 1);
        prop_assert!(whole.losses().eq(sweep.losses()));
    }

    #[test]
    fn lists_keep_gaps_around_the_largest_step(
        gaps in prop::collection::vec(prop_oneof![30 => 1..64usize, 1 => 4093..4098usize], 0..2000),
    ) {
        let reach = |at: &mut usize, gap| Some(std::mem::replace(at, *at + gap));
        let ranks: Vec<_> = gaps.iter().scan(0, reach).collect();
        let (len, job) = (gaps.iter().sum::<usize>() + 1, Job::new(&Limits::default()));
        let list = Losses::encode(&ranks, len, &mut vec![], &mut job.reservation(), &job).unwrap();
        prop_assert_eq!(list.ranks_from(0).collect::<Vec<_>>(), ranks);
    }
}
