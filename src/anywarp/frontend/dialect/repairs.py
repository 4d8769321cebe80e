"""For each of Clang's complaints about nvcc's dialect: the respelling, or else the advice."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from anywarp.frontend.dialect.diagnostics import Diagnostic, Edit

Repair = Callable[[Diagnostic], Iterator[Edit]]

_LAUNCH = re.compile(r"(?<!operator)(<\s*<\s*<)[^;]*?(>\s*>\s*>)\s*\(")
_QUALIFIERS = re.compile(r"(?:\w+\s*(?:<(?:[^<>]|<[^<>]*>)*>)?\s*::\s*)*~?\Z")
_DECLARATOR = re.compile(r"(\w+)\s*(?:\[[^;]*?\]\s*)*(?:,|\Z)")
_ASM_TEXT = re.compile(r"\b_*asm_*[\s\\]*(?:_*volatile_*[\s\\]*)?\([^:;]*:")
_NESTED = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_CONSTRUCTION = re.compile(rf"\w+\s*\(((?:[^(),]|{_NESTED})*,(?:[^()]|{_NESTED})*)\)")
_SCOPE_OF_TEMPLATE_CALL = r"(?:\w+\s*(?:<[^;()]*?>)?\s*::\s*)+(?=\w+\s*<[^;():]*>\s*\()"
_HOST, _DEVICE = "__attribute__((host)) ", "__attribute__((device)) "


def _in_statement(pattern: str, replacement: str) -> Repair:
    def repair(diagnostic: Diagnostic) -> Iterator[Edit]:
        for place in diagnostic.places:
            for found in re.compile(pattern).finditer(place.text.bare, *place.statement()):
                yield Edit(place.text, *found.span(), found.expand(replacement))

    return repair


def _at_the_place(pattern: str, replacement: str) -> Repair:
    def repair(diagnostic: Diagnostic) -> Iterator[Edit]:
        for place in diagnostic.places:
            if found := re.compile(pattern).match(place.text.bare, place.offset):
                yield Edit(place.text, *found.span(), found.expand(replacement))

    return repair


def _join_chevrons(diagnostic: Diagnostic) -> Iterator[Edit]:
    """Some editors format a launch as `kernel << <grid, block >> > ()`."""
    for text in {place.text for place in diagnostic.places}:
        for launch in _LAUNCH.finditer(text.bare):
            for group in (each for each in (1, 2) if len(launch[each]) > 3):
                spaces = re.sub("[<>]", "", launch[group])
                yield Edit(text, *launch.span(group), launch[group][0] * 3 + spaces)


def _give_spaces(declaration: Diagnostic, *attributes: str) -> Iterator[Edit]:
    for place in declaration.places[:1]:
        start = place.statement()[0]
        before = place.text.bare[start : place.offset]
        missing = "".join(each for each in attributes if each not in before)
        if missing and (qualifiers := _QUALIFIERS.search(before)):
            yield Edit(place.text, start + qualifiers.start(), start + qualifiers.start(), missing)


def _is_marked_device(declaration: Diagnostic) -> bool:
    return any(
        re.search(r"__device__|\(\(device\)\)", place.text.bare[slice(*place.statement())])
        for place in declaration.places[:1]
    )


def _merge_spaces(note: str, only_anywhere: bool = False) -> Repair:
    """For nvcc a function runs wherever any of its declarations says. For Clang each is a function
    of its own."""

    def repair(diagnostic: Diagnostic) -> Iterator[Edit]:
        for earlier in diagnostic.notes_saying(note):
            if not all(place.text.is_users for place in earlier.places[:1]):
                continue
            if only_anywhere or _is_marked_device(diagnostic):
                yield from _give_spaces(earlier, _HOST, _DEVICE)
                yield from _give_spaces(diagnostic, _HOST, _DEVICE)
            else:
                yield from _give_spaces(diagnostic, _DEVICE)

    return repair


def _default_anywhere(diagnostic: Diagnostic) -> Iterator[Edit]:
    """nvcc ignores the execution space of a member that is `= default`."""
    for candidate in diagnostic.notes:
        for place in candidate.places[:1]:
            if re.search(r"=\s*default\s*\Z", place.text.bare[slice(*place.statement())]):
                yield from _give_spaces(candidate, _HOST, _DEVICE)


def _emit_only_if_used(diagnostic: Diagnostic) -> Iterator[Edit]:
    """nvcc lets a __host__ __device__ function call the host's, if only the host runs it."""
    for place in diagnostic.places[:1] if not diagnostic.notes_saying("called by") else ():
        start = place.text.bare.rfind("__device__", 0, place.offset)
        if start >= 0 and not place.text.bare.endswith("ANYWARP_INLINE_ON_DEVICE ", 0, start):
            yield Edit(place.text, start, start, "ANYWARP_INLINE_ON_DEVICE ")


def _share_unconstructed(diagnostic: Diagnostic) -> Iterator[Edit]:
    """nvcc runs no constructor for a __shared__ variable: declare bytes, and a reference."""
    for place in diagnostic.places[:1]:
        start, end = place.statement()
        declaration = place.text.bare[start:end]
        if "__shared__" not in declaration or "=" in declaration:
            continue
        for word in re.finditer(r"\b(__shared__|static|__device__|alignas)\b", declaration):
            instead = {"__shared__": "typedef", "alignas": "__align__"}.get(word[0], "")
            yield Edit(place.text, start + word.start(), start + word.end(), instead)
        variables = ""
        for declarator in _DECLARATOR.finditer(declaration):
            name, before = declarator[1], re.sub(r"\[.*?\]", "", declaration[: declarator.start()])
            if before.count("<") == before.count(">") and before.count("(") == before.count(")"):
                yield Edit(
                    place.text, start + declarator.end(1), start + declarator.end(1), "_Type"
                )
                variables += f"; ANYWARP_UNCONSTRUCTED_SHARED({name})"
        yield Edit(place.text, end, end, variables)


