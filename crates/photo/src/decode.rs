//! Decodes image files into grey pictures of a workable size, and encodes a picture for a report.
//!
//! A damaged or oversized file gives an error, never a panic or a partly grey picture.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::error::PhotoError;
use crate::gray::{Gray, quantile};

/// Larger pictures are shrunk to about this many pixels.
const WORKING_PIXELS: usize = 3_200_000;

fn damaged(error: impl ToString) -> PhotoError {
    PhotoError::Damaged(error.to_string().chars().take(200).collect())
}

/// How many pixels a picture says that it has. It is 0 if that cannot be told.
pub fn pixels(bytes: &[u8]) -> u64 {
    let read = || ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_dimensions().ok();
    let size = std::panic::catch_unwind(read).ok().flatten();
    size.map_or(0, |(width, height)| u64::from(width) * u64::from(height))
}

/// About the most memory that a picture takes while it is decoded and read, apart from its file.
pub fn memory_for(pixels: u64) -> u64 {
    (8 << 20) + 7 * pixels + 12 * pixels.min(WORKING_PIXELS as u64)
}

pub fn decode(bytes: &[u8], max_megapixels: u64) -> Result<Gray, PhotoError> {
    // A decoder may panic on a damaged file; that is the file's fault, not the job's.
    let image = std::panic::catch_unwind(|| decode_colour(bytes, max_megapixels))
        .unwrap_or_else(|_| Err(damaged("it makes no sense")))?;
    let image = match image.color().bytes_per_pixel() == image.color().channel_count() {
        true => image,
        false => DynamicImage::ImageRgba8(image.into_rgba8()),
    };
    let (width, height, channels) =
        (image.width() as usize, image.height() as usize, usize::from(image.color().channel_count()));
    let step =
        (1..).find(|step| width.div_ceil(*step) * height.div_ceil(*step) <= WORKING_PIXELS).unwrap_or(1);
    let luma = |pixel: &[u8]| {
        let grey = if channels < 3 {
            f32::from(pixel[0])
        } else {
            0.3 * f32::from(pixel[0]) + 0.59 * f32::from(pixel[1]) + 0.11 * f32::from(pixel[2])
        };
        // Transparent pixels are taken to be on white paper.
        if channels % 2 == 0 { 255.0 - (255.0 - grey) * f32::from(pixel[channels - 1]) / 255.0 } else { grey }
    };
    Ok(Gray::from_fn(width.div_ceil(step), height.div_ceil(step), |x, y| {
        let (columns, rows) = (x * step..width.min((x + 1) * step), y * step..height.min((y + 1) * step));
        let row = |row: usize| {
            image.as_bytes()[(row * width + columns.start) * channels..(row * width + columns.end) * channels]
                .chunks_exact(channels)
                .map(luma)
                .sum::<f32>()
        };
        rows.clone().map(row).sum::<f32>() / (rows.len() * columns.len()) as f32
    }))
}

fn decode_colour(bytes: &[u8], max_megapixels: u64) -> Result<DynamicImage, PhotoError> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(damaged)?;
    let format = reader.format();
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    match u64::from(width) * u64::from(height) {
        0 => Err(damaged("it has no pixels")),
        pixels if pixels > max_megapixels * 1_000_000 => Err(PhotoError::TooLarge(max_megapixels)),
        _ if !is_whole(bytes, format) => Err(damaged("its end is missing")),
        _ => DynamicImage::from_decoder(decoder).map_err(damaged),
    }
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
