"""Random control flow, and whole kernels and programs."""

from dataclasses import replace
from math import prod
from pathlib import Path
from random import Random

from random_kernels.records import Records
from random_kernels.scope import Level, Scope

_USUAL_BLOCKS = ((32,), (64,), (64,), (128,), (256,), (256,), (16, 16), (8, 8), (32, 8))
_ODD_BLOCKS = (
    *((1,), (7,), (31,), (33,), (48,), (96,), (100,), (257,), (1024,)),
    *((5, 3), (1, 40), (17, 9), (24, 4), (64, 2), (2, 32), (3, 5, 7), (4, 4, 4), (8, 2, 6)),
)
_GRIDS = ((1,), (2,), (3,), (4,), (2, 2), (1, 3))
_VARIABLES = (
    "unsigned u = salt + bid, w = salt * (warp + 1); int c = x - y; u8 d = tid; short e = -gid;",
    "u64 q = i64[gid]; float f = f32[gid]; Item r = {salt, 3, 4, 1}; unsigned p[5] = {a, 1, u};",
    "float g = f + 0.3f; double z = 0.7 - lane;",
)
_DIGEST = (
    "q + bits(z) + (bits(g) + a + 3 * b + 5u * c + 7u * d + 11u * e + 13 * u + 17 * w"
    " + 19u * (int)(f * 4) + 23 * r.key + 29u * r.low + r.tag"
    " + p[0] + 3 * p[1] + 5 * p[2] + 7 * p[3] + 9 * p[4])"
)
_DEEPEST = 4


def _braced(head, body, tail="}"):
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in body), tail]


