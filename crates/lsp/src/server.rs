//! The life of a session, and the way of each message to what handles it.

use glasswing_ide::{Compiled, Files, Job, Workspace, guarded};
use glasswing_project::CommandReader;
use serde_json::{Value, json};

use crate::capabilities::{self, Client};
use crate::diagnostics::Published;
use crate::documents::{self, Documents};
use crate::message::{self, Answer, Error, INTERNAL_ERROR, INVALID_REQUEST, NOT_INITIALIZED, PARSE_ERROR};
use crate::uri;

#[derive(Clone, Copy, PartialEq)]
enum State {
    New,
    Running,
    ShutDown,
}

pub struct Server {
    pub(crate) workspace: Workspace,
    pub(crate) documents: Documents,
    pub(crate) published: Published,
    pub(crate) client: Client,
    state: State,
    exit_code: Option<u8>,
    /// The problems may differ from those that were published.
    has_news: bool,
    /// Colours and hints may have changed in a document that the user has not touched.
    needs_refresh: bool,
    requests_sent: u64,
    /// What goes out after the answer to the current message.
    outbox: Vec<String>,
}

impl Server {
    pub fn new(files: Box<dyn Files>) -> Server {
        Server {
            workspace: Workspace::new(files),
            documents: Documents::default(),
            published: Published::default(),
            client: Client::default(),
            state: State::New,
            exit_code: None,
            has_news: false,
            needs_refresh: false,
            requests_sent: 0,
            outbox: Vec::new(),
        }
    }

    /// Lets it understand `compile_commands.json`.
    #[must_use]
    pub fn with_command_reader(mut self, reader: CommandReader) -> Server {
        self.workspace.set_command_reader(reader);
        self
    }

    /// Takes one message, and gives those to send. Problems come from [`Server::work`].
    pub fn handle(&mut self, json: &str) -> Vec<String> {
        let reply = match serde_json::from_str::<Value>(json) {
            Ok(message) => self.dispatch(&message),
            Err(error) => Some(message::response(&Value::Null, Err(Error::new(PARSE_ERROR, error.to_string())))),
        };
        reply.into_iter().chain(self.outbox.drain(..)).collect()
    }

    /// Whether [`Server::work`] has something to do.
    pub fn pending(&self) -> bool {
        self.has_news || self.has_job()
    }

    /// Does one piece of checking, and gives the messages to send. Call it while no message waits.
    pub fn work(&mut self) -> Vec<String> {
        if self.has_news {
            return self.check_one();
        }
        self.take_job().map(|job| self.finish_job(job.run())).unwrap_or_default()
    }

    /// `Some` once the client has sent `exit`.
    pub fn exit_code(&self) -> Option<u8> {
        self.exit_code
    }

    pub(crate) fn has_news(&self) -> bool {
        self.has_news
    }

    pub(crate) fn has_job(&self) -> bool {
        self.state == State::Running && self.workspace.has_job()
    }

    pub(crate) fn take_job(&mut self) -> Option<Job> {
        self.workspace.take_job()
    }

    pub(crate) fn finish_job(&mut self, compiled: Compiled) -> Vec<String> {
        self.guarding(|this| {
            this.workspace.finish_job(compiled);
            this.publish()
        })
    }

    fn check_one(&mut self) -> Vec<String> {
        self.has_news = false;
        self.guarding(|this| {
            this.workspace.update_one();
            let mut messages = this.publish();
            this.has_news = this.workspace.has_stale_document();
            this.needs_refresh |= this.has_news;
            if !this.has_news && std::mem::take(&mut this.needs_refresh) {
                let Client { refreshes_tokens, refreshes_hints, .. } = this.client;
                messages.extend(refreshes_tokens.then(|| this.request("workspace/semanticTokens/refresh", None)));
                messages.extend(refreshes_hints.then(|| this.request("workspace/inlayHint/refresh", None)));
            }
            messages
        })
    }

