"""The command lines that compile one source file."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from pathlib import Path

from anywarp import cccl, installation, toolkit
from anywarp.errors import AnywarpError
from anywarp.frontend import clang, host_compiler
from anywarp.frontend.options import Language, Options, Source

CMAKE_PROBES = ("CMakeCUDACompilerId.cu", "CMakeHIPCompilerId.hip")
# What Clang rejects by default, though nvcc's front end and g++ let it pass.
_TOLERATED = (
    "c++11-narrowing vla-cxx-extension register reserved-user-defined-literal invalid-constexpr "
    "missing-template-arg-list-after-template-kw deprecated-literal-operator unknown-cuda-version "
    "return-mismatch"
).split()
_OPENMP_VERSION = 202011
_SYCL_VERSION = "202012L"
# What lets the host's arithmetic, and with one pass the device's too, stray from IEEE 754.
LOOSE_ARITHMETIC = re.compile(
    "-f(fast-math|unsafe-math|finite-math|associative-math|reciprocal-math|approx-func|cx-"
    "|no-signed-zeros|no-honor-|fp-model|fp-eval|denormal-fp|complex-arithmetic)"
)


def _standard(source: Source, options: Options) -> list[str]:
    given = options.standard
    if given is None or ("++" in given) == (source.language is Language.C):
        return [] if source.language is Language.C else ["-std=gnu++17"]
    if source.language is Language.SYCL and given[-2:] in ("98", "03", "0x", "11", "1y", "14"):
        return [f"-std={given[:-2]}17"]
    # Our device headers need C++14, which takes nearly every older program.
    is_too_old = source.language.has_device_code and given[-2:] in ("98", "03", "0x", "11")
    return [f"-std={given[:-2] + '14' if is_too_old else given}"]


def _identity(source: Source, options: Options) -> list[str]:
    """The macros that say which compiler this is."""
    macros = ["__HIPCC__", "__HIP__"] if source.language is Language.HIP else ["__CUDACC__"]
    macros.append(f"__CUDA_ARCH_LIST__={toolkit.ARCHITECTURE * 10}")
    if options.fast_math:
        macros.append("__USE_FAST_MATH__")
    if options.relocatable:
        macros.append("__CUDACC_RDC__")
    # CMake knows nvcc by these, but libraries that see them use built-ins that Clang lacks.
    prefix = "" if source.path.name in CMAKE_PROBES else "ANYWARP"
    if source.language is Language.CUDA:
        parts = zip(("MAJOR", "MINOR", "BUILD"), toolkit.CUDA_VERSION, strict=True)
        macros += [f"{prefix}__CUDACC_VER_{name}__={number}" for name, number in parts]
        macros.append(f"{prefix}__NVCC__")
    return [f"-D{macro}" for macro in macros] + options.language_macros


def _language_flags(source: Source, options: Options) -> list[str]:
    flags = ["-x", "cuda", "-nocudainc", "-nocudalib", f"--cuda-path={os.devnull}"]
    flags += [f"--cuda-gpu-arch=sm_{toolkit.ARCHITECTURE}", "-Xclang", "-target-sdk-version=12.0"]
    flags += ["-fgpu-defer-diag", "-Xclang", "-fcuda-allow-variadic-functions"]
    if options.relocatable:
        # Both passes must give a file's private symbols the same unique suffix.
        unit = ascii((source.path.absolute(), options.preprocessor)).encode()
        flags += ["-fgpu-rdc", "--no-offload-new-driver"]
        flags += [f"-cuid={hashlib.blake2b(unit, digest_size=8).hexdigest()}"]
    if source.language is Language.CUDA:
        flags.append("-Wnvcc-compat")
    header = "hip/hip_runtime.h" if source.language is Language.HIP else "cuda_runtime.h"
    return [*flags, *_identity(source, options), "-include", header]


def _processor_flags(options: Options) -> list[str]:
    """What the host and the device pass must both know of the processor that runs the program."""
    # The device pass would not by itself follow the host in whether char has a sign.
    is_unsigned = options.host_target or os.uname().machine != "x86_64"
    flags = ["-funsigned-char"] if is_unsigned else []
    if not options.host_target:
        return flags
    if options.openmp:
        raise AnywarpError("OpenMP is not supported with --host-target")
    from anywarp.frontend import cross  # Most compilations need not load it.

    return [*cross.header_flags(cross.Toolchain(options.host_target)), *flags]


def _clang(source: Source, options: Options) -> list[str]:
    flags = [*clang.clang_command(), *_standard(source, options), "-Wno-unknown-warning-option"]
    for folder in (
        installation.INCLUDE,
        *cccl.include_folders(),
        *host_compiler.added_include_folders(options.host_compiler),
    ):
        flags += ["-isystem", str(folder)]
    flags += _processor_flags(options)
    if header := host_compiler.openmp_header():
        flags += ["-isystem", str(installation.INCLUDE / "anywarp" / "openmp")]
        flags.append(f'-DANYWARP_OPENMP_HEADER="{header}"')
    if source.language is not Language.C:
        flags += ["-fno-strict-return", *(f"-Wno-{warning}" for warning in _TOLERATED)]
    if sys.stderr.isatty():
        flags.append("-fcolor-diagnostics")
    if source.language.is_cuda_or_hip:
        flags += _language_flags(source, options)
    elif source.language is Language.SYCL:
        flags += ["-x", "c++", f"-DSYCL_LANGUAGE_VERSION={_SYCL_VERSION}", "-DANYWARP_SINGLE_PASS"]
        flags += ["-DANYWARP_FAST_MATH"] * options.fast_math
    else:
        flags += ["-x", source.language.value]
    return [*flags, *options.preprocessor, clang.as_argument(source.path)]


def uses_clang(source: Source, options: Options) -> bool:
    return options.clang_only or bool(options.host_target) or source.language.has_device_code


def device_pass(source: Source, options: Options) -> list[str]:
    # These decide which macros are defined, and so perhaps how a shared type is laid out.
    processor = [flag for flag in options.host if flag.startswith("-march=")]
    return [
        *_clang(source, options),
        *("--cuda-device-only", "--cuda-feature=+ptx80", *processor),
        *(["-g", "--cuda-noopt-device-debug"] if options.device_debug else ["-gline-tables-only"]),
        # Optimisation waits for stage 2, which must first give shifts and casts a GPU's meaning.
        *("-O2", "-Xclang", "-disable-llvm-passes", "-fno-strict-float-cast-overflow"),
        *clang.FORGIVING_FLAGS,
        # With the host's size, structs that hold one are laid out alike, and Clang refuses its use.
        *("-Xclang", "-mlong-double-128"),
        "-ffp-contract=fast" if options.fuse_multiply_add else "-ffp-contract=off",
        *(["-D__HIP_DEVICE_COMPILE__=1"] if source.language is Language.HIP else []),
        *([f"-D_OPENMP={_OPENMP_VERSION}", "-Wno-source-uses-openmp"] if options.openmp else []),
    ]


def host_pass(source: Source, options: Options) -> list[str]:
    flags = [f"-O{options.optimization}"] if options.optimization else []
    flags += ["-fPIC", "-fno-semantic-interposition", *(["-fopenmp"] if options.openmp else [])]
    if not uses_clang(source, options):
        return [
            *(options.host_compiler, *_standard(source, options), *flags),
            *("-isystem", str(installation.INCLUDE)),
            *(f"-isystem{folder}" for folder in cccl.include_folders()),
            *(*options.preprocessor, *options.host),
            *("-x", source.language.value, clang.as_argument(source.path)),
        ]
    if source.language.is_cuda_or_hip:
        flags += ["--cuda-host-only", "-ffp-contract=on"]
    # A project that builds cleanly with nvcc has never seen Clang's warnings.
    given = [flag for flag in options.host if not flag.startswith(("-Werror", "-pedantic"))]
    return [*_clang(source, options), *flags, *given]


def wants_debug_info(options: Options) -> bool:
    levels = [
        flag for flag in options.host if re.fullmatch(r"-g(\d?|gdb\d?|dwarf.*|line-.*)", flag)
    ]
    return levels[-1:] not in ([], ["-g0"])


def _host_level(options: Options) -> str:
    return "-O" + {None: "0", "fast": "3"}.get(options.optimization, str(options.optimization))


def single_pass(source: Source, options: Options) -> list[str]:
    """The host pass, with the device pass's rules wherever the host can live with them."""
    flags: list[str] = []
    for flag in host_pass(source, options):
        if not LOOSE_ARITHMETIC.match(flag):
            flags.append(flag)
        elif flags[-1] == "-Xclang":
            flags.pop()
    # Only an optimising front end leaves all that stage 2 needs, such as the range of a bool.
    unoptimized = ["-O2", "-U__OPTIMIZE__", "-D__NO_INLINE__", "-fno-omit-frame-pointer"]
    return [
        *flags,
        *(unoptimized if _host_level(options) == "-O0" else [_host_level(options)]),
        *([] if wants_debug_info(options) else ["-gline-tables-only"]),
        # Some levels of the host's would otherwise leave their mark on the kernels.
        *("-gno-key-instructions", "-funroll-loops", "-fextend-variable-liveness=none"),
        *("-DANYWARP_SINGLE_PASS", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"),
        *("-fno-strict-float-cast-overflow", "-Xclang", "-ffloat16-excess-precision=none"),
        *clang.FORGIVING_FLAGS,
        "-ffp-contract=fast" if options.fuse_multiply_add else "-ffp-contract=off",
    ]


def assembling(text: Path, triple: str, bitcode: Path) -> list[str]:
    flags = ["-triple", triple, "-emit-llvm-bc", "-disable-llvm-passes"]
    return [str(installation.zig()), "-cc1", *flags, "-x", "ir", str(text), "-o", str(bitcode)]


def host_back_end(text: Path, options: Options, given: list[str], output: Path) -> list[str]:
    flags = [f"--target={options.host_target}"] if options.host_target else []
    flags += [_host_level(options), "-fPIC", "-fno-semantic-interposition", *given, "-w"]
    return [*clang.clang_command(), *flags, "-x", "ir", "-c", str(text), "-o", str(output)]


def embedding(bundle: Path) -> list[str]:
    return ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", str(bundle)]
