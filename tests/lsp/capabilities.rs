//! An editor gets only what it has said that it takes. The numbers are the protocol's.

use crate::GAME;
use crate::client::{Client, list};
use serde_json::{Value, json};

const MISSPELT: &[(&str, &str)] = &[("a.asm", ".macro go\njmp lop\n.endmacro\nloop: go\n")];

fn highest_kind(items: &Value) -> u64 {
    list(items).iter().map(|it| it["kind"].as_u64().unwrap()).max().unwrap()
}

#[test]
fn markdown_goes_only_to_an_editor_that_prefers_it() {
    let cases = [
        (json!(null), false),
        (json!(["plaintext", "markdown"]), false),
        (json!(["html", "markdown"]), true),
    ];
    for (formats, is_markdown) in cases {
        let capabilities = json!({ "textDocument": {
            "hover": { "contentFormat": formats },
            "completion": { "completionItem": { "documentationFormat": formats } },
            "signatureHelp": { "signatureInformation": { "documentationFormat": formats } },
        } });
        let mut client = Client::with_capabilities(GAME, capabilities);
        let places = [
            ("hover", "b|ump"),
            ("hover", "m|ov r1"),
            ("hover", "ke|ys"),
            ("completion", "|bump"),
            ("signatureHelp", "bump r2, |3"),
        ];
        for (method, place) in places {
            let answer = client.at(method, "main.asm", place).to_string();
            assert_eq!(
                [answer.contains("```"), answer.contains("markdown")],
                [is_markdown; 2],
                "{answer}"
            );
        }
    }
}

#[test]
fn an_editor_that_asks_for_nothing_gets_the_first_protocols_answers() {
    let (mut bare, mut full) = (Client::with_capabilities(GAME, json!({})), Client::start(GAME));
    assert_eq!(bare.capabilities["renameProvider"], true);
    for provider in ["codeActionProvider", "semanticTokensProvider", "workspace"] {
        assert!(bare.capabilities[provider].is_null() && full.capabilities[provider].is_object());
    }
    let signature = &bare.at("signatureHelp", "main.asm", "bump r2, |3")["signatures"][0];
    assert_eq!(signature["parameters"], json!([{ "label": "total" }, { "label": "amount = 1" }]));
    let kinds = |client: &mut Client| {
        let answers = [
            client.at("completion", "main.asm", "|bump"),
            client.at("completion", "main.asm", "r1, |SPEED"),
            client.at("documentSymbol", "ball.asm", "|const"),
            client.request("workspace/symbol", json!({ "query": "" })).unwrap(),
        ];
        answers.map(|items| highest_kind(&items) > 18)
    };
    assert_eq!((kinds(&mut bare), kinds(&mut full)), ([false; 4], [true; 4]));
}

#[test]
fn a_problem_has_only_the_parts_that_the_editor_takes() {
    let mut client = Client::with_capabilities(MISSPELT, json!({}));
    assert_eq!(client.at("codeAction", "a.asm", "l|op"), json!([]));
    while client.published.is_empty() {
        client.receive();
    }
    let (published, problem) = (&client.published[0], &client.published[0]["diagnostics"][0]);
    assert!(published.get("version").is_none() && problem.get("relatedInformation").is_none());
    assert!(
        problem["message"].as_str().unwrap().ends_with("a.asm:4:7: in this call of `go`"),
        "{problem}"
    );

    let literals = json!({ "textDocument": { "codeAction": { "codeActionLiteralSupport": {} } } });
    let action =
        &Client::with_capabilities(MISSPELT, literals).at("codeAction", "a.asm", "l|op")[0];
    assert!(action["title"] == "Write `loop`" && action.get("isPreferred").is_none(), "{action}");
}

#[test]
fn colours_keep_to_the_editors_types_and_modifiers() {
    let known = json!({ "tokenTypes": ["variable", "regexp"], "tokenModifiers": ["readonly"] });
    let files = [("a.asm", "const A = 1 ; one\nout A\n")];
    let mut client =
        Client::with_capabilities(&files, json!({ "textDocument": { "semanticTokens": known } }));
    let legend = json!({ "tokenTypes": ["variable"], "tokenModifiers": ["readonly"] });
    assert_eq!(client.capabilities["semanticTokensProvider"]["legend"], legend);
    let tokens = client.at("semanticTokens/full", "a.asm", "|const");
    assert_eq!(tokens["data"], json!([0, 6, 1, 0, 1, 1, 4, 1, 0, 1]));
}
