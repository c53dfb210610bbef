use impartial::games::chomp::Board;
use impartial::games::divisor::Numbers;
use impartial::games::{FnGame, Poset};
use impartial::{
    Chomp, Divisor, Error, Game, NamedMoves, Nimber, Play, Solver, grundy, winning_moves,
};
use proptest::prelude::*;

use crate::support::{assert_sound, known, plays, seeded};

proptest! {
    #![proptest_config(seeded(32))]

    /// The unused elements choose between the two packed widths and the general search.
    #[test]
    fn hooks_match_the_rules(
        relations in prop::collection::vec((0..10usize, 0..10usize), 0..16),
        unused in prop::sample::select(&[0, 190, 300]),
        play in plays(),
    ) {
        let relations = relations.into_iter().filter(|(lower, upper)| lower > upper);
        let poset = Poset::new((0..10 + unused).map(|index| (index + 5) % (10 + unused)), relations)?;
        assert_sound(&poset, &poset.position(0..10)?, play);
    }

    /// Nearly every pair is comparable, so the search does not split positions.
    #[test]
    fn narrow_orders_match_the_rules(gaps in prop::collection::vec(1..4usize, 14), play in plays()) {
        let above = |(lower, gap)| (lower + gap..14).map(move |upper| (lower, upper));
        let poset = Poset::new(0..14, (0..).zip(gaps).flat_map(above))?;
        assert_sound(&poset, &poset.start(), play);
    }

    #[test]
    fn chomp_is_a_special_case(rows in 1..7usize, columns in 1..8usize) {
        let (poset, board) = (Poset::chomp(&[rows, columns])?, Board::rectangle(rows, columns)?);
        let bites: Vec<_> = winning_moves::<Chomp>(board.clone())?.iter().map(|b| vec![b.row, b.column]).collect();
        prop_assert_eq!(Solver::new(&poset).winning_moves(&poset.start())?, bites);
        prop_assert_eq!(Solver::new(&poset).grundy(&poset.start())?, grundy::<Chomp>(board.clone())?);
        let schuh = Poset::divisors_of(3u64.pow(rows as u32 - 1) * 7u64.pow(columns as u32 - 1))?;
        prop_assert_eq!(Solver::new(&schuh).grundy(&schuh.start())?, grundy::<Chomp>(board)?);
    }

    #[test]
    fn the_divisor_game_is_a_special_case(n in 1..40u32) {
        let relations = (1..=n).flat_map(|a| (1..a).filter(move |b| a % b == 0).map(move |b| (a, b)));
        let (poset, numbers) = (Poset::new(1..=n, relations)?, Numbers::up_to(n)?);
        let mut picks = Solver::new(&poset).winning_moves(&poset.start())?;
        picks.sort_unstable();
        prop_assert_eq!(picks, winning_moves::<Divisor>(numbers.clone())?);
        prop_assert_eq!(Solver::new(&poset).grundy(&poset.start())?, grundy::<Divisor>(numbers)?);
    }

    #[test]
    fn divisors_are_listed_in_full(n in 1..20_000u64) {
        prop_assert_eq!(Poset::divisors_of(n)?.elements().to_vec(), Vec::from_iter((2..=n).filter(|d| n % d == 0)));
    }
}

fn check_known_cube(side: usize) {
    let rows = known::<usize, 4>("chomp_cubes").into_iter().filter(|row| row[0] == side);
    let bites: Vec<_> = rows.map(|[_, x, y, z]| vec![x + 1, y + 1, z + 1]).collect();
    let cube = Poset::chomp(&[side; 3]).unwrap();
    assert_eq!(Solver::new(&cube).winning_moves(&cube.start()).unwrap(), bites);
}

#[test]
fn known_cubes() {
    (2..=3).for_each(check_known_cube);
}

#[test]
#[ignore = "takes a minute"]
fn the_known_cube_of_side_four() {
    check_known_cube(4);
}

