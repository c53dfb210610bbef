use std::fmt::Debug;

use impartial::games::sum::Side;
use impartial::games::{Octal, Period, Subtraction, chomp, cram, divisor, ferguson, heaps};
use impartial::{Nimber, Outcome};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::parse;

fn assert_stored_as<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, json: &str) {
    assert_eq!(serde_json::to_string(&value).unwrap(), json);
    assert_eq!(serde_json::from_str::<T>(json).unwrap(), value);
}

#[test]
fn the_stored_forms_stay_the_same() {
    assert_stored_as(parse::<chomp::Board>("8,5,1"), r#""8,5,1""#);
    assert_stored_as(parse::<ferguson::Boxes>("5,7"), r#""5,7""#);
    assert_stored_as(parse::<divisor::Numbers>("[7]"), r#""{7}""#);
    assert_stored_as(parse::<cram::Grid>(".#"), r#"".#""#);
    assert_stored_as(heaps::Heaps::new([3, 0]), r#""3,0""#);
    assert_stored_as(Octal::kayles(), r#""0.77""#);
    assert_stored_as(
        Side::<_, u32>::Left(chomp::Bite { row: 4, column: 9 }),
        r#"{"Left":{"row":4,"column":9}}"#,
    );
    assert_stored_as((Outcome::Draw, Nimber::new(u64::MAX)), r#"["Draw",18446744073709551615]"#);
    assert_stored_as(Period { preperiod: 71, period: 12 }, r#"{"preperiod":71,"period":12}"#);
}

#[test]
fn reading_validates_as_the_constructors_do() {
    fn cause<T: DeserializeOwned + Debug>(json: &str) -> String {
        serde_json::from_str::<T>(json).unwrap_err().to_string()
    }
    assert!(cause::<chomp::Board>(r#""1,2""#).contains("rows grow"));
    assert!(cause::<ferguson::Boxes>(r#""0,2""#).contains("empty box"));
    assert!(cause::<divisor::Numbers>(r#""{0}""#).contains("start at 1"));
    assert!(cause::<cram::Grid>(r#""20x20""#).contains("128"));
    assert!(cause::<Subtraction>(r#""{0}""#).contains("no move"));
}
