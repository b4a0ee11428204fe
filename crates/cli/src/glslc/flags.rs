//! glslc's flags.

use glasswing_driver::{Level, Optimization};
use glasswing_link::ResourceClass;

use super::arguments::{Arguments, FORMATS, LANGUAGES, Query, number, read_value};
use crate::output::read_text;
use glasswing_compat::flags::Value::{Attached, Either, Next};
use glasswing_compat::flags::{CommandLine, Flag, Section, switch, valued};

pub const FLAGS: CommandLine<Arguments> = CommandLine {
    introduction: "Usage: glslc [options] file...

This is glasswing, answering to glslc's command line. A file called - is standard input.",
    sections: &[
        Section { title: "What to make", flags: OUTPUT },
        Section { title: "Dependencies", flags: DEPENDENCIES },
        Section { title: "Reading the source", flags: SOURCE },
        Section { title: "Bindings and locations", flags: MAPPING },
        Section { title: "HLSL", flags: HLSL },
        Section { title: "Messages", flags: MESSAGES },
    ],
    long_flags_ignore_case: false,
};

#[rustfmt::skip]
const OUTPUT: &[Flag<Arguments>] = &[
    switch(&["-c"], "a module for each file: a.vert gives a.vert.spv. Without it, one file gives a.spv.",
        |args| args.is_separate = true),
    switch(&["-S"], "SPIR-V assembly",
        |args| args.assembles = true),
    switch(&["-E"], "the preprocessed text, on standard output",
        |args| args.preprocesses = true),
    valued(&["-o"], Either("FILE"), "the name of the output; - is standard output",
        |args, words| words.path().map(|path| args.output = Some(path))),
    valued(&["-mfmt="], Attached("bin|c|num"), "a module as bytes, as a C initializer, or as a list of numbers",
        |args, words| words.choice(FORMATS).map(|format| args.format = format)),
    valued(&["--target-env="], Attached("ENV"), "vulkan1.0 (the default) to vulkan1.4, vulkan, opengl or opengl4.5",
        Arguments::read_client),
    valued(&["--target-spv="], Attached("VERSION"), "spv1.0 to spv1.6; the default is the newest that ENV must take",
        Arguments::read_spirv_version),
    switch(&["-O"], "optimize for speed",
        |args| args.settings.optimization = Optimization::Speed),
    switch(&["-Os"], "optimize for size",
        |args| args.settings.optimization = Optimization::Size),
    switch(&["-O0"], "do not optimize",
        |args| args.settings.optimization = Optimization::Default),
    valued(&["-fmax-id-bound="], Attached("N"), "no effect: the optimizer has no such bound",
        |_, words| read_value(words, number).map(drop)),
    switch(&["-g"], "add lines and source text",
        |args| args.settings.emit.add_lines()),
    switch(&["-gV"], "add NonSemantic.Shader.DebugInfo",
        |args| args.settings.emit.debug_info = true),
    switch(&["-gVS"], "the same, with the source text",
        |args| args.settings.emit.add_debug_info_with_source()),
];

#[rustfmt::skip]
const DEPENDENCIES: &[Flag<Arguments>] = &[
    switch(&["-M", "-MM"], "print a rule for Make in place of compiling",
        |args| args.only_dependencies = true),
    switch(&["-MD"], "compile, and write the rule to the output's name plus .d",
        |args| args.also_dependencies = true),
    valued(&["-MF"], Either("FILE"), "write the rule to FILE",
        |args, words| words.path().map(|path| args.dependency_file = Some(path))),
    valued(&["-MT"], Either("TARGET"), "the target of the rule",
        |args, words| words.text().map(|target| args.dependency_target = Some(target))),
];