#[test]
fn bad_orders_are_errors() {
    let message = |poset: Result<Poset<u8>, Error>| match poset {
        Err(Error::InvalidRules(message)) => message,
        other => panic!("{other:?}"),
    };
    assert!(message(Poset::new(0..4, [(3, 0), (1, 2), (2, 3), (3, 2)])).contains("cycle"));
    assert!(message(Poset::new(0..4, [(3, 0), (3, 3)])).starts_with("3 lies on a cycle"));
    assert!(message(Poset::new(0..4, [(1, 7)])).starts_with('7'));
    assert!(message(Poset::new([1, 1], [])).contains("twice"));
    assert!(matches!(Poset::chomp(&[3, 0]), Err(Error::InvalidRules(_))));
    assert!(matches!(Poset::divisors_of(0), Err(Error::InvalidRules(_))));
    assert!(matches!(Poset::chomp(&[usize::MAX; 3]), Err(Error::TooLarge(_))));
    assert!(matches!(Poset::new(0u64.., []), Err(Error::TooLarge(_))));
    let twelve = Poset::divisors_of(12).unwrap();
    assert!(matches!(twelve.apply(&twelve.start(), &5), Err(Error::IllegalMove(_))));
    assert!(matches!(twelve.position([1]), Err(Error::InvalidPosition(_))));
}

#[test]
fn a_long_zigzag_is_one_part_in_any_order() {
    let n = 4000;
    let elements = (0..n).map(|low| (n - low) % n).chain(n..2 * n);
    let relations = (0..n).flat_map(|low| [(low, n + low), ((low + 1).min(n - 1), n + low)]);
    let zigzag = Poset::new(elements, relations).unwrap();
    let cut = zigzag.position((0..2 * n).filter(|&element| element != n + 9)).unwrap();
    let sizes = |position| {
        let parts = impartial::Game::parts(&zigzag, position).unwrap();
        parts.map(|part| zigzag.remaining(&part).count()).collect::<Vec<_>>()
    };
    let whole = zigzag.start();
    assert_eq!([sizes(&whole), sizes(&cut)], [vec![8000], vec![19, 7980]]);
}

/// Holds `components` against the rules: the sum of the components has the same game tree.
pub fn assert_components<G: Game>(game: G, state: &G::State) {
    let components: Vec<_> = game.components(state).unwrap().collect();
    assert!(components.iter().all(|one| game.components(one).unwrap().count() == 1));
    let sum = FnGame::new(|states: &Vec<G::State>| {
        let replace = |at: usize, next| [&states[..at], &[next], &states[at + 1..]].concat();
        let moves_in = |at| game.successors(&states[at]).map(move |next| replace(at, next));
        (0..states.len()).flat_map(moves_in).collect::<Vec<_>>()
    });
    assert_eq!(sum.successors(&components).count(), game.successors(state).count());
    for play in [Play::Normal, Play::Misere] {
        let mut whole = Solver::new(&game).play(play).shortcuts(false);
        let mut split = Solver::new(&sum).play(play);
        assert_eq!(split.grundy(&components), whole.grundy(state));
        assert_eq!(split.remoteness(&components), whole.remoteness(state));
    }
}

/// Each element after the first hangs from an earlier one, or starts a tree.
fn forest(choices: &[usize], reach: usize, upwards: bool) -> Poset<usize> {
    let links = choices.iter().zip(1..).filter_map(|(choice, child): (_, usize)| {
        let parent = (child - 1).checked_sub(choice % reach)?;
        Some(if upwards { (parent, child) } else { (child, parent) })
    });
    Poset::new(0..=choices.len(), links).unwrap()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn components_match_the_rules(relations in prop::collection::vec((0..9usize, 0..9usize), 0..12)) {
        let poset = Poset::new(0..9, relations.into_iter().filter(|(lower, upper)| lower > upper))?;
        assert_components(&poset, &poset.start());
    }

    #[test]
    fn small_forests_match_the_rules(
        choices in prop::collection::vec(0..100usize, 0..11),
        upwards: bool,
        play in plays(),
    ) {
        let poset = forest(&choices, 4, upwards);
        assert_sound(&poset, &poset.start(), play);
    }

    /// Values this large pass the end of a word in the sets of option values.
    #[test]
    fn the_value_of_a_large_forest_is_the_mex_of_its_options(
        choices in prop::collection::vec(0..100usize, 150..260),
        reach in 1..5usize,
        upwards: bool,
    ) {
        let poset = forest(&choices, reach, upwards);
        let value = |position: &_| poset.known_grundy(position, Play::Normal).unwrap();
        let options: Vec<_> = poset.successors(&poset.start()).map(|next| value(&next)).collect();
        let mex = (0..).map(Nimber::new).find(|value| !options.contains(value));
        prop_assert_eq!(Some(value(&poset.start())), mex);
        let losses = options.iter().filter(|&&value| value == Nimber::ZERO).count();
        prop_assert_eq!(Solver::new(&poset).winning_moves(&poset.start())?.len(), losses);
    }
}

