"""What a project uses, and what supports that. It reads tokens, so the code need not compile."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from anywarp.catalog import coverage
from anywarp.translate import names, tokens
from anywarp.translate.files import Input, Text, shown
from anywarp.translate.opencl import host

_YES, _NO, _PARTLY = "yes", "no", "partly"


@dataclass(frozen=True)
class Feature:
    pattern: str
    # The CPU engines and the nvidia device have every one of these.
    amd: str = _YES
    hip: str = _YES
    cuda: str = _YES
    opencl: str = _YES


_FEATURES = {
    "kernels": Feature(r"\b__global__\b"),
    "kernel templates": Feature(r"\btemplate\s*<[^;{}]*\b__global__\b"),
    "shared memory": Feature(r"\b__shared__\b|\bHIP_DYNAMIC_SHARED\b"),
    "barriers": Feature(r"\b__syncthreads\w*"),
    "constant memory": Feature(r"\b__constant__\b"),
    "managed variables": Feature(r"\b__managed__\b", opencl=_NO),
    "atomics": Feature(r"\batomic(Add|Sub|Exch|CAS|Min|Max|And|Or|Xor|Inc|Dec)\w*\s*\("),
    "fences between blocks": Feature(r"\b__threadfence(_system)?\b", opencl=_NO),
    "warp operations": Feature(
        r"\b__(shfl\w*|ballot\w*|(any|all)(_sync)?|match_\w+|activemask|syncwarp)\s*\(",
        amd=_PARTLY, hip=_PARTLY, opencl=_PARTLY,
    ),
    "volatile shared memory": Feature(r"volatile\s+__shared__|__shared__\s+volatile", opencl=_NO),
    "textures and surfaces": Feature(r"\b(tex|surf)([123]D|Cubemap)\w*\s*[<(]", opencl=_PARTLY),
    "half precision": Feature(r"\b(__half2?|half2|__(nv|hip)_(bfloat16|fp8)\w*)\b", opencl=_NO),
    "cooperative groups": Feature(r"\bcooperative_groups\b", amd=_PARTLY, hip=_PARTLY, opencl=_NO),
    "tensor cores": Feature(r"\bwmma\b", hip=_NO, opencl=_NO),
    "inline assembly": Feature(r"\b(asm|__asm__)\b[\s\w]*\(", hip=_NO, opencl=_NO),
    "device lambdas": Feature(r"\]\s*(__host__\s+)?__device__", opencl=_NO),
    "Thrust": Feature(r"\bthrust::", hip=_PARTLY, opencl=_NO),
    "CUB": Feature(r"\b(hip)?cub::", hip=_PARTLY, opencl=_NO),
}  # fmt: skip
_LEGEND = """\
anywarp: as the code stands, on the cpu, cpu-threads and nvidia devices. amd: on that device.
to hip, to cuda, to opencl: with `anywarp translate`; `--diff` lists each line that it cannot do.
"""


def _table(head: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (head, *rows))
    return "\n".join(lines) + "\n\n" if rows else ""


def is_api(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in names.API_NAMES.values())


def _support(name: str, statuses: dict[str, str]) -> list[str]:
    to_hip, to_cuda = names.directions()["hip"], names.directions()["cuda"]
    is_hips = bool(names.API_NAMES["hip"].fullmatch(name))
    direction = to_cuda if is_hips else to_hip
    translates = _YES if name in direction.names or name in direction.calls else _NO
    rewritten = next((each.text.partition("(")[0] for each in to_cuda.calls.get(name, ())), name)
    cuda_name = to_cuda.names.get(name, rewritten or name)
    return [
        statuses.get(name, _YES if name in names.declared_names() else _NO),
        *((_YES, translates) if is_hips else (translates, _YES)),
        _YES if cuda_name in host.renames() or not is_api(cuda_name) else _NO,
    ]


def page(inputs: list[Input]) -> str:
    codes = {each.path: Text.read(each.path).code for each in inputs if each.is_source}
    stripped = {path: tokens.bare(code) for path, code in codes.items()}
    wanted = {word for text in stripped.values() for word in tokens.words(text) if is_api(word)}
    wanted -= names.own_names(list(stripped.values()), wanted)
    counts: dict[str, int] = defaultdict(int)
    first: dict[str, str] = {}
    for path, text in stripped.items():
        found = [(n, m.start()) for n, f in _FEATURES.items() for m in re.finditer(f.pattern, text)]
        text = tokens.INCLUDE.sub(lambda line: " " * len(line[0]), text)
        found += [(each[0], each.start()) for each in tokens.uses(text, wanted, 0, len(text))]
        for name, offset in found:
            counts[name] += 1
            if name not in first:
                first[name] = f"{shown(path)}:{tokens.line_of(codes[path], offset)}"
    words = {"works": _YES, "hint": _YES, "absent": _NO}
    statuses = {name: words[each.value] for name, each in coverage.status_by_name().items()}
    features = [
        [name, str(counts[name]), _YES, each.amd, each.hip, each.cuda, each.opencl, first[name]]
        for name, each in _FEATURES.items()
        if name in first
    ]
    api = [
        [name, str(counts[name]), *_support(name, statuses), first[name]]
        for name in sorted(first.keys() - _FEATURES.keys())
    ]
    targets = ["to hip", "to cuda", "to opencl", "First use"]
    lines = sum(len(code.splitlines()) for code in codes.values())
    return (
        f"Files: {len(codes)}. Lines: {lines}.\n\n"
        + _table(["Feature", "Uses", "anywarp", "amd", *targets], features)
        + _table(["API", "Uses", "anywarp", *targets], api)
        + _LEGEND
    )
