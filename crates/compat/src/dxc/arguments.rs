//! What DXC's flags say, and the readers of those whose values take more than a line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use glasswing_driver::hlsl::{Conventions, Denormals, Place, RegisterBinding, RegisterShift, ShaderModel, Version};
use glasswing_driver::{Level, Settings, TargetChoice, names};
use glasswing_lang::{Client, Language, SpirvVersion, Stage};

use super::flags::FLAGS;
use super::messages::{Form, warning_codes};
use super::words::{as_flag, expand};
use crate::depfile;
use crate::flags::{Words, first_conflict, is_identifier};

/// Each profile's prefix with its stage. A library has none.
const PROFILES: [(&str, Option<Stage>); 9] = [
    ("ps", Some(Stage::Fragment)),
    ("vs", Some(Stage::Vertex)),
    ("gs", Some(Stage::Geometry)),
    ("hs", Some(Stage::TessControl)),
    ("ds", Some(Stage::TessEvaluation)),
    ("cs", Some(Stage::Compute)),
    ("ms", Some(Stage::Mesh)),
    ("as", Some(Stage::Task)),
    ("lib", None),
];
const NEWEST_MINOR: u32 = 10;
/// What DXC counts the `x` of `lib_6_x` as.
const OFFLINE_MINOR: u32 = 15;

/// A flag that prints something in place of compiling.
#[derive(Clone, Copy)]
pub enum Query {
    Help,
    Version,
}

#[derive(Default)]
pub struct Arguments {
    pub settings: Settings,
    pub query: Option<Query>,
    pub inputs: Vec<PathBuf>,
    /// `None` for a library, or without a profile.
    pub stage: Option<Stage>,
    pub include_directories: Vec<PathBuf>,
    pub wants_spirv: bool,

    pub module: Option<PathBuf>,
    pub listing: Option<PathBuf>,
    pub header: Option<PathBuf>,
    pub array_name: Option<String>,
    pub only_preprocesses: bool,
    pub preprocessed: Option<PathBuf>,
    pub only_dependencies: bool,
    pub also_dependencies: bool,
    pub dependency_file: Option<PathBuf>,
    pub lists_includes: bool,
    pub messages: Option<PathBuf>,
    pub form: Form,
    /// Texts are of `wchar_t`. Only the library gives such.
    pub is_wide: bool,
    /// The argument after `-P`. Beside another input, it names the output, as older releases of DXC had it.
    after_preprocess: Option<PathBuf>,
}

fn default_settings() -> Settings {
    let mut settings = Settings { language: Language::Hlsl, ..Settings::default() };
    settings.preprocess.includes_enabled = true;
    settings.hlsl.conventions = Conventions::Dxc;
    settings.hlsl.requires_entry_point = true;
    settings.hlsl.version = Version::V2021;
    // DXC validates what it writes.
    settings.emit.strict = true;
    settings.validation = glasswing_driver::Validation::On;
    settings
}

/// The stage and the model of a name such as `ps_6_0`.
fn profile(name: &str) -> Option<(Option<Stage>, ShaderModel)> {
    let [prefix, major, minor] = name.split('_').collect::<Vec<_>>().try_into().ok()?;
    let &(_, stage) = PROFILES.iter().find(|&&(other, _)| other == prefix)?;
    let major = major.parse().ok().filter(|major| (4..=6).contains(major))?;
    let minor = match minor {
        "x" if stage.is_none() => OFFLINE_MINOR,
        _ => minor.parse().ok().filter(|&minor| minor <= NEWEST_MINOR)?,
    };
    Some((stage, ShaderModel { major, minor }))
}

fn target(name: &str) -> Option<TargetChoice> {
    let vulkan = |minor| TargetChoice::of(Client::Vulkan { minor });
    match name {
        "vulkan1.1spirv1.4" => Some(TargetChoice { spirv: Some(SpirvVersion(4)), ..vulkan(1) }),
        "universal1.5" => Some(vulkan(2)),
        _ => names::client(name).filter(|&client| client != Client::OpenGl).map(TargetChoice::of),
    }
}

pub(super) fn read_place(words: &mut Words<'_>) -> Result<Place, String> {
    Ok(Place { binding: words.number()?, set: words.number()? })
}

