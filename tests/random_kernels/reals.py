"""Random floating-point expressions that round in only one way, and stay finite.

A product that could be fused into a sum is exact, or is written as an intrinsic.
"""

from random_kernels.expressions import Expressions

REALS = ("float", "double")
_EITHER = (
    *(f"({{0}} {operator} {{1}})" for operator in "++--"),
    "({0} * 0.5f + {1})",
    "({0} < {1} ? {0} : {1})",
    "(-{0})",
)
_OPERATIONS = {
    "float": (
        *_EITHER,
        "__fmul_rn({0}, {1})",
        "fmaf({0}, {1}, g)",
        "({0} / (fabsf({1}) + 1))",
        "sqrtf(fabsf({0}))",
        "floorf({0})",
        "rintf({0})",
    ),
    "double": (
        *_EITHER,
        "__dmul_rn({0}, {1})",
        "fma({0}, {1}, z)",
        "({0} / (fabs({1}) + 1))",
        "sqrt(fabs({0}))",
        "trunc({0})",
        "ceil({0})",
    ),
}


class Reals(Expressions):
    def real(self, scope, kind, depth=2):
        """A value of `kind`, below 1,000 in size."""
        return f"tame({self._real(scope, kind, depth)})"

    def _real(self, scope, kind, depth):
        if depth > 0 and self.chance(0.8):
            operands = [self._real(scope, kind, depth - 1) for _ in range(2)]
            return self.pick(_OPERATIONS[kind]).format(*operands)
        if self.chance(0.2):
            source = self.pick(("short", "u8", "int", "unsigned"))
            return f"(({kind})({source}){self.value(scope, self.any_level(), 0)} / 4096)"
        if self.chance(0.2):
            index = self.input_index(scope, self.any_level(), "int")
            return f"({kind})IN({self.pick(REALS)})[{index}]"
        return f"({kind}){self.pick(('g', 'g', 'z', 'z', 'f', '0.1', '3.7f', 'tid'))}"

    def real_assignment(self, scope):
        name, kind = self.pick((("g", "float"), ("g", "float"), ("z", "double")))
        value = self.real(scope, kind)
        return self.pick(
            (
                f"{name} = {value};",
                f"{name} += {value};",
                f"{name} = {name} * 0.5f - {value};",
                f"c = (int){value};",
                f"a += {value} < {name};",
            )
        )
