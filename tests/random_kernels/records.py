"""Random accesses to neighbouring fields and elements, in every memory and through aliases."""

from dataclasses import dataclass

from random_kernels.expressions import INDEX_TYPES
from random_kernels.reals import REALS
from random_kernels.scope import Level
from random_kernels.statements import SIZES, Statements


@dataclass(frozen=True)
class Record:
    """A type without padding, whose fields are (suffix, type) in the order of their addresses."""

    name: str
    fields: tuple[tuple[str, str], ...]

    @property
    def size(self):
        return sum(SIZES[kind] for _, kind in self.fields)

    @property
    def only_kind(self):
        kinds = {kind for _, kind in self.fields}
        return kinds.pop() if len(kinds) == 1 else None


def _struct(name, **kinds):
    return Record(name, tuple((f".{field}", kind) for field, kind in kinds.items()))


def _vector(name, kind):
    return _struct(name, **dict.fromkeys("xyzw"[: int(name[-1])], kind))


def _row(kind, length):
    return Record(f"Row<{kind}, {length}>", tuple((f".at[{i}]", kind) for i in range(length)))


_RECORDS = (
    *(_vector(f"float{length}", "float") for length in (2, 2, 3, 3, 4, 4)),
    *(_vector(name, "u8") for name in ("uchar3", "uchar4", "uchar4")),
    *(_vector(name, "int") for name in ("int2", "int3", "int4")),
    *(_vector(name, "double") for name in ("double2", "double3")),
    *(_vector(name, "short") for name in ("short2", "short4")),
    *(_row("float", length) for length in (4, 5, 6, 7, 8)),
    *(_row("unsigned", 9), _row("u8", 7), _row("u64", 2), _row("double", 4)),
    *(Record(kind, (("", kind),)) for kind in (*SIZES, "float", "float", "unsigned")),
    _struct("Mixed", mass="double", charge="float", cell="short", kind="u8", flags="u8"),
    _struct("Edge", kind="u8", flags="u8", cell="short", to="int", weight="float"),
    _struct("Body", x="float", y="float", z="float", id="unsigned", key="u64"),
)
# Where the owner `t` of `all` keeps element `k` of its `count`.
_LAYOUTS = (
    *("{t} * {count} + {k}",) * 5,
    "{t} * {count} + {count} - 1 - {k}",
    "({all} - 1 - {t}) * {count} + {k}",
    "({t} + 5) % {all} * {count} + {k}",
    "{k} * {all} + {t}",
    "{t} / 2 * 2 * {count} + {t} % 2 + 2 * {k}",
    "({t} ^ 1) * {count} + {k}",
)
_SHARED_BYTES = 16 << 10
_ATOMIC_KINDS = ("int", "unsigned", "u64")


@dataclass(frozen=True)
class Array:
    memory: str
    # Texts of the same address, which the compiler may not know to be so.
    bases: tuple[str, ...]
    # With `{t}` for a thread of the block and `{k}` for one of its elements.
    index: str


@dataclass(frozen=True)
class View:
    """Arrays in which each thread has `count` elements, and pointers to such elements."""

    record: Record
    count: int
    arrays: tuple[Array, ...]
    pointers: tuple[str, ...] = ()


