//! The language server: the Language Server Protocol over `glasswing-ide`.
//!
//! A [`Server`] turns each message into the messages that answer it, and needs no threads, no disk and no clock, so
//! it runs in a browser too. [`serve`] puts one on two streams. Start reading at `server.rs`.
//!
//! ```
//! use glasswing_lsp::{NoFiles, Server};
//!
//! let mut server = Server::new(Box::new(NoFiles));
//! server.handle(r#"{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}"#);
//! server.handle(r##"{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument":
//!     {"uri": "file:///a.comp", "languageId": "glsl", "version": 1, "text": "#version 450\nvoid main() { x; }"}}}"##);
//! assert!(server.pending());
//! assert!(server.work()[0].contains("there is no variable named `x`"));
//! ```

mod capabilities;
mod diagnostics;
mod disk;
mod documents;
mod markup;
mod message;
mod positions;
mod requests;
mod server;
mod transport;
mod uri;

pub use disk::Disk;
pub use glasswing_ide::{Entry, Files, NoFiles};
pub use server::Server;
pub use transport::serve;
