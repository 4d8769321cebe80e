"""anywarp check"""

from __future__ import annotations

import json
import sys
import tempfile
from pathlib import Path

from anywarp.cli.arguments import Parser
from anywarp.cli.run import Invocation, run_to_end
from anywarp.errors import AnywarpError
from anywarp.findings import read_findings

# Line tables for the host, by which reports say where memory was allocated.
_HOST_LINES = ("-Xcompiler", "-g1")


def main(words: list[str]) -> int:
    parser = Parser("check", "anywarp check [--json] [compiler flags] FILE... [-- ARGS]")
    parser.add_argument(
        "--json",
        action="store_true",
        help="write the findings to stdout as JSON, and the program's output to stderr",
    )
    invocation = Invocation.parse(parser, words, "only cpu and cpu-threads can be checked")
    invocation.chosen.device = invocation.chosen.device or "cpu-threads"
    if not invocation.chosen.device.lower().startswith("cpu"):
        raise AnywarpError("kernels are checked on the CPU only; leave out --device")
    with tempfile.TemporaryDirectory(prefix="anywarp-") as spare:
        report = Path(spare, "findings")
        settings = {"ANYWARP_CHECK": "1", "ANYWARP_CHECK_REPORT": str(report)}
        environment = invocation.environment() | settings
        program, command = invocation.build(Path(spare), *_HOST_LINES)
        output = sys.stderr if invocation.chosen.json else None
        status = run_to_end(program, command, environment, output)
        findings = read_findings(report)
    errors = sum(finding["severity"] == "error" for finding in findings)
    if invocation.chosen.json:
        print(json.dumps({"errors": errors, "exit_code": status, "findings": findings}, indent=2))
    return 1 if errors else status
