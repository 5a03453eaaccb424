//! Settings, conditional sources, sheets, and the options that replace pictures.

use symphony_files::{Location, Memory};
use symphony_host::BuildArgs;
use symphony_language::{Analysis, BuildOptions, analyze, outline};

const MANIFEST: &str = r#"
name = "game"
about = "A game"
sources = ["code", { path = "code/b.asm", if = "EXTRA" }, { path = "plain", unless = "EXTRA" }]

[settings]
LIVES = { default = 3, range = [1, 5], help = "How many" }
EXTRA = { default = false, range = [0, 1] }

[assets]
sprites = ["art"]
map_limit = [8, 8]

[assets.sheets]
hero = { frame = [1, 1], frames = 3 }

[variants.tiny]
about = "A small one"
constants = { LIVES = 1 }
assets = { map_limit = [2, 2], sheets = { hero = { frame = [1, 3] } } }

[variants.also-tiny]
settings = { LIVES = { range = [3, 9] } }
assets = { map_limit = [2, 2] }
"#;

/// A picture of one colour.
fn picture(width: usize, height: usize, colour: &str) -> String {
    format!("P3 {width} {height} 255 {}", format!("{colour} ").repeat(width * height))
}

fn game() -> Memory {
    Memory::from_iter([
        ("g/rom.toml", MANIFEST),
        ("g/code/a.asm", "U8 LIVES\nconst SEEN = defined(map)"),
        ("g/code/b.asm", "U8 20"),
        ("g/plain/c.asm", "U8 30"),
        ("g/art/hero.ppm", &picture(1, 3, "255 255 255")),
    ])
}

fn build(files: &Memory, arguments: &str) -> Analysis {
    #[derive(clap::Parser)]
    struct Command {
        #[command(flatten)]
        options: BuildArgs,
    }
    let words = ["build"].into_iter().chain(arguments.split_whitespace());
    analyze(
        files,
        "g".as_ref(),
        &BuildOptions::from(&<Command as clap::Parser>::parse_from(words).options),
    )
}

fn bytes(files: &Memory, arguments: &str) -> Vec<u8> {
    let program = build(files, arguments).into_program().unwrap();
    assert!(program.warnings.is_empty(), "{arguments}: {}", program.warnings);
    program.bytes
}

/// The one problem, and whether the program was built.
#[track_caller]
fn problem(files: &Memory, arguments: &str) -> (String, bool) {
    let analysis = build(files, arguments);
    assert_eq!(analysis.diagnostics.items().len(), 1, "{arguments}: {}", analysis.diagnostics);
    (analysis.diagnostics.to_string(), analysis.program.is_some())
}

#[test]
fn settings_choose_values_and_sources() {
    let cases = [
        ("", [3, 30]),
        ("-D LIVES=5 -D EXTRA", [5, 20]),
        ("-D lives=5 -D Extra", [5, 20]),
        ("--variant tiny", [1, 30]),
        ("--variant also-tiny -D LIVES=9", [9, 30]),
    ];
    for (arguments, start) in cases {
        assert_eq!(bytes(&game(), arguments)[..3], [start[0], start[1], 0], "{arguments}");
    }
}

#[test]
fn a_value_out_of_range_gets_one_sentence() {
    let cases = [
        ("-D LIVES=6", "`LIVES` can be 1 to 5, not 6"),
        ("-D lives=6", "`LIVES` can be 1 to 5, not 6"),
        ("-D EXTRA=-1", "`EXTRA` can be 0 or 1, not -1"),
        ("--variant also-tiny -D LIVES=2", "`LIVES` can be 3 to 9, not 2"),
    ];
    for (arguments, sentence) in cases {
        assert_eq!(problem(&game(), arguments), (format!("Error: {sentence}"), false));
    }
}

