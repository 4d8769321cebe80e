"""anywarp-nvcc and anywarp-hipcc, and the toolkit folder's hipconfig."""

from __future__ import annotations

import os
import shlex
import sys

from anywarp import __version__, installation, toolkit
from anywarp.cli import reporting_errors
from anywarp.errors import AnywarpError
from anywarp.frontend.driver import drive
from anywarp.frontend.flag_syntax import split_words
from anywarp.frontend.flags import parse_flags
from anywarp.frontend.options import Goal, Options

# Build systems look for the vendors' own words in these.
_NVCC_VERSION = f"""\
anywarp {__version__}, standing in for nvcc: NVIDIA (R) Cuda compiler driver
Cuda compilation tools, release {toolkit.dotted(toolkit.CUDA_VERSION[:2])}, \
V{toolkit.dotted(toolkit.CUDA_VERSION)}"""
_HIPCC_VERSION = f"""\
HIP version: {toolkit.dotted(toolkit.HIP_VERSION)}
anywarp {__version__}, standing in for hipcc"""
_HELP = """\
usage: anywarp-{name} [options] FILE...

Takes {name}'s options, and builds a program that runs on any device that anywarp supports.

  -c, -dc, -lib, -shared   make an object, a relocatable one, a static or a shared library
  -o FILE                  name the output
  -D, -U, -I, -L, -l, -O, -g, -std, -x, -E, -M, -MD, -fopenmp
                           as for any compiler
  -Xcompiler, -Xlinker     pass options to the host's compiler or linker
  -rdc=true, -fgpu-rdc     let device code call across files
  -fsycl                   compile C++ files as SYCL
  --single-pass            read a CUDA or HIP file once, instead of once for each side
  -arch, -gencode, --offload-arch
                           accepted with any value, and change nothing

docs/building-projects.md lists the rest."""
# What sites that cannot edit a build use to add flags: the variables before and after the line.
_EXTRA_FLAGS = {
    "nvcc": (["NVCC_PREPEND_FLAGS"], ["NVCC_APPEND_FLAGS"]),
    "hipcc": ([], ["HIPCC_COMPILE_FLAGS_APPEND", "HIPCC_LINK_FLAGS_APPEND"]),
}
_HIP_FACTS = {
    "--version -v": toolkit.dotted(toolkit.HIP_VERSION),
    "--platform -P": "nvidia",
    "--compiler -c": "nvcc",
    "--runtime -r": "cuda",
    "--path -p --rocmpath -R": str(toolkit.ROOT),
    "--hipclangpath -l": str(toolkit.PROGRAMS),
    "--cpp_config -C": shlex.join(["-D__HIP_PLATFORM_NVIDIA__=1", f"-I{installation.INCLUDE}"]),
}


def _from_environment(names: list[str]) -> list[str]:
    return [word for name in names for word in split_words(os.environ.get(name, ""), name)]


def _report(options: Options) -> None:
    if options.verbose:
        print(toolkit.verbose_report(), end="", file=sys.stderr, flush=True)


def _drive(name: str) -> int:
    before, after = map(_from_environment, _EXTRA_FLAGS[name])
    if name == "nvcc" and (host_compiler := os.environ.get("NVCC_CCBIN")):
        before.insert(0, f"-ccbin={host_compiler}")
    options = parse_flags([*before, *sys.argv[1:], *after], name == "hipcc", _report)
    answers = {
        Goal.VERSION: _HIPCC_VERSION if name == "hipcc" else _NVCC_VERSION,
        Goal.HELP: _HELP.format(name=name),
        Goal.LIST_ARCHITECTURES: f"compute_{toolkit.ARCHITECTURE}",
        Goal.LIST_CODES: f"sm_{toolkit.ARCHITECTURE}",
    }
    if options.goal not in answers:
        return drive(options)
    print(answers[options.goal])
    return 0


def _describe_hip(words: list[str]) -> int:
    facts = {name: fact for names, fact in _HIP_FACTS.items() for name in names.split()}
    if words in ([], ["--full"], ["-f"]):
        for names, fact in _HIP_FACTS.items():
            print(f"{names.split()[0][2:]}: {fact}")
    elif unknown := next((word for word in words if word not in facts), None):
        raise AnywarpError(f"unknown option '{unknown}'; choose from {', '.join(facts)}")
    else:
        print(" ".join(facts[word] for word in words), end="\n" * sys.stdout.isatty())
    return 0


def nvcc() -> int:
    return reporting_errors(lambda: _drive("nvcc"))


def hipcc() -> int:
    return reporting_errors(lambda: _drive("hipcc"))


def hipconfig() -> int:
    return reporting_errors(lambda: _describe_hip(sys.argv[1:]))
