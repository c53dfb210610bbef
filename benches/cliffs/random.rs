//! Random small games of each kind, beside the plain program, `shortcuts(false)` and `threads(1)`.
//!
//! The games come from a fixed seed. Each kind draws them for a fixed time, so a faster machine
//! gets further along the same list.

mod games;
mod plain;

use std::fmt::Debug;
use std::time::{Duration, Instant};

use impartial::{Error, Game, Outcome, Play, Solver};

const TIME_FOR_EACH_KIND: Duration = Duration::from_secs(3);
/// Quicker games are only counted.
const SLOW: Duration = Duration::from_millis(10);
/// A game that is stopped here counts as taking this long.
const TIME_LIMIT: Duration = Duration::from_millis(200);
const PEERS: [&str; 3] = ["the plain program", "shortcuts(false)", "threads(1)"];

pub fn run() {
    // The plain recursion goes as deep as the game.
    let thread = std::thread::Builder::new().stack_size(1 << 30);
    thread.spawn(run_each_kind).unwrap().join().unwrap();
}

fn run_each_kind() {
    println!(
        "{:<20} {:>6} {:>10}  worst ratio to {}",
        "kind",
        "games",
        "over 10 ms",
        PEERS.join(", ")
    );
    for (seed, (kind, draw)) in (1..).zip(games::KINDS) {
        let (mut random, mut tally) = (Random(seed), Tally::default());
        let start = Instant::now();
        while start.elapsed() < TIME_FOR_EACH_KIND {
            draw(&mut random, &mut tally);
        }
        let ratios = tally.worst.each_ref().map(|(ratio, _)| format!("{:>8.2}", ratio.max(1.0)));
        println!("{kind:<20} {:>6} {:>10}  {}", tally.games, tally.slow, ratios.concat());
        for (peer, (ratio, work)) in PEERS.iter().zip(&tally.worst) {
            if *ratio > 2.0 {
                println!("    {ratio:.1} times {peer}: {work}");
            }
        }
    }
    println!("A ratio of 1.00 means that the peer was never the faster.");
}

/// SplitMix64, which gives the same games on every platform and with every release.
struct Random(u64);

impl Random {
    /// A number from `least` to `most`.
    fn between(&mut self, least: u64, most: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        least + (mixed ^ mixed >> 31) % (most - least + 1)
    }

    /// A number from 1 to `most`, with every count of digits about as likely.
    fn size(&mut self, most: u64) -> u64 {
        (most as f64).powf(self.between(0, 1000) as f64 / 1000.0) as u64
    }

    fn chance(&mut self, percent: u64) -> bool {
        self.between(1, 100) <= percent
    }

    fn sizes(&mut self, most_count: u64, most: u64) -> Vec<u64> {
        (0..self.between(1, most_count)).map(|_| self.size(most)).collect()
    }

    fn play(&mut self) -> Play {
        if self.chance(40) { Play::Misere } else { Play::Normal }
    }
}

/// How one run is set up.
#[derive(Clone, Copy)]
struct Settings {
    shortcuts: bool,
    threads: usize,
    time_limit: Duration,
}

impl Settings {
    const DEFAULT: Self = Self { shortcuts: true, threads: 0, time_limit: TIME_LIMIT };

    fn solver<G: Game>(self, game: G, play: Play) -> Solver<G> {
        let solver = Solver::new(game).play(play).shortcuts(self.shortcuts);
        solver.threads(self.threads).time_limit(self.time_limit)
    }
}

/// An answer as a number, or `None` from a run that was stopped or refused.
type Answer = Option<u64>;

#[derive(Default)]
struct Tally {
    games: usize,
    slow: usize,
    /// For each of the peers, with the work that gave it.
    worst: [(f64, String); 3],
}

fn timed(work: &dyn Fn() -> Answer) -> (Answer, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

impl Tally {
    /// A peer gets only as long as this crate took, and `plain` is told when that time is up.
    fn measure(
        &mut self,
        work: &str,
        ours: &dyn Fn(Settings) -> Answer,
        plain: &dyn Fn(Instant) -> Answer,
    ) {
        self.games += 1;
        let (answer, time) = timed(&|| ours(Settings::DEFAULT));
        if time < SLOW {
            return;
        }
        // A second run keeps a stray pause from counting as a cliff.
        let time = time.min(timed(&|| ours(Settings::DEFAULT)).1);
        if time < SLOW {
            return;
        }
        self.slow += 1;
        let settings = Settings { time_limit: time, ..Settings::DEFAULT };
        let peers: [&dyn Fn() -> Answer; 3] = [
            &|| plain(Instant::now() + time),
            &|| ours(Settings { shortcuts: false, ..settings }),
            &|| ours(Settings { threads: 1, ..settings }),
        ];
        for (peer, worst) in peers.into_iter().zip(&mut self.worst) {
            let (Some(expected), peer_time) = timed(peer) else { continue };
            assert!(answer.is_none_or(|answer| answer == expected), "{work}");
            let ratio = time.div_duration_f64(peer_time);
            if ratio > worst.0 {
                *worst = (ratio, work.into());
            }
        }
    }

    /// Asks for the outcome or the value of `state`, in a game without cycles.
    fn query<G: Game + Clone>(
        &mut self,
        random: &mut Random,
        rules: &dyn Debug,
        game: &G,
        state: &G::State,
    ) {
        let (play, wants_value) = (random.play(), random.chance(40));
        let question = if wants_value { "value" } else { "outcome" };
        let mut work = format!("{play:?} {question} of {state:?}");
        work = format!("{work:.100} in {rules:?}");
        let ours = |settings: Settings| {
            let mut solver = settings.solver(game.clone(), play);
            if wants_value {
                solver.grundy(state).ok().map(|value| value.get())
            } else {
                as_number(solver.outcome(state))
            }
        };
        let plain =
            |deadline| plain::Recursion::new(game, play, wants_value, deadline).solve(state);
        self.measure(&work, &ours, &plain);
    }
}

fn as_number(outcome: Result<Outcome, Error>) -> Answer {
    outcome.ok().map(|outcome| match outcome {
        Outcome::Loss => 0,
        Outcome::Win => 1,
        Outcome::Draw => 2,
    })
}
