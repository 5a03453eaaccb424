//! What the commands' outputs may replace, and what their names may promise.

use crate::folder::Folder;
use std::fs;

const MINE: &str = "; a week's work\nout 1\n";

fn folder() -> Folder {
    Folder::with(&[
        ("a.asm", "out N"),
        ("b.asm", "nop"),
        ("b.bin", "1234"),
        ("p.ppm", "P3 1 1 1 0 0 0"),
    ])
}

#[test]
fn every_output_keeps_a_copy_of_a_hand_written_file() {
    let cases = [
        ("build -o", "main.asm"),
        ("build b.asm -o", "Main.ASM"),
        ("build b.asm -o", "main.txt"),
        ("build b.asm --format packed -o", "main.asm"),
        ("build b.asm --format bin -o", "main.asm"),
        ("build b.asm --json -o", "main.asm"),
        ("build b.asm --listing", "main.asm"),
        ("build b.asm --symbols", "spec.isa"),
        ("build b.asm --memory-map", "rom.toml"),
        ("disassemble b.bin -o", "main.asm"),
        ("convert sprite p.ppm -o", "main.asm"),
        ("library -o", "main.asm"),
    ];
    for (command, name) in cases {
        let folder = folder();
        folder.write(name, MINE);
        let outcome = folder.run(command.split(' ').chain([name])).success();
        let copy = format!("{name}.1.bak");
        assert!(String::from_utf8_lossy(&outcome.get_output().stderr).contains(&copy), "{command}");
        assert_eq!(folder.read(&copy), MINE, "{command}");
        assert_ne!(folder.read(name), MINE, "{command}");
    }
}

#[test]
fn an_earlier_build_gets_a_copy_only_if_it_was_edited() {
    let folder = folder();
    for (value, format) in ["asm", "packed", "asm", "asm"].into_iter().enumerate() {
        folder.output(&format!(
            "build a.asm -D N={value} --format {format} -o out.asm --listing l.txt"
        ));
        folder.output(&format!("build a.asm -D N={value} -o out.bin"));
        folder.write("out.asm", &folder.read("out.asm").replace('\n', "\r\n"));
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4 + 3);
    let edited = folder.read("out.asm") + "out 7\n";
    folder.write("out.asm", &edited);
    folder.output("build b.asm -o out.asm");
    assert_eq!(folder.read("out.asm.1.bak"), edited);
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let cases = [
        ("build b.asm", "out.hex", "a hex file"),
        ("build b.asm", "out.ELF", "an ELF file"),
        ("build b.asm", "out.rom", "raw bytes"),
        ("build b.asm", "spec.isa", "an instruction set"),
        ("assemble b.asm", "out.hex", "a hex file"),
        ("assemble b.asm", "out.asm", "assembly text"),
        ("disassemble b.bin", "out.bin", "raw bytes"),
        ("convert sprite p.ppm", "out.png", "a picture"),
    ];
    let folder = folder();
    for (command, name, promise) in cases {
        folder.refuses(&format!("{command} -o {name}"), 1, &format!("promises {promise}"));
        assert!(!folder.path(name).exists(), "{command}");
    }
    folder.output("build b.asm -o a.rom --format bin");
    folder.output("assemble b.asm -o b.rom");
    assert_eq!(["a.rom", "b.rom"].map(|name| folder.read(name)), ["\0\0\0\0"; 2]);
}

#[test]
fn a_file_that_is_no_source_is_named_for_what_it_is() {
    let elf = b"\x7FELF\x01\x02\x01\0\0\0\0\0\0\0\0\0\0\x02\x80";
    let cases: [(&str, &[u8], &str); 7] = [
        ("a.out", elf, "an ELF file"),
        ("elf.asm", elf, "objcopy -O binary elf.asm elf.bin"),
        ("a.rom", b"\x31\x10\x00\xC7\x02\x00\x01\x00", "rename it to `a.bin`"),
        ("overture.rom", b"\x21\x81\x44\x9E", "raw bytes"),
        ("noname", b"\x31\x10\x00\x07", "raw bytes"),
        ("a.hex", b":0400000031100007B4\n:00000001FF\n", "a hex file"),
        ("a.zip", b"PK\x03\x04\x14\0", "unpack it"),
    ];
    let folder = Folder::with(&[("rom.toml", "sources = ['a.rom']"), ("text.rom", "U8 7")]);
    for (name, bytes, phrase) in cases {
        fs::write(folder.path(name), bytes).unwrap();
        folder.refuses(&format!("build {name}"), 1, phrase);
        folder.refuses(&format!("assemble {name}"), 1, phrase);
    }
    folder.refuses("build .", 1, "a.rom` is raw bytes");
    folder.write("rom.toml", "sources = ['none.asm']");
    folder.refuses("build rom.toml", 1, "cannot read `none.asm`");
    folder.refuses("fmt elf.asm", 1, "an ELF file");
    assert_eq!(folder.output("build text.rom --format bin"), [7]);
    // The first byte of `asr r1, r1, 1` also starts a comment.
    folder.write("quiet.rom", ";\x11\0\x01");
    folder.refuses("build quiet.rom", 1, "raw bytes");
}
