"""OpenCL C kernels, through the Python API and `anywarp emit`."""

import sys
from pathlib import Path

import numpy as np
import pytest

import anywarp
from drivers import settings_for
from support import ROOT, execute, nvcc, succeeded, write_source
from support import anywarp as command

HERE = Path(__file__).parent
KERNELS = ROOT / "bench" / "kernels"
MACROS = ["-DKERNEL=kernel void", "-DINDEX=int"]
SELF_CHECK = """
import sys, anywarp, numpy as np
module = anywarp.compile(sys.argv[1])
for name in sorted(module):
    failed = np.arange(4, dtype=np.int32)
    module[name][1, (20, 4) if name == "groups" else 1](failed, 1.0)
    print(name, failed[0])
"""


def compile_text(text, *options):
    return anywarp.compile(text, options, name="kernels.cl")


@pytest.mark.slow
@pytest.mark.parametrize("device", ["cpu", "cpu-threads", "pocl", "lavapipe"])
def test_built_in_functions_give_what_the_specification_says(device):
    environment = {"ANYWARP_DEVICE": device} if "cpu" in device else settings_for(device)
    result = execute([sys.executable, "-c", SELF_CHECK, HERE / "built_ins.cl"], environment)
    assert succeeded(result) == "conversions 0\ngroups 0\nintegers 0\nreals 0\n"


def test_local_pointers_vectors_structs_and_printf(capfd):
    module = compile_text(
        """typedef struct { char tag; float scale; } Setting;
        kernel void reverse(local char* tags, global float4* v, local float4* tile, Setting s,
                            float3 by, constant int* more) {
          int i = get_local_id(0), other = SIZE - 1 - i;
          tags[i] = s.tag + i, tile[i] = v[i];
          barrier(CLK_LOCAL_MEM_FENCE);
          v[i] = tile[other] * s.scale + (float4)(by, tags[other] + more[0]);
          if (i == 0) printf("%s %d %.1f\\n", "tag", tags[1], by.z);
        }""",
        "-DSIZE=3",
        "-cl-std=CL1.2",
        "-cl-mad-enable",
    )
    rows = np.arange(12, dtype=np.float32).reshape(3, 4)
    expected = rows[::-1] * 2 + [[1, 2, 3, 112 - i] for i in range(3)]
    launch, rest = module["reverse"][1, 3], ((10, 2), (1, 2, 3, 0), np.array([100], np.int32))
    launch(3, rows, 48, *rest)
    np.testing.assert_array_equal(rows, expected)
    assert capfd.readouterr().out == "tag 11 3.0\n"
    with pytest.raises(TypeError, match=r"parameter 3 of reverse.*a size in bytes"):
        launch(3, rows, rows, *rest)


def test_a_benchmark_kernel_matches_numpy():
    rows = np.random.default_rng(0).normal(size=(8, 100)).astype(np.float32)
    result = np.empty_like(rows)
    anywarp.compile(KERNELS / "softmax.cl", MACROS)["softmax"][2, 128](rows, result, 8, 100)
    np.testing.assert_allclose(result, np.exp(rows) / np.exp(rows).sum(1)[:, None], rtol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["nvidia", "amd"])
def test_emit_takes_opencl_c(target, tmp_path):
    output = tmp_path / "code"
    succeeded(command("emit", "--target", target, *MACROS, KERNELS / "nbody.cl", "-o", output))
    assert b"nbody" in output.read_bytes()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("\nkernel void k() { missing(); }", r"kernels\.cl:2:\d+: error: .*missing"),
        ("kernel void k(read_only image2d_t picture) {}", "image2d_t"),
        (
            "kernel void k(global int* p) {\n*p = !to_local((int*)p); }",
            r"kernels\.cl:2: .*to_local",
        ),
        ('kernel void k(float2 v) {\nprintf("%v2hlf", v); }', r"kernels\.cl:2: printf of a vector"),
        ("__attribute__((intel_reqd_sub_group_size(8))) kernel void k() {}", "other than 32"),
    ],
)
def test_what_is_absent_is_named(text, complaint):
    with pytest.raises(anywarp.CompileError, match=complaint):
        compile_text(text)


def test_a_file_of_kernels_makes_no_program(tmp_path):
    result = nvcc(write_source(tmp_path, "kernel void k() {}", "k.cl"), cwd=tmp_path)
    assert result.returncode == 1 and "k.cl holds only kernels" in result.stderr
