//! A compiler from GLSL, ESSL and HLSL to SPIR-V.
//!
//! ```
//! use glasswing::{Options, Shader, Stage, Target};
//!
//! let text = "#version 450
//!     layout(location = 0) out vec4 color;
//!     void main() { color = vec4(GAIN); }";
//! let options = Options::new().target(Target::Vulkan1_2).define("GAIN", "0.5");
//! let module = glasswing::compile(&Shader::new("flat.frag", text, Stage::Fragment), &options)?;
//! assert_eq!(module.words()[0], 0x0723_0203);
//! # Ok::<(), glasswing::Error>(())
//! ```
//!
//! There is no global state and nothing to set up. Every type is `Send` and `Sync`.
//!
//! # Errors
//!
//! An [`Error`] holds each [`Diagnostic`], with a stable code and a place.
//!
//! ```
//! # use glasswing::{Options, Shader, Stage};
//! let shader = Shader::new("bad.comp", "#version 450\nvoid main() { x = 1; }", Stage::Compute);
//! let error = glasswing::compile(&shader, &Options::new()).unwrap_err();
//! let place = error.diagnostics()[0].location.as_ref().unwrap();
//! assert_eq!((place.line, place.column), (2, 15));
//! ```
//!
//! # Includes
//!
//! The compiler reads no file by itself. The functions that end in `_with` take an [`Includer`]: a
//! [`FileIncluder`], a closure, or a type of your own. In `build.rs`:
//!
//! ```no_run
//! use glasswing::{FileIncluder, Options, Shader};
//!
//! let mut includer = FileIncluder::new().directory("shaders/common");
//! let shader = Shader::from_file("shaders/blur.comp")?;
//! let module = glasswing::compile_with(&shader, &Options::new(), &mut includer)?;
//! std::fs::write(std::env::var("OUT_DIR")? + "/blur.spv", module.to_bytes())?;
//! println!("cargo::rerun-if-changed=shaders/blur.comp");
//! for file in includer.files() {
//!     println!("cargo::rerun-if-changed={}", file.display());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Whole programs
//!
//! [`link`] checks stages against each other and describes the result in a [`Reflection`].
//!
//! ```
//! # use glasswing::{Options, Shader, Stage, reflection::DescriptorType};
//! let vertex = "#version 450\n in vec4 at; out vec2 uv; void main() { gl_Position = at; uv = at.xy; }";
//! let fragment = "#version 450\n in vec2 uv; out vec4 color; uniform sampler2D picture;
//!     void main() { color = texture(picture, uv); }";
//! let shaders = [Shader::new("a.vert", vertex, Stage::Vertex), Shader::new("a.frag", fragment, Stage::Fragment)];
//! let program = glasswing::link(&shaders, &Options::new().auto_map(true))?;
//! let picture = &program.reflection().resources[0];
//! assert_eq!((picture.binding, picture.descriptor_type), (0, DescriptorType::CombinedImageSampler));
//! assert_eq!(picture.stages, [Stage::Fragment]);
//! # Ok::<(), glasswing::Error>(())
//! ```
//!
//! # Cargo features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `hlsl` | yes | HLSL as input |
//! | `optimizer` | yes | [`Optimization::Speed`] and [`Optimization::Size`] |
//! | `validator` | yes | `validate`, and every compiled module is validated |
//! | `assembler` | no | `assemble` and `disassemble` |
//! | `render` | no | `Diagnostic::render`, which shows source lines as rustc does |
//! | `serde` | no | `Serialize` for [`Reflection`] |

#![warn(missing_docs)]

mod compile;
mod error;
#[cfg(any(feature = "assembler", feature = "validator"))]
mod modules;
mod options;
pub mod reflection;
mod shader;

pub use compile::{
    Module, Program, check, check_with, compile, compile_with, link, link_with, preprocess, preprocess_with,
};
pub use error::Error;
pub use glasswing_driver::{
    Diagnostic, FileIncluder, Fix, IncludeRequest, Included, Includer, Label, Level, Location, Optimization, Severity,
};
pub use glasswing_link::ResourceClass;
#[cfg(feature = "validator")]
pub use modules::validate;
#[cfg(feature = "assembler")]
pub use modules::{assemble, disassemble};
pub use options::{DebugInfo, Dialect, Options, Target, Warning};
pub use reflection::Reflection;
pub use shader::{Language, Shader, Stage};