def _clear_array(diagnostic: Diagnostic) -> Iterator[Edit]:
    for place in diagnostic.places[:1]:
        start, end = place.statement()
        name = re.search(r"(\w+)\s*\[[^,=]*(=)\s*\Z", place.text.bare[start:end])
        zero = re.compile(r"\{\s*0(\.0?f?)?\s*\}\s*;").match(place.text.bare, end)
        if name and zero:
            clear = f"; __builtin_memset({name[1]}, 0, sizeof {name[1]});" + "\n" * zero[0].count(
                "\n"
            )
            yield Edit(place.text, start + name.start(2), start + name.end(2), "")
            yield Edit(place.text, *zero.span(), clear)


def _construct_vector(diagnostic: Diagnostic) -> Iterator[Edit]:
    """On AMD's platform the vector types have constructors; ours are plain structs."""
    for place in diagnostic.places:
        if found := _CONSTRUCTION.match(place.text.bare, place.offset):
            yield Edit(place.text, found.start(1) - 1, found.start(1), "{")
            yield Edit(place.text, found.end(1), found.end(1) + 1, "}")


def _drop_unroll(diagnostic: Diagnostic) -> Iterator[Edit]:
    for place in diagnostic.places[:1]:
        pragmas = re.finditer(r"^[ \t]*#\s*pragma\s+unroll.*", place.text.bare, re.M)
        for pragma in [each for each in pragmas if each.start() <= place.offset][-1:]:
            yield Edit(place.text, *pragma.span(), "")


def _escape_percents(diagnostic: Diagnostic) -> Iterator[Edit]:
    """nvcc passes on a % that no operand's number follows."""
    places = [place for each in (diagnostic, *diagnostic.notes) for place in each.places]
    for text in {place.text for place in places}:
        for statement in _ASM_TEXT.finditer(text.bare):
            for found in re.compile("%%|%(?=[A-Za-z_])").finditer(text.code, *statement.span()):
                if found[0] == "%":
                    yield Edit(text, *found.span(), "%%")


REPAIRS: list[tuple[str, Repair]] = [
    ("error: expected expression", _join_chevrons),
    ("function .* cannot overload __", _merge_spaces("previous declaration", only_anywhere=True)),
    ("out-of-line definition of .* does not match", _merge_spaces("declaration nearly matches")),
    ("matches function template specialization", _merge_spaces("target attributes do not match")),
    ("new declaration is __host__ function, old declaration is __device__",
     _merge_spaces("previous declaration")),
    ("error: (no matching|no viable|reference to __)", _default_anywhere),
    ("reference to __host__ .* in __host__ __device__ function", _emit_only_if_used),
    ("initialization is not supported for __shared__", _share_unconstructed),
    ("__shared__ variable .* cannot be 'extern'", _in_statement(r"\bextern\b", "")),
    ("not allowed on non-static local",
     _in_statement(r"__device__(\s+__shared__)|(__shared__\s+)__device__", r"\1\2")),
    ("error: .*('#pragma unroll|must be positive)", _drop_unroll),
    ("invalid % escape", _escape_percents),
    ("cast from pointer to smaller type",
     _at_the_place(r"\([\w\s:]+\)(?!\(__UINTPTR)", r"\g<0>(__UINTPTR_TYPE__)")),
    ("ordered comparison between pointer and zero", _at_the_place(r">(\s*(0|NULL)\b)", r"!=\1")),
    ("variable-sized object may not be initialized", _clear_array),
    (r"no matching constructor .* '(const )?(u?(char|short|int|long|longlong)|float|double)[234]'",
     _construct_vector),
    ("missing 'template' keyword|reference to overloaded function could not be resolved",
     _at_the_place(_SCOPE_OF_TEMPLATE_CALL, r"\g<0>template ")),
    ("a type specifier is required", _at_the_place(r"main\b", "int main")),
]  # fmt: skip

ADVICE = [
    ("arithmetic on (a pointer|pointers) to void",
     "nvcc counts a void* in bytes; cast it to char*"),
    ("cannot jump from (switch|this goto)",
     "put braces around the variable that the jump passes, or declare it earlier"),
    ("variable-sized object may not be", "fill the array in a loop, or use a std::vector"),
    ("cast from pointer to smaller type", "cast the pointer to uintptr_t first"),
    ("ordered comparison between pointer and zero", "compare the pointer with == or != nullptr"),
    ("reference to __host__ .* in __host__ __device__ function",
     "put the host-only code under #ifndef __CUDA_ARCH__"),
    ("cannot overload __|target attributes do not match",
     "write the same __host__ and __device__ on every declaration of the function"),
    ("initialization is not supported for __shared__",
     "declare the __shared__ variable alone in a function, and assign to it from one thread"),
    ("size 'long double' type support",
     "nvcc takes long double for double in device code; write double, and drop the L of literals"),
    ("invalid % escape", "write %% for a % that starts a register's name"),
    ("cannot pass .* (to|through) variadic", "pass a plain value, such as a string's c_str()"),
]  # fmt: skip
