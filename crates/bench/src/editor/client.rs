//! A small client for any language server.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::Result;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    messages: Receiver<Value>,
    next_id: u64,
    version: u64,
    /// For a server that asks for its settings.
    pub settings: Value,
    token_types: Vec<String>,
}

/// A name in a text, as the server's semantic tokens tell.
pub struct Name {
    pub offset: usize,
    pub text: String,
    pub kind: String,
    pub is_declaration: bool,
}

pub fn uri(path: &Path) -> String {
    format!("file://{}", path.display())
}

pub fn path_of(uri: &str) -> PathBuf {
    uri.trim_start_matches("file://").replace("%2B", "+").replace("%20", " ").into()
}

/// As the server reads it.
pub fn read(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&std::fs::read(path)?).trim_start_matches('\u{feff}').to_owned())
}

/// A text with the starts of its lines.
pub struct Text {
    pub text: String,
    starts: Vec<usize>,
}

impl Text {
    pub fn new(text: String) -> Text {
        Text { starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect(), text }
    }

    pub fn position(&self, offset: usize) -> Value {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        json!({"line": line, "character": self.text[self.starts[line]..offset].encode_utf16().count()})
    }

    fn offset_at(&self, line: u64, units: u64) -> usize {
        let (start, mut left) = (self.starts[line as usize], units as isize);
        let is_passed = |character: &char| {
            left -= character.len_utf16() as isize;
            left >= 0
        };
        start + self.text[start..].chars().take_while(is_passed).map(char::len_utf8).sum::<usize>()
    }

    pub fn offset(&self, position: &Value) -> usize {
        self.offset_at(position["line"].as_u64().unwrap_or(0), position["character"].as_u64().unwrap_or(0))
    }
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut length = 0;
    for line in input.by_ref().lines().map_while(|line| line.ok()).take_while(|line| !line.is_empty()) {
        length = line.strip_prefix("Content-Length: ").map_or(Some(length), |number| number.parse().ok())?;
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Client {
    pub fn start(command: &mut Command, project: &Path, settings: Value) -> Result<Client> {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().ok_or("no output")?), mpsc::channel());
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let mut client = Client { server, messages, next_id: 0, version: 0, settings, token_types: Vec::new() };
        let capabilities = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
        let answer = client.request("initialize", json!({"rootUri": uri(project), "capabilities": capabilities}))??;
        let legend = &answer["capabilities"]["semanticTokensProvider"]["legend"];
        client.token_types = serde_json::from_value(legend["tokenTypes"].clone()).unwrap_or_default();
        client.notify("initialized", json!({}))?;
        Ok(client)
    }

    pub fn glasswing(compiler: &Path, project: &Path) -> Result<Client> {
        Client::start(Command::new(compiler).arg("lsp"), project, Value::Null)
    }

    fn send(&mut self, message: Value) -> Result<()> {
        let (text, input) = (message.to_string(), self.server.stdin.as_mut().ok_or("no input")?);
        Ok(input.write_all(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes())?)
    }

    pub fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}))
    }

    /// The first message that `is_wanted`. A sign of an internal fault in any other is an error.
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            let message = self.messages.recv_timeout(PATIENCE)?;
            if message["method"].is_string() && !message["id"].is_null() {
                let result =
                    if message["method"] == "workspace/configuration" { json!([self.settings]) } else { Value::Null };
                self.send(json!({"jsonrpc": "2.0", "id": message["id"], "result": result}))?;
            } else if is_wanted(&message) {
                return Ok(message);
            } else if message["params"].to_string().contains("internal fault") {
                return Err(message.to_string().into());
            }
        }
    }

    /// The inner error is the server's refusal.
    pub fn request(&mut self, method: &str, params: Value) -> Result<std::result::Result<Value, String>> {
        self.next_id += 1;
        let id = self.next_id;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))?;
        let mut answer = self.wait_for(|message| message["id"] == id)?;
        match answer["error"]["message"].as_str() {
            Some(message) if answer["error"]["code"] == -32803 => Ok(Err(message.to_owned())),
            Some(message) => Err(format!("{method}: {message}").into()),
            None => Ok(Ok(answer["result"].take())),
        }
    }

    /// A request about a place. It has the parameters of every such method.
    pub fn ask(
        &mut self,
        method: &str,
        path: &Path,
        position: Value,
        new_name: &str,
    ) -> Result<std::result::Result<Value, String>> {
        let range = json!({"start": {"line": 0, "character": 0}, "end": position});
        let params =
            json!({"textDocument": {"uri": uri(path)}, "position": position, "range": range, "newName": new_name});
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn open(&mut self, path: &Path, text: &str) -> Result<()> {
        let language = if path.extension().is_some_and(|it| it == "hlsl") { "hlsl" } else { "" };
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri(path), "languageId": language, "version": self.version, "text": text}}),
        )
    }

    /// Gives the new version.
    pub fn change(&mut self, path: &Path, text: &str) -> Result<u64> {
        self.version += 1;
        let params =
            json!({"textDocument": {"uri": uri(path), "version": self.version}, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", params).map(|()| self.version)
    }

    pub fn close(&mut self, path: &Path) -> Result<()> {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri(path)}}))
    }

    pub fn names(&mut self, path: &Path, text: &Text) -> Result<Vec<Name>> {
        let data: Vec<u64> =
            serde_json::from_value(self.ask("semanticTokens/full", path, text.position(0), "")??["data"].take())?;
        let (mut line, mut column) = (0, 0);
        let name = |token: &[u64]| {
            (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
            let (offset, end) = (text.offset_at(line, column), text.offset_at(line, column + token[2]));
            Name {
                offset,
                text: text.text[offset..end].to_owned(),
                kind: self.token_types[token[3] as usize].clone(),
                is_declaration: token[4] & 1 != 0,
            }
        };
        Ok(data.chunks(5).map(name).collect())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
