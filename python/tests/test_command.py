"""The command in the wheel, and the manual."""

import doctest
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import hclx

REPOSITORY = Path(__file__).parents[2]
MANUAL = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")


def blocks(info: str) -> list[tuple[str, ...]]:
    return [found.groups() for found in re.finditer(rf"^```{info}\n(.*?)^```", MANUAL, re.M | re.S)]


def run(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(arguments, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)


def test_the_command_prints_and_exits_as_the_program_does() -> None:
    assert run("hclx", "eval", "-e", "1 + 1").stdout == "2\n"
    assert run("hclx", "--version").stdout == f"hclx {hclx.__version__}\n"
    assert run("hclx", "--nonsense").returncode == 2
    with pytest.raises(hclx.Error) as caught:
        hclx.eval("uper(1)")
    failed = run("hclx", "eval", "-e", "uper(1)")
    assert (failed.returncode, failed.stderr.strip()) == (1, str(caught.value))


def test_ctrl_c_ends_the_command() -> None:
    with subprocess.Popen(["hclx", "repl"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as repl:
        repl.stdin.write(b"1\n")
        assert repl.stdout.readline() == b"1\n"
        repl.send_signal(signal.SIGINT)
        assert repl.wait(30) == -signal.SIGINT


@pytest.mark.filterwarnings("ignore::hclx.HclWarning")
def test_the_examples_print_what_the_manual_shows() -> None:
    for name, text in blocks(r"hcl file=(\S+)"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    session = "\n".join([hclx.__doc__, *(text for (text,) in blocks("pycon"))])
    manual = doctest.DocTestParser().get_doctest(session, {"__name__": "__main__"}, "manual", None, 0)
    outcome = doctest.DocTestRunner().run(manual)
    assert outcome.attempted > 20 and not outcome.failed


@pytest.mark.parametrize(("program", "skipped"), [("hclx", "tofu"), ("tofu", "hclx")])
def test_both_programs_run_the_plugin_in_the_manual(program: str, skipped: str) -> None:
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    shutil.copytree(REPOSITORY / "examples/python-plugin", "examples/python-plugin")
    [(script,)] = blocks("sh plugin")
    done = run("sh", "-ec", re.sub(rf"^{skipped} .*", "", script, flags=re.M))
    assert done.returncode == 0 and '"hello-world"' in done.stdout, done