impl Arguments {
    /// Reads the flags. Unless they hold a query, [`Arguments::finish`] must follow.
    pub fn parse(list: &[OsString]) -> Result<Arguments, String> {
        let mut arguments = Arguments { settings: default_settings(), ..Arguments::default() };
        let list = expand(list)?;
        let mut words = Words::new(&list);
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            match as_flag(&text).map(|flag| FLAGS.find(&flag)) {
                Some(Some(flag)) => flag.apply(&mut arguments, &mut words)?,
                Some(None) if !text.starts_with('/') || text.matches('/').count() == 1 => {
                    return Err(format!("`{text}` is not supported; -help lists the flags that are"));
                }
                // Scripts pass an empty argument for a flag that they leave out.
                _ if word.is_empty() => {}
                _ => arguments.inputs.push(word.into()),
            }
        }
        Ok(arguments)
    }

    /// The rule that `-M` prints.
    pub fn dependencies<'a>(&'a self, included: impl Iterator<Item = &'a Path>) -> Result<String, String> {
        let sources = self.inputs.iter().map(PathBuf::as_path).chain(included);
        depfile::make_rule(&depfile::make_word(self.dependency_target())?, sources)
    }

    pub fn dependency_target(&self) -> &Path {
        self.module.as_ref().or(self.header.as_ref()).unwrap_or(&self.inputs[0])
    }

    pub fn compiles(&self) -> bool {
        !self.only_preprocesses && !self.only_dependencies
    }

    /// Adds what the flags imply, and refuses those that do not go together.
    pub fn finish(&mut self) -> Result<(), String> {
        let named_output = self.inputs.iter().position(|input| Some(input) == self.after_preprocess.as_ref());
        if let Some(index) = named_output.filter(|_| self.inputs.len() == 2 && self.preprocessed.is_none()) {
            self.preprocessed = Some(self.inputs.remove(index));
        }
        // DXC compiles the last input, and says nothing of the others.
        self.inputs.drain(..self.inputs.len().saturating_sub(1));
        self.check_conflicts()?;
        self.also_dependencies |= self.dependency_file.is_some();
        let settings = &mut self.settings;
        if !self.wants_spirv {
            settings.target.client = None;
        }
        settings.emit.strict &= !settings.hlsl.is_universal;
        settings.entry_point = settings.entry_point.take().or(settings.source_entry_point.clone());
        settings.source_entry_point.get_or_insert_with(|| "main".to_owned());
        Ok(())
    }

    fn check_conflicts(&self) -> Result<(), String> {
        let hlsl = &self.settings.hlsl;
        let is_before_6_2 = hlsl.shader_model.is_some_and(|model| model < ShaderModel { major: 6, minor: 2 });
        first_conflict(&[
            (self.compiles() && !self.wants_spirv, "glasswing emits no DXIL; pass -spirv for SPIR-V"),
            (self.compiles() && hlsl.shader_model.is_none(), "a profile is needed, such as -T ps_6_0"),
            (self.inputs.is_empty(), "an input file is needed"),
            (hlsl.denormals != Denormals::Any && is_before_6_2, "-denorm needs shader model 6.2 or later"),
            (
                !hlsl.register_bindings.is_empty() && !hlsl.register_shifts.is_empty(),
                "-fvk-bind-register cannot be used together with a -fvk-*-shift",
            ),
        ])
    }

    pub(super) fn read_profile(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let (stage, model) = words.parse("a profile such as ps_6_0", profile)?;
        self.stage = stage;
        self.settings.hlsl.is_library = stage.is_none();
        self.settings.hlsl.shader_model = Some(model);
        Ok(())
    }

    pub(super) fn read_target(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let name = words.text()?;
        let expected = "vulkan1.0 to vulkan1.4, vulkan1.1spirv1.4 or universal1.5";
        self.settings.target = target(&name).ok_or_else(|| words.invalid(&name, expected))?;
        self.settings.hlsl.is_universal = name.starts_with("universal");
        Ok(())
    }

    pub(super) fn read_preprocess(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        self.only_preprocesses = true;
        self.after_preprocess = words.peek().map(PathBuf::from);
        Ok(())
    }

    pub(super) fn read_array_name(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let read = |name: &str| is_identifier(name).then(|| name.to_owned());
        self.array_name = Some(words.parse("a C identifier", read)?);
        Ok(())
    }

    pub(super) fn read_entry_point_name(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        self.settings.entry_point = Some(words.parse("a name", |name| (!name.is_empty()).then(|| name.to_owned()))?);
        Ok(())
    }

    pub(super) fn read_definition(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let definition = words.text()?;
        let (name, value) = definition.split_once('=').unwrap_or((&definition, "1"));
        self.settings.preprocess.redefine(name, value);
        Ok(())
    }

    pub(super) fn read_extension(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let read = |name: &str| (name == "KHR" || name.starts_with("SPV_")).then(|| name.to_owned());
        self.settings.hlsl.allowed_extensions.push(words.parse("KHR or the name of a SPIR-V extension", read)?);
        Ok(())
    }

    pub(super) fn read_debug_kind(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let emit = &mut self.settings.emit;
        match &*words.text()? {
            "file" | "source" | "line" | "tool" => emit.add_lines(),
            "vulkan" => emit.add_debug_info(),
            "vulkan-with-source" | "vulkan-with-source-test" => emit.add_debug_info_with_source(),
            other => return Err(words.invalid(other, "file, source, line, tool, vulkan or vulkan-with-source")),
        }
        Ok(())
    }

    pub(super) fn read_shift(&mut self, class: char, words: &mut Words<'_>) -> Result<(), String> {
        let shift = words.number()?;
        let read_space = |text: &str| if text == "all" { Some(None) } else { text.parse().ok().map(Some) };
        let space = words.parse("a number or `all`", read_space)?;
        self.settings.hlsl.register_shifts.push(RegisterShift { class, space, shift });
        Ok(())
    }

    pub(super) fn read_register_binding(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let read_register = |text: &str| {
            let class = text.chars().next().filter(char::is_ascii_alphabetic)?;
            Some((class, text[1..].parse().ok()?))
        };
        let (class, number) = words.parse("a register such as t0", read_register)?;
        let binding = RegisterBinding { class, number, space: words.number()?, place: read_place(words)? };
        self.settings.hlsl.register_bindings.push(binding);
        Ok(())
    }

    pub(super) fn read_globals_place(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let Place { binding, set } = read_place(words)?;
        self.settings.hlsl.globals_place = Some((binding, set));
        Ok(())
    }

    /// What follows `-W`.
    pub(super) fn read_warning(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let text = words.text()?;
        let warnings = &mut self.settings.warnings;
        let prefixes = [("no-error=", Level::Warn), ("error=", Level::Deny), ("no-", Level::Allow)];
        match prefixes.into_iter().find_map(|(prefix, level)| Some((text.strip_prefix(prefix)?, level))) {
            Some((name, level)) => warning_codes(name).for_each(|code| warnings.set(code, level)),
            None => warning_codes(&text).for_each(|code| warnings.unset(code)),
        }
        Ok(())
    }
}
