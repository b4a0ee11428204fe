"""The installed wheel, as its users call it. The `glasswing` command that it brings is the judge of the bytes."""

import array
import json
import pickle
import random
import subprocess
import sys
import sysconfig
import threading
import typing
from pathlib import Path

import pytest

import glasswing
from glasswing import Included, Shader, inputs, reflection

COMMAND = Path(sysconfig.get_path("scripts")) / "glasswing"
FLAT = Shader("flat.frag", "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(GAIN); }")
EMPTY = Shader("empty.comp", "#version 450\nvoid main() {}")
VERTEX = "#version 450\nin vec4 at; out vec2 uv; void main() { gl_Position = at; uv = at.xy; }"
FRAGMENT = """#version 450
in vec2 uv; out vec4 color; uniform sampler2D picture;
layout(constant_id = 3) const float gain = 2;
layout(push_constant) uniform Push { vec4 tints[2]; };
void main() { color = gain * tints[1] * texture(picture, uv); }"""


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], check=True, capture_output=True).stdout


def including(name):
    return Shader("a.comp", f"#version 450\n#include {name}\nvoid main() {{ work(); }}")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"target": "vulkan1.2", "spirv_version": "1.4"}, ["--target-env=vulkan1.2", "--target-spv=1.4"]),
        ({"optimize": "speed", "entry_point": "go"}, ["-O", "-e", "go"]),
        ({"debug_info": "full", "remap_path_prefix": {"flat.frag": "b"}}, ["-g", "--remap-path-prefix=flat.frag=b"]),
    ],
)
def test_a_module_equals_that_of_the_command(options, flags):
    Path(FLAT.name).write_text(FLAT.text)
    module = glasswing.compile(FLAT, defines={"GAIN": 0.5}, **options)
    assert module.stage == "fragment"
    assert bytes(module) == command("compile", FLAT.name, "-DGAIN=0.5", "-o", "-", *flags)


def test_hlsl_with_dxc_conventions():
    text = "RWBuffer<float> out_ : register(u3); [numthreads(4, 1, 1)] void run() { out_[0] = 1; }"
    shader = Shader("a.hlsl", text, stage="compute")
    assert "Binding 3" in glasswing.disassemble(glasswing.compile(shader, entry_point="run", dialect="dxc"))


def test_link_and_reflect_agree_with_the_command():
    paths = [Path("a.vert"), Path("a.frag")]
    for path, text in zip(paths, [VERTEX, FRAGMENT], strict=True):
        path.write_text(text)
    program = glasswing.link(paths)
    assert program.reflection == glasswing.reflect(paths) == json.loads(command("reflect", *paths, "--format=json"))
    command("compile", "--link", *paths)
    assert program.modules["vertex"].data == Path("a.vert.spv").read_bytes()
    assert program.modules["fragment"].data == Path("a.frag.spv").read_bytes()


def test_the_types_name_every_field_of_the_reflection():
    found = glasswing.reflect([Shader("a.vert", VERTEX), Shader("a.frag", FRAGMENT)])
    member = found["push_constants"][0]["members"][0]
    for value, its_type in [
        (found, reflection.Reflection),
        (found["entry_points"][0], reflection.EntryPoint),
        (found["entry_points"][0]["inputs"][0], reflection.Variable),
        (found["resources"][0], reflection.Resource),
        (found["push_constants"][0], reflection.PushConstants),
        (found["specialization_constants"][0], reflection.SpecializationConstant),
        (member, reflection.Member),
        (member["dimensions"][0], reflection.Dimension),
    ]:
        assert value.keys() == its_type.__annotations__.keys()


def test_every_word_of_the_types_is_known():
    for option, hint in typing.get_type_hints(glasswing.Options).items():
        for word in typing.get_args(hint) if typing.get_origin(hint) is typing.Literal else []:
            assert glasswing.check(EMPTY, **{option: word}) == []
    for stage in typing.get_args(inputs.Stage):
        assert "main" in glasswing.preprocess(Shader("a", "void main() {}", stage, "hlsl"))
    shifts = dict.fromkeys(typing.get_args(inputs.ResourceClass), 1)
    warnings = dict.fromkeys(typing.get_args(inputs.WarningName), "deny")
    assert glasswing.check(EMPTY, shift_bindings=shifts, warnings=warnings) == []


def test_an_exception_carries_the_diagnostics():
    with pytest.raises(glasswing.Error, match="flat.frag:3:28") as caught:
        glasswing.compile(FLAT)
    (error,) = caught.value.diagnostics
    assert (error.severity, error.location.line, error.location.column) == ("error", 3, 28)
    assert FLAT.text[error.location.start : error.location.end] == "GAIN"
    assert "color = vec4(GAIN)" in str(error)
    assert glasswing.check(FLAT) == [error]
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics == (error,)


def test_preprocess_expands_macros():
    assert "vec4(7)" in glasswing.preprocess(FLAT, defines={"GAIN": 7})


