"""For each parser: well-formed samples, and a function that gives it one input.

That function runs in an empty folder. It may raise AnywarpError, and nothing else.
"""

import ctypes
import os
import re
import struct
import zlib
from contextlib import suppress
from pathlib import Path

from anywarp import bundle, installation
from anywarp.errors import AnywarpError
from anywarp.frontend.flags import parse_flags
from anywarp.ir import llvm
from anywarp.ir.parser import parse
from anywarp.ir.printer import to_text
from anywarp.ir.types import I32
from anywarp.passes import mailbox
from anywarp.passes.ptx import LowerInlinePtx
from anywarp.translate import files, rename, report
from support import ROOT, TESTS, execute, succeeded


def _read(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(TESTS.glob(pattern))]


class Ir:
    def __init__(self):
        texts = _read("ir/*.ll", "passes/*.ll")
        self.samples = [re.sub(rb"(?m)^\s*;.*\n", b"", text) for text in texts]

    def feed(self, data):
        for function in parse(data.decode(errors="replace")).definitions():
            list(function.instructions())


class Ptx:
    """What is not refused must become IR that LLVM accepts."""

    # The operands of the statements in ptx_integers.cu, and then some reals.
    OPERANDS = ("i32",) * 3 + ("i64",) * 3 + ("i16",) * 2 + ("float", "double", "ptr")

    def __init__(self):
        texts = b"".join(_read("conformance/advanced/ptx_*.cu", "language/ptx.cu"))
        found = re.findall(rb'"([^"\n]*%\d[^"\n]*;[^"\n]*)"', texts.replace(b"\\n", b" "))
        self.samples = sorted({re.sub(rb"%(?=\d)", b"$", text) for text in found})

    def feed(self, data):
        text = "".join(f"\\{byte:02X}" for byte in data)
        result = ("i32", "i64", "i16", "float", "double")[len(data) % 5]
        values = ", ".join(f"{kind} %a{index}" for index, kind in enumerate(self.OPERANDS))
        module = parse(
            f"define {result} @f({values}) {{\n"
            f'%r = call {result} asm sideeffect "{text}", "=r,r,r,r,l,l,l,h,h,f,d,l"({values})\n'
            f"ret {result} %r\n}}"
        )
        LowerInlinePtx().apply(module)
        llvm.from_text(lowered := to_text(module))
        refusals = re.findall(r'"anywarp-refused"="(\w+)"', lowered)
        return bytes.fromhex("".join(refusals)).decode()


class Bundles:
    """The runtime must refuse what the compiler's reader refuses."""

    def __init__(self):
        self.samples = [bundle.Bundle(b"BC " * n, bool(n % 2)).encode() for n in (0, 1, 20)]
        self.runtime = ctypes.CDLL(str(installation.RUNTIME))
        assert self.runtime.cudaFree(None) == 0

    def feed(self, data):
        checked = bundle.HEADER_BYTES - 4
        if len(data) % 2:  # Otherwise nearly all would end at the header's checksum.
            data = (
                data[:checked] + struct.pack("<I", zlib.crc32(data[:checked])) + data[checked + 4 :]
            )
        with suppress(AnywarpError):
            list(bundle.bundles_in(data))
        try:
            bundle.Bundle.decode(data)
        except AnywarpError:
            for form in (data, b"// anywarp bundle " + data.hex().encode()):
                Path("module").write_bytes(form)
                code = self.runtime.hipModuleLoad(ctypes.byref(ctypes.c_void_p()), b"module")
                assert code in (200, 222, 801), code
            raise


class Flags:
    def __init__(self):
        table = (ROOT / "src/anywarp/frontend/flags.py").read_bytes()
        rows = re.findall(rb'\n    \("([^"]+)"', table)
        flags = [b"-" * (name[:1] != b"-") + name for row in rows for name in row.split()]
        values = b"""true 3 cu a.cu a,b 'x y' "-O2,-g" M=f(1,2) -Wl,a,b @more""".split()
        self.samples = [
            b"%s %s=%s a.cu %s %s" % (flags[i - 1], flag, values[i % 11], flag, values[i % 7])
            for i, flag in enumerate(flags)
        ]
        Path("a.cu").touch()
        Path("more").write_text("-c -Xcompiler '-O2 -g' -DA=\\\"b\\\"")

    def feed(self, data):
        # No path leads out of the folder.
        Path("flags").write_bytes(data := data.replace(b"/", b"_"))
        words = os.fsdecode(data.replace(b"\0", b"")).split(" ")
        for line, hip in ((words, False), (words, True), (["@flags"], False)):
            with suppress(AnywarpError, OSError):
                parse_flags(line, hip)


class Printf:
    """The compiler and the runtime must agree on the arguments that a format takes."""

    def __init__(self):
        self.samples = [
            b"%d %5.2f %s\n",
            b"%-*.*s|%%|%c%p",
            b"%#010llx %+hhd % zu %Le",
            b"%.3s %*d %.*g %lu",
            b"%10.4s%ls%n%1$d",
        ]
        source = TESTS / "fuzz" / "printf_host.cpp"
        build = ["g++", "-std=c++17", "-shared", "-fPIC", f"-I{ROOT}/native/runtime", source]
        succeeded(execute([*build, "-o", "printf.so"]))
        self.arguments_used = ctypes.CDLL("./printf.so").argumentsUsed
        self.text = ctypes.create_string_buffer(b"text")

    def feed(self, data):
        format_ = data.partition(b"\0")[0]
        fields = mailbox._fields(format_)
        packed = bytearray(8 * len(fields))
        for field in fields:
            number = (3, -3, 2**31 - 1, -(2**31))[len(data) % 4] if field.type == I32 else 2**62
            value = ctypes.addressof(self.text) if field.is_text else number
            struct.pack_into("<i" if field.type == I32 else "<q", packed, field.offset, value)
        assert self.arguments_used(format_, bytes(packed)) == len(fields)


class Tokens:
    def __init__(self):
        texts = _read("translation/project/*.c*", "runtime/[lms]*.hip", "runtime/driver_*.cu")
        self.samples = [
            b"".join(lines[start : start + 12])
            for lines in (text.splitlines(keepends=True) for text in texts)
            for start in range(0, len(lines) - 1, 12)
        ]

    def feed(self, data):
        Path("a.cu").write_bytes(data)
        inputs = files.find_inputs([Path("a.cu")], None)
        for target in ("hip", "cuda"):
            rename.translate(inputs, target)
        report.page(inputs)


PARSERS = {each.__name__.lower(): each for each in (Ir, Ptx, Bundles, Flags, Printf, Tokens)}
