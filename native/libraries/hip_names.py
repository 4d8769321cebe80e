"""Writes HIP's names for cuFFT, cuRAND and cuSPARSE, as a macro for each name in their headers.

Usage: hip_names.py COMPILER GENERATED_HEADERS
"""

import re
import subprocess
import sys
from pathlib import Path

INCLUDE = Path(__file__).absolute().parent.parent / "include"
HEADERS = {"fft": "cufftXt.h", "rand": "curand_kernel.h", "sparse": "cusparse.h"}


def main(compiler: str, generated: str) -> None:
    for library, header in HEADERS.items():
        # Many names are pasted together, so only the preprocessor's output has them all.
        command = [compiler, "-xc++", "-E", "-dD", "-P", f"-I{INCLUDE}", f"-I{generated}", "-"]
        text = subprocess.check_output(command, input=f"#include <{header}>", text=True)
        names = sorted(set(re.findall(rf"\b(?:cu(?={library})|CU(?={library.upper()}))\w+", text)))
        macros = (
            f"#define {'hip' if name[0] == 'c' else 'HIP'}{name[2:]} {name}\n" for name in names
        )
        Path(generated, f"anywarp/generated/hip{library}_names.h").write_text(
            f"// Generated from {header}.\n#pragma once\n\n{''.join(macros)}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
