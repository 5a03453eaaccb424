//! Completion, signatures, colours and formatting.

use crate::client::{Client, bytes, list};
use crate::{GAME, TINY};
use serde_json::{Value, json};

/// Asks at the end of a last line that is being typed.
fn typing(client: &mut Client, method: &str, name: &str, line: &str) -> Value {
    let saved = std::fs::read_to_string(client.path(name)).unwrap();
    client.set(name, &format!("{saved}\n/**/{line}"));
    client.at(method, name, &format!("/**/{line}|"))
}

#[test]
fn completion_offers_what_can_stand_there() {
    let mut client = Client::start(&[GAME, &[("x/y/spec.isa", TINY), ("x/y/a.asm", "")]].concat());
    let cases: [(_, _, &[_], &[_]); 11] = [
        ("ball.asm", "", &["add", "li", "bump", "const", "U8", ".if"], &["r1", "move", "mul"]),
        ("ball.asm", ".en", &[".endif", ".enum"], &["add"]),
        (
            "ball.asm",
            "add r1, ",
            &["sp", "TOP", ".row", "key_press", "sizeof"],
            &["add", "total", "x"],
        ),
        ("main.asm", "jmp .", &[".loop"], &[".row", "main"]),
        ("main.asm", "out ball.", &["x", "y"], &["size"]),
        ("main.asm", "out Ball.", &["y", "size"], &["ball"]),
        ("main.asm", "jmp move.l", &["loop"], &["x"]),
        ("main.asm", ".use ", &["keys", "random"], &["r1"]),
        ("main.asm", "nop ; a", &[], &["add", "r1"]),
        ("x/y/a.asm", "", &["put", "halt"], &["add", "li"]),
        ("x/y/a.asm", "put ", &["acc", "idx"], &["r1"]),
    ];
    for (name, line, offered, withheld) in cases {
        let items = typing(&mut client, "completion", name, line);
        let has = |label: &&str| list(&items).iter().any(|item| item["label"] == *label);
        assert_eq!(offered.iter().find(|it| !has(it)), None, "lacking after `{line}`");
        assert_eq!(withheld.iter().find(|it| has(it)), None, "offered after `{line}`");
    }
    let items = typing(&mut client, "completion", "main.asm", "jmp .lo");
    client.apply("main.asm", &json!([items[0]["textEdit"]]));
    assert!(client.text("main.asm").ends_with("/**/jmp .loop"));
}

#[test]
fn a_signature_marks_the_operand_that_is_being_typed() {
    let mut client = Client::start(&[GAME, &[("x/y/spec.isa", TINY), ("x/y/a.asm", "")]].concat());
    let cases = [
        ("main.asm", "screen ", "%a(register)"),
        ("main.asm", "screen r1, 5", "%b:U16(immediate)"),
        ("main.asm", "screen r1, r2", "%b(register)"),
        ("main.asm", "li r1, ", "VALUE"),
        ("main.asm", "bump r1, (1", "amount = 1"),
        ("main.asm", "bump min(1, 2), char(\"a,\", ", "INDEX"),
        ("main.asm", "a: U8 1, 2, 3", "..."),
        ("x/y/a.asm", "put acc ", "%value:U7(immediate | label)"),
    ];
    for (name, line, operand) in cases {
        let help = typing(&mut client, "signatureHelp", name, line);
        let number = |it: &Value| it.as_u64().unwrap_or_else(|| panic!("{line}: {help}")) as usize;
        let signature = &help["signatures"][number(&help["activeSignature"])];
        let range = &signature["parameters"][number(&help["activeParameter"])]["label"];
        assert_eq!(
            &signature["label"].as_str().unwrap()[number(&range[0])..number(&range[1])],
            operand
        );
    }
    assert_eq!(typing(&mut client, "signatureHelp", "main.asm", "ret "), Value::Null);
}

fn colours(client: &mut Client, name: &str, text: &str) -> String {
    client.set(name, text);
    let tokens = client.at("semanticTokens/full", name, "");
    let types = &client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let (mut line, mut column) = (0, 0);
    let each = list(&tokens["data"]).chunks(5).map(|token| {
        let [down, along, length, kind] = [0, 1, 2, 3].map(|at| token[at].as_u64().unwrap());
        (line, column) = (line + down, if down == 0 { column + along } else { along });
        let at = |character| json!({ "line": line, "character": character });
        let range = bytes(text, &json!({ "start": at(column), "end": at(column + length) }));
        format!("{}={}", &text[range], types[kind as usize].as_str().unwrap())
    });
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn colours_follow_the_definitions_and_the_isa() {
    let mut client = Client::start(&[GAME, &[("x/y/spec.isa", TINY)]].concat());
    assert_eq!(
        colours(
            &mut client,
            "main.asm",
            "/*😀\r\né*/ a: bump r1, ball.y\r\n.error \"<{TOP}>\"\nU8 abs(1)"
        ),
        "/*😀=comment é*/=comment a=function bump=macro r1=variable ball=variable y=property \
         .error=keyword \"<{=string TOP=variable }>\"=string U8=type abs=function 1=number"
    );
    assert_eq!(
        colours(&mut client, "x/y/a.asm", "put acc 1 # it's\nadd r1"),
        "put=keyword acc=variable 1=number # it's=comment"
    );
}

#[test]
fn formatting_works_on_the_unsaved_text() {
    let mut client = Client::start(GAME);
    client.set("main.asm", "; 😀\r\nmain:\r\nbump r1,2");
    let edits = client.at("formatting", "main.asm", "");
    client.apply("main.asm", &edits);
    assert_eq!(client.text("main.asm"), "; 😀\r\nmain:\r\n    bump r1, 2\r\n");
    assert_eq!(client.at("formatting", "main.asm", ""), json!([]));
    assert_eq!(client.at("formatting", "rom.toml", ""), Value::Null);
    client.set("main.asm", ".if 1");
    let refusal = client.try_at("formatting", "main.asm", "", json!({})).unwrap_err();
    assert!(refusal.message.contains("never ended"));
}
