"""The Python API, on each device that is present."""

import threading
from pathlib import Path

import numpy as np
import pytest

import anywarp


@pytest.fixture(scope="module")
def module():
    return anywarp.compile(Path(__file__).with_name("kernels.cu"))


@pytest.fixture(params=[selector for selector in anywarp.devices() if selector.endswith(":0")])
def device(request):
    with anywarp.Device(request.param) as opened:
        yield opened


def floats(count):
    return np.arange(count, dtype=np.float32)


class Tensor:
    """An array of another library, which only DLPack can reach."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize("wrap", [np.asarray, Tensor])
def test_host_arrays_hold_the_result_when_a_launch_returns(module, device, wrap):
    x, y = floats(1000), np.ones((10, 100), np.float32)
    module["saxpy"][4, 256](2, wrap(x), wrap(y), np.int64(999))
    assert y.ravel().tolist() == [*(2 * x[:999] + 1), 1]


def test_device_arrays_streams_and_events(module, device):
    x, y = anywarp.to_device(floats(64)), anywarp.zeros((8, 8))
    first, second = anywarp.Stream(), anywarp.Stream()
    start = first.record()
    module["saxpy"][1, 64, first](1.0, x, y, 64)
    second.wait(first.record())
    module["saxpy"][1, 64, second](0.5, y, x, 64)
    assert start.elapsed_time(second.record()) >= 0 and second.done
    assert np.array_equal(x, 1.5 * floats(64)) and y.get().shape == (8, 8)
    y.set(7)
    assert (y.get() == 7).all()


def test_templates_share_the_variables_of_their_module(module, device):
    module.globals["launches"] = 40
    earlier = module["weigh"]
    for name, dtype in [("float", "f4"), ("unsigned long long", "u8")]:
        total = np.zeros(1, dtype)
        module[f"reduce<{name}>"][1, 32, None, 256](np.arange(10, dtype=dtype), total, 10)
        assert total[0] == 45
    earlier[1, 1](floats(4), np.zeros(1, "f2"), 1.0, None)
    assert module.globals["launches"] == 43


def test_structs_by_pointer_and_by_value(module, device):
    shift = module["physics::shift"]
    particle = shift.parameters[0].dtype
    assert (particle.names, particle.itemsize) == (("position", "tag", "mass"), 24)
    own = np.dtype([("at", "f4", 3), ("t", "i1"), ("m", "f8")], align=True)
    particles, by = np.zeros(3, own), np.array(((0, 0, 2), 0, 0.5), own)
    shift[1, (1, 2)](particles, by[()], True, 9)
    shift[1, (1, 1)](particles, ((0, 0, 1), 0, 0.25), False, 7)
    assert [(p["at"][2], p["t"], p["m"]) for p in particles] == [
        (5, 7, 0.75),
        (4, 9, 0.5),
        (0,) * 3,
    ]


def test_vectors_halves_and_constants(module, device):
    module.globals["weights"] = [[2, 0], [0, 10]]
    out = np.zeros(2, np.float16)
    module["weigh"][1, 2](floats(8).reshape(2, 4), out, 0.5, out)
    assert out.tolist() == [15, 39] and module.globals["weights"][1, 1] == 10


def test_views_of_one_array_overlap_on_every_device(module, device):
    cells = np.arange(6, dtype=np.int32)
    module["copyUp"][1, 1](cells[:4], cells[1:5])
    assert cells.tolist() == [0, 0, 0, 0, 0, 5]


READ_ONLY = floats(4)
READ_ONLY.flags.writeable = False
MISALIGNED = np.zeros(17, "u1")[1:].view("f4")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((1.0, floats(4)), r"takes 4 arguments, not 2; missing: float\* y, int n"),
        ((1.0, np.zeros(4), floats(4), 4), r"'const float\* x'.* of float32, not of float64"),
        ((1.0, floats(4).astype(">f4"), floats(4), 4), r"'const float\* x'.* not of >f4"),
        ((1.0, floats(8)[::2], floats(4), 4), r"'const float\* x'.* C-contiguous"),
        ((1.0, Tensor(floats(4).reshape(2, 2).T), floats(4), 4), r"x'.* C-contiguous"),
        ((1.0, MISALIGNED, floats(4), 4), r"x'.* aligned to 4 bytes"),
        ((1.0, [1.0], floats(4), 4), r"x'.* an array, not list"),
        ((1.0, READ_ONLY, READ_ONLY, 4), r"parameter 3 of saxpy, 'float\* y'.* read-only"),
        ((1.0, floats(4), floats(4), 4.0), "'int n'.* an integer, not float"),
        ((1.0, floats(4), floats(4), 2**31), "'int n'.* out of its range"),
        (("1", floats(4), floats(4), 4), "'float a'.* a number, not str"),
        ((floats(4), floats(4), floats(4), 4), "'float a'.* one value of float32"),
    ],
)
def test_a_wrong_argument_is_named(module, arguments, message):
    with pytest.raises(TypeError, match=message):
        module["saxpy"][1, 4](*arguments)


def test_other_mistakes_are_named(module):
    with pytest.raises(KeyError, match=r"no kernel 'saxy'.*'saxpy'"):
        module["saxy"]
    with pytest.raises(anywarp.CompileError, match="undeclared identifier 'flaot'"):
        module["reduce<flaot>"]
    with pytest.raises(anywarp.CompileError, match=r"source.cu:2:.*undeclared identifier 'x'"):
        anywarp.compile("\n__global__ void k() { x = 1; }")
    with pytest.raises(ValueError, match="positive sizes"):
        module["checked"][0, 1]
    with pytest.raises(anywarp.CudaError, match="cudaErrorInvalidValue"):
        module["checked"][1, 2000](1)
    with pytest.raises(anywarp.CudaError, match="cannot use the device 'abacus'"):
        anywarp.Device("abacus")
    with anywarp.Device("cpu-threads"):
        elsewhere = anywarp.zeros(4)
    with anywarp.Device("cpu"), pytest.raises(TypeError, match=r"y'.* lies on .*cpu-threads"):
        module["saxpy"][1, 4](1.0, floats(4), elsewhere, 4)


@pytest.mark.parametrize(
    ("kernel", "value", "name"),
    [("checked", -1, "cudaErrorAssert"), ("wild", 8, "cudaErrorIllegalAddress")],
)
def test_a_fault_is_an_exception_and_the_cpu_recovers(module, engine, kernel, value, name):
    with anywarp.Device(engine):
        lost, y = anywarp.zeros(4), floats(4)
        with pytest.raises(anywarp.KernelFault) as raised:
            module[kernel][2, 64](value)
        module["saxpy"][1, 4](1.0, floats(4), y, 4)
    assert raised.value.name == name
    with pytest.raises(ValueError, match="lost when a kernel faulted"):
        lost.get()
    assert y.tolist() == [0, 2, 4, 6]


def test_python_runs_during_a_launch_and_shares_its_memory(module):
    flags = np.zeros(2, np.int32)

    def release():
        while not flags[0]:
            pass
        flags[1] = 1

    threading.Thread(target=release, daemon=True).start()
    with anywarp.Device("cpu"):
        module["await"][1, 1](flags)
    assert flags.tolist() == [1, 1]


def test_options_headers_and_hip():
    source = """#include <hip/hip_runtime.h>
    #include "base.h"
    __global__ void fill(int* out) { out[hipThreadIdx_x] = BASE + STEP * hipThreadIdx_x; }"""
    out = np.zeros(3, np.int32)
    anywarp.compile(source, "-DSTEP=2", headers={"base.h": "#define BASE 5"})["fill"][1, 3](out)
    assert out.tolist() == [5, 7, 9]
