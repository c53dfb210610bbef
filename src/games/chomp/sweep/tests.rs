//! Only large boards are cut into chunks by default, so these tests force each layout on small ones.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Layout, Losses, Ranking, Sweep};
use crate::control::{Job, Limits};
use crate::games::chomp::{Board, Chomp};
use crate::solver::Solver;
use crate::values::Play;

fn swept(board: &Board, layout: Layout, play: Play, threads: usize, passes: u64) -> Sweep {
    let job = Job::new(&Limits::default().threads(threads));
    let mut sweep = Sweep::new(Ranking::new(board, &job).unwrap(), layout, play, &job).unwrap();
    sweep.extend_until(|_, value| value + 1 == passes, &job).unwrap();
    sweep
}

fn boards(rows: usize, columns: usize) -> impl Strategy<Value = Board> {
    prop::collection::vec(1..=columns, 1..=rows).prop_map(|mut lengths| {
        lengths.sort_unstable_by_key(|&length| !length);
        Board::from_rows(&lengths).unwrap()
    })
}

fn layouts(sizes: std::ops::Range<u64>) -> impl Strategy<Value = Layout> {
    prop_oneof![1 => Just(Layout::ByFirstRow), 3 => sizes.prop_map(Layout::AtMost)]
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
        let whole = swept(&board, Layout::AtMost(u64::MAX), Play::Normal, 1, 1);
        let cut = swept(&board, layout, Play::Normal, threads, 1);
        prop_assert!(whole.losses().eq(cut.losses()));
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
