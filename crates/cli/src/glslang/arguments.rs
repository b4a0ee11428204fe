//! glslang's flags. Long ones may be in any letter case.

use std::ffi::OsString;
use std::path::PathBuf;

use glasswing_driver::{GlslangForm, Optimization, Settings, names, target_for};
use glasswing_lang::{Client, Language, Profile, SpirvVersion, Stage, Target};
use glasswing_link::{Backing, QueryOptions, ResourceClass, Shift};

use crate::words::Words;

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
    pub suppress_warnings: bool,
    client: Option<Client>,
    spirv: Option<SpirvVersion>,
    relaxed_vulkan: bool,
}

impl Arguments {
    pub fn parse(list: &[OsString]) -> Result<Arguments, String> {
        let mut arguments = Arguments::default();
        let mut rest = Words::new(list);
        while let Some(argument) = rest.next() {
            let text = argument.to_string_lossy();
            if !text.starts_with('-') {
                arguments.files.push(argument.into());
                continue;
            }
            rest.flag = text.clone().into_owned();
            let is_known = match text.strip_prefix("--") {
                Some(name) => arguments.long(&name.to_ascii_lowercase(), &mut rest)?,
                None => arguments.short(&text[1..], &mut rest)?,
            };
            if !is_known {
                return Err(format!("{text}: unrecognized command-line option"));
            }
        }
        arguments.finish()?;
        Ok(arguments)
    }

    fn short(&mut self, flag: &str, rest: &mut Words<'_>) -> Result<bool, String> {
        let settings = &mut self.settings;
        match flag {
            // Errors never stop the parser, there is no pool to leak, and one thread is fast enough.
            "C" | "m" | "t" => {}
            "D" => settings.language = Language::Hlsl,
            "E" => self.preprocess_only = true,
            "G" | "G100" => self.client = Some(Client::OpenGl),
            "H" => self.listing = true,
            "O" => settings.optimization = Optimization::Speed,
            "Os" => settings.optimization = Optimization::Size,
            "Od" => settings.optimization = Optimization::Off,
            "R" => self.relaxed_vulkan = true,
            "S" => {
                let name = rest.text()?;
                self.stage =
                    Some(Stage::from_suffix(&name).ok_or_else(|| rest.invalid(&name, "a stage such as `frag`"))?);
            }
            "V" | "V100" => self.choose_vulkan(),
            "c" => self.query = Some(Query::Limits),
            "d" => settings.default_version = 110,
            "dumpversion" | "dumpfullversion" => self.query = Some(Query::BareVersion),
            "e" => settings.entry_point = Some(rest.text()?),
            "fhlsl_functionality1" => settings.emit.hlsl_functionality1 = true,
            "g" => (settings.emit.lines, settings.emit.strip) = (true, false),
            "g0" => (settings.emit.lines, settings.emit.strip) = (false, true),
            "gV" | "gVS" => {
                (settings.emit.debug_info, settings.emit.strip) = (true, false);
                settings.emit.debug_source = flag == "gVS";
            }
            "h" => self.query = Some(Query::Help),
            "i" => self.tree = true,
            "l" => self.links = true,
            "o" => self.output = Some(rest.path()?),
            "q" => self.reflects = true,
            "r" => settings.relaxed_errors = true,
            "s" => self.silent = true,
            "v" => self.query = Some(Query::Version),
            "w" => self.suppress_warnings = true,
            "x" => self.hexadecimal = true,
            _ => return self.joined(flag, rest),
        }
        Ok(true)
    }

