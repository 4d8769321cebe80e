"""Cuts the kernels, and all that they reach, out of the host's IR."""

from __future__ import annotations

import re

from anywarp.frontend.single_pass import branches
from anywarp.frontend.single_pass.library import Library
from anywarp.frontend.single_pass.listing import (
    NAME,
    FunctionText,
    Listing,
    VariableText,
    closure,
    nodes_in,
    replace_symbols,
    symbols_in,
)
from anywarp.frontend.single_pass.parameters import Kernel
from anywarp.frontend.single_pass.refusals import CannotRunError, cannot_run, line_naming, readable

TRIPLE = "nvptx64-nvidia-cuda"
BUILT_IN_VARIABLES = ("threadIdx", "blockIdx", "blockDim", "gridDim")
_LAYOUT = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
_ATTRIBUTES = (
    'convergent nounwind null_pointer_is_valid "no-trapping-math"="true" '
    '"target-cpu"="sm_80" "target-features"="+ptx80,+sm_80"'
)
_KEPT_ATTRIBUTES = re.compile(r" (?:alwaysinline|noinline|mustprogress|noreturn)(?= )")
_GLOBAL_SPACE, _SHARED_SPACE, _CONSTANT_SPACE = 1, 3, 4
_THREAD_ADDRESS = re.compile(
    rf"call [\w ]*ptr @"
    rf"(?:llvm\.threadlocal\.address\.p0\(ptr (?:align \d+ )?@({NAME})|_ZTW({NAME})\()\)"
)
_HOST_ONLY = re.compile(r" #\d+\b|^ +#dbg_.*\n|, !(?:heapallocsite|srcloc) !\d+", re.M)
_POISONOUS_ABS = re.compile(r"(@llvm\.abs\.\w+\(.*, i1 )true\)")
_UNRUNNABLE = {
    r"@__cxa_(allocate_exception|throw|rethrow)\(|@_ZSt\d+__throw_": "throw an exception",
    r" asm [\w ]*\"": "hold inline assembly",
    r"[ (](x86_fp80|fp128) ": "use long double",
    r"@llvm\.va_start": "take a variable number of arguments",
    r"@_ZTI|@__dynamic_cast\(": "use typeid or dynamic_cast",
    r"@__cxa_guard_acquire\(": "initialise a static variable",
    r"\bindirectbr ": "jump to a computed label",
    r"@llvm\.(x86|aarch64|riscv)\.": "use the host processor's built-ins",
    r"@llvm\.(ubsan|instrprof|experimental\.constrained|\w+\.annotation)": "be instrumented",
}
_ANY_UNRUNNABLE = re.compile("|".join(_UNRUNNABLE))
_SUBPROGRAM_FIELD = re.compile(
    r'\b(?:name: "[^"]*"|file: !\d+|line: \d+|scopeLine: \d+|unit: !\d+)'
)


def is_shared(text: str) -> bool:
    return text.startswith("@") and 'section "anywarp_shared"' in text


def thread_local_stem(name: str) -> str:
    """What follows _ZTW, _ZTH or _ZGV in the names of a variable's helpers."""
    return name[2:] if name.startswith("_Z") else f"{len(name)}{name}"


