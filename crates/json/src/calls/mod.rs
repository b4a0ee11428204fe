//! What each call does. Options and includes mean what they do in the Rust API.

#[cfg(feature = "complete")]
mod complete;

use glasswing::{Options, Shader};

use crate::arguments::{self, Argument};
use crate::formats::{diagnostics, to_json};
use crate::{Fault, Request, Value, options};

/// A request, and the place for the modules of its reply.
struct Call<'a, 'r> {
    request: Request<'r>,
    modules: &'a mut Vec<Vec<u8>>,
}

/// Gives the result as JSON.
pub fn run(request: Request<'_>, modules: &mut Vec<Vec<u8>>) -> Result<String, Fault> {
    let name = Argument::field(request.arguments, "call").text()?;
    let handler = match name {
        "compile" => compile,
        #[cfg(feature = "complete")]
        _ => arguments::choose("call", name, complete::CALLS)?,
        #[cfg(not(feature = "complete"))]
        _ => return Err(Fault::not_built_in(name)),
    };
    handler(&mut Call { request, modules })
}

impl Call<'_, '_> {
    fn options(&self, defaults: Options) -> Result<Options, Fault> {
        match Argument::field(self.request.arguments, "options").if_given() {
            Some(given) => options::read(defaults, given),
            None => Ok(defaults),
        }
    }

    /// At least one.
    fn shaders(&self) -> Result<Vec<Shader>, Fault> {
        let given = Argument::field(self.request.arguments, "shaders");
        let Value::List(descriptions) = given.value else { return Err(given.wrong_type("a list")) };
        let shaders =
            descriptions.iter().zip(&self.request.texts).map(|(it, text)| arguments::shader(it, text.clone()));
        let shaders = shaders.collect::<Result<Vec<Shader>, Fault>>()?;
        if shaders.is_empty() { Err(Fault::Value("no shader was given".to_owned())) } else { Ok(shaders) }
    }
}

fn compile(call: &mut Call<'_, '_>) -> Result<String, Fault> {
    let module = glasswing::compile_with(&call.shaders()?[0], &call.options(Options::new())?, call.request.includer)?;
    call.modules.push(module.to_bytes());
    let (stage, warnings) = (to_json(&module.stage()), to_json(&diagnostics(module.warnings())));
    Ok(format!(r#"{{"stage":{stage},"warnings":{warnings}}}"#))
}
