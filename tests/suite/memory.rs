//! The memory limit, held against what the operating system reports.

#[path = "../common/greedy.rs"]
pub mod greedy;
#[cfg(target_os = "linux")]
#[path = "../common/peak.rs"]
mod peak;

#[test]
#[cfg(target_os = "linux")]
fn the_process_stays_within_a_quarter_over_the_limit() {
    use impartial::{Error, Limits};

    use crate::support::{assert_passes, child_task, rerun};

    const LIMIT: usize = 48 << 20;
    let Some(case) = child_task() else {
        // The octal game takes minutes to fill any memory.
        return greedy::CASES
            .iter()
            .filter(|&&case| case != "octal")
            .for_each(|case| assert_passes(rerun("", case)));
    };
    greedy::run(&case, Limits::default(), LIMIT, |error| {
        assert!(matches!(error, Error::MemoryLimit { .. }))
    });
    let peak = peak::peak_bytes().unwrap();
    assert!(peak <= LIMIT + LIMIT / 4, "{case}: {peak} bytes");
}
