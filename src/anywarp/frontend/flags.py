"""Reads nvcc's and hipcc's command lines. One table serves both."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from anywarp import messages, toolkit
from anywarp.errors import AnywarpError
from anywarp.frontend.commands import CMAKE_PROBES
from anywarp.frontend.flag_syntax import Table, Takes, split_list, split_words
from anywarp.frontend.options import Goal, Language, Options, Source

_SUFFIXES = {
    ".cu": Language.CUDA,
    ".hip": Language.HIP,
    ".cl": Language.OPENCL,
    ".c": Language.C,
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".C", ".c++"), Language.CXX),
}
_LANGUAGE_NAMES = {"cu": Language.CUDA, "none": None} | {each.value: each for each in Language}
_LINKER_FILE = re.compile(r".*\.(o|obj|lo|a|lib|so(\.\d+)*)$")
_OPTIMIZATION = re.compile(r"\d+|[sgz]|fast")
_DEEPEST_OPTIONS_FILE = 16


class StrayWordError(AnywarpError):
    """A word that is neither a flag nor a file of a known kind."""


@dataclass
class _Reader:
    options: Options
    hip: bool
    language: Language | None = None
    forwards_unknown: bool = False
    unknown: list[str] = field(default_factory=list)
    # The positions of the inputs that name a file, and the language in force at each.
    files: dict[int, Language | None] = field(default_factory=dict)
    depth: int = 0


Action = Callable[[_Reader, str], object]


def _ignore(reader: _Reader, value: str) -> None:
    """For flags that only tune, or that choose among GPUs."""


def _set(name: str, value: object) -> Action:
    return lambda reader, _: setattr(reader.options, name, value)


def _store(name: str, convert: Callable[[str], object] = str) -> Action:
    return lambda reader, value: setattr(reader.options, name, convert(value))


def _pass_on(name: str, *flag: str) -> Action:
    return lambda reader, value: getattr(reader.options, name).extend((*flag, value))


def _all(*actions: Action) -> Action:
    return lambda reader, value: [action(reader, value) for action in actions]


def _each(action: Action) -> Action:
    """nvcc takes a list where hipcc takes one value."""
    return lambda r, value: [action(r, item) for item in ([value] if r.hip else split_list(value))]


def _with(action: Action, value: str) -> Action:
    return lambda reader, _: action(reader, value)


def _goal(goal: Goal) -> Action:
    """Of several goals the earliest wins, as -E does over -c."""

    def act(reader: _Reader, _: str) -> None:
        reader.options.goal = min(reader.options.goal, goal, key=lambda each: each.value)

    return act


def _rule(**settings: object) -> Action:
    return lambda reader, _: vars(reader.options.dependencies).update(settings)


def _rule_file(reader: _Reader, path: str) -> None:
    reader.options.dependencies.file = Path(path)


def _rule_target(reader: _Reader, target: str) -> None:
    reader.options.dependencies.targets.append(target)


def _define(macro: str) -> Action:
    return _with(_pass_on("language_macros", "-D"), macro)


def _refuse(reason: str) -> Action:
    def act(reader: _Reader, flag: str) -> None:
        raise AnywarpError(f"the option {flag} is not supported; {reason}")

    return act


def _boolean(value: str) -> bool:
    if value not in ("true", "false"):
        raise AnywarpError(f"expected true or false, not '{value}'")
    return value == "true"


def _choose_language(reader: _Reader, name: str) -> None:
    if name not in _LANGUAGE_NAMES:
        raise AnywarpError(f"-x takes one of {', '.join(_LANGUAGE_NAMES)}, not '{name}'")
    reader.language = _LANGUAGE_NAMES[name]


def _optimize(reader: _Reader, level: str) -> None:
    if not _OPTIMIZATION.fullmatch(level):
        raise AnywarpError(f"'{level}' is not a level of optimisation")
    reader.options.optimization = level


def _default_stream(reader: _Reader, kind: str) -> None:
    if kind not in ("legacy", "null", "per-thread"):
        raise AnywarpError(f"the default stream is legacy, null or per-thread, not '{kind}'")
    macro = "CUDA_API_PER_THREAD_DEFAULT_STREAM"
    reader.options.preprocessor += ["-D", f"{macro}=1"] if kind == "per-thread" else ["-U", macro]


def _flush_to_zero(reader: _Reader, value: str) -> None:
    if _boolean(value):
        messages.warning("denormal numbers are kept: flushing them to zero is not supported")


def _contract(reader: _Reader, mode: str) -> None:
    reader.options.fuse_multiply_add = mode != "off"
    reader.options.host.append(f"-ffp-contract={mode}")


def _host_compiler(reader: _Reader, name: str) -> None:
    name = name.strip('"')
    reader.options.host_compiler = os.path.join(name, "g++") if os.path.isdir(name) else name


def _include_folder(flag: str) -> Action:
    def act(reader: _Reader, folder: str) -> None:
        if not toolkit.holds_runtime_headers(Path(folder)):
            reader.options.preprocessor += [flag, folder]

    return act


def _library(reader: _Reader, name: str) -> None:
    if not toolkit.is_part_of_runtime(name):
        # Objects call GCC's OpenMP runtime, and two in one process would not share their teams.
        reader.options.inputs.append("-lgomp" if name in ("omp", "iomp5") else f"-l{name}")


def _library_folder(reader: _Reader, folder: str) -> None:
    reader.options.inputs.append(f"-L{folder}")


def _passed_words(reader: _Reader, value: str) -> list[str]:
    """nvcc hands what follows -Xcompiler or -Xlinker to a shell."""
    if reader.hip:
        return [value]
    quoted = re.fullmatch(r'"([^"]*)"', value)
    value = re.sub(r"(?<!\S)-Wl,\S*", lambda flag: re.sub(r"(?<!\\),", r"\\,", flag[0]), value)
    items = split_list(quoted[1] if quoted and " " in value else value)
    return [word for item in items for word in split_words(item, value)]


def _linker_flags(reader: _Reader, value: str) -> None:
    for word in _passed_words(reader, value):
        reader.options.inputs += ["-Xlinker", word]


def _read_host_flags(reader: _Reader, words: Iterable[str]) -> None:
    remaining = iter(words)
    for word in remaining:
        if not _HOST_FLAGS.apply(reader, word, remaining):
            (reader.options.inputs if _LINKER_FILE.match(word) else reader.options.host).append(
                word
            )


def _warning(reader: _Reader, flag: str) -> None:
    # A project that builds cleanly with nvcc has never seen Clang's warnings.
    is_shared = reader.hip or not flag.startswith(("-Werror", "-pedantic"))
    (reader.options.preprocessor if is_shared else reader.options.host).append(flag)


def _opencl_flag(reader: _Reader, flag: str) -> None:
    """The others only permit less accuracy."""
    if flag.startswith(("-cl-std=", "-cl-single-precision-constant")):
        reader.options.preprocessor.append(flag)


def _options_file(reader: _Reader, name: str) -> None:
    if reader.depth == _DEEPEST_OPTIONS_FILE:
        raise AnywarpError(f"{name}: options files include one another without end")
    reader.depth += 1
    _read(reader, split_words(os.fsdecode(Path(name).read_bytes()), name))
    reader.depth -= 1


_DEFINE, _UNDEFINE = _pass_on("preprocessor", "-D"), _pass_on("preprocessor", "-U")
_TO_HOST, _TO_LINKER, _TO_BOTH_PASSES = map(_pass_on, ("host", "inputs", "preprocessor"))

# What GCC and Clang take. Flags that change a type's layout must reach the device pass too.
_HOST_FLAGS: Table[_Reader] = Table(
    ("-D", Takes.ATTACHED, _DEFINE),
    ("-U", Takes.ATTACHED, _UNDEFINE),
    ("-I", Takes.ATTACHED, _include_folder("-I")),
    ("-isystem", Takes.ATTACHED, _include_folder("-isystem")),
    ("-idirafter", Takes.ATTACHED, _include_folder("-idirafter")),
    ("-iquote", Takes.ATTACHED, _include_folder("-iquote")),
    ("-include", Takes.VALUE, _pass_on("preprocessor", "-include")),
    ("-imacros", Takes.VALUE, _pass_on("preprocessor", "-imacros")),
    ("-Xclang", Takes.VALUE, _pass_on("preprocessor", "-Xclang")),
    ("std", Takes.VALUE, _store("standard")),
    ("-L", Takes.ATTACHED, _library_folder),
    ("-l", Takes.ATTACHED, _library),
    ("-Xlinker", Takes.VALUE, _pass_on("inputs", "-Xlinker")),
    ("-O", Takes.NOTHING, _set("optimization", "1")),
    ("-O", Takes.ATTACHED, _optimize),
    ("-ffp-contract", Takes.VALUE, lambda r, mode: _TO_HOST(r, f"-ffp-contract={mode}")),
    ("--param", Takes.VALUE, lambda r, value: _TO_HOST(r, f"--param={value}")),
    ("-fopenmp", Takes.NOTHING, _set("openmp", True)),
    ("-fopenmp", Takes.VALUE, _set("openmp", True)),
    ("-fno-openmp", Takes.NOTHING, _set("openmp", False)),
    ("-v -m64 -pipe", Takes.NOTHING, _ignore),
    ("-m32", Takes.NOTHING, _refuse("programs are 64-bit")),
    ("-static", Takes.NOTHING, _refuse("the runtime is a shared library")),
    ("shared", Takes.NOTHING, _with(_TO_LINKER, "-shared")),
    ("-rdynamic -pie -no-pie -s", Takes.NOTHING, _TO_LINKER),
    ("-pthread -pg", Takes.NOTHING, _all(_TO_HOST, _TO_LINKER)),
    ("-w -fsigned-char -funsigned-char -fno-signed-char -fno-unsigned-char -fshort-enums "
     "-fshort-wchar -fms-extensions -fno-exceptions -fexceptions -fno-rtti -frtti -fchar8_t "
     "-fno-char8_t -fwrapv", Takes.NOTHING, _TO_BOTH_PASSES),
    ("-Wl, -static-lib -fuse-ld=", Takes.PREFIX, _TO_LINKER),
    # Clang's intermediate code would mean nothing to the host's linker.
    ("-flto -fno-fat-lto -ffat-lto", Takes.PREFIX, _ignore),
    ("-fsanitize", Takes.PREFIX, _all(_TO_HOST, _TO_LINKER)),
    ("--sysroot=", Takes.PREFIX, _all(_TO_BOTH_PASSES, _TO_LINKER)),
    ("-fpack-struct -ftemplate- -fconstexpr-depth -fdiagnostics-color -ffile-prefix-map= "
     "-fmacro-prefix-map= -fdebug-prefix-map= -Wp,", Takes.PREFIX, _TO_BOTH_PASSES),
    ("-Wa,", Takes.PREFIX, _TO_HOST),
    ("-W -pedantic", Takes.PREFIX, _warning),
    ("-f -m -ggdb -gdwarf -gline- -gsplit- -g0 -g1 -g2 -g3", Takes.PREFIX, _TO_HOST),
)  # fmt: skip

_FLAGS: Table[_Reader] = Table(
    # What to make.
    ("-V --version", Takes.NOTHING, _goal(Goal.VERSION)),
    ("-h --help", Takes.NOTHING, _goal(Goal.HELP)),
    ("-arch-ls --list-gpu-arch", Takes.NOTHING, _goal(Goal.LIST_ARCHITECTURES)),
    ("-code-ls --list-gpu-code", Takes.NOTHING, _goal(Goal.LIST_CODES)),
    ("-E --preprocess", Takes.NOTHING, _goal(Goal.PREPROCESSED)),
    ("-fsyntax-only fdevice-syntax-only", Takes.NOTHING, _goal(Goal.SYNTAX)),
    ("ptx", Takes.NOTHING, _goal(Goal.PTX)),
    ("cubin", Takes.NOTHING, _goal(Goal.CUBIN)),
    ("fatbin --genco --cuda-device-only --offload-device-only", Takes.NOTHING, _goal(Goal.FATBIN)),
    ("-c --compile", Takes.NOTHING, _goal(Goal.OBJECT)),
    ("-dc --device-c", Takes.NOTHING, _all(_goal(Goal.OBJECT), _set("relocatable", True))),
    ("-dw --device-w", Takes.NOTHING, _all(_goal(Goal.OBJECT), _set("relocatable", False))),
    ("-dlink --device-link", Takes.NOTHING, _goal(Goal.DEVICE_LINK)),
    ("lib --emit-static-lib", Takes.NOTHING, _goal(Goal.ARCHIVE)),
    ("run", Takes.NOTHING, _goal(Goal.RUN)),
    ("run-args", Takes.VALUE, _each(_pass_on("run_arguments"))),
    ("-o --output-file", Takes.VALUE, _store("output", Path)),
    ("-odir --output-directory", Takes.VALUE, _store("output_folder", Path)),
    ("-x --x", Takes.ATTACHED, _choose_language),
    ("-v --verbose", Takes.NOTHING, _set("verbose", True)),
    ("dryrun -###", Takes.NOTHING, _all(_set("verbose", True), _set("dry_run", True))),
    ("-optf --options-file", Takes.VALUE, _each(_options_file)),
    # Rules for make.
    ("-M --generate-dependencies", Takes.NOTHING, _goal(Goal.DEPENDENCIES)),
    ("-MM --generate-nonsystem-dependencies", Takes.NOTHING,
     _all(_goal(Goal.DEPENDENCIES), _rule(with_system_headers=False))),
    ("-MD --generate-dependencies-with-compile", Takes.NOTHING, _rule(wanted=True)),
    ("-MMD --generate-nonsystem-dependencies-with-compile", Takes.NOTHING,
     _rule(wanted=True, with_system_headers=False)),
    ("-MP --generate-dependency-targets", Takes.NOTHING, _rule(with_empty_rules=True)),
    ("-MF --dependency-output", Takes.ATTACHED, _rule_file),
    ("-MT -MQ --dependency-target-name", Takes.ATTACHED, _rule_target),
    # The language.
    ("-D --define-macro", Takes.ATTACHED, _each(_DEFINE)),
    ("-U --undefine-macro", Takes.ATTACHED, _each(_UNDEFINE)),
    ("-I --include-path", Takes.ATTACHED, _each(_include_folder("-I"))),
    ("-isystem --system-include", Takes.VALUE, _each(_include_folder("-isystem"))),
    ("-include --pre-include", Takes.VALUE, _each(_pass_on("preprocessor", "-include"))),
    ("-rdc --relocatable-device-code", Takes.VALUE, _store("relocatable", _boolean)),
    ("--single-pass", Takes.NOTHING, _set("single_pass", True)),
    ("--two-pass", Takes.NOTHING, _set("single_pass", False)),
    ("-cl-", Takes.PREFIX, _opencl_flag),
    ("-fsycl", Takes.NOTHING, _set("sycl", True)),
    ("-fsycl- -fno-sycl- --gcc-toolchain=", Takes.PREFIX, _ignore),
    ("-Xs -Xsycl-target-backend -Xsycl-target-frontend", Takes.VALUE, _ignore),
    ("-fgpu-rdc -fcuda-rdc", Takes.NOTHING, _set("relocatable", True)),
    ("-fno-gpu-rdc", Takes.NOTHING, _set("relocatable", False)),
    ("default-stream -fgpu-default-stream", Takes.VALUE, _default_stream),
    ("extended-lambda expt-extended-lambda", Takes.NOTHING, _define("__CUDACC_EXTENDED_LAMBDA__")),
    ("expt-relaxed-constexpr", Takes.NOTHING, _define("__CUDACC_RELAXED_CONSTEXPR__")),
    ("-G --device-debug", Takes.NOTHING,
     _all(_define("__CUDACC_DEBUG__"), _set("device_debug", True))),
    ("-noeh --no-exceptions", Takes.NOTHING, _with(_TO_BOTH_PASSES, "-fno-exceptions")),
    ("ftemplate-depth", Takes.VALUE, lambda r, n: _TO_BOTH_PASSES(r, f"-ftemplate-depth={n}")),
    ("--disable-warnings", Takes.NOTHING, _with(_TO_BOTH_PASSES, "-w")),
    ("--Wreorder --Wno-deprecated-declarations", Takes.NOTHING, lambda r, f: _warning(r, f[1:])),
    # Arithmetic.
    ("use_fast_math", Takes.NOTHING, _set("fast_math", True)),
    ("-ffast-math", Takes.NOTHING, _all(_set("fast_math", True), _TO_HOST)),
    ("fmad", Takes.VALUE, _store("fuse_multiply_add", _boolean)),
    ("-ffp-contract", Takes.VALUE, _contract),
    ("ftz", Takes.VALUE, _flush_to_zero),
    ("-fgpu-flush-denormals-to-zero", Takes.NOTHING, _with(_flush_to_zero, "true")),
    ("prec-div prec-sqrt", Takes.VALUE, lambda _, value: _boolean(value)),
    # The host's compiler and linker.
    ("-g --debug", Takes.NOTHING, _with(_TO_HOST, "-g")),
    ("--profile", Takes.NOTHING, _with(_all(_TO_HOST, _TO_LINKER), "-pg")),
    ("--optimize", Takes.VALUE, _optimize),
    ("--host-target", Takes.VALUE, _store("host_target")),
    ("-ccbin --compiler-bindir", Takes.VALUE, _host_compiler),
    ("-Xcompiler --compiler-options -Xarch_host", Takes.VALUE,
     lambda reader, value: _read_host_flags(reader, _passed_words(reader, value))),
    ("-Xlinker --linker-options", Takes.VALUE, _linker_flags),
    ("forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts",
     Takes.NOTHING, lambda reader, _: setattr(reader, "forwards_unknown", True)),
    ("-L --library-path", Takes.ATTACHED, _each(_library_folder)),
    ("-l --library", Takes.ATTACHED, _each(_library)),
    ("-m --machine", Takes.VALUE, lambda reader, bits: _read_host_flags(reader, [f"-m{bits}"])),
    # What has no meaning here.
    ("deviceemu", Takes.NOTHING, _refuse("drop it, and run with ANYWARP_DEVICE=cpu")),
    ("-stdpar --hipstdpar", Takes.PREFIX, _refuse("standard algorithms are not offloaded")),
    ("cuda optix-ir ltoir", Takes.NOTHING, _refuse("`anywarp emit` shows the generated code")),
    ("-lineinfo --generate-line-info --m64 restrict link -dlto --dlink-time-opt lto gen-opt-lto "
     "-nodlink --no-device-link allow-unsupported-compiler use-local-env keep save-temps "
     "-objtemp --objdir-as-tempdir -noprof --dont-use-profile extra-device-vectorization "
     "keep-device-functions -src-in-ptx --source-in-ptx -res-usage --resource-usage no-compress "
     "-ewp --extensible-whole-program -err-no --display-error-number -no-err-no "
     "--no-display-error-number jobserver Wno-deprecated-gpu-targets Wdefault-stream-launch "
     "Wmissing-launch-bounds Wext-lambda-captures-this -nohdinitlist -nohdmoveforward "
     "--no-host-device-initializer-list --no-host-device-move-forward "
     "--hip-link --offload-compress -munsafe-fp-atomics -mno-unsafe-fp-atomics -mcumode "
     "-mno-cumode -mno-wavefrontsize64 -fno-gpu-flush-denormals-to-zero -fhip-new-launch-api "
     "-fhip-fp32-correctly-rounded-divide-sqrt -fno-hip-fp32-correctly-rounded-divide-sqrt "
     "-fgpu-approx-transcendentals", Takes.NOTHING, _ignore),
    ("-mwavefrontsize64", Takes.NOTHING, _refuse("a warp has 32 threads on every device")),
    ("-arch --gpu-architecture -code --gpu-code -gencode --generate-code --gpu-name "
     "--offload-arch --cuda-gpu-arch --amdgpu-target maxrregcount -Xptxas --ptxas-options "
     "-Xnvlink --nvlink-options -Xfatbin --fatbin-options -Xcudafe -Xcicc -Xarch_device -mllvm "
     "cudart cudadevrt keep-dir -t --threads split-compile split-compile-extended dopt -Ofc "
     "--Ofast-compile -opt-info --optimization-info diag-suppress diag-warn diag-error "
     "-brief-diag --brief-diagnostics compress-mode static-global-template-stub "
     "device-entity-has-hidden-visibility -jtd --jump-table-density frandom-seed "
     "ftemplate-backtrace-limit -target-dir --target-directory -ldir --libdevice-directory "
     "--Werror --rocm-path --hip-path --cuda-path --rocm-device-lib-path -parallel-jobs "
     "--gpu-max-threads-per-block -mcode-object-version", Takes.VALUE, _ignore),
    ("-Rpass -save-temps= --save-temps= " + " ".join(f"-t{n}" for n in range(10)), Takes.PREFIX,
     _ignore),
)  # fmt: skip

_NVCC_LEVEL = re.compile(r"\0-O\0(\d)(?![^\0])")
_NVCC_WERROR = re.compile(
    r"\0-Werror[=\0](,?(all-warnings|cross-execution-space-call|reorder|default-stream-launch"
    r"|missing-launch-bounds|ext-lambda-captures-this|deprecated-declarations))+(?![^\0])"
)


def _read(reader: _Reader, words: Sequence[str]) -> None:
    # Two of nvcc's flags take a value where the host compiler's namesakes stand alone.
    line = _NVCC_LEVEL.sub(r"\0-O\1", _NVCC_WERROR.sub("", "\0" + "\0".join(words)))
    remaining = iter(line.split("\0")[1:])
    for word in remaining:
        if word.startswith("@"):
            _options_file(reader, word[1:])
        elif word and not word.startswith("-"):
            reader.files[len(reader.options.inputs)] = reader.language
            reader.options.inputs.append(Path(word))
        elif word and not any(t.apply(reader, word, remaining) for t in (_FLAGS, _HOST_FLAGS)):
            if word.startswith("-o") and reader.hip:
                reader.options.output = Path(word[2:])
            else:
                reader.unknown.append(word)


def _classify(reader: _Reader, path: Path, chosen: Language | None) -> Source | Path:
    if not path.exists() or path.is_dir():
        is_known = path.suffix in _SUFFIXES or _LINKER_FILE.match(path.name)
        kind = AnywarpError if is_known else StrayWordError
        raise kind(f"{path}: " + ("is not a file" if path.exists() else "no such file"))
    if _LINKER_FILE.match(path.name):
        return path
    # nvcc's -x holds for the whole line, and Clang's for the files after it.
    chosen = chosen if reader.hip else chosen or reader.language
    language = chosen or _SUFFIXES.get(path.suffix)
    if language is None:
        raise StrayWordError(f"{path}: cannot tell what kind of file this is; say -x cu or -x hip")
    if reader.options.sycl and language is Language.CXX:
        return Source(path, Language.SYCL)
    # CMake compiles its HIP language with `nvcc -x cu`.
    if language is Language.CUDA and path.suffix == ".hip" and path.name not in CMAKE_PROBES:
        language = Language.HIP
    # hipcc takes every C++ file for HIP.
    if reader.hip and (language is Language.CUDA or (not chosen and language is Language.CXX)):
        language = Language.HIP
    return Source(path, language)


def parse_flags(
    words: Sequence[str], hip: bool = False, on_read: Callable[[Options], None] | None = None
) -> Options:
    """`on_read` sees the flags before any file is looked for."""
    reader = _Reader(Options(clang_only=hip), hip)
    _read(reader, words)
    if reader.unknown and not reader.forwards_unknown:
        raise StrayWordError(f"unknown option '{reader.unknown[0]}'")
    reader.options.host += reader.unknown
    if on_read:
        on_read(reader.options)
    inputs = reader.options.inputs
    for position, language in reader.files.items():
        inputs[position] = _classify(reader, Path(str(inputs[position])), language)
    return reader.options
