"""Removes the blocks that one side never runs, before anything asks what that side reaches."""

from __future__ import annotations

import re

from anywarp.frontend.single_pass.listing import NAME, closure

IS_DEVICE = "__anywarp_is_device"
_QUESTION = re.compile(rf"^  (%{NAME}) = call [\w ]*i1 @{IS_DEVICE}\(\).*\n", re.M)
_DECIDED = re.compile(rf"br i1 (true|false), (label %{NAME}), (label %{NAME})(.*)")
_INVOKE = re.compile(rf"\binvoke (.*)\n +to (label %{NAME}) unwind label %{NAME}(.*)")
_TARGET = re.compile(rf"label %({NAME})")
_PHI = re.compile(r"(= phi .*?)(\[ .* \])")
_INCOMING = re.compile(rf"(\[ .*?, %({NAME}) \])")


def without_unwinding(function: str) -> str:
    """Nothing on a device throws."""
    return _INVOKE.sub(lambda m: f"call {m[1]}{_place(m[3])}\n  br {m[2]}{_place(m[3])}", function)


def _place(attachments: str) -> str:
    return "".join(re.findall(r", !(?:dbg|llvm\.loop) !\d+", attachments))


def assume(function: str, definition: re.Pattern[str], value: bool) -> str:
    """Deletes each instruction that `definition` matches, and puts `value` where it was used."""
    names = definition.findall(function)
    if not names:
        return function
    uses = re.compile(rf"(?:{'|'.join(map(re.escape, names))})(?![-\w.$])")
    return uses.sub(str(value).lower(), definition.sub("", function))


def on_side(function: str, is_device: bool) -> str:
    function = _DECIDED.sub(
        lambda m: f"br {m[2] if m[1] == 'true' else m[3]}{_place(m[4])}",
        assume(function, _QUESTION, is_device),
    )
    header, _, body = function.removesuffix("\n}").partition("\n")
    blocks = {block[: block.index(":")]: block for block in body.split("\n\n")}
    targets = {label: _TARGET.findall(block) for label, block in blocks.items()}
    live = closure([next(iter(blocks))], targets.__getitem__)

    def mend(label: str) -> str:
        def keep_live(phi: re.Match[str]) -> str:
            pairs = _INCOMING.findall(phi[2])
            return phi[1] + ", ".join(p for p, by in pairs if by in live and label in targets[by])

        return _PHI.sub(keep_live, blocks[label]) if " = phi " in blocks[label] else blocks[label]

    return header + "\n" + "\n\n".join(mend(label) for label in blocks if label in live) + "\n}"
