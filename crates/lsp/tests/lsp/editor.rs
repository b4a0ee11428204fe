//! An editor for tests, with a disk in memory. A place in a text is written as `before|after`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use glasswing_lsp::{Entry, Files, Server};
use serde_json::{Value, json};

/// Reading a file with this text stands for an internal fault.
pub const POISON: &str = "poison";

#[derive(Clone, Default)]
pub struct Disk(pub Rc<RefCell<BTreeMap<String, String>>>);

impl Files for Disk {
    fn stamp(&self, path: &str) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        self.0.borrow().get(path.strip_prefix("/p/")?)?.hash(&mut hasher);
        Some(hasher.finish())
    }

    fn read(&self, path: &str) -> Result<Arc<str>, String> {
        let text = self.0.borrow()[&path[3..]].clone();
        assert_ne!(text, POISON);
        Ok(text.into())
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let entry = |name: &String| {
            let below = format!("/p/{name}").strip_prefix(&format!("{folder}/"))?.to_owned();
            Some(Entry { name: below.split('/').next()?.to_owned(), is_folder: below.contains('/') })
        };
        self.0.borrow().keys().filter_map(entry).collect()
    }
}

pub struct Editor {
    pub server: Server,
    pub disk: Disk,
    buffers: BTreeMap<String, String>,
    published: BTreeMap<String, Value>,
    /// What the server has asked to show.
    pub shown: Vec<String>,
}

pub fn uri(name: &str) -> String {
    format!("file:///p/{name}")
}

fn name_of(uri: &str) -> &str {
    uri.strip_prefix("file:///p/").unwrap()
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

fn offset(text: &str, wanted: &Value) -> usize {
    (0..=text.len()).filter(|&at| text.is_char_boundary(at)).find(|&at| position(text, at) == *wanted).unwrap()
}

impl Editor {
    /// The files are on the disk, and the first is open.
    pub fn new(files: &[(&str, &str)]) -> Editor {
        let disk = Disk::default();
        disk.0.borrow_mut().extend(files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())));
        let (buffers, published, shown) = Default::default();
        let mut editor = Editor { server: Server::new(Box::new(disk.clone())), disk, buffers, published, shown };
        let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["markdown"]},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}});
        editor.request("initialize", json!({"rootUri": "file:///p", "capabilities": capabilities})).unwrap();
        editor.open(files[0].0);
        editor
    }

    /// Gives the answers, and takes in all else.
    pub fn send(&mut self, message: &str) -> Vec<Value> {
        let mut messages = self.server.handle(message);
        while self.server.pending() {
            messages.extend(self.server.work());
        }
        let mut answers = Vec::new();
        for message in messages.iter().map(|text| serde_json::from_str::<Value>(text).unwrap()) {
            let params = &message["params"];
            match message["method"].as_str() {
                Some("window/showMessage") => self.shown.push(params["message"].as_str().unwrap().to_owned()),
                Some(_) => {
                    _ = self
                        .published
                        .insert(name_of(params["uri"].as_str().unwrap()).to_owned(), params["diagnostics"].clone())
                }
                None => answers.push(message),
            }
        }
        answers
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        assert!(self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string()).is_empty());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let answer =
            self.send(&json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).to_string()).remove(0);
        assert_eq!(answer["id"], 7);
        answer.get("result").cloned().ok_or_else(|| answer["error"].clone())
    }

    pub fn text(&self, name: &str) -> String {
        self.buffers.get(name).cloned().unwrap_or_else(|| self.disk.0.borrow()[name].clone())
    }

    pub fn open(&mut self, name: &str) {
        let text = self.text(name);
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri(name), "languageId": "", "version": 1, "text": text}}),
        );
        self.buffers.insert(name.to_owned(), text);
    }

    /// Replaces the first `old` in an open buffer.
    pub fn edit(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        let start = text.find(old).unwrap();
        let range = json!({"start": position(&text, start), "end": position(&text, start + old.len())});
        self.buffers.insert(name.to_owned(), text.replacen(old, new, 1));
        let changes = json!([{"range": range, "text": new}]);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": uri(name), "version": 2}, "contentChanges": changes}),
        );
    }

    /// Changes a file behind the editor's back; `None` deletes it.
    pub fn write(&mut self, name: &str, text: Option<&str>) {
        match text {
            Some(text) => self.disk.0.borrow_mut().insert(name.to_owned(), text.to_owned()),
            None => self.disk.0.borrow_mut().remove(name),
        };
        self.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": uri(name), "type": 2}]}));
    }

    /// Asks about the first place in the file that looks like `place`.
    pub fn ask_with(&mut self, method: &str, name: &str, place: &str, mut params: Value) -> Result<Value, Value> {
        let text = self.text(name);
        let at = position(&text, text.find(&place.replace('|', "")).expect(place) + place.find('|').unwrap_or(0));
        params["textDocument"] = json!({"uri": uri(name)});
        params["range"] = params.get("range").cloned().unwrap_or(json!({"start": at, "end": at}));
        params["position"] = at;
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn ask(&mut self, method: &str, name: &str, place: &str) -> Value {
        self.ask_with(method, name, place, json!({})).unwrap()
    }

    /// `file:line:text`, with lines from 1.
    pub fn spell(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        let line = range["start"]["line"].as_u64().unwrap() + 1;
        format!("{name}:{line}:{}", &text[offset(&text, &range["start"])..offset(&text, &range["end"])])
    }

    pub fn spell_location(&self, location: &Value) -> String {
        self.spell(name_of(location["uri"].as_str().unwrap()), &location["range"])
    }

    pub fn places(&mut self, method: &str, name: &str, place: &str) -> Vec<String> {
        self.ask(method, name, place).as_array().unwrap().iter().map(|location| self.spell_location(location)).collect()
    }

    pub fn diagnostics(&self, name: &str) -> Vec<Value> {
        self.published.get(name).map_or(Vec::new(), |list| list.as_array().unwrap().clone())
    }

    /// Each as its place and its code.
    pub fn problems(&self, name: &str) -> Vec<String> {
        let spell = |it: &Value| format!("{} {}", self.spell(name, &it["range"]), it["code"].as_str().unwrap_or("-"));
        self.diagnostics(name).iter().map(spell).collect()
    }

    /// The texts that a `WorkspaceEdit` would leave.
    pub fn edited(&self, edit: &Value) -> BTreeMap<String, String> {
        let apply = |(uri, edits): (&String, &Value)| {
            let (old, mut text) = (self.text(name_of(uri)), self.text(name_of(uri)));
            for edit in edits.as_array().unwrap().iter().rev() {
                let range = offset(&old, &edit["range"]["start"])..offset(&old, &edit["range"]["end"]);
                text.replace_range(range, edit["newText"].as_str().unwrap());
            }
            (name_of(uri).to_owned(), text)
        };
        edit["changes"].as_object().unwrap().iter().map(apply).collect()
    }
}
