"""nvcc's and hipcc's flags, by their effect."""

from dataclasses import replace

import pytest

from anywarp.errors import AnywarpError
from anywarp.frontend.flags import parse_flags
from anywarp.frontend.options import Language
from support import execute, hipcc, nvcc, succeeded, write_source

SAME = [
    "-dc | --device-c | -c -rdc=true | --compile --relocatable-device-code true | -c -fgpu-rdc",
    "-O3 | -O 3 | -O=3 | --optimize 3 | --optimize=3 | -Xcompiler -O3",
    "-std=c++14 | --std c++14 | --std=c++14 | -std c++14 | -Xcompiler=-std=c++14",
    "-DA=1 -DB | -D A=1 -D B | -D=A=1,B | --define-macro A=1,B | -Xcompiler -DA=1,-DB",
    "-Ia -Ib | -I a,b | --include-path=a --include-path b",
    "-La -lx -ly | -L a -l x,y | --library-path=a --library x -lcudart -lcuda -lamdhip64 -ly",
    "-o p | -o=p | --output-file p | --output-file=p",
    "-use_fast_math | --use_fast_math",
    "-fmad=false | --fmad false",
    "-default-stream per-thread | --default-stream=per-thread | -fgpu-default-stream=per-thread",
    "-Xcompiler -Wall,-fPIC | --compiler-options=-Wall -Xcompiler=-fPIC | -Wall -fPIC",
    '-Xcompiler -fopenmp | -Xcompiler "-fopenmp" | -fopenmp | -fopenmp=libomp',
    "-Xlinker -rpath,/a | -Xlinker=-rpath -Xlinker /a | --linker-options -rpath,/a",
    "-Wl,-z,now | -Xcompiler -Wl,-z,now | -Xcompiler -Wl\\,-z\\,now",
    "-shared | --shared | -Xcompiler -shared",
    "-extended-lambda | --extended-lambda | --expt-extended-lambda",
    "-ccbin c++ | -ccbin=c++ | --compiler-bindir c++",
    "-MMD -MP -MF d -MT t | -MMD -MP -MFd -MTt | --generate-nonsystem-dependencies-with-compile "
    "--generate-dependency-targets --dependency-output=d --dependency-target-name t",
    # These change nothing.
    " | -arch=sm_60 | -arch sm_35 | -arch=native | --gpu-architecture=compute_90 --gpu-code=sm_90a"
    " | -gencode arch=compute_70,code=sm_70 | --generate-code=arch=compute_75,code=[sm_75]"
    " | --offload-arch=gfx90a | --cuda-gpu-arch=sm_70 | --gpu-name sm_70 | -lineinfo | -m64"
    " | -maxrregcount=32 | -maxrregcount 32 | -Xptxas -v,-dlcm=ca | --threads 0 | -t4 | -restrict"
    " | -Wno-deprecated-gpu-targets | -forward-unknown-to-host-compiler | -munsafe-fp-atomics"
    " | --hip-link | -save-temps | --keep --keep-dir tmp | -cudart=shared | -lcudart_static"
    " | -Werror all-warnings | -Werror=cross-execution-space-call,reorder | -ftz=false | -dlto"
    " | -Xcudafe --diag_suppress=177 | -Xcompiler -flto",
]
KERNEL = """
__global__ void kernel(int* x) { *x = VALUE; }
int run() {
  int* x;
  cudaMallocManaged(&x, sizeof *x);
  kernel<<<1, 1>>>(x);
  cudaDeviceSynchronize();
  return *x;
}
"""
MAIN = '#include <cstdio>\nint run();\nint main() { std::printf("%d", run()); }'


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_source(tmp_path, KERNEL, "kernel.cu")
    write_source(tmp_path, MAIN, "main.cpp")


def built(driver, *words):
    succeeded(driver(*words, "-o", "program"))
    return succeeded(execute(["./program"]))


@pytest.mark.parametrize("row", SAME, ids=lambda row: row.split()[0])
def test_spellings_agree(row):
    first, *others = (parse_flags(words.split()) for words in row.split("|"))
    assert others == [first] * len(others)
    assert (first == parse_flags([])) == row.startswith(" ")


def test_only_nvcc_splits_a_macro_at_commas():
    macros = parse_flags(["-DA=1,B", r"-DC=1\,2", '-DD="x,y"', "-DF(a,b)=a"]).preprocessor
    assert macros[1::2] == ["A=1", "B", "C=1,2", 'D="x,y"', "F(a,b)=a"]
    assert parse_flags(["-DA=1,B"], hip=True).preprocessor == ["-D", "A=1,B"]


def test_the_language_is_chosen_as_each_driver_does():
    def languages(line, hip):
        return [each.language for each in parse_flags(line.split(), hip).sources]

    assert languages("main.cpp kernel.cu", False) == [Language.CXX, Language.CUDA]
    assert languages("main.cpp -x cu", False) == [Language.CUDA]
    assert languages("kernel.cu main.cpp -x c++ main.cpp", True) == [Language.HIP] * 2 + [
        Language.CXX
    ]


