"""Turns one source file into an object, with its device code inside as a bundle."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from pathlib import Path

from anywarp import installation
from anywarp.bundle import Bundle
from anywarp.errors import ToolFailedError
from anywarp.frontend import clang, cross, elf
from anywarp.frontend.options import Language, Options, Source

_BUNDLE_SECTION, _MANAGED_SECTION = ".nv_fatbin", "anywarp_managed"
_DIAGNOSTIC_START = re.compile(rb"^(?=\S.*?:\d+:\d+: (?:warning|error|fatal error): )", re.M)
_PASS_SUMMARY = re.compile(rb"^\d+ (warning|error)s? .*generated when compiling for .*\n", re.M)


def _shared_flags(source: Source, options: Options) -> list[str]:
    flags = ["-isystem", str(installation.INCLUDE), "-Wno-unknown-warning-option"]
    flags += cross.target_flags(options)
    if source.language is not Language.C:
        # nvcc's front end and g++ both let these pass.
        flags += [f"-std={options.standard}", "-fno-strict-return", "-Wno-c++11-narrowing"]
        flags += ["-Wno-vla-cxx-extension", "-Wno-register", "-Wno-reserved-user-defined-literal"]
    if sys.stderr.isatty():
        flags.append("-fcolor-diagnostics")
    if not source.language.has_device_code:
        return [*flags, "-x", source.language.value, *options.preprocessor]
    flags += ["-x", "cuda", "-nocudainc", "-nocudalib", f"--cuda-path={os.devnull}"]
    flags += ["--cuda-gpu-arch=sm_80", "-Xclang", "-target-sdk-version=12.0", "-fgpu-defer-diag"]
    flags += ["-Xclang", "-fcuda-allow-variadic-functions", "-D__CUDA_ARCH_LIST__=800"]
    if options.fast_math:
        flags.append("-D__USE_FAST_MATH__")
    if source.language is Language.HIP:
        flags += ["-D__HIPCC__", "-D__HIP__", "-include", "hip/hip_runtime.h"]
    else:
        flags += ["-D__CUDACC__", "-include", "cuda_runtime.h"]
    return flags + options.preprocessor


def _device_command(source: Source, options: Options, output: Path) -> list[str]:
    return [
        *clang.clang_command(),
        *_shared_flags(source, options),
        *("--cuda-device-only", "--cuda-feature=+ptx80", "-emit-llvm", "-c", "-gline-tables-only"),
        # Optimisation waits for stage 2, which must first give shifts and casts a GPU's meaning.
        *("-O2", "-Xclang", "-disable-llvm-passes", "-fno-strict-float-cast-overflow"),
        *clang.FORGIVING_FLAGS,
        # With the host's size, structs that hold one are laid out alike, and Clang refuses its use.
        *("-Xclang", "-mlong-double-128"),
        "-ffp-contract=fast" if options.fuse_multiply_add else "-ffp-contract=off",
        *(["-D__HIP_DEVICE_COMPILE__=1"] if source.language is Language.HIP else []),
        *(clang.as_argument(source.path), "-o", str(output)),
    ]


def _host_command(source: Source, options: Options, output: Path) -> list[str]:
    return [
        *clang.clang_command(),
        *_shared_flags(source, options),
        *([f"-O{options.optimization}"] if options.optimization else []),
        *("-fPIC", "-fno-semantic-interposition", *options.host),
        *("-c", clang.as_argument(source.path), "-o", clang.as_argument(output)),
    ]


def _dependency_flags(listing: Path) -> list[str]:
    return ["-MD", "-MF", str(listing), "-MT", "object"]


def _read_dependencies(listing: Path) -> set[Path]:
    text = os.fsdecode(listing.read_bytes()).removeprefix("object:").replace("\\\n", " ")
    words = re.findall(r"(?:\\[ #]|\S)+", text)
    return {Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")) for word in words}


def _run_side_by_side(commands: list[list[str]], verbose: bool) -> None:
    """Runs the passes over one file, and shows a diagnostic that they share only once."""
    processes = [clang.start(command, verbose, capture=True) for command in commands]
    reports = [_PASS_SUMMARY.sub(b"", process.communicate()[1]) for process in processes]
    diagnostics = [part for report in reports for part in _DIAGNOSTIC_START.split(report)]
    sys.stderr.buffer.write(b"".join(dict.fromkeys(diagnostics)))
    sys.stderr.flush()
    if status := next((process.returncode for process in processes if process.returncode), 0):
        raise ToolFailedError("the compiler", status)


def compile_device_code(source: Source, options: Options) -> Bundle:
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        bitcode = Path(folder, "device.bc")
        _run_side_by_side([_device_command(source, options, bitcode)], options.verbose)
        return Bundle(bitcode.read_bytes(), options.relocatable)


def compile_object(source: Source, options: Options, output: Path) -> set[Path]:
    """Writes `output` only on success, and returns the files that were read."""
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        host_object, bitcode = Path(folder, "host.o"), Path(folder, "device.bc")
        commands = [_host_command(source, options, host_object)]
        if source.language.has_device_code:
            # The bundle does not exist yet, so the host pass embeds a stand-in.
            stand_in = Path(folder, "bundle")
            stand_in.write_bytes(b"pending")
            commands[0] += ["--cuda-host-only", "-ffp-contract=on", "-Xclang"]
            commands[0] += ["-fcuda-include-gpubinary", "-Xclang", str(stand_in)]
            commands.append(_device_command(source, options, bitcode))
        listings = [Path(folder, f"{index}.d") for index in range(len(commands))]
        _run_side_by_side(
            [
                command + _dependency_flags(to)
                for command, to in zip(commands, listings, strict=True)
            ],
            options.verbose,
        )
        image = bytearray(host_object.read_bytes())
        sections = elf.sections(image)
        if _BUNDLE_SECTION in sections:
            bundle = Bundle(bitcode.read_bytes(), options.relocatable, _MANAGED_SECTION in sections)
            elf.replace_contents(image, sections[_BUNDLE_SECTION], bundle.encode())
        output.write_bytes(image)
        return set().union(*map(_read_dependencies, listings))
