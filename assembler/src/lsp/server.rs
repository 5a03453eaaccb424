//! Takes each message in turn. A change only replaces a text: a program is analysed when a request
//! needs it or the editor falls quiet, so a burst of changes costs one analysis.

use super::client::Client;
use super::inbox::{Event, Inbox};
use super::problems::{self, Problems};
use super::protocol::{Answer, Range, RequestError, edit, parameter};
use super::view::View;
use super::workspace::{Language, Workspace};
use super::{colours, complete, hover, library, navigate, rename, signature, symbols, uri};
use crate::home;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
use symphony_files::BOM;
use symphony_language::editing;

/// How long after the last message problems are looked for, and how often after that.
const SETTLING: Duration = Duration::from_millis(25);
const POLLING: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Starting,
    Running,
    ShutDown,
}

#[derive(Default)]
pub struct Server {
    stage: Stage,
    workspace: Workspace,
    problems: Problems,
    /// Whether the problems that the editor shows may be out of date.
    is_behind: bool,
}

impl Server {
    /// Says whether the editor asked for the end.
    pub fn run(&mut self, inbox: &mut Inbox) -> io::Result<bool> {
        loop {
            match inbox.next(if self.is_behind { SETTLING } else { POLLING }) {
                Event::Message(Message::Request(request)) => {
                    let is_cancelled = inbox.cancels(&request.id);
                    send(self.respond(request, is_cancelled))?;
                }
                Event::Message(Message::Notification(it)) if it.method == "exit" => break,
                Event::Message(Message::Notification(it)) if self.stage == Stage::Running => {
                    if let Err(RequestError(_, why)) =
                        catch_panic(|| self.note(&it.method, &it.params))
                    {
                        let log = json!({ "type": 2, "message": format!("{}: {why}", it.method) });
                        send(Notification::new("window/logMessage".into(), log))?;
                    }
                }
                Event::Quiet if self.stage == Stage::Running => self.publish(inbox)?,
                Event::Message(_) | Event::Quiet => {}
                Event::Garbled => send_parse_error()?,
                Event::Closed => break,
            }
        }
        Ok(self.stage == Stage::ShutDown)
    }

    fn publish(&mut self, inbox: &mut Inbox) -> io::Result<()> {
        if !self.workspace.refresh() && !self.is_behind {
            return Ok(());
        }
        let changes =
            catch_panic(|| Ok(self.problems.update(&self.workspace, || !inbox.is_empty())));
        let changes = changes.unwrap_or(Some(Vec::new()));
        self.is_behind = changes.is_none();
        let method = "textDocument/publishDiagnostics";
        changes.into_iter().flatten().try_for_each(|it| send(Notification::new(method.into(), it)))
    }

    fn note(&mut self, method: &str, params: &Value) -> Result<(), RequestError> {
        let uri = || parameter::<&str>(params, "/textDocument/uri");
        let version = params["textDocument"]["version"].as_i64().unwrap_or(0);
        match method {
            "textDocument/didOpen" => {
                self.workspace.set(uri()?, version, parameter(params, "/textDocument/text")?);
            }
            "textDocument/didChange" => {
                for change in params["contentChanges"].as_array().into_iter().flatten() {
                    let text = self.changed(uri()?, change)?;
                    self.workspace.set(uri()?, version, &text);
                }
            }
            "textDocument/didClose" => self.workspace.close(uri()?),
            "textDocument/didSave" => self.workspace.find_manifests(),
            "workspace/didChangeWorkspaceFolders" => {
                let removed = folders(&params["event"]["removed"]);
                self.workspace.roots.retain(|root| !removed.contains(root));
                self.workspace.roots.extend(folders(&params["event"]["added"]));
                self.workspace.find_manifests();
            }
            _ => return Ok(()),
        }
        self.is_behind = true;
        Ok(())
    }

    /// A document's text after one change. Editors are asked for whole texts, so that one lost
    /// message cannot put every later one in the wrong place.
    fn changed(&self, uri: &str, change: &Value) -> Result<String, RequestError> {
        let document = self.workspace.document(&uri::to_path(uri)).ok_or("it is not open")?;
        let new: &str = parameter(change, "/text")?;
        let Some(Range { start, end }) = parameter(change, "/range")? else {
            return Ok(new.into());
        };
        let (old, bom) = (&document.text, if document.has_bom { BOM } else { "" });
        let (before, after) =
            (&old.bytes[..old.offset(start)], &old.bytes[old.offset(end.max(start))..]);
        Ok([bom, &String::from_utf8_lossy(before), new, &String::from_utf8_lossy(after)].concat())
    }

