//! DXC's flags.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use glasswing_driver::hlsl::{BufferLayout, Conventions, RegisterShift};
use glasswing_driver::{Optimization, Settings, names, target_for};
use glasswing_lang::{Client, Language, SpirvVersion, Stage, Target};

use crate::formats;
use crate::words::Words;

/// Each profile's prefix, its stage, and the name and value of its `__SHADER_STAGE_` macro.
const PROFILES: [(&str, Option<Stage>, &str, u32); 9] = [
    ("ps", Some(Stage::Fragment), "PIXEL", 0),
    ("vs", Some(Stage::Vertex), "VERTEX", 1),
    ("gs", Some(Stage::Geometry), "GEOMETRY", 2),
    ("hs", Some(Stage::TessControl), "HULL", 3),
    ("ds", Some(Stage::TessEvaluation), "DOMAIN", 4),
    ("cs", Some(Stage::Compute), "COMPUTE", 5),
    ("lib", None, "LIBRARY", 6),
    ("ms", Some(Stage::Mesh), "MESH", 13),
    ("as", Some(Stage::Task), "AMPLIFICATION", 14),
];

/// The flags whose value is joined to them, or follows.
const VALUED: [&str; 13] = ["HV", "Fo", "Fc", "Fh", "Fe", "Fi", "Vn", "MF", "T", "E", "D", "I", "U"];

/// The flags that ask for what is done anyway, or that speak only of DXIL's container or of validation.
#[rustfmt::skip]
const IDLE: [&str; 12] = [
    "nologo",  "Ges", "Qembed_debug", "Qstrip_reflect", "Qstrip_priv", "Qstrip_rootsignature",
    "all-resources-bound", "all_resources_bound", "ffinite-math-only", "fspv-reduce-load-size",
    "enable-payload-qualifiers", "disable-payload-qualifiers",
];

#[derive(Clone, Copy)]
pub struct Profile {
    /// `None` for a library.
    pub stage: Option<Stage>,
    kind: u32,
    model: (u32, u32),
}

#[derive(Default)]
pub struct Arguments {
    pub settings: Settings,
    pub answer: Option<&'static str>,
    pub input: Option<PathBuf>,
    pub profile: Option<Profile>,
    pub include_directories: Vec<PathBuf>,

    pub module: Option<PathBuf>,
    pub listing: Option<PathBuf>,
    pub header: Option<PathBuf>,
    pub array_name: Option<String>,
    pub messages: Option<PathBuf>,
    pub only_preprocesses: bool,
    pub preprocessed: Option<PathBuf>,
    pub only_dependencies: bool,
    pub also_dependencies: bool,
    pub dependency_file: Option<PathBuf>,
    pub warnings_are_errors: bool,
    pub suppresses_warnings: bool,
    wants_spirv: bool,
    skips_validation: bool,
    language_version: u32,
}

fn profile(name: &str) -> Option<Profile> {
    let mut parts = name.split('_');
    let (prefix, major, minor) = (parts.next()?, parts.next()?.parse().ok()?, parts.next()?);
    let &(_, stage, _, kind) = PROFILES.iter().find(|row| row.0 == prefix)?;
    let minor = if minor == "x" && stage.is_none() { 15 } else { minor.parse().ok().filter(|&it| it <= 9)? };
    ((4..=6).contains(&major) && parts.next().is_none()).then_some(Profile { stage, kind, model: (major, minor) })
}

fn target(name: &str) -> Option<Target> {
    match name {
        "vulkan1.1spirv1.4" => Some(Target { spirv: SpirvVersion(4), ..target_for(Client::Vulkan { minor: 1 }) }),
        _ => names::client(name).filter(|&client| client != Client::OpenGl).map(target_for),
    }
}

/// A flag without its `-`, `--` or `/`. A `/` may also begin a path.
fn flag_name(word: &str) -> Option<&str> {
    let slashed = || word.strip_prefix('/').filter(|rest| !rest.contains('/') && !Path::new(word).exists());
    word.strip_prefix("--").or(word.strip_prefix('-')).or_else(slashed)
}

