use std::collections::HashMap;
use std::time::Duration;

use impartial::games::node_kayles::Vertices;
use impartial::games::{Cram, NodeKayles, Octal};
use impartial::{Error, Game, NamedMoves, Nimber, Outcome, Solver, grundy};
use proptest::prelude::*;

use crate::poset::{assert_components, assert_invalid};
use crate::support::{assert_sound, known, parse, plays, seeded};

fn value(game: Result<NodeKayles, Error>) -> u64 {
    let game = game.unwrap();
    Solver::new(&game).grundy(&game.start()).unwrap().get()
}

/// Strips, rings and graphs with many symmetries, in every width, dense and sparse.
fn families() -> impl Strategy<Value = NodeKayles> {
    let games = [
        NodeKayles::path(40),
        NodeKayles::path(300),
        NodeKayles::cycle(13),
        NodeKayles::cycle(64),
        NodeKayles::cycle(150),
        NodeKayles::grid(3, 7),
        NodeKayles::grid(30, 3),
        NodeKayles::grid(50, 4),
        NodeKayles::grid(5, 5),
        NodeKayles::petersen(5, 2),
        NodeKayles::petersen(8, 3),
        NodeKayles::petersen(9, 2),
        NodeKayles::petersen(64, 2),
        NodeKayles::petersen(7, 1),
        NodeKayles::knights(4, 5),
        NodeKayles::queens(4, 4),
        NodeKayles::queens(7, 7),
        NodeKayles::queens(9, 10),
        NodeKayles::queens(1, 6).and_then(|complete| complete.line_graph()),
        NodeKayles::new(14, (1..14).map(|leaf| (0, leaf))),
    ];
    prop::sample::select(games.map(Result::unwrap).to_vec())
}

/// The vertices of a random walk that jumps now and then.
fn wander(game: &NodeKayles, steps: &[usize]) -> Vertices {
    let mut at = 0;
    let visit = |(index, &step): (usize, &usize)| {
        let ends = game.edges().flat_map(|(one, other)| [(one, other), (other, one)]);
        let next: Vec<_> = ends.filter(|&(from, _)| from == at).map(|(_, to)| to).collect();
        let jumps = index == 0 || step % 11 == 0 || next.is_empty();
        at = if jumps { step % game.vertex_count() } else { next[step % next.len()] };
        at
    };
    game.position(steps.iter().enumerate().map(visit)).unwrap()
}

