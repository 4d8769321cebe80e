"""Statements and declarations as OpenCL C. One that cannot be translated is marked, and kept."""

from __future__ import annotations

import re

from clang.cindex import CursorKind as Kind
from clang.cindex import TypeKind as Of

from anywarp.translate import tokens
from anywarp.translate.files import marker
from anywarp.translate.opencl import typenames
from anywarp.translate.opencl.calls import Calls, is_trivial_construction
from anywarp.translate.opencl.nodes import ARRAYS, Node, Refusal, is_reference
from anywarp.translate.opencl.scope import is_dynamic_shared
from anywarp.translate.opencl.sources import plain
from anywarp.translate.opencl.spaces import home_of, is_number
from anywarp.translate.opencl.typenames import CONSTANT, LOCAL, literal

_AS_IN_C = (
    *(Kind.COMPOUND_STMT, Kind.FOR_STMT, Kind.WHILE_STMT, Kind.DO_STMT, Kind.SWITCH_STMT),
    *(Kind.IF_STMT, Kind.CASE_STMT, Kind.DEFAULT_STMT, Kind.LABEL_STMT, Kind.GOTO_STMT),
    *(Kind.BREAK_STMT, Kind.CONTINUE_STMT, Kind.NULL_STMT, Kind.UNEXPOSED_STMT),
)
_LABELLED = (Kind.CASE_STMT, Kind.DEFAULT_STMT, Kind.LABEL_STMT)
_BOUNDS = re.compile(r"(\s*\[[\w\s()+*/-]+\])+")


def _squeezed(text: str) -> str:
    text = re.sub(r"unsigned (int\b)?", "uint ", re.sub(r"unsigned (?=char|short|long)", "u", text))
    return "".join(plain(text).split())


def _is_constant_in_c(node: Node) -> bool:
    if node.kind == Kind.DECL_REF_EXPR and node.target and node.name:
        return node.type.kind == Of.INT and not node.target.is_local
    return node.kind not in (Kind.CALL_EXPR, Kind.CXX_UNARY_EXPR)


