//! Text as people type it.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use impartial::Error;
use impartial::games::chomp::Board;
use impartial::games::cram::Grid;
use impartial::games::divisor::Numbers;
use impartial::games::ferguson::Boxes;
use impartial::games::heaps::Heaps;
use impartial::games::poset::Elements;
use impartial::games::wythoff::Piles;
use impartial::games::{Octal, Subtraction};
use proptest::prelude::*;

use crate::support::seeded;

trait Text: FromStr<Err = Error> + Display + Debug + PartialEq {}
impl<T: FromStr<Err = Error> + Display + Debug + PartialEq> Text for T {}

/// Each of `spellings` means `value`, and the first is how it prints.
fn assert_spelled<T: Text>(value: Result<T, Error>, spellings: &[&str]) {
    assert_eq!(value.as_ref().unwrap().to_string(), spellings[0]);
    spellings.iter().for_each(|text| assert_eq!(text.parse(), value, "{text:?}"));
}

fn assert_rejected<T: Text>(cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let message = text.parse::<T>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn usual_spellings_parse() {
    let rectangle =
        ["3x8", "3X8", "3 x 8", "3×8", "3*8", "3x8\n", "\u{feff}3x8\r\n", "8,8,8", "(3x8)"];
    assert_spelled(Board::rectangle(3, 8), &rectangle);
    assert_spelled(
        Board::from_rows(&[8, 5, 1]),
        &["8,5,1", "[8, 5, 1]", "8 5 1", "8;5;1", "8,5,1,0,0", "8\t5\t1,\r\n"],
    );
    assert_spelled(Boxes::new(5, 7), &["5,7", "(5, 7)", "5 7", " +5,07\n"]);
    assert_spelled(
        Numbers::up_to(1_000_000),
        &["1000000", "1_000_000\r\n", "1-1000000", "{1..=1000000}"],
    );
    assert_spelled(Numbers::new([2, 3, 5]), &["{2,3,5}", "5 3 2", "[2-3, 5]"]);
    assert_spelled(Numbers::new([7]), &["{7}", "[7]", "7,"]);
    assert_spelled(Numbers::new([]), &["{}", "[ ]"]);
    assert_spelled(Ok(Heaps::new([])), &["[]"]);
    assert_spelled(Ok(Octal::kayles()), &["0.77", ".77", "0.770\n", "·77"]);
    assert_spelled(Grid::with_holes(2, 2, [(2, 1)]), &["../#.", "..\r\n#.\r\n"]);
}

#[test]
fn errors_name_the_cause() {
    assert_rejected::<Board>(&[
        ("0x3", "zero rows or columns"),
        ("3,5", "rows grow"),
        ("3,0,1", "rows grow"),
        ("0", "empty"),
        ("", "missing"),
        ("3x", "missing"),
        ("8,,1", "missing"),
        ("3x4x5", "not a whole number"),
        ("-3,1", "not a whole number"),
        ("2.5", "not a whole number"),
        ("[8,5", "not a whole number"),
        ("1,000", "thousands"),
        ("99999999999999999999x2", "too large"),
    ]);
    assert_rejected::<Boxes>(&[
        ("0,7", "empty box"),
        ("5", "2 numbers"),
        ("18446744073709551616,1", "too large"),
    ]);
    assert_rejected::<Numbers>(&[
        ("0", "at least 1"),
        ("4294967296", "too large"),
        ("2,2", "twice"),
        ("9-3", "backwards"),
    ]);
    assert_rejected::<Octal>(&[("0.78", "0 to 7"), ("77", "0 or 4"), (".", "no digit")]);
    assert_rejected::<Grid>(&[("../.", "differ"), (".o", "no cell"), ("", "zero rows or columns")]);
    assert!("a".repeat(1 << 20).parse::<Board>().unwrap_err().to_string().len() < 600);
}

fn round_trip<T: Text>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse(), Ok(value));
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn whatever_parses_round_trips(
        text in "[\\[({]?([0-9]{1,2}[,x× .-]){0,3}[0-9]{0,2}[\\])}]?|[.#/]{0,8}|[0-9]{18,21},[0-9]{1,20}|\\PC{0,6}",
    ) {
        round_trip::<Board>(&text);
        round_trip::<Boxes>(&text);
        round_trip::<Numbers>(&text);
        round_trip::<Heaps>(&text);
        round_trip::<Piles>(&text);
        round_trip::<Grid>(&text);
        round_trip::<Elements>(&text);
        round_trip::<Octal>(&text);
        round_trip::<Subtraction>(&text);
    }
}
