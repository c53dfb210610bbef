//! Saving and loading the tables of any game.

use std::fs;
use std::ops::Range;

use impartial::table::{Entry, Table};
use impartial::{Error, FileProblem, Nimber, Outcome, Play, Solver};
use proptest::prelude::*;

use crate::graphs::{Rules, epstein, take};
use crate::support::{scratch, seeded};

fn solver() -> Solver<Rules> {
    Solver::new(take(&[1, 3, 4]))
}

fn bytes_of<E: Entry>(table: &Table<Range<usize>, E>) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write_to(&mut bytes).unwrap();
    bytes
}

fn problem<T: std::fmt::Debug>(result: Result<T, Error>) -> FileProblem {
    match result {
        Err(Error::TableFile { problem, .. }) => problem,
        other => panic!("{other:?}"),
    }
}

/// A stored sample opens, and is what would be saved today.
fn assert_opens<E: Entry + PartialEq>(
    name: &str,
    mut solver: Solver<Rules>,
    table: Table<Range<usize>, E>,
) {
    let path = format!("{}/tests/data/{name}_v1.table", env!("CARGO_MANIFEST_DIR"));
    let stored = solver.tabulate(0..100).load::<E>(&path).unwrap();
    assert!(
        stored.iter().eq(table.iter()) && fs::read(path).unwrap() == bytes_of(&table),
        "{name}"
    );
}

#[test]
fn files_of_version_one_open() {
    let misere = || solver().play(Play::Misere);
    assert_opens("outcomes", solver(), solver().tabulate(0..100).outcomes().unwrap());
    assert_opens("values", solver(), solver().tabulate(0..100).values().unwrap());
    assert_opens("remoteness", misere(), misere().tabulate(0..100).remoteness().unwrap());
    let endless = || Solver::new(epstein(true));
    assert_opens(
        "proved_outcomes",
        endless(),
        endless().tabulate(0..100).proved_outcomes().unwrap(),
    );
}

#[test]
fn each_wrong_file_is_refused_by_name() {
    let bytes = &include_bytes!("../data/outcomes_v1.table")[..];
    let read = |mut solver: Solver<Rules>, space| {
        problem(solver.tabulate(space).read_from::<Outcome>(bytes))
    };
    for space in [0..101, 1..101] {
        assert!(
            read(solver(), space).to_string().contains("another space, 100 positions from 0 to 99")
        );
    }
    assert!(matches!(
        read(solver().play(Play::Misere), 0..100),
        FileProblem::OtherConvention { .. }
    ));
    assert!(matches!(read(Solver::new(take(&[1, 3])), 0..100), FileProblem::OtherRules { .. }));
    let values = problem(solver().tabulate(0..100).read_from::<Nimber>(bytes));
    assert!(values.to_string().contains("a table of outcomes"));

    let read = |bytes: &[u8]| problem(solver().tabulate(0..100).read_from::<Outcome>(bytes));
    assert_eq!(read(include_bytes!("../data/chomp_8x10_v1.table")), FileProblem::Foreign);
    assert!(matches!(
        read(&[&bytes[..8], &[2], &bytes[9..]].concat()),
        FileProblem::Newer { version: 2, .. }
    ));
    assert!(matches!(read(&[bytes, &[0]].concat()), FileProblem::Damaged(_)));
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Around the length at which the contents exactly fill a record.
    #[test]
    fn a_table_survives_saving_and_no_damage_goes_unseen(len in 65_460..65_520usize, at: usize, change in 1..=255u8) {
        let table = solver().tabulate(0..len).values()?;
        let mut bytes = bytes_of(&table);
        let read = |bytes: &[u8]| solver().tabulate(0..len).read_from::<Nimber>(bytes);
        prop_assert!(read(&bytes)?.iter().eq(table.iter()));
        let at = 12 + at % (bytes.len() - 12);
        prop_assert!(matches!(problem(read(&bytes[..at])), FileProblem::Damaged(_)));
        bytes[at] ^= change;
        prop_assert!(matches!(problem(read(&bytes)), FileProblem::Damaged(_)));
    }
}

#[test]
fn loading_obeys_the_memory_limit() {
    let bytes = bytes_of(&solver().tabulate(0..1 << 20).values().unwrap());
    let loaded =
        solver().memory_limit(1 << 19).tabulate(0..1 << 20).read_from::<Nimber>(&bytes[..]);
    assert!(matches!(loaded, Err(Error::MemoryLimit { .. })));
}

#[test]
fn saving_leaves_another_kind_of_file_alone() {
    let (_folder, path) = scratch();
    fs::write(&path, "notes").unwrap();
    assert_eq!(
        problem(solver().tabulate(0..9).outcomes().unwrap().save(&path)),
        FileProblem::Foreign
    );
    assert_eq!(fs::read(&path).unwrap(), b"notes");
}

#[test]
#[cfg(unix)]
fn a_failed_save_leaves_the_old_file_whole() {
    use crate::support::{assert_passes, child_task, rerun};

    if let Some(path) = child_task() {
        return assert!(matches!(
            solver().tabulate(0..99_999).values().unwrap().save(path),
            Err(Error::Io { .. })
        ));
    }
    let ((folder, path), old) = (scratch(), solver().tabulate(0..9).outcomes().unwrap());
    old.save(&path).unwrap();
    assert_passes(rerun("trap '' XFSZ; ulimit -f 30", path.to_str().unwrap()));
    assert!(
        fs::read(path).unwrap() == bytes_of(&old) && fs::read_dir(&folder).unwrap().count() == 1
    );
}
