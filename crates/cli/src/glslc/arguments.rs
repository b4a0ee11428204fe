//! What glslc's flags say, and the readers of those whose values take more than a line.

use std::ffi::OsString;
use std::path::PathBuf;

use glasswing_compat::shaderc::{self, Goal};
use glasswing_driver::{Level, Settings, names};
use glasswing_lang::{Language, Stage};
use glasswing_link::{ResourceClass, Shift};

use super::flags::FLAGS;
use glasswing_compat::flags::{Words, first_conflict};

pub(super) const FORMATS: &[(&str, Format)] =
    &[("bin", Format::Binary), ("c", Format::Initializer), ("num", Format::Numbers)];
pub(super) const LANGUAGES: &[(&str, Language)] = &[("glsl", Language::Glsl), ("hlsl", Language::Hlsl)];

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
    pub settings: Settings,
    pub query: Option<Query>,
    pub files: Vec<File>,
    pub include_directories: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub format: Format,
    /// `-c`: each file has an output of its own.
    pub is_separate: bool,
    pub assembles: bool,
    pub preprocesses: bool,
    /// `-M`: the rule takes the place of the module.
    pub only_dependencies: bool,
    /// `-MD`
    pub also_dependencies: bool,
    pub dependency_file: Option<PathBuf>,
    pub dependency_target: Option<String>,
    /// What the flags so far say of the files that follow.
    pub next_file: File,
}

impl Arguments {
    pub fn parse(list: &[OsString]) -> Result<Arguments, String> {
        let mut arguments = Arguments { settings: shaderc::default_settings(), ..Arguments::default() };
        let mut words = Words::new(list);
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            if text == "-" || !text.starts_with('-') {
                arguments.files.push(File { path: word.into(), ..arguments.next_file.clone() });
            } else {
                let flag = FLAGS.find(&text).ok_or_else(|| format!("unsupported option: '{text}'"))?;
                flag.apply(&mut arguments, &mut words)?;
            }
        }
        arguments.is_separate |= arguments.goal() != Goal::Module;
        if arguments.only_dependencies {
            arguments.settings.warnings.level = Level::Allow;
        }
        if arguments.query.is_none() {
            arguments.check_conflicts()?;
        }
        Ok(arguments)
    }

    pub fn goal(&self) -> Goal {
        match self.preprocesses || self.only_dependencies {
            true => Goal::Preprocessed,
            false if self.assembles => Goal::Assembly,
            false => Goal::Module,
        }
    }

    fn check_conflicts(&self) -> Result<(), String> {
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
        first_conflict(&conflicts)
    }

    pub(super) fn read_client(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        self.settings.target.client = Some(read_value(words, names::client)?);
        Ok(())
    }

    pub(super) fn read_spirv_version(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        self.settings.target.spirv = Some(read_value(words, |name| names::spirv_version(name, "spv"))?);
        Ok(())
    }

    pub(super) fn read_version(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        read_value(words, names::version)?.force(&mut self.settings);
        self.settings.preprocess.is_forced = true;
        Ok(())
    }

    pub(super) fn read_stage(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let name = words.text()?;
        self.next_file.stage = Some(shaderc::stage(&name).ok_or_else(|| format!("stage not recognized: '{name}'"))?);
        Ok(())
    }

    pub(super) fn read_definition(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let definition = words.text()?;
        if definition.starts_with("GL_") {
            return Err(format!("names beginning with 'GL_' cannot be defined: -D{definition}"));
        }
        let (name, value) = definition.split_once('=').unwrap_or((&definition, ""));
        self.settings.preprocess.redefine(name, value);
        Ok(())
    }

    pub(super) fn set_limits(&mut self, text: &str) -> Result<(), String> {
        let unknown = self.settings.link.limits.read(text).map_err(|why| format!("-flimit error: {why}"))?;
        unknown.first().map_or(Ok(()), |name| Err(format!("-flimit error: invalid resource limit: {name}")))
    }

    pub(super) fn read_shift(&mut self, class: ResourceClass, words: &mut Words<'_>) -> Result<(), String> {
        let stage = words.optional(shaderc::stage);
        let amount = words.parse("a number", number)?;
        self.settings.mapping.shifts.push(Shift { class, stage, set: None, amount });
        Ok(())
    }

    pub(super) fn read_resource_sets(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let stage = words.optional(shaderc::stage);
        let triples = words.triples();
        if triples.is_empty() {
            return Err(format!("{}: a register, a set and a binding must follow", words.flag()));
        }
        self.settings.mapping.resource_sets.push((stage, triples));
        Ok(())
    }
}

/// As C reads one: `16`, `0x10` or `020`.
pub(super) fn number(text: &str) -> Option<u32> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => u32::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

/// The value of a `-flag=value`, with glslc's message if `read` makes no sense of it.
pub(super) fn read_value<T>(words: &mut Words<'_>, read: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
    let value = words.text()?;
    read(&value).ok_or_else(|| format!("invalid value '{value}' in '{}={value}'", words.flag()))
}
