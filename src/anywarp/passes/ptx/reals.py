"""Floating-point arithmetic. Values of the 16-bit types travel between steps as floats."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from anywarp.ir.types import BF16, F16, F32, F64, I32, Type
from anywarp.passes.ptx.step import REAL_RULES, Kind, Step, lowers
from anywarp.passes.ptx.terms import Term, joined, split

# In the order of the device library's enum, each with its suffix in CUDA's intrinsics.
ROUNDINGS = {"rn": "rn", "rz": "rz", "rp": "ru", "rm": "rd"}
_APPROXIMATIONS = {
    **{"sin": "__sinf", "cos": "__cosf", "lg2": "__log2f"},
    **{"ex2": "exp2f", "tanh": "tanhf", "rsqrt": "rsqrtf"},
}


def _least_normal(kind: Kind) -> float:
    return 2.0 ** {("f", 16): -14, ("f", 64): -1022}.get((kind.family, kind.lane_bits), -126)


@dataclass(frozen=True)
class Format:
    """How the lanes of one type are read and written under an instruction's modifiers."""

    step: Step
    kind: Kind
    flushes: bool = False

    @staticmethod
    def of(step: Step) -> Format:
        return Format(step, step.kind(), bool(step.take("ftz")))

    def flush(self, x: Term) -> Term:
        return (abs(x) < _least_normal(self.kind)).pick(x * 0, x) if self.flushes else x

    @property
    def lane_type(self) -> Type:
        return {"f": F16, "bf": BF16}[self.kind.family] if self.kind.is_narrow else self.kind.type

    def widen(self, bits: Term) -> Term:
        return bits.cast("bitcast", self.lane_type).cast("fpext", F32)

    def narrow(self, x: Term, rounding: str = "rn") -> Term:
        if rounding == "rn" and x.value.type == F32:
            return x.cast("fptrunc", self.lane_type).as_bits()
        arguments = x.cast("fpext", F64), list(ROUNDINGS).index(rounding)
        return self.step.own(f"narrow_{self.kind.family}16", I32, *arguments).to(16)

    def unpack(self, whole: Term) -> list[Term]:
        narrow = self.kind.is_narrow
        lanes = map(self.widen, split(whole, self.kind.lanes)) if narrow else [whole]
        return [self.flush(each) for each in lanes]

    def read(self, index: int) -> list[Term]:
        return self.unpack(self.step.read(index, self.kind))

    def pack(self, lanes: list[Term], rounding: str = "rn") -> Term:
        if self.step.take("sat"):
            lanes = [(x > 0).pick((x < 1).pick(x, 1), 0) for x in lanes]
        if self.step.take("relu"):
            lanes = [x.compare("ugt", 0).pick(x, 0) for x in lanes]
        if not self.kind.is_narrow:
            return self.flush(lanes[0])
        if self.flushes:
            lanes = [self.flush(self.widen(self.narrow(x, rounding))) for x in lanes]
        return joined([self.narrow(x, rounding) for x in lanes])

    def map(self, arity: int, operation: Callable[..., Term]) -> Term:
        inputs = zip(*(self.read(index + 1) for index in range(arity)), strict=True)
        return self.pack([operation(*each) for each in inputs])

    def compute(self, arity: int, operation: Callable[..., Term]) -> Term:
        """As `map`, but in the lanes' own type, so that the result is rounded once."""

        def natively(*inputs: Term) -> Term:
            result = operation(*(each.cast("fptrunc", self.lane_type) for each in inputs))
            return result.cast("fpext", inputs[0].value.type)

        return self.map(arity, natively)


def _directed(format_: Format, name: str, rounding: str, arity: int) -> Term:
    step, single = format_.step, format_.kind.type == F32
    step.require(not format_.kind.is_narrow)
    stem = "fma" + "f" * single if name == "fma" else "df"[single] + name
    function = f"__{stem}_{ROUNDINGS[rounding]}"
    return format_.map(arity, lambda *inputs: step.call(function, format_.kind.type, *inputs))


@lowers("add sub mul div", REAL_RULES)
def _binary(step: Step) -> Term:
    format_, rounding = Format.of(step), step.take(*ROUNDINGS)
    if rounding not in ("", "rn"):
        return _directed(format_, step.opcode, rounding, 2)
    if step.opcode == "div" and step.take("approx", "full") == "approx":
        step.require(format_.kind.type == F32)
        return format_.map(2, lambda a, b: step.call("__fdividef", F32, a, b))
    # Only an operation that names no rounding may be fused.
    flags = () if rounding or format_.kind.is_narrow else ("contract",)
    return format_.compute(2, lambda a, b: a.apply("f" + step.opcode, b, *flags))


@lowers("fma mad", REAL_RULES)
def _fused(step: Step) -> Term:
    format_, rounding = Format.of(step), step.take(*ROUNDINGS)
    if rounding not in ("", "rn"):
        return _directed(format_, "fma", rounding, 3)
    return format_.compute(3, lambda a, b, c: a.intrinsic("fma", b, c))


@lowers("rcp sqrt", REAL_RULES)
def _root(step: Step) -> Term:
    format_, rounding = Format.of(step), step.need("approx", *ROUNDINGS)
    if rounding not in ("approx", "rn"):
        return _directed(format_, step.opcode, rounding, 1)
    if step.opcode == "sqrt":
        return format_.map(1, lambda x: x.intrinsic("sqrt"))
    return format_.map(1, lambda x: x.like(1).apply("fdiv", x))


@lowers(" ".join(_APPROXIMATIONS), REAL_RULES)
def _approximate(step: Step) -> Term:
    format_, function = Format.of(step), _APPROXIMATIONS[step.opcode]
    step.need("approx")
    if format_.kind.type == F64:
        step.require(step.opcode == "rsqrt")
        return format_.map(1, lambda x: step.call("rsqrt", F64, x))
    return format_.map(1, lambda x: step.call(function, F32, x))


@lowers("abs neg", REAL_RULES)
def _sign(step: Step) -> Term:
    return Format.of(step).map(1, abs if step.opcode == "abs" else Term.__neg__)


@lowers("copysign", REAL_RULES)
def _copy_sign(step: Step) -> Term:
    return Format.of(step).map(2, lambda sign, size: size.intrinsic("copysign", sign))


@lowers("min max", REAL_RULES)
def _extreme(step: Step) -> Term:
    keeps_nan = step.take("NaN")

    def choose(a: Term, b: Term) -> Term:
        low, high = (a, b) if step.opcode == "min" else (b, a)
        is_negative = low.as_bits().with_sign(True) < 0
        wins = (low < high) | low.equals(high) & is_negative
        chosen = (wins | (a if keeps_nan else b).is_nan()).pick(a, b)
        return chosen.is_nan().pick(step.constant(-1 % 2 ** (a.bits - 1), a.bits).as_real(), chosen)

    return Format.of(step).map(2, choose)


@lowers("testp", REAL_RULES)
def _classify(step: Step) -> Term:
    kind = step.kind()
    step.require(not kind.is_narrow)
    size = abs(step.read(1, kind))
    finite, subnormal = size < float("inf"), (size > 0) & (size < _least_normal(kind))
    classes = {
        "finite": finite,
        "infinite": size.equals(float("inf")),
        "number": ~size.is_nan(),
        "notanumber": size.is_nan(),
        "normal": finite & ~subnormal,
        "subnormal": subnormal,
    }
    return classes[step.need(*classes)]
