//! Pictures with several grids.

use super::*;

fn classic(line: &str) -> Gray {
    plain_page(line, Layout::standard(9)).image
}

#[test]
fn every_grid_is_read_in_reading_order_however_the_page_is_turned() {
    let lines = unique_lines(5, 3);
    let upright = to_image(&sheet(&lines.iter().map(|line| classic(line)).collect::<Vec<_>>(), 3));
    let scratch = Scratch::new();
    for image in [image::imageops::rotate90(&upright), image::imageops::rotate180(&upright), upright] {
        scratch.write("p", file_of(image, ImageFormat::Bmp));
        assert_eq!(scratch.run("check --strict p --results r.csv").code, 0);
        assert_eq!(
            (column(&scratch, "puzzle"), column(&scratch, "line").concat()),
            (lines.clone(), "12345".into())
        );
    }
}

#[test]
fn a_grid_that_is_cut_off_leaves_a_lone_puzzle_with_a_warning() {
    let report = solve(&doubtful_scan(&one_line(CLASSIC)));
    assert!(report["puzzle"]["givens"] == one_line(CLASSIC) && report["status"] == "ok", "{report}");
    assert!(
        problems(&report) == ["1:please_check"] && message(&report, 0).contains("at the bottom"),
        "{report}"
    );
}

#[test]
fn a_grid_that_cannot_be_read_fails_the_picture_at_its_place() {
    let mut smudged = classic_page();
    let mut rng = Rng::new(1);
    for cell in (0..81).step_by(3) {
        for _ in 0..9 {
            let [x, y] = [0; 2].map(|_| 0.2 + rng.below(45) as f32 / 100.0);
            change_area(&mut smudged, cell, [x, y], [x + 0.15, y + 0.15], |shade| 255.0 - shade);
        }
    }
    let report = solve(&bitmap(&sheet(&[classic(&unique_lines(1, 4)[0]), smudged.image], 2)));
    assert!(
        report["status"] == "error"
            && report["counts"]["unique"] == 1
            && problems(&report)[0] == "2:malformed",
        "{report}"
    );
}

#[test]
fn an_answer_beside_its_puzzle_is_checked_and_yesterdays_is_passed_over() {
    let lines = unique_lines(2, 6);
    let with = |answer: &str| solve(&bitmap(&sheet(&[classic(&lines[0]), classic(answer).halved()], 2)));
    let right = solution_of(&lines[0]);
    assert_eq!((problems(&with(&right)).len(), &with(&right)["counts"]["puzzles"]), (0, &1.into()));
    let wrong = with(&format!("{}{}", &right[1..2], &right[1..]));
    assert!(problems(&wrong) == ["1:wrong_solution"] && message(&wrong, 0).contains("grid 2"), "{wrong}");
    let other = with(&solution_of(&lines[1]));
    assert!(
        other["puzzle"]["verdict"] == "unique" && message(&other, 0).contains("earlier puzzle"),
        "{other}"
    );
}
