//! Images from and to PNG files.

use std::io::Cursor;
use std::path::Path;

use hachure::run::Image;
use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

use crate::failure::Failure;
use crate::files;

/// As many as the interpreter keeps of one image.
const MOST_TEXELS: u64 = 1 << 25;

/// One image, with a layer from each file.
pub fn read(paths: &[&Path], srgb: bool) -> Result<Image, Failure> {
    let (mut size, mut texels) = (None, Vec::new());
    for path in paths {
        let failed = |why: String| format!("cannot read `{}` as PNG: {why}", path.display());
        let found = decode(&files::read(path)?, &mut texels).map_err(failed)?;
        if *size.get_or_insert(found) != found {
            return Err(format!("`{}` is not of the size of the layers before it", path.display()).into());
        }
    }
    let linear = |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    let mut texels = texels
        .into_iter()
        .map(|[r, g, b, a]| if srgb { [linear(r), linear(g), linear(b), a] } else { [r, g, b, a] });
    let (width, height) = size.unwrap_or_default();
    Ok(Image::from_fn([width, height, paths.len() as u32], |_| texels.next().unwrap_or_default()))
}

/// The same image with its rows in the other order.
pub fn flipped(image: &Image) -> Image {
    let size = image.size();
    Image::from_fn(size, |[x, y, layer]| image.texel([x, size[1] - 1 - y, layer]).unwrap_or_default())
}

/// Appends the texels, and gives the width and the height.
fn decode(bytes: &[u8], texels: &mut Vec<[f32; 4]>) -> Result<(u32, u32), String> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let (width, height) = reader.info().size();
    let fits = u64::from(width) * u64::from(height) + texels.len() as u64 <= MOST_TEXELS;
    let size = if fits { reader.output_buffer_size() } else { None };
    let mut pixels = vec![0; size.ok_or_else(|| format!("it has more than {MOST_TEXELS} texels"))?];
    let frame = reader.next_frame(&mut pixels).map_err(|error| error.to_string())?;
    let (depth, channels) = (frame.bit_depth as usize / 8, frame.color_type.samples());
    // A byte twice over is the same fraction in 16 bits.
    let channel = |pixel: &[u8], at: usize| {
        f32::from(u16::from_be_bytes([pixel[at * depth], pixel[at * depth + depth - 1]])) / 65535.0
    };
    let order = if channels == 2 { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
    texels.extend(
        pixels
            .chunks_exact(depth * channels)
            .map(|pixel| order.map(|at| channel(pixel, at))),
    );
    Ok((width, height))
}

/// Eight bits a channel, with the layers one below the other.
pub fn encode(image: &Image, srgb: bool) -> Result<Vec<u8>, String> {
    let ([width, height, layers], mut file) = (image.size(), Vec::new());
    let encoded = |it: f32| if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    let texels = image
        .texels()
        .iter()
        .map(|&[r, g, b, a]| if srgb { [encoded(r), encoded(g), encoded(b), a] } else { [r, g, b, a] });
    let pixels: Vec<u8> = texels.flatten().map(|channel| (channel * 255.0).round() as u8).collect();
    let mut encoder = Encoder::new(&mut file, width, height * layers);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Eight);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels).and_then(|()| writer.finish()));
    written.map_err(|error| format!("cannot make a PNG file: {error}"))?;
    Ok(file)
}
