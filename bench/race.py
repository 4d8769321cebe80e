"""Checks and times one kernel. Contenders take turns, because a machine's speed drifts."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from bench.contender import Contender
from bench.suite import spellings

# Longer than any contender's threads spin for more work.
_PAUSE = 0.003
_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 30
# After its trials, a spelling this much slower than its contender's best takes no further turns.
_TRIALS, _HOPELESS = 2, 1.5
_WARM_UP_LAUNCHES = 200


@dataclass(frozen=True)
class Method:
    clock: str  # A timing command of host/contender.h.
    launches: int  # In one timing.
    warm_up_seconds: float
    seconds: float


@dataclass
class Entry:
    """A contender with one spelling of the kernel."""

    contender: Contender
    spelling: str = ""
    options: str = ""
    best: float = math.inf
    fault: str | None = None

    def ask(self, command: str) -> str:
        if self.options:
            self.contender.ask(f"spell {self.options}")
        return self.contender.ask(command)

    def check(self) -> None:
        if not self.fault and (answer := self.ask("check")) != "ok":
            self.fault = answer


def _entries(contender: Contender, kernel: str) -> list[Entry]:
    if not contender.runs_twins:
        return [Entry(contender)]
    return [Entry(contender, name, options) for name, options in spellings(kernel).items()]


def _warm_up(entry: Entry, seconds: float) -> None:
    """Gives run-time specialisation the launches that it needs to settle."""
    deadline = time.monotonic() + seconds
    for _ in range(_WARM_UP_LAUNCHES):
        if time.monotonic() > deadline:
            break
        entry.ask("synchronous 1")


def _take_turn(team: list[Entry], method: Method, everyone: bool) -> None:
    cutoff = math.inf if everyone else _HOPELESS * min(entry.best for entry in team)
    time.sleep(_PAUSE)
    for entry in team:
        # The first timing wakes the threads and fills the caches.
        for _ in range(2 if entry.best <= cutoff else 0):
            entry.best = min(entry.best, float(entry.ask(f"{method.clock} {method.launches}")))


def race(contenders: Sequence[Contender], kernel: str, size: int, method: Method) -> list[Entry]:
    """For each contender its fastest entry, or one that gave a wrong result."""
    for contender in contenders:
        contender.send(f"prepare {kernel} {size}")
    for contender in contenders:
        contender.receive()
    teams = [_entries(contender, kernel) for contender in contenders]
    for team in teams:
        for entry in team:
            entry.check()
        if not team[0].contender.runs_twins:
            _warm_up(team[0], method.warm_up_seconds)

    deadline = time.monotonic() + method.seconds
    for finished in range(_MOST_ROUNDS):
        if finished >= _FEWEST_ROUNDS and time.monotonic() > deadline:
            break
        for team in teams:
            _take_turn(team, method, everyone=finished < _TRIALS)

    winners = [min(team, key=lambda entry: (not entry.fault, entry.best)) for team in teams]
    for winner in winners:
        winner.check()  # Specialisation may have replaced the code that was checked first.
    return winners
