//! Decodes image files into pictures of a workable size, and encodes a picture for a report.
//!
//! A damaged or oversized file gives an error, never a panic or a partly grey picture.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::pnm::PnmDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::error::PhotoError;
use crate::gray::{Gray, quantile};
use crate::picture::Picture;
use crate::tiff_pages;

/// Larger pictures are shrunk, by a whole factor, to at most this many pixels.
const WORKING_PIXELS: usize = 4_000_000;

/// No JPEG can be longer. Decoders keep some rows at several times their size, so a long, thin picture would
/// take far more memory than its pixels do.
const MAX_SIDE: u32 = 65_535;

/// How large a picture is once it is decoded.
#[derive(Clone, Copy, Default)]
pub struct DecodedSize {
    pub pixels: u64,
    pub bytes: u64,
}

impl DecodedSize {
    /// What a file says of itself. It is 0 if that cannot be told, or is past the limit: such a picture is
    /// refused before it takes any memory.
    pub fn of(bytes: &[u8], max_megapixels: u64) -> Self {
        let read = || {
            let decoder =
                ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_decoder().ok()?;
            let (width, height) = decoder.dimensions();
            (width.max(height) <= MAX_SIDE)
                .then(|| Self { pixels: u64::from(width) * u64::from(height), bytes: decoder.total_bytes() })
        };
        let size = std::panic::catch_unwind(read).ok().flatten();
        size.filter(|size| size.pixels <= max_megapixels * 1_000_000).unwrap_or_default()
    }

    /// About the most memory that the picture takes while it is decoded and read.
    pub fn memory(self, file_bytes: u64) -> u64 {
        (8 << 20)
            + file_bytes
            + self.bytes
            + self.bytes.max(4 * self.pixels)
            + 14 * self.pixels.min(WORKING_PIXELS as u64)
    }
}

pub fn decode(bytes: &[u8], max_megapixels: u64) -> Result<Picture, PhotoError> {
    if let Some(page) = rendered_page(bytes) {
        return Ok(page);
    }
    // A decoder may panic on a damaged file; that is the file's fault, not the job's.
    let image = std::panic::catch_unwind(|| decode_colour(bytes, max_megapixels))
        .unwrap_or_else(|_| Err(PhotoError::damaged("it makes no sense")))?;
    let width = image.width() as usize;
    Ok(match image {
        DynamicImage::ImageLuma8(image) => shrink(image.as_chunks().0, width, |[grey]| [grey; 3]),
        DynamicImage::ImageRgb8(image) => shrink(image.as_chunks().0, width, |pixel| pixel),
        image => {
            let image = image.into_rgba8();
            let ground = ground_for(image.as_chunks().0);
            shrink(image.as_chunks().0, width, |[red, green, blue, alpha]| {
                let cover = |part: u8| u32::from(part) * u32::from(alpha) + ground * u32::from(255 - alpha);
                [red, green, blue].map(|part| (cover(part) / 255) as u8)
            })
        }
    })
}

/// A page from Poppler is a header and plain pixels, and so large that a copy of those takes long.
fn rendered_page(bytes: &[u8]) -> Option<Picture> {
    let (rest, header) = PnmDecoder::new(bytes.starts_with(b"P6").then_some(bytes)?).ok()?.into_inner();
    let (pixels, width) = (rest.as_chunks().0, header.width() as usize);
    let is_whole = !pixels.is_empty() && pixels.len() == width * header.height() as usize;
    is_whole.then(|| shrink(pixels, width, |pixel| pixel))
}

/// The shade to show through transparent pixels: black behind light ink, and white behind dark.
fn ground_for(pixels: &[[u8; 4]]) -> u32 {
    let lightness = |&[_, green, _, alpha]: &[u8; 4]| (i64::from(green) - 160) * i64::from(alpha);
    let is_mostly_clear = 2 * pixels.iter().filter(|[.., alpha]| *alpha < 128).count() > pixels.len();
    if is_mostly_clear && pixels.iter().map(lightness).sum::<i64>() > 0 { 0 } else { 255 }
}

