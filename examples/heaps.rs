//! Prints a heap game's values and period, or its genera and misère quotient, and solves a sum.

mod common;

use std::fmt::Display;
use std::io::{Write, stdout};
use std::process::ExitCode;
use std::str::FromStr;

use clap::Parser;
use impartial::games::heaps::{HeapGame, Heaps};
use impartial::games::{GrundysGame, Octal, Period, Subtraction, SumOf};
use impartial::{Error, Game, NamedMoves, Play, Solver};

/// Prints a heap game's values and period, or its genera and misère quotient, and solves a sum.
#[derive(Parser)]
struct Args {
    /// kayles, dawson, grundy, lasker, an octal code such as 0.07, or amounts to take such as 1,2,3
    #[arg(default_value = "kayles")]
    game: Rules,
    /// The heaps of a sum to solve, such as 20+17+11
    sum: Option<Heaps>,
    /// Whoever moves last loses
    #[arg(long)]
    misere: bool,
    /// The largest heap for the values and the quotient; if a limit comes first, says how far it got
    #[arg(long, value_name = "HEAP", default_value_t = 20)]
    to: u64,
    #[command(flatten)]
    limits: common::LimitFlags,
}

#[derive(Clone)]
enum Rules {
    Octal(Octal),
    Grundy,
    Lasker,
    Subtraction(Subtraction),
}

impl FromStr for Rules {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = match text.trim().to_lowercase().as_str() {
            "kayles" => Ok(Self::Octal(Octal::kayles())),
            "dawson" => Ok(Self::Octal(Octal::dawsons_chess())),
            "grundy" => Ok(Self::Grundy),
            "lasker" => Ok(Self::Lasker),
            name if name.starts_with(char::is_alphabetic) => {
                return Err("the games with names are kayles, dawson, grundy and lasker".into());
            }
            code if code.contains(['.', '·']) => code.parse().map(Self::Octal),
            amounts => amounts.parse().map(Self::Subtraction),
        };
        parsed.map_err(|error| error.to_string())
    }
}

/// Under normal play this many heaps are cheap, and prove most periods.
const PERIOD_SEARCH: u64 = 10_000;
/// A genus takes a visit to every position within reach, so the list stops here.
const LAST_GENUS: u64 = 20;
/// A longer presentation is no help to a reader.
const LARGEST_PRINTED: usize = 100;

fn main() -> ExitCode {
    common::exit(run(&Args::parse()))
}

fn run(args: &Args) -> common::Result {
    let limits = &args.limits.limits();
    match &args.game {
        Rules::Octal(game) => {
            args.describe(game, Heaps::from, Heaps::clone)?;
            args.period(|last| match args.misere {
                true => game.misere_period_with_limits(last, limits),
                false => game.period_with_limits(last, limits),
            })
        }
        Rules::Grundy => args.describe(GrundysGame, Heaps::from, Heaps::clone),
        Rules::Lasker => {
            let game = HeapGame::new(|n| {
                (0..n).map(|left| [left, 0]).chain((1..=n / 2).map(move |piece| [piece, n - piece]))
            });
            args.describe(game, Heaps::from, Heaps::clone)
        }
        Rules::Subtraction(game) => {
            args.describe(SumOf::new(game.clone()), |n| vec![n], |sum| sum.sizes().to_vec())?;
            args.period(|last| game.period_with_limits(last, limits))
        }
    }
}

impl Args {
    fn describe<G: NamedMoves<Move: Display>>(
        &self,
        game: G,
        heap: impl Fn(u64) -> G::State,
        position: impl Fn(&Heaps) -> G::State,
    ) -> common::Result {
        let mut out = stdout().lock();
        let mut solver = Solver::new(&game).limits(self.limits.limits());
        write!(out, "Normal values of the heaps 0 to {}:", self.to)?;
        for size in 0..=self.to {
            write!(out, " {}", solver.grundy(&heap(size))?)?;
        }
        writeln!(out)?;

        if let Some(sum) = &self.sum {
            solver = solver.play(if self.misere { Play::Misere } else { Play::Normal });
            let (state, play) = (position(sum), if self.misere { "misère" } else { "normal" });
            writeln!(out, "Under {play} play, {sum} is a {}.", solver.outcome(&state)?)?;
            if let Some(chosen) = solver.winning_move(&state)? {
                writeln!(out, "To win: {chosen}. Heaps count from 0.")?;
            }
        }
        if self.misere { self.misere_theory(&mut solver, heap) } else { Ok(()) }
    }

    fn misere_theory<G: Game>(
        &self,
        solver: &mut Solver<G>,
        heap: impl Fn(u64) -> G::State,
    ) -> common::Result {
        let mut out = stdout().lock();
        let quotient = solver.misere_quotient((1..=self.to).map(&heap))?;
        let (order, lost) = (quotient.order(), quotient.p_portion_len());
        writeln!(out, "The quotient to heap {} has order {order}, with {lost} lost.", self.to)?;
        if order <= LARGEST_PRINTED {
            writeln!(out, "{quotient}")?;
        }
        writeln!(out, "heap  genus           element")?;
        for size in 1..=self.to.min(LAST_GENUS) {
            let genus = solver.genus(&heap(size))?;
            if let Some(element) = quotient.element(solver.game(), &heap(size)) {
                writeln!(out, "{size:>4}  {genus:<15} {element}")?;
            }
        }
        Ok(())
    }

    fn period(&self, find: impl FnOnce(u64) -> Result<Option<Period>, Error>) -> common::Result {
        // Many quotients are infinite, so one is not followed past the heaps asked for.
        let last = if self.misere { self.to } else { self.to.max(PERIOD_SEARCH) };
        let (mut out, of) = (stdout().lock(), if self.misere { "elements" } else { "values" });
        match find(last)? {
            Some(Period { preperiod, period }) => {
                writeln!(out, "The {of} have period {period} from heap {preperiod}.")?;
            }
            None => writeln!(out, "The heaps to {last} prove no period of the {of}; raise --to.")?,
        }
        Ok(())
    }
}