    fn guarding(&mut self, work: impl FnOnce(&mut Server) -> Vec<String>) -> Vec<String> {
        guarded(|| work(self)).unwrap_or_else(|fault| vec![message::shown_error(&fault)])
    }

    fn request(&mut self, method: &str, params: Option<Value>) -> String {
        self.requests_sent += 1;
        message::request(self.requests_sent, method, params)
    }

    fn dispatch(&mut self, message: &Value) -> Option<String> {
        let (id, params) = (message.get("id"), &message["params"]);
        let Some(method) = message["method"].as_str() else {
            let is_response = id.is_some() && (message.get("result").is_some() || message.get("error").is_some());
            let error = Error::new(INVALID_REQUEST, "the message has no method");
            return (!is_response).then(|| message::response(id.unwrap_or(&Value::Null), Err(error)));
        };
        self.workspace.refresh();
        let fault = |text| Err(Error::new(INTERNAL_ERROR, text));
        let reply = match id {
            Some(id) => Some(message::response(id, guarded(|| self.respond(method, params)).unwrap_or_else(fault))),
            None => {
                let outcome =
                    guarded(|| self.take_notice(method, params).map(|()| String::new())).unwrap_or_else(fault);
                outcome.err().map(|error| message::shown_error(&format!("{method}: {}", error.message)))
            }
        };
        // Any message may be the first since a file has changed on disk.
        self.has_news = self.state == State::Running;
        reply
    }

    fn respond(&mut self, method: &str, params: &Value) -> Answer {
        match (self.state, method) {
            (State::New, "initialize") => Ok(self.initialize(params)),
            (State::New, _) => Err(Error::new(NOT_INITIALIZED, "`initialize` must come first")),
            (State::Running, "initialize") => Err(Error::new(INVALID_REQUEST, "`initialize` has come before")),
            (State::Running, "shutdown") => {
                self.state = State::ShutDown;
                message::answer(Value::Null)
            }
            (State::Running, _) => self.answer(method, params),
            (State::ShutDown, _) => Err(Error::new(INVALID_REQUEST, "the server has shut down")),
        }
    }

    fn initialize(&mut self, params: &Value) -> String {
        (self.state, self.client) = (State::Running, Client::new(&params["capabilities"]));
        let mut folders: Vec<String> = documents::folders(&params["workspaceFolders"]).collect();
        if folders.is_empty() {
            folders.extend(params["rootUri"].as_str().map(uri::to_path));
        }
        self.workspace.set_folders(folders);
        if let Err(error) = self.configure(&params["initializationOptions"]) {
            self.outbox.push(message::shown_error(&error.message));
        }
        capabilities::SERVER.split_whitespace().collect()
    }

    fn take_notice(&mut self, method: &str, params: &Value) -> Result<(), Error> {
        match method {
            "exit" => self.exit_code = Some(u8::from(self.state != State::ShutDown)),
            _ if self.state != State::Running => {}
            "initialized" if self.client.watches_files => {
                let watchers = capabilities::WATCHED.map(|pattern| json!({"globPattern": pattern}));
                let watching = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": watchers}});
                let request = self.request("client/registerCapability", Some(json!({"registrations": [watching]})));
                self.outbox.push(request);
            }
            "textDocument/didOpen" => self.open(params)?,
            "textDocument/didChange" => self.change(params)?,
            "textDocument/didSave" => self.workspace.save(&documents::path_of(params)?),
            "textDocument/didClose" => self.close(params)?,
            "workspace/didChangeWatchedFiles" => {
                self.workspace.forget_project();
                self.needs_refresh |= self.workspace.has_stale_document();
            }
            "workspace/didChangeWorkspaceFolders" => self.change_folders(&params["event"]),
            "workspace/didChangeConfiguration" => {
                self.configure(&params["settings"])?;
                self.needs_refresh = true;
            }
            // The protocol has a server pass over a notification that it does not know.
            _ => {}
        }
        Ok(())
    }
}
