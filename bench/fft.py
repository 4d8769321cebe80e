"""cuFFT on the CPU, beside FFTW called directly with the same planner flag and threads."""

from __future__ import annotations

import ctypes
import os
from ctypes.util import find_library
from timeit import timeit

from anywarp import installation

# The lengths of the axes, and the batch.
_PROBLEMS = (((1024,), 1024), ((1009,), 256), ((1 << 20,), 1), ((1024, 1024), 1), ((96, 96, 96), 1))
_C2C, _FORWARD, _ESTIMATE, _ROUNDS = 0x29, -1, 1 << 6, 30


def _times(fftw: ctypes.CDLL, shape: tuple[int, ...], batch: int, rounds: int) -> list[float]:
    import numpy as np

    runtime = ctypes.CDLL(str(installation.RUNTIME))
    cufft = ctypes.CDLL(str(installation.LIBRARIES / "libanywarp_fft.so.1"))
    size, lengths = int(np.prod(shape)), (ctypes.c_int * len(shape))(*shape)
    source, target, ours = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_int()
    for pointer in (source, target):
        runtime.cudaMallocManaged(ctypes.byref(pointer), ctypes.c_size_t(8 * size * batch), 1)
    signal, spectrum = (
        np.ctypeslib.as_array(
            ctypes.cast(each, ctypes.POINTER(ctypes.c_float)), (2 * size * batch,)
        )
        for each in (source, target)
    )
    signal[:] = np.random.default_rng(0).random(len(signal))
    layout = (None, 1, size)
    cufft.cufftPlanMany(ctypes.byref(ours), len(shape), lengths, *layout, *layout, _C2C, batch)
    theirs = fftw.fftwf_plan_many_dft(
        len(shape), lengths, batch, source, *layout, target, *layout, _FORWARD, _ESTIMATE
    )

    def through_anywarp() -> None:
        cufft.cufftExecC2C(ours, source, target, _FORWARD)
        runtime.cudaDeviceSynchronize()

    def directly() -> None:
        fftw.fftwf_execute(ctypes.c_void_p(theirs))

    through_anywarp()
    result = spectrum.copy()
    directly()
    if not np.allclose(result, spectrum, atol=1e-5 * size):
        raise AssertionError(f"the transforms of {shape} differ")
    times = [[timeit(f, number=1) for f in (through_anywarp, directly)] for _ in range(rounds)]
    return [min(each) for each in zip(*times, strict=True)]


def report(tiny: bool) -> None:
    if not (path := find_library("fftw3f_threads")):
        print("fft: FFTW is not installed")
        return
    import anywarp

    fftw = ctypes.CDLL(path)
    fftw.fftwf_plan_many_dft.restype = ctypes.c_void_p
    fftw.fftwf_init_threads()
    fftw.fftwf_plan_with_nthreads(len(os.sched_getaffinity(0)))
    with anywarp.Device("cpu"):
        for shape, batch in (((16, 16), 2),) if tiny else _PROBLEMS:
            ours, theirs = _times(fftw, shape, batch, 1 if tiny else _ROUNDS)
            label = f"fft {batch} of {' x '.join(map(str, shape))}"
            print(f"{label}: {ours * 1e3:.2f} ms, {ours / theirs:.2f} times FFTW's")
