"""Times the Python package beside python-hcl2 and tfparse, in one run, and prints a table.

It needs `pip install python-hcl2 tfparse`, and the schemas of MODULE's providers in the cache.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import hcl2
import tfparse

import hclx

FILES = 1000
CALLS = 20_000


def seconds(work: Callable[[], object], runs: int) -> float:
    """The median processor time of all threads."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def read_with_peer(path: Path) -> object:
    with open(path, encoding="utf-8") as file:
        return hcl2.load(file)


def is_readable(path: Path) -> bool:
    try:
        hclx.load(path)
        read_with_peer(path)
    except Exception:
        return False
    return True


def row(name: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {name} | {ours * 1e3:.1f} ms | {peer} | {theirs * 1e3:.0f} ms | {theirs / ours:.0f}x |")


def compare_files(folders: list[Path]) -> None:
    found = sorted(
        path for folder in folders for end in ("tfvars", "hcl") for path in folder.rglob(f"*.{end}")
    )
    readable = list(filter(is_readable, found))
    # An even sample, in which files repeat only if there are too few.
    paths = [readable[index * len(readable) // FILES] for index in range(FILES)]
    ours = seconds(lambda: list(map(hclx.load, paths)), 5)
    theirs = seconds(lambda: list(map(read_with_peer, paths)), 3)
    row(
        f"{FILES} files, of the {len(readable)} among {len(found)} that both read",
        ours,
        "python-hcl2",
        theirs,
    )


def compare_resources(module: Path, var_file: Path | None) -> None:
    var_files = [var_file] if var_file else []

    def ours() -> hclx.Resources:
        return hclx.Module(module, var_files=var_files).resources()

    def theirs() -> dict[str, list[object]]:
        return tfparse.load_from_path(str(module), vars_paths=[str(path.resolve()) for path in var_files])

    if missing := ours().unchecked:
        raise SystemExit(str(missing[0]))
    row(f"the {len(ours())} resources of {module.name}", seconds(ours, 9), "tfparse", seconds(theirs, 5))


def small_costs() -> None:
    source, given = 'size > 10 && name != "guest"', {"size": 20, "name": "ada"}
    program = hclx.compile(source, {"size": int, "name": str})
    functions = {"twice": lambda n: 2 * n}
    numbers = {"ns": list(range(CALLS))}
    calling, plain = (
        hclx.compile(f"length([for n in ns : {element}])", {"ns": list[int]}, functions=functions)
        for element in ("twice(n)", "n")
    )
    costs = {
        "`eval` of a small expression": seconds(lambda: [hclx.eval(source, given) for _ in range(CALLS)], 3),
        "the same, compiled": seconds(lambda: [program.eval(given) for _ in range(CALLS)], 3),
        "one call back into Python": seconds(lambda: calling.eval(numbers), 5)
        - seconds(lambda: plain.eval(numbers), 5),
    }
    print("\n| Work | Time |\n| --- | --- |")
    for name, cost in costs.items():
        print(f"| {name} | {cost / CALLS * 1e6:.1f} µs |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path, metavar="MODULE", help="the module whose resources are listed")
    parser.add_argument("folders", type=Path, nargs="+", help="where to look for .tfvars and .hcl files")
    parser.add_argument("--var-file", type=Path, help="values for the module")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", hclx.HclWarning)
    print("| Work | hclx | Peer | Its time | Ratio |\n" + "| --- " * 5 + "|")
    compare_files(arguments.folders)
    compare_resources(arguments.module, arguments.var_file)
    small_costs()


if __name__ == "__main__":
    main()
