"""What is left of device code in the host's files: each kernel as a function that launches it."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import CursorKind as Kind

from anywarp.translate import tokens
from anywarp.translate.opencl.nodes import FUNCTIONS, Node
from anywarp.translate.opencl.program import Kernel, Program, pattern_of, template_arguments
from anywarp.translate.opencl.scope import DYNAMIC_SHARED
from anywarp.translate.opencl.sources import Source
from anywarp.translate.tokens import Edit

_ANY_FUNCTION = (*FUNCTIONS, Kind.FUNCTION_TEMPLATE, Kind.DESTRUCTOR)
_SCOPES = (
    *(Kind.NAMESPACE, Kind.LINKAGE_SPEC, Kind.STRUCT_DECL, Kind.CLASS_DECL, Kind.UNION_DECL),
    *(Kind.CLASS_TEMPLATE, Kind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION, Kind.FRIEND_DECL),
)
_TEMPLATE_PARAMETERS = (
    *(Kind.TEMPLATE_TYPE_PARAMETER, Kind.TEMPLATE_NON_TYPE_PARAMETER),
    Kind.TEMPLATE_TEMPLATE_PARAMETER,
)
# A function's file, and where its body ends there as the user wrote it.
Identity = tuple[Path, int]


def functions_in(declarations: list[Node]) -> Iterator[Node]:
    for node in declarations:
        if node.kind in _ANY_FUNCTION:
            yield node
        elif node.kind in _SCOPES:
            yield from functions_in(node.children)


def _instances(declarations: list[Node]) -> Iterator[Node]:
    """The instances of kernel templates that host code names, in its own templates too."""
    pending, seen = declarations[::-1], set(declarations)
    while pending:
        root = pending.pop()
        if root.kind in _ANY_FUNCTION and root.has(Kind.CUDAGLOBAL_ATTR):
            continue
        for node in root.walk():
            is_use = node.kind in (Kind.DECL_REF_EXPR, Kind.MEMBER_REF_EXPR, Kind.CALL_EXPR)
            target = node.target if is_use else None
            if target and target.kind in FUNCTIONS and target not in seen and not target.is_system:
                seen.add(target)
                if pattern_of(target) is not target:
                    pending.append(target)
                    yield from [target] * (target.has(Kind.CUDAGLOBAL_ATTR) and bool(target.body))


def kernels_in(declarations: list[Node]) -> list[Node]:
    found = [
        each for each in functions_in(declarations) if each.has(Kind.CUDAGLOBAL_ATTR) and each.body
    ]
    kernels = [each for each in found if each.kind != Kind.FUNCTION_TEMPLATE]
    if len(kernels) < len(found):
        kernels += _instances(declarations)
    return sorted(dict.fromkeys(kernels), key=lambda each: (each.source.number, each.start))


def device_functions(declarations: list[Node], defined: bool) -> set[str]:
    """Names that are the same in every file, for those that a file defines or only declares."""
    return {
        each.cursor.get_usr()
        for each in functions_in(declarations)
        if each.has(Kind.CUDADEVICE_ATTR) and (each.cursor.get_definition() is not None) == defined
    }


def identity(function: Node) -> Identity | None:
    """None for a mere declaration."""
    source, body = function.source, function.body
    return (source.path, source.original_offset(body.end)) if body else None


def _template_parameters(pattern: Node) -> list[Node]:
    return [each for each in pattern.children if each.kind in _TEMPLATE_PARAMETERS]


def _directives(code: str) -> str:
    """Those of removed code that the code around it depends on."""
    found = [
        each
        for each in tokens.DIRECTIVE.finditer(tokens.bare(code))
        if each[1] not in ("pragma", "include")
    ]
    words = [each[1] for each in found]
    depths = [
        sum(w.startswith("if") - (w == "endif") for w in words[: i + 1]) for i in range(len(words))
    ]
    is_whole = not depths or (depths[-1] == 0 and min(depths) >= 0 and words[0].startswith("if"))
    if is_whole and {"define", "undef"}.isdisjoint(words):
        return ""
    return "\n" + "".join(code[each.start() : each.end()] for each in found)


@dataclass(frozen=True)
class Removal:
    """Device code in a host's file. What no kernel reaches stays there, switched off."""

    function: Identity | None
    source: Source
    start: int
    end: int
    replacement: str

    def edit(self, is_translated: bool) -> Edit:
        code = self.source.code[self.start : self.end]
        kept = _directives(code)
        if self.function and not is_translated and not (kept and "#if" in kept):
            kept += f"\n#if 0  // No kernel uses this, so it was not translated.\n{code}\n#endif\n"
        return Edit(self.start, self.end, self.replacement + kept)


