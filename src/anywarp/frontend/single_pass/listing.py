"""Clang's textual IR of a whole host program, split into its parts and no further.

Host IR is many times the size of its kernels, and holds what `anywarp.ir` has no words for, such
as landing pads. Parsing it, or only loading LLVM, would cost more than the single pass saves.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

# Names are kept as IR spells them, with any quotes, and without the @ or %.
NAME = r'(?:"[^"]*"|[-\w.$]+)'
SYMBOL = re.compile(rf"@({NAME})", re.A)
_SYMBOL_OR_TEXT = re.compile(rf'c"[^"]*"|@({NAME})', re.A)
_PUNCTUATION = re.compile(r'"[^"]*"|[][(){}<>,]')
_ANNOTATION = re.compile(rf"{{ ptr @({NAME}), ptr @({NAME}), ptr @{NAME}, i32 \d+, ptr @?({NAME})")
_NODE = re.compile(r'"[^"]*"|!(\d+)')
_ANNOTATIONS = "llvm.global.annotations"


def split_list(text: str, start: int = 0) -> tuple[list[str], int]:
    """The items from `start` to the bracket that closes their list, and where that bracket is."""
    items, depth, end = [], 0, len(text)
    for found in _PUNCTUATION.finditer(text, start):
        depth += (found[0] in "([{<") - (found[0] in ")]}>")
        if depth < 0:
            end = found.start()
            break
        if depth == 0 and found[0] == ",":
            items.append(text[start : found.start()].strip())
            start = found.end()
    return [each for each in (*items, text[start:end].strip()) if each], end


def symbols_in(text: str) -> list[str]:
    pattern = _SYMBOL_OR_TEXT if text.startswith("@") else SYMBOL
    return [name for name in dict.fromkeys(pattern.findall(text)) if name]


def replace_symbols(text: str, replacements: Mapping[str, str]) -> str:
    return _SYMBOL_OR_TEXT.sub(lambda found: replacements.get(found[1], found[0]), text)


def closure(roots: Iterable[str], successors: Callable[[str], Iterable[str]]) -> dict[str, str]:
    """All that the roots reach, each with what reaches it first; a root has the empty name."""
    parents = dict.fromkeys(roots, "")
    pending = list(parents)
    for name in pending:
        for each in successors(name):
            if each not in parents:
                parents[each] = name
                pending.append(each)
    return parents


class FunctionText:
    """A definition or a declaration."""

    def __init__(self, text: str) -> None:
        header, _, self.body = text.removesuffix("\n}").partition("\n")
        found = SYMBOL.search(header)
        assert found
        self.name = found[1]
        self.parameters, end = split_list(header, found.end() + 1)
        self.suffix = header[end + 1 :].removesuffix(" {")
        words = re.match(
            r"\w+ (?:!\w+ !\d+ )*"
            r"(?:(internal|private|available_externally|\w*(?:weak|linkonce)\w*) )?"
            r"(?:(?:dso_local|hidden|protected) )*",
            header,
        )
        assert words
        self.linkage: str = words[1] or ""
        self.result = header[words.end() : found.start() - 1]

    def define(self, linkage: str, suffix: str, body: str) -> str:
        signature = f"{self.result} @{self.name}({', '.join(self.parameters)})"
        return f"define {linkage} {signature} {suffix} {{\n{body}\n}}"


class VariableText:
    def __init__(self, text: str) -> None:
        found = re.match(rf"@({NAME}) = (.*?)\b(global|constant|alias|ifunc) ", text)
        assert found
        self.name, self.words, self.kind = found[1], found[2].split(), found[3]
        self.contents, *self.options = split_list(text, found.end())[0]
        self.is_defined = not {"external", "extern_weak"}.intersection(self.words)
        self.is_thread_local = any(word.startswith("thread_local") for word in self.words)

    @property
    def type(self) -> str:
        if named := re.match(rf"%?{NAME}", self.contents):
            return named[0]
        return self.contents[: split_list(self.contents, 1)[1] + 1]

    def define(self, words: str, contents: str, *kept: str) -> str:
        options = (each for each in self.options if each.startswith(("align", *kept)))
        return ", ".join([f"@{self.name} = {words} {contents}", *options])


class Listing:
    def __init__(self, text: str) -> None:
        self.symbols: dict[str, str] = {}
        self.types: dict[str, str] = {}
        self.attributes: dict[str, str] = {}
        # The target, comdats and named metadata.
        self.others: list[str] = []
        code, mark, nodes = text.rpartition("\n!0 = ")
        self.metadata = mark + nodes
        *definitions, rest = code.split("\n}\n")
        for part in definitions:
            start = part.rindex("\ndefine ") + 1
            self._read_lines(part[:start])
            self._add(part[start:] + "\n}")
        self._read_lines(rest)
        self.marks = self._read_annotations()

    def _add(self, text: str) -> None:
        found = SYMBOL.search(text)
        assert found
        self.symbols[found[1]] = text

    def _read_lines(self, text: str) -> None:
        for line in text.split("\n"):
            if line.startswith(("@", "declare ")):
                self._add(line)
            elif line.startswith("%"):
                self.types[line[1 : line.index(" = type ")]] = line
            elif line.startswith("attributes "):
                self.attributes[line.split()[1]] = line
            elif line and line[0] != ";":
                self.others.append(line)

    def _read_annotations(self) -> defaultdict[str, dict[str, list[list[int]]]]:
        """For each mark of <anywarp/single_pass.h>, the symbols that have it, with its numbers."""
        marks: defaultdict[str, dict[str, list[list[int]]]] = defaultdict(dict)
        for name, text, arguments in _ANNOTATION.findall(self.symbols.pop(_ANNOTATIONS, "")):
            if found := re.search(r'c"anywarp\.(\w+)\\00"', self.symbols[text]):
                given = self.symbols.get(arguments, "").partition(" = ")[2]
                numbers = [int(each) for each in re.findall(r"\bi\d+ (-?\d+)", given)]
                marks[found[1]].setdefault(name, []).append(numbers or [0] * given.count(" i"))
        return marks

    def is_function(self, name: str) -> bool:
        return not self.symbols[name].startswith("@")

    def has_body(self, name: str) -> bool:
        return self.symbols[name].startswith("define")

    @cached_property
    def _nodes(self) -> list[str]:
        return self.metadata.split("\n")[1:]

    def node(self, number: str) -> str:
        return self._nodes[int(number)].partition(" = ")[2]

    def place_of(self, line: str) -> str:
        """`file:line` of an instruction or of a function's header."""
        found = re.search(r"!dbg !(\d+)", line)
        node = self.node(found[1]) if found else ""
        number = re.search(r"\bline: (\d+)", node)
        while found and not node.startswith("!DIFile"):
            found = re.search(r"\bfile: !(\d+)", node) or re.search(r"\bscope: !(\d+)", node)
            node = self.node(found[1]) if found else ""
        name = node.split('"')[1] if node else "?"
        path = re.sub(r"\\(\w\w|\\)", lambda m: m[1] if m[1] == "\\" else chr(int(m[1], 16)), name)
        path = path.encode("latin-1").decode(errors="replace")
        return f"{path}:{number[1]}" if number else path


def nodes_in(text: str) -> list[str]:
    return [number for number in _NODE.findall(text) if number]
