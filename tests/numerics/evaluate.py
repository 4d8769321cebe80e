"""Evaluates many C++ expressions over arrays, with one program and one kernel."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from support import anywarp, succeeded

BLOCK, MOST_ARGUMENTS = 16, 4
C_TYPES = {
    "float32": "float",
    "float64": "double",
    "int32": "int",
    "uint32": "unsigned",
    "int64": "long long",
    "uint64": "unsigned long long",
    "int16": "short",
    "uint16": "unsigned short",
}


@dataclass
class Case:
    """An expression of x, y, z and w. `argument_type` overrides the type of their arrays."""

    expression: str
    arguments: list[np.ndarray]
    result: type
    argument_type: str = ""

    def code(self):
        types = [self.argument_type or C_TYPES[each.dtype.name] for each in self.arguments]
        reads = [f"auto {'xyzw'[i]} = read<{name}>(row[{i}]);" for i, name in enumerate(types)]
        return f"using T = {types[-1]}; {' '.join(reads)} return bitsOf(({self.expression}));"

    def rows(self):
        rows = np.zeros((len(self.arguments[0]), MOST_ARGUMENTS), np.uint64)
        for column, values in enumerate(self.arguments):
            rows[:, column] = values.view(f"u{values.itemsize}")
        return np.pad(rows, ((0, -len(rows) % BLOCK), (0, 0)), mode="edge")


def evaluate(cases, device, *flags, head=""):
    """The results of each case in a dict. The device may also be "host"."""
    rows = [case.rows() for case in cases.values()]
    codes = list(dict.fromkeys(case.code() for case in cases.values()))
    numbers = [codes.index(case.code()) for case in cases.values()]
    case_of_block = np.repeat(numbers, [len(each) // BLOCK for each in rows])
    arms = "".join(f"case {number}: {{ {code} }}\n" for number, code in enumerate(codes))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "head.h").write_text(head)
        (folder / "cases.h").write_text(arms)
        np.concatenate([case_of_block.astype(np.uint64), *map(np.ravel, rows)]).tofile(
            folder / "in"
        )
        flags += ("-DON_HOST",) if device == "host" else ("--device", device)
        source = Path(__file__).with_name("evaluate.cu")
        arguments = (len(case_of_block), folder / "in", folder / "out")
        succeeded(anywarp("run", *flags, "-I", folder, source, "--", *arguments))
        words = np.fromfile(folder / "out", np.uint64)
    parts = np.split(words, np.cumsum([len(each) for each in rows]))
    return {
        key: part[: len(case.arguments[0])].astype(f"u{case.result().itemsize}").view(case.result)
        for (key, case), part in zip(cases.items(), parts, strict=False)
    }


def assert_identical(case, got, expected):
    """Zeros must have the same sign, but any NaN will do."""
    expected = np.asarray(expected, got.dtype)
    bits = f"u{got.itemsize}"
    wrong = np.flatnonzero(
        (got.view(bits) != expected.view(bits)) & ((got == got) | (expected == expected))
    )
    shown = [([each[i] for each in case.arguments], got[i], expected[i]) for i in wrong[:4]]
    assert not shown, f"{case.expression}: {len(wrong)} wrong; (arguments, got, expected) {shown}"
