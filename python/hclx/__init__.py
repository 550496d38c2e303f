"""Evaluate and type-check HCL, with OpenTofu's answers.

>>> import hclx
>>> hclx.eval("[for n in numbers : n * 2]", {"numbers": [1, 2]})
[2, 4]
"""

from _hclx.native import version as __version__

from ._engine import Limits, Options
from ._expressions import Program, compile, eval, render
from ._files import format, load, loads
from ._module import Function, Module, Resource, Resources, Unchecked, Unlisted
from ._reports import Diagnostic, Error, HclWarning, Location
from ._values import Sensitive, Unknown

__all__ = [
    "Diagnostic",
    "Error",
    "Function",
    "HclWarning",
    "Limits",
    "Location",
    "Module",
    "Options",
    "Program",
    "Resource",
    "Resources",
    "Sensitive",
    "Unchecked",
    "Unknown",
    "Unlisted",
    "__version__",
    "compile",
    "eval",
    "format",
    "load",
    "loads",
    "render",
]
