"""Exchanges within a warp, and barriers."""

from __future__ import annotations

from anywarp.ir.types import I32, I64, VOID
from anywarp.passes.ptx.memory import SHARED, pointer
from anywarp.passes.ptx.step import DOUBLE_WORD, PREDICATE, WORD, Step, lowers
from anywarp.passes.ptx.terms import Term, split

NAMED_BARRIER = "named_barrier"


def _members(step: Step) -> Term:
    """The old forms, without .sync, act on whichever lanes are there."""
    return step.read(-1, WORD) if step.take("sync") else step.own("active_mask", I32)


@lowers("activemask")
def _active_mask(step: Step) -> Term:
    step.need("b32")
    return step.own("active_mask", I32)


@lowers("shfl")
def _shuffle(step: Step) -> None:
    value, operand, control = step.sources(step.kind(), WORD, WORD)
    lane, operand, segment = step.own("lane", I32), operand & 31, control >> 8 & 31
    bound, mode = lane & segment | control & 31 & ~segment, step.need("up", "down", "bfly", "idx")
    source = {
        "up": lane - operand,
        "down": lane + operand,
        "bfly": lane ^ operand,
        "idx": lane & segment | operand & ~segment,
    }[mode]
    valid = source.compare("sge" if mode == "up" else "sle", bound)
    step.require(value.value.type == I32)
    step.write_pair(
        step.own("read_lane", I32, _members(step), value, valid.pick(source, lane)), valid
    )


@lowers("vote")
def _vote(step: Step) -> Term:
    mode, _ = step.need("ballot", "any", "all", "uni"), step.kind()
    members, vote = _members(step), step.read(1, PREDICATE)

    def ballot(predicate: Term) -> Term:
        return step.own("ballot", I32, members, predicate.to(32))

    if mode == "uni":
        return ballot(vote).equals(0) | ballot(~vote).equals(0)
    if mode == "all":
        return ballot(~vote).equals(0)
    return ballot(vote) > 0 if mode == "any" else ballot(vote)


@lowers("match")
def _match(step: Step) -> None:
    value = step.read(1, step.kind())
    step.require(value.bits >= 32)
    same = members = _members(step)
    for word in split(value, value.bits // 32):
        same &= step.own("match_any", I32, members, word)
    if step.need("any", "all") == "any":
        step.write(0, same)
    else:
        agree = same.equals(step.own("ballot", I32, members, 1))
        step.write_pair(agree.pick(same, 0), agree)


@lowers("redux")
def _reduce(step: Step) -> Term:
    op, kind = step.need("add", "min", "max", "and", "or", "xor"), step.kind()
    step.require(kind.type == I32)
    name = "us"[kind.signed] + op if op in ("min", "max") else op
    return step.own(f"reduce_{name}", I32, _members(step), step.read(1, kind))


@lowers("bar barrier")
def _barrier(step: Step) -> Term | None:
    step.ignore("aligned|cta")
    if step.take("warp"):
        step.own("sync_warp", VOID, _members(step))
        return None
    action = step.need("sync", "arrive", "red")
    # With the whole block taking part, it does not matter which barrier is named.
    number = step.read(action == "red", WORD)
    if action == "red":
        op, _, vote = step.need("popc", "and", "or"), step.kind(), step.read(-1, PREDICATE)
        count = step.own("barrier_count", I32, (~vote if op == "and" else vote).to(32))
        return {"popc": count, "and": count.equals(0), "or": count > 0}[op]
    if action == "sync" and step.count == 1:
        step.own("barrier", VOID)
    else:
        step.own(NAMED_BARRIER, VOID, number, step.read(1, WORD), int(action == "sync"))
    return None


@lowers("mbarrier")
def _memory_barrier(step: Step) -> Term | None:
    step.ignore("b64|release|acquire|relaxed|cta|noComplete")
    action = step.need("init", "inval", "arrive", "arrive_drop", "test_wait", "pending_count")
    if action == "pending_count":
        return step.read(1, DOUBLE_WORD).to(32)
    barrier = pointer(step, int(action not in ("init", "inval")), step.take(*SHARED))
    if action == "init":
        step.own("mbarrier_init", VOID, barrier, step.read(1, WORD))
    elif action == "test_wait":
        token = step.read(2, DOUBLE_WORD)
        token = token << 63 if step.take("parity") else token
        return step.own("mbarrier_test", I32, barrier, token) > 0
    elif action != "inval":
        count = step.read(2, WORD) if step.count > 2 else 1
        return step.own("mbarrier_arrive", I64, barrier, count, int(action == "arrive_drop"))
    return None


@lowers("nanosleep")
def _sleep(step: Step) -> None:
    step.need("u32")
    step.own("sleep", VOID, step.read(0, WORD))


@lowers("trap brkpt exit")
def _stop(step: Step) -> None:
    step.own("exit" if step.opcode == "exit" else "trap", VOID)
