"""Expressions and templates."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from _hclx import native

from ._annotations import translate
from ._engine import Options, engine
from ._reports import Diagnostic, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Program:
    """An expression or a template that has passed the checker. Threads can share one."""

    __module__ = "hclx"

    def __init__(self, program: native.Program) -> None:
        self._program = program

    def eval(self, variables: Mapping[str, object] | None = None) -> Any:
        """The result for these values, which are converted to their declared types."""
        return self._program.eval(variables or {})

    @property
    def type(self) -> str:
        """The type that every result has."""
        return self._program.type

    @property
    def warnings(self) -> list[Diagnostic]:
        """What the checker finds doubtful, such as a comparison that is never true."""
        return self._program.warnings


def eval(source: str, variables: Mapping[str, object] | None = None, **options: Unpack[Options]) -> Any:
    """The value of an expression, in which each of `variables` is a name."""
    program = _untyped(native.Source("<expr>", source), False, variables or {}, options)
    warn(program.warnings)
    return program.eval(variables or {})


def render(template: str, variables: Mapping[str, object] | None = None, **options: Unpack[Options]) -> Any:
    """The text of a template such as `Hello, ${name}!`. One that is a single `${…}` gives that value."""
    program = _untyped(native.Source("<template>", template), True, variables or {}, options)
    warn(program.warnings)
    return program.eval(variables or {})


def compile(
    source: str,
    types: Mapping[str, object] | None = None,
    *,
    result: object = None,
    template: bool = False,
    name: str = "<expr>",
    **options: Unpack[Options],
) -> Program:
    """Parses and checks an expression, or a template, for many evaluations.

    Each of `types`, and the type that the `result` must have, is written as in a `variable` block or
    as a Python annotation: `"list(string)"` or `list[str]`.
    """
    declared = {variable: _constraint(ty) for variable, ty in (types or {}).items()}
    required = None if result is None else _constraint(result)
    return Program(engine(declared, options).compile(native.Source(name, source), template, required))


def _untyped(
    source: native.Source, is_template: bool, variables: Mapping[str, object], options: Options
) -> native.Program:
    return engine(dict.fromkeys(variables, "any"), options).compile(source, is_template, None)


def _constraint(ty: object) -> str:
    return ty if isinstance(ty, str) else translate(ty).constraint
