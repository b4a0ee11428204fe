//! Resource limits: the values of `gl_Max*`, and what a restricted ESSL 1.00 implementation may refuse.

use std::fmt;
use std::ops::{Index, IndexMut};

macro_rules! limits {
    ($($name:ident = $default:literal,)*) => {
        /// One limit, named as in a `.conf` file. Those from `NonInductiveForLoops` on are 0 or 1.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Limit { $($name),* }

        impl Limit {
            pub const ALL: &[Limit] = &[$(Limit::$name),*];
        }

        /// The names in order, as one string, which needs no relocations at start-up.
        const NAMES: &str = concat!($(stringify!($name), " "),*);
        const DEFAULTS: [i32; Limit::ALL.len()] = [$($default),*];
    };
}

limits! {
    MaxLights = 32,
    MaxClipPlanes = 6,
    MaxTextureUnits = 32,
    MaxTextureCoords = 32,
    MaxVertexAttribs = 64,
    MaxVertexUniformComponents = 4096,
    MaxVaryingFloats = 64,
    MaxVertexTextureImageUnits = 32,
    MaxCombinedTextureImageUnits = 80,
    MaxTextureImageUnits = 32,
    MaxFragmentUniformComponents = 4096,
    MaxDrawBuffers = 32,
    MaxVertexUniformVectors = 128,
    MaxVaryingVectors = 8,
    MaxFragmentUniformVectors = 16,
    MaxVertexOutputVectors = 16,
    MaxFragmentInputVectors = 15,
    MinProgramTexelOffset = -8,
    MaxProgramTexelOffset = 7,
    MaxClipDistances = 8,
    MaxComputeWorkGroupCountX = 65535,
    MaxComputeWorkGroupCountY = 65535,
    MaxComputeWorkGroupCountZ = 65535,
    MaxComputeWorkGroupSizeX = 1024,
    MaxComputeWorkGroupSizeY = 1024,
    MaxComputeWorkGroupSizeZ = 64,
    MaxComputeUniformComponents = 1024,
    MaxComputeTextureImageUnits = 16,
    MaxComputeImageUniforms = 8,
    MaxComputeAtomicCounters = 8,
    MaxComputeAtomicCounterBuffers = 1,
    MaxVaryingComponents = 60,
    MaxVertexOutputComponents = 64,
    MaxGeometryInputComponents = 64,
    MaxGeometryOutputComponents = 128,
    MaxFragmentInputComponents = 128,
    MaxImageUnits = 8,
    MaxCombinedImageUnitsAndFragmentOutputs = 8,
    MaxCombinedShaderOutputResources = 8,
    MaxImageSamples = 0,
    MaxVertexImageUniforms = 0,
    MaxTessControlImageUniforms = 0,
    MaxTessEvaluationImageUniforms = 0,
    MaxGeometryImageUniforms = 0,
    MaxFragmentImageUniforms = 8,
    MaxCombinedImageUniforms = 8,
    MaxGeometryTextureImageUnits = 16,
    MaxGeometryOutputVertices = 256,
    MaxGeometryTotalOutputComponents = 1024,
    MaxGeometryUniformComponents = 1024,
    MaxGeometryVaryingComponents = 64,
    MaxTessControlInputComponents = 128,
    MaxTessControlOutputComponents = 128,
    MaxTessControlTextureImageUnits = 16,
    MaxTessControlUniformComponents = 1024,
    MaxTessControlTotalOutputComponents = 4096,
    MaxTessEvaluationInputComponents = 128,
    MaxTessEvaluationOutputComponents = 128,
    MaxTessEvaluationTextureImageUnits = 16,
    MaxTessEvaluationUniformComponents = 1024,
    MaxTessPatchComponents = 120,
    MaxPatchVertices = 32,
    MaxTessGenLevel = 64,
    MaxViewports = 16,
    MaxVertexAtomicCounters = 0,
    MaxTessControlAtomicCounters = 0,
    MaxTessEvaluationAtomicCounters = 0,
    MaxGeometryAtomicCounters = 0,
    MaxFragmentAtomicCounters = 8,
    MaxCombinedAtomicCounters = 8,
    MaxAtomicCounterBindings = 1,
    MaxVertexAtomicCounterBuffers = 0,
    MaxTessControlAtomicCounterBuffers = 0,
    MaxTessEvaluationAtomicCounterBuffers = 0,
    MaxGeometryAtomicCounterBuffers = 0,
    MaxFragmentAtomicCounterBuffers = 1,
    MaxCombinedAtomicCounterBuffers = 1,
    MaxAtomicCounterBufferSize = 16384,
    MaxTransformFeedbackBuffers = 4,
    MaxTransformFeedbackInterleavedComponents = 64,
    MaxCullDistances = 8,
    MaxCombinedClipAndCullDistances = 8,
    MaxSamples = 4,
    MaxMeshOutputVerticesNV = 256,
    MaxMeshOutputPrimitivesNV = 512,
    MaxMeshWorkGroupSizeX_NV = 32,
    MaxMeshWorkGroupSizeY_NV = 1,
    MaxMeshWorkGroupSizeZ_NV = 1,
    MaxTaskWorkGroupSizeX_NV = 32,
    MaxTaskWorkGroupSizeY_NV = 1,
    MaxTaskWorkGroupSizeZ_NV = 1,
    MaxMeshViewCountNV = 4,
    MaxMeshOutputVerticesEXT = 256,
    MaxMeshOutputPrimitivesEXT = 256,
    MaxMeshWorkGroupSizeX_EXT = 128,
    MaxMeshWorkGroupSizeY_EXT = 128,
    MaxMeshWorkGroupSizeZ_EXT = 128,
    MaxTaskWorkGroupSizeX_EXT = 128,
    MaxTaskWorkGroupSizeY_EXT = 128,
    MaxTaskWorkGroupSizeZ_EXT = 128,
    MaxMeshViewCountEXT = 4,
    MaxDualSourceDrawBuffersEXT = 1,
    NonInductiveForLoops = 1,
    WhileLoops = 1,
    DoWhileLoops = 1,
    GeneralUniformIndexing = 1,
    GeneralAttributeMatrixVectorIndexing = 1,
    GeneralVaryingIndexing = 1,
    GeneralSamplerIndexing = 1,
    GeneralVariableIndexing = 1,
    GeneralConstantMatrixVectorIndexing = 1,
}

