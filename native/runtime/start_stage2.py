"""The script that the runtime starts. It loads the anywarp that it belongs to, whichever other one
this Python could find, and lets nothing that lies beside it hide the standard library."""

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from os.path import dirname

# This file is installed in <packages>/anywarp/_native/runtime.
packages = dirname(dirname(dirname(dirname(__file__))))
spec = PathFinder.find_spec("anywarp", [packages])
# After `pip install --editable`, the Python files are elsewhere and a plain import finds them.
if spec and spec.loader and spec.origin:
    sys.modules["anywarp"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["anywarp"])
sys.path.append(packages)
import_module("anywarp.jit.channel").serve()
