//! Runs compiled shaders on a Vulkan driver, for tests.
//!
//! ```ignore
//! let shader = Shader::glsl(Stage::Compute, "#version 450 ...");
//! device.check(&shader, &[Binding::storage(0, [1, 2])], &[2, 4]);
//! ```
//!
//! [`Device::check`] runs a compute shader at each optimization level. [`Device::dispatch`] and [`Device::draw`] run
//! modules as they are. [`generate`] writes random programs, and [`Device::compare_levels`] checks one.

mod generate;
#[allow(unsafe_code)]
mod vulkan;

use glasswing_driver::{Log, Settings, Source, TargetChoice};
use glasswing_lang::{Client, Language};

pub use generate::{Program, generate};
pub use glasswing_driver::Optimization;
pub use glasswing_lang::Stage;
pub use vulkan::{Binding, Device, IMAGE_SIZE};

/// A shader whose entry point is `main`.
pub struct Shader {
    pub source: Source,
    pub settings: Settings,
    /// The id and the bits of each specialization constant to set.
    pub constants: Vec<(u32, u32)>,
}

impl Shader {
    pub fn glsl(stage: Stage, text: &str) -> Self {
        let settings = Settings { target: TargetChoice::of(Client::Vulkan { minor: 1 }), ..Settings::default() };
        Self { source: Source { name: "test".into(), text: text.into(), stage }, settings, constants: Vec::new() }
    }

    pub fn hlsl(stage: Stage, text: &str) -> Self {
        let mut shader = Self::glsl(stage, text);
        shader.settings.language = Language::Hlsl;
        shader
    }

    /// The levels at which the shader gives a module that can run.
    pub fn levels(&self) -> &'static [Optimization] {
        const ALL: [Optimization; 3] = [Optimization::Off, Optimization::Speed, Optimization::Size];
        &ALL[usize::from(self.settings.language == Language::Hlsl)..]
    }

    /// Panics on an error.
    pub fn compile(&self, optimization: Optimization) -> Vec<u32> {
        let (settings, mut log) = (Settings { optimization, ..self.settings.clone() }, Log::default());
        let words = glasswing_driver::compile(&self.source, &settings, None, &mut log);
        words.unwrap_or_else(|| panic!("{:?}\n{}", log.0, self.source.text))
    }
}

impl Device {
    /// Runs one work group at each level, and asserts what the first binding then holds.
    #[track_caller]
    pub fn check(&self, shader: &Shader, bindings: &[Binding], expected: &[u32]) {
        for &level in shader.levels() {
            assert_eq!(self.dispatch(&shader.compile(level), &shader.constants, bindings)[0], expected, "at {level:?}");
        }
    }

    /// Runs the random program of this seed at each level, and tells `starting` of each before the driver sees it.
    ///
    /// An error holds the program and the buffers that differ.
    pub fn compare_levels(&self, seed: u64, starting: impl Fn(Optimization)) -> Result<(), String> {
        let Program { shader, bindings } = generate(seed);
        let mut modules: Vec<_> = shader.levels().iter().map(|&level| (level, shader.compile(level))).collect();
        modules.dedup_by(|a, b| a.1 == b.1);
        let mut unoptimized = None;
        for (level, module) in modules {
            starting(level);
            let found = self.dispatch(&module, &shader.constants, &bindings);
            let expected = unoptimized.get_or_insert_with(|| found.clone());
            if found != *expected {
                let text = &shader.source.text;
                return Err(format!("{text}\nseed {seed} at {level:?}\nexpected {expected:?}\nfound    {found:?}"));
            }
        }
        Ok(())
    }
}

/// The bits of each float, for a buffer.
pub fn float_bits(values: impl IntoIterator<Item = f32>) -> Vec<u32> {
    values.into_iter().map(f32::to_bits).collect()
}
