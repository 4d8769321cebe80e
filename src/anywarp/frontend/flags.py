"""Reads nvcc's and hipcc's command lines. One table serves both."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from anywarp.errors import AnywarpError
from anywarp.frontend.options import Language, Options, Source

_SUFFIXES = {
    ".cu": Language.CUDA,
    ".hip": Language.HIP,
    ".c": Language.C,
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".C", ".c++"), Language.CXX),
}
_LANGUAGE_NAMES = {"cu": Language.CUDA, "none": None} | {each.value: each for each in Language}
_LINKER_FILE = re.compile(r".*\.(o|obj|a|so(\.\d+)*)$")
# Their functions are all in our runtime.
_VENDOR_LIBRARIES = frozenset({"cudart", "cudart_static", "cudadevrt", "cuda", "amdhip64"})


class Takes(Enum):
    NOTHING = "alone"
    VALUE = "a value after a space or ="
    ATTACHED = "a value after a space, an = or nothing"
    REST = "the rest of the word"


@dataclass
class _Reader:
    options: Options
    hip: bool
    language: Language | None = None


Action = Callable[[_Reader, str], object]


def _ignore(reader: _Reader, value: str) -> None:
    """For flags that only tune, or that choose among GPUs."""


def _set(field: str, value: object = None) -> Action:
    return lambda reader, given: setattr(reader.options, field, given if value is None else value)


def _pass_on(field: str, flag: str = "") -> Action:
    return lambda reader, value: getattr(reader.options, field).extend(filter(None, (flag, value)))


def _choose_language(reader: _Reader, name: str) -> None:
    if name not in _LANGUAGE_NAMES:
        raise AnywarpError(f"-x takes one of {', '.join(_LANGUAGE_NAMES)}, not '{name}'")
    reader.language = _LANGUAGE_NAMES[name]


def _boolean(field: str) -> Action:
    def act(reader: _Reader, value: str) -> None:
        if value not in ("true", "false"):
            raise AnywarpError(f"expected true or false, not '{value}'")
        setattr(reader.options, field, value == "true")

    return act


def _library(reader: _Reader, names: str) -> None:
    reader.options.inputs += [f"-l{n}" for n in names.split(",") if n not in _VENDOR_LIBRARIES]


def _host_flag(reader: _Reader, flag: str) -> None:
    reader.options.host.append(flag)
    if flag == "-pthread" or flag.startswith("-fsanitize"):
        reader.options.inputs.append(flag)


def _host_flags(reader: _Reader, flags: str) -> None:
    for flag in filter(None, re.split(r"[,\s]+", flags.strip('"'))):
        if flag.startswith(("-D", "-U", "-I")):
            reader.options.preprocessor.append(flag)
        else:
            _host_flag(reader, flag)


def _linker_flags(reader: _Reader, flags: str) -> None:
    reader.options.inputs.append(f"-Wl,{flags}")


_FLAGS: list[tuple[str, Takes, Action]] = [
    ("-c --compile", Takes.NOTHING, _set("compile_only", True)),
    ("-v --verbose", Takes.NOTHING, _set("verbose", True)),
    ("-V --version", Takes.NOTHING, _set("show_version", True)),
    ("-g --debug", Takes.NOTHING, _pass_on("host", "-g")),
    ("-w --disable-warnings", Takes.NOTHING, _pass_on("preprocessor", "-w")),
    ("-shared --shared", Takes.NOTHING, _pass_on("inputs", "-shared")),
    ("-pthread", Takes.NOTHING, lambda reader, _: _host_flag(reader, "-pthread")),
    ("-use_fast_math --use_fast_math -ffast-math", Takes.NOTHING, _set("fast_math", True)),
    ("-O", Takes.NOTHING, _set("optimization", "1")),
    (
        "-G --device-debug -lineinfo --generate-line-info -m64 --m64 -restrict --restrict "
        "--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda "
        "--expt-relaxed-constexpr -expt-relaxed-constexpr -munsafe-fp-atomics "
        "-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets",
        Takes.NOTHING,
        _ignore,
    ),
    (
        "-arch --gpu-architecture -code --gpu-code -gencode --generate-code --offload-arch "
        "--cuda-gpu-arch -maxrregcount --maxrregcount -Xptxas --ptxas-options",
        Takes.VALUE,
        _ignore,
    ),
    ("--host-target", Takes.VALUE, _set("host_target")),
    ("-std --std", Takes.VALUE, _set("standard")),
    ("-fmad --fmad", Takes.VALUE, _boolean("fuse_multiply_add")),
    ("-Xcompiler --compiler-options", Takes.VALUE, _host_flags),
    ("-Xlinker --linker-options", Takes.VALUE, _linker_flags),
    ("-include --pre-include", Takes.VALUE, _pass_on("preprocessor", "-include")),
    ("-isystem --system-include", Takes.VALUE, _pass_on("preprocessor", "-isystem")),
    ("-o --output-file", Takes.VALUE, lambda r, path: setattr(r.options, "output", Path(path))),
    ("-x --x", Takes.ATTACHED, _choose_language),
    ("-O --optimize", Takes.ATTACHED, _set("optimization")),
    ("-D --define-macro", Takes.ATTACHED, _pass_on("preprocessor", "-D")),
    ("-U --undefine-macro", Takes.ATTACHED, _pass_on("preprocessor", "-U")),
    ("-I --include-path", Takes.ATTACHED, _pass_on("preprocessor", "-I")),
    ("-L --library-path", Takes.ATTACHED, lambda r, path: r.options.inputs.append(f"-L{path}")),
    ("-l --library", Takes.ATTACHED, _library),
    ("-Wl,", Takes.REST, _linker_flags),
    ("-W", Takes.REST, lambda reader, rest: _host_flag(reader, f"-W{rest}")),
    ("-f", Takes.REST, lambda reader, rest: _host_flag(reader, f"-f{rest}")),
    ("-march=", Takes.REST, lambda reader, rest: _host_flag(reader, f"-march={rest}")),
]


def _match(word: str, following: Iterator[str]) -> tuple[Action, str]:
    rows = [(name, takes, action) for names, takes, action in _FLAGS for name in names.split()]
    for name, takes, action in rows:
        if word == name and takes is Takes.NOTHING:
            return action, ""
        if takes in (Takes.VALUE, Takes.ATTACHED) and word.startswith(name + "="):
            return action, word[len(name) + 1 :]
        if word == name and takes is not Takes.REST:
            if (value := next(following, None)) is None:
                raise AnywarpError(f"the option {word} needs a value")
            return action, value
    for name, takes, action in rows:
        if takes in (Takes.ATTACHED, Takes.REST) and word.startswith(name) and name[1] != "-":
            return action, word[len(name) :]
    raise AnywarpError(f"unknown option '{word}'")


def _input(reader: _Reader, word: str) -> Source | Path:
    path = Path(word)
    if not path.is_file():
        raise AnywarpError(f"{word}: " + ("is not a file" if path.exists() else "no such file"))
    if _LINKER_FILE.match(word):
        return path
    language = reader.language or _SUFFIXES.get(path.suffix)
    if language is None:
        raise AnywarpError(f"{word}: cannot tell what kind of file this is; say -x cu or -x hip")
    # hipcc takes every C++ file for HIP.
    if reader.hip and not reader.language and language is not Language.C:
        language = Language.HIP
    return Source(path, language)


def parse_flags(words: Sequence[str], hip: bool = False) -> Options:
    reader, remaining = _Reader(Options(), hip), iter(words)
    for word in remaining:
        if word.startswith("-"):
            action, value = _match(word, remaining)
            action(reader, value)
        else:
            reader.options.inputs.append(_input(reader, word))
    return reader.options
