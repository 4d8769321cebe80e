"""What each CUDA name is in HIP, and the reverse, gathered from the catalog and the headers."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from anywarp import catalog, installation
from anywarp.catalog import DRIVER, RUNTIME, Entry
from anywarp.translate import tokens

# How each language's names and headers begin, whether or not we know them.
API_NAMES = {
    "cuda": re.compile(
        r"(make_)?(cuda|cu|cublas(Lt)?|cufft|curand|cusparse|cusolver|cudnn|cutensor|nvrtc|nvtx"
        r"|nvml|nccl|npp[is]?)[A-Z]\w*|curand(_\w+)?|__nv_\w+|CU[a-z]{3}\w*"
        r"|(CU|CUDA_ERROR|CUDA_[RC]|CUDART|CUBLAS|CUFFT|CURAND|CUSPARSE|CUSOLVER|NVRTC)_\w+"
        r"|CUDA_VERSION|CUDA_SUCCESS|__CUDACC_VER\w+|nvcuda"
    ),
    "hip": re.compile(
        r"(make_)?(hip|hipblas(Lt)?|hipfft|hiprand|hipsparse|hipsolver|hiprtc|roctx)[A-Z]\w*"
        r"|hiprand(_\w+)?|__hip_\w+|roc(blas|fft|rand|sparse|solver)_\w+|rocprim|rocwmma"
        r"|(HIP|HIPBLAS|HIPFFT|HIPRAND|HIPSPARSE|HIPSOLVER|HIPRTC)_\w+|__builtin_amdgcn_\w+"
    ),
}
API_HEADERS = {
    "cuda": re.compile(
        r"(cuda|cublas|cufft|curand|cusparse|cusolver|cudnn|cutensor|nv[A-Zrtm]|nccl|npp|cub/"
        r"|cooperative_groups|mma\.h|sm_\d\d_|cuComplex).*"
    ),
    "hip": re.compile(r"(hip|roc[bfprstw]|hsa/|miopen|rccl).*"),
}
_ROW = re.compile(r"(\S+|\w+\(.*?\)) ([=<>]) ?(.*)")
_DEFINE = re.compile(r"^#define (\w+) (\w+)$", re.M)
_TYPEDEF = re.compile(r"^typedef (?:struct |enum )?(\w+) ([\w, ]+);", re.M)


@dataclass(frozen=True)
class Rewrite:
    """What a call becomes. $1 stands for its first argument, and $* for the remaining ones."""

    count: int
    takes_more: bool
    text: str

    def fits(self, count: int) -> bool:
        return count > self.count if self.takes_more else count == self.count


@dataclass
class Direction:
    source: str
    target: str
    names: dict[str, str] = field(default_factory=dict)
    calls: dict[str, list[Rewrite]] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)

    def learn(self, old: str, new: str) -> None:
        """What was learnt first stays."""
        if old.startswith("<"):
            self.headers.setdefault(old[1:-1], new[1:-1])
        elif "(" in old:
            rewrite = Rewrite(len(re.findall(r"\$\d", old)), "$*" in old, new)
            self.calls.setdefault(old.partition("(")[0], []).append(rewrite)
        elif old.endswith("*"):
            for name in _starting_with(old[:-1]):
                self.names.setdefault(name, new[:-1] + name[len(old) - 1 :])
        else:
            self.names.setdefault(old, new)


@cache
def _headers() -> dict[Path, str]:
    installation.build_id()  # Says so if the headers are missing.
    # The generated ones come first: they have the preferred spellings.
    paths = sorted(installation.INCLUDE.rglob("*.h"), key=lambda p: ("generated" not in p.parts, p))
    return {path.relative_to(installation.INCLUDE): path.read_text() for path in paths}


@cache
def declared_names() -> frozenset[str]:
    """Every name in our headers, and those that their macros paste together."""
    text = "\n".join(_headers().values())
    names = tokens.words(re.sub(r"//.*", "", text))
    names |= {stem + end for stem in re.findall(r"((?:cu|hip)C\w+)##f", text) for end in ("", "f")}
    for macro, prefix in re.findall(r"(ANYWARP_\w+)\(((?:CU|HIP)_\w+)\)", text):
        if body := re.search(rf"#define {macro}\(P\)((?:\\\n|.)*)", text):
            names |= {prefix + end for end in re.findall(r"P##(\w+)", body[1])}
    return frozenset(names)


@cache
def _sorted_names() -> list[str]:
    return sorted(declared_names())


def _starting_with(stem: str) -> list[str]:
    every = _sorted_names()
    return every[bisect_left(every, stem) : bisect_left(every, stem + "~")]


def _is_hips(name: str) -> bool:
    return name.lower().removeprefix("make_").lstrip("_").startswith("hip")


def _aliases() -> Iterator[tuple[str, str]]:
    """Our HIP headers define HIP's types and constants as CUDA's."""
    for text in _headers().values():
        joined = re.sub(r"\\\n *", "", text)
        pairs = [(cuda, hip) for hip, cuda in _DEFINE.findall(joined)]
        pairs += [(c, h) for c, names in _TYPEDEF.findall(joined) for h in names.split(", ")]
        for cuda, hip in pairs:
            if _is_hips(hip) and re.match("(make_|__)?(cu|nv)|lib|[a-z]+jInfo", cuda, re.I):
                # cuBLAS's headers give each name with _v2 in it a shorter one, which people use.
                short = cuda.replace("_v2", "")
                yield from [(short, hip)] * (short in declared_names())
                yield cuda, hip


def _functions() -> Iterator[tuple[str, str]]:
    every = {name for entry in catalog.entries() for name in entry.exported_names}
    for entry in catalog.entries():
        hips = [name for name in entry.exported_names if _is_hips(name)]
        cudas = [name for name in entry.exported_names if not _is_hips(name)]
        yield from ((cuda, hip) for cuda in cudas for hip in hips)
        if not hips and entry.family is not DRIVER:
            # An entry of its own, where the two differ in a result or in a parameter's type.
            for name in cudas:
                twin = entry.family.prefixes[-1] + name.removeprefix(entry.family.prefixes[0])
                if twin in every and _is_hips(twin):
                    yield name, twin


def _driver_twins() -> Iterator[tuple[Entry, str]]:
    runtime = {
        name: e for e in catalog.entries() if e.family is RUNTIME for name in e.exported_names
    }
    for entry in (entry for entry in catalog.entries() if entry.family is DRIVER):
        name = "hip" + (entry.forwards_to or entry.name)
        if name in runtime and len(runtime[name].parameters) == len(entry.parameters):
            takes_context = any("Context" in each.name for each in entry.parameters)
            yield from [] if takes_context else [(entry, name)]


def _driver_call(entry: Entry) -> tuple[str, str]:
    """HIP's arguments and result have the runtime's types, which differ from the driver's."""
    places = [f"${number}" for number, _ in enumerate(entry.parameters, 1)]
    types = [each.declaration.rpartition(" ")[0] for each in entry.parameters]
    arguments = [
        f"({kind})({place})" if kind.startswith(("CUdeviceptr", "CUuuid")) else place
        for kind, place in zip(types, places, strict=True)
    ]
    return f"({', '.join(places)})", f"(cudaError_t)cu{entry.name}({', '.join(arguments)})"


