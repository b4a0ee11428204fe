//! glslang's flags.

use glasswing_compat::suppress_warnings;
use glasswing_driver::Optimization;
use glasswing_lang::{Client, Language, Stage};
use glasswing_link::ResourceClass;

use super::arguments::{Arguments, Query};
use glasswing_compat::flags::Value::{Attached, Next};
use glasswing_compat::flags::{CommandLine, Flag, Section, Value, ignored, switch, valued};

pub const FLAGS: CommandLine<Arguments> = CommandLine {
    introduction: "Usage: glslang [option]... [file]...

This is glasswing, answering to glslang's command line. Long flags may be in any letter case.

A file's name gives its stage: NAME.STAGE, NAME.STAGE.glsl or NAME.STAGE.hlsl, where STAGE is vert, tesc, tese,
geom, frag, comp, mesh, task, rgen, rint, rahit, rchit, rmiss or rcall. A file NAME.conf sets resource limits.",
    sections: &[
        Section { title: "What to make", flags: OUTPUT },
        Section { title: "Reading the source", flags: SOURCE },
        Section { title: "Relaxed Vulkan rules", flags: RELAXED },
        Section { title: "Linking and mapping", flags: MAPPING },
        Section { title: "Adding to bindings; SHIFT is [STAGE] N [SET [N SET]...]", flags: SHIFTS },
        Section { title: "HLSL", flags: HLSL },
        Section { title: "Printing", flags: PRINTING },
        Section { title: "Reflection", flags: REFLECTION },
        Section { title: "Messages", flags: MESSAGES },
        Section { title: "Other flags", flags: OTHERS },
    ],
    long_flags_ignore_case: true,
};

#[rustfmt::skip]
const OUTPUT: &[Flag<Arguments>] = &[
    switch(&["-V", "-V100"], "SPIR-V for Vulkan, in STAGE.spv; implies -l",
        |args| args.choose_vulkan()),
    switch(&["-G", "-G100"], "SPIR-V for OpenGL, in STAGE.spv; implies -l",
        |args| args.settings.target.client = Some(Client::OpenGl)),
    valued(&["--client"], Next("CLIENT"), "vulkan100 is -V, and opengl100 is -G",
        Arguments::read_client),
    valued(&["--target-env"], Next("ENV"), "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6; may be repeated",
        Arguments::read_target_environment),
    switch(&["-l"], "link the files into one program; without it, each is only checked",
        |args| args.links = true),
    switch(&["--no-link"], "SPIR-V without an entry point, with every function exported",
        |args| args.settings.emit.no_link = true),
    switch(&["-E"], "print the preprocessed text",
        |args| args.preprocess_only = true),
    valued(&["-o"], Next("FILE"), "the name of the module",
        |args, words| words.path().map(|path| args.output = Some(path))),
    switch(&["-x"], "write the module as hexadecimal numbers",
        |args| args.hexadecimal = true),
    valued(&["--vn", "--variable-name"], Next("NAME"), "write the module as a C array",
        |args, words| words.text().map(|name| args.variable_name = Some(name))),
    valued(&["--depfile"], Next("FILE"), "write the dependencies, for Make or Ninja",
        |args, words| words.path().map(|path| args.depfile = Some(path))),
    switch(&["-O"], "optimize for speed",
        |args| args.settings.optimization = Optimization::Speed),
    switch(&["-Os"], "optimize for size",
        |args| args.settings.optimization = Optimization::Size),
    switch(&["-Od"], "do not optimize; HLSL is then not legalized",
        |args| args.settings.optimization = Optimization::Off),
    switch(&["-g"], "add lines and source text",
        |args| args.settings.emit.add_lines()),
    switch(&["-g0"], "strip all names",
        |args| args.settings.emit.strip_names()),
    switch(&["-gV"], "add NonSemantic.Shader.DebugInfo",
        |args| args.settings.emit.add_debug_info()),
    switch(&["-gVS"], "the same, with the source text",
        |args| args.settings.emit.add_debug_info_with_source()),
];

