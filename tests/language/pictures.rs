use crate::{project, seeded};
use image::ImageFormat;
use proptest::prelude::*;
use std::io::Cursor;
use symphony_files::diagnostic::Diagnostics;
use symphony_files::{Files, Location, Memory};
use symphony_language::BuildOptions;
use symphony_language::assets::Picture;
use symphony_tests::load;

type Reader = fn(&dyn Files, &Location) -> Result<Picture, Diagnostics>;

fn read(reader: Reader, file: &[u8]) -> Result<Vec<u8>, String> {
    let picture = reader(&Memory::from_iter([("p.ppm", file)]), &"p.ppm".into());
    picture.map(|picture| picture.values).map_err(|errors| errors.to_string())
}

/// A P6 of one row.
fn row(colours: &[u32]) -> Vec<u8> {
    let pixels = colours.iter().flat_map(|colour| colour.to_be_bytes().into_iter().skip(1));
    format!("P6\n{} 1\n255\n", colours.len()).bytes().chain(pixels).collect()
}

fn png(width: u32, rgba: &[u8]) -> Vec<u8> {
    saved_as(ImageFormat::Png, width, rgba)
}

fn saved_as(format: ImageFormat, width: u32, rgba: &[u8]) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(width, 1, rgba.into()).unwrap();
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
#[expect(clippy::unusual_byte_groupings, reason = "they are RRR_GGG_BB")]
fn the_nine_fixed_colours_are_as_in_the_reference() {
    let table = [
        (0x000000, 0b000_000_00),
        (0x0000FF, 0b000_000_11),
        (0x00FF00, 0b000_111_00),
        (0x777777, 0b010_011_10),
        (0xFF0000, 0b111_000_00),
        (0xFF00FF, 0b111_000_11),
        (0xFF8000, 0b111_100_00),
        (0xFFFF00, 0b111_110_00),
        (0xFFFFFF, 0b111_111_11),
    ];
    let (colours, values): (Vec<u32>, Vec<u8>) = table.into_iter().unzip();
    assert_eq!(read(Picture::sprite, &row(&colours)), Ok(values));
}

#[test]
fn any_other_colour_goes_to_the_nearest_value() {
    let nearest = |channel: u32, top: u32| {
        (0..=top).min_by_key(|level| (level * 255).abs_diff(channel * top)).unwrap() as u8
    };
    let channels = |n: u32| (n, 255 - n, (n * 7 + 1) % 256);
    let colours: Vec<_> = (0..256).map(channels).map(|(r, g, b)| r << 16 | g << 8 | b).collect();
    let value = |(r, g, b)| nearest(r, 7) << 5 | nearest(g, 7) << 2 | nearest(b, 3);
    assert_eq!(
        read(Picture::sprite, &row(&colours)),
        Ok((0..256).map(channels).map(value).collect())
    );
}

#[test]
fn every_way_of_saving_a_picture_gives_the_same_values() {
    let files: &[&[u8]] = &[
        b"P3 2 1 255 10 0 255 255 128 0",
        b"\xEF\xBB\xBFP3\r\n# GIMP\r\n2 1\r\n255\r\n10\t0 255 # blue\r\n255 128 000\r\n\r\n",
        b"P3 2 1 15 0 0 15 15 8 0",
        b"P6\n# Created by a paint program\n2 1\n255\n\n\0\xFF\xFF\x80\0",
        b"P6\r\n2 1\r\n255\r\n\n\0\xFF\xFF\x80\0",
        b"P6 2 1 255 \n\0\xFF\xFF\x80\0\n",
        b"P6 2 1 65535\n\0\0\0\0\xFF\xFF\xFF\xFF\x80\x80\0\0",
        &png(2, &[10, 0, 255, 255, 255, 128, 0, 255]),
    ];
    for file in files {
        assert_eq!(read(Picture::sprite, file), Ok(vec![0x03, 0xF0]), "{}", file.escape_ascii());
    }
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif] {
        let file = saved_as(format, 2, &[255, 128, 0, 255, 255, 255, 255, 0]);
        assert_eq!(read(Picture::sprite, &file), Ok(vec![0xF0, 0]), "{format:?}");
    }
}

#[test]
fn a_damaged_or_oversized_picture_is_refused() {
    let whole = png(2, &[9; 8]);
    let bmp = saved_as(ImageFormat::Bmp, 2, &[9; 8]);
    let mut animated = Vec::new();
    let frames = [0, 255].map(|it| image::RgbaImage::from_pixel(1, 1, [it, 0, 0, 255].into()));
    let frames = frames.map(image::Frame::new);
    image::codecs::gif::GifEncoder::new(&mut animated).encode_frames(frames).unwrap();
    let cases: &[(&[u8], &str)] = &[
        (b"", "empty"),
        (b"GIF89a", "damaged"),
        (b"\xFF\xD8\xFF\xE0", "save it as a PNG"),
        (&animated, "animated"),
        (b"P5 1 1 255\n\0", "or a colour PPM"),
        (b"P3 0 0 255", "no pixels"),
        (b"P3 1 1", "no largest value"),
        (b"P3 1 1 0 0 0 0", "damaged"),
        (b"P3 1 1 255 1 2", "3 values, but it has 2"),
        (b"P3 1 1 255 1 2 3 4 5 6", "3 values, but it has 6"),
        (b"P3 2 1 255 0 0 0 1 256 3", "pixel (1, 0) has 256"),
        (b"P3 1 1 255 1 -2 3", "damaged"),
        (b"P6 1 1 255\n\0\0", "3 bytes, but it has 2"),
        (b"P6\r\n1 1\r\n255\r\n\0\r\n\0", "CRLF damages"),
        (b"P6 99999 1 255\n", "4096 x 4096"),
        (&png(4097, &[0; 4097 * 4]), "4096 x 4096"),
        (&saved_as(ImageFormat::Bmp, 4097, &[0; 4097 * 4]), "4096 x 4096"),
        (&saved_as(ImageFormat::Gif, 4097, &[0; 4097 * 4]), "4096 x 4096"),
        (&bmp[..bmp.len() - 2], "damaged"),
        (&whole[..whole.len() - 20], "damaged"),
    ];
    for (file, expected) in cases {
        let report = read(Picture::sprite, file).unwrap_err();
        assert!(report.contains(expected), "{report}");
    }
}

