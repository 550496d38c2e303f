"""Python annotations as types of the language."""

from __future__ import annotations

import dataclasses
import enum
import types
import typing
from collections import abc
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

Builder = Callable[[Any], Any]


class Translation(NamedTuple):
    constraint: str
    """The type, as a `variable` block writes it."""
    build: Builder | None = None
    """Makes the annotated class from a plain value that has that type, if they differ."""
    is_nullable: bool = False
    is_exact: bool = False
    """Whether `build` must be given numbers as `Decimal`, since a `float` would lose digits."""


ANY = Translation("any", is_nullable=True)


def _whole(number: object) -> int:
    if not isinstance(number, int):
        raise ValueError(f"{number} is not a whole number")
    return number


_SCALARS: dict[object, Translation] = {
    Any: ANY,
    object: ANY,
    None: ANY,
    type(None): ANY,
    bool: Translation("bool"),
    str: Translation("string"),
    int: Translation("number", _whole),
    float: Translation("number", float),
    Decimal: Translation("number", Decimal, is_exact=True),
}

# The kind of collection, and the class that a function is given.
_COLLECTIONS: dict[object, tuple[str, type]] = {
    **dict.fromkeys((list, abc.Sequence, abc.MutableSequence, abc.Collection, abc.Iterable), ("list", list)),
    **dict.fromkeys((set, abc.Set, abc.MutableSet), ("set", set)),
    frozenset: ("set", frozenset),
    tuple: ("list", tuple),
}


def translate(annotation: Any, enclosing: tuple[type, ...] = ()) -> Translation:
    """The type that an annotation stands for. `enclosing` has the classes whose fields lead here."""
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)

    def part(annotation: Any) -> Translation:
        return translate(annotation, enclosing)

    if origin is typing.Annotated:
        return part(arguments[0])
    if origin in (typing.Union, types.UnionType):
        return _union([part(one) for one in arguments if one is not type(None)], type(None) in arguments)
    if origin is typing.Literal:
        return _choice({value: value for value in arguments})
    if isinstance(origin, typing.TypeVar):
        return ANY
    if isinstance(origin, typing.NewType):
        return part(origin.__supertype__)
    if origin in _SCALARS:
        return _SCALARS[origin]
    if origin is tuple and arguments and ... not in arguments:
        return _tuple([part(one) for one in arguments])
    if origin in _COLLECTIONS:
        return _collection(*_COLLECTIONS[origin], part(arguments[0]) if arguments else ANY)
    if origin in (dict, abc.Mapping, abc.MutableMapping):
        if arguments and part(arguments[0]).constraint not in ("string", "any"):
            raise TypeError(f"the keys of {annotation} must be strings")
        return _map(part(arguments[1]) if arguments else ANY)
    if isinstance(origin, enum.EnumMeta):
        return _choice({member.value: member for member in typing.cast(Any, origin)})
    if dataclasses.is_dataclass(origin) or typing.is_typeddict(origin):
        return _object(typing.cast(type, origin), enclosing)
    raise TypeError(f"{annotation!r} has no type in HCL")


def builder(translation: Translation) -> Builder:
    """Builds any value of the type. A null stays `None`, since the language allows one anywhere."""
    build = translation.build
    return (lambda value: value) if build is None else lambda value: None if value is None else build(value)


def _union(members: list[Translation], is_nullable: bool) -> Translation:
    constraints = {member.constraint for member in members}
    if len(members) == 1:
        return members[0]._replace(is_nullable=is_nullable or members[0].is_nullable)
    return Translation(constraints.pop() if len(constraints) == 1 else "any", is_nullable=is_nullable)


def _choice(choices: dict[Any, Any]) -> Translation:
    def build(value: Any) -> Any:
        if value not in choices:
            raise ValueError(f"{value!r} is not one of {', '.join(map(repr, choices))}")
        return choices[value]

    kinds = [translate(type(value)) for value in choices if value is not None]
    return _union(kinds, None in choices)._replace(build=build)


def _tuple(items: list[Translation]) -> Translation:
    builders = [builder(item) for item in items]
    return Translation(
        f"tuple([{', '.join(item.constraint for item in items)}])",
        lambda values: tuple(build(value) for build, value in zip(builders, values, strict=True)),
        is_exact=any(item.is_exact for item in items),
    )


def _collection(kind: str, container: type, element: Translation) -> Translation:
    build_element = builder(element)

    def build(values: Any) -> Any:
        if not isinstance(values, (list, set)):
            raise TypeError("the value must be a list, a set or a tuple")
        return container(map(build_element, values))

    # The elements of a `list(any)` must share one type, but those of a Python list need not.
    constraint = "any" if kind == "list" and _is_open(element) else f"{kind}({element.constraint})"
    return Translation(constraint, build, is_exact=element.is_exact)


def _map(element: Translation) -> Translation:
    build_element = builder(element)

    def build(entries: Any) -> Any:
        if not isinstance(entries, dict):
            raise TypeError("the value must be a map or an object")
        return {key: build_element(value) for key, value in entries.items()}

    constraint = "any" if _is_open(element) else f"map({element.constraint})"
    return Translation(constraint, build, is_exact=element.is_exact)


def _is_open(element: Translation) -> bool:
    return element.constraint == "any"


def _object(cls: Any, enclosing: tuple[type, ...]) -> Translation:
    if cls in enclosing:
        # The language has no recursive types, so the inner levels are checked as they are built.
        return Translation("any", lambda value: builder(translate(cls))(value))
    hints = typing.get_type_hints(cls)
    if dataclasses.is_dataclass(cls):
        declared = dataclasses.fields(cls)
        has_default = {
            one.name: (one.default, one.default_factory) != (dataclasses.MISSING,) * 2 for one in declared
        }
        computed = {one.name for one in declared if not one.init}
    else:
        has_default, computed = {name: name in cls.__optional_keys__ for name in hints}, set()
    fields = {name: translate(hints[name], (*enclosing, cls)) for name in has_default}
    builders = {name: builder(field) for name, field in fields.items() if name not in computed}

    def attribute(name: str, field: Translation) -> str:
        is_optional = has_default[name] or name in computed
        return f"{name} = optional({field.constraint})" if is_optional else f"{name} = {field.constraint}"

    def build(values: Any) -> Any:
        given = [name for name in builders if values.get(name) is not None or not has_default[name]]
        return cls(**{name: builders[name](values[name]) for name in given})

    return Translation(
        f"object({{{', '.join(attribute(*entry) for entry in fields.items())}}})",
        build,
        is_exact=any(field.is_exact for field in fields.values()),
    )