#[test]
fn a_mistake_in_the_manifest_is_shown_there() {
    let cases = [
        ("default = 3", "default = 7", "can be 1 to 5, not 7"),
        ("default = 3, ", "", "has no default"),
        ("[1, 5]", "[5, 1]", "needs a range"),
        ("range = [1, 5], ", "", "needs a range"),
        ("help =", "hlep =", "did you mean `help`?"),
        ("{ default = false, range = [0, 1] }", "0", "expected a setting, such as"),
        ("[settings]", "[constants]\nLIVES = 1\n[settings]", "both a setting and a constant"),
        ("if = \"EXTRA\"", "if = \"EXTAR\"", "did you mean `EXTRA`?"),
        ("if = \"EXTRA\"", "if = \"LIVES > 1\"", "give one name"),
        ("unless", "unles", "did you mean `unless`?"),
        ("\"plain\"", "\"plane\"", "cannot read"),
        ("\"code\",", "7,", "expected a path"),
        ("frames = 3", "frames = 0", "1 to 4096 pixels"),
        ("frames = 3", "frames = 9223372036854775807", "1 to 4096 pixels"),
        ("hero = { frame = [1, 1]", "heor = { frame = [1, 1]", "did you mean `hero`?"),
    ];
    for (right, wrong, phrase) in cases {
        let mut files = game();
        files.insert("g/rom.toml", MANIFEST.replacen(right, wrong, 1));
        let (report, _) = problem(&files, "");
        assert!(report.contains(phrase) && report.contains("rom.toml:"), "{wrong}: {report}");
    }
}

#[test]
fn the_outline_has_each_variant_as_written() {
    let outline = outline(&game(), "g".as_ref()).unwrap();
    let heads: Vec<_> =
        outline.variants.iter().map(|it| (it.name.as_deref(), it.about.as_deref())).collect();
    let expected =
        [(None, Some("A game")), (Some("tiny"), Some("A small one")), (Some("also-tiny"), None)];
    assert_eq!(heads, expected);
    let lives = outline.variants.iter().map(|it| &it.settings[0]);
    let lives: Vec<_> = lives.map(|it| (it.default, it.range.clone(), &*it.help)).collect();
    assert_eq!(lives, [(3, 1..=5, "How many"), (1, 1..=5, "How many"), (3, 3..=9, "How many")]);
    let sources =
        outline.variants[0].sources.iter().map(|it| (it.location.clone(), it.needs.clone()));
    let expected = [("code/a", vec![]), ("plain/c", vec![]), ("code/b", vec![("EXTRA".into(), 1)])];
    let expected = expected.map(|(name, needs)| (Location::from(&format!("g/{name}.asm")), needs));
    assert_eq!(sources.collect::<Vec<_>>(), expected);
}

#[test]
fn one_frame_stands_for_all_and_any_other_size_is_refused() {
    let mut files = game();
    files.insert("mine/HERO.PPM", picture(1, 1, "255 0 0"));
    assert_eq!(bytes(&files, "")[4..], [0xFF; 3]);
    assert_eq!(bytes(&files, "--sprites mine")[4..], [0xE0; 3]);
    let (report, built) = problem(&files, "--sprites mine --variant tiny");
    assert!(!built && report.ends_with("it is 1 x 1 pixels, but must be 1 x 3"), "{report}");
    files.insert("mine/HERO.PPM", picture(3, 1, "255 0 0"));
    let (report, built) = problem(&files, "--sprites mine/HERO.PPM");
    assert!(!built && report.contains("1 x 3 (3 frames, top to bottom) or 1 x 1"), "{report}");
}

#[test]
fn a_picture_that_replaces_none_is_named() {
    let cases = [
        ("herro", "did you mean `hero`?"),
        ("my hero 2", "did you mean `hero`?"),
        ("villain", "the nearest name is `hero`"),
        ("map", "`--map`"),
    ];
    for (name, phrase) in cases {
        let mut files = game();
        files.insert(format!("mine/{name}.ppm"), picture(1, 1, "0 0 0"));
        let (report, built) = problem(&files, "--sprites mine");
        assert!(built && report.contains(name) && report.contains(phrase), "{report}");
    }
    assert!(
        problem(&game(), "--sprites g/code").0.contains("has no .png, .bmp, .gif or .ppm files")
    );
    assert!(problem(&game(), "--sprites g/arts").0.contains("did you mean `art`?"));
}

#[test]
fn a_map_is_pointed_to_the_variant_that_suits_it() {
    let mut files = game();
    files.insert("small.ppm", picture(2, 1, "0 0 0"));
    files.insert("large.ppm", picture(3, 2, "0 0 0"));
    let (report, built) = problem(&files, "--map small.ppm");
    assert!(built && report.contains("`--variant tiny`, for maps of up to 2 x 2"), "{report}");
    let (report, built) = problem(&files, "--map large.ppm --variant tiny");
    assert!(!built && report.contains("no `--variant`, for maps of up to 8 x 8"), "{report}");
    bytes(&files, "--map large.ppm");
    bytes(&files, "--map small.ppm --variant also-tiny");
}
