//! Files as people really save and type them.

use symphony_host::Disk;
use symphony_isa::{Isa, assemble_file};
use symphony_language::BuildOptions;
use symphony_tests::load;

use crate::{build, project};

#[test]
fn a_leading_slash_in_an_include_stays_in_the_includers_folder() {
    let folder =
        project(&[("game/main.asm", b"include /lib/part"), ("game/lib/part.asm", b"U8 7")]);
    let main = folder.path().join("game/main.asm");
    assert_eq!(assemble_file(&Disk, Isa::symphony(), &(&main).into()).unwrap().bytes, [7]);
    assert_eq!(load(&main, &BuildOptions::default()).unwrap().bytes, [7]);
}

#[test]
fn a_lone_carriage_return_that_hides_a_line_gets_a_warning() {
    let hiding = build("U8 1 ; one\rU8 2\nU8 3\n");
    assert_eq!(hiding.bytes, [1, 3]);
    assert!(hiding.warnings.to_string().contains("carriage return alone"), "{}", hiding.warnings);
    assert!(build("U8 1 ; one\r\nU8 2 /* a\rb */\r\n").warnings.is_empty());
}

#[test]
fn a_manifest_may_be_utf_16() {
    let text = "\u{FEFF}name = 'é'\r\nsources = ['a.asm']\r\n";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let manifest: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
        let folder = project(&[("rom.toml", &manifest), ("a.asm", b"U8 5")]);
        let program = load(folder.path(), &BuildOptions::default()).unwrap();
        assert_eq!((program.name.as_str(), &program.bytes[..]), ("é", &[5][..]));
    }
}

#[test]
fn an_option_reads_a_number_as_a_source_does() {
    for (text, value) in [("0o17", 15), ("0XF", 15), ("#b1_111", 15), ("-0x10", -16)] {
        assert_eq!(BuildOptions::parse_constant(&format!("N={text}")), Ok(("N".into(), value)));
        assert_eq!(build(&format!("const N = {text}\nU8 0")).value("N"), Some(value));
    }
}