class Statements(Calls):
    in_place_of_return = ""

    def statement(self, node: Node, parent: Node | None = None) -> str:
        try:
            text = self._statement(node, parent)
        except Refusal as refusal:
            self.scope.program.refuse(node, str(refusal))
            text = marker(str(refusal)) + node.source.marked(node.start, node.end)
        return node.source.location_mark(node.start) + text

    def emit(self, node: Node) -> str:
        if node.kind == Kind.StmtExpr:  # GNU's extension, which OpenCL compilers have too.
            return self.splice(node, [(node.children[0], self.statement(node.children[0]))])
        return super().emit(node)

    def _statement(self, node: Node, parent: Node | None) -> str:
        if node.kind == Kind.DECL_STMT:
            return "; " * bool(parent and parent.kind in _LABELLED) + self._declarations(
                node, parent
            )
        if node.kind == Kind.RETURN_STMT:
            return self._return(node)
        if node.kind == Kind.CXX_FOR_RANGE_STMT:
            return self._range_loop(node)
        if node.kind not in _AS_IN_C:
            return self.emit(node)
        if node.kind == Kind.IF_STMT and re.match(r"if\s+constexpr", node.text):
            return self._constant_choice(node)
        if node.has(Kind.VAR_DECL) or (
            node.kind == Kind.IF_STMT and node.children[0].kind == Kind.DECL_STMT
        ):
            raise Refusal("a declaration in a condition")
        if node.kind == Kind.UNEXPOSED_STMT and node.text.startswith("[["):
            return self.statement(node.children[-1], node)
        parts = [each for each in node.children if each.kind != Kind.LABEL_REF]
        if node.kind == Kind.CASE_STMT:
            value = parts[0]
            is_plain = all(
                each.kind != Kind.DECL_REF_EXPR or value.type.kind == Of.ENUM
                for each in value.walk()
            )
            label = self.emit(value) if is_plain else self.constant(value)
            return self.splice(node, [(value, label), (parts[-1], self.statement(parts[-1], node))])
        if node.kind == Kind.COMPOUND_STMT and any(
            each.source is not node.source for each in parts
        ):
            lines = "".join(f"  {self.statement(each, node)};\n" for each in parts)
            return f"{{\n{lines}}}"  # Some come from an #include, so no one text has the layout.
        return self.splice(node, ((each, self.statement(each, node)) for each in parts))

    def _constant_choice(self, node: Node) -> str:
        test, *branches = node.children
        chosen = branches[0 if test.value else 1 :][:1]
        if not chosen or chosen[0].kind == Kind.NULL_STMT:
            return "{}" if node.text.endswith(("}", ";")) else "(void)0"
        text, is_ended = self.statement(chosen[0], node), chosen[0].text.endswith(("}", ";"))
        # The semicolon that follows the last branch is not part of the statement.
        if node.source.bare[node.end - 1] in "};":
            return (
                f"{{ {text}; }}" if not is_ended or chosen[0].kind != Kind.COMPOUND_STMT else text
            )
        return f"if (1) {{ {text}; }} else (void)0"

    def _range_loop(self, node: Node) -> str:
        variable, whole, body = node.children[0], node.children[-2], node.children[-1]
        if not whole.is_array or variable.kind != Kind.VAR_DECL:
            raise Refusal("a range-based for over anything but an array")
        name = self.scope.declare(variable)
        index, place = f"{name}_index", self.spaces.place(whole)
        is_alias = is_reference(variable.type)
        declaration = self.types.declare(variable.type, name, place if is_alias else place[1:])
        self.spaces.assume(variable, place if is_alias else place[1:])
        head = f"for (int {index} = 0; {index} < {whole.type.get_array_size()}; {index}++)"
        element = f"{'&' * is_alias}{self.emit(whole)}[{index}]"
        loop = f"{head} {{ {declaration} = {element}; {self.statement(body, node)}; }}"
        return loop if node.source.bare[node.end - 1] in "};" else f"if (1) {loop} else (void)0"

    def _return(self, node: Node) -> str:
        function = self.spaces.function
        if function.kind == Kind.CONSTRUCTOR:
            return "return *self"
        if self.in_place_of_return and not node.operands:
            return self.in_place_of_return
        return self.splice(
            node, ((e, self.passed(e, function.cursor.result_type)) for e in node.operands)
        )

    def _declarations(self, node: Node, parent: Node | None) -> str:
        if any(each.kind == Kind.UNEXPOSED_DECL for each in node.children):
            raise Refusal("a structured binding")
        # Types are defined at file scope, where they are used.
        variables = [each for each in node.children if each.kind == Kind.VAR_DECL]
        is_outermost = self.scope.is_kernel and parent is self.spaces.function.body
        declared = [found for each in variables if (found := self.declaration(each, is_outermost))]
        if not declared:
            return f"/* {' '.join(tokens.bare(self._as_written(node)).split())} */" + ";" * (
                parent is None or parent.kind != Kind.COMPOUND_STMT
            )
        if len(declared) == len(variables) and (kept := self._as_it_is(node, variables, declared)):
            return kept
        bases = {re.split(r"[*(]|\w+(?:\[|$)", plain(head))[0] for head, _ in declared}
        texts = [f"{head} = {value}" if value else head for head, value in declared]
        if len(bases) == 1 and all(text.startswith(next(iter(bases))) for text in texts):
            return (
                ", ".join([texts[0], *(text[len(next(iter(bases))) :] for text in texts[1:])]) + ";"
            )
        if parent and parent.kind == Kind.FOR_STMT:
            raise Refusal("a loop that declares pointers into different address spaces")
        return "; ".join(texts) + ";"

    def _as_written(self, node: Node) -> str:
        source = node.source
        return source.original[
            source.original_offset(node.start) : source.original_offset(node.end)
        ]

    def _as_it_is(
        self, node: Node, variables: list[Node], declared: list[tuple[str, str]]
    ) -> str | None:
        """The user's own layout, if only the values in it change."""
        values = [
            (v.initializer, text)
            for v, (_, text) in zip(variables, declared, strict=True)
            if v.initializer and text
        ]
        if any(
            not node.source.bare[node.start : value.start].rstrip().endswith("=")
            for value, _ in values
        ):
            return None
        skeleton = tokens.bare(plain(self.splice(node, ((value, "") for value, _ in values))))
        base = re.split(r"\w+(?:\[|$)", plain(declared[0][0]))[0]
        heads = [plain(head).removeprefix(base) + "=" * bool(value) for head, value in declared]
        is_same = _squeezed(skeleton) == _squeezed(f"{base}{','.join(heads)};")
        return (
            self.splice(node, values) if is_same and (len(heads) == 1 or "*" not in base) else None
        )

    def declaration(self, variable: Node, is_outermost: bool) -> tuple[str, str] | None:
        """Its declarator and its value; None for one that moves to the kernel or to file scope."""
        home, value = home_of(variable), variable.initializer
        if is_dynamic_shared(variable):
            pointer = self.scope.pointer_for(variable, self.scope.declare(variable), LOCAL)
            return pointer, self.scope.dynamic_shared(variable)
        if home == CONSTANT or (home == LOCAL and not is_outermost):
            self.scope.variable(variable)
            return None
        name = self.scope.declare(variable)
        head = self.types.declare(
            variable.cursor.type, name, self.spaces.of_variable(variable), home
        )
        if variable.type.kind in ARRAYS:
            head = self._with_written_bounds(variable, head)
        head += typenames.alignment_of(variable)
        if value is None or home == LOCAL or is_trivial_construction(value):
            return head, ""
        if is_reference(variable.type):
            return head, self.address(value)
        is_computed = any(each.kind == Kind.CALL_EXPR for each in value.walk())
        if (
            is_computed
            and "constexpr" in variable.text
            and is_number(variable)
            and variable.value is not None
        ):
            return head, literal(variable.value, variable.type)
        return head, self.initial(value)

    def _with_written_bounds(self, variable: Node, head: str) -> str:
        """Keeps the macros and the named numbers in them, where C can read those as constants."""
        start = variable.cursor.location.offset + len(variable.name)
        written, printed = (
            _BOUNDS.match(variable.source.bare, start),
            re.search(r"(\[\d+\])+$", head),
        )
        if not written or not printed or written[0].count("[") != printed[0].count("["):
            return head
        pieces = []
        bounds = (each for each in variable.operands if start < each.start < written.end())
        for bound in sorted(bounds, key=lambda each: each.start):
            if not all(map(_is_constant_in_c, bound.walk())):
                return head
            pieces += [variable.source.marked(start, bound.start), self.emit(bound)]
            start = bound.end
        if len(pieces) != 2 * printed[0].count("["):
            return head
        return "".join(
            [head[: printed.start()], *pieces, variable.source.marked(start, written.end())]
        )
