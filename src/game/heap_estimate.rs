//! Estimating the heap memory of a state that does not report it.

use std::hash::{Hash, Hasher};

/// Each slice that a state hashes is likely to be an allocation, with a `Vec` or `String` that
/// points to it.
const BYTES_PER_SLICE: usize = 40;

/// The bytes that `state` feeds a hasher, or none if it needs no dropping and so owns nothing.
#[inline]
pub(crate) fn estimate_heap_bytes<S: Hash>(state: &S) -> usize {
    if !std::mem::needs_drop::<S>() {
        return 0;
    }
    let mut counter = Counter::default();
    state.hash(&mut counter);
    counter.bytes + BYTES_PER_SLICE * counter.slices.saturating_sub(1)
}

#[derive(Default)]
struct Counter {
    bytes: usize,
    slices: usize,
}

/// Single integers, which are no slices. The signed ones come through these too.
macro_rules! count_integers {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline]
        fn $method(&mut self, _: $integer) {
            self.bytes += size_of::<$integer>();
        }
    )*};
}

impl Hasher for Counter {
    #[inline]
    fn write(&mut self, slice: &[u8]) {
        self.bytes += slice.len();
        self.slices += 1;
    }

    count_integers!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64);
    count_integers!(write_u128: u128, write_usize: usize);

    fn finish(&self) -> u64 {
        self.bytes as u64
    }
}
