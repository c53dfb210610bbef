//! Work on which a solver can fall behind a plain program, each beside that program.
//!
//! `cargo bench --bench cliffs -- WORD` runs the groups whose name contains the word.

mod graphs;
mod heaps;
mod random;
mod search;
mod tables;

use std::fmt::Debug;
use std::time::Instant;

const GROUPS: [(&str, fn()); 5] = [
    ("graphs", graphs::run),
    ("heaps", heaps::run),
    ("tables", tables::run),
    ("search", search::run),
    ("random", random::run),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.iter().any(|argument| argument == "--bench") {
        let filter = arguments.iter().find(|it| !it.starts_with("--")).map_or("", String::as_str);
        GROUPS.iter().filter(|(name, _)| name.contains(filter)).for_each(|(_, run)| run());
    }
}

/// The answer of `work`, and the median of its seconds over three runs, or fewer if they are long.
fn time<T>(mut work: impl FnMut() -> T) -> (T, f64) {
    let mut seconds: Vec<f64> = Vec::new();
    loop {
        let start = Instant::now();
        let answer = work();
        seconds.push(start.elapsed().as_secs_f64());
        if seconds.len() == 3 || seconds.iter().sum::<f64>() > 3.0 {
            seconds.sort_by(f64::total_cmp);
            return (answer, seconds[seconds.len() / 2]);
        }
    }
}

/// Times both, checks that they agree, and prints how many times as long this crate takes.
fn compare<T: PartialEq + Debug>(
    work: &str,
    ours: impl FnMut() -> T,
    peer_name: &str,
    peer: impl FnMut() -> T,
) {
    let ((answer, seconds), (expected, peer_seconds)) = (time(ours), time(peer));
    assert_eq!(answer, expected, "{work}");
    let ratio = seconds / peer_seconds;
    println!("{work:<56} {seconds:>8.4} s  {ratio:>6.2}x {peer_name} ({peer_seconds:.4} s)");
}
