//! The command line.

use std::str::FromStr;

use clap::{Parser, ValueEnum};
use impartial::Error;
use impartial::games::heaps::Heaps;
use impartial::opponent::Level;

use crate::common;

/// Play against the solver. Whoever cannot move loses.
#[derive(Parser)]
pub struct Args {
    /// The game
    #[arg(default_value = "chomp", ignore_case = true)]
    pub game: Name,
    /// The starting position [default: a small one]
    pub position: Vec<String>,
    /// The code of an octal game, the amounts of a subtraction game, or edges as in a-b,b-c
    #[arg(long)]
    pub rules: Option<String>,
    /// Whoever cannot move wins
    #[arg(long)]
    pub misere: bool,
    /// How well the solver plays: easy, medium, hard or perfect [default: perfect, always alike]
    #[arg(long)]
    pub level: Option<Level>,
    /// With --level, the same seed gives the same replies [default: a new one each time]
    #[arg(long, requires = "level")]
    pub seed: Option<u64>,
    /// Let the solver move first
    #[arg(long)]
    pub second: bool,
    #[command(flatten)]
    pub limits: common::LimitFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Name {
    /// From a board such as 4x7 or 8,5,1
    Chomp,
    /// From two boxes such as 12,9
    Ferguson,
    /// From the numbers up to n
    Divisor,
    /// From heaps such as 3,4,5
    Nim,
    /// From rows of pins such as 7 or 5,4
    Kayles,
    /// Dawson's chess, from heaps
    Dawson,
    /// From heaps, with --rules such as 0.07
    Octal,
    /// Grundy's game, from heaps
    Grundy,
    /// From one heap, with --rules such as 1,3,4
    Subtraction,
    /// From two piles such as 9,12
    Wythoff,
    /// From a board such as 4x5
    Cram,
    /// On the divisors of n
    Poset,
    /// On the edges in --rules
    NodeKayles,
    /// From a node, along the one-way edges in --rules
    Graph,
}

/// The names of the nodes, and the edges between their indices.
type NamedEdges = (Vec<String>, Vec<(usize, usize)>);

impl Args {
    pub fn position(&self, default: &str) -> String {
        if self.position.is_empty() { default.into() } else { self.position.join(" ") }
    }

    pub fn start<T: FromStr<Err = Error>>(&self, default: &str) -> Result<T, Error> {
        self.position(default).parse()
    }

    pub fn number(&self, default: &str) -> common::Result<u64> {
        match self.start::<Heaps>(default)?.sizes() {
            &[number] => Ok(number),
            _ => Err(format!("this game starts from one number, such as {default}").into()),
        }
    }

    pub fn rules<'a>(&'a self, default: &'a str) -> &'a str {
        self.rules.as_deref().unwrap_or(default)
    }

    pub fn edges(&self, default: &str) -> common::Result<NamedEdges> {
        let (mut names, mut edges) = (Vec::new(), Vec::new());
        for edge in self.rules(default).split(',').filter(|edge| !edge.trim().is_empty()) {
            let ends: Vec<_> = edge.split('-').map(|end| end.trim().to_lowercase()).collect();
            let is_name = |end: &String| !end.is_empty() && end.chars().all(char::is_alphanumeric);
            if ends.len() != 2 || !ends.iter().all(is_name) {
                return Err(format!("{edge:?} is no edge; write edges as in a-b,b-c").into());
            }
            let [from, to] = [&ends[0], &ends[1]].map(|end| {
                names.iter().position(|name| name == end).unwrap_or_else(|| {
                    names.push(end.clone());
                    names.len() - 1
                })
            });
            edges.push((from, to));
        }
        Ok((names, edges))
    }
}
