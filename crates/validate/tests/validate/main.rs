//! Tests of the validator. Modules are written as assembly.

mod excess;
mod rules;

use glasswing_spirv::assembler::{self, assemble};
use glasswing_validate::{Environment, Fault, Options, validate};

/// A valid fragment shader. Each `@NAME` is a place for more lines.
const FRAME: &str = "
    OpCapability Shader
    @capabilities
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main \"main\" @interface
    OpExecutionMode %main OriginUpperLeft
    @modes
    @decorations
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %vec3 = OpTypeVector %float 3
    %vec4 = OpTypeVector %float 4
    %true = OpConstantTrue %bool
    %i0 = OpConstant %int 0
    %i1 = OpConstant %int 1
    %u2 = OpConstant %uint 2
    %one = OpConstant %float 1
    %v2 = OpConstantComposite %vec2 %one %one
    %v4 = OpConstantNull %vec4
    %local_float = OpTypePointer Function %float
    @globals
    %main = OpFunction %void None %action
    %entry = OpLabel
    @body
    OpReturn
    OpFunctionEnd
    @functions
";

/// The frame, with each `@NAME` line of `parts` and what follows it put in that place.
fn module_for(parts: &str, environment: Environment) -> Vec<u32> {
    let mut text = FRAME.to_owned();
    for part in parts.split('@').skip(1) {
        let (name, lines) = part.split_once([' ', '\n']).unwrap();
        assert!(text.contains(&format!("@{name}")), "there is no place @{name}");
        text = text.replace(&format!("@{name}"), lines);
    }
    let text: String = text.lines().flat_map(|line| [line.split('@').next().unwrap(), "\n"]).collect();
    let options = assembler::Options { version: Some(environment.spirv), ..Default::default() };
    assemble(&text, &options).unwrap_or_else(|error| panic!("{error}: {}", &text[error.range.clone()]))
}

const VULKAN: Environment = Environment::vulkan(1, glasswing_spirv::Version::V1_3);

fn check(parts: &str) -> Result<(), Fault> {
    validate(&module_for(parts, VULKAN), &Options::new(VULKAN))
}
