"""planted.h says how the programs here mark what must be found."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from support import ROOT, anywarp, execute, nvcc, succeeded, write_source

HERE = Path(__file__).parent
PLANTED = [
    (source, number, *found.groups())
    for source in sorted(HERE.glob("*.cu"))
    for number, line in enumerate(source.read_text().splitlines(), 1)
    if (found := re.search(r"// FINDS ([\w-]+): (.*)", line))
]
OVERRUN = """#include <cstdio>
__global__ void fill(int* out) { out[threadIdx.x] = 1; }
int main(int count, char**) {
  int* out;
  cudaMalloc(&out, 16);
  fill<<<1, 3 + count>>>(out);
  puts("launched");
}
"""


@cache
def checked(source):
    result = anywarp("check", "--json", source)
    assert result.stdout, result.stderr
    return json.loads(result.stdout)["findings"], result


def lines_of(finding):
    return [party["line"] for party in (finding, *finding["related"])]


def partner_of(source, line):
    """The line marked WITH that is nearest, in the same paragraph and with no finding between."""
    lines = source.read_text().splitlines()
    for step in (-1, 1):
        for other in range(line + step, line + 4 * step, step):
            text = lines[other - 1] if other <= len(lines) else ""
            if "// WITH" in text and (step < 0 or (other == line + 1 and "free" not in text)):
                return other
            if not text or "// FINDS" in text:
                break
    return None


@pytest.mark.parametrize(
    ("source", "line", "kind", "text"), PLANTED, ids=[f"{s.stem}-{n}" for s, n, *_ in PLANTED]
)
def test_reports_a_planted_fault_at_its_line(source, line, kind, text):
    findings, result = checked(source)
    wanted = {line, partner_of(source, line) or line}
    matching = [each for each in findings if each["kind"] == kind and wanted <= {*lines_of(each)}]
    assert matching, result.stderr
    assert all(each["file"] == str(source) for each in matching)
    reports = re.split(r"^(?=anywarp: )", result.stderr, flags=re.M)
    shown = [each for each in reports if f" {line} | " in each]
    assert any(text in re.sub("// FINDS.*", "", each) for each in shown), result.stderr


@pytest.mark.parametrize("source", sorted({each[0] for each in PLANTED}), ids=lambda s: s.stem)
def test_reports_nothing_else_and_fails(source):
    findings, result = checked(source)
    planted = {(kind, line) for file, line, kind, _ in PLANTED if file == source}
    for finding in findings:
        assert any((finding["kind"], line) in planted for line in lines_of(finding)), finding
    assert result.returncode == 1


def test_accepts_the_idioms_of_correct_programs():
    result = anywarp("check", HERE / "idioms.cu")
    assert (succeeded(result), result.stderr) == ("ok\n", "")


def test_folds_repeats_and_needs_no_wait_from_the_program(tmp_path):
    source = write_source(tmp_path, OVERRUN, 'a "quoted" name.cu')
    result = anywarp("check", source, "--json", "--", "a", "b", "c")
    report = json.loads(result.stdout)
    overrun, leak = report["findings"]
    assert (result.returncode, report["errors"], report["exit_code"]) == (1, 1, 0)
    assert (overrun["file"], overrun["line"], overrun["count"]) == (str(source), 2, 3)
    assert (overrun["kernel"], overrun["block"]) == ("fill(int*)", [0, 0, 0])
    assert (overrun["thread"], overrun["related"][0]["line"]) == ([4, 0, 0], 5)
    assert leak["severity"] == "note" and "launched" in result.stderr
    assert succeeded(anywarp("check", source)) == "launched\n"


def test_a_variable_checks_a_program_that_was_built_earlier(tmp_path):
    program = tmp_path / "program"
    succeeded(nvcc(write_source(tmp_path, OVERRUN), "-o", program))
    result = execute([program, "a"], {"ANYWARP_CHECK": 1})
    assert (result.returncode, result.stdout) == (1, "launched\n")
    assert "program.cu:2: out-of-bounds write of 4 bytes" in result.stderr
    assert execute([program], {"ANYWARP_CHECK": 1}).returncode == 0
    refused = execute([program], {"ANYWARP_CHECK": 1, "ANYWARP_DEVICE": "nvidia"})
    assert refused.returncode == 1 and "on the CPU only" in refused.stderr


def test_a_kernel_that_fails_or_cannot_run_does_not_pass(tmp_path):
    text = "__global__ void k() { __trap(); }\nint main() { k<<<1, 1>>>(); }"
    findings, result = checked(write_source(tmp_path, text))
    assert [each["kind"] for each in findings] == ["failure"] and result.returncode == 1


def test_the_walk_through_a_race_goes_as_the_docs_say(tmp_path):
    page, source = (ROOT / "docs/checking.md").read_text(), "examples/race.cu"
    transcript = re.search(rf"\$ anywarp check {source}\n(.*?)```", page, re.S)[1]
    result = anywarp("check", source, cwd=ROOT)
    assert result.returncode == 1
    assert sorted(transcript.splitlines()) == sorted((result.stdout + result.stderr).splitlines())
    changes = re.search(r"```diff\n(.*?)```", page, re.S)[1].splitlines(keepends=True)
    before, after = ("".join(each[1:] for each in changes if each[0] != drop) for drop in "+-")
    fixed = write_source(tmp_path, (ROOT / source).read_text().replace(before, after))
    result = anywarp("check", fixed)
    assert (succeeded(result), result.stderr) == ("63 ... 0\n", "")
