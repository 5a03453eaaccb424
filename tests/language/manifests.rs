use crate::project;
use symphony_host::{BuildArgs, Disk};
use symphony_language::{BuildOptions, variants};
use symphony_tests::load;

const MANIFEST: &str = r#"
name = "demo"
sources = ["code/z.asm", "code", "lib:devices.asm"]
tones = true
[constants]
A = 1
B = true
[assets]
sprites = ["art"]
[check]
seconds = 5
budget = 100
[[test]]
name = "first"
keys = ["1 tap up", "2 tap down"]
input = [-1]
variables = { score = 3, row = [1, 2] }
[variants.small]
memory = 64
constants = { B = 7 }
check = { budget = 50 }
assets = { sprites = ["art", "small/dot.ppm"] }
"#;

fn demo(manifest: &[u8]) -> tempfile::TempDir {
    project(&[
        ("rom.toml", manifest),
        ("code/z.asm", b"U8 A, B\n.data\nU8 9"),
        ("code/a.ASM", b"U8 RED, sprite_dot_end - sprite_dot + sprite_dot_width * 16"),
        ("code/._a.asm", b"junk"),
        ("code/notes.txt", b"junk"),
        ("art/dot.ppm", b"P3 2 1 255  0 0 255  0 255 0"),
        ("small/dot.ppm", b"P3 1 1 255  255 255 255"),
    ])
}

#[test]
fn a_manifest_orders_code_then_data_then_assets() {
    let folder = demo(MANIFEST.as_bytes());
    let program = load(folder.path(), &BuildOptions::default()).unwrap();
    assert_eq!(program.bytes, [1, 1, 0xE0, 0x22, 9, 0, 0, 0, 0x03, 0x1C]);
    assert!(program.name == "demo" && program.settings.tones);
    assert!(program.text.contains(" code/a.ASM =") && program.text.contains("sprite_dot_end:"));
    let test = &program.settings.tests[0];
    assert_eq!(test.keys.as_ref().unwrap().read(&Disk).unwrap(), b"1 tap up\n2 tap down");
    assert_eq!(test.input, [u32::MAX]);
    let [one, two, three] = [1, 2, 3].map(symphony_language::TestValue::Number);
    assert_eq!(test.variables, [("row".into(), vec![one, two]), ("score".into(), vec![three])]);
}

#[test]
fn a_variant_and_options_lie_over_the_manifest() {
    let folder = demo(MANIFEST.as_bytes());
    assert_eq!(variants(&Disk, folder.path()).unwrap(), ["small"]);
    let (variant, constants) = (Some("small".into()), vec![("A".into(), 5)]);
    let program =
        load(folder.path(), &BuildOptions { variant, constants, ..BuildOptions::default() })
            .unwrap();
    assert_eq!(program.bytes, [5, 7, 0xE0, 0x11, 9, 0, 0, 0, 0xFF]);
    let (settings, check) = (&program.settings, &program.settings.check);
    assert_eq!((settings.memory, check.seconds, check.budget), (Some(64), Some(5.0), Some(50)));
}

#[test]
fn a_manifest_saved_on_windows_gives_the_same_bytes() {
    let windows = MANIFEST.replace('\n', "\r\n").replace("\"code/z.asm\"", "'code\\z.asm'");
    let bytes = |manifest: &str| {
        load(demo(manifest.as_bytes()).path(), &BuildOptions::default()).unwrap().bytes
    };
    assert_eq!(bytes(&format!("\u{FEFF}{windows}")), bytes(MANIFEST));
}

#[test]
fn a_mistake_in_a_manifest_is_explained() {
    let cases = [
        ("tones = true", "tone = true", "did you mean `tones`?"),
        ("code/z.asm", "code/zz.asm", "did you mean `z.asm`?"),
        ("code/z.asm", "code\\z.asm", "write paths with `/`"),
        ("code/z.asm", "code\\new.asm", "write paths with `/`"),
        ("code/z.asm", "code/*.asm", "no wildcards"),
        ("budget = 100", "tones = true", "above the first `[table]`"),
        ("[variants.small]", "[test]", "starts with `[[test]]`"),
        ("seconds = 5", "seconds = '5s'", "expected a number"),
        ("sprites = [\"art\"]", "sprites = 'art'", "expected a list"),
        ("lib:devices.asm", "lib:devices", "did you mean `devices.asm`?"),
        ("\"code\",", "\"code/z.asm\",", "listed twice"),
        ("\"code\",", "\"art\",", "no .asm files"),
        ("sprites = [\"art\"]", "sprites = [\"arts\"]", "did you mean `art`?"),
        ("tones = true", "memory = 8", "needs 10 bytes of memory, and there are 8"),
        ("tones = true", "memory = 0", "1 byte to 16 MiB"),
        ("name = ", "name =\u{A0}", "no-break space"),
        ("A = 1", "A = 1.5", "whole number"),
        ("A = 1", "A = 1\nRED = 2", "the manifest"),
        ("A = 1", "A = 1\na-b = 2", "could not write this name"),
        ("seconds = 5", "seconds = nan", "above 0"),
        ("input = [-1]", "input = [4294967296]", "32 bits"),
    ];
    for (old, new, expected) in cases {
        let folder = demo(MANIFEST.replacen(old, new, 1).as_bytes());
        let report = load(folder.path(), &BuildOptions::default()).unwrap_err().to_string();
        assert!(report.contains(expected), "{new}: {report}");
    }
    let options = BuildOptions { variant: Some("big".into()), ..BuildOptions::default() };
    let errors = load(demo(MANIFEST.as_bytes()).path(), &options).unwrap_err();
    assert!(errors.to_string().contains("its variants are small"));
}

#[test]
fn a_failed_build_still_says_which_files_it_needs() {
    let folder = demo(MANIFEST.replace("code/z.asm", "missing.asm").as_bytes());
    let (result, files) = BuildArgs::default().load(folder.path());
    assert!(result.is_err());
    for name in ["rom.toml", "missing.asm", "code", "code/a.ASM", "art", "art/dot.ppm"] {
        assert!(files.contains(&folder.path().join(name)), "{name} is not in {files:?}");
    }
}
