"""Vortex's own instructions and control registers, and how IR names them.

A call of `__anywarp_vortex_NAME` is the instruction NAME of this table.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from anywarp.ir.builder import Builder
from anywarp.ir.types import I32, I64, VOID, Type
from anywarp.ir.values import CallSite, InlineAssembly, Instruction, Value, integer
from anywarp.passes.primitives import PREFIX

OWN = PREFIX + "vortex_"
# These take a constant first: the register's number, and an instruction with x0 for its registers.
REGISTER, CUSTOM = OWN + "register", OWN + "custom"


@dataclass(frozen=True)
class Encoding:
    funct7: int
    funct3: int
    # What fills rd, rs1 and rs2: an operand of that name, or a fixed register.
    fields: str
    # Whether all the lanes that run it get the same result.
    is_uniform: bool = False
    opcode: int = 0x0B


INSTRUCTIONS = {
    "tmc": Encoding(0, 0, "x0 rs1 x0"),
    "wspawn": Encoding(0, 1, "x0 rs1 rs2"),
    "split": Encoding(0, 2, "rd rs1 x0"),
    "join": Encoding(0, 3, "x0 rs1 x0"),
    "bar": Encoding(0, 4, "x0 rs1 rs2"),
    "pred": Encoding(0, 5, "x0 rs1 rs2"),
    "pred_n": Encoding(0, 5, "x1 rs1 rs2"),
    "vote_ballot": Encoding(1, 3, "rd rs1 x0", is_uniform=True),
    "shfl_index": Encoding(1, 7, "rd rs1 rs2"),
}


class Register(IntEnum):
    ARGUMENTS = 0x340
    CYCLES = 0xB00
    LANE = 0xCC0
    WARP = 0xCC1
    CORE = 0xCC2
    RUNNING_LANES = 0xCC4
    THREAD = 0xF14
    LANES = 0xFC0
    WARPS = 0xFC1
    CORES = 0xFC2
    LOCAL_MEMORY = 0xFC3


UNIFORM_REGISTERS = frozenset(Register) - {Register.LANE, Register.THREAD, Register.CYCLES}


def macros() -> str:
    """Teaches the assembler the table."""
    lines = []
    for name, each in INSTRUCTIONS.items():
        operands = [field for field in each.fields.split() if field[0] == "r"]
        fields = ", ".join(f"\\{f}" if f in operands else f for f in each.fields.split())
        lines += [
            f".macro vx_{name} {', '.join(operands)}",
            f"\t.insn r {each.opcode:#x}, {each.funct3}, {each.funct7}, {fields}",
            ".endm",
        ]
    return "\n".join(lines)


def read_register(builder: Builder, register: Register) -> Value:
    return builder.call(REGISTER, I64, integer(I32, int(register)))


def assembly(
    builder: Builder, text: str, result: Type, constraints: str, *operands: Value
) -> Instruction:
    """Assembly that the back end may not copy, merge, or move past an access."""
    callee = InlineAssembly(text, f"{constraints},~{{memory}}".lstrip(","), ("sideeffect",))
    site = CallSite(suffix="convergent nomerge nounwind")
    return builder.emit(Instruction("call", result, list(operands), callee=callee, site=site))


def pure_assembly(builder: Builder, text: str, result: Type, constraints: str, *on: Value) -> Value:
    callee, site = InlineAssembly(text, constraints), CallSite(suffix="nounwind memory(none)")
    return builder.emit(Instruction("call", result, list(on), callee=callee, site=site))


def on_registers(builder: Builder, start: str, result: Type, *operands: Value) -> Value:
    """An instruction whose integer operands follow `start`, with its result first."""
    constraints = ["=r"] * (result is not VOID) + ["r"] * len(operands)
    text = f"{start} {', '.join(f'${index}' for index in range(len(constraints)))}"
    wide = (builder.resize(each, I64) for each in operands)
    made = assembly(builder, text, VOID if result is VOID else I64, ",".join(constraints), *wide)
    return made if result is VOID else builder.resize(made, result)
