"""Our simulator, through the driver API, on assembly that no compiler of ours wrote.

With VORTEX_TESTS_DRIVER set to a libvortex.so, the programs that end well run on that.
"""

import os
import struct
from ctypes import CDLL, byref, c_uint64, c_void_p, create_string_buffer, string_at

import pytest

from anywarp import installation
from anywarp.targets.vortex.image import image_of
from anywarp.targets.vortex.instructions import macros

OURS = str(installation.LIBRARIES / "libanywarp_vortex.so")
# Four lanes run each program with their numbers in a0, and leave their results in a1.
FRAME = """
    li t0, 15; vx_tmc t0; csrr a0, 0xcc0; li a1, 0
    {}
    csrr t0, 0x340; slli t1, a0, 3; add t0, t0, t1; sd a1, 0(t0); vx_tmc zero
"""


def run(program, driver=OURS):
    """The four results, or what the simulator says of its fault."""
    vx, device, code, results = CDLL(driver), c_void_p(), c_void_p(), c_void_p()
    image, data = image_of(macros() + FRAME.format(program)), create_string_buffer(64)
    assert not vx.vx_dev_open(byref(device))
    assert not vx.vx_mem_alloc(device, c_uint64(64), 3, byref(results))
    assert not vx.vx_copy_to_dev(results, data, c_uint64(0), c_uint64(64))
    assert not vx.vx_upload_kernel_bytes(device, image, c_uint64(len(image)), byref(code))
    assert not vx.vx_start(device, code, results)
    if vx.vx_ready_wait(device, c_uint64(60_000)):
        vx.anywarp_vx_report.restype = c_void_p
        return string_at(vx.anywarp_vx_report(device) + 44).decode()
    assert not vx.vx_copy_from_dev(data, results, c_uint64(0), c_uint64(64))
    assert not vx.vx_dev_close(device)
    return list(struct.unpack_from("<4q", data))


def custom(funct7, funct3, operands):
    return f".insn r 0xb, {funct3}, {funct7}, {operands}"


def in_order(condition):
    """Each side of a split notes how many sides ran before it."""
    return f"""{condition}; csrr t2, 0x340; vx_split t1, t0
        ld a1, 32(t2); addi t3, a1, 1; sd t3, 32(t2); vx_join t1"""


ONE_AND_HALVES = "li t0, 0x3fc00000; fmv.w.x f0, t0; fcvt.s.l f1, a0; fsub.s f0, f1, f0"
PROGRAMS = {
    "larger side first": (in_order("seqz t0, a0"), [1, 0, 0, 0]),
    "true side on a tie": (in_order("mv t0, a0"), [1, 0, 1, 0]),
    "no parting": (in_order("li t0, 2"), [0, 0, 0, 0]),
    "pred drops and restores": (
        "csrr t1, 0xcc4; 1: addi a1, a1, 1; sltu t0, a1, a0; vx_pred t0, t1; bnez t0, 1b",
        [1, 1, 2, 3],
    ),
    "ballot": ("vx_vote_ballot a1, a0", [10] * 4),
    "all and any": (
        f"{custom(1, 0, 't0, a0, x0')}; {custom(1, 1, 'a1, a0, x0')}; sub a1, t0, a1",
        [-1] * 4,
    ),
    "shuffle up": (f"li t0, 1; {custom(1, 4, 'a1, a0, t0')}", [0, 0, 1, 2]),
    "shuffle down": (f"li t0, 1 + (3 << 6); {custom(1, 5, 'a1, a0, t0')}", [1, 2, 3, 3]),
    "shuffle xor": (f"li t0, 2 + (3 << 6); {custom(1, 6, 'a1, a0, t0')}", [2, 3, 0, 1]),
    "shuffle by index": ("xori t0, a0, 3 + (31 << 6); vx_shfl_index a1, a0, t0", [3, 2, 1, 0]),
    "division": (
        "li t0, -1 << 31; addi t1, a0, -1; divw a1, t0, t1",
        [-(2**31), -1, -(2**31), -(2**30)],
    ),
    "high product": ("addi t0, a0, -2; li t1, -1; mulhsu a1, t0, t1", [-2, -1, 0, 0]),
    "ties to even": (f"{ONE_AND_HALVES}; fcvt.l.s a1, f0, rne", [-2, 0, 0, 2]),
    "ties away": (f"{ONE_AND_HALVES}; fcvt.l.s a1, f0, rmm", [-2, -1, 1, 2]),
    "unsigned saturates": (f"{ONE_AND_HALVES}; fcvt.wu.s a1, f0, rup", [0, 0, 1, 2]),
    "directed rounding": (
        "addi t0, a0, 1; fcvt.s.l f0, t0; li t0, 3; fcvt.s.l f1, t0; fdiv.s f0, f0, f1, rtz; "
        "fmv.x.w a1, f0",
        [0x3EAAAAAA, 0x3F2AAAAA, 0x3F800000, 0x3FAAAAAA],
    ),
    "atomics in lane order": ("csrr t0, 0xfc3; sd zero, (t0); amoadd.d a1, a0, (t0)", [0, 0, 1, 3]),
}
FAULTS = {
    "bnez a0, 1f; nop; 1:": "a divergent branch without split or pred parts the lanes 0xe from 0x1",
    "lla t0, 1f; slli t1, a0, 2; add t0, t0, t1; jr t0; 1:": "a divergent branch",
    "csrr sp, 0xfc3; slli t0, a0, 13; sub sp, sp, t0; 1: addi sp, sp, -16; sd ra, (sp); j 1b": (
        "a stack overflow: lane 0 wrote 8 bytes at 0x1fffedff0"
    ),
    "li t0, 2; vx_bar zero, t0": "warps wait at a barrier that no other warp can reach",
    "li t0, 1; vx_join t0": "a join does not match the last split",
    "lla t0, 1f; 1: sw zero, (t0)": "where it may not",
    "csrr a1, 0x123": "the device lacks the control register 0x123",
    "ecall": "the device lacks the instruction 0x73",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_computes(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program, results = PROGRAMS[name]
    assert run(program, os.environ.get("VORTEX_TESTS_DRIVER", OURS)) == results


@pytest.mark.parametrize("program", FAULTS, ids=FAULTS.values())
def test_stops_with_a_reason(program):
    assert FAULTS[program] in run(program)