#[rustfmt::skip]
const SOURCE: &[Flag<Arguments>] = &[
    valued(&["-S"], Next("STAGE"), "the stage, whatever the file's name",
        |args, words| words.parse("a stage such as `frag`", Stage::from_suffix).map(|stage| args.stage = Some(stage))),
    switch(&["--stdin"], "read standard input; needs -S",
        |args| args.stdin = true),
    switch(&["-D"], "the source is HLSL",
        |args| args.settings.language = Language::Hlsl),
    valued(&["-D"], Attached("NAME[=VALUE]"), "define a macro",
        Arguments::read_definition),
    valued(&["--D", "--define-macro"], Next("NAME[=VALUE]"), "the same",
        Arguments::read_definition),
    valued(&["-U"], Attached("NAME"), "undefine a macro",
        Arguments::read_undefinition),
    valued(&["--U", "--undef-macro"], Next("NAME"), "the same",
        Arguments::read_undefinition),
    valued(&["-P"], Attached("TEXT"), "text that counts as standing right after #version",
        Arguments::read_preamble),
    valued(&["--P", "--preamble-text"], Next("TEXT"), "the same",
        Arguments::read_preamble),
    valued(&["-I"], Attached("DIR"), "search DIR for includes, after the including file's directory",
        |args, words| words.path().map(|path| args.include_directories.push(path))),
    switch(&["-d"], "a shader without #version is GLSL 1.10, not ESSL 1.00",
        |args| args.settings.preprocess.default_version = 110),
    valued(&["--glsl-version"], Next("VERSION"), "overrides #version: 100 to 460, 300es, 310es or 320es",
        Arguments::read_version),
    valued(&["-e", "--entry-point"], Next("NAME"), "the entry point's name",
        |args, words| words.text().map(|name| args.settings.entry_point = Some(name))),
    valued(&["--sep", "--source-entrypoint"], Next("NAME"), "its name in the source, where that is another",
        |args, words| words.text().map(|name| args.settings.source_entry_point = Some(name))),
    switch(&["-r", "--relaxed-errors"], "make some errors warnings",
        |args| args.settings.preprocess.relaxed_errors = true),
    switch(&["--ku", "--keep-uncalled"], "keep functions that nothing calls",
        |args| args.settings.link.keep_uncalled = true),
    switch(&["--nan-clamp"], "min, max and clamp prefer the operand that is not NaN",
        |args| args.settings.emit.nan_clamp = true),
    switch(&["--discard-is-terminate"], "discard ends the invocation, also in SPIR-V 1.6",
        |args| args.settings.emit.discard_is_terminate = true),
    switch(&["--auto-sampled-textures"], "make each texture a combined sampler, and drop the samplers",
        |args| args.settings.rewrites.combine_textures = true),
    switch(&["--hlsl-offsets"], "lay out blocks by HLSL's rules",
        |args| args.settings.hlsl_offsets = true),
    switch(&["--iy", "--invert-y"], "negate the position's y",
        |args| args.settings.rewrites.invert_y = true),
];

#[rustfmt::skip]
const RELAXED: &[Flag<Arguments>] = &[
    switch(&["-R"], "allow loose uniforms, atomic_uint, gl_VertexID and gl_InstanceID",
        |args| args.settings.target.relaxed = true),
    valued(&["--sdub", "--set-default-uniform-block"], Next("NAME SET BINDING"), "the block of the loose uniforms",
        Arguments::read_uniform_block),
    valued(&["--sacb", "--set-atomic-counter-block"], Next("NAME SET"), "the blocks of the atomic counters",
        Arguments::read_counter_block),
    valued(&["--sbs", "--set-block-backing"], Next("NAME KIND"), "make a block a uniform, a buffer or a push_constant",
        Arguments::read_backing),
];

