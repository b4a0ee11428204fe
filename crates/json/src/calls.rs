//! What each call does. Options and includes mean what they do in the Rust API.

use glasswing::{Module, Options, Program, Shader};
use serde_json::{Value, json};

use crate::arguments::{self, Argument};
use crate::formats::diagnostics;
use crate::{Fault, Request, Versioned, options};

/// A request, and the place for the modules of its reply.
struct Call<'a, 'r> {
    request: Request<'r>,
    arguments: Value,
    modules: &'a mut Vec<Vec<u8>>,
}

type Handler = fn(&mut Call<'_, '_>) -> Result<Value, Fault>;

const CALLS: &[(&str, Handler)] = &[
    ("compile", compile),
    ("link", link),
    ("check", check),
    ("reflect", |call| Ok(json!(Versioned::new(call.program()?.reflection())))),
    ("preprocess", preprocess),
    #[cfg(feature = "complete")]
    ("validate", finished::validate),
    #[cfg(feature = "complete")]
    ("assemble", finished::assemble),
    #[cfg(feature = "complete")]
    ("disassemble", |call| Ok(glasswing::disassemble(&finished::words(call)?)?.into())),
];

pub fn run(request: Request<'_>, modules: &mut Vec<Vec<u8>>) -> Result<Value, Fault> {
    let malformed = |error| Fault::Value(format!("the options cannot be read: {error}"));
    let arguments: Value = serde_json::from_str(request.json).map_err(malformed)?;
    let name = Argument::field(&arguments, "call").text()?;
    let (_, handler) = CALLS.iter().find(|(call, _)| *call == name).ok_or_else(|| Fault::not_built_in(name))?;
    handler(&mut Call { request, arguments, modules })
}

impl Call<'_, '_> {
    fn options(&self, defaults: Options) -> Result<Options, Fault> {
        match Argument::field(&self.arguments, "options").if_given() {
            Some(given) => options::read(defaults, given),
            None => Ok(defaults),
        }
    }

    /// At least one.
    fn shaders(&self) -> Result<Vec<Shader>, Fault> {
        let descriptions = self.arguments["shaders"].as_array().into_iter().flatten();
        let shaders = descriptions.zip(&self.request.texts).map(|(it, text)| arguments::shader(it, text.clone()));
        let shaders = shaders.collect::<Result<Vec<Shader>, Fault>>()?;
        if shaders.is_empty() { Err(Fault::Value("no shader was given".to_owned())) } else { Ok(shaders) }
    }

    /// Bindings and locations are given out, as on the command line, unless the options say no.
    fn program(&mut self) -> Result<Program, Fault> {
        let options = self.options(Options::new().auto_map(true))?;
        Ok(glasswing::link_with(&self.shaders()?, &options, self.request.includer)?)
    }
}

fn compile(call: &mut Call<'_, '_>) -> Result<Value, Fault> {
    let module = glasswing::compile_with(&call.shaders()?[0], &call.options(Options::new())?, call.request.includer)?;
    call.modules.push(module.to_bytes());
    Ok(json!({"stage": module.stage(), "warnings": diagnostics(module.warnings())}))
}

fn link(call: &mut Call<'_, '_>) -> Result<Value, Fault> {
    let program = call.program()?;
    call.modules.extend(program.modules().iter().map(Module::to_bytes));
    Ok(json!({
        "stages": program.modules().iter().map(Module::stage).collect::<Vec<_>>(),
        "reflection": Versioned::new(program.reflection()),
        "warnings": diagnostics(program.warnings()),
    }))
}

/// Errors are what the caller asked for, so they are the result.
fn check(call: &mut Call<'_, '_>) -> Result<Value, Fault> {
    let checked = glasswing::check_with(&call.shaders()?, &call.options(Options::new())?, call.request.includer);
    match checked.map_err(Fault::from) {
        Ok(found) | Err(Fault::Failure(found)) => Ok(diagnostics(&found)),
        Err(misuse) => Err(misuse),
    }
}

fn preprocess(call: &mut Call<'_, '_>) -> Result<Value, Fault> {
    Ok(glasswing::preprocess_with(&call.shaders()?[0], &call.options(Options::new())?, call.request.includer)?.into())
}

/// The calls about modules that are already there.
#[cfg(feature = "complete")]
mod finished {
    use super::{Argument, Call, Fault, Value, options};

    pub fn words(call: &Call<'_, '_>) -> Result<Vec<u32>, Fault> {
        match call.request.module.as_chunks() {
            (words, []) => Ok(words.iter().copied().map(u32::from_le_bytes).collect()),
            _ => Err(Fault::Value(format!("{} bytes are no whole number of words", call.request.module.len()))),
        }
    }

    pub fn validate(call: &mut Call<'_, '_>) -> Result<Value, Fault> {
        glasswing::validate(&words(call)?, options::target(Argument::field(&call.arguments, "target"))?)?;
        Ok(Value::Null)
    }

    pub fn assemble(call: &mut Call<'_, '_>) -> Result<Value, Fault> {
        let words = glasswing::assemble("assembly", call.request.texts.first().map_or("", |text| text))?;
        call.modules.push(words.iter().flat_map(|word| word.to_le_bytes()).collect());
        Ok(Value::Null)
    }
}
