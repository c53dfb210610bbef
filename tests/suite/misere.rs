//! Genus and quotients.

mod queries;
#[cfg(feature = "serde")]
mod stored;

use std::collections::HashSet;
use std::time::Duration;

use impartial::games::heaps::{HeapGame, Heaps};
use impartial::games::{FnGame, Graph, GrundysGame, Nim, Octal, Period, Subtraction, Sum, SumOf};
use impartial::misere::{Genus, Quotient};
use impartial::{Error, Game, Outcome, Play, Solver};
use proptest::prelude::*;

use crate::support::{known, parse, seeded};

fn plain<G: Game>(game: G) -> Solver<G> {
    Solver::new(game).play(Play::Misere).shortcuts(false)
}

fn quotient_to(game: impl Game<State = Heaps>, last: u64) -> Result<Quotient<Heaps>, Error> {
    Solver::new(game).misere_quotient((1..=last).map(Heaps::from))
}

/// A game on a list of edges in which every number is a position, with or without an edge.
#[derive(Clone, Debug)]
struct Edges(Vec<Vec<u16>>);

impl Game for Edges {
    type State = u16;

    fn successors(&self, &node: &u16) -> impl Iterator<Item = u16> {
        self.0.get(usize::from(node)).into_iter().flatten().copied()
    }
}

fn graph_of(edges: impl Iterator<Item = (u16, u16)>) -> Edges {
    let mut options = vec![Vec::new(); 8];
    edges.for_each(|(from, to)| options[usize::from(from)].push(to));
    Edges(options)
}

/// Games without cycles on the nodes 0 to 7.
fn small_games() -> impl Strategy<Value = Edges> {
    prop::collection::vec((1..8u16, 0..8u16), 0..16)
        .prop_map(|edges| graph_of(edges.into_iter().map(|(from, to)| (from, to % from))))
}

/// `None` where the quotient is infinite, or too large for a quick test.
fn small_quotient<G: Game>(
    solver: Solver<G>,
    positions: impl IntoIterator<Item = G::State>,
) -> Option<Quotient<G::State>> {
    match solver.memory_limit(1 << 20).misere_quotient(positions) {
        Err(Error::MemoryLimit { .. }) => None,
        quotient => Some(quotient.unwrap()),
    }
}

