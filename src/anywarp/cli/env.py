"""anywarp env"""

from __future__ import annotations

import json
import os
import shlex

from anywarp import toolkit
from anywarp.cli.arguments import Parser


def _for_fish(name: str, value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace("'", "\\'")
    return f"set -gx {name} '{escaped}';"


def main(words: list[str]) -> int:
    parser = Parser("env", 'eval "$(anywarp env)"')
    parser.add_argument("--format", choices=("sh", "fish", "json"), default="sh")
    chosen, settings = parser.parse_args(words).format, toolkit.settings(os.environ)
    if chosen == "json":
        print(json.dumps(settings, indent=2))
        return 0
    for name, value in settings.items():
        print(_for_fish(name, value) if chosen == "fish" else f"export {name}={shlex.quote(value)}")
    return 0
