"""Random expressions. Values are `unsigned`, so that they wrap, and have no side effects."""

from random_kernels.scope import Level

_VALUES = {
    Level.BLOCK: "u u n salt bid blockIdx.x blockDim.x gridDim.x".split(),
    Level.WARP: "w warp".split(),
    Level.LANE: (
        "a a a b b c c d e q (q>>32) (int)f r.key r.low r.tag "
        "tid gid lane x y threadIdx.x threadIdx.y threadIdx.z"
    ).split(),
}
_OPERATIONS = (
    *(f"({{0}} {operator} {{1}})" for operator in "+++--**^^&|"),
    "({0} << ({1} & 31))",
    "({0} >> ({1} & 15))",
    "(unsigned)((int){0} >> ({1} & 31))",
    "({0} / ({1} % 9 + 1))",
    "(unsigned)((int){0} % (int)({1} % 200 + 1))",
    "min({0}, {1})",
    "(unsigned)max((int){0}, (int){1})",
    "__umulhi({0}, {1})",
    "(unsigned)((long long)(int){0} * (int){1} >> 20)",
    "(unsigned)__popc({0})",
    "(unsigned)__clz({0})",
    "(unsigned)(signed char){0}",
    "({0} / 7)",
    "~{0}",
)
_AFFINE_CONDITIONS = (
    "gid < n",
    "gid < n",
    "gid >= n",
    "tid < {small}",
    "tid == 0",
    "tid >= size / 2",
    "threadIdx.x < {small}",
    "threadIdx.x - 1 < blockDim.x - 2",
    "threadIdx.y == 0",
    "threadIdx.x > threadIdx.y",
    "x > 0 && y > 0 && x < width - 1",
    "x + y < {small}",
    "tid % {tiny} == 0",
    "(tid & {small}) != 0",
    "lane < {small}",
    "lane == 0",
    "(u8)(gid + 240) < {small}",
)
INDEX_TYPES = ("int", "int", "int", "unsigned", "unsigned", "size_t", "short", "long long")


