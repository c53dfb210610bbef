//! What several games share.

pub(super) mod packed_poset;
pub(super) mod text;
