//! glslc's flags.

use std::ffi::OsString;
use std::path::PathBuf;

use glasswing_driver::shaderc::{self, Compiler, Goal};
use glasswing_driver::{Optimization, Settings, names, target_for};
use glasswing_lang::{Language, SpirvVersion, Stage};
use glasswing_link::{ResourceClass, Shift};

use crate::output;
use crate::words::Words;

/// A file, with what the flags before it said.
#[derive(Clone, Default)]
pub struct File {
    pub path: PathBuf,
    pub stage: Option<Stage>,
    pub language: Option<Language>,
    pub entry_point: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Format {
    #[default]
    Binary,
    Initializer,
    Numbers,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Help,
    Version,
    Limits,
}

#[derive(Default)]
pub struct Arguments {
    pub compiler: Compiler,
    pub query: Option<Query>,
    pub files: Vec<File>,
    pub include_directories: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub format: Format,
    /// `-c`: each file has an output of its own.
    pub is_separate: bool,
    assembles: bool,
    preprocesses: bool,
    /// `-M`: the rule takes the place of the module.
    pub only_dependencies: bool,
    /// `-MD`
    pub also_dependencies: bool,
    pub dependency_file: Option<PathBuf>,
    pub dependency_target: Option<String>,
    next: File,
    spirv: Option<SpirvVersion>,
}

impl Arguments {
    pub fn parse(list: &[OsString]) -> Result<Arguments, String> {
        let mut arguments = Arguments::default();
        let mut rest = Words::new(list);
        while let Some(argument) = rest.next() {
            let text = argument.to_string_lossy();
            if text == "-" || !text.starts_with('-') {
                arguments.files.push(File { path: argument.into(), ..arguments.next.clone() });
            } else if let Some(switch) = arguments.switch(&text) {
                *switch = true;
            } else {
                rest.flag = text.clone().into_owned();
                arguments.flag(&text, &mut rest)?;
            }
        }
        if let (Some(target), Some(spirv)) = (&mut arguments.compiler.settings.target, arguments.spirv) {
            target.spirv = spirv;
        }
        arguments.is_separate |= arguments.goal() != Goal::Module;
        arguments.compiler.suppress_warnings |= arguments.only_dependencies;
        arguments.conflict().map_or(Ok(arguments), |conflict| Err(conflict.to_owned()))
    }

    pub fn goal(&self) -> Goal {
        match self.preprocesses || self.only_dependencies {
            true => Goal::Preprocessed,
            false if self.assembles => Goal::Assembly,
            false => Goal::Module,
        }
    }

    fn switch(&mut self, flag: &str) -> Option<&mut bool> {
        let Settings { mapping, emit, hlsl, combine_textures, hlsl_offsets, invert_y, keep_bindings, .. } =
            &mut self.compiler.settings;
        Some(match flag {
            "-c" => &mut self.is_separate,
            "-E" => &mut self.preprocesses,
            "-S" => &mut self.assembles,
            "-M" | "-MM" => &mut self.only_dependencies,
            "-MD" => &mut self.also_dependencies,
            "-g" => &mut emit.lines,
            "-gV" => &mut emit.debug_info,
            "-w" => &mut self.compiler.suppress_warnings,
            "-Werror" => &mut self.compiler.warnings_are_errors,
            "-fauto-bind-uniforms" => &mut mapping.auto_bindings,
            "-fauto-map-locations" => &mut mapping.auto_locations,
            "-fauto-combined-image-sampler" => combine_textures,
            "-fhlsl-16bit-types" => &mut hlsl.enable_16bit_types,
            "-fhlsl_functionality1" | "-fhlsl-functionality1" => &mut emit.hlsl_functionality1,
            "-fhlsl-iomap" => &mut mapping.hlsl_registers,
            "-fhlsl-offsets" => hlsl_offsets,
            "-finvert-y" => invert_y,
            "-fnan-clamp" => &mut emit.nan_clamp,
            "-fpreserve-bindings" => keep_bindings,
            _ => return None,
        })
    }

    fn flag(&mut self, flag: &str, rest: &mut Words<'_>) -> Result<(), String> {
        let settings = &mut self.compiler.settings;
        match flag {
            "-h" | "--help" => self.query = Some(Query::Help),
            "--version" => self.query = Some(Query::Version),
            "--show-limits" => self.query = Some(Query::Limits),
            "-O" => settings.optimization = Optimization::Speed,
            "-Os" => settings.optimization = Optimization::Size,
            "-O0" => settings.optimization = Optimization::Default,
            "-gVS" => (settings.emit.debug_info, settings.emit.debug_source) = (true, true),
            "-flimit-file" => set_limits(settings, &output::read_text(&rest.path()?)?)?,
            "-fresource-set-binding" => {
                let stage = rest.take(shaderc::stage);
                let triples = rest.triples();
                if triples.is_empty() {
                    return Err(format!("{flag}: a register, a set and a binding must follow"));
                }
                settings.mapping.resource_sets.push((stage, triples));
            }
            _ => match binding_class(flag) {
                Some(class) => {
                    let stage = rest.take(shaderc::stage);
                    settings.mapping.shifts.push(Shift { class, stage, set: None, amount: rest.number()? });
                }
                None => return self.with_value(flag, rest),
            },
        }
        Ok(())
    }

