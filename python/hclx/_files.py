"""Plain files, and formatting."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from _hclx import native

from ._engine import File, Options, engine, read
from ._reports import warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


def loads(
    text: str | bytes,
    variables: Mapping[str, object] | None = None,
    *,
    name: str = "<text>",
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Evaluates a plain file, such as a `.tfvars` file. It reads `variables` as `var.NAME`."""
    module = engine({}, options).load(native.Source(name, text), variables or {}, (), {}, None, False)
    value, warnings = module.eval(None)
    warn(warnings)
    return value  # type: ignore[no-any-return]


def load(
    file: File, variables: Mapping[str, object] | None = None, **options: Unpack[Options]
) -> dict[str, Any]:
    """The same as `loads`, for a path or an open file."""
    loader = engine({}, options)
    value, warnings = loader.load(read(file, loader), variables or {}, (), {}, None, False).eval(None)
    warn(warnings)
    return value  # type: ignore[no-any-return]


def format(text: str, *, name: str = "<text>") -> str:
    """The text as `tofu fmt` writes it."""
    return native.format(native.Source(name, text))
