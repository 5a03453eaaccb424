use crate::folder::Folder;

const MANIFEST: &str = r#"name = "chase"
sources = ["main.asm"]
[settings]
SPEED = { default = 100, range = [50, 200], help = "In percent\u001b" }
LOUD = { default = true, range = [0, 1] }
[variants.slow]
about = "For beginners"
constants = { SPEED = 60 }
"#;

#[test]
fn settings_and_variants_are_listed_without_a_build() {
    let folder = Folder::with(&[("rom.toml", MANIFEST), ("lone.asm", "")]);
    let expected = r"chase (slow): For beginners

Change a setting with -D NAME=VALUE:
  Setting  Default  Range
  SPEED    60       50 to 200  In percent\u{1b}
  LOUD     1        0 or 1

Choose a variant with --variant NAME:
  slow  For beginners
";
    folder.run(["settings", ".", "--variant", "slow"]).success().stdout(expected);
    folder.run(["settings", "lone.asm"]).success().stdout("lone\n\nIt has no settings.\n");
    folder.refuses("settings . --variant fast", 1, "its variants are slow");
}
