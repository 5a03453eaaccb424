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