#[test]
fn a_map_has_twelve_colours_and_no_others() {
    let colours = [
        0x000000, 0xFF0000, 0xFFFF00, 0xFFFFFF, 0x0000FF, 0xFF00FF, 0x00FF00, 0xFF8000, 0x777777,
        0x00FFFF, 0x808000, 0x800080,
    ];
    assert_eq!(read(Picture::map, &row(&colours)), Ok((0..12).collect()));
    let report = read(Picture::map, &row(&[0, 0, 0xED1C24, 0xED1C24])).unwrap_err();
    for expected in ["pixel (2, 0) is ED1C24", "FFFF00 coin", "nearest is FF0000 (wall)"] {
        assert_eq!(report.matches(expected).count(), 1, "{report}");
    }
}

#[test]
fn sources_can_read_a_pictures_pixels() {
    let folder = project(&[
        ("m.asm", b".repeat map_height, y\nU8 pixel(map, 1, y)\n.endrepeat\nU8 count(map, 1), sizeof(map)"),
        ("m.ppm", b"P3 2 2 255  255 0 0  255 255 0  255 0 0  255 0 0"),
    ]);
    let options =
        BuildOptions { map: Some(folder.path().join("m.ppm")), ..BuildOptions::default() };
    assert_eq!(
        load(folder.path().join("m.asm"), &options).unwrap().bytes,
        [2, 1, 3, 4, 1, 2, 1, 1]
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_cut_or_altered_file_is_never_misread_as_another_size(at in 0..60usize, byte: u8, cut: bool) {
        for mut file in [row(&[0x102030; 9]), png(9, &[200; 36])] {
            let at = at % file.len();
            if cut { file.truncate(at) } else { file[at] = byte }
            prop_assert!(read(Picture::sprite, &file).map_or(true, |values| values.len() == 9));
        }
    }
}

#[test]
fn every_blank_and_comment_that_netpbm_allows_is_read() {
    let files: [&[u8]; 5] = [
        b"P3\x0B1\x0C1\x0B255\x0C255\x0B0 0\x0C",
        b"P3 1 1 255# red\n255 0 0",
        b"P6\x0C1\x0B1 255\x0B\xFF\0\0",
        b"P6 1 1 255# red\n\xFF\0\0",
        b"P6 1 1 255# red\n\n\xFF\0\0",
    ];
    for file in files {
        assert_eq!(read(Picture::sprite, file), Ok(vec![0xE0]), "{}", file.escape_ascii());
    }
}

/// Each is a reason for code of our own, which can go once `image` agrees.
#[test]
fn the_ppms_that_image_misreads_are_read_or_refused() {
    let cases: &[(&[u8], Option<u32>)] = &[
        (b"P6\r\n1 1\r\n255\r\n\xFF\0\0", Some(0xFF0000)),
        (b"\xEF\xBB\xBFP3 1 1 255 255 0 0", Some(0xFF0000)),
        (b"P3 1 1# one\n255 255 0 0", Some(0xFF0000)),
        (b"P6 1 1 255# red\n\xFF\0\0", Some(0xFF0000)),
        (b"P3 1 1 255 255 # red\n0 0", Some(0xFF0000)),
        (b"P3 1 1 14 14 7 0", Some(0xFF8000)),
        (b"P3 1 1 255 255 0 0 255 0 0", None),
        (b"P6 1 1 255\n\xFF\0\0\xFF\0\0", None),
        (b"P3 1 1 15 255 0 0", None),
    ];
    for &(file, colour) in cases {
        let name = file.escape_ascii();
        let expected = colour.map(|colour| read(Picture::map, &row(&[colour])).unwrap());
        assert_eq!(read(Picture::map, file).ok(), expected, "{name}");
        let plain = image::load_from_memory(file).ok().map(|it| it.into_rgb8().into_raw());
        assert_ne!(plain, colour.map(|colour| colour.to_be_bytes()[1..].to_vec()), "{name}");
    }
}

#[test]
fn grey_and_sixteen_bit_pngs_give_the_same_colours() {
    let grey =
        image::DynamicImage::from(image::GrayImage::from_raw(2, 1, vec![0x77, 0xFF]).unwrap());
    let kinds =
        [grey.to_luma16().into(), grey.to_luma_alpha8().into(), grey.to_rgb16().into(), grey];
    for kind in kinds {
        let mut file = Cursor::new(Vec::new());
        kind.write_to(&mut file, ImageFormat::Png).unwrap();
        assert_eq!(
            read(Picture::sprite, file.get_ref()),
            Ok(vec![0x4E, 0xFF]),
            "{:?}",
            kind.color()
        );
    }
}
