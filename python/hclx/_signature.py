"""A Python function's declaration, for the checker."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from ._annotations import ANY, Translation, translate


class Parameter(NamedTuple):
    name: str
    arity: Literal["required", "optional", "variadic"]
    type: Translation


class Signature(NamedTuple):
    name: str
    function: Callable[..., object]
    parameters: list[Parameter]
    result: str
    documentation: str


def signature(name: str, function: Callable[..., object]) -> Signature:
    """What the annotations and the docstring say. A parameter with no annotation takes anything."""
    if not callable(function):
        raise TypeError(f"the function {name!r} is not callable")
    documentation = inspect.getdoc(function) or ""
    try:
        declared = inspect.signature(function, eval_str=True)
    except ValueError:  # Some functions that are written in C have none.
        return Signature(name, function, [Parameter("arguments", "variadic", ANY)], "any", documentation)
    parameters = []
    for one in declared.parameters.values():
        has_default = one.default is not one.empty
        if one.kind is one.KEYWORD_ONLY and not has_default:
            raise TypeError(f"{name!r} needs the keyword argument {one.name!r}, which HCL cannot give")
        if one.kind is one.VAR_POSITIONAL:
            parameters.append(Parameter(one.name, "variadic", _type(one.annotation)))
        elif one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD):
            parameters.append(
                Parameter(one.name, "optional" if has_default else "required", _type(one.annotation))
            )
    return Signature(name, function, parameters, _type(declared.return_annotation).constraint, documentation)


def _type(annotation: Any) -> Translation:
    return ANY if annotation is inspect.Parameter.empty else translate(annotation)
