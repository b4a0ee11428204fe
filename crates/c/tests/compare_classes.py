#!/usr/bin/env python3
"""Runs programs/reflect.cpp, as built for glslang and for us, on the `core` shaders of the shared suites.

Usage: compare_classes.py SHARED ORIGINAL OURS [--at-least PERCENT] [--no-code] [--show] [--flag FLAG]...
"""

import argparse
import difflib
import importlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Case:
    shader: Path
    flags: list[str]


@dataclass
class Outcome:
    status: int
    reflection: list[str]
    module: bytes


def core_cases(shared: Path) -> Iterator[Case]:
    for listing in sorted(shared.glob("suites/*/cases.jsonl")):
        for line in listing.read_text().splitlines():
            case = json.loads(line)
            if case["suite"] == "core":
                yield Case(listing.parent / case["args"][-1], case["args"][:-1])


def run(program: Path, case: Case, flags: list[str]) -> Outcome:
    with tempfile.NamedTemporaryFile() as module:
        command = [str(program.resolve()), str(case.shader), module.name, *case.flags, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return Outcome(done.returncode, done.stdout.splitlines(), module.read())


def code(outcome: Outcome) -> list[str]:
    """The suite's own form of a module, which is free of ids and of the order of declarations."""
    spirv, canonical = importlib.import_module("spirv"), importlib.import_module("canonical")
    return list(canonical.code(spirv.Module(outcome.module))) if outcome.module else []


def is_valid(outcome: Outcome, case: Case) -> bool:
    spirv = importlib.import_module("spirv")
    return spirv.validation_error(outcome.module, spirv.validator_flags(case.flags, outcome.module)) is None


def differences(original: list[str], ours: list[str]) -> list[str]:
    lines = difflib.unified_diff(original, ours, n=0, lineterm="")
    return [line for line in lines if not line.startswith(("@@", "---", "+++"))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("shared", "original", "ours"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--at-least", type=float, default=0)
    parser.add_argument("--no-code", action="store_true")
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--flag", action="append", default=[])
    options = parser.parse_args()
    sys.path.insert(0, str(options.shared / "tools"))

    cases = list(core_cases(options.shared))
    equal = mended = 0
    for case in cases:
        original, ours = run(options.original, case, options.flag), run(options.ours, case, options.flag)
        found = differences(
            [f"exit {original.status}", *original.reflection], [f"exit {ours.status}", *ours.reflection]
        )
        if not found and not options.no_code:
            found = differences(code(original), code(ours))
            # As in the suite's own check, a module that spirv-val refuses is no model.
            if found and not is_valid(original, case):
                mended, found = mended + 1, []
        equal += not found
        if found and options.show:
            print(case.shader.name, *(line[:200] for line in found[:6]), sep="\n    ")
    percent = 100 * equal / len(cases)
    print(
        f"{equal} of {len(cases)} shaders agree ({percent:.1f}%), with {mended} whose code differs from an invalid original"
    )
    return int(percent < options.at_least)


if __name__ == "__main__":
    sys.exit(main())
