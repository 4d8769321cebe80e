"""From finished IR to assembly, and from that to a .vxbin.

llvmlite aborts on RISC-V's inline assembly, so Clang generates the code. It must run none of
LLVM's optimisations, which would move branches away from their splits.
"""

from __future__ import annotations

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from anywarp import installation
from anywarp.errors import InternalError
from anywarp.ir.module import Module
from anywarp.ir.printer import to_text
from anywarp.ir.types import F64
from anywarp.passes.base import facts_of, the_kernel
from anywarp.symbols import demangle
from anywarp.targets.vortex.instructions import Register, macros
from anywarp.targets.vortex.machine import Machine

# These follow native/runtime/devices/vortex/api.h and launch_abi.h.
IMAGE_START, PREFIX_BYTES = 0x180000000, 24
TRIPLE = "riscv64-unknown-elf"
_CLANG = ("clang", f"--target={TRIPLE}", "-mabi=lp64", "-mno-relax", "-w")
_CODE_GENERATION = (
    *("-O2", "-Xclang", "-disable-llvm-passes", "-mcmodel=medany", "-fno-pic", "-fno-addrsig"),
    *("-fomit-frame-pointer", "-fno-integrated-as", "-fno-verbose-asm", "-fstack-usage", "-S"),
    # With these, the code has no more conditional branches than the IR.
    *("-mllvm", "-disable-tail-duplicate", "-mllvm", "-disable-early-taildup"),
    *("-mllvm", "-tail-dup-placement=false", "-mllvm", "-jump-is-expensive"),
)
_LAYOUT = f"""SECTIONS {{
  .header {IMAGE_START - 16:#x} : {{ QUAD({IMAGE_START:#x}) QUAD(image_end) }}
  .image {IMAGE_START:#x} : {{ *(.text*) *(.rodata* .srodata* .sdata*) }}
  image_end = .;
}}"""
_CLUTTER = re.compile(r"^\s*(#|\.(attribute|file|ident|size|type|globl)\b|\.section\s+\"?\.note|$)")
_BRANCH = re.compile(r"^\tb(eq|ne|lt|ge|gt|le)[uz]?\t", re.M)
_LONG_SHIFT = re.compile(r"^\tsrai\t(\w+), (\w+), (3[2-9]|[4-6]\d)$", re.M)


def _run(folder: str, *arguments: str) -> None:
    command = [str(installation.zig()), *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode:
        raise InternalError(f"{arguments[0]} failed on code for vortex: {result.stderr[-2000:]}")


def _architecture(has_atomics: bool, has_doubles: bool) -> str:
    return f"-march=rv64im{'a' * has_atomics}f{'d' * has_doubles}_zicsr_zicond"


def _in_two_steps(shift: re.Match[str]) -> str:
    """SimX takes an srai by 32 or more for an srli."""
    result, source, amount = shift[1], shift[2], int(shift[3])
    if amount == 63:
        return f"\tsltz\t{result}, {source}\n\tneg\t{result}, {result}"
    return f"\tsrai\t{result}, {source}, 31\n\tsrai\t{result}, {result}, {amount - 31}"


def _start_up(number: int, machine: Machine, is_solo: bool) -> str:
    """Every core comes here with lane 0 of warp 0, and no register set."""
    if is_solo:
        first = [f"csrr t0, {Register.CORE:#x}", "beqz t0, 1f", "vx_tmc zero"]
    else:
        first = [f"csrr t0, {Register.WARPS:#x}", "lla t1, 1f", "vx_wspawn t0, t1"]
    rest = [
        f"li t0, {(1 << machine.lanes) - 1:#x}",
        "vx_tmc t0",
        "csrw fcsr, zero",
        f"csrr sp, {Register.LOCAL_MEMORY:#x}",
        f"csrr t0, {Register.THREAD:#x}",
        f"li t1, {machine.stack}",
        "mul t0, t0, t1",
        "sub sp, sp, t0",
        f"csrr a0, {Register.ARGUMENTS:#x}",
        f"tail kernel_{number}",
    ]
    return f"\t.text\nstart_{number}:\n\t" + "\n\t".join(first) + "\n1:\n\t" + "\n\t".join(rest)


def assembly_of(module: Module, machine: Machine, number: int) -> tuple[str, dict[str, str]]:
    """The code of an image's kernel with that number, and the facts about it."""
    kernel = the_kernel(module)
    facts = facts_of(kernel) | {"entry": kernel.name}
    kernel.name, kernel.is_kernel = f"kernel_{number}", False
    values = (value for each in kernel.instructions() for value in (each, *each.operands))
    has_doubles = any(value.type == F64 for value in values)
    if has_doubles:
        facts.setdefault("needs_doubles", "device code")
    else:
        facts.pop("needs_doubles", None)
    with TemporaryDirectory(prefix="anywarp-") as folder:
        Path(folder, "kernel.ll").write_text(to_text(module))
        architecture = _architecture(machine.atomics, has_doubles)
        _run(folder, *_CLANG, architecture, *_CODE_GENERATION, "kernel.ll", "-o", "kernel.s")
        lines = Path(folder, "kernel.s").read_text().splitlines()
        own_stack = int(Path(folder, "kernel.su").read_text().split()[-2])
    code = "\n".join(line for line in lines if not _CLUTTER.match(line))
    code = _LONG_SHIFT.sub(_in_two_steps, code)
    # Hardware would follow one lane through a branch that is not ours, and say nothing.
    if len(_BRANCH.findall(code)) > int(facts["branches"]):
        raise InternalError(f"LLVM hid a branch in the code of {demangle(facts['entry'])}")
    facts["stack_bytes"] = str(own_stack + int(facts.get("array_bytes", 0)))
    start_up = _start_up(number, machine, facts["is_solo"] == "1")
    return f"{start_up}\n{code.replace('.L', f'.L{number}_')}\n", facts


def whole_listing(kernels: list[str]) -> str:
    """The image's first instructions choose the kernel that the arguments' first word numbers."""
    choice = [
        f"csrr t0, {Register.ARGUMENTS:#x}",
        "ld t0, 0(t0)",
        "slli t0, t0, 3",
        "lla t1, 1f",
        "add t1, t1, t0",
        "jr t1",
    ]
    table = "".join(f"\ttail start_{number}\n" for number in range(len(kernels)))
    head = f"{macros()}\n\n\t.text\n\t.globl _start\n_start:\n\t" + "\n\t".join(choice)
    return "\n".join([f"{head}\n1:\n{table}", *kernels])


def image_of(listing: str) -> bytes:
    with TemporaryDirectory(prefix="anywarp-") as folder:
        Path(folder, "image.s").write_text(listing)
        Path(folder, "layout.ld").write_text(_LAYOUT)
        _run(folder, *_CLANG, _architecture(True, True), "-c", "image.s", "-o", "image.o")
        _run(folder, "ld.lld", "-T", "layout.ld", "--oformat=binary", "image.o", "-o", "image")
        return Path(folder, "image").read_bytes()
