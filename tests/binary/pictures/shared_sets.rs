//! The photos and books of `../shared`. The network has learned from the newspaper photos, so the figures
//! for those come from the trainer, and here they only must not get worse.

use std::collections::HashMap;

use super::*;
use crate::shared_data::data;

/// How many pictures of a folder give their labels. The others must have a doubt or an error.
fn rightly_read(folder: &str, labels: &str) -> usize {
    let scratch = data();
    scratch.run(&format!("check data/{folder} --duplicates none --results r.csv"));
    let table = scratch.read(format!("data/{labels}/labels.tsv"));
    let labels: HashMap<_, _> = table.lines().map(|line| line.split_once('\t').unwrap()).collect();
    let is_right = |row: &&HashMap<String, String>| {
        let Some(label) = labels.get(row["file"].rsplit('/').next().unwrap()) else { return false };
        let (givens, rest) = label.split_once('\t').unwrap();
        let regions =
            Layout::from_letters(rest.as_bytes()).map(|layout| layout.to_letters()).unwrap_or_default();
        let is_right = row["puzzle"] == givens && row["regions"] == regions && row["rules"].is_empty();
        assert!(
            is_right || row["verdict"] == "malformed" || row["message"].contains("Please check"),
            "{row:?}"
        );
        is_right
    };
    scratch.table("r.csv").iter().filter(is_right).count()
}

#[test]
#[ignore = "needs ../shared"]
fn the_photos_give_their_labels() {
    assert!(rightly_read("photos-jigsaw", "photos-jigsaw") >= 19);
    assert!(rightly_read("photos-filled", "photos") >= 68);
    assert!(rightly_read("photos", "photos") >= 158);
}

#[test]
#[ignore = "needs Poppler and ../shared"]
fn the_books_give_the_puzzles_of_their_ids() {
    let scratch = data();
    let puzzles = |file: String| {
        scratch.run(&format!("check data/pages/{file} --results r.csv"));
        let fields = |row: &HashMap<String, String>| {
            ["puzzle", "regions", "rules", "verdict", "wrong_solution"].map(|name| row[name].clone())
        };
        scratch.table("r.csv").iter().map(fields).collect::<Vec<_>>()
    };
    for book in ["book-with-answers", "other-sizes"] {
        assert_eq!(puzzles(format!("{book}.pdf")), puzzles(format!("{book}.ids")));
    }
    let (known, read) = (puzzles("killer-and-x.ids".into()), puzzles("killer-and-x.pdf".into()));
    assert!(
        read.len() == 2
            && read[1] == known[1]
            && column(&scratch, "message")[0].contains("cages of a killer")
    );
}