class Records(Statements):
    def __init__(self, random, threads, size, whole_warps):
        super().__init__(random, threads, whole_warps)
        self.size = size
        self.shared, self.shared_setup = [], []
        self._shared_bytes = 0

    def open_view(self, scope, may_share):
        """A view, and the lines before and after the statements that use it."""
        record = self.pick(_RECORDS)
        count = self.pick((1, 1, 1, 2, 3) if len(record.fields) > 1 else (2, 3, 4, 4, 5, 8))
        memories = self.pick(
            (*("g",) * 6, "s", "s", "p", "p", "gg", "gs", "gs", "gp", "sp", "gsp", "pp")
        )
        arrays, before, after = [], [], []
        for memory in memories:
            array = self._array(memory, record, count, may_share)
            arrays.append(array)
            if array.memory == "global":
                continue
            own = f"{array.bases[0]}[{array.index.format(t='tid', k='k')}]"
            each = f"for (int k = 0; k < {count}; k++)"
            fill = f"{each} {own} = IN({record.name})[gid + k];"
            if array.memory == "shared":
                self.shared_setup.append(fill)
            else:
                before.append(f"{record.name} {array.bases[0]}[{count}]; {fill}")
            copy = self.region(record.name, self.threads * count, record.size)
            after.append(f"{each} {copy}[gid * {count} + k] = {own};")
        view = View(record, count, tuple(arrays))
        names = [self.fresh("v") for _ in range(self.pick((0, 1, 2)) + (len(arrays) > 1))]
        before += [f"{record.name}* {name} = {self._address(scope, view)};" for name in names]
        return View(record, count, view.arrays, tuple(names)), before, after

    def _array(self, memory, record, count, may_share):
        if memory == "p":
            return Array("private", (self.fresh("l"),), "{k}")
        layout, kind = self.pick(_LAYOUTS), self.pick(INDEX_TYPES)
        length = (self.size + 1) * count
        if (
            memory == "s"
            and may_share
            and self._shared_bytes + length * record.size < _SHARED_BYTES
        ):
            self._shared_bytes += length * record.size
            name = self.fresh("s")
            self.shared.append(f"__shared__ {record.name} {name}[{length}];")
            index = layout.format(t=f"({kind})({{t}})", k="({k})", count=count, all="size")
            return Array("shared", (name,), index)
        owner, owners = f"({kind})(bid * size + ({{t}}))", self.threads + 1
        if self.chance(0.15):
            layout, owner, owners = _LAYOUTS[0], "order[bid * size + ({t})]", 4096
        base = self.region(record.name, owners * count, record.size)
        index = layout.format(t=owner, k="({k})", count=count, all="total")
        return Array("global", (base, base.replace("OUT", "ALIAS"))[: self.pick((1, 2))], index)

    def _element_number(self, scope, view):
        if view.count == 1 or self.chance(0.6):
            return self.random.randrange(view.count)
        return f"(int)({self.value(scope, self.any_level(), 0)} % {view.count})"

    def _element(self, array, k, thread="tid"):
        return f"{self.pick(array.bases)}[{array.index.format(t=thread, k=k)}]"

    def _address(self, scope, view):
        """That of one of the thread's elements, in a memory that may be chosen at run time."""
        arrays = self.random.sample(view.arrays, len(view.arrays))
        address, *others = (
            f"&{self._element(a, self._element_number(scope, view))}" for a in arrays
        )
        for other in others:
            address = f"{self.condition(scope, self.any_level())} ? {other} : {address}"
        return address

    def _whole(self, scope, view):
        if view.pointers and self.chance(0.5):
            return f"(*{self.pick(view.pointers)})"
        return self._element(self.pick(view.arrays), self._element_number(scope, view))

    def _fields(self, scope, view, thread="tid"):
        """Neighbouring (lvalue, type) pairs."""
        record, arrays = view.record, view.arrays
        if thread != "tid":
            arrays = [array for array in arrays if array.memory != "private"]
        if len(record.fields) == 1 and self.chance(0.8):
            array = self.pick(arrays)
            wholes = [self._element(array, k, thread) for k in range(view.count)]
        elif thread != "tid":
            wholes = [self._element(self.pick(arrays), self._element_number(scope, view), thread)]
        else:
            wholes = [self._whole(scope, view)]
        fields = [(whole + suffix, kind) for whole in wholes for suffix, kind in record.fields]
        if (kind := record.only_kind) and len(fields) > 1 == len(wholes) and self.chance(0.15):
            fields = [(f"(({kind}*)&{wholes[0]})[{i}]", kind) for i in range(len(fields))]
            computed = f"{self.value(scope, self.any_level(), 0)} % {len(fields)}"
            fields.insert(1, (f"(({kind}*)&{wholes[0]})[{computed}]", kind))
        return self._some(fields)

    def _some(self, fields):
        """In any order, perhaps with gaps or with one twice."""
        if self.chance(0.4):
            fields = [each for each in fields if self.chance(0.7)] or fields[-1:]
        if self.chance(0.15):
            fields = [*fields, self.pick(fields)]
        return self.pick((fields, fields, fields[::-1], self.random.sample(fields, len(fields))))

    def _read(self, field, kind):
        if kind in REALS and self.chance(0.6):
            return f"{'g' if kind == 'float' else 'z'} += tame({field});"
        return (
            f"q = q * 33 + bits({field});" if SIZES[kind] == 8 else f"a = a * 33 + bits({field});"
        )

    def _new_value(self, scope, kind):
        if kind in REALS:
            return self.real(scope, kind, self.pick((0, 0, 1)))
        return f"({kind}){self.value(scope, self.any_level(), 0)}"

    def _write(self, scope, field, kind):
        return f"{field} = {self._new_value(scope, kind)};"

    def _update(self, scope, field, kind):
        operator = "^=" if kind == "int" else self.pick(("+=", "-="))
        return f"{field} {operator} {self._new_value(scope, kind)};"

    def _field_steps(self, scope, view):
        fields = self._fields(scope, view)
        steps = (lambda _, *field: self._read(*field), self._write, self._update)
        if self.chance(0.25):
            return [self.pick(steps)(scope, *field) for field in fields]
        step = self.pick(steps)
        return [step(scope, *field) for field in fields]

    def _move_steps(self, scope, view):
        """Copies fields to others that they may overlap: one by one, or all reads first."""
        reads, writes = [], []
        sources = self._fields(scope, view)
        for field, kind in self._fields(scope, view):
            if alike := [source for source, its_kind in sources if its_kind == kind]:
                name = self.fresh("t")
                reads.append(f"{kind} {name} = {alike[len(reads) % len(alike)]};")
                changed = f"tame({name} + g)" if kind in REALS else f"{name} ^ b"
                writes.append(f"{field} = {self.pick((name, changed))};")
        if self.chance(0.5):
            return reads + writes
        return [step for pair in zip(reads, writes, strict=True) for step in pair]

    def _whole_steps(self, scope, view):
        name, record = self.fresh("t"), view.record
        source = self._whole(scope, view) if self.chance(0.7) else self._input(scope, record)
        changed = [self.pick(record.fields) for _ in range(self.pick((0, 1, 2)))]
        return [
            f"{record.name} {name} = {source};",
            *(self._update(scope, name + suffix, kind) for suffix, kind in changed),
            f"{self._whole(scope, view)} = {name};",
        ]

    def _interruption(self, scope, view):
        """A step that neighbouring accesses must not be moved across."""
        field, kind = self.pick(self._fields(scope, view))
        steps = [
            f"if {self.condition(scope, self.any_level())} {self._write(scope, field, kind)}",
            self._update(scope, field, kind),
            f"b += ((u8*)&{field})[{self.random.randrange(SIZES[kind])}];",
            f"b += halve(&{field});",
        ]
        if view.pointers:
            steps.append(f"{self.pick(view.pointers)} = {self._address(scope, view)};")
        if kind in _ATOMIC_KINDS and all(array.memory != "private" for array in view.arrays):
            name = self.pick(("Add", "Exch", "Max", "Xor"))
            steps += [f"b += atomic{name}(&{field}, ({kind})a);"] * 2
        return self.pick(steps)

    def access(self, scope):
        view = self.pick(scope.views)
        steps = []
        for _ in range(self.pick((1, 1, 2))):
            make = self.pick((*(self._field_steps,) * 3, self._move_steps, self._whole_steps))
            steps += make(scope, view)
        if self.chance(0.3):
            steps.insert(self.random.randint(0, len(steps)), self._interruption(scope, view))
        return ["{", *(f"  {step}" for step in steps), "}"]

    def peek(self, scope):
        """Reads another thread's elements, while nobody writes them."""
        view = self.pick(scope.views)
        if all(array.memory == "private" for array in view.arrays):
            return self.access(scope)
        if scope.level == Level.BLOCK and not (self.whole_warps and self.chance(0.3)):
            wait, thread = "__syncthreads();", self.thread_index(scope)
        else:
            wait, thread = "__syncwarp();", f"tid ^ {self.pick((1, 2, 7, 16))}"
        reads = [self._read(*field) for field in self._fields(scope, view, thread)]
        return [wait, *reads, wait]

    def _input(self, scope, record):
        index = self.input_index(scope, self.any_level(), self.pick(INDEX_TYPES))
        return f"IN({record.name})[{index}]"

    def input_fields(self, scope):
        """Reads neighbours in memory that other threads read too."""
        record, name, guard = self.pick(_RECORDS), self.fresh("v"), ""
        address = f"&{self._input(scope, record)}"
        if self.chance(0.15):  # The lanes that skip this hold wild addresses.
            guard, address = "if (i32[gid] & 1) ", f"{address} + wild[gid]"
        count = self.pick((1, 1, 2) if len(record.fields) > 1 else (2, 3, 4, 6))
        fields = [(f"{name}[{k}]{at}", kind) for k in range(count) for at, kind in record.fields]
        reads = [f"  {self._read(*field)}" for field in self._some(fields[:10])]
        return [f"{guard}{{ const {record.name}* {name} = {address};", *reads, "}"]