fn shrink<const N: usize>(pixels: &[[u8; N]], width: usize, rgb: impl Fn([u8; N]) -> [u8; 3]) -> Picture {
    let height = pixels.len() / width;
    let step =
        (1..).find(|step| width.div_ceil(*step) * height.div_ceil(*step) <= WORKING_PIXELS).unwrap_or(1);
    let empty = |step: usize| {
        let (width, height) = (width.div_ceil(step), height.div_ceil(step));
        Gray { width, height, pixels: Vec::with_capacity(width * height) }
    };
    let (mut gray, mut tints) = (empty(step), [empty(2 * step), empty(2 * step)]);
    for (y, rows) in pixels.chunks(width * step).enumerate() {
        // The rows are added up first, since that is quick in vectors.
        let mut columns = vec![[0u32; 3]; width];
        for row in rows.chunks(width) {
            for (sum, pixel) in columns.iter_mut().zip(row.iter().map(|&pixel| rgb(pixel))) {
                *sum = [0, 1, 2].map(|part| sum[part] + u32::from(pixel[part]));
            }
        }
        let lines = rows.len() / width;
        for (x, block) in columns.chunks(step).enumerate() {
            let sum = block.iter().fold([0; 3], |sum, column| [0, 1, 2].map(|part| sum[part] + column[part]));
            let share = 1.0 / (lines * block.len()) as f32;
            let [red, green, blue] = sum.map(|part| part as f32 * share);
            let shade = 0.3 * red + 0.59 * green + 0.11 * blue;
            gray.pixels.push(shade);
            if x % 2 == 0 && y % 2 == 0 {
                tints[0].pixels.push(red - shade);
                tints[1].pixels.push(blue - shade);
            }
        }
    }
    Picture { gray, tints }
}

fn decode_colour(bytes: &[u8], max_megapixels: u64) -> Result<DynamicImage, PhotoError> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(PhotoError::damaged)?;
    let format = reader.format();
    let mut decoder = reader.into_decoder().map_err(refusal)?;
    let (width, height) = decoder.dimensions();
    match u64::from(width) * u64::from(height) {
        0 => return Err(PhotoError::damaged("it has no pixels")),
        pixels if pixels > max_megapixels * 1_000_000 => return Err(PhotoError::TooLarge(max_megapixels)),
        _ if width.max(height) > MAX_SIDE => return Err(PhotoError::TooLong(MAX_SIDE)),
        _ if tiff_pages::has_reversed_bits(bytes) => {
            return Err(PhotoError::Unsupported("a TIFF with the fill order of a fax".into()));
        }
        _ if !is_whole(bytes, format) => return Err(PhotoError::damaged("its end is missing")),
        _ if is_animated(bytes) => return Err(PhotoError::Animated),
        _ => {}
    }
    // The EXIF tag is too often wrong about turns, so the digits tell those. They cannot tell a mirror image.
    let is_mirrored = matches!(
        decoder.orientation(),
        Ok(Orientation::FlipHorizontal
            | Orientation::FlipVertical
            | Orientation::Rotate90FlipH
            | Orientation::Rotate270FlipH)
    );
    let mut image = DynamicImage::from_decoder(decoder).map_err(refusal)?;
    if is_mirrored {
        image.apply_orientation(Orientation::FlipHorizontal);
    }
    Ok(image)
}

fn refusal(error: ImageError) -> PhotoError {
    match error {
        ImageError::Unsupported(error) => {
            PhotoError::Unsupported(error.to_string().chars().take(200).collect())
        }
        _ => PhotoError::damaged(error),
    }
}

/// Only the first frame would be decoded, and the others may show other puzzles.
fn is_animated(bytes: &[u8]) -> bool {
    let has_second_frame = |gif: GifDecoder<_>| gif.into_frames().nth(1).is_some_and(|frame| frame.is_ok());
    GifDecoder::new(Cursor::new(bytes)).is_ok_and(has_second_frame)
        || PngDecoder::new(Cursor::new(bytes)).and_then(|png| png.is_apng()).unwrap_or(false)
        || WebPDecoder::new(Cursor::new(bytes)).is_ok_and(|webp| webp.has_animation())
}

/// Whether the file has its end. The decoders would silently fill a missing part with grey.
fn is_whole(bytes: &[u8], format: Option<ImageFormat>) -> bool {
    match format {
        Some(ImageFormat::Jpeg) => {
            // The end marker must follow the picture's own scan, not a thumbnail's.
            let mut at = 2;
            while let Some(&[0xff, marker, high, low]) =
                bytes.get(at..at + 4).filter(|segment| segment[1] != 0xda)
            {
                at += if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
            }
            bytes.get(at..).is_some_and(|scans| memchr::memmem::find(scans, b"\xff\xd9").is_some())
        }
        Some(ImageFormat::WebP) => bytes
            .get(4..8)
            .and_then(|len| len.try_into().ok())
            .is_some_and(|len| u32::from_le_bytes(len) as usize + 7 <= bytes.len()),
        _ => true,
    }
}

/// Encodes a picture for a report, with its contrast stretched.
pub fn to_jpeg(picture: &Gray) -> Vec<u8> {
    let mut sorted = picture.pixels.clone();
    let (dark, light) = (quantile(&mut sorted, 0.002), quantile(&mut sorted, 0.99));
    let pixels: Vec<u8> = picture
        .pixels
        .iter()
        .map(|pixel| (15.0 + (pixel - dark) * 235.0 / (light - dark).max(40.0)) as u8)
        .collect();
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 80);
    // Writing to memory cannot fail, and the sizes match.
    let _ =
        encoder.encode(&pixels, picture.width as u32, picture.height as u32, image::ExtendedColorType::L8);
    jpeg
}