def test_warnings_come_with_the_module_unless_denied():
    shader = Shader("a.comp", "#version 450\nvoid main() { int idle; }")
    assert [warning.severity for warning in glasswing.compile(shader).warnings] == ["warning"]
    with pytest.raises(glasswing.Error):
        glasswing.compile(shader, warnings={"unused-variable": "deny"})


def test_includes_come_from_a_function_before_the_folders():
    Path("lib").mkdir()
    Path("lib/inner.glsl").write_text("void work() {}")
    requests = []

    def include(request):
        requests.append((request.name, request.from_file, request.angled))
        return Included("mine/outer.glsl", "#include <inner.glsl>") if request.name == "outer.glsl" else None

    glasswing.compile(including('"outer.glsl"'), include=include, include_dirs=[Path("lib")])
    assert requests == [("outer.glsl", "a.comp", False), ("inner.glsl", "mine/outer.glsl", True)]


def test_only_a_shader_from_a_file_reads_the_files_beside_it():
    shader = including('"work.glsl"')
    Path("work.glsl").write_text("void work() {}")
    Path(shader.name).write_text(shader.text.replace("\n", "\r\n"), encoding="utf-16", newline="")
    assert glasswing.check(Path(shader.name)) == []
    with pytest.raises(glasswing.Error, match="work.glsl"):
        glasswing.compile(shader)


def test_an_include_function_may_raise_or_compile():
    with pytest.raises(KeyError, match="missing"):
        glasswing.compile(including('"missing"'), include=lambda request: {}[request.name])
    glasswing.compile(including('"a"'), include=lambda _: glasswing.compile(EMPTY) and "void work() {}")


def test_modules_are_validated_listed_and_assembled():
    module = glasswing.compile(EMPTY)
    glasswing.validate(array.array("I", module.data))
    assert glasswing.assemble(glasswing.disassemble(module)) == module.data
    with pytest.raises(glasswing.Error) as caught:
        glasswing.validate(module.data[:-4])
    assert caught.value.diagnostics[0].code.startswith("E20")


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (TypeError, lambda: glasswing.compile(EMPTY.text)),
        (TypeError, lambda: glasswing.compile(Shader("a.comp", None))),
        (TypeError, lambda: glasswing.compile(Shader(3, ""))),
        (TypeError, lambda: glasswing.compile(EMPTY, optimise="speed")),
        (TypeError, lambda: glasswing.compile(EMPTY, defines={"A": object()})),
        (TypeError, lambda: glasswing.compile(EMPTY, include=["lib"])),
        (TypeError, lambda: glasswing.compile(EMPTY, include_dirs="lib")),
        (TypeError, lambda: glasswing.compile(including('"a"'), include=lambda _: 3)),
        (TypeError, lambda: glasswing.validate("a.spv")),
        (TypeError, lambda: glasswing.disassemble(12)),
        (ValueError, lambda: glasswing.compile(Shader("a.txt", ""))),
        (ValueError, lambda: glasswing.compile(Shader("a.comp", "\ud800"))),
        (ValueError, lambda: glasswing.compile(EMPTY, target="metal")),
        (ValueError, lambda: glasswing.compile(EMPTY, defines={"A": float("nan")})),
        (ValueError, lambda: glasswing.link([])),
        (ValueError, lambda: glasswing.validate(b"abc")),
        (FileNotFoundError, lambda: glasswing.compile(Path("missing.frag"))),
        (glasswing.Error, lambda: glasswing.compile(Shader("a.comp", random.Random(1).randbytes(4000)))),
        (glasswing.Error, lambda: glasswing.compile(Shader("a.comp", "#version 450\nint x = " + "(" * 100_000))),
        (glasswing.Error, lambda: glasswing.compile(including('"a"'), include=lambda _: '#include "a"')),
        (glasswing.Error, lambda: glasswing.disassemble(b"")),
        (glasswing.Error, lambda: glasswing.assemble("OpNothing")),
    ],
)
def test_bad_input_raises_and_the_next_call_works(kind, call):
    expected = glasswing.compile(EMPTY)
    with pytest.raises(kind):
        call()
    assert glasswing.compile(EMPTY) == expected


def test_another_thread_runs_during_a_compile():
    """With no forced switches, this thread runs again before the other is done only if that one lets go of the GIL."""
    body = "x = x * 3 + 1;\n" * 20_000
    shader = Shader("a.comp", f"#version 450\nshared int x;\nvoid main() {{ {body} }}")
    modules = []
    worker = threading.Thread(target=lambda: modules.append(glasswing.compile(shader)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        was_compiling = not modules
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert was_compiling
    assert len(modules) == 1


def test_the_command_stands_in_for_other_tools():
    assert command("--version").split()[-1].decode() == glasswing.__version__
    command("install-links", "links")
    Path(EMPTY.name).write_text(EMPTY.text)
    subprocess.run(["links/glslc", EMPTY.name, "-o", "a.spv"], check=True)
    glasswing.validate(Path("a.spv").read_bytes())