#[rustfmt::skip]
const MAPPING: &[Flag<Arguments>] = &[
    switch(&["--validate-io"], "an input without an output in the stage before is an error",
        |args| args.settings.link.validate_io = true),
    switch(&["--lto"], "drop outputs that the next stage does not read",
        |args| args.settings.link.drop_unread_outputs = true),
    switch(&["--amb", "--auto-map-bindings", "--auto-map-binding"], "give a binding to each resource that lacks one",
        |args| args.settings.mapping.auto_bindings = true),
    switch(&["--aml", "--auto-map-locations"], "give a location to each input, output and uniform that lacks one",
        |args| args.settings.mapping.auto_locations = true),
    switch(&["--cross-stage"], "--amb and --aml map all stages together",
        |args| args.settings.mapping.cross_stage = true),
    switch(&["--bindings-per-resource-type"], "each kind of OpenGL resource counts its bindings from 0",
        |args| args.settings.mapping.bindings_per_class = true),
    switch(&["--relax-set-binding-limits"], "allow any 31-bit set and binding",
        |args| args.settings.mapping.large_bindings = true),
    valued(&["-u"], Attached("NAME:LOCATION"), "the location of one uniform, for --aml",
        Arguments::read_uniform_location),
    valued(&["--uniform-base"], Next("N"), "the first automatic location of a uniform",
        |args, words| words.number().map(|base| args.settings.mapping.uniform_base = base)),
    valued(&["--rsb", "--resource-set-binding", "--resource-set-bindings"], Next("[STAGE] PLACES"),
        "one SET for every resource, or NAME SET BINDING for each",
        Arguments::read_resource_sets),
];

#[rustfmt::skip]
const SHIFTS: &[Flag<Arguments>] = &[
    valued(&["--ssb", "--shift-sampler-binding", "--shift-sampler-bindings"], Next("SHIFT"), "of samplers",
        |args, words| args.read_shift(ResourceClass::Sampler, words)),
    valued(&["--stb", "--shift-texture-binding", "--shift-texture-bindings"], Next("SHIFT"), "of textures",
        |args, words| args.read_shift(ResourceClass::Texture, words)),
    valued(&["--sib", "--shift-image-binding", "--shift-image-bindings"], Next("SHIFT"), "of images",
        |args, words| args.read_shift(ResourceClass::Image, words)),
    valued(&["--sub", "--shift-ubo-binding", "--shift-ubo-bindings"], Next("SHIFT"), "of uniform buffers",
        |args, words| args.read_shift(ResourceClass::UniformBuffer, words)),
    valued(&["--scb", "--shift-cbuffer-binding", "--shift-cbuffer-bindings"], Next("SHIFT"),
        "of constant buffers, which is the same",
        |args, words| args.read_shift(ResourceClass::UniformBuffer, words)),
    valued(&["--sbb", "--shift-ssbo-binding", "--shift-ssbo-bindings"], Next("SHIFT"), "of storage buffers",
        |args, words| args.read_shift(ResourceClass::StorageBuffer, words)),
    valued(&["--suavb", "--shift-uav-binding", "--shift-uav-bindings"], Next("SHIFT"), "of HLSL's u registers",
        |args, words| args.read_shift(ResourceClass::UnorderedAccess, words)),
    valued(&["--scsb", "--shift-combined-sampler-binding", "--shift-combined-sampler-bindings"], Next("SHIFT"),
        "of combined samplers",
        |args, words| args.read_shift(ResourceClass::CombinedSampler, words)),
    valued(&["--sab", "--shift-as-binding", "--shift-as-bindings"], Next("SHIFT"), "of acceleration structures",
        |args, words| args.read_shift(ResourceClass::AccelerationStructure, words)),
];

#[rustfmt::skip]
const HLSL: &[Flag<Arguments>] = &[
    switch(&["--hlsl-iomap", "--hlsl-iomapper", "--hlsl-iomapping"], "class resources by their registers",
        |args| args.settings.mapping.hlsl_registers = true),
    switch(&["--hlsl-enable-16bit-types"], "half and the min16 types have 16 bits",
        |args| args.settings.hlsl.enable_16bit_types = true),
    switch(&["--hlsl-dx9-compatible"], "Direct3D 9 samplers and semantics",
        |args| args.settings.hlsl.dx9_compatible = true),
    switch(&["--hlsl-dx-position-w"], "SV_Position.w is as in Direct3D",
        |args| args.settings.hlsl.dx_position_w = true),
    switch(&["--fua", "--flatten-uniform-arrays", "--flatten-uniform-array"],
        "each element of an array of resources is a variable",
        |args| args.settings.hlsl.flatten_uniform_arrays = true),
    switch(&["--nsf", "--no-storage-format"], "storage images have an unknown format",
        |args| args.settings.hlsl.no_storage_format = true),
    switch(&["-fhlsl_functionality1"], "decorate semantics and counter buffers",
        |args| args.settings.emit.hlsl_functionality1 = true),
];

