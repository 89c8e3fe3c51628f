//! Boxes and jigsaw regions, from thick lines or from colours.

use image::{Rgb, RgbImage};
use sudokud_core::grid::{Alphabet, BoxShape};
use sudokud_photo::classes::SYMBOLS;

use super::*;

fn jigsaw_layout() -> Layout {
    Layout::from_letters(one_line(JIGSAW_MAP).as_bytes()).unwrap()
}

/// Connected regions that fit the solution. Cells with the same digit trade their regions.
fn random_jigsaw(solution: &[u8], rng: &mut Rng) -> Layout {
    let mut letters = Layout::standard(solution.len().isqrt()).to_letters().into_bytes();
    for _ in 0..20_000 {
        let (one, other) = (rng.below(letters.len()), rng.below(letters.len()));
        if solution[one] == solution[other] {
            letters.swap(one, other);
            if !Layout::from_letters(&letters).unwrap().split_regions().is_empty() {
                letters.swap(one, other);
            }
        }
    }
    Layout::from_letters(&letters).unwrap()
}

/// The page has no thick lines inside its border.
fn coloured(line: &str, layout: &Layout) -> Vec<u8> {
    let page = plain_page(line, &Layout::latin(layout.size()));
    let (first, pitch, size) = (page.mesh.corner(0, 0).x, page.mesh.pitch(), layout.size());
    let pixel = |x: u32, y: u32| {
        let [column, row] = [x, y].map(|at| (((at as f32 - first) / pitch) as usize).min(size - 1));
        let region = layout.regions()[row * size + column];
        let shade = page.image.pixels[y as usize * page.image.width + x as usize];
        Rgb([1.0 - 0.15 * f32::from(region % 3), 0.9, 1.0 - 0.15 * f32::from(region / 3)]
            .map(|part| (part * shade) as u8))
    };
    file_of(RgbImage::from_fn(page.image.width as u32, page.image.height as u32, pixel), ImageFormat::Bmp)
}

#[test]
fn generated_jigsaws_are_read_from_lines_and_from_colours() {
    for seed in 0..16 {
        let (mut rng, size) = (Rng::new(seed), [9, 9, 6, 8][seed as usize / 4]);
        let solution = sample::full_grid(size, &mut rng);
        let layout = random_jigsaw(&solution, &mut rng);
        let line = grid::to_line(&sample::keep_clues(&solution, size * size / 2, &mut rng));
        let bytes = match [Medium::Scan, Medium::DarkScreen, Medium::Print].get(seed as usize % 4) {
            Some(&medium) => bitmap(
                &page(&line, &layout, medium, CellContent::Empty, seed).turned(0.03 + seed as f32 * 1.57),
            ),
            None => coloured(&line, &layout),
        };
        let puzzle = &solve(&bytes)["puzzle"];
        assert!(
            !layout.is_standard() && puzzle["givens"] == line && puzzle["regions"] == layout.to_letters(),
            "{seed}: {puzzle}"
        );
    }
}

/// The first cell of the top row that has a wall on its right.
fn cell_at_a_wall() -> usize {
    jigsaw_layout().regions().windows(2).position(|pair| pair[0] != pair[1]).unwrap()
}

pub fn jigsaw_with_a_faint_wall() -> Vec<u8> {
    let mut page = plain_page(&one_line(JIGSAW), &jigsaw_layout());
    change_area(&mut page, cell_at_a_wall(), [0.9, 0.08], [1.1, 0.92], |shade| 0.3 * shade + 0.7 * 255.0);
    encode(&page.image, ImageFormat::Png)
}

#[test]
fn a_faint_wall_is_mended_and_named() {
    let (report, cell) = (solve(&jigsaw_with_a_faint_wall()), cell_at_a_wall());
    assert_eq!(report["puzzle"]["regions"], jigsaw_layout().to_letters());
    assert_eq!(
        (problems(&report), &report["problems"][0]["walls"]),
        (vec!["1:please_check".into()], &serde_json::json!([[cell, cell + 1]]))
    );
    assert!(message(&report, 0).contains(&format!(
        "between r1c{} and r1c{} (read as a wall)",
        cell + 1,
        cell + 2
    )));
}

#[test]
fn a_misprinted_map_is_refused_and_a_map_beside_the_picture_wins() {
    // Two cells trade their regions, so that neither touches its own.
    let mut letters = one_line(JIGSAW_MAP).into_bytes();
    letters.swap(0, 80);
    let scratch = Scratch::new();
    scratch.write("inbox/j.png", scan(&one_line(JIGSAW), &Layout::from_letters(&letters).unwrap()));
    assert_refused(&scratch.run("solve --json inbox/j.png").json(), "9 regions of 9 cells");
    assert!(scratch.run("solve inbox/j.png").stdout.contains(JIGSAW));

    scratch.write("inbox/j.boxmap", JIGSAW_MAP);
    assert_eq!(scratch.run("--once --strict").code, 0);
    let page = scratch.read("outbox/j.png.report.html");
    assert!(page.contains("data:image/jpeg;base64,/9j/") && page.contains("The solution"));
}

#[test]
fn other_sizes_are_read_with_their_boxes_and_their_symbols() {
    let (upper, lower, hex) =
        (Alphabet::PLAIN, Alphabet::Digits { lowercase: true }, Alphabet::FromZero { lowercase: false });
    let cases = [
        ("2x2", upper),
        ("2x3", upper),
        ("3x2", upper),
        ("2x4", upper),
        ("4x2", upper),
        ("3x4", Alphabet::Numbers),
        ("4x3", Alphabet::Letters { lowercase: false }),
        ("4x4", upper),
        ("4x4", lower),
        ("4x4", hex),
        ("4x4", Alphabet::Numbers),
    ];
    let (face, mut rng) = (sans(), Rng::new(1));
    for (name, alphabet) in cases {
        let shape = BoxShape::from_name(name).unwrap();
        let (size, is_tall) = (shape.area(), shape.height > shape.width);
        let wide = sample::keep_clues(&sample::full_grid(size, &mut rng), size * size * 2 / 3, &mut rng);
        let givens: Vec<u8> = (0..size * size)
            .map(|cell| wide[if is_tall { cell % size * size + cell / size } else { cell }])
            .collect();
        let symbol =
            |&digit: &u8| SYMBOLS.iter().position(|&symbol| symbol == alphabet.spell(digit)).unwrap() as u8;
        let contents: Vec<_> = givens.iter().map(|digit| printed(&face, symbol(digit))).collect();
        let report = solve(&bitmap(
            &DrawnPage::draw(&contents, &Layout::boxes(shape), Medium::Print, 40.0, &mut rng).image,
        ));
        assert!(
            report["puzzle"]["givens"] == grid::to_line(&givens) && report["boxes"] == name,
            "{name} {alphabet:?}: {report}"
        );
    }
}

#[test]
fn a_stray_wall_in_a_grid_with_no_boxes_is_named() {
    let mut page = plain_page(&grid::to_line(&sample::full_grid(5, &mut Rng::new(1))), &Layout::latin(5));
    for cell in [0, 6, 12, 18] {
        change_area(&mut page, cell, [0.94, 0.0], [1.06, 1.0], |_| 0.0);
    }
    let report = solve(&bitmap(&page.image));
    assert!(report["problems"].to_string().contains("between r1c1 and r1c2 (read as no wall)"), "{report}");
}

#[test]
fn the_size_setting_holds_for_a_picture() {
    let scratch = Scratch::new();
    scratch.write("p", bitmap(&classic_page().image));
    assert_refused(&scratch.run("solve --json --size 6 p").json(), "only 6x6");
}
