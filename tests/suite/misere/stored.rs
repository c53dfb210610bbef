//! The serde form of quotients and genera.

use impartial::games::heaps::Heaps;
use impartial::games::{Nim, Octal};
use impartial::misere::{Genus, Quotient};
use impartial::{Outcome, Solver};
use proptest::prelude::*;

use super::quotient_to;
use crate::graphs::take;
use crate::support::seeded;

const NIM_TO_3: &str = include_str!("../../data/nim_quotient_v1.json");

fn read(text: &str) -> serde_json::Result<Quotient<Heaps>> {
    serde_json::from_str(text)
}

#[test]
fn the_stored_sample_still_reads() {
    let fresh = quotient_to(Nim, 3).unwrap();
    assert_eq!(serde_json::to_string(&fresh).unwrap(), NIM_TO_3.trim());
    assert_eq!(read(NIM_TO_3).unwrap().to_string(), fresh.to_string());
}

#[test]
fn the_stored_sample_answers_only_for_its_own_game() {
    let (quotient, heaps) = (read(NIM_TO_3).unwrap(), [Heaps::new([3, 2, 1])]);
    assert_eq!(quotient.outcome(&Nim, &heaps), Some(Outcome::Loss));
    assert_eq!(quotient.outcome(&"0.33".parse::<Octal>().unwrap(), &heaps), None);
    assert_eq!(quotient.outcome(&"0.333".parse::<Octal>().unwrap(), &heaps), Some(Outcome::Loss));
    for losses in ["[1]", "[0,1,4]", "[1,4,5]"] {
        let changed = read(&NIM_TO_3.replace("[1,4]", losses)).unwrap();
        assert_eq!(changed.outcome(&Nim, &heaps), None);
    }
}

#[test]
fn a_game_in_the_place_of_another_is_told_apart() {
    let mut game = take(&[1, 2]);
    let quotient = Solver::new(&game).misere_quotient([400]).unwrap();
    assert_eq!(quotient.outcome(&game, [&301]), Some(Outcome::Loss));
    game = take(&[1, 2, 300]);
    assert_eq!(quotient.outcome(&game, [&301]), None);
}

#[test]
fn quotients_and_genera_come_back_as_they_were() {
    let game = Octal::kayles();
    let quotient = quotient_to(&game, 40).unwrap();
    let back = read(&serde_json::to_string(&quotient).unwrap()).unwrap();
    assert_eq!(back.to_string(), quotient.to_string());
    for heaps in (0..=41).map(|size| Heaps::new([size, 9, 12])) {
        assert_eq!(back.outcome(&game, [&heaps]), quotient.outcome(&game, [&heaps]));
    }
    let genus = Solver::new(game).genus(&5.into()).unwrap();
    let text = r#"{"normal":4,"leading":[1],"repeating":[4,6]}"#;
    assert_eq!(serde_json::to_string(&genus).unwrap(), text);
    assert_eq!(serde_json::from_str::<Genus>(text).unwrap(), genus);
}

#[test]
fn damage_is_refused_by_name() {
    for (old, new, cause) in [
        ("\"version\":1", "\"version\":2", "upgrade"),
        ("[1,0,3,2,5,4]", "[1,0,3,2,5]", "differ in length"),
        ("[1,0,3,2,5,4]", "[1,0,3,2,5,6]", "does not have"),
        ("[1,0,3,2,5,4]", "[1,0,3,2,4,5]", "commute"),
        ("[1,0,3,2,5,4]", "[0,1,3,2,5,4]", "out of order"),
        ("[\"2\",2]", "[\"2\",3]", "no position"),
        ("[\"3\",3]", "[\"1\",3]", "twice"),
    ] {
        let error = read(&NIM_TO_3.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn whatever_reads_is_a_monoid(changes in prop::collection::vec((any::<prop::sample::Index>(), b'0'..b'7'), 1..4)) {
        let mut text = NIM_TO_3.as_bytes().to_vec();
        let digits: Vec<_> = (0..text.len()).filter(|&at| text[at].is_ascii_digit()).collect();
        changes.into_iter().for_each(|(at, digit)| text[*at.get(&digits)] = digit);
        if let Ok(quotient) = read(str::from_utf8(&text)?) {
            prop_assert!(quotient.to_string().starts_with("<a,b |"));
            prop_assert_eq!(quotient.generators().count(), 2);
            let all: Vec<_> = quotient.elements().collect();
            prop_assert_eq!(quotient.product(all.iter().copied()), quotient.product(all.iter().rev().copied()));
        }
    }
}
