"""The Windows SDK, as projects that are built with MinGW use it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from running import CHECKOUT, SDK, SHARED, linux, windows, write

USER = CHECKOUT / "crates" / "c" / "tests" / "user"
STATIC = ["-lshaderc_combined", "-lntdll", "-luserenv", "-lws2_32", "-ldbghelp", "-lole32"]


@pytest.fixture(autouse=True)
def sdk_on_the_path(monkeypatch):
    monkeypatch.setenv("WINEPATH", f"Z:{SDK / 'bin'}")


def run(*command):
    subprocess.run(command, check=True)


def build(source, *libraries):
    flags = ["-static-libgcc", "-static-libstdc++", f"-I{SDK}/include", f"-L{SDK}/lib", *libraries]
    run("x86_64-w64-mingw32-g++", source, *flags, "-o", "user.exe")


@pytest.mark.parametrize("libraries", [["-lshaderc_shared"], STATIC], ids=["shared", "static"])
def test_a_program_links_and_runs(libraries):
    build(USER / "shaderc.cpp", *libraries)
    windows(program="user.exe")


@pytest.mark.skipif(not SHARED.exists(), reason="the suites are not beside the checkout")
def test_each_method_of_the_library_answers_as_microsofts_does():
    command = subprocess.check_output([sys.executable, SHARED / "tools" / "reference.py", "dxc"], text=True)
    build(USER.with_name("programs") / "survey_dxc.cpp")
    answers = []
    for folder in [Path(command.strip()).parent, SDK / "bin"]:
        shutil.copy(folder / "dxcompiler.dll", ".")
        answers.append(windows(program="user.exe").stdout.decode().splitlines())
    assert answers[0]
    assert answers[1] == answers[0]


def test_cmake_finds_the_package():
    run(
        *("cmake", "-S", USER, "-B", "build", "-G", "Ninja", "-DWAY=package", f"-DCMAKE_PREFIX_PATH={SDK}"),
        *("-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++"),
        "-DCMAKE_EXE_LINKER_FLAGS=-static-libgcc -static-libstdc++",
    )
    run("ninja", "-C", "build", "classes")
    windows(program="build/classes.exe")


def test_the_tools_have_their_names():
    write("a.comp", "#version 450\nvoid main() {}\n")
    module = windows("a.comp", "-o", "-", program=SDK / "bin" / "glslc.exe").stdout
    assert module == linux("glslc", "a.comp", "-o", "-")


@pytest.mark.skipif(not SHARED.exists(), reason="the suites are not beside the checkout")
def test_a_command_written_for_microsofts_library_runs_unchanged(monkeypatch):
    run("x86_64-w64-mingw32-gcc", "-O1", "-municode", SHARED / "tools" / "dxc.c", "-o", "client.exe")
    shutil.copy(SDK / "bin" / "dxcompiler.dll", ".")
    monkeypatch.delenv("WINEPATH")
    write("größe/a.hlsl", '#include "lib\\影.hlsli"\nfloat4 main() : SV_Target { return tint(GAIN); }\n')
    write("include/lib/影.hlsli", "template <typename T> float4 tint(T gain) { return gain; }\n")
    flags = ["-spirv", "-T", "ps_6_0", "-DGAIN=0.5"]
    windows(*flags, "-I", "D:\\include", "größe\\a.hlsl", "-Fo", "a.spv", program="client.exe")
    linux("dxc", *flags, "-I", "include", "größe/a.hlsl", "-Fo", "expected.spv")
    assert Path("a.spv").read_bytes() == Path("expected.spv").read_bytes()

    failed = windows(*flags, "größe\\a.hlsl", "-Fo", "b.spv", program="client.exe", status=1)
    assert "a.hlsl:1:" in failed.stderr.decode()
    assert not Path("b.spv").exists()
