//! What glslang's flags say, and the readers of those whose values take more than a line.

use std::ffi::OsString;
use std::path::PathBuf;

use glasswing_compat::{GlslangForm, QueryOptions};
use glasswing_driver::{Settings, names};
use glasswing_lang::{Client, Profile, Stage};
use glasswing_link::{Backing, ResourceClass, Shift};

use super::flags::FLAGS;
use glasswing_compat::flags::Words;

/// A flag that prints something in place of compiling.
#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Help,
    Version,
    BareVersion,
    Limits,
}

#[derive(Default)]
pub struct Arguments {
    pub settings: Settings,
    pub query: Option<Query>,
    pub files: Vec<PathBuf>,
    pub stdin: bool,
    pub stage: Option<Stage>,
    pub include_directories: Vec<PathBuf>,
    pub links: bool,
    pub preprocess_only: bool,
    pub output: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
    pub hexadecimal: bool,
    pub variable_name: Option<String>,
    pub tree: bool,
    pub listing: bool,
    pub assembly: bool,
    pub built_in_symbols: bool,
    pub reflects: bool,
    pub reflection: QueryOptions,
    pub form: GlslangForm,
    pub silent: bool,
    pub quiet: bool,
}

impl Arguments {
    pub fn parse(list: &[OsString]) -> Result<Arguments, String> {
        let mut arguments = Arguments::default();
        arguments.settings.target.client = None;
        let mut words = Words::new(list);
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            if text.starts_with('-') {
                let flag = FLAGS.find(&text).ok_or_else(|| format!("{text}: unrecognized command-line option"))?;
                flag.apply(&mut arguments, &mut words)?;
            } else {
                arguments.files.push(word.into());
            }
        }
        arguments.finish()?;
        Ok(arguments)
    }

    pub fn makes_spirv(&self) -> bool {
        self.settings.target.client.is_some()
    }

    /// Adds what the flags imply, and refuses those that do not go together.
    fn finish(&mut self) -> Result<(), String> {
        if self.listing && !self.makes_spirv() {
            self.choose_vulkan();
        }
        let makes_spirv = self.makes_spirv();
        self.links |= makes_spirv && !self.preprocess_only;
        let names_spirv = self.settings.target.spirv.is_some();
        let name = self.variable_name.as_deref();
        let conflicts = [
            (self.stdin && self.stage.is_none(), "must provide -S when --stdin is given"),
            (self.preprocess_only && self.links, "can't use -E when linking is selected"),
            (self.preprocess_only && self.reflects, "reflection requires linking, which can't be used with -E"),
            (self.reflects && !self.links, "reflection requires -l for linking"),
            (names_spirv && !makes_spirv, "to generate SPIR-V, also specify client semantics: see -G and -V"),
            (self.output.is_some() && !makes_spirv, "no binary generation requested (e.g., -V)"),
            (name.is_some_and(|name| !crate::formats::is_identifier(name)), "--vn needs a C identifier"),
        ];
        glasswing_compat::flags::first_conflict(&conflicts)
    }

    /// Keeps the version of an earlier `--target-env`.
    pub(super) fn choose_vulkan(&mut self) {
        let client = &mut self.settings.target.client;
        *client = client.filter(|&client| client != Client::OpenGl).or(Some(Client::Vulkan { minor: 0 }));
    }

    pub(super) fn read_client(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        match words.choice(&[("vulkan100", Client::Vulkan { minor: 0 }), ("opengl100", Client::OpenGl)])? {
            Client::Vulkan { .. } => self.choose_vulkan(),
            client => self.settings.target.client = Some(client),
        }
        Ok(())
    }

    pub(super) fn read_target_environment(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let name = words.text()?;
        match (names::client(&name), names::spirv_version(&name, "spirv")) {
            (Some(client), _) => self.settings.target.client = Some(client),
            (_, Some(version)) => self.settings.target.spirv = Some(version),
            _ => return Err(words.invalid(&name, "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6")),
        }
        Ok(())
    }

    pub(super) fn read_definition(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let definition = words.text()?;
        let (name, value) = definition.split_once('=').unwrap_or((&definition, ""));
        self.settings.preprocess.define(name, value);
        self.settings.emit.processes.push(format!("define-macro {definition}"));
        Ok(())
    }

    pub(super) fn read_undefinition(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let name = words.text()?;
        self.settings.preprocess.undefine(&name);
        self.settings.emit.processes.push(format!("undef-macro {name}"));
        Ok(())
    }

    pub(super) fn read_preamble(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let text = words.text()?;
        self.settings.preprocess.preamble.extend([&text, "\n"]);
        self.settings.emit.processes.push(format!("preamble-text{}", text.lines().next().unwrap_or("")));
        Ok(())
    }

    pub(super) fn read_version(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let read =
            |text: &str| names::version(text).filter(|version| matches!(version.profile, None | Some(Profile::Es)));
        words.parse("a version such as 450 or 310es", read)?.force(&mut self.settings);
        Ok(())
    }

    pub(super) fn read_uniform_block(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let blocks = &mut self.settings.rewrites.blocks;
        blocks.uniform_name = Some(words.text()?);
        blocks.uniform_set = Some(words.number()?);
        blocks.uniform_binding = Some(words.number()?);
        Ok(())
    }

    pub(super) fn read_counter_block(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let blocks = &mut self.settings.rewrites.blocks;
        blocks.counter_name = Some(words.text()?);
        blocks.counter_set = Some(words.number()?);
        Ok(())
    }

    pub(super) fn read_backing(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let kinds =
            [("uniform", Backing::Uniform), ("buffer", Backing::Buffer), ("push_constant", Backing::PushConstant)];
        self.settings.rewrites.blocks.backings.push((words.text()?, words.choice(&kinds)?));
        Ok(())
    }

    pub(super) fn read_uniform_location(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let read = |text: &str| {
            let (name, location) = text.split_once(':')?;
            Some((name.to_owned(), location.parse().ok()?))
        };
        self.settings.mapping.uniform_locations.push(words.parse("NAME:LOCATION", read)?);
        Ok(())
    }

    /// `[stage] amount`, or `[stage] amount set [amount set]...`
    pub(super) fn read_shift(&mut self, class: ResourceClass, words: &mut Words<'_>) -> Result<(), String> {
        let stage = words.optional(Stage::from_suffix);
        let mut next_amount = Some(words.number()?);
        while let Some(amount) = next_amount {
            let set = words.optional(|text| text.parse().ok());
            self.settings.mapping.shifts.push(Shift { class, stage, set, amount });
            next_amount = set.and_then(|_| words.optional(|text| text.parse().ok()));
        }
        Ok(())
    }

    /// `[stage] set`, or `[stage] name set binding [name set binding]...`
    pub(super) fn read_resource_sets(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let stage = words.optional(Stage::from_suffix);
        let mut places = words.triples();
        if places.is_empty() {
            places.push(words.number()?.to_string());
        }
        self.settings.mapping.resource_sets.push((stage, places));
        Ok(())
    }
}
