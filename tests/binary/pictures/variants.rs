//! What a grid may show besides its givens: handwriting, and the marks of a variant.

use sudokud_photo::classes::Decoration;

use super::*;

/// It has several solutions as a classic puzzle.
fn loose_line() -> String {
    format!("{}{}", ".".repeat(18), &one_line(CLASSIC)[18..])
}

fn decorated(line: &str, decoration: impl Fn(usize) -> Decoration) -> Vec<u8> {
    let face = sans();
    let contents: Vec<_> = digits(line).into_iter().map(|digit| printed(&face, digit)).collect();
    let decorations: Vec<_> = (0..81).map(decoration).collect();
    let page = DrawnPage::decorated(
        &contents,
        Some((&decorations, &face)),
        Layout::standard(9),
        Medium::Print,
        56.0,
        &mut Rng::new(1),
    );
    bitmap(&page.image)
}

fn shaded(line: &str, is_shaded: impl Fn(usize, usize) -> bool) -> Vec<u8> {
    let mut page = plain_page(line, Layout::standard(9));
    for cell in (0..81).filter(|cell| is_shaded(cell / 9, cell % 9)) {
        change_cell(&mut page, cell, |shade| 0.88 * shade);
    }
    bitmap(&page.image)
}

#[test]
fn handwriting_is_left_out_and_named() {
    let mut right = 0;
    for (seed, line) in (0..).zip(unique_lines(8, 5)) {
        let (face, mut rng, solution) = (sans(), Rng::new(seed), digits(&solution_of(&line)));
        let hands: Vec<_> = (0..41).map(|_| Face::handwritten(&mut rng)).collect();
        let content = |(cell, digit): (usize, u8)| match digit {
            0 if cell % 2 == 0 => CellContent::Written(&hands[cell / 2], solution[cell]),
            digit => printed(&face, digit),
        };
        let contents: Vec<_> = digits(&line).into_iter().enumerate().map(content).collect();
        let report = solve(&bitmap(
            &DrawnPage::draw(&contents, Layout::standard(9), Medium::Scan, 56.0, &mut rng).image,
        ));
        let first = grid::cell_name((0..81).step_by(2).find(|&cell| &line[cell..=cell] == ".").unwrap(), 9);
        let is_said =
            report["problems"].to_string().contains(&format!("Handwriting was left out in {first},"));
        let read = report["puzzle"]["reading"].as_str().unwrap();
        let wrong: Vec<usize> = (0..81).filter(|&cell| read[cell..=cell] != line[cell..=cell]).collect();
        let is_doubted = |&cell: &usize| {
            report["problems"].to_string().contains(&format!("{} (re", grid::cell_name(cell, 9)))
        };
        assert!(is_said && wrong.iter().all(is_doubted), "{report}");
        right += usize::from(wrong.is_empty());
    }
    assert!(right >= 7, "{right}");
}

#[test]
fn shading_and_diagonal_lines_become_rules() {
    // Givens in one row fit any of these rules.
    let line = format!("123456789{}", ".".repeat(72));
    let is_on_diagonal = |row: usize, column: usize| row == column || row + column == 8;
    let lined = |cell: usize| {
        if is_on_diagonal(cell / 9, cell % 9) { Decoration::Diagonal } else { Decoration::None }
    };
    for (bytes, rule) in [
        (shaded(&line, is_on_diagonal), "diagonal"),
        (decorated(&line, lined), "diagonal"),
        (shaded(&line, |row, column| row + column == 8), "risingdiagonal"),
        (shaded(&line, |row, column| row % 4 != 0 && column % 4 != 0), "windoku"),
    ] {
        let report = solve(&bytes);
        assert!(
            report["rules"] == serde_json::json!([rule]) && report["puzzle"]["givens"] == line,
            "{report}"
        );
    }
    let ornament = solve(&shaded(&one_line(CLASSIC), is_on_diagonal));
    assert!(
        ornament["puzzle"]["verdict"] == "unverified" && problems(&ornament) == ["1:possible_variant"],
        "{ornament}"
    );
}

