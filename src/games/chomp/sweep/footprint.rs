//! The memory that lists of losses take, judged before any is made.

/// The largest step of a list, which moves on without marking a loss.
pub(super) const SKIP: usize = 0xfff;

/// The least that the steps of this many positions take, with no loss among them.
pub(in crate::games::chomp) fn least_bytes(positions: u64) -> u64 {
    positions / (2 * SKIP as u64) * 3
}

/// A cautious guess at the memory that the losses of a board take.
///
/// Every board measured has about one loss, or more, in as many positions as it has cells.
pub(super) fn expected_bytes(positions: u64, cells: u128) -> u64 {
    least_bytes(positions).max((u128::from(positions) * 3 / 2 / cells) as u64)
}
