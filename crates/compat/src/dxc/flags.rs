//! DXC's flags.

use glasswing_driver::hlsl::{BufferLayout, Denormals, Version};
use glasswing_driver::{Level, Optimization};

use super::arguments::{Arguments, Query, read_place};
use super::messages::Form;
use crate::flags::Value::{Attached, Either, Next};
use crate::flags::{CommandLine, Flag, Section, Value, ignored, refused, switch, valued};

const VERSIONS: &[(&str, Version)] = &[
    ("2016", Version::V2016),
    ("2017", Version::V2017),
    ("2018", Version::V2018),
    ("2021", Version::V2021),
    ("202x", Version::V202x),
];
const DENORMALS: &[(&str, Denormals)] =
    &[("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];
const RECIPES: &[(&str, Optimization)] = &[("-O", Optimization::Speed), ("-Os", Optimization::Size)];
/// Whether each order sorts the semantics.
const ORDERS: &[(&str, bool)] = &[("decl", false), ("alpha", true)];
/// Whether each encoding is that of `wchar_t`.
const ENCODINGS: &[(&str, bool)] =
    &[("utf8", false), ("wide", true), (if cfg!(windows) { "utf16" } else { "utf32" }, true)];
const FORMS: &[(&str, Form)] =
    &[("clang", Form::Clang), ("msvc", Form::Msvc), ("msvc-fallback", Form::Msvc), ("vi", Form::Vi)];

pub const FLAGS: CommandLine<Arguments> = CommandLine {
    introduction: "Usage: dxc -spirv -T PROFILE [options] FILE

This is glasswing, answering to DXC's command line. It compiles HLSL to SPIR-V, and emits no DXIL.
A flag may start with / in place of -. @FILE stands for the arguments in FILE.",
    sections: &[
        Section { title: "What to make", flags: OUTPUT },
        Section { title: "Reading the source", flags: SOURCE },
        Section { title: "The code", flags: CODE },
        Section { title: "Bindings", flags: BINDINGS },
        Section { title: "Layout", flags: LAYOUT },
        Section { title: "Inputs and outputs", flags: INTERFACE },
        Section { title: "Messages", flags: MESSAGES },
        Section { title: "Other flags", flags: OTHERS },
    ],
    long_flags_ignore_case: false,
};

#[rustfmt::skip]
const OUTPUT: &[Flag<Arguments>] = &[
    switch(&["-spirv"], "emit SPIR-V; it is required",
        |args| args.wants_spirv = true),
    valued(&["-T"], Either("PROFILE"), "vs, hs, ds, gs, ps, cs, as, ms or lib, then a model such as _6_6",
        Arguments::read_profile),
    valued(&["-E"], Either("NAME"), "the entry point; the default is main",
        |args, words| words.text().map(|name| args.settings.source_entry_point = Some(name))),
    valued(&["-Fo"], Either("FILE"), "write the module",
        |args, words| words.path().map(|path| args.module = Some(path))),
    valued(&["-Fc"], Either("FILE"), "write its listing, which is printed if nothing else is written",
        |args, words| words.path().map(|path| args.listing = Some(path))),
    valued(&["-Fh"], Either("FILE"), "write a C header",
        |args, words| words.path().map(|path| args.header = Some(path))),
    valued(&["-Vn"], Either("NAME"), "the name of the header's array",
        Arguments::read_array_name),
    valued(&["-P"], Next("[FILE]"), "only preprocess",
        Arguments::read_preprocess),
    valued(&["-Fi"], Either("FILE"), "where the preprocessed text goes; the default ends in .i",
        |args, words| words.path().map(|path| args.preprocessed = Some(path))),
    switch(&["-M"], "print the dependencies in place of compiling",
        |args| args.only_dependencies = true),
    switch(&["-MD"], "write them beside the output",
        |args| args.also_dependencies = true),
    valued(&["-MF"], Either("FILE"), "write them to FILE",
        |args, words| words.path().map(|path| args.dependency_file = Some(path))),
];

#[rustfmt::skip]
const SOURCE: &[Flag<Arguments>] = &[
    valued(&["-D"], Either("NAME[=VALUE]"), "define a macro; without a value, as 1",
        Arguments::read_definition),
    valued(&["-U"], Either("NAME"), "undefine a macro",
        |args, words| words.text().map(|name| args.settings.preprocess.undefine(&name))),
    valued(&["-I"], Either("DIR"), "search DIR for includes",
        |args, words| words.path().map(|path| args.include_directories.push(path))),
    switch(&["-H", "-Vi"], "print the name of each file that is included",
        |args| args.lists_includes = true),
    valued(&["-HV"], Either("VERSION"), "2016, 2017, 2018, 2021 (the default) or 202x",
        |args, words| words.choice(VERSIONS).map(|version| args.settings.hlsl.version = version)),
    switch(&["-enable-16bit-types"], "half and the min16 types have 16 bits",
        |args| args.settings.hlsl.enable_16bit_types = true),
    switch(&["-flegacy-macro-expansion"], "expand the operands of ## before pasting them, as FXC does",
        |args| args.settings.preprocess.expands_before_pasting = true),
    switch(&["-ignore-line-directives"], "#line has no effect",
        |args| args.settings.preprocess.ignores_line_directives = true),
];

#[rustfmt::skip]
const CODE: &[Flag<Arguments>] = &[
    switch(&["-O1", "-O2", "-O3"], "legalize and optimize, which is the default",
        |args| args.settings.optimization = Optimization::Default),
    switch(&["-Od", "-O0"], "legalize and no more, so that a debugger sees the source's variables",
        |args| args.settings.optimization = Optimization::Legalize),
    switch(&["-fcgl"], "do not even legalize; Vulkan may refuse the module",
        |args| args.settings.optimization = Optimization::Off),
    valued(&["-Oconfig="], Attached("-O|-Os"), "optimize for speed or for size; single passes cannot be named",
        |args, words| words.choice(RECIPES).map(|level| args.settings.optimization = level)),
    switch(&["-Vd"], "do not validate: write a module even if Vulkan forbids what it does",
        |args| (args.settings.emit.strict, args.settings.validation) = (false, glasswing_driver::Validation::Off)),
    switch(&["-Zi"], "add lines and source text",
        |args| args.settings.emit.add_lines()),
    valued(&["-fspv-debug="], Attached("KIND"),
        "file, source, line or tool is -Zi; vulkan or vulkan-with-source adds NonSemantic.Shader.DebugInfo",
        Arguments::read_debug_kind),
    valued(&["-fspv-target-env="], Attached("ENV"),
        "vulkan1.0 (the default) to vulkan1.4, vulkan1.1spirv1.4 or universal1.5",
        Arguments::read_target),
    valued(&["-fspv-extension="], Attached("NAME"), "allow only the extensions named so; KHR is all of Khronos's",
        Arguments::read_extension),
    valued(&["-fspv-entrypoint-name="], Attached("NAME"), "the entry point's name in the module",
        Arguments::read_entry_point_name),
    switch(&["-fspv-reflect"], "decorate semantics, types and counter buffers",
        |args| args.settings.emit.hlsl_functionality1 = true),
    switch(&["-fspv-use-vulkan-memory-model"], "use Vulkan's memory model",
        |args| args.settings.hlsl.vulkan_memory_model = true),
    switch(&["-fspv-enable-maximal-reconvergence"], "ask for maximal reconvergence",
        |args| args.settings.hlsl.maximal_reconvergence = true),
    switch(&["-Gis"], "ask that signed zeros, infinities and NaNs be kept",
        |args| args.settings.hlsl.strict_ieee = true),
    switch(&["-ffinite-math-only"], "min, max and clamp need not heed NaN",
        |args| args.settings.hlsl.finite_math_only = true),
    switch(&["-fno-finite-math-only"], "they do, which is the default",
        |args| args.settings.hlsl.finite_math_only = false),
    valued(&["-denorm"], Either("any|preserve|ftz"), "what becomes of denormals; needs shader model 6.2",
        |args, words| words.choice(DENORMALS).map(|mode| args.settings.hlsl.denormals = mode)),
];

#[rustfmt::skip]
const BINDINGS: &[Flag<Arguments>] = &[
    valued(&["-fvk-b-shift"], Next("N SPACE|all"), "add N to the b registers of a space",
        |args, words| args.read_shift('b', words)),
    valued(&["-fvk-s-shift"], Next("N SPACE|all"), "add N to the s registers of a space",
        |args, words| args.read_shift('s', words)),
    valued(&["-fvk-t-shift"], Next("N SPACE|all"), "add N to the t registers of a space",
        |args, words| args.read_shift('t', words)),
    valued(&["-fvk-u-shift"], Next("N SPACE|all"), "add N to the u registers of a space",
        |args, words| args.read_shift('u', words)),
    switch(&["-fvk-auto-shift-bindings"], "shift resources without a register too",
        |args| args.settings.hlsl.shifts_automatic_bindings = true),
    valued(&["-fvk-bind-register", "-vkbr"], Next("REGISTER SPACE BINDING SET"),
        "place one register; each then needs one",
        Arguments::read_register_binding),
    valued(&["-fvk-bind-globals"], Next("BINDING SET"), "place $Globals",
        Arguments::read_globals_place),
    valued(&["-fvk-bind-resource-heap"], Next("BINDING SET"), "place ResourceDescriptorHeap",
        |args, words| read_place(words).map(|place| args.settings.hlsl.resource_heap = Some(place))),
    valued(&["-fvk-bind-sampler-heap"], Next("BINDING SET"), "place SamplerDescriptorHeap",
        |args, words| read_place(words).map(|place| args.settings.hlsl.sampler_heap = Some(place))),
    valued(&["-fvk-bind-counter-heap"], Next("BINDING SET"), "place the counters of the heap's buffers",
        |args, words| read_place(words).map(|place| args.settings.hlsl.counter_heap = Some(place))),
    valued(&["-auto-binding-space"], Next("N"), "the set of resources that name none",
        |args, words| words.number().map(|set| args.settings.hlsl.default_set = set)),
    switch(&["-fspv-flatten-resource-arrays"], "each element of an array of resources has its own binding",
        |args| args.settings.hlsl.flatten_resource_arrays = true),
    switch(&["-fspv-preserve-bindings"], "keep resources that no code uses",
        |args| args.settings.opt.keep_bindings = true),
    switch(&["-fspv-preserve-interface"], "keep inputs that no code uses",
        |args| args.settings.opt.keep_interface = true),
    switch(&["-fspv-use-unknown-image-format"], "storage images have no format unless they state one",
        |args| args.settings.hlsl.no_storage_format = true),
];

#[rustfmt::skip]
const LAYOUT: &[Flag<Arguments>] = &[
    switch(&["-Zpr"], "matrices are row-major",
        |args| args.settings.hlsl.row_major = true),
    switch(&["-Zpc"], "matrices are column-major, which is the default",
        |args| args.settings.hlsl.row_major = false),
    switch(&["-fvk-use-dx-layout"], "lay out buffers as Direct3D does",
        |args| args.settings.hlsl.buffer_layout = BufferLayout::Dx),
    switch(&["-fvk-use-gl-layout"], "as std140 and std430",
        |args| args.settings.hlsl.buffer_layout = BufferLayout::Gl),
    switch(&["-fvk-use-scalar-layout"], "with each scalar aligned to its size",
        |args| args.settings.hlsl.buffer_layout = BufferLayout::Scalar),
    switch(&["-fspv-use-legacy-buffer-matrix-order"], "matrices in byte-address buffers are row-major",
        |args| args.settings.hlsl.legacy_buffer_matrix_order = true),
];

#[rustfmt::skip]
const INTERFACE: &[Flag<Arguments>] = &[
    valued(&["-fvk-stage-io-order="], Attached("decl|alpha"), "the order in which they get locations",
        |args, words| words.choice(ORDERS).map(|sorts| args.settings.hlsl.sorts_semantics = sorts)),
    switch(&["-pack-optimized", "-pack_optimized"], "pack them into fewer locations",
        |args| args.settings.hlsl.packs_signatures = true),
    switch(&["-fvk-invert-y"], "negate SV_Position.y",
        |args| args.settings.rewrites.invert_y = true),
    switch(&["-fvk-use-dx-position-w"], "a pixel's SV_Position.w is Direct3D's",
        |args| args.settings.hlsl.dx_position_w = true),
    switch(&["-fvk-support-nonzero-base-instance"], "SV_InstanceID counts from 0, as in Direct3D",
        |args| args.settings.hlsl.nonzero_base_instance = true),
    switch(&["-fvk-support-nonzero-base-vertex"], "SV_VertexID does not include the base vertex",
        |args| args.settings.hlsl.nonzero_base_vertex = true),
];

#[rustfmt::skip]
const MESSAGES: &[Flag<Arguments>] = &[
    switch(&["-WX", "-Werror"], "warnings are errors",
        |args| args.settings.warnings.deny_unless_allowed()),
    switch(&["-no-warnings", "-w", "-Wno-everything"], "no warnings",
        |args| args.settings.warnings.level = Level::Allow),
    valued(&["-W"], Attached("[no-][error=]NAME"),
        "the level of one kind of warning; a kind that is never given has no effect",
        Arguments::read_warning),
    valued(&["-Fe"], Either("FILE"), "write the messages to a file as well",
        |args, words| words.path().map(|path| args.messages = Some(path))),
    valued(&["-fdiagnostics-format="], Attached("clang|msvc|vi"), "how a message names its place",
        |args, words| words.choice(FORMS).map(|form| args.form = form)),
    switch(&["-version"], "print the version",
        |args| args.query = Some(Query::Version)),
    switch(&["-help", "-?"], "print this text",
        |args| args.query = Some(Query::Help)),
];

#[rustfmt::skip]
const OTHERS: &[Flag<Arguments>] = &[
    ignored(&["-nologo", "-Ges", "-fspv-fix-func-call-arguments", "-fspv-reduce-load-size"], Value::None,
        "it is done anyway, or is the optimizer's choice"),
    ignored(&["-fspv-max-id"], Next("N"), "the optimizer has no such bound"),
    ignored(&["-W", "-fdiagnostics-show-option", "-fno-diagnostics-show-option", "-fdisable-loc-tracking"],
        Value::None, "messages have one form"),
    ignored(&["-ferror-limit="], Attached("N"), "the limit is fixed"),
    valued(&["-encoding"], Next("utf8|wide"), "the encoding of text outputs; only the library has wide",
        |args, words| words.choice(ENCODINGS).map(|is_wide| args.is_wide = is_wide)),
    ignored(&["-all-resources-bound", "-all_resources_bound", "-res-may-alias", "-res_may_alias", "-Gfa", "-Gfp",
        "-pack-prefix-stable", "-pack_prefix_stable", "-enable-payload-qualifiers", "-disable-payload-qualifiers",
        "-enable-lifetime-markers", "-disable-lifetime-markers", "-flegacy-resource-reservation",
        "-fnew-inlining-behavior", "-no-legacy-cbuf-layout", "-not_use_legacy_cbuf_load", "-export-shaders-only",
        "-Ni", "-Lx"], Value::None, "it changes only DXIL"),
    ignored(&["-default-linkage", "-exports", "-opt-enable", "-opt-disable", "-validator-version",
        "-force-rootsig-ver", "-force_rootsig_ver", "-rootsig-define", "-binding-table-define", "-setprivate", "-Frs",
        "-Fsh"], Either("VALUE"), "it changes only DXIL"),
    ignored(&["-Qembed_debug", "-Qstrip_debug", "-Qstrip_reflect", "-Qstrip_priv", "-Qstrip_rootsignature",
        "-Qkeep_reflect_in_dxil", "-Qsource_in_debug_module", "-Zs", "-Zss", "-Zsb"], Value::None,
        "it changes only DXIL's container"),
    refused(&["-Fd", "-Fre"], Either("FILE"), "SPIR-V has no such file"),
    refused(&["-Gec"], Value::None, "DXC does not have it for SPIR-V either"),
    refused(&["-Cc", "-No"], Value::None, "the listing has one form"),
    refused(&["-ast-dump", "-Odump", "-fspv-print-all", "-ftime-report", "-ftime-trace"], Value::None,
        "it shows DXC's own insides"),
    refused(&["-dumpbin", "-metal", "-link"], Value::None, "only HLSL is read, and only SPIR-V is written"),
];

#[test]
fn no_flag_is_hidden() {
    FLAGS.assert_no_flag_is_hidden();
}
