"""OpenCL C as a second source of bundles. See docs/opencl-c.md."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from anywarp import installation
from anywarp.errors import AnywarpError, UnsupportedError
from anywarp.frontend import clang
from anywarp.frontend.opencl import builtins
from anywarp.frontend.options import Options, Source
from anywarp.frontend.single_pass.library import Library
from anywarp.frontend.single_pass.listing import NAME, FunctionText, Listing, replace_symbols
from anywarp.frontend.single_pass.refusals import line_naming
from anywarp.ir import llvm

# The attribute of a kernel that lists its parameters that point to local memory.
LOCAL_PARAMETERS = "anywarp-local-parameters"
_DYNAMIC = "anywarp.local.parameters"
_EXTENSIONS = """cl_khr_fp16 cl_khr_fp64 __opencl_c_fp64 cl_khr_byte_addressable_store
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
    cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics
    cl_khr_int64_extended_atomics cl_khr_subgroups __opencl_c_subgroups
    __opencl_c_generic_address_space __opencl_c_program_scope_global_variables
    __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst""".split()
_TYPES = "char uchar short ushort int uint long ulong half float double".split()
_DEVICE_FLAGS = (
    *(f"--target={llvm.GENERIC_TRIPLE}", "-march=sm_80", "--cuda-feature=+ptx80", "-nogpulib"),
    *(f"--cuda-path={os.devnull}", "-isystem", str(installation.INCLUDE)),
    *("-O2", "-Xclang", "-disable-llvm-passes", "-fno-strict-float-cast-overflow"),
    *clang.FORGIVING_FLAGS,
    *("-S", "-emit-llvm"),
)
_SPACE = re.compile(r'c"[^"]*"|( addrspace\(\d\))')
_ARRAY_IN_SPACE = re.compile(
    rf"@{NAME} = (?!private).*? addrspace\((\d)\) (?:\w+ )?(?:global|constant) "
)


def command(source: Source, options: Options) -> list[str]:
    """Writes textual IR, once it is told where."""
    features = ",".join(["-all", *(f"+{each}" for each in _EXTENSIONS)])
    casts = (f"{each}{count}" for each in _TYPES for count in ("", 2, 3, 4, 8, 16))
    return [
        *(*clang.clang_command(), *_DEVICE_FLAGS, "-gline-tables-only", "-gno-key-instructions"),
        "-fno-discard-value-names",
        *("-x", "cl", "-cl-std=CL3.0", "-cl-no-stdinc", "-cl-fp32-correctly-rounded-divide-sqrt"),
        *("-Xclang", "-fdeclare-opencl-builtins", "-Xclang", f"-cl-ext={features}"),
        *("-include", str(installation.INCLUDE / "anywarp" / "opencl" / "language.h")),
        *(f"-Das_{each}(...)=__builtin_astype((__VA_ARGS__),{each})" for each in casts),
        "-ffp-contract=fast" if options.fuse_multiply_add else "-ffp-contract=off",
        *(*options.preprocessor, clang.as_argument(source.path)),
    ]


def _with_local_offsets(text: str) -> str:
    """A launch gives a pointer to local memory as an offset into its dynamic shared memory."""
    function, start = FunctionText(text), []
    positions = [i for i, each in enumerate(function.parameters) if "addrspace(3)" in each]
    for index in positions:
        name = function.parameters[index].split()[-1]
        function.parameters[index] = f"i64 %local.{index}"
        start.append(f"  {name} = getelementptr i8, ptr @{_DYNAMIC}, i64 %local.{index}")
    marked = f' "{LOCAL_PARAMETERS}"="{",".join(map(str, positions))}"'
    suffix = re.sub(r"#\d+", lambda group: group[0] + marked, function.suffix, count=1)
    label, _, body = function.body.partition("\n")
    return function.define(function.linkage, suffix, "\n".join([label, *start, body]))


def _with_plain_pointers(listing: Listing) -> None:
    """In a bundle only variables have an address space, and every pointer is generic."""
    symbols = listing.symbols
    spaces = {n: found[1] for n, text in symbols.items() if (found := _ARRAY_IN_SPACE.match(text))}
    uses = {
        name: f"addrspacecast (ptr addrspace({at}) @{name} to ptr)" for name, at in spaces.items()
    }

    def flatten(text: str) -> str:
        text = _SPACE.sub(lambda found: "" if found[1] else found[0], text)
        text = re.sub(r"(?<=[= ])addrspacecast (?=\(?ptr)", "bitcast ", text)
        return re.sub(r"(@llvm\.[a-z.]+?)(\.p\d)+", lambda m: re.sub(r"\.p\d", ".p0", m[0]), text)

    for name, text in list(symbols.items()):
        if name.startswith("llvm.") and listing.is_function(name):
            del symbols[name]
        elif listing.is_function(name):
            symbols[name] = replace_symbols(flatten(text), uses)
        else:
            found = re.match(r"(.*? = .*?)((?:global|constant) .*)", text)
            assert found
            head = found[1] if name in spaces else flatten(found[1])
            symbols[name] = head + replace_symbols(flatten(found[2]), uses)
    listing.types = {name: flatten(text) for name, text in listing.types.items()}


def _first_use(listing: Listing, symbol: str) -> str | None:
    users = (text for text in listing.symbols.values() if f"@{symbol}(" in text.partition("\n")[2])
    return next((listing.place_of(line_naming(text, symbol)) for text in users), None)


def _define_built_ins(listing: Listing, functions: Sequence[FunctionText]) -> str:
    lines = [
        "#include <anywarp/opencl/groups.h>",
        "namespace anywarp::opencl {",
        '#line 1 "built-in"',
    ]
    text = "\n".join([*lines, *map(builtins.definition, functions), "}"])
    flags = ["-x", "c++", "-std=c++20", "-DANYWARP_SINGLE_PASS", "-fconvergent-functions", "-w"]
    flags += ["-fno-exceptions", "-fsigned-char", "-ffp-contract=off", "-fno-math-errno", "-fwrapv"]
    words = [*clang.clang_command(), *_DEVICE_FLAGS, *flags, "-ftemplate-backtrace-limit=0"]
    done = subprocess.run(
        [*words, "-", "-o", "-"], input=text, capture_output=True, text=True, check=False
    )
    if not done.returncode:
        return done.stdout
    if not (found := re.search(r"^built-in:(\d+):", done.stderr, re.M)):
        raise AnywarpError(f"OpenCL C's built-in functions do not compile:\n{done.stderr}")
    symbol = functions[int(found[1]) - 1].name
    name = builtins.split_symbol(symbol)[0]
    raise UnsupportedError(
        f"the OpenCL C function {name}, with these types,", _first_use(listing, symbol)
    )


def _check_sub_groups(listing: Listing) -> None:
    for text in listing.symbols.values():
        header = text.partition("\n")[0]
        found = re.search(r"!intel_reqd_sub_group_size !(\d+)", header)
        if found and listing.node(found[1]) != "!{i32 32}":
            raise UnsupportedError("a sub-group size other than 32", listing.place_of(header))


def finish(written: Path) -> bytes:
    """The bitcode of a bundle, from what `command` wrote."""
    listing, library = Listing(written.read_bytes().decode("latin-1")), Library(fast_math=False)
    _check_sub_groups(listing)
    symbols = listing.symbols
    for name, text in list(symbols.items()):
        header = text.partition("\n")[0]
        if listing.has_body(name) and " ptx_kernel " in header and "addrspace(3)" in header:
            symbols[name] = _with_local_offsets(text)
            symbols[_DYNAMIC] = f"@{_DYNAMIC} = external addrspace(3) global [0 x i8], align 128"
    _with_plain_pointers(listing)
    for name in filter(listing.has_body, symbols):
        symbols[name] = library.pack_printf(symbols[name])
    if place := _first_use(listing, "printf"):
        raise UnsupportedError("printf of a vector", place)
    declared = [FunctionText(text) for name, text in symbols.items() if text.startswith("declare")]
    built_in = [each for each in declared if each.name.startswith("_Z")]
    for each in declared:
        if each not in built_in and (place := _first_use(listing, each.name)):
            raise UnsupportedError(f"calling {each.name}, which this file does not define,", place)
    added = (re.sub(r" #\d\b", "", text) for text in library.symbols.values())
    parts = (*listing.others, *listing.types.values(), *symbols.values(), *added)
    module = llvm.from_text("\n".join([*parts, *listing.attributes.values(), listing.metadata]))
    if built_in:
        module.link_in(llvm.from_text(_define_built_ins(listing, built_in), beside=module))
    return bytes(module.as_bitcode())
