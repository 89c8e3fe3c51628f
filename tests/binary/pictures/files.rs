//! The kinds of picture file, and what can be wrong with one.

use image::{ImageEncoder, Rgba, RgbaImage};

use super::*;

const FORMATS: [ImageFormat; 6] = [
    ImageFormat::Png,
    ImageFormat::Jpeg,
    ImageFormat::WebP,
    ImageFormat::Gif,
    ImageFormat::Bmp,
    ImageFormat::Tiff,
];

#[test]
fn every_theme_turn_and_file_type_is_read() {
    let face = Face::new(dejavu::sans::regular()).unwrap();
    for (index, line) in unique_lines(12, 1).into_iter().enumerate() {
        let (medium, blank) = [
            (Medium::LightScreen, CellContent::Notes(&face)),
            (Medium::DarkScreen, CellContent::Notes(&face)),
            (Medium::Scan, CellContent::Empty),
        ][index % 3];
        let image = page(&line, Layout::standard(9), medium, blank, index as u64)
            .turned(index as f32 * std::f32::consts::FRAC_PI_2 + 0.02);
        let report = solve(&encode(&image, FORMATS[index / 2]));
        assert!(
            report["puzzle"]["givens"] == line
                && report["puzzle"]["verdict"] == "unique"
                && report["format"] == "photo",
            "{index}: {report}"
        );
    }
}

#[test]
fn faint_hairlines_between_black_walls_are_found() {
    let scratch = Scratch::with(&[("p.boxmap", JIGSAW_MAP)]);
    scratch.write("p.png", include_bytes!("screenshot.png"));
    assert_eq!(scratch.run("solve --json p.png").json()["puzzle"]["givens"], one_line(JIGSAW));
}

#[test]
fn a_printed_fault_is_reported_and_not_repaired() {
    // Several solutions may come of a misread cell, so that verdict needs every cell to be beyond doubt.
    for (start, verdict) in [("66", "invalid"), ("..", "unverified")] {
        let line = format!("{start}{}", &one_line(CLASSIC)[2..]);
        let report = solve(&scan(&line, Layout::standard(9)));
        assert!(report["puzzle"]["givens"] == line && report["puzzle"]["verdict"] == verdict, "{report}");
    }
}

#[test]
fn a_mirrored_picture_is_read_by_its_exif_tag_and_never_without() {
    let image = classic_page().image;
    let mirrored = image::imageops::flip_horizontal(&to_image(&image));
    for orientation in [1, 2, 4, 5, 7] {
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut bytes);
        // One entry: the tag 0x112, with one short value.
        let exif = [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[orientation], &[0; 7]];
        encoder.set_exif_metadata(exif.concat()).unwrap();
        encoder.encode_image(&mirrored).unwrap();
        match orientation {
            1 => assert_refused(&solve(&bytes), "unclear"),
            _ => assert_eq!(solve(&bytes)["puzzle"]["givens"], one_line(CLASSIC), "{orientation}"),
        }
    }
}

#[test]
fn ink_of_any_shade_is_read_on_a_transparent_ground() {
    let page = to_image(&classic_page().image);
    for ink in [0, 255] {
        let cover = |x, y| Rgba([ink, ink, ink, 200u8.saturating_sub(page[(x, y)][0]).saturating_mul(2)]);
        let bytes = file_of(RgbaImage::from_fn(page.width(), page.height(), cover), ImageFormat::Png);
        assert_eq!(solve(&bytes)["puzzle"]["givens"], one_line(CLASSIC), "{ink}");
    }
}

#[test]
fn inverted_cells_and_slanted_digits_are_read() {
    let (line, face) = (one_line(CLASSIC), Face::new(dejavu::sans::oblique()).unwrap());
    let contents: Vec<_> = digits(&line).into_iter().map(|digit| printed(&face, digit)).collect();
    let mut page =
        DrawnPage::draw(&contents, Layout::standard(9), Medium::LightScreen, 56.0, &mut Rng::new(3));
    for cell in [0, 1, 2, 40, 80] {
        change_cell(&mut page, cell, |shade| 255.0 - 0.8 * shade);
    }
    assert_eq!(solve(&bitmap(&page.image))["puzzle"]["givens"], line);
}

