"""The rules. `docs/bazel.md` in glasswing's repository is their manual."""

load("//private:library.bzl", _ShaderLibraryInfo = "ShaderLibraryInfo", _glasswing_library = "glasswing_library")
load("//private:shader.bzl", _glasswing_shader = "glasswing_shader")
load("//private:toolchain.bzl", _glasswing_toolchain = "glasswing_toolchain")

ShaderLibraryInfo = _ShaderLibraryInfo
glasswing_library = _glasswing_library
glasswing_shader = _glasswing_shader
glasswing_toolchain = _glasswing_toolchain
