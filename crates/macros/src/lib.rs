//! [`include_spirv!`], which compiles a shader along with a Rust program.
//!
//! It uses only the public API, and makes Cargo rebuild when the shader or one of its includes changes.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use glasswing::{DebugInfo, Dialect, FileIncluder, Optimization, Options, Shader, Stage};
use proc_macro::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, LitBool, LitStr, Token};

/// Compiles a shader to a `&'static [u32]`.
///
/// The path counts from the folder of the package's `Cargo.toml`. Cargo builds the package again when the shader
/// or one of its includes changes, and an error in the shader is an error of the build.
///
/// ```
/// use glasswing_macros::include_spirv;
///
/// const TINT: &[u32] = include_spirv!("tests/shaders/tint.frag", target = "vulkan1.2", define = "GAIN=2.0");
/// assert_eq!(TINT[0], 0x0723_0203);
/// ```
///
/// | Option | Values |
/// |---|---|
/// | `target` | `"vulkan1.0"` (the default) to `"vulkan1.4"`, or `"opengl"` |
/// | `stage` | a suffix such as `"frag"`, where the file's name has none; `"lib"` for an HLSL library |
/// | `entry_point` | its name; the default is `"main"` |
/// | `define` | `"NAME"` or `"NAME=VALUE"`; may be repeated |
/// | `include` | a folder to search for includes; may be repeated |
/// | `optimize` | `"speed"` or `"size"` |
/// | `debug` | `"none"`, `"names"` (the default), `"lines"` or `"full"` |
/// | `dialect` | the conventions of HLSL: `"glslang"` (the default) or `"dxc"` |
/// | `hlsl_16bit_types` | `true` or `false` (the default) |
/// | `validate` | `true` (the default) or `false` |
#[proc_macro]
pub fn include_spirv(input: TokenStream) -> TokenStream {
    let code = Request::parse.parse(input).and_then(Request::expand);
    code.unwrap_or_else(|error| error.to_compile_error().into())
}

struct Request {
    path: LitStr,
    stage: Option<Stage>,
    options: Options,
    includer: FileIncluder,
}

fn in_package(path: &LitStr) -> PathBuf {
    Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(path.value())
}

impl Request {
    fn parse(input: ParseStream<'_>) -> Result<Request, Error> {
        let mut request =
            Request { path: input.parse()?, stage: None, options: Options::new(), includer: FileIncluder::new() };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let (name, _): (Ident, Token![=]) = (input.parse()?, input.parse()?);
            let value = match input.parse::<Option<LitBool>>()? {
                Some(switch) => LitStr::new(&switch.value.to_string(), switch.span),
                None => input.parse()?,
            };
            request = request.with(&name, &value)?;
        }
        Ok(request)
    }

    fn with(mut self, name: &Ident, literal: &LitStr) -> Result<Request, Error> {
        let (value, options) = (literal.value(), std::mem::take(&mut self.options));
        let invalid = || Error::new(literal.span(), format!("`{value}` is no value of `{name}`"));
        self.options = match (&*name.to_string(), &*value) {
            ("target", _) => options.target(value.parse().map_err(|_| invalid())?),
            ("entry_point", _) => options.entry_point(&value),
            ("define", _) => {
                let (name, value) = value.split_once('=').unwrap_or((&value, "1"));
                options.define(name, value)
            }
            ("optimize", "speed") => options.optimization(Optimization::Speed),
            ("optimize", "size") => options.optimization(Optimization::Size),
            ("debug", "none") => options.debug_info(DebugInfo::None),
            ("debug", "names") => options.debug_info(DebugInfo::Names),
            ("debug", "lines") => options.debug_info(DebugInfo::Lines),
            ("debug", "full") => options.debug_info(DebugInfo::Full),
            ("dialect", "glslang") => options.dialect(Dialect::Glslang),
            ("dialect", "dxc") => options.dialect(Dialect::Dxc),
            ("hlsl_16bit_types", _) => options.hlsl_16bit_types(value.parse().map_err(|_| invalid())?),
            ("validate", _) => options.validate(value.parse().map_err(|_| invalid())?),
            ("optimize" | "debug" | "dialect", _) => return Err(invalid()),
            ("stage", _) => {
                self.stage = Some(Stage::from_suffix(&value).ok_or_else(invalid)?);
                options
            }
            ("include", _) => {
                self.includer = self.includer.directory(in_package(literal));
                options
            }
            _ => return Err(Error::new(name.span(), format!("`include_spirv!` has no option `{name}`"))),
        };
        Ok(self)
    }

    fn expand(mut self) -> Result<TokenStream, Error> {
        let (path, span) = (in_package(&self.path), self.path.span());
        let shader = self.stage.map_or_else(|| Shader::from_file(&path), |stage| Shader::from_file_as(&path, stage));
        let module = shader.and_then(|shader| glasswing::compile_with(&shader, &self.options, &mut self.includer));
        let module = module.map_err(|error| {
            let rendered: Vec<String> = error.diagnostics().iter().map(|diagnostic| diagnostic.render(false)).collect();
            Error::new(span, format!("the shader does not compile\n\n{}", rendered.join("\n")))
        })?;
        // `include_bytes!` is the one way to tell Cargo what a macro read. Unused constants cost nothing.
        let mut code = String::from("{");
        for file in [&path].into_iter().chain(self.includer.files()) {
            let _ = write!(code, "const _: &[u8] = ::core::include_bytes!({:?});", file.to_string_lossy());
        }
        let _ = write!(code, "const WORDS: &[u32] = &{:?}; WORDS }}", module.words());
        code.parse().map_err(|error| Error::new(span, error))
    }
}