impl Arguments {
    pub fn parse(list: &[OsString]) -> Result<Arguments, String> {
        let (mut this, mut words) = (Arguments { language_version: 2021, ..Arguments::default() }, Words::new(list));
        while let Some(word) = words.next() {
            words.flag = word.to_string_lossy().into_owned();
            match flag_name(&words.flag.clone()) {
                Some(name) => this.flag(name, &mut words)?,
                // Scripts pass an empty argument for a flag that they leave out.
                None if word.is_empty() => {}
                None if this.input.is_some() => return Err(format!("`{}` is a second input file", words.flag)),
                None => this.input = Some(word.into()),
            }
        }
        if this.answer.is_none() {
            this.complete()?;
        }
        Ok(this)
    }

    fn flag(&mut self, name: &str, words: &mut Words<'_>) -> Result<(), String> {
        let settings = &mut self.settings;
        match name {
            "help" | "?" => self.answer = Some(include_str!("help.txt")),
            "version" => self.answer = Some(concat!("dxc (glasswing ", env!("CARGO_PKG_VERSION"), ")\n")),
            "spirv" => self.wants_spirv = true,
            "P" => self.only_preprocesses = true,
            "M" => self.only_dependencies = true,
            "MD" => self.also_dependencies = true,
            "WX" | "Werror" => self.warnings_are_errors = true,
            "no-warnings" | "w" => self.suppresses_warnings = true,
            "O0" | "Od" | "O1" | "O2" | "O3" => settings.optimization = Optimization::Default,
            "fcgl" => settings.optimization = Optimization::Off,
            "Vd" => self.skips_validation = true,
            "Zi" => settings.emit.lines = true,
            "Qstrip_debug" => settings.emit.strip = true,
            "Zpr" | "Zpc" => settings.hlsl.row_major = name == "Zpr",
            "enable-16bit-types" => settings.hlsl.enable_16bit_types = true,
            "auto-binding-space" => settings.hlsl.default_set = words.number()?,
            "fspv-reflect" => settings.emit.hlsl_functionality1 = true,
            "fspv-preserve-bindings" => settings.keep_bindings = true,
            "fspv-use-unknown-image-format" => settings.hlsl.no_storage_format = true,
            "fvk-invert-y" => settings.invert_y = true,
            "fvk-use-dx-position-w" => settings.hlsl.dx_position_w = true,
            "fvk-use-dx-layout" => settings.hlsl.buffer_layout = BufferLayout::Dx,
            "fvk-use-gl-layout" => settings.hlsl.buffer_layout = BufferLayout::Gl,
            "fvk-use-scalar-layout" => settings.hlsl.buffer_layout = BufferLayout::Scalar,
            "fvk-bind-globals" => settings.hlsl.globals_place = Some((words.number()?, words.number()?)),
            "fvk-b-shift" | "fvk-s-shift" | "fvk-t-shift" | "fvk-u-shift" => {
                let (class, shift) = (char::from(name.as_bytes()["fvk-".len()]), words.number()?);
                let is_all = words.take(|word| (word == "all").then_some(())).is_some();
                let space = if is_all { None } else { Some(words.number()?) };
                settings.hlsl.register_shifts.push(RegisterShift { class, space, shift });
            }
            _ if IDLE.contains(&name) || name.starts_with("Wno-") => {}
            _ => return self.flag_with_value(name, words),
        }
        Ok(())
    }

