"""What a driver offers beyond the least that anywarp needs. The rest is emulated."""

from __future__ import annotations

from dataclasses import dataclass, fields

from anywarp.errors import AnywarpError


@dataclass(frozen=True)
class Features:
    """The runtime names these, with hyphens and joined by `+`, as the target's processor."""

    warps: bool = False
    reconvergence: bool = False
    float_atomics: bool = False
    double_atomics: bool = False
    shared_layout: bool = False
    clock: bool = False
    wrap_flags: bool = False
    fused_multiply_add: bool = False
    exact_division: bool = False
    quick_doubles: bool = False
    whole_warps: bool = False
    wide_groups: bool = False
    named_atomics: bool = False
    subnormals: bool = False
    soft_subnormals: bool = False
    ordered_zeros: bool = False
    keeps_loads: bool = False
    skips_loads: bool = False
    nested_loops: bool = False
    endless_loops: bool = False
    software: bool = False
    many_words: bool = False

    @staticmethod
    def parse(text: str) -> Features:
        known = [each.name.replace("_", "-") for each in fields(Features)]
        names = list(filter(None, text.split("+")))
        if unknown := set(names).difference(known):
            raise AnywarpError(f"unknown feature '{unknown.pop()}'; there are {', '.join(known)}")
        return Features(**{name.replace("-", "_"): True for name in names})
