"""Runs the runtime's test programs on builds of it with GCC's sanitizers: `make sanitize`."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from anywarp import installation
from support import ENGINES, ROOT, TESTS, execute, flags_of, hipcc, nvcc, succeeded

SANITIZERS = ("address,undefined", "thread")
OPTIONS = {
    # Programs ask for more memory than there is, and leave threads running when they end.
    "ASAN_OPTIONS": "allocator_may_return_null=1",
    "TSAN_OPTIONS": "allocator_may_return_null=1 report_thread_leaks=0 atexit_sleep_ms=0",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}
LIFE_CYCLE = TESTS / "reliability" / "life_cycle.cu"
LIFE_CYCLE_CASES = ("exit-with-work", "exit-with-threads", "destructor", "churn 20000")


def build_runtime(sanitizer):
    """The folder of that build, which lies among links to the rest of the installation."""
    build = ROOT / "build" / f"sanitize-{sanitizer.partition(',')[0]}"
    configure = ["cmake", "-S", ROOT, "-B", build, "-G", "Ninja", "--log-level=WARNING"]
    configure += [f"-DPython_EXECUTABLE={sys.executable}", f"-DANYWARP_SANITIZE={sanitizer}"]
    subprocess.run(configure, check=True)
    subprocess.run(["cmake", "--build", build, "--target", "anywarp", "--", "--quiet"], check=True)
    native = build / "anywarp" / "_native"
    shutil.rmtree(native, ignore_errors=True)
    (native / "lib").mkdir(parents=True)
    for part in installation.NATIVE.iterdir():
        if part.name != "lib":
            (native / part.name).symlink_to(part)
    shutil.copy(build / installation.RUNTIME.name, native / "lib")
    return native / "lib"


def failures_of(source, runtimes, folder):
    """Only the runtime is instrumented, so one object serves every sanitizer."""
    compiler, built = hipcc if source.suffix == ".hip" else nvcc, folder / "program.o"
    succeeded(compiler(*flags_of(source), "-c", source, "-o", built))
    for sanitizer, runtime in runtimes.items():
        program = folder / "program"
        succeeded(compiler(*flags_of(source), f"-fsanitize={sanitizer}", built, "-o", program))
        for case in LIFE_CYCLE_CASES if source == LIFE_CYCLE else [""]:
            for engine in ENGINES:
                settings = {"LD_LIBRARY_PATH": runtime, "ANYWARP_DEVICE": engine}
                settings |= {"ANYWARP_CPU_DEVICES": 2, "ANYWARP_CPU_THREADS": 4}
                result = execute([program, *case.split()], OPTIONS | settings)
                if result.returncode or not result.stdout.endswith("ok\n"):
                    heading = f"{source.name} {case} on {engine}, with {sanitizer}:"
                    yield "\n".join([heading, result.stdout, result.stderr[:12000]])


def main():
    parser = argparse.ArgumentParser("python -m reliability.sanitize", description=__doc__)
    parser.add_argument("names", nargs="*", help="only these programs, such as host_threads")
    names = parser.parse_args().names
    runtimes = {sanitizer: build_runtime(sanitizer) for sanitizer in SANITIZERS}
    sources = [*TESTS.glob("runtime/*.cu"), *TESTS.glob("runtime/*.hip"), LIFE_CYCLE]
    sources = sorted(source for source in sources if source.stem in names or not names)
    failed = 0
    for source in sources:
        with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
            failures = list(failures_of(source, runtimes, Path(folder)))
        print(
            *failures, f"{source.name}: {'FAILED' if failures else 'clean'}", sep="\n", flush=True
        )
        failed += bool(failures)
    print(f"{len(sources)} programs, {failed} failed")
    return 1 if failed or not sources else 0


if __name__ == "__main__":
    sys.exit(main())
