"""The program as a toolchain."""

TOOLCHAIN_TYPE = Label("//:toolchain_type")

def _glasswing_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(program = ctx.attr.program[DefaultInfo].files_to_run)]

glasswing_toolchain = rule(
    doc = "Makes a `glasswing` program the implementation of a `toolchain`.",
    implementation = _glasswing_toolchain_impl,
    attrs = {
        "program": attr.label(
            doc = "It is an input of each action, so another version shares no cached results.",
            allow_single_file = True,
            executable = True,
            cfg = "exec",
            mandatory = True,
        ),
    },
)
