use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use impartial::games::chomp::{Board, Table};
use impartial::{CancelToken, Chomp, Error, FileProblem, Limits, Outcome, Solver};
use proptest::prelude::*;

use crate::chomp::boards;
use crate::support::{parse, scratch, seeded};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/chomp_8x10_v1.table");

fn build(rows: usize, columns: usize) -> Table {
    Table::build(rows, columns, &Limits::default()).unwrap()
}

fn load(path: impl AsRef<Path>) -> Result<Table, Error> {
    Table::load(path, &Limits::default())
}

fn bytes_of(table: &Table) -> Vec<u8> {
    let (_folder, path) = scratch();
    table.save(&path).unwrap();
    fs::read(path).unwrap()
}

/// A file of many records.
static SAVED: LazyLock<Vec<u8>> = LazyLock::new(|| bytes_of(&build(12, 12)));

/// What is wrong with a file of `bytes` as the 12x12 table. The file must be left alone.
fn problem_with(bytes: &[u8]) -> FileProblem {
    let (_folder, path) = scratch();
    fs::write(&path, bytes).unwrap();
    let resumed = Table::resume(&path, 12, 12, &Limits::default());
    assert!(fs::read(&path).unwrap() == bytes);
    match resumed {
        Err(Error::TableFile { problem, .. }) => {
            assert!(matches!(problem, FileProblem::OtherBox { .. }) || load(&path).is_err());
            problem
        }
        other => panic!("{other:?}"),
    }
}

/// Sets one of the header's five fields and mends its checksum.
fn forge(bytes: &mut [u8], field: usize, value: u64) {
    bytes[12 + 8 * field..][..8].copy_from_slice(&value.to_le_bytes());
    let checksum = crc32fast::hash(&bytes[..52]);
    bytes[52..56].copy_from_slice(&checksum.to_le_bytes());
}

fn checkpointed_records(path: &Path) -> u64 {
    fs::read(path).map_or(0, |bytes| u64::from_le_bytes(bytes[36..44].try_into().unwrap()))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn lookups_match_the_rules(board in boards(6, 7), transposed: bool) {
        let table = if transposed { build(7, 6) } else { build(6, 7) };
        let mut plain = Solver::new(Chomp).shortcuts(false);
        prop_assert_eq!(table.outcome(&board)?, plain.outcome(&board)?);
        prop_assert_eq!(table.winning_moves(&board)?, plain.winning_moves(&board)?);
    }

    #[test]
    fn a_truncated_file_is_refused(length in prop_oneof![8..200usize, 8..SAVED.len()]) {
        prop_assert!(matches!(problem_with(&SAVED[..length]), FileProblem::Damaged(_)));
    }

    #[test]
    fn an_altered_file_is_refused(at in prop_oneof![12..200usize, 12..SAVED.len()], change in 1..=255u8) {
        let mut bytes = SAVED.clone();
        bytes[at] ^= change;
        prop_assert!(matches!(problem_with(&bytes), FileProblem::Damaged(_)));
    }

    /// Under this limit, an allocation on the header's word would show as another error.
    #[test]
    fn a_forged_header_is_refused(field in 0..5usize, bits in 0..64u32, value: u64) {
        let ((_folder, path), mut bytes) = (scratch(), SAVED.clone());
        forge(&mut bytes, field, value >> bits);
        prop_assume!(bytes != *SAVED);
        fs::write(&path, bytes)?;
        let loaded = Table::load(&path, &Limits::default().memory_limit(1 << 20));
        prop_assert!(matches!(loaded, Err(Error::TableFile { .. })), "{:?}", loaded);
    }

    #[test]
    fn a_forged_record_causes_no_panic(changes in prop::collection::vec(any::<(usize, u8)>(), 1..4)) {
        let ((_folder, path), mut bytes) = (scratch(), fs::read(FIXTURE)?);
        let end = bytes.len() - 4;
        changes.into_iter().for_each(|(at, byte)| bytes[64 + at % (end - 64)] = byte);
        let checksum = crc32fast::hash(&[&bytes[12..36], &[0; 8], &bytes[56..end]].concat());
        bytes[end..].copy_from_slice(&checksum.to_le_bytes());
        fs::write(&path, bytes)?;
        match load(&path) {
            Ok(table) => prop_assert!(table.p_positions().all(|board| table.outcome(&board) == Ok(Outcome::Loss))),
            Err(error) => prop_assert!(error.to_string().contains("no list of losses"), "{}", error),
        }
    }
}

