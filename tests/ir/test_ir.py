"""The IR library: reading and writing text, the verifier, layouts and control-flow analyses."""

import re
import struct

import pytest

from anywarp.ir import llvm
from anywarp.ir.cfg import Loops
from anywarp.ir.data import Relocation, image_of
from anywarp.ir.parser import parse
from anywarp.ir.printer import to_text
from anywarp.ir.tokens import ParseError
from anywarp.ir.verifier import InvalidIRError, verify
from support import TESTS, anywarp, succeeded

EVERY_CONSTRUCT = (TESTS / "ir" / "every_construct.ll").read_text()


def as_llvm_sees_it(text):
    """LLVM's own spelling of a module, with local names taken away."""
    native = llvm.from_text(text)
    for function in native.functions:
        blocks = list(function.blocks)
        for value in (*function.arguments, *blocks, *(i for b in blocks for i in b.instructions)):
            value.name = ""
    return re.sub(r"\s*; preds = .*", "", str(native))


def reprinted(text):
    module = parse(text)
    # This also parses the bodies, which would otherwise be copied as text.
    verify(module)
    return to_text(module)


def test_printing_keeps_every_construct():
    original = as_llvm_sees_it(EVERY_CONSTRUCT)
    assert as_llvm_sees_it(reprinted(original)) == original


def test_printing_keeps_what_clang_makes():
    source = TESTS / "device_code" / "classes.cu"
    original = as_llvm_sees_it(succeeded(anywarp("emit", "--after", "function-ids", source)))
    again = as_llvm_sees_it(reprinted(original))
    assert again.count("\n") > 1000 and again == original


def function_of(body):
    return parse("define i32 @f(i32 %x, i1 %c) {\n" + body.replace("; ", "\n") + "\n}")


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("a:; %y = add i32 %x, 1", "has no terminator"),
        ("a:; br label %a", "goes to the entry block"),
        ("a:; ret i32 0; ret i32 1", "in the middle of a block"),
        ("a:; %y = add i32 %z, 1; %z = add i32 %x, 1; ret i32 %y", "does not dominate"),
        (
            "a:; br i1 %c, label %b, label %d; b:; %y = add i32 %x, 1; br label %d; d:; ret i32 %y",
            "does not dominate",
        ),
        (
            "a:; br i1 %c, label %b, label %b; b:; %y = phi i32 [ 1, %a ]; ret i32 %y",
            "predecessors",
        ),
        ("a:; %y = add i32 %x, %c; ret i32 %y", "types differ"),
        ("a:; %y = load i32, ptr %x; ret i32 %y", "not a pointer"),
        ("a:; ret i1 %c", "wrong type"),
        ("a:; %y = call i32 @absent(); ret i32 %y", "@absent is not declared"),
    ],
)
def test_the_verifier_names_the_problem_and_the_pass(body, problem):
    with pytest.raises(InvalidIRError, match=f"after the pass 'guilty' in @f: .*{problem}"):
        verify(function_of(body), "guilty")


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("ret i32 %absent", "%absent is not defined"),
        ("br label %absent", "%absent is not defined"),
        ("%y = frobnicate i32 %x", "unknown instruction 'frobnicate'"),
        ("%y = add i32 %x", "expected"),
    ],
)
def test_the_parser_names_what_it_cannot_read(body, problem):
    with pytest.raises(ParseError, match=problem):
        verify(function_of(body))


def test_constants_become_the_bytes_that_the_host_expects():
    module = parse(
        "@a = global { i8, double, [2 x i16], float } "
        "{ i8 -1, double 1.500000e+00, [2 x i16] [i16 0, i16 -2], float 0x3FB99999A0000000 }\n"
        "@b = global <{ i8, ptr }> <{ i8 1, ptr getelementptr (i16, ptr @a, i64 3) }>"
    )
    plain, linked = (image_of(each.initializer) for each in module.variables.values())
    assert plain.data == struct.pack("@bd2hf", -1, 1.5, 0, -2, 0.1)
    assert linked.relocations == [Relocation(1, "a", 6)]


def test_loops_nest_and_stay_together_in_the_order():
    function = function_of(
        "start:; br label %outer; done:; ret i32 0; outer:; br i1 %c, label %inner, label %done; "
        "latch:; br label %outer; inner:; br i1 %c, label %inner, label %latch"
    ).functions["f"]
    loops, blocks = Loops(function), {block.name: block for block in function.blocks}
    assert [block.name for block in loops.order] == ["start", "outer", "inner", "latch", "done"]
    assert [loop.header.name for loop in loops.nest(blocks["inner"])] == ["inner", "outer"]
    assert loops.exits(loops.innermost[blocks["latch"]]) == [(blocks["outer"], blocks["done"])]
    assert loops.dominators.common(blocks["latch"], blocks["done"]) is blocks["outer"]
