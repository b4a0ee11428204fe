"""The Windows program under Wine, beside the Linux program."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from running import CHECKOUT, LINUX, SUITES, WINDOWS, files_in, linux, windows, write

EMPTY = "#version 450\nvoid main() {}\n"
INCLUDING = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "{}"\nvoid main() {{ work(); }}\n'
WORK = "void work() {}\n"
HLSL = '#include "lib\\work.hlsli"\n[numthreads(1, 1, 1)] void main() { work(); }\n'


@pytest.mark.parametrize(
    ("folder", "flags", "least"),
    [
        (CHECKOUT / "examples" / "cmake", ["-g"], 3),
        (SUITES / "spirv-cross", ["-O", "--auto-map", "--target-env=vulkan1.2"], 200),
        (SUITES / "glslang", ["-g", "--auto-map", "--target-env=vulkan1.3"], 50),
    ],
    ids=["examples", "spirv-cross", "glslang"],
)
def test_modules_are_the_same_bytes_as_on_linux(folder, flags, least):
    if not folder.exists():
        pytest.skip("the suites are not beside the checkout")
    # Of a very large folder, every eighth file is enough.
    shutil.copytree(folder, "in", ignore=lambda _, names: set(names) - set(sorted(names)[::8]) if names[500:] else [])
    ours = windows("compile", "in", *flags, "--out-dir", "windows", status=None)
    theirs = subprocess.run([LINUX, "compile", "in", *flags, "--out-dir", "linux"], check=False, capture_output=True)
    assert ours.returncode == theirs.returncode
    assert len(files_in("linux")) >= least
    assert files_in("windows") == files_in("linux")


@pytest.mark.parametrize("tool", [["compile"], ["glslang", "-V"], ["glslc"]], ids=lambda tool: tool[0])
def test_drive_letters_backslashes_and_names_outside_ascii(tool):
    write("größe 影/ü.comp", INCLUDING.format("sub\\工作.glsl"))
    write("bibliothèque/sub/工作.glsl", WORK)
    windows(*tool, "D:\\größe 影\\ü.comp", "-Id:\\bibliothèque\\", "-o", "D:\\größe 影\\出.spv")
    linux(*tool, "größe 影/ü.comp", "-Ibibliothèque", "-o", "expected.spv")
    assert Path("größe 影/出.spv").read_bytes() == Path("expected.spv").read_bytes()


def test_an_include_may_have_a_drive_letter_or_another_letter_case():
    write("lib/work.glsl", "#pragma once\n" + WORK)
    write("a.comp", INCLUDING.format('D:\\lib\\work.glsl"\n#include "LIB/Work.glsl'))
    windows("compile", "a.comp")


def test_dxc_takes_its_windows_flags():
    write("src/é.hlsl", HLSL)
    write("include/lib/work.hlsli", WORK)
    write("flags.rsp", '/T cs_6_0 /I "D:\\include"\r\n')
    windows("dxc", "-spirv", "@D:\\flags.rsp", "/Fo", "D:\\a.spv", "src\\é.hlsl")
    linux("dxc", "-spirv", "-T", "cs_6_0", "-I", "include", "-Fo", "expected.spv", "src/é.hlsl")
    assert Path("a.spv").read_bytes() == Path("expected.spv").read_bytes()


def test_a_remapped_prefix_gives_the_debug_information_of_linux():
    write("src/a.comp", INCLUDING.format("lib\\work.glsl"))
    write("src/lib/work.glsl", WORK)
    module = windows("compile", "D:\\src\\a.comp", "-g", "--remap-path-prefix", "D:\\=", "-o", "-").stdout
    assert module == linux("compile", "src/a.comp", "-g", "-o", "-")


@pytest.mark.parametrize(
    "tool",
    [["compile", "--depfile"], ["glslang", "-V", "--depfile"], ["glslc", "-MD", "-MF"]],
    ids=lambda tool: tool[0],
)
def test_ninja_reads_a_depfile(tool):
    write("my shaders/#é.comp", INCLUDING.format("lib\\work.glsl"))
    write("my shaders/lib/work.glsl", WORK)
    windows(*tool, "D:\\a.d", "D:\\my shaders\\#é.comp", "-o", "a.spv")
    write("build.ninja", "rule keep\n command = true\n depfile = a.d\n deps = gcc\nbuild a.spv: keep\n")
    subprocess.run(["ninja"], check=True)
    known = (
        subprocess.run(["ninja", "-t", "deps"], check=True, capture_output=True, text=True)
        .stdout.strip()
        .splitlines()[1:]
    )
    assert sorted(line.strip() for line in known) == ["D:/my shaders/#é.comp", "D:/my shaders/lib/work.glsl"]


def test_links_are_plain_files_that_answer_to_their_names():
    write("a.comp", EMPTY)
    for _ in range(2):
        windows("install-links", "D:\\tools é")
    links = list(Path("tools é").iterdir())
    assert all(link.suffix == ".exe" and not link.is_symlink() for link in links)
    windows("-V", "a.comp", "-o", "a.spv", program="D:\\tools é\\glslangValidator.exe")
    windows("a.comp", "-o", "b.spv", program="D:\\tools é\\GLSLC.EXE")
    assert b"OpEntryPoint GLCompute" in windows("a.spv", program="D:\\tools é\\spirv-dis.exe").stdout
    windows("b.spv", program="D:\\tools é\\spirv-val.exe")


def test_links_replace_another_program_only_by_force():
    write("tools/glslc.exe", "another program")
    assert b"exists already" in windows("install-links", "tools", status=1).stderr
    windows("install-links", "tools", "--force")
    assert Path("tools/glslc.exe").read_bytes() == Path(WINDOWS).read_bytes()


def test_an_output_is_replaced_whole_or_not_at_all():
    write("a.comp", EMPTY)
    write("bad.comp", "nonsense")
    write("out/a.spv", "old" * 10_000)
    windows("compile", "a.comp", "-o", "out\\a.spv")
    windows("compile", "bad.comp", "-o", "out\\a.spv", status=1)
    assert files_in("out") == {Path("a.spv"): linux("compile", "a.comp", "-o", "-")}


def test_an_output_that_is_held_open_stays_and_is_named():
    write("a.comp", EMPTY)
    write("out/a.spv", "old")
    # The shell holds the file open while the program runs.
    command = f"Z:{WINDOWS} compile a.comp -o out\\a.spv < out\\a.spv".replace("/", "\\")
    assert b"cannot write `out\\a.spv`" in windows("/c", command, program="cmd", status=1).stderr
    assert files_in("out") == {Path("a.spv"): b"old"}


def test_an_output_never_replaces_its_shader():
    write("a.comp", EMPTY)
    windows("compile", "a.comp", "-o", "D:\\A.COMP", status=1)
    assert Path("a.comp").read_text() == EMPTY


def test_standard_streams_are_binary_and_nul_is_a_device():
    write("a.comp", EMPTY)
    assert windows("compile", "-", "-S", "comp", stdin=EMPTY.encode()).stdout == linux("compile", "a.comp", "-o", "-")
    windows("compile", "a.comp", "-o", "NUL")
    assert os.listdir() == ["a.comp"]


def test_a_message_names_its_file_in_utf8():
    write("dossier/é.comp", "#version 450\nvoid main() { x = 1; }")
    done = windows("check", "D:\\dossier\\é.comp", "--message-format=short", status=1)
    assert done.stderr.decode().startswith("D:\\dossier\\é.comp:2:15: error")


def test_the_stack_holds_what_the_limits_allow():
    write("deep.comp", "#version 450\nshared int x; void main() { x = " + "(" * 250 + "x" + ")" * 250 + "; }")
    write("endless.comp", "#version 450\nint x = " + "(" * 100_000)
    windows("compile", "deep.comp")
    assert b"limit" in windows("compile", "deep.comp", "endless.comp", status=1).stderr