    fn flag_with_value(&mut self, name: &str, words: &mut Words<'_>) -> Result<(), String> {
        let joined = || VALUED.iter().find_map(|&flag| Some((flag, name.strip_prefix(flag)?)));
        let (name, value) = match joined().or(name.split_once('=')) {
            Some((name, "")) if VALUED.contains(&name) => (name, words.path()?),
            Some((name, value)) => (name, value.into()),
            None => (name, PathBuf::new()),
        };
        let (settings, text) = (&mut self.settings, value.to_string_lossy().into_owned());
        let invalid = |expected| words.invalid(&text, expected);
        match (name, &*text) {
            ("T", _) => self.profile = Some(profile(&text).ok_or_else(|| invalid("a profile such as ps_6_0"))?),
            ("E", _) => settings.source_entry_point = Some(text),
            ("D", _) => settings.define_from(&text, "1"),
            ("U", _) => settings.undefine(&text),
            ("I", _) => self.include_directories.push(value),
            ("HV", "2016" | "2017" | "2018" | "2021") => self.language_version = text.parse().unwrap_or_default(),
            ("HV", _) => return Err(invalid("2016, 2017, 2018 or 2021")),
            ("Fo", _) => self.module = Some(value),
            ("Fc", _) => self.listing = Some(value),
            ("Fh", _) => self.header = Some(value),
            ("Fe", _) => self.messages = Some(value),
            ("Fi", _) => self.preprocessed = Some(value),
            ("MF", _) => (self.dependency_file, self.also_dependencies) = (Some(value), true),
            ("Vn", _) if formats::is_identifier(&text) => self.array_name = Some(text),
            ("Vn", _) => return Err(invalid("a C identifier")),
            ("fspv-target-env", _) => {
                settings.target = Some(target(&text).ok_or_else(|| invalid("vulkan1.0 to vulkan1.4"))?);
            }
            ("fspv-extension", _) if text == "KHR" || text.starts_with("SPV_") => {
                settings.allowed_extensions.push(text)
            }
            ("fspv-extension", _) => return Err(invalid("KHR or the name of a SPIR-V extension")),
            ("fspv-entrypoint-name", _) if !text.is_empty() => settings.entry_point = Some(text),
            ("fspv-debug", "file" | "source" | "line" | "tool") => settings.emit.lines = true,
            ("fspv-debug", "vulkan" | "vulkan-with-source") => {
                (settings.emit.debug_info, settings.emit.debug_source) = (true, text != "vulkan");
            }
            ("fvk-stage-io-order", "decl" | "alpha") => settings.hlsl.sorts_semantics = text == "alpha",
            _ => return Err(format!("`{}` is not supported; -help lists the flags that are", words.flag)),
        }
        Ok(())
    }

    /// Checks the flags as a whole, and adds what follows from them.
    fn complete(&mut self) -> Result<(), String> {
        if !self.only_preprocesses && !self.only_dependencies {
            if !self.wants_spirv {
                return Err("glasswing emits no DXIL; pass -spirv for SPIR-V".to_owned());
            }
            self.profile.ok_or("a profile is needed, such as -T ps_6_0")?;
        }
        let given = std::mem::take(&mut self.settings.preamble);
        self.predefine();
        let settings = &mut self.settings;
        settings.preamble += &given;
        settings.entry_point = settings.entry_point.take().or(settings.source_entry_point.clone());
        settings.source_entry_point.get_or_insert_with(|| "main".to_owned());
        (settings.language, settings.includes_enabled) = (Language::Hlsl, true);
        settings.hlsl.conventions = Conventions::Dxc;
        // DXC validates what it writes.
        settings.emit.strict = !self.skips_validation;
        settings.hlsl.requires_entry_point = true;
        settings.hlsl.hlsl_2021 = self.language_version >= 2021;
        Ok(())
    }

    fn predefine(&mut self) {
        let (spirv, has_16_bits) = (self.settings.target.map(|it| it.spirv.0), self.settings.hlsl.enable_16bit_types);
        let mut define = |name: &str, value: u32| self.settings.define(name, &value.to_string());
        define("__hlsl_dx_compiler", 1);
        define("__HLSL_VERSION", self.language_version);
        if self.wants_spirv {
            define("__spirv__", 1);
            define("__SPIRV_MAJOR_VERSION__", 1);
            define("__SPIRV_MINOR_VERSION__", spirv.unwrap_or(0).into());
        }
        if has_16_bits {
            define("__HLSL_ENABLE_16_BIT", 1);
        }
        for (_, _, name, kind) in PROFILES {
            define(&format!("__SHADER_STAGE_{name}"), kind);
        }
        if let Some(Profile { kind, model, .. }) = self.profile {
            define("__SHADER_TARGET_STAGE", kind);
            define("__SHADER_TARGET_MAJOR", model.0);
            define("__SHADER_TARGET_MINOR", model.1);
        }
    }
}
