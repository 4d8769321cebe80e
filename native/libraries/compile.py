"""Compiles one of a library's CUDA files with the anywarp that is being built.

Usage: compile.py GENERATED_HEADERS SOURCE OBJECT. It also writes the rule OBJECT.d.
"""

import os
import sys
from pathlib import Path

from anywarp import installation

HERE = Path(__file__).absolute().parent


def main(generated: str, source: str, output: str) -> int:
    # The headers are not installed yet.
    installation.INCLUDE = HERE.parent / "include"
    from anywarp.cli import reporting_errors
    from anywarp.frontend.driver import drive
    from anywarp.frontend.flags import parse_flags

    def build() -> int:
        flags = ["-c", "-O1", "-MD", "-fvisibility=hidden", source, "-o", output]
        options = parse_flags([*flags, "-MF", f"{output}.d"])
        options.preprocessor += ["-isystem", generated, "-I", str(HERE)]
        # Messages about a kernel should not name the folder where the wheel was built.
        options.preprocessor.append(f"-ffile-prefix-map={HERE}=anywarp/libraries")
        return drive(options)

    os.makedirs(os.path.dirname(output), exist_ok=True)
    return reporting_errors(build)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
