//! The files that are taken for a program's text by mistake, known by their names or contents.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::{printable, printable_path};
use std::path::Path;

/// How much of a file is looked at, in bytes.
const SAMPLE: usize = 4096;
/// A file is binary if at least one of this many bytes is a control character that texts lack.
const CONTROL_SHARE: usize = 16;

/// A kind of file that is no assembly text.
#[derive(PartialEq, Eq)]
pub struct FileType {
    /// Completes "it is ...".
    pub name: &'static str,
    extensions: &'static [&'static str],
    /// What every such file starts with, if that is known.
    magic: Option<&'static [u8]>,
    /// What to do with one that was given as a program. `FILE` and `BIN` stand for names.
    advice: &'static str,
}

/// What a `.bin` holds.
pub const RAW_BYTES: FileType = FileType {
    name: "raw bytes",
    extensions: &["bin", "rom", "img", "raw"],
    magic: None,
    advice: "if these are a program's bytes from address 0, rename it to `BIN` and give that as the \
             program",
};

const TYPES: [FileType; 11] = [
    RAW_BYTES,
    FileType {
        name: "an ELF file",
        extensions: &["elf", "o"],
        magic: Some(b"\x7FELF"),
        advice: "`objcopy -O binary FILE BIN` takes out its bytes; give `BIN` as the program",
    },
    FileType {
        name: "a hex file",
        extensions: &["hex", "ihex", "ihx", "srec", "s19", "mot"],
        magic: None,
        advice: "turn it into raw bytes, as `objcopy -O binary FILE BIN` does for Intel HEX and \
                 S-records, and give `BIN` as the program",
    },
    FileType {
        name: "a memory file of a hardware tool",
        extensions: &["mem", "mif", "coe"],
        magic: None,
        advice: "turn it into raw bytes, and give those as `BIN`",
    },
    FileType {
        name: "a program for a PC",
        extensions: &["exe", "dll", "obj"],
        magic: None,
        advice: "give a .asm, a .bin or a folder with a rom.toml",
    },
    FileType {
        name: "an archive",
        extensions: &["zip", "gz", "tar", "7z", "rar"],
        magic: Some(b"PK\x03\x04"),
        advice: "unpack it, and give the program that is inside",
    },
    FileType {
        name: "a picture",
        extensions: &["png", "ppm", "bmp", "gif", "jpg", "jpeg"],
        magic: Some(b"\x89PNG"),
        advice: "to use it as the game's map, put `--map` before it",
    },
    FileType {
        name: "an instruction set",
        extensions: &["isa"],
        magic: None,
        advice: "to build for it, put `--isa` before it",
    },
    FileType {
        name: "a manifest",
        extensions: &["toml"],
        magic: None,
        advice: "give it to `assembler build` as the program",
    },
    FileType {
        name: "a saved circuit",
        extensions: &["data"],
        magic: None,
        advice: "to run a program on it, put `--circuit` before it in `simulator run`",
    },
    FileType {
        name: "a document",
        extensions: &["json", "html", "pdf", "rtf", "docx"],
        magic: None,
        advice: "give a plain text file, such as a .asm",
    },
];

impl FileType {
    /// The type that a file's name promises.
    pub fn by_name(path: &Path) -> Option<&'static Self> {
        TYPES.iter().find(|it| has_extension(path, it.extensions))
    }

    /// The type of a file whose contents are not text.
    pub fn of_binary(path: &Path, contents: &[u8]) -> Option<&'static Self> {
        let is_marked = |it: &&Self| it.magic.is_some_and(|magic| contents.starts_with(magic));
        let by_name = || Self::by_name(path).unwrap_or(&RAW_BYTES);
        TYPES.iter().find(is_marked).or_else(|| is_binary(path, contents).then(by_name))
    }

    /// Why a file of this type cannot be read as a source, and what to do.
    pub fn refusal(&self, path: &Path) -> Diagnostic {
        let name = printable_path(path);
        let bin = printable(&path.with_extension("bin").to_string_lossy());
        let advice = match has_extension(path, &["bin"]) && *self == RAW_BYTES {
            true => "give it to `assembler build` or `assembler disassemble`".into(),
            false => {
                let parts = self.advice.split("FILE").map(|part| part.replace("BIN", &bin));
                parts.collect::<Vec<_>>().join(&name)
            }
        };
        Diagnostic::error(format!("`{name}` is {}, not assembly text", self.name)).help(advice)
    }
}

/// Whether a path ends in one of these extensions, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|has| extensions.iter().any(|it| has.eq_ignore_ascii_case(it)))
}

/// A program's errors or, if the first is in a file that is no source, one that says so.
pub fn blame_file_type(errors: Diagnostics, program: &Path) -> Diagnostics {
    let sources = errors.sources();
    let refusal = errors.errors().next().and_then(|first| {
        let file = first.span?.file;
        let (path, contents) = (sources.location(file)?.path(), sources.bytes(file));
        // The first error may be in the ISA or the manifest, which were read as what they are.
        let is_read_as_such =
            has_extension(path, &["toml"]) || (has_extension(path, &["isa"]) && path != program);
        // A text may be called `.rom`, and its errors are then its own.
        let named = FileType::by_name(path).filter(|&it| *it != RAW_BYTES && !is_read_as_such);
        Some(FileType::of_binary(path, contents).or(named)?.refusal(path))
    });
    refusal.map_or(errors, Diagnostics::from)
}

fn is_binary(path: &Path, contents: &[u8]) -> bool {
    let sample = &contents[..contents.len().min(SAMPLE)];
    // UTF-16 is half zeros, and has a message of its own.
    if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..] = sample {
        return false;
    }
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let controls = sample.iter().filter(is_control).count();
    // A program of 8-bit instructions may have no such byte at all.
    let is_named_so =
        has_extension(path, RAW_BYTES.extensions) && str::from_utf8(contents).is_err();
    is_named_so || (controls > 0 && controls * CONTROL_SHARE >= sample.len())
}
