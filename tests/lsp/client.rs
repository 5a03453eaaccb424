//! An editor in miniature. Places are given as a piece of the text, with `|` at the cursor.

use lsp_server::{Message, Notification, Request, Response, ResponseError};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use tempfile::TempDir;

/// Only a server that has stalled takes this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// Editors differ in which of these they escape.
const FOLDER: &str = "Мои игры [1] 100%";

pub struct Client {
    home: TempDir,
    pub server: Child,
    /// `None` for a response that has no id.
    messages: Receiver<Option<Message>>,
    last_id: i32,
    open: BTreeMap<String, String>,
    /// Every set of diagnostics so far that has not been waited for.
    pub published: Vec<Value>,
    pub capabilities: Value,
}

impl Client {
    pub fn spawn(files: &[(&str, &str)]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_assembler"));
        command.arg("lsp").env("HOME", home.path()).env_remove("XDG_CACHE_HOME");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut all = std::iter::from_fn(|| Message::read(&mut output).transpose());
            all.try_for_each(|message| sender.send(message.ok()))
        });
        let (open, published, capabilities) = Default::default();
        let client = Self { home, server, messages, last_id: 0, open, published, capabilities };
        files.iter().for_each(|(name, text)| client.save(name, text));
        client
    }

    /// An editor that takes all that the server has.
    pub fn start(files: &[(&str, &str)]) -> Self {
        let (formats, kinds) =
            (["markdown", "plaintext"], json!({ "valueSet": Vec::from_iter(1..=26) }));
        let types = "comment string number keyword type function macro variable parameter struct \
                     property enumMember namespace";
        let text_document = json!({
            "codeAction": { "codeActionLiteralSupport": {}, "isPreferredSupport": true },
            "completion": { "completionItem": { "documentationFormat": formats }, "completionItemKind": kinds },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
            "hover": { "contentFormat": formats },
            "publishDiagnostics": { "relatedInformation": true, "versionSupport": true },
            "rename": { "prepareSupport": true },
            "semanticTokens": {
                "tokenTypes": Vec::from_iter(types.split(' ')),
                "tokenModifiers": ["declaration", "readonly", "defaultLibrary"],
            },
            "signatureHelp": { "signatureInformation": {
                "documentationFormat": formats,
                "parameterInformation": { "labelOffsetSupport": true },
            } },
        });
        let workspace = json!({ "symbol": { "symbolKind": kinds }, "workspaceFolders": true });
        Self::with_capabilities(
            files,
            json!({ "textDocument": text_document, "workspace": workspace }),
        )
    }

    pub fn with_capabilities(files: &[(&str, &str)], capabilities: Value) -> Self {
        let mut client = Self::spawn(files);
        let params = json!({ "rootUri": client.uri(""), "capabilities": capabilities });
        client.capabilities = client.request("initialize", params).unwrap()["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(FOLDER).join(name)
    }

    /// With a drive as VS Code spells it, and with brackets left as they are.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            return name.into();
        }
        let path = self.path(name).to_str().unwrap().replace('\\', "/");
        let path = path[..1].to_lowercase() + &path[1..];
        let escape = |byte: u8| match byte {
            b' ' | b'%' | b':' | 128.. => format!("%{byte:02X}"),
            _ => char::from(byte).into(),
        };
        format!("file:///{}", path.trim_start_matches('/').bytes().map(escape).collect::<String>())
    }

    /// The name in the project of a URI from the server, or else its whole path.
    pub fn name(&self, uri: &Value) -> String {
        let path =
            percent_encoding::percent_decode_str(uri.as_str().unwrap()).decode_utf8().unwrap();
        let whole = path.trim_start_matches(if cfg!(windows) { "file:///" } else { "file://" });
        path.split_once(&format!("{FOLDER}/")).map_or(whole, |(_, name)| name).into()
    }

    pub fn save(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        self.open.get(name).cloned().unwrap_or_else(|| fs::read_to_string(self.path(name)).unwrap())
    }

    pub fn open(&mut self, name: &str) {
        if !self.open.contains_key(name) {
            self.set(name, &self.text(name));
        }
    }

    /// Types a new text, without saving it. Its version is the number of the message.
    pub fn set(&mut self, name: &str, text: &str) {
        self.last_id += 1;
        let mut document = json!({ "uri": self.uri(name), "version": self.last_id });
        if self.open.insert(name.into(), text.into()).is_some() {
            let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", params);
        } else {
            document["text"] = json!(text);
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
    }

    pub fn close(&mut self, name: &str) {
        self.open.remove(name);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&framed(Notification::new(method.into(), params)));
    }

    pub fn receive(&mut self) -> Option<Message> {
        let message = self.messages.recv_timeout(PATIENCE).expect("the server is silent");
        if let Some(Message::Notification(it)) = &message
            && it.method == "textDocument/publishDiagnostics"
        {
            self.published.push(it.params.clone());
        }
        message
    }

    pub fn response(&mut self) -> Response {
        loop {
            if let Some(Message::Response(response)) = self.receive() {
                return response;
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.last_id += 1;
        self.write(&framed(Request::new(self.last_id.into(), method.into(), params)));
        let response = self.response();
        assert_eq!(response.id, self.last_id.into());
        response.response_result
    }

    /// Asks `textDocument/METHOD` at a place, with the further parameters in `params`.
    pub fn try_at(
        &mut self,
        method: &str,
        name: &str,
        place: &str,
        mut params: Value,
    ) -> Result<Value, ResponseError> {
        self.open(name);
        let text = self.text(name);
        let start = text.find(&place.replace('|', "")).unwrap_or_else(|| panic!("no `{place}`"));
        let before = &text[..start + place.find('|').unwrap_or(0)];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position;
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn at(&mut self, method: &str, name: &str, place: &str) -> Value {
        self.try_at(method, name, place, json!({ "context": { "includeDeclaration": true } }))
            .unwrap()
    }

    /// Waits for the next diagnostics of a file that are as many as `count`.
    pub fn problems(&mut self, name: &str, count: usize) -> Vec<Value> {
        loop {
            let is_wanted = |it: &Value| {
                self.name(&it["uri"]) == name && list(&it["diagnostics"]).len() == count
            };
            if let Some(at) = self.published.iter().position(is_wanted) {
                return list(&self.published.remove(at)["diagnostics"]).into();
            }
            self.receive();
        }
    }

    /// A location as `name:line:text`, with lines from 1.
    pub fn show(&self, location: &Value) -> String {
        let (name, range) = (self.name(&location["uri"]), &location["range"]);
        let text = self.text(&name);
        let line = range["start"]["line"].as_u64().unwrap() + 1;
        format!("{name}:{line}:{}", &text[bytes(&text, range)])
    }

    pub fn apply(&mut self, name: &str, edits: &Value) {
        let mut text = self.text(name);
        for edit in list(edits).iter().rev() {
            text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
        }
        self.set(name, &text);
    }

    pub fn apply_all(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            self.apply(&self.name(&json!(uri)), edits);
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn framed(message: impl Into<Message>) -> Vec<u8> {
    let mut bytes = Vec::new();
    message.into().write(&mut bytes).unwrap();
    bytes
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// Where a range of the protocol is in a text.
pub fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, column] =
            ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<_> = text[start..].encode_utf16().take(column).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}
