"""What is left for the host: stubs for the kernels, and the code that registers them."""

from __future__ import annotations

import re

from anywarp.frontend import relocatable
from anywarp.frontend.single_pass import branches
from anywarp.frontend.single_pass.device import BUILT_IN_VARIABLES, DeviceCut, thread_local_stem
from anywarp.frontend.single_pass.launches import CONFIGURE
from anywarp.frontend.single_pass.library import PRIMITIVE
from anywarp.frontend.single_pass.listing import (
    NAME,
    FunctionText,
    Listing,
    VariableText,
    closure,
    replace_symbols,
    symbols_in,
)
from anywarp.frontend.single_pass.refusals import NeedsTwoPassesError, line_naming, readable

# In <anywarp/device/language.h>.
_LAUNCHER = PRIMITIVE + "launch_configured"
_FAILURE = "anywarp.not.on.host"
_CONSTRUCTORS = "llvm.global_ctors"
_DISCARDABLE = re.compile(
    rf"(?:define |@{NAME} = )(?:internal|private|linkonce_odr|available_externally) |declare "
)
_SATURATING = re.compile(r"call (\S+|<.*?>) @llvm\.(fpto[su]i)\.sat\.[\w.]+\((.*)\)(?: #\d+)?")
_INDIRECT_CALL = re.compile(rf" void %{NAME}\(")
_NESTED_NAME = re.compile(r"(?:_ZN?|St)*L?(\d+)")
# These take or tell the offsets of parameters, and x86-64 aligns those that it passes in memory.
_ASKING_FOR_LAYOUT = re.compile(
    r"hipSetupArgument|(cuda|hip)(GetFuncBySymbol|GetKernel|FuncGetParamInfo)"
)
_REGISTERING = """
  %unit = call ptr @__cudaRegisterFatBinary(ptr @__cuda_fatbin_wrapper)
  store ptr %unit, ptr @anywarp.unit, align 8
  call void @anywarp.announce(ptr %unit)
  call void @__cudaRegisterFatBinaryEnd(ptr %unit)
  %failed = call i32 @atexit(ptr @__cuda_module_dtor)"""
_REGISTERING_RELOCATABLE = """
  call void @__cudaRegisterLinkedBinary(ptr @anywarp.announce, ptr @__cuda_fatbin_wrapper)"""
_RUNTIME = {
    "__cudaRegisterFatBinary": "ptr {}(ptr)",
    "__cudaRegisterFatBinaryEnd": "void {}(ptr)",
    "__cudaUnregisterFatBinary": "void {}(ptr)",
    "__cudaRegisterLinkedBinary": "void {}(ptr, ptr)",
    "__cudaRegisterFunction": "void {}(ptr, ptr, ptr, ptr)",
    "__cudaRegisterVar": "void {}(ptr, ptr, ptr, ptr)",
    "atexit": "i32 {}(ptr)",
    "__assert_fail": "void {}(ptr, ptr, i32, ptr)",
}


def stub_name(kernel: str) -> str:
    """What the two-pass mode calls a kernel on the host, so that objects of both modes link."""
    start = end = 0
    while (end == 0 or kernel.startswith("_ZN")) and (found := _NESTED_NAME.match(kernel, end)):
        start, end = found.start(1), found.end() + int(found[1])
    plain = "__device_stub__" + kernel[start : end or None].lstrip("0123456789")
    return f"{kernel[:start]}{len(plain)}{plain}{kernel[end:]}" if end else plain


def _text(name: str, text: str) -> str:
    size = len(re.sub(r"\\..", "?", text)) + 1
    return f'@{name} = private unnamed_addr constant [{size} x i8] c"{text}\\00", align 1'


