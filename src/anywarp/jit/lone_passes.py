"""Runs passes by name on textual IR."""

from __future__ import annotations

import pkgutil
from dataclasses import fields
from importlib import import_module

from anywarp import passes, targets
from anywarp.errors import AnywarpError, InternalError
from anywarp.ir import llvm
from anywarp.ir.parser import parse
from anywarp.ir.printer import to_text
from anywarp.passes.base import PASSES, Pass, Runner
from anywarp.passes.specialize import parse_block_shape


def pass_names() -> list[str]:
    for package in (passes, targets):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(found.name)
    return sorted(PASSES)


def _option_value(key: str, text: str) -> object:
    if key == "block":
        return parse_block_shape(text)
    return int(text) if text.isdecimal() else text


def _make_pass(description: str) -> Pass:
    """Reads `name` or `name:key=value,key=value`."""
    name, _, settings = description.partition(":")
    if name not in pass_names():
        raise AnywarpError(f"unknown pass '{name}'; `anywarp emit --list-passes` names them")
    options = dict(each.partition("=")[::2] for each in settings.split(",") if each)
    known = [each.name for each in fields(PASSES[name])]
    if unknown := options.keys() - known:
        takes = ", ".join(known) or "none"
        raise AnywarpError(f"the pass '{name}' has no option '{unknown.pop()}'; it takes {takes}")
    return PASSES[name](**{key: _option_value(key, text) for key, text in options.items()})


def run_on_text(text: str, descriptions: list[str]) -> str:
    chosen = [_make_pass(each) for each in descriptions]
    try:
        # LLVM's spelling of the same IR is the one that the passes' text searches expect.
        module = parse(str(llvm.from_text(text)))
    except InternalError as error:
        raise AnywarpError(str(error)) from None
    Runner(verifies=True).run(module, chosen)
    return to_text(module)
