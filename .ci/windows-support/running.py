"""Runs the Windows build under Wine, and the Linux program beside it. `.ci/windows` sets the variables."""

import os
import subprocess
from pathlib import Path

SDK = Path(os.environ["WINDOWS_SDK"])
WINDOWS = str(SDK / "bin" / "glasswing.exe")
WINE = os.environ["WINE"]
LINUX = os.environ["LINUX_PROGRAM"]
CHECKOUT = Path(__file__).parents[2]
SHARED = CHECKOUT.parent / "shared"
SUITES = SHARED / "suites"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def windows(*arguments, program=WINDOWS, status=0, stdin=b""):
    done = subprocess.run([WINE, program, *arguments], input=stdin, check=False, capture_output=True, timeout=300)
    assert status is None or done.returncode == status, done.stderr.decode()
    return done


def linux(*arguments):
    return subprocess.run([LINUX, *arguments], capture_output=True, check=True).stdout


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
