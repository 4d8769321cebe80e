"""Turns each library's routines.table into its declarations, its exports and HIP's names for it.

Usage: tables.py GENERATED_HEADERS BUILD_FOLDER

A table begins with `prefix`, `status` and `headers` lines. Then each row is

    NAME TYPES [FLAG...] = IMPLEMENTATION(PARAMETERS after the handle)

TYPES holds letters from SDCZH, or is `-`. In NAME, {T} and {t} are the letter, {R} is as in Scasum
and {Tr} as in Csscal. The flags are `v2` (the symbol ends so), `64` (there is also a form with
64-bit N), `wide` (pivots are 64-bit) and `own` (never forward to NVIDIA's library). Parameters are
C, with the words of _WORDS, and T, R and N for the element, its real part and an integer. The
implementation is not given a parameter marked `~`, nor an `Element`, which sets the call's type.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).absolute().parent
_NOTICE = "// Generated from native/libraries/{}/routines.table.\n"
_ELEMENTS = {
    "S": ("float", "CUDA_R_32F", "S"),
    "D": ("double", "CUDA_R_64F", "D"),
    "C": ("cuComplex", "CUDA_C_32F", "S"),
    "Z": ("cuDoubleComplex", "CUDA_C_64F", "D"),
    "H": ("__half", "CUDA_R_16F", "H"),
    "-": ("void", "CUDA_R_32F", "-"),
}
_WORDS = {
    "Op": "cublasOperation_t",
    "Fill": "cublasFillMode_t",
    "Diag": "cublasDiagType_t",
    "Side": "cublasSideMode_t",
    "Compute": "cublasComputeType_t",
    "Algo": "cublasGemmAlgo_t",
    "Type": "cudaDataType",
    "Element": "cudaDataType",
    "RealElement": "cudaDataType",
    "Stride": "long long",
    "Job": "cusolverEigMode_t",
    "Range": "cusolverEigRange_t",
    "Problem": "cusolverEigType_t",
    "Params": "cusolverDnParams_t",
}
# These are `const T*` and `const R*` to a caller, in host or device memory by the pointer mode.
_SCALARS = {"Scalar": "T", "RealScalar": "R"}
_LETTERS = {"Op": "NTC", "Fill": "LU", "Diag": "NU", "Side": "LR"}
_ROW = re.compile(r"(\S+) (\S+)(.*) = (\w+)\((.*)\)")


def _spelled(text: str, words: dict[str, str]) -> str:
    return re.sub(r"\w+", lambda word: words.get(word[0], word[0]), text)


@dataclass(frozen=True)
class Function:
    pattern: str
    letter: str
    flags: tuple[str, ...]
    suffix: str
    implementation: str
    # Each is a type and a name.
    parameters: tuple[tuple[str, str], ...]

    @property
    def name(self) -> str:
        real = _ELEMENTS[self.letter][2]
        other = real != self.letter
        return self.pattern.format(
            T=self.letter,
            t=self.letter.lower(),
            R=real + self.letter.lower() * other,
            Tr=self.letter + real.lower() * other,
        )

    @property
    def symbol(self) -> str:
        return self.name + ("_v2" if "v2" in self.flags else "") + self.suffix

    @property
    def is_wide(self) -> bool:
        return bool(self.suffix) or "wide" in self.flags

    def signature(self, handle: str, element: str = "") -> str:
        own, _, real = _ELEMENTS[self.letter]
        words = _WORDS | {"T": element or own, "R": _ELEMENTS[real][0]}
        words |= {"N": "int64_t" if self.is_wide else "int"}
        words |= {word: f"const {words[kind]}*" for word, kind in _SCALARS.items()}
        listed = (f"{_spelled(kind.lstrip('~'), words)} {name}" for kind, name in self.parameters)
        return f"({', '.join([f'{handle} handle', *listed])})"

    @property
    def passed(self) -> list[tuple[str, str]]:
        return [each for each in self.parameters if not re.match(r"~|.*Element$", each[0])]

    def prototype(self) -> str:
        listed = (f"{_erased(kind)} {name}" for kind, name in self.passed)
        return f"void {self.implementation}({', '.join(['Call& call', *listed])});\n"

    def legacy(self) -> str:
        """As cublas.h has it: no handle, letters, scalars by value and the result returned."""
        name, (own, _, real) = f"cublas{self.name}", _ELEMENTS[self.letter]
        words = {"T": own, "R": _ELEMENTS[real][0], "N": "int"}
        listed, passed, result = [], ["anywarpBlasHandle()"], ""
        for kind, parameter in self.parameters:
            if parameter == "result":
                result = words[kind[0]]
                passed.append("&result")
            elif self.implementation == "trmm" and parameter in ("C", "ldc"):
                passed.append({"C": "B", "ldc": "ldb"}[parameter])
            elif kind in _LETTERS:
                listed.append(f"char {parameter}")
                passed.append(f'({_WORDS[kind]})anywarpBlasChoice({parameter}, "{_LETTERS[kind]}")')
            else:
                is_output = self.implementation == "trmm" and parameter == "B"
                spelling = _SCALARS.get(kind, "T*" if is_output else kind)
                listed.append(f"{_spelled(spelling, words)} {parameter}")
                passed.append("&" * (kind in _SCALARS) + parameter)
        body = f"anywarpBlasNote({name}_v2({', '.join(passed)}));"
        if result:
            cleared = "memset(&result, 0, sizeof result);"
            body = "\n  ".join([f"{result} result;", cleared, body, "return result;"])
        heading = f"static __inline__ {result or 'void'} {name}({', '.join(listed)})"
        return f"#undef {name}\n{heading} {{\n  {body}\n}}\n"

    def export(self, prefix: str, status: str) -> str:
        _, element, real = _ELEMENTS[self.letter]
        types = {"T": element, "R": _ELEMENTS[real][1]}
        names = [name for _, name in self.parameters]
        ours = [
            f"call.scalar({name}, {types[_SCALARS[kind]]})"
            if kind in _SCALARS
            else f"({_erased(kind)}){name}"
            for kind, name in self.passed
        ]
        typing = "".join(f"call.take{k}({n}); " for k, n in self.parameters if "Element" in k)
        theirs = ["vendor.params" if "Params" in kind else name for kind, name in self.parameters]
        routine = re.sub(r".*\}|^X|Batched$", "", self.pattern)
        traits = (self.is_wide, "own" not in self.flags)
        symbol, signature = prefix + self.symbol, self.signature(f"{prefix}Handle_t")
        return f"""