#[rustfmt::skip]
const SOURCE: &[Flag<Arguments>] = &[
    valued(&["-D"], Either("NAME[=VALUE]"), "define a macro",
        Arguments::read_definition),
    valued(&["-I"], Either("DIR"), "search DIR for includes",
        |args, words| words.path().map(|path| args.include_directories.push(path))),
    valued(&["-x"], Either("glsl|hlsl"), "the language of the files that follow; a name that ends in .hlsl is HLSL",
        |args, words| words.choice(LANGUAGES).map(|language| args.next_file.language = Some(language))),
    valued(&["-fshader-stage="], Attached("STAGE"),
        "the stage of the files that follow, such as vertex or vert; it goes before #pragma shader_stage and names",
        Arguments::read_stage),
    valued(&["-fentry-point="], Attached("NAME"), "the entry point of the HLSL files that follow",
        |args, words| words.text().map(|name| args.next_file.entry_point = Some(name))),
    valued(&["-std="], Attached("VERSION"), "overrides #version, as in 450core or 310es",
        Arguments::read_version),
    valued(&["-flimit="], Attached("'NAME VALUE...'"), "set resource limits",
        |args, words| args.set_limits(&words.text()?)),
    valued(&["-flimit-file"], Next("FILE"), "read them from a file",
        |args, words| args.set_limits(&read_text(&words.path()?)?)),
    switch(&["-fnan-clamp"], "min, max and clamp prefer the operand that is not NaN",
        |args| args.settings.emit.nan_clamp = true),
    switch(&["-finvert-y"], "negate the position's y",
        |args| args.settings.rewrites.invert_y = true),
];

#[rustfmt::skip]
const MAPPING: &[Flag<Arguments>] = &[
    switch(&["-fauto-bind-uniforms"], "give a binding to each resource that lacks one",
        |args| args.settings.mapping.auto_bindings = true),
    switch(&["-fauto-map-locations"], "give a location to each input, output and uniform that lacks one",
        |args| args.settings.mapping.auto_locations = true),
    switch(&["-fauto-combined-image-sampler"], "make each texture a combined sampler, and drop the samplers",
        |args| args.settings.rewrites.combine_textures = true),
    switch(&["-fpreserve-bindings"], "the optimizer keeps resources that no code uses",
        |args| args.settings.opt.keep_bindings = true),
    valued(&["-fimage-binding-base"], Next("[STAGE] N"), "add N to the bindings of images",
        |args, words| args.read_shift(ResourceClass::Image, words)),
    valued(&["-fsampler-binding-base"], Next("[STAGE] N"), "add N to the bindings of samplers",
        |args, words| args.read_shift(ResourceClass::Sampler, words)),
    valued(&["-ftexture-binding-base"], Next("[STAGE] N"), "add N to the bindings of textures",
        |args, words| args.read_shift(ResourceClass::Texture, words)),
    valued(&["-fubo-binding-base", "-fcbuffer-binding-base"], Next("[STAGE] N"),
        "add N to the bindings of uniform buffers",
        |args, words| args.read_shift(ResourceClass::UniformBuffer, words)),
    valued(&["-fssbo-binding-base"], Next("[STAGE] N"), "add N to the bindings of storage buffers",
        |args, words| args.read_shift(ResourceClass::StorageBuffer, words)),
    valued(&["-fuav-binding-base"], Next("[STAGE] N"), "add N to the bindings of HLSL's u registers",
        |args, words| args.read_shift(ResourceClass::UnorderedAccess, words)),
    valued(&["-fresource-set-binding"], Next("[STAGE] REGISTER SET BINDING..."), "place HLSL's registers",
        Arguments::read_resource_sets),
];

#[rustfmt::skip]
const HLSL: &[Flag<Arguments>] = &[
    switch(&["-fhlsl-iomap"], "class resources by their registers",
        |args| args.settings.mapping.hlsl_registers = true),
    switch(&["-fhlsl-offsets"], "lay out GLSL's blocks by HLSL's rules too",
        |args| args.settings.hlsl_offsets = true),
    switch(&["-fhlsl-16bit-types"], "half and the min16 types have 16 bits",
        |args| args.settings.hlsl.enable_16bit_types = true),
    switch(&["-fhlsl-functionality1", "-fhlsl_functionality1"], "decorate semantics and counter buffers",
        |args| args.settings.emit.hlsl_functionality1 = true),
];

#[rustfmt::skip]
const MESSAGES: &[Flag<Arguments>] = &[
    switch(&["-w"], "no warnings",
        |args| args.settings.warnings.level = Level::Allow),
    switch(&["-Werror"], "warnings are errors",
        |args| args.settings.warnings.deny_unless_allowed()),
    switch(&["--show-limits"], "print the resource limits",
        |args| args.query = Some(Query::Limits)),
    switch(&["--version"], "print the version",
        |args| args.query = Some(Query::Version)),
    switch(&["-h", "--help"], "print this text",
        |args| args.query = Some(Query::Help)),
];

#[test]
fn no_flag_is_hidden() {
    FLAGS.assert_no_flag_is_hidden();
}
