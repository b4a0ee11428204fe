//! The names that options give to targets and versions.

use glasswing_lang::{Client, DESKTOP_VERSIONS, ES_VERSIONS, Profile, SpirvVersion};

fn minor(name: &str, prefix: &str, highest: u8) -> Option<u8> {
    match name.strip_prefix(prefix)?.as_bytes() {
        [b'1', b'.', digit] => digit.checked_sub(b'0').filter(|&minor| minor <= highest),
        _ => None,
    }
}

/// `vulkan1.2`, `opengl`
pub fn client(name: &str) -> Option<Client> {
    match name {
        "vulkan" => Some(Client::Vulkan { minor: 0 }),
        "opengl" | "opengl4.5" => Some(Client::OpenGl),
        _ => minor(name, "vulkan", 4).map(|minor| Client::Vulkan { minor }),
    }
}

/// `1.4` after a prefix.
pub fn spirv_version(name: &str, prefix: &str) -> Option<SpirvVersion> {
    minor(name, prefix, 6).map(SpirvVersion)
}

/// What an option puts in the place of a `#version` line.
#[derive(Clone, Copy)]
pub struct Version {
    pub number: u16,
    pub profile: Option<Profile>,
}

impl Version {
    pub fn force(self, settings: &mut crate::Settings) {
        settings.preprocess.version = Some(self.number);
        settings.preprocess.profile = self.profile;
    }
}

/// `450`, `450core`, `310es`
pub fn version(name: &str) -> Option<Version> {
    let (number, profile) = name.split_at_checked(3)?;
    let profile = match profile {
        "" => None,
        "es" => Some(Profile::Es),
        "core" => Some(Profile::Core),
        "compatibility" => Some(Profile::Compatibility),
        _ => return None,
    };
    let number =
        number.parse().ok().filter(|number| DESKTOP_VERSIONS.contains(number) || ES_VERSIONS.contains(number))?;
    Some(Version { number, profile })
}
