"""Compiles source text for NVRTC and hipRTC."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from anywarp import installation
from anywarp.bundle import Bundle
from anywarp.errors import AnywarpError
from anywarp.frontend import clang, commands, dependencies, relocatable
from anywarp.frontend.flags import parse_flags
from anywarp.frontend.options import DependencyRule, Language, Options, Source
from anywarp.ir import llvm

_DEFAULT_DEVICE = {"-default-device", "--device-as-default-execution-space"}
# NVRTC has these and nvcc has not. None changes what a kernel computes.
_IGNORED = re.compile(
    r"--?(builtin-move-forward|builtin-initializer-list|device-int128|minimal|no-source-include"
    r"|no-cache|pch|(create|use)-pch|pch-\w+|dlto|dlink-time-opt|gen-opt-lto|extensible-whole-program"
    r"|ewp|time|fdevice-time-trace|(no-)?display-error-number|(no-)?err-no|brief-diagnostics"
    r"|gpu-max-threads-per-block)(=.*)?"
)
# NVRTC includes no standard header, so sources declare these names themselves. Our headers do.
_OWN_TYPE = re.compile(
    r"\b(?:typedef\b[\w\s]*\s(?=\w+\s*;)|using\s+(?=\w+\s*=))"
    r"(u?int(?:\d+|ptr|max|_(?:fast|least)\d+)_t|ssize_t|u(?:int|long|short))\b"
)
_OWN_STD = re.compile(r"\bnamespace\s+std\s*\{")
_MACROS_OF_THE_HOST = ("INFINITY", "NAN", "M_PI")
_STANDARD_HEADER = re.compile(
    r"/usr/lib/gcc/|/usr/include/((c\+\+|[\w-]+-linux-gnu\w*|bits|sys|gnu|linux|asm[\w-]*)/|[^/]+$)"
)
_NAMED = "__anywarp_named_"


class BadOptionError(AnywarpError):
    pass


@dataclass(frozen=True)
class Request:
    text: str
    name: str
    language: Language
    folder: Path
    headers: Mapping[str, str]
    options: Sequence[str]
    expressions: Sequence[str]


@dataclass
class Outcome:
    log: str
    bundle: Bundle | None = None
    lowered_names: dict[str, str] = field(default_factory=dict)
    # If so, the same request may have another outcome later.
    read_users_files: bool = False


def _read_options(request: Request) -> Options:
    # One string may hold an option and its value, as in "-I /some path".
    split = (
        re.fullmatch(r"\s*(-[-\w]+)\s+(.+)|\s*(.*?)\s*", each, re.S) for each in request.options
    )
    words = [word for parts in split if parts for word in parts.groups() if word]
    words = [word for word in words if word not in _DEFAULT_DEVICE and not _IGNORED.fullmatch(word)]
    try:
        options = parse_flags(words, hip=request.language is Language.HIP)
    except AnywarpError as error:
        raise BadOptionError(str(error)) from None
    if options.files:
        raise BadOptionError(f"unknown option '{options.files[0]}'")
    marker = "__HIPCC_RTC__" if request.language is Language.HIP else "__CUDACC_RTC__"
    options.language_macros.append(f"-D{marker}")
    return options


def _quoted(text: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + '"'


def _whole_text(request: Request, own_types: set[str]) -> str:
    texts = [request.text, *request.headers.values()]
    lines = [f"#undef {name}" for name in sorted(own_types)]
    lines += [
        f"#undef {name}"
        for name in _MACROS_OF_THE_HOST
        if any(re.search(rf"#\s*define\s+{name}\b", text) for text in texts)
    ]
    if any(map(_OWN_STD.search, texts)):
        lines += ["namespace __anywarp_std { using namespace std; }", "#define std __anywarp_std"]
    on_device = not _DEFAULT_DEVICE.isdisjoint(request.options)
    lines += ["#pragma clang force_cuda_host_device begin"] * on_device
    lines += [f"#line 1 {_quoted(request.name)}", request.text, ""]
    lines += ["#pragma clang force_cuda_host_device end"] * on_device
    lines.append('#line 1 "name expressions"')
    lines += [
        f"__device__ const void* {_NAMED}{index} = (const void*)({expression});"
        for index, expression in enumerate(request.expressions)
    ]
    return "\n".join(lines)


def _write_headers(headers: Mapping[str, str], folder: Path) -> Path:
    """The folder in which each name leads to its header, even one that begins with `../`."""
    depth = max((Path(name).parts.count("..") for name in headers), default=0)
    search = folder.joinpath("headers", *["inner"] * depth)
    search.mkdir(parents=True)
    for name, text in headers.items():
        if Path(name).is_absolute():
            raise AnywarpError(f"the header {name} must have a relative name")
        (search / name).parent.mkdir(parents=True, exist_ok=True)
        (search / name).write_bytes(os.fsencode(text))
    return search


def _take_names(bitcode: bytes, expressions: Sequence[str]) -> tuple[bytes, dict[str, str]]:
    """Reads and removes the variables that point at what the expressions name."""
    if not expressions:
        return bitcode, {}
    text, names = str(llvm.from_bitcode(bitcode)), {}
    for index, expression in enumerate(expressions):
        variable = f"@{_NAMED}{index}"
        found = re.search(rf'^{variable} = .*?@"?([\w.$]+).*\n', text, re.M)
        if found is None:
            raise AnywarpError(f"'{expression}' is not the address of a kernel or a variable")
        names[expression] = found[1]
        text = re.sub(rf"{variable}\b", f"@{found[1]}", text.replace(found[0], ""))
    text = re.sub(r"^@llvm\.compiler\.used = .*\n", "", text, flags=re.M)
    return bytes(llvm.from_text(text).as_bitcode()), names


def compile_text(request: Request, clang_flags: Sequence[str] = ()) -> Outcome:
    options = _read_options(request)
    own_types = {
        name
        for text in (request.text, *request.headers.values())
        for name in _OWN_TYPE.findall(text)
    }
    with tempfile.TemporaryDirectory(prefix="anywarp-") as name:
        folder = Path(name)
        source, bitcode, listing = folder / "source", folder / "device.bc", folder / "listing"
        source.write_bytes(os.fsencode(_whole_text(request, own_types)))
        headers = str(_write_headers(request.headers, folder))
        # Stand-ins for standard headers come after the real ones, which ours need.
        options.preprocessor += ["-iquote", headers, "-idirafter", headers]
        options.preprocessor += ["-iquote", str(request.folder / Path(request.name).parent)]
        options.preprocessor += [f"-D{each}=__anywarp_{each}" for each in sorted(own_types)]
        command = commands.device_pass(Source(source, request.language), options)
        command += clang_flags
        command += ["-fno-color-diagnostics", f"-ffile-prefix-map={folder}=.", "-emit-llvm", "-c"]
        command += ["-o", str(bitcode), *dependencies.listing_flags(listing, DependencyRule())]
        finished = subprocess.run(
            command, cwd=request.folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        log = os.fsdecode(finished.stderr).replace(headers + "/", "")
        if finished.returncode:
            return Outcome(log)
        code = (
            relocatable.mend(bitcode.read_bytes()) if options.relocatable else bitcode.read_bytes()
        )
        read = [request.folder / path for path in dependencies.read_listing(listing)]
    code, names = _take_names(code, request.expressions)
    return Outcome(
        log,
        Bundle(code, options.relocatable),
        names,
        not all(_is_fixed(path, folder) for path in read),
    )


def _is_fixed(path: Path, workshop: Path) -> bool:
    """Whether a file is part of the request, of anywarp, of Clang or of the host's compiler."""
    compiler = Path(clang.clang_command()[0]).parent
    roots, path = (workshop, installation.INCLUDE, compiler), path.resolve()
    is_ours = any(path.is_relative_to(root.resolve()) for root in roots)
    return is_ours or bool(_STANDARD_HEADER.match(str(path)))