#[test]
fn large_forests_need_no_search() {
    for (count, reach, upwards) in
        [(1_000_000, 500, true), (100_000, 2, true), (100_000, 2, false), (100_000, 500, false)]
    {
        let choices: Vec<usize> = (1..count).map(|at: usize| at % 1009 * at % 1009).collect();
        let poset = forest(&choices, reach, upwards);
        let mut solver = Solver::new(&poset);
        let pick = solver.winning_move(&poset.start()).unwrap().unwrap();
        let left = poset.apply(&poset.start(), &pick).unwrap();
        assert_eq!((solver.grundy(&left), solver.stats().positions), (Ok(Nimber::ZERO), 0));
    }
}

#[test]
fn only_a_forest_may_be_very_large() {
    let count = 40_001usize;
    let loners = Poset::new(0..count, []).unwrap();
    assert_eq!(Solver::new(&loners).winning_moves(&loners.start()).unwrap().len(), count);
    let few = loners.position([0, 5, count - 1]).unwrap();
    assert_eq!(Solver::new(&loners).play(Play::Misere).outcome(&few), Ok(impartial::Outcome::Loss));

    // Relations that follow from the others change nothing.
    let tree =
        Poset::new(0..count, (1..count).flat_map(|at| [(at - 1, at), (at / 2, at)])).unwrap();
    assert_eq!(Solver::new(&tree).grundy(&tree.start()), Ok(Nimber::new(count as u64)));
    assert_ne!(tree.rules_id(), loners.rules_id());

    let diamond = Poset::new(0..count, [(0, 1), (0, 2), (1, 3), (2, 3)]);
    assert!(matches!(diamond, Err(Error::TooLarge(_))));
}

/// The options of the chain's upper elements fill more than 64 words of a set of values.
#[test]
fn a_long_chain_over_a_fork_has_the_mex_of_its_options() {
    let count = 4500usize;
    let poset =
        Poset::new(0..count, (1..count - 1).map(|at| (at, at + 1)).chain([(0, 2)])).unwrap();
    // Picking a fork's end leaves 1, and any other pick leaves the fork under a shorter chain.
    let mut options = std::collections::BTreeSet::from([0, 1]);
    let mut value = 0;
    for _ in 2..count {
        value = (value..).find(|value| !options.contains(value)).unwrap();
        options.insert(value);
    }
    assert_eq!(Solver::new(&poset).grundy(&poset.start()), Ok(Nimber::new(value)));
}

/// Every kind of query refuses `state`, with the hooks on or off.
pub fn assert_invalid<G: NamedMoves>(game: G, state: &G::State) {
    for (shortcuts, play) in [(true, Play::Normal), (false, Play::Normal), (true, Play::Misere)] {
        let mut solver = Solver::new(&game).shortcuts(shortcuts).play(play);
        for error in [
            solver.outcome(state).err(),
            solver.grundy(state).err(),
            solver.remoteness(state).err(),
            solver.winning_moves(state).err(),
            solver.best_move(state).err(),
            solver.strong_move(state).err(),
            solver.p_positions([state.clone()]).err(),
            solver.check_hooks([state.clone()]).err(),
        ] {
            assert!(matches!(error, Some(Error::InvalidPosition(_))), "{error:?}");
        }
    }
}

#[test]
fn elements_that_the_poset_lacks_are_errors() {
    let (poset, position) = (Poset::new(0..3, []).unwrap(), "{0,7,9}".parse().unwrap());
    assert_invalid(&poset, &position);
    assert!(matches!(poset.apply(&position, &0), Err(Error::InvalidPosition(_))));
}