def test_options_files_nest_and_expand_nothing(tmp_path):
    (tmp_path / "outer").write_text('-I"a b"\n--options-file inner')
    (tmp_path / "inner").write_text("-DA='$(touch made)'")
    expected = parse_flags(["-Ia b", "-DA=$(touch made)"])
    assert parse_flags(["-optf", "outer"]) == expected
    assert replace(parse_flags(["@outer"], hip=True), clang_only=False) == expected
    (tmp_path / "inner").write_text("@outer")
    with pytest.raises(AnywarpError, match="include one another"):
        parse_flags(["@outer"])


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--no-such-flag", "unknown option '--no-such-flag'"),
        ("-fno-such-flag", "unknown option '-fno-such-flag'"),
        ("-Xcompiler --nonsense", "unknown option '--nonsense'"),
        ("-forward-unknown-to-host-compiler --nonsense", "unknown option '--nonsense'"),
        ("-arch", "-arch needs a value"),
        ("-rdc=yes", "not 'yes'"),
        ("-Ox", "'x' is not a level"),
        ("--default-stream mine", "not 'mine'"),
        ("-deviceemu", "ANYWARP_DEVICE=cpu"),
        ("-stdpar=gpu", "-stdpar=gpu is not supported"),
        ("--options-file absent", "absent: No such file"),
        ("-ccbin absent++", "cannot run the host compiler absent++"),
        ("-MD -MF kernel.cu", "would overwrite an input"),
    ],
)
def test_a_bad_flag_is_named(tmp_path, flags, said):
    result = nvcc("-DVALUE=1", "-c", "kernel.cu", *flags.split())
    assert result.returncode == 1
    assert said in result.stderr.partition("anywarp: error:")[2]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["kernel.cu", "main.cpp"]


def test_flags_of_gcc_and_its_werror_do_not_stop_clang():
    flags = "-Wall,-Wextra,-Werror,-Wlogical-op,-fno-gnu-unique"
    result = nvcc("-DVALUE=1.5", "-Xcompiler", flags, "-c", "kernel.cu")
    succeeded(result)
    assert "anywarp: warning: ignoring -fno-gnu-unique" in result.stderr
    assert hipcc("-DVALUE=1.5", "-Werror", "-c", "kernel.cu").returncode == 1


def test_host_files_go_to_the_host_compiler(tmp_path):
    write_source(tmp_path, "int run() { void* p = 0; int* q = p; return q ? 0 : 5; }", "old.cpp")
    assert built(nvcc, "-Xcompiler", "-fpermissive", "old.cpp", "main.cpp") == "5"


def test_a_flag_that_changes_types_reaches_device_code():
    flags = ["-DVALUE=(char)200", "-Xcompiler", "-funsigned-char", "-std=c++11", "-march=native"]
    assert built(nvcc, *flags, "kernel.cu", "main.cpp") == "200"


def test_a_vendors_include_folder_does_not_displace_ours(tmp_path):
    (tmp_path / "cuda" / "crt").mkdir(parents=True)
    for name in ("cuda_runtime.h", "crt/host_config.h"):
        (tmp_path / "cuda" / name).write_text("#error not ours")
    assert "kernel" in succeeded(nvcc("-DVALUE=1", "-Icuda", "-E", "kernel.cu"))


@pytest.mark.slow
def test_shared_libraries_link_their_device_code_apart(tmp_path):
    write_source(tmp_path, "__device__ int value() { return NUMBER; }", "value.cu")
    write_source(tmp_path, "__device__ int value();", "value.h")
    for name, number in (("one", 1), ("two", 20)):
        macros = [f"-DNUMBER={number}", "-DVALUE=value()", f"-Drun={name}", f"-Dkernel={name}_k"]
        flags = ["-fgpu-rdc", "-include", "value.h", "-shared", "-fPIC", f"-olib{name}.so"]
        succeeded(hipcc(*macros, *flags, "kernel.cu", "value.cu"))
    write_source(tmp_path, "int one(), two(); int run() { return one() + two(); }", "both.cpp")
    assert built(nvcc, "main.cpp", "both.cpp", "-L.", "-lone,two") == "21"


def test_dependencies_cover_both_passes(tmp_path):
    text = '#ifdef __CUDA_ARCH__\n#include "on device.h"\n#else\n#include "host$.h"\n#endif'
    write_source(tmp_path, text)
    (tmp_path / "on device.h").touch()
    (tmp_path / "host$.h").touch()
    assert succeeded(nvcc("-MM", "-MP", "program.cu")) == (
        "program.o : program.cu \\\n    host$$.h \\\n    on\\ device.h\n"
        "\nhost$$.h:\n\non\\ device.h:\n"
    )


def test_run_and_flags_from_the_environment():
    result = nvcc("-run", "kernel.cu", "main.cpp", env={"NVCC_APPEND_FLAGS": "-DVALUE='6 * 7'"})
    assert succeeded(result) == "42"


def test_a_dry_run_shows_the_commands_and_makes_nothing(tmp_path):
    result = nvcc("--dryrun", "kernel.cu")
    assert "--cuda-device-only" in result.stderr
    assert (result.returncode, len(list(tmp_path.iterdir()))) == (0, 2)


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "printed"), [("", "1 0"), ("-fmad=false -ccbin gcc -G", "0 0"),
                                                ("-default-stream per-thread", "1 1")])  # fmt: skip
def test_fusion_and_the_default_stream(tmp_path, flags, printed):
    text = """
        __global__ void kernel(float x, float y) { printf("%d", x * x - y != 0); }
        int main() {
          kernel<<<1, 1>>>(1.0001f, 1.0001f * 1.0001f);
          cudaDeviceSynchronize();
          // Only the legacy stream cannot be captured.
          printf(" %d", cudaStreamBeginCapture(0, cudaStreamCaptureModeRelaxed) == cudaSuccess);
        }
    """
    assert built(nvcc, *flags.split(), write_source(tmp_path, text)) == printed
