use crate::folder::Folder;

const PICTURE: &str = "P3 2 2 255  255 0 0  255 255 0  0 0 0  255 255 255";

#[test]
fn a_picture_becomes_colours_or_tiles_in_either_format() {
    let folder = Folder::with(&[("my-art.ppm", PICTURE)]);
    let cases =
        [("sprite", "sprite_my_art_end:", [0xE0, 0xF8, 0, 0xFF]), ("map", "map:", [1, 2, 0, 3])];
    for (kind, label, values) in cases {
        assert_eq!(folder.output(&format!("convert {kind} my-art.ppm --format bin")), values);
        folder.output(&format!("convert {kind} my-art.ppm -o a.asm"));
        assert!(folder.read("a.asm").contains(label));
        folder.output(&format!("convert {kind} my-art.ppm -o a.bin"));
        assert_eq!(std::fs::read(folder.path("a.bin")).unwrap(), values);
        assert_eq!(folder.output("assemble a.asm -o -"), values);
    }
}

#[test]
fn a_bad_picture_writes_nothing() {
    let folder = Folder::with(&[("a.ppm", "P3 1 1 255 1 2 3"), ("out", "old")]);
    folder.refuses("convert map a.ppm -o out", 1, "pixel (0, 0) is 010203");
    folder.refuses("convert sprite a.ppm -o a.ppm", 1, "is an input");
    assert_eq!(folder.read("out"), "old");
}

/// Paint's "24-bit" and "256 color" bitmaps of `PICTURE`: blue first, the bottom row first.
fn bitmap(bits: u32, palette: &[u32], rows: &[u8]) -> Vec<u8> {
    let start = 54 + 4 * palette.len() as u32;
    let (size, colours) = (rows.len() as u32, palette.len() as u32);
    let header = [start + size, 0, start, 40, 2, 2, bits << 16 | 1, 0, size, 0, 0, colours, 0];
    let words: Vec<_> = header.iter().chain(palette).flat_map(|it| it.to_le_bytes()).collect();
    [b"BM", &words[..], rows].concat()
}

#[test]
fn what_paint_saves_is_a_map_or_a_sprite() {
    let folder = Folder::with(&[("main.asm", "U32 sizeof(map)"), ("art/Thumbs.db", "")]);
    let pixels = vec![255, 0, 0, 255, 255, 0, 0, 0, 0, 255, 255, 255];
    image::RgbImage::from_raw(2, 2, pixels).unwrap().save(folder.path("art/c.gif")).unwrap();
    let full = bitmap(24, &[], &[0, 0, 0, 255, 255, 255, 0, 0, 0, 0, 255, 0, 255, 255, 0, 0]);
    let indexed = bitmap(8, &[0xFFFFFF, 0xFFFF00, 0, 0xFF0000], &[2, 0, 0, 0, 3, 1, 0, 0]);
    std::fs::write(folder.path("art/a.bmp"), full).unwrap();
    std::fs::write(folder.path("art/b.BMP"), indexed).unwrap();
    let (tiles, colours) = ([1, 2, 0, 3], [0xE0, 0xF8, 0, 0xFF]);
    for file in ["art/a.bmp", "art/b.BMP", "art/c.gif"] {
        assert_eq!(folder.output(&format!("convert map {file} --format bin")), tiles);
        let built =
            folder.output(&format!("build main.asm --map {file} --sprites art --format bin -o -"));
        assert_eq!(built, [[0, 0, 0, 4], tiles, colours, colours, colours].concat());
        folder.refuses(&format!("build {file}"), 1, "is a picture");
    }
}
