"""Reads and writes the rules that tell make which files a compilation read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from anywarp.frontend.options import DependencyRule


def listing_flags(listing: Path, rule: DependencyRule) -> list[str]:
    return ["-MD" if rule.with_system_headers else "-MMD", "-MF", str(listing), "-MT", "object"]


def read_listing(listing: Path) -> set[Path]:
    text = os.fsdecode(listing.read_bytes()).removeprefix("object:").replace("\\\n", " ")
    words = re.findall(r"(?:\\[ #]|\S)+", text)
    return {Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")) for word in words}


def _escaped(path: Path) -> str:
    return re.sub(r"([ #])", r"\\\1", str(path)).replace("$", "$$")


def format_rule(rule: DependencyRule, product: Path, source: Path, read: Iterable[Path]) -> bytes:
    headers = sorted(_escaped(path) for path in read if path != source)
    targets = " ".join(rule.targets) or _escaped(product)
    text = f"{targets} : " + " \\\n    ".join([_escaped(source), *headers]) + "\n"
    if rule.with_empty_rules:
        text += "".join(f"\n{header}:\n" for header in headers)
    return os.fsencode(text)
