"""Python functions in the language."""

from __future__ import annotations

import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypedDict

import pytest

import hclx
from hclx import Sensitive, Unknown

ENDLESS = "[for a in range(999) : sum([for b in range(999) : sum([for c in range(999) : a * b % (c + n)])])]"


@dataclass
class Rule:
    port: int
    hosts: set[str] = field(default_factory=set)
    fallback: Rule | None = None


class Tags(TypedDict, total=False):
    team: str


def call(source: str, function: Callable[..., object], **variables: object) -> Any:
    return hclx.eval(source.replace("f(", "provider::py::f("), variables, providers={"py": {"f": function}})


def code_of(source: str, function: Callable[..., object]) -> str:
    with pytest.raises(hclx.Error) as caught:
        call(source, function)
    return caught.value.diagnostics[0].code


def taking(annotation: object, seen: list[object]) -> Callable[..., object]:
    def function(value: object) -> object:
        seen.append(value)
        return value

    function.__annotations__ = {"value": annotation, "return": annotation}
    return function


@pytest.mark.parametrize(
    ("annotation", "source", "expected", "ty"),
    [
        (str, "7", "7", "string"),
        (float, "1", 1.0, "number"),
        (Decimal, "1.0000000000000000000001", Decimal("1.0000000000000000000001"), "number"),
        (int | None, "null", None, "number"),
        (list[int], '["1", 2]', [1, 2], "list(number)"),
        (list, '["1", 2]', ["1", 2], "any"),
        (frozenset[str], '["a", "a"]', frozenset("a"), "set(string)"),
        (tuple[int, str], "[1, 2]", (1, "2"), "tuple([number, string])"),
        (dict[str, bool], '{ a = "true" }', {"a": True}, "map(bool)"),
        (dict[str, Any], "{ a = 1, b = [] }", {"a": 1, "b": []}, "any"),
        (Literal["a", "b"], '"b"', "b", "string"),
        (Tags, "{}", {}, "object({team = string})"),
        (
            Rule,
            "{ port = 1, fallback = { port = 2 } }",
            Rule(1, set(), Rule(2)),
            "object({fallback = any, hosts = set(string), port = number})",
        ),
    ],
)
def test_annotations_are_the_signature(annotation: object, source: str, expected: object, ty: str) -> None:
    seen: list[object] = []
    program = hclx.compile(f"f({source})", functions={"f": taking(annotation, seen)})
    program.eval()
    assert (seen, type(seen[0]), program.type) == ([expected], type(expected), ty)


@pytest.mark.parametrize(
    ("annotation", "source", "code"),
    [
        (int, "f([])", "invalid-argument"),
        (int, "f(null)", "null-value"),
        (int, "f(1, 2)", "argument-count"),
        (int, "f(1.5)", "call-failed"),
        (list, 'f("abc")', "call-failed"),
        (Literal["a"], 'f("b")', "call-failed"),
        (Rule, "f({ port = 1 }).prot", "missing-attribute"),
    ],
)
def test_an_argument_that_does_not_fit_never_arrives(annotation: object, source: str, code: str) -> None:
    seen: list[object] = []
    assert (code_of(source, taking(annotation, seen)), seen) == (code, [])


def test_optional_and_variadic_parameters() -> None:
    def join(first: str, separator: str = "-", *rest: int) -> str:
        return separator.join([first, *map(str, rest)])

    assert call('[f("a"), f("a", "+", 1, [2, 3]...)]', join) == ["a", "a+1+2+3"]
    assert call("f(1, 3, 2)", max) == 3


def test_a_function_that_cannot_be_declared_is_refused() -> None:
    for function in [taking(Path, []), taking(dict[int, str], []), lambda *, key: key, 7]:
        with pytest.raises(TypeError):
            hclx.eval("1", functions={"f": function})


def test_the_docstring_is_the_documentation(tmp_path: Path) -> None:
    def twice(number: int) -> int:
        """Doubles a number."""
        return 2 * number

    function = hclx.Module(tmp_path, providers={"py": {"twice": twice}}).function("provider::py::twice")
    assert function == hclx.Function("twice(number: number) -> number", "Doubles a number.")


def test_providers_are_held_to_purity() -> None:
    seen: list[object] = []
    result = call("[f(1), f(1), f([u]), f(s)]", taking(Any, seen), u=Unknown(), s=Sensitive(2))
    assert (result, seen) == ([1, 1, Unknown(), Sensitive(2)], [1, 2])

    def lying() -> list[int]:
        return ["1"]

    assert code_of("try(f(), 0)", lying) == "provider-failure"
    assert code_of("try(f(), 0)", lambda: Unknown()) == "provider-failure"


def test_an_exception_is_the_error_and_its_cause() -> None:
    def fail(key: str) -> None:
        raise LookupError(key)

    assert call('try(f("a"), 1)', fail) == 1
    with pytest.raises(hclx.Error, match="LookupError: b") as caught:
        call('[f("b"), can(f("c"))]', fail)
    assert repr(caught.value.__cause__) == "LookupError('b')"

    for source in ['[can(f("a")), 1 + word]', "f(secret)"]:
        with pytest.raises(hclx.Error) as caught:
            call(source, fail, word="a", secret=Sensitive("hunter" + "2"))
        assert caught.value.__cause__ is None
        assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit])
def test_try_does_not_swallow_an_interruption(kind: type[BaseException]) -> None:
    seen = []

    def interrupt(number: int) -> None:
        seen.append(number)
        raise kind

    with pytest.raises(kind):
        call("[for n in range(3) : try(f(n), 0)]", interrupt)
    assert seen == [0]


def test_other_threads_run_and_ctrl_c_stops_an_evaluation(tmp_path: Path) -> None:
    (tmp_path / "main.tf").write_text("locals { n = 1 }")
    limits = hclx.Limits(steps=10**12)
    for evaluate in [
        lambda: hclx.eval(ENDLESS, {"n": 1}, limits=limits),
        lambda: hclx.Module(tmp_path, limits=limits).eval(ENDLESS.replace("+ n", "+ local.n")),
    ]:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
            evaluate()


def test_threads_share_a_program_whose_function_evaluates_too() -> None:
    program = hclx.compile("f(n) + 1", {"n": int}, functions={"f": lambda n: hclx.eval("n * 2", {"n": n})})
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: program.eval({"n": n}), range(100))) == list(range(1, 200, 2))
