//! The playground's picture: naga turns our SPIR-V into ESSL 3.00. On other targets than WebAssembly this crate is empty.
//!
//! An instance serves one module. `playground/src/picture/translate.ts` is the other end.
#![cfg(target_family = "wasm")]
#![allow(unsafe_code, reason = "an export needs `no_mangle`")]

mod samplers;
mod size;

use std::cell::RefCell;
use std::error::Error;

use naga::back::{glsl, pipeline_constants};
use naga::valid::{Capabilities, ValidationFlags, Validator};

thread_local! {
    static WORDS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
    static TEXT: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Where the host writes the module.
#[unsafe(no_mangle)]
pub extern "C" fn reserve_words(count: usize) -> *mut u32 {
    WORDS.with_borrow_mut(|words| {
        words.resize(count, 0);
        words.as_mut_ptr()
    })
}

/// Gives whether the text is the shader. Otherwise it says why there is none.
#[unsafe(no_mangle)]
pub extern "C" fn translate() -> bool {
    let outcome = to_essl(&WORDS.take());
    let succeeded = outcome.is_ok();
    TEXT.set(outcome.unwrap_or_else(|error| with_causes(&*error)));
    succeeded
}

#[unsafe(no_mangle)]
pub extern "C" fn text_start() -> *const u8 {
    TEXT.with_borrow(|text| text.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn text_length() -> usize {
    TEXT.with_borrow(String::len)
}

fn with_causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn to_essl(words: &[u32]) -> Result<String, Box<dyn Error>> {
    let reading = naga::front::spv::Options { strict_capabilities: false, ..Default::default() };
    let mut module = naga::front::spv::Frontend::new(samplers::split(words).into_iter(), &reading).parse()?;
    if size::when_inlined(&module) > size::LARGEST {
        return Err("with its calls inlined, it is too large for a graphics driver".into());
    }
    // The page sets uniforms by name, so offsets do not matter, and bindings only need to differ.
    for (binding, (_, variable)) in (0..).zip(module.global_variables.iter_mut()) {
        if variable.binding.is_some() || variable.space == naga::AddressSpace::Handle {
            variable.binding = Some(naga::ResourceBinding { group: 0, binding });
        }
    }
    let checks = ValidationFlags::EXPRESSIONS | ValidationFlags::BLOCKS | ValidationFlags::CONSTANTS;
    let info = Validator::new(checks, Capabilities::all()).validate(&module)?;
    let (module, info) = pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;

    let entry_point = module.entry_points.first().ok_or("it has no entry point")?;
    let pipeline = glsl::PipelineOptions {
        shader_stage: entry_point.stage,
        entry_point: entry_point.name.clone(),
        multiview: None,
    };
    let writing =
        glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
    let mut text = String::new();
    glsl::Writer::new(&mut text, &module, &info, &writing, &pipeline, Default::default())?.write()?;
    Ok(text)
}