    /// A flag with its value attached.
    fn joined(&mut self, flag: &str, rest: &Words<'_>) -> Result<bool, String> {
        match flag.split_at_checked(1) {
            Some((letter @ ("I" | "P" | "U"), "")) => {
                return Err(format!("-{letter}: its value must follow with no space"));
            }
            Some(("D", definition)) => self.define(definition),
            Some(("I", directory)) => self.include_directories.push(directory.into()),
            Some(("P", text)) => self.add_preamble(text),
            Some(("U", name)) => self.undefine(name),
            Some(("u", text)) => {
                let pair = text.split_once(':').and_then(|(name, at)| Some((name.to_owned(), at.parse().ok()?)));
                self.settings.mapping.uniform_locations.push(pair.ok_or_else(|| rest.invalid(text, "NAME:LOCATION"))?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn long(&mut self, name: &str, rest: &mut Words<'_>) -> Result<bool, String> {
        if let Some(switch) = self.switch(name) {
            *switch = true;
            return Ok(true);
        }
        let settings = &mut self.settings;
        match name {
            // Our messages have one form, and our modules need no second opinion.
            "enhanced-msgs" | "spirv-val" => {}
            "help" => self.query = Some(Query::Help),
            "version" => self.query = Some(Query::Version),
            "d" | "define-macro" => self.define(&rest.text()?),
            "u" | "undef-macro" => self.undefine(&rest.text()?),
            "p" | "preamble-text" => self.add_preamble(&rest.text()?),
            "entry-point" => settings.entry_point = Some(rest.text()?),
            "source-entrypoint" | "sep" => settings.source_entry_point = Some(rest.text()?),
            "depfile" => self.depfile = Some(rest.path()?),
            "uniform-base" => settings.mapping.uniform_base = rest.number()?,
            "variable-name" | "vn" => (self.variable_name, self.hexadecimal) = (Some(rest.text()?), true),
            "set-default-uniform-block" | "sdub" => {
                let blocks = &mut settings.blocks;
                blocks.uniform_name = Some(rest.text()?);
                (blocks.uniform_set, blocks.uniform_binding) = (Some(rest.number()?), Some(rest.number()?));
            }
            "set-atomic-counter-block" | "sacb" => {
                (settings.blocks.counter_name, settings.blocks.counter_set) =
                    (Some(rest.text()?), Some(rest.number()?));
            }
            "set-block-backing" | "sbs" => {
                let (name, backing) = (rest.text()?, rest.text()?);
                settings.blocks.backings.push(match &*backing {
                    "uniform" => (name, Backing::Uniform),
                    "buffer" => (name, Backing::Buffer),
                    "push_constant" => (name, Backing::PushConstant),
                    other => return Err(rest.invalid(other, "uniform, buffer or push_constant")),
                });
            }
            "client" => match &*rest.text()? {
                "vulkan100" => self.choose_vulkan(),
                "opengl100" => self.client = Some(Client::OpenGl),
                other => return Err(rest.invalid(other, "vulkan100 or opengl100")),
            },
            "target-env" => self.target_environment(rest)?,
            "glsl-version" => {
                let text = rest.text()?;
                let version = names::version(&text).filter(|it| matches!(it.1, None | Some(Profile::Es)));
                let (version, profile) =
                    version.ok_or_else(|| rest.invalid(&text, "a version such as 450 or 310es"))?;
                (settings.version, settings.profile) = (Some(version), profile);
            }
            "resource-set-binding" | "resource-set-bindings" | "rsb" => self.resource_sets(rest)?,
            _ => return shift_class(name).map_or(Ok(false), |class| self.shift(class, rest).map(|()| true)),
        }
        Ok(true)
    }

    /// The long flags that only turn something on.
    fn switch(&mut self, name: &str) -> Option<&mut bool> {
        let Settings { mapping, link, emit, hlsl, combine_textures, hlsl_offsets, invert_y, relaxed_errors, .. } =
            &mut self.settings;
        Some(match name {
            "absolute-path" => &mut self.form.absolute_paths,
            "auto-map-binding" | "auto-map-bindings" | "amb" => &mut mapping.auto_bindings,
            "auto-map-locations" | "aml" => &mut mapping.auto_locations,
            "auto-sampled-textures" => combine_textures,
            "bindings-per-resource-type" => &mut mapping.bindings_per_class,
            "cross-stage" => &mut mapping.cross_stage,
            "dump-builtin-symbols" => &mut self.built_in_symbols,
            "error-column" => &mut self.form.columns,
            "flatten-uniform-array" | "flatten-uniform-arrays" | "fua" => &mut hlsl.flatten_uniform_arrays,
            "hlsl-dx-position-w" => &mut hlsl.dx_position_w,
            "hlsl-dx9-compatible" => &mut hlsl.dx9_compatible,
            "hlsl-enable-16bit-types" => &mut hlsl.enable_16bit_types,
            "hlsl-iomap" | "hlsl-iomapper" | "hlsl-iomapping" => &mut mapping.hlsl_registers,
            "hlsl-offsets" => hlsl_offsets,
            "invert-y" | "iy" => invert_y,
            "keep-uncalled" | "ku" => &mut link.keep_uncalled,
            "lto" => &mut link.drop_unread_outputs,
            "nan-clamp" => &mut emit.nan_clamp,
            "discard-is-terminate" => &mut emit.discard_is_terminate,
            "no-link" => &mut emit.no_link,
            "no-storage-format" | "nsf" => &mut hlsl.no_storage_format,
            "quiet" => &mut self.quiet,
            "reflect-all-block-variables" => &mut self.reflection.all_block_variables,
            "reflect-all-io-variables" => &mut self.reflection.all_io_variables,
            "reflect-basic-array-suffix" => &mut self.reflection.basic_array_suffix,
            "reflect-intermediate-io" => &mut self.reflection.intermediate_io,
            "reflect-separate-buffers" => &mut self.reflection.separate_buffers,
            "reflect-shared-std140-ssbo" => &mut self.reflection.shared_std140_ssbo,
            "reflect-shared-std140-ubo" => &mut self.reflection.shared_std140_ubo,
            "reflect-strict-array-suffix" => &mut self.reflection.strict_array_suffix,
            "reflect-unwrap-io-blocks" => &mut self.reflection.unwrap_io_blocks,
            "relax-set-binding-limits" => &mut mapping.large_bindings,
            "relaxed-errors" => relaxed_errors,
            "spirv-dis" => &mut self.assembly,
            "stdin" => &mut self.stdin,
            "suppress-warnings" => &mut self.suppress_warnings,
            "validate-io" => &mut link.validate_io,
            _ => return None,
        })
    }

    fn define(&mut self, definition: &str) {
        self.settings.define_from(definition, "");
        self.settings.emit.processes.push(format!("define-macro {definition}"));
    }

    fn undefine(&mut self, name: &str) {
        self.settings.undefine(name);
        self.settings.emit.processes.push(format!("undef-macro {name}"));
    }

    fn add_preamble(&mut self, text: &str) {
        self.settings.preamble.extend([text, "\n"]);
        self.settings.emit.processes.push(format!("preamble-text{}", text.lines().next().unwrap_or("")));
    }

    /// Keeps the version of an earlier `--target-env`.
    fn choose_vulkan(&mut self) {
        self.client = self.client.filter(|&client| client != Client::OpenGl).or(Some(Client::Vulkan { minor: 0 }));
    }

    fn target_environment(&mut self, rest: &mut Words<'_>) -> Result<(), String> {
        let name = rest.text()?;
        match (names::client(&name), names::spirv_version(&name, "spirv")) {
            (Some(client), _) => self.client = Some(client),
            (_, Some(version)) => self.spirv = Some(version),
            _ => return Err(rest.invalid(&name, "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6")),
        }
        Ok(())
    }

    /// `[stage] amount`, or `[stage] amount set [amount set]...`
    fn shift(&mut self, class: ResourceClass, rest: &mut Words<'_>) -> Result<(), String> {
        let stage = rest.take(Stage::from_suffix);
        let mut amount = Some(rest.number()?);
        while let Some(this) = amount {
            let set = rest.take(|text| text.parse().ok());
            self.settings.mapping.shifts.push(Shift { class, stage, set, amount: this });
            amount = set.and_then(|_| rest.take(|text| text.parse().ok()));
        }
        Ok(())
    }

    /// `[stage] set`, or `[stage] name set binding [name set binding]...`
    fn resource_sets(&mut self, rest: &mut Words<'_>) -> Result<(), String> {
        let stage = rest.take(Stage::from_suffix);
        let mut words = rest.triples();
        if words.is_empty() {
            words.push(rest.number()?.to_string());
        }
        self.settings.mapping.resource_sets.push((stage, words));
        Ok(())
    }

    /// Settles the target, and refuses flags that do not go together.
    fn finish(&mut self) -> Result<(), String> {
        if self.listing && self.client.is_none() {
            self.choose_vulkan();
        }
        self.settings.target = self.client.map(target_for).map(|target| Target {
            spirv: self.spirv.unwrap_or(target.spirv),
            relaxed: self.relaxed_vulkan,
            ..target
        });
        let makes_spirv = self.client.is_some();
        self.links |= makes_spirv && !self.preprocess_only;
        let name = self.variable_name.as_deref();
        let conflicts = [
            (self.stdin && self.stage.is_none(), "must provide -S when --stdin is given"),
            (self.preprocess_only && self.links, "can't use -E when linking is selected"),
            (self.preprocess_only && self.reflects, "reflection requires linking, which can't be used with -E"),
            (self.reflects && !self.links, "reflection requires -l for linking"),
            (self.spirv.is_some() && !makes_spirv, "to generate SPIR-V, also specify client semantics: see -G and -V"),
            (self.output.is_some() && !makes_spirv, "no binary generation requested (e.g., -V)"),
            (name.is_some_and(|name| !crate::formats::is_identifier(name)), "--vn needs a C identifier"),
        ];
        conflicts.iter().find(|conflict| conflict.0).map_or(Ok(()), |conflict| Err(conflict.1.to_owned()))
    }
}

fn shift_class(name: &str) -> Option<ResourceClass> {
    let long = name.strip_prefix("shift-").and_then(|it| it.strip_suffix("-binding").or(it.strip_suffix("-bindings")));
    Some(match (long, name) {
        (Some("sampler"), _) | (_, "ssb") => ResourceClass::Sampler,
        (Some("texture"), _) | (_, "stb") => ResourceClass::Texture,
        (Some("image"), _) | (_, "sib") => ResourceClass::Image,
        (Some("ubo" | "cbuffer"), _) | (_, "sub" | "scb") => ResourceClass::UniformBuffer,
        (Some("ssbo"), _) | (_, "sbb") => ResourceClass::StorageBuffer,
        (Some("uav"), _) | (_, "suavb") => ResourceClass::UnorderedAccess,
        (Some("combined-sampler"), _) | (_, "scsb") => ResourceClass::CombinedSampler,
        (Some("as"), _) | (_, "sab") => ResourceClass::AccelerationStructure,
        _ => return None,
    })
}
