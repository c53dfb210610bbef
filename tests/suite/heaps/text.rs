//! Heaps and their moves as text.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use impartial::games::heaps::{Heaps, Leave, Replace, Take};
use impartial::games::{Nim, Octal};
use impartial::{Error, NamedMoves};

use super::heap_game::lasker;

#[test]
fn heaps_parse_as_a_sum() {
    for text in ["20+17+11", " 20 + 17 + 11\r\n", "(20+17+11)", "20 +17 +11"] {
        assert_eq!(text.parse(), Ok(Heaps::new([20, 17, 11])), "{text}");
    }
    for text in ["20+", "20++17", "+", "20+x", "1,2+3"] {
        assert!(matches!(text.parse::<Heaps>(), Err(Error::InvalidPosition(_))), "{text}");
    }
}

#[test]
fn moves_parse_as_they_print() {
    fn check(
        game: impl NamedMoves<State = Heaps, Move: Display + FromStr<Err = Error> + PartialEq>,
    ) {
        for chosen in game.moves(&Heaps::new([1, 2, 7])) {
            assert_eq!(chosen.to_string().parse().as_ref(), Ok(&chosen));
            assert_eq!(format!(" {chosen}\r\n").to_uppercase().parse(), Ok(chosen));
        }
    }
    check(Nim);
    check(Octal::kayles());
    check(lasker());
}

#[test]
fn moves_parse_from_their_numbers_alone() {
    assert_eq!("3 0".parse(), Ok(Take { heap: 0, stones: 3 }));
    for (text, smaller, larger) in [("1", 0, 0), ("1,5", 0, 5), ("1 5 2", 2, 5)] {
        assert_eq!(text.parse(), Ok(Replace { heap: 1, smaller, larger }));
    }
    assert_eq!("1 5 0 2 2".parse(), Ok(Leave { heap: 1, left: Heaps::new([2, 2, 5]) }));
}

#[test]
fn other_text_is_no_move() {
    fn check<Move: FromStr<Err = Error> + Debug>(texts: &[&str]) {
        for text in texts {
            assert!(matches!(text.parse::<Move>(), Err(Error::IllegalMove(_))), "{text}");
        }
    }
    check::<Take>(&["", "3", "take 3", "take x from heap 0", "1 2 3"]);
    check::<Replace>(&["", "[]", "remove heap", "1 2 3 4", "reduce heap 0 to -1"]);
    check::<Leave>(&["", "[]", "remove heap 0 1", "replace heap 0 with x"]);
}