#[test]
fn the_p_positions_are_those_of_the_rules() {
    let table = build(6, 4);
    let shapes = (0..5usize.pow(6))
        .map(|code| (0..6).map(|row| code / 5usize.pow(row) % 5).collect::<Vec<_>>());
    let losses = Solver::new(Chomp)
        .shortcuts(false)
        .p_positions(shapes.filter_map(|rows| Board::from_rows(&rows).ok()));
    let losses: HashSet<_> = losses.unwrap().into_iter().collect();
    assert_eq!(table.count_p_positions(), losses.len() as u64);
    assert_eq!(table.p_positions().collect::<HashSet<_>>(), losses);
    assert!(matches!(table.outcome(&parse("5x5")), Err(Error::TooLarge(_))));
    assert_eq!([build(1, 1), build(1, 70_000)].map(|table| table.count_p_positions()), [1, 1]);
}

#[test]
fn a_file_of_version_one_opens() {
    let table = load(FIXTURE).unwrap();
    assert_eq!((table.rows(), table.columns()), (8, 10));
    assert!(table.p_positions().eq(build(8, 10).p_positions()));
    assert!(bytes_of(&table) == fs::read(FIXTURE).unwrap());
}

#[test]
fn a_checkpoint_of_version_one_resumes() {
    let (_folder, path) = scratch();
    fs::copy(FIXTURE.replace("8x10", "12x12_unfinished"), &path).unwrap();
    assert!(matches!(load(&path), Err(Error::TableFile { problem: FileProblem::Unfinished, .. })));
    Table::resume(&path, 12, 12, &Limits::default()).unwrap();
    assert!(load(&path).unwrap().p_positions().eq(build(12, 12).p_positions()));
}

#[test]
fn the_file_is_the_same_for_any_thread_count() {
    for threads in [1, 3] {
        let (_folder, path) = scratch();
        Table::resume(&path, 12, 12, &Limits::default().threads(threads)).unwrap();
        assert!(fs::read(path).unwrap() == *SAVED);
    }
}

#[test]
fn saving_replaces_an_empty_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    build(4, 5).save(file.path()).unwrap();
    assert_eq!(load(file.path()).unwrap().count_p_positions(), build(4, 5).count_p_positions());
}

#[test]
fn each_wrong_file_gets_its_own_error() {
    assert_eq!(
        [problem_with(b"\n"), problem_with(b"rows\tcolumns\n")],
        [FileProblem::Foreign, FileProblem::Foreign]
    );
    assert!(matches!(
        problem_with(&[&SAVED[..8], &[2, 0, 0, 0]].concat()),
        FileProblem::Newer { version: 2, .. }
    ));
    assert!(matches!(
        problem_with(&fs::read(FIXTURE).unwrap()),
        FileProblem::OtherBox { rows: 8, columns: 10, .. }
    ));
    assert!(matches!(problem_with(&[&SAVED[..], &[0]].concat()), FileProblem::Damaged(_)));

    let (_folder, path) = scratch();
    assert!(matches!(load(&path), Err(Error::Io { kind: std::io::ErrorKind::NotFound, .. })));
    fs::write(&path, "notes").unwrap();
    assert!(matches!(
        build(2, 2).save(&path),
        Err(Error::TableFile { problem: FileProblem::Foreign, .. })
    ));
    assert_eq!(fs::read(&path).unwrap(), b"notes");
}

#[test]
fn a_build_resumes_after_any_record_and_ignores_a_torn_one() {
    let (mut records, mut length) = (0, 56);
    while length < SAVED.len() {
        let (_folder, path) = scratch();
        let mut bytes = [&SAVED[..length + 9], b"torn"].concat();
        forge(&mut bytes, 3, records);
        forge(&mut bytes, 4, length as u64);
        fs::write(&path, bytes).unwrap();
        Table::resume(&path, 12, 12, &Limits::default()).unwrap();
        assert!(fs::read(path).unwrap() == *SAVED);
        let pairs = u64::from_le_bytes(SAVED[length..length + 8].try_into().unwrap());
        (records, length) = (records + 1, length + 12 + 3 * pairs as usize);
    }
    assert!(records > 10);
}

