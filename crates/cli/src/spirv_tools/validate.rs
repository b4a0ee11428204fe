//! spirv-val's command line.

use std::ffi::OsString;

use glasswing_validate::Options;

use super::{Query, read_environment};
use crate::{modules, output};
use glasswing_compat::flags::Value::Next;
use glasswing_compat::flags::{CommandLine, Flag, Section, refused, switch, valued};

type Arguments = super::Arguments<Options>;

const FLAGS: CommandLine<Arguments> = CommandLine {
    introduction: "Usage: spirv-val [options] [path]

This is glasswing, answering to spirv-val's command line. The path is a module, or a folder that is searched for
*.spv files. Without it, or with -, the module is standard input.",
    sections: &[
        Section { title: "General", flags: GENERAL },
        Section { title: "What the device allows", flags: FEATURES },
        Section { title: "Limits", flags: LIMITS },
    ],
    long_flags_ignore_case: false,
};

#[rustfmt::skip]
const GENERAL: &[Flag<Arguments>] = &[
    valued(&["--target-env"], Next("ENV"),
        "vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, opengl4.0 to opengl4.5, or spv1.0 to spv1.6 (the default)",
        |args, words| read_environment(words).map(|environment| args.own.environment = environment)),
    switch(&["--relax-logical-pointer"], "logical pointers may be stored, chosen and returned",
        |args| args.own.relax_logical_pointers = true),
    switch(&["--relax-struct-store"], "a structure may be stored as another with the same members",
        |args| args.own.relax_struct_store = true),
    switch(&["--before-hlsl-legalization"], "allow what legalizing HLSL removes",
        |args| args.own.before_legalization = true),
    switch(&["--version"], "print the version",
        |args| args.query = Some(Query::Version)),
    switch(&["-h", "--help"], "print this text",
        |args| args.query = Some(Query::Help)),
];

#[rustfmt::skip]
const FEATURES: &[Flag<Arguments>] = &[
    switch(&["--relax-block-layout"], "vectors need only their components' alignment, as from Vulkan 1.1",
        |args| args.own.block_layout.relaxed = true),
    switch(&["--uniform-buffer-standard-layout"], "uniform buffers may be laid out as storage buffers",
        |args| args.own.block_layout.standard_uniforms = true),
    switch(&["--scalar-block-layout"], "buffers need only their scalars' alignment",
        |args| args.own.block_layout.scalar = true),
    switch(&["--workgroup-scalar-block-layout"], "so do Workgroup blocks",
        |args| args.own.block_layout.scalar_workgroups = true),
    switch(&["--skip-block-layout"], "do not check offsets and strides",
        |args| args.own.block_layout.skip = true),
    switch(&["--allow-localsizeid"], "LocalSizeId before Vulkan 1.3",
        |args| args.own.allow_local_size_id = true),
    switch(&["--allow-offset-texture-operand"], "offsets that are no constants, outside gathers too",
        |args| args.own.allow_texture_offset = true),
    switch(&["--allow-vulkan-32-bit-bitwise"], "bit fields in integers of any width",
        |args| args.own.allow_any_bitwise_width = true),
    refused(
        &["--buffer-descriptor-layout", "--image-descriptor-layout", "--sampler-descriptor-layout", "--tensor-descriptor-layout"],
        Next("SIZE:ALIGN"), "the sizes of descriptors in a heap are not checked"),
];

#[rustfmt::skip]
const LIMITS: &[Flag<Arguments>] = &[
    valued(&["--max-struct-members"], Next("N"), "members of a structure",
        |args, words| words.number().map(|limit| args.own.limits.struct_members = limit)),
    valued(&["--max-struct-depth"], Next("N"), "nesting of structures",
        |args, words| words.number().map(|limit| args.own.limits.struct_depth = limit)),
    valued(&["--max-local-variables"], Next("N"), "variables in a function",
        |args, words| words.number().map(|limit| args.own.limits.local_variables = limit)),
    valued(&["--max-global-variables"], Next("N"), "variables outside functions",
        |args, words| words.number().map(|limit| args.own.limits.global_variables = limit)),
    valued(&["--max-switch-branches"], Next("N"), "cases of a switch",
        |args, words| words.number().map(|limit| args.own.limits.switch_branches = limit)),
    valued(&["--max-function-args"], Next("N"), "parameters of a function",
        |args, words| words.number().map(|limit| args.own.limits.function_arguments = limit)),
    valued(&["--max-control-flow-nesting-depth"], Next("N"), "nesting of control flow",
        |args, words| words.number().map(|limit| args.own.limits.control_flow_depth = limit)),
    valued(&["--max-access-chain-indexes"], Next("N"), "indexes of an access chain",
        |args, words| words.number().map(|limit| args.own.limits.access_chain_indexes = limit)),
    valued(&["--max-id-bound"], Next("N"), "the id bound",
        |args, words| words.number().map(|limit| args.own.limits.id_bound = limit)),
];

pub fn run(list: &[OsString]) -> u8 {
    super::run(list, &FLAGS, |input, arguments| {
        let mut are_valid = true;
        for path in modules::find(&input)? {
            if let Err(diagnostic) = modules::validate_file(&path, &arguments.own) {
                output::eprint(&diagnostic.render(false));
                are_valid = false;
            }
        }
        Ok(are_valid)
    })
}

#[test]
fn no_flag_is_hidden() {
    FLAGS.assert_no_flag_is_hidden();
}
