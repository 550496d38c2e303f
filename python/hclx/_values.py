"""The values that Python has no type for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NoReturn, final


@final
@dataclass(frozen=True, repr=False)
class Unknown:
    """A value that only an apply can tell, or that was not given."""

    __module__ = "hclx"

    type: str = "any"
    """Its type, as in `list(string)`."""

    def __repr__(self) -> str:
        return "Unknown()" if self.type == "any" else f"Unknown({self.type!r})"

    def __bool__(self) -> NoReturn:
        raise TypeError("an unknown value is neither true nor false")


@final
class Sensitive:
    """A secret. Whatever is computed from it is one too, and nothing shows it but `reveal`."""

    __module__ = "hclx"
    # With no `__dict__` and no dataclass fields, no generic dump finds the value.
    __slots__ = ("_value",)

    def __init__(self, value: object) -> None:
        self._value = value

    def reveal(self) -> Any:
        """The value itself."""
        return self._value

    def __repr__(self) -> str:
        return "Sensitive(…)"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sensitive) and self._value == other._value

    def __hash__(self) -> int:
        return hash(self._value)

    def __bool__(self) -> NoReturn:
        raise TypeError("a sensitive value is neither true nor false until it is revealed")