#[rustfmt::skip]
const PRINTING: &[Flag<Arguments>] = &[
    switch(&["-i"], "the typed tree",
        |args| args.tree = true),
    switch(&["-H"], "the module, in glslang's listing; implies -V",
        |args| args.listing = true),
    switch(&["--spirv-dis"], "the module, as standard assembly",
        |args| args.assembly = true),
    switch(&["-c"], "the resource limits, as a .conf file",
        |args| args.query = Some(Query::Limits)),
    switch(&["--spirv-val"], "validate each module; an invalid one is an error, and is not written",
        |args| args.settings.validation = glasswing_driver::Validation::On),
    switch(&["--dump-builtin-symbols"], "the built-ins of each file's version and stage",
        |args| args.built_in_symbols = true),
    switch(&["-v", "--version"], "the versions",
        |args| args.query = Some(Query::Version)),
    switch(&["-dumpversion", "-dumpfullversion"], "glslang's version alone",
        |args| args.query = Some(Query::BareVersion)),
    switch(&["-h", "--help"], "this text",
        |args| args.query = Some(Query::Help)),
];

#[rustfmt::skip]
const REFLECTION: &[Flag<Arguments>] = &[
    switch(&["-q"], "print the active variables; needs -l",
        |args| args.reflects = true),
    switch(&["--reflect-strict-array-suffix"], "index arrays as OpenGL's rules for names do",
        |args| args.reflection.strict_array_suffix = true),
    switch(&["--reflect-basic-array-suffix"], "end the name of an array of a plain type in [0]",
        |args| args.reflection.basic_array_suffix = true),
    switch(&["--reflect-intermediate-io"], "list the first stage's inputs and the last one's outputs",
        |args| args.reflection.intermediate_io = true),
    switch(&["--reflect-separate-buffers"], "list buffers apart from uniforms",
        |args| args.reflection.separate_buffers = true),
    switch(&["--reflect-all-block-variables"], "list every member of an active block",
        |args| args.reflection.all_block_variables = true),
    switch(&["--reflect-unwrap-io-blocks"], "list the members of input and output blocks",
        |args| args.reflection.unwrap_io_blocks = true),
    switch(&["--reflect-all-io-variables"], "list unused inputs and outputs too",
        |args| args.reflection.all_io_variables = true),
    switch(&["--reflect-shared-std140-ubo"], "list unused shared and std140 uniform blocks too",
        |args| args.reflection.shared_std140_ubo = true),
    switch(&["--reflect-shared-std140-ssbo"], "list unused shared and std140 buffer blocks too",
        |args| args.reflection.shared_std140_ssbo = true),
];

#[rustfmt::skip]
const MESSAGES: &[Flag<Arguments>] = &[
    switch(&["-w", "--suppress-warnings"], "no warnings, except for \"#extension NAME : warn\"",
        |args| suppress_warnings(&mut args.settings.warnings)),
    switch(&["-s"], "no messages",
        |args| args.silent = true),
    switch(&["--quiet"], "no file names",
        |args| args.quiet = true),
    switch(&["--error-column"], "add the column to each position",
        |args| args.form.columns = true),
    switch(&["--absolute-path"], "name files by their absolute paths",
        |args| args.form.absolute_paths = true),
];

#[rustfmt::skip]
const OTHERS: &[Flag<Arguments>] = &[
    ignored(&["-C", "--enhanced-msgs"], Value::None, "errors never stop the parser, and messages have one form"),
    ignored(&["-m", "-t"], Value::None, "there is no pool to leak, and one thread is fast enough"),
];

#[test]
fn no_flag_is_hidden() {
    FLAGS.assert_no_flag_is_hidden();
}
