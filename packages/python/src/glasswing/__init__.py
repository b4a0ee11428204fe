"""A compiler from GLSL, ESSL and HLSL to SPIR-V.

A faulty shader or module raises `Error`, and a wrong argument `TypeError` or `ValueError`. There is no global state,
and no function holds the GIL while it works, so threads compile side by side.
"""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Unpack

from . import _calls
from ._calls import Source
from ._native import __version__
from .diagnostics import Diagnostic, Error, Fix, Label, Location, _read_diagnostics
from .inputs import Included, Includer, IncludeRequest, Language, Options, Shader, Stage, Target
from .reflection import Reflection

__all__ = [
    "Diagnostic",
    "Error",
    "Fix",
    "IncludeRequest",
    "Included",
    "Includer",
    "Label",
    "Language",
    "Location",
    "Module",
    "Options",
    "Program",
    "Reflection",
    "Shader",
    "Stage",
    "Target",
    "__version__",
    "assemble",
    "check",
    "compile",
    "disassemble",
    "link",
    "preprocess",
    "reflect",
    "validate",
]


@dataclass(frozen=True)
class Module:
    """A SPIR-V module. `data` is what `vkCreateShaderModule` takes, and what a `.spv` file holds."""

    stage: Stage
    data: bytes = field(repr=False)
    warnings: tuple[Diagnostic, ...] = ()

    def __bytes__(self) -> bytes:
        return self.data


@dataclass(frozen=True)
class Program:
    """Linked stages."""

    modules: dict[Stage, Module]
    reflection: Reflection
    warnings: tuple[Diagnostic, ...]


def compile(shader: Source, **options: Unpack[Options]) -> Module:
    """Compiles one shader."""
    result, (data,) = _calls.with_shaders("compile", [_calls.as_shader(shader)], options)
    return Module(result["stage"], data, _read_diagnostics(result["warnings"]))


def link(shaders: Iterable[Source], **options: Unpack[Options]) -> Program:
    """Compiles shaders as one program. It gives out bindings and locations unless `auto_map` is false."""
    result, modules = _calls.with_shaders("link", _calls.as_shaders(shaders), options)
    by_stage = {stage: Module(stage, data) for stage, data in zip(result["stages"], modules, strict=True)}
    return Program(by_stage, result["reflection"], _read_diagnostics(result["warnings"]))


def check(shaders: Source | Iterable[Source], **options: Unpack[Options]) -> list[Diagnostic]:
    """Returns the errors and warnings of one shader, or of several as one program."""
    return list(_read_diagnostics(_calls.with_shaders("check", _calls.as_shaders(shaders), options).result))


def reflect(shaders: Source | Iterable[Source], **options: Unpack[Options]) -> Reflection:
    """Describes the resources, inputs and outputs, as `link` maps them."""
    reflection: Reflection = _calls.with_shaders("reflect", _calls.as_shaders(shaders), options).result
    return reflection


def preprocess(shader: Source, **options: Unpack[Options]) -> str:
    """Returns the text with its includes and macros expanded."""
    return str(_calls.with_shaders("preprocess", [_calls.as_shader(shader)], options).result)


def _data(module: "Module | bytes | bytearray | memoryview | array[int]") -> bytes:
    return module.data if isinstance(module, Module) else memoryview(module).tobytes()


def validate(module: "Module | bytes | bytearray | memoryview | array[int]", target: Target = "vulkan1.4") -> None:
    """Raises `Error` if a module from any compiler breaks a rule of SPIR-V or of `target`."""
    _calls.with_module("validate", module=_data(module), target=target)


def disassemble(module: "Module | bytes | bytearray | memoryview | array[int]") -> str:
    """Lists a module as assembly. It need not be valid."""
    return str(_calls.with_module("disassemble", module=_data(module)).result)


def assemble(text: str) -> bytes:
    """Turns assembly into a module, without validating it."""
    return _calls.with_module("assemble", assembly=_calls.encoded(text, "assembly")).modules[0]
