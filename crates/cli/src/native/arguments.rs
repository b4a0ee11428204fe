//! The flags of glasswing's own command line.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use glasswing::{DebugInfo, Dialect, Level, Optimization, Options, Stage, Target, Warning};
use glasswing_driver::PathPrefix;
use glasswing_project::Choices;

use super::modules::{Assemble, Disassemble, Validate};
use crate::output;

/// A fast compiler from GLSL, ESSL and HLSL to SPIR-V.
#[derive(Parser)]
#[command(name = "glasswing", version, max_term_width = 110, after_help = OTHER_TOOLS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const OTHER_TOOLS: &str = "Other tools' command lines:
  glasswing glslang ARGS
  glasswing glslc ARGS
  glasswing dxc ARGS
  glasswing spirv-val ARGS
  glasswing spirv-as ARGS
  glasswing spirv-dis ARGS";

#[derive(Subcommand)]
pub enum Command {
    /// Compile shaders to SPIR-V
    #[command(after_help = "Examples:
  glasswing compile blur.comp -O -o blur.spv
  glasswing compile --link quad.vert quad.frag
  glasswing compile shaders --out-dir build --permute TAPS=5,9")]
    Compile(Box<Compile>),
    /// Report errors and warnings, and write nothing
    ///
    /// Without --target-env, a shader passes if it suits Vulkan or is valid source text for OpenGL.
    /// A file whose stage nothing gives is checked as a header: it needs no entry point.
    Check(Box<Check>),
    /// Print the resources, inputs and outputs of a program
    Reflect(Box<Reflect>),
    /// Print a SPIR-V module as text
    Dis(Disassemble),
    /// Make a SPIR-V module from text; that of `dis` gives the same words again
    As(Assemble),
    /// Check SPIR-V modules against the rules of SPIR-V and of their API
    Validate(Validate),
    /// Explain an error or a warning, with a wrong and a mended example
    Explain {
        /// Such as E0401; without one, all are listed
        code: Option<String>,
    },
    /// Run the language server, on standard input and output
    Lsp {
        /// Has no effect; some editors add it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Make links called glslang, glslangValidator, glslc, dxc, spirv-val, spirv-as and spirv-dis, which run this
    /// program as that tool
    InstallLinks {
        /// The folder for the links
        directory: PathBuf,
        /// Replace files of those names
        #[arg(long)]
        force: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// What every command that reads shaders takes.
#[derive(Args)]
pub struct Input {
    /// Shaders, or folders to search for them; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    pub paths: Vec<PathBuf>,
    /// Read stages, defines and other settings from a glasswing.toml; flags go before it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Search this folder for includes
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    pub include_directories: Vec<PathBuf>,
    /// Define a macro; without a value, as 1
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    pub definitions: Vec<String>,
    /// The stage, where a name such as a.frag or a.frag.hlsl does not give it; lib is an HLSL library
    #[arg(short = 'S', long, value_parser = stage)]
    pub stage: Option<Stage>,
    /// The language, whatever the files' names [default: hlsl for *.hlsl, else glsl]
    #[arg(short = 'x', long)]
    language: Option<Language>,
    /// Whose layouts, bindings, locations and names HLSL gets [default: glslang]
    #[arg(long)]
    dialect: Option<DialectName>,
    /// HLSL's half and min16 types have 16 bits
    #[arg(long, alias = "enable-16bit-types")]
    hlsl_16bit_types: bool,
    /// The entry point's name [default: main]
    #[arg(short, long, value_name = "NAME")]
    entry_point: Option<String>,
    /// vulkan1.0 to vulkan1.4, or opengl; `check` also takes source [default: vulkan1.0]
    #[arg(long, value_name = "ENV", value_parser = target)]
    pub target_env: Option<Target>,
    /// The SPIR-V version, 1.0 to 1.6 [default: the newest that the target must take]
    #[arg(long, value_name = "VERSION", value_parser = spirv_minor)]
    target_spv: Option<u8>,
    /// Give bindings and locations to what has none
    #[arg(long)]
    auto_map: bool,
    /// Allow loose uniforms and atomic counters for Vulkan, and gather them into blocks
    #[arg(long)]
    relaxed_vulkan: bool,
    /// Do not validate the modules
    #[arg(long)]
    no_validate: bool,
    /// Read resource limits from a .conf file
    #[arg(long, value_name = "FILE")]
    limits: Option<PathBuf>,
    /// Drop a warning
    #[arg(short = 'A', long, value_name = "WARNING", help_heading = "Messages")]
    allow: Vec<WarningName>,
    /// Make a warning an error
    #[arg(long, value_name = "WARNING", help_heading = "Messages")]
    deny: Vec<WarningName>,
    #[command(flatten)]
    pub messages: Messages,
}

/// The form of diagnostics.
#[derive(Args)]
pub struct Messages {
    /// JSON is one object a line, on standard output
    #[arg(long, value_name = "FORMAT", default_value = "human", help_heading = "Messages")]
    pub message_format: MessageFormat,
    /// When to colour messages
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Messages")]
    pub color: ColorChoice,
}

/// How inputs become pieces of work.
#[derive(Args, Default)]
pub struct Batch {
    /// Link the inputs into one program, and map bindings and locations across its stages
    #[arg(long)]
    pub link: bool,
    /// Compile with each of these values of a macro; repeat it for every combination
    #[arg(long, value_name = "NAME=A,B,C", value_parser = permutation)]
    pub permute: Vec<(String, Vec<String>)>,
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<std::num::NonZeroUsize>,
    /// Print no progress and no summary
    #[arg(short, long, help_heading = "Messages")]
    pub quiet: bool,
}

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub batch: Batch,
    /// The output file; - is standard output [default: INPUT.spv]
    #[arg(short, long, value_name = "FILE", conflicts_with = "out_dir", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Write the outputs into this folder, in the shape of the input folders
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out_dir: Option<PathBuf>,
    /// A binary module, a C header, a Rust constant, or assembly
    #[arg(long, default_value = "spv", help_heading = "Output")]
    pub format: Format,
    /// The name of the C or Rust array [default: from the output's name]
    #[arg(long, value_parser = identifier, help_heading = "Output")]
    pub name: Option<String>,
    /// Write the dependencies of all outputs, for Make or Ninja
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub depfile: Option<PathBuf>,
    /// Optimize for speed
    #[arg(short = 'O', long, help_heading = "Output")]
    optimize: bool,
    /// Optimize for size
    #[arg(long, conflicts_with = "optimize", help_heading = "Output")]
    optimize_size: bool,
    /// What a module says about its source; -g alone is full
    #[arg(short = 'g', long, value_name = "LEVEL", help_heading = "Output")]
    #[arg(default_value = "names", default_missing_value = "full", num_args = 0..=1, require_equals = true)]
    debug_info: Debug,
    /// In debug information, name the files below FROM as if they were below TO
    #[arg(long, value_name = "FROM=TO", value_parser = path_prefix, help_heading = "Output")]
    remap_path_prefix: Vec<PathPrefix>,
    /// Negate the y of the position
    #[arg(long, help_heading = "Output")]
    invert_y: bool,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub batch: Batch,
}

#[derive(Args)]
pub struct Reflect {
    #[command(flatten)]
    pub input: Input,
    /// A table for people, or JSON for tools
    #[arg(long, default_value = "table")]
    pub format: ReflectFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Glsl,
    Hlsl,
}

#[derive(Clone, Copy, ValueEnum)]
enum DialectName {
    Glslang,
    Dxc,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Short,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Spv,
    C,
    Rust,
    Asm,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ReflectFormat {
    Table,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Debug {
    None,
    Names,
    Lines,
    Full,
}

#[derive(Clone, Copy, ValueEnum)]
enum WarningName {
    Uninitialized,
    MissingReturn,
    UnusedVariable,
    SharedBinding,
    #[value(alias = "warnings")]
    All,
}

fn stage(name: &str) -> Result<Stage, String> {
    let stage = Stage::from_suffix(glasswing_compat::shaderc::stage(name).map_or(name, |stage| stage.suffix()));
    let all = || glasswing_lang::Stage::all().map(|stage| stage.suffix()).collect::<Vec<_>>().join(", ");
    stage.ok_or_else(|| format!("the stages are {} and lib", all()))
}

fn target(name: &str) -> Result<Target, String> {
    name.parse().map_err(|error: glasswing::Error| error.diagnostics()[0].message.clone())
}

fn spirv_minor(text: &str) -> Result<u8, &'static str> {
    let version = ["", "spv", "spirv"].iter().find_map(|prefix| glasswing_driver::names::spirv_version(text, prefix));
    version.map(|version| version.0).ok_or("the versions are 1.0 to 1.6")
}

fn identifier(text: &str) -> Result<String, &'static str> {
    crate::formats::is_identifier(text).then(|| text.to_owned()).ok_or("it must be an identifier")
}

fn path_prefix(text: &str) -> Result<PathPrefix, &'static str> {
    let (from, to) = text.rsplit_once('=').filter(|(from, _)| !from.is_empty()).ok_or("write it as FROM=TO")?;
    Ok(PathPrefix { from: from.to_owned(), to: to.to_owned() })
}

fn permutation(text: &str) -> Result<(String, Vec<String>), &'static str> {
    let (name, values) = text.split_once('=').ok_or("write it as NAME=A,B,C")?;
    Ok((identifier(name)?, values.split(',').map(str::to_owned).collect()))
}

