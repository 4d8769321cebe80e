"""The numeric headers under HIP's names, and under a plain host compiler."""

import pytest

from support import ROOT, execute, succeeded, write_source

pytestmark = pytest.mark.slow

INCLUDE = ROOT / "src" / "anywarp" / "_native" / "include"
HIP_HEADERS = "".join(
    f"#include <hip/hip_{name}.h>\n"
    for name in "fp16 bf16 bfloat16 fp8 complex math_constants".split()
)


def test_hip_names(run_source):
    program = """
    __global__ void k(__half2* pair, __hip_bfloat16* sum, float x) {
      unsafeAtomicAdd(pair, __floats2half2_rn(x, HIP_PI_F));
      atomicAdd(sum, HIPRT_ONE_BF16);
      hipComplex z = hipCmulf(make_hipComplex(x, 1), hipConjf(make_hipFloatComplex(0, 2)));
      printf("%g %g %g %g %g %g", __high2float(*pair), float(*sum), hipCrealf(z), hipCsqabsf(z),
             float(__hip_fp8_e4m3(1000 * x)), amd_mixed_dot(*pair, __half2(2, 0), 1, false));
    }
    int main() {
      __half2* memory;
      hipMalloc(&memory, 8), hipMemset(memory, 0, 8);
      k<<<1, 1>>>(memory, (__hip_bfloat16*)(memory + 1), 3);
      return hipDeviceSynchronize();
    }"""
    result = run_source(HIP_HEADERS + program, name="program.hip")
    assert succeeded(result) == "3.14062 1 2 40 448 7"


@pytest.mark.parametrize("flags", [["-std=c++11"], ["-std=c++20", "-O2", "-ffast-math"]])
def test_a_host_compiler_converts_and_computes(flags, tmp_path):
    program = """#include <complex>
    #include <cstdio>
    int main(int one, char**) {
      half a = 0.1f * one, tiny = __float2half_ru(1e-9f * one);
      nv_bfloat162 b = __floats2bfloat162_rn(257, 259) * __float2bfloat162_rn(one);
      printf("%g %g %g %g %g", float(a + a), float(tiny), float(b.x), float(b.y),
             float(__nv_fp8_e5m2(a)));
    }"""
    source = write_source(tmp_path, HIP_HEADERS + program, "host.cpp")
    warnings = ("-Wall", "-Wextra", "-Werror")
    succeeded(execute(["g++", *flags, *warnings, "-I", INCLUDE, source, "-o", tmp_path / "host"]))
    assert succeeded(execute([tmp_path / "host"])) == "0.199951 5.96046e-08 256 260 0.09375"


def test_c_can_include_them(tmp_path):
    program = "int main(void) { return cuCabs(make_cuDoubleComplex(3, 4)) != 5; }"
    source = write_source(tmp_path, HIP_HEADERS + program, "host.c")
    succeeded(execute(["gcc", "-Werror", "-I", INCLUDE, source, "-lm", "-o", tmp_path / "host"]))
    succeeded(execute([tmp_path / "host"]))
