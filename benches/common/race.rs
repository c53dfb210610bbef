//! Timing whole processes side by side.
//!
//! Each round runs this crate and then its peers, so that a busy machine slows all alike.

use std::env;
use std::error::Error;
use std::process::Command;
use std::time::Instant;

use super::peak::peak_bytes;

/// A task of this program, and the commands of its peers. `self` is this program.
pub type Race = (&'static str, &'static [&'static str]);

/// The answer to a task, and the positions that it took.
pub type Answer = Result<(String, u64), Box<dyn Error>>;

/// Under `cargo bench`, runs the races that match its filter. Otherwise does one task by `work`.
pub fn main(races: &[Race], work: fn(&str, &str, usize) -> Answer) -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if arguments.iter().any(|argument| argument == "--bench") {
        let filter = arguments.iter().find(|it| !it.starts_with("--")).map_or("", String::as_str);
        races.iter().filter(|(task, _)| task.contains(filter)).for_each(race);
    } else if let [task, size, threads] = &arguments[..] {
        let (answer, positions) = work(task, size, threads.parse()?)?;
        let megabytes = peak_bytes().unwrap_or(0) / 1_000_000;
        println!("{answer}\n{positions} positions, peak {megabytes} MB");
    }
    Ok(())
}

/// The wall time and output of a command, or `None` if its program is not there.
fn time(command: &str) -> Option<(f64, String)> {
    let (program, arguments) = command.split_once(' ')?;
    let program = if program == "self" { env::current_exe().ok()? } else { program.into() };
    let start = Instant::now();
    let output = Command::new(program).args(arguments.split(' ')).output().ok()?;
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    Some((start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).into_owned()))
}

fn race((task, peers): &Race) {
    let ours = format!("self {task}");
    let commands: Vec<&str> = [ours.as_str()].into_iter().chain(peers.iter().copied()).collect();
    let mut runs = vec![Vec::new(); commands.len()];
    for _ in 0..5 {
        for (command, runs) in commands.iter().zip(&mut runs) {
            // Slow programs get fewer rounds.
            if runs.iter().map(|(seconds, _)| seconds).sum::<f64>() < 6.0 {
                runs.extend(time(command));
            }
        }
    }
    runs.iter_mut().for_each(|runs| runs.sort_by(|a, b| a.0.total_cmp(&b.0)));
    for (command, times) in commands.iter().zip(&runs) {
        let Some((median, output)) = times.get(times.len() / 2) else {
            println!("{command:<40} not found");
            continue;
        };
        let (ratio, range) =
            (median / runs[0][runs[0].len() / 2].0, (times[0].0, times[times.len() - 1].0));
        let output: String =
            output.lines().collect::<Vec<_>>().join(" | ").chars().take(150).collect();
        println!(
            "{command:<40} {median:>7.3} s {ratio:>6.2}x  ({} runs, {range:.3?})  {output}",
            times.len()
        );
    }
}
