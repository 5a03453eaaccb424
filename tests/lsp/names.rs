//! Definitions, references, outlines and hovers.

use crate::client::{Client, list};
use crate::{GAME, TINY};
use serde_json::{Value, json};

fn definition(client: &mut Client, name: &str, place: &str) -> String {
    let location = client.at("definition", name, place);
    client.show(&location)
}

#[track_caller]
fn assert_hover(client: &mut Client, name: &str, place: &str, parts: &[&str]) {
    let hover = client.at("hover", name, place);
    let text = hover["contents"]["value"].as_str().unwrap_or_default();
    parts.iter().for_each(|part| assert!(text.contains(part), "{place}: no `{part}` in:\n{text}"));
}

#[test]
fn a_name_leads_to_its_definition() {
    let mut client = Client::start(GAME);
    let cases = [
        ("main.asm", "call mo|ve", "ball.asm:18:move"),
        ("main.asm", "call move|", "ball.asm:18:move"),
        ("main.asm", "jmp .l|oop", "main.asm:4:.loop"),
        ("main.asm", "|bump", "ball.asm:11:bump"),
        ("main.asm", "b|all.y", "ball.asm:7:ball"),
        ("main.asm", "ball.|y", "ball.asm:4:y"),
        ("main.asm", "S|PEED", "rom.toml:4:SPEED"),
        ("main.asm", "s|prite_dot", "dot.ppm:1:"),
        ("ball.asm", "total, a|mount\n", "ball.asm:11:amount"),
        ("log.asm", "m|ove", "ball.asm:18:move"),
        ("fast.asm", "m|ove", "ball.asm:18:move"),
    ];
    for (name, place, expected) in cases {
        assert_eq!(definition(&mut client, name, place), expected, "{place}");
    }
    assert_eq!(client.at("definition", "main.asm", "m|ov r1"), Value::Null);
}

#[test]
fn the_library_opens_as_a_real_file_that_leads_further() {
    let mut client = Client::start(GAME);
    let location = client.at("definition", "main.asm", "key_|press");
    let copy = client.name(&location["uri"]);
    assert_eq!(client.text(&copy), include_str!("../../asm/lib/keys.asm"));
    assert!(client.show(&location).ends_with(":key_press"));
    assert!(std::fs::metadata(&copy).unwrap().permissions().readonly());
    assert_eq!(client.at("definition", "main.asm", ".use k|eys")["uri"], location["uri"]);

    let uri = location["uri"].as_str().unwrap();
    client.set(uri, &client.text(&copy));
    assert!(definition(&mut client, uri, "    jump_if_e|qual").contains("macros.asm"));
    let uses = client.at("references", uri, "\nkey_p|ress:");
    assert!(list(&uses).iter().any(|it| client.show(it) == "main.asm:6:key_press"), "{uses}");
}

#[test]
fn references_reach_every_variant_and_every_branch() {
    let mut client = Client::start(GAME);
    let found = client.at("references", "main.asm", "m|ove");
    let mut found: Vec<_> = list(&found).iter().map(|it| client.show(it)).collect();
    found.sort();
    let places = ["ball.asm:18", "fast.asm:2", "log.asm:2", "main.asm:12", "main.asm:5"];
    assert_eq!(found, places.map(|place| format!("{place}:move")));
    assert_eq!(
        list(&client.try_at("references", "main.asm", ".l|oop", json!({})).unwrap()).len(),
        1
    );
    assert_eq!(list(&client.at("documentHighlight", "ball.asm", ".r|ow")).len(), 3);
}

#[test]
fn names_are_known_in_spite_of_errors_and_an_open_block() {
    let mut client = Client::start(GAME);
    client.set("main.asm", "main:\n    mov r1 ,,\n    .if 1\n    call move\n");
    assert_eq!(definition(&mut client, "main.asm", "m|ove"), "ball.asm:18:move");
    assert_hover(&mut client, "main.asm", "c|all", &["5 cycles"]);
    assert_hover(&mut client, "main.asm", "m|ove", &["Moves the ball."]);
    client.set("main.asm", "oops\ncall move\n");
    assert_hover(&mut client, "main.asm", "m|ove", &["address", "may move"]);
}

