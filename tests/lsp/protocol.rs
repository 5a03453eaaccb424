//! Starting, ending, and messages that are wrong.

use crate::client::{Client, framed};
use crate::{GAME, TINY};
use lsp_server::{ErrorCode, Message, Notification, Request};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

fn code(client: &mut Client, method: &str) -> Option<i32> {
    client.request(method, json!({})).err().map(|error| error.code)
}

#[test]
fn it_starts_and_ends_as_the_protocol_says() {
    let mut client = Client::spawn(&[]);
    let answers = [
        ("textDocument/hover", Some(ErrorCode::ServerNotInitialized)),
        ("initialize", None),
        ("textDocument/hover", Some(ErrorCode::InvalidParams)),
        ("textDocument/dance", Some(ErrorCode::MethodNotFound)),
        ("shutdown", None),
        ("textDocument/hover", Some(ErrorCode::InvalidRequest)),
    ];
    for (method, expected) in answers {
        assert_eq!(code(&mut client, method), expected.map(|it| it as i32), "{method}");
    }
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));

    let mut client = Client::start(&[]);
    assert_eq!(client.server.wait().unwrap().code(), Some(1), "its stdin has closed");
}

#[test]
fn what_is_no_message_gets_an_error_and_the_next_is_answered() {
    let mut client = Client::start(&[]);
    let garbage: [&[u8]; 5] = [
        b"Content-Length: 1\r\n\r\n{",
        b"Content-Length: 2\r\n\r\n[]",
        b"Content-Length: 2\r\n\r\n\xFF\xFE",
        b"Content-Length: 99999999999999999\r\n\r\n",
        b"hello\r\n\r\n",
    ];
    for bytes in garbage {
        client.write(bytes);
        assert!(client.receive().is_none(), "{}", bytes.escape_ascii());
        assert_eq!(client.request("workspace/symbol", json!({ "query": "" })).unwrap(), json!([]));
    }
}

#[test]
fn a_request_that_is_cancelled_while_it_waits_is_not_worked_on() {
    let mut client = Client::start(&[
        ("rom.toml", "sources = ['a.asm']"),
        ("a.asm", ".repeat 50000\nnop\n.endrepeat"),
    ]);
    let search = |id: i32| {
        framed(Request::new(id.into(), "workspace/symbol".into(), json!({ "query": "" })))
    };
    let cancel = framed(Notification::new("$/cancelRequest".into(), json!({ "id": 101 })));
    client.write(&[search(100), search(101), cancel].concat());
    assert!(client.response().response_result.is_ok());
    assert_eq!(
        client.response().response_result.unwrap_err().code,
        ErrorCode::RequestCanceled as i32
    );
}

#[test]
fn a_path_may_have_blanks_a_drive_or_a_host() {
    use crate::uri::{decode, encode};
    let cases = [
        (true, r"C:\Turing Complete\я#1.asm", "file:///C:/Turing%20Complete/%D1%8F%231.asm"),
        (true, r"\\host\share\a.asm", "file://host/share/a.asm"),
        (false, r"/a b/c:\100%.asm", "file:///a%20b/c%3A%5C100%25.asm"),
    ];
    for (on_windows, path, uri) in cases {
        assert_eq!((&*encode(path, on_windows), &*decode(uri, on_windows)), (uri, path));
    }
    for uri in ["file:///c%3A/a%20%5B1%5D", "file:/c:/a [1]", "file://localhost/c:/a%20[1]"] {
        assert_eq!(decode(uri, true), r"c:\a [1]");
    }
}

const METHODS: [&str; 17] = [
    "codeAction",
    "completion",
    "definition",
    "documentHighlight",
    "documentSymbol",
    "formatting",
    "hover",
    "prepareRename",
    "references",
    "rename",
    "semanticTokens/full",
    "signatureHelp",
    "completion",
    "signatureHelp",
    "didChange",
    "didClose",
    "didOpen",
];
const SCRAPS: [&str; 24] = [
    "",
    "\n",
    "\r",
    "\r\n",
    "😀",
    "é",
    "\u{FEFF}",
    "\0",
    "\"",
    "/*",
    ".",
    ",",
    "(",
    ")",
    ":",
    " ",
    "ball.",
    "bump ",
    "\n.if ",
    "\n.macro m a, b\n",
    "\n.endram\n",
    "\ninclude main\n",
    "\n.record R\n",
    "\n.error \"{TOP}\"",
];

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn position(&mut self) -> Value {
        let mut number = || if self.below(12) == 0 { u32::MAX as usize } else { self.below(25) };
        json!({ "line": number(), "character": number() })
    }

    /// Puts something that does not belong there somewhere in a message.
    fn spoil(&mut self, value: &mut Value) {
        match value.as_object_mut().filter(|it| !it.is_empty() && self.below(5) > 0) {
            Some(object) => {
                let at = self.below(object.len());
                self.spoil(object.values_mut().nth(at).unwrap());
            }
            None => {
                *value = self.pick(&[
                    Value::Null,
                    json!(-1),
                    json!(1e30),
                    json!([7]),
                    json!("file:"),
                    json!("file:///%"),
                ])
            }
        }
    }
}

#[test]
fn no_request_crashes_or_stalls_it() {
    let files = [GAME, &[("x/spec.isa", TINY), ("x/a.asm", "a: put acc a # x\nhalt\n")]].concat();
    let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]));
    let (mut client, mut answered) = (Client::start(&files), 0);
    for round in 0..3000 {
        let (name, text) = dice.pick(&files);
        if round % 6 == 0 {
            let mut text: Vec<_> = text.chars().map(String::from).collect();
            for _ in 0..dice.below(3) {
                let at = dice.below(text.len());
                text[at] = dice.pick(&SCRAPS).into();
            }
            client.set(name, &text.concat());
        }
        let (range, scrap) =
            (json!({ "start": dice.position(), "end": dice.position() }), dice.pick(&SCRAPS));
        let mut params = json!({
            "textDocument": { "uri": client.uri(name), "text": text },
            "position": dice.position(),
            "range": range,
            "newName": dice.pick(&[scrap, "fresh", "main"]),
            "contentChanges": [{ "range": range, "text": scrap }],
        });
        if dice.below(8) == 0 {
            dice.spoil(&mut params);
        }
        let method = format!("textDocument/{}", dice.pick(&METHODS));
        if method.contains("/did") {
            client.notify(&method, params);
            continue;
        }
        client.write(&framed(Request::new(round.into(), method.clone(), &params)));
        let result = loop {
            match client.receive() {
                Some(Message::Response(response)) => break response.response_result,
                other => assert!(!format!("{other:?}").contains("has a fault"), "{other:?}"),
            }
        };
        match result {
            Ok(answer) => answered += usize::from(!answer.is_null() && answer != json!([])),
            Err(error) => {
                assert_ne!(error.code, ErrorCode::InternalError as i32, "{method} {params}")
            }
        }
    }
    assert!(answered > 200, "only {answered} requests had an answer");
    assert_eq!(code(&mut client, "shutdown"), None);
}
