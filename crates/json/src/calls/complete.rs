//! The calls that the npm package's small entry point leaves out.

use glasswing::{Module, Options, Program};
use serde_json::json;

use super::Call;
use crate::arguments::Argument;
use crate::formats::{diagnostics, to_json};
use crate::{Fault, Versioned, options};

type Handler = fn(&mut Call<'_, '_>) -> Result<String, Fault>;

pub const CALLS: &[(&str, Handler)] = &[
    ("link", link),
    ("check", check),
    ("reflect", |call| Ok(to_json(&Versioned::new(program(call)?.reflection())))),
    ("preprocess", preprocess),
    ("validate", validate),
    ("assemble", assemble),
    ("disassemble", |call| Ok(to_json(&glasswing::disassemble(&words(call)?)?))),
];

/// Bindings and locations are given out, as on the command line, unless the options say no.
fn program(call: &mut Call<'_, '_>) -> Result<Program, Fault> {
    let options = call.options(Options::new().auto_map(true))?;
    Ok(glasswing::link_with(&call.shaders()?, &options, call.request.includer)?)
}

fn link(call: &mut Call<'_, '_>) -> Result<String, Fault> {
    let program = program(call)?;
    call.modules.extend(program.modules().iter().map(Module::to_bytes));
    Ok(to_json(&json!({
        "stages": program.modules().iter().map(Module::stage).collect::<Vec<_>>(),
        "reflection": Versioned::new(program.reflection()),
        "warnings": diagnostics(program.warnings()),
    })))
}

/// Errors are what the caller asked for, so they are the result.
fn check(call: &mut Call<'_, '_>) -> Result<String, Fault> {
    let checked = glasswing::check_with(&call.shaders()?, &call.options(Options::new())?, call.request.includer);
    match checked.map_err(Fault::from) {
        Ok(found) | Err(Fault::Failure(found)) => Ok(to_json(&diagnostics(&found))),
        Err(misuse) => Err(misuse),
    }
}

fn preprocess(call: &mut Call<'_, '_>) -> Result<String, Fault> {
    let options = call.options(Options::new())?;
    Ok(to_json(&glasswing::preprocess_with(&call.shaders()?[0], &options, call.request.includer)?))
}

fn words(call: &Call<'_, '_>) -> Result<Vec<u32>, Fault> {
    match call.request.module.as_chunks() {
        (words, []) => Ok(words.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err(Fault::Value(format!("{} bytes are no whole number of words", call.request.module.len()))),
    }
}

fn validate(call: &mut Call<'_, '_>) -> Result<String, Fault> {
    glasswing::validate(&words(call)?, options::target(Argument::field(call.request.arguments, "target"))?)?;
    Ok(to_json(&()))
}

fn assemble(call: &mut Call<'_, '_>) -> Result<String, Fault> {
    let words = glasswing::assemble("assembly", call.request.texts.first().map_or("", |text| text))?;
    call.modules.push(words.iter().flat_map(|word| word.to_le_bytes()).collect());
    Ok(to_json(&()))
}
