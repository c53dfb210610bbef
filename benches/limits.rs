//! Measures how well the limits hold: `cargo bench --bench limits`.
//!
//! Each case runs in a process of its own, once into a memory limit and once into a time limit.

mod common;
#[path = "../tests/common/greedy.rs"]
mod greedy;

use std::env;
use std::process::Command;
use std::time::{Duration, Instant};

use impartial::{Error, Limits};

fn measure(case: &str, limit: &str) {
    let (seconds, memory) = if limit == "memory" { (20, 48 << 20) } else { (3, greedy::PLENTY) };
    let (time, start) = (Duration::from_secs(seconds), Instant::now());
    greedy::run(case, Limits::default().time_limit(time), memory, &|error| {
        let (late, peak) =
            (start.elapsed().saturating_sub(time), common::peak::peak_bytes().unwrap_or(0));
        match error {
            Error::TimeLimit { .. } => {
                println!("{case:<20} stopped {late:.1?} late, at {} MiB", peak >> 20)
            }
            Error::MemoryLimit { .. } => {
                println!(
                    "{case:<20} peak {:.2} times {} MiB",
                    peak as f64 / memory as f64,
                    memory >> 20
                );
            }
            other => panic!("{case}: {other}"),
        }
    });
}

fn main() -> std::io::Result<()> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [flag] if flag == "--bench" => {
            for (limit, case) in
                ["memory", "time"].into_iter().flat_map(|l| greedy::CASES.map(|c| (l, c)))
            {
                assert!(
                    Command::new(env::current_exe()?)
                        .args(["measure", case, limit])
                        .status()?
                        .success()
                );
            }
        }
        [word, case, limit] if word == "measure" => measure(case, limit),
        _ => {}
    }
    Ok(())
}
