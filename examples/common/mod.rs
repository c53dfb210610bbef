//! What the examples share: flags for the limits, drawing a board, and how a program ends.
#![allow(dead_code, reason = "each example uses only some of this")]

use std::io;
use std::process::ExitCode;
use std::time::Duration;

use impartial::Limits;
use impartial::games::chomp::{Bite, Board};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(clap::Args)]
pub struct LimitFlags {
    /// The most memory to use: bytes, or a number with K, M, G or T (powers of 1024)
    #[arg(long, value_name = "SIZE", default_value = "4G", value_parser = parse_size)]
    memory_limit: usize,
    /// The longest that one question may take [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// The threads to use; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        let limits = Limits::default().memory_limit(self.memory_limit).threads(self.threads);
        self.time_limit.into_iter().fold(limits, Limits::time_limit)
    }
}

fn parse_size(text: &str) -> std::result::Result<usize, &'static str> {
    let text = text.trim().to_ascii_uppercase();
    let text = text.trim_end_matches("IB").trim_end_matches('B');
    let units = ['K', 'M', 'G', 'T'].into_iter().zip(1..);
    let (number, power) = units
        .filter_map(|(unit, power)| Some((text.strip_suffix(unit)?, power)))
        .next()
        .unwrap_or((text, 0));
    match number.trim().parse::<f64>() {
        Ok(number) if number >= 0.0 => Ok((number * 1024f64.powi(power)) as usize),
        _ => Err("write a size such as 500M or 16G"),
    }
}

pub fn parse_seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    seconds
        .and_then(|s| Duration::try_from_secs_f64(s).ok())
        .ok_or("write seconds, such as 90 or 0.5")
}

/// Prints an error in plain words. A closed pipe, as with `| head`, is no error.
pub fn exit(result: Result) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let message = error.to_string().replace("`memory_limit`", "--memory-limit");
    eprintln!("error: {}", message.replace("`time_limit`", "--time-limit"));
    ExitCode::FAILURE
}

/// The board as text, with `P` for the poison at the lower left and `*` on the `marked` cells.
pub fn draw(board: &Board, marked: &[Bite]) -> String {
    if board.rows() > 60 || board.columns() > 60 {
        return format!(
            "({} rows and {} columns: too large to draw)\n",
            board.rows(),
            board.columns()
        );
    }
    let mut text = String::new();
    for row in (1..=board.rows()).rev() {
        let cell = |column| match (row, column) {
            (1, 1) => "  P",
            _ if marked.contains(&Bite { row, column }) => "  *",
            _ => "  .",
        };
        text += &format!("{row:>3}{}\n", (1..=board.row_length(row)).map(cell).collect::<String>());
    }
    (1..=board.columns()).fold(text + "   ", |text, column| text + &format!("{column:>3}")) + "\n"
}
