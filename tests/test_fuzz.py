"""A slice of `python -m fuzz`, and inputs of the kinds that once got through."""

import pytest

from anywarp.ir.parser import parse
from anywarp.ir.tokens import ParseError
from fuzz.parsers import PARSERS, Ptx
from fuzz.runner import fuzz
from support import succeeded


@pytest.mark.slow
@pytest.mark.parametrize("name", PARSERS)
def test_damaged_input_is_accepted_or_refused(name):
    assert fuzz(name, range(400)) == {}, f"see `python -m fuzz --parsers {name} --show SEED`"


@pytest.mark.parametrize(
    "text",
    [
        "@a = global [x x i8] zeroinitializer",
        "@a = global <4000000000 x i8> splat (i8 1)",
        "@a = global i99999999999 -1",
        "%t = type { %t }\n@a = external global %t",
        "%t = type i8\n@a = external global %t",
        "declare void @f() #0",
        "target triple",
    ],
)
def test_malformed_ir_is_refused(text):
    with pytest.raises(ParseError):
        parse(text)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("sad.f32 $0, $1, $2, $3;", ".f32 in"),
        ("add.tf32 $0, $1, $2;", ".tf32 in"),
        ("prmt.b64 $0, $1, $2, $3;", ".b64 in"),
        (".reg .b32 r<4000000000>;", "directive"),
        (".reg .b0 r;", "directive"),
        ("again: again: bra again;", "second PTX label"),
        (f"mov.b32 $0, {'(' * 1000}1{')' * 1000};", "PTX text"),
    ],
    ids=lambda text: text[:20],
)
def test_malformed_ptx_is_refused(text, named):
    assert named in Ptx().feed(text.encode())


def test_printf_prints_what_it_cannot_follow_as_it_stands(run_source):
    text = r"""
    __global__ void k(int n) { printf("%*d|%.*f|%5-d|%*d|%.*s\n", n, 1, n, 2.0, -3, 4, n, "a"); }
    int main() { k<<<1, 1>>>(2000000000); return cudaDeviceSynchronize(); }
    """
    assert succeeded(run_source(text, "cpu", "-w")) == "%*d|%.*f|%5-d|4  |a\n"
