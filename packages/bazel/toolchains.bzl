"""A repository that holds the `glasswing` program and its toolchain."""

_BUILD = """\
load("{defs}", "glasswing_toolchain")

glasswing_toolchain(
    name = "implementation",
    program = "{program}",
)

toolchain(
    name = "toolchain",
    exec_compatible_with = {constraints},
    toolchain = ":implementation",
    toolchain_type = "{toolchain_type}",
)
"""

def _installed_program(ctx):
    named = ctx.getenv("GLASSWING")
    if named:
        program = ctx.workspace_root.get_child(named)
    else:
        # Asking for the variable makes Bazel search again when it changes.
        ctx.getenv("PATH")
        program = ctx.which("glasswing") or ctx.which("glasswing.exe")
    if not program or not program.exists:
        fail("cannot find glasswing: put it on the PATH, name it in GLASSWING, or give `urls` and `sha256`")
    ctx.watch(program)
    return program

def _glasswing_repository_impl(ctx):
    # Windows starts only a file with this suffix, and other systems do not mind it.
    program = "glasswing.exe"
    if ctx.attr.urls:
        if not ctx.attr.sha256:
            fail("`urls` needs `sha256`")
        ctx.download(ctx.attr.urls, program, sha256 = ctx.attr.sha256, executable = True)
    else:
        ctx.symlink(_installed_program(ctx), program)
    ctx.file("BUILD.bazel", _BUILD.format(
        constraints = [str(constraint) for constraint in ctx.attr.exec_compatible_with],
        defs = Label("//:defs.bzl"),
        program = program,
        toolchain_type = Label("//:toolchain_type"),
    ))

glasswing_repository = repository_rule(
    doc = "Without `urls`, it takes the program that `GLASSWING` names, or else that on the `PATH`.",
    implementation = _glasswing_repository_impl,
    attrs = {
        "exec_compatible_with": attr.label_list(doc = "The constraints of the machines that can run the program."),
        "sha256": attr.string(doc = "Of the file at `urls`."),
        "urls": attr.string_list(doc = "Where to download the program itself."),
    },
)