def _learn_driver_api(to_hip: Direction, to_cuda: Direction) -> None:
    for entry, hip in _driver_twins():
        for name in entry.exported_names:
            to_hip.learn(name, hip)
        if hip not in to_cuda.names and hip not in to_cuda.calls:
            parameters, call = _driver_call(entry)
            to_cuda.learn(hip + parameters, call)
    hip_errors = {code.value: code.hip_name for code in catalog.error_codes()}
    for code in catalog.driver_error_codes():
        if code.value in hip_errors:
            to_hip.learn(code.name, hip_errors[code.value])
    attributes = {name.upper(): hip for name, hip in to_hip.names.items()}
    for name in _starting_with("CU_DEVICE_ATTRIBUTE_"):
        squeezed = name.replace("CU_DEVICE_ATTRIBUTE_", "CUDADEVATTR").replace("_", "")
        if squeezed in attributes:
            to_hip.learn(name, attributes[squeezed])


@cache
def directions() -> dict[str, Direction]:
    """By the language that each leads to."""
    to_hip, to_cuda = Direction("cuda", "hip"), Direction("hip", "cuda")
    for row in catalog.hip_differences():
        parts = _ROW.fullmatch(row)
        if parts is None:
            raise ValueError(f"hip_differences.table: cannot read the row '{row}'")
        old, sign, new = parts.groups()
        (to_cuda if sign == "<" else to_hip).learn(old, new)
        if sign == "=":
            to_cuda.learn(new, old)
    errors = [(code.name, code.hip_name) for code in catalog.error_codes()]
    for cuda, hip in (*errors, *_functions(), *_aliases()):
        to_hip.learn(cuda, hip)
        to_cuda.learn(hip, cuda)
    _learn_driver_api(to_hip, to_cuda)
    return {"hip": to_hip, "cuda": to_cuda}


_NOT_TYPES = (
    "return|else|case|do|sizeof|typedef|const|static|extern|inline|if|elif|volatile|constexpr"
)
_DECLARES = re.compile(
    rf"(\b(?!(?:{_NOT_TYPES})\b)\w+[ \t*&>]+|\bvoid\s+|\benum\b[^;{{]*\{{[^}}]*"
    # A macro that is only tested comes from the command line.
    r"|\bdefined[\s(]+)\Z"
)
_IS_DEFINED = re.compile(r"\([^;{}()]*\)\s*\{")


def own_names(stripped_texts: list[str], candidates: set[str]) -> set[str]:
    """Those of the candidates that a project seems to declare itself, such as cudaCheck."""
    unknown, own = candidates - declared_names(), set()
    for text in stripped_texts if unknown else ():
        for found in tokens.uses(text, unknown, 0, len(text)):
            before = text[max(0, found.start() - 400) : found.start()]
            names_struct = before.rstrip(" ").endswith("}") and text.startswith(";", found.end())
            if found[0] not in own and (
                names_struct or _DECLARES.search(before) or _IS_DEFINED.match(text, found.end())
            ):
                own.add(found[0])
    return own
