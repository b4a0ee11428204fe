"""What the functions take: shaders, options and includes."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self, TypedDict

Stage = Literal[
    "vertex",
    "tess_control",
    "tess_evaluation",
    "geometry",
    "fragment",
    "compute",
    "task",
    "mesh",
    "ray_generation",
    "any_hit",
    "closest_hit",
    "miss",
    "intersection",
    "callable",
    "library",
]
Language = Literal["glsl", "hlsl"]
Target = Literal["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4", "opengl", "source"]
ResourceClass = Literal[
    "sampler",
    "texture",
    "image",
    "uniform_buffer",
    "storage_buffer",
    "unordered_access",
    "combined_sampler",
    "acceleration_structure",
    "tensor",
]
WarningName = Literal["uninitialized", "missing-return", "unused-variable", "shared-binding", "all"]


@dataclass(frozen=True)
class Shader:
    """A text and its name. A name such as `a.frag` or `a.frag.hlsl` gives the stage and the language.

    Bytes are UTF-8, or UTF-16 with a byte order mark.
    """

    name: str
    text: str | bytes = field(repr=False)
    stage: Stage | None = None
    language: Language | None = None
    is_file: bool = field(default=False, kw_only=True)
    """Whether it may include the files beside it."""

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], stage: Stage | None = None, language: Language | None = None
    ) -> Self:
        return cls(os.fspath(path), Path(path).read_bytes(), stage, language, is_file=True)


@dataclass(frozen=True)
class IncludeRequest:
    """One `#include` directive, in the file called `from_file`. `angled` is true for `<name>`."""

    name: str
    from_file: str
    angled: bool


@dataclass(frozen=True)
class Included:
    """An included text, with the name that it has in messages, for `#pragma once`, and in its own requests."""

    name: str
    text: str | bytes


Includer = Callable[[IncludeRequest], Included | str | bytes | None]


class Options(TypedDict, total=False):
    """The keyword arguments of the functions that read shaders."""

    include: Includer | None
    include_dirs: Iterable[str | os.PathLike[str]] | None
    target: Target
    spirv_version: Literal["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"]
    defines: Mapping[str, str | int | float | bool]
    entry_point: str
    optimize: Literal["default", "speed", "size", "legalize", "off"]
    debug_info: Literal["none", "names", "lines", "full"]
    remap_path_prefix: Mapping[str, str]
    auto_map: bool
    shift_bindings: Mapping[ResourceClass, int]
    relaxed_vulkan: bool
    invert_y: bool
    limits: str
    warnings: Mapping[WarningName, Literal["allow", "warn", "deny"]]
    validate: bool
    dialect: Literal["glslang", "dxc"]
    hlsl_16bit_types: bool
