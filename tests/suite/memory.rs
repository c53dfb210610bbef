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

    let Some(case) = child_task() else {
        // The octal game takes minutes to fill any memory.
        return greedy::CASES
            .iter()
            .filter(|&&case| case != "octal")
            .for_each(|case| assert_passes(rerun("", case)));
    };
    // These two fill memory slowly.
    let limit = if case == "cram" || case == "divisor" { 12 << 20 } else { 32 << 20 };
    greedy::run(&case, Limits::default().threads(4), limit, &|error| {
        assert!(matches!(error, Error::MemoryLimit { .. }))
    });
    // The code of all the tests is no part of the solver's memory.
    let peak = peak::peak_bytes().unwrap() - peak::status_bytes("RssFile:").unwrap();
    assert!(peak <= limit + limit / 4, "{case}: {peak} bytes");
}
