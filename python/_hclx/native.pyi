from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, final

from hclx import Diagnostic, Function, Resource, Unchecked, Unlisted
from hclx._signature import Signature

__all__ = ["Engine", "Module", "Program", "Source", "format", "run_command", "version"]

version: str

def run_command(arguments: Sequence[str]) -> int: ...
def format(source: Source) -> str: ...

@final
class Source:
    def __new__(cls, name: str, text: str | bytes) -> Source: ...

@final
class Engine:
    def __new__(
        cls,
        variables: Mapping[str, str],
        functions: Sequence[Signature],
        providers: Sequence[tuple[str, Sequence[Signature]]],
        files: bool | str | PathLike[str],
        limits: Mapping[str, int],
        plugin_dirs: Sequence[str],
        uses_cache: bool,
        schemas: Source | None,
        parse_float: Callable[[str], Any] | None,
    ) -> Engine: ...
    @property
    def source_size(self) -> int: ...
    def source(self, name: str, content: bytes) -> Source: ...
    def compile(self, source: Source, is_template: bool, result: str | None) -> Program: ...
    def load(
        self,
        origin: Source | str,
        variables: Mapping[str, object],
        var_files: Sequence[Source],
        overrides: Mapping[str, object],
        state: Source | None,
        allows_unset: bool,
    ) -> Module: ...

@final
class Program:
    @property
    def type(self) -> str: ...
    @property
    def warnings(self) -> list[Diagnostic]: ...
    def eval(self, variables: Mapping[str, object]) -> Any: ...

@final
class Module:
    def check(self) -> list[Diagnostic]: ...
    def unchecked(self) -> list[Unchecked]: ...
    def eval(self, source: Source | None) -> tuple[Any, list[Diagnostic]]: ...
    def type(self, source: Source) -> str: ...
    def function(self, name: str) -> Function: ...
    def resources(self) -> tuple[list[Resource], list[Unlisted], list[Unchecked], list[Diagnostic]]: ...