fn random_graphs(count: usize, density: f64) -> impl Strategy<Value = NodeKayles> {
    prop::collection::vec(prop::bool::weighted(density), count * count).prop_map(move |joined| {
        let pairs = (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
        NodeKayles::new(count, pairs.filter(|(one, other)| joined[one * count + other])).unwrap()
    })
}

fn assert_same_moves(game: &NodeKayles, position: &Vertices) {
    let (mut fast, mut plain) = (Solver::new(game), Solver::new(game).shortcuts(false));
    assert_eq!(fast.grundy(position), plain.grundy(position));
    for value in [0, 1, 2, 3, u64::MAX].map(Nimber::new) {
        let [found, truth] = [&mut fast, &mut plain].map(|solver| {
            let mut found = solver.successors_with_grundy(position, value, usize::MAX).unwrap();
            found.sort();
            found
        });
        assert_eq!(found, truth);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn hooks_match_the_rules(
        game in (0..11usize, 0.0..1.0).prop_flat_map(|(count, density)| random_graphs(count, density)),
        play in plays(),
    ) {
        assert_sound(&game, &game.start(), play);
        assert_components(&game, &game.start());
    }

    #[test]
    fn symmetries_match_the_rules(
        game in families(),
        steps in prop::collection::vec(0..10_000usize, 0..24),
        play in plays(),
    ) {
        assert_sound(&game, &wander(&game, &steps[..steps.len() / 2]), play);
        assert_same_moves(&game, &wander(&game, &steps));
    }

    #[test]
    fn circulants_match_the_rules(count in 3..22usize, jumps in prop::collection::vec(1..22usize, 1..4)) {
        let edges = jumps.iter().flat_map(|jump| (0..count).map(move |at| (at, (at + jump) % count)));
        let game = NodeKayles::new(count, edges)?;
        assert_same_moves(&game, &game.start());
    }

    #[test]
    fn dense_graphs_match_the_rules(game in (30..80usize).prop_flat_map(|count| random_graphs(count, 0.65))) {
        assert_same_moves(&game, &game.start());
    }
}

/// The definition, for graphs too large to give the solver with its shortcuts off.
fn mex_of_options(around: &[u128], set: u128, memo: &mut HashMap<u128, u64>) -> u64 {
    if let Some(&value) = memo.get(&set) {
        return value;
    }
    let picks = (0..around.len()).filter(|pick| set >> pick & 1 == 1);
    let values = picks.map(|pick| mex_of_options(around, set & !around[pick], memo));
    let value = values.fold(0u128, |reached, value| reached | 1 << value).trailing_ones().into();
    memo.insert(set, value);
    value
}

fn irregular_graphs() -> impl Strategy<Value = NodeKayles> {
    prop_oneof![
        random_graphs(30, 0.2),
        random_graphs(36, 0.3),
        random_graphs(64, 0.5),
        random_graphs(65, 0.55),
        random_graphs(128, 0.75),
    ]
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn irregular_graphs_match_the_definition(game in irregular_graphs()) {
        let count = game.vertex_count();
        let mut around: Vec<u128> = (0..count).map(|vertex| 1 << vertex).collect();
        for (one, other) in game.edges() {
            around[one] |= 1 << other;
            around[other] |= 1 << one;
        }
        let (all, mut memo) = (u128::MAX >> (128 - count), HashMap::new());
        let mut solver = Solver::new(&game);
        prop_assert_eq!(solver.grundy(&game.start())?.get(), mex_of_options(&around, all, &mut memo));
        let winning = Vec::from_iter((0..count).filter(|&pick| memo[&(all & !around[pick])] == 0));
        prop_assert_eq!(solver.winning_moves(&game.start())?, winning);
        #[cfg(feature = "serde")]
        {
            let (mut bytes, mut later) = (Vec::new(), Solver::new(&game));
            solver.write_to(&mut bytes)?;
            later.read_from(&bytes[..])?;
            prop_assert_eq!((later.grundy(&game.start())?.get(), later.stats().positions), (memo[&all], 0));
        }
    }
}

/// Words of `length` letters, joined where they differ in one place, in a scrambled numbering.
fn hamming(length: u32, letters: usize) -> NodeKayles {
    let count = letters.pow(length);
    let changes = move |word: usize| {
        let places = (0..length).map(move |place| letters.pow(place));
        places.flat_map(move |unit| (0..=word / unit % letters).map(move |by| word - by * unit))
    };
    let number = |word: usize| (word * 37 + 5) % count;
    let edges = (0..count).flat_map(|word| changes(word).map(move |it| (number(word), number(it))));
    NodeKayles::new(count, edges).unwrap()
}

#[test]
fn a_mirror_is_found_among_very_many_symmetries() {
    for (length, letters) in [(7, 2), (9, 2), (2, 12), (4, 4)] {
        let game = hamming(length, letters);
        let mut solver = Solver::new(&game).time_limit(Duration::from_secs(60));
        assert_eq!((solver.grundy(&game.start()), solver.stats().positions), (Ok(Nimber::ZERO), 0));
        let position = game.apply(&game.start(), &3).unwrap();
        let answer = solver.winning_move(&position).unwrap().unwrap();
        assert_eq!(solver.outcome(&game.apply(&position, &answer).unwrap()), Ok(Outcome::Loss));
    }
    // Here one vertex is its own image, and taking it leaves a mirrored position.
    let game = hamming(5, 3);
    let mut solver = Solver::new(&game).time_limit(Duration::from_secs(60));
    assert_eq!(solver.outcome(&game.start()), Ok(Outcome::Win));
}

#[test]
fn mirrors_of_very_symmetric_graphs_match_the_rules() {
    let cliques = |count: usize, size: usize| {
        let edges = (0..count * size).flat_map(|at| (at / size * size..at).map(move |it| (at, it)));
        NodeKayles::new(count * size, edges).unwrap()
    };
    for game in [hamming(2, 5), hamming(2, 6), hamming(5, 2), cliques(4, 5), cliques(5, 4)] {
        assert_same_moves(&game, &game.start());
    }
}

fn check_known_values(most_queens: usize) {
    for [n, known] in known::<usize, 2>("node_kayles_queens") {
        if n <= most_queens {
            assert_eq!(value(NodeKayles::queens(n, n)), known as u64, "{n}");
        }
    }
}

#[test]
fn known_values() {
    check_known_values(12);
    for [n, known] in known::<usize, 2>("node_kayles_3xn") {
        assert_eq!([NodeKayles::grid(3, n), NodeKayles::grid(n, 3)].map(value), [known as u64; 2]);
    }
    for [n, known] in known::<usize, 2>("node_kayles_petersen") {
        assert_eq!(value(NodeKayles::petersen(n, 2)), known as u64, "{n}");
    }
    let mut dawson = Solver::new(parse::<Octal>("0.137"));
    for n in [0, 1, 2, 3, 52, 64, 65, 129, 270] {
        assert_eq!(
            value(NodeKayles::path(n)),
            dawson.grundy(&parse(&n.to_string())).unwrap().get()
        );
    }
}

#[test]
#[ignore = "takes a minute"]
fn more_known_values() {
    check_known_values(14);
}

#[test]
fn arc_kayles_on_a_grid_is_cram() {
    for (rows, columns) in [(1, 9), (3, 6), (4, 5), (2, 11)] {
        let cram = grundy::<Cram>(parse(&format!("{rows}x{columns}"))).unwrap();
        assert_eq!(value(NodeKayles::grid(rows, columns).unwrap().line_graph()), cram.get());
    }
}

#[test]
fn knights_attack_as_in_chess() {
    assert_eq!(NodeKayles::knights(8, 8).unwrap().edges().count(), 168);
    assert!(NodeKayles::knights(2, 3).unwrap().edges().eq([(0, 5), (2, 3)]));
}

#[test]
fn a_sparse_corner_of_a_dense_graph_is_still_solved() {
    // Twelve pentagons and a path, all joined to one large clique.
    let pentagons = (0..60).map(|at| (at, at / 5 * 5 + (at + 1) % 5));
    let clique = (63..200).flat_map(|one| (0..one).map(move |other| (one, other)));
    let game = NodeKayles::new(200, pentagons.chain([(60, 61), (61, 62)]).chain(clique)).unwrap();
    let corner = game.position(0..63).unwrap();
    assert_eq!(Solver::new(&game).memory_limit(8 << 20).grundy(&corner), Ok(Nimber::new(2)));
}

#[test]
fn bad_graphs_positions_and_moves_are_errors() {
    let most = NodeKayles::MOST_VERTICES;
    assert!(matches!(NodeKayles::new(3, [(0, 3)]), Err(Error::InvalidRules(_))));
    assert!(matches!(NodeKayles::petersen(6, 3), Err(Error::InvalidRules(_))));
    assert_eq!(value(NodeKayles::new(most, [])), 0);
    for refused in [
        NodeKayles::new(most + 1, std::iter::repeat((0, 1))),
        NodeKayles::path(usize::MAX),
        NodeKayles::queens(usize::MAX, 3),
        NodeKayles::petersen(usize::MAX, 2),
        NodeKayles::queens(9, 9).unwrap().line_graph(),
    ] {
        assert!(matches!(refused, Err(Error::TooLarge(_))));
    }
    let path = NodeKayles::path(3).unwrap();
    assert!(matches!(path.position([3]), Err(Error::InvalidPosition(_))));
    assert!(matches!(path.apply(&parse("{0,1}"), &2), Err(Error::IllegalMove(_))));
    assert!(matches!(path.apply(&parse("{0,7}"), &0), Err(Error::InvalidPosition(_))));
    assert_invalid(&path, &parse("{0,3}"));
    assert!("{1024}".parse::<Vertices>().is_err());
}

#[test]
fn a_stop_leaves_the_solver_usable() {
    let pairs = (0..64usize).flat_map(|one| (0..one).map(move |other| (one, other)));
    let edges = pairs.filter(|(one, other)| (one * 64 + other).pow(3) % 1009 < 150);
    let irregular = NodeKayles::new(64, edges).unwrap();
    for game in [NodeKayles::grid(9, 9).unwrap(), NodeKayles::queens(17, 17).unwrap(), irregular] {
        let small = game.position(0..20).unwrap();
        let mut solver = Solver::new(&game).time_limit(Duration::from_millis(300));
        solver = solver.memory_limit(4 << 20);
        let stopped = solver.grundy(&game.start());
        assert!(matches!(stopped, Err(Error::MemoryLimit { .. } | Error::TimeLimit { .. })));
        solver = solver.time_limit(Duration::MAX);
        assert_eq!(solver.grundy(&small), Solver::new(&game).shortcuts(false).grundy(&small));
    }
}

#[test]
fn positions_parse_as_they_print() {
    let position = NodeKayles::path(99).unwrap().position([70, 0, 5]).unwrap();
    assert_eq!((position.to_string().as_str(), &parse("5 0 70")), ("{0,5,70}", &position));
    assert_eq!(NodeKayles::path(99).unwrap().size(&position), 3);
    #[cfg(feature = "serde")]
    {
        assert_eq!(serde_json::to_string(&position).unwrap(), r#""{0,5,70}""#);
        assert_eq!(serde_json::from_str::<Vertices>(r#""{0,5,70}""#).unwrap(), position);
    }
}

#[cfg(feature = "petgraph")]
#[test]
fn petgraph_graphs_may_be_directed_and_have_gaps() {
    let graph = petgraph::Graph::<(), ()>::from_edges([(0, 1), (2, 1), (2, 3), (3, 4), (3, 2)]);
    assert_eq!(NodeKayles::from_petgraph(&graph), NodeKayles::path(5));
    let rest = petgraph::visit::NodeFiltered::from_fn(&graph, |node| node.index() > 0);
    assert_eq!(NodeKayles::from_petgraph(&rest), NodeKayles::path(4));
}

#[test]
fn a_dense_graph_that_leaves_lone_vertices_takes_few_positions() {
    // Each vertex of one side is joined to all of the other, which in the second case is a clique.
    for is_clique in [false, true] {
        let across = (0..22).flat_map(|one| (22..45).map(move |other| (one, other)));
        let within = (22..45).flat_map(|one| (22..one).map(move |other| (one, other)));
        let game = NodeKayles::new(45, across.chain(within.filter(|_| is_clique))).unwrap();
        let mut solver = Solver::new(&game);
        assert_eq!(solver.grundy(&game.start()), Ok(Nimber::new(2)));
        assert!(solver.stats().positions < 1000);
    }
}

#[test]
fn misere_theory_refuses_a_vertex_out_of_range() {
    let (game, wrong) = (NodeKayles::path(3).unwrap(), parse::<Vertices>("{0,99}"));
    let mut solver = Solver::new(&game);
    assert!(matches!(solver.genus(&wrong), Err(Error::InvalidPosition(_))));
    assert!(matches!(solver.misere_quotient([wrong.clone()]), Err(Error::InvalidPosition(_))));
    assert_eq!(solver.misere_quotient([game.start()]).unwrap().outcome(&game, [&wrong]), None);
}
