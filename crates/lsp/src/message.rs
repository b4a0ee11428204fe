//! JSON-RPC.
//!
//! Messages are plain JSON values. Types for the whole protocol would double the size of the program, and every
//! compilation would pay for that when it starts.

use serde_json::{Value, json};

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;
pub const NOT_INITIALIZED: i32 = -32002;
pub const REQUEST_FAILED: i32 = -32803;

pub struct Error {
    pub code: i32,
    pub message: String,
}

impl Error {
    pub fn new(code: i32, message: impl Into<String>) -> Error {
        Error { code, message: message.into() }
    }

    /// The parameters lack `what`, or it has the wrong form.
    pub fn lacks(what: &str) -> Error {
        Error::new(INVALID_PARAMS, format!("the parameters have no valid `{what}`"))
    }

    pub fn refusal(reason: String) -> Error {
        Error::new(REQUEST_FAILED, reason)
    }
}

/// A result as JSON text.
pub type Answer = Result<String, Error>;

pub fn answer(value: impl serde::Serialize) -> Answer {
    serde_json::to_string(&value).map_err(|error| Error::new(INTERNAL_ERROR, error.to_string()))
}

pub fn text<'a>(object: &'a Value, key: &str) -> Result<&'a str, Error> {
    object[key].as_str().ok_or_else(|| Error::lacks(key))
}

pub fn response(id: &Value, answer: Answer) -> String {
    match answer {
        Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#),
        Err(Error { code, message }) => {
            json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}).to_string()
        }
    }
}

pub fn notification(method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string()
}

/// Nothing waits for the answer.
pub fn request(id: u64, method: &str, params: Option<Value>) -> String {
    let mut request = json!({"jsonrpc": "2.0", "id": id, "method": method});
    params.into_iter().for_each(|params| request["params"] = params);
    request.to_string()
}

/// An error that the user sees.
pub fn shown_error(message: &str) -> String {
    notification("window/showMessage", json!({"type": 1, "message": format!("glasswing: {message}")}))
}