class Kernel(Records):
    """One seed's kernel. Methods that write control flow return lists of lines."""

    def __init__(self, seed):
        random = Random(seed)
        self.seed = seed
        self.block = random.choice(_USUAL_BLOCKS if random.random() < 0.6 else _ODD_BLOCKS)
        self.grid = random.choice(_GRIDS)
        size = prod(self.block)
        self.returns_early = random.random() < 0.35
        whole_warps = size % 32 == 0 and not self.returns_early
        super().__init__(random, size * prod(self.grid), size, whole_warps)
        # Most real kernels lack one or both, and are compiled differently for it.
        self.has_barriers, self.has_warp_operations = self.chance(0.5), self.chance(0.4)
        self.has_records, self.has_reals = self.chance(0.65), self.chance(0.5)
        self.n = random.randint(self.threads // 2 + 1, self.threads)
        self.prologue, self.helper, self.in_kernel = [], None, False
        self.budget = 0
        self.lines = (self._helper_function() if self.chance(0.25) else []) + self._kernel()

    def case(self):
        grid, block = (f"dim3({', '.join(map(str, shape))})" for shape in (self.grid, self.block))
        sizes = f"{self.n}, {self.output_bytes}, {self.sum_bytes}"
        return f"{{{self.seed}, k{self.seed}, {grid}, {block}, {sizes}}},"

    def _function_body(self, scope, budget):
        self.budget, lines = budget, []
        while self.budget > 0:
            lines += self._statement(scope)
        return lines

    def _helper_function(self):
        scope = Scope(self.pick((Level.WARP, Level.LANE)), depth=2).with_exits("return b + 1;")
        body = self._function_body(scope, 3)
        self.helper = scope.level
        qualifier = self.pick(("", "__noinline__ ", "__forceinline__ "))
        head = f"__device__ {qualifier}unsigned h{self.seed}(PARAMETERS, unsigned a, unsigned& b)"
        return _braced(head, ["PLACE;", *_VARIABLES, *body, "return DIGEST;"])

    def _kernel(self):
        self.in_kernel = True
        self.finish = f"{self.region('u64', self.threads)}[gid] = DIGEST;"
        exits = ((f"{{ {self.finish} return; }}", Level.LANE), ("return;", Level.LANE))
        scope = Scope(Level.BLOCK, exits=exits if self.returns_early else ())
        body = ["if (gid >= n) return;"] if self.returns_early and self.chance(0.3) else []
        body += self._function_body(scope, self.random.randint(7, 14) - 3 * bool(self.helper))
        if self.prologue:
            self.prologue.append("__syncthreads();")
        start = ["PLACE; unsigned a = i32[gid], b = gid;", *_VARIABLES, *self.shared]
        lines = [*start, *self.shared_setup, *self.prologue, *body, self.finish]
        return _braced(f"__global__ void k{self.seed}(PARAMETERS)", lines)

    def _statements(self, scope):
        lines = self._statement(scope)
        for _ in range(self.pick((0, 1, 1, 2))):
            if self.budget > 0:
                lines += self._statement(scope)
        return lines

    def _statement(self, scope):
        self.budget -= 1
        can_nest = scope.depth < _DEEPEST and self.budget > 0
        can_loop = can_nest and len(scope.counters) < 3
        whole_block = self.has_barriers and scope.level == Level.BLOCK
        known_lanes = self.has_warp_operations and scope.level <= Level.MASK
        can_wait = whole_block or (known_lanes and self.whole_warps and scope.level <= Level.WARP)
        weights = {
            self._visit: self.has_records * (2 if scope.views else 14 if scope.depth == 0 else 5),
            self.access: 12 * bool(scope.views),
            self.peek: 6 * (can_wait and bool(scope.views)),
            self.input_fields: 2 * self.has_records,
            self.real_assignment: 5 * self.has_reals,
            self.assignment: 8,
            self.store: 3,
            self.atomic: 1.5,
            self._call: 3 * (self.helper is not None and scope.level <= self.helper),
            self._jump: 4 * bool(self._exits(scope)),
            self.barrier: 2 * whole_block,
            self.vote: 3 * known_lanes,
            self.shuffle: 4 * known_lanes,
            self._branch: 7 * can_nest,
            self._masked_branch: 3 * (can_nest and known_lanes),
            self._switch: 1.2 * can_nest,
            self._labelled_region: 1 * can_nest,
            self._loop: 6 * can_loop,
            self._goto_loop: 0.6 * can_loop,
            self._masked_loop: 1 * (can_loop and known_lanes),
            self._exchange: 6 * whole_block,
            self._tree_sum: 1 * whole_block,
            self._histogram: 1 * whole_block,
        }
        written = self.random.choices(list(weights), list(weights.values()))[0](scope)
        return [written] if isinstance(written, str) else written

    def _control_level(self, scope):
        """Barriers and warp operations need control flow that keeps threads together."""
        if self.has_barriers and scope.level == Level.BLOCK and self.chance(0.4):
            return Level.BLOCK
        return self.any_level()

    def _visit(self, scope):
        view, before, after = self.open_view(scope, may_share=self.in_kernel)
        inner = replace(scope, views=(*scope.views, view))
        body = self.access(replace(scope, views=(view,)))
        if self.budget > 0 and self.chance(0.7):
            body = self.pick((body, body, [])) + self._statements(inner)
        return _braced("", before + body + after)

    def _call(self, scope):
        return f"a += h{self.seed}(ARGUMENTS, {self.value(scope, self.any_level(), 1)}, b);"

    def _exits(self, scope):
        return [(jump, level) for jump, level in scope.exits if scope.level <= level]

    def _jump(self, scope):
        jump, level = self.pick(self._exits(scope))
        condition = self.condition(scope, min(level, self.any_level()))
        if "return" in jump:  # Rarer, so that threads are left for the rest of the kernel.
            condition = f"({condition} && {self.condition(scope, level)})"
        return f"if {condition} {jump}"

    def _branch(self, scope):
        level = self._control_level(scope)
        head, inner = f"if {self.condition(scope, level)}", scope.nested(level)
        lines = _braced(head, self._statements(inner))
        if self.chance(0.4):
            lines[-1:] = _braced("} else", self._statements(inner))
        return lines

    def _masked_branch(self, scope):
        taken, mask = self.fresh("taken"), self.fresh("m")
        condition = self.condition(scope, Level.LANE)
        head = f"{{ bool {taken} = {condition}; unsigned {mask} = "
        head += f"__ballot_sync({scope.mask}, {taken}); if ({taken})"
        lines = _braced(head, self._statements(scope.nested(Level.MASK, mask=mask)), "} }")
        if self.chance(0.4):
            others = scope.nested(Level.MASK, mask=f"({scope.mask} & ~{mask})")
            lines[-1:] = _braced("} else", self._statements(others), "} }")
        return lines

    def _switch(self, scope):
        level = self._control_level(scope)
        inner, body = scope.nested(level).with_exits("break;"), []
        head = f"switch ({self.value(scope, level, 1)} % 6)"
        for label in self.random.sample(("case 0", "case 1", "case 2: case 5", "default"), 3):
            first, *rest = self._statement(inner)
            body += [f"{label}: {first}", *rest]
            body[-1] += " break;" * self.chance(0.7)
        return _braced(head, body)

    def _labelled_region(self, scope):
        label = self.fresh("done")
        inner = scope.nested(self._control_level(scope)).with_exits(f"goto {label};")
        only_goto = replace(inner, exits=inner.exits[-1:])
        skip = [self._jump(only_goto)] if self._exits(only_goto) else []
        body = self._statements(inner) + skip + self._statement(inner)
        return _braced("", body, f"}} {label}:;")

    def _loop(self, scope):
        level, i = self._control_level(scope), self.fresh("j")
        # Jumps may diverge where the trip count does not.
        inner = scope.nested(Level.LANE if self.chance(0.2) else level)
        inner = inner.with_exits("break;", "continue;")
        bound_level = self.pick((level, level, Level.BLOCK))
        trips = self.pick((f"(int)({self.value(scope, bound_level, 1)} % 6)",) * 3 + ("3", "4"))
        declared = f"int {i}End = {trips}"
        strided = level == Level.LANE and self.chance(0.3)
        head, tail = self.pick(
            (
                (f"for ({declared}, {i} = 0; {i} < {i}End; {i}++)", "}"),
                (f"for ({declared}, {i} = 0; {i} < {i}End; {i}++)", "}"),
                (f"for (int {i} = {trips}; {i} > 0; {i}--)", "}"),
                (f"for (int {i} = 16; {i} > 0; {i} >>= 1)", "}"),
                (f"{{ {declared}, {i} = 0; do", f"}} while (++{i} < {i}End); }}"),
                (f"{{ int {i} = 0; while ({i}++ < 5 && {self.condition(scope, level)})", "} }"),
            )
        )
        if strided:
            head, tail = f"for (int {i} = lane; {i} < 40 + n % 20; {i} += 13)", "}"
        counter_level = Level.LANE if strided else level
        return _braced(head, self._statements(inner.with_counter(i, counter_level)), tail)

    def _masked_loop(self, scope):
        i, mask = self.fresh("j"), self.fresh("m")
        head = f"for (int {i} = {self.value(scope, depth=1)} % 5, {mask} = {scope.mask}; "
        head += f"{mask} = __ballot_sync({mask}, {i} > 0), {i} > 0; {i}--)"
        inner = scope.nested(Level.MASK, mask=f"(unsigned){mask}")
        inner = inner.with_exits(hiding=("break;", "continue;")).with_counter(i, Level.LANE)
        return _braced(head, self._statements(inner))

    def _goto_loop(self, scope):
        """A loop that can be entered in its middle."""
        i = self.fresh("j")
        inner = scope.nested(Level.LANE).with_counter(i, Level.LANE)
        entry, again = (self.condition(scope, self.any_level()) for _ in range(2))
        body = [
            f"int {i} = 0; if {entry} goto {i}Middle;",
            f"{i}Top:;",
            *self._statement(inner),
            f"{i}Middle:;",
            *self._statement(inner),
            f"if (++{i} < 4 && {again}) goto {i}Top;",
        ]
        return _braced("", body)

    def _shared_array(self, kind):
        name = self.fresh("s")
        self.shared.append(f"__shared__ {kind} {name}[{self.size}];")
        if self.returns_early:  # Threads that have left will not write their elements.
            self.prologue.append(f"{name}[tid] = tid;")
        return name

    def _exchange(self, scope):
        kind = self.pick(("unsigned", "unsigned", "u8", "short", "u64"))
        name, index = self._shared_array(kind), self.pick(("tid", "tid", "size - 1 - tid"))
        # Only a thread that leaves for good may miss the second barrier.
        exits = tuple(entry for entry in scope.exits if "return" in entry[0])
        reading = replace(scope, exits=exits, readable=(*scope.readable, name))
        return [
            f"{name}[{index}] = ({kind}){self.value(scope)}; __syncthreads();",
            f"a += (unsigned){name}[{self.thread_index(scope)}];",
            *(self._statements(reading) if self.budget > 0 and self.chance(0.6) else []),
            "__syncthreads();",
        ]

    def _tree_sum(self, scope):
        name, half = self._shared_array("unsigned"), 1 << (self.size - 1).bit_length() >> 1
        return [
            f"{name}[tid] = {self.value(scope)}; __syncthreads();",
            f"for (int h = {half}; h > 0; h /= 2) {{",
            f"  if (tid < h && tid + h < size) {name}[tid] += {name}[tid + h];",
            "  __syncthreads();",
            "}",
            f"u += {name}[0]; __syncthreads();",
        ]

    def _histogram(self, scope):
        name = self._shared_array("unsigned")
        update = f"atomic{self.pick(('Add', 'Add', 'Max', 'Xor'))}"
        update += f"(&{name}[{self.thread_index(scope)}], {self.value(scope, depth=1)});"
        return [
            f"{name}[tid] = 0; __syncthreads();",
            f"if {self.condition(scope, self.any_level())} {update}",
            f"__syncthreads(); b += {name}[tid];",
        ]


def program(seeds):
    """The text of a program that prints one line, "SEED HASH", for each seed's kernel."""
    kernels = [Kernel(seed) for seed in seeds]
    lines = [Path(__file__).with_name("harness.cuh").read_text(), f"#define DIGEST ({_DIGEST})"]
    for kernel in kernels:
        lines += ["", *kernel.lines]
    lines += ["", *_braced("const Case cases[] =", [kernel.case() for kernel in kernels], "};")]
    lines.append("int main(int argc, char** argv) { return runCases(cases, argc, argv); }\n")
    return "\n".join(lines)