    fn respond(&mut self, request: Request, is_cancelled: bool) -> Response {
        let refuse = |code, why: &str| Err(RequestError(code, why.into()));
        let answer = match (self.stage, &*request.method) {
            (Stage::Starting, "initialize") => Ok(self.start(&request.params)),
            (Stage::Starting, _) => {
                refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Stage::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "initialize") => {
                refuse(ErrorCode::InvalidRequest, "the server has started already")
            }
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            _ if is_cancelled => refuse(ErrorCode::RequestCanceled, "it was cancelled"),
            (_, method) => catch_panic(|| self.answer(method, &request.params)),
        };
        match answer {
            Ok(result) => Response { id: request.id, response_result: Ok(result) },
            Err(RequestError(code, why)) => Response::new_err(request.id, code as i32, why),
        }
    }

    fn start(&mut self, params: &Value) -> Value {
        self.stage = Stage::Running;
        self.workspace.client = Client(params["capabilities"].clone());
        self.workspace.roots = folders(&params["workspaceFolders"]);
        if self.workspace.roots.is_empty() {
            self.workspace.roots.extend(params["rootUri"].as_str().map(uri::to_path));
        }
        self.workspace.find_manifests();
        let mut capabilities = json!({
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "completionProvider": { "triggerCharacters": ["."] },
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "hoverProvider": true,
            "referencesProvider": true,
            "renameProvider": true,
            "signatureHelpProvider": { "triggerCharacters": [" ", ",", "("] },
            "workspaceSymbolProvider": true,
        });
        let client = &self.workspace.client;
        if client.has(problems::TAKES_FIXES) {
            capabilities["codeActionProvider"] = json!({ "codeActionKinds": ["quickfix"] });
        }
        if client.has("rename/prepareSupport") {
            capabilities["renameProvider"] = json!({ "prepareProvider": true });
        }
        if client.has("semanticTokens") {
            capabilities["semanticTokensProvider"] =
                json!({ "legend": colours::Legend::of(client), "full": true });
        }
        if client.0["workspace"]["workspaceFolders"] == true {
            let folders = json!({ "supported": true, "changeNotifications": true });
            capabilities["workspace"] = json!({ "workspaceFolders": folders });
        }
        let about = json!({ "name": "assembler", "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": capabilities, "serverInfo": about })
    }

    fn answer(&mut self, method: &str, params: &Value) -> Answer {
        self.is_behind |= self.workspace.refresh();
        if matches!(method, "workspace/symbol" | "textDocument/rename") {
            self.workspace.find_manifests();
        }
        let can_nest =
            self.workspace.client.has("documentSymbol/hierarchicalDocumentSymbolSupport");
        let handler: fn(&View) -> Answer = match method {
            "workspace/symbol" => return symbols::search(&self.workspace, params),
            "textDocument/codeAction" => return problems::fixes(&self.workspace, params),
            "textDocument/completion" => complete::items,
            "textDocument/definition" => navigate::definition,
            "textDocument/documentHighlight" => navigate::highlights,
            "textDocument/documentSymbol" if can_nest => symbols::tree,
            "textDocument/documentSymbol" => symbols::list,
            "textDocument/formatting" => format,
            "textDocument/hover" => hover::hover,
            "textDocument/prepareRename" => rename::prepare,
            "textDocument/references" => navigate::references,
            "textDocument/rename" => rename::rename,
            "textDocument/semanticTokens/full" => colours::tokens,
            "textDocument/signatureHelp" => signature::help,
            _ => {
                return Err(RequestError(
                    ErrorCode::MethodNotFound,
                    format!("there is no `{method}`"),
                ));
            }
        };
        let path = uri::to_path(parameter(params, "/textDocument/uri")?);
        match self.workspace.document(&path) {
            Some(it) if matches!(it.language(), Language::Source | Language::Manifest) => {
                handler(&View::new(&self.workspace, it, params))
            }
            _ => Ok(Value::Null),
        }
    }
}

fn format(view: &View) -> Answer {
    let (path, old) = (&view.document.path, &view.document.text);
    if view.document.language() != Language::Source || library::original(path).is_some() {
        return Ok(Value::Null);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let new = home::Projects::above(&view.workspace.buffers, [path.as_path()])
        .isas(path)
        .and_then(|isas| editing::format(&name, &old.bytes, &isas))
        .map_err(|errors| errors.errors().next().map_or(String::new(), |it| it.message.clone()))?;
    let whole = edit(old.range(0..old.bytes.len()), &String::from_utf8_lossy(&new));
    Ok(json!(Vec::from_iter((*new != *old.bytes).then_some(whole))))
}

fn folders(list: &Value) -> Vec<std::path::PathBuf> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(|it| it["uri"].as_str())
        .map(uri::to_path)
        .collect()
}

/// A fault in one answer must not cost the user their editor's help with all else.
fn catch_panic<T>(work: impl FnOnce() -> Result<T, RequestError>) -> Result<T, RequestError> {
    let fault = "the assembler has a fault; the server's log has its place";
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(RequestError(ErrorCode::InternalError, fault.into())))
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// The protocol crate has no response without an id.
fn send_parse_error() -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": "this is not a message" });
    let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut stdout = io::stdout().lock();
    write!(stdout, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    stdout.flush()
}