#[test]
fn other_marks_are_named() {
    let in_some_cells =
        |decoration| move |cell: usize| if cell % 7 == 3 { decoration } else { Decoration::None };
    assert_refused(&solve(&decorated(&".".repeat(81), |_| Decoration::Cage)), "cages of a killer");
    assert_refused(&solve(&decorated(&loose_line(), |_| Decoration::Cage)), "cages of a killer");
    assert_refused(&solve(&decorated(&loose_line(), in_some_cells(Decoration::Line))), "thermometers");
    let solved = solve(&decorated(&one_line(CLASSIC), in_some_cells(Decoration::Line)));
    assert!(problems(&solved).contains(&"1:possible_variant".into()), "{solved}");
    let even = solve(&shaded(&loose_line(), |row, column| (row * 5 + column * 3) % 7 < 2));
    assert!(even["problems"].to_string().contains("shaded cells"), "{even}");

    let mut dotted = plain_page(&loose_line(), Layout::standard(9));
    [0, 4, 12, 15]
        .into_iter()
        .for_each(|cell| change_area(&mut dotted, cell, [0.9, 0.4], [1.1, 0.6], |_| 0.0));
    assert_refused(&solve(&bitmap(&dotted.image)), "dots or signs");
}

#[test]
fn a_killer_is_checked_with_the_cages_beside_its_picture() {
    let rows: String = ('A'..='I').map(|cage| format!("{}\n", cage.to_string().repeat(9))).collect();
    let scratch =
        Scratch::with(&[("k.cages.txt", &format!("{rows}A=45 B=45 C=45 D=45 E=45 F=45 G=45 H=45 I=45"))]);
    scratch.write("k.bmp", decorated(&".".repeat(81), |_| Decoration::Cage));
    let report = scratch.run("solve --json k.bmp").json();
    assert!(report["rules"][0] == "killer" && report["puzzle"]["givens"] == ".".repeat(81), "{report}");
}

#[test]
fn overlapping_grids_are_not_taken_for_classic_ones() {
    let one = classic_page();
    let (step, side) = (6 * one.mesh.pitch().round() as usize, one.image.width);
    for (count, corners) in [(2, &[(0, 0), (1, 1)][..]), (3, &[(0, 0), (0, 2), (1, 1), (2, 0), (2, 2)])] {
        let full = side + (count - 1) * step;
        let image = Gray::from_fn(full, full, |x, y| {
            let shade = |&(row, column): &(usize, usize)| {
                let (x, y) = (x.checked_sub(column * step)?, y.checked_sub(row * step)?);
                (x < side && y < side).then(|| one.image.pixels[y * side + x])
            };
            corners.iter().filter_map(shade).fold(one.image.pixels[0], f32::min)
        });
        let report = solve(&bitmap(&image));
        assert!(
            report["counts"]["malformed"] == report["counts"]["puzzles"]
                && message(&report, 0).contains("samurai"),
            "{report}"
        );
    }
}

/// The classic puzzle, with the digits of some cells in blue.
fn with_blue_digits(line: &str, blue: &[usize]) -> Vec<u8> {
    let page = plain_page(line, Layout::standard(9));
    let mut picture = DynamicImage::from(to_image(&page.image)).into_rgb8();
    for &cell in blue {
        let [from, to] = [0.12, 0.88].map(|share| page.mesh.cell(cell).at(share, share));
        for (x, y) in
            (from.x as u32..to.x as u32).flat_map(|x| (from.y as u32..to.y as u32).map(move |y| (x, y)))
        {
            let pixel = picture.get_pixel_mut(x, y);
            pixel[2] = pixel[2].max(200);
        }
    }
    file_of(picture, ImageFormat::Bmp)
}

#[test]
fn a_player_s_digits_in_another_colour_do_not_make_a_puzzle_unique() {
    let classic = one_line(CLASSIC);
    let givens: Vec<_> = (0..81).filter(|&cell| &classic[cell..=cell] != ".").collect();
    let played: Vec<_> = givens.iter().copied().filter(|&cell| cell < 18).collect();
    let scratch = Scratch::with(&[("bank.txt", "old")]);
    scratch.write("p.bmp", with_blue_digits(&classic, &played));
    let report = scratch.run("solve --json p.bmp").json();
    assert!(
        report["puzzle"]["verdict"] == "unverified"
            && report["problems"][0]["cells"] == serde_json::json!(played),
        "{report}"
    );
    assert_eq!((scratch.run("export p.bmp -o bank.txt").code, scratch.read("bank.txt")), (1, "old".into()));

    // A puzzle may be printed in any one colour.
    let all_blue = solve(&with_blue_digits(&classic, &givens));
    assert!(all_blue["status"] == "ok" && problems(&all_blue).is_empty(), "{all_blue}");
}
