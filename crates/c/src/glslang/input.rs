//! `glslang_input_t`, and what its numbers mean.

use std::ffi::{c_char, c_int};

use glasswing_compat::GlslangForm;
use glasswing_driver::{Level, Log, Settings, Warnings, glsl_code};
use glasswing_lang::{Client, ClientMacros, Language, Limits, Profile, SpirvVersion, Stage};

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

/// `glslang_messages_t`
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Messages(c_int);

/// The bits of [`Messages`].
#[derive(Clone, Copy)]
pub enum Bit {
    RelaxedErrors = 0,
    SuppressWarnings = 1,
    Tree = 2,
    SpirvRules = 3,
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

// Of `glslang_source_t`, `glslang_client_t` and `glslang_target_language_t`.
const GLSL: c_int = 1;
const HLSL: c_int = 2;
const VULKAN: c_int = 1;
const OPENGL: c_int = 2;
const SPIRV: c_int = 1;

/// Of `glslang_profile_t`.
pub const PROFILES: [(c_int, Profile); 4] =
    [(1, Profile::None), (2, Profile::Core), (4, Profile::Compatibility), (8, Profile::Es)];

/// The client whose dialect the text is written in, and the value of its macro.
#[derive(Clone, Copy)]
pub struct Semantics {
    pub client: c_int,
    pub version: u32,
}

/// What a shader says of the things that an [`Input`] decides too.
#[derive(Clone, Copy, Default)]
pub struct Overrides {
    pub version: Option<u16>,
    pub semantics: Option<Semantics>,
    /// glslang's C interface forces the default version on the preprocessor, but not on the parser after it.
    pub is_preprocessed: bool,
}

impl Input {
    pub fn is_forced(&self) -> bool {
        self.force_default_version_and_profile != 0
    }

    fn client_macros(&self, overrides: Overrides) -> ClientMacros {
        let mut macros = ClientMacros::default();
        if self.messages.has(Bit::VulkanRules) {
            macros.vulkan = ClientMacros::VERSION;
        } else if self.messages.has(Bit::SpirvRules) {
            macros.gl_spirv = ClientMacros::VERSION;
        }
        // glslang's C interface has no field for this version, and takes the default version of the language.
        let own = Semantics { client: self.client, version: self.default_version.try_into().unwrap_or(0) };
        match overrides.semantics.unwrap_or(own) {
            Semantics { client: VULKAN, version } => macros.vulkan = version,
            Semantics { client: OPENGL, version } => macros.gl_spirv = version,
            _ => {}
        }
        macros
    }

    fn client(&self, macros: ClientMacros) -> Option<Client> {
        if self.client == VULKAN {
            Some(ffi::vulkan(self.client_version))
        } else if self.messages.has(Bit::VulkanRules) {
            Some(Client::Vulkan { minor: 0 })
        } else if macros.gl_spirv != 0 {
            Some(Client::OpenGl)
        } else {
            (self.target_language == SPIRV || self.messages.has(Bit::SpirvRules)).then_some(Client::Universal)
        }
    }

    pub unsafe fn apply(&self, overrides: Overrides, settings: &mut Settings) {
        let messages = self.messages;
        let is_hlsl = self.language == HLSL || (self.language != GLSL && messages.has(Bit::ReadHlsl));
        settings.language = if is_hlsl { Language::Hlsl } else { Language::Glsl };
        let macros = self.client_macros(overrides);
        settings.preprocess.client_macros = Some(macros);
        settings.target.client = self.client(macros);
        let has_version = self.target_language == SPIRV;
        settings.target.spirv =
            Some(if has_version { ffi::spirv_version(self.target_language_version) } else { SpirvVersion(0) });
        // Debug information is asked for only when the module is generated. A dump would show what is kept for it.
        let is_dumped = messages.has(Bit::Tree) && !messages.has(Bit::DebugInfo);
        settings.keep_declarations = settings.target.client.is_some() && !is_dumped;

        let default_version = u16::try_from(self.default_version).ok().filter(|&version| version != 0).unwrap_or(100);
        let is_forced = self.is_forced() && !overrides.is_preprocessed;
        let profile = PROFILES[1..].iter().find(|row| row.0 == self.default_profile).map(|row| row.1);
        settings.preprocess.default_version = default_version;
        settings.preprocess.version = overrides.version.or(is_forced.then_some(default_version));
        settings.preprocess.is_forced = is_forced && overrides.version.is_none();
        settings.preprocess.profile = profile.filter(|_| is_forced);
        settings.preprocess.relaxed_errors = messages.has(Bit::RelaxedErrors);

        settings.link.limits = unsafe { self.resource.as_ref() }.map_or(Limits::DEFAULT, Resource::limits);
        settings.hlsl_offsets = messages.has(Bit::HlslOffsets);
        settings.hlsl.enable_16bit_types = messages.has(Bit::Hlsl16BitTypes);
        settings.hlsl.dx9_compatible = messages.has(Bit::HlslDx9);
        settings.mapping.large_bindings = messages.has(Bit::LargeBindings);
    }

    /// Makes errors of what a forward-compatible context refuses, and warns of each option that only glslang obeys.
    pub fn judge(&self, log: &mut Log) {
        if self.forward_compatible != 0 {
            let mut warnings = Warnings::default();
            warnings.set(glsl_code::DEPRECATED.id, Level::Deny);
            warnings.apply(log);
        }
        let unheeded = [
            (Bit::OnlyPreprocessor, "GLSLANG_MSG_ONLY_PREPROCESSOR_BIT has no effect on parsing"),
            (Bit::BuiltInSymbols, "GLSLANG_MSG_BUILTIN_SYMBOL_TABLE_BIT has no effect"),
        ];
        for (_, message) in unheeded.into_iter().filter(|&(bit, _)| self.messages.has(bit)) {
            log.warning(glasswing_driver::code::NO_EFFECT, message);
        }
    }
}
