"""`anywarp translate` between CUDA and HIP, and what all its targets share."""

import shutil

import pytest

from anywarp.cli import main
from support import TESTS, execute, run_file, succeeded

HIP = b"#include <hip/hip_runtime.h>\n"


@pytest.fixture
def translate(tmp_path):
    def run(code, target, name="a.h", status=0):
        (tmp_path / name).write_bytes(code)
        words = ["--to", target, str(tmp_path / name), "-o", str(tmp_path / "out"), "--force"]
        assert main(["translate", *words]) == status
        (output,) = (tmp_path / "out").iterdir()
        return output.read_bytes()

    return run


@pytest.mark.parametrize(
    ("cuda", "hip"),
    [
        (b"cudaDeviceProp p; cudaErrorMemoryAllocation", b"hipDeviceProp_t p; hipErrorOutOfMemory"),
        (
            b'"cudaFree" /* cudaFree */ cudaFree // cudaFree',
            b'"cudaFree" /* cudaFree */ hipFree // cudaFree',
        ),
        (b'R"x(" cudaFree)x" \'"\' 1\'000 cudaFree', b'R"x(" cudaFree)x" \'"\' 1\'000 hipFree'),
        (
            b"// a \\\r\ncudaFree\r\ncudaFree /* \xe9 */",
            b"// a \\\r\ncudaFree\r\nhipFree /* \xe9 */",
        ),
        (b"\xef\xbb\xbf#  include <cuda_fp16.h>", b"\xef\xbb\xbf#  include <hip/hip_fp16.h>"),
        ("cudaFree é".encode("utf-16"), "hipFree é".encode("utf-16")),
        (b"cublasSgemm(h, CUBLAS_OP_N)", b"hipblasSgemm(h, HIPBLAS_OP_N)"),
        (b"#include <cufft.h>\ncufftExecC2C", b"#include <hipfft/hipfft.h>\nhipfftExecC2C"),
        (b"curand_uniform(curandState*)", b"hiprand_uniform(hiprandState*)"),
        (b"my_cudaFree(cuCaddf(a, b))", b"my_cudaFree(hipCaddf(a, b))"),
        (
            b"#define GO(T) n::k<T, 2><<<1, 2>>>(cudaSuccess)",
            b"#define GO(T) n::k<T, 2><<<1, 2>>>(hipSuccess)",
        ),
        (
            b"#ifdef __CUDA_ARCH__\nint cub = cub::x;",
            b"#ifdef __HIP_DEVICE_COMPILE__\nint cub = hipcub::x;",
        ),
        (
            b"void cudaCheck(cudaError_t); cudaCheck(0);",
            b"void cudaCheck(hipError_t); cudaCheck(0);",
        ),
    ],
)
def test_only_names_change(translate, cuda, hip):
    assert translate(cuda, "hip") == hip
    assert translate(hip, "cuda") == cuda


def test_a_rewritten_call_keeps_its_layout(translate):
    arguments = b" (&e,\n  /* why */ 0);"
    assert (
        translate(b"cudaEventCreate" + arguments, "hip") == b"hipEventCreateWithFlags" + arguments
    )


@pytest.mark.parametrize(
    ("hip", "cuda"),
    [
        (
            b"hipLaunchKernelGGL(HIP_KERNEL_NAME(k<A, 2>), 1, dim3(2, 3), 0, s, a, b)",
            b"k<A, 2><<<1, dim3(2, 3), 0, s>>>(a, b)",
        ),
        (b"TIME(hipLaunchKernelGGL(n::k, 1, 2, 0, 0))", b"TIME((n::k<<<1, 2, 0, 0>>>()))"),
        (b"hipLaunchKernelGGL(k, 1, 2, 0, 0, ##__VA_ARGS__)", b"k<<<1, 2, 0, 0>>>(__VA_ARGS__)"),
        (b"hipMemcpyHtoD(a, f<B, C>(), n)", b"cudaMemcpy(a, f<B, C>(), n, cudaMemcpyHostToDevice)"),
        (
            b"hipModuleLaunchKernel(f,1,2,3,4,5,6,7,s,a,0)",
            b"(cudaError_t)cuLaunchKernel(f, 1, 2, 3, 4, 5, 6, 7, s, a, 0)",
        ),
    ],
)
def test_calls_that_differ_are_rewritten(translate, hip, cuda):
    assert translate(hip, "cuda").removeprefix(b"#include <cuda.h>\n") == cuda


@pytest.mark.parametrize(
    "line",
    [
        b'asm("add.u32 %0, %0, 1;" : "+r"(x));',
        b"#include <mma.h>",
        b"#if __CUDA_ARCH__ >= 700",
        b"cudaNeverHeardOf(1);",
        b"cuCtxCreate(&context, &parameters, 0, device);",
        b"#define API(name) cuda##name",
    ],
)
def test_what_has_no_translation_is_marked_and_listed(translate, capsys, line):
    first, second = translate(b"cudaFree(0);\n" + line, "hip", status=1).split(b"\n")
    assert first == b"hipFree(0);"
    assert b"anywarp: not translated: " in second
    assert "a.h:2: " in capsys.readouterr().err


