"""One compilation of a module's source, loaded into the runtime."""

from __future__ import annotations

import re
from ctypes import c_void_p
from dataclasses import replace

from anywarp.api.c_types import CType, DebugInfo
from anywarp.api.device import Device, get_device
from anywarp.api.parameters import Parameter
from anywarp.bundle import Bundle
from anywarp.frontend.opencl import LOCAL_PARAMETERS
from anywarp.ir import llvm
from anywarp.ir.parser import parse
from anywarp.passes.arguments import argument_layout
from anywarp.passes.variables import runtime_variables
from anywarp.symbols import demangle

# Stage 1 flags that keep the types of parameters, including those that they only point to.
TYPE_FLAGS = ("-g", "--cuda-noopt-device-debug", "-Xclang", "-debug-info-kind=standalone")


def _plain_name(symbol: str) -> str:
    """`sum<float>` for a symbol that stands for `void sum<float>(float*)`."""
    text, depth = demangle(symbol).replace("(anonymous namespace)::", ""), 0
    for position, letter in enumerate(text):
        depth += (letter == "<") - (letter == ">")
        if letter == "(" and depth == 0:
            return text[:position].removeprefix("void ")
    return text


class Image:
    def __init__(self, bundle: Bundle) -> None:
        text = str(llvm.from_bitcode(bundle.bitcode))
        self._module = module = parse(text)
        self._types = DebugInfo(module.metadata)
        self.kernels = {each.name: _plain_name(each.name) for each in module.kernels()}
        self.variables = {each.name: each for each in runtime_variables(module)}
        # The rest of the pipeline needs line tables only.
        text = re.sub(r"^ +#dbg_.*\n", "", text, flags=re.M).replace("FullDebug", "LineTablesOnly")
        self._encoded = replace(bundle, bitcode=llvm.from_text(text).as_bitcode()).encode()
        self._handle = c_void_p(get_device().create("hipModuleLoadData", self._encoded))
        self._functions: dict[str, int] = {}

    def signature(self, symbol: str) -> tuple[list[Parameter], list[tuple[int, int]]]:
        """A kernel's parameters, and the offset and size of each."""
        kernel = self._module.functions[symbol]
        declared = self._types.parameters(kernel.metadata["!dbg"])
        local = (kernel.attribute(LOCAL_PARAMETERS) or "").split(",")
        parameters = [Parameter(*each, str(at) in local) for at, each in enumerate(declared)]
        return parameters, argument_layout(kernel.arguments)[0]

    def function(self, symbol: str) -> int:
        if symbol not in self._functions:
            found = get_device().create("hipModuleGetFunction", self._handle, symbol.encode())
            self._functions[symbol] = found
        return self._functions[symbol]

    def named_variables(self) -> dict[str, tuple[str, CType]]:
        """The symbol and type of each variable that the source declares outside a function."""
        return {
            name: (symbol, self._types.variable(each.metadata["!dbg"]))
            for symbol, each in self.variables.items()
            if "!dbg" in each.metadata and not symbol.startswith(("_ZZ", "__anywarp"))
            for name in [_plain_name(symbol)]
        }

    def address(self, symbol: str, device: Device) -> int:
        return device.create("hipModuleGetGlobal", None, self._handle, symbol.encode())