class HostRest:
    def __init__(self, listing: Listing, cut: DeviceCut, is_cuda: bool) -> None:
        self._listing, self._cut, self._is_cuda = listing, cut, is_cuda
        self._symbols = dict(listing.symbols)
        marks = listing.marks
        self._device_only = {
            name for name in marks["device"].keys() - marks["host"] if listing.is_function(name)
        } - marks["kernel"].keys()
        for name, text in listing.symbols.items():
            if text.startswith("declare") and name.startswith(PRIMITIVE):
                self._device_only.add(name)
            elif text.startswith("define") and branches.IS_DEVICE in text:
                self._symbols[name] = branches.on_side(text, is_device=False)
        for name in self._device_only:
            self._make_fail(name)
        self._replace_variables()
        self._replace_kernels()
        self._register()

    def _make_fail(self, name: str) -> None:
        body = f"  call void @{_FAILURE}()\n  unreachable"
        self._symbols[name] = FunctionText(self._symbols[name]).define("internal", "", body)

    def _replace_variables(self) -> None:
        for name in self._cut.variables:
            variable = VariableText(self._symbols[name])
            words = f"internal {variable.kind}"
            self._symbols[name] = variable.define(words, variable.contents, "section", "!dbg")
        built_in = [name for name in BUILT_IN_VARIABLES if self._is_cuda and name in self._symbols]
        for name in (*self._cut.shared, *built_in):
            variable = VariableText(self._symbols[name])
            words = (
                "internal thread_local global" if variable.is_thread_local else "internal global"
            )
            self._symbols[name] = variable.define(words, f"{variable.type} zeroinitializer")
            self._device_only.add(name)
            self._symbols.pop(f"_ZTH{thread_local_stem(name)}", None)
            if (wrapper := f"_ZTW{thread_local_stem(name)}") in self._symbols:
                self._make_fail(wrapper)
                self._device_only.add(wrapper)

    def _replace_kernels(self) -> None:
        for name, kernel in self._cut.kernels.items():
            header = FunctionText(self._symbols[name])
            start = self._symbols[name].partition(f" @{name}(")[0]
            suffix = re.sub(r" (unnamed_addr|personality ptr \S+|!\w+ !\d+)", "", header.suffix)
            fails = f"  call void @{_FAILURE}()\n  ret void"
            body = kernel.stub_body(_LAUNCHER) if self._is_cuda else fails
            parameters = ", ".join(kernel.function.parameters)
            self._symbols[name] = f"{start} @{name}({parameters}){suffix} {{\n{body}\n}}"

    def _add(self, *texts: str) -> None:
        self._symbols |= {symbols_in(text)[0]: text for text in texts}

    def _register(self) -> None:
        for name, signature in _RUNTIME.items():
            self._symbols.setdefault(name, "declare " + signature.format(f"@{name}"))
        self._add(
            _text("anywarp.failure", "only a kernel may call this function"),
            _text("anywarp.itself", "anywarp"),
            f"define internal void @{_FAILURE}() {{\n"
            "  call void @__assert_fail(ptr @anywarp.failure, ptr @anywarp.itself, i32 0, ptr null)"
            "\n  unreachable\n}",
        )
        calls = []
        for index, name in enumerate([*self._cut.kernels, *self._cut.variables]):
            kind, text = "Function" if name in self._cut.kernels else "Var", f"anywarp.name.{index}"
            self._add(_text(text, name.strip('"')))
            arguments = f"ptr %unit, ptr @{name}, ptr @{text}, ptr @{text}"
            calls.append(f"  call void @__cudaRegister{kind}({arguments})\n")
        if not calls and not self._cut.is_relocatable:
            return
        section, start = ".nv_fatbin", _REGISTERING
        if self._cut.is_relocatable:
            section, start = relocatable.SECTION, _REGISTERING_RELOCATABLE
        entries = re.findall(r"\{ i32, ptr, ptr \} \{.*?\}", self._symbols.get(_CONSTRUCTORS, ""))
        entries.append("{ i32, ptr, ptr } { i32 65535, ptr @__cuda_module_ctor, ptr null }")
        self._add(
            f'@anywarp.bundle = private constant [7 x i8] c"pending", section "{section}", align 8',
            "@__cuda_fatbin_wrapper = internal constant { i32, i32, ptr, ptr } { i32 1180844977, "
            'i32 1, ptr @anywarp.bundle, ptr null }, section ".nvFatBinSegment", align 8',
            "@anywarp.unit = internal global ptr null, align 8",
            "define internal void @__cuda_module_dtor() {\n"
            "  %unit = load ptr, ptr @anywarp.unit, align 8\n"
            "  call void @__cudaUnregisterFatBinary(ptr %unit)\n  ret void\n}",
            f"define internal void @anywarp.announce(ptr %unit) {{\n{''.join(calls)}  ret void\n}}",
            f"define internal void @__cuda_module_ctor() {{{start}\n  ret void\n}}",
            f"@{_CONSTRUCTORS} = appending global [{len(entries)} x {{ i32, ptr, ptr }}] "
            f"[{', '.join(entries)}]",
        )

    def _check(self, name: str, used: list[str]) -> None:
        """Refuses what the two-pass mode would refuse, or would give another meaning."""
        text = self._symbols[name]
        if not self._is_cuda or not text.startswith("define"):
            return
        body, kernels = text.partition("\n")[2], self._listing.marks["kernel"]
        calls = sum(body.count(f" @{each}(") for each in used if each in kernels)
        launches = len(re.findall(rf"@{CONFIGURE}\w*\(", body)) if CONFIGURE in body else 0
        if calls > launches or (calls < launches and not _INDIRECT_CALL.search(body)):
            place = self._listing.place_of(text.partition("\n")[0])
            raise NeedsTwoPassesError(
                f"{place}: its launches and its calls of kernels do not match"
            )
        for each in used[1:]:
            if each in self._device_only:
                what = f"host code uses {readable(each)}, which is for the device"
            elif name.startswith("__cxx_global_var_init") and each in self._cut.variables:
                what = f"an initialiser that runs on the host uses {readable(each)}"
            elif _ASKING_FOR_LAYOUT.match(each):
                what = f"{each} depends on how parameters are laid out"
            elif "__device_stub__" in each:
                what = "a kernel is marked with Clang's own attribute"
            else:
                continue
            raise NeedsTwoPassesError(f"{self._listing.place_of(line_naming(text, each))}: {what}")

    def text(self, keeps_debug_info: bool, fuses: bool) -> str:
        listing, symbols = self._listing, self._symbols
        uses: dict[str, list[str]] = {}

        def used_by(name: str) -> list[str]:
            uses[name] = [each for each in symbols_in(symbols[name]) if each in symbols]
            self._check(name, uses[name])
            return uses[name]

        # Part of a comdat must not go without the rest.
        roots = [n for n, t in symbols.items() if not _DISCARDABLE.match(t) or "comdat($" in t]
        described = re.findall(rf"\bptr @({NAME})", listing.metadata)
        closure([*roots, *described], used_by)
        public = (
            n for n in listing.marks["kernel"] if not symbols[n].startswith("define internal")
        )
        stubs = {name: stub_name(name) for name in public if self._is_cuda and name[0] != '"'}
        renamed = {name: f"@{stub}" for name, stub in stubs.items()}
        code = "\n".join(
            text if stubs.keys().isdisjoint(uses[name]) else replace_symbols(text, renamed)
            for name, text in symbols.items()
            if name in uses
        )
        # The front end ran with a device's rules for these two.
        code = _SATURATING.sub(r"\2 \3 to \1", code)
        if not fuses:
            code = re.sub(r"(= (?:fadd|fsub|fmul)) contract ", r"\1 ", code)
        metadata = replace_symbols(listing.metadata, renamed) if described else listing.metadata
        if not keeps_debug_info:
            metadata = metadata.replace("emissionKind: LineTablesOnly", "emissionKind: NoDebug", 1)
        comdats = (f"${stub} = comdat any" for stub in stubs.values())
        parts = (*listing.others, *comdats, *listing.types.values(), code)
        return "\n".join([*parts, *listing.attributes.values(), metadata])
