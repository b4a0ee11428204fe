"""Libraries of headers."""

ShaderLibraryInfo = provider(
    doc = "What a library and its dependencies give to the shaders that use them.",
    fields = {
        "defines": "A depset of `NAME` or `NAME=VALUE`",
        "headers": "A depset of files",
        "include_dirs": "A depset of folders, from the execution root",
    },
)

LIBRARY_ATTRS = {
    "defines": attr.string_list(doc = "Macros, as `NAME` or `NAME=VALUE`."),
    "deps": attr.label_list(doc = "Libraries of headers.", providers = [ShaderLibraryInfo]),
    "hdrs": attr.label_list(doc = "Files that may be included.", allow_files = True),
    "includes": attr.string_list(doc = "Folders to search, from this package."),
}

def _join(*parts):
    return "/".join([part for part in parts if part not in ("", ".")]) or "."

def _include_dirs(ctx):
    """Each folder among the sources and among the generated files. The repository's root is always one."""
    for folder in ctx.attr.includes:
        if folder.startswith("/") or ".." in folder.split("/"):
            fail("`includes` must stay inside the package, but has", repr(folder))
    folders = [_join(ctx.label.package, folder) for folder in ctx.attr.includes] + ["."]
    has_generated = any([not header.is_source for header in ctx.files.hdrs])
    roots = ["."] + ([ctx.bin_dir.path] if has_generated else [])
    return [_join(root, ctx.label.workspace_root, folder) for folder in folders for root in roots]

def library_info(ctx):
    """Gathers the `LIBRARY_ATTRS` of a target and of its dependencies."""
    deps = [dep[ShaderLibraryInfo] for dep in ctx.attr.deps]
    return ShaderLibraryInfo(
        defines = depset(ctx.attr.defines, transitive = [dep.defines for dep in deps]),
        headers = depset(ctx.files.hdrs, transitive = [dep.headers for dep in deps]),
        include_dirs = depset(_include_dirs(ctx), transitive = [dep.include_dirs for dep in deps], order = "preorder"),
    )

def _glasswing_library_impl(ctx):
    return [DefaultInfo(files = depset(ctx.files.hdrs)), library_info(ctx)]

glasswing_library = rule(
    doc = "Headers, with the folders and the macros that their users need.",
    implementation = _glasswing_library_impl,
    attrs = LIBRARY_ATTRS,
)
