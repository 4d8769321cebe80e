"""anywarp profile"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from anywarp import messages
from anywarp.cli.arguments import Parser
from anywarp.cli.run import Invocation, run_to_end
from anywarp.errors import AnywarpError
from anywarp.profiling.events import read_profile
from anywarp.profiling.report import describe
from anywarp.profiling.trace import as_trace


def main(words: list[str]) -> int:
    usage = "anywarp profile [--device D] [--trace FILE.json] [compiler flags] FILE... [-- ARGS]"
    parser = Parser("profile", usage)
    parser.add_argument(
        "--trace",
        type=Path,
        default=Path("anywarp-trace.json"),
        metavar="FILE.json",
        help="where to write the trace for Perfetto (default: %(default)s)",
    )
    invocation = Invocation.parse(parser, words)
    trace: Path = invocation.chosen.trace
    # This also keeps a forgotten value from costing the source file that comes next.
    if trace.suffix != ".json":
        raise AnywarpError(f"the trace's name must end in .json, and is {trace}")
    if not trace.parent.is_dir():
        raise AnywarpError(f"the trace's folder {trace.parent} does not exist")
    with tempfile.TemporaryDirectory(prefix="anywarp-") as spare:
        records = Path(spare, "records")
        environment = invocation.environment() | {"ANYWARP_PROFILE": str(records)}
        status = run_to_end(*invocation.build(Path(spare)), environment)
        profile = read_profile(records)
    if not profile.events:
        messages.note("the program finished no work on a device")
        return status
    messages.note("where the time went")
    print(describe(profile), end="\n\n", file=sys.stderr)
    trace.write_text(as_trace(profile.events))
    messages.note(f"wrote {trace}; open it at https://ui.perfetto.dev")
    return status
