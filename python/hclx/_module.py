"""OpenTofu and Terraform modules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from _hclx import native

from ._engine import File, Options, Path, engine, read, several
from ._reports import Diagnostic, Location, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Resource:
    """One instance of a resource, a data source or an ephemeral resource."""

    address: str
    """As in `module.vpc.aws_subnet.private[0]`."""
    module_address: str
    mode: Literal["managed", "data", "ephemeral"]
    type: str
    name: str
    index: int | str | None
    arguments: dict[str, Any]
    """The arguments and nested blocks as they are configured. What is left out is `None` or empty."""
    location: Location
    argument_locations: dict[str, Location] = field(repr=False)


@dataclass(frozen=True)
class Unlisted:
    """A block whose instances cannot be known."""

    address: str
    location: Location
    origins: tuple[str, ...]
    """The unknowns that they depend on."""

    def __str__(self) -> str:
        return f"the instances of {self.address} are not known" + "".join(
            f"\n  {one}" for one in self.origins
        )


@dataclass(frozen=True)
class Unchecked:
    """A provider with no schema, a module that is not at hand, or risks past the bounds of their search."""

    kind: Literal["provider", "module", "risks"]
    name: str
    reason: str
    advice: str

    def __str__(self) -> str:
        what = "a part of module" if self.kind == "risks" else self.kind
        return f"{what} {self.name} is not checked: {self.reason}; {self.advice}"


@dataclass(frozen=True)
class Function:
    """What a function declares."""

    signature: str
    documentation: str


class Resources(list[Resource]):
    """The instances of a module and its children, with what is missing from the list."""

    def __init__(
        self, instances: Iterable[Resource], unlisted: list[Unlisted], unchecked: list[Unchecked]
    ) -> None:
        super().__init__(instances)
        self.unlisted = unlisted
        self.unchecked = unchecked


class Module:
    """A module with its children, and values for its variables. Threads can share one.

    It may read the files in its own folder, unless `files` grants others. `overrides` gives values to
    addresses such as `data.aws_region.current`. `schemas` is the output of `tofu providers schema -json`;
    without it they come from the cache that `hclx schemas` fills, or from `plugin_dirs`.
    """

    __module__ = "hclx"

    def __init__(
        self,
        path: Path,
        variables: Mapping[str, object] | None = None,
        *,
        var_files: Sequence[File] = (),
        overrides: Mapping[str, object] | None = None,
        state: File | None = None,
        schemas: File | None = None,
        allow_unset: bool = False,
        **options: Unpack[Options],
    ) -> None:
        path = os.fspath(path)
        os.stat(path)
        granted = options.get("files", False)
        if granted is False:
            granted = options["files"] = path if os.path.isdir(path) else os.path.dirname(path) or "."
        if granted is not True:
            path = os.path.relpath(os.path.realpath(path), os.path.realpath(granted))
        loader = engine({}, options, uses_cache=True, schemas=schemas)
        self._module = loader.load(
            path,
            variables or {},
            [read(file, loader) for file in several(var_files)],
            overrides or {},
            None if state is None else read(state, loader),
            allow_unset,
        )

    def check(self) -> list[Diagnostic]:
        """The errors and warnings of `hclx check`. It needs no values, and tests those that are given."""
        warn(self.unchecked())
        return self._module.check()

    def unchecked(self) -> list[Unchecked]:
        """What `check` cannot look into."""
        return self._module.unchecked()

    def outputs(self) -> dict[str, Any]:
        """Evaluates the whole module, and gives its outputs."""
        value, warnings = self._module.eval(None)
        warn(warnings)
        return value  # type: ignore[no-any-return]

    def eval(self, source: str) -> Any:
        """The value of an expression in the module's scope. Only what it needs is evaluated."""
        value, warnings = self._module.eval(native.Source("<expr>", source))
        warn(warnings)
        return value

    def type(self, source: str) -> str:
        """The static type of an expression in the module's scope."""
        return self._module.type(native.Source("<expr>", source))

    def function(self, name: str) -> Function:
        """The function that a call of `name` means here, such as `merge` or `provider::py::twice`."""
        return self._module.function(name)

    def resources(self) -> Resources:
        """Evaluates the whole module, and lists every instance in it and in its children."""
        instances, unlisted, unchecked, warnings = self._module.resources()
        warn([*warnings, *unlisted, *unchecked])
        return Resources(instances, unlisted, unchecked)