def test_no_file_is_overwritten_unasked_and_no_input_ever(tmp_path, capsys):
    source, output = tmp_path / "a.cu", tmp_path / "out"
    source.write_bytes(b"cudaFree(0);\n")
    words = ["translate", "--to", "hip", str(tmp_path), "-o"]
    assert main([*words, str(output), "--diff"]) == 0
    assert "-cudaFree(0);\n+#include <hip/hip_runtime.h>\n+hipFree(0);\n" in capsys.readouterr().out
    assert not output.exists()
    assert main([*words, str(output)]) == 0
    (output / "a.cu").write_bytes(b"edited")
    assert main([*words, str(output)]) == 1
    assert (output / "a.cu").read_bytes() == b"edited"
    assert main([*words, str(output), "--force"]) == 0
    assert [path.read_bytes() for path in output.iterdir()] == [HIP + b"hipFree(0);\n"]
    assert main([*words, str(tmp_path), "--force"]) == 1
    assert "would overwrite an input" in capsys.readouterr().err
    assert source.read_bytes() == b"cudaFree(0);\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["advanced/nvrtc_driver.cu", "hip/template_launch_reduce.hip"])
def test_a_program_prints_the_same_there_and_back(tmp_path, name):
    source = original = TESTS / "conformance" / name
    for target in ("hip", "cuda") if original.suffix == ".cu" else ("cuda", "hip"):
        assert main(["translate", "--to", target, str(source), "-o", str(tmp_path / target)]) == 0
        (source,) = (tmp_path / target).iterdir()
    assert succeeded(run_file(source)) == original.with_suffix(".out").read_text()


def header_flags(folder, capsys, source, target):
    assert main(["headers", "-o", str(folder), "--flags", "--from", source, "--to", target]) == 0
    return capsys.readouterr().out.split()


@pytest.mark.slow
@pytest.mark.parametrize("language", ["hip", "gpu"])
def test_headers_let_a_cuda_compiler_build_other_names(tmp_path, capsys, language):
    original = TESTS / "conformance/hip/symbols_streams_events.hip"
    code = original.read_text()
    if language == "gpu":
        code = code.replace("hip/hip_", "hip_").replace("hip", "gpu").replace("HIP", "GPU")
    # Behind a macro, the include does not make anywarp choose HIP.
    header = code.partition("#include ")[2].partition("\n")[0]
    library = "hipblas/hipblas.h" if language == "hip" else "gpublas.h"
    (tmp_path / "a.cu").write_text(code.replace(header, f"RUNTIME\n#include <{library}>"))
    flags = [*header_flags(tmp_path / "tree", capsys, language, "cuda"), f"-DRUNTIME={header}"]
    printed = succeeded(run_file(tmp_path / "a.cu", "cpu", *flags))
    assert printed == original.with_suffix(".out").read_text()


@pytest.mark.slow
@pytest.mark.skipif(
    not shutil.which("hipconfig"), reason="needs Debian's hipcc and libamdhip64-dev"
)
def test_headers_let_amds_compiler_build_cuda(tmp_path, capsys):
    flags = header_flags(tmp_path / "tree", capsys, "cuda", "hip")
    source = TESTS / "conformance/reported/warp_size_host_and_kernel.cu"
    command = ["hipcc", "--offload-arch=gfx900", "-std=c++17", "-fsyntax-only", *flags, source]
    succeeded(execute(command, env={"HIP_PLATFORM": "amd"}))
    (tmp_path / "a.c").write_text("#include <cuda_runtime.h>\nint f(void* p){return cudaFree(p);}")
    succeeded(execute(["gcc", "-fsyntax-only", "-Werror=implicit", *flags, tmp_path / "a.c"]))


def test_the_report_says_what_supports_each_use(tmp_path, capsys):
    code = (
        "// cudaMalloc\n__managed__ int a;\ncudaFree(0); cudaFree(0);\ncudaIpcCloseMemHandle(0);\n"
    )
    (tmp_path / "a.cu").write_text(code)
    assert main(["translate", "--report", str(tmp_path)]) == 0
    printed = " ".join(capsys.readouterr().out.replace(f"{tmp_path}/", "").split())
    assert "managed variables 1 yes yes yes yes no a.cu:2" in printed
    assert (
        "cudaFree 2 yes yes yes yes a.cu:3 cudaIpcCloseMemHandle 1 no yes yes no a.cu:4" in printed
    )
    assert "cudaMalloc" not in printed
