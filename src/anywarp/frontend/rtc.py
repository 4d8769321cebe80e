"""Compiles source text for NVRTC and hipRTC."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from anywarp import installation
from anywarp.bundle import Bundle
from anywarp.errors import AnywarpError, UnsupportedError
from anywarp.frontend import clang, commands, dependencies, opencl, passes, relocatable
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
_CLASH = re.compile(r"error: redefinition of '(\w+)' as different kind of symbol")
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

    @property
    def texts(self) -> list[str]:
        return [self.text, *self.headers.values()]

    @property
    def defaults_to_device(self) -> bool:
        return not _DEFAULT_DEVICE.isdisjoint(self.options)


@dataclass
class Outcome:
    log: str
    bundle: Bundle | None = None
    lowered_names: dict[str, str] = field(default_factory=dict)
    # If so, the same request may have another outcome later.
    read_users_files: bool = False


def _words_of(request: Request) -> Iterator[str]:
    """One string may hold an option and its value, as in "-I /some path"."""
    for option in map(str.strip, request.options):
        parts = re.fullmatch(r"(-[DU]|--(?:un)?define-macro|--pre-include)[\s=]*(.+)", option, re.S)
        parts = parts or re.fullmatch(r"(-[-\w]+)\s+(.+)", option, re.S)
        yield from parts.groups() if parts else filter(None, [option])


def _read_options(request: Request) -> tuple[Options, list[str]]:
    """Gives -D, -U and -include as lines, which must follow our headers: -DT=float is usual."""
    lines, others, words = [], [], _words_of(request)
    for word in words:
        if word in ("-include", "--pre-include"):
            lines.append(f'#include "{next(words, "")}"')
        elif word in ("-U", "--undefine-macro"):
            lines.append(f"#undef {next(words, '')}")
        elif word in ("-D", "--define-macro"):
            name, has_value, value = next(words, "").partition("=")
            lines.append(f"#define {name} {value if has_value else 1}")
        elif word not in _DEFAULT_DEVICE and not _IGNORED.fullmatch(word):
            others.append(word)
    try:
        options = parse_flags(others, hip=request.language is Language.HIP)
    except AnywarpError as error:
        raise BadOptionError(str(error)) from None
    if options.files:
        raise BadOptionError(f"unknown option '{options.files[0]}'")
    marker = "__HIPCC_RTC__" if request.language is Language.HIP else "__CUDACC_RTC__"
    options.language_macros.append(f"-D{marker}")
    # This header reads NDEBUG anew each time.
    return options, [*lines, *["#include <assert.h>"] * request.language.is_cuda_or_hip]


def _prologue(request: Request, hidden: set[str], macros: list[str]) -> str:
    lines = ["#pragma clang system_header", *(f"#undef {name}" for name in sorted(hidden))]
    lines += [
        f"#undef {name}"
        for name in _MACROS_OF_THE_HOST
        if any(re.search(rf"#\s*define\s+{name}\b", text) for text in request.texts)
    ]
    if any(map(_OWN_STD.search, request.texts)):
        lines += ["namespace __anywarp_std { using namespace std; }", "#define std __anywarp_std"]
    lines += ["#pragma clang force_cuda_host_device begin"] * request.defaults_to_device
    return "\n".join([*lines, *macros, ""])


def _epilogue(request: Request) -> str:
    lines = ["#pragma clang force_cuda_host_device end"] * request.defaults_to_device
    lines += [
        f"__device__ const void* {_NAMED}{index} = (const void*)({expression});"
        for index, expression in enumerate(request.expressions)
    ]
    return "\n".join(["", "", *lines, ""])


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


def _run_clang(request: Request, hidden: set[str], flags: Sequence[str], folder: Path) -> Outcome:
    """`hidden` names what the host's headers must declare under another name."""
    options, macros = _read_options(request)
    prologue, bitcode, listing = folder / "options", folder / "device.bc", folder / "listing"
    prologue.write_bytes(os.fsencode(_prologue(request, hidden, macros)))
    source = folder / "source" / (Path(request.name).name.lstrip(".")[:100] or "program")
    source.parent.mkdir()
    source.write_bytes(os.fsencode(request.text + _epilogue(request)))
    headers = str(_write_headers(request.headers, folder))
    # Stand-ins for standard headers come after the real ones, which ours need.
    options.preprocessor += ["-iquote", headers, "-idirafter", headers]
    for each in (request.folder / Path(request.name).parent, request.folder):
        options.preprocessor += ["-iquote", str(each)]
    options.preprocessor += ["-include", str(prologue), f"-working-directory={request.folder}"]
    options.preprocessor += [f"-D{each}=__anywarp_{each}" for each in sorted(hidden)]
    command = commands.device_pass(Source(source, request.language), options)
    command += [*flags, "-fno-color-diagnostics", "-emit-llvm", "-c", "-o", str(bitcode)]
    command += [f"-ffile-prefix-map={each}/=" for each in (folder, headers)]
    command.append(f"-ffile-prefix-map={source}={request.name}")
    command += dependencies.listing_flags(listing, DependencyRule())
    status, report = passes.run_as_nvcc_would([command], options, folder, set)
    log = os.fsdecode(report).replace(f"{headers}/", "").replace(str(source), request.name)
    if status:
        return Outcome(log)
    code = bitcode.read_bytes()
    code, names = _take_names(
        relocatable.mend(code) if options.relocatable else code, request.expressions
    )
    read = dependencies.read_listing(listing)
    is_fixed = all(_is_fixed(request.folder / path, folder) for path in read)
    return Outcome(log, Bundle(code, options.relocatable), names, not is_fixed)


def _run_on_opencl(request: Request, flags: Sequence[str], folder: Path) -> Outcome:
    options, macros = _read_options(request)
    prologue, source, written = folder / "options", folder / "source" / "kernels.cl", folder / "ir"
    prologue.write_bytes(os.fsencode("\n".join([*macros, ""])))
    source.parent.mkdir()
    source.write_bytes(os.fsencode(request.text))
    headers = _write_headers(request.headers, folder)
    for each in (headers, request.folder / Path(request.name).parent, request.folder):
        options.preprocessor += ["-I", str(each)]
    options.preprocessor += [
        "-include",
        str(prologue),
        f"-ffile-prefix-map={source}={request.name}",
    ]
    command = [*opencl.command(Source(source, request.language), options), *flags]
    status, report = passes.run_with_known_flags([[*command, "-o", str(written)]], options)
    log = os.fsdecode(report).replace(f"{headers}/", "").replace(str(source), request.name)
    try:
        return Outcome(log, None if status else Bundle(opencl.finish(written)))
    except UnsupportedError as error:
        return Outcome(f"{log}{error}")


def compile_text(request: Request, clang_flags: Sequence[str] = ()) -> Outcome:
    def attempt() -> Outcome:
        with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
            if request.language is Language.OPENCL:
                return _run_on_opencl(request, clang_flags, Path(folder))
            return _run_clang(request, hidden, clang_flags, Path(folder))

    hidden = {name for text in request.texts for name in _OWN_TYPE.findall(text)}
    outcome = attempt()
    if clashes := set(_CLASH.findall(outcome.log)):
        hidden |= clashes
        return attempt()
    return outcome


def _is_fixed(path: Path, workshop: Path) -> bool:
    """Whether a file is part of the request, of anywarp, of Clang or of the host's compiler."""
    compiler = Path(clang.clang_command()[0]).parent
    roots, path = (workshop, installation.INCLUDE, compiler), path.resolve()
    is_ours = any(path.is_relative_to(root.resolve()) for root in roots)
    return is_ours or bool(_STANDARD_HEADER.match(str(path)))