/// Each limit with its name in a `.conf` file, where the switches start in lower case.
fn conf_names() -> impl Iterator<Item = (Limit, String)> {
    Limit::ALL.iter().zip(NAMES.split(' ')).map(|(&limit, name)| {
        let switch = limit as usize >= Limit::NonInductiveForLoops as usize;
        (limit, if switch { name[..1].to_lowercase() + &name[1..] } else { name.to_owned() })
    })
}

/// A value for each [`Limit`]. It prints as a `.conf` file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits([i32; Limit::ALL.len()]);

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Limits {
    pub const DEFAULT: Limits = Limits(DEFAULTS);

    /// In the order of [`Limit::ALL`].
    pub fn values_mut(&mut self) -> &mut [i32] {
        &mut self.0
    }

    /// Applies the `NAME VALUE` pairs of a `.conf` file. Gives the names that it does not know.
    pub fn read(&mut self, conf: &str) -> Result<Vec<String>, String> {
        let names: Vec<_> = conf_names().collect();
        let mut unknown = Vec::new();
        let mut words = conf.split_whitespace();
        while let Some(word) = words.next() {
            let value = words.next().and_then(|value| value.parse().ok());
            let value = value.ok_or_else(|| format!("the limit `{word}` must be followed by a whole number"))?;
            match names.iter().find(|(_, name)| name == word) {
                Some(&(limit, _)) => self[limit] = value,
                None => unknown.push(word.to_owned()),
            }
        }
        Ok(unknown)
    }
}

impl Index<Limit> for Limits {
    type Output = i32;

    fn index(&self, limit: Limit) -> &i32 {
        &self.0[limit as usize]
    }
}

impl IndexMut<Limit> for Limits {
    fn index_mut(&mut self, limit: Limit) -> &mut i32 {
        &mut self.0[limit as usize]
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        conf_names().try_for_each(|(limit, name)| writeln!(f, "{name} {}", self[limit]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printed_limits_read_back() {
        let mut changed = Limits::default();
        assert_eq!(changed.read("MaxLights 3 whileLoops 0 Other 1"), Ok(vec!["Other".to_owned()]));
        assert_eq!((changed[Limit::MaxLights], changed[Limit::WhileLoops]), (3, 0));
        let mut copy = Limits::default();
        assert_eq!(copy.read(&changed.to_string()), Ok(vec![]));
        assert_eq!(copy, changed);
        assert!(copy.read("MaxLights many").is_err());
    }
}