#[test]
fn candidates_in_the_middle_of_a_cell_are_blanks() {
    let (line, face) = (one_line(CLASSIC), sans());
    let contents: Vec<_> = digits(&line).into_iter().map(|digit| printed(&face, digit)).collect();
    let mut page = DrawnPage::draw(&contents, Layout::standard(9), Medium::Print, 80.0, &mut Rng::new(2));
    let five = face.glyph(5).halved();
    for cell in (0..81).filter(|&cell| &line[cell..=cell] == ".") {
        let corner = page.mesh.cell(cell).at(0.28, 0.28);
        for (index, ink) in five.pixels.iter().enumerate() {
            let (x, y) = (corner.x as usize + index % five.width, corner.y as usize + index / five.width);
            page.image.pixels[y * page.image.width + x] *= 1.0 - ink;
        }
    }
    assert_eq!(solve(&bitmap(&page.image))["puzzle"]["givens"], line);
}

#[test]
fn every_page_of_a_tiff_is_read_and_an_animation_is_refused() {
    let lines = unique_lines(3, 2);
    let pages: Vec<_> =
        lines.iter().map(|line| to_image(&plain_page(line, Layout::standard(9)).image)).collect();
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut tiff = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
    for page in &pages {
        tiff.write_image::<tiff::encoder::colortype::Gray8>(page.width(), page.height(), page).unwrap();
    }
    let scratch = Scratch::new();
    let bytes = bytes.into_inner();
    assert_eq!(problems(&solve(&bytes[..bytes.len() - 40])), ["3:malformed"]);
    scratch.write("p.tif", bytes);
    assert_eq!(scratch.run("check p.tif --results r.csv").code, 0);
    assert_eq!(
        (column(&scratch, "puzzle"), column(&scratch, "page")),
        (lines, ["1", "2", "3"].map(String::from).into())
    );
    assert_refused(&scratch.run("SUDOKUD_MAX_PAGES=2 solve --json p.tif").json(), "max_pages");

    let mut bytes = Vec::new();
    let frames =
        [0, 255].map(|shade| image::Frame::new(RgbaImage::from_pixel(9, 9, Rgba([shade, 0, 0, 255]))));
    image::codecs::gif::GifEncoder::new(&mut bytes).encode_frames(frames).unwrap();
    assert_refused(&solve(&bytes), "animation");
}

#[test]
fn a_picture_with_no_grid_is_refused_and_a_text_is_no_picture() {
    let mut rng = Rng::new(1);
    for (width, height) in [(1, 1), (3000, 2), (400, 300)] {
        assert_refused(
            &solve(&bitmap(&Gray::from_fn(width, height, |_, _| rng.below(256) as f32))),
            "No Sudoku grid",
        );
    }
    for id in ["BM", "GIF8", "II*"] {
        assert_eq!(solve(format!("{id} {}", one_line(CLASSIC)).as_bytes())["format"], "lines");
    }
}

#[test]
fn damaged_and_oversized_pictures_get_clear_errors() {
    let image = classic_page().image;
    for format in FORMATS {
        let bytes = encode(&image, format);
        assert_refused(&solve(&bytes[..bytes.len() * 9 / 10]), "cut short");
    }
    let scratch = Scratch::new();
    scratch.write("p", encode(&Gray::from_fn(1100, 1000, |x, _| x as f32), ImageFormat::Png));
    assert_refused(
        &scratch.run("SUDOKUD_MAX_PHOTO_MEGAPIXELS=1 solve --json p").json(),
        "max_photo_megapixels",
    );
    assert_refused(&scratch.run("SUDOKUD_MAX_PHOTO_SIZE=600 solve --json p").json(), "max_photo_size");
    assert_eq!(scratch.run("RUNTIME=0.0001 solve --json p").json()["puzzle"]["verdict"], "timeout");
}

#[test]
fn a_long_thin_picture_is_refused_by_its_header() {
    for (width, height) in [(70_000, 1), (1, 70_000)] {
        let whole = file_of(GrayImage::new(width, height), ImageFormat::Png);
        // Without its pixels, it can only have been refused before they were decoded.
        let pixels_start = whole.windows(4).position(|it| it == b"IDAT").unwrap() + 4;
        assert_refused(&solve(&whole[..pixels_start]), "a side of over 65535 pixels");
    }
}
