//! Text as people type it.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use impartial::games::chomp::Board;
use impartial::games::cram::Grid;
use impartial::games::divisor::Numbers;
use impartial::games::ferguson::Boxes;
use impartial::games::heaps::Heaps;
use impartial::games::poset::Elements;
use impartial::games::wythoff::Piles;
use impartial::games::{Octal, Subtraction};
use impartial::{Chomp, Error, NamedMoves};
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
    assert_spelled(Numbers::new([7]), &["{7}", "[7]", "{7,}"]);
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

#[test]
fn grouped_digits_never_pass_for_several_numbers() {
    for space in ['\u{a0}', '\u{2007}', '\u{2009}', '\u{202f}'] {
        let (alone, listed) = (format!("1{space}500"), format!("[7, 12{space}345{space}678]"));
        assert_rejected::<Heaps>(&[(&alone, "thousands"), (&listed, "thousands")]);
        assert_rejected::<Piles>(&[(&alone, "thousands")]);
        assert_eq!(format!("8{space}5,{space}100").parse(), Ok(Heaps::new([8, 5, 100])));
    }
    let mixed = ["1,500; 20", "1,500, 2,500", "20 1,500", "1 500, 20", "1 500;2 500"];
    assert_rejected::<Heaps>(&mixed.map(|text| (text, "thousands")));
    assert_rejected::<Heaps>(&[("1'500", "not a whole number"), ("1.500", "not a whole number")]);
    for text in ["1,500,200", "1 500 200", "1, 500, 200,", "1,500,\r\n200", "[ 1,500,200 ]"] {
        assert_eq!(text.parse(), Ok(Heaps::new([1, 500, 200])), "{text:?}");
    }
}

#[test]
fn a_long_word_leaves_room_for_the_reason() {
    let (digits, letters) = ("9".repeat(500), "é".repeat(500));
    assert_rejected::<Boxes>(&[
        (&format!("{digits},1"), "too large"),
        (&letters, "not a whole number"),
    ]);
    assert_rejected::<Numbers>(&[(&format!("9{}-3", "_".repeat(500)), "backwards")]);
}

#[test]
fn two_growing_rows_suggest_a_rectangle() {
    assert_rejected::<Board>(&[("8 10", "write 8x10")]);
}

#[test]
fn a_very_tall_board_prints_by_runs() {
    let side = 4_000_000_000;
    let ell = Chomp.apply(&Board::rectangle(side, side).unwrap(), &"2,2".parse().unwrap());
    assert_spelled(ell, &["4000000000,1^3999999999", "4000000000, 1, 1^3999999998, 0^5"]);
    assert_spelled(Board::from_rows(&[5, 5, 2]), &["5,5,2", "5^2,2"]);
    assert_rejected::<Board>(&[("1^2,3", "rows grow"), ("2^", "missing"), ("2^0", "empty")]);
    assert_rejected::<Board>(&[(&format!("2,1^{}", usize::MAX), "too many rows")]);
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
        text in "[\\[({]?([0-9]{1,2}[,x× .^-]){0,3}[0-9]{0,2}[\\])}]?|[.#/]{0,8}|[0-9]{18,21},[0-9]{1,20}|\\PC{0,6}",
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
