"""`anywarp translate --to opencl`: the result is built by its Makefile and run on real drivers."""

import json
import re
import shutil

import pytest

from anywarp.cli import main
from drivers import prefix_of, settings_for
from support import TESTS, anywarp, execute, succeeded

pytest.importorskip("clang.cindex", reason="needs libclang-ng")
PROJECT = TESTS / "translation" / "project"


@pytest.fixture(params=["pocl", "intel"])
def driver(request):
    """The environment in which a program finds one driver, and the folder of its loader."""
    return settings_for(request.param), prefix_of(request.param) / "lib"


def printed_by(folder, driver):
    environment, libraries = driver
    if not (folder / "main").exists():
        flags = f"LDFLAGS=-L{libraries} -Wl,-rpath-link,{libraries}"
        succeeded(execute(["make", "CXXFLAGS=-O0", flags], cwd=folder))
    return succeeded(execute([folder / "main"], env=environment))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The translated project, and what the CUDA prints."""
    folder = shutil.copytree(PROJECT, tmp_path_factory.mktemp("project") / "it's $here")
    (folder / "memory.cu").rename(folder / "odd #name's.cu")
    files, flags = ["main.cu", "odd #name's.cu", "show.cpp"], ["-I", "include", "-DWIDTH=(2 + 2)"]
    entries = [{"directory": str(folder), "file": f, "arguments": ["nvcc", *flags]} for f in files]
    (database := folder / "compile_commands.json").write_text(json.dumps(entries))
    output = folder.with_name("out")
    assert main(["translate", "--to", "opencl", str(database), "-o", str(output)]) == 0
    return output, succeeded(anywarp("run", "-rdc=true", *flags, *files, cwd=folder))


@pytest.mark.slow
def test_a_project_prints_what_its_cuda_does(project, driver):
    folder, expected = project
    assert printed_by(folder, driver) == expected


@pytest.mark.slow
def test_comments_names_and_macros_remain(project):
    folder, _ = project
    kernels = (folder / "odd #name's.cl").read_text()
    assert "// Called with pointers into all three address spaces.\nfloat sum(" in kernels
    assert "#define AT(row, column) tile[(row) * WIDTH + (column)]\n" in kernels
    assert "  __local float tile[kThreads];\n" in kernels
    assert " + AT(1, 2);\n" in kernels
    assert "int y; // x has a default" in " ".join((folder / "main.cl").read_text().split())
    assert not re.search(r"\bcuda[A-Z]|<<<|__device__", (folder / "main.cpp").read_text())


@pytest.fixture(
    scope="module",
    params=["core/atomics_all_types", "advanced/texture_addressing"],
)
def conformance(request, tmp_path_factory):
    stem, output = TESTS / "conformance" / request.param, tmp_path_factory.mktemp("opencl")
    assert main(["translate", "--to", "opencl", f"{stem}.cu", "-o", str(output)]) == 0
    return output, stem.with_suffix(".out").read_text()


@pytest.mark.slow
def test_prints_what_a_gpu_prints(conformance, driver):
    folder, expected = conformance
    assert printed_by(folder, driver) == expected


def refusals(tmp_path, capsys, lines):
    """Checks that each line with a comment is listed with that comment's words, and no other."""
    (tmp_path / "a.cu").write_text("\n".join(lines) + "\n")
    assert (
        main(["translate", "--to", "opencl", str(tmp_path / "a.cu"), "-o", str(tmp_path / "o")])
        == 1
    )
    listed = dict(re.findall(r"a\.cu:(\d+): (.*)", capsys.readouterr().err))
    wanted = {str(n): line.partition("// ")[2] for n, line in enumerate(lines, 1) if "// " in line}
    assert listed.keys() == wanted.keys()
    assert all(words in listed[number] for number, words in wanted.items()), listed
    written = "".join(path.read_text() for path in (tmp_path / "o").glob("a.*"))
    assert written.count("anywarp: not translated") == len(wanted)
    return written


def test_what_opencl_lacks_is_marked_at_its_line(tmp_path, capsys):
    lines = [
        "__device__ int f(int n) {",
        "  return n ? f(n - 1) : 0;  // recursive",
        "}",
        "__device__ void wait() {",
        "  __syncthreads();  // only some",
        "}",
        "__global__ void k(int* p) {",
        "  __shared__ volatile int s[32];",
        "  p[0] = s[1];  // lock-step",
        '  asm("exit;");  // assembly',
        "  p[1] = clock();  // no clock",
        "  int t = min(threadIdx.x, 5);",
        "  if (f(1) + t) wait();",
        "  p[2] = __shfl_sync(1, 1, 0);",
        "  for (int i = 0; i < 9; i++) {",
        "    if (p[t] == i) break;",
        "    p[3] = __shfl_sync(1, 1, 0);  // only some",
        "  }",
        "}",
        "int main() {",
        "  cudaGraph_t graph;  // cudaGraph_t",
        "}",
    ]
    assert "#error" in refusals(tmp_path, capsys, lines)


def test_a_pointer_into_two_address_spaces_is_marked(tmp_path, capsys):
    lines = [
        "__global__ void k(int* p) {",
        "  __shared__ int s[2];",
        "  *(*p ? s : p) = 1;  // address space",
        "}",
    ]
    refusals(tmp_path, capsys, lines)


def test_host_code_that_would_not_build_is_marked(tmp_path, capsys):
    lines = [
        "__global__ void k() {",
        "",
        "",
        "",
        "}",
        "int f(cudaDeviceProp p) {",
        "  return p.pciBusID;  // pciBusID",
        "}",
    ]
    refusals(tmp_path, capsys, lines)
