"""Source text, compiled."""

from __future__ import annotations

import os
import re
import shlex
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from anywarp.api.device import Device
from anywarp.api.image import TYPE_FLAGS, Image
from anywarp.api.kernels import Kernel, KernelWithLocalMemory
from anywarp.api.variables import Variables, carry_over
from anywarp.errors import AnywarpError
from anywarp.frontend.options import Language
from anywarp.frontend.rtc import BadOptionError, Request, compile_text

_LOOKS_LIKE_PATH = re.compile(r"[^\n{;]+\.(cu|cuh|cl|hip|cpp|cc|h|hpp)", re.I)
_HIP_INCLUDE = re.compile(r'#\s*include\s*[<"]hip/')


class CompileError(AnywarpError):
    """The source does not compile. The text is the compiler's."""


class Module:
    """`module[name]` is a kernel; `name` may instantiate a template, as in `reduce<float>`."""

    def __init__(self, request: Request) -> None:
        self._request, self._lock = request, threading.Lock()
        self._kernels: dict[str, Kernel] = {}
        self._image, self._symbols, log = _build(request)
        self._earlier: list[Image] = []
        self.globals = Variables(lambda: self._image)
        if log.strip():
            warnings.warn(log.rstrip(), stacklevel=3)

    def __iter__(self) -> Iterator[str]:
        """The names of the kernels that are compiled so far."""
        return iter(self._image.kernels.values())

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            with self._lock:
                symbol = self._symbol(name)
                parameters, places = self._image.signature(symbol)
            kind = KernelWithLocalMemory if any(each.is_local for each in parameters) else Kernel
            self._kernels[name] = kind(
                name, parameters, places, lambda: self._image.function(symbol)
            )
        return self._kernels[name]

    def _symbol(self, name: str) -> str:
        found = [symbol for symbol, plain in self._image.kernels.items() if name in (plain, symbol)]
        if len(found) > 1:
            raise KeyError(f"'{name}' is overloaded; use one of the symbols {found}")
        if not found and name not in self._symbols and "<" in name:
            self._instantiate(name)
        symbol = found[0] if found else self._symbols.get(name, "")
        if symbol not in self._image.kernels:
            raise KeyError(f"the module has no kernel '{name}'; it has {sorted(self)}")
        return symbol

    def _instantiate(self, name: str) -> None:
        request = replace(self._request, expressions=(*self._request.expressions, name))
        image, symbols, _ = _build(request)
        for device in Device.opened() if image.variables else ():
            carry_over(self._image, image, device)
        self._earlier.append(self._image)  # Its kernels may still be running.
        self._request, self._image, self._symbols = request, image, symbols


def _build(request: Request) -> tuple[Image, dict[str, str], str]:
    try:
        outcome = compile_text(request, TYPE_FLAGS)
    except BadOptionError as error:
        raise ValueError(str(error)) from None
    if outcome.bundle is None:
        raise CompileError(outcome.log.rstrip())
    return Image(outcome.bundle), outcome.lowered_names, outcome.log


def compile(
    source: str | os.PathLike[str],
    options: str | Sequence[str] = (),
    *,
    instantiate: Sequence[str] = (),
    headers: Mapping[str, str] | None = None,
    name: str = "source.cu",
) -> Module:
    """Compiles CUDA, HIP or OpenCL C, given as text or as a path. `options` are nvcc's.

    `instantiate` names template kernels in advance, `headers` maps include names to text, and
    `name` is what messages call source that is given as text; OpenCL C needs one in .cl.
    """
    if not isinstance(source, str) or _LOOKS_LIKE_PATH.fullmatch(source):
        name = os.fspath(source)
        source = os.fsdecode(Path(name).read_bytes())
    text = source.removeprefix("\N{BYTE ORDER MARK}")
    language = Language.HIP if name.endswith(".hip") or _HIP_INCLUDE.search(text) else Language.CUDA
    language = Language.OPENCL if name.endswith(".cl") else language
    words = shlex.split(options) if isinstance(options, str) else list(options)
    expressions = (instantiate,) if isinstance(instantiate, str) else tuple(instantiate)
    return Module(
        Request(text, name, language, Path.cwd(), dict(headers or {}), words, expressions)
    )
