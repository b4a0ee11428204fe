//! Working with SPIR-V that is already there: validating it, and turning it into text and back.

use glasswing_driver::{Diagnostic, Log};

use crate::Error;

fn single(diagnostic: Box<Diagnostic>) -> Error {
    Error::new(Log(vec![*diagnostic]))
}

/// Checks a module from any compiler against SPIR-V's rules and those of `target`.
///
/// It allows whatever an optional device feature allows. [`Target::Source`](crate::Target::Source) stands for
/// SPIR-V's own rules alone.
///
/// ```
/// # use glasswing::{Options, Shader, Stage, Target};
/// let shader = Shader::new("a.comp", "#version 450\nvoid main() {}", Stage::Compute);
/// let mut words = glasswing::compile(&shader, &Options::new())?.into_words();
/// glasswing::validate(&words, Target::Vulkan1_0)?;
/// words.pop();
/// assert_eq!(glasswing::validate(&words, Target::Vulkan1_0).unwrap_err().diagnostics()[0].code, "E2004");
/// # Ok::<(), glasswing::Error>(())
/// ```
#[cfg(feature = "validator")]
pub fn validate(words: &[u32], target: crate::Target) -> Result<(), Error> {
    let client = crate::Options::new().target(target).settings.target.client;
    glasswing_driver::modules::validate(words, &glasswing_driver::modules::options_for(client)).map_err(single)
}

/// Turns assembly in the syntax of `spirv-as` into a module, without validating it. `name` is for messages.
///
/// The text that [`disassemble`] gives comes back as the very same words.
///
/// ```
/// let words = glasswing::assemble("a.spvasm", "OpCapability Shader\n%void = OpTypeVoid")?;
/// assert_eq!(glasswing::assemble("b.spvasm", &glasswing::disassemble(&words)?)?, words);
/// # Ok::<(), glasswing::Error>(())
/// ```
#[cfg(feature = "assembler")]
pub fn assemble(name: &str, text: &str) -> Result<Vec<u32>, Error> {
    use glasswing_spirv::assembler::{Numbering, Options};
    let options = Options { version: None, numbering: Numbering::Restore };
    glasswing_driver::modules::assemble(name, glasswing_driver::decode(text.as_bytes()), &options).map_err(single)
}

/// Lists a module as assembly. It need not be valid.
#[cfg(feature = "assembler")]
pub fn disassemble(words: &[u32]) -> Result<String, Error> {
    use glasswing_spirv::listing::{Style, listing};
    let text = listing(words, &Style { has_id_numbers: true, ..Style::default() });
    text.map_err(|error| Error::single(glasswing_driver::code::UNREADABLE, error.to_string()))
}
