#!/usr/bin/env python3
"""Times the hclx program beside `tofu console`, on a small and a large input, and prints a table.

Both programs read the same expression in the same folder, and must print the same answer. A time is that of
the whole process, the median of its runs.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

Files = dict[str, str]
Workload = Callable[[int], Files]

SMALL, LARGE = 1_000, 10_000
DIGEST = "sha256(jsonencode(local.result))"
WORDS = "api auth billing cache db edge index mail queue search store web".split()
TEMPLATE = "${name}:%{ for port in ports } ${port}%{ endfor }\n"
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
ENVIRONMENT["TF_CLI_CONFIG_FILE"] = os.devnull


def rows(count: int) -> list[dict[str, object]]:
    pick = random.Random(count)
    return [
        {
            "id": index,
            "name": f"{pick.choice(WORDS)}-{pick.choice(WORDS)}-{index}",
            "team": f"team{pick.randrange(40)}",
            "size": pick.randrange(1000),
            "price": pick.randrange(1, 10000) / 100,
            "enabled": pick.random() < 0.7,
            "ports": pick.sample(range(1, 9000), 3),
            "tags": {"env": pick.choice(["dev", "test", "prod"]), "app": pick.choice(WORDS)},
        }
        for index in range(count)
    ]


def over_rows(result: str, asked: str = DIGEST, blocks: str = "", files: Files | None = None) -> Workload:
    """A function from a number of rows to the files of a module. `input` is what the console reads."""
    main = f'locals {{\n  rows = jsondecode(file("rows.json"))\n  result = {result}\n}}\n{blocks}'
    if "terraform_data" in result:
        main += 'resource "terraform_data" "later" {}\n'
    fixed = {"main.tf": main, "row.tftpl": TEMPLATE, "input": asked + "\n", **(files or {})}
    return lambda count: {"rows.json": json.dumps(rows(count)), **fixed}


def many_locals(count: int) -> Files:
    pick = random.Random(count)
    lines = [
        f'v{n} = {{ n = local.v{pick.randrange(n)}.n + {n}, name = upper("v{n}") }}' for n in range(1, count)
    ]
    lines += ["v0 = { n = 0 }", "result = [" + ", ".join(f"local.v{n}" for n in range(count)) + "]"]
    return {"main.tf": "locals {\n" + "\n".join(lines) + "\n}\n", "input": DIGEST + "\n"}


def typed_variable(count: int) -> Files:
    main = """
variable "rows" {
  type = list(object({
    name = string, size = string, zone = optional(string, "a"), ports = set(number), tags = map(string)
  }))
}
locals { result = var.rows }
"""
    return {
        "main.tf": main,
        "terraform.tfvars.json": json.dumps({"rows": rows(count)}),
        "input": DIGEST + "\n",
    }


CHILD_CALL = """
module "service" {
  source   = "./service"
  for_each = { for r in slice(local.rows, 0, length(local.rows) / 10) : r.name => r }
  name     = each.key
  ports    = each.value.ports
}
"""
CHILD = """
variable "name" { type = string }
variable "ports" { type = list(number) }
output "urls" { value = [for port in var.ports : "${var.name}:${port}"] }
"""
LUA = 'provider::lua::exec("return function(r) return r.name:upper() .. #r.ports end", r)'


def workloads() -> Iterator[tuple[str, Workload, bool]]:
    """Each workload by name, and whether OpenTofu can run it."""
    yield "start-up", lambda _: {"input": "1 + 1\n"}, True
    expressions = Path(__file__).with_name("workloads.hcl").read_text() + "\n"
    for name, result in re.findall(r"^(\w+) = (.*?)\n\n", expressions, re.MULTILINE | re.DOTALL):
        yield name, over_rows(result), True
    yield "printing", over_rows("local.rows", asked="local.result"), True
    yield "locals", many_locals, True
    yield "typed variable", typed_variable, True
    yield (
        "child modules",
        over_rows("module.service", blocks=CHILD_CALL, files={"service/main.tf": CHILD}),
        True,
    )
    yield "lua", over_rows(f"[for r in local.rows : {LUA}]"), False


def measure(command: list[str], folder: Path) -> tuple[float, bytes]:
    """The median milliseconds of at least two seconds' or fifteen runs, and what the command prints."""
    times = []
    while len(times) < 15 and sum(times) < 2000:
        with open(folder / "input") as asked:
            start = time.perf_counter()
            run = subprocess.run(
                command, cwd=folder, env=ENVIRONMENT, stdin=asked, stdout=subprocess.PIPE, check=True
            )
            times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times), run.stdout


def compare(files: Files, hclx: str, tofu: str | None) -> tuple[float, float | None]:
    """hclx's time on these files, and OpenTofu's if it is given."""
    with tempfile.TemporaryDirectory() as folder:
        folder = Path(folder)
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        ours, answer = measure([hclx], folder)
        if not tofu:
            return ours, None
        subprocess.run([tofu, "get"], cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)
        theirs, expected = measure([tofu, "console"], folder)
        if answer != expected:
            sys.exit(f"the answers differ: {answer[:200]} and {expected[:200]}")
        return ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hclx", type=os.path.abspath)
    parser.add_argument("--tofu", type=os.path.abspath, help="without it, hclx is timed alone")
    parser.add_argument("--only", nargs="+", metavar="WORKLOAD")
    arguments = parser.parse_args()

    print(
        f"| Workload | hclx, {SMALL:,} rows | OpenTofu | Ratio | hclx, {LARGE:,} rows |\n"
        + "| --- " * 5
        + "|"
    )
    ratios = []
    for name, make, is_portable in workloads():
        if arguments.only and name not in arguments.only:
            continue
        small, theirs = compare(make(SMALL), arguments.hclx, is_portable and arguments.tofu)
        large, _ = compare(make(LARGE), arguments.hclx, None)
        if theirs:
            ratios.append(theirs / small)
        beside = f"{theirs:.0f} ms | {ratios[-1]:.0f}x" if theirs else "|"
        print(f"| {name} | {small:.1f} ms | {beside} | {large:.1f} ms |", flush=True)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nThe geometric mean is {mean:.0f}x, and the least {min(ratios):.0f}x.")


if __name__ == "__main__":
    main()
