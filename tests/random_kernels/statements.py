"""Random statements without control flow of their own: each method returns one line."""

from random_kernels.reals import REALS, Reals
from random_kernels.scope import Level

SIZES = {"u8": 1, "short": 2, "unsigned": 4, "int": 4, "float": 4, "u64": 8, "double": 8}
_ASSIGNMENTS = (
    "a = a * 31 + {0};",
    "a ^= {0};",
    "b += {0};",
    "b = {0};",
    "c = (int){0};",
    "d += (u8){0};",
    "e = (short){0};",
    "q = q * 0x100000001b3ull + {0};",
    "q ^= (u64)((long long)q >> ({0} & 63)) << 1;",
    "q += q / ({0} | 1);",
    # Whole numbers and quarters far below 2^22: every operation is exact, fused or not.
    "f = __builtin_floorf(f * 0.5f) + (float)({0} & 255) * 0.25f;",
    "f = __builtin_fminf(__builtin_fabsf(f), 99.0f) * (float)(signed char){0} - 3.0f;",
    "f = (float)((double)(short){0} * 0.5 - (f > 2.0f ? 1.0 : -4.0));",
    "r.key += {0};",
    "r = Item{{{0}, e, d, r.weight}};",
    "r = items[{0} % 1000];",
    "{{ unsigned t = a; a = b; b = t + {0}; }}",
    "*({0} & 1 ? &a : &b) += 7;",
)


class Statements(Reals):
    def __init__(self, random, threads, whole_warps):
        super().__init__(random)
        self.threads = threads
        self.whole_warps = whole_warps
        self.output_bytes = self.sum_bytes = 0
        self._names = 0

    def fresh(self, prefix):
        self._names += 1
        return f"{prefix}{self._names}"

    def region(self, kind, count, size=None):
        """Output memory that only one statement writes."""
        start = self.output_bytes
        self.output_bytes += -(-(size or SIZES[kind]) * count // 16) * 16
        return f"OUT({start}, {kind})"

    def sums(self, kind):
        """Sixteen zeros that only one statement updates."""
        self.sum_bytes += 128
        return f"SUMS({self.sum_bytes - 128}, {kind})"

    def assignment(self, scope):
        if scope.level <= Level.WARP and self.chance(0.2):
            name, level = self.pick((("u", Level.BLOCK), ("w", Level.WARP))[scope.level :])
            return f"{name} = {name} * 5 + {self.value(scope, level)};"
        value = self.value(scope, self.pick((self.any_level(), Level.LANE)))
        if self.chance(0.15):
            return f"{self.private_element(scope)} {self.pick(('=', '+=', '^='))} {value};"
        return self.pick(_ASSIGNMENTS).format(value)

    def store(self, scope):
        kind, value = self.pick(list(SIZES)), self.value(scope, self.any_level())
        if self.chance(0.1):
            return f"if (tid == 0) {self.region(kind, self.threads)}[bid] = ({kind}){value};"
        if self.chance(0.1):
            region = self.region(kind, self.threads)
            return f"if (gid > 0) {region}[(unsigned)gid - 1] = ({kind}){value};"
        if self.chance(0.05):
            return f"{self.region(kind, self.threads + 4096)}[order[gid]] = ({kind}){value};"
        index, owned = self.owned_index(scope)
        if self.chance(0.1):
            region = self.region("u64", self.threads * owned)
            return f"((uint2*){region})[{index}] = make_uint2({value}, a);"
        operator = self.pick(("=", "+=")) if kind in ("u8", "unsigned", "u64") else "="
        return f"{self.region(kind, self.threads * owned)}[{index}] {operator} ({kind}){value};"

    def atomic(self, scope):
        """An update whose order does not matter."""
        slot = self.pick(("0", "bid & 15", "tid & 15", f"{self.value(scope, depth=0)} % 16"))
        value = self.value(scope, self.any_level(), 1)
        if self.chance(0.25):  # Sums of small whole numbers are exact.
            kind = self.pick(REALS)
            return f"atomicAdd(&{self.sums(kind)}[{slot}], ({kind})({value} & 3));"
        if self.chance(0.35):
            first, second = (f"&{self.sums('unsigned')}[{slot}]" for _ in range(2))
            choice = self.condition(scope, self.any_level())
            return self.pick(
                (
                    # Whoever gets which ticket, the same ones are given out.
                    f"atomicAdd({second}, atomicAdd({first}, 3u) * 2654435761u >> 7);",
                    f"atomicAdd({second}, atomicInc({first}, 100u));",
                    f"atomicAdd({second}, atomicCAS({first}, 0u, 1u) == 0);",
                    f"atomicSub({first}, {value});",
                    f"atomicDec({first}, 1000u);",
                    f"atomicAdd({choice} ? {first} : {second}, a);",
                )
            )
        kind = self.pick(("unsigned", "int", "u64"))
        name = self.pick(("Add", "Add", "Max", "Min", "Or", "Xor"))
        return f"atomic{name}(&{self.sums(kind)}[{slot}], ({kind}){value});"

    def barrier(self, scope):
        if self.chance(0.5):
            return "__syncthreads();"
        kind = self.pick(("count", "count", "or", "and"))
        return f"u += __syncthreads_{kind}({self.condition(scope, Level.LANE)} != 0);"

    def vote(self, scope):
        target = self.pick("aw" if scope.level <= Level.WARP else "ab")
        mask, condition = scope.mask, self.condition(scope, Level.LANE)
        return self.pick(
            (
                f"{target} += __ballot_sync({mask}, {condition});",
                f"{target} ^= __ballot_sync({mask}, {condition});",
                f"{target} += __any_sync({mask}, {condition}) != 0;",
                f"{target} += __all_sync({mask}, {condition}) != 0;",
                f"{target} += __reduce_add_sync({mask}, {self.value(scope, depth=1)});",
                f"b += __match_any_sync({mask}, {self.value(scope, depth=1)} & 3);",
                f"__syncwarp({mask});",
            )
        )

    def shuffle(self, scope):
        width = self.pick((32, 32, 32, 16, 8, 2))
        step = f"{self.offset(scope, Level.BLOCK)} % {width}"
        lane = f"(int)({self.value(scope, self.any_level(), 0)} % {width})"
        name, operand, source = self.pick(
            (
                ("shfl", lane, f"lane / {width} * {width} + {lane}"),
                ("shfl_xor", step, f"lane ^ {step}"),
                ("shfl_up", step, f"lane % {width} >= {step} ? lane - {step} : lane"),
                ("shfl_down", step, f"lane % {width} + {step} < {width} ? lane + {step} : lane"),
            )
        )
        kind, value, use = self.pick(
            (("unsigned", self.value(scope, depth=1), "a += t"),) * 3
            + (("u64", "q", "q += t"), ("float", "f", "f = t"))
        )
        call = f"{kind} t = __{name}_sync({scope.mask}, {value}, {operand}, {width});"
        if self.whole_warps and scope.level <= Level.WARP:
            return f"{{ {call} {use}; }}"
        # What comes from a lane that is not there is undefined.
        return f"{{ {call} if (__ballot_sync({scope.mask}, 1) >> ({source}) & 1) {use}; }}"
