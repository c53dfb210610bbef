//! Opponents for a web page. Chomp's boards and bites cross to JavaScript as their text.
#![cfg(target_family = "wasm")]

mod trominoes;

use std::time::Duration;

use impartial::games::chomp::{Board, Table};
use impartial::opponent;
use impartial::{Chomp, Limits, NamedMoves, Solver};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Opponent(Solver<Chomp>);

#[wasm_bindgen]
impl Opponent {
    /// An opponent that gives up on a question after so many milliseconds.
    #[wasm_bindgen(constructor)]
    pub fn new(milliseconds: u32) -> Self {
        let time = Duration::from_millis(milliseconds.into());
        Self(Solver::new(Chomp).memory_limit(256 << 20).time_limit(time))
    }

    /// Its bite, or `undefined` when only the poison is left.
    pub fn reply(&mut self, board: &str) -> Result<Option<String>, JsError> {
        Ok(self.0.strong_move(&board.parse()?)?.map(|bite| bite.to_string()))
    }

    /// The same at a level, such as `"easy"`. Another seed may give another bite.
    pub fn reply_at(
        &mut self,
        board: &str,
        level: &str,
        seed: u32,
    ) -> Result<Option<String>, JsError> {
        let mut player = opponent::Opponent::new(level.parse()?, seed.into());
        Ok(player.choose_move(&mut self.0, &board.parse()?)?.map(|bite| bite.to_string()))
    }

    /// The Grundy value.
    pub fn value(&mut self, board: &str) -> Result<u64, JsError> {
        Ok(self.0.grundy(&board.parse()?)?.get())
    }

    /// The moves left under perfect play.
    pub fn remoteness(&mut self, board: &str) -> Result<Option<u64>, JsError> {
        Ok(self.0.remoteness(&board.parse()?)?)
    }
}

/// The row lengths after a bite.
#[wasm_bindgen]
pub fn bite(board: &str, bite: &str) -> Result<Vec<usize>, JsError> {
    let board: Board = Chomp.apply(&board.parse()?, &bite.parse()?)?;
    Ok(board.row_lengths().collect())
}

/// The number of losing positions in a box.
#[wasm_bindgen]
pub fn losses(rows: usize, columns: usize) -> Result<u64, JsError> {
    Ok(Table::build(rows, columns, &Limits::default())?.count_p_positions())
}
