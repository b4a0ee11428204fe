"""Builds the wheel: maturin's work, and the native `glasswing` program as its command.

A Python script in the program's place would start twenty times as slowly.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import maturin  # type: ignore[import-not-found]

HERE = Path(__file__).resolve().parent


def build_program(profile: str) -> Path:
    command = ["cargo", "build", "--locked", "--bin", "glasswing", "--profile", profile]
    command.append("--message-format=json-render-diagnostics")
    messages = subprocess.run(command, cwd=HERE.parent.parent, check=True, stdout=subprocess.PIPE).stdout
    return next(Path(path) for line in messages.splitlines() if (path := json.loads(line).get("executable")))


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    profile = os.environ.get("GLASSWING_PROFILE", "release")
    scripts = HERE / "build" / "data" / "scripts"
    scripts.mkdir(parents=True, exist_ok=True)
    shutil.copy(build_program(profile), scripts)
    settings = {"maturin.build-args": f"--profile {profile} --compatibility pypi", **(config_settings or {})}
    return str(maturin.build_wheel(wheel_directory, settings, metadata_directory))
