//! Solves Node Kayles on a family of graphs or on a graph file.

mod common;

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use impartial::games::{EdgeList, GraphFormat, NodeKayles};
use impartial::{Play, Solver};

/// Solves Node Kayles: pick a vertex, and remove it and its neighbours.
#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    source: Source,
    /// Play Arc Kayles: pick an edge, and remove both its ends
    #[arg(long, global = true)]
    arcs: bool,
    /// List the winning picks too, which can take much longer
    #[arg(long, global = true)]
    picks: bool,
    /// Whoever cannot move wins
    #[arg(long, global = true)]
    misere: bool,
    #[command(flatten)]
    limits: common::LimitFlags,
}

impl Args {
    fn play(&self) -> Play {
        if self.misere { Play::Misere } else { Play::Normal }
    }
}

#[derive(Subcommand)]
enum Source {
    /// Vertices in a row
    Path { vertices: usize },
    /// Vertices in a ring
    Cycle { vertices: usize },
    /// Cells joined where they share a side
    Grid(Board),
    /// Queens that may not attack each other
    Queens(Board),
    /// Knights that may not attack each other
    Knights(Board),
    /// The generalized Petersen graph P(n,k)
    Petersen {
        n: usize,
        #[arg(default_value_t = 2)]
        k: usize,
    },
    /// An edge list, DIMACS, DOT, Matrix Market, or any number of graphs as nauty writes them
    File {
        path: PathBuf,
        /// edges, dimacs, dot, graph6 or matrix-market [default: by the file's content]
        #[arg(long)]
        format: Option<GraphFormat>,
        /// Play another game: move a token along the edges, from this node
        #[arg(long, value_name = "NODE", conflicts_with = "arcs")]
        token: Option<String>,
    },
}

#[derive(clap::Args)]
struct Board {
    /// Rows and columns, as in 3x8, or one number for a square
    #[arg(required = true)]
    size: Vec<String>,
}

impl Board {
    fn sides(&self) -> common::Result<(usize, usize)> {
        let text = self.size.join(" ");
        let sides = text.split(['x', 'X', '×', '*', ' ']).filter(|side| !side.is_empty());
        match sides.map(str::parse).collect::<Result<Vec<_>, _>>().as_deref() {
            Ok(&[side]) => Ok((side, side)),
            Ok(&[rows, columns]) => Ok((rows, columns)),
            _ => Err(format!("{text:?} is no board; write rows x columns, as in 3x8").into()),
        }
    }
}

fn main() -> ExitCode {
    // The limits may follow the graph, like the other flags.
    let command = <Args as clap::CommandFactory>::command().mut_args(|flag| flag.global(true));
    let args = clap::FromArgMatches::from_arg_matches(&command.get_matches());
    common::exit(run(&args.unwrap_or_else(|error| error.exit())))
}

fn run(args: &Args) -> common::Result {
    let on = |board: &Board, family: fn(usize, usize) -> Result<NodeKayles, impartial::Error>| {
        board.sides().and_then(|(rows, columns)| Ok(family(rows, columns)?))
    };
    let graph = match &args.source {
        Source::Path { vertices } => NodeKayles::path(*vertices)?,
        Source::Cycle { vertices } => NodeKayles::cycle(*vertices)?,
        Source::Grid(board) => on(board, NodeKayles::grid)?,
        Source::Queens(board) => on(board, NodeKayles::queens)?,
        Source::Knights(board) => on(board, NodeKayles::knights)?,
        Source::Petersen { n, k } => NodeKayles::petersen(*n, *k)?,
        Source::File { path, format, token } => {
            return solve_file(path, *format, token.as_deref(), args);
        }
    };
    pick_vertices(&graph, &|vertex| vertex.to_string(), args)
}

fn solve_file(
    path: &Path,
    format: Option<GraphFormat>,
    token: Option<&str>,
    args: &Args,
) -> common::Result {
    let in_file = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let text = std::fs::read_to_string(path).map_err(|error| in_file(&error))?;
    let format = format.map_or_else(|| GraphFormat::of(&text), Ok);
    for list in format.map_err(|error| in_file(&error))?.read_all(&text) {
        let list = list.map_err(|error| in_file(&error))?;
        if let Some(node) = token {
            move_token(&list, node.into(), args)?;
        } else {
            let graph = NodeKayles::new(list.vertex_count(), list.edges())?;
            pick_vertices(&graph, &|vertex| list.name(vertex), args)?;
        }
    }
    Ok(())
}

fn pick_vertices(
    graph: &NodeKayles,
    name: &dyn Fn(usize) -> String,
    args: &Args,
) -> common::Result {
    let edges: Vec<_> = graph.edges().collect();
    let game = if args.arcs { &graph.line_graph()? } else { graph };

    let mut out = stdout().lock();
    writeln!(out, "{} vertices and {} edges", graph.vertex_count(), edges.len())?;
    let mut solver = Solver::new(game).play(args.play()).limits(args.limits.limits());
    let value = solver.grundy(&game.start())?;
    writeln!(out, "Grundy value {value}: a {} for the first player", value.outcome())?;
    if args.picks {
        let arc = |(one, other): (usize, usize)| format!("{}-{}", name(one), name(other));
        let picks = solver.winning_moves(&game.start())?.into_iter();
        let picks = picks.map(|pick| if args.arcs { arc(edges[pick]) } else { name(pick) });
        writeln!(out, "Winning picks: {}", listed(picks.collect()))?;
    }
    Ok(())
}

fn move_token(list: &EdgeList, start: String, args: &Args) -> common::Result {
    let graph = list.token_game();
    let start = graph.position(start)?;
    let mut out = stdout().lock();
    writeln!(out, "{} nodes and {} edges", graph.nodes().len(), list.edges().count())?;
    let mut solver = Solver::new(&graph).play(args.play()).limits(args.limits.limits());
    writeln!(out, "From {start}: a {} for the first player", solver.outcome(&start)?)?;
    Ok(writeln!(out, "Winning moves: {}", listed(solver.winning_moves(&start)?))?)
}

fn listed(names: Vec<String>) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