/// A sum kept sorted by its own rules, so that the plain search reaches long ones.
fn tokens(graph: &Edges) -> impl Game<State = Vec<u16>> {
    let sum = SumOf::new(graph.clone());
    FnGame::new(move |tokens: &Vec<u16>| {
        let sorted = |mut next: Vec<u16>| (next.sort_unstable(), next).1;
        sum.successors(tokens).map(sorted).collect::<Vec<_>>()
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn quotients_of_small_games_match_the_search(
        graph in small_games(),
        sums in prop::collection::vec(prop::collection::vec(0..8u16, 0..10), 30),
    ) {
        let quotient = small_quotient(Solver::new(&graph), 0..8);
        prop_assume!(quotient.is_some());
        let (quotient, mut search) = (quotient.unwrap(), plain(tokens(&graph)));
        for sum in sums {
            prop_assert_eq!(quotient.outcome(&graph, &sum), Some(search.outcome(&sum)?));
        }
        // No two elements act alike.
        let beside = |x| quotient.elements().map(|z| quotient.product([x, z]).unwrap().outcome()).collect();
        prop_assert_eq!(quotient.elements().map(beside).collect::<HashSet<Vec<_>>>().len(), quotient.order());
    }

    #[test]
    fn a_quotient_never_answers_wrongly_for_another_game(
        graph in small_games(),
        extra in prop::collection::vec((0..8u16, 0..8u16), 0..2),
        dropped in 0..16usize,
        sums in prop::collection::vec(prop::collection::vec(0..8u16, 0..5), 12),
    ) {
        let quotient = small_quotient(Solver::new(&graph), 0..8);
        prop_assume!(quotient.is_some());
        let quotient = quotient.unwrap();
        prop_assert!(quotient.element(&graph, &7).is_some());
        let mut edges = Vec::new();
        (0..8).for_each(|from| edges.extend(graph.successors(&from).map(|to| (from, to))));
        if dropped < edges.len() {
            edges.remove(dropped);
        }
        let other = graph_of(edges.into_iter().chain(extra));
        let mut search = plain(tokens(&other));
        for sum in sums {
            if let Some(outcome) = quotient.outcome(&other, &sum) {
                prop_assert_eq!(outcome, search.outcome(&sum)?);
            }
        }
    }

    #[test]
    fn quotients_of_octal_games_match_the_search(
        code in "[04]\\.[0-7]{1,4}",
        sums in prop::collection::vec(prop::collection::vec(0..=8u64, 0..4), 10),
    ) {
        let game = parse::<Octal>(&code);
        let split = small_quotient(Solver::new(&game), (1..=8).map(Heaps::from));
        let whole = small_quotient(plain(&game), (1..=8).map(Heaps::from));
        prop_assume!(split.is_some() && whole.is_some());
        let (split, whole, mut search) = (split.unwrap(), whole.unwrap(), plain(&game));
        prop_assert_eq!(split.order(), whole.order());
        for sum in sums.into_iter().map(Heaps::new) {
            prop_assert_eq!(split.outcome(&game, [&sum]), Some(search.outcome(&sum)?));
        }
    }

    #[test]
    fn a_genus_lists_the_values_beside_heaps_of_two(graph in small_games(), node in 0..8u16) {
        let genus = Solver::new(&graph).genus(&node)?;
        prop_assert_eq!(genus.normal(), Solver::new(&graph).grundy(&node)?);
        let mut search = plain(Sum::new(graph, Nim));
        for twos in 0..7 {
            prop_assert_eq!(genus.exponent(twos), search.grundy(&(node, Heaps::new(vec![2; twos])))?);
        }
    }
}

#[test]
fn known_quotients_and_periods() {
    for [code, last, order, lost, period, preperiod] in known::<String, 6>("misere_quotients") {
        let (game, last) = (parse::<Octal>(&code), parse(&last));
        let quotient = quotient_to(&game, last).unwrap();
        let sizes = (quotient.order(), quotient.p_portion_len());
        assert_eq!(sizes, (parse(&order), parse(&lost)), "{code} to {last}");
        let period = (period != "-")
            .then(|| Period { preperiod: parse(&preperiod), period: parse(&period) });
        assert_eq!(game.misere_period(last), Ok(period), "{code} to {last}");
    }
}

fn hexadecimal_3f() -> HeapGame {
    HeapGame::new(|n| {
        let ways =
            |rest| (0..=rest).flat_map(move |a| (0..=rest - a).map(move |b| [a, b, rest - a - b]));
        n.checked_sub(2).into_iter().flat_map(ways).chain([[n - 1, 0, 0]])
    })
}

/// Writes out the short forms of the tables: `g` for a Nim heap, and `g^x` for x, x XOR 2, ….
fn in_full(genus: &str) -> String {
    let (normal, exponents) = genus.split_once('^').unwrap_or((genus, ""));
    let pair = |first: u64| format!("{normal}^{first}{}", first ^ 2);
    match (normal, exponents.len()) {
        ("0", 0) => "0^120".into(),
        ("1", 0) => "1^031".into(),
        (_, 0) => pair(parse(normal)),
        (_, 1) => pair(parse(exponents)),
        _ => genus.into(),
    }
}

#[test]
fn known_genera() {
    fn genus(game: impl Game<State = Heaps>, heap: &str) -> Genus {
        Solver::new(game).genus(&parse(heap)).unwrap()
    }
    for [game, heap, value, published] in known::<String, 4>("misere_genus") {
        let found = match game.as_str() {
            "grundy" => genus(GrundysGame, &heap),
            "0.3F" => genus(hexadecimal_3f(), &heap),
            code => genus(parse::<Octal>(code), &heap),
        };
        assert_eq!(found.to_string(), in_full(&published), "{game} at {heap}");
        assert_eq!(found.exponent(0).to_string(), value);
    }
    // This table does not always stop at the first pair that repeats.
    for [heap, published] in known::<String, 2>("misere_genus_0312") {
        let found = genus(parse::<Octal>("0.312"), &heap);
        let exponents: String =
            (0..published.len() - 2).map(|at| found.exponent(at).to_string()).collect();
        assert_eq!(format!("{}^{exponents}", found.normal()), published);
        assert!(published.starts_with(&found.to_string()));
    }
}

#[test]
fn notakto_has_order_18() {
    const LINES: [u16; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
    let notakto = FnGame::new(|&board: &u16| {
        let is_dead = LINES.iter().any(|line| line & !board == 0);
        (0..9).map(move |cell| board | 1 << cell).filter(move |&next| !is_dead && next != board)
    });
    let quotient = Solver::new(&notakto).misere_quotient([0]).unwrap();
    assert_eq!((quotient.order(), quotient.p_portion_len()), (18, 4));
    let outcomes = [1, 2, 3].map(|boards| quotient.outcome(&notakto, &vec![0; boards]).unwrap());
    assert_eq!(outcomes, [Outcome::Win, Outcome::Loss, Outcome::Win]);
}

#[test]
fn a_presentation_rewrites_every_word_to_one_for_each_element() {
    let game = Octal::kayles();
    let quotient = quotient_to(&game, 30).unwrap();
    let generators: Vec<_> = quotient.generators().collect();
    assert!(generators.iter().all(|&(x, heap)| quotient.element(&game, heap) == Some(x)));
    let exponents = |word: &str| {
        let power = |name| {
            word.split_once(name).map_or(0, |(_, rest): (&str, &str)| {
                rest.strip_prefix('^').map_or(1, |rest| parse::<usize>(&rest[..1]))
            })
        };
        Vec::from_iter(('a'..).take(generators.len()).map(power))
    };
    let value = |word: &[usize]| {
        let powers = generators.iter().zip(word).map(|(&(x, _), &times)| vec![x; times]);
        quotient.product(powers.flatten()).unwrap()
    };
    let text = quotient.to_string();
    let relations = text.split(['|', '>']).nth(1).unwrap().split(',');
    let relations: Vec<_> =
        relations.map(|both| both.split('=').map(exponents).collect::<Vec<_>>()).collect();
    assert!(relations.iter().all(|sides| value(&sides[0]) == value(&sides[1])));

    let words = (0..1 << (2 * generators.len()))
        .map(|code: usize| Vec::from_iter((0..generators.len()).map(|at| code >> (2 * at) & 3)));
    let divides = |left: &[usize], word: &[usize]| left.iter().zip(word).all(|(a, b)| a <= b);
    let irreducible = words.filter(|word| !relations.iter().any(|sides| divides(&sides[0], word)));
    let names: HashSet<_> = quotient.elements().map(|x| exponents(&x.to_string())).collect();
    assert_eq!((irreducible.collect::<HashSet<_>>(), 40), (names.clone(), names.len()));
}

#[test]
fn a_quotient_answers_only_for_what_it_covers() {
    let (small, other) = (quotient_to(Nim, 3).unwrap(), quotient_to(Nim, 9).unwrap());
    assert_eq!(small.element(&Nim, &parse("1,4")), None);
    assert_eq!(small.product(other.elements()), None);
    assert_eq!(small.product([]), small.elements().next());
    assert_eq!(quotient_to(Nim, 0).unwrap().to_string(), "< | >, P = {}");
}

#[test]
fn a_quotient_answers_only_for_rules_that_it_holds_for() {
    let take = |least_left: u32, extra: u32| {
        FnGame::new(move |&n: &u32| {
            let left = [1, 3, extra].into_iter().filter_map(move |taken| n.checked_sub(taken));
            left.filter(move |&left| left >= least_left)
        })
    };
    let game = take(0, 1);
    let quotient = Solver::new(&game).misere_quotient([1000]).unwrap();
    assert_eq!(quotient.outcome(&game, &[1000]), Some(Outcome::Win));
    // One differs only where play ends, and the other only far from there.
    for other in [&take(1, 1), &take(0, 900)] {
        assert_eq!(quotient.outcome(other, &[1000]), None);
        assert_eq!(quotient.element(other, &5), None);
    }
    assert_eq!(quotient.outcome(&game, &[999]), Some(Outcome::Loss));
}

#[test]
fn the_elements_of_a_subtraction_game_repeat_as_its_values_do() {
    let game = Subtraction::new([2, 4, 7]).unwrap();
    let quotient = Solver::new(&game).misere_quotient(0..100).unwrap();
    let values = game.values(99).unwrap();
    for (a, b) in (0..100).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let alike = quotient.element(&game, &a) == quotient.element(&game, &b);
        assert_eq!(alike, values[a as usize] == values[b as usize]);
    }
}

#[test]
fn an_infinite_quotient_says_how_far_it_got() {
    let ask =
        |mut solver: Solver<Octal>| solver.misere_quotient((1..10).map(Heaps::from)).unwrap_err();
    let error = ask(Solver::new(parse("0.31011")).memory_limit(8 << 20));
    assert!(matches!(error, Error::MemoryLimit { .. }), "{error}");
    assert!(error.to_string().contains("up to 4, with order 14"), "{error}");
    let error = ask(Solver::new(parse("0.31011")).time_limit(Duration::from_millis(200)));
    assert!(matches!(error, Error::TimeLimit { .. }), "{error}");
    assert!(error.to_string().contains("misère quotient"), "{error}");
}

#[test]
fn cycles_and_endless_games_are_errors() {
    let mut cyclic = Solver::new(Graph::new([(3, 0), (3, 2), (2, 1), (1, 2)]));
    assert!(matches!(cyclic.misere_quotient([3]), Err(Error::Cycle { .. })));
    assert!(matches!(cyclic.genus(&3), Err(Error::Cycle { .. })));
    let error = Solver::new(HeapGame::new(|n| [[n]])).genus(&41.into()).unwrap_err().to_string();
    assert!(error.contains("41") && !error.contains("Heaps"), "{error}");
    let mut endless = Solver::new(FnGame::new(|&n: &u64| n + 1..)).memory_limit(1 << 20);
    assert!(matches!(endless.misere_quotient([0]), Err(Error::MemoryLimit { .. })));
    assert!(matches!(endless.genus(&0), Err(Error::MemoryLimit { .. })));
}

#[test]
fn a_deep_game_fits_a_small_stack() {
    let deep = || {
        let mut solver = Solver::new(FnGame::new(|&n: &u32| n.checked_sub(1)));
        let order = solver.misere_quotient([200_000]).unwrap().order();
        (order, solver.genus(&200_001).unwrap().to_string())
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(deep).unwrap();
    assert_eq!(thread.join().unwrap(), (2, "1^031".into()));
}