class Expressions:
    def __init__(self, random):
        self.random = random
        self.pick = random.choice

    def chance(self, probability):
        return self.random.random() < probability

    def any_level(self):
        return self.pick((Level.BLOCK, Level.WARP, Level.LANE, Level.LANE, Level.LANE))

    def value(self, scope, level=Level.LANE, depth=2):
        """An expression on which the threads of `level` agree."""
        if depth == 0 or self.chance(0.25):
            return self._leaf(scope, level)
        left, right = (self.value(scope, level, depth - 1) for _ in range(2))
        if self.chance(0.1):
            return f"({self.condition(scope, level)} ? {left} : {right})"
        if self.chance(0.03):
            return f"({right} % 4 ? {left} / ({right} % 4) : 5u)"
        return self.pick(_OPERATIONS).format(left, right)

    def _leaf(self, scope, level):
        if self.chance(0.12):
            return f"{self.pick((1, 2, 3, 5, 16, 255, self.random.getrandbits(32)))}u"
        if self.chance(0.25):
            return self.load(scope, level)
        if self.chance(0.25):
            level = min(level, self.any_level())
        return f"(unsigned){self.pick(_VALUES[level] + self._counters(scope, level) * 3)}"

    def _counters(self, scope, level):
        return [name for name, its_level in scope.counters if its_level <= level]

    def offset(self, scope, level=Level.LANE):
        """An `int` from 0 to below 64."""
        return self.pick([str(self.random.randrange(40)), *self._counters(scope, level) * 2])

    def condition(self, scope, level):
        if self.chance(0.15):
            other = self.condition(scope, min(level, self.any_level()))
            return f"({self.condition(scope, level)} {self.pick(('&&', '||'))} {other})"
        if level == Level.LANE and self.chance(0.45):
            small, tiny = self.pick((self.offset(scope), 16, 32)), self.random.randint(2, 5)
            return f"({self.pick(_AFFINE_CONDITIONS).format(small=small, tiny=tiny)})"
        if level == Level.WARP and self.chance(0.4):
            return self.pick(("(tid < 32)", "(tid >= 64)", "(warp & 1)", "(tid / 32 == 1)"))
        form = self.pick(("({0} & 1)", "({0} % 3 != 0)", "({0} % 5 < 2)", "((int){0} < (int){1})"))
        return form.format(self.value(scope, level, 1), self.value(scope, level, 0))

    def load(self, scope, level):
        if level == Level.LANE and scope.readable and self.chance(0.6):
            return f"(unsigned){self.pick(scope.readable)}[{self.thread_index(scope)}]"
        if level == Level.LANE and self.chance(0.2):
            return self.private_element(scope)
        form = self.pick(
            "i32[{}] i32[{}] i32[{}] i8[{}] i16[{}] (i64[{}]>>9) (int)f32[{}] "
            "items[{}].key items[{}].low".split()
        )
        kind = self.pick(INDEX_TYPES)
        if level == Level.LANE and self.chance(0.15):
            place, step = self.pick(("gid", "tid", "x")), self.pick((1, 1, 2, 33))
            element = form.format(f"({kind}){place} - {step}")
            return f"({place} >= {step} ? (unsigned){element} : 0u)"
        return f"(unsigned){form.format(self.input_index(scope, level, kind))}"

    def input_index(self, scope, level, kind):
        """An index below 32,768, given that a grid has at most 4,096 threads."""
        offset = self.offset(scope, level)
        if self.chance(0.2):
            return f"({kind})({self.value(scope, level, 0)} % 1000)"
        if level < Level.LANE:
            base = self.pick(("bid", "n", "0") if level == Level.BLOCK else ("warp", "tid / 32"))
            return f"({kind})({base}) + {offset}"
        return self.pick(
            (
                f"({kind})gid",
                f"({kind})gid + {offset}",
                f"({kind})tid + {offset} * size / 4",
                f"({kind})gid * {self.pick((2, 3, 4, 7))} + {offset}",
                f"({kind})total - 1 - gid",
                f"({kind})y * width + x + {offset}",
                f"({kind})x * height + y",
                f"({kind})threadIdx.y * 64 + {offset}",
                f"({kind}){offset} * 16 + threadIdx.x",
                f"({kind})gid / {self.pick((2, 3, 32))}",
                f"({kind})(gid + {offset}) % n",
                f"({kind})max(gid - 2, 0)",
                f"({kind})gid ^ {self.pick((1, 5, 32))}",
                f"(u8)(gid + {offset} + 200)",
                f"(signed char)(tid + {offset} + 90) + 128",
                "(unsigned short)(gid + 65530) / 4",
                "order[gid]",
            )
        )

    def owned_index(self, scope):
        """An index that no other thread gets from the same text, and how many each may own."""
        kind, offset = self.pick(INDEX_TYPES), self.offset(scope)
        return self.pick(
            (
                (f"({kind})gid", 1),
                (f"({kind})gid", 1),
                (f"({kind})total - 1 - gid", 1),
                (f"({kind})y * width + x", 1),
                (f"({kind})x * height + y", 1),
                (f"({kind})(gid + 5) % total", 1),
                (f"({kind})gid * 2 + 1", 2),
                (f"({kind})gid * 3 + {offset} % 3", 3),
                (f"({kind})({offset} & 3) * total + gid", 4),
                (f"({kind})gid * 4 + ({self.value(scope, depth=0)} & 3)", 4),
            )
        )

    def thread_index(self, scope):
        """The index of any thread in the block."""
        offset = self.offset(scope)
        return self.pick(
            (
                "0",
                "size - 1 - tid",
                "tid > 0 ? tid - 1 : 0",
                "min(tid + 1, size - 1)",
                f"(tid + {offset}) % size",
                f"(tid ^ {offset}) % size",
                f"{offset} % size",
                f"threadIdx.y * blockDim.x + {offset} % blockDim.x",
                "threadIdx.x * blockDim.y + threadIdx.y",
                f"{self.value(scope, depth=0)} % size",
            )
        )

    def private_element(self, scope):
        if self.chance(0.4):
            return f"p[{self.offset(scope)} % 5]"
        return f"p[{self.value(scope, self.any_level(), 0)} % 5]"
