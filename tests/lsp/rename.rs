//! Renaming, and what it refuses.

use crate::GAME;
use crate::client::Client;
use serde_json::json;

/// Renames, and gives the names of the files whose text changes as `old` becomes `new`.
#[track_caller]
fn renamed(
    files: &[(&str, &str)],
    name: &str,
    place: &str,
    new: &str,
    change: (&str, &str),
) -> Vec<String> {
    let mut client = Client::start(files);
    let edit = client.try_at("rename", name, place, json!({ "newName": new })).unwrap();
    client.apply_all(&edit);
    let changed = files.iter().filter(|(name, text)| client.text(name) != *text);
    let checked = changed.map(|(name, text)| {
        assert_eq!(client.text(name), text.replace(change.0, change.1), "{name}");
        name.to_string()
    });
    checked.collect()
}

#[test]
fn a_name_changes_in_every_variant_and_branch_and_in_the_manifest() {
    let sources = ["main.asm", "ball.asm", "log.asm", "fast.asm"];
    assert_eq!(renamed(GAME, "main.asm", "m|ove", "roll", ("move", "roll")), sources);
    assert_eq!(
        renamed(GAME, "main.asm", "S|PEED", "GAIT", ("SPEED", "GAIT")),
        ["rom.toml", "main.asm"]
    );
    assert_eq!(renamed(GAME, "main.asm", ".l|oop", "again", (".loop", ".again")), ["main.asm"]);
    assert_eq!(renamed(GAME, "ball.asm", "t|otal", "sum", ("total", "sum")), ["ball.asm"]);
}

#[test]
fn programs_that_are_not_open_follow() {
    let shared = [
        ("shared.asm", "go: ret\n"),
        ("a/rom.toml", "sources = ['a.asm', '../shared.asm']"),
        ("a/a.asm", "call go\n"),
        ("b/rom.toml", "sources = ['b.asm', '../shared.asm']"),
        ("b/b.asm", "\u{A0}jmp go\n"),
    ];
    assert_eq!(renamed(&shared, "a/a.asm", "g|o", "run", ("go", "run")).len(), 3);
    let included = [("a.asm", "include b\njmp b.go\n"), ("b.asm", "pub go: ret\n")];
    assert_eq!(renamed(&included, "b.asm", "g|o", "run", ("go", "run")).len(), 2);
    let erring = [("a.asm", "go: jmp go\njmp nowhere\n")];
    assert_eq!(renamed(&erring, "a.asm", "g|o", "run", ("go", "run")).len(), 1);
}

#[test]
fn what_would_break_or_change_the_program_is_refused() {
    let tested =
        "sources = ['a.asm']\n[[test]]\nname = 't'\ncall = 'go'\nvariables.score = 'TOP + 1'";
    let others = [
        ("early.asm", ".use keys\nconst KEY_TAKEN_EARLY = 0x100\ncall key_press\n"),
        ("captured.asm", "const K = 1\n.macro m a\nadd a, a, K\n.endmacro\n"),
        ("asked.asm", "const K = 1\nU8 defined(DEBUG)\n"),
        ("shadow.asm", ".macro m\nret\n.endmacro\nm\nnop\n"),
        ("unread.asm", "go: ret\nU8 go go,,\n"),
        ("t/rom.toml", tested),
        ("t/a.asm", ".ram\nscore: U32\n.endram\nconst TOP = 1\ngo: ret\n"),
        ("schematics/x/a.asm", "go: jmp go\n"),
    ];
    let mut client = Client::start(&[GAME, &others].concat());
    let cases = [
        ("main.asm", "key_|press", "x", "belongs to the built-in library"),
        ("main.asm", "s|prite_dot", "x", "picture"),
        ("main.asm", "m|ov r1", "x", "no name"),
        ("main.asm", "m|ove", "two words", "not a name"),
        ("main.asm", "m|ove", "", "not a name"),
        ("main.asm", "m|ove", "ход", "not a name"),
        ("main.asm", "m|ove", ".local", "would be local"),
        ("main.asm", "m|ove", "R1", "is a register"),
        ("main.asm", "m|ove", "main", "would break the program"),
        ("main.asm", "m|ove", "hurry", "--variant fast"),
        ("main.asm", "m|ove", "key_press", "has a meaning there already"),
        ("early.asm", "K|EY", "x", "The built-in library needs"),
        ("captured.asm", "|K", "a", "has a meaning there already"),
        ("asked.asm", "|K", "DEBUG", "has a meaning there already"),
        ("shadow.asm", "o |m", "nop", "has a meaning there already"),
        ("unread.asm", "g|o", "run", "Mend the error at"),
        ("t/a.asm", "s|core", "points", "[[test]]"),
        ("t/a.asm", "g|o", "run", "[[test]]"),
        ("t/a.asm", "T|OP", "MOST", "[[test]]"),
        ("schematics/x/a.asm", "g|o", "S1x", "misread by the game"),
    ];
    for (name, place, new, why) in cases {
        let result = client.try_at("rename", name, place, json!({ "newName": new }));
        let said = result.map_or_else(|error| error.message, |edit| edit.to_string());
        assert!(said.contains(why), "{place} to `{new}`: {said}");
    }
    assert!(client.try_at("prepareRename", "main.asm", "key_|press", json!({})).is_err());
}
