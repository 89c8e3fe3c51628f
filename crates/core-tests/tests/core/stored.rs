//! The public types, stored with serde and read back.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use sudokud_core::{Candidates, Difficulty, ExtraRule, Grid, Puzzle, Solver};

fn stored<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(value: T) -> serde_json::Value {
    let json = serde_json::to_value(&value).unwrap();
    assert_eq!(serde_json::from_value::<T>(json.clone()).unwrap(), value);
    json
}

#[test]
fn data_comes_back_as_it_was() {
    let (solver, text) = (Solver::new(), "1..4.4.2.1..4..1,,killer=5:r1c2r1c3");
    let puzzle: Puzzle = text.parse().unwrap();
    assert_eq!(stored(puzzle.clone()), text);
    assert_eq!(stored(solver.solve(&puzzle).unwrap()), "1234341221434321");
    assert_eq!(stored(puzzle.symmetry()), "none");
    assert_eq!(
        stored(solver.rate(&puzzle).unwrap()),
        json!({"difficulty": 1.0, "technique": "hidden_single_in_box"})
    );
    assert!(stored(solver.explain(&puzzle).unwrap())["steps"][0]["actions"][0]["place"].is_object());
    assert_eq!(stored(solver.spare_clues(&puzzle).unwrap())["rules"], json!(["killer=5:r1c2r1c3"]));
    assert_eq!(stored(solver.candidates(&"1...".parse().unwrap()).unwrap()), "1 2 2 1");
    assert_eq!(
        stored(solver.mend(&"1..1.4.2.1..4..1".parse().unwrap(), None))["mends"][0]["kind"],
        "other_digit"
    );
}

#[test]
fn damaged_data_is_refused() {
    fn is_refused<T: DeserializeOwned>(json: serde_json::Value) -> bool {
        serde_json::from_value::<T>(json).is_err()
    }
    assert!(is_refused::<Puzzle>(json!("1...,,killer:r9c9")) && is_refused::<Grid>(json!("5...")));
    assert!(is_refused::<Candidates>(json!("1 2 3 4")) && is_refused::<Difficulty>(json!(11)));
    assert!(is_refused::<ExtraRule>(json!("diagonal windoku")));
}
