//! Runs compiled shaders on a Vulkan driver, for tests.
//!
//! ```ignore
//! let shader = Shader::glsl(Stage::Compute, "#version 450 ...");
//! device.check(&shader, &[Binding::storage(0, [1, 2])], &[2, 4]);
//! ```
//!
//! [`Device::check`] runs a compute shader at each optimization level. [`Device::dispatch`] and [`Device::draw`] run
//! modules as they are. [`generate`] writes random programs, and [`Device::compare_levels`] checks one. Only `vulkan/`
//! has unsafe code, and a call that the driver refuses panics.

mod compare;
mod generate;
#[allow(unsafe_code)]
mod vulkan;

use glasswing_driver::hlsl::{Conventions, Version};
use glasswing_driver::{Log, Settings, Source, TargetChoice};
use glasswing_lang::Client;

pub use compare::Buffers;
pub use generate::{Program, generate};
pub use glasswing_driver::Optimization;
pub use glasswing_lang::{Language, Stage};
pub use vulkan::{Binding, Device, IMAGE_SIZE};

/// A shader whose entry point is `main`.
pub struct Shader {
    pub source: Source,
    pub settings: Settings,
    pub constants: Vec<Specialization>,
}

/// The value to give a specialization constant.
#[derive(Clone, Copy)]
pub struct Specialization {
    pub id: u32,
    pub bits: u32,
}

impl Shader {
    pub fn glsl(stage: Stage, text: &str) -> Self {
        let settings = Settings { target: TargetChoice::of(Client::Vulkan { minor: 1 }), ..Settings::default() };
        Self { source: Source { name: "test".into(), text: text.into(), stage }, settings, constants: Vec::new() }
    }

    /// With glslang's conventions.
    pub fn hlsl(stage: Stage, text: &str) -> Self {
        let mut shader = Self::glsl(stage, text);
        shader.settings.language = Language::Hlsl;
        shader
    }

    /// HLSL 2021 with DXC's conventions.
    pub fn dxc(stage: Stage, text: &str) -> Self {
        let mut shader = Self::hlsl(stage, text);
        shader.settings.hlsl.conventions = Conventions::Dxc;
        shader.settings.hlsl.version = Version::V2021;
        shader.settings.emit.strict = true;
        shader
    }

    /// The levels at which the shader gives a module that can run, the plainest first.
    pub fn levels(&self) -> [Optimization; 3] {
        let plainest =
            if self.settings.language == Language::Hlsl { Optimization::Legalize } else { Optimization::Off };
        [plainest, Optimization::Speed, Optimization::Size]
    }

    /// Panics on an error.
    pub fn compile(&self, optimization: Optimization) -> Vec<u32> {
        let (settings, mut log) = (Settings { optimization, ..self.settings.clone() }, Log::default());
        let words = glasswing_driver::compile(&self.source, &settings, None, &mut log);
        words.unwrap_or_else(|| {
            panic!("{}", log.0.iter().map(|diagnostic| format!("{diagnostic}\n")).collect::<String>())
        })
    }
}

impl Device {
    /// Runs one work group at each level, and asserts what the first binding then holds.
    #[track_caller]
    pub fn check(&self, shader: &Shader, bindings: &[Binding], expected: &[u32]) {
        for level in shader.levels() {
            assert_eq!(self.dispatch(&shader.compile(level), &shader.constants, bindings)[0], expected, "at {level:?}");
        }
    }
}

/// The bits of each float, for a buffer.
pub fn float_bits(values: impl IntoIterator<Item = f32>) -> Vec<u32> {
    values.into_iter().map(f32::to_bits).collect()
}
