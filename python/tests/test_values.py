"""Values on their way in and out."""

import enum
import math
import pickle
from dataclasses import dataclass
from decimal import Decimal
from types import MappingProxyType
from typing import Any

import pytest

import hclx
from hclx import Sensitive, Unknown


@dataclass
class Point:
    x: int
    tags: list[str]


class Size(enum.Enum):
    SMALL = "s"


def echo(value: object, **options: Any) -> Any:
    return hclx.eval("x", {"x": value}, **options)


@pytest.mark.parametrize(
    "value",
    [None, True, 0, -(2**63) - 1, 2**600 + 1, 0.1, 1e-7, math.inf, "żółw\0", [], {}, set(), {"a", "b"}]
    + [
        [1, "a", None],
        {"a b": {"c": [{1, 2}]}},
        Unknown(),
        Unknown("map(list(number))"),
        [Sensitive({"a": 1})],
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_value_comes_back_as_it_went_in(value: object) -> None:
    assert echo(value) == value and type(echo(value)) is type(value)
    assert pickle.loads(pickle.dumps(echo(value))) == value


def test_an_integer_may_be_longer_than_python_prints() -> None:
    assert echo(7**20_000) - 7**20_000 == 0
    with pytest.raises(hclx.Error, match="digits"):
        hclx.eval("1e200000")


@pytest.mark.parametrize(
    ("value", "source"),
    [
        ((1, 2), "[1, 2]"),
        (frozenset({2, 1}), "toset([1, 2])"),
        (Decimal("0.10"), "0.1"),
        (Decimal("-Infinity"), "-1 / 0"),
        (0.1, "0.1"),
        (Point(1, ["a"]), '{ x = 1, tags = ["a"] }'),
        (MappingProxyType({"a": Size.SMALL}), '{ a = "s" }'),
    ],
)
def test_other_classes_have_the_value_that_they_spell(value: object, source: str) -> None:
    assert hclx.eval(f"x == {source}", {"x": value}) is True


def test_parse_float_keeps_every_digit() -> None:
    number = Decimal("0.1234567890123456789012345678901234567890")
    assert echo([number, 1], parse_float=Decimal) == [number, 1]


def test_a_set_that_python_cannot_hold_is_a_list() -> None:
    assert hclx.eval("toset([{ a = 1 }])") == [{"a": 1}]
    assert hclx.eval("toset([x, x])", {"x": Unknown("string")}) == [Unknown("string")] * 2


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        ({"a": [b""]}, TypeError, r'at x\["a"\]\[0\]: a bytes has no value'),
        ({1: 2}, TypeError, "a key must be a str"),
        (Point, TypeError, "a type has no value"),
        (math.nan, hclx.Error, "not a number"),
        (Decimal("NaN"), hclx.Error, "not a number"),
        ("\ud800", hclx.Error, "surrogate"),
        (Unknown("lsit"), hclx.Error, "type"),
    ],
    ids=lambda _: "",
)
def test_an_object_with_no_value_is_refused(value: object, kind: type[Exception], text: str) -> None:
    with pytest.raises(kind, match=text):
        echo(value)


def test_a_cyclic_deep_or_exploding_input_is_refused() -> None:
    cyclic: list[object] = []
    cyclic.append({"again": cyclic})
    deep: object = 0
    for _ in range(10_000):
        deep = [deep]
    exploding: object = 0
    for _ in range(200):
        exploding = [exploding, exploding]
    for value, code in [(cyclic, "cycle"), (deep, "limit"), (exploding, "limit")]:
        for attempt in [echo, lambda value: hclx.eval("f()", functions={"f": lambda: value})]:
            with pytest.raises(hclx.Error):
                attempt(value)
        with pytest.raises(hclx.Error) as caught:
            hclx.loads("a = var.x", {"x": value})
        assert caught.value.diagnostics[0].code == code


def test_nothing_shows_a_secret() -> None:
    secret = {"password": Sensitive("hunter2")}
    result = hclx.eval("[upper(password)]", secret)
    assert "hunter2" not in f"{result} {result!r} {result[0]}".lower()
    assert result[0].reveal() == "HUNTER2"
    for source, given in [("tonumber(password)", secret), ('tonumber(sensitive("hunter2"))', {})]:
        with pytest.raises(hclx.Error) as caught:
            hclx.eval(source, given)
        assert "hunter2" not in f"{caught.value} {caught.value!r} {vars(caught.value.diagnostics[0])}"
    with pytest.raises(TypeError) as refused:
        echo(Sensitive({"hunter2": b""}))
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize("value", [Unknown(), Sensitive(False)])
def test_a_hidden_value_is_no_condition(value: object) -> None:
    with pytest.raises(TypeError):
        bool(value)
