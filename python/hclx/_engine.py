"""The options that all entry points share, and the engine that they describe."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, TypedDict

from _hclx import native

from ._signature import Signature, signature

Path = str | os.PathLike[str]
File = Path | IO[str] | IO[bytes]
Functions = Mapping[str, Callable[..., object]]


class Limits(TypedDict, total=False):
    """Bounds on one input and one evaluation. Sizes are in bytes."""

    source_size: int
    nesting: int
    depth: int
    memory: int
    steps: int


class Options(TypedDict, total=False):
    """The keyword arguments of every function that evaluates."""

    functions: Functions | None
    """Functions by name. Each replaces any built-in of its name."""
    providers: Mapping[str, Functions] | None
    """The functions that are called as `provider::NAME::function`."""
    files: Path | bool
    """The folder whose files may be read, or `True` for all files."""
    plugin_dirs: Sequence[Path]
    """The folders from which provider plugins may be run."""
    limits: Limits
    parse_float: Callable[[str], Any]
    """Makes a number that is not whole from its digits, in place of `float`."""


def engine(
    variables: Mapping[str, str], options: Options, uses_cache: bool = False, schemas: File | None = None
) -> native.Engine:
    if not (variables or options or uses_cache or schemas):
        return _DEFAULT
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    providers = options.get("providers") or {}
    return native.Engine(
        variables,
        _signatures(options.get("functions") or {}),
        [(name, _signatures(functions)) for name, functions in providers.items()],
        options.get("files", False),
        options.get("limits", {}),  # type: ignore[arg-type]  # A TypedDict's values count as `object`.
        [os.path.abspath(folder) for folder in several(options.get("plugin_dirs", ()))],
        uses_cache,
        None if schemas is None else read(schemas, _DEFAULT),
        options.get("parse_float"),
    )


def several(paths: Sequence[Any]) -> Sequence[Any]:
    """One path stands for a list of it, and not for its characters."""
    return [paths] if isinstance(paths, (str, os.PathLike)) else paths


def read(file: File, engine: native.Engine) -> native.Source:
    """The text of a path or an open file. Reading stops just past the engine's limit."""
    if isinstance(file, (str, os.PathLike)):
        with open(file, "rb") as opened:
            return read(opened, engine)
    most, chunks = engine.source_size + 1, []
    while most > 0 and (chunk := file.read(min(most, 1 << 16))):
        chunks.append(chunk.encode() if isinstance(chunk, str) else chunk)
        most -= len(chunk)
    return engine.source(str(getattr(file, "name", "<file>")), b"".join(chunks))


def _signatures(functions: Functions) -> list[Signature]:
    return [signature(name, function) for name, function in functions.items()]


_DEFAULT = native.Engine({}, (), (), False, {}, (), False, None, None)