#[test]
fn an_included_file_is_seen_as_part_of_its_includer() {
    let files = [("a.asm", "const K = 1\ninclude b\njmp b.go\n"), ("b.asm", "pub go: out K\n")];
    let mut client = Client::start(&files);
    assert_eq!(definition(&mut client, "a.asm", "b.g|o"), "b.asm:1:go");
    assert_eq!(definition(&mut client, "b.asm", "|K"), "a.asm:1:K");
}

#[test]
fn the_outline_nests_and_the_search_needs_no_open_file() {
    fn flat(symbols: &Value) -> String {
        let each = list(symbols).iter().map(|it| match flat(&it["children"]) {
            inside if inside.is_empty() => it["name"].as_str().unwrap().into(),
            inside => format!("{}({inside})", it["name"].as_str().unwrap()),
        });
        each.collect::<Vec<_>>().join(" ")
    }
    let mut client = Client::start(GAME);
    let found = client.request("workspace/symbol", json!({ "query": "BMP" })).unwrap();
    assert_eq!(client.show(&found[0]["location"]), "ball.asm:11:bump");
    let outline = client.at("documentSymbol", "ball.asm", "");
    assert_eq!(flat(&outline), "TOP Ball(x y) ball bump move(.row .loop)");
}

#[test]
fn a_hover_tells_headers_values_addresses_bytes_and_cycles() {
    let mut client = Client::start(GAME);
    // The encodings are worked out from symphony.isa.
    let cases: [(_, _, &[_]); 11] = [
        ("main.asm", "call m|ove", &["move:", "Moves the ball.\nclobbers: r1"]),
        ("ball.asm", "row, T|OP", &["= 32 (0x20)", "the first row"]),
        ("main.asm", "b|all.y", &["ball: Ball", "address 0x4000, 8 bytes"]),
        ("main.asm", "ball.|y", &["offset 4, 4 bytes"]),
        ("ball.asm", "mov .r|ow", &["= r1"]),
        ("main.asm", "m|ov r1", &["4 bytes at 0x0000, 1 cycle:", "31 10 00 02"]),
        ("main.asm", "c|all", &["20 bytes at 0x0004, 5 cycles", "07 F0 00 00\n34 FF 00 14"]),
        ("main.asm", "b|ump", &["Adds twice.", "2 cycles", "34 22 00 03\n34 22 00 03"]),
        ("ball.asm", "a|dd", &["second + third", "34 22 00 03"]),
        ("main.asm", ".u|se", &["library"]),
        ("main.asm", ".use k|eys", &["The keyboard"]),
    ];
    for (name, place, parts) in cases {
        assert_hover(&mut client, name, place, parts);
    }
    client.set("untitled:1", "; ``` [x](y)\na: jmp a");
    assert_hover(&mut client, "untitled:1", "jmp |a", &["````text\n``` [x](y)\n````"]);
}

#[test]
fn another_isa_gives_its_own_bytes_and_no_cycles() {
    let mut client = Client::start(&[("spec.isa", TINY), ("a.asm", "put idx 5 # five\n")]);
    assert_hover(&mut client, "a.asm", "p|ut", &["Loads a value", "1 byte at 0x0000:", "\n85\n"]);
}

#[test]
fn columns_are_right_after_any_text() {
    for start in ["", "\u{FEFF}"] {
        let text = format!("{start}/* 玩家 😀 é */ a: U8 \"😀😀\" /* я */ b:\r\n/*😀*/ jmp b\r\n");
        let text = text.replace('é', &"é😀玩".repeat(100));
        let mut client = Client::start(&[]);
        client.set("a.asm", &text);
        assert_eq!(definition(&mut client, "a.asm", "jmp |b"), "a.asm:1:b");
        assert_eq!(definition(&mut client, "a.asm", " |a:"), "a.asm:1:a");
    }
}