class DeviceCut:
    def __init__(self, listing: Listing, is_cuda: bool, fast_math: bool) -> None:
        self._listing, self._is_cuda, self._library = listing, is_cuda, Library(fast_math)
        marks = listing.marks
        self.kernels = {n: Kernel(listing, n) for n in marks["kernel"] if listing.has_body(n)}
        self.variables = [
            name
            for name in {**marks["device"], **marks["constant"]}
            if not listing.is_function(name) and not is_shared(listing.symbols[name])
        ]
        self.shared = [name for name, text in listing.symbols.items() if is_shared(text)]
        self._shared_by_stem = {thread_local_stem(name): name for name in self.shared}
        self.is_relocatable = bool(marks["external"])
        self._texts: dict[str, str] = {}
        # What stands for a symbol wherever it is used.
        self._uses: dict[str, str] = {}
        self._problem: tuple[str, str, str] | None = None
        exported = filter(listing.has_body, marks["external"])
        self._parents = closure([*self.kernels, *self.variables, *exported], self._take)
        if self._problem:
            raise self._cannot(*self._problem)

    def _cannot(self, name: str, line: str, what: str) -> CannotRunError:
        if not line:
            name, line = self._parents[name] or name, name
            line = line_naming(self._texts.get(name, ""), line)
        return cannot_run(self._listing, self._parents, name, line, what)

    def _note(self, name: str, what: str, line: str = "") -> list[str]:
        """Without a line, the fault lies with what uses `name`."""
        self._problem = self._problem or (name, line, what)
        return []

    def _take(self, name: str) -> list[str]:
        """Translates one symbol, and returns those that it needs."""
        if name.startswith("llvm.") and name not in self._library.renamed:
            return []
        if self._problem or name not in self._listing.symbols:
            return []
        if self._listing.is_function(name):
            return self._take_function(name, FunctionText(self._listing.symbols[name]))
        return self._take_variable(VariableText(self._listing.symbols[name]))

    def _take_function(self, name: str, function: FunctionText) -> list[str]:
        is_devices = name in self._listing.marks["device"]
        # A host's headers may define a function of the C library, and a program its operator new.
        may_be_the_hosts = not is_devices and not re.match(r'"?_Z[^nd]', name)
        if (may_be_the_hosts or not function.body) and (
            answer := self._library.answer(function, is_devices)
        ):
            self._uses[name] = f"@{answer}"
            return []
        if not function.body and name in self._listing.marks["external"]:
            self._texts[name] = (
                f"declare {function.result} @{name}({', '.join(function.parameters)}) #0"
            )
            return []
        if not function.body:
            return self._note(name, f"call {readable(name)}, which has no body in this file")
        kernel = self.kernels.get(name)
        text = self._without_host(kernel.for_device() if kernel else self._listing.symbols[name])
        self._texts[name] = text
        body = text.partition("\n")[2]
        if _ANY_UNRUNNABLE.search(body):
            line = next(filter(_ANY_UNRUNNABLE.search, body.split("\n")))
            what = next(what for key, what in _UNRUNNABLE.items() if re.search(key, line))
            return self._note(name, what, line)
        needed = symbols_in(body)
        for each in self._listing.marks["kernel"].keys() & needed:
            return self._note(name, f"use the kernel {readable(each)}", line_naming(text, each))
        return needed

    def _without_host(self, text: str) -> str:
        def shared_address(call: re.Match[str]) -> str:
            name = call[1] or self._shared_by_stem.get(call[2])
            return f"getelementptr i8, ptr @{name}, i64 0" if name else call[0]

        header, _, body = text.partition("\n")
        text = header + "\n" + _HOST_ONLY.sub("", body)
        if "@_ZGV" in text:
            # No constructor runs for a shared variable.
            classes = (
                s for s, n in self._shared_by_stem.items() if "%" in self._listing.symbols[n]
            )
            guards = "|".join(re.escape(f"@_ZGV{stem},") for stem in classes) or "(?!)"
            test = rf"^  %{NAME} = load i8, ptr (?:{guards}).*\n  (%{NAME}) = icmp eq .*\n"
            text = branches.assume(text, re.compile(test, re.M), False)
        text = branches.on_side(branches.without_unwinding(text), is_device=True)
        text = _POISONOUS_ABS.sub(r"\1false)", _THREAD_ADDRESS.sub(shared_address, text))
        return self._library.pack_printf(text)

    def _place(self, variable: VariableText, space: int, words: str, contents: str) -> None:
        linkage, _, kind = words.partition("|")
        name, kept = variable.name, () if space == _SHARED_SPACE else ('section "anywarp_',)
        text = variable.define(f"{linkage} addrspace({space}) {kind}", contents, *kept)
        self._texts[name] = text
        self._uses[name] = f"addrspacecast (ptr addrspace({space}) @{name} to ptr)"

    def _take_variable(self, variable: VariableText) -> list[str]:
        name, contents = variable.name, variable.contents
        linkage = "internal" if "internal" in variable.words else ""
        if variable.kind == "alias":
            (target,) = symbols_in(variable.options[0])
            self._uses[name] = f"@{target}"
            return [target]
        if name.startswith("_ZTI"):
            self._uses[name] = "null"
            return []
        if name in self.shared and variable.is_defined:
            if not re.search(r"(zeroinitializer|null| 0| 0.0+e\+00| 0x.0+)$|^[%{<]", contents):
                return self._note(name, f"initialise the shared variable {readable(name)}")
            linkage = "linkonce_odr" if "linkonce_odr" in variable.words else "internal"
            self._place(variable, _SHARED_SPACE, f"{linkage}|global", f"{variable.type} undef")
            return []
        if name in self.shared or (name in BUILT_IN_VARIABLES and not variable.is_defined):
            space = _SHARED_SPACE if name in self.shared else _GLOBAL_SPACE
            self._place(variable, space, "external|global", contents)
            return []
        is_constant = variable.kind == "constant" and not contents.endswith(" undef")
        is_static = self._is_cuda and name.startswith("_ZZ") and not variable.is_thread_local
        if name in self.variables and is_constant:
            self._place(variable, _CONSTANT_SPACE, f"{linkage}|constant", contents)
        elif name in self._listing.marks["constant"]:
            words = f"{linkage}|externally_initialized constant"
            self._place(variable, _CONSTANT_SPACE, words, contents)
        elif name in self.variables:
            self._place(
                variable, _GLOBAL_SPACE, f"{linkage}|externally_initialized global", contents
            )
        elif is_constant and variable.is_defined and not variable.is_thread_local:
            words = "private unnamed_addr" if "unnamed_addr" in variable.words else "private"
            self._texts[name] = variable.define(f"{words} constant", contents)
        elif is_static and variable.is_defined and not name.startswith("_ZGV"):
            self._place(variable, _GLOBAL_SPACE, "internal|global", contents)
        else:
            return self._note(name, f"use the host's variable {readable(name)}")
        if re.search(r"\b(x86_fp80|fp128) 0x", contents):
            return self._note(name, "use long double")
        return symbols_in(self._texts[name])[1:]

    def _finish_function(self, text: str) -> str:
        function = FunctionText(text)
        group = re.search(r"#\d+", function.suffix)
        kept = _KEPT_ATTRIBUTES.findall(self._listing.attributes[group[0]]) if group else []
        suffix = _ATTRIBUTES + "".join(kept)
        is_public = (
            function.name in self.kernels or function.name in self._listing.marks["external"]
        )
        linkage = function.linkage.replace("linkonce", "weak") if is_public else "internal"
        if kernel := self.kernels.get(function.name):
            suffix = (
                f'{_ATTRIBUTES} mustprogress noinline norecurse "uniform-work-group-size"="true"'
            )
            suffix += kernel.bounds()
            linkage = f"{linkage} ptx_kernel"
        suffix += "".join(re.findall(r" !dbg !\d+", function.suffix))
        return function.define(linkage, suffix, replace_symbols(function.body, self._uses))

    def _finish(self, text: str) -> str:
        if text.startswith("define"):
            return self._finish_function(text)
        name, equals, rest = text.partition(" = ")
        return name + equals + replace_symbols(rest, self._uses)

    def _line_table_node(self, number: str) -> str:
        """Whatever -g adds for the host, a bundle has line tables only."""
        node = self._listing.node(number)
        if "!DISubprogram(" in node:
            fields = _SUBPROGRAM_FIELD.findall(node)
            fields += [f"scope{each[4:]}" for each in fields if each.startswith("file")]
            fields += ["type: !DISubroutineType(types: !{})", "spFlags: DISPFlagDefinition"]
            return f"distinct !DISubprogram({', '.join(fields)})"
        if "!DICompileUnit(" in node:
            file = re.findall(r"\bfile: !\d+", node)[0]
            return (
                f"distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, {file}, "
                "isOptimized: true, emissionKind: DebugDirectivesOnly, nameTableKind: None)"
            )
        return re.sub(r", checksumkind: .*", ")", node)

    def text(self) -> str:
        """The module that the device pass would have made."""
        symbols = [*map(self._finish, self._texts.values())]
        symbols += [text for name, text in self._library.symbols.items() if name not in self._texts]
        code, types = "\n".join(symbols), self._listing.types

        def types_in(text: str) -> list[str]:
            return [name for name in re.findall(rf"%({NAME})", text) if name in types]

        used = closure(types_in(code), lambda name: types_in(types[name]))
        units = [line for line in self._listing.others if line.startswith("!llvm.dbg.cu")]
        roots = re.findall(r"![\w.]+ !(\d+)", code) + nodes_in("".join(units))
        nodes = closure(roots, lambda number: nodes_in(self._line_table_node(number)))
        free = 1 + max(map(int, nodes), default=0)
        return "\n".join([
            'source_filename = "device"',
            f'target datalayout = "{_LAYOUT}"',
            f'target triple = "{TRIPLE}"',
            *(types[name].replace("x86_fp80", "fp128") for name in used),
            code.replace("x86_fp80", "fp128"),
            "attributes #0 = { convergent nounwind }",
            f"attributes #1 = {{ alwaysinline {_ATTRIBUTES} }}",
            *units,
            f"!llvm.module.flags = !{{!{free}, !{free + 1}}}",
            *(f"!{number} = {self._line_table_node(number)}" for number in nodes),
            f'!{free} = !{{i32 7, !"Dwarf Version", i32 2}}',
            f'!{free + 1} = !{{i32 2, !"Debug Info Version", i32 3}}\n',
        ])  # fmt: skip
