//! Errors, warnings and quick fixes.

use crate::client::{Client, bytes, framed, list};
use crate::{GAME, TINY};
use lsp_server::Notification;
use serde_json::json;

/// Waits for a file to have one problem, and checks its text and a phrase of its message.
#[track_caller]
fn assert_problem(client: &mut Client, name: &str, guilty: &str, phrase: &str) {
    let (problem, text) = (client.problems(name, 1).remove(0), client.text(name));
    assert_eq!(&text[bytes(&text, &problem["range"])], guilty, "{problem}");
    assert!(problem["message"].as_str().unwrap().contains(phrase), "{problem}");
}

#[test]
fn a_suggestion_is_a_quick_fix_that_mends_the_error() {
    let mut client = Client::start(GAME);
    let cases = [
        ("/* 😀 */ call muve", "/* 😀 */ call move"),
        ("ad r1, r1, 1", "add r1, r1, 1"),
        ("add r1, r2, -TOP", "sub r1, r2, TOP"),
        ("mov r1, 1 << 20", "li r1, 1 << 20"),
        ("load_8 r1, [ball.x]", "load_32 r1, [ball.x]"),
        (
            "; A.\r\n\r\n; B.\r\nb: jmp key_press",
            "; A.\r\n\r\n.use keys\r\n; B.\r\nb: jmp key_press",
        ),
    ];
    for (wrong, right) in cases {
        client.set("main.asm", wrong);
        client.problems("main.asm", 1);
        let fixes = client.at("codeAction", "main.asm", &format!("{wrong}|"));
        assert_eq!(list(&fixes).len(), 1, "{wrong}");
        client.apply_all(&fixes[0]["edit"]);
        assert_eq!(client.text("main.asm"), right);
        client.problems("main.asm", 0);
    }
}

#[test]
fn an_edit_shows_its_errors_in_closed_files_until_it_is_dropped() {
    let mut client = Client::start(GAME);
    client.set("ball.asm", &client.text("ball.asm").replace("macro bump", "macro raise"));
    assert_problem(&mut client, "main.asm", "bump", "`bump`");
    client.close("ball.asm");
    client.problems("main.asm", 0);
}

#[test]
fn a_change_on_disk_is_noticed() {
    let mut client = Client::start(GAME);
    client.open("main.asm");
    client.problems("main.asm", 0);
    client.save("ball.asm", &client.text("ball.asm").replace("macro bump", "macro raise"));
    assert_problem(&mut client, "main.asm", "bump", "`bump`");
}

#[test]
fn a_file_is_built_with_the_variant_or_the_setting_that_brings_it() {
    for (name, flags) in [("fast.asm", "--variant fast"), ("log.asm", "-D LOG=1")] {
        let mut client = Client::start(GAME);
        client.set(name, "call move\njmp nowhere\n");
        assert_problem(&mut client, name, "nowhere", flags);
    }
}

#[test]
fn a_warning_is_no_error() {
    let mut client = Client::start(GAME);
    client.set("main.asm", "load_8 r1, [ball.x]\n");
    assert_eq!(client.problems("main.asm", 1)[0]["severity"], 2);
}

#[test]
fn a_manifest_has_its_own_errors_and_causes_none_in_its_sources() {
    let mut client = Client::start(GAME);
    client.open("main.asm");
    let manifest = client.text("rom.toml");
    client.set("rom.toml", &manifest.replace("fast.asm", "fest.asm"));
    assert_problem(&mut client, "rom.toml", "'fest.asm'", "fast.asm");
    client.set("rom.toml", &manifest.replace("[assets]", "[asets]"));
    assert_problem(&mut client, "rom.toml", "asets", "assets");
    assert!(client.published.iter().all(|it| list(&it["diagnostics"]).is_empty()));
}

#[test]
fn a_saved_program_takes_its_architectures_isa_even_unsaved() {
    let (spec, program) =
        ("schematics/architecture/Мой ЦП/spec.isa", "schematics/architecture/Мой ЦП/sandbox/a.asm");
    let mut client = Client::start(&[(spec, TINY), (program, "put acc 1 # it's\nhalt\n")]);
    client.open(program);
    client.problems(program, 0);
    client.set(spec, &TINY.replace("halt", "stop"));
    assert_problem(&mut client, program, "halt", "halt");
    client.set(spec, &TINY.replace("(reg)", "(rag)"));
    assert_problem(&mut client, spec, "rag", "`reg`");
    client.set(spec, TINY);
    client.set(program, "halt\nput acc 1 + 1\n");
    let warning = client.problems(program, 1).remove(0);
    assert_eq!((&warning["severity"], &warning["range"]["start"]["line"]), (&json!(2), &json!(1)));
    assert!(warning["message"].as_str().unwrap().contains("the game cannot load"));
}

#[test]
fn a_byte_order_mark_that_the_editor_hides_is_still_the_games_error() {
    let mut client = Client::start(&[("spec.isa", &format!("\u{FEFF}{TINY}"))]);
    client.set("spec.isa", TINY);
    assert_problem(&mut client, "spec.isa", "", "byte order mark");
}

#[test]
fn a_burst_of_changes_is_not_analysed_one_by_one() {
    const CHANGES: usize = 300;
    let mut client = Client::start(GAME);
    client.open("main.asm");
    let change = |version: usize| {
        let document = json!({ "uri": client.uri("main.asm"), "version": version });
        let text = if version == CHANGES { "jmp a\njmp b" } else { "jmp a" };
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        framed(Notification::new("textDocument/didChange".into(), params))
    };
    let burst: Vec<u8> = (1..=CHANGES).flat_map(change).collect();
    client.write(&burst);
    client.problems("main.asm", 2);
    // Each analysis of a new version is published, and a busy machine may break the burst up.
    assert!(client.published.len() < CHANGES / 10, "{} analyses", client.published.len());
}

#[test]
fn a_block_that_is_still_open_hides_no_other_error() {
    let mut client = Client::start(GAME);
    for opening in [".if SPEED", ".macro m", ".repeat 2", ".record R", ".enum", ".ram"] {
        let text = format!("{opening}\n\nmain:\n    call muve\n");
        client.set("main.asm", &text);
        let guilty = |problem: &serde_json::Value| &text[bytes(&text, &problem["range"])];
        let problems = client.problems("main.asm", 2);
        assert_eq!(problems.iter().map(guilty).collect::<Vec<_>>(), [opening, "muve"]);
        client.set("main.asm", "");
        client.problems("main.asm", 0);
    }
}

#[test]
fn a_false_header_is_marked_corrected_in_the_hover_and_mended() {
    let source = "call draw\njmp $\n; clobbers: r1, flags\ndraw:\n    mov r4, 0\n    ret\n";
    let mut client = Client::start(&[("a.asm", source)]);
    let hover = client.at("hover", "a.asm", "d|raw")["contents"]["value"].to_string();
    assert!(hover.contains("clobbers: r1, r4, flags\\n(The source leaves out r4.)"), "{hover}");
    assert_eq!(client.problems("a.asm", 1)[0]["severity"], 2);
    let fix = client.at("codeAction", "a.asm", "|clobbers");
    client.apply_all(&fix[0]["edit"]);
    client.problems("a.asm", 0);
    assert_eq!(client.text("a.asm"), source.replace("r1, flags", "r1, r4, flags"));
}