#[test]
fn a_cancelled_build_keeps_its_work_and_locks_out_a_second() {
    for (rows, columns) in [(15, 16), (4, 400)] {
        let ((_folder, path), token) = (scratch(), CancelToken::new());
        let (canceller, same_path) = (token.clone(), path.clone());
        let limits = Limits::default().threads(1).cancel_token(token).on_progress(move |stats| {
            if stats.positions > 0 {
                let second = Table::resume(&same_path, rows, columns, &Limits::default());
                assert!(matches!(
                    second,
                    Err(Error::TableFile { problem: FileProblem::InUse, .. })
                ));
                canceller.cancel();
            }
        });
        let limits = limits.progress_interval(std::time::Duration::ZERO);
        assert_eq!(Table::resume(&path, rows, columns, &limits).unwrap_err(), Error::Cancelled);
        assert!(checkpointed_records(&path) > 0);
        Table::resume(&path, rows, columns, &Limits::default()).unwrap();
        assert!(fs::read(path).unwrap() == bytes_of(&build(rows, columns)));
    }
}

#[test]
fn two_builds_on_a_new_path_both_get_the_table() {
    for _ in 0..20 {
        let ((_folder, path), start) = (scratch(), std::sync::Barrier::new(2));
        let resume = || {
            start.wait();
            Table::resume(&path, 8, 10, &Limits::default()).map(|table| table.count_p_positions())
        };
        let (one, other) = std::thread::scope(|scope| {
            let other = scope.spawn(resume);
            (resume(), other.join().unwrap())
        });
        assert_eq!([one, other], [0; 2].map(|_| Ok(build(8, 10).count_p_positions())));
        assert!(fs::read(path).unwrap() == fs::read(FIXTURE).unwrap());
    }
}

#[test]
fn resuming_fills_an_empty_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(matches!(
        load(file.path()),
        Err(Error::TableFile { problem: FileProblem::Foreign, .. })
    ));
    Table::resume(file.path(), 8, 10, &Limits::default()).unwrap();
    assert!(fs::read(file.path()).unwrap() == fs::read(FIXTURE).unwrap());
}

#[test]
#[cfg(unix)]
fn saving_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, path) = scratch();
    let link = folder.path().join("link");
    symlink(path.file_name().unwrap(), &link).unwrap();
    build(8, 10).save(&link).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    build(8, 10).save(&link).unwrap();
    assert!(link.is_symlink() && fs::read(&path).unwrap() == fs::read(FIXTURE).unwrap());
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_build_waits_for_the_lock_of_one_that_is_ending() {
    let (_folder, path) = scratch();
    fs::write(&path, include_bytes!("../data/chomp_12x12_unfinished_v1.table")).unwrap();
    let held = fs::File::open(&path).unwrap();
    held.lock().unwrap();
    // Progress is reported only once the wait has begun.
    let limits = Limits::default().on_progress(move |_| held.unlock().unwrap());
    Table::resume(&path, 12, 12, &limits).unwrap();
}

#[test]
#[cfg(unix)]
fn a_full_disk_loses_no_checkpoint() {
    use crate::support::{assert_passes, child_task, rerun};

    if let Some(path) = child_task() {
        assert!(matches!(Table::resume(&path, 12, 12, &Limits::default()), Err(Error::Io { .. })));
        return assert!(matches!(build(12, 12).save(&path), Err(Error::Io { .. })));
    }
    let (folder, path) = scratch();
    fs::copy(FIXTURE.replace("8x10", "12x12_unfinished"), &path).unwrap();
    let before = checkpointed_records(&path);
    // A limit on the size of files makes writes fail as a full disk does.
    assert_passes(rerun("trap '' XFSZ; ulimit -f 30", path.to_str().unwrap()));
    assert!(checkpointed_records(&path) >= before && fs::read_dir(&folder).unwrap().count() == 1);
    assert!(
        Table::resume(&path, 12, 12, &Limits::default())
            .unwrap()
            .p_positions()
            .eq(build(12, 12).p_positions())
    );
}
