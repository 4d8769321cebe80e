"""Builds each folder here into one bitcode library: build.py OUTPUT_FOLDER."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from anywarp.frontend.clang import clang_command
from anywarp.ir import llvm

HERE = Path(__file__).resolve().parent
FLAGS = [
    *(
        "--target=" + llvm.GENERIC_TRIPLE,
        "-march=sm_80",
        "--cuda-feature=+ptx80",
        "-std=c++20",
        "-O2",
        "-emit-llvm",
        "-c",
    ),
    *("-Wall", "-Wextra", "-Werror", "-Wno-unknown-cuda-version", "-nogpulib", "-ffreestanding"),
    *("-fno-exceptions", "-fno-rtti", "-fno-strict-aliasing", "-fno-math-errno"),
    # A lane may hand a shuffle a value that it never set.
    *("-Xclang", "-no-enable-noundef-analysis"),
    # Accuracy must not depend on which products a target chooses to fuse.
    "-ffp-contract=off",
    *(f"-I{HERE}", f"-I{HERE.parent / 'runtime'}", f"-I{HERE.parent / 'include'}"),
]


def compile_source(source: Path) -> bytes:
    command = [*clang_command(), *FLAGS, str(source), "-o", "-"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def build_library(sources: list[Path]) -> bytes:
    linked = None
    for source in sources:
        module = llvm.from_bitcode(compile_source(source), beside=linked)
        # LLVM's linker skips a linkonce definition that nothing has asked for yet.
        text = str(module).replace("define linkonce_odr ", "define weak_odr ")
        module = llvm.from_text(text, beside=linked)
        if linked is None:
            linked = module
        else:
            linked.link_in(module)
    assert linked is not None
    library = llvm.lift(linked)
    library.variables.pop("llvm.compiler.used", None)
    library.variables.pop("llvm.used", None)
    library.metadata = {k: v for k, v in library.metadata.items() if k[1:].isdigit()}
    for function in library.functions.values():
        function.attributes = [each for each in function.attributes if not each.startswith('"')]
        if function.linkage == "weak_odr":
            function.linkage = "linkonce_odr"
    return bytes(llvm.lower(library).as_bitcode())


def main(output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for folder in sorted(HERE.iterdir()):
        if sources := sorted(folder.glob("**/*.cpp")):
            (output / f"{folder.name}.bc").write_bytes(build_library(sources))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