impl Input {
    fn dialect(&self) -> Option<Dialect> {
        self.dialect.map(|name| match name {
            DialectName::Glslang => Dialect::Glslang,
            DialectName::Dxc => Dialect::Dxc,
        })
    }

    pub fn language(&self) -> Option<glasswing::Language> {
        self.language.map(|name| match name {
            Language::Glsl => glasswing::Language::Glsl,
            Language::Hlsl => glasswing::Language::Hlsl,
        })
    }

    /// Takes back what a configuration says, where a flag says it too.
    pub fn override_choices(&self, choices: &mut Choices) {
        self.add_guessed_choices(choices);
        choices.entry_point.take_if(|_| self.entry_point.is_some());
        choices.auto_map.take_if(|_| self.auto_map);
        choices.relaxed_vulkan.take_if(|_| self.relaxed_vulkan);
        choices.defines.retain(|name, _| self.definitions.iter().all(|own| own.split('=').next() != Some(name)));
    }

    /// Adds the flags about what would otherwise be guessed.
    pub fn add_guessed_choices(&self, choices: &mut Choices) {
        choices.stage = self.stage.or(choices.stage);
        choices.language = self.language().or(choices.language);
        choices.dialect = self.dialect().or(choices.dialect);
        choices.target = self.target_env.or(choices.target);
        choices.hlsl_16bit_types = self.hlsl_16bit_types.then_some(true).or(choices.hlsl_16bit_types);
    }

