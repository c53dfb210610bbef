use impartial::games::Poset;
use impartial::games::chomp::Board;
use impartial::games::divisor::Numbers;
use impartial::{Chomp, Divisor, Error, NamedMoves, Solver, grundy, winning_moves};
use proptest::prelude::*;

use crate::support::{assert_sound, known, plays, seeded};

proptest! {
    #![proptest_config(seeded(96))]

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