ANYWARP_EXPORT {status} {symbol}{signature} {{
  static const Entry entry = {{"{symbol}", "{routine}", {element},
                              {", ".join(str(each).lower() for each in traits)},
                              " {" ".join(names)} "}};
  return enter(handle, entry, {"info" if "info" in names else "nullptr"},
      [&](Call& call) {{ {typing}{self.implementation}({", ".join(["call", *ours])}); }},
      [&](Vendor& vendor) {{
        using Theirs = {status}{signature};
        return ((Theirs*)vendor.function)({", ".join(["vendor.handle", *theirs])});
      }});
}}
"""


def _erased(kind: str) -> str:
    """The type that an implementation takes, which serves every element type."""
    if kind in _SCALARS:
        return "const Scalar&"
    if "*" in kind:
        return _spelled(kind, _WORDS | dict.fromkeys("TRN", "void"))
    return _spelled(kind, _WORDS | {"N": "int64_t", "int": "int64_t", "R": "double"})


def _functions(rows: list[str]) -> Iterator[Function]:
    for row in rows:
        if not (found := _ROW.fullmatch(row)):
            sys.exit(f"cannot read the row: {row}")
        pattern, letters, flags, implementation, listed = found.groups()
        parameters = tuple(each.strip().rpartition(" ")[::2] for each in listed.split(","))
        for letter in letters:
            for suffix in ("", "_64") if "64" in flags.split() else ("",):
                yield Function(
                    pattern, letter, tuple(flags.split()), suffix, implementation, parameters
                )


def _hip(name: str) -> str:
    return re.sub("^CU", "HIP", re.sub("^cu", "hip", name))


def _without_dn(macros: str) -> str:
    """hipSOLVER has a second name for each function, which a header defines where it differs."""
    header = (HERE.parent / "include/anywarp/hipsolver_differences.h").read_text()
    different = set(re.findall(r"hipsolver##L##(\w+)", header))
    found = re.findall(r"#define hipsolverDn(\w+) (\w+)\n", macros)
    return "".join(
        f"#define hipsolver{name} {meaning}\n"
        for name, meaning in found
        if name[1:] not in different and not name.endswith("_t")
    )


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def generate(table: Path, include: Path, build: Path) -> None:
    library = table.parent.name
    lines = re.sub(r"\n +", " ", re.sub(r"#.*", "", table.read_text())).splitlines()
    rows = [" ".join(line.split()) for line in lines if line.strip()]
    (prefix,), (status,), headers = (row.split()[1:] for row in rows[:3])
    functions, handle = list(_functions(rows[3:])), f"{prefix}Handle_t"
    top = _NOTICE.format(library) + "#pragma once\n\n"

    declarations, hip = top, top
    for each in functions:
        name, symbol = prefix + each.name + each.suffix, prefix + each.symbol
        declarations += f"{status} {symbol}{each.signature(handle)};\n"
        declarations += f"#define {name} {symbol}\n" * (name != symbol)
        if each.letter == "H":
            signature = each.signature(handle, "hipblasHalf")
            hip += f'{status} {_hip(name)}{signature} __asm__("{symbol}");\n'
        else:
            hip += f"#define {_hip(name)} {symbol}\n"
    written = "".join((HERE.parent / "include" / each).read_text() for each in headers)
    names = re.findall(rf"\b(?:cu{library}|CU{library.upper()})\w+\b(?!\.h)", written)
    hip += "".join(f"#define {_hip(name)} {name}\n" for name in dict.fromkeys(names))
    hip += _without_dn(hip)
    _write(include / f"anywarp/generated/cu{library}_functions.h", declarations)
    _write(include / f"anywarp/generated/hip{library}_names.h", hip)
    if legacy := [each.legacy() for each in functions if "v2" in each.flags and not each.suffix]:
        _write(include / f"anywarp/generated/cu{library}_legacy.h", top + "".join(legacy))

    prototypes = "".join(dict.fromkeys(each.prototype() for each in functions))
    namespace = f"namespace anywarp::{library}"
    top += f'#include "{library}/call.h"\n\n'
    _write(build / library / "routines.h", f"{top}{namespace} {{\n{prototypes}}}\n")
    exports = "".join(each.export(prefix, status) for each in functions)
    top = f'{_NOTICE.format(library)}#include "{library}/routines.h"\n\nusing {namespace};\n'
    _write(build / library / "exports.cpp", top + exports)


if __name__ == "__main__":
    for each in sorted(HERE.glob("*/routines.table")):
        generate(each, Path(sys.argv[1]), Path(sys.argv[2]))
