//! The Rust API as JSON. The npm package and the Python wheel both speak it, so that an option, a field or a check of
//! an argument is written once. It promises no stable interface. Start reading at [`answer`].
//!
//! A request is `{"call": NAME, "shaders": [{"name", "stage", "language"}], "options": {...}}`. Texts and modules are
//! large, so they travel beside it. The reply is one of these:
//!
//! | Reply | Meaning |
//! |---|---|
//! | `{"misuse": {"kind": "type" or "value", "message"}}` | The caller passed something wrong |
//! | `{"failure": {"message", "diagnostics"}}` | The shader or the module is wrong |
//! | `{"result": ...}` | What the call gives, apart from modules |

mod arguments;
mod calls;
mod formats;
mod options;
mod value;

use std::sync::Arc;

use glasswing::{Diagnostic, Includer};

use formats::to_json;
pub use formats::{Versioned, diagnostic};
pub use value::Value;

/// One call of a binding.
pub struct Request<'a> {
    pub arguments: &'a Value,
    /// The text of each shader, or the one text of assembly.
    pub texts: Vec<Arc<str>>,
    /// The module to validate or to disassemble, as in a file.
    pub module: &'a [u8],
    pub includer: &'a mut dyn Includer,
}

pub struct Reply {
    pub json: String,
    /// As in a file. A program has them in the order of its `stages`.
    pub modules: Vec<Vec<u8>>,
}

/// Why a call has no result.
enum Fault {
    /// An argument of the wrong type, or an option that does not exist.
    Type(String),
    /// An argument of the right type that means nothing.
    Value(String),
    Failure(Vec<Diagnostic>),
}

impl From<glasswing::Error> for Fault {
    fn from(error: glasswing::Error) -> Fault {
        let is_missing = |it: &Diagnostic| it.code == glasswing_driver::code::NOT_BUILT_IN.id;
        match error.diagnostics().iter().any(is_missing) {
            true => Fault::not_built_in("HLSL or optimization"),
            false => Fault::Failure(error.diagnostics().to_vec()),
        }
    }
}

impl Fault {
    fn not_built_in(what: &str) -> Fault {
        Fault::Value(format!("this entry point only compiles GLSL; for {what}, use the package's main one"))
    }

    fn to_json(&self) -> String {
        let misuse = |kind, message| format!(r#"{{"misuse":{{"kind":"{kind}","message":{}}}}}"#, to_json(message));
        match self {
            Fault::Type(message) => misuse("type", message),
            Fault::Value(message) => misuse("value", message),
            Fault::Failure(diagnostics) => {
                let lines: Vec<String> = diagnostics.iter().map(Diagnostic::to_string).collect();
                let (message, diagnostics) = (to_json(&lines.join("\n")), to_json(&formats::diagnostics(diagnostics)));
                format!(r#"{{"failure":{{"message":{message},"diagnostics":{diagnostics}}}}}"#)
            }
        }
    }
}

pub fn answer(request: Request<'_>) -> Reply {
    let mut modules = Vec::new();
    let json = match calls::run(request, &mut modules) {
        Ok(result) => format!(r#"{{"result":{result}}}"#),
        Err(fault) => fault.to_json(),
    };
    Reply { json, modules }
}
