//! The shared search, on games of a user's own.

use std::collections::HashMap;

use impartial::Solver;
use impartial::games::FnGame;

use crate::compare;

pub fn run() {
    for depth in [1_000_000, 10_000_000] {
        let chain = || FnGame::new(|heap: &u64| heap.checked_sub(1));
        compare(
            &format!("one move wide and {depth} deep"),
            || Solver::new(chain()).outcome(&depth).unwrap().is_win(),
            "a loop over a HashMap",
            || {
                let mut is_won: HashMap<u64, bool> = HashMap::new();
                for heap in 0..=depth {
                    is_won.insert(heap, heap.checked_sub(1).is_some_and(|next| !is_won[&next]));
                }
                is_won[&depth]
            },
        );
    }
}
