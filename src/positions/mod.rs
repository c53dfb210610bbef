//! The one typed layer: states, hooks and the memo.

mod rules;

pub(crate) use rules::Rules;