    pub fn options(&self, links: bool) -> Result<Options, String> {
        let mut options = Options::new().target(self.target_env.unwrap_or_default()).validate(!self.no_validate);
        options = options.auto_map(self.auto_map || links).relaxed_vulkan(self.relaxed_vulkan);
        options = options.hlsl_16bit_types(self.hlsl_16bit_types).dialect(self.dialect().unwrap_or_default());
        options = self.target_spv.into_iter().fold(options, Options::spirv_minor_version);
        options = self.entry_point.as_deref().into_iter().fold(options, Options::entry_point);
        for definition in &self.definitions {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            options = options.define(name, value);
        }
        for (names, level) in [(&self.allow, Level::Allow), (&self.deny, Level::Deny)] {
            options = names.iter().fold(options, |options, name| match name {
                WarningName::Uninitialized => options.warning(Warning::Uninitialized, level),
                WarningName::MissingReturn => options.warning(Warning::MissingReturn, level),
                WarningName::UnusedVariable => options.warning(Warning::UnusedVariable, level),
                WarningName::SharedBinding => options.warning(Warning::SharedBinding, level),
                WarningName::All => options.all_warnings(level),
            });
        }
        let Some(path) = &self.limits else { return Ok(options) };
        options
            .limits(&output::read_text(path)?)
            .map_err(|error| format!("{}: {}", path.display(), error.diagnostics()[0].message))
    }
}

impl Compile {
    pub fn options(&self) -> Result<Options, String> {
        let optimization = match (self.optimize, self.optimize_size) {
            (true, _) => Optimization::Speed,
            (_, true) => Optimization::Size,
            _ => Optimization::Default,
        };
        let debug_info =
            [DebugInfo::None, DebugInfo::Names, DebugInfo::Lines, DebugInfo::Full][self.debug_info as usize];
        let mut options = self.input.options(self.batch.link)?;
        for PathPrefix { from, to } in &self.remap_path_prefix {
            options = options.remap_path_prefix(from, to);
        }
        Ok(options.optimization(optimization).debug_info(debug_info).invert_y(self.invert_y))
    }
}
