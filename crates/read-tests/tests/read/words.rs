//! What names, captions and sentences mean.

use super::*;

#[test]
fn maps_pair_with_puzzles_by_stem() {
    let map = |name: &str| Stem::of_companion(name.as_ref());
    for puzzle in ["a", "a.txt", "A.csv.gz"] {
        for name in ["a.boxmap", "a_boxmap", "a.boxmap.txt", "A_BoxMap.TXT", "a.cages", "a_cages.txt"] {
            assert_eq!(map(name), Some(Stem::of_puzzle(puzzle.as_ref())), "{puzzle} {name}");
        }
    }
    assert_eq!(map("a.b.boxmap"), Some(Stem::of_puzzle("a.b.txt".as_ref())));
    assert_eq!([map("boxmap.txt"), map("a.boxmap.old.txt"), map("aboxmap")], [None, None, None]);
}

#[test]
fn a_caption_gives_its_number_and_its_grade() {
    let reader = GradeReader { known: vec!["Red Hot".into()], ..GradeReader::default() };
    for (line, number, grade) in [
        ("Puzzle 12 Easy", "12", "Easy"),
        ("No. 7 (very hard)", "7", "very hard"),
        ("#007 – red hot", "007", "red hot"),
        ("Sudoku W3-07  ★★☆", "W3-07", "★★☆"),
        ("12. Level 3", "12", "3"),
        ("Difficulty: spicy", "", "spicy"),
        ("Monday 3 - Tough", "3", "Tough"),
        ("2 stars", "", "2 stars"),
        ("Day 5: Puzzle 15 medium", "15", "medium"),
        ("7 March 2025 · No. 1,007 · medium", "1007", "medium"),
        ("The Big Book of Sudoku 2025, Volume 2", "", ""),
        ("# easy", "", "easy"),
        ("Answer 4", "4", ""),
        ("Easy · 24 clues", "", "Easy"),
        ("Solution on page 9", "", ""),
        ("A hard day", "", ""),
        ("Level up", "", ""),
    ] {
        let found = reader.caption(line);
        let found = (found.number.unwrap_or_default(), found.grade.map(|it| it.text).unwrap_or_default());
        assert_eq!(found, (number.into(), grade.into()), "{line}");
    }
}

#[test]
fn grades_are_the_same_in_any_spelling() {
    for (one, other) in
        [("Very Hard", "very_hard"), ("★★☆", "**"), ("2 stars", "2"), ("3.0", "3"), ("easy.", "Easy")]
    {
        assert!(is_same_grade(one, other), "{one}");
    }
    assert!(!is_same_grade("hard", "very hard") && !is_same_grade("★★", "★★★"));
}

#[test]
fn only_stock_sentences_are_plain_sudoku() {
    for plain in [
        "Normal Sudoku rules apply.",
        "Standard 6x6 sudoku rules apply. Good luck!",
        "Fill the grid so that every row, column and 3x3 box contains the digits 1 to 9.",
        "Normal sudoku rules apply: Place the digits 1-9 once each in every row, column, and 3×3 box.",
        "Digits may not repeat in a row, column or box.",
        "Classic sudoku, no extra rules",
    ] {
        assert!(is_plain_sudoku(plain), "{plain}");
    }
    for other in [
        "Normal sudoku rules do not apply.",
        "Digits may repeat in a box.",
        "Each row must contain the same digit twice.",
        "Place the digits 0 to 8 in each row.",
        "Every box contains a 5 in the cell 5.",
        "No repeats on a diagonal.",
        "No consecutive digits",
        "Normal rules apply. 縦横に同じ数字は入りません",
    ] {
        assert!(!is_plain_sudoku(other), "{other}");
    }
}
