"""Compiling: one action for each shader and permutation, so that each is cached on its own."""

load(":library.bzl", "LIBRARY_ATTRS", "library_info")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

_SUFFIXES = {"asm": "spvasm", "c": "h", "rust": "rs", "spv": "spv"}
_OPTIMIZATION_FLAGS = {"": [], "size": ["--optimize-size"], "speed": ["--optimize"]}

def _combinations(permutations):
    """Every choice of one value for each macro, as dictionaries."""
    combinations = [{}]
    for name, values in permutations.items():
        if not values or any(["," in value for value in values]):
            fail("the macro", name, "needs at least one value, and none with a comma")
        combinations = [earlier | {name: value} for earlier in combinations for value in values]
    return combinations

def _output_name(source, macros, format):
    """The name that the program gives: `blur.comp.TAPS-9.spv`."""
    parts = [source.basename]
    for name, value in macros.items():
        letters = [letter if letter.isalnum() or letter in "+-." else "_" for letter in value.elems()]
        parts.append(name + "-" + "".join(letters))
    return ".".join(parts + [_SUFFIXES[format]])

def _common_arguments(ctx, library):
    arguments = ctx.actions.args()
    arguments.add_all(["compile", "--quiet", "--jobs=1"] + _OPTIMIZATION_FLAGS[ctx.attr.optimize])
    for flag, value in {
        "--debug-info": ctx.attr.debug_info,
        "--entry-point": ctx.attr.entry_point,
        "--format": ctx.attr.format,
        "--stage": ctx.attr.stage,
        "--target-env": ctx.attr.target_env,
    }.items():
        if value:
            arguments.add(flag + "=" + value)
    if ctx.attr.link:
        arguments.add("--link")

    # A generated file is then named as if it stood among the sources.
    arguments.add("--remap-path-prefix=" + ctx.bin_dir.path + "=")
    arguments.add("--remap-path-prefix=.=")
    arguments.add_all(library.include_dirs, format_each = "--include=%s")
    arguments.add_all(library.defines, format_each = "--define=%s")
    arguments.add_all(ctx.attr.flags)
    return arguments

def _compile(ctx, library, common, sources, macros):
    names = [_output_name(source, macros, ctx.attr.format) for source in sources]
    outputs = [ctx.actions.declare_file(ctx.label.name + "/" + name) for name in names]
    own = ctx.actions.args()
    own.add_all(["--permute=%s=%s" % macro for macro in macros.items()])
    own.add("--out-dir", outputs[0].dirname)
    own.add_all(sources)
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].program,
        toolchain = TOOLCHAIN_TYPE,
        arguments = [common, own],
        inputs = depset(sources, transitive = [library.headers]),
        outputs = outputs,
        mnemonic = "Glasswing",
        progress_message = "Compiling shader %{output}",
    )
    return outputs

def _glasswing_shader_impl(ctx):
    library = library_info(ctx)
    common = _common_arguments(ctx, library)
    programs = [ctx.files.srcs] if ctx.attr.link else [[source] for source in ctx.files.srcs]
    outputs = []
    for sources in programs:
        for macros in _combinations(ctx.attr.permutations):
            outputs += _compile(ctx, library, common, sources, macros)
    return [DefaultInfo(files = depset(outputs), runfiles = ctx.runfiles(outputs))]

glasswing_shader = rule(
    doc = "Compiles shaders into a folder that has the target's name.",
    implementation = _glasswing_shader_impl,
    attrs = LIBRARY_ATTRS | {
        "debug_info": attr.string(default = "names", values = ["none", "names", "lines", "full"]),
        "entry_point": attr.string(doc = "Its name in the module. In HLSL it also picks the function."),
        "flags": attr.string_list(doc = "More flags of `glasswing compile`."),
        "format": attr.string(doc = "`c` gives C headers.", default = "spv", values = _SUFFIXES.keys()),
        "link": attr.bool(doc = "Whether `srcs` are one program, with one file for each stage."),
        "optimize": attr.string(values = _OPTIMIZATION_FLAGS.keys()),
        "permutations": attr.string_list_dict(doc = "Values of macros. Every combination is compiled."),
        "srcs": attr.label_list(doc = "The shaders.", allow_files = True, allow_empty = False, mandatory = True),
        "stage": attr.string(doc = "Such as `frag`, for files whose names give none."),
        "target_env": attr.string(doc = "`vulkan1.0` to `vulkan1.4`, or `opengl`."),
    },
    toolchains = [TOOLCHAIN_TYPE],
)
