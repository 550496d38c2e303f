"""Errors and warnings."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Location:
    """A stretch of a source. Lines and columns count from 1, and the end is just past it."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `str` draws it as the command line does."""

    severity: Literal["error", "warning"]
    code: str
    """The stable name of its kind, such as `missing-attribute`."""
    summary: str
    detail: str
    location: Location | None
    notes: tuple[str, ...]
    help: tuple[str, ...]
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


class Error(ValueError):
    """Something is wrong with a source or a value. `str` draws it as the command line does."""

    __module__ = "hclx"

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class HclWarning(UserWarning):
    """The category of the warnings that an evaluation gives."""

    __module__ = "hclx"


def warn(findings: Iterable[object]) -> None:
    """Warns at the place that called the package."""
    for finding in findings:
        warnings.warn(str(finding), HclWarning, stacklevel=3)
