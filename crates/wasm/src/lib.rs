//! The WebAssembly inside the npm package. On other targets this crate is empty.
//!
//! An export takes no arguments: it receives byte strings from the [`host`], and sends some back. So JavaScript
//! holds no pointer, and can go on with a new instance if one runs out of memory.
#![cfg(target_family = "wasm")]
#![allow(unsafe_code, reason = "an export needs `no_mangle`")]

mod host;
#[cfg(feature = "complete")]
mod server;

use glasswing_driver::{IncludeRequest, Included};
use glasswing_json::{Request, Value};

/// Receives a request of [`glasswing_json`], its module and its texts. Sends the reply and its modules.
#[unsafe(no_mangle)]
pub extern "C" fn call() {
    let arguments = &receive_value().unwrap_or_default();
    let module = &host::receive().unwrap_or_default();
    let texts = std::iter::from_fn(host::receive_text).map(Into::into).collect();
    let reply = glasswing_json::answer(Request { arguments, texts, module, includer: &mut include });
    host::send(reply.json);
    reply.modules.iter().for_each(host::send);
}

/// The first byte of each string says what it is. An empty one ends a list or a map.
fn receive_value() -> Option<Value> {
    let tagged = host::receive_text()?;
    let (tag, text) = tagged.split_at_checked(1)?;
    Some(match tag {
        "t" | "f" => Value::Bool(tag == "t"),
        "#" => Value::Number(text.to_owned()),
        "'" => Value::Text(text.to_owned()),
        "[" => Value::List(std::iter::from_fn(receive_value).collect()),
        "{" => Value::Map(std::iter::from_fn(receive_entry).collect()),
        _ => Value::Null,
    })
}

fn receive_entry() -> Option<(String, Value)> {
    let Value::Text(name) = receive_value()? else { return None };
    Some((name, receive_value()?))
}

/// Sends the opening bracket, the name and the including file. Receives a name and a text, or only why there is none.
fn include(request: &IncludeRequest<'_>) -> Result<Included, String> {
    [if request.angled { "<" } else { "\"" }, request.name, request.from].iter().for_each(host::send);
    host::ask();
    let first = host::receive_text().unwrap_or_default();
    match host::receive_text() {
        Some(text) => Ok(Included::new(first, text)),
        None => Err(first),
    }
}
