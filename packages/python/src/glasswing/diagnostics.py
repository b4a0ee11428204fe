"""Errors and warnings as data."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Location:
    """Lines and columns count from 1. `start` and `end` are offsets into the text as UTF-8."""

    file: str
    line: int
    column: int
    start: int
    end: int


@dataclass(frozen=True)
class Label:
    """A place that has to do with a diagnostic."""

    message: str
    location: Location


@dataclass(frozen=True)
class Fix:
    """A text to put in place of that at `location`."""

    message: str
    location: Location
    replacement: str


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. Its `code` stays the same between releases, and `str` shows it with its source lines."""

    severity: Literal["error", "warning"]
    code: str
    message: str
    location: Location | None
    labels: tuple[Label, ...]
    notes: tuple[str, ...]
    fixes: tuple[Fix, ...]
    rendered: str

    def __str__(self) -> str:
        return self.rendered


class Error(Exception):
    """A shader or a module is at fault. `diagnostics` has at least one error, and any warnings."""

    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = tuple(diagnostics)


def _read_one(fields: dict[str, Any]) -> Diagnostic:
    return Diagnostic(
        severity=fields["severity"],
        code=fields["code"],
        message=fields["message"],
        location=fields["location"] and Location(**fields["location"]),
        labels=tuple(Label(label["message"], Location(**label["location"])) for label in fields["labels"]),
        notes=tuple(fields["notes"]),
        fixes=tuple(Fix(fix["message"], Location(**fix["location"]), fix["replacement"]) for fix in fields["fixes"]),
        rendered=fields["rendered"],
    )


def _read_diagnostics(parsed_json: list[dict[str, Any]]) -> tuple[Diagnostic, ...]:
    return tuple(map(_read_one, parsed_json))
