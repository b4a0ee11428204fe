"""Turns arguments into a request for the extension module, and its reply into a result or an exception."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from . import _native
from .diagnostics import Error, _read_diagnostics
from .inputs import Included, Includer, IncludeRequest, Options, Shader

Source = Shader | os.PathLike[str]


class Reply(NamedTuple):
    result: Any
    modules: list[bytes]


def encoded(text: object, what: str) -> bytes:
    if isinstance(text, str):
        return text.encode()
    if isinstance(text, bytes | bytearray):
        return bytes(text)
    raise TypeError(f"{what} must be str or bytes, not {type(text).__name__}")


def as_shader(source: object) -> Shader:
    if isinstance(source, Shader):
        return source
    if isinstance(source, os.PathLike):
        return Shader.from_file(source)
    raise TypeError(f"expected a Shader(name, text) or a pathlib.Path, not {type(source).__name__}")


def as_shaders(sources: Source | Iterable[Source]) -> list[Shader]:
    if isinstance(sources, Iterable) and not isinstance(sources, str | bytes):
        return list(map(as_shader, sources))
    return [as_shader(sources)]


def _as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"no option takes a value of type {type(value).__name__}")


def _include(includer: Includer, name: str, from_file: str, angled: bool) -> tuple[str, bytes] | None:
    answer = includer(IncludeRequest(name, from_file, angled))
    if answer is None:
        return None
    included = answer if isinstance(answer, Included) else Included(name, answer)
    return included.name, encoded(included.text, "what `include` returns")


def _directories(given: Iterable[str | os.PathLike[str]] | None, shaders: list[Shader]) -> list[str] | None:
    """None if no file may be read."""
    if isinstance(given, str | bytes):
        raise TypeError("`include_dirs` must be a list of folders, not one string")
    if given is None:
        return [] if any(shader.is_file for shader in shaders) else None
    return [os.fspath(directory) for directory in given]


def _unpack(reply_json: str, modules: list[bytes]) -> Reply:
    reply = json.loads(reply_json)
    if misuse := reply.get("misuse"):
        raise (TypeError if misuse["kind"] == "type" else ValueError)(misuse["message"])
    if failure := reply.get("failure"):
        raise Error(failure["message"], _read_diagnostics(failure["diagnostics"]))
    return Reply(reply["result"], modules)


def _request(**fields: object) -> str:
    return json.dumps(fields, allow_nan=False, default=_as_json)


def with_shaders(call: str, shaders: list[Shader], options: Options) -> Reply:
    includer = options.pop("include", None)
    if includer is not None and not callable(includer):
        raise TypeError("`include` must be a function; folders go in `include_dirs`")
    directories = _directories(options.pop("include_dirs", None), shaders)
    descriptions = [{"name": shader.name, "stage": shader.stage, "language": shader.language} for shader in shaders]
    texts = [encoded(shader.text, "a shader's text") for shader in shaders]
    request = _request(call=call, shaders=descriptions, options=options)
    callback = None if includer is None else partial(_include, includer)
    return _unpack(*_native.answer(request, texts, b"", callback, directories))


def with_module(call: str, *, module: bytes = b"", assembly: bytes = b"", **arguments: object) -> Reply:
    return _unpack(*_native.answer(_request(call=call, **arguments), [assembly], module, None, None))
