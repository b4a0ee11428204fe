//! The language server. An instance has one, which lives as long as it does.

use std::cell::RefCell;

use glasswing_lsp::{NoFiles, Server};

use crate::host;

thread_local! {
    static SERVER: RefCell<Server> = RefCell::new(Server::new(Box::new(NoFiles)));
}

/// Sends one byte that says whether work is left, and then the messages of `step`.
fn run(step: impl FnOnce(&mut Server) -> Vec<String>) {
    SERVER.with_borrow_mut(|server| {
        let messages = step(server);
        host::send([u8::from(server.pending())]);
        messages.iter().for_each(host::send);
    });
}

/// Receives one message.
#[unsafe(no_mangle)]
pub extern "C" fn server_handle() {
    run(|server| server.handle(&host::receive_text().unwrap_or_default()));
}

#[unsafe(no_mangle)]
pub extern "C" fn server_work() {
    run(Server::work);
}
