"""The native module and the `hclx` command. They are apart from `hclx` so that the command starts quickly."""

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`.
import sys

from . import native


def main() -> int:
    # Python's own handler would hold Ctrl-C back until the command has ended.
    if _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler:
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    return native.run_command(["hclx", *sys.argv[1:]])
