//! `glslang_input_t`, and what its numbers mean.

use std::ffi::{c_char, c_int};

use glasswing_compat::GlslangForm;
use glasswing_driver::{Log, Settings, Warnings};
use glasswing_lang::{Client, Language, Limits, Profile, SpirvVersion, Stage};

use super::includer::Callbacks;
use super::resource::Resource;
use crate::ffi;

#[repr(C)]
pub struct Input {
    language: c_int,
    pub stage: c_int,
    client: c_int,
    client_version: u32,
    target_language: c_int,
    target_language_version: u32,
    pub code: *const c_char,
    default_version: c_int,
    default_profile: c_int,
    force_default_version_and_profile: c_int,
    forward_compatible: c_int,
    pub messages: Messages,
    resource: *const Resource,
    pub callbacks: Callbacks,
}

impl Input {
    /// Warns of each option that is set, and that glslang would obey.
    pub fn warn_of_unheeded(&self, log: &mut Log) {
        let unheeded = [
            (self.forward_compatible != 0, "`forward_compatible` has no effect: deprecated features stay allowed"),
            (self.messages.has(Bit::OnlyPreprocessor), "GLSLANG_MSG_ONLY_PREPROCESSOR_BIT has no effect on parsing"),
            (self.messages.has(Bit::BuiltInSymbols), "GLSLANG_MSG_BUILTIN_SYMBOL_TABLE_BIT has no effect"),
        ];
        for (_, message) in unheeded.into_iter().filter(|&(is_set, _)| is_set) {
            log.warning(glasswing_driver::code::NO_EFFECT, message);
        }
    }
}

/// `glslang_messages_t`
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Messages(c_int);

/// The bits of [`Messages`].
#[derive(Clone, Copy)]
pub enum Bit {
    RelaxedErrors = 0,
    SuppressWarnings = 1,
    Tree = 2,
    VulkanRules = 4,
    OnlyPreprocessor = 5,
    ReadHlsl = 6,
    KeepUncalled = 8,
    HlslOffsets = 9,
    DebugInfo = 10,
    Hlsl16BitTypes = 11,
    HlslDx9 = 13,
    BuiltInSymbols = 14,
    AbsolutePath = 16,
    ErrorColumn = 17,
    LinkTimeOptimization = 18,
    ValidateIo = 19,
    LargeBindings = 20,
}

impl Messages {
    pub fn has(self, bit: Bit) -> bool {
        self.0 >> bit as u32 & 1 != 0
    }

    pub fn format(self, mut log: Log) -> String {
        if self.has(Bit::SuppressWarnings) {
            let mut warnings = Warnings::default();
            glasswing_compat::suppress_warnings(&mut warnings);
            warnings.apply(&mut log);
        }
        let mut text = String::new();
        GlslangForm { columns: self.has(Bit::ErrorColumn), absolute_paths: self.has(Bit::AbsolutePath) }
            .write(&log, &mut text);
        text
    }
}

/// `glslang_stage_t` counts the stages in our order.
pub fn stage(number: c_int) -> Option<Stage> {
    Stage::all().nth(usize::try_from(number).ok()?)
}

/// What an [`Input`] says, without its pointers.
#[derive(Clone, PartialEq)]
pub struct Environment {
    is_hlsl: bool,
    client: Option<Client>,
    spirv: SpirvVersion,
    default_version: u16,
    forced_profile: Option<Option<Profile>>,
    pub messages: Messages,
    limits: Limits,
}

impl Environment {
    pub unsafe fn of(input: &Input) -> Environment {
        let client = match input.client {
            1 => Some(ffi::vulkan(input.client_version)),
            2 => Some(Client::OpenGl),
            _ => input.messages.has(Bit::VulkanRules).then_some(Client::Vulkan { minor: 0 }),
        };
        let spirv = ffi::spirv_version(input.target_language_version);
        let profiles = [(2, Profile::Core), (4, Profile::Compatibility), (8, Profile::Es)];
        let profile = profiles.iter().find(|row| row.0 == input.default_profile).map(|row| row.1);
        Environment {
            is_hlsl: input.language == 2 || input.messages.has(Bit::ReadHlsl),
            client,
            spirv,
            default_version: u16::try_from(input.default_version).ok().filter(|&version| version != 0).unwrap_or(100),
            forced_profile: (input.force_default_version_and_profile != 0).then_some(profile),
            messages: input.messages,
            limits: unsafe { input.resource.as_ref() }.map_or(Limits::DEFAULT, Resource::limits),
        }
    }

    pub fn apply(&self, settings: &mut Settings) {
        settings.language = if self.is_hlsl { Language::Hlsl } else { Language::Glsl };
        settings.target.client = self.client;
        settings.target.spirv = Some(self.spirv);
        // Debug information is asked for only when the module is generated. A dump would show what is kept for it.
        let is_dumped = self.messages.has(Bit::Tree) && !self.messages.has(Bit::DebugInfo);
        settings.keep_declarations = self.client.is_some() && !is_dumped;
        settings.preprocess.default_version = self.default_version;
        if let Some(profile) = self.forced_profile {
            settings.preprocess.version.get_or_insert(self.default_version);
            settings.preprocess.profile = profile;
        }
        settings.link.limits = self.limits.clone();
        settings.preprocess.relaxed_errors = self.messages.has(Bit::RelaxedErrors);
        settings.hlsl_offsets = self.messages.has(Bit::HlslOffsets);
        settings.hlsl.enable_16bit_types = self.messages.has(Bit::Hlsl16BitTypes);
        settings.hlsl.dx9_compatible = self.messages.has(Bit::HlslDx9);
        settings.mapping.large_bindings = self.messages.has(Bit::LargeBindings);
    }
}
