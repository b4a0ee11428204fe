//! What a shader is compiled for.

use glasswing_lang::{Client, SpirvVersion, Target};

/// The parts of a [`Target`], which a caller may choose in any order. The default is Vulkan 1.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetChoice {
    /// `None` to check a shader under OpenGL's rules for source text.
    pub client: Option<Client>,
    /// `None` for the newest version that the client must take.
    pub spirv: Option<SpirvVersion>,
    /// Loose uniforms and atomic counters are gathered into blocks.
    pub relaxed: bool,
}

impl Default for TargetChoice {
    fn default() -> Self {
        TargetChoice::of(Client::Vulkan { minor: 0 })
    }
}

impl TargetChoice {
    pub const fn of(client: Client) -> Self {
        TargetChoice { client: Some(client), spirv: None, relaxed: false }
    }

    pub fn resolve(self) -> Option<Target> {
        let client = self.client?;
        Some(Target { client, spirv: self.spirv.unwrap_or(newest_spirv(client)), relaxed: self.relaxed })
    }
}

fn newest_spirv(client: Client) -> SpirvVersion {
    SpirvVersion(match client {
        Client::OpenGl | Client::Universal | Client::Vulkan { minor: 0 } => 0,
        Client::Vulkan { minor: 1 } => 3,
        Client::Vulkan { minor: 2 } => 5,
        Client::Vulkan { .. } => 6,
    })
}