class Stubs:
    def __init__(self, declarations: list[Node]) -> None:
        self._functions = list(functions_in(declarations))
        self._keys: dict[tuple[int, int], str] = {}
        counts: Counter[str] = Counter()
        for each in self._functions:
            if each.has(Kind.CUDAGLOBAL_ATTR) and each.body:
                key = f"{each.name} ({each.source.path.name}:{each.source.line(each.start)})"
                counts[key] += 1
                self._keys[each.source.number, each.body.start] = json.dumps(
                    key + "'" * (counts[key] - 1)
                )

    def _key(self, kernel: Node) -> str:
        return self._keys[kernel.source.number, kernel.body.start if kernel.body else 0]

    def removals(self) -> Iterator[Removal]:
        for each in self._functions:
            source = each.source
            if each.has(Kind.CUDAGLOBAL_ATTR) and each.body:
                yield Removal(
                    identity(each), source, each.body.start, each.body.end, self._stub(each)
                )
            elif each.has(Kind.CUDADEVICE_ATTR) and not each.has(Kind.CUDAHOST_ATTR):
                if re.search(
                    r"\bconstexpr\b", source.bare[each.start : each.cursor.location.offset]
                ):
                    continue  # Constants may need it.
                before = tokens.text_before(source.bare, each.start)
                is_extern = re.search(r'extern\s*" "$', before)
                start = source.bare.rindex("extern", 0, each.start) if is_extern else each.start
                line = source.code.rfind("\n", 0, start) + 1
                start = start if source.code[line:start].strip() else line
                if comment := source.comments_above(start):
                    start = source.code.rindex(comment, 0, start)
                rest = re.compile(r"(\s*=\s*(default|delete))?[ \t]*;?([ \t]*\r?\n){0,2}").match(
                    source.code, each.end
                )
                end = rest.end() if rest else each.end
                yield Removal(
                    identity(each),
                    source,
                    start,
                    end,
                    "\n" * source.code.startswith("#", end),
                )

    def _stub(self, kernel: Node) -> str:
        parameters = [
            each.name
            if each.kind == Kind.TEMPLATE_TYPE_PARAMETER
            else f"oclValue<(long long){each.name}>"
            for each in _template_parameters(kernel)
            if each.name
        ]
        names = [each.name for each in kernel.children if each.kind == Kind.PARM_DECL and each.name]
        instance = f"<{', '.join(parameters)}>" * bool(parameters)
        arguments = ", ".join(["oclThisFile()", self._key(kernel), *names])
        return f"{{\n  oclLaunch{instance}({arguments});\n}}"

    def _row(self, kernel: Kernel, program: Program) -> str:
        pattern, arguments = pattern_of(kernel.function), []
        given = template_arguments(kernel.function)
        for parameter, value in zip(_template_parameters(pattern), given, strict=False):
            if value == "" or re.search(r"\((lambda|unnamed)", str(value)):
                program.refuse(
                    kernel.function,
                    "a kernel whose template takes a lambda, a pack, a function or a template",
                )
            elif parameter.name:
                arguments.append(
                    f"oclValue<{value}>"
                    if isinstance(value, int)
                    else value.replace("(anonymous namespace)::", "")
                )
        symbols = ", ".join(f"oclSymbolOf({each.symbol})" for each in kernel.needs if each.symbol)
        shared = "true" if DYNAMIC_SHARED in kernel.needs else "false"
        instance = f"typeid(oclInstance<{', '.join(arguments)}>)"
        cells = self._key(kernel.function), instance, f'"{kernel.name}"', shared, f"{{{symbols}}}"
        return f"      {{{', '.join(cells)}}},\n"

    def table(self, program: Program, place: Path) -> str:
        """Ends the host's file, where every type and variable that it names is known."""
        rows = "".join(self._row(kernel, program) for kernel in program.kernels)
        traits = ", ".join(str(each).lower() for each in (program.prints, program.follows_pointers))
        # The assembler reads the name as a string of its own, inside C's.
        quoted = json.dumps(
            "".join(
                c if c.isalnum() or c in "./_-" else f"\\{ord(c):03o}"
                for c in bytes(place).decode("latin-1")
            )
        )
        return (
            f"\nOCL_EMBED({quoted})\n"
            "static oclFile& oclThisFile() {\n"
            f"  static oclFile& file = *new oclFile{{oclEmbedded, {traits}, {{\n{rows}  }}}};\n"
            "  return file;\n}\n"
        )
