"""Puts a probe before each access, which checks it and says where it must really go, and tells the
runtime of everything that orders threads."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, I64, PTR, VOID, Float, Int, Pointer
from anywarp.ir.values import Instruction, Integer, Value, integer, zero
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.primitives import BARRIERS, CLOCKS, FENCES, MASKED_WARP_OPERATIONS, PREFIX
from anywarp.passes.suspension import CONVERGE, YIELD
from anywarp.passes.utilities import origins
from anywarp.targets.cpu.check import marks
from anywarp.targets.cpu.check.idioms import Idioms, needed_alignment
from anywarp.targets.cpu.check.objects import Objects
from anywarp.targets.cpu.check.table import Action, Kind, Object, Site, Strength, Table

_PROBE, _GRID_BARRIER = PREFIX + "probe_", PREFIX + "let_blocks_run"
_WAITS = {*BARRIERS, *MASKED_WARP_OPERATIONS, YIELD, _GRID_BARRIER}
_EVENTS = {
    # The runtime needs the line of a kernel's malloc and free just as it needs that of a wait.
    **dict.fromkeys((*_WAITS, PREFIX + "malloc", PREFIX + "free"), Action.WAIT),
    **dict.fromkeys(FENCES, Action.FENCE),
    **dict.fromkeys(CLOCKS, Action.PROGRESS),
    marks.SHUFFLE: Action.SHUFFLE,
}
_SPAN_ACTIONS = {marks.SOURCE: Action.READ, marks.TARGET: Action.WRITE, marks.FILLED: Action.FILL}


def _unused_reads(function: Function) -> set[Instruction]:
    """The marks whose read LLVM has deleted, because nothing needs the value."""
    return {
        mark
        for block in function.blocks
        for mark, following in pairwise(block.instructions)
        if mark.callee_name == marks.ACCESS
        and following.callee_name != CONVERGE
        and not (following.op in marks.ACCESS_OPS and following.address == mark.operands[0])
    }


def _bits(builder: Builder, value: Value) -> Value | None:
    if isinstance(value.type, Pointer):
        return builder.cast("ptrtoint", value, I64)
    if isinstance(value.type, Float) and value.type.bits <= 64:
        value = builder.cast("bitcast", value, Int(value.type.bits))
    fits = isinstance(value.type, Int) and value.type.bits <= 64
    return builder.resize(value, I64) if fits else None


class _Prober:
    def __init__(self, module: Module, function: Function, table: Table, objects: Objects) -> None:
        self.module, self.function, self.table, self.objects = module, function, table, objects
        self.idioms, self.unused = Idioms(function), _unused_reads(function)
        self.exposed = objects.expose(function)
        self.thread = Builder(module, function).call(_PROBE + "thread", I32)
        self.spills: list[Instruction] = []

    def run(self) -> None:
        rewrite(self.module, self.function, self._instrument)
        self.function.entry.instructions[:0] = [*self.spills, self.thread]

    def _probe(self, builder: Builder, name: str, site: int, *rest: Value) -> Instruction:
        result = VOID if name == "event" else PTR
        return builder.call(_PROBE + name, result, integer(I32, site), self.thread, *rest)

    def _event(self, builder: Builder, action: Action, at: Instruction, size: int = 0) -> None:
        self._probe(builder, "event", self.table.add_site(Site(action, size=size), at), zero(PTR))

    def _instrument(self, builder: Builder, each: Instruction) -> Value | None:
        name = each.callee_name
        if each.op in marks.ACCESS_OPS:
            return self._access(builder, each)
        if name in marks.SPANS or each in self.unused:
            return self._marked(builder, each)
        if name in _EVENTS or each.op == "fence":
            self._event(builder, _EVENTS.get(name, Action.FENCE), each)
        if name == _GRID_BARRIER:
            builder.emit(each)
            self._event(builder, Action.PASSED_GRID, each)
            return DELETED
        if each.op == "alloca" and each in self.exposed:
            slot = builder.emit(each.copy())
            site = self.table.add_site(Site(Action.EXPOSE), each, self.objects.at(each))
            self._probe(builder, "event", site, slot)
            return slot
        if each.op == "ret" and self.exposed:
            self._event(builder, Action.CONCEAL, each, len(self.exposed))
        return DELETED if name in (marks.ACCESS, marks.SHUFFLE) else None

    def _object(self, address: Value) -> tuple[Value, Object | None]:
        origin, *others = origins(address) or {address}
        return origin, None if others else self.objects.at(origin)

    def _bounded(
        self, builder: Builder, site: Site, at: Instruction, address: Value, size: Value
    ) -> Value | None:
        """Checks an access that can neither race nor find memory that was freed."""
        origin, target = self._object(address)
        if target is None or target.kind not in (Kind.PRIVATE, Kind.CONSTANT):
            return None
        if marks.is_inside_private(address, size) and origin not in self.exposed:
            return address
        pointers = [marks.generic(builder, each) for each in (address, origin)]
        number, limit = self.table.add_site(site, at, target), integer(I64, target.size)
        return self._probe(builder, "bounds", number, pointers[0], size, pointers[1], limit)

    def _marked(self, builder: Builder, mark: Instruction) -> Value:
        address, size, stated = mark.operands[:3]
        assert isinstance(stated, Integer)
        alignment = needed_alignment(stated.value, size.value if isinstance(size, Integer) else 1)
        action = _SPAN_ACTIONS.get(mark.callee_name, Action.READ)
        site = Site(action, needs_value=mark.callee_name == marks.SOURCE, alignment=alignment)
        if bounded := self._bounded(builder, site, mark, address, size):
            return bounded
        number = self.table.add_site(site, mark, self._object(address)[1])
        return self._probe(
            builder, "span", number, address, size, *mark.operands[3:] or [zero(PTR)]
        )

    def _access(self, builder: Builder, access: Instruction) -> Value | None:
        origin, target = self._object(access.address)
        # What is left of a copy was checked whole, and a struct argument lies in the launch.
        is_copied = isinstance(origin, Instruction) and origin.callee_name in marks.SPANS
        if is_copied or (self.function.is_kernel and getattr(origin, "by_value", None)):
            return None
        site, checked = self.idioms.site(access), access.copy()
        position, size = int(access.op == "store"), integer(I64, site.size)
        if bounded := self._bounded(builder, site, access, access.address, size):
            checked.operands[position] = bounded
            return builder.emit(checked)
        address = marks.generic(builder, access.address)
        number = self.table.add_site(site, access, target)
        checked.operands[position] = self._redirect(builder, access, number, address)
        builder.emit(checked)
        if site.strength is not Strength.PLAIN and self.idioms.users[access]:
            observed = self.table.add_site(Site(Action.OBSERVED, size=site.size), access)
            self._probe(builder, "event", observed, address)
        elif site.action is Action.UPDATE:
            self._event(builder, Action.PROGRESS, access)
        return checked

    def _redirect(self, builder: Builder, access: Instruction, site: int, address: Value) -> Value:
        if access.op == "load":
            return self._probe(builder, "read", site, address)
        value = access.operands[0] if access.op == "store" else zero(I64)
        if bits := _bits(builder, value):
            return self._probe(builder, "write", site, address, bits)
        self.spills.append(Instruction("alloca", PTR, element=value.type))
        builder.store(value, self.spills[-1])
        size = integer(I64, value.type.size)
        return self._probe(builder, "span", site, address, size, self.spills[-1])


@dataclass(frozen=True)
class InsertProbes(Pass):
    name = "probes"

    def apply(self, module: Module) -> None:
        table = Table(module)
        objects = Objects(module, table)
        for function in module.definitions():
            _Prober(module, function, table, objects).run()
        for name in (marks.ACCESS, *marks.SPANS, marks.SHUFFLE):
            module.functions.pop(name, None)
        record_fact(the_kernel(module), "check", table.text())