    /// A flag whose value is attached to it, or for the short ones may be the next argument.
    fn with_value(&mut self, flag: &str, rest: &mut Words<'_>) -> Result<(), String> {
        let Some(name) = ["-MF", "-MT", "-o", "-I", "-x", "-D"].into_iter().find(|name| flag.starts_with(name)) else {
            let unsupported = || format!("unsupported option: '{flag}'");
            let (name, value) = flag.split_once('=').ok_or_else(unsupported)?;
            return self.with_equals(name, value)?.then_some(()).ok_or_else(unsupported);
        };
        let path = if flag == name { rest.path()? } else { flag[name.len()..].into() };
        let value = path.to_string_lossy().into_owned();
        match (name, &*value) {
            ("-MF", _) => self.dependency_file = Some(path),
            ("-MT", _) => self.dependency_target = Some(value),
            ("-o", _) => self.output = Some(path),
            ("-I", _) => self.include_directories.push(path),
            ("-x", "glsl") => self.next.language = Some(Language::Glsl),
            ("-x", "hlsl") => self.next.language = Some(Language::Hlsl),
            ("-x", _) => return Err(format!("language not recognized: '{value}'")),
            _ if value.starts_with("GL_") => {
                return Err(format!("names beginning with 'GL_' cannot be defined: {flag}"));
            }
            _ => {
                let (name, value) = value.split_once('=').unwrap_or((&value, ""));
                shaderc::define(&mut self.compiler.settings, name, value);
            }
        }
        Ok(())
    }

    /// Gives whether there is such a flag.
    fn with_equals(&mut self, name: &str, value: &str) -> Result<bool, String> {
        let invalid = || format!("invalid value '{value}' in '{name}={value}'");
        let settings = &mut self.compiler.settings;
        match (name, value) {
            ("-fentry-point", _) => self.next.entry_point = Some(value.to_owned()),
            ("-fshader-stage", _) => {
                self.next.stage =
                    Some(shaderc::stage(value).ok_or_else(|| format!("stage not recognized: '{value}'"))?);
            }
            ("-flimit", _) => set_limits(settings, value)?,
            ("-mfmt", "bin") => self.format = Format::Binary,
            ("-mfmt", "c") => self.format = Format::Initializer,
            ("-mfmt", "num") => self.format = Format::Numbers,
            ("-mfmt", _) => return Err(invalid()),
            ("-std", _) => {
                let (version, profile) = names::version(value).ok_or_else(invalid)?;
                (settings.version, settings.profile) = (Some(version), profile);
            }
            ("--target-env", _) => settings.target = Some(target_for(names::client(value).ok_or_else(invalid)?)),
            ("--target-spv", _) => self.spirv = Some(names::spirv_version(value, "spv").ok_or_else(invalid)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn conflict(&self) -> Option<&'static str> {
        let is_several = self.files.len() > 1;
        let names_rule = self.dependency_file.is_some() || self.dependency_target.is_some();
        let conflicts = [
            (self.files.is_empty(), "no input files"),
            (
                is_several && !self.is_separate,
                "linking multiple files is not supported yet. Use -c to compile files individually.",
            ),
            (is_several && self.output.is_some(), "cannot specify -o when generating multiple output files"),
            (
                is_several && names_rule,
                "to specify dependency info file name or dependency info target, only one input file is allowed.",
            ),
            (
                self.only_dependencies && self.also_dependencies,
                "both -M (or -MM) and -MD are specified. Only one should be used at one time.",
            ),
            (
                names_rule && !self.only_dependencies && !self.also_dependencies,
                "to generate dependencies you must specify either -M (-MM) or -MD",
            ),
            (
                self.format != Format::Binary && self.goal() != Goal::Module,
                "-mfmt applies only when the output is a SPIR-V binary",
            ),
        ];
        conflicts.iter().find(|conflict| conflict.0 && self.query.is_none()).map(|conflict| conflict.1)
    }
}

fn set_limits(settings: &mut Settings, text: &str) -> Result<(), String> {
    let unknown = settings.link.limits.read(text).map_err(|why| format!("-flimit error: {why}"))?;
    unknown.first().map_or(Ok(()), |name| Err(format!("-flimit error: invalid resource limit: {name}")))
}

fn binding_class(flag: &str) -> Option<ResourceClass> {
    Some(match flag.strip_prefix("-f")?.strip_suffix("-binding-base")? {
        "image" => ResourceClass::Image,
        "sampler" => ResourceClass::Sampler,
        "texture" => ResourceClass::Texture,
        "ubo" | "cbuffer" => ResourceClass::UniformBuffer,
        "ssbo" => ResourceClass::StorageBuffer,
        "uav" => ResourceClass::UnorderedAccess,
        _ => return None,
    })
}
